"""Finds Node and the TypeScript compiler. Both are programs, so a repository never gets to choose them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Final, NamedTuple

from lodemap.errors import LodemapError
from lodemap.files.programs import EXE, programs_named
from lodemap.settings import Settings

_PACKAGE: Final = os.path.join("node_modules", "typescript")
# Up to version 6 the compiler is a JavaScript library. From 7.1 it is a program that a library talks to.
_LIBRARIES: Final = (os.path.join("lib", "typescript.js"), os.path.join("dist", "api", "sync", "api.js"))


class Unavailable(LodemapError):
    """The compiler can't answer now."""


class Installation(NamedTuple):
    node: str
    library: str
    package: str
    stamp: int  # changes when another version is installed in its place


def find_installation(root: str, settings: Settings) -> Installation:
    programs = map(os.path.realpath, programs_named("node" + EXE, _program_folders(root)))
    node = next((program for program in programs if not _within(program, root)), None)
    if node is None:
        raise Unavailable("Node is not on PATH")
    named = settings.get("typescript.path")
    for package in [os.path.abspath(os.path.expanduser(named))] if named else _packages(root, node, settings):
        for library in (os.path.join(package, each) for each in _LIBRARIES):
            with suppress(OSError):
                status = os.stat(library)
                return Installation(node, library, package, hash((status.st_ctime_ns, status.st_size)))
    if named:
        raise Unavailable(f"typescript.path, {named}, is not the folder of a TypeScript package")
    raise Unavailable("TypeScript is not installed (npm install --global typescript)")


def _program_folders(root: str) -> list[str]:
    """`npm run` puts the project's own programs on PATH."""
    return [folder for folder in os.get_exec_path() if os.path.isabs(folder) and not _within(folder, root)]


def _packages(root: str, node: str, settings: Settings) -> Iterator[str]:
    places = []
    for folder in _program_folders(root):
        tsc = os.path.join(folder, "tsc")  # a link into the package; on Windows, a script beside it
        if os.path.exists(tsc):
            places += [os.path.join(os.path.realpath(tsc), "..", ".."), os.path.join(folder, _PACKAGE)]
    places.append(os.path.join(os.path.dirname(os.path.dirname(node)), "lib", _PACKAGE))
    places += [os.path.join(folder, "typescript") for folder in os.environ.get("NODE_PATH", "").split(os.pathsep)]
    yield from (os.path.realpath(place) for place in places if os.path.isabs(place) and not _within(place, root))
    # Turning it on for all projects must not run code from whichever one is cloned next.
    if settings.lookup("typed")[1] == "project" and os.path.isdir(own := os.path.join(root, _PACKAGE)):
        if _may_be_committed(root, os.path.realpath(own)):
            raise Unavailable(f"the only TypeScript, {_PACKAGE}, came with the repository, so it is not loaded")
        yield os.path.realpath(own)


def _may_be_committed(root: str, package: str) -> bool:
    from lodemap.files.git import GitError, git
    from lodemap.files.root import enclosing_repository

    if _within(package, root) and not _within(package, os.path.join(root, "node_modules")):
        return True
    try:
        return enclosing_repository(root) is not None and bool(git(root, "ls-files", "--", ":(icase)node_modules"))
    except GitError:
        return True


def _within(path: str, folder: str) -> bool:
    return os.path.normcase(os.path.join(os.path.realpath(path), "")).startswith(os.path.normcase(folder + os.sep))
