"""Rewrites Dart 3.13's short forms of classes and constructors, which the grammar lacks. Bytes keep their offsets."""

import re
from typing import Final, NamedTuple

from lodemap.languages.dart.repair import TYPE_ARGUMENTS

_KEYWORDS: Final = rb"(?m)^(?:(?:abstract|base|final|interface|sealed|mixin)[ ])*"
_PRIMARY: Final = re.compile(
    _KEYWORDS + rb"(?:class|enum)\s+(const\s+)?([\w$]+)(?:" + TYPE_ARGUMENTS + rb")?(\.[\w$]+)?(?=\()"
)
_WITHOUT_BODY: Final = re.compile(_KEYWORDS + rb"(?:class|mixin|extension)\s[^;{}=/'\"]*;(?=\s|\Z)")
_NEW: Final = re.compile(rb"(?m)^[ \t]+(?:const |external )*(new)(?:( )(?=(?:_*[a-z][\w$]*|_+)\()|(?= ?\())")
_UNNAMED_FACTORY: Final = re.compile(rb"(?m)^[ \t]{2}([ \t]*(?:const |external )*factory)(?= ?\()")
_PRIMARY_BODY: Final = re.compile(rb"(?m)^[ \t]+(this)(?=\s*[:{])")
_TOKEN: Final = re.compile(rb"""//.*|/\*(?s:.*?)\*/|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|[()]""")


class Primary(NamedTuple):
    """The offsets of `.name(parameters)` in a class's head."""

    start: int
    opening: int
    end: int


class Concise:
    def __init__(self, source: bytes) -> None:
        self.primaries: dict[int, Primary] = {}  # by the start of the class's name
        self.class_names: set[int] = set()  # the starts of the words that now stand for a constructor's class
        self.primary_bodies: set[int] = set()  # the starts of `this : ... { ... }`
        self._text = bytearray(source)
        for head in _PRIMARY.finditer(source):
            self._hide_primary(source, head)
        for empty in _WITHOUT_BODY.finditer(bytes(self._text)):
            self._text[empty.end() - 1 : empty.end() + 1] = b"{}"
        for new in _NEW.finditer(source) if b"new" in source else ():
            self._text[new.start(1) : new.end()] = b"New." if new[2] else b"New"
            self.class_names.add(new.start(1))
        for factory in _UNNAMED_FACTORY.finditer(source) if b"factory" in source else ():
            self._text[factory.start() : factory.end()] = factory[1] + b" F"  # the indentation makes room
            self.class_names.add(factory.end() - 1)
        for body in _PRIMARY_BODY.finditer(source) if self.primaries else ():
            self._text[body.start(1) : body.end()] = b"T() "
            self.primary_bodies.add(body.start(1))
        self.text = bytes(self._text)

    def _hide_primary(self, source: bytes, head: re.Match[bytes]) -> None:
        depth = 0
        for token in _TOKEN.finditer(source, head.end()):
            depth += (token[0] == b"(") - (token[0] == b")")
            if not depth:
                primary = self.primaries[head.start(2)] = Primary(
                    head.end() - len(head[3] or b""), head.end(), token.end()
                )
                for start, end in ((primary.start, primary.end), head.span(1) if head[1] else (0, 0)):
                    self._text[start:end] = b" " * (end - start)
                return
