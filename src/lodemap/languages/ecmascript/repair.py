"""Rewrites what the grammars misread, keeping every offset. Only the parser sees the result."""

import re

# A generic call signature on a line of its own. Without a semicolon before it, `<` continues the line above.
_GENERIC_SIGNATURE = re.compile(rb"\n[ \t]+<(?=\r?\n|[\w$][^\n]*(?:>\(|[<{(]\r?\n))")
_PLAIN_SIGNATURE = re.compile(rb"\n[ \t]+<(?=\w+(?:,| extends |>\(\w+\??:)[^\n]*\): )")  # unlike any JSX tag
# Each opens with plain text, which is much the quickest to search for.
_VARIANCE = [
    re.compile(rb"in (?<=[<\s]in )(?=(?:out )?[A-Z_][\w$]*\s*(?:[,>=]|extends ))"),
    re.compile(rb"out (?<=[<\s]out )(?=[A-Z_][\w$]*\s*(?:[,>=]|extends ))"),
]
_ESCAPE = re.compile(rb"\\[\\`]")
_IMPORT_TYPE = re.compile(rb"""import\(['"][^'"\n]+['"]\)(?=\.(?!then\b)[\w$.]+[<\[]|>\()""")
_SPECIFIERS = re.compile(rb"port\s*\{[^{}]*\bas\b[^{}]*\}")
_FIRST_LETTER = re.compile(rb"(?<=[\s{,])(?!as\b)[a-z]")
_ENDS_A_TYPE = re.compile(rb"""[\w$\])}"'`]|(?<!=)>""")
_LONGEST_LINE = 500  # that is read whole
_TAKES_AN_OPERAND = (b"return", b"default", b"yield", b"await", b"async", b"new", b"extends")


def repair_typescript(source: bytes, has_jsx: bool) -> bytes:
    source = source.replace(b"export type *", b"export      *")
    source = source.replace(b"!.", b" .")  # in `a < b!.c`, the `!` would take all of `a < b`
    source = _IMPORT_TYPE.sub(lambda found: b"_" * len(found[0]), source)
    if b"\\`" in source:  # an escaped backtick ends a template literal type
        source = _ESCAPE.sub(b"  ", source)
    repaired = bytearray(source)
    for found in (_PLAIN_SIGNATURE if has_jsx else _GENERIC_SIGNATURE).finditer(source):
        end = _end_of_code(source, found.start())
        if end and _ENDS_A_TYPE.match(source, end - 1) and not source.endswith(_TAKES_AN_OPERAND, 0, end):
            repaired[found.end() - 2] = ord(";")
    for pattern in _VARIANCE:
        for found in pattern.finditer(source):
            if source.endswith((b"<", b",", b" in", b"<in"), 0, _end_of_code(source, found.start())):
                repaired[found.start() : found.end()] = b" " * len(found[0])
    return bytes(repaired)


def repair_javascript(source: bytes) -> bytes:
    """A reserved word can be exported, as in `export { check as if }`."""
    return _SPECIFIERS.sub(lambda found: _FIRST_LETTER.sub(b"_", found[0]), source)


def _end_of_code(source: bytes, end: int) -> int:
    """Where the last token before a position ends, blanks and comments aside."""
    while end > 0:
        near = max(end - _LONGEST_LINE, 0)
        start = max(source.rfind(b"\n", near, end) + 1, near)
        line = source[start:end].rstrip()
        if line.endswith(b"*/"):
            end = source.rfind(b"/*", 0, start + len(line) - 2)
        elif code := (b" " + line).partition(b" //")[0].partition(b"\t//")[0].rstrip()[1:]:
            return start + len(code)
        else:
            end = start - 1
    return 0
