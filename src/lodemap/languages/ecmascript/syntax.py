"""Lowers control flow, and whole TypeScript and JavaScript files."""

from __future__ import annotations

import re

from tree_sitter import Node

from lodemap.languages.ecmascript.conditions import Proof, tagged
from lodemap.languages.ecmascript.expressions import Expressions
from lodemap.languages.ecmascript.names import GLOBALS
from lodemap.languages.ecmascript.repair import repair_javascript, repair_typescript
from lodemap.syntax.expressions import CALL, DEFINED, EXTERNAL, MEMBER, PROTOCOL, SPECIAL, UNKNOWN, Expr
from lodemap.syntax.facts import LOCAL
from lodemap.syntax.lowering import parts_of

_LEAVING = frozenset({"return_statement", "throw_statement", "continue_statement", "break_statement"})
_MODULE_SYNTAX = frozenset({"import_statement", "export_statement"})
_COMMONJS = re.compile(rb"require\s*\(|exports\b")


class Statements(Expressions):
    def repair(self, source: bytes) -> bytes:
        self.as_written = source
        return repair_typescript(source, self.language == "tsx") if self.is_typed else repair_javascript(source)

    def lower_file(self) -> None:
        root = self.parser.parse(self.source).root_node
        self.source = self.as_written
        self.reset()
        if not any(node.type in _MODULE_SYNTAX for node in root.named_children):
            if self.is_typed or not _COMMONJS.search(self.source):
                self.module.shared = GLOBALS
            else:
                self.introduce("exports", LOCAL, (DEFINED, 0))
        self.lower_root(root)
        self.settle_exports()

    def on_expression_statement(self, node: Node) -> Expr:
        inner = node.children[0]
        value = self.table[inner.kind_id](inner)
        if value[0] == CALL and value[1][0] <= MEMBER and value[1][1].startswith("assert") and value[2]:
            subject = value[2][0]
            if subject[0] <= MEMBER:
                self.prove([(subject, (SPECIAL, "guarded", (subject, value, True)))], node.end_byte, self.block_end)
        return UNKNOWN

    def on_statement_block(self, node: Node) -> Expr:
        outer, table = (self.block_start, self.block_end), self.table
        self.block_start, self.block_end = node.start_byte, node.end_byte
        for child in node.named_children:
            table[child.kind_id](child)
        self.block_start, self.block_end = outer
        return UNKNOWN

    on_for_statement = on_statement_block

    def on_return_statement(self, node: Node) -> Expr:
        parts = node.children
        is_plain = len(parts) == 3 and not parts[1].is_extra
        self.returns(self.table[parts[1].kind_id](parts[1]) if is_plain else self.lower_last(node))
        return UNKNOWN

    def on_if_statement(self, node: Node) -> Expr:
        parts = parts_of(node)
        if not 2 <= len(parts) <= 3:
            return self.lower_children(node)
        _, holds, fails = self.lower_test(parts[0])
        body = parts[1]
        if holds:
            self.prove(holds, body.start_byte, body.end_byte)
        self._branch(body)
        if fails:
            self.prove(fails, body.end_byte, self.block_end if _leaves(body) else node.end_byte)
        if len(parts) == 3:
            self.on_statement_block(parts[2])
        return UNKNOWN

    def _branch(self, body: Node) -> None:
        """Lower a statement that may not run, so that its assignments are not taken for certain after it."""
        if body.type == "statement_block":
            self.on_statement_block(body)
        else:
            place = self.enter_block(body)
            self.table[body.kind_id](body)
            self.leave(place)

    def on_switch_statement(self, node: Node) -> Expr:
        subject, body = self.lower_field(node, "value"), node.children[-1]
        place = self.enter_block(body)
        tags: list[Expr] = []
        for case in body.named_children:
            parts = case.named_children
            if case.type == "switch_case" and parts:
                tags.append(self.lower(parts.pop(0)))
            if statements := [part for part in parts if not part.is_extra]:
                proofs: list[Proof] = tagged(subject, tuple(tags), True) if case.type == "switch_case" else []
                self.prove(proofs if self.has_types else (), statements[0].start_byte, case.end_byte)
                tags = []
            for part in parts:
                self.lower(part)
        self.leave(place)
        return UNKNOWN

    def on_for_in_statement(self, node: Node) -> Expr:
        iterated = self.lower_field(node, "right")
        words = {part.type for part in node.children}
        element = (PROTOCOL, "for await" if "await" in words else "for", iterated) if "of" in words else EXTERNAL
        target, body = node.child_by_field_name("left"), node.children[-1]
        place = self.enter_block(body)
        if target is not None and node.child_by_field_name("kind") is None:
            self.assign_picked(target, element, target)
        elif target is not None:
            self.bind_pattern(target, element)
        self.lower(body)
        self.leave(place)
        return UNKNOWN

    def on_catch_clause(self, node: Node) -> Expr:
        place = self.enter_block(node)
        if (caught := node.child_by_field_name("parameter")) is not None:
            self.bind_pattern(caught, UNKNOWN)
        self.lower_field(node, "body")
        self.leave(place)
        return UNKNOWN


class TypeScript(Statements):
    is_typed = True


class JavaScript(Statements):
    is_typed = False
    handlers = {"comment": "lower_comment"}


def _leaves(statement: Node) -> bool:
    if statement.type == "statement_block":
        return any(inner.type in _LEAVING for inner in statement.named_children[-2:])
    return statement.type in _LEAVING
