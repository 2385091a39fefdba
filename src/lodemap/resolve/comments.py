"""Finds documentation in source text, by the comment markers that languages have in common."""

from codecs import BOM_UTF8

_DOCSTRING_QUOTES = (b'"""', b"'''")
_LINE_COMMENTS = (b"///", b"//!", b"//", b"---", b"-- |", b"--", b"##", b"# ", b"#\t", b"!>", b"!!", b"! ")
_BLOCK_COMMENTS = ((b"/*", b"*/"), (b"(*", b"*)"), (b"{-", b"-}"), (b"<#", b"#>"))
_ANNOTATIONS = (b"@", b"#[", b"[", b"template")


def docstring(source: bytes, start: int, end: int) -> list[bytes]:
    opening = source[start : min(end, start + 4000)]
    text = opening.removeprefix(BOM_UTF8).lstrip(b": \t\r\n")
    while text.startswith(b"#"):
        text = text.partition(b"\n")[2].lstrip()
    text = text[1:] if text[:1] in (b"r", b"u", b"R") else text
    if text[:3] not in _DOCSTRING_QUOTES:
        return []
    first = start + len(opening) - len(text) + 3
    last = source.find(text[:3], first, end)
    return source[first:last].splitlines() if last >= 0 else []


def comment_text(line: bytes) -> bytes | None:
    """What follows the marker, if a trimmed line is a comment in some language."""
    for marker in _LINE_COMMENTS:
        if line.startswith(marker) or line == marker.rstrip():
            return line[len(marker) :]
    return None


def _block_text(block: bytes) -> list[bytes]:
    return [line.strip().lstrip(b"*!|") for line in block.rstrip(b"*").splitlines()]


def comment_above(source: bytes, start: int) -> list[bytes]:
    return _comment_above(source, start)[0]


def height_of_comment_above(source: bytes, start: int) -> int:
    """In lines, with any annotations between it and the definition."""
    return _comment_above(source, start)[1]


def _comment_above(source: bytes, start: int) -> tuple[list[bytes], int]:
    line_start = source.rfind(b"\n", 0, start) + 1
    if source[line_start:start].strip(b" \t").endswith((b"{", b"(", b",", b";", b"}")):
        return [], 0  # the comment belongs to whatever opens the line
    lines = [
        line.strip() for line in source[max(0, line_start - 8000) : line_start].removeprefix(BOM_UTF8).splitlines()
    ]
    annotations = 0
    while lines and lines[-1].startswith(_ANNOTATIONS) and not lines[-1].endswith((b";", b"}")):
        lines.pop()
        annotations += 1
    for opener, closer in _BLOCK_COMMENTS:
        if lines and lines[-1].endswith(closer):
            _, found, block = b"\n".join([b"", *lines])[: -len(closer)].rpartition(b"\n" + opener)
            is_whole = found and closer not in block
            return (_block_text(block), annotations + block.count(b"\n") + 1) if is_whole else ([], annotations)
    comment = []
    while lines and (text := comment_text(lines.pop())) is not None:
        comment.append(text)
    return comment[::-1], annotations + len(comment)


def opening_comment(source: bytes) -> list[bytes]:
    text = source[:8000].removeprefix(BOM_UTF8).lstrip()
    if text.startswith((b"#!", b"<?php")):
        text = text.partition(b"\n")[2].lstrip()
    comment = []
    if text.startswith(b"/*"):
        comment = _block_text(text[2:].partition(b"*/")[0])
    else:
        for line in text.splitlines():
            if (words := comment_text(line.strip())) is None:
                break
            comment.append(words)
    legal = any(word in b" ".join(comment).lower() for word in (b"copyright", b"license", b"frozen_string", b"coding:"))
    return [] if legal else comment
