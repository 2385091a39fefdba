"""Lowers Java's declarations."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.languages.jvm.java_code import lower_parameters, on_annotation, with_dimensions
from lodemap.languages.jvm.lowering import array_of
from lodemap.syntax.expressions import DEFINED, INSTANCE, NEW, NOTHING, TYPE_NAME, Expr
from lodemap.syntax.facts import (
    ABSTRACT,
    ANY_PARAMETERS,
    EXPORTED,
    HIDDEN,
    IS_CONSTANT,
    OVERRIDE,
    PRIVATE,
    STATIC,
    Definition,
)
from lodemap.syntax.fields import CALLEE, PARAMETER_FLAGS, PARAMETER_TYPE
from lodemap.syntax.lowering import child_of, parts_of

if TYPE_CHECKING:
    from lodemap.languages.jvm.java import Java


_FLAGS = {
    "public": EXPORTED,
    "protected": EXPORTED,
    "private": PRIVATE,
    "static": STATIC,
    "abstract": ABSTRACT,
    "final": IS_CONSTANT,
}
KINDS = {"interface_declaration": "interface", "annotation_type_declaration": "interface", "enum_declaration": "enum"}


def on_package_declaration(walk: Java, node: Node) -> Expr:
    walk.module.shared = walk.dotted(_path(node))
    return NOTHING


def on_import_declaration(walk: Java, node: Node) -> Expr:
    walk.import_dotted(_path(node), is_wildcard=walk.source.find(b"*", node.start_byte, node.end_byte) > 0)
    return NOTHING


def on_object_creation_expression(walk: Java, node: Node) -> Expr:
    parts = node.children
    written = node.child_by_field_name("type")
    if parts[0].type != "new" and written is not None and written.type == "type_identifier":
        made = walk.type_member(written, walk.lower(parts[0]))  # `outer.new Inner()`
    else:
        made = walk.lower_type(written)
    call = walk.call(walk.callee(made), walk.lower_each(node.child_by_field_name("arguments")), NEW)
    return _anonymous_class(walk, node, parts[-1], made) if parts[-1].type == "class_body" else call


def _anonymous_class(walk: Java, node: Node, body: Node, base: Expr) -> Expr:
    definition = walk.anonymous("class", body, body)
    definition.at, definition.head, definition.bases = node.start_byte, node.start_byte, (base,)
    place = walk.enter(definition)
    walk.lower_children(body)
    walk.leave(place)
    return (INSTANCE, (DEFINED, definition.index))


def _modifiers(walk: Java, node: Node) -> tuple[int, tuple[Expr, ...], int]:
    """A declaration's flags, its annotations, and where its signature begins."""
    flags = EXPORTED if walk.scope.kind == "interface" else 0
    listed, head = node.child(0), node.start_byte
    if listed is None or listed.type != "modifiers":
        return flags, (), head
    annotations: tuple[Expr, ...] = ()
    leading = True
    for modifier in listed.children:
        kind = modifier.type
        if kind.endswith("annotation"):
            annotations += (on_annotation(walk, modifier),)
            flags |= OVERRIDE if annotations[-1][CALLEE][1:2] == ("Override",) else 0
        elif not modifier.is_extra:
            flags |= _FLAGS.get(kind, 0)
            head, leading = modifier.start_byte if leading else head, False
    if leading and (following := node.child(1)):
        head = following.start_byte
    return flags & ~EXPORTED if flags & PRIVATE else flags, annotations, head


def _declared(walk: Java, node: Node, kind: str, body: Node | None) -> Definition:
    flags, annotations, head = _modifiers(walk, node)
    name = node.child_by_field_name("name") or node.children[0]
    if kind == "constructor":
        definition = walk.constructor(walk.scope, name.start_byte, node, body, flags & ~IS_CONSTANT)
    else:
        definition = walk.define(name, kind, node, body, flags & ~IS_CONSTANT)
    definition.decorators, definition.head = annotations, head
    return definition


def lower_class(walk: Java, node: Node) -> Expr:
    body = node.child_by_field_name("body")
    definition = _declared(walk, node, KINDS.get(node.type, "class"), body)
    place = walk.enter(definition)
    _type_parameters(walk, node)
    for part in node.named_children:
        kind = part.type
        if kind == "superclass":
            definition.bases += walk.lower_types(part)
        elif kind in ("super_interfaces", "extends_interfaces"):
            definition.bases += walk.lower_types(child_of(part, "type_list"))
        elif kind == "permits":
            walk.lower_types(child_of(part, "type_list"))
        elif kind == "formal_parameters":
            _components(walk, part, body)
    if body is not None:
        walk.lower_children(body)
    walk.leave(place)
    return NOTHING


