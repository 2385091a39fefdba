"""Lowers Scala's types and patterns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.languages.jvm.lowering import array_of
from lodemap.syntax.expressions import (
    DEFINED,
    GENERIC,
    INSTANCE,
    LITERAL,
    MEMBER,
    NAME,
    NOTHING,
    SPECIAL,
    TUPLE,
    TYPE_MEMBER,
    TYPE_NAME,
    TYPE_OF,
    UNKNOWN,
    Expr,
    union,
)
from lodemap.syntax.fields import IDENTIFIER, OP
from lodemap.syntax.lowering import parts_of

if TYPE_CHECKING:
    from lodemap.languages.jvm.scala import Scala


Bound = list[tuple[Node, Expr]]  # the variables of a pattern, with their values


def type_type_identifier(walk: Scala, node: Node) -> Expr:
    named = walk.type_name(node)
    return NOTHING if named[IDENTIFIER] in ("Nothing", "Null") else named


def type_generic_type(walk: Scala, node: Node) -> Expr:
    parts = node.children
    return (GENERIC, walk.lower_type(parts[0]), walk.lower_types(parts[-1]))


def type_stable_type_identifier(walk: Scala, node: Node) -> Expr:
    parts = node.children
    return walk.type_member(parts[-1], walk.lower(parts[0]))


def type_projected_type(walk: Scala, node: Node) -> Expr:
    parts = node.children
    return walk.type_member(parts[-1], walk.lower_type(parts[0]))


def type_singleton_type(walk: Scala, node: Node) -> Expr:
    return (TYPE_OF, walk.lower(node.children[0]))


def type_tuple_type(walk: Scala, node: Node) -> Expr:
    items = walk.lower_types(node)
    return items[0] if len(items) == 1 else (TUPLE, items)


def type_compound_type(walk: Scala, node: Node) -> Expr:
    return union([each for each in walk.lower_types(node) if each is not UNKNOWN] or [UNKNOWN])


def type_infix_type(walk: Scala, node: Node) -> Expr:
    parts = parts_of(node)
    if len(parts) != 3:
        return walk.lower_inner_types(node)
    sides = [walk.lower_type(parts[0]), walk.lower_type(parts[2])]
    return union(sides) if walk.text(parts[1]) in "|&" else (GENERIC, walk.type_name(parts[1]), tuple(sides))


def type_function_type(walk: Scala, node: Node) -> Expr:
    listed = node.child_by_field_name("parameter_types")
    result = walk.lower_type(node.child_by_field_name("return_type"))
    return (DEFINED, walk.function_type(node, walk.lower_types(listed), result).index)


def declare_type_parameters(walk: Scala, listed: Node | None) -> None:
    variable = None
    for part in parts_of(listed):
        kind = part.type
        if kind.endswith("variant_type_parameter"):
            declare_type_parameters(walk, part)
        elif kind == "identifier":
            variable = walk.type_parameter(part)
        elif kind.endswith("_bound"):
            bound = walk.lower_first_type(part)
            if variable is not None and kind in ("upper_bound", "view_bound"):
                variable.type = bound


def on_stable_identifier(walk: Scala, node: Node) -> Expr:
    parts = node.children
    return walk.member(parts[-1], walk.lower(parts[0]))


def bind_pattern(walk: Scala, pattern: Node | None, value: Expr) -> None:
    for name, held in match(walk, pattern, value):
        walk.local(walk.text(name), held, name.end_byte)


def match(walk: Scala, pattern: Node | None, value: Expr) -> Bound:
    if pattern is None:
        return []
    kind = pattern.type
    parts = parts_of(pattern) if kind.endswith("_pattern") else []
    if kind == "identifier":
        if not walk.text(pattern)[:1].isupper() and not walk.source.startswith(b"`", pattern.start_byte):
            return [(pattern, value)]
    elif kind == "typed_pattern" and parts:
        return match(walk, parts[0], (SPECIAL, "cast", (value, (INSTANCE, walk.lower_type(parts[-1])))))
    elif kind == "capture_pattern" and parts:
        bound = match(walk, parts[-1], value)
        return [(parts[0], _matched_as(walk, parts[-1], value)), *bound]
    elif kind == "tuple_pattern":
        if len(parts) == 1:
            return match(walk, parts[0], value)
        return [b for i, part in enumerate(parts) for b in match(walk, part, component(value, i))]
    elif kind == "case_class_pattern" and parts:
        return _extract(walk, parts[0], parts[1:], value)
    elif kind == "infix_pattern" and len(parts) == 3:
        return _infix(walk, parts, value)
    elif kind in ("alternative_pattern", "repeat_pattern", "named_pattern"):
        held = (INSTANCE, array_of((TYPE_OF, value), "Seq")) if kind == "repeat_pattern" else value
        return [bound for part in parts for bound in match(walk, part, held)]
    if kind != "wildcard":
        walk.lower(pattern)
    return []


def _infix(walk: Scala, parts: list[Node], value: Expr) -> Bound:
    """The grammar groups `a :: b :: rest` from the left, but Scala groups it from the right."""
    while walk.text(parts[1]).endswith(":") and parts[0].type == "infix_pattern":
        inner = parts_of(parts[0])
        if len(inner) != 3 or walk.text(inner[1]) != walk.text(parts[1]):
            break
        parts = inner + parts[1:]
    bound: Bound = []
    for left, operator in zip(parts[:-1:2], parts[1::2], strict=True):
        whole = _unapplied(walk, operator, value, 2)
        bound += match(walk, left, component(whole, 0))
        value = component(whole, 1)
    return bound + match(walk, parts[-1], value)


def _extractor(walk: Scala, node: Node) -> Expr:
    """The naming expression of a pattern's `Name(...)`, not yet noted as a site."""
    if node.type != "stable_type_identifier":
        return (NAME, walk.text(node), node.start_byte, walk.scope.index)
    parts = node.children
    return (MEMBER, walk.text(parts[-1]), parts[-1].start_byte, walk.lower(parts[0]))


def _extract(walk: Scala, name: Node, parts: list[Node], value: Expr) -> Bound:
    whole = _unapplied(walk, name, value, len(parts))
    return [bound for i, part in enumerate(parts) for bound in match(walk, part, component(whole, i))]


def _unapplied(walk: Scala, name: Node, value: Expr, count: int) -> Expr:
    extractor = _extractor(walk, name)
    walk.extractors[name.start_byte] = walk.use(_as_type(extractor))
    walk.call_member("unapply", name.end_byte, extractor, (value,))
    return (SPECIAL, "unapplied", (extractor, _as_type(extractor), value, (LITERAL, "Integer", count)))


def _matched_as(walk: Scala, pattern: Node, value: Expr) -> Expr:
    """What `name @ pattern` gives the name."""
    while pattern.type == "tuple_pattern" and pattern.named_child_count == 1:
        pattern = pattern.named_children[0]
    named = walk.extractors.get(pattern.start_byte) if pattern.type == "case_class_pattern" else None
    return value if named is None else (SPECIAL, "cast", (value, (INSTANCE, named)))


def component(whole: Expr, position: int) -> Expr:
    return (SPECIAL, "component", (whole, (LITERAL, "Integer", position)))


def _as_type(named: Expr) -> Expr:
    return (TYPE_NAME if named[OP] == NAME else TYPE_MEMBER, *named[1:])
