"""Lowers Kotlin's declarations."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.languages.jvm.kotlin_code import bind_variable
from lodemap.languages.jvm.kotlin_types import (
    TYPE_NODES,
    annotations_before,
    annotations_in,
    declare_type_parameters,
    inner_type,
)
from lodemap.languages.jvm.lowering import array_of
from lodemap.syntax.expressions import (
    DEFINED,
    EXTERNAL,
    INSTANCE,
    LITERAL,
    NAME,
    NEW,
    SPECIAL,
    TYPE_NAME,
    UNKNOWN,
    Expr,
)
from lodemap.syntax.facts import (
    ABSTRACT,
    CLASS_KINDS,
    EXPORTED,
    EXTENSION,
    FILE_LOCAL,
    HIDDEN,
    OVERRIDE,
    PRIVATE,
    STATIC,
    VARIADIC,
    Definition,
    Parameter,
)
from lodemap.syntax.fields import ARGUMENTS, AT, CALLEE, CONSTANT, OP
from lodemap.syntax.lowering import child_of, parts_of

if TYPE_CHECKING:
    from lodemap.languages.jvm.kotlin import Kotlin


_FLAGS = {"private": PRIVATE, "abstract": ABSTRACT, "override": OVERRIDE}
_CONTEXT = re.compile(rb"context\(([^()]*)\)\s*")
_CONTEXT_PARAMETER = re.compile(rb"(\w+)\s*:\s*([\w.]+)")
_LONGEST_CONTEXT = 300

Parts = dict[str, Node]  # a node's children by type


def _parts(node: Node) -> Parts:
    return {child.type: child for child in node.children}


def on_package_header(walk: Kotlin, node: Node) -> Expr:
    walk.module.shared = walk.dotted(child_of(node, "qualified_identifier"))
    for mark in annotations_in(walk, 0, node.start_byte):
        if (
            mark[CALLEE][1:2] == ("JvmName",)
            and mark[ARGUMENTS]
            and mark[ARGUMENTS][0][OP] == LITERAL
            and mark[ARGUMENTS][0][CONSTANT]
        ):
            facade = walk.declare(mark[ARGUMENTS][0][CONSTANT], mark[CALLEE][AT], "namespace", node, flags=HIDDEN)
            facade.shared = walk.module.shared  # the class through which Java reaches this file's top level
            walk.publish(facade)
    return EXTERNAL


def on_import(walk: Kotlin, node: Node) -> Expr:
    parts = _parts(node)
    alias = walk.text(parts["identifier"]) if "identifier" in parts else ""
    walk.import_dotted(parts.get("qualified_identifier"), alias, "*" in parts)
    return EXTERNAL


def _modifiers(walk: Kotlin, parts: Parts) -> list[str]:
    return walk.text(parts["modifiers"]).split() if "modifiers" in parts else []


def _declared(walk: Kotlin, node: Node, parts: Parts, name: Node, kind: str, body: Node | None) -> Definition:
    words = _modifiers(walk, parts)
    flags = 0
    for word in words:
        flags |= _FLAGS.get(word, 0)
    if flags & PRIVATE and walk.scope is walk.module:
        flags |= FILE_LOCAL
    elif not flags & PRIVATE and "internal" not in words and not walk.in_function:
        flags |= EXPORTED
    if kind == "constructor":
        definition = walk.constructor(walk.scope, name.start_byte, node, body, flags)
    else:
        text = "Companion" if name.type == "object" else walk.text(name)
        definition = walk.declare(text, name.start_byte, kind, node, body, flags)
        walk.publish(definition)
    if walk.annotation_spans:
        definition.decorators, definition.start = annotations_before(walk, node, name.start_byte)
    return definition


def on_type_alias(walk: Kotlin, node: Node) -> Expr:
    parts = _parts(node)
    if "identifier" in parts:
        place = walk.enter(_declared(walk, node, parts, parts["identifier"], "type", None))
        declare_type_parameters(walk, parts)
        walk.scope.type = inner_type(walk, node)
        walk.leave(place)
    return EXTERNAL


def lower_class(walk: Kotlin, node: Node) -> Expr:
    parts = _parts(node)
    name = parts.get("identifier") or parts.get("object")
    if name is None:
        return walk.lower_children(node)
    kind = "enum" if "enum" in _modifiers(walk, parts) else "class"
    kind = next((word for word in ("interface", "object") if word in parts), kind)
    definition = _declared(walk, node, parts, name, kind, parts.get("class_body") or parts.get("enum_class_body"))
    if walk.scope.kind in CLASS_KINDS and "inner" not in _modifiers(walk, parts):
        definition.flags |= STATIC
    if "companion" in parts:
        walk.wildcard((DEFINED, definition.index))
    _class_content(walk, definition, parts)
    return EXTERNAL


def on_object_literal(walk: Kotlin, node: Node) -> Expr:
    parts = _parts(node)
    definition = walk.anonymous("class", node, parts.get("class_body"))
    _class_content(walk, definition, parts)
    return (INSTANCE, (DEFINED, definition.index))


def _class_content(walk: Kotlin, definition: Definition, parts: Parts) -> None:
    place, outer = walk.enter(definition), walk.initialiser
    declare_type_parameters(walk, parts)
    body = parts.get("class_body") or parts.get("enum_class_body")
    primary = parts.get("primary_constructor")
    walk.initialiser = definition
    if primary is not None:
        walk.initialiser = _primary_constructor(walk, primary)
    for specifier in parts_of(parts.get("delegation_specifiers")):
        _base(walk, specifier)
    if body is not None:
        for start, end in walk.delegates:
            if end <= body.start_byte and not walk.source[end : body.start_byte].strip():
                inside = walk.enter((walk.initialiser if definition.name else definition.outer) or definition)
                walk.lower_children(walk.reparse(start, end))
                walk.leave(inside)
        walk.lower_children(body)
    walk.initialiser = outer
    walk.leave(place)


def _primary_constructor(walk: Kotlin, node: Node) -> Definition:
    owner, parts = walk.scope, _parts(node)
    flags = PRIVATE if "private" in _modifiers(walk, parts) else EXPORTED
    constructor = walk.constructor(owner, owner.at, node, None, flags | HIDDEN)
    listed = parts.get("class_parameters")
    if listed is not None and walk.annotation_spans:
        owner.decorators += annotations_in(walk, owner.at, listed.start_byte)
    nodes = [part for part in parts_of(listed) if part.type == "class_parameter"]
    parameters, fields = [], []
    for parameter in nodes:
        inner = _parts(parameter)
        name = child_of(parameter, "identifier")
        declared, variadic = inner_type(walk, parameter), "vararg" in _modifiers(walk, inner)
        parameters.append(
            (walk.text(name or parameter), declared, UNKNOWN if "=" in inner else None, VARIADIC if variadic else 0)
        )
        if name is not None and ("val" in inner or "var" in inner):
            field = _declared(walk, parameter, inner, name, "property", None)
            field.type = array_of(declared or UNKNOWN) if variadic else declared
            fields.append(field)
    place = walk.enter(constructor)
    walk.bind_parameters(parameters)
    for field in fields:  # in initialisers too, the name of a `val` parameter is a use of its property
        (constructor.names or {}).pop(field.name, None)
        walk.publish(field)
    owner.parameters = constructor.parameters
    for parameter, (_, declared, default, _) in zip(nodes, parameters, strict=True):
        if default is not None:
            walk.expect(walk.lower(parameter.children[-1]), (INSTANCE, declared or UNKNOWN))
    walk.leave(place)
    return constructor


def _base(walk: Kotlin, specifier: Node) -> None:
    owner, inner = walk.scope, specifier.children[0]
    base = walk.lower_type(inner) if inner.type in TYPE_NODES else inner_type(walk, inner)
    if base is None:
        return
    owner.bases = (base, *owner.bases) if inner.type == "constructor_invocation" else (*owner.bases, base)
    # An object expression's arguments belong to the code around it.
    place = walk.enter((walk.initialiser if owner.name else owner.outer) or owner)
    if inner.type == "constructor_invocation":
        walk.call(base, walk.lower_each(child_of(inner, "value_arguments")), NEW)
    elif inner.type == "explicit_delegation":
        walk.lower(inner.children[-1])
    walk.leave(place)


def on_enum_entry(walk: Kotlin, node: Node) -> Expr:
    enum, parts = walk.scope, _parts(node)
    if "identifier" not in parts:
        return walk.lower_children(node)
    entry = _declared(walk, node, parts, parts["identifier"], "variant", parts.get("class_body"))
    entry.flags |= STATIC
    entry.type = (DEFINED, enum.index)
    if listed := parts.get("value_arguments"):
        walk.construct_own(enum, listed.start_byte, walk.lower_each(listed))
    if body := parts.get("class_body"):
        heir = walk.anonymous("class", body, body)
        heir.bases = ((TYPE_NAME, enum.name, -1, max(enum.parent, 0)),)
        _class_content(walk, heir, parts)
    return EXTERNAL


def on_anonymous_initializer(walk: Kotlin, node: Node) -> Expr:
    place = walk.enter(walk.initialiser or walk.scope)
    walk.enter(walk.anonymous("function", node, node))
    walk.lower_children(node)
    walk.leave(place)
    return EXTERNAL


def on_secondary_constructor(walk: Kotlin, node: Node) -> Expr:
    parts = _parts(node)
    place = walk.enter(_declared(walk, node, parts, parts.get("constructor", node), "constructor", parts.get("block")))
    _parameters(walk, parts.get("function_value_parameters"))
    if call := parts.get("constructor_delegation_call"):
        walk.delegate(call.children[0], walk.lower_each(child_of(call, "value_arguments")))
    walk.lower(parts.get("block"))
    walk.leave(place)
    return EXTERNAL


def on_function_declaration(walk: Kotlin, node: Node) -> Expr:
    parts = _parts(node)
    if "identifier" not in parts:
        return walk.lower_children(node)
    body = parts.get("function_body")
    kind = "method" if walk.scope.kind in CLASS_KINDS else "function"
    function = _declared(walk, node, parts, parts["identifier"], kind, body)
    if body is None and walk.scope.kind == "interface":
        function.flags |= ABSTRACT
    _function(walk, function, node, parts)
    return EXTERNAL


def on_anonymous_function(walk: Kotlin, node: Node) -> Expr:
    parts = _parts(node)
    function = walk.anonymous("function", node, parts.get("function_body"))
    _function(walk, function, node, parts)
    return (DEFINED, function.index)


def _function(walk: Kotlin, function: Definition, node: Node, parts: Parts) -> None:
    place = walk.enter(function)
    declare_type_parameters(walk, parts)
    listed = parts.get("function_value_parameters", node)
    for part in node.named_children:
        if part.type in TYPE_NODES and part.start_byte < listed.start_byte:
            function.receiver = walk.lower_type(part)
            function.flags |= EXTENSION
        elif part.type in TYPE_NODES:
            function.type = walk.lower_type(part)
    _parameters(walk, listed)
    _context_parameters(walk, function)
    walk.labels.append((function.name, function))
    _body(walk, function, parts.get("function_body"))
    walk.labels.pop()
    walk.leave(place)


def _context_parameters(walk: Kotlin, function: Definition) -> None:
    """Binds those of `context(logger: Logger)`, which `kotlin_repair` took out of the tree."""
    start = walk.source.rfind(b"context(", max(function.start - _LONGEST_CONTEXT, 0), function.at)
    context = _CONTEXT.match(walk.source, start) if start >= 0 else None
    if context and context.end() >= function.start:
        for parameter in _CONTEXT_PARAMETER.finditer(walk.source, *context.span(1)):
            declared = walk.qualified_type(*parameter.span(2))
            walk.local(walk.words[parameter[1]], (INSTANCE, declared), 0)


def _body(walk: Kotlin, function: Definition, body: Node | None) -> None:
    value = walk.lower(body)
    if body is None or not walk.source.startswith(b"=", body.start_byte):
        function.value = EXTERNAL
    elif function.type is None:
        function.value = value
    else:
        walk.expect(value, (INSTANCE, function.type))


def _parameters(walk: Kotlin, listed: Node | None) -> None:
    parameters: list[Parameter] = []
    defaults: list[tuple[Node, Expr | None]] = []
    flags = 0
    for part in parts_of(listed):
        kind = part.type
        if kind == "parameter":
            parameters.append((walk.text(part.children[0]), inner_type(walk, part), None, flags))
            flags = 0
        elif kind == "parameter_modifiers":
            flags = VARIADIC if "vararg" in walk.text(part) else 0
        elif parameters:
            name, declared, _, known = parameters[-1]
            parameters[-1] = (name, declared, UNKNOWN, known)
            defaults.append((part, declared))
    walk.bind_parameters(parameters)
    for default, declared in defaults:
        walk.expect(walk.lower(default), (INSTANCE, declared or UNKNOWN))


def on_property_declaration(walk: Kotlin, node: Node) -> Expr:
    parts = _parts(node)
    variable = parts.get("variable_declaration") or parts.get("multi_variable_declaration")
    if variable is None:
        return walk.lower_children(node)
    if walk.in_function or variable.type != "variable_declaration":
        bind_variable(walk, variable, _initial_value(walk, parts) or UNKNOWN, node.end_byte)
        return EXTERNAL
    in_class = walk.scope.kind in CLASS_KINDS
    kind = "constant" if "const" in _modifiers(walk, parts) else "property" if in_class else "variable"
    field = _declared(walk, node, parts, variable.children[0], kind, parts.get("getter") or parts.get("setter"))
    place = walk.enter(field if "type_parameters" in parts else walk.scope)
    declare_type_parameters(walk, parts)
    field.receiver, field.type = inner_type(walk, node), inner_type(walk, variable)
    field.flags |= EXTENSION if field.receiver else 0
    for accessor in ("getter", "setter"):
        if accessor in parts:
            _accessor(walk, field, parts[accessor])
    walk.enter(walk.initialiser if in_class and walk.initialiser else walk.scope)
    if value := _initial_value(walk, parts):
        field.value = value
        if field.type is not None:
            walk.expect(value, (INSTANCE, field.type))
    walk.leave(place)
    return EXTERNAL


def _initial_value(walk: Kotlin, parts: Parts) -> Expr | None:
    if delegate := parts.get("property_delegate"):
        return (SPECIAL, "delegate", (walk.lower_last(delegate), (NAME, "by", delegate.start_byte, walk.scope.index)))
    value = parts["="].next_named_sibling if "=" in parts else None
    while value is not None and value.is_extra:
        value = value.next_named_sibling
    return None if value is None else walk.lower(value)


def _accessor(walk: Kotlin, field: Definition, node: Node) -> None:
    body = child_of(node, "function_body")
    function = walk.anonymous("function", node, body, field.flags & EXTENSION)
    function.receiver, function.type = field.receiver, field.type
    place = walk.enter(function)
    walk.labels.append((field.name, function))
    for name in (child_of(node, "identifier"), None):
        walk.local(walk.text(name) if name else "field", (DEFINED, field.index), 0)
    _body(walk, function, body)
    if node.type == "getter":
        field.value = function.value
    walk.labels.pop()
    walk.leave(place)
