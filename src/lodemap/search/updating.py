"""Makes the search index equal to the project."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Final

from lodemap.files.reading import Unreadable, digest, is_binary, read_stamped
from lodemap.files.stamps import touched
from lodemap.search.categories import BINARY_ENDINGS, category_of
from lodemap.search.database import FOLLOWED, File, SearchDatabase
from lodemap.search.records import record_batch
from lodemap.search.secrets import holds_secrets, without_keys

if TYPE_CHECKING:
    from lodemap.indexing.snapshot import Snapshot

Progress = Callable[[str, int, int], None]
# Applies a function to each batch, in any order.
Spread = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

_BATCH_BYTES: Final = 1_500_000
_COMMIT_BYTES: Final = 48_000_000  # of records and postings: it bounds memory, and the work that a kill loses
_FEWEST_FOR_WORKERS: Final = 200  # files
_SPARE_IDS: Final = 500


def text_of(snapshot: Snapshot, file: File) -> bytes | None:
    """What was indexed of a file, or None if the disk now has something else."""
    source = snapshot.source(file.path)
    if source is None or (file.stamp != FOLLOWED and digest(source) != file.digest):
        return None
    return without_keys(source)


def update(database: SearchDatabase, snapshot: Snapshot, check_disk: bool, progress: Progress, spread: Spread) -> None:
    """`check_disk` covers the files whose contents the snapshot doesn't follow."""
    size_limit = database.state("size limit")
    if size_limit not in (None, snapshot.size_limit) or _is_mostly_dead(database):
        database.clear()
    stale: dict[str, File | None] = {}
    removed: list[int] = []
    is_behind = database.state("generation") != str(snapshot.generation)
    if is_behind:
        known = {file.path: file for file in database.files.values()}
        for path in snapshot.all_files:
            file, expected = known.pop(path, None), snapshot.content_hash(path)
            if file is None:
                if not path.endswith(BINARY_ENDINGS) and not holds_secrets(path):
                    stale[path] = None
            elif expected != (file.digest if file.stamp == FOLLOWED else None):
                stale[path] = file
        removed = [file.id for file in known.values()]
    if check_disk:
        loose = {file.path: file for file in database.files.values() if file.stamp != FOLLOWED}
        for id in removed:
            loose.pop(database.files[id].path, None)
        stamps = {path: file.stamp for path, file in loose.items()}
        stale.update((path, loose[path]) for path in touched(snapshot.root, stamps))
    if stale or is_behind:
        _Intake(database, snapshot, removed).run(stale, progress, spread)


def _is_mostly_dead(database: SearchDatabase) -> bool:
    return bool((database.state("last id") or 0) > 3 * len(database.files) + _SPARE_IDS)


class _Intake:
    def __init__(self, database: SearchDatabase, snapshot: Snapshot, removed: list[int]) -> None:
        self._database, self._snapshot = database, snapshot
        self._last_id: int = database.state("last id") or 0
        self._is_complete = True
        self._waiting: dict[int, File] = {}  # for their records
        self._removed = removed
        self._files: list[File] = []
        self._records: dict[int, bytes] = {}
        self._postings: dict[str, bytes] = {}

    def run(self, stale: dict[str, File | None], progress: Progress, spread: Spread) -> None:
        # Until the last commit, the next search must compare every file again.
        self._database.set_state("generation", None)
        self._database.set_state("size limit", self._snapshot.size_limit)
        is_long = len(stale) >= _FEWEST_FOR_WORKERS
        done = size = 0
        for rows, postings in (spread if is_long else map)(record_batch, self._batches(stale)):
            for id, terms, lines, chunks, record in rows:
                self._files.append(self._waiting.pop(id)._replace(terms=terms, lines=lines, chunks=chunks))
                self._records[id] = record
                size += len(record)
            size += self._merge(postings)
            if size > _COMMIT_BYTES:
                self._commit()
                size = 0
            done += len(rows)
            if is_long:
                progress("Indexing for search", min(done, len(stale) - 1), len(stale))
        if self._is_complete:
            self._database.set_state("generation", str(self._snapshot.generation))
        self._commit()
        if is_long:
            progress("Indexing for search", len(stale), len(stale))

    def _merge(self, postings: dict[str, bytes]) -> int:
        """Returns about how many bytes of memory they take."""
        merged = self._postings
        before, size = len(merged), sum(map(len, postings.values()))
        for key in postings.keys() & merged.keys():
            postings[key] = merged[key] + postings[key]
        merged.update(postings)
        return size + 60 * (len(merged) - before)

    def _commit(self) -> None:
        self._database.set_state("last id", self._last_id)
        self._database.change(self._removed, self._files, self._records, self._postings)
        self._removed, self._files, self._records, self._postings = [], [], {}, {}

    def _batches(self, stale: dict[str, File | None]) -> Iterator[list[tuple[int, str, bytes, bytes | None]]]:
        batch, size = [], 0
        for path, old in stale.items():
            if job := self._job(path, old):
                batch.append(job)
                size += len(job[2])
            if size > _BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _job(self, path: str, old: File | None) -> tuple[int, str, bytes, bytes | None] | None:
        """None where there is nothing to cut into chunks."""
        snapshot = self._snapshot
        source, content, stamp = self._read(path)
        if old and old.digest == content and FOLLOWED not in (stamp, old.stamp):
            self._files.append(old._replace(stamp=stamp))
            return None
        if old:
            self._removed.append(old.id)
        if source is None:
            self._is_complete = False  # changed since the snapshot, whose next version will say so
            return None
        self._last_id += 1
        file = File(self._last_id, path, content, stamp, category_of(path), 0, 0, 0)
        has_facts = path in snapshot.languages
        # Outside code, a private key comes with the account that it opens.
        if not source or (not has_facts and (is_binary(source) or without_keys(source) != source)):
            self._files.append(file)
            return None
        self._waiting[file.id] = file
        return file.id, path, source, snapshot.packed_facts(path) if has_facts else None

    def _read(self, path: str) -> tuple[bytes | None, str, int]:
        """A file's bytes, their digest, and its stamp. The bytes are empty for a file to leave out."""
        snapshot = self._snapshot
        if content := snapshot.content_hash(path):
            is_minified = path not in snapshot.languages and snapshot.skipped.get(path) == "minified"
            return b"" if is_minified else snapshot.source(path), content, FOLLOWED
        try:
            source, stamp = read_stamped(snapshot.root, path, snapshot.size_limit)
        except Unreadable as error:
            return b"", "", error.stamp
        return source, digest(source), stamp
