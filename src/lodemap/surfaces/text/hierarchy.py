"""Text for `implementers` and `supertypes`."""

from collections.abc import Iterator

from lodemap.operations.follow.hierarchy import Relative, Relatives
from lodemap.surfaces.text import closing, counted
from lodemap.surfaces.text.symbols import by_file, named
from lodemap.syntax.facts import TYPE_KINDS


def implementers(answer: Relatives) -> Iterator[str]:
    return _sections(answer, "subtype", "override")


def supertypes(answer: Relatives) -> Iterator[str]:
    return _sections(answer, "supertype", "base member")


def _sections(answer: Relatives, type_noun: str, member_noun: str) -> Iterator[str]:
    for kin in answer.symbols:
        noun = type_noun if kin.symbol.kind in TYPE_KINDS else member_noun
        yield f"{counted(kin.total, noun)} of {named(kin.symbol)}"
        rows = (row for row in answer.results if row.symbol == kin.symbol.moniker)
        yield from by_file(rows, lambda run: ("", map(_line, run)))
        if kin.external:
            yield f"Outside the project: {', '.join(kin.external)}"
    yield from closing(answer)


def _line(row: Relative) -> str:
    """A type keeps the words before its name, which say whether it is abstract, an interface and so on."""
    before, found, _ = row.signature.partition(f" {row.name}")
    label = before + found if found and row.kind in TYPE_KINDS else row.name
    return f"  {row.line} {label}{f' [depth {row.depth}]' * (row.depth > 1)}"
