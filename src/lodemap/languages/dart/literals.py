"""Lowers Dart's strings, collections and records."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from tree_sitter import Node

from lodemap.languages.dart.chains import labelled_value, value_of, values_of
from lodemap.languages.dart.forms import COMMON, SPREADS, TYPE_ARGUMENT
from lodemap.languages.dart.nodes import split_at
from lodemap.languages.dart.types import record, type_arguments
from lodemap.syntax.builder import MAX_ALTERNATIVES
from lodemap.syntax.expressions import (
    CONTAINER,
    INSTANCE,
    LITERAL,
    NOTHING,
    PROTOCOL,
    SPECIAL,
    SPREAD,
    TUPLE,
    UNION,
    UNKNOWN,
    Expr,
)
from lodemap.syntax.fields import ITEMS, OP, OPERAND
from lodemap.syntax.lowering import child_of, parts_of
from lodemap.syntax.strings import joined

if TYPE_CHECKING:
    from lodemap.languages.dart.syntax import Dart

_TEXT: Final[Expr] = (LITERAL, "String", None)
_NOT_ELEMENTS: Final = ("type_arguments", "const_builtin")


def common(values: list[Expr]) -> Expr:
    """A value that may be any of these. A branch that throws, or gives null, adds nothing."""
    values = [value for value in values if value is not NOTHING][:MAX_ALTERNATIVES]
    return (SPECIAL, COMMON, tuple(values)) if len(values) > 1 else values[0] if values else NOTHING


def on_string_literal(walk: Dart, node: Node) -> Expr:
    """Its children are quotes, holes and escapes. Strings that stand side by side are one node."""
    pieces: list[Expr] = []
    start: int | None = None  # of the text since the last quote or hole; None between two strings
    for child in node.children:
        is_hole = child.type == "template_substitution"
        if not is_hole and (child.is_named or child.type[-1] not in "'\""):
            continue
        if start is not None and start < child.start_byte:
            pieces.append(walk.string("String", start, child.start_byte))
        if is_hole:
            pieces.append(walk.lower_last(child))
        start = child.end_byte if is_hole or start is None else None
    if len(pieces) == 1 and pieces[0][OP] == LITERAL:
        return pieces[0]
    return joined(_TEXT, pieces) if pieces else (LITERAL, "String", "")


def on_record_literal(walk: Dart, node: Node) -> Expr:
    fields = [labelled_value(walk, field) for field in parts_of(node) if field.type != "const_builtin"]
    return record([(walk.text(label) if label else "", value) for value, label in fields])


def on_pair(walk: Dart, node: Node) -> Expr:
    return (TUPLE, tuple([value_of(walk, side) for side in split_at(node.children, (":",))]))


def on_spread_element(walk: Dart, node: Node) -> Expr:
    return (SPREAD, walk.lower_last(node))


def lower_collection(walk: Dart, node: Node) -> Expr:
    declared = tuple([(INSTANCE, each) for each in type_arguments(walk, child_of(node, "type_arguments"))])
    elements = list(
        _elements(values_of(walk, [part for part in node.named_children if part.type not in _NOT_ELEMENTS]))
    )
    pairs = [element[ITEMS] for element in elements if element[OP] == TUPLE and len(element[ITEMS]) == 2]
    has_braces = node.type == "set_or_map_literal"
    if has_braces and not declared and elements and all(element[OP] == SPREAD for element in elements):
        return (SPECIAL, SPREADS, tuple([element[OPERAND] for element in elements[:MAX_ALTERNATIVES]]))
    if has_braces and (len(declared) == 2 or pairs or not (elements or declared)):
        name, columns = "Map", [[key for key, _ in pairs], [value for _, value in pairs]]
    else:
        items = [(PROTOCOL, "for", each[OPERAND]) if each[OP] == SPREAD else each for each in elements]
        name, columns = "Set" if has_braces else "List", [items]
    contents = declared or tuple([UNKNOWN if (each := common(column)) is NOTHING else each for column in columns])
    collection = (CONTAINER, name, contents)
    _expect_contents(walk, node, collection, columns, bool(declared))
    return collection


def _elements(values: list[Expr]) -> Iterator[Expr]:
    """An `if` inside a collection gives a UNION of its branches."""
    for value in values:
        yield from _elements(value[ITEMS]) if value[OP] == UNION else (value,)


def _expect_contents(walk: Dart, node: Node, whole: Expr, columns: list[list[Expr]], is_typed: bool) -> None:
    """Gives the lambdas and shorthands in a collection the types that are expected of its contents."""
    waiting = [(place, value) for place, column in enumerate(columns) for value in column if walk.needs_context(value)]
    expected = whole
    if waiting and not is_typed:
        holder, expected = walk.new_context(node.start_byte)
        walk.awaits_context(whole, holder)
    for place, value in waiting:
        walk.expect(value, (SPECIAL, TYPE_ARGUMENT, (expected, place)))
