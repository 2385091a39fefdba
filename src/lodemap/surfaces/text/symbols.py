"""How definitions and source lines read in every answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

from lodemap.resolve.excerpts import Symbol
from lodemap.surfaces.text import counted


class Placed(Protocol):
    @property
    def path(self) -> str: ...


Row = TypeVar("Row", bound=Placed)


def heading(symbol: Symbol) -> str:
    """`path:line Outer.name: signature`. The name is left out where the signature tells it."""
    name = symbol.moniker.removeprefix(symbol.path).removeprefix("#")
    if not symbol.signature:
        return f"{symbol.path}:{symbol.line} {symbol.kind} {name}".rstrip()
    told = name in symbol.signature and "." not in name
    return f"{symbol.path}:{symbol.line} {'' if told else name + ': '}{symbol.signature}"


def by_file(rows: Iterable[Row]) -> Iterator[tuple[str, list[Row]]]:
    """Runs of rows with the same path."""
    run: list[Row] = []
    for row in rows:
        if run and run[0].path != row.path:
            yield run[0].path, run
            run = []
        run.append(row)
    if run:
        yield run[0].path, run


def numbered(first: int, lines: Iterable[str]) -> Iterator[str]:
    return (f"{number} {line}".rstrip() for number, line in enumerate(lines, first))


def evidence(via: str, score: float) -> str:
    return f"{via} {score:g}"


def guesses_heading(shown: int, total: int) -> Iterator[str]:
    if total:
        part = f", {shown} shown" * (shown < total)
        yield f"{counted(total, 'guess', 'guesses')} by name alone{part}{':' * bool(shown)}"
