"""The `path` and `no_tests` options that list answers share, and paths that users type."""

from __future__ import annotations

import os
from collections.abc import Callable

from lodemap.errors import UsageError
from lodemap.files.roles import is_test


def project_path(root: str, path: str) -> str:
    """A user's path as the index spells it; "" is the root."""
    if os.path.isabs(path):
        path = os.path.relpath(os.path.realpath(path), root)
    relative = os.path.normpath(path).replace("\\", "/")
    if relative.partition("/")[0] == "..":
        raise UsageError(f"{path} is outside the project.")
    return "" if relative == "." else relative


def path_filter(root: str, pattern: str | None, no_tests: bool = False) -> Callable[[str], bool]:
    """Accepts the file or folder named, or what a glob matches. As in .gitignore, `*.py` matches at any depth."""
    place = project_path(root, pattern or "")
    glob = None
    if any(mark in place for mark in "*?["):
        from pathspec import GitIgnoreSpec

        glob = GitIgnoreSpec.from_lines([place])

    def accepts(path: str) -> bool:
        if no_tests and is_test(path):
            return False
        return not place or path == place or path.startswith(place + "/") or bool(glob and glob.match_file(path))

    return accepts
