"""Text for `unused`."""

from collections.abc import Iterator

from lodemap.operations.results import Page
from lodemap.resolve.excerpts import Symbol
from lodemap.surfaces.text import closing
from lodemap.surfaces.text.symbols import by_file


def unused(answer: Page[Symbol]) -> Iterator[str]:
    yield from by_file(answer.results, lambda run: ("", map(_line, run)))
    yield from closing(answer)


def _line(symbol: Symbol) -> str:
    return f"  {symbol.line}-{symbol.end_line} {symbol.kind} {symbol.name}"
