"""The text of a project: finds the files that may hold a name, and reads them.

Files get postings only once a question has had to read many of them, so indexing and a single question never pay for
those. Until then, and after an edit, a file is simply read.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Final

from lodemap.catalogue import language_of
from lodemap.errors import LodemapError
from lodemap.files.reading import Unreadable, digest, is_binary
from lodemap.files.secrets import holds_secrets
from lodemap.files.stamps import touched
from lodemap.files.text import read_stamped_text
from lodemap.mentions.postings import Postings, PostingsError, Version, is_damage
from lodemap.store.sealing import seal, unseal

if TYPE_CHECKING:
    from lodemap.indexing.snapshot import Snapshot

MOST_UNPOSTED = 50  # files that each question reads; more than these get postings
LARGEST_SOURCE: Final = 64 << 20  # source that is too large to index is still searched, up to this
_FORMAT: Final = 1


class _Ledger:
    """How the postings compare with one state of the project."""

    def __init__(
        self,
        generation: int,
        unposted: list[str],
        gone: list[str],
        stamps: dict[str, int],
        absent: dict[str, str],
        derived: list[str],
    ) -> None:
        self.generation = generation
        self.unposted = unposted  # their postings are missing or out of date
        self.gone = gone  # have postings, but have left the project
        self.stamps = stamps  # of the files with postings whose contents the index does not follow
        self.absent = absent  # why each of these files and folders can't be searched
        self.derived = derived  # the sorts of tool-written file that the project has, which are never searched


class Texts:
    def __init__(self, snapshot: Snapshot, folder: str, check_cancelled: Callable[[], None]) -> None:
        self._snapshot = snapshot
        self._postings_path = os.path.join(folder, f"words-{_FORMAT}.db")
        self._ledger_path = os.path.join(folder, f"words-{_FORMAT}.ledger")
        self._check_cancelled = check_cancelled
        self._ledger = _Ledger(0, [], [], {}, {}, [])
        self._disk_mark: object | None = None
        self.unsearched: dict[str, str] = {}  # paths and reasons, found so far by this question
        self.derived: list[str] = []

    def refresh(self, disk_mark: object | None) -> None:
        """Call this once for each question. While `disk_mark` stays the same, no file has been touched."""
        ledger = self._ledger if self._ledger.generation else self._load()
        if len(ledger.unposted) + len(ledger.gone) > MOST_UNPOSTED:
            ledger = self._compare(posting=True)
        elif ledger.generation != self._snapshot.generation or (
            (disk_mark is None or disk_mark != self._disk_mark) and touched(self._snapshot.root, ledger.stamps)
        ):
            ledger = self._compare(posting=False)
        self._ledger, self._disk_mark, self.unsearched = ledger, disk_mark, dict(ledger.absent)
        self.derived = ledger.derived

    def paths_with(self, name: str) -> set[str]:
        """Every file that holds the name as a whole word, and perhaps others."""
        try:
            with closing(Postings(self._postings_path)) as postings:
                return {*postings.files_with(name), *self._ledger.unposted}.difference(self._ledger.gone)
        except PostingsError as error:
            from lodemap.mentions.extent import searched_files

            self._discard_if_damaged(error)
            if is_damage(error):
                self._ledger = _Ledger(0, [], [], {}, {}, [])
            return set(searched_files(self._snapshot))

    def holding(self, name: str, accepts: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
        """The path and text of each file in which the name occurs, as a whole word or not."""
        spelt = name.encode(errors="replace")
        for path in filter(accepts, sorted(self.paths_with(name))):
            try:
                text, _ = self._read(path)
            except Unreadable as error:
                self.unsearched[path] = error.reason
                continue
            if spelt in text:
                if self._snapshot.content_hash(path) in (None, digest(text)):
                    yield path, text
                else:
                    self.unsearched[path] = "changed since it was indexed"

    def _read(self, path: str) -> tuple[bytes, int]:
        """A file's text, which is empty for a binary one, and its stamp."""
        self._check_cancelled()
        limit, is_source = self._snapshot.size_limit, language_of(path) is not None
        text, stamp = read_stamped_text(self._snapshot.root, path, max(limit, LARGEST_SOURCE) if is_source else limit)
        return b"" if is_binary(text) and not is_source else text, stamp

    def _load(self) -> _Ledger:
        with suppress(OSError, ValueError), open(self._ledger_path, "rb") as file:
            return _Ledger(*unseal(file.read()))
        return self._ledger

    def _compare(self, posting: bool) -> _Ledger:
        from lodemap.files.writing import write_atomically
        from lodemap.mentions.extent import absent_parts, derived_sorts, searched_files

        snapshot, paths = self._snapshot, searched_files(self._snapshot)
        versions: dict[str, Version] = {}
        try:
            with closing(Postings(self._postings_path, create=posting)) as postings:
                if posting:
                    with postings.writing():
                        outdated, gone, _ = self._differences(paths, postings.versions())
                        postings.replace(outdated + gone, map(self._to_post, outdated))
                versions = postings.versions()
        except PostingsError as error:
            self._discard_if_damaged(error)
        ledger = _Ledger(
            snapshot.generation, *self._differences(paths, versions), absent_parts(snapshot), derived_sorts(snapshot)
        )
        with suppress(LodemapError):
            write_atomically(self._ledger_path, seal(tuple(vars(ledger).values())), durable=False)
        return ledger

    def _differences(
        self, paths: list[str], versions: dict[str, Version]
    ) -> tuple[list[str], list[str], dict[str, int]]:
        """The files that need postings, those that no longer do, and the stamps that still hold."""
        stamps = {path: version for path in paths if isinstance(version := versions.get(path), int)}
        for path in touched(self._snapshot.root, stamps):
            del stamps[path]
        content_hash = self._snapshot.content_hash
        outdated = [path for path in paths if path not in stamps and versions.get(path, "") != content_hash(path)]
        return outdated, sorted(versions.keys() - paths), stamps

    def _to_post(self, path: str) -> tuple[str, Version, bytes | None]:
        try:
            text, stamp = self._read(path)
        except Unreadable as error:
            return path, error.stamp, None
        version: Version = stamp
        if content_hash := self._snapshot.content_hash(path):
            version = digest(text) if text else content_hash
        return path, version, None if holds_secrets(path) else text

    def _discard_if_damaged(self, error: Exception) -> None:
        for path in (self._ledger_path, self._postings_path) if is_damage(error) else ():
            with suppress(OSError):
                os.remove(path)
