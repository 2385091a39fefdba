"""Text for `unused`."""

from collections.abc import Iterator

from lodemap.operations.results import Page
from lodemap.resolve.excerpts import Symbol
from lodemap.surfaces.text import closing
from lodemap.surfaces.text.symbols import by_file


def unused(answer: Page[Symbol]) -> Iterator[str]:
    for path, run in by_file(answer.results):
        yield path
        yield from (f"  {symbol.line}-{symbol.end_line} {symbol.kind} {symbol.name}" for symbol in run)
    yield from closing(answer)
