"""What `grep` and `match` share: a time limit, and hits placed under their definitions."""

from __future__ import annotations

from time import monotonic
from typing import NamedTuple

import regex

from lodemap.errors import UsageError
from lodemap.resolve.monikers import enclosing, name_parts
from lodemap.syntax.facts import FileFacts

TIME_LIMIT = 20.0


class Hit(NamedTuple):
    path: str
    line: int
    col: int
    within: str  # the qualified name of the enclosing definition; empty at the top of a file
    text: str
    capture: str = ""  # of a tree-sitter query


class Deadline:
    def __init__(self, seconds: float) -> None:
        if not 0 < seconds <= 3600:
            raise UsageError("The timeout must be more than 0 and at most 3600 seconds.")
        self.seconds = seconds
        self._end = monotonic() + seconds

    def passed(self) -> bool:
        return monotonic() >= self._end

    def remaining(self) -> float:
        """The seconds that are left. Raises TimeoutError when there are none, as `regex` does."""
        left = self._end - monotonic()
        if left <= 0:
            raise TimeoutError
        return left

    def note(self, path: str, done: int, total: int) -> str:
        return (
            f"Incomplete: stopped after {self.seconds:g} s in {path}, with {done:,} of {total:,} files searched. "
            "Simplify the pattern, narrow the path or raise the timeout."
        )


def compile_regex(pattern: str, flags: int = 0) -> regex.Pattern[str]:
    try:
        return regex.compile(pattern, flags)
    except (regex.error, RecursionError, OverflowError) as error:
        raise UsageError(f"{pattern!r} is not a valid regular expression: {error}.") from None


def within(facts: FileFacts, at: int) -> str:
    return ".".join(name_parts(enclosing(facts, at)))
