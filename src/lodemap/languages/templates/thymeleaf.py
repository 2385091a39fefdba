"""Scans Thymeleaf's attributes. Spring's expression language is near enough to Jinja's for the same reader."""

from __future__ import annotations

import re
from typing import Final

from lodemap.languages.configs.keys import TRANSLATION
from lodemap.languages.templates.forms import TEMPLATE, all_in_sight, passed_variable
from lodemap.languages.templates.jinja_expressions import SPRING, Operands, Token, tokens_in
from lodemap.languages.templates.markup import (
    UNCLOSED,
    Attribute,
    Element,
    attributes_at,
    closing_of,
    elements_in,
    without_comments,
)
from lodemap.languages.templates.scraps import TOO_DEEP
from lodemap.syntax.builder import Builder
from lodemap.syntax.expressions import EXTERNAL, NAME, PROTOCOL, UNKNOWN, Expr
from lodemap.syntax.facts import EVERYWHERE, LOCAL
from lodemap.syntax.joins import use_key

_PROCESSOR: Final = re.compile(r"(?:th:|data-th-|layout:)(.+)")
_EXPRESSION: Final = re.compile(rb"[$*]\{|#\{\s*([\w.-]++)(?=\s*[(}])|~\{\s*([\w/.-]++)(?=\s*[:(}])")
_BARE_FRAGMENT: Final = re.compile(rb"\s*([\w/.-]++)\s*(?:::|\Z)")
_INLINED: Final = re.compile(rb"\[[\[(]([^\n\[\]]{0,200}?[$*#]\{(?:(?!\[\[)[^\n])*?)[\])]\]")
_TEXTUAL_TAG: Final = re.compile(rb"\[#(?:th:block)?(?=\s)|\[/(?:th:block)?\]")  # as in inlined JavaScript
_PREPROCESSED: Final = re.compile(rb"[^{}]*?__[$*#]\{")  # then only the expression inside it can be read
_LOOP: Final = re.compile(rb"\s*(\w++)\s*(?:,\s*(\w++)\s*)?:")
_ASSIGNMENT: Final = re.compile(rb"(?:^|,)\s*+(\w++)\s*=(?!=)")
_INCLUDING: Final = ("replace", "insert", "include", "decorate")
_LONGEST_TAG: Final = 500
_SELECTED: Final = "*"  # the variable that stands for the value of `th:object`


def scan(builder: Builder) -> None:
    try:
        _Template(builder).read()
    except RecursionError:
        builder.facts.problem = TOO_DEEP


def _textual_elements(source: bytes) -> list[Element]:
    """`[# th:each="..."] ... [/]`."""
    elements: list[Element] = []
    unclosed: list[int] = []
    for tag in _TEXTUAL_TAG.finditer(source):
        if tag[0].startswith(b"[#"):
            attributes, body = attributes_at(source[tag.end() : tag.end() + _LONGEST_TAG].partition(b'"]')[0] + b'"', 0)
            moved = [Attribute(name, *(place + tag.end() for place in places)) for name, *places in attributes]
            unclosed.append(len(elements))
            elements.append(Element("", tag.start(), moved, tag.end() + body, len(source)))
        elif unclosed:
            index = unclosed.pop()
            elements[index] = elements[index]._replace(end=tag.end())
    return elements


class _Template:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.source = without_comments(builder.source.replace(b"<!--/*/", b" " * 7))  # that one is no comment to it
        self.operands = Operands(builder, self._variable, set(), SPRING)
        self.names = {_SELECTED}
        self.bound: list[tuple[int, int, str, Expr]] = []
        self.is_selecting = False

    def read(self) -> None:
        for element in (*elements_in(self.source), *_textual_elements(self.source)):
            for attribute in element.attributes:
                if processor := _PROCESSOR.fullmatch(attribute.name):
                    self._attribute(element, processor[1], attribute)
        for inlined in _INLINED.finditer(self.source):
            self._value(*inlined.span(1))
        passed = [(0, EVERYWHERE, name, passed_variable(name)) for name in sorted(self.names)]
        for start, end, name, value in sorted(passed + self.bound, key=lambda each: each[0]):
            self.builder.bind(name, (LOCAL, start, end, value))

    def _variable(self, name: Token) -> Expr:
        if self.builder.source.startswith(b"#object", name.at - 1) and name.text == "object":
            return (NAME, _SELECTED, name.at, 0)
        if self.builder.source[name.at - 1] in b"#@":  # one of its utilities, or a bean
            return EXTERNAL if self.builder.source[name.at - 1] == ord("#") else UNKNOWN
        if self.is_selecting:
            return self.operands.attribute((NAME, _SELECTED, name.at, 0), name)
        self.names.add(name.text)
        return (NAME, name.text, name.at, 0)

    def _attribute(self, element: Element, processor: str, attribute: Attribute) -> None:
        _, _, start, end = attribute
        if processor == "with":
            assignments = list(_ASSIGNMENT.finditer(self.source[start:end]))
            stops = [start + each.start() for each in assignments[1:]]
            for each, stop in zip(assignments, [*stops, end], strict=False):
                self._declare(each[1].decode(), self._value(start + each.end(), stop), element, attribute, stop)
            return
        value = self._value(start, end)
        if processor == "object":
            self._declare(_SELECTED, value, element, attribute, end)
        elif processor == "each" and (loop := _LOOP.match(self.source, start, end)):
            self._declare(loop[1].decode(), (PROTOCOL, "for", value), element, attribute, end)
            self._declare((loop[2] or loop[1] + b"Stat").decode(), EXTERNAL, element, attribute, end)
        elif processor in _INCLUDING and (fragment := _BARE_FRAGMENT.match(self.source, start, end)):
            self._include(fragment[1].decode(), fragment.start(1))

    def _declare(self, name: str, value: Expr, element: Element, attribute: Attribute, start: int) -> None:
        """It holds in the whole element, but for the expression that gives it its value."""
        self.bound += [(element.at, attribute.at, name, value), (start, element.end, name, value)]

    def _include(self, name: str, at: int) -> None:
        key = f"{name.removesuffix('.html').lstrip('/')}.html"
        use_key(self.builder.facts, TEMPLATE, key, name, at, runs=True, operands=(all_in_sight(at),))

    def _value(self, at: int, end: int) -> Expr:
        """Reads each `${...}` and its like. The value is known if there is only one."""
        values = []
        while found := _EXPRESSION.search(self.source, at, end):
            at = found.end()
            if found[1]:
                use_key(self.builder.facts, TRANSLATION, found[1].decode(), found[1].decode(), found.start(1))
            elif found[2]:
                self._include(found[2].decode(), found.start(2))
            elif not _PREPROCESSED.match(self.source, at, end):
                at += closing_of(self.source[at - 1 : end], 0) - 1
                if at == end:
                    self.builder.facts.problem = UNCLOSED
                self.is_selecting = found[0].startswith(b"*")
                tokens = [each for each in tokens_in(self.source, found.end(), at) if each[:2] != ("sign", "?")]
                values += self.operands.read(tokens)
        return values[0] if len(values) == 1 else UNKNOWN
