"""Shares extraction among workers, or a user's executor, and finds the file to blame when a worker dies."""

from __future__ import annotations

import os
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Final

from lodemap.files.stamps import stamp_at
from lodemap.indexing.extraction import Job, Outcome, Rows, examine_batch
from lodemap.indexing.worker import Died, Worker, can_fork

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

BASE_SECONDS = 10.0  # allowed for any batch
SECONDS_PER_MB: Final = 10.0
MAX_WORKERS: Final = 8
BATCH_BYTES: Final = 300_000
_FILE_COST: Final = 1000  # in bytes' worth of work
_EXECUTOR_WINDOW: Final = 256  # batches in flight, which bounds memory


def worker_count(setting: int) -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return setting or min(cores, MAX_WORKERS)


def cost_of(jobs: Iterable[Job]) -> int:
    return sum(job.size + _FILE_COST for job in jobs)


def _batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    batch: list[Job] = []
    size = 0
    for job in jobs:
        batch.append(job)
        size += job.size + _FILE_COST
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class Pool:
    """A command's one update forks its workers, which is quickest. Later updates keep one spawned worker at hand."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._size_limit = 0
        self._used = False
        self._stopping = False
        self._idle: list[Worker] = []
        self._all: set[Worker] = set()

    def run(
        self, jobs: Iterable[Job], cost: int, size_limit: int, workers: int, executor: Executor | None
    ) -> Generator[Outcome]:
        """An outcome for each job, in any order. Jobs for an executor must carry their data."""
        self._size_limit, self._stopping = size_limit, False
        workers = min(worker_count(workers), 1 + cost // BATCH_BYTES)
        forked = not self._used and executor is None and can_fork()
        self._used = True
        keep = False
        try:
            if forked:
                with suppress(OSError):
                    for _ in range(workers):
                        self._idle.append(self._start(fork=True))
            if workers == 1 and executor is None:
                for batch in _batches(jobs):
                    yield from map(Outcome._make, self._examine(batch))
            else:
                yield from self._in_parallel(_batches(jobs), workers, executor)
            keep = not forked and cost < BATCH_BYTES  # after more, a worker holds much memory
        finally:
            if not keep:
                self.close()

    def _in_parallel(self, batches: Iterable[list[Job]], workers: int, executor: Executor | None) -> Iterator[Outcome]:
        from concurrent.futures import ThreadPoolExecutor
        from queue import SimpleQueue

        threads = ThreadPoolExecutor(workers, "lodemap-worker")
        running: dict[Future[Rows], list[Job]] = {}
        finished: SimpleQueue[Future[Rows]] = SimpleQueue()

        def submit(batch: list[Job]) -> Future[Rows]:
            if executor:
                with suppress(RuntimeError):  # broken by an earlier batch
                    return executor.submit(examine_batch, self._root, self._size_limit, list(map(tuple, batch)))
            return threads.submit(self._examine, batch)

        def collect() -> Iterator[Outcome]:
            batch = running.pop(future := finished.get())
            failed = executor and (future.cancelled() or future.exception())
            return map(Outcome._make, self._examine(batch) if failed else future.result())

        try:
            for batch in batches:
                running[future := submit(batch)] = batch
                future.add_done_callback(finished.put)
                if len(running) >= (_EXECUTOR_WINDOW if executor else 16 * workers):
                    yield from collect()
            while running:
                yield from collect()
        finally:
            self._stopping = True
            for future in running:
                future.cancel()
            if running:
                for worker in list(self._all):
                    worker.kill()
            threads.shutdown()

    def _examine(self, batch: list[Job], *, last_try: bool = False) -> Rows:
        if self._stopping:
            return []
        rows: Rows = list(map(tuple, batch))
        first = batch[0]
        stamp = stamp_at(os.path.join(self._root, first.path)) if last_try and first.data is None else first.stamp
        seconds = BASE_SECONDS + SECONDS_PER_MB * sum(job.size for job in batch) / 1e6
        try:
            worker = self._worker()
            outcomes = worker.examine(seconds, self._root, self._size_limit, rows)
        except OSError:  # no process can be started here
            return examine_batch(self._root, self._size_limit, rows)
        except Died as death:
            self._all.discard(worker)
            if not last_try:
                return [row for job in batch for row in self._examine([job], last_try=True)]
            problem = (
                f"parsing it takes over {seconds:.0f} s" if death.late else "the parser crashed, or ran out of memory"
            )
            return [Outcome(first.path, stamp, problem=problem)]
        self._idle.append(worker)
        return outcomes

    def _worker(self) -> Worker:
        try:
            return self._idle.pop()
        except IndexError:
            return self._start(fork=False)

    def _start(self, *, fork: bool) -> Worker:
        self._all.add(worker := Worker(fork=fork))
        return worker

    def close(self) -> None:
        for worker in self._all:
            worker.kill()
        while self._all:
            self._all.pop().close()
        self._idle.clear()
