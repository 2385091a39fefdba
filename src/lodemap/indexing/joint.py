"""Several repositories as one snapshot. It reads their own indexes, so nothing is listed or parsed again."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import Any, cast

from lodemap.files.listing import Listing
from lodemap.files.reading import digest
from lodemap.indexing.index import MAX_CACHED_BYTES, UNCHANGED, Index, Synced
from lodemap.indexing.snapshot import Snapshot, Tables
from lodemap.indexing.state import CONTENT, Entry, StoredListing
from lodemap.store.database import DamagedIndex, Database
from lodemap.syntax.facts import STUB_MARK

Members = Mapping[str, Snapshot]  # by their folders under the common root: "" or a path that ends with `/`
SiblingPackages = Mapping[str, Sequence[tuple[str, str]]]  # by name, each user's folder and the package's manifest


class JointIndex(Index):
    """Stores no facts. `members` gives fresh snapshots, and `folder` is for the caches derived from them."""

    def __init__(
        self,
        root: str,
        folder: str,
        members: Callable[[], Members],
        packages: SiblingPackages,
        can_meet: Callable[[str, str], bool],
    ) -> None:
        super().__init__(root)
        self.folder = folder
        self._members, self._packages, self._can_meet = members, packages, can_meet
        self._joined: list[tuple[Snapshot, StoredListing]] = []

    def exists(self) -> bool:
        return True

    def sync(self, *_: Any, **__: Any) -> Synced:
        return UNCHANGED

    def snapshot(self) -> Snapshot:
        members = dict(sorted(self._members().items()))
        joined = [(member, member.listing) for member in members.values()]
        size_limit = max(member.size_limit for member in members.values())
        libraries = self._current_libraries(size_limit)
        if self._cache.weight > MAX_CACHED_BYTES:
            self.drop_facts()
        if self._snapshot is None or joined != self._joined:
            if not os.path.isdir(self.folder):
                from lodemap.files.writing import make_folder

                make_folder(self.folder)
            database = cast(Database, _JointDatabase([member.database for member in members.values()]))
            listing = StoredListing(b"", {}, cache(lambda: _listing_of(members)))
            tables = Tables(_entries_of(members), listing, size_limit)
            tables.sibling_packages, tables.can_meet = self._packages, self._can_meet
            generation = int(digest(repr([member.generation for member in members.values()]).encode())[:15], 16)
            self._snapshot = Snapshot(self.root, generation, database, tables, {}, self._cache, libraries)
            self._joined = joined
        return self._snapshot

    def _reads_libraries(self) -> bool:
        return False  # each repository has its own, and its own setting


def _entries_of(members: Members) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for number, (folder, member) in enumerate(members.items()):
        for path, entry in member.entries().items():
            renumbered = (entry[CONTENT] * len(members) + number, *entry[1:])
            entries.setdefault(path if path[0] == STUB_MARK else folder + path, renumbered)
    return dict(sorted(entries.items()))


def _listing_of(members: Members) -> Listing:
    """A submodule comes after the repository that holds it, so its listing replaces the folder that was left out."""
    listings = {folder: member.listing.get().folders for folder, member in members.items()}
    return Listing(False, {top + inner: found for top, each in listings.items() for inner, found in each.items()})


class _JointDatabase:
    """What a snapshot reads of a `Database`. A content's id is its own times the number of stores, plus its store's."""

    def __init__(self, stores: Sequence[Database]) -> None:
        self._stores = stores
        self._last_read = stores[0]

    def _own_id(self, content: int) -> tuple[Database, int]:
        own, number = divmod(content, len(self._stores))
        self._last_read = self._stores[number]
        return self._last_read, own

    def facts(self, content: int) -> bytes:
        store, own = self._own_id(content)
        return store.facts(own)

    def text(self, content: int) -> bytes:
        store, own = self._own_id(content)
        return store.text(own)

    def condemn(self, cause: object) -> DamagedIndex:
        return self._last_read.condemn(cause)

    def contents_with(self, key: str) -> list[int]:
        count = len(self._stores)
        return [own * count + number for number, store in enumerate(self._stores) for own in store.contents_with(key)]

    def newest_content_with(self, key: str) -> int | None:
        for number, store in enumerate(self._stores):
            if (own := store.newest_content_with(key)) is not None:
                return own * len(self._stores) + number
        return None

    def keys(self, prefix: str, live: Collection[int]) -> list[str]:
        count, found = len(self._stores), set()
        for number, store in enumerate(self._stores):
            found.update(store.keys(prefix, {content // count for content in live if content % count == number}))
        return sorted(found)

    def find(self, key: str) -> tuple[int, str, int, int] | None:
        for number, store in enumerate(self._stores):
            if found := store.find(key):
                return (found[0] * len(self._stores) + number, *found[1:])
        return None

    def close(self) -> None:
        for store in self._stores:
            store.close()

    def reopen(self) -> None:
        for store in self._stores:
            store.reopen()
