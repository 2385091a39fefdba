"""The records of the files linked so far, kept between questions and between processes."""

from __future__ import annotations

import marshal
import os
import zlib
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Final

from lodemap.errors import LodemapError
from lodemap.files.writing import write_atomically
from lodemap.indexing.snapshot import Snapshot

if TYPE_CHECKING:
    from lodemap.graph.records import Edges, Inferred

_FILE: Final = "graph"
_STORED: Final = ("version", "_hashes", "nodes", "proven", "open_names", "inferred")
_MOST_FILES_COMPARED: Final = 200  # past this, an edit is hardly confined to bodies


class GraphCache:
    """True of one state of the project at a time; `move_to` keeps what is still true of another."""

    def __init__(self, folder: str) -> None:
        self._path = os.path.join(folder, _FILE)
        self.version = ""
        self._hashes: dict[str, str | None] = {}  # of every source and config file
        self.nodes: dict[str, bytes] = {}
        self.proven: dict[str, Edges] = {}
        self.open_names: dict[str, str] = {}  # separated by NUL
        self.inferred: dict[str, Inferred] = {}  # for the open names that were asked about
        self.is_saved = True
        with suppress(OSError), open(self._path, "rb") as file:
            checksum, data = file.read(4), file.read()
            if data and checksum == _checksum(data):
                vars(self).update(marshal.loads(data))

    def move_to(self, snapshot: Snapshot, version: str) -> None:
        """`version` changes with whatever links depend on besides the project's files."""
        hashes = {path: snapshot.content_hash(path) for path in (*snapshot.languages, *snapshot.configs)}
        if (version, hashes) == (self.version, self._hashes):
            return
        changed = [path for path, content in hashes.items() if self._hashes.get(path) != content]
        alike = version == self.version and hashes.keys() == self._hashes.keys()
        if alike and self.proven and self._are_private(snapshot, changed):
            for path in changed:
                for records in (self.nodes, self.proven, self.open_names):
                    records.pop(path, None)
        else:
            self.nodes, self.proven, self.open_names = {}, {}, {}
        self.version, self._hashes, self.inferred, self.is_saved = version, hashes, {}, False

    def _are_private(self, snapshot: Snapshot, changed: list[str]) -> bool:
        from lodemap.graph.interface import edits_are_private

        if len(changed) > _MOST_FILES_COMPARED or any(path in snapshot.configs for path in changed):
            return False
        earlier = {path: old for path in changed if (old := snapshot.earlier_facts(path, self._hashes[path] or ""))}
        return len(earlier) == len(changed) and edits_are_private(snapshot, earlier)

    def save(self) -> None:
        if not self.is_saved:
            self.is_saved = True
            data = marshal.dumps({name: getattr(self, name) for name in _STORED})
            with suppress(LodemapError):  # on a full disk the answer is still right, and the next one only slower
                write_atomically(self._path, _checksum(data) + data, durable=False)

    def close(self) -> None:
        self.save()


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(code_version().encode())).to_bytes(4)


@cache
def code_version() -> str:
    """Changes with the code that links. The index's own version covers only the code that extracts."""
    package = os.path.dirname(os.path.dirname(__file__))

    def inside(folder: str) -> list[str]:
        return [os.path.join(package, folder, name) for name in sorted(os.listdir(os.path.join(package, folder)))]

    marks = []
    for path in (
        *inside("resolve"),
        *inside("graph"),
        *(os.path.join(each, "rules.py") for each in inside("languages")),
    ):
        if path.endswith(".py") and os.path.isfile(path):
            marks.append(str(os.stat(path).st_mtime_ns))
    return str(zlib.crc32(" ".join(marks).encode()))
