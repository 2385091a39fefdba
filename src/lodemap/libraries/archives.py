"""Reads source archives, such as the JVM's `-sources.jar`, without unpacking them."""

from __future__ import annotations

import zlib
from typing import Final
from zipfile import BadZipFile, ZipFile

_DAMAGE: Final = (OSError, EOFError, KeyError, ValueError, RuntimeError, BadZipFile, zlib.error)


class Archives:
    """A damaged archive counts as empty. None is kept open, as forked workers would share its position."""

    def __init__(self) -> None:
        self._folders: dict[str, dict[str, dict[str, None]]] = {}

    def names_in(self, archive: str, folder: str) -> tuple[str, ...]:
        if archive not in self._folders:
            self._folders[archive] = _folders_of(archive)
        return tuple(sorted(self._folders[archive].get(folder.strip("/"), ())))

    def read(self, archive: str, path: str, limit: int) -> bytes | None:
        try:
            with ZipFile(archive) as opened, opened.open(path) as file:
                data = file.read(limit + 1)
        except _DAMAGE:
            return None
        return data if len(data) <= limit else None


def _folders_of(archive: str) -> dict[str, dict[str, None]]:
    try:
        with ZipFile(archive) as opened:
            paths = opened.namelist()
    except _DAMAGE:
        return {}
    folders: dict[str, dict[str, None]] = {}
    for path in paths:
        path = path.strip("/")
        while path:
            folder, _, name = path.rpartition("/")
            is_known = folder in folders
            folders.setdefault(folder, {})[name] = None
            path = "" if is_known else folder
    return folders
