"""Lets any process see who is watching a project: each watcher keeps a file locked for as long as it lives."""

import os
from contextlib import suppress
from typing import NamedTuple

from lodemap.errors import LodemapError
from lodemap.files.writing import make_folder, try_lock
from lodemap.indexing.layout import names_in


class Watching(NamedTuple):
    pid: int
    method: str
    error: str  # of its last sync, or ""


class Presence:
    def __init__(self, project_folder: str) -> None:
        self._path = os.path.join(project_folder, "watchers", f"{os.getpid()}-{os.urandom(4).hex()}")
        self._descriptor: int | None = None
        self._said = ""

    def announce(self, method: str, error: str) -> None:
        if (text := f"{method}\n{error}") != self._said:
            with suppress(OSError, LodemapError):  # the sync itself reports a home that can't be written
                if self._descriptor is None:
                    make_folder(os.path.dirname(self._path))
                    self._descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o600)
                    try_lock(self._descriptor, wait=True)
                os.lseek(self._descriptor, 0, os.SEEK_SET)
                os.ftruncate(self._descriptor, os.write(self._descriptor, text.encode(errors="replace")))
                self._said = text

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            with suppress(OSError):
                os.remove(self._path)


def watchers(project_folder: str) -> list[Watching]:
    """The living watchers. The files of dead ones are removed."""
    found = []
    folder = os.path.join(project_folder, "watchers")
    for name in names_in(folder):
        with suppress(OSError, ValueError):
            with open(os.path.join(folder, name), "rb") as file:
                method, _, error = file.read().decode(errors="replace").partition("\n")
                if not method:  # just created, and not yet locked
                    continue
                alive = not try_lock(file.fileno())
            if alive:
                found.append(Watching(int(name.partition("-")[0]), method, error))
            else:
                os.remove(os.path.join(folder, name))
    return found
