"""Rewrites the Swift that the grammar misreads. Every byte keeps its offset."""

import re
from collections.abc import Iterator
from typing import Final

from tree_sitter import Node, Parser

_MISREAD: Final = re.compile(
    rb"""(?mx)
    # A directive would cut a chain of calls in two. Each branch is whole by itself, so all can be read in a row.
      ^[ \t]*\#(?:if|elseif|else|endif|error|warning)\b(?:[^\n/]|/(?!\*))*+
    # The compiler takes a no-break space for a space.
    | \xc2\xa0
    # The grammar does not expect these before a local declaration.
    | nonisolated\(unsafe\) | @inline\(\w+\) | @_specialize\([^()\n]*\)
    """
)
# After these words, the grammar takes the block of an `if` or a loop for a trailing closure.
_HEADER: Final = re.compile(rb"(?m)^[ \t]*(?:\} else )?(?:if|for|while|switch) [^\n{]*\{")
_EFFECT: Final = re.compile(rb"(?<!for )(?<!for try )\b(?:await|try) ")
_COMMENT_OR_STRING: Final = re.compile(rb'(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|(""".*?(?:"""|\Z)|"(?:[^"\\\n]|\\.)*+")')
_MOST_LINES_GIVEN_UP: Final = 4  # in one file, since each costs another parse


def repaired(source: bytes) -> bytes:
    if b"/*" in source:  # the grammar starts a comment there even inside a string
        source = _COMMENT_OR_STRING.sub(lambda found: found[1].replace(b"/*", b"/_") if found[1] else found[0], source)
    source = _MISREAD.sub(_blank, source)
    return _HEADER.sub(lambda header: _EFFECT.sub(_blank, header[0]), source)


def _blank(found: re.Match[bytes]) -> bytes:
    return b" " * len(found[0])


def contained(parser: Parser, source: bytes, root: Node) -> tuple[bytes, Node]:
    """Gives up the few lines that the grammar can't read, if that saves the declarations around them."""
    tried: set[int] = set()
    for _ in range(_MOST_LINES_GIVEN_UP):
        errors = list(_errors_in(root))
        lines = [each for each in errors if each.start_point.row == each.end_point.row]
        first = next((each for each in lines if each.start_point.row not in tried), None)
        if first is None or len(lines) == len(errors):
            break
        tried.add(first.start_point.row)
        shorter = _without_line(source, first.start_byte)
        other = parser.parse(shorter).root_node
        if _size_of(list(_errors_in(other))) < _size_of(errors):
            source, root = shorter, other
    return source, root


def has_errors(root: Node) -> bool:
    return next(_errors_in(root), None) is not None


def _errors_in(node: Node) -> Iterator[Node]:
    """The grammar reads the empty tuple as one with a missing `!`, which loses nothing."""
    if node.is_error or node.is_missing:
        yield node
    for child in node.children:
        if child.has_error and child.type != "bang":
            yield from _errors_in(child)


def _size_of(errors: list[Node]) -> int:
    return sum(each.end_byte - each.start_byte for each in errors)


def _without_line(source: bytes, at: int) -> bytes:
    """A line that opens a block becomes an `if` that does."""
    start = source.rfind(b"\n", 0, at) + 1
    line = source[start:].partition(b"\n")[0].rstrip()
    kept = (b"} else " if line.lstrip().startswith(b"}") else b"") + b"if 0 {" if line.endswith(b"{") else b""
    return source[:start] + kept.rjust(len(line))[: len(line)] + source[start + len(line) :]
