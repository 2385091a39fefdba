"""Lowers Java's types, expressions and statements."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.languages.jvm.lowering import TEXT, array_of
from lodemap.syntax.builder import either
from lodemap.syntax.expressions import (
    CALL,
    CLASS_OF,
    CONTAINER,
    DEFINED,
    GENERIC,
    INDEX,
    INSTANCE,
    LITERAL,
    MEMBER,
    NAME,
    NAMED,
    NEW,
    NOTHING,
    PROTOCOL,
    SPECIAL,
    SUPER,
    TYPE_NAME,
    UNION,
    UNKNOWN,
    Expr,
    union,
)
from lodemap.syntax.facts import LOCAL, VARIADIC, Definition, Parameter
from lodemap.syntax.fields import IDENTIFIER, OP, OP_AND_NAME
from lodemap.syntax.lowering import parts_of
from lodemap.syntax.strings import added, note_returned_string

if TYPE_CHECKING:
    from lodemap.languages.jvm.java import Java


_BOOLEAN: Expr = (LITERAL, "boolean", None)
_INT: Expr = (LITERAL, "int", None)
_LONG: Expr = (LITERAL, "long", None)
_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})


# Types


def type_generic_type(walk: Java, node: Node) -> Expr:
    parts = node.children
    base, arguments = walk.lower_type(parts[0]), walk.lower_types(parts[-1])
    return (GENERIC, base, arguments) if arguments else base


def type_scoped_type_identifier(walk: Java, node: Node) -> Expr:
    parts = node.children
    return walk.type_member(parts[-1], walk.lower_type(parts[0]))


type_scoped_identifier = type_scoped_type_identifier


def type_array_type(walk: Java, node: Node) -> Expr:
    parts = node.children
    return with_dimensions(walk, walk.lower_type(parts[0]), parts[-1])


def type_annotated_type(walk: Java, node: Node) -> Expr:
    *annotations, inner = node.children
    for annotation in annotations:
        walk.lower(annotation)
    return walk.lower_type(inner)


def type_wildcard(walk: Java, node: Node) -> Expr:
    last = node.children[-1]
    return walk.lower_type(last) if last.is_named else UNKNOWN


def type_catch_type(walk: Java, node: Node) -> Expr:
    return union(list(walk.lower_types(node)))


type_type_bound = type_catch_type


def with_dimensions(walk: Java, element: Expr, dimensions: Node | None) -> Expr:
    for _ in range(walk.source.count(b"[", dimensions.start_byte, dimensions.end_byte) if dimensions else 0):
        element = array_of(element)
    return element


def written_type(walk: Java, node: Node | None) -> Expr | None:
    """The type of a variable, unless that is `var`."""
    if node is None:
        return None
    declared = walk.type_table[node.kind_id](node)
    if declared[OP] == TYPE_NAME and declared[IDENTIFIER] == "var":
        walk.uses.pop()
        return None
    return declared


# Expressions


def on_method_invocation(walk: Java, node: Node) -> Expr:
    parts = node.children
    first, name = parts[0], parts[-2]
    if len(parts) == 2:
        callee: Expr = (NAME, walk.text(name), name.start_byte, walk.scope.index)
        if callee[IDENTIFIER] in ("super", "this"):  # see `java_repair`
            return walk.delegate(name, walk.lower_each(parts[-1]))
    elif len(parts) == 4:
        callee = (MEMBER, walk.text(name), name.start_byte, walk.table[first.kind_id](first))
    else:
        callee = _rare_callee(walk, node, parts)
    listed = parts[-1]
    return walk.call(callee, walk.lower_each(listed) if listed.child_count > 2 else ())


def _rare_callee(walk: Java, node: Node, parts: list[Node]) -> Expr:
    name, qualifier = node.child_by_field_name("name") or node, node.child_by_field_name("object")
    if qualifier is None:
        return walk.callee(walk.name(name))
    receiver = walk.lower(qualifier)
    if any(part.type == "super" for part in parts[1:]):  # of an enclosing class, or else an interface's default
        owner = walk.outer_class(walk.text(qualifier))
        receiver = (SUPER, owner.index) if owner else (INSTANCE, receiver)
    callee = walk.callee(walk.member(name, receiver))
    types = walk.lower_types(node.child_by_field_name("type_arguments"))
    return (GENERIC, callee, types) if types else callee


def on_field_access(walk: Java, node: Node) -> Expr:
    parts = node.children
    first, field = parts[0], parts[-1]
    receiver = walk.table[first.kind_id](first)
    return walk.outer_self(walk.text(first)) if field.type == "this" else walk.member(field, receiver)


def on_method_reference(walk: Java, node: Node) -> Expr:
    parts = node.children
    if parts[-1].type == "new":
        return walk.reference(node, walk.callee(walk.lower_type(parts[0])), NEW)
    return walk.reference(node, walk.callee(walk.member(parts[-1], walk.lower(parts[0]))))


def on_explicit_constructor_invocation(walk: Java, node: Node) -> Expr:
    walk.lower_field(node, "object")
    arguments = walk.lower_each(node.child_by_field_name("arguments"))
    return walk.delegate(node.child_by_field_name("constructor") or node, arguments)


def on_array_creation_expression(walk: Java, node: Node) -> Expr:
    made = walk.lower_type(node.child_by_field_name("type"))
    for dimension in node.children_by_field_name("dimensions"):
        walk.lower(dimension)
        made = with_dimensions(walk, made, dimension) if dimension.type == "dimensions" else array_of(made)
    walk.lower_field(node, "value")
    return (INSTANCE, made)


def on_array_access(walk: Java, node: Node) -> Expr:
    return (INDEX, walk.lower_field(node, "array"), walk.lower_field(node, "index"))


def on_class_literal(walk: Java, node: Node) -> Expr:
    return (CONTAINER, "Class", ((INSTANCE, walk.lower_type(node.children[0])),))


def on_cast_expression(walk: Java, node: Node) -> Expr:
    value = walk.lower_field(node, "value")
    return walk.as_type(value, union([walk.lower_type(each) for each in node.children_by_field_name("type")]))


def on_string_literal(walk: Java, node: Node) -> Expr:
    start, end = node.start_byte + 1, node.end_byte - 1
    return TEXT if walk.source.startswith(b'""', start) else walk.string("String", start, end)


def on_binary_expression(walk: Java, node: Node) -> Expr:
    parts = node.children
    first, last = parts[0], parts[-1]
    left, right = walk.table[first.kind_id](first), walk.table[last.kind_id](last)
    operator = parts[1] if len(parts) == 3 else node.child_by_field_name("operator")
    if operator is None or operator.type in _TESTS:
        return _BOOLEAN
    if left[OP_AND_NAME] == TEXT[OP_AND_NAME] or right[OP_AND_NAME] == TEXT[OP_AND_NAME]:
        return added(TEXT, left, right)
    value = (SPECIAL, "arithmetic", (left, right))
    return added(value, left, right) if operator.type == "+" else value


def on_unary_expression(walk: Java, node: Node) -> Expr:
    operand = walk.lower(node.children[-1])
    return _BOOLEAN if walk.source.startswith(b"!", node.start_byte) else operand


def on_update_expression(walk: Java, node: Node) -> Expr:
    target = walk.lower_last(node)
    walk.write(target)
    return target


def on_assignment_expression(walk: Java, node: Node) -> Expr:
    parts = node.children
    target = walk.lower(parts[0])
    walk.write(target)
    walk.expect(walk.lower(parts[-1]), target)
    return target


def on_ternary_expression(walk: Java, node: Node) -> Expr:
    return union(walk.lower_each(node)[1:])


def on_instanceof_expression(walk: Java, node: Node) -> Expr:
    walk.lower_field(node, "left")
    tested, name = walk.declared_type(node, "right"), node.child_by_field_name("name")
    pattern = node.child_by_field_name("pattern")
    if name is not None or pattern is not None:
        place = walk.enter_block(node)
        walk.block_end = _reach_of_test(node, place[2])
        if name is not None:
            walk.local(walk.text(name), (INSTANCE, tested or UNKNOWN), name.end_byte)
        walk.lower(pattern)
        walk.leave(place)
    return _BOOLEAN


def on_type_pattern(walk: Java, node: Node, matched: Expr = UNKNOWN) -> Expr:
    parts = parts_of(node)
    if len(parts) > 1:
        declared = written_type(walk, parts[-2])
        walk.local(walk.text(parts[-1]), matched if declared is None else (INSTANCE, declared), node.end_byte)
    return UNKNOWN


def on_record_pattern(walk: Java, node: Node) -> Expr:
    parts = node.children
    record = (INSTANCE, _record_type(walk, parts[0]))
    for position, component in enumerate(parts_of(parts[-1])):
        if component.type == "record_pattern_component":
            on_type_pattern(walk, component, (SPECIAL, "component", (record, (LITERAL, "int", position))))
        else:
            walk.lower(component)
    return UNKNOWN


def _record_type(walk: Java, node: Node) -> Expr:
    """`java_repair` makes one identifier of a qualified name."""
    name = node.children[0] if node.type == "generic_type" else node
    if name.child_count or "." not in walk.text(name):
        return walk.lower_type(node)
    return walk.qualified_type(name.start_byte, name.end_byte)


def on_lambda_expression(walk: Java, node: Node) -> Expr:
    parts = node.children
    listed, body = parts[0], parts[-1]
    function = walk.anonymous("function", node, body)
    place = walk.enter(function)
    is_bare = listed.type == "identifier"
    walk.bind_parameters([(walk.text(listed), None, None, 0)] if is_bare else lower_parameters(walk, listed))
    value = walk.lower(body)
    if body.type != "block":
        walk.give_back(function, value)
    walk.leave(place)
    return (DEFINED, function.index)


def lower_parameters(walk: Java, listed: Node | None) -> list[Parameter]:
    parameters: list[Parameter] = []
    for node in listed.named_children if listed else ():
        kind = node.type
        if kind == "identifier":
            parameters.append((walk.text(node), None, None, 0))
        elif kind in ("formal_parameter", "spread_parameter"):
            parameters.append(_parameter(walk, node, VARIADIC if kind == "spread_parameter" else 0))
    return parameters


def _parameter(walk: Java, node: Node, flags: int) -> Parameter:
    parts = node.children
    if len(parts) == 2:
        return (walk.text(parts[1]), written_type(walk, parts[0]), None, flags)
    parts = parts_of(node)
    if len(parts) > 1 and parts[0].type == "modifiers":
        walk.lower(parts.pop(0))
    declared = written_type(walk, parts[0])
    dimensions = node.child_by_field_name("dimensions")
    name = node.child_by_field_name("name") or parts[-1]
    return (walk.text(name), declared and with_dimensions(walk, declared, dimensions), None, flags)


def on_annotation(walk: Java, node: Node) -> Expr:
    named = walk.lower_type(node.child_by_field_name("name"))
    arguments = []
    for argument in parts_of(node.child_by_field_name("arguments")):
        key = argument.child_by_field_name("key")
        if key is None:
            arguments.append(walk.lower(argument))
        else:
            walk.facts.calls.append((CALL, (MEMBER, walk.text(key), key.start_byte, (INSTANCE, named)), ()))
            arguments.append((NAMED, walk.text(key), walk.lower_field(argument, "value")))
    return (CALL, named, tuple(arguments))


on_marker_annotation = on_annotation


def lower_integer(walk: Java, node: Node) -> Expr:
    return _LONG if walk.source[node.end_byte - 1] in b"lL" else _INT


def lower_decimal(walk: Java, node: Node) -> Expr:
    return (LITERAL, "float" if walk.source[node.end_byte - 1] in b"fF" else "double", None)


def lower_only_child(walk: Java, node: Node) -> Expr:
    child = node.named_child(0) if node.named_child_count == 1 else None
    return walk.lower_last(node) if child is None else walk.table[child.kind_id](child)


# Statements


def on_local_variable_declaration(walk: Java, node: Node) -> Expr:
    parts = node.named_children
    if parts and parts[0].type == "modifiers":
        walk.lower(parts[0])
    declared = written_type(walk, node.child_by_field_name("type"))
    for declarator in parts[1:]:
        if declarator.type == "variable_declarator":
            _variable(walk, declarator, declared)
    return NOTHING


def on_resource(walk: Java, node: Node) -> Expr:
    if node.child_by_field_name("name") is None:
        return walk.lower_children(node)
    _variable(walk, node, written_type(walk, node.child_by_field_name("type")))
    return NOTHING


def _variable(walk: Java, node: Node, declared: Expr | None) -> None:
    value = walk.lower_field(node, "value")
    if declared is not None:
        value = walk.as_type(value, with_dimensions(walk, declared, node.child_by_field_name("dimensions")))
    if name := node.child_by_field_name("name"):
        walk.local(walk.text(name), value, node.end_byte)


def on_catch_formal_parameter(walk: Java, node: Node) -> Expr:
    name, declared, _, _ = _parameter(walk, node, 0)
    walk.local(name, (INSTANCE, declared or UNKNOWN), node.end_byte)
    return NOTHING


def on_enhanced_for_statement(walk: Java, node: Node) -> Expr:
    declared = written_type(walk, node.child_by_field_name("type"))
    iterated = walk.lower_field(node, "value")
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is not None and body is not None:
        value = (PROTOCOL, "for", iterated) if declared is None else (INSTANCE, declared)
        walk.bind(walk.text(name), (LOCAL, body.start_byte, body.end_byte, value))
    walk.lower(body)
    return NOTHING


def on_labeled_statement(walk: Java, node: Node) -> Expr:
    return walk.lower(node.children[-1])


def on_return_statement(walk: Java, node: Node) -> Expr:
    value, function = lower_only_child(walk, node), walk.scope
    if not function.name:
        walk.give_back(function, value)
    elif function.type is not None and value[OP] in (DEFINED, UNION):
        walk.expect(value, (INSTANCE, function.type))
    note_returned_string(walk, value)
    return NOTHING


def on_yield_statement(walk: Java, node: Node) -> Expr:
    walk.yielded.append(walk.lower_last(node))
    return NOTHING


def on_switch_expression(walk: Java, node: Node) -> Expr:
    # Case labels name an enum's constants without the enum, so they get a scope that has those constants.
    labels = walk.anonymous("function", node.children[0])
    walk.wildcard((CLASS_OF, walk.lower_field(node, "condition")), labels)
    outer, walk.yielded = walk.yielded, []
    place = walk.enter_block(node)
    for case in parts_of(node.child_by_field_name("body")):
        is_rule = case.type == "switch_rule"
        walk.block_end = (case if is_rule else node).end_byte
        for part in parts_of(case):
            if part.type == "switch_label":
                _switch_label(walk, part, labels)
            elif is_rule:
                value = walk.lower(part)
                walk.yielded.append(value)
            else:
                walk.lower(part)
    walk.leave(place)
    values, walk.yielded = walk.yielded, outer
    return either(values)


def _switch_label(walk: Java, node: Node, scope: Definition) -> None:
    for label in node.named_children:
        if label.type == "identifier":
            walk.use((NAME, walk.text(label), label.start_byte, scope.index))
        else:
            walk.lower(label)


def _reach_of_test(test: Node, block_end: int) -> int:
    """Where a pattern's variables go out of scope: at the end of the statement, unless the test is negated."""
    node = test
    while (parent := node.parent) is not None and parent.type.endswith("_expression"):
        if parent.type == "unary_expression":
            return block_end
        node = parent
    return (parent or node).end_byte
