"""A SQLite file of compiler facts. Text is stored as bytes, since a file's name need not be valid Unicode."""

from __future__ import annotations

import marshal
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from lodemap.errors import LodemapError
from lodemap.resolve.compiled import Verdict
from lodemap.store.database import BUSY_SECONDS

Row = Sequence[object]


class Store:
    def __init__(self, path: str, schema: str, damaged: LodemapError) -> None:
        """`damaged` is raised, once, after a corrupt file has been removed."""
        self.path = path
        self._schema = schema + "CREATE TABLE IF NOT EXISTS marks (key BLOB PRIMARY KEY, value BLOB);"
        self._damaged = damaged
        self._connections: dict[int, sqlite3.Connection] = {}  # a forked child may not use its parent's

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            if os.getpid() not in self._connections:
                connection = sqlite3.connect(
                    self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
                )
                self._connections[os.getpid()] = connection
                connection.executescript(self._schema)
            yield self._connections[os.getpid()]
        except sqlite3.OperationalError as error:
            self.close()
            raise LodemapError(f"can't use {self.path}: {error}") from error
        except (sqlite3.DatabaseError, zlib.error) as error:
            self.remove()
            raise self._damaged from error

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._connected() as connection:
            return connection.execute(query, _encoded(values)).fetchall()

    def write(self, *changes: tuple[str, Iterable[Row]]) -> None:
        """Runs each statement for each of its rows, all in one transaction."""
        with self._connected() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            for statement, rows in changes:
                connection.executemany(statement, map(_encoded, rows))

    def verdicts(self, query: str, *values: object) -> dict[int, Any]:
        """What `packed` made of a file's verdicts, if the query finds that."""
        with self._connected():
            rows = self.rows(query, *values)
            verdicts: dict[int, Any] = marshal.loads(zlib.decompress(rows[0][0])) if rows else {}
            return verdicts

    def mark(self, key: str) -> str:
        """A word that changes with each `new_mark` of this key."""
        return "".join(text(value) for (value,) in self.rows("SELECT value FROM marks WHERE key = ?", key))

    def remove(self) -> None:
        self.close()
        for ending in ("", "-journal", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                os.remove(self.path + ending)

    def close(self) -> None:
        """The next use opens the file again."""
        if connection := self._connections.pop(os.getpid(), None):
            connection.close()


def new_mark(key: str) -> tuple[str, list[Row]]:
    return "REPLACE INTO marks VALUES (?, ?)", [(key, os.urandom(8).hex())]


def packed(verdicts: dict[int, Verdict] | dict[int, Verdict | None]) -> bytes:
    return zlib.compress(marshal.dumps(verdicts, 4), 1)


def text(value: bytes) -> str:
    return value.decode(errors="surrogatepass")


def _encoded(row: Row) -> list[object]:
    return [value.encode(errors="surrogatepass") if isinstance(value, str) else value for value in row]
