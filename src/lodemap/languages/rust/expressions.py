"""Lowers Rust's expressions, those inside macro arguments too."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.languages.rust.patterns import bind_pattern, fields_of
from lodemap.languages.rust.types import arguments_of
from lodemap.syntax.builder import SHORT_LIST
from lodemap.syntax.expressions import (
    CALL,
    CONTAINER,
    DEFINED,
    EXTERNAL,
    GENERIC,
    INDEX,
    INSTANCE,
    LITERAL,
    MEMBER,
    NAME,
    NEW,
    NOTHING,
    PARAMETER,
    PROTOCOL,
    SELF_TYPE,
    SPECIAL,
    TUPLE,
    TYPE_NAME,
    UNKNOWN,
    Expr,
    union,
)
from lodemap.syntax.facts import Parameter
from lodemap.syntax.fields import (
    AT,
    CALLEE,
    CONTENTS,
    IDENTIFIER,
    OP,
    OP_AND_NAME,
    OPERAND,
    PROTOCOL_NAME,
    RECEIVER,
    SCOPE,
    TYPE_ARGUMENTS,
)

if TYPE_CHECKING:
    from lodemap.languages.rust.syntax import Rust


_MAX_MACRO_DEPTH = 8  # each level is parsed once more
_NAMES_SOMETHING = re.compile(rb"[(.A-Z{]|::")
_FORMATTED_CONSTANT = re.compile(rb"\{\{|\\u\{|\{([A-Z]\w*)[}:]")  # `{LIMIT}`, but no escape
_PLACEHOLDER = re.compile(rb"(?<![\w'])_\b")
_EMPTY = re.compile(rb"(?:None|vec!\[\]|\w*(?:Vec|Deque|Heap|Set|Map)::(?:new|default|with_capacity)\([^;\n]*\));")
_COUNTED_POINTERS = ((TYPE_NAME, "Arc"), (TYPE_NAME, "Rc"))
_ADDERS = frozenset({"push", "push_back", "push_front", "insert"})
_NEVER_RETURNS = frozenset({"panic", "unreachable", "todo", "unimplemented", "bail"})
_OPERATORS = {"+": "add", "-": "sub", "*": "mul", "/": "div", "|": "bitor", "&": "bitand"}
_DECLARING_STATICS = ("thread_local", "lazy_static")  # in a function too, where the rest of its body sees them
_MACROS = (SPECIAL, "macros", ())


def on_identifier(walk: Rust, node: Node) -> Expr:
    expr = walk.name(node)
    return (SELF_TYPE, walk.callee(expr)[SCOPE]) if expr[IDENTIFIER] == "Self" else expr


def on_scoped_identifier(walk: Rust, node: Node) -> Expr:
    parts = node.children
    return walk.member(parts[-1], walk.lower_type(parts[0]) if len(parts) > 2 else EXTERNAL)


def on_field_expression(walk: Rust, node: Node) -> Expr:
    parts = node.children
    receiver, field = walk.table[parts[0].kind_id](parts[0]), parts[-1]
    if field.type == "integer_literal":
        return (SPECIAL, "payload", (UNKNOWN, receiver, (LITERAL, "str", walk.text(field))))
    return walk.member(field, receiver)


def on_generic_function(walk: Rust, node: Node) -> Expr:
    function, types = walk.lower(node.child(0)), arguments_of(walk, node)
    if function[OP_AND_NAME] == (MEMBER, "parse") and types:
        parsed = (SPECIAL, "parsed", (function[RECEIVER], (INSTANCE, types[0])))
        function = walk.use((*walk.callee((GENERIC, function, types))[OPERAND][:3], parsed))
    return (GENERIC, function, types)


def on_range_expression(walk: Rust, node: Node) -> Expr:
    is_inclusive = any(child.type == "..=" for child in node.children)
    return (CONTAINER, "RangeInclusive" if is_inclusive else "Range", tuple(walk.lower_each(node)[-1:]))


def on_call_expression(walk: Rust, node: Node) -> Expr:
    parts = node.children
    callee = walk.callee(walk.table[parts[0].kind_id](parts[0]))
    arguments = walk.lower_each(parts[-1])
    call = walk.call(callee, arguments)
    if callee[OP] == MEMBER and callee[IDENTIFIER] in _ADDERS and arguments:
        _infer_from_use(walk, callee[RECEIVER], "added to", *arguments)
    elif callee[OP_AND_NAME] == (MEMBER, "clone") and callee[RECEIVER][OP_AND_NAME] in _COUNTED_POINTERS and arguments:
        return arguments[0]
    elif callee[OP] == GENERIC and callee[OPERAND][OP_AND_NAME] == (MEMBER, "collect") and callee[TYPE_ARGUMENTS]:
        return (SPECIAL, "collected", ((INSTANCE, callee[TYPE_ARGUMENTS][0]), call))
    return call


def _infer_from_use(walk: Rust, variable: Expr, how: str, *values: Expr) -> None:
    """Completes the type of a local whose `let` left it open, from the first value that is put into it."""
    if variable[OP] != NAME or not walk.open_ended:
        return
    for scope in walk.scope.outwards():
        bindings = (scope.names or {}).get(variable[IDENTIFIER], [])
        for position in reversed(range(len(bindings))[-SHORT_LIST:]):
            kind, start, end, first = bindings[position]
            if start <= variable[AT] <= end:
                if start in walk.open_ended:
                    walk.open_ended.remove(start)
                    bindings[position] = (kind, start, end, (SPECIAL, how, (first, *values)))
                return


def on_struct_expression(walk: Rust, node: Node) -> Expr:
    parts = node.children
    made = walk.callee(walk.lower_type(parts[0]))
    holder = fields_of(made)
    for field in parts[-1].named_children:
        if field.type in ("field_initializer", "shorthand_field_initializer"):
            walk.lower(field.children[-1])
            walk.write(walk.member(field.child_by_field_name("field") or field.children[-1], holder))
        else:
            walk.lower(field)
    return walk.call(made, (), NEW)


def on_string_literal(walk: Rust, node: Node) -> Expr:
    if walk.macro_depth:
        for found in _FORMATTED_CONSTANT.finditer(walk.source, node.start_byte, node.end_byte):
            if found[1]:
                walk.use((NAME, walk.words[found[1]], found.start(1), walk.scope.index))
    return walk.string("str", node.start_byte + 1, node.end_byte - 1)


def on_raw_string_literal(walk: Rust, node: Node) -> Expr:
    return (LITERAL, "str", None)


def on_tuple_expression(walk: Rust, node: Node) -> Expr:
    return (TUPLE, tuple(walk.lower_each(node)))


def on_array_expression(walk: Rust, node: Node) -> Expr:
    items = walk.lower_each(node)
    same = node.child_by_field_name("length") is not None or (items and items[0][OP] != LITERAL)
    return (CONTAINER, "slice", (union(items[: 1 if same else SHORT_LIST]),) if items else ())


def on_index_expression(walk: Rust, node: Node) -> Expr:
    values = walk.lower_each(node)
    is_range = node.named_children[-1].type == "range_expression"
    return values[0] if is_range else (INDEX, values[0], UNKNOWN)


def on_try_expression(walk: Rust, node: Node) -> Expr:
    return (PROTOCOL, "try", walk.lower(node.child(0)))


def on_await_expression(walk: Rust, node: Node) -> Expr:
    return (PROTOCOL, "await", walk.lower(node.child(0)))


def on_async_block(walk: Rust, node: Node) -> Expr:
    return (CONTAINER, "Future", (walk.lower_last(node),))


def on_type_cast_expression(walk: Rust, node: Node) -> Expr:
    return walk.lower_cast(node.child_by_field_name("value"), node.child_by_field_name("type"))


def on_binary_expression(walk: Rust, node: Node) -> Expr:
    left, operator = walk.lower_field(node, "left"), node.child_by_field_name("operator")
    walk.lower_field(node, "right")
    method = _OPERATORS.get(operator.type) if operator else None
    if method is None:
        return EXTERNAL
    return left if left[OP] == PROTOCOL and left[PROTOCOL_NAME] == method else (PROTOCOL, method, left)


def lower_assignment(walk: Rust, node: Node) -> Expr:
    target = walk.lower_field(node, "left")
    walk.write(target)
    _infer_from_use(walk, target, "first known", walk.lower_field(node, "right"))
    return NOTHING


def on_expression_statement(walk: Rust, node: Node) -> Expr:
    parts = node.children
    value = walk.table[parts[0].kind_id](parts[0])
    return value if len(parts) == 1 or parts[-1].is_missing else NOTHING


def on_return_expression(walk: Rust, node: Node) -> Expr:
    value = walk.lower_last(node)
    if walk.in_function:
        walk.add_value(walk.scope, value)
    return NOTHING


def on_let_declaration(walk: Rust, node: Node) -> Expr:
    given, written = node.child_by_field_name("value"), node.child_by_field_name("type")
    value = walk.lower(given)
    walk.lower_field(node, "alternative")
    if written is None:
        if given is None or _EMPTY.match(walk.source, given.start_byte):
            walk.open_ended.add(node.end_byte)
    else:
        declared = (INSTANCE, walk.lower_type(written))
        walk.expect(value, declared)
        if not _PLACEHOLDER.search(walk.source, written.start_byte, written.end_byte):
            value = declared
        elif value[OP] == CALL and value[CALLEE][OP_AND_NAME] == (MEMBER, "collect"):
            value = (SPECIAL, "collected", (declared, value))
        else:
            value = (SPECIAL, "first known", (declared, value))
    bind_pattern(walk, node.child_by_field_name("pattern"), value, node.end_byte)
    return NOTHING


def on_let_condition(walk: Rust, node: Node) -> Expr:
    bind_pattern(walk, node.child_by_field_name("pattern"), walk.lower_field(node, "value"), node.end_byte)
    return EXTERNAL


def on_if_expression(walk: Rust, node: Node) -> Expr:
    body, other = node.child_by_field_name("consequence"), node.child_by_field_name("alternative")
    place = walk.enter_block(body or node)
    walk.lower_field(node, "condition")
    value = walk.lower(body)
    walk.leave(place)
    return NOTHING if other is None else _either([value, walk.lower(other)])


def on_match_expression(walk: Rust, node: Node) -> Expr:
    subject, body = walk.lower_field(node, "value"), node.child_by_field_name("body")
    values = []
    for arm in body.named_children if body else ():
        pattern = arm.child_by_field_name("pattern")
        if pattern is None or not pattern.child_count:
            walk.lower(arm)
            continue
        place = walk.enter_block(arm)
        bind_pattern(walk, pattern.children[0], subject, pattern.children[0].end_byte)
        walk.lower_field(pattern, "condition")
        values.append(walk.lower_field(arm, "value"))
        walk.leave(place)
    return _either(values)


def on_for_expression(walk: Rust, node: Node) -> Expr:
    element, body = (PROTOCOL, "for", walk.lower_field(node, "value")), node.child_by_field_name("body")
    place = walk.enter_block(node)
    bind_pattern(walk, node.child_by_field_name("pattern"), element, (body or node).start_byte)
    walk.lower(body)
    walk.leave(place)
    return NOTHING


def on_loop_expression(walk: Rust, node: Node) -> Expr:
    """A loop's value is that of its `break`, which is left unknown."""
    walk.lower_statements(node)
    return UNKNOWN


