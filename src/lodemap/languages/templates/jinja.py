"""Scans Jinja, Twig and Django's templates, whose tags and expressions are nearly the same."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from lodemap.languages.templates.forms import TEMPLATE_FUNCTION, all_in_sight, passed_variable
from lodemap.languages.templates.jinja_expressions import (
    JINJA,
    TWIG,
    Dialect,
    Operands,
    Token,
    named_among,
    tokens_in,
    use_route_name,
    use_template,
)
from lodemap.syntax.builder import Builder
from lodemap.syntax.expressions import INDEX, LITERAL, NAME, PROTOCOL, UNKNOWN, Expr
from lodemap.syntax.facts import EVERYWHERE, LOCAL, Definition
from lodemap.syntax.fields import LABEL, LABELLED_VALUE
from lodemap.syntax.joins import provide_key, use_key

_OPENER: Final = re.compile(rb"\{[{%#]")
_CLOSERS: Final = {b"{{": b"}}", b"{%": b"%}", b"{#": b"#}"}
_UNREAD_BLOCKS: Final = ("comment", "raw", "verbatim")
_WITHOUT_OPERANDS: Final = frozenset({"load", "block", "else", "empty", "autoescape", "templatetag", "csrf_token"})
_INCLUDING: Final = frozenset({"include", "extends", "embed", "use", "import", "from"})

_Variables = dict[str, Expr]


def scan(builder: Builder) -> None:
    _Template(builder, JINJA).read()


def scan_twig(builder: Builder) -> None:
    _Template(builder, TWIG).read()


class _Template:
    def __init__(self, builder: Builder, dialect: Dialect) -> None:
        self.builder, self.dialect = builder, dialect
        self.modules = {"_self"}
        self.operands = Operands(builder, self._variable, self.modules, dialect)
        self.names: set[str] = set()
        self.bound: list[tuple[int, int, _Variables]] = []  # from where to where they hold
        self.open: list[tuple[str, int, _Variables, Definition | None]] = []  # blocks, with their tag and start

    def read(self) -> None:
        for is_statement, tokens, end in self._tags():
            try:
                if is_statement:
                    self._statement(tokens[0], tokens[1:], end)
                else:
                    self.operands.read(tokens)
            except RecursionError:
                self.builder.facts.problem = "an expression is nested too deeply and was cut short"
        self.bound += [(start, EVERYWHERE, variables) for _, start, variables, _ in self.open]
        passed = {name: passed_variable(name) for name in sorted(self.names)}
        # Of the bindings that hold at a place, the last counts.
        for start, end, variables in sorted([(0, EVERYWHERE, passed), *self.bound], key=lambda each: each[0]):
            for name, value in variables.items():
                self.builder.bind(name, (LOCAL, start, end, value))

    def _tags(self) -> Iterator[tuple[bool, list[Token], int]]:
        """Whether each tag is a statement, its tokens, and where it ends."""
        source, at, unread = self.builder.source, 0, ""
        last_closer = {opener: source.rfind(closer) for opener, closer in _CLOSERS.items()}
        while opener := _OPENER.search(source, at):
            at, is_statement = opener.end(), opener[0] == b"{%"
            if at > last_closer[opener[0]] or (unread and not is_statement):
                if is_statement:
                    self.builder.facts.problem = "has a tag that is never closed"
                continue
            start, at = at, source.index(_CLOSERS[opener[0]], at)
            tokens = [] if opener[0] == b"{#" else tokens_in(source, start + (source[start] in b"-+~"), at)
            word = tokens[0].text if tokens and is_statement else ""
            if unread or word in _UNREAD_BLOCKS:
                unread = "" if word == f"end{unread}" else unread or word
            elif tokens:
                yield is_statement, tokens, at + 2

    def _variable(self, name: Token) -> Expr:
        self.names.add(name.text)
        return (NAME, name.text, name.at, 0)

    def _statement(self, tag: Token, tokens: list[Token], end: int) -> None:
        words = [token.text if token.kind == "word" else "" for token in tokens]
        if tag.text.startswith("end"):
            self._close(tag.text.removeprefix("end"), end)
        elif tag.text == "for" and "in" in words:
            self._loop([word for word in words[: words.index("in")] if word], tokens[words.index("in") + 1 :], end)
        elif tag.text == "macro" and words[:1] != [] and words[0]:
            macro = self.builder.declare_at(words[0], tokens[0].at, "macro", tag.at, end)
            provide_key(macro, TEMPLATE_FUNCTION, macro.name)
            self.open.append((tag.text, end, dict.fromkeys(filter(None, words[1:]), UNKNOWN), macro))
        elif tag.text in _INCLUDING:
            self._include(tag, tokens, words)
        elif tag.text == "block" and self.dialect is TWIG:  # a short one has its content after its name
            self.operands.read(tokens[1:])
        elif tag.text not in _WITHOUT_OPERANDS:
            self._other(tag, tokens, words, end)

    def _close(self, tag: str, end: int) -> None:
        if self.open and self.open[-1][0] == tag:
            _, start, variables, macro = self.open.pop()
            self.bound.append((start, end, variables))
            if macro:
                macro.end = end

    def _loop(self, names: list[str], iterated: list[Token], end: int) -> None:
        item = (PROTOCOL, self.dialect.iterating, (self.operands.read(iterated) or [UNKNOWN])[0])
        parts = [(INDEX, item, (LITERAL, "int", n)) for n in range(len(names))]
        if len(names) == 1 or self.dialect.has_hashes:
            parts = [item if name == names[-1] else UNKNOWN for name in names]
        self.open.append(("for", end, dict(zip(names, parts, strict=True)), None))

    def _include(self, tag: Token, tokens: list[Token], words: list[str]) -> None:
        if tag.text in ("import", "from"):
            self.modules.update(words[words.index("as") + 1 :][:1] if tag.text == "import" and "as" in words else ())
            passed: tuple[Expr, ...] = ()
        else:
            passed = named_among(self.operands.read(tokens))
            passed += () if "only" in words else (all_in_sight(tag.at),)
        options = next((index for index, word in enumerate(words) if word in ("with", "import", "as")), len(words))
        for token in tokens[:options]:
            if token.kind == "string":
                use_template(self.builder.facts, token, passed)

    def _other(self, tag: Token, tokens: list[Token], words: list[str], end: int) -> None:
        result = words[-1] if words[-2:-1] == ["as"] else ""
        values = self.operands.read(tokens[:-2] if result else tokens)
        named = {value[LABEL]: value[LABELLED_VALUE] for value in named_among(values)}
        if tag.text in ("with", "blocktrans", "blocktranslate"):
            self.open.append((tag.text, end, named | ({result: values[0]} if result and values else {}), None))
        elif tag.text == "set":
            self.bound.append((end, EVERYWHERE, named))
        elif tag.text not in ("if", "elif"):
            use_key(self.builder.facts, TEMPLATE_FUNCTION, f"%{tag.text}", tag.text, tag.at, runs=True)
            self.bound.append((end, EVERYWHERE, {result: UNKNOWN} if result else {}))
            if tag.text == "url" and tokens and tokens[0].kind == "string":
                use_route_name(self.builder, tokens[0])
