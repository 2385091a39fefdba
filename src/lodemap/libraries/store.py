"""The facts of libraries' files. Each is extracted on first need, and kept by its content for all projects."""

from __future__ import annotations

import os
from contextlib import suppress

from lodemap.errors import LodemapError
from lodemap.syntax.facts import DamagedFacts, FileFacts


def facts_of(folder: str, path: str, language: str, data: bytes | None, content_hash: str) -> tuple[FileFacts, int]:
    """A file's facts and their stored size. A file that can't be read or parsed declares nothing."""
    stored = os.path.join(folder, f"{content_hash}-{language}")
    try:
        with open(stored, "rb") as file:
            facts = FileFacts.unpack(path, blob := file.read())
    except (OSError, DamagedFacts):
        facts = FileFacts.unpack(path, blob := _extracted(language, data or b""))
        _keep(stored, blob)
    facts.is_ours = False
    return facts, len(blob)


def _extracted(language: str, data: bytes) -> bytes:
    from lodemap.languages.loading import extract

    with suppress(Exception):  # as in a project, one file can cost only itself
        return extract(language, data).pack()
    return extract(language, b"").pack()


def _keep(path: str, blob: bytes) -> None:
    from lodemap.files.writing import write_atomically

    with suppress(LodemapError):  # on a full disk the answer is still right, and the next one only slower
        write_atomically(path, blob, durable=False)