def on_closure_expression(walk: Rust, node: Node) -> Expr:
    body = node.child_by_field_name("body")
    closure = walk.anonymous("function", node, body)
    place = walk.enter(closure)
    lower_parameters(walk, node.child_by_field_name("parameters"))
    closure.type = walk.declared_type(node, "return_type")
    walk.add_value(closure, walk.lower(body))
    walk.leave(place)
    return (DEFINED, closure.index)


def lower_parameters(walk: Rust, listed: Node | None) -> bool:
    """Give the current function its parameters. True if it takes `self` too."""
    parameters: list[Parameter] = []
    takes_self = False
    for node in listed.children if listed else ():
        kind = node.type
        if node.is_extra or kind == "attribute_item" or not (node.is_named or kind == "_"):
            continue
        pattern = node.child_by_field_name("pattern") or node
        if kind == "self_parameter" or pattern.type == "self":
            takes_self = True
            continue
        bind_pattern(walk, pattern, (PARAMETER, walk.scope.index, len(parameters)), 0)
        name = walk.text(pattern) if pattern.type == "identifier" else ""
        parameters.append((name, walk.declared_type(node) if kind == "parameter" else None, None, 0))
    walk.scope.parameters = tuple(parameters)
    return takes_self


def on_macro_invocation(walk: Rust, node: Node) -> Expr:
    parts = node.children
    name = parts[0].child_by_field_name("name") or parts[0]
    callee = (MEMBER, walk.text(name), name.start_byte, _MACROS)
    walk.call(callee, ())
    value = walk.lower_macro(callee, parts[-1])
    if callee[IDENTIFIER] == "vec":
        return (CONTAINER, "Vec", value[CONTENTS] if value[OP] == CONTAINER else ())
    if callee[IDENTIFIER] in ("ready", "try"):
        return (PROTOCOL, "try", value)
    if callee[IDENTIFIER] in _NEVER_RETURNS:
        return NOTHING
    return (CONTAINER, "String", ()) if callee[IDENTIFIER] == "format" else UNKNOWN


