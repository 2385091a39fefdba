"""A project's paths: their folders, and the `Tree` of all of them, which reads a file's text on request."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Collection, Iterable, Iterator


class Tree:
    def __init__(self, paths: Iterable[str], read: Callable[[str], str | None]) -> None:
        self.paths = sorted(paths)
        self._known = set(self.paths)
        self._read = read
        self._texts: dict[str, str] = {}

    def __contains__(self, path: str) -> bool:
        return path in self._known

    def text(self, path: str) -> str:
        """Empty for a file that is missing or can't be read."""
        if path not in self._known:
            return ""
        if path not in self._texts:
            self._texts[path] = (self._read(path) or "").replace("\r\n", "\n")
        return self._texts[path]

    def first(self, folder: str, *names: str) -> str | None:
        """The path of the first of these names that exists in a folder."""
        return next((path for name in names if (path := joined(folder, name)) in self._known), None)

    def nearest(self, folder: str, *names: str) -> str | None:
        """Like `first`, trying the folders above as well."""
        return next(filter(None, (self.first(each, *names) for each in folders_above(folder))), None)


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def joined(folder: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(folder, relative.replace("\\", "/")))


def beneath(folder: str, relative: str) -> str:
    """As `joined`, but the root is empty, as `folder_of` gives it."""
    path = joined(folder, relative)
    return "" if path == "." else path


def folders_above(folder: str) -> Iterator[str]:
    """A folder and each one around it, nearest first."""
    yield folder
    while folder != (folder := posixpath.dirname(folder)):
        yield folder


def is_inside(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def common_folder(paths: Collection[str]) -> str:
    """The deepest folder that holds all of these, with its closing `/`."""
    first, last = min(paths, default=""), max(paths, default="")
    folder = folder_of(first)
    while folder and not last.startswith(folder + "/"):
        folder = folder_of(folder)
    return folder and folder + "/"
