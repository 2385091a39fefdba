"""Text for a definition, cut from its file by the spans in its facts.

`source` is the file's bytes, or None when they are no longer what was indexed; the text is then empty.
"""

from codecs import BOM_UTF8
from typing import NamedTuple

from lodemap.resolve.monikers import moniker, qualified_name
from lodemap.syntax.facts import VARIABLE_KINDS, Definition, FileFacts

LONGEST_LINE = 160

_DOCSTRING_QUOTES = (b'"""', b"'''")
_LINE_COMMENTS = (b"///", b"//!", b"//", b"---", b"-- |", b"--", b"##", b"# ", b"#\t", b"!>", b"!!", b"! ")
_BLOCK_COMMENTS = ((b"/*", b"*/"), (b"(*", b"*)"), (b"{-", b"-}"), (b"<#", b"#>"))
_ANNOTATIONS = (b"@", b"#[", b"[", b"template")


class Symbol(NamedTuple):
    """A definition, as every answer shows it."""

    path: str
    line: int  # of the name
    end_line: int
    name: str  # qualified: `Outer.name`
    kind: str
    moniker: str
    signature: str
    doc: str  # its first sentence


def describe(definition: Definition, source: bytes | None) -> Symbol:
    return Symbol(
        definition.file.path,
        line_of_name(definition),
        line_span(definition)[1],
        qualified_name(definition),
        definition.kind,
        moniker(definition),
        signature(definition, source),
        summary(doc(definition, source)),
    )


def line_of_name(definition: Definition) -> int:
    return max(1, definition.line)


def line_span(definition: Definition) -> tuple[int, int]:
    """The first and last line, decorators included."""
    line_of = definition.file.line_of
    return max(1, line_of(definition.start)), max(1, line_of(max(definition.start, definition.end - 1)))


def decode(text: bytes) -> str:
    return text.decode("utf-8-sig", "replace")


def shorten(text: str, longest: int = LONGEST_LINE) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def signature(definition: Definition, source: bytes | None) -> str:
    """The declaration up to its body, on one line."""
    if source is None or not definition.index:
        return ""
    text = source[definition.head : min(definition.body, definition.head + 2000)]
    if definition.kind in VARIABLE_KINDS or not text.strip():
        text = source[definition.head : min(definition.end, definition.head + 2000)].partition(b"\n")[0]
    lines = [_without_remark(line.strip()) for line in text.splitlines()]
    words = decode(b" ".join(line for line in lines if comment_text(line) is None)).split()
    joined = " ".join(words).replace("( ", "(").replace(", )", ")").replace(" )", ")")
    return shorten(joined.removesuffix("=>").rstrip(" {:;=") or definition.name, 2 * LONGEST_LINE)


def _without_remark(line: bytes) -> bytes:
    for marker in (b" # ", b" // "):
        code = line.partition(marker)[0]
        if (
            code.rstrip().endswith((b",", b"(", b")", b":", b";", b"{"))
            and not code.count(b'"') % 2 + code.count(b"'") % 2
        ):
            line = code
    return line


def source_lines(facts: FileFacts, source: bytes | None, first: int, last: int) -> list[str]:
    """The lines first..last, counted from 1, without their endings."""
    starts = facts.line_starts
    if source is None or not 0 < first <= min(last, len(starts)):
        return []
    text = decode(source[starts[first - 1] : starts[last] if last < len(starts) else len(source)])
    return [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")]


def line_text(facts: FileFacts, source: bytes | None, at: int) -> str:
    """The line that holds a byte offset, trimmed; of a long line, the part around the offset."""
    line = facts.line_of(at)
    return clip("".join(source_lines(facts, source, line, line)), facts.column_of(at) - 1)


def clip(line: str, column: int) -> str:
    if len(line.strip()) > LONGEST_LINE and column > LONGEST_LINE // 2 + len(line) - len(line.lstrip()):
        line = "…" + line[column - LONGEST_LINE // 3 :]
    return shorten(line.strip())


def doc(definition: Definition, source: bytes | None) -> str:
    """The docstring that opens the body, or else the comment just above, without its markers."""
    if source is None:
        return ""
    if not definition.index:
        lines = _docstring(source, 0, len(source)) or _opening_comment(source)
    elif definition.kind in VARIABLE_KINDS:
        lines = _comment_above(source, definition.start)
    else:
        lines = _docstring(source, definition.body, definition.end) or _comment_above(source, definition.start)
    return decode(b"\n".join(line.strip() for line in lines)).strip()


def summary(text: str) -> str:
    """The first sentence of a doc."""
    paragraph = text.replace("<summary>", "").lstrip().partition("</summary>")[0].partition("\n\n")[0]
    words = " ".join(("\n" + paragraph).partition("\n@")[0].split())
    end = words.find(". ")
    while end >= 0 and words.endswith(("e.g", "i.e", "etc", " vs"), 0, end):
        end = words.find(". ", end + 1)
    return shorten(words if end < 0 else words[: end + 1])


def _docstring(source: bytes, start: int, end: int) -> list[bytes]:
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


def _comment_above(source: bytes, start: int) -> list[bytes]:
    line_start = source.rfind(b"\n", 0, start) + 1
    if source[line_start:start].strip(b" \t").endswith((b"{", b"(", b",", b";", b"}")):
        return []  # the comment belongs to whatever opens the line
    lines = [
        line.strip() for line in source[max(0, line_start - 8000) : line_start].removeprefix(BOM_UTF8).splitlines()
    ]
    while lines and lines[-1].startswith(_ANNOTATIONS) and not lines[-1].endswith((b";", b"}")):
        lines.pop()
    for opener, closer in _BLOCK_COMMENTS:
        if lines and lines[-1].endswith(closer):
            _, found, block = b"\n".join([b"", *lines])[: -len(closer)].rpartition(b"\n" + opener)
            return _block_text(block) if found and closer not in block else []
    comment = []
    while lines and (text := comment_text(lines.pop())) is not None:
        comment.append(text)
    return comment[::-1]


def _opening_comment(source: bytes) -> list[bytes]:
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
