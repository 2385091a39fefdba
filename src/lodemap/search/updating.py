"""Makes the search index equal to the project."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Final

from lodemap.files.reading import Unreadable, digest, is_binary
from lodemap.files.secrets import hide_secrets, holds_secrets
from lodemap.files.stamps import touched
from lodemap.files.text import BINARY_ENDINGS, read_stamped_text
from lodemap.search.categories import DATA, category_of, is_data
from lodemap.search.database import FOLLOWED, File, SearchDatabase
from lodemap.search.records import record_batch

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
    source = snapshot.exact_source(file.path)
    if source is None or (file.stamp != FOLLOWED and digest(source) != file.digest):
        return None
    return hide_secrets(file.path, source)


class Updater:
    def __init__(self, database: SearchDatabase, progress: Progress, spread: Spread) -> None:
        self._database, self._progress, self._spread = database, progress, spread
        self._marks: dict[bool, object] = {}

    def update(self, snapshot: Snapshot, mark: object, *, data: bool = False) -> None:
        """Takes in either the data files or all the others. Few questions need the former, and they are bulky.

        The snapshot follows only the contents of source files. The rest are checked on the disk, unless `mark` is None
        or the same as last time.
        """
        database = self._database
        check_disk = mark not in (None, self._marks.get(data))
        if not data and (database.state("size limit") not in (None, snapshot.size_limit) or _is_mostly_dead(database)):
            database.clear()
        generation = "generation of data" if data else "generation"
        is_behind = database.state(generation) != str(snapshot.generation)
        if not (is_behind or check_disk):
            return
        known = {file.path: file for file in database.files.values() if (file.category == DATA) == data}
        stale: dict[str, File | None] = {}
        removed: list[int] = []
        if is_behind:
            paths = [path for path in snapshot.all_files if is_data(path) == data]
            removed = [known.pop(path).id for path in known.keys() - paths]
            for path in paths:
                if (file := known.get(path)) is None:
                    if not path.endswith(BINARY_ENDINGS) and not holds_secrets(path):
                        stale[path] = None
                elif snapshot.content_hash(path) != (file.digest if file.stamp == FOLLOWED else None):
                    stale[path] = file
        if check_disk:
            stamps = {path: file.stamp for path, file in known.items() if file.stamp != FOLLOWED}
            stale.update((path, known[path]) for path in touched(snapshot.root, stamps))
        if stale or is_behind:
            _Intake(database, snapshot, removed).run(stale, generation, self._progress, self._spread)
        self._marks[data] = mark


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
        self._postings: defaultdict[str, bytearray] = defaultdict(bytearray)

    def run(self, stale: dict[str, File | None], generation: str, progress: Progress, spread: Spread) -> None:
        # Until the last commit, the next search must compare every file again.
        self._database.set_state(generation, None)
        self._database.set_state("size limit", self._snapshot.size_limit)
        is_long = len(stale) >= _FEWEST_FOR_WORKERS
        done = size = 0
        for rows, postings in (spread if is_long else map)(record_batch, self._batches(stale)):
            for id, terms, lines, chunks, problem, record in rows:
                file = self._waiting.pop(id)
                self._files.append(file._replace(terms=terms, lines=lines, chunks=chunks, problem=problem))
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
            self._database.set_state(generation, str(self._snapshot.generation))
        self._commit()
        if is_long:
            progress("Indexing for search", len(stale), len(stale))

    def _merge(self, postings: dict[str, bytes]) -> int:
        """Returns about how many bytes of memory they take."""
        before = len(self._postings)
        deque(map(bytearray.extend, map(self._postings.__getitem__, postings), postings.values()), 0)
        return sum(map(len, postings.values())) + 60 * (len(self._postings) - before)

    def _commit(self) -> None:
        self._database.set_state("last id", self._last_id)
        self._database.change(self._removed, self._files, self._records, self._postings)
        self._removed, self._files, self._records = [], [], {}
        self._postings.clear()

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
        file = File(self._last_id, path, content, stamp, category_of(path, source), 0, 0, 0)
        has_facts = path in snapshot.languages
        if not source or (not has_facts and is_binary(source)):
            self._files.append(file)
            return None
        self._waiting[file.id] = file
        return file.id, path, source, snapshot.packed_facts(path) if has_facts else None

    def _read(self, path: str) -> tuple[bytes | None, str, int]:
        """A file's bytes without its secrets, its digest and its stamp. The bytes are empty for a file to leave out."""
        snapshot = self._snapshot
        if content := snapshot.content_hash(path):
            is_minified = path not in snapshot.languages and snapshot.skipped.get(path) == "minified"
            return b"" if is_minified else snapshot.source(path), content, FOLLOWED
        try:
            source, stamp = read_stamped_text(snapshot.root, path, snapshot.size_limit)
        except Unreadable as error:
            return b"", "", error.stamp
        return hide_secrets(path, source), digest(source), stamp
