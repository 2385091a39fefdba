"""Answers questions about installed files, and remembers each answer so that a change to it is noticed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from lodemap.catalogue import language_of
from lodemap.files.reading import digest
from lodemap.files.stamps import UNTRUSTED

if TYPE_CHECKING:
    from lodemap.libraries.disk import Disk
    from lodemap.resolve.installed import Question
    from lodemap.syntax.facts import FileFacts


class Installation:
    """Implements `resolve.installed.Libraries`. A question always gets the answer that it got first."""

    def __init__(self, root: str, is_wanted: Callable[[], bool], size_limit: int) -> None:
        self.answers: dict[Question, Any] = {}
        self._root, self._is_wanted, self._size_limit = root, is_wanted, size_limit
        self._hashes: dict[str, str] = {}  # of the bytes that facts were made from

    @cached_property
    def is_read(self) -> bool:
        """False where the user has turned libraries off. Nothing is installed then."""
        return self._is_wanted()

    @cached_property
    def _disk(self) -> Disk:
        from lodemap.libraries.disk import Disk

        return Disk(self._root, self._size_limit)

    def ask(self, question: Question) -> Any:
        if question not in self.answers:
            kind, family, path = question
            self.answers[question] = getattr(self._disk, kind)(family, path) if self.is_read else None
        return self.answers[question]

    def read(self, family: str, path: str) -> bytes | None:
        return None if self.ask(("stamp", family, path)) is None else self._disk.read(family, path)

    def facts(self, path: str, store: str) -> tuple[FileFacts, int]:
        """The facts of a library's file, and their size in the folder `store`. Any other path is a KeyError."""
        from lodemap.libraries.store import facts_of

        language = language_of(path)
        if language is None or self.ask(("stamp", language.family, path)) is None:
            raise KeyError(path)
        data = self.read(language.family, path)
        self._hashes[path] = digest(data or b"")
        return facts_of(store, path, language.name, data, self._hashes[path])

    def source(self, path: str) -> bytes | None:
        """The bytes that a file's facts were made from. None if the disk has others, or no facts were made."""
        language = language_of(path) if path in self._hashes else None
        data = self.read(language.family, path) if language else None
        return data if data is not None and digest(data) == self._hashes[path] else None

    def changed(self, earlier: Mapping[Question, Any]) -> list[Question]:
        """Those of some earlier questions that have another answer now."""
        return [asked for asked, answer in earlier.items() if self.ask(asked) != answer or answer == UNTRUSTED]

    def has_changed(self) -> bool:
        """Whether the disk or the setting now gives another answer to something that was asked."""
        now = Installation(self._root, self._is_wanted, self._size_limit)
        if now.changed(self.answers):
            return True
        # What no answer depends on may be out of date.
        for name in ("_disk", "is_read"):
            self.__dict__.pop(name, None)
        return False
