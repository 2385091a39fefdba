"""Lowers the types in JSDoc comments, which no grammar reads."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from lodemap.languages.ecmascript.annotations import ARRAY, KEYWORD_TYPES, Types
from lodemap.languages.ecmascript.names import DEFAULT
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
from lodemap.syntax.facts import ALIAS, DEFINITION, EVERYWHERE, HIDDEN, Parameter

_WORD = rb"[\w$\x80-\xff]+"
_WORDS = re.compile(_WORD + rb"(?:, *" + _WORD + rb")*")
_BRACE = re.compile(rb"[{}]")
_CODE = re.compile(rb"\S")
_DEFINING = re.compile(rb"@(?:typedef|callback|import)\s")
_SUBJECT = re.compile(rb"[\s*]*?\[?(" + _WORD + rb"(?:\." + _WORD + rb")*)")
_TAG = re.compile(rb"@(?<=[\s*]@)(\w+)[ \t]*(?:\{([^{}]*)\})?(?:" + _SUBJECT.pattern + rb")?")
_WHOLE_IMPORT = re.compile(rb"""import\(['"]([^'"]*)['"]\)(?:\.(\w+))?""")
_TOKEN = re.compile(rb"\n[ \t]*\*|(" + _WORD + rb"""|"[^"]*"|'[^']*'|=>|\.\.\.|\S)""")
_IMPORT = re.compile(rb"""@import\s([^'"@]*)from\s*['"]([^'"\n]*)""")
_IMPORTED = re.compile(rb"(\{)|(\*|" + _WORD + rb")(?:\s+as\s+(" + _WORD + rb"))?")
_SYNONYMS = {b"arg": b"param", b"argument": b"param", b"return": b"returns", b"prop": b"property"}
_CLOSERS = {b"(": b")", b"[": b"]", b"<": b">", b"{": b"}"}
_VAGUE = {b"Object": UNKNOWN, b"Function": UNKNOWN, b"String": KEYWORD_TYPES[b"string"], b"array": ARRAY}

Token = tuple[bytes, int]


class Tag(NamedTuple):
    name: bytes
    start: int  # of the type between the braces
    end: int
    subject: str  # the word after the type
    at: int


