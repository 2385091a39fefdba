"""Rewrites the Java that is newer than the grammar, for the parser only. Offsets are kept."""

import re

# An import of a module, and the annotation in `String @Nullable ... names`.
_DROPPED = re.compile(rb"\bimport\s+module\s+[\w.]+\s*;|(?:@\w+(?:\.\w+)*\s*)+(?=\.\.\.)")
_DELEGATION = re.compile(rb"(?<![\w.$])(?:super|this)(?=\s*\()")  # since Java 25, statements may come before it
_PATTERN_START = re.compile(rb"\b(?:case|instanceof)\s")
_PATTERN_TOKEN = re.compile(rb"(final\s)|when\b|([\w$.]+)(?=\s*(?:<[^()]*>\s*)?\()|[\w$.]+|[()]|[^\s,<>?\[\]]")
_UNNAMED_PATTERNS = re.compile(rb"(?<=\bcase )\s*[\w$.]+ _(?:\s*,\s*[\w$.]+ _)+")


def repair(source: bytes) -> bytes:
    mended = bytearray(_DELEGATION.sub(lambda found: b"_" * len(found[0]), source))
    for found in _DROPPED.finditer(source):
        mended[found.start() : found.end()] = b" " * len(found[0])
    for found in _UNNAMED_PATTERNS.finditer(source):  # `case A _, B _` then reads like a list of constants
        mended[found.start() : found.end()] = found[0].replace(b" _", b"  ")
    for found in _PATTERN_START.finditer(source):
        _repair_pattern(source, mended, found.end())
    return bytes(mended)


def _repair_pattern(source: bytes, mended: bytearray, start: int) -> None:
    """Drops `final`, and makes one word of a record's qualified name."""
    depth = 0
    for token in _PATTERN_TOKEN.finditer(source, start):
        depth += (token[0] == b"(") - (token[0] == b")")
        if token[1]:
            mended[token.start() : token.end()] = b" " * len(token[1])
        elif token[2]:
            mended[token.start() : token.end()] = token[2].replace(b".", b"_")
        elif token[0] == b"when" or (token[0] == b")" and depth <= 0) or not re.match(rb"[\w$.()]", token[0]):
            return
