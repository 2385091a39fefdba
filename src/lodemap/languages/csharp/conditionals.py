"""Lets the grammar, which skips every branch of an `#if` but the first, read them all."""

import re
from itertools import pairwise

_NEEDS_WORK = re.compile(rb"#[ \t]*(?:el(?:se|if)|if[ \t]+false)\b")
_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(if|elif|else|endif)\b(.*)", re.MULTILINE)
_NOT_CODE = re.compile(rb'"(?:[^"\\\n]|\\.)*"|//.*|^[ \t]*#.*', re.MULTILINE)
_BLANKS = bytes(byte if byte in b"\r\n" else 32 for byte in range(256))
_LOOK_BACK = 2000  # bytes searched for the end of the code before a directive


def join_branches(source: bytes) -> bytes:
    """Blank the directives around branches that can stand one after another, and all that `#if false` guards."""
    if not _NEEDS_WORK.search(source):
        return source
    joined = bytearray(source)
    open_groups: list[list[re.Match[bytes]]] = []
    for directive in _DIRECTIVE.finditer(source):
        if directive[1] == b"if":
            open_groups.append([directive])
        elif open_groups:
            open_groups[-1].append(directive)
            if directive[1] == b"endif":
                for start, end in _dispensable(source, open_groups.pop()):
                    joined[start:end] = source[start:end].translate(_BLANKS)
    return bytes(joined)


def _dispensable(source: bytes, group: list[re.Match[bytes]]) -> list[tuple[int, int]]:
    first = group[0]
    is_dead = first[2].partition(b"//")[0].strip() == b"false"
    spans = [(first.start(), group[1].start())] if is_dead else []
    live = group[is_dead:]
    branches = [source[opening.end() : closing.start()] for opening, closing in pairwise(live)]
    before = source[max(first.start() - _LOOK_BACK, 0) : first.start()]
    if len(branches) > 1 and not (_code(before)[-1:] in b";{}],:/" and all(map(_is_whole, branches))):
        spans.append((live[1].start(), live[-1].start()))
    return spans + [directive.span() for directive in group]


def _is_whole(branch: bytes) -> bool:
    code = _code(branch)
    return code[-1:] in b";}]," and code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")


def _code(text: bytes) -> bytes:
    return _NOT_CODE.sub(b"", text).rstrip()