class JsDoc(Types):
    docs: dict[int, tuple[int, int]]  # the span of each doc comment with a type, by the position of the code after it
    defines_types: bool

    def reset(self) -> None:
        super().reset()
        self.docs, self.defines_types = {}, False
        source = self.source
        start = -1 if self.is_typed else source.find(b"/**")
        while start >= 0 and (end := source.find(b"*/", start + 2)) >= 0:
            if _DEFINING.search(source, start, end):
                self.defines_types = True
            elif source.find(b"@", start, end) >= 0 and (code := _CODE.search(source, end + 2)):
                self.docs[code.start()] = (start, end)
            start = source.find(b"/**", end)

    def tags_before(self, start: int) -> list[Tag]:
        return self._tags(*self.docs[start]) if start in self.docs else []

    def documented(self, tags: list[Tag], name: bytes, subject: str | None = None) -> Expr | None:
        """The type that a tag gives, if it says anything."""
        for tag in tags:
            if tag.name == name and subject in (None, tag.subject):
                declared = self._type_of(tag)
                return None if declared is UNKNOWN else declared
        return None

    def documented_parameter(self, tags: list[Tag], name: str, position: int) -> Expr | None:
        """Its type, which may be spelt out as `@param {T} name.member`."""
        parameters = [tag for tag in tags if tag.name == b"param"]
        if not name:  # a pattern has no name to go by
            name = "".join([tag.subject for tag in parameters if "." not in tag.subject][position : position + 1])
        inner = [tag for tag in parameters if name and tag.subject.rpartition(".")[0] == name]
        if not inner:
            return self.documented(parameters, b"param", name)
        skipped = len(name.encode()) + 1
        members = [((tag.subject.encode()[skipped:], tag.at + skipped), self._type_of(tag)) for tag in inner]
        return self._object_type(inner[0].at, members)

    def documented_type(self, start: int) -> Expr | None:
        return self.documented(self.tags_before(start), b"type") if start in self.docs else None

    def declare_templates(self, tags: list[Tag]) -> None:
        for tag in tags:
            if tag.name == b"template":
                self.variables = dict(self.variables)
                listed = _WORDS.match(self.source, tag.at)
                for found in _TOKEN.finditer(listed[0].replace(b",", b" ")) if listed else ():
                    variable = self.type_variable(tag.at + found.start(), tag.at + found.end())
                    variable.type = self.documented([tag], b"template")
                    self.scope.type_parameters += ((DEFINED, variable.index),)

    def lower_comment(self, node: Node) -> Expr:
        """Define the types that a comment declares or imports."""
        source, start, end = self.source, node.start_byte, node.end_byte
        if not self.defines_types or not source.startswith(b"/**", start):
            return UNKNOWN
        for found in _IMPORT.finditer(source, start, end):
            self._import(found)
        if source.find(b"@typedef", start, end) >= 0 or source.find(b"@callback", start, end) >= 0:
            tags = self._tags(start, end - 2)
            heads = [i for i, tag in enumerate(tags) if tag.name in (b"typedef", b"callback") and tag.subject]
            for first, last in zip(heads, [*heads[1:], len(tags)], strict=False):
                self._typedef(node, tags[first], tags[first + 1 : last], tags)
        return UNKNOWN

    def _import(self, found: re.Match[bytes]) -> None:
        module, in_braces = found[2].decode("utf-8", "replace"), False
        for item in _IMPORTED.finditer(self.source, *found.span(1)):
            in_braces |= bool(item[1])
            if item[2] and (item[2] != b"*" or item[3]):
                name = "" if item[2] == b"*" else item[2].decode("utf-8", "replace") if in_braces else DEFAULT
                imported = self.imported(module, name, item.start())
                self.bind(
                    (item[3] or item[2]).decode("utf-8", "replace"), (ALIAS, 0, EVERYWHERE, imported), self.module
                )

    def _typedef(self, node: Node, head: Tag, details: list[Tag], tags: list[Tag]) -> None:
        outer, place = self.variables, self.enter(self.module)
        properties = [tag for tag in details if tag.name == b"property" and tag.subject and "." not in tag.subject]
        definition = self.declare(head.subject, head.at, "interface" if properties else "type", node)
        definition.head, definition.body = (
            self.source.rfind(b"@" + head.name, 0, head.at),
            head.at + len(head.subject.encode()),
        )
        self.introduce(definition.name, DEFINITION, definition.index)
        self.enter(definition)
        self.declare_templates(tags)
        for tag in properties:
            self._field(tag.subject, tag.at, self._type_of(tag))
        if head.name == b"callback":
            taken: list[Parameter] = [
                (tag.subject, self._type_of(tag), None, 0) for tag in details if tag.name == b"param"
            ]
            definition.type = self._function_type(head.at, taken, self.documented(details, b"returns"))
        elif not properties:
            definition.type = self._type_of(head)
        self.leave(place)
        self.variables = outer

    def _tags(self, start: int, end: int) -> list[Tag]:
        source, tags = self.source, []
        for found in _TAG.finditer(source, start, end):
            (first, last), subject, at = found.span(2), found[3], found.start(3)
            if source.startswith(b"{", found.end()) and not subject:  # its type has braces of its own
                first = found.end() + 1
                last = _closing_brace(source, first, end)
                word = _SUBJECT.match(source, last + 1, end)
                subject, at = (word[1], word.start(1)) if word else (None, last)
            name = _SYNONYMS.get(found[1], found[1])
            tags.append(tuple.__new__(Tag, (name, first, last, self.words[subject or b""], at)))
        return tags

    def _type_of(self, tag: Tag) -> Expr:
        _, start, end, _, _ = tag
        text = self.source[start:end] if start >= 0 else b"*"
        if text.isalpha() and text != b"function":
            return self._worded(text, start, [(b"", end)])
        if module := _WHOLE_IMPORT.fullmatch(text):
            named = self.imported(self.words[module[1]], "", start + module.start(1))
            return (
                self.use((TYPE_MEMBER, self.words[module[2]], start + module.start(2), named)) if module[2] else named
            )
        tokens = [(found[1], found.start()) for found in _TOKEN.finditer(self.source, start, end) if found[1]]
        return self._union([(b"", end), *reversed(tokens)])

    # A parser over a stack of tokens, whose bottom is an empty token that is never taken.

    def _union(self, tokens: list[Token]) -> Expr:
        members = [self._operand(tokens)]
        while _take(tokens, b"|") or _take(tokens, b"&"):
            members.append(self._operand(tokens))
        return union([member for member in members if member is not NOTHING])

    def _operand(self, tokens: list[Token]) -> Expr:
        while tokens[-1][0] in (b"?", b"!", b"...", b"|", b"readonly"):
            tokens.pop()
        operand = self._primary(tokens)
        while True:
            if _take(tokens, b"."):
                if tokens[-1][0] not in (b"<", b""):
                    name, at = tokens.pop()
                    operand = self.use((TYPE_MEMBER, name.decode("utf-8", "replace"), at, operand))
            elif tokens[-1][0] == b"<":
                arguments = tuple([item for _, item in self._listed(tokens)])
                operand = (GENERIC, (BUILTIN, "Record") if operand is UNKNOWN else operand, arguments)
            elif tokens[-1][0] == b"[":
                operand = UNKNOWN if self._listed(tokens) else (GENERIC, ARRAY, (operand,))
            elif not (_take(tokens, b"=") or _take(tokens, b"?") or _take(tokens, b"!")):
                return operand

    def _primary(self, tokens: list[Token]) -> Expr:
        word, at = tokens[-1]
        if word == b"function":
            tokens.pop()
        if tokens[-1][0] == b"(":
            listed = self._listed(tokens)
            if _take(tokens, b"=>") or (word == b"function" and _take(tokens, b":")):
                return self._function_type(at, [("", t, None, 0) for _, t in listed], self._union(tokens))
            if word == b"function":
                return self._function_type(at, [("", t, None, 0) for _, t in listed], None)
            return listed[0][1] if listed else UNKNOWN
        if word == b"[":
            return (TUPLE, tuple([item for _, item in self._listed(tokens)]))
        if word == b"{":
            return self._object_type(at, self._listed(tokens))
        if word in (b"", b"function", b",", *_CLOSERS.values()):
            return UNKNOWN
        tokens.pop()
        return self._worded(word, at, tokens)

    def _worded(self, word: bytes, at: int, tokens: list[Token]) -> Expr:
        if word == b"import" and len(tokens) > 3 and tokens[-1][0] == b"(":
            _, (module, at), _ = tokens.pop(), tokens.pop(), tokens.pop()
            return self.imported(module[1:-1].decode("utf-8", "replace"), "", at)
        if word == b"typeof" and tokens[-1][0] not in (b"", b"import"):
            name, at = tokens.pop()
            return (TYPE_OF, self.use((NAME, name.decode("utf-8", "replace"), at, self.scope.index)))
        if word == b"this":
            return (SELF_TYPE, self.scope.index)
        if _take(tokens, b"is"):
            return (SPECIAL, "is", (word.decode("utf-8", "replace"), self._union(tokens)))
        if not (word.isalpha() or self.words[word].replace("$", "_").isidentifier()):
            return KEYWORD_TYPES[b"string"] if word[:1] in b"'\"" else UNKNOWN
        return _VAGUE.get(word) or self.type_called(word, at)

    def _listed(self, tokens: list[Token]) -> list[tuple[Token | None, Expr]]:
        """The types between brackets, each with its label if it has one."""
        closer, items = _CLOSERS[tokens.pop()[0]], []
        while tokens[-1][0] and not _take(tokens, closer):
            left, label = len(tokens), None
            _take(tokens, b"...")
            ahead = [token for token, _ in tokens[-3:-1]]
            if ahead[-1:] == [b":"] or ahead == [b":", b"?"]:
                label = tokens.pop()
                _take(tokens, b"?")
                tokens.pop()
            items.append((label, self._union(tokens)))
            if not (_take(tokens, b",") or _take(tokens, b";")) and len(tokens) == left:
                tokens.pop()
        return items

    def _field(self, name: str, at: int, declared: Expr) -> None:
        field = self.declare_word(name, at, "field", 0)
        field.type = declared
        self.introduce(name, DEFINITION, field.index)

    def _function_type(self, at: int, parameters: list[Parameter], result: Expr | None) -> Expr:
        function = self.declare_word("", at, "function", HIDDEN)
        function.parameters, function.type = tuple(parameters), result
        return (DEFINED, function.index)

    def _object_type(self, at: int, members: Sequence[tuple[Token | None, Expr]]) -> Expr:
        shape = self.declare_word("", at, "interface", HIDDEN)
        shape.type_parameters = tuple(self.variables.values())
        place = self.enter(shape)
        for label, declared in members:
            if label:
                self._field(label[0].decode("utf-8", "replace"), label[1], declared)
        self.leave(place)
        return (DEFINED, shape.index)


def _closing_brace(source: bytes, start: int, end: int) -> int:
    depth = 1
    for brace in _BRACE.finditer(source, start, end):
        depth += 1 if brace[0] == b"{" else -1
        if not depth:
            return brace.start()
    return start


def _take(tokens: list[Token], wanted: bytes) -> bool:
    return tokens[-1][0] == wanted and bool(tokens.pop())
