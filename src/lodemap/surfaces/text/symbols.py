"""How definitions and source lines read in every answer."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from posixpath import commonpath, dirname
from typing import Protocol, TypeVar

from lodemap.resolve.excerpts import Symbol, shorten
from lodemap.resolve.monikers import label_in
from lodemap.resolve.sites import SURE
from lodemap.surfaces.text import counted


class Placed(Protocol):
    @property
    def path(self) -> str: ...


Row = TypeVar("Row", bound=Placed)

_WORTH_ABBREVIATING = 200  # characters saved; for less, whole paths are easier to use
_LONGEST_TEXT = 80
_PROVEN = 0.8
_DOUBTS = {
    "name": "matched by name only",
    "flow": "type inferred from callers",
    "overload": "may be another overload",
    "key": "matched by a string or key",
    "external": "outside the project",
    "local": "a local value",
    "unknown": "not resolved",
}


def heading(symbol: Symbol) -> str:
    """`path:line Outer.name: signature`. The name is left out where the signature tells it."""
    name = label_in(symbol.moniker, symbol.path)
    if not symbol.path:
        return name
    if not symbol.signature:
        return f"{symbol.path}:{symbol.line} {symbol.kind} {name}".rstrip()
    told = name in symbol.signature and "." not in name
    return f"{symbol.path}:{symbol.line} {'' if told else name + ': '}{symbol.signature}"


def named(symbol: Symbol) -> str:
    """`path:line Outer.name`, where the signature is beside the point."""
    return f"{symbol.path}:{symbol.line} {label_in(symbol.moniker, symbol.path)}".rstrip()


def abbreviated(paths: Sequence[str]) -> tuple[list[str], list[str]]:
    """A line that names the folder of all these paths, if that saves much, and the paths as they then read."""
    is_in_project = paths and not any(map(os.path.isabs, paths))  # a library's file may be outside
    folder = commonpath([dirname(path) for path in paths]) if is_in_project else ""
    if not folder or (len(folder) - len("...")) * (len(paths) - 1) < _WORTH_ABBREVIATING:
        return [], list(paths)
    return [f".../ is {folder}/"], [f"...{path.removeprefix(folder)}" for path in paths]


def by_file(rows: Iterable[Row], lines: Callable[[list[Row]], tuple[str, Iterable[str]]]) -> Iterator[str]:
    """Runs of rows under their path. `lines` gives what follows the path on its line, and the lines below it."""
    runs = [list(run) for _, run in groupby(rows, lambda row: row.path)]
    legend, paths = abbreviated([run[0].path for run in runs])
    yield from legend
    for path, run in zip(paths, runs, strict=True):
        suffix, below = lines(run)
        yield path + suffix
        yield from below


def bracketed(labels: Sequence[str]) -> tuple[str, list[str]]:
    """What to put after a group's heading and after each of its rows. A label that all share is stated once."""
    if len(labels) > 1 and len(set(labels)) == 1 and labels[0]:
        return f" [each: {labels[0]}]", [""] * len(labels)
    return "", [in_brackets(label) for label in labels]


def in_brackets(label: str) -> str:
    return f" [{label}]" if label else ""


def joined(*labels: str) -> str:
    return "; ".join(filter(None, labels))


def around(name: str, text: str, longest: int = _LONGEST_TEXT) -> str:
    """Of a long line, the part about a name."""
    text = " ".join(text.split()) if len(text) > longest else text
    start = min(text.find(name) - longest // 3, len(text) - longest + 1)
    is_cut_off = text.find(name) + len(name) > longest * 3 // 4 and len(text) > longest
    return shorten(f"…{text[start:]}" if is_cut_off else text, longest)


def numbered(first: int, lines: Iterable[str]) -> Iterator[str]:
    return (f"{number} {line}".rstrip() for number, line in enumerate(lines, first))


def doubt(via: str, score: float) -> str:
    """Why a link may be wrong. Nothing needs saying of a proven one, or of a guess under its heading."""
    if via in _DOUBTS:
        return _DOUBTS[via]
    return "one of several possible targets" if SURE <= score < _PROVEN else ""


def guesses_heading(shown: int, total: int) -> Iterator[str]:
    if total:
        part = f", {shown} shown" * (shown < total)
        yield f"{counted(total, 'guess', 'guesses')} (same name, but may be something else){part}{':' * bool(shown)}"
