"""The graph as SQL tables. Each is a database file of its own, made when a query first reads it."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any, Final

from lodemap.errors import LodemapError
from lodemap.files.reading import digest
from lodemap.files.writing import make_folder, write_atomically
from lodemap.graph.model import Node
from lodemap.graph.project import Graph, NumberedEdges
from lodemap.indexing.layout import names_in, remove
from lodemap.indexing.snapshot import Snapshot
from lodemap.resolve.roles import Role
from lodemap.resolve.sites import SURE
from lodemap.store.sealing import seal, unseal
from lodemap.syntax.facts import PRIVATE

COLUMNS: Final = {
    "files": "path TEXT PRIMARY KEY, language TEXT, role TEXT",
    "symbols": "id INTEGER PRIMARY KEY, path TEXT, name TEXT, qualified TEXT, kind TEXT, line INTEGER, "
    "end_line INTEGER, parent INTEGER, private INTEGER",
    "links": "source INTEGER, target INTEGER, role TEXT, line INTEGER, score REAL, via TEXT",
}
_INDEXED: Final = {"files": (), "symbols": ("name", "path"), "links": ("source", "target")}
_LIBRARIES: Final = "-libraries"  # ends the name of the file that says what was installed when a table was made
_NODE_BITS: Final = 24  # of an id; the rest numbers the file
_rounded: Final = cache(round)  # there are few scores, and rounding is slow


def table_file(folder: str, table: str, snapshot: Snapshot, version: str, graph: Callable[[], Graph]) -> str:
    """The path of a database that holds this one table, true of the snapshot."""
    folder = os.path.join(folder, "tables")
    path = os.path.join(folder, f"{table}-{digest(f'{snapshot.generation} {version}'.encode())}")
    if os.path.exists(path) and _has_same_libraries(path, snapshot):
        return path
    make_folder(folder)
    for name in names_in(folder):
        if name.startswith(table) and "." not in name:  # of other states; a name with a dot is still being written
            remove(os.path.join(folder, name))
    draft = f"{path}.{os.urandom(4).hex()}"
    try:
        _fill(draft, table, _rows(table, snapshot, graph))
        with suppress(PermissionError):  # Windows keeps the same table that another process has just made and opened
            os.replace(draft, path)
        write_atomically(path + _LIBRARIES, seal(snapshot.libraries.answers), durable=False)
    except sqlite3.Error as error:
        raise LodemapError(f"can't write {draft}: {error}") from error
    finally:
        remove(draft)
    return path


def _has_same_libraries(path: str, snapshot: Snapshot) -> bool:
    with suppress(OSError, ValueError, EOFError), open(path + _LIBRARIES, "rb") as file:
        return not snapshot.libraries.changed(unseal(file.read()))
    return False


def _fill(path: str, table: str, rows: Iterable[tuple[Any, ...]]) -> None:
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executescript(f"PRAGMA journal_mode = OFF; CREATE TABLE {table} ({COLUMNS[table]})")
        connection.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * (COLUMNS[table].count(',') + 1))})", rows)
        for column in _INDEXED[table]:
            connection.execute(f"CREATE INDEX {table}_{column} ON {table} ({column})")
        connection.execute("ANALYZE")


def _rows(table: str, snapshot: Snapshot, graph: Callable[[], Graph]) -> Iterator[tuple[Any, ...]]:
    paths = list(snapshot.languages)
    first_ids = {path: number << _NODE_BITS for number, path in enumerate(paths)}
    # A path that is not valid Unicode can't be stored as text.
    texts = {path: path.encode("utf-8", "backslashreplace").decode() for path in paths}

    def symbol(node: Node) -> tuple[Any, ...]:
        first = first_ids[node.path]
        parent = first + (node.owner.number if node.owner else 0) if node.number else None
        place = (node.line, node.end_line, parent, bool(node.flags & PRIVATE))
        return first + node.number, texts[node.path], node.short_name, node.name, node.kind, *place

    if table == "files":
        return ((texts[path], language, snapshot.role_of(path)) for path, language in snapshot.languages.items())
    if table == "symbols":
        return map(symbol, graph().all_nodes(paths))
    return _links(graph().numbered_edges(paths), first_ids)


def _links(edges: Iterable[NumberedEdges], first_ids: dict[str, int]) -> Iterator[tuple[Any, ...]]:
    """In order, without repeats."""
    for path, parts in groupby(edges, key=itemgetter(0)):
        first, links = first_ids[path], set()
        for _, target_path, kinds, rows in parts:
            other = first_ids[target_path]
            for source, target, line, kind in rows:
                role, score, via, _ = kinds[kind]
                if score >= SURE and role != Role.DISPATCH:
                    links.add((first + source, other + target, role, line, _rounded(score, 2), via))
        yield from sorted(links)
