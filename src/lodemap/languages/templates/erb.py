"""Lowers ERB as the Ruby that is left once its text is blanked. `frameworks/templates/rails.py` says what it sees."""

from __future__ import annotations

import re
from typing import Final

from tree_sitter import Node

from lodemap.languages.ruby.syntax import Ruby
from lodemap.languages.templates.markup import UNCLOSED
from lodemap.languages.templates.rails_forms import VIEW, local_or_helper
from lodemap.syntax.expressions import CALL, NAME, Expr
from lodemap.syntax.facts import EVERYWHERE, LOCAL
from lodemap.syntax.fields import OP

_TAG: Final = re.compile(rb"<%%|<%(?:#|(?:==?|-)?(?P<code>))(?P<text>.*?)(?P<closer>[-=]?%>|\Z)", re.DOTALL)


class Erb(Ruby):
    is_unclosed: bool
    bare_words: dict[str, Expr]  # each with a call of it, since it may be a helper or a variable that is passed

    def repair(self, source: bytes) -> bytes:
        code = bytearray(b" " * len(source))
        self.is_unclosed = False
        for tag in _TAG.finditer(source):
            self.is_unclosed |= tag["closer"] == b""
            if tag["code"] is not None and tag["closer"]:
                code[tag.start("text") : tag.end("text") + 1] = tag["text"] + b"\n"
        return bytes(code)

    def lower_file(self) -> None:
        self.other_self, self.bare_words = (self.module, VIEW), {}
        super().lower_file()
        for name, call in self.bare_words.items():
            self.bind(name, (LOCAL, 0, EVERYWHERE, local_or_helper(call)))
            bindings = (self.module.names or {})[name]
            bindings.insert(0, bindings.pop())  # any assignment wins
        if self.is_unclosed:
            self.facts.problem = UNCLOSED

    def on_identifier(self, node: Node) -> Expr:
        value = super().on_identifier(node)
        if value[OP] != CALL or self.around() is not self.module:
            return value
        self.bare_words.setdefault(self.text(node), value)
        return (NAME, self.text(node), node.start_byte, self.scope.index)

    def on_instance_variable(self, node: Node) -> Expr:
        name = self.text(node)
        if any(name in (scope.names or ()) for scope in self.scope.outwards()):  # the template has set it itself
            return (NAME, name, node.start_byte, self.scope.index)
        return self.member(node, VIEW)
