"""Searches the source of a language family for words that the postings don't list."""

from __future__ import annotations

from typing import Final

from lodemap.graph.renewal.exposure import Unbounded
from lodemap.indexing.snapshot import Snapshot
from lodemap.languages import LANGUAGES

_MOST_BYTES: Final = 100_000_000


class Texts:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._paths: dict[str, list[str]] = {}
        self._texts: dict[str, dict[str, bytes]] = {}  # by family

    def paths(self, family: str) -> list[str]:
        if family not in self._paths:
            languages = self._snapshot.languages
            self._paths[family] = [path for path in languages if LANGUAGES[languages[path]].family == family]
        return self._paths[family]

    def is_read(self, family: str) -> bool:
        return family in self._texts

    def having(self, family: str, word: str) -> dict[str, bytes]:
        if family not in self._texts:
            self._texts[family] = self._read(family)
        wanted = word.encode(errors="replace")
        return {path: text for path, text in self._texts[family].items() if wanted in text}

    def _read(self, family: str) -> dict[str, bytes]:
        texts, size = {}, 0
        for path in self.paths(family):
            text = self._snapshot.source(path)  # None if it was edited again since the snapshot
            if text is None or (size := size + len(text)) > _MOST_BYTES:
                raise Unbounded
            texts[path] = text
        return texts
