"""Cuts a file into the pieces that search ranks: its definitions, or else blocks of lines."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from math import ceil
from string import whitespace
from typing import Final, NamedTuple

from lodemap.resolve.excerpts import line_span
from lodemap.resolve.monikers import name_parts, visible_definitions
from lodemap.syntax.facts import CLASS_KINDS, NAMESPACE_KINDS, VARIABLE_KINDS, Definition, FileFacts

LONGEST_CHUNK: Final = 80
BLOCK_OVERLAP: Final = 10
CONSTRUCTOR: Final = "constructor"

_CONTAINER_KINDS: Final = CLASS_KINDS | NAMESPACE_KINDS
_PUNCTUATION: Final = whitespace.encode() + b"});,"
_PREAMBLES: Final = (b"#", b"//", b"/*", b"*", b"--", b"@", b"[", b"!", b"(*", b"{-")
# Docstrings and comments on lines of their own, and lines that branch, as most languages write them.
_COMMENT: Final = rb'\n[ \t]*(?:r?"""(?s:.*?)(?:"""|\Z)|(?:# |//|/\*|\*[ /\n]).*)'
_BRANCH: Final = rb"\n[ \t}]*(?:if|elif|elsif|else|unless|for|foreach|while|case|when|match|except|catch|rescue)\b"


class Chunk(NamedTuple):
    first: int  # lines count from 1
    last: int
    definition: int  # the index of the definition that the lines belong to; 0 for the file
    name: str  # of the definition, in the one chunk that declares it
    owner: str  # the names around it
    text: bytes


class _Span(NamedTuple):
    first: int
    last: int
    definition: Definition


def chunks_of(source: bytes, facts: FileFacts | None) -> list[Chunk]:
    lines = source.removeprefix(BOM_UTF8).removesuffix(b"\n").split(b"\n")
    if facts is None or len(facts.definitions) < 2:
        starts = range(0, max(1, len(lines) - BLOCK_OVERLAP), LONGEST_CHUNK - BLOCK_OVERLAP)
        blocks = ((start, lines[start : start + LONGEST_CHUNK]) for start in starts)
        found = [Chunk(start + 1, start + len(block), 0, "", "", b"\n".join(block)) for start, block in blocks]
        return [chunk for chunk in found if chunk.text.strip()]
    return [chunk for span in _partition(facts, lines) for chunk in _cut(span, lines)]


def without_comments(text: bytes) -> bytes:
    return re.sub(_COMMENT, b"", b"\n" + text)


def count_branches(code: bytes) -> int:
    return len(re.findall(_BRANCH, code))


def _partition(facts: FileFacts, lines: list[bytes]) -> Iterator[_Span]:
    """Gives each line to one definition: the innermost that is worth a chunk of its own."""
    around = [_Span(1, len(lines), facts.definitions[0])]
    free = 1  # the first line that is not yet given away
    for definition in sorted(visible_definitions(facts), key=lambda d: (d.start, -d.end)):
        first, last = line_span(definition)
        while len(around) > 1 and around[-1].last < first:
            closed = around.pop()
            yield _Span(free, closed.last, closed.definition)
            free = closed.last + 1
        outer = around[-1]
        floor = max(free, outer.definition.line + 1) if outer.definition.index else free
        if first < floor or not _stands_alone(definition, last - first + 1, outer):
            continue
        first = _preamble_start(lines, first, floor)
        yield _Span(free, first - 1, outer.definition)
        free = first
        around.append(_Span(first, min(last, outer.last), definition))
    for closed in reversed(around):
        yield _Span(free, closed.last, closed.definition)
        free = closed.last + 1


def _stands_alone(definition: Definition, length: int, outer: _Span) -> bool:
    if definition.kind in VARIABLE_KINDS and length < 4 and definition.kind != "property":
        return False
    is_container = not outer.definition.index or outer.definition.kind in _CONTAINER_KINDS
    # Such as a method of an object literal or of an anonymous class.
    is_held = outer.definition.kind in VARIABLE_KINDS and definition.kind == "method"
    return is_container or is_held or outer.last - outer.first >= LONGEST_CHUNK


def _preamble_start(lines: list[bytes], first: int, floor: int) -> int:
    """The line on which the comments and attributes right above a definition begin."""
    in_block = False
    while first > floor:
        above = lines[first - 2].strip()
        in_block = in_block or above.endswith(b"*/")
        if not in_block and not above.startswith(_PREAMBLES):
            break
        in_block = in_block and b"/*" not in above
        first -= 1
    return first


def _cut(span: _Span, lines: list[bytes]) -> Iterator[Chunk]:
    first, last, definition = span
    while first <= last and not lines[first - 1].strip(_PUNCTUATION):
        first += 1
    if first > last:
        return
    while not lines[last - 1].strip():
        last -= 1
    parts = name_parts(definition)
    # Where it is written with its class's name, that name would count twice, and for the wrong definition.
    if definition.kind == "constructor" and parts[-2:-1] == parts[-1:]:
        parts = [*parts[:-1], CONSTRUCTOR]
    pieces = ceil((last - first + 1) / LONGEST_CHUNK)
    length = ceil((last - first + 1) / pieces)
    for start in range(first, last + 1, length):
        end = min(last, start + length - 1)
        declares = bool(parts) and start <= definition.line <= end
        name, owner = (parts[-1], parts[:-1]) if declares else ("", parts)
        yield Chunk(start, end, definition.index, name, ".".join(owner), b"\n".join(lines[start - 1 : end]))
