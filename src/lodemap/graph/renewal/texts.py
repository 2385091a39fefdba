"""Searches the source of a language family for words that the postings don't list."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lodemap.graph.renewal.exposure import Unbounded
from lodemap.indexing.snapshot import Snapshot
from lodemap.languages import LANGUAGES


class Texts:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._paths: dict[str, list[str]] = {}
        self._read: dict[str, bytes] = {}

    def paths(self, family: str) -> list[str]:
        if family not in self._paths:
            languages = self._snapshot.languages
            self._paths[family] = [path for path in languages if LANGUAGES[languages[path]].family == family]
        return self._paths[family]

    def having(self, family: str, word: str) -> list[str]:
        wanted = word.encode(errors="replace")
        return [path for path in self.paths(family) if wanted in self._text(path)]

    def matches(self, family: str, word: str, pattern: str) -> Iterator[tuple[str, list[str]]]:
        """What a pattern finds in each file. Every match holds the word, which is far quicker to look for."""
        for path in self.having(family, word):
            if found := re.findall(pattern, self._text(path).decode(errors="replace")):
                yield path, found

    def _text(self, path: str) -> bytes:
        if path not in self._read:
            text = self._snapshot.source(path)
            if text is None:  # edited again since the snapshot
                raise Unbounded
            self._read[path] = text
        return self._read[path]