def _components(walk: Java, listed: Node, body: Node | None) -> None:
    """A record's fields, and the constructor that takes them."""
    record = walk.scope
    record.parameters = tuple(lower_parameters(walk, listed))
    nodes = [node for node in listed.named_children if node.type in ("formal_parameter", "spread_parameter")]
    for node, parameter in zip(nodes, record.parameters, strict=False):
        name = node.child_by_field_name("name") or node.children[-1]
        field = walk.define(name, "property", node, flags=EXPORTED)
        field.type = (
            array_of(parameter[PARAMETER_TYPE])
            if parameter[PARAMETER_FLAGS] and parameter[PARAMETER_TYPE]
            else parameter[PARAMETER_TYPE]
        )
    if body is None or child_of(body, "compact_constructor_declaration") is None:
        walk.constructor(record, record.at, listed, None, HIDDEN | EXPORTED).parameters = record.parameters


def _type_parameters(walk: Java, node: Node) -> None:
    for item in parts_of(node.child_by_field_name("type_parameters")):
        if name := child_of(item, "type_identifier"):
            bound = child_of(item, "type_bound")
            walk.type_parameter(name).type = walk.lower_type(bound) if bound else None


def on_enum_constant(walk: Java, node: Node) -> Expr:
    enum, body = walk.scope, node.child_by_field_name("body")
    constant = _declared(walk, node, "variant", body)
    constant.flags |= STATIC | EXPORTED
    constant.type = (DEFINED, enum.index)
    if listed := node.child_by_field_name("arguments"):
        walk.construct_own(enum, listed.start_byte, walk.lower_each(listed))
    if body is not None:
        _anonymous_class(walk, node, body, (TYPE_NAME, enum.name, -1, max(enum.parent, 0)))
    return NOTHING


def lower_method(walk: Java, node: Node) -> Expr:
    body = node.child_by_field_name("body")
    method = _declared(walk, node, "method", body)
    if body is None and walk.scope.kind == "interface":
        method.flags |= ABSTRACT
    return _function(walk, method, node, body)


def lower_constructor(walk: Java, node: Node) -> Expr:
    body = node.child_by_field_name("body")
    return _function(walk, _declared(walk, node, "constructor", body), node, body)


def _function(walk: Java, function: Definition, node: Node, body: Node | None) -> Expr:
    place = walk.enter(function)
    _type_parameters(walk, node)
    function.type = walk.declared_type(node)
    listed = node.child_by_field_name("parameters")
    walk.bind_parameters(lower_parameters(walk, listed) if listed or function.type else place[0].parameters)
    if listed and listed.has_error:  # some may be lost, so their number must rule out no call
        function.parameters = ANY_PARAMETERS * (len(function.parameters) or 1)  # the body knows them by position
    if body is None:
        walk.lower_types(child_of(node, "throws"))
        walk.lower_field(node, "value")
    else:
        if listed and walk.source.find(b"throws", listed.end_byte, function.body) > 0:
            walk.lower_types(child_of(node, "throws"))
        walk.lower_children(body)
    walk.leave(place)
    return NOTHING


def lower_fields(walk: Java, node: Node) -> Expr:
    flags, annotations, head = _modifiers(walk, node)
    if walk.scope.kind == "interface":
        flags |= STATIC | IS_CONSTANT
    kind = "constant" if flags & STATIC and flags & IS_CONSTANT else "field"
    declared = walk.lower_type(node.child_by_field_name("type"))
    for declarator in node.children_by_field_name("declarator"):
        value = declarator.child_by_field_name("value")
        field = walk.define(declarator.children[0], kind, node, None, flags & ~IS_CONSTANT)
        field.decorators, field.head = annotations, head
        field.type = with_dimensions(walk, declared, declarator.child_by_field_name("dimensions"))
        if value is not None:
            field.value = walk.lower(value)
            walk.expect(field.value, (INSTANCE, field.type))
    return NOTHING


def _path(declaration: Node) -> Node | None:
    """The dotted name in a package or import declaration."""
    return next((part for part in declaration.named_children if part.type.endswith("identifier")), None)
