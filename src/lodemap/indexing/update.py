"""One update of the index, made under the writer's lock."""

from __future__ import annotations

import marshal
import os
import time
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Final

from lodemap.files.listing import LOCKED, Listing, entry_names
from lodemap.files.stamps import MISSING, stamp_at
from lodemap.indexing.extraction import Job, tokens_in
from lodemap.indexing.intake import Intake
from lodemap.indexing.state import CONTENT, IS_CONFIG, LANGUAGE, Change, Entry, State
from lodemap.indexing.suspects import Suspects
from lodemap.languages import LANGUAGES, language_of
from lodemap.languages.loading import stub_sources
from lodemap.store.database import Database
from lodemap.syntax.facts import STUB_MARK

if TYPE_CHECKING:
    import re
    from concurrent.futures import Executor

_MIN_BACKLOG: Final = 128  # the log is compacted when its changes pass this and a sixteenth of the files


class Update:
    def __init__(self, root: str, database: Database, state: State | None, size_limit: int, suspects: Suspects) -> None:
        self._root, self._database, self._size_limit = root, database, size_limit
        self._is_first = state is None
        self._old = old = state or State(Change(0, 0.0, {}, {}, {}, {}, {}), 0)
        self._files = set(suspects.files if size_limit == old.size_limit else old.file_stamps)
        self._stubs: list[Job] = []
        self._listing: Listing | None = None  # set if it differs from the old one
        self._folder_stamps: dict[str, int] = {}
        self._rule_stamps, self._outer_stamps = old.rule_stamps, old.outer_stamps
        self._walked = False
        self._gone: set[str] = set()
        self._files_differ = False
        self.changed: list[str] = []
        self.removed: list[str] = []
        if self._is_first or suspects.rules:
            self._walk(None)
        elif not all(map(self._restamp, suspects.folders)):
            self._walk(set(suspects.folders))

    def _restamp(self, folder: str) -> bool:
        """Whether a touched folder has the same entries as before, as it does after an editor's save by renaming."""
        path = os.path.join(self._root, folder)
        self._folder_stamps[folder] = stamp_at(path)
        default, entries = self._old.listing.folders[folder]
        names = entry_names(path)
        return default != LOCKED and names is not None and entries.keys() == set(names)

    def _walk(self, touched: set[str] | None) -> None:
        from lodemap.files.walking import RulesChanged, Walk

        old, walk = self._old, None
        if touched is not None:
            with suppress(RulesChanged):
                unchanged = {folder: stamp for folder, stamp in old.folder_stamps.items() if folder not in touched}
                walk = Walk(self._root, old.listing, unchanged)
                kept = {p: stamp for p, stamp in old.rule_stamps.items() if p[: p.rfind("/") + 1] in walk.folder_stamps}
                self._rule_stamps = kept | walk.rule_stamps
        if walk is None:
            walk = Walk(self._root)
            self._rule_stamps, self._outer_stamps = walk.rule_stamps, walk.outer_rules
        self._folder_stamps, self._walked = walk.folder_stamps, True
        if self._is_first or walk.listing != old.listing:
            self._listing = walk.listing
            self._enlist(walk.listing)

    def _enlist(self, listing: Listing) -> None:
        old = self._old
        earlier = Listing(listing.governed, {}) if self._is_first else old.listing
        added, removed = listing.files_beyond(earlier), earlier.files_beyond(listing)
        self._files_differ = self._is_first or bool(added or removed)
        new = {path for path in added if language_of(path) or _is_config(path)}
        wanted = (old.file_stamps.keys() - removed) | new
        self._files = (self._files & wanted) | new
        for family in sorted({language.family for language in set(map(language_of, wanted)) if language}):
            for path, data in stub_sources(family).items():
                wanted.add(path)
                if path not in old.base and (language := language_of(path)):
                    self._stubs.append(Job(path, language.name, False, len(data), data))
        self._gone = old.base.keys() - wanted

    def _job(self, path: str) -> Job:
        language = language_of(path)
        try:
            size = os.lstat(f"{self._root}/{path}").st_size
        except OSError:
            size = 0
        entry = self._old.entry(path)
        is_config = entry[IS_CONFIG] if entry and entry[LANGUAGE] else _is_config(path)
        return Job(path, language.name if language else "", is_config, size if size <= self._size_limit else 0)

    def run(self, intake: Intake, workers: int, executor: Executor | None) -> State:
        """Extracts what changed and commits it with the new state, which it returns."""
        old = self._old
        intake.run([*map(self._job, sorted(self._files)), *self._stubs], workers, executor)
        with self._database.transaction():
            intake.save()
            change = self._change(intake)
            if change is None:
                return old
            used = [entry[CONTENT] for entry in intake.entries.values()]
            self._database.append(old.position + 1, change.pack(), () if change.packed_listing else used)
            if change.packed_listing:
                live = {entry[CONTENT] for entry in change.entries.values()}
                self._database.compact(old.position + 1, live, tokens_in)
        self._database.shrink_wal(wholly=self._is_first)
        if change.packed_listing:
            return State(change, old.position + 1)
        old.apply(change, old.position + 1)
        return old

    def _change(self, intake: Intake) -> Change | None:
        old = self._old
        entries = {path: entry for path, entry in intake.entries.items() if entry != old.entry(path)}
        file_stamps = _differing({p: s for p, s in intake.stamps.items() if p[0] != STUB_MARK}, old.file_stamps)
        folder_stamps = _differing(self._folder_stamps, old.folder_stamps)
        outer_stamps = _differing(self._outer_stamps, old.outer_stamps)
        self.changed = sorted(path for path in entries if path[0] != STUB_MARK and intake.stamps[path] != MISSING)
        self.removed = sorted(path for path in self._gone if path[0] != STUB_MARK)
        resized = self._size_limit != old.size_limit
        generation = max(time.time_ns() // 1000, old.generation + 1)
        if not (entries or self._files_differ or resized):
            generation = old.generation
        whole = (
            self._listing is not None
            or resized
            or (self._walked and (self._rule_stamps != old.rule_stamps))
            or self._outer_stamps.keys() != old.outer_stamps.keys()
            or any(_role(entry) != _role(old.entry(path)) for path, entry in entries.items())
            or old.backlog + len(file_stamps) + len(folder_stamps) > max(_MIN_BACKLOG, len(old.base) // 16)
        )
        if not whole:
            change = Change(generation, time.time(), entries, file_stamps, folder_stamps, {}, outer_stamps)
            return change if entries or file_stamps or folder_stamps or outer_stamps else None
        entries = {**old.base, **old.edits, **entries}
        file_stamps = {**old.file_stamps, **file_stamps}
        paths = sorted(entries.keys() - self._gone)
        return Change(
            generation,
            time.time(),
            {path: entries[path] for path in paths},
            {path: file_stamps[path] for path in paths if path in file_stamps},
            self._folder_stamps if self._walked else {**old.folder_stamps, **folder_stamps},
            self._rule_stamps,
            self._outer_stamps,
            old.packed_listing if self._listing is None else marshal.dumps(tuple(self._listing)),
            self._size_limit,
        )


def _differing(new: dict[str, int], old: dict[str, int]) -> dict[str, int]:
    return {path: stamp for path, stamp in new.items() if old.get(path) != stamp}


def _role(entry: Entry | None) -> tuple[str, bool] | None:
    return (entry[LANGUAGE], entry[IS_CONFIG]) if entry else None


def _is_config(path: str) -> bool:
    return _config_names().match(path, path.rfind("/") + 1) is not None


@cache
def _config_names() -> re.Pattern[str]:
    import re
    from fnmatch import translate

    return re.compile("|".join({translate(pattern) for language in LANGUAGES.values() for pattern in language.configs}))
