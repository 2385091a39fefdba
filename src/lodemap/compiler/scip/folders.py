"""Finds the folder in which an index was made. It records a path on its maker's machine, which may be anywhere."""

from __future__ import annotations

import os
import posixpath
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple
from urllib.parse import unquote

from lodemap.errors import LodemapError


class Folder(NamedTuple):
    """At most one of the two is not empty. Each ends with `/`."""

    inside: str = ""  # the index's folder, from the project's root
    above: str = ""  # the project's root, from the index's folder

    def path_of(self, written: str) -> str | None:
        """A document's path in the project, or None if it leads out of it."""
        written = written.replace("\\", "/")
        path = posixpath.normpath(self.inside + written)
        if written.startswith("/") or written[1:3] == ":/" or path.partition("/")[0] == "..":
            return None
        return path.removeprefix(self.above) if path.startswith(self.above) else None


def find_folder(documents: list[str], paths: Collection[str], root: str, made_in: str, file: str) -> Folder:
    """The folder from which the most documents are project files. `made_in` and the index's own place break ties."""
    maker = unquote(made_in).replace("\\", "/").removeprefix("file:").strip("/") + "/"
    home = root.replace(os.sep, "/").strip("/") + "/"
    beside = os.path.dirname(os.path.realpath(file)).replace(os.sep, "/").strip("/") + "/"
    written = {posixpath.normpath(document.replace("\\", "/")) for document in documents}
    votes = Counter(Folder(inside=folder) for path in paths for folder, rest in _splits(path) if rest in written)
    for document in written:  # made above the project, whose folder must then have the name that it has here
        above = (folder for folder, rest in _splits(document) if folder and rest in paths)
        votes.update(Folder(above=folder) for folder in above if f"/{home}".endswith(f"/{folder}"))

    def rank(folder: Folder) -> tuple[bool, int, int, bool, bool]:
        is_that_folder = home + folder.inside == maker + folder.above
        shared_ending = len(folder.inside) if f"/{maker}".endswith(f"/{folder.inside}") else 0
        return is_that_folder, votes[folder], shared_ending, beside == home + folder.inside, folder == Folder()

    best, *others = sorted(votes, key=rank, reverse=True) or [Folder()]
    if others and rank(others[0]) == rank(best):
        choices = ", ".join(sorted(folder.inside for folder in (best, *others) if rank(folder) == rank(best))[:5])
        raise LodemapError(f"{file} fits several folders ({choices}). Set `folder` to the one that it was made in.")
    return best


def _splits(path: str) -> Iterable[tuple[str, str]]:
    cuts = [0, *(at + 1 for at, character in enumerate(path) if character == "/")]
    return ((path[:cut], path[cut:]) for cut in cuts)
