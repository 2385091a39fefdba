"""Extracts files in batches, and finds the file to blame when a worker dies."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Final

from lodemap.files.stamps import stamp_at
from lodemap.indexing.extraction import Batch, Job, Outcome, Rows, examine_batch
from lodemap.indexing.pool import Pool, Task, worker_count
from lodemap.indexing.worker import Died

if TYPE_CHECKING:
    from concurrent.futures import Executor

BASE_SECONDS = 10.0  # allowed for any batch
SECONDS_PER_MB: Final = 10.0
BATCH_BYTES: Final = 300_000
_LEAST_BATCH_BYTES: Final = 20_000
_CRASHED: Final = "the parser crashed on it, or ran out of memory"


def cost_of(jobs: Iterable[Job]) -> int:
    return sum(job.cost for job in jobs)


def extract_all(
    pool: Pool, root: str, size_limit: int, jobs: Iterable[Job], cost: int, workers: int, executor: Executor | None
) -> Generator[Outcome]:
    """An outcome for each job, in any order. Jobs for an executor must carry their data."""
    task = Task(examine_batch, _seconds, partial(_one_by_one, pool))
    workers = min(worker_count(workers), 1 + cost // BATCH_BYTES)
    batches = ((root, size_limit, rows) for rows in _grouped(jobs, cost, workers))
    # After more than a batch, a worker holds too much memory to be kept.
    with closing(pool.map(task, batches, workers, executor, keep=cost < BATCH_BYTES)) as results:
        for rows in results:
            yield from map(Outcome._make, rows)


def _grouped(jobs: Iterable[Job], cost: int, workers: int) -> Iterator[Rows]:
    """Batches, which shrink towards the end so that the workers finish together."""
    rows: Rows = []
    size = 0
    for job in jobs:
        rows.append(tuple(job))
        size += job.cost
        if size >= BATCH_BYTES or size >= max(cost // (2 * workers), _LEAST_BATCH_BYTES):
            yield rows
            rows, size, cost = [], 0, cost - size
    if rows:
        yield rows


def _seconds(batch: Batch) -> float:
    return BASE_SECONDS + SECONDS_PER_MB * sum(Job(*row).size for row in batch[2]) / 1e6


def _one_by_one(pool: Pool, batch: Batch) -> Rows:
    root, size_limit, rows = batch
    task = Task(examine_batch, _seconds, examine_batch)
    outcomes: Rows = []
    for row in rows:
        job, single = Job(*row), (root, size_limit, [row])
        stamp = stamp_at(os.path.join(root, job.path)) if job.data is None else job.stamp
        try:
            outcomes += pool.call(task, single)
        except Died as death:
            problem = f"parsing it takes over {_seconds(single):.0f} s" if death.late else _CRASHED
            outcomes.append(Outcome(job.path, stamp, problem=problem))
    return outcomes
