"""One pass over many files: in forked workers where that is allowed, and within a bound on memory."""

from __future__ import annotations

import gc
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import cache
from typing import Any, Final, TypeVar

from lodemap.indexing.snapshot import Snapshot
from lodemap.resolve.links import Linker

Result = TypeVar("Result")
Work = Callable[[Linker, str], Any]
_Done = tuple[int, list[Any] | None]  # the number of a run, and its results unless a worker failed at it

MAX_WEIGHT: Final = 24_000_000  # stored bytes of the facts that a worker holds before it starts afresh
_FEWEST_FILES_TO_FORK: Final = 24
_RUNS_PER_WORKER: Final = 12
_LONGEST_RUN: Final = 128
_SECONDS_PER_RUN: Final = 600.0

# What a forked worker finds in its copy of this module.
_inherited: list[Callable[[int], list[Any]]] = []


class Passes:
    """Applies a function to files. Neighbouring paths go to one worker, since they need much the same facts."""

    def __init__(
        self,
        snapshot: Snapshot,
        linker: Callable[[Snapshot], Linker],
        workers: Callable[[], int],
        progress: Callable[[str, int, int], None],
        max_weight: int = MAX_WEIGHT,
    ) -> None:
        self._snapshot = snapshot
        self._linker_for = linker
        self._linker: Linker | None = None
        self._workers = workers
        self._progress = progress
        self._max_weight = max_weight
        self._most_for_one_file = 0

    def _own_linker(self) -> Linker:
        """The one that this process works with. It is replaced when it holds too much.

        What one file has needed, such as the table of routes, comes on top of the bound: the next may need it again.
        """
        self.drop_linker_above(self._max_weight + self._most_for_one_file)
        self._linker = self._linker or self._linker_for(self._snapshot)
        return self._linker

    def drop_linker_above(self, weight: int) -> None:
        if self._snapshot.weight > weight:
            self._snapshot, self._linker = self._snapshot.emptied(), None
            gc.unfreeze()
            gc.collect()

    def run(self, work: Callable[[Linker, str], Result], paths: Sequence[str]) -> Iterator[Result]:
        """The result for each path, in order. Results must be plain data, as `marshal` takes it."""
        if not paths:
            return
        workers = self._workers() if len(paths) >= _FEWEST_FILES_TO_FORK else 1
        size = min(_LONGEST_RUN, 1 + len(paths) // (workers * _RUNS_PER_WORKER))
        runs = [paths[start : start + size] for start in range(0, len(paths), size)]
        ahead: dict[int, list[Result] | None] = {}
        with closing(self._forked(work, runs, workers)) as arrivals:
            for number, run in enumerate(runs):
                self._progress("Linking", number * size, len(paths))
                while number not in ahead:
                    ahead.update([next(arrivals, (number, None))])
                # A run that a worker failed at is done here, where its error can be seen.
                yield from ahead.pop(number) or self._apply(work, run)
        self._progress("Linking", len(paths), len(paths))

    def _apply(self, work: Work, run: Sequence[str]) -> list[Any]:
        return [self._apply_to_one(work, path) for path in run]

    def _apply_to_one(self, work: Work, path: str) -> Any:
        """A function of its own, so that no variable still holds a linker while that is being replaced."""
        linker = self._own_linker()
        before = self._snapshot.weight
        result = work(linker, path)
        self._most_for_one_file = max(self._most_for_one_file, self._snapshot.weight - before)
        return result

    def _forked(self, work: Work, runs: list[Sequence[str]], workers: int) -> Generator[_Done]:
        if workers < 2:
            return
        from lodemap.indexing.pool import Pool, Task
        from lodemap.indexing.worker import can_fork

        if not can_fork():
            return
        reopen = cache(self._snapshot.reopen)

        def do(number: int) -> list[Any]:
            reopen()
            return self._apply(work, runs[number])

        def numbers() -> Iterator[int]:
            _inherited.clear()  # the pool has forked by the time that it asks for a batch
            reopen()
            yield from range(len(runs))

        _inherited[:] = [do]
        self._snapshot.release()
        try:
            task = Task(_do_inherited, lambda _: _SECONDS_PER_RUN, lambda number: (number, None))
            yield from Pool().map(task, numbers(), workers, None)
        finally:
            reopen()


def _do_inherited(number: int) -> _Done:
    if not _inherited:  # this worker was started in place of one that died
        return number, None
    results = _inherited[0](number)
    gc.freeze()  # the worker collects after each run, and would walk all the facts that the next run still needs
    return number, results
