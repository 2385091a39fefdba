"""Takes files into the store: finds those whose content it has, and has the rest extracted."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Final

from lodemap.files.reading import Unreadable, digest
from lodemap.files.text import read_stamped_text
from lodemap.indexing.batches import BATCH_BYTES, cost_of, extract_all
from lodemap.indexing.extraction import Job, Outcome
from lodemap.indexing.pool import Pool
from lodemap.indexing.state import Entry, content_key
from lodemap.store.database import Content, Database
from lodemap.syntax.facts import STUB_MARK

if TYPE_CHECKING:
    from concurrent.futures import Executor

_COMMIT_BYTES: Final = 4 << 20  # each commit leaves a segment of postings, and a look-up reads them all
_LAST_STRETCH: Final = 2 * BATCH_BYTES  # keeps the workers busy while all before it is stored


class Intake:
    def __init__(
        self,
        root: str,
        database: Database,
        pool: Pool,
        size_limit: int,
        progress: Callable[[int, int], None],
        workers: int,
        executor: Executor | None,
    ) -> None:
        self._root, self._database, self._pool, self._size_limit = root, database, pool, size_limit
        self._progress, self._workers, self._executor = progress, workers, executor
        self._jobs: dict[str, Job] = {}
        self._unsaved: list[Outcome] = []
        self._unsaved_bytes = 0
        self.entries: dict[str, Entry] = {}
        self.stamps: dict[str, int] = {}
        self.parsed = 0

    def run(self, jobs: list[Job]) -> None:
        """Examines the jobs. The last outcomes are stored by `save`, in the caller's transaction."""
        self._jobs = {job.path: job for job in jobs}
        jobs = sorted(jobs, key=lambda job: -job.size)  # so that no worker ends on a long file
        if cost_of(jobs) < BATCH_BYTES:
            jobs = [job for job in map(self._load, jobs) if job and not self._reuse(job)]
        elif not self._database.is_empty():  # their bytes are dropped and read again, which keeps memory flat
            jobs = [job for job in jobs if (loaded := self._load(job)) and not self._reuse(loaded)]
        if jobs:
            sent = filter(None, map(self._load, jobs)) if self._executor else jobs
            cost = cost_of(jobs)
            outcomes = extract_all(self._pool, self._root, self._size_limit, sent, cost, self._workers, self._executor)
            with closing(outcomes):
                self._take(outcomes, cost)

    def _load(self, job: Job) -> Job | None:
        if job.data is not None:
            return job
        try:
            data, stamp = read_stamped_text(self._root, job.path, self._size_limit)
        except Unreadable as error:
            self._record(Outcome(job.path, error.stamp, problem=error.reason), 0)
            return None
        return Job(job.path, job.language, job.is_config, job.size, data, stamp)

    def _reuse(self, job: Job) -> bool:
        content_hash = digest(job.data or b"")
        found = self._database.find(_key(job, content_hash))
        if found:
            content, problem, has_facts, has_text = found
            self.entries[job.path] = (content, content_hash, job.language if has_facts else "", problem, has_text == 1)
            self.stamps[job.path] = job.stamp
        return found is not None

    def _take(self, outcomes: Iterable[Outcome], cost: int) -> None:
        for outcome in outcomes:
            self.parsed += outcome.facts is not None and outcome.path[0] != STUB_MARK
            self._unsaved.append(outcome)
            self._unsaved_bytes += len(outcome.facts or b"")
            self._progress(len(self.entries) + len(self._unsaved), len(self._jobs))
            cost -= self._jobs[outcome.path].cost
            is_nearly_done = cost < _LAST_STRETCH and self._unsaved_bytes > _LAST_STRETCH
            if self._unsaved_bytes > _COMMIT_BYTES or is_nearly_done:  # a build that is interrupted resumes from here
                with self._database.transaction():
                    self.save()
                self._database.shrink_wal()

    def save(self) -> None:
        keys = [_key(self._jobs[outcome.path], outcome.hash) for outcome in self._unsaved]
        ids = self._database.add(
            Content(key, outcome.problem, outcome.definitions, outcome.text, outcome.facts, outcome.tokens)
            for key, outcome in zip(keys, self._unsaved, strict=True)
            if outcome.hash
        )
        for key, outcome in zip(keys, self._unsaved, strict=True):
            self._record(outcome, ids.get(key, 0))
        self._unsaved, self._unsaved_bytes = [], 0

    def _record(self, outcome: Outcome, content: int) -> None:
        language = self._jobs[outcome.path].language if outcome.facts else ""
        self.entries[outcome.path] = (content, outcome.hash, language, outcome.problem, outcome.text is not None)
        self.stamps[outcome.path] = outcome.stamp


def _key(job: Job, content_hash: str) -> str:
    return content_key(content_hash, job.language, job.is_config)
