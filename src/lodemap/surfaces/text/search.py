"""Search hits as text."""

from collections.abc import Iterator

from lodemap.operations.find.search import Hit
from lodemap.operations.results import Page
from lodemap.resolve.excerpts import Symbol
from lodemap.surfaces.text.symbols import heading

_SHOWN_IN_FULL = 5  # later hits get one matching line each


def search(answer: Page[Hit]) -> Iterator[str]:
    for rank, hit in enumerate(answer.results):
        lines = sorted(hit.lines if rank < _SHOWN_IN_FULL else hit.lines[:1])
        yield heading(Symbol(*hit[:7], doc="")) if hit.name else f"{hit.path}:{hit.line}"
        yield from (f"  {line.line} {line.text}" for line in lines)
    if answer.total > len(answer.results):
        yield f"... {answer.total - len(answer.results):,} weaker matches; a higher limit shows more"
    yield from answer.notes
