"""One unchanging state of a project, as questions see it."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from itertools import chain, filterfalse, repeat
from typing import TYPE_CHECKING

from lodemap.catalogue import LANGUAGES, Language, language_of
from lodemap.files.listing import EXCLUDED, IGNORED, REASONS
from lodemap.files.reading import digest
from lodemap.files.text import read_text
from lodemap.indexing import layout
from lodemap.indexing.state import CONTENT, HASH, IS_CONFIG, LANGUAGE, PROBLEM, Entry, StoredListing, content_key
from lodemap.store.database import Database
from lodemap.syntax.facts import STUB_MARK, DamagedFacts, Definition, FileFacts

if TYPE_CHECKING:
    from lodemap.libraries.installation import Installation
    from lodemap.resolve.targets import Targets


class FactsCache:
    """The facts that were last decoded for each path. A full cache is replaced between questions."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[str | None, FileFacts, int]] = {}
        self.weight = 0  # in stored bytes

    def get(self, path: str, content_hash: str | None, decode: Callable[[str], tuple[FileFacts, int]]) -> FileFacts:
        kept_hash, facts, old_weight = self._kept.get(path, (None, None, 0))
        if facts is None or kept_hash != content_hash:
            facts, weight = decode(path)
            self._kept[path] = content_hash, facts, weight
            self.weight += weight - old_weight
        return facts


class Tables:
    """Lookups over a whole state's entries. Edits leave them true, so successive snapshots share them."""

    def __init__(self, entries: dict[str, Entry], listing: StoredListing, size_limit: int) -> None:
        self.entries, self.listing, self.size_limit = entries, listing, size_limit
        self.sibling_packages: Mapping[str, Sequence[tuple[str, str]]] = {}
        self.can_meet: Callable[[str, str], bool] | None = None  # both are set only by `indexing.joint`

    @cached_property
    def languages(self) -> dict[str, str]:
        return {
            path: entry[LANGUAGE] for path, entry in self.entries.items() if entry[LANGUAGE] and path[0] != STUB_MARK
        }

    @cached_property
    def configs(self) -> dict[str, None]:
        return {path: None for path, entry in self.entries.items() if entry[IS_CONFIG]}

    @cached_property
    def stubs(self) -> dict[str, list[str]]:
        """By family."""
        found: dict[str, list[str]] = {}
        for path in [path for path, entry in self.entries.items() if path[0] == STUB_MARK and entry[LANGUAGE]]:
            found.setdefault(path[1:].partition(">")[0], []).append(path)
        return found

    @cached_property
    def paths(self) -> dict[int, list[str]]:
        return _paths_by_content(self.entries)

    @cached_property
    def all_files(self) -> list[str]:
        return self.listing.get().files()


