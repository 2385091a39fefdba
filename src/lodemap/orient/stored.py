"""Keeps answers on disk, each with the state of the project that it was worked out from."""

from __future__ import annotations

import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Final, TypeVar

from lodemap.errors import LodemapError
from lodemap.files.reading import digest
from lodemap.indexing.layout import code_version

if TYPE_CHECKING:
    from lodemap.indexing.snapshot import Snapshot

Answer = TypeVar("Answer")
Reader = Callable[[str], bytes | None]

_KEPT: Final = 32


def stored(
    folder: str,
    snapshot: Snapshot,
    question: tuple[object, ...],
    make: Callable[[Reader], Answer],
    refresh: bool = False,
) -> Answer:
    """`make` reads files through the function that it is given, so that a change to any of them is noticed."""
    folder = os.path.join(folder, "answers")
    path = os.path.join(folder, digest(repr(question).encode(errors="replace")))
    state = (snapshot.generation, code_version("checking", "graph", "operations", "orient", "resolve", "unused"))
    # Whatever is wrong with a stored answer, the cure is to work it out again.
    with suppress(Exception), open(path, "rb") as file:
        made_from, read, libraries = pickle.load(file)
        is_current = not refresh and made_from == state and not snapshot.libraries.changed(libraries)
        if is_current and all(digest(snapshot.source(p) or b"") == read[p] for p in read):
            answer: Answer = pickle.load(file)
            return answer

    from lodemap.files.writing import make_folder, write_atomically

    read, whole = {}, True

    def reader(path: str) -> bytes | None:
        nonlocal whole
        data = snapshot.source(path)
        if snapshot.content_hash(path) is None:  # the index vouches for the others
            read[path] = digest(data or b"")
        elif data is None:
            whole = False
        return data

    answer = make(reader)
    if whole:
        with suppress(LodemapError, OSError):  # on a full disk the answer is still right, and the next one only slower
            make_folder(folder)
            evidence = (state, read, snapshot.libraries.answers)
            write_atomically(path, pickle.dumps(evidence) + pickle.dumps(answer), durable=False)
            for entry in sorted(os.scandir(folder), key=lambda entry: entry.stat().st_mtime)[:-_KEPT]:
                os.remove(entry.path)
    return answer
