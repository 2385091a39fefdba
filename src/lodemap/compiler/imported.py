"""The facts of the SCIP indexes that were imported. Those of a file hold while its content is what it was then."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Final, NamedTuple

from lodemap.compiler.store import Store, new_mark, text
from lodemap.errors import LodemapError
from lodemap.files.reading import digest
from lodemap.indexing.snapshot import Snapshot
from lodemap.resolve.compiled import Anchor, Verdict
from lodemap.syntax.facts import Definition, FileFacts

_SCHEMA: Final = """
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, hash BLOB, tool BLOB, batch BLOB);
CREATE TABLE IF NOT EXISTS verdicts (path BLOB PRIMARY KEY, hash BLOB, verdicts BLOB);
CREATE TABLE IF NOT EXISTS names (path BLOB, target BLOB, name BLOB, PRIMARY KEY (path, target, name)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS relations (path BLOB, heir BLOB, base BLOB, PRIMARY KEY (path, heir, base)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS names_by_target ON names (target);
CREATE INDEX IF NOT EXISTS relations_by_base ON relations (base);
"""


class ImportedFile(NamedTuple):
    path: str
    content_hash: str
    verdicts: bytes
    names: set[tuple[str, str, str]]  # a target's path and name, and the name at a site that binds to it
    relations: set[tuple[Anchor, Anchor]]  # heir and base


def imported_store(path: str) -> Store:
    return Store(path, _SCHEMA, LodemapError("The imported SCIP facts were damaged, and are gone. Import them again."))


def save(store: Store, tool: str, files: list[ImportedFile]) -> None:
    """Replaces what is stored for these files. That of others stays, so each language can have its own index."""
    batch, paths = os.urandom(4).hex(), [(file.path,) for file in files]
    names = ((file.path, f"{path}\0{own}", name) for file in files for path, own, name in file.names)
    relations = ((file.path, "\0".join(heir), "\0".join(base)) for file in files for heir, base in file.relations)
    store.write(
        ("DELETE FROM names WHERE path = ?", paths),
        ("DELETE FROM relations WHERE path = ?", paths),
        ("REPLACE INTO files VALUES (?, ?, ?, ?)", ((file.path, file.content_hash, tool, batch) for file in files)),
        ("REPLACE INTO verdicts VALUES (?, ?, ?)", (file[:3] for file in files)),
        ("INSERT INTO names VALUES (?, ?, ?)", names),
        ("INSERT INTO relations VALUES (?, ?, ?)", relations),
        new_mark("import"),
    )


def discard(store: Store) -> None:
    try:
        store.remove()
    except PermissionError:  # Windows keeps a file that a server has open
        emptying = [(f"DELETE FROM {table}", [()]) for table in ("files", "verdicts", "names", "relations")]
        store.write(*emptying, new_mark("import"))
        store.close()


class Imported:
    """Implements `resolve.compiled.Compiler` for one snapshot."""

    via = "scip"

    def __init__(self, store: Store, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.mark = store.mark("import")
        self._store = store
        self._last: tuple[str, Mapping[int, Verdict]] = ("", {})
        self._batches: dict[str, bytes | None] = {}

    @cached_property
    def version(self) -> str:
        """Changes with an import, and when a file stops or starts being as it was indexed."""
        return digest(ascii([self.mark, [path for path, _, holds in self._files() if not holds]]).encode())

    def coverage(self) -> list[tuple[str, int, int]]:
        """For each indexer, the number of files whose facts hold, and of those that have changed or gone."""
        counts = Counter((tool, holds) for _, tool, holds in self._files())
        return [(tool, counts[tool, True], counts[tool, False]) for tool in sorted({tool for tool, _ in counts})]

    def _files(self) -> list[tuple[str, str, bool]]:
        rows = (map(text, row) for row in self._store.rows("SELECT path, hash, tool FROM files ORDER BY path"))
        return [(path, tool, self.snapshot.content_hash(path) == content) for path, content, tool in rows]

    def _batch(self, path: str) -> bytes | None:
        """Names the import whose facts hold for a file."""
        if path not in self._batches:
            query = "SELECT max(batch) FROM files WHERE path = ? AND hash = ?"
            self._batches[path] = self._store.rows(query, path, self.snapshot.content_hash(path))[0][0]
        return self._batches[path]

    def verdicts(self, file: FileFacts, positions: Sequence[int]) -> Mapping[int, Verdict]:
        if self._last[0] != file.path:
            query = "SELECT verdicts FROM verdicts WHERE path = ? AND hash = ?"
            self._last = file.path, self._store.verdicts(query, file.path, self.snapshot.content_hash(file.path))
        return self._last[1]

    def sees(self, path: str, other: str) -> bool:
        return self._batch(path) == self._batch(other)

    def other_names(self, definition: Definition) -> Iterable[str]:
        target = f"{definition.file.path}\0{definition.name}"
        return [text(name) for (name,) in self._store.rows("SELECT DISTINCT name FROM names WHERE target = ?", target)]

    def relatives(self, anchor: Anchor, upwards: bool) -> Iterable[Anchor]:
        if upwards:
            rows = self._store.rows(
                "SELECT path, base FROM relations WHERE path = ? AND heir = ?", anchor[0], "\0".join(anchor)
            )
        else:
            rows = self._store.rows("SELECT path, heir FROM relations WHERE base = ?", "\0".join(anchor))
        holding = (text(relative).split("\0", 2) for heirs_path, relative in rows if self._batch(text(heirs_path)))
        return [(path, name, label) for path, name, label in holding]
