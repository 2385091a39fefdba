"""The answer of `context`, and how it is filled up to its budget."""

from __future__ import annotations

import json
from bisect import bisect_left
from collections.abc import Callable, Iterable
from typing import Any, Final, NamedTuple

from lodemap.operations.recall.cache import Cached
from lodemap.operations.recall.memories import Remembered
from lodemap.operations.results import plain
from lodemap.resolve.excerpts import shorten
from lodemap.syntax.facts import Definition

_LEFT_OUT: Final = "Cut to the budget; a larger one shows more."
_FEWEST_LINES: Final = 4  # of a definition that is cut; fewer say no more than its signature
_LONGEST_LINE: Final = 200


class Place(NamedTuple):
    path: str
    line: int
    name: str  # qualified; empty outside definitions


class Relevant(NamedTuple):
    path: str
    line: int
    end_line: int
    name: str  # qualified; empty for a piece of text outside definitions
    signature: str
    calls: list[str]  # the other results that it calls, as `name` or, where that is not unique, `path#name`
    source_line: int  # where `source` starts; 0 without any
    source: str
    why: str
    also_calls: list[Place]  # for the first few results: what they call that is not a result


class Test(NamedTuple):
    path: str
    line: int
    name: str
    uses: str  # the result that it uses; empty if it was found by its words


class Carrier(NamedTuple):
    """A place that lists the fields of a model, and so may need a new one too."""

    path: str
    line: int
    name: str
    model: str
    fields: int  # how many of the model's it has


class Endpoint(NamedTuple):
    """A route that reads or writes a model."""

    path: str  # with `line`, where its handler is
    line: int
    method: str
    url: str


class Context(NamedTuple):
    results: list[Relevant]
    total: int
    tests: list[Test]
    memories: list[Remembered]
    answers: list[Cached]  # to similar questions
    notes: list[str]
    carriers: list[Carrier]
    routes: list[Endpoint]


class Offer(NamedTuple):
    """A result that is shown if there is room."""

    row: Relevant  # without source and calls
    definition: Definition | None
    first: int
    lines: list[str]
    focus: int  # the line that matched best


class Packing:
    """Fills an answer piece by piece, taking back whatever would not fit."""

    def __init__(
        self,
        offers: list[Offer],
        calls: dict[Definition, list[Definition]],
        budget: int,
        render: Callable[[Any], Iterable[str]] | None,
    ) -> None:
        """The budget is for the answer as it will be shown: by `render`, or else as JSON."""
        self.answer = Context([], len(offers), [], [], [], [], [], [])
        self._offers, self._calls, self._render = offers, calls, render
        self._room = budget - len(_LEFT_OUT) - 5
        self._is_cut = False

    def _fits(self) -> bool:
        shown = self._render(self.answer) if self._render else [json.dumps(plain(self.answer), ensure_ascii=False)]
        fits = len("\n".join(shown).encode(errors="replace")) <= self._room
        self._is_cut |= not fits
        return fits

    def add(self, rows: list[Any], row: Any) -> None:
        rows.append(row)
        if not self._fits():
            rows.pop()

    def _try(self, results: list[Relevant]) -> bool:
        before = list(self.answer.results)
        self.answer.results[:] = results
        if not (fits := self._fits()):
            self.answer.results[:] = before
        return fits

    def _try_change(self, rank: int, **fields: Any) -> bool:
        rows = list(self.answer.results)
        rows[rank] = rows[rank]._replace(**fields)
        return self._try(rows)

    def add_results(self, ranks: range) -> None:
        """The results stay a prefix of the offers."""
        for rank in ranks:
            if rank != len(self.answer.results):
                return
            shown = self._offers[: rank + 1]
            names = [offer.row.name for offer in shown]
            labels = {
                o.definition: o.row.name if names.count(o.row.name) == 1 else f"{o.row.path}#{o.row.name}"
                for o in shown
            }
            rows = [*self.answer.results, shown[-1].row]
            called = [self._calls[o.definition] if o.definition else [] for o in shown]
            self._try([
                row._replace(calls=[labels[target] for target in targets if target in labels])
                for row, targets in zip(rows, called, strict=True)
            ])  # fmt: skip

    def show_other_calls(self, rank: int, places: list[Place]) -> None:
        if rank < len(self.answer.results):
            self._try_change(rank, also_calls=places)

    def show_source(self, ranks: range, most_lines: int) -> None:
        for rank in ranks[: max(0, len(self.answer.results) - ranks.start)]:
            shown = self.answer.results[rank].source.count("\n") + 1
            lengths = range(max(shown + 1, _FEWEST_LINES), min(most_lines, len(self._offers[rank].lines)))
            if not self._try_lines(rank, most_lines):
                # Each try that fits is kept, and the last of them is the longest.
                bisect_left(lengths, True, key=lambda length, rank=rank: not self._try_lines(rank, length))  # type: ignore[misc]

    def _try_lines(self, rank: int, length: int) -> bool:
        first, source = _excerpt(self._offers[rank], length)
        return self._try_change(rank, source_line=first if source else 0, source=source)

    def finished(self) -> Context:
        if self._is_cut:
            self.answer.notes.append(_LEFT_OUT)
        return self.answer


def _excerpt(offer: Offer, length: int) -> tuple[int, str]:
    """The start of a definition, or the part around its best line if that lies further down."""
    lines, offset = offer.lines, offer.focus - offer.first
    start = 0 if offset < length else max(0, min(offset - length // 3, len(lines) - length))
    part = [line.rstrip() for line in lines[start : start + length]]
    margin = min((len(line) - len(line.lstrip()) for line in part if line), default=0)
    return offer.first + start, "\n".join(shorten(line[margin:], _LONGEST_LINE) for line in part).rstrip()
