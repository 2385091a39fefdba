"""Reads the tags of JSDoc comments, and lowers the types that they declare."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from lodemap.languages.ecmascript.doctypes import WORD, DocTypes
from lodemap.languages.ecmascript.names import DEFAULT, WHOLE_MODULE
from lodemap.syntax.expressions import DEFINED, UNKNOWN, Expr
from lodemap.syntax.facts import ALIAS, DEFINITION, EVERYWHERE, Definition, Parameter

_WORDS = re.compile(WORD + rb"(?:, *" + WORD + rb")*")
_BRACE = re.compile(rb"[{}]")
_CODE = re.compile(rb"\S")
_DEFINING = re.compile(rb"@(?:typedef|callback|import)\s")
_LONE_TYPEDEF = re.compile(rb"/\*\* @typedef \{([^{}]*)\} (\w+) \*/")
_SUBJECT = re.compile(rb"[\s*]*?\[?(" + WORD + rb"(?:\." + WORD + rb")*)")
_TAG = re.compile(rb"@(?<=[\s*]@)(\w+)[ \t]*(?:\{([^{}]*)\})?(?:" + _SUBJECT.pattern + rb")?")
_IMPORT = re.compile(rb"""@import\s([^'"@]*)from\s*['"]([^'"\n]*)""")
_IMPORTED = re.compile(rb"(\{)|(\*|" + WORD + rb")(?:\s+as\s+(" + WORD + rb"))?")
_SYNONYMS = {b"arg": b"param", b"argument": b"param", b"return": b"returns", b"prop": b"property"}


class Tag(NamedTuple):
    name: bytes
    start: int  # of the type between the braces
    end: int
    subject: str  # the word after the type
    at: int


class JsDoc(DocTypes):
    docs: dict[int, tuple[int, int]]  # the span of each doc comment with a type, by the position of the code after it
    defining: set[int]  # the end of each doc comment that declares or imports a type

    def reset(self) -> None:
        super().reset()
        self.docs, self.defining = {}, set()
        source = self.source
        start = -1 if self.is_typed else source.find(b"/**")
        while start >= 0 and (end := source.find(b"*/", start + 2)) >= 0:
            if _DEFINING.search(source, start, end):
                self.defining.add(end + 2)
            elif source.find(b"@", start, end) >= 0 and (code := _CODE.search(source, end + 2)):
                self.docs[code.start()] = (start, end)
            start = source.find(b"/**", end)

    def tags_before(self, start: int) -> list[Tag]:
        return self._tags(*self.docs[start]) if start in self.docs else []

    def documented(self, tags: list[Tag], name: bytes) -> Expr | None:
        """The type that a tag gives, if it says anything."""
        for tag in tags:
            if tag.name == name:
                return self.documented_by(tag)
        return None

    def documented_by(self, tag: Tag) -> Expr | None:
        declared = self._type_of(tag)
        return None if declared is UNKNOWN else declared

    def documented_parameter(self, tags: list[Tag], name: str, position: int) -> Expr | None:
        """Its type, which may be spelt out as `@param {T} name.member`."""
        if not name:  # a pattern has no name to go by
            named = [tag.subject for tag in tags if tag.name == b"param" and "." not in tag.subject]
            name = named[position] if position < len(named) else ""
        own, inner = None, []
        for tag in tags:
            subject = tag.subject
            if subject == name:
                own = own or (tag if tag.name == b"param" else None)
            elif "." in subject and tag.name == b"param" and subject.rpartition(".")[0] == name:
                inner.append(tag)
        if not inner:
            return own and self.documented_by(own)
        skipped = len(name.encode()) + 1
        members = [((tag.subject.encode()[skipped:], tag.at + skipped), self._type_of(tag)) for tag in inner]
        return self.object_type(inner[0].at, members)

    def documented_type(self, start: int) -> Expr | None:
        return self.documented(self.tags_before(start), b"type") if start in self.docs else None

    def declare_templates(self, tags: list[Tag]) -> None:
        for tag in tags:
            if tag.name == b"template":
                self.variables = dict(self.variables)
                listed = _WORDS.match(self.source, tag.at)
                for found in re.finditer(WORD, listed[0]) if listed else ():
                    variable = self.type_variable(tag.at + found.start(), tag.at + found.end())
                    variable.type = self.documented_by(tag)
                    self.scope.type_parameters += ((DEFINED, variable.index),)

    def lower_comment(self, node: Node) -> Expr:
        """Define the types that a comment declares or imports."""
        if node.end_byte not in self.defining:
            return UNKNOWN
        source, start, end = self.source, node.start_byte, node.end_byte
        if lone := _LONE_TYPEDEF.fullmatch(source, start, end):  # by far the commonest
            place = self.enter(self.module)
            alias = self._open_typedef(node, "type", self.words[lone[2]], lone.start(2), start + len(b"/** "))
            alias.type = self.type_between(*lone.span(1))
            self.leave(place)
        elif source.startswith(b"/**", start):
            for found in _IMPORT.finditer(source, start, end):
                self._import(found)
            tags = self._tags(start, end - 2)
            heads = [i for i, tag in enumerate(tags) if tag.name in (b"typedef", b"callback") and tag.subject]
            for first, last in pairwise([*heads, len(tags)]):
                self._typedef(node, tags[first], tags[first + 1 : last], tags)
        return UNKNOWN

    def _import(self, found: re.Match[bytes]) -> None:
        module, in_braces = self.words[found[2]], False
        for item in _IMPORTED.finditer(self.source, *found.span(1)):
            brace, original, renamed = item.groups()
            in_braces |= bool(brace)
            if original and (original != b"*" or renamed):
                name = WHOLE_MODULE if original == b"*" else self.words[original] if in_braces else DEFAULT
                imported = self.imported(module, name, item.start())
                self.bind(self.words[renamed or original], (ALIAS, 0, EVERYWHERE, imported), self.module)

    def _open_typedef(self, comment: Node, kind: str, name: str, at: int, head: int) -> Definition:
        definition = self.declare(name, at, kind, comment)
        definition.head, definition.body = head, at + len(name.encode())
        self.introduce(name, DEFINITION, definition.index)
        self.scope = definition
        return definition

    def _typedef(self, node: Node, head: Tag, details: list[Tag], tags: list[Tag]) -> None:
        outer, place = self.variables, self.enter(self.module)
        properties = [tag for tag in details if tag.name == b"property" and tag.subject and "." not in tag.subject]
        kind, start = "interface" if properties else "type", self.source.rfind(b"@" + head.name, 0, head.at)
        definition = self._open_typedef(node, kind, head.subject, head.at, start)
        self.declare_templates(tags)
        for tag in properties:
            self.add_field(tag.subject, tag.at, self._type_of(tag))
        if head.name == b"callback":
            taken: list[Parameter] = [
                (tag.subject, self._type_of(tag), None, 0) for tag in details if tag.name == b"param"
            ]
            definition.type = self.function_type(head.at, taken, self.documented(details, b"returns"))
        elif not properties:
            definition.type = self._type_of(head)
        self.leave(place)
        self.variables = outer

    def _tags(self, start: int, end: int) -> list[Tag]:
        source, words, tags = self.source, self.words, []
        for found in _TAG.finditer(source, start, end):
            name, _, subject = found.groups()
            (_, after), _, (first, last), (at, _) = found.regs
            if not subject and source.startswith(b"{", after):  # its type has braces of its own
                first = after + 1
                last = _closing_brace(source, first, end)
                word = _SUBJECT.match(source, last + 1, end)
                subject, at = (word[1], word.start(1)) if word else (None, last)
            tags.append(tuple.__new__(Tag, (_SYNONYMS.get(name, name), first, last, words[subject or b""], at)))
        return tags

    def _type_of(self, tag: Tag) -> Expr:
        return UNKNOWN if tag.start < 0 else self.type_between(tag.start, tag.end)


def _closing_brace(source: bytes, start: int, end: int) -> int:
    depth = 1
    for brace in _BRACE.finditer(source, start, end):
        depth += 1 if brace[0] == b"{" else -1
        if not depth:
            return brace.start()
    return start
