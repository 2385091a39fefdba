"""A project's index: `sync` makes it equal to the disk, and `snapshot` gives what questions read."""

import os
import time
from _thread import RLock
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Final, NamedTuple

from lodemap.errors import LodemapError
from lodemap.files.root import require_project
from lodemap.indexing import head_start, layout
from lodemap.indexing.snapshot import FactsCache, Snapshot, Tables
from lodemap.indexing.state import Change, State
from lodemap.indexing.suspects import Suspects, sweep
from lodemap.libraries.installation import Installation
from lodemap.settings import Settings
from lodemap.store.database import DamagedIndex, Database

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from lodemap.indexing.pool import Pool
    from lodemap.indexing.watching import Watcher

MAX_CACHED_BYTES = 16_000_000  # of stored facts that stay decoded between questions

Progress = Callable[[int, int], None]  # files done and files in all; both 0 while another process is at work


class Synced(NamedTuple):
    changed: Sequence[str] = ()  # added files too
    removed: Sequence[str] = ()
    parsed: int = 0  # contents that the store did not have


UNCHANGED: Final = Synced()


class Index:
    """Safe to share between threads, and any number of processes may open the same one."""

    def __init__(self, root: str, settings: Settings | None = None) -> None:
        """`root` is canonical, as `find_root` gives it. Nothing is read or written yet."""
        self.root = root
        self.settings = settings or Settings(root)
        self.project_folder = layout.project_folder(root)
        self.version = layout.version()
        # For caches derived from facts: `force` empties it, and another extractor version has another.
        self.folder = layout.version_folder(root)
        # For what is costly to get again. Create it with `files.writing.make_folder`.
        self.lasting_folder = os.path.join(self.project_folder, "lasting")
        self.watcher: Watcher | None = None
        self.progress = (0, 0)  # files done and in all, while a thread of this process extracts
        self._mutex = RLock()
        self._database: Database | None = None
        self._state: State | None = None
        self._tables: Tables | None = None
        self._snapshot: Snapshot | None = None
        self._cache = FactsCache()
        self._libraries: Installation | None = None
        self._pool: Pool | None = None

    def exists(self) -> bool:
        """Whether a question can be answered without a first build."""
        with self._mutex, suppress(DamagedIndex):
            self._catch_up()
        return self._state is not None

    def sync(
        self,
        progress: Progress | None = None,
        executor: "Executor | None" = None,
        force: bool = False,
        paths: Sequence[str] = (),
    ) -> Synced:
        """Takes in every change made before this call. `paths` are read again even if they look untouched.

        An exception from `progress` stops the work, and the next sync resumes it.
        """

        def report(done: int, total: int) -> None:
            self.progress = done, total
            if self.watcher:
                self.watcher.check_running()
            if progress:
                progress(done, total)

        while not self._mutex.acquire(timeout=0.1):
            if progress:
                progress(*self.progress)
        try:
            return self._sync(report, executor, force, paths)
        except DamagedIndex:
            return self._sync(report, executor, force, paths)
        finally:
            self.progress = (0, 0)
            self._mutex.release()

    def snapshot(self) -> Snapshot:
        """The state at the last sync by any process; the first call builds the index if there is none.

        It is the same object while nothing changes, unless it has come to hold too much in memory.
        """
        with self._mutex:
            if not self.exists():
                self.sync()
            state, database = self._state, self._database
            assert state and database
            libraries = self._current_libraries(state.size_limit)
            if self._cache.weight > MAX_CACHED_BYTES:
                self.drop_facts()
            if self._snapshot is None or self._snapshot.generation != state.generation:
                base, edits = state.base_and_edits()
                if self._tables is None or self._tables.entries is not base:
                    self._tables = Tables(base, state.listing, state.size_limit)
                self._snapshot = Snapshot(
                    self.root, state.generation, database, self._tables, edits, self._cache, libraries
                )
            self._snapshot.follow(state.listing)
            return self._snapshot

    def _current_libraries(self, size_limit: int) -> Installation:
        """If any library that was looked at has changed, all facts in memory go with the old ones."""
        if self._libraries and self._libraries.has_changed():
            self._libraries = None
            self.drop_facts()
        self._libraries = self._libraries or Installation(self.root, self._reads_libraries, size_limit)
        return self._libraries

    def _reads_libraries(self) -> bool:
        return bool(self.settings.get("libraries"))

    def drop_facts(self) -> None:
        """The next snapshot starts with none in memory."""
        with self._mutex:
            self._cache, self._snapshot = FactsCache(), None

    @property
    def last_change(self) -> float:
        """When the index was last written, in seconds since the epoch."""
        return self._state.time if self._state else 0.0

    def disk_mark(self) -> object | None:
        """After a sync: equals an earlier mark only if no file at all was touched in between. None if nobody knows."""
        return self.watcher.mark if self.watcher else None

    def watch(self, on_sync: Callable[[Synced], None] | None = None) -> "Watcher":
        """Builds the index and keeps it fresh in a background thread, until `stop_watching` or `close`."""
        from lodemap.indexing.watching import Watcher

        require_project(self.root)
        if self.watcher is None:
            self.watcher = Watcher(self, on_sync)
            self.watcher.start()
        return self.watcher

    def stop_watching(self) -> None:
        if watcher := self.watcher:
            watcher.stop()
            with self._mutex:
                self.watcher = None
                watcher.close()

    def close(self) -> None:
        self.stop_watching()
        with self._mutex:
            if self._database:
                self._database.close()
            if self._pool:
                self._pool.close()
            self._forget()

    def _forget(self) -> None:
        self._database = self._state = self._tables = self._snapshot = None

    def _catch_up(self) -> None:
        """Takes in what other processes have committed."""
        path = layout.database_in(self.folder)
        if self._database and (self._database.damaged or self._database.path != path):
            self._forget()
        if path is None:
            return
        try:
            database = self._database = self._database or Database(path)
            for position, blob in database.log_after(self._state.position if self._state else 0):
                try:
                    change = Change.unpack(blob)
                except (ValueError, TypeError) as error:
                    raise database.condemn(error) from error
                if change.packed_listing:
                    self._state = State(change, position)
                elif self._state and position == self._state.position + 1:
                    self._state.apply(change, position)
                else:
                    raise database.condemn("its log has a gap")
        except DamagedIndex:
            self._forget()
            raise

    def sweep_ahead(self) -> None:
        """Starts looking for changes, for the next sync of this root in this process. See `head_start.start`."""

        def look() -> tuple[head_start.Version, Suspects]:
            self._catch_up()
            assert self._state
            return self._version_of(self._state), sweep(self.root, self._state)

        head_start.start(self.root, look)

    def _version_of(self, state: State) -> head_start.Version:
        return self._database.path if self._database else "", state.position

    def _suspects(self, paths: Sequence[str]) -> Suspects:
        state = self._state
        if state is None:
            return Suspects([], [], rules=True)
        if self.watcher:
            suspects = self.watcher.suspects(state)
        else:
            suspects = head_start.result(self.root, self._version_of(state)) or sweep(self.root, state)
        suspects.files.extend(path for path in paths if path in state.file_stamps)
        return suspects

    def _sync(self, progress: Progress, executor: "Executor | None", force: bool, paths: Sequence[str]) -> Synced:
        size_limit, patterns = self.settings.get("max_file_size"), self.settings.get("languages")
        if not os.path.isdir(self.root):
            raise LodemapError(f"the project's folder {self.root} is gone")
        self._catch_up()
        suspects, synced = self._suspects(paths), UNCHANGED
        settings_used = self._state and (self._state.size_limit, self._state.language_patterns)
        if force or any(suspects) or settings_used != (size_limit, patterns):
            from lodemap.files.writing import exclusive

            if self._state is None:
                require_project(self.root)
            seen = self._place_in_log()
            with exclusive(os.path.join(self.project_folder, "writer.lock"), lambda: progress(0, 0)):
                self._catch_up()
                if force or self._database is None:
                    self._create(force)
                if seen != self._place_in_log():
                    suspects = self._suspects(paths)
                synced = self._update(suspects, size_limit, patterns, progress, executor)
        if self.watcher and self._state:
            self.watcher.settle(self._state)
        return synced

    def _place_in_log(self) -> tuple[State, int] | None:
        return (self._state, self._state.position) if self._state else None

    def _create(self, force: bool) -> None:
        from lodemap.files.writing import make_folder, write_atomically

        self._forget()
        layout.clear(self.folder, "" if force else "index-")
        make_folder(self.folder)
        layout.drop_versions_beside(self.folder)
        write_atomically(os.path.join(self.project_folder, layout.ROOT_FILE), os.fsencode(self.root), durable=False)
        path = os.path.join(self.folder, f"index-{time.time_ns():020}.db")
        if not force and (sibling := layout.sibling_database(self.root)):
            with suppress(DamagedIndex):
                self._database = Database.create(path, sibling)
        self._database = self._database or Database.create(path)

    def _update(
        self, suspects: Suspects, size_limit: int, patterns: str, progress: Progress, executor: "Executor | None"
    ) -> Synced:
        from lodemap.indexing.intake import Intake
        from lodemap.indexing.pool import Pool
        from lodemap.indexing.update import Update

        assert self._database
        self._pool = self._pool or Pool()
        workers = self.settings.get("workers")
        intake = Intake(self.root, self._database, self._pool, size_limit, progress, workers, executor)
        update = Update(self.root, self._database, self._state or State.empty(), size_limit, patterns, suspects)
        self._state = update.run(intake)
        return Synced(update.changed, update.removed, intake.parsed)
