"""Lowers Angular's templates, in files of their own or inside a component. Their expressions are TypeScript."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tree_sitter import Node

from lodemap.languages.configs.keys import TRANSLATION
from lodemap.languages.ecmascript.syntax import TypeScript
from lodemap.languages.ecmascript.walk import Walk
from lodemap.languages.templates.dialects import ANGULAR_SIGN
from lodemap.languages.templates.forms import SUBJECT, TEMPLATE_FUNCTION, component_at, emitted_by, passed_variable
from lodemap.languages.templates.markup import (
    STRING,
    UNCLOSED,
    Attribute,
    Element,
    blanked,
    closing_of,
    elements_in,
    without_comments,
)
from lodemap.languages.templates.scraps import TOO_DEEP, Scraps, settle_scraps
from lodemap.syntax.expressions import LITERAL, PROTOCOL, UNKNOWN, Expr
from lodemap.syntax.facts import HIDDEN, LOCAL
from lodemap.syntax.fields import CONSTANT, OP
from lodemap.syntax.filling import filling
from lodemap.syntax.joins import use_key

_INTERPOLATION: Final = re.compile(rb"\{\{(?!\{)((?:[^{}]++|\{(?!\{)[^{}]*+\}|\{(?!\{)|\}(?!\}))*+)\}\}")
_BLOCK: Final = re.compile(
    rb"@(?P<block>if|else if|for|switch|case|defer)\s*\(|@let\s+(?P<name>[\w$]+)\s*=(?P<value>(?:"
    + STRING
    + rb"|[^;@])*+)|\{(?P<counted>[^{},]++),\s*(?:plural|select|selectordinal)\s*,|[{}]"
)
_CLAUSE: Final = re.compile(rb"(?:" + STRING + rb"|[^;])++")
_DECLARATION: Final = re.compile(rb"\s*(?:let\s+)?([\w$]+)\s+of\s|\s*let\s+([\w$]+)")
_KEYWORD: Final = re.compile(rb"\s*(?!as\s)\w+(?:\s*:|\s)")  # as in `else other` and `trackBy: id`
_NEXT_KEYWORD: Final = re.compile(rb"(?<=[\w)\]$])(?:\s*,\s*|\s)(?=(?:else|then|trackBy|index as|let)\b[\s:])")
_ALIAS: Final = re.compile(rb"(?:\s|\A)as\s+([\w$]+)\s*\Z")
_PIPE_PART: Final = re.compile(STRING + rb"|\|\||\?[.?]|[|?:,()\[\]{}]")
# TypeScript's keywords that are ordinary names here. The parser is shown another name of the same length.
_NO_KEYWORD: Final = re.compile(rb"\b(?:delete|new|class|default|export|import|function|return|continue|switch|case)\b")
_BOUND: Final = re.compile(r"(\[\(|[\[(]@?|\*|bind-|bindon-|on-|)([\w$-]+)")
_KEEPING_PIPES: Final = ("slice", "orderBy", "sort", "filter")
_TRANSLATING_PIPES: Final = ("translate", "transloco", "i18n")


class Angular(TypeScript):
    def repair(self, source: bytes) -> bytes:
        return source

    def lower_file(self) -> None:
        self.reset()
        lower_template(self, 0, len(self.source), passed_variable(SUBJECT))
        if not ANGULAR_SIGN.search(self.source):  # then it may well be in another language
            self.facts.problem = ""


def lower_template(walk: Walk, start: int, end: int, component: Expr) -> None:
    """The template at start..end sees the members of a component."""
    scope = walk.declare_at("", start, "function", start, end, HIDDEN)
    scope.body, scope.wildcards = start, (component,)
    place, walk.this = walk.enter(scope), component
    try:
        _Template(walk, start, end).read()
    except RecursionError:
        walk.facts.problem = TOO_DEEP
    walk.leave(place)
    settle_scraps(walk.facts, scope)


class _Template:
    def __init__(self, walk: Walk, start: int, end: int) -> None:
        self.walk, self.start, self.end = walk, start, end
        self.scraps = Scraps(walk)
        self.source = b" " * start + without_comments(walk.source[start:end])
        self.binary_kind = walk.grammar.id_for_node_kind("binary_expression", True) or 0
        self.lower_binary = walk.table[self.binary_kind]

    def read(self) -> None:
        self.walk.table[self.binary_kind] = self._pipe_or_binary
        try:
            for found in _INTERPOLATION.finditer(self.source, self.start):
                self._expression(*found.span(1))
            text = bytearray(_INTERPOLATION.sub(blanked, self.source))
            for element in elements_in(bytes(text), self.start):
                self._element(element)
                text[element.at : element.body] = b" " * (element.body - element.at)
            self._blocks(bytes(text))
        finally:
            self.walk.table[self.binary_kind] = self.lower_binary

    def _expression(self, start: int, end: int) -> Expr:
        code = _NO_KEYWORD.sub(lambda found: found[0].upper(), self.source[start:end])
        statement = self.scraps.statement(start, _with_pipes_as_operators(code), b"(", b"\n)")
        return self.walk.lower_last(statement) if statement else UNKNOWN

    def _pipe_or_binary(self, node: Node) -> Expr:
        walk = self.walk
        if node.child_count != 3 or node.children[1].type != "|":
            return self.lower_binary(node)
        left, _, pipe = node.children
        value = walk.lower(left)
        while pipe.type == "binary_expression":
            walk.lower(pipe.children[-1])
            pipe = pipe.children[0]
        name = walk.text(pipe)
        use_key(walk.facts, TEMPLATE_FUNCTION, f"|{name}", name, pipe.start_byte, runs=True)
        if name in _TRANSLATING_PIPES and value[OP] == LITERAL and left.type == "string" and value[CONSTANT]:
            use_key(walk.facts, TRANSLATION, value[CONSTANT], value[CONSTANT], left.start_byte + 1)
        return emitted_by(value) if name == "async" else value if name in _KEEPING_PIPES else UNKNOWN

    def _declare(self, name: str, value: Expr, start: int, end: int) -> None:
        self.walk.bind(name, (LOCAL, start, end, value))

    def _element(self, element: Element) -> None:
        owners = [self._use_selector(f"<{element.name}", element.name, element.at)] if "-" in element.name else []
        bound = [(each, found[1], found[2]) for each in element.attributes if (found := _BOUND.match(each.name))]
        for attribute, mark, name in bound:
            if mark.endswith("@"):  # an animation, which is no directive or input
                continue
            if mark or not name.islower() or ("-" in name and not name.startswith(("data-", "aria-"))):
                owners.append(self._use_selector(f"[{name}", name, attribute.at + len(mark)))
        for attribute, mark, name in bound:
            is_plain = "." not in attribute.name and "@" not in mark
            if owners and is_plain and name.isidentifier() and name not in ("class", "style"):
                self.walk.facts.writes.append(filling(name, attribute.at + len(mark), component_at(*owners)))
            self._attribute(element, attribute, mark)
        for attribute in element.attributes:
            if attribute.name.startswith("#"):
                is_component = "-" in element.name and attribute.start == attribute.end
                value = component_at(owners[0]) if is_component else UNKNOWN
                self._declare(attribute.name[1:], value, self.start, self.end)

    def _use_selector(self, key: str, name: str, at: int) -> Expr:
        return use_key(self.walk.facts, TEMPLATE_FUNCTION, key, name, at, runs=True)

    def _attribute(self, element: Element, attribute: Attribute, mark: str) -> None:
        if attribute.name.startswith("let-"):
            self._declare(attribute.name.removeprefix("let-"), UNKNOWN, element.at, element.end)
        elif mark == "*":
            for name, value, start in self._clauses(attribute.start, attribute.end):
                self._declare(name, value, element.at, attribute.at)
                self._declare(name, value, start, element.end)
        elif mark:
            for clause in _CLAUSE.finditer(self.source, attribute.start, attribute.end):
                self._expression(*clause.span())

    def _clauses(self, start: int, end: int) -> Iterator[tuple[str, Expr, int]]:
        """Lowers the likes of `let a of b; trackBy: c`. Gives each variable, its value and where it starts to hold."""
        text = _NEXT_KEYWORD.sub(lambda found: b";".ljust(len(found[0])), self.source[start:end])
        value = UNKNOWN
        for position, clause in enumerate(_CLAUSE.finditer(text)):
            first, last = start + clause.start(), start + clause.end()
            alias = _ALIAS.search(clause[0])
            code_end = first + alias.start() if alias else last
            if declaration := _DECLARATION.match(clause[0]):
                value = self._expression(first + declaration.end(), code_end) if declaration[1] else UNKNOWN
                yield (declaration[1] or declaration[2]).decode(), (PROTOCOL, "for", value), last
            elif not position:
                value = self._expression(first, code_end)
            elif keyword := _KEYWORD.match(clause[0]):
                value = self._expression(first + keyword.end(), code_end)
            if alias:
                yield alias[1].decode(), value, last

    def _blocks(self, text: bytes) -> None:
        """`text` has neither tags nor interpolations."""
        blocks: list[list[tuple[str, Expr, int]]] = [[]]  # the variables of each that is open
        coming: list[tuple[str, Expr, int]] = []
        at = self.start
        while found := _BLOCK.search(text, at):
            at = found.end()
            if found["block"]:
                at = closing_of(self.source, at - 1)
                if at == self.end:
                    self.walk.facts.problem = UNCLOSED
                elif found["block"] != b"defer":
                    coming = list(self._clauses(found.end(), at))
                elif (condition := text.find(b"when ", found.end(), at)) > 0:
                    list(self._clauses(condition + len(b"when "), at))
            elif found["name"]:
                blocks[-1].append((found["name"].decode(), self._expression(*found.span("value")), at))
            elif found["counted"]:  # a message with a case for each number or word
                self._expression(*found.span("counted"))
                blocks.append([])
            elif found[0] == b"{":
                blocks.append(coming)
                coming = []
            elif len(blocks) > 1:
                for variable in blocks.pop():
                    self._declare(*variable, at)
        for variable in (variable for block in blocks for variable in block):
            self._declare(*variable, self.end)


def _with_pipes_as_operators(code: bytes) -> bytes:
    """`a | date: b` becomes `a | date& b`, which TypeScript's grammar groups as Angular does."""
    if b"|" not in code:
        return code
    rewritten = bytearray(code)
    pending = [b""]  # what has been met and not yet ended: brackets, `?` and `|`
    for part in _PIPE_PART.finditer(code):
        sign = part[0]
        if sign in (b"(", b"[", b"{", b"?") or (sign == b"|" and pending[-1] != sign):
            pending.append(sign)
        elif sign == b":" and pending[-1] == b"|":
            rewritten[part.start()] = ord("&")
        elif sign in (b":", b",") and pending[-1] in (b"?", b"|"):
            pending.pop()
        elif sign in (b")", b"]", b"}"):
            while len(pending) > 1 and pending.pop() in (b"?", b"|"):
                pass
    return bytes(rewritten)
