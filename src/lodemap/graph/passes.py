"""One pass over many files: in forked workers where that is allowed, and within a bound on memory."""

from __future__ import annotations

import gc
import marshal
import os
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any, Final, NoReturn, TypeVar

from lodemap.indexing.snapshot import Snapshot
from lodemap.resolve.links import Linker

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Result = TypeVar("Result")
Work = Callable[[Linker, str], Any]

MAX_WEIGHT: Final = 24_000_000  # stored bytes of the facts that a worker holds before it starts afresh
_FEWEST_FILES_TO_FORK: Final = 24
_RUNS_PER_WORKER: Final = 24
_MOST_RUNS: Final = 2000  # their tickets must fit in a pipe at once
_TICKET: Final = 2  # bytes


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
        size = -(-len(paths) // min(_MOST_RUNS, max(workers * _RUNS_PER_WORKER, len(paths) // 64)))
        runs = [paths[start : start + size] for start in range(0, len(paths), size)]
        ahead: dict[int, list[Result]] = {}
        with closing(self._forked(work, runs, workers if workers > 1 else 0)) as arrivals:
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
            gc.collect()
        linker = self._linker = self._linker or self._linker_for(self._snapshot)
        return [work(linker, path) for path in run]

    def _forked(self, work: Work, runs: list[Sequence[str]], workers: int) -> Generator[tuple[int, list[Any]]]:
        if not workers:
            return
        from multiprocessing.connection import Pipe, wait
        from signal import SIGKILL

        tickets, supply = os.pipe()
        os.write(supply, b"".join(number.to_bytes(_TICKET) for number in range(len(runs))))
        os.close(supply)
        children: dict[Any, int] = {}
        try:
            with suppress(OSError):  # fewer processes than wanted, or none
                for _ in range(workers):
                    reading, writing = Pipe(duplex=False)
                    if not (child := os.fork()):
                        self._serve(work, runs, tickets, writing, [reading, *children])
                    writing.close()
                    children[reading] = child
            working = list(children)
            while working:
                pipe: Any = wait(working)[0]
                try:
                    yield marshal.loads(pipe.recv_bytes())
                except (EOFError, OSError):
                    working.remove(pipe)
        finally:
            os.close(tickets)
            for pipe, child in children.items():
                pipe.close()
                os.kill(child, SIGKILL)
                os.waitpid(child, 0)

    def _serve(
        self, work: Work, runs: list[Sequence[str]], tickets: int, results: Connection, inherited: list[Connection]
    ) -> NoReturn:
        try:
            for pipe in inherited:
                pipe.close()  # so that sending fails once the parent has gone
            gc.disable()
            self._snapshot.reopen()
            while ticket := os.read(tickets, _TICKET):
                number = int.from_bytes(ticket)
                results.send_bytes(marshal.dumps((number, self._apply(work, runs[number]))))
        finally:
            os._exit(0)
