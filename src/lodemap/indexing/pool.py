"""Runs extraction in other processes, so that it is parallel and a file that kills its parser costs only itself.

Workers are started afresh, never forked: they share no lock, pipe or thread with a server, and unlike those of
`multiprocessing` they don't import the user's main module and don't outlive a parent that is killed.
"""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, Final

from lodemap.files.stamps import stamp_at
from lodemap.indexing.extraction import Job, Outcome, examine_batch
from lodemap.indexing.worker import receive, send

MEMORY_LIMIT: Final = 1536 << 20  # of one worker
BASE_SECONDS = 20.0  # allowed for any batch
SECONDS_PER_MB: Final = 20.0
MAX_WORKERS: Final = 8
_BATCH_BYTES: Final = 300_000
_FILE_COST: Final = 1000  # in bytes' worth of work
_PROGRAM: Final = (
    "import sys; sys.path[:] = sys.argv[2:]; import lodemap.indexing.worker as w; w.serve(int(sys.argv[1]))"
)

Rows = list[tuple[Any, ...]]


def worker_count(setting: int) -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return setting or min(cores, MAX_WORKERS)


def batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    batch: list[Job] = []
    size = 0
    for job in jobs:
        batch.append(job)
        size += job.size + _FILE_COST
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class Pool:
    def __init__(self, root: str, size_limit: int, workers: int, executor: Executor | None) -> None:
        self._root, self._size_limit, self._executor = root, size_limit, executor
        self._window = 64 if executor else 4 * workers  # batches in flight, which bounds memory
        self._threads = ThreadPoolExecutor(workers, "lodemap-worker")
        self._idle: list[subprocess.Popen[bytes]] = []
        self._started: list[subprocess.Popen[bytes]] = []
        self._closed = False

    def run(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        """An outcome for each job, in any order. Jobs for a user's executor must carry their data."""
        running: dict[Future[Rows], list[Job]] = {}
        try:
            for batch in batches(jobs):
                running[self._submit(batch)] = batch
                if len(running) >= self._window:
                    yield from self._finished(running)
            while running:
                yield from self._finished(running)
        finally:
            for future in running:
                future.cancel()
            self._close()

    def _submit(self, batch: list[Job]) -> Future[Rows]:
        if self._executor:
            with suppress(RuntimeError):  # broken by an earlier batch
                return self._executor.submit(examine_batch, self._root, self._size_limit, list(map(tuple, batch)))
        return self._threads.submit(self._examine, batch)

    def _finished(self, running: dict[Future[Rows], list[Job]]) -> Iterator[Outcome]:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            batch = running.pop(future)
            failed = self._executor and (future.cancelled() or future.exception())
            yield from map(Outcome._make, self._examine(batch) if failed else future.result())

    def _examine(self, batch: list[Job], *, last_try: bool = False) -> Rows:
        if self._closed:
            return []
        rows: Rows = list(map(tuple, batch))
        worker = self._worker()
        if worker is None:
            return examine_batch(self._root, self._size_limit, rows)
        assert worker.stdin and worker.stdout
        stamp = batch[0].stamp if batch[0].data is not None else stamp_at(os.path.join(self._root, batch[0].path))
        seconds = BASE_SECONDS + SECONDS_PER_MB * sum(job.size for job in batch) / 1e6
        started = time.monotonic()
        try:
            send(worker.stdin, (seconds, self._root, self._size_limit, rows))
            rows = receive(worker.stdout)
        except (OSError, EOFError):
            _stop(worker)
            if not last_try:
                return [row for job in batch for row in self._examine([job], last_try=True)]
            late = time.monotonic() - started >= seconds
            problem = f"parsing it takes over {seconds:.0f} s" if late else "the parser crashed or ran out of memory"
            return [Outcome(batch[0].path, stamp, problem=problem)]
        self._idle.append(worker)
        return rows

    def _worker(self) -> subprocess.Popen[bytes] | None:
        """None where no process can be started."""
        with suppress(IndexError):
            return self._idle.pop()
        package_parent = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
        paths = [*filter(os.path.isabs, sys.path), package_parent]
        try:
            worker = subprocess.Popen(
                [sys.executable or "", "-S", "-P", "-c", _PROGRAM, str(MEMORY_LIMIT), *paths],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            self._started.append(worker)
            assert worker.stdout
            receive(worker.stdout)
        except (OSError, EOFError):
            return None
        return worker

    def _close(self) -> None:
        self._closed = True
        for worker in self._started:
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._started:
            _stop(worker)


def _stop(worker: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), worker:
        worker.kill()
