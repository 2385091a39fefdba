"""Every vector that a model has made, by the content of its chunk.

It is kept with the user's data, so it outlives any index and serves all worktrees. Each model has a file of its own.
"""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from lodemap.files.writing import make_folder
from lodemap.search.vectors import ProviderError
from lodemap.store.database import is_corruption


class VectorStore:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")

    def get(self, keys: Collection[bytes], width: int) -> dict[bytes, bytes]:
        query = "SELECT key, vector FROM vectors WHERE key = ? AND length(vector) = ?"
        return dict(row for key in keys for row in self._connection.execute(query, (key, width)))

    def put(self, vectors: Mapping[bytes, bytes]) -> None:
        with self._connection:
            self._connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", vectors.items())


@contextmanager
def open_store(folder: str, model: str) -> Iterator[VectorStore]:
    make_folder(folder)
    path = os.path.join(folder, f"{model}.db")
    try:
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            yield VectorStore(connection)
    except sqlite3.DatabaseError as error:
        if not is_corruption(error):
            raise ProviderError(f"The vectors in {path} can't be used ({error}).") from error
        with suppress(OSError):
            os.remove(path)
        raise ProviderError(f"The vectors in {path} were damaged. The next search makes them again.") from error
