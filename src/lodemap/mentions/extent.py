"""What a search for mentions covers, and what it has to leave out."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Final

from lodemap.files.listing import EXCLUDED, LOCKED, MISNAMED, NESTED, REASONS
from lodemap.files.reading import read_file
from lodemap.files.text import BINARY_ENDINGS

if TYPE_CHECKING:
    from lodemap.indexing.snapshot import Snapshot

# Written by tools from other files, or pictures: nothing in them uses a symbol, and nobody edits them for a rename.
_DERIVED: Final = {
    "lock": (".lock", "-lock.json", "-lock.yaml", ".sum"),
    ".po": (".po", ".pot"),
    "SVG": (".svg",),
    "minified": (".js.map", ".css.map", ".min.js", ".min.css"),
}
_DERIVED_ENDINGS: Final = tuple(ending for endings in _DERIVED.values() for ending in endings)
_SUBMODULE_MODE: Final = "160000"


def searched_files(snapshot: Snapshot) -> list[str]:
    endings, languages = BINARY_ENDINGS + _DERIVED_ENDINGS, snapshot.languages
    return [path for path in snapshot.all_files if path in languages or not path.lower().endswith(endings)]


def derived_sorts(snapshot: Snapshot) -> list[str]:
    """Which sorts of text file `searched_files` leaves out of this project."""
    paths = [path.lower() for path in snapshot.all_files if path not in snapshot.languages]
    return [sort for sort, endings in _DERIVED.items() if any(path.endswith(endings) for path in paths)]


def absent_parts(snapshot: Snapshot) -> dict[str, str]:
    """Files and folders that may hold the project's own code but are not part of the index, with the reasons."""
    telling = {REASONS[verdict] for verdict in (EXCLUDED, NESTED, MISNAMED, LOCKED)}
    left_out = {**snapshot.skipped, **snapshot.ignored}
    absent = {path: why for path, why in left_out.items() if why in telling and not _is_worktree(snapshot.root, path)}
    return _not_checked_out(snapshot.root) | absent


def _is_worktree(root: str, path: str) -> bool:
    """Another checkout, which is a copy of a project and no part of one. A submodule's `.git` leads to `modules/`."""
    pointer = read_file(root, f"{path}.git") if path.endswith("/") else None
    return pointer is not None and pointer.strip().split(b"/")[-2:-1] == [b"worktrees"]


def _not_checked_out(root: str) -> dict[str, str]:
    git_folder = os.path.join(root, ".git")
    # Running git is slow, so it is asked only if there may be something. A worktree's `.git` is a file.
    may_be_sparse = os.path.isfile(git_folder) or os.path.exists(os.path.join(git_folder, "info", "sparse-checkout"))
    if not may_be_sparse and read_file(root, ".gitmodules") is None:
        return {}
    from lodemap.files.git import GitError, git, split_paths

    try:
        entries = split_paths(git(root, "ls-files", "-z", "-t", "--stage"))
    except GitError:
        return {}
    absent = {}
    for entry in entries:
        status, _, path = entry.partition("\t")
        tag, mode = status.split()[:2]
        if mode == _SUBMODULE_MODE and not os.path.lexists(os.path.join(root, path, ".git")):
            absent[path + "/"] = "a submodule that is not checked out"
        elif tag == "S" and not os.path.lexists(os.path.join(root, path)):
            absent[path] = "outside the sparse checkout"
    return absent
