"""The `path` and `no_tests` options that list answers share."""

from __future__ import annotations

from collections.abc import Callable

from lodemap.files.roles import is_test
from lodemap.files.root import project_path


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
