"""The files that an edit may concern, and the names to look at in each."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import Final

from lodemap.graph.renewal.exposure import Unbounded, family_of
from lodemap.graph.renewal.texts import Texts
from lodemap.indexing.snapshot import Snapshot
from lodemap.syntax.facts import FileFacts
from lodemap.syntax.keys import DEFINES, IMPORTS

# Costs, where linking an average file costs 1.
OPENING_A_FILE: Final = 0.25
A_COMPARISON: Final = 0.04
_READING_A_TEXT: Final = 0.025
_SEARCHING_A_TEXT: Final = 0.003


class Leads:
    def __init__(self, snapshot: Snapshot, edited: Collection[str], texts: Texts, allowance: float) -> None:
        self.snapshot = snapshot
        self.edited = edited
        self.texts = texts
        self.stale = set(edited)
        self.to_compare = dict.fromkeys(edited)  # stale files, whose own definitions may be altered
        self.to_look_at: dict[str, set[str]] = {}  # other files, with the names that may make them stale
        self.names: set[str] = set()  # all that may mean something else now
        self.module_words: set[str] = set()  # an import that has one may lead elsewhere now
        self.importers: set[str] = set()  # the files that may have such imports
        self.reimported: set[str] = set()  # files in which any name may mean something else
        self.spelt: dict[str, set[str]] = {}  # the altered names that a file may have other than at a site
        self._searched: set[tuple[str, str]] = set()
        self._allowance = allowance

    def spend(self, cost: float) -> None:
        self._allowance -= cost
        if self._allowance < (len(self.to_look_at) + len(self.to_compare)) * OPENING_A_FILE:
            raise Unbounded

    def mark_stale(self, path: str) -> None:
        self.stale.add(path)
        self.to_compare[path] = None

    def reimport(self, path: str) -> None:
        if path not in self.reimported:
            self.reimported.add(path)
            self.mark_stale(path)

    def files_naming(self, name: str) -> list[str]:
        return [*self.snapshot.files_with(name), *self.snapshot.files_with(DEFINES + name)]

    def follow(self, name: str, paths: Iterable[str] | None = None) -> None:
        """In these files, or else in all that have the name."""
        self.names.add(name)
        for path in (*(self.files_naming(name) if paths is None else paths), *self.edited):
            if path in self.stale:
                self.to_compare[path] = None
            elif path in self.snapshot.languages:
                self.to_look_at.setdefault(path, set()).add(name)

    def listed_importers(self, words: Iterable[str]) -> list[str]:
        """For a language whose postings have a word of each import."""
        return [path for word in words for path in self.snapshot.files_with(IMPORTS + word)]

    def follow_imports(self, word: str, paths: Collection[str]) -> None:
        self.module_words.add(word)
        self.importers.update(paths, self.edited)
        self.follow(word, paths)

    def texts_having(self, family: str, word: str) -> dict[str, bytes]:
        texts = self.texts
        self.spend(len(texts.paths(family)) * (_SEARCHING_A_TEXT if texts.is_read(family) else _READING_A_TEXT))
        return texts.having(family, word)

    def search_imports(self, family: str, word: str) -> None:
        self.follow_imports(word, self.texts_having(family, word))

    def search(self, home: FileFacts, word: str, pattern: str) -> None:
        """Takes for stale each file in which the pattern finds a name. `{}` in it stands for the word."""
        family, found = family_of(home), {home.path: [word]}
        pattern = pattern.format(f"({re.escape(word)})")
        if (family, pattern) not in self._searched:
            self._searched.add((family, pattern))
            for path, text in self.texts_having(family, word).items():
                if names := re.findall(pattern, text.decode(errors="replace")):
                    found[path] = names
        for path, names in found.items():
            self.names.update(names)
            self.spelt.setdefault(path, set()).update(names)
            self.mark_stale(path)
