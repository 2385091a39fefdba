"""Lowers Swift's control flow. `if` and `switch` are expressions too."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.languages.swift import forms, patterns, types
from lodemap.languages.swift.expressions import one_of
from lodemap.syntax.expressions import BUILTIN, INSTANCE, NOTHING, UNKNOWN, Expr
from lodemap.syntax.facts import HIDDEN
from lodemap.syntax.lowering import child_of, parts_of

if TYPE_CHECKING:
    from lodemap.languages.swift.syntax import Swift


def on_statements(walk: Swift, node: Node) -> Expr:
    """Only a block of one expression has a value."""
    place = walk.enter_block(node)
    values = walk.lower_each(node)
    walk.leave(place)
    return values[0] if len(values) == 1 else NOTHING


def on_control_transfer_statement(walk: Swift, node: Node) -> Expr:
    keyword, values = node.children[0].type, parts_of(node)
    if keyword in ("break", "continue") or not values:  # a name here is a label
        return NOTHING
    value = walk.lower(values[-1])
    if keyword == "return" and walk.result is not None:
        walk.expect(value, walk.result)
        if walk.scope.flags & HIDDEN:
            walk.add_value(walk.scope, value)
    return NOTHING


def _lower_conditions(walk: Swift, nodes: Sequence[Node]) -> None:
    """Splits the conditions at the commas between them, which stand beside the commas inside their patterns."""
    condition: list[Node] = []
    depth = 0
    for node in nodes:
        depth += (node.type == "(") - (node.type == ")")
        if node.type == "," and not depth:
            _lower_condition(walk, condition)
            condition = []
        elif not node.is_extra:
            condition.append(node)
    _lower_condition(walk, condition)


def _lower_condition(walk: Swift, nodes: list[Node]) -> None:
    if len(nodes) < 2 or nodes[0].type not in ("case", "value_binding_pattern"):
        for node in nodes:
            walk.lower(node)
        return
    kinds = [node.type for node in nodes]
    end = kinds.index("=") if "=" in kinds else len(nodes)
    # `if let name` unwraps what has that name already.
    value = walk.lower(nodes[-1] if end < len(nodes) else nodes[1])
    if kinds[end - 1] == "type_annotation":
        end -= 1
        value = walk.as_type(value, types.last_type(walk, nodes[end]) or UNKNOWN)
    if kinds[0] != "case":
        value = forms.special(forms.UNWRAPPED, value)
    patterns.match(walk, nodes[:end], value, nodes[-1].end_byte)


def _until(nodes: Sequence[Node], kind: str) -> Sequence[Node]:
    return nodes[: next((position for position, node in enumerate(nodes) if node.type == kind), len(nodes))]


def on_if_statement(walk: Swift, node: Node) -> Expr:
    children = node.children
    first, head = _until(children, "else"), _until(children, "{")
    place = walk.enter_block(node)
    walk.block_end = first[-1].end_byte
    _lower_conditions(walk, head[1:])
    values = [walk.lower(child) for child in first[len(head) :] if child.is_named and not child.is_extra]
    walk.leave(place)
    values += [walk.lower(child) for child in children[len(first) + 1 :] if child.is_named and not child.is_extra]
    return one_of(walk, values)


def on_guard_statement(walk: Swift, node: Node) -> Expr:
    """The names that it binds hold in its later conditions and after it, but not in its `else` block."""
    head = _until(node.children, "else")
    known = {name: len(bindings) for name, bindings in (walk.scope.names or {}).items()}
    _lower_conditions(walk, head[1:])
    for name, bindings in (walk.scope.names or {}).items():
        for position in range(known.get(name, 0), len(bindings)):
            kind, start, end, value = bindings[position]
            bindings[position] = (kind, start, min(end, head[-1].end_byte), value)
            bindings.append((kind, node.end_byte, end, value))
    walk.lower(child_of(node, "statements"))
    return NOTHING


def lower_loop(walk: Swift, node: Node) -> Expr:
    place = walk.enter_block(node)
    children = node.children
    keyword = len(_until(children, "while"))
    _lower_conditions(walk, _until(children[keyword + 1 :], "{"))
    walk.lower(child_of(node, "statements"))
    walk.leave(place)
    return NOTHING


def on_for_statement(walk: Swift, node: Node) -> Expr:
    place = walk.enter_block(node)
    item, collection = node.child_by_field_name("item"), node.child_by_field_name("collection")
    element = forms.special(forms.ELEMENT, walk.lower(collection))
    if declared := types.last_type(walk, child_of(node, "type_annotation")):
        element = (INSTANCE, declared)
    if item is not None and collection is not None:
        binds = not walk.source.startswith(b"case ", item.start_byte)
        patterns.match(walk, item.children, element, collection.end_byte, binds)
    walk.lower(child_of(node, "where_clause"))
    walk.lower(child_of(node, "statements"))
    walk.leave(place)
    return NOTHING


def on_switch_statement(walk: Swift, node: Node) -> Expr:
    written = node.child_by_field_name("expr")
    subject = walk.lower(written)
    values = []
    for entry in parts_of(node):
        if entry != written:
            values.append(_lower_branch(walk, entry, subject))
    return one_of(walk, values)


def _lower_branch(walk: Swift, node: Node, subject: Expr) -> Expr:
    place = walk.enter_block(node)
    value = NOTHING
    for child in parts_of(node):
        if child.type in ("switch_pattern", "pattern"):
            patterns.match(walk, child.children, subject, child.end_byte)
        elif child.type == "statements":
            value = walk.lower(child)
        elif child.type != "modifiers":
            walk.lower(child)
    walk.leave(place)
    return value


def on_catch_block(walk: Swift, node: Node) -> Expr:
    error = (INSTANCE, (BUILTIN, "Error"))
    place = walk.enter_block(node)
    if node.child_by_field_name("error") is None:
        walk.local("error", error, node.start_byte)
    _lower_branch(walk, node, error)
    walk.leave(place)
    return NOTHING
