import re

from tree_sitter import Node

from lodemap.languages.python.statements import visibility
from lodemap.languages.python.syntax import Python
from lodemap.syntax.facts import PRIVATE, Definition

_PROSE = re.compile(rb'''#.*|"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*\'''')
_HEAD = re.compile(rb"(?m)^[ \t]*(fn|def|struct|trait)[ \t]+(\w+)")
_VARIABLE = re.compile(rb"(?m)^[ \t]*((?:var|let|ref|alias|comptime)[ \t]+)\w")
_CONVENTION = re.compile(rb"[(,]\s*((?:inout|owned|borrowed|mut|read|out|var|deinit|ref(?: ?\[[^\]]*\])?) +)[\w*]")
_EFFECT = re.compile(rb"\b((?:raises|capturing|escaping)\b)[\w ]*(?:->|:)")
_TRANSFER = re.compile(rb"(\^)(?=[ \t]*[,)\]\r\n.])")
_ON_STATEMENT = re.compile(rb"(@\w+)\s+(?:if|for|while)\b")
_REFERENCE = re.compile(rb"->\s*(ref ?\[(?:[^\[\]]|\[[^\[\]]*\])*+\])")
_SPARE = re.compile(rb"\s|:(?=\r?\n)")
_BRACKET = re.compile(rb"[\[\]]")


class Mojo(Python):
    """Python, once `fn`, `struct`, `var` and the like are rewritten."""

    def repair(self, source: bytes) -> bytes:
        text = bytearray(source)
        code = _PROSE.sub(lambda found: b"\0" * len(found[0]), source)

        def replace(start: int, end: int, word: bytes = b"") -> None:
            text[start:end] = word.ljust(end - start)

        for pattern in (_CONVENTION, _EFFECT, _TRANSFER, _ON_STATEMENT, _REFERENCE):
            for found in pattern.finditer(code):
                replace(*found.span(1))
        for found in _VARIABLE.finditer(code):
            replace(*found.span(1), b"0;")  # keeps the line's indentation
        self._heads = {found.start(1): found for found in _HEAD.finditer(code)}
        for start, head in self._heads.items():
            replace(head.end(), _after_brackets(code, head.end()))
            # `def` is longer than `fn`. It takes a letter of the name, which `declare` gives back, or a later space.
            if head[1] == b"fn" and len(head[2]) > 1:
                replace(start, head.start(2) + 1, b"def")
            elif head[1] == b"fn" and (spare := _SPARE.search(text, head.end())):
                text[start : spare.end()] = b"def" + text[head.end(1) : spare.start()]
            elif head[1] in (b"struct", b"trait"):
                replace(*head.span(1), b"class")
        return bytes(text)

    def declare(
        self, name: str, at: int, kind: str, node: Node, body: Node | None = None, flags: int = 0
    ) -> Definition:
        if head := self._heads.get(node.start_byte):
            name, at = head[2].decode(), head.start(2)
            flags = flags & ~PRIVATE | visibility(name)
        return super().declare(name, at, kind, node, body, flags)

    def lower_file(self) -> None:
        super().lower_file()
        for definition in self.definitions:
            if definition.kind == "class" and (head := self._heads.get(definition.head)):
                definition.kind = head[1].decode()


def _after_brackets(code: bytes, start: int) -> int:
    """The end of the compile-time parameters that follow a name, if any do."""
    depth = 0
    for bracket in _BRACKET.finditer(code, start) if code.startswith(b"[", start) else ():
        depth += 1 if bracket[0] == b"[" else -1
        if not depth:
            return bracket.end()
    return start
