"""Rewrites the Kotlin that the grammar misreads, often silently, into what it reads well. Offsets are kept."""

import re
import sys
from typing import NamedTuple

_STRING = rb'"""[\s\S]*?"""+|"(?:\\.|\$\{[^}\n]*\}|[^"\\\n])*"|' + rb"'(?:\\.|[^'\\\n]){1,6}'"
_TOKEN = re.compile(
    rb"//[^\n]*|/\*|`[^`\n]*`|"
    + _STRING
    + rb"|@(?<![\w`]@)(?:\w+:)?[\w.]+|<(?<=\w<)[\w.,<>?* ]+>(?= ?[({])|\}(?<=\S \})"
)
_BRACKET = re.compile(rb"//[^\n]*|[()]|" + _STRING)
_COMMENT_MARK = re.compile(rb"/\*|\*/")
_ANGLE = re.compile(rb"[<>]")
_DECLARES = re.compile(rb"(?:class|interface) +\w+$")
_FOREIGN = re.compile(rb"'[\x80-\xff]{2,4}'|([\x80-\xff]+)")  # but not a character's literal
_LONGEST_NAME = 120
# Soft keywords where they are plain names, and names that the scanner takes for `in`, `is` or `as`.
_NAME = re.compile(
    rb"\b(?:(?:in|is|as)[\d_]|get\b(?!\s*\(\s*\)\s*[={:])|set\b(?!\s*\(\s*\w+(?::[^()]*)?\)\s*[={]|\s*[\n;}]|\s*//)"
    rb"|(?:open|const|final|sealed|abstract|override|inline|internal|public|private|protected|enum|infix|dynamic)"
    rb"(?= ?[(.=,)?])|(?:suspend|dynamic)(?= ?\{))"
)
_NEWER_SYNTAX = re.compile(
    rb"(\$\$+)\"|\n *(context\([^()]*\))\s*(?:fun|va[lr]|private|internal|public|override|suspend|inline)\b"
)
_CONSTRUCTOR_BREAK = re.compile(rb"class \w+(?:<[^\n]*>)?( *\r?\n\s*)(?:\w+ )?constructor\b")
_WRAPPED_CALLEE = re.compile(rb"\n *(\()\w+(\))\(")
_GUARD = re.compile(rb"\n[ \t]*(?:!?is [\w.]+(?:<[^\n]*>)?|(else)|[\w.]+) (if) [^\n{]*->")
_BASE = rb"[\w.]+(?:<(?:[^<>{}]|<(?:[^<>{}]|<[^<>{}]*>)*>)*>)?"
# In `class A : B by b {`, the grammar takes the body for a lambda that is passed to `b`.
_DELEGATION = re.compile(
    rb"(?:(?:\)|\bobject|\b(?:class|object) %s)\s*:|,)\s*%s\s+(by\s+[\w.]+(?:\([^{}]*\))?)\s*\{" % (_BASE, _BASE)
)


class Repaired(NamedTuple):
    source: bytes  # for the parser only: names are read from the original
    annotations: list[tuple[int, int]]  # the spans that were blanked, in order
    type_arguments: dict[int, int]  # likewise; the end by the start
    delegates: list[tuple[int, int]]  # likewise: what follows `by`, just before a class's body


def repair(source: bytes) -> Repaired:
    """Blank what is lowered apart from the tree, and give each `}` a line break before it.

    The grammar takes an annotated declaration for an expression, `f<T>(x)` for two comparisons, and a class body on
    one line for an error. Nor does it know Chinese, Japanese or Korean letters.
    """
    if not source.isascii():
        source = _FOREIGN.sub(lambda found: b"x" * len(found[1]) if found[1] else found[0], source)
    mended = bytearray(source)
    annotations, type_arguments = [], {}
    position = 0
    while token := _TOKEN.search(source, position):
        start, position = token.span()
        first = source[start : start + 1]
        if first == b"}":
            mended[start - 1] = ord("\n")
        elif first == b"@":
            if source.startswith(b"(", position):
                position = _closing(source, _BRACKET, position, b"(", b")") or position
            annotations.append((start, position))
            mended[start:position] = b" " * (position - start)
        elif first == b"<":
            written = token[0]
            if _closing(source, _ANGLE, start, b"<", b">", position) != position:
                position = start + 1
            elif not _DECLARES.search(source, max(start - _LONGEST_NAME, 0), start):
                type_arguments[start] = position
                mended[start:position] = b" " * len(written)
        elif token[0] == b"/*":
            position = source.find(b"*/", position) + 2
            if position == 1 or source.find(b"/*", start + 2, position) > 0:  # comments nest
                position = _closing(source, _COMMENT_MARK, start, b"/*", b"*/") or len(source)
    for callee in _WRAPPED_CALLEE.finditer(source) if b")(" in source else ():
        mended[callee.start(1)] = mended[callee.start(2)] = ord(" ")
    if b" constructor(" in source:
        _blank(_CONSTRUCTOR_BREAK, mended)
    delegations = _blank(_DELEGATION, mended) if b" by " in source else []
    return Repaired(
        bytes(mended), annotations, type_arguments, [(start + len("by"), end) for start, end in delegations]
    )


def repair_errors(source: bytes) -> bytes:
    """The slower repairs, which are tried only on a file that failed to parse."""
    mended = bytearray(source)
    for name in _NAME.finditer(source):
        mended[name.start()] = ord("_")
    _blank(_NEWER_SYNTAX, mended)
    for guard in _GUARD.finditer(source):
        mended[guard.start(2) : guard.end(2)] = b"  " if guard[1] else b", "
        if guard[1]:
            mended[guard.start(1) : guard.end(1)] = b"    "
    return bytes(mended)


def _blank(pattern: re.Pattern[bytes], mended: bytearray) -> list[tuple[int, int]]:
    """Blank the last group of each match, and return those spans."""
    spans = [found.span(found.lastindex or 0) for found in pattern.finditer(mended)]
    for start, end in spans:
        mended[start:end] = b" " * (end - start)
    return spans


def _closing(
    source: bytes, marks: re.Pattern[bytes], start: int, opener: bytes, closer: bytes, end: int = sys.maxsize
) -> int | None:
    depth = 0
    for mark in marks.finditer(source, start, end):
        depth += (mark[0] == opener) - (mark[0] == closer)
        if not depth:
            return mark.end()
    return None
