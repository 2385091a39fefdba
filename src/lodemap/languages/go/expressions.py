"""Lowers Go's expressions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.syntax.builder import SHORT_LIST
from lodemap.syntax.expressions import (
    BUILTIN,
    CONTAINER,
    EXTERNAL,
    GENERIC,
    INDEX,
    INSTANCE,
    LITERAL,
    MEMBER,
    NAME,
    NEW,
    PROTOCOL,
    SPREAD,
    TYPE_MEMBER,
    TYPE_NAME,
    UNKNOWN,
    VALUE_NAMES,
    Expr,
    union,
)
from lodemap.syntax.facts import LOCAL
from lodemap.syntax.fields import BUILTIN_NAME, IDENTIFIER, INDEX_KEY, OP, OPERAND, TYPE_ARGUMENTS
from lodemap.syntax.lowering import parts_of
from lodemap.syntax.strings import added, note_returned_string, without_pieces

if TYPE_CHECKING:
    from lodemap.languages.go.syntax import Go


_ARITHMETIC = frozenset("+ - * / % & | ^ &^ << >>".split())


def on_selector_expression(walk: Go, node: Node) -> Expr:
    parts = node.children
    operand = parts[0]
    return walk.member(parts[-1], walk.table[operand.kind_id](operand))


def on_call_expression(walk: Go, node: Node) -> Expr:
    parts = node.children
    function, listed = parts[0], parts[-1]
    callee = walk.table[function.kind_id](function)
    if callee[OP] == INDEX and callee[OPERAND][OP] in VALUE_NAMES and callee[INDEX_KEY][OP] in VALUE_NAMES:
        callee = (GENERIC, callee[OPERAND], (callee[INDEX_KEY],))  # `f[T](x)` reads like `handlers[key](x)`
    callee = walk.callee(callee)
    if len(parts) == 3:
        callee = (GENERIC, callee, walk.lower_types(parts[1]))
    if callee[OP] == NAME and callee[IDENTIFIER] in ("make", "new") and listed.named_child_count:
        made, *sizes = listed.named_children
        if callee[IDENTIFIER] == "new" and _is_value(walk, made):
            value = walk.name(made) if made.type == "type_identifier" else walk.lower(made)
            walk.call(callee, [value])
            return value  # as everywhere, a pointer stands for what it points to
        result = (INSTANCE, walk.lower_type(made))
        walk.call(callee, [walk.lower(size) for size in sizes])
        return result
    return walk.call(callee, walk.lower_each(listed))


def _is_value(walk: Go, node: Node) -> bool:
    """The grammar takes the name of a local variable for a type's."""
    if node.type != "type_identifier":
        return not node.type.endswith("_type")
    bindings = (each for scope in walk.scope.outwards() for each in (scope.names or {}).get(walk.text(node), ()))
    return any(kind == LOCAL and start <= node.start_byte <= end for kind, start, end, _ in bindings)


def on_type_conversion_expression(walk: Go, node: Node) -> Expr:
    converted = walk.declared_type(node) or EXTERNAL
    if converted[OP] != GENERIC or converted[OPERAND][OP] not in (TYPE_NAME, TYPE_MEMBER):
        walk.lower_field(node, "operand")
        return (INSTANCE, converted)
    # The grammar may also take `f[T](x)` for a conversion to a generic type. A call covers both meanings.
    named = walk.callee(converted)[OPERAND]
    callee = (GENERIC, (NAME if named[OP] == TYPE_NAME else MEMBER, *named[1:]), converted[TYPE_ARGUMENTS])
    return walk.call(callee, [walk.lower_field(node, "operand")])


def on_type_assertion_expression(walk: Go, node: Node) -> Expr:
    return walk.lower_cast(node.child_by_field_name("operand"), node.child_by_field_name("type"))


def on_index_expression(walk: Go, node: Node) -> Expr:
    return (INDEX, walk.lower_field(node, "operand"), walk.lower_field(node, "index"))


def on_slice_expression(walk: Go, node: Node) -> Expr:
    return walk.lower_each(node)[0]


def on_unary_expression(walk: Go, node: Node) -> Expr:
    parts = node.children
    value = walk.lower(parts[-1])
    return (PROTOCOL, "key", value) if parts[0].type == "<-" else value


def on_return_statement(walk: Go, node: Node) -> Expr:
    for value in [value for listed in parts_of(node) for value in walk.lower_each(listed)]:
        note_returned_string(walk, value)
    return UNKNOWN


def on_binary_expression(walk: Go, node: Node) -> Expr:
    left, right = walk.lower_field(node, "left"), walk.lower_field(node, "right")
    operator = node.child_by_field_name("operator")
    if operator is None or operator.type not in _ARITHMETIC:
        return EXTERNAL
    typed = without_pieces(right if left[OP] == LITERAL else left)
    value = (LITERAL, typed[BUILTIN_NAME], None) if typed[OP] == LITERAL else typed
    return added(value, left, right) if operator.type == "+" else value


def on_variadic_argument(walk: Go, node: Node) -> Expr:
    return (SPREAD, walk.lower_last(node))


def on_composite_literal(walk: Go, node: Node) -> Expr:
    parts = node.children
    made = walk.lower_type(parts[0])
    if made[OP] == GENERIC and made[OPERAND][OP] == BUILTIN:
        items = _elements(walk, parts[-1], (INSTANCE, made), has_fields=False)
        if (
            0 < len(items) <= SHORT_LIST
            and made[OPERAND][BUILTIN_NAME] == "slice"
            and all(item[OP] == LITERAL for item in items)
        ):
            return (CONTAINER, "slice", (union(items),))
        return (INSTANCE, made)
    walk.callee(made)
    _elements(walk, parts[-1], (INSTANCE, made))
    return walk.call(made, (), NEW)


def _elements(walk: Go, body: Node, made: Expr, has_fields: bool = True) -> list[Expr]:
    """Lowers the body of a composite literal whose value is `made`."""
    items = []
    for element in body.named_children:
        value = element
        if element.type == "keyed_element":
            key, value = element.children[0].children[0], element.children[-1]
            if key.type == "identifier" and has_fields:
                walk.write(walk.member(key, made))
            else:
                _element(walk, key, (PROTOCOL, "key", made))
        if not value.is_extra:
            content = value.named_child(0) if value.type == "literal_element" else None
            items.append(_element(walk, content or value, (INDEX, made, UNKNOWN)))
    return items


def _element(walk: Go, node: Node, expected: Expr) -> Expr:
    """An inner literal may leave out its type."""
    if node.type != "literal_value":
        return walk.lower(node)
    _elements(walk, node, expected)
    return expected


def lower_string(walk: Go, node: Node) -> Expr:
    return walk.string("string", node.start_byte + 1, node.end_byte - 1)
