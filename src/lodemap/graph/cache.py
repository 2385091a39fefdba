"""The records of the files linked so far, kept between questions and between processes."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Final

from lodemap.errors import LodemapError
from lodemap.files.writing import write_atomically
from lodemap.indexing.layout import code_version
from lodemap.indexing.snapshot import Snapshot
from lodemap.store.sealing import seal, unseal

if TYPE_CHECKING:
    from lodemap.graph.records import Edges, Inferred, Record

_FILE: Final = "graph"
_MOST_FILES_COMPARED: Final = 200  # past this, an edit is hardly confined to bodies


def links_version(compiled_version: str) -> str:
    """Changes with whatever links depend on besides the project's files and the index's own version."""
    return code_version("graph", "resolve") + compiled_version


class GraphCache:
    """True of one state of the project at a time; `move_to` keeps what is still true of another."""

    def __init__(self, folder: str) -> None:
        self._path = os.path.join(folder, _FILE)
        self._version = ""
        self._hashes: dict[str, str | None] = {}  # of every source and config file
        self.nodes: dict[str, bytes] = {}
        self.proven: dict[str, Edges] = {}
        self.topics: dict[str, str] = {}  # separated by NUL
        self.inferred: dict[str, Inferred] = {}  # for the topics that were asked about
        self._tables: list[dict[str, Any]] = [
            self.nodes,
            self.proven,
            self.topics,
            self.inferred,
        ]
        self.is_saved = True
        with suppress(OSError, ValueError, EOFError), open(self._path, "rb") as file:
            self._version, self._hashes, tables = unseal(file.read())
            for table, stored in zip(self._tables, tables, strict=True):
                table.update(stored)

    def put(self, path: str, record: Record) -> None:
        for table, part in zip(self._tables, record, strict=True):
            table[path] = part
        self.is_saved = False

    def move_to(self, snapshot: Snapshot, compiled_version: str) -> None:
        version = links_version(compiled_version)
        hashes = {path: snapshot.content_hash(path) for path in (*snapshot.languages, *snapshot.configs)}
        if (version, hashes) == (self._version, self._hashes):
            return
        changed = [path for path, content in hashes.items() if self._hashes.get(path) != content]
        is_alike = version == self._version and hashes.keys() == self._hashes.keys()
        is_private = is_alike and self.proven and self._are_private(snapshot, changed)
        for table in self._tables:
            for path in changed if is_private else list(table):
                table.pop(path, None)
        self.inferred.clear()
        self._version, self._hashes, self.is_saved = version, hashes, False

    def _are_private(self, snapshot: Snapshot, changed: list[str]) -> bool:
        from lodemap.graph.interface import edits_are_private

        if len(changed) > _MOST_FILES_COMPARED or any(path in snapshot.configs for path in changed):
            return False
        earlier = {path: old for path in changed if (old := snapshot.earlier_facts(path, self._hashes[path] or ""))}
        return len(earlier) == len(changed) and edits_are_private(snapshot, earlier)

    def save(self) -> None:
        if not self.is_saved:
            self.is_saved = True
            with suppress(LodemapError):  # on a full disk the answer is still right, and the next one only slower
                write_atomically(self._path, seal((self._version, self._hashes, self._tables)), durable=False)

    def close(self) -> None:
        self.save()
