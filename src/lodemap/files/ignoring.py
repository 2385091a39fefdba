"""Ignore rules: git's own verdict inside a repository, the same rules through pathspec outside one."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TYPE_CHECKING

from lodemap.files.git import GitError, git, split_paths
from lodemap.files.listing import GIT_IGNORE, SPECIAL_MARK
from lodemap.files.reading import read_file
from lodemap.files.root import enclosing_repository
from lodemap.files.stamps import stamp_at

if TYPE_CHECKING:
    from pathspec import RegexPattern


class IgnoreFiles:
    """The ignore files of one name throughout a project. A folder's path ends with `/`, and the root's is ""."""

    def __init__(self, root: str, name: str) -> None:
        self._root = root
        self._name = name
        self._stacks: dict[str, list[tuple[str, list[RegexPattern]]]] = {}

    def verdict(self, folder: str, name: str, *, inherited: bool = False) -> bool | None:
        """True if the last pattern to match excludes the entry, False if it brings it back, None if there is none.

        With `inherited`, a pattern also counts if it matches a folder above the entry.
        """
        for base, patterns in self._stack(folder):
            path = folder[len(base) :] + name
            for pattern in patterns:
                if _matches(pattern, path, inherited):
                    return pattern.include
        return None

    def reaches_into(self, folder: str, name: str) -> bool:
        """Whether a `!` pattern spells out a path under this subfolder."""
        for base, patterns in self._stack(folder):
            parts = (folder[len(base) :] + name).split("/")[:-1]
            for pattern in patterns:
                steps = str(pattern.pattern)[1:].strip().strip("/").split("/")
                if not pattern.include and steps[0] != "**":
                    fixed = steps[: steps.index("**")] if "**" in steps else steps
                    if (len(parts) < len(steps) or "**" in steps) and all(map(fnmatchcase, parts, fixed)):
                        return True
        return False

    def _stack(self, folder: str) -> list[tuple[str, list[RegexPattern]]]:
        """The patterns in force in a folder, the strongest first."""
        if folder not in self._stacks:
            stack = self._stack(folder[: folder.rfind("/", 0, -1) + 1]) if folder else []
            path = folder + self._name
            if os.access(os.path.join(self._root, path), os.F_OK) and (data := read_file(self._root, path)):
                stack = [(folder, list(_patterns(data))[::-1]), *stack]
            self._stacks[folder] = stack
        return self._stacks[folder]


def _patterns(data: bytes) -> Iterator[RegexPattern]:
    import re

    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    for line in data.decode("utf-8-sig", "replace").splitlines():
        with suppress(ValueError, re.error):  # git passes over a malformed pattern too
            if (pattern := GitIgnoreSpecPattern(line)).include is not None:
                yield pattern


def _matches(pattern: RegexPattern, path: str, inherited: bool) -> bool:
    return pattern.match_file(path) is not None


class PlainRules:
    """The rules of a folder that git doesn't manage."""

    tracked: frozenset[str] = frozenset()

    def __init__(self, root: str) -> None:
        self._root = root
        self._files = IgnoreFiles(root, GIT_IGNORE)

    def ignored(self, entries: list[tuple[str, str]]) -> list[bool]:
        return [bool(self._files.verdict(folder, name.rstrip(SPECIAL_MARK))) for folder, name in entries]


class GitRules:
    def __init__(self, root: str) -> None:
        self._root = root

    @cached_property
    def tracked(self) -> set[str]:
        """The tracked files, and the folders that hold them."""
        paths = set(split_paths(git(self._root, "ls-files", "-z")))
        folders = paths
        while folders := {path[: path.rfind("/", 0, -1) + 1] for path in folders} - paths:
            paths |= folders
        return paths

    def ignored(self, entries: list[tuple[str, str]]) -> list[bool]:
        # "./" keeps a leading ":" literal.
        paths = ["./" + folder + name.rstrip("/" + SPECIAL_MARK) for folder, name in entries]
        question = os.fsencode("".join(f"{path}\0" for path in paths))
        found = set(
            split_paths(git(self._root, "check-ignore", "--no-index", "-z", "--stdin", stdin=question, ok=(0, 1)))
        )
        return [path in found for path in paths]


def consult_git(root: str) -> tuple[bool, dict[str, int]]:
    """Whether git's rules govern this folder, and stamps of the files outside it that they depend on."""
    paths = [os.path.join(root, ".git", "config")]
    governed = False
    if repository := enclosing_repository(root):
        with suppress(GitError):
            wanted = ("--git-path", "index", "--git-path", "info/exclude", "--git-path", "config")
            own = os.fsdecode(git(root, "rev-parse", *wanted)).splitlines()
            user = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git")
            excludes = split_paths(git(root, "config", "-z", "--path", "--get", "core.excludesFile", ok=(0, 1)))
            paths += [os.path.join(root, path) for path in (*own, *(excludes or [os.path.join(user, "ignore")]))]
            paths += [os.path.expanduser("~/.gitconfig"), os.path.join(user, "config")]
            folder = root
            while folder != repository:
                folder = os.path.dirname(folder)
                paths.append(os.path.join(folder, ".gitignore"))
            inner = os.path.relpath(root, repository).replace(os.sep, "/")
            governed = root == repository or not GitRules(repository).ignored([("", inner)])[0]
    return governed, {path: stamp_at(path, follow=True) for path in paths}
