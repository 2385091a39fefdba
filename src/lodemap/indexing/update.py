"""One update of the index, made under the writer's lock."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterable, Iterator
from fnmatch import translate
from functools import cache
from typing import Final

from lodemap.catalogue import LANGUAGES, language_of
from lodemap.files.languages import LanguagePatterns, is_told_by_text, language_in
from lodemap.files.reading import Unreadable, is_binary
from lodemap.files.stamps import MISSING
from lodemap.files.text import read_stamped_text
from lodemap.frameworks.loading import stub_sources
from lodemap.indexing.extraction import Job, tokens_in
from lodemap.indexing.intake import Intake
from lodemap.indexing.relisting import Relisting
from lodemap.indexing.state import CONTENT, IS_CONFIG, LANGUAGE, Change, Entry, State, pack_listing
from lodemap.indexing.suspects import Suspects
from lodemap.store.database import Database
from lodemap.syntax.facts import STUB_MARK

_MIN_BACKLOG: Final = 128  # the log is compacted when its changes pass this and a sixteenth of the files


class Update:
    def __init__(
        self, root: str, database: Database, old: State, size_limit: int, patterns: str, suspects: Suspects
    ) -> None:
        self._root, self._database, self._old, self._size_limit = root, database, old, size_limit
        self._setting, self._patterns = patterns, LanguagePatterns(patterns)
        self._is_first = old.position == 0
        self._has_new_settings = (size_limit, patterns) != (old.size_limit, old.language_patterns)
        self._relisting = relisting = Relisting(root, old, suspects)
        self.changed: list[str] = []
        self.removed = sorted(path for path in relisting.removed if path in old.file_stamps)
        paths = {*suspects.files, *relisting.added}
        if self._has_new_settings:
            paths.update(old.listing.get().files())
        jobs = {path: self._job(path) for path in sorted(paths - relisting.removed)}
        self._jobs = [job for job in jobs.values() if job]
        self.removed += [path for path, job in jobs.items() if job is None and path in old.file_stamps]
        self._gone = list(self.removed)
        self._jobs += list(self._stub_jobs())

    def _job(self, path: str) -> Job | None:
        """None for a file whose content the index does not follow."""
        language, entry = self._patterns.language_of(path), self._old.entry(path)
        is_config = entry[IS_CONFIG] if entry and entry[LANGUAGE] else _is_config(path)
        if language is None and not is_config:
            return self._job_by_text(path) if is_told_by_text(path) and not self._patterns.matches(path) else None
        try:
            size = os.lstat(f"{self._root}/{path}").st_size
        except OSError:
            size = 0
        return Job(path, language.name if language else "", is_config, size if size <= self._size_limit else 0)

    def _job_by_text(self, path: str) -> Job:
        try:
            text, stamp = read_stamped_text(self._root, path, self._size_limit)
        except Unreadable:
            return Job(path, "", False, 0)
        language = language_in(path, text)
        if language is None and is_binary(text):
            return Job(path, "", False, len(text))  # programs are large, so it is not kept in memory
        return Job(path, language.name if language else "", False, len(text), text, stamp)

    def _stub_jobs(self) -> Iterator[Job]:
        """A family's stubs come with its first file."""
        arriving = {job.language for job in self._jobs if job.language != self._old_language(job.path)}
        for family in sorted(_families(arriving)):
            for path, data in stub_sources(family).items():
                if self._old.entry(path) is None and (language := language_of(path)):
                    yield Job(path, language.name, False, len(data), data)

    def _drop_unneeded_stubs(self, entries: dict[str, Entry]) -> None:
        """They go with its last file that has facts."""
        now = {path: entry[LANGUAGE] for path, entry in entries.items() if path[0] != STUB_MARK}
        now |= dict.fromkeys(self.removed, "")
        hoped = {job.language for job in self._jobs if job.path in now and not now[job.path]}
        lost = {old for path, language in now.items() if (old := self._old_language(path)) != language}
        if doubtful := _families(hoped | lost):
            staying = {self._old_language(path) for path in self._old.file_stamps if path not in now}
            for family in sorted(doubtful - _families({*staying, *now.values()})):
                for path in stub_sources(family):
                    entries.pop(path, None)
                    self._gone += [path] * (self._old.entry(path) is not None)

    def _old_language(self, path: str) -> str:
        entry = self._old.entry(path)
        return entry[LANGUAGE] if entry else ""

    def run(self, intake: Intake) -> State:
        """Extracts what changed and commits it with the new state, which it returns."""
        intake.run(self._jobs)
        with self._database.transaction():
            intake.save()
            self._drop_unneeded_stubs(intake.entries)
            change = self._change(intake)
            if change:
                self._log(change)
        state = self._old
        if change and change.packed_listing:
            state = State(change, state.position + 1)
        elif change:
            state.apply(change, state.position + 1)
        state.rules = self._relisting.rules
        self._database.shrink_wal(wholly=self._is_first)
        return state

    def _log(self, change: Change) -> None:
        position = self._old.position + 1
        contents = {entry[CONTENT] for entry in change.entries.values()}
        self._database.append(position, change.pack(), () if change.packed_listing else contents)
        if change.packed_listing:
            self._database.compact(position, contents, tokens_in)

    def _change(self, intake: Intake) -> Change | None:
        old, relisting = self._old, self._relisting
        entries = {path: entry for path, entry in intake.entries.items() if entry != old.entry(path)}
        self.changed = sorted(path for path in entries if path[0] != STUB_MARK and intake.stamps[path] != MISSING)
        generation = old.generation
        has_other_paths = relisting.added or relisting.removed or relisting.has_other_links
        if entries or has_other_paths or self._has_new_settings or self._is_first:
            generation = max(time.time_ns() // 1000, generation + 1)
        change = Change(
            generation,
            time.time(),
            entries,
            _differing({path: stamp for path, stamp in intake.stamps.items() if path[0] != STUB_MARK}, old.file_stamps),
            _differing(relisting.folder_stamps, old.folder_stamps),
            {},
            _differing(relisting.outer_stamps, old.outer_stamps),
            relisting.relisted,
            self._gone,
        )
        if self._needs_whole_state(change):
            return self._whole_state(change)
        is_news = entries or change.file_stamps or change.folder_stamps or change.outer_stamps or change.relisted
        return change if is_news else None

    def _needs_whole_state(self, change: Change) -> bool:
        old, relisting = self._old, self._relisting
        return (
            relisting.listing is not None
            or self._has_new_settings
            or (relisting.rule_stamps is not old.rule_stamps and relisting.rule_stamps != old.rule_stamps)
            or relisting.outer_stamps.keys() != old.outer_stamps.keys()
            or old.backlog + change.weight > max(_MIN_BACKLOG, len(old.file_stamps) // 16)
        )

    def _whole_state(self, change: Change) -> Change:
        old, relisting = self._old, self._relisting
        entries = old.entries(change.entries, change.gone)
        file_stamps = old.file_stamps | change.file_stamps
        listing = pack_listing(relisting.listing) if relisting.listing else old.listing.after(change.relisted).pack()
        return Change(
            change.generation,
            change.time,
            entries,
            {path: file_stamps[path] for path in entries if path in file_stamps},
            relisting.folder_stamps if relisting.listing else old.folder_stamps | change.folder_stamps,
            relisting.rule_stamps,
            relisting.outer_stamps,
            relisted={},
            packed_listing=listing,
            size_limit=self._size_limit,
            language_patterns=self._setting,
        )


def _differing(new: dict[str, int], old: dict[str, int]) -> dict[str, int]:
    return {path: stamp for path, stamp in new.items() if old.get(path) != stamp}


def _families(languages: Iterable[str]) -> set[str]:
    return {LANGUAGES[language].family for language in languages if language}


def _is_config(path: str) -> bool:
    slash = path.rfind("/")
    if _config_names(False).match(path, slash + 1):
        return True
    return slash > 0 and _config_names(True).match(path, path.rfind("/", 0, slash) + 1) is not None


@cache
def _config_names(with_folder: bool) -> re.Pattern[str]:
    patterns = {pattern for language in LANGUAGES.values() for pattern in language.configs}
    return re.compile("|".join(translate(pattern) for pattern in patterns if ("/" in pattern) == with_folder))
