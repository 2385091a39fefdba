"""What `grep` and `match` share: reading many files, a time limit, and hits placed under their definitions."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from lodemap.errors import UsageError
from lodemap.files.text import read_text
from lodemap.resolve.monikers import enclosing, name_parts
from lodemap.syntax.facts import FileFacts

TIME_LIMIT = 20.0
MAX_UNROLLED = 200_000
_TOKEN = regex.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{(\d+),?\d*\}|.", regex.DOTALL)


class Hit(NamedTuple):
    path: str
    line: int
    col: int
    within: str  # the qualified name of the enclosing definition; empty at the top of a file
    text: str
    capture: str = ""  # of a tree-sitter query
    around: Sequence[tuple[int, str]] = ()  # if asked for: this line and its neighbours, with their numbers


def read_each(root: str, paths: Iterable[str], size_limit: int) -> Iterator[tuple[str, bytes | None]]:
    """Each file's text on the disk. For a run of files in one folder, the way there is checked for symlinks once."""
    checked, checked_path = "", root
    for path in paths:
        folder, _, name = path.rpartition("/")
        if folder == checked:
            data = read_text(checked_path, name, size_limit)
        elif (data := read_text(root, path, size_limit)) is not None:
            checked, checked_path = folder, os.path.normpath(os.path.join(root, folder))
        yield path, data


def no_match(files: int) -> str:
    return f"No match in {files:,} file{'s' * (files != 1)}." if files else "There is no file to search."


def stopped(seconds: float, path: str, done: int, total: int) -> str:
    return (
        f"Incomplete: stopped after {seconds:g} s in {path}, with {done:,} of {total:,} files searched. "
        "Simplify the pattern, narrow the path or raise the timeout."
    )


@lru_cache(maxsize=64)
def compile_regex(pattern: str, flags: int = 0) -> regex.Pattern[str]:
    if _unrolled_size(pattern) > MAX_UNROLLED:
        raise UsageError(f"The counts in {pattern!r} ask for more than {MAX_UNROLLED:,} characters. Use + or *.")
    try:
        return regex.compile(pattern, flags)
    except (regex.error, RecursionError, OverflowError) as error:
        raise UsageError(f"{pattern!r} is not a valid regular expression: {error}.") from None


def _unrolled_size(pattern: str) -> int:
    """`regex` compiles `x{1000}` into 1,000 copies, before any time limit applies, and nested counts multiply."""
    groups = [[0]]  # for each one that is open, the sizes of its items so far
    for token in _TOKEN.finditer(pattern):
        if token[0] == "(":
            groups.append([0])
        elif token[0] == ")" and len(groups) > 1:
            size = sum(groups.pop())
            groups[-1].append(size)
        elif token[1]:
            groups[-1][-1] *= max(int(token[1][:20]), 1)
        elif not token[0].isspace():
            groups[-1].append(1)
    return sum(map(sum, groups))


def within(facts: FileFacts, at: int) -> str:
    return ".".join(name_parts(enclosing(facts, at)))
