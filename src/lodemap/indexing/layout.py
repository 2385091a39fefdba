"""Where a project's index lives.

<cache>/projects/<name>-<hash>/
    root                 the project's path
    writer.lock
    watchers/            a locked file for each
    lasting/             what survives a rebuild
    v-<version>/         index-<time>.db, and the caches derived from it
<cache>/libraries/
    v-<version>/         the facts of libraries' files, for all projects
"""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from typing import Final

from lodemap.files.homes import cache_home
from lodemap.files.reading import read_file
from lodemap.files.root import project_key
from lodemap.store.database import CONDEMNED

ROOT_FILE: Final = "root"
VERSION_PREFIX: Final = "v-"
_OTHER_VERSIONS_KEPT: Final = 1  # so that two installations don't keep deleting each other's index


def projects_folder() -> str:
    return os.path.join(cache_home(), "projects")


def project_folder(root: str) -> str:
    return os.path.join(projects_folder(), project_key(root))


def version_folder(root: str) -> str:
    return os.path.join(project_folder(root), VERSION_PREFIX + version())


@cache
def version() -> str:
    """Changes with anything that stored facts depend on: Python, the grammars and the code that extracts and stores."""
    code = code_version("files", "frameworks", "indexing", "languages", "store", "syntax")
    marks = [sys.implementation.cache_tag or "", code]
    if (parser := PathFinder.find_spec("tree_sitter")) and parser.origin:
        installed = os.listdir(os.path.dirname(os.path.dirname(parser.origin)))
        marks += [name for name in installed if name.startswith("tree_sitter")]  # *.dist-info names hold versions
    return f"{zlib.crc32(os.fsencode(' '.join(sorted(marks)))):08x}"


@cache
def code_version(*packages: str) -> str:
    """Changes with the code of these packages of lodemap's. Caches beside an index name those that `version` lacks."""
    marks = _code_marks(os.path.dirname(os.path.dirname(__file__)), packages)
    return str(zlib.crc32(os.fsencode(" ".join(sorted(marks)))))


def _code_marks(package: str, parts: tuple[str, ...]) -> Iterator[str]:
    site = os.path.dirname(package)
    for name in names_in(site):
        if name.startswith("lodemap-") and (record := read_file(site, f"{name}/RECORD")):
            yield str(zlib.crc32(record))  # the installer's hashes of every file, which is quicker than the rest
            return
    folders = [os.path.join(package, name) for name in parts]
    for folder in folders:
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_dir():
                    if entry.name != "__pycache__":
                        folders.append(entry.path)
                else:
                    with suppress(FileNotFoundError):
                        status = entry.stat()
                        yield f"{entry.name} {status.st_size} {status.st_mtime_ns}"


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def database_in(folder: str) -> str | None:
    """The current index file. A rebuild takes a new name, so that it never meets the old file's readers or WAL."""
    names = names_in(folder)
    newest = max((name for name in names if name.startswith("index-") and name.endswith(".db")), default=None)
    return os.path.join(folder, newest) if newest and newest + CONDEMNED not in names else None


def size_of(folder: str) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += os.path.getsize(os.path.join(parent, name))
    return total


def clear(folder: str, prefix: str = "") -> None:
    """Removes what it can of a folder's entries; Windows keeps files that are open."""
    for name in names_in(folder):
        if name.startswith(prefix):
            remove(os.path.join(folder, name))


def remove(path: str) -> None:
    if os.path.isdir(path):
        import shutil

        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            os.remove(path)


def libraries_folder() -> str:
    """Makes it if need be. Where that fails, so will each write to it, and libraries are extracted every time."""
    folder = os.path.join(cache_home(), "libraries", VERSION_PREFIX + version())
    if not os.path.isdir(folder):
        with suppress(OSError):
            os.makedirs(folder, 0o700)
            drop_versions_beside(folder)
    return folder


def drop_versions_beside(current: str) -> None:
    parent = os.path.dirname(current)
    folders = [os.path.join(parent, name) for name in names_in(parent) if name.startswith(VERSION_PREFIX)]
    others = sorted((folder for folder in folders if folder != current), key=os.path.getmtime)
    for folder in others[:-_OTHER_VERSIONS_KEPT]:
        remove(folder)


def sibling_database(root: str) -> str | None:
    """The index of another worktree of the same repository."""
    marker = os.path.join(root, ".git")
    if not os.path.isfile(marker) and not os.path.isdir(os.path.join(marker, "worktrees")):
        return None
    from lodemap.files.git import GitError, git

    with suppress(GitError):
        for line in os.fsdecode(git(root, "worktree", "list", "--porcelain")).splitlines():
            if line.startswith("worktree "):
                sibling = os.path.realpath(line.removeprefix("worktree "))
                if sibling != root and (found := database_in(version_folder(sibling))):
                    return found
    return None
