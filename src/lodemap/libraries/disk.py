"""The only code that opens a library's files. It decides what may be read.

A path is relative to the project, or absolute and below one of an ecosystem's homes. Homes come from the user's
environment, never from a repository. A file can be read only if, once its symlinks are followed without leaving the
project or that home, it lies where the ecosystem installs packages and is named as source or as a package's manifest.
"""

from __future__ import annotations

import os
import re
import stat
from posixpath import basename, join, normpath
from typing import TYPE_CHECKING, Final, NamedTuple

from lodemap.files.reading import is_link
from lodemap.files.stamps import stamp_of
from lodemap.files.text import read_text
from lodemap.languages.loading import ecosystem_of

if TYPE_CHECKING:
    from lodemap.libraries.archives import Archives

_MOST_LINKS: Final = 8  # on the way to one file; more are a cycle
_IN_ARCHIVE: Final = "!/"  # between the path of an archive and that of a file in it


class _Entry(NamedTuple):
    base: str  # the project's root or a home
    path: str  # below the base, without symlinks
    status: os.stat_result


class Disk:
    """Each public method but `read` answers one kind of question (see `resolve.installed`) with plain data."""

    def __init__(self, root: str, size_limit: int) -> None:
        self._root = root.replace(os.sep, "/")
        self._size_limit = size_limit
        self._homes: dict[str, tuple[str, ...]] = {}
        self._entries: dict[tuple[str, str], _Entry | None] = {}
        self._archives: Archives | None = None

    def homes(self, family: str, _: str = "") -> tuple[str, ...]:
        if family not in self._homes:
            named = [os.path.expanduser(home) for home in ecosystem_of(family).homes_named_by(os.environ)]
            found = [os.path.realpath(home) for home in named if os.path.isabs(home) and os.path.isdir(home)]
            self._homes[family] = tuple(dict.fromkeys(home.replace(os.sep, "/") for home in found))
        return self._homes[family]

    def folder(self, family: str, path: str) -> str | None:
        entry = self._find(family, path)
        return self._name_of(entry) if entry and stat.S_ISDIR(entry.status.st_mode) else None

    def names_in(self, family: str, path: str) -> tuple[str, ...]:
        archive, is_inside, inner = path.partition(_IN_ARCHIVE)
        if is_inside:
            entry = self._readable(family, archive)
            return self._opened().names_in(join(entry.base, entry.path), inner) if entry else ()
        entry = self._find(family, path)
        try:
            return tuple(sorted(os.listdir(join(entry.base, entry.path)))) if entry else ()
        except OSError:
            return ()

    def file(self, family: str, path: str) -> str | None:
        outer, mark, inner = path.partition(_IN_ARCHIVE)
        entry = self._readable(family, outer)
        if entry is None or (mark and not self._is_in_archive(family, entry, inner)):
            return None
        return self._name_of(entry) + mark + inner

    def stamp(self, family: str, path: str) -> int | None:
        entry = self._readable(family, path.partition(_IN_ARCHIVE)[0]) if self.file(family, path) else None
        return stamp_of(entry.status) if entry else None

    def read(self, family: str, path: str) -> bytes | None:
        outer, is_inside, inner = path.partition(_IN_ARCHIVE)
        entry = self._readable(family, outer) if self.file(family, path) else None
        if entry and is_inside:
            return self._opened().read(join(entry.base, entry.path), inner, self._size_limit)
        return read_text(entry.base, entry.path, self._size_limit) if entry else None

    def _is_in_archive(self, family: str, archive: _Entry, inner: str) -> bool:
        folder, _, name = inner.rpartition("/")
        names = self._opened().names_in(join(archive.base, archive.path), folder)
        return name.endswith(ecosystem_of(family).readable) and name in names

    def _opened(self) -> Archives:
        from lodemap.libraries.archives import Archives

        self._archives = self._archives or Archives()
        return self._archives

    def _readable(self, family: str, path: str) -> _Entry | None:
        entry, ecosystem = self._find(family, path), ecosystem_of(family)
        if entry is None or not stat.S_ISREG(entry.status.st_mode):
            return None
        if entry.base == self._root and basename(entry.path) in ecosystem.lock_files:
            return entry
        is_in_place = entry.base != self._root or re.search(ecosystem.place, f"/{entry.path}")
        return entry if is_in_place and entry.path.endswith(ecosystem.readable) else None

    def _name_of(self, entry: _Entry) -> str:
        return entry.path if entry.base == self._root else join(entry.base, entry.path).rstrip("/")

    def _find(self, family: str, path: str) -> _Entry | None:
        path = normpath(path)
        if not _is_absolute(path):
            return self._entry(self._root, path)
        home = next((home for home in self.homes(family) if f"{path}/".startswith(f"{home}/")), None)
        if home is None:
            return None
        base = self._root if home.startswith(f"{self._root}/") else home  # so that a file has one name
        return self._entry(base, path[len(base) + 1 :])

    def _entry(self, base: str, path: str, links: int = 0) -> _Entry | None:
        if (base, path) not in self._entries:
            self._entries[base, path] = self._look_at(base, "" if path == "." else path, links)
        return self._entries[base, path]

    def _look_at(self, base: str, path: str, links: int) -> _Entry | None:
        above, _, name = path.rpartition("/")
        if name == ".." or "\\" in name or ":" in name or links > _MOST_LINKS:
            return None
        if above and (folder := self._entry(base, above, links)) is None:
            return None
        path = join(folder.path, name) if above and folder else name
        try:
            status = os.lstat(full := join(base, path))
            if not is_link(status):
                return _Entry(base, path, status)
            written = os.readlink(full).removeprefix("\\\\?\\").replace(os.sep, "/")
        except (OSError, ValueError):
            return None
        target = normpath(written if _is_absolute(written) else join(full, "..", written))
        return self._entry(base, target[len(base) + 1 :], links + 1) if target.startswith(f"{base}/") else None


def _is_absolute(path: str) -> bool:
    return path.startswith("/") or os.path.isabs(path)