def lower_tokens(walk: Rust, macro: Expr, tokens: Node) -> Expr:
    """Most macros take expressions or items, so their tokens are read as those."""
    start, end = tokens.start_byte, tokens.end_byte
    is_among_items = not walk.in_function and walk.source.startswith(b"{", start)
    holds_items = (is_among_items or macro[IDENTIFIER] in _DECLARING_STATICS) and end - start > 2
    if walk.macro_depth >= _MAX_MACRO_DEPTH or not (
        holds_items or _NAMES_SOMETHING.search(walk.source, start + 1, end)
    ):
        return UNKNOWN
    walk.macro_depth += 1
    try:
        if holds_items:
            items = walk.source.replace(b"static ref ", b"static     ") if macro[IDENTIFIER] == "lazy_static" else None
            return walk.lower_children(walk.reparse(start + 1, end - 1, items))
        root = walk.reparse(start, end + walk.source.startswith(b";", end))
        values = [walk.lower(s.child(0) if s.type == "expression_statement" else s) for s in root.named_children]
        return values[0] if values else UNKNOWN
    finally:
        walk.macro_depth -= 1


def _either(branches: list[Expr]) -> Expr:
    """All branches have the same type, so the first whose type is known is enough."""
    telling = [branch for branch in branches if branch is not NOTHING and branch is not UNKNOWN]
    return (SPECIAL, "first known", tuple(telling[:4])) if len(telling) > 1 else telling[0] if telling else UNKNOWN
