"""Text for `def`, `source` and `outline`."""

from collections.abc import Iterator

from lodemap.files.text import NOTEBOOK_ENDING
from lodemap.operations.find.definitions import Definitions, Excerpt, Outline
from lodemap.operations.results import Page
from lodemap.resolve.excerpts import some
from lodemap.surfaces.text import closing, counted
from lodemap.surfaces.text.symbols import heading, numbered

_DECLARATIONS_SHOWN = 5


def definition(answer: Definitions) -> Iterator[str]:
    for symbol in answer.results:
        yield heading(symbol)
        if symbol.doc:
            yield f"  {symbol.doc}"
        if places := answer.declarations.get(symbol.moniker):
            yield f"  also declared at {some(places, _DECLARATIONS_SHOWN)}"
    yield from closing(answer)


def source(answer: Page[Excerpt]) -> Iterator[str]:
    for excerpt in answer.results:
        yield f"{excerpt.moniker} (lines {excerpt.line}-{excerpt.end_line})"
        yield from excerpt_lines(excerpt)
    yield from answer.notes


def excerpt_lines(excerpt: Excerpt) -> Iterator[str]:
    lines = numbered(excerpt.line, excerpt.lines)
    # In a notebook, blank lines take the place of outputs, and there may be hundreds.
    yield from (line for line in lines if not line.isdecimal()) if excerpt.path.endswith(NOTEBOOK_ENDING) else lines
    following = excerpt.line + len(excerpt.lines)
    if following <= excerpt.end_line:
        rest = counted(excerpt.end_line - following + 1, "more line")
        yield f"... {rest}: source {excerpt.path}:{following}-{excerpt.end_line}"


def outline(answer: Outline) -> Iterator[str]:
    path, added_to, previous = None, "", None
    for symbol, depth in zip(answer.results, answer.depths, strict=True):
        place = (symbol.path, symbol.line, symbol.end_line, symbol.signature, depth)
        if symbol.signature and place == previous:  # as `attr_accessor :a, :b` declares four methods
            continue
        previous = place
        if symbol.path != path:
            yield (path := symbol.path)
        # Members that are declared away from their type stand under its name, unless their signatures tell it.
        owner, _, name = symbol.name.rpartition(".")
        if depth or owner in symbol.signature.partition(f" {name}(")[0]:
            owner = ""
        if owner and owner != added_to:
            yield f"  of {owner}:"
        added_to = added_to if depth else owner
        lines = f"{symbol.line}-{symbol.end_line}" if symbol.end_line > symbol.line else symbol.line
        yield f"{'  ' * (depth + 1 + bool(added_to))}{lines} {symbol.signature or f'{symbol.kind} {symbol.name}'}"
    if not answer.total:
        yield "No definitions."
    yield from closing(answer)
