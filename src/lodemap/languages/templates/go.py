"""Scans Go's templates."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from lodemap.languages.configs.keys import TRANSLATION
from lodemap.languages.templates.forms import (
    GO_TEMPLATE,
    SUBJECT,
    TEMPLATE_FUNCTION,
    called_if_method,
    passed_data,
    stem_of,
    use_by_stem,
)
from lodemap.languages.templates.markup import STRING, UNCLOSED
from lodemap.languages.templates.scraps import TOO_DEEP
from lodemap.syntax.builder import Builder
from lodemap.syntax.expressions import DEFINED, EXTERNAL, MEMBER, NAMED, PROTOCOL, UNKNOWN, Expr
from lodemap.syntax.facts import Definition
from lodemap.syntax.joins import provide_key, use_key

_TOKEN: Final = re.compile(
    rb"/\*.*?(?:\*/|\Z)|(?P<closer>\}\})|(?P<string>" + STRING + rb"|`[^`]*+`)|(?P<number>\d[\w.]*+)"
    rb"|(?P<field>\.[\w\x80-\xff]*+)|(?P<word>\$[\w\x80-\xff]*+|[\w\x80-\xff]++)|(?P<sign>:?=|[()|])",
    re.DOTALL,
)
_TRANSLATING: Final = ("t", "T", "i18n", "translate")  # what projects name their function for messages
_OWN_FUNCTIONS: Final = frozenset(
    "and or not len eq ne lt le gt ge print printf println index slice call html js urlquery true false nil".split()
)
_MOST_INDEXES: Final = 8
_DEEPEST: Final = 200  # blocks, and parentheses


class _Token(NamedTuple):
    kind: str
    text: str
    at: int
    end: int


class _Block(NamedTuple):
    dot: Expr
    variables: dict[str, Expr]
    defined: Definition | None = None


def scan(builder: Builder) -> None:
    try:
        _Template(builder).read()
    except RecursionError:
        builder.facts.problem = TOO_DEEP


class _Template:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        data = passed_data((DEFINED, 0))
        self.blocks = [_Block(data, {"$": data})]
        self.pending: list[_Token] = []  # the next one last

    def read(self) -> None:
        source, at = self.builder.source, 0
        while (start := source.find(b"{{", at)) >= 0:
            tokens = []
            for found in _TOKEN.finditer(source, start):
                if found.lastgroup == "closer":
                    at = found.end()
                    break
                if found.lastgroup:
                    tokens.append(_Token(found.lastgroup, found[0].decode(errors="replace"), *found.span()))
            else:
                self.builder.facts.problem = UNCLOSED
                return
            self.pending = tokens[::-1]
            self._action(start, at)

    def _takes(self, *texts: str) -> str:
        return self.pending.pop().text if self.pending and self.pending[-1].text in texts else ""

    def _action(self, start: int, end: int) -> None:
        if len(self.blocks) > _DEEPEST:
            raise RecursionError
        keyword = self._takes("end", "else", "if", "range", "with", "define", "block", "template")
        closed = self.blocks.pop() if keyword in ("end", "else") and len(self.blocks) > 1 else None
        if closed and closed.defined:
            closed.defined.end = end
        if keyword == "else":
            keyword = self._takes("if", "with") or "if"
        if keyword in ("define", "block", "template"):
            self._named(keyword, start, end)
        elif keyword != "end":
            self._evaluate(keyword, closed.variables if closed else {})

    def _evaluate(self, keyword: str, kept: dict[str, Expr]) -> None:
        """`kept` are the variables of the block before an `else`, which hold until its `end`."""
        texts = [token.text for token in self.pending[:-4:-1]]
        count = next((texts.index(sign) for sign in (":=", "=") if sign in texts), -1)
        del self.pending[len(self.pending) - count - 1 :]
        self.blocks.append(_Block(self.blocks[-1].dot, kept))
        value = self._pipeline()
        self.blocks.pop()
        held = (PROTOCOL, "index", value) if keyword == "range" else value
        variables = dict(zip(reversed(texts[: max(count, 0)]), (held, UNKNOWN), strict=False))
        if keyword:
            self.blocks.append(_Block(self.blocks[-1].dot if keyword == "if" else held, kept | variables))
        else:
            self.blocks[-1].variables.update(variables)

    def _named(self, keyword: str, start: int, end: int) -> None:
        if not self.pending or self.pending[-1].kind != "string":
            return
        quoted = self.pending.pop()
        name, at = quoted.text[1:-1], quoted.at + 1
        entries = self._entries()
        passed = self._pipeline()
        if keyword != "define":
            use_by_stem(self.builder.facts, GO_TEMPLATE, name, name, at, (NAMED, SUBJECT, passed), *entries)
        if keyword != "template":
            defined = self.builder.declare_at(name, at, "macro", start, end)
            provide_key(defined, GO_TEMPLATE, stem_of(name))
            data = passed if keyword == "block" else passed_data((DEFINED, defined.index))
            self.blocks.append(_Block(data, {"$": data}, defined))

    def _entries(self) -> list[Expr]:
        """Of `dict "a" .A "b" .B`, the customary way to pass several values."""
        entries = []
        if [token.text for token in self.pending[-2:]] == ["dict", "("]:
            self.pending.pop()
        if self._takes("dict"):
            while len(self.pending) > 1 and self.pending[-1].kind == "string":
                entries.append((NAMED, self.pending.pop().text[1:-1], self._operand(0)))
        return entries

    def _pipeline(self, depth: int = 0) -> Expr:
        """Reads up to a closing parenthesis."""
        if depth > _DEEPEST:
            raise RecursionError
        words: list[str] = []
        values: list[Expr] = []
        while self.pending and not self._takes(")"):
            if self._takes("|"):
                words, values = [], []
            else:
                words.append(self.pending[-1].text)
                values.append(self._operand(depth))
        if len(values) > 1 and words[0] in ("index", "slice", "or", "and"):
            value = values[-1 if words[0] == "and" else 1]
            for _ in range(min(max(len(values) - 2, 1), _MOST_INDEXES) if words[0] == "index" else 0):
                value = (PROTOCOL, "index", value)
            return value
        return values[0] if values else UNKNOWN

    def _operand(self, depth: int) -> Expr:
        first = self.pending[-1]
        if first.kind == "field":
            value, end = self.blocks[-1].dot, first.at
        else:
            self.pending.pop()
            value = self._pipeline(depth + 1) if first.text == "(" else self._word(first)
            end = first.end
        source = self.builder.source
        while self.pending and (field := self.pending[-1]).kind == "field":
            if field.at != end and not (first.text == "(" and source[field.at - 1] == ord(")")):
                break
            end = self.pending.pop().end
            if field.text != ".":
                member = (MEMBER, field.text[1:], field.at + 1, value)
                # A template can't reach what is not exported, so any other name is a key of a map.
                value = called_if_method(self.builder.use(member)) if field.text[1].isupper() else member
        return value

    def _word(self, word: _Token) -> Expr:
        if word.text.startswith("$"):
            around = (block.variables for block in reversed(self.blocks))
            return next((variables[word.text] for variables in around if word.text in variables), UNKNOWN)
        if word.kind != "word" or word.text in _OWN_FUNCTIONS:
            return EXTERNAL
        use_key(self.builder.facts, TEMPLATE_FUNCTION, word.text, word.text, word.at, runs=True)
        if word.text in _TRANSLATING and self.pending and (key := self.pending[-1]).kind == "string":
            use_key(self.builder.facts, TRANSLATION, key.text[1:-1], key.text[1:-1], key.at + 1)
        return UNKNOWN
