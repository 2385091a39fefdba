"""Shares batches of work among workers, or hands them to a user's executor."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from lodemap.indexing.worker import Died, Worker, can_fork

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

MAX_WORKERS: Final = 8
_EXECUTOR_WINDOW: Final = 256  # batches in flight, which bounds memory


class Task(NamedTuple):
    function: Callable[[Any], Any]  # of a module; its argument and result are plain data that `marshal` can carry
    seconds: Callable[[Any], float]  # that a batch may take
    rescue: Callable[[Any], Any]  # gives the result of a batch whose worker died


def worker_count(setting: int) -> int:
    cores = os.cpu_count() or 1
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    return setting or min(cores, MAX_WORKERS)


def map_in_workers(
    function: Callable[[Any], Any], batches: Iterable[Any], workers: int, executor: Executor | None
) -> Generator[Any]:
    """Each batch's result, in any order, for work that is safe to do in this process if a worker can't."""
    return Pool().map(Task(function, lambda _: 3600.0, function), batches, worker_count(workers), executor)


class Pool:
    """Its first use forks workers if it may, which is quickest for a command. Later uses spawn them."""

    def __init__(self) -> None:
        self._used = False
        self._stopping = False
        self._idle: list[Worker] = []
        self._all: set[Worker] = set()

    def map(
        self, task: Task, batches: Iterable[Any], workers: int, executor: Executor | None, *, keep: bool = False
    ) -> Generator[Any]:
        """Each batch's result, in any order. With `keep`, a spawned worker stays at hand for the next use."""
        forked = not self._used and executor is None and can_fork()
        self._used, self._stopping, finished = True, False, False
        try:
            if forked:
                with suppress(OSError):
                    for _ in range(workers):
                        self._idle.append(self._start(fork=True))
            if workers == 1 and executor is None:
                yield from (self._run(task, batch) for batch in batches)
            else:
                yield from self._in_parallel(task, batches, workers, executor)
            finished = True
        finally:
            if forked or not (keep and finished):
                self.close()

    def _in_parallel(
        self, task: Task, batches: Iterable[Any], workers: int, executor: Executor | None
    ) -> Iterator[Any]:
        from concurrent.futures import ThreadPoolExecutor
        from queue import SimpleQueue

        threads = ThreadPoolExecutor(workers, "lodemap-worker")
        running: dict[Future[Any], Any] = {}
        finished: SimpleQueue[Future[Any]] = SimpleQueue()

        def submit(batch: Any) -> Future[Any]:
            if executor:
                with suppress(RuntimeError):  # broken by an earlier batch
                    return executor.submit(task.function, batch)
            return threads.submit(self._run, task, batch)

        def collect() -> Any:
            batch = running.pop(future := finished.get())
            failed = executor and (future.cancelled() or future.exception())
            return self._run(task, batch) if failed else future.result()

        try:
            for batch in batches:
                running[future := submit(batch)] = batch
                future.add_done_callback(finished.put)
                if len(running) >= (_EXECUTOR_WINDOW if executor else 16 * workers):
                    yield collect()
            while running:
                yield collect()
        finally:
            self._stopping = True
            for future in running:
                future.cancel()
            if running:
                for worker in list(self._all):
                    worker.kill()
            threads.shutdown()

    def _run(self, task: Task, batch: Any) -> Any:
        try:
            return self.call(task, batch)
        except Died:
            return None if self._stopping else task.rescue(batch)

    def call(self, task: Task, batch: Any) -> Any:
        """One batch's result from a worker, or from this process where none can be started. Raises `Died`."""
        if self._stopping:
            raise Died(late=False)
        try:
            worker = self._worker()
            result = worker.call(task.function, batch, task.seconds(batch))
        except OSError:
            return task.function(batch)
        except Died:
            self._all.discard(worker)
            raise
        self._idle.append(worker)
        return result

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
