"""Decides which branches of `#if` a default build has: a debug build for Apple's systems, by a recent compiler."""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import Final

from lodemap.languages.conditions import decide
from lodemap.syntax.facts import OTHER_SYSTEM, FileFacts

_DIRECTIVE: Final = re.compile(rb"(?m)^[ \t]*#(if|elseif|else|endif)\b([^\n/]*)")
_TEST: Final = re.compile(r"(\w+)\(([^()]*)\)")
_OF_OTHER_SYSTEMS: Final = re.compile(
    r"os:(Linux|Windows|Android|WASI|\w+BSD|watchOS|tvOS|visionOS)|canImport:(Glibc|Musl|WinSDK|Android|WASILibc)"
    r"|arch:wasm32|(swift|compiler):<.*"
)
_OF_DEFAULT_BUILD: Final = re.compile(r"DEBUG|true|os:(iOS|macOS)|canImport:.*|(swift|compiler):>.*")


def mark_other_builds(facts: FileFacts, source: bytes) -> None:
    """Flags what is declared in the other branches, so that its twin in the default one is preferred."""
    changes, is_built = [0], [True]
    opened: list[tuple[bool, bool]] = []  # whether the code around each `#if` is built, and whether a branch is taken
    for directive in _DIRECTIVE.finditer(source):
        around, is_taken = (is_built[-1], False) if directive[1] == b"if" or not opened else opened.pop()
        holds = decide(_TEST.sub(r"\1:\2", directive[2].decode("utf-8", "replace")), _is_met)
        changes.append(directive.start())
        is_built.append(around and (directive[1] == b"endif" or (not is_taken and holds is not False)))
        if directive[1] != b"endif":
            opened.append((around, is_taken or holds is True))
    for definition in facts.definitions[1:] if not all(is_built) else ():
        if not is_built[bisect_right(changes, definition.at) - 1]:
            definition.flags |= OTHER_SYSTEM


def _is_met(term: str) -> bool | None:
    return False if _OF_OTHER_SYSTEMS.fullmatch(term) else True if _OF_DEFAULT_BUILD.fullmatch(term) else None
