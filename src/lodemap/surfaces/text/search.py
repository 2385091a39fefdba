"""Search hits as text."""

from collections.abc import Iterator

from lodemap.operations.find.search import LEADERS, Hit
from lodemap.operations.results import Page
from lodemap.resolve.excerpts import Symbol, shorten
from lodemap.surfaces.text.symbols import abbreviated, heading

_LINES_SHOWN = 2
_LONGEST_SIGNATURE = 120


def search(answer: Page[Hit]) -> Iterator[str]:
    legend, paths = abbreviated([hit.path for hit in answer.results])
    yield from legend
    for rank, (hit, path) in enumerate(zip(answer.results, paths, strict=True)):
        in_full = rank < LEADERS
        why = f" ({hit.why})" if hit.why else ""
        if in_full and hit.name:
            signature = shorten(hit.signature, _LONGEST_SIGNATURE)
            yield heading(Symbol(path, hit.line, hit.end_line, hit.name, hit.kind, hit.name, signature, "")) + why
        else:
            yield f"{path}:{hit.line} {hit.name}".rstrip() + why
        lines = hit.lines[: _LINES_SHOWN if in_full else 0 if hit.name else 1]
        yield from (f"  {line.line} {line.text}" for line in sorted(lines))
        if hit.mentions:
            yield f"  mentions {', '.join(f'{name} (line {line})' for line, name in hit.mentions)}"
    if answer.total > len(answer.results):
        yield f"... {answer.total - len(answer.results):,} weaker matches; a higher limit shows more"
    yield from answer.notes