class Snapshot:
    """Implements `resolve.sources.Sources`. Paths are relative to the root, with `/`, and come in sorted order."""

    def __init__(
        self,
        root: str,
        generation: int,
        database: Database,
        tables: Tables,
        edits: dict[str, Entry],
        cache: FactsCache,
        libraries: Installation,
    ) -> None:
        self.root = root
        self.generation = generation  # changes with the list of files, or any source or config file; never repeats
        self.size_limit = tables.size_limit
        self.sibling_packages = tables.sibling_packages
        self.libraries = libraries
        self._database = database
        self._tables = tables
        self._listing = tables.listing
        self._edits = edits
        self._cache = cache
        self._facts: dict[str, FileFacts] = {}
        self._files_with: dict[str, list[str]] = {}
        self._has_key: dict[str, bool] = {}

    def follow(self, listing: StoredListing) -> None:
        """For the index: what is left out of a project, such as build output, comes and goes within a generation."""
        if listing is not self._listing:
            self._listing = listing
            for name in ("skipped", "ignored"):
                self.__dict__.pop(name, None)

    @property
    def listing(self) -> StoredListing:
        return self._listing

    @property
    def database(self) -> Database:
        return self._database

    def can_meet(self, path: str, other: str) -> bool:
        return self._tables.can_meet is None or self._tables.can_meet(path, other)

    def entries(self) -> dict[str, Entry]:
        return self._tables.entries | self._edits

    def _entry(self, path: str) -> Entry | None:
        return self._edits.get(path) or self._tables.entries.get(path)

    @property
    def languages(self) -> Mapping[str, str]:
        """The same object in later snapshots for as long as files are only edited."""
        return self._tables.languages

    @property
    def configs(self) -> Collection[str]:
        return self._tables.configs

    @cached_property
    def links(self) -> Mapping[str, str]:
        inside, links = os.path.join(self.root, ""), {}
        for path, written in sorted(self._listing.links().items()):
            target = os.path.join(os.path.normpath(os.path.join(self.root, os.path.dirname(path), written)), "")
            if target.startswith(inside):
                links[path] = target.removeprefix(inside).replace(os.sep, "/").rstrip("/")
        return links

    @property
    def all_files(self) -> Sequence[str]:
        """Every file of the project, source or not, skipped ones too."""
        return self._tables.all_files

    @cached_property
    def skipped(self) -> Mapping[str, str]:
        """Why each source file has no facts, and why symlinks, nested repositories and the like are left out."""
        skipped = {path: reason for path, reason in self._problems() if path not in self.languages}
        left_out = self._listing.get().left_out()
        skipped.update((path, REASONS[verdict]) for path, verdict in left_out if verdict not in (IGNORED, EXCLUDED))
        return dict(sorted(skipped.items()))

    @cached_property
    def ignored(self) -> Mapping[str, str]:
        """The files and whole folders (ending with `/`) that ignore rules leave out, and which rules."""
        left_out = sorted(self._listing.get().left_out())
        return {path: REASONS[verdict] for path, verdict in left_out if verdict in (IGNORED, EXCLUDED)}

    @cached_property
    def problems(self) -> Mapping[str, str]:
        """Why the facts of some files may be incomplete."""
        return {path: reason for path, reason in self._problems() if path in self.languages}

    def _problems(self) -> list[tuple[str, str]]:
        entries = self.entries()
        return [(path, entry[PROBLEM]) for path, entry in entries.items() if entry[PROBLEM] and path[0] != STUB_MARK]

    def language_of(self, path: str) -> Language | None:
        """Unlike the catalogue, this knows scripts, notebooks and the user's patterns. A skipped file has one too."""
        entry = self._entry(path)
        if entry and entry[LANGUAGE]:
            return LANGUAGES[entry[LANGUAGE]]
        return language_of(path) if entry and entry[PROBLEM] else None

    def role_of(self, path: str) -> str:
        """As `files.roles.role_of`, which sees only the path and so misses a comment such as `<auto-generated>`."""
        from lodemap.files import roles

        role = roles.role_of(path)
        return roles.GENERATED if role == roles.SOURCE and path in self._marked_generated else role

    @cached_property
    def _marked_generated(self) -> set[str]:
        from lodemap.syntax.keys import MARKED_GENERATED

        return set(self.files_with(MARKED_GENERATED))

    def content_hash(self, path: str) -> str | None:
        """Of a source file, config file or stub. The index doesn't follow the contents of other files."""
        entry = self._entry(path)
        return entry[HASH] or None if entry else None

    def source(self, path: str) -> bytes | None:
        """A file as answers may show it: `exact_source` with its secrets masked."""
        from lodemap.files.secrets import hide_secrets

        data = self.exact_source(path)
        return data and hide_secrets(path, data)

    def exact_source(self, path: str) -> bytes | None:
        """The text that the facts were made from, or None if the disk has another. Other files are read as they are."""
        expected = self.content_hash(path)
        if expected is None:
            if (data := self.libraries.source(path)) is not None:
                return data
            from bisect import bisect_left

            at = bisect_left(self.all_files, path)
            return read_text(self.root, path, self.size_limit) if path in self.all_files[at : at + 1] else None
        if path.startswith(STUB_MARK):
            from lodemap.frameworks.loading import stub_sources

            data = stub_sources(path[1 : path.index(">")]).get(path)
        else:
            data = read_text(self.root, path, self.size_limit)
        return data if data is not None and digest(data) == expected else None

    def facts(self, path: str) -> FileFacts:
        facts = self._facts.get(path)
        if facts is None:
            facts = self._facts.setdefault(path, self._cache.get(path, self.content_hash(path), self._decode))
        return facts

    def declarations(self, definition: Definition) -> list[Definition]:
        """All the declarations of one symbol, as links group them."""
        return self._targets.declarations(definition)

    @cached_property
    def _targets(self) -> Targets:
        from lodemap.frameworks import loading
        from lodemap.resolve.resolver import Resolver
        from lodemap.resolve.targets import Targets

        return Targets(Resolver(self, loading))

    def passing_facts(self, path: str) -> FileFacts:
        """The facts of a file without keeping them, for one pass over a whole project. Not for the resolver."""
        return self._facts.get(path) or self._decode(path)[0]

    def earlier_facts(self, path: str, content_hash: str) -> FileFacts | None:
        """The facts that a file had at another content, if the store still has them. They are not kept in memory."""
        language = self.language_of(path) or language_of(path)
        for is_config in (False, True):
            found = self._database.find(content_key(content_hash, language.name if language else "", is_config))
            if found and found[2]:
                return self._unpack(path, found[0])[0]
        return None

    def _decode(self, path: str) -> tuple[FileFacts, int]:
        if self._entry(path) is None:
            return self.libraries.facts(path, layout.libraries_folder())
        return self._unpack(path, self._content(path))

    def packed_facts(self, path: str) -> bytes:
        """For `FileFacts.unpack`, in another process."""
        return self._database.facts(self._content(path))

    def _content(self, path: str) -> int:
        entry = self._entry(path)
        if entry is None or not entry[LANGUAGE]:
            raise KeyError(path)
        return entry[CONTENT]

    def _unpack(self, path: str, content: int) -> tuple[FileFacts, int]:
        blob = self._database.facts(content)
        try:
            return FileFacts.unpack(path, blob), len(blob)
        except DamagedFacts as error:
            raise self._database.condemn(error) from error

    @cached_property
    def _edited_paths(self) -> dict[int, list[str]]:
        return _paths_by_content(self._edits)

    def _paths_of(self, contents: list[int]) -> list[str]:
        paths = chain.from_iterable(map(self._tables.paths.get, contents, repeat(())))
        if not self._edits:
            return list(paths)
        edited = chain.from_iterable(map(self._edited_paths.get, contents, repeat(())))
        return [*filterfalse(self._edits.__contains__, paths), *edited]

    def files_with(self, key: str) -> Sequence[str]:
        paths = self._files_with.get(key)
        if paths is None:
            contents = self._database.contents_with(key)
            paths = self._files_with[key] = sorted(self._paths_of(contents))
        return paths

    def has_key(self, key: str) -> bool:
        if key not in self._has_key:
            newest = self._database.newest_content_with(key)  # which may be an earlier state of some file
            self._has_key[key] = newest is not None and bool(self._paths_of([newest]) or self.files_with(key))
        return self._has_key[key]

    def keys(self, prefix: str) -> list[str]:
        """The sorted keys of project files that start with `prefix`, which they keep: "=" gives every defined name."""
        return self._database.keys(prefix, set(map(self._content, self.languages)))

    def count_definitions(self) -> int:
        counts = self._database.definition_counts()
        return sum(counts.get(self._content(path), 0) for path in self.languages)

    def database_faults(self) -> list[str]:
        return self._database.faults()

    def stubs(self, family: str) -> Sequence[str]:
        return self._tables.stubs.get(family, ())

    def config_text(self, path: str) -> str | None:
        entry = self._entry(path)
        if entry is None or not entry[IS_CONFIG]:
            return None
        data = self._database.text(entry[CONTENT])
        if digest(data) != entry[HASH]:
            raise self._database.condemn("a config file's text is wrong")
        return data.decode("utf-8-sig", "replace")

    @property
    def weight(self) -> int:
        """The stored bytes of the facts held in memory, which take about 25 times that."""
        return self._cache.weight

    def emptied(self) -> Snapshot:
        """The same state with no facts in memory. A pass over a huge project takes one now and then."""
        return Snapshot(
            self.root, self.generation, self._database, self._tables, self._edits, FactsCache(), self.libraries
        )

    def release(self) -> None:
        """Call this before a fork, which SQLite's locks don't survive."""
        self._database.close()

    def reopen(self) -> None:
        """Call this first on both sides of the fork."""
        self._database.reopen()


def _paths_by_content(entries: dict[str, Entry]) -> dict[int, list[str]]:
    paths: dict[int, list[str]] = {}
    for path, entry in entries.items():
        paths.setdefault(entry[CONTENT], []).append(path)
    return paths


def reason_for(path: str, reasons: Mapping[str, str]) -> str | None:
    """The reason given for a path, or for a folder above it."""
    folder = ""
    for part in path.split("/"):
        folder += part + "/"
        if folder in reasons:
            return reasons[folder] if len(folder) >= len(path) else f"under {folder}: {reasons[folder]}"
    return reasons.get(path)
