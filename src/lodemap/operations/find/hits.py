"""What `grep` and `match` share: a time limit, and hits placed under their definitions."""

from __future__ import annotations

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


def stopped(seconds: float, path: str, done: int, total: int) -> str:
    return (
        f"Incomplete: stopped after {seconds:g} s in {path}, with {done:,} of {total:,} files searched. "
        "Simplify the pattern, narrow the path or raise the timeout."
    )


def compile_regex(pattern: str, flags: int = 0) -> regex.Pattern[str]:
    try:
        return regex.compile(pattern, flags)
    except (regex.error, RecursionError, OverflowError) as error:
        raise UsageError(f"{pattern!r} is not a valid regular expression: {error}.") from None


def within(facts: FileFacts, at: int) -> str:
    return ".".join(name_parts(enclosing(facts, at)))
