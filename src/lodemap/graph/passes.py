"""One pass over many files: in forked workers where that is allowed, and within a bound on memory."""

from __future__ import annotations

import gc
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache
from typing import TYPE_CHECKING, Any, Final, TypeVar

from lodemap.indexing.snapshot import Snapshot
from lodemap.resolve.links import Linker

if TYPE_CHECKING:
    from lodemap.indexing.worker import Worker

Result = TypeVar("Result")
Work = Callable[[Linker, str], Any]

MAX_WEIGHT: Final = 24_000_000  # stored bytes of the facts that a worker holds before it starts afresh
_FEWEST_FILES_TO_FORK: Final = 24
_RUNS_PER_WORKER: Final = 48
_LONGEST_RUN: Final = 64
_SECONDS_PER_RUN: Final = 600.0

# What a worker finds in its copy of this module.
_inherited: list[Callable[[int], list[Any]]] = []


class Passes:
    """Applies a function to files. Neighbouring paths go to one worker, since they need much the same facts."""

    def __init__(
        self,
        snapshot: Snapshot,
        linker: Callable[[Snapshot], Linker],
        workers: Callable[[], int],
        progress: Callable[[str, int, int], None],
    ) -> None:
        self._snapshot = snapshot
        self._linker_for = linker
        self._linker: Linker | None = None
        self._workers = workers
        self._progress = progress

    def run(self, work: Callable[[Linker, str], Result], paths: Sequence[str]) -> Iterator[Result]:
        """The result for each path, in order. Results must be plain data, as `marshal` takes it."""
        if not paths:
            return
        # Only on Linux may a child go on using the system's libraries after a fork.
        workers = self._workers() if len(paths) >= _FEWEST_FILES_TO_FORK and sys.platform == "linux" else 1
        size = min(_LONGEST_RUN, 1 + len(paths) // (workers * _RUNS_PER_WORKER))
        runs = [paths[start : start + size] for start in range(0, len(paths), size)]
        ahead: dict[int, list[Result]] = {}
        with closing(self._forked(work, runs, workers)) as arrivals:
            for number, run in enumerate(runs):
                self._progress("Linking", number * size, len(paths))
                while number not in ahead:
                    # A run that a worker failed at is done here, where its error can be seen.
                    ahead.update([next(arrivals, None) or (number, self._apply(work, run))])
                yield from ahead.pop(number)
        self._progress("Linking", len(paths), len(paths))

    def _apply(self, work: Work, run: Sequence[str]) -> list[Any]:
        if self._snapshot.weight > MAX_WEIGHT:
            self._snapshot, self._linker = self._snapshot.emptied(), None
            gc.unfreeze()
            gc.collect()
        linker = self._linker = self._linker or self._linker_for(self._snapshot)
        return [work(linker, path) for path in run]

    def _forked(self, work: Work, runs: list[Sequence[str]], count: int) -> Generator[tuple[int, list[Any]]]:
        """The number and the results of each run that workers finish."""
        if count > 1:
            reopen = cache(self._snapshot.reopen)

            def do(number: int) -> list[Any]:
                reopen()
                return self._apply(work, runs[number])

            self._snapshot.release()
            try:
                workers = _fork(do, count)
            finally:
                self._snapshot.reopen()
            yield from _share_out(workers, len(runs))


def _do_inherited(number: int) -> list[Any]:
    results = _inherited[0](number)
    gc.freeze()  # the worker collects after each run, and would walk all the facts that the next run still needs
    return results


def _fork(do: Callable[[int], list[Any]], count: int) -> list[Worker]:
    from lodemap.indexing.worker import Worker

    workers: list[Worker] = []
    _inherited[:] = [do]
    with suppress(OSError):  # fewer processes than wanted, or none
        workers.extend(Worker(fork=True) for _ in range(count))
    _inherited.clear()
    return workers


def _share_out(workers: list[Worker], runs: int) -> Iterator[tuple[int, list[Any]]]:
    """Each worker takes one stretch of the runs from its start, and then the longest other one from its end."""
    from queue import SimpleQueue
    from threading import Thread

    from lodemap.indexing.worker import Died

    count = len(workers)
    stretches = [deque(range(runs * each // count, runs * (each + 1) // count)) for each in range(count)]
    arrivals: SimpleQueue[tuple[int, list[Any]] | None] = SimpleQueue()

    def drive(worker: Worker, own: deque[int]) -> None:
        try:
            with suppress(IndexError, Died, OSError):
                while True:
                    number = own.popleft() if own else max(stretches, key=len).pop()
                    arrivals.put((number, worker.call(_do_inherited, number, _SECONDS_PER_RUN)))
        finally:
            arrivals.put(None)

    threads = [Thread(target=drive, args=pair, daemon=True) for pair in zip(workers, stretches, strict=True)]
    for thread in threads:
        thread.start()
    try:
        for _ in threads:
            yield from iter(arrivals.get, None)
    finally:
        for worker in workers:  # all first, since each takes a while to give back its memory
            worker.kill()
        for worker, thread in zip(workers, threads, strict=True):
            thread.join()
            worker.close()
