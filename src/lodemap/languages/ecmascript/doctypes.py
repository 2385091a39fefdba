"""Lowers the types that stand between the braces of JSDoc tags, which no grammar reads."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lodemap.languages.ecmascript.annotations import ARRAY, KEYWORD_TYPES, Types
from lodemap.languages.ecmascript.names import WHOLE_MODULE
from lodemap.syntax.expressions import (
    BUILTIN,
    DEFINED,
    GENERIC,
    NAME,
    NOTHING,
    SELF_TYPE,
    SPECIAL,
    TUPLE,
    TYPE_MEMBER,
    TYPE_OF,
    UNKNOWN,
    Expr,
    union,
)
from lodemap.syntax.facts import DEFINITION, HIDDEN, Parameter

WORD = rb"[\w$\x80-\xff]+"

_TOKEN = re.compile(rb"\n[ \t]*\*|(" + WORD + rb"""|"[^"]*"|'[^']*'|=>|\.\.\.|\S)""")
_WHOLE_IMPORT = re.compile(rb"""import\(['"]([^'"]*)['"]\)(?:\.(\w+))?""")
_CLOSERS = {b"(": b")", b"[": b"]", b"<": b">", b"{": b"}"}
_SUFFIXES = frozenset({b".", b"<", b"[", b"=", b"?", b"!"})
_VAGUE = {b"Object": UNKNOWN, b"Function": UNKNOWN, b"String": KEYWORD_TYPES[b"string"], b"array": ARRAY}
_RESERVED = frozenset({b"function", b"this", b"import", b"typeof"})

Token = tuple[bytes, int]


class DocTypes(Types):
    """A parser over a stack of tokens, whose bottom is an empty token that is never taken."""

    def type_between(self, start: int, end: int) -> Expr:
        text = self.source[start:end].removesuffix(b"=")
        if text.isalpha() and text not in _RESERVED:
            return _VAGUE.get(text) or self.type_called(text, start)
        if module := _WHOLE_IMPORT.fullmatch(self.source, start, end):
            named = self.imported(self.words[module[1]], WHOLE_MODULE, module.start(1))
            return self.use((TYPE_MEMBER, self.words[module[2]], module.start(2), named)) if module[2] else named
        tokens = [(found[1], found.start()) for found in _TOKEN.finditer(self.source, start, end) if found[1]]
        return self._union([(b"", end), *reversed(tokens)])

    def _union(self, tokens: list[Token]) -> Expr:
        members = [self._operand(tokens)]
        while tokens[-1][0] in (b"|", b"&"):
            tokens.pop()
            members.append(self._operand(tokens))
        return members[0] if len(members) == 1 else union([member for member in members if member is not NOTHING])

    def _operand(self, tokens: list[Token]) -> Expr:
        while tokens[-1][0] in (b"?", b"!", b"...", b"|", b"readonly"):
            tokens.pop()
        operand = self._primary(tokens)
        while (suffix := tokens[-1][0]) in _SUFFIXES:
            if suffix == b"<":
                arguments = tuple([item for _, item in self._listed(tokens)])
                operand = (GENERIC, (BUILTIN, "Record") if operand is UNKNOWN else operand, arguments)
            elif suffix == b"[":
                operand = UNKNOWN if self._listed(tokens) else (GENERIC, ARRAY, (operand,))
            else:
                tokens.pop()
                if suffix == b"." and tokens[-1][0] not in (b"<", b""):
                    name, at = tokens.pop()
                    operand = self.use((TYPE_MEMBER, self.words[name], at, operand))
        return operand

    def _primary(self, tokens: list[Token]) -> Expr:
        word, at = tokens[-1]
        if word.isalpha() and word != b"function":
            return self._worded(*tokens.pop(), tokens)
        if word == b"function":
            tokens.pop()
        if tokens[-1][0] == b"(":
            listed = self._listed(tokens)
            if _take(tokens, b"=>") or (word == b"function" and _take(tokens, b":")):
                return self.function_type(at, [("", t, None, 0) for _, t in listed], self._union(tokens))
            if word == b"function":
                return self.function_type(at, [("", t, None, 0) for _, t in listed], None)
            return listed[0][1] if listed else UNKNOWN
        if word == b"[":
            return (TUPLE, tuple([item for _, item in self._listed(tokens)]))
        if word == b"{":
            return self.object_type(at, self._listed(tokens))
        if word in (b"", b"function", b",", *_CLOSERS.values()):
            return UNKNOWN
        tokens.pop()
        return self._worded(word, at, tokens)

    def _worded(self, word: bytes, at: int, tokens: list[Token]) -> Expr:
        if word == b"import" and len(tokens) > 3 and tokens[-1][0] == b"(":
            _, (module, at), _ = tokens.pop(), tokens.pop(), tokens.pop()
            return self.imported(self.words[module[1:-1]], WHOLE_MODULE, at)
        if word == b"typeof" and tokens[-1][0] not in (b"", b"import"):
            name, at = tokens.pop()
            return (TYPE_OF, self.use((NAME, self.words[name], at, self.scope.index)))
        if word == b"this":
            return (SELF_TYPE, self.scope.index)
        if _take(tokens, b"is"):
            return (SPECIAL, "is", (self.words[word], self._union(tokens)))
        if not (word.isalpha() or self.words[word].replace("$", "_").isidentifier()):
            return KEYWORD_TYPES[b"string"] if word[:1] in b"'\"" else UNKNOWN
        return _VAGUE.get(word) or self.type_called(word, at)

    def _listed(self, tokens: list[Token]) -> list[tuple[Token | None, Expr]]:
        """The types between brackets, each with its label if it has one."""
        closer, items = _CLOSERS[tokens.pop()[0]], []
        while tokens[-1][0] and not _take(tokens, closer):
            left, label = len(tokens), None
            _take(tokens, b"...")
            if _is_labelled(tokens):
                label = tokens.pop()
                _take(tokens, b"?")
                tokens.pop()
            items.append((label, self._union(tokens)))
            if not (_take(tokens, b",") or _take(tokens, b";")) and len(tokens) == left:
                tokens.pop()
        return items

    def add_field(self, name: str, at: int, declared: Expr) -> None:
        field = self.declare_word(name, at, "field", 0)
        field.type = declared
        self.introduce(name, DEFINITION, field.index)

    def function_type(self, at: int, parameters: list[Parameter], result: Expr | None) -> Expr:
        function = self.declare_word("", at, "function", HIDDEN)
        function.parameters, function.type = tuple(parameters), result
        return (DEFINED, function.index)

    def object_type(self, at: int, members: Sequence[tuple[Token | None, Expr]]) -> Expr:
        shape = self.declare_word("", at, "interface", HIDDEN)
        shape.type_parameters = tuple(self.variables.values())
        place = self.enter(shape)
        for label, declared in members:
            if label:
                self.add_field(self.words[label[0]], label[1], declared)
        self.leave(place)
        return (DEFINED, shape.index)


def _is_labelled(tokens: list[Token]) -> bool:
    """Whether `name:` or `name?:` comes next."""
    second = tokens[-2][0] if len(tokens) > 2 else b""
    return second == b":" or (second == b"?" and tokens[-3][0] == b":")


def _take(tokens: list[Token], wanted: bytes) -> bool:
    return tokens[-1][0] == wanted and bool(tokens.pop())
