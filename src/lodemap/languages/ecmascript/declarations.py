"""Lowers the statements that declare a name."""

from __future__ import annotations

from tree_sitter import Node

from lodemap.languages.ecmascript.annotations import declare_variables
from lodemap.languages.ecmascript.classes import is_constructor_function, lower_class, lower_constructor_function
from lodemap.languages.ecmascript.functions import decorators_in, lower_function, lower_signature
from lodemap.languages.ecmascript.jsdoc import documented_type
from lodemap.languages.ecmascript.modules import NAMED_VALUES, define_value, export, lower_listed
from lodemap.languages.ecmascript.names import DEFAULT, GLOBALS, ambient_namespace
from lodemap.languages.ecmascript.walk import Walk
from lodemap.syntax.expressions import DEFINED, IMPORT, INSTANCE, MEMBER, NOTHING, SPECIAL, UNKNOWN, Expr
from lodemap.syntax.facts import (
    ALIAS,
    BODILESS,
    DEFINITION,
    FUNCTION_KINDS,
    LOCAL,
    OVERRIDE,
    PARTIAL,
    STATIC,
    Definition,
)
from lodemap.syntax.fields import BINDING_KIND, IDENTIFIER, OP, OPERAND, PAYLOAD


def _opening(walk: Walk, node: Node) -> tuple[Node, bool]:
    """The whole statement of a declaration, and whether it exports. What is nested in it has neither."""
    opening = (walk.statement or node, walk.exporting)
    walk.statement, walk.exporting = None, False
    return opening


def _declared(walk: Walk, node: Node, kind: str, flags: int = 0) -> Definition:
    statement, exported = _opening(walk, node)
    name = node.child_by_field_name("name") or node.children[0]
    definition = walk.declare(walk.text(name), name.start_byte, kind, statement, flags=flags)
    walk.introduce(definition.name, DEFINITION, definition.index)
    if exported:
        parts = statement.children
        definition.decorators = decorators_in(walk, parts[:-1])
        export(walk, DEFAULT if any(part.type == DEFAULT for part in parts) else definition.name, definition)
    return definition


def on_ambient_declaration(walk: Walk, node: Node) -> Expr:
    walk.statement = walk.statement or node
    for part in node.named_children:
        if part.type == "statement_block":  # `declare global`
            _shared_block(walk, GLOBALS, walk.anonymous("namespace", _opening(walk, node)[0], part), part)
        else:
            walk.lower(part)
    walk.statement = None
    return UNKNOWN


def on_function_declaration(walk: Walk, node: Node) -> Expr:
    function = _declared(walk, node, "function")
    if is_constructor_function(walk, function.name, node):
        function.kind = "class"
        lower_constructor_function(walk, node, function)
    else:
        lower_function(walk, node, function, UNKNOWN)
    return UNKNOWN


on_generator_function_declaration = on_function_declaration


def on_function_signature(walk: Walk, node: Node) -> Expr:
    lower_signature(walk, node, _declared(walk, node, "function", BODILESS))
    return UNKNOWN


def on_class_declaration(walk: Walk, node: Node) -> Expr:
    definition = _declared(walk, node, "interface" if node.type == "interface_declaration" else "class")
    _merge(walk, definition)
    if definition.kind == "interface" and walk.exports is walk.scope:  # it continues one declared elsewhere
        definition.flags |= OVERRIDE
    if walk.augmented is not None and walk.augmented[0] is walk.scope:
        definition.receiver = walk.imported(walk.augmented[1], definition.name, definition.at)
    lower_class(walk, node, definition)
    return UNKNOWN


on_abstract_class_declaration = on_interface_declaration = on_class_declaration


def _merge(walk: Walk, definition: Definition) -> None:
    """An interface continues any interface or class of its name, and an enum any enum."""
    bindings = (walk.scope.names or {})[definition.name]
    namesakes = [walk.definitions[binding[PAYLOAD]] for binding in bindings if binding[BINDING_KIND] == DEFINITION]
    parts = [d for d in namesakes if d.kind in ("interface", "class", "enum")]
    merges = len(parts) > 1 or walk.scope.shared is not None
    is_declared = walk.is_typed and walk.source.startswith(b"declare", definition.start)
    is_global = is_declared and walk.scope.shared == GLOBALS
    if merges and not walk.is_local and (is_global or any(part.kind != "class" for part in parts)):
        for part in parts:
            part.flags |= PARTIAL


def on_type_alias_declaration(walk: Walk, node: Node) -> Expr:
    alias = _declared(walk, node, "type")
    outer, place = walk.variables, walk.enter(alias)
    if (listed := node.child_by_field_name("type_parameters")) is not None:
        declare_variables(walk, listed)
    if (value := node.child_by_field_name("value")) is not None:
        is_intrinsic = walk.source[value.start_byte : value.end_byte] == b"intrinsic"
        alias.type = (
            (SPECIAL, "intrinsic", (alias.name, *alias.type_parameters)) if is_intrinsic else walk.lower_type(value)
        )
        alias.body = value.start_byte if value.type == "object_type" else alias.body
    walk.leave(place)
    walk.variables = outer
    return UNKNOWN


def on_enum_declaration(walk: Walk, node: Node) -> Expr:
    enum, body = _declared(walk, node, "enum"), node.children[-1]
    _merge(walk, enum)
    enum.body, place = body.start_byte, walk.enter(enum)
    for item in body.named_children:
        if not item.is_extra:
            name, at = walk.key_of(item.child_by_field_name("name") or item)
            variant = walk.declare(name, at, "variant", item, flags=STATIC)
            variant.type = (DEFINED, enum.index)
            walk.introduce(name, DEFINITION, variant.index)
            walk.lower_field(item, "value")
    walk.leave(place)
    return UNKNOWN


def on_internal_module(walk: Walk, node: Node) -> Expr:
    statement, exported = _opening(walk, node)
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None or body is None:
        return UNKNOWN
    text, at = walk.key_of(name)
    if name.type == "string":
        namespace = walk.declare(text, at, "namespace", statement, body)
        walk.augmented = (namespace, text) if text.startswith(".") else None
        _shared_block(walk, None if walk.augmented else ambient_namespace(text), namespace, body)
        return UNKNOWN
    if walk.scope.shared is not None:
        place = walk.open_namespace(text, at, statement, body)
    else:
        place = walk.place
        for position, part in enumerate(text.split(".")):
            namespace = walk.declare(part, at, "namespace", statement, body)
            earlier = [b[PAYLOAD] for b in (walk.scope.names or {}).get(part, ()) if b[BINDING_KIND] == DEFINITION]
            namespace.wildcards = tuple([(DEFINED, i) for i in earlier if walk.definitions[i].kind == "namespace"])
            walk.introduce(part, DEFINITION, namespace.index)
            if exported and not position:
                export(walk, part, namespace)
            walk.enter(namespace)
    walk.lower_children(body)
    walk.leave(place)
    return UNKNOWN


on_module = on_internal_module


def _shared_block(walk: Walk, shared: str | None, namespace: Definition, body: Node) -> None:
    namespace.shared = shared
    outer, walk.exports, place = walk.exports, namespace, walk.enter(namespace)
    named, walk.exported_names = walk.exported_names, []  # what the block exports is not the file's
    walk.lower_children(body)
    for public, own in walk.exported_names:
        if public != own[IDENTIFIER]:
            walk.introduce(public, ALIAS, own)
    walk.leave(place)
    walk.exports, walk.exported_names = outer, named


def on_lexical_declaration(walk: Walk, node: Node) -> Expr:
    statement, exported = _opening(walk, node)
    keyword, *parts = node.children
    for part in parts:
        if part.type == "variable_declarator":
            _declarator(walk, part, statement if len(parts) < 3 else part, keyword.type, exported)
    return UNKNOWN


on_variable_declaration = on_using_declaration = on_lexical_declaration


def _declarator(walk: Walk, node: Node, statement: Node, keyword: str, exported: bool) -> None:
    parts = node.children
    target = parts[0]
    declared = documented_type(walk, statement.start_byte) if statement.start_byte in walk.docs else None
    right: Node | None
    if len(parts) == 3 and parts[1].type == "=":
        right = parts[2]
    else:
        declared, right = walk.declared_type(node) or declared, node.child_by_field_name("value")
    hoisted, is_name = keyword == "var", target.type == "identifier"
    if is_name and right is not None and right.type in NAMED_VALUES:
        definition = define_value(walk, walk.text(target), target.start_byte, statement, right)
        if declared is not None:
            definition.context = (INSTANCE, declared)
        walk.introduce(definition.name, DEFINITION, definition.index, hoisted)
        if exported:
            export(walk, definition.name, definition)
    elif walk.scope.kind in FUNCTION_KINDS or (not hoisted and walk.is_local):
        value = NOTHING if right is None else walk.table[right.kind_id](right)
        if declared is not None:
            value = walk.typed(value, declared)
        if not is_name or value[OP] == IMPORT:
            walk.bind_pattern(target, value, hoisted)
        elif hoisted and walk.scope.names and walk.text(target) in walk.scope.names:
            walk.assign(walk.text(target), value, node.end_byte)
        else:
            walk.introduce(walk.text(target), LOCAL, value, hoisted)
    else:
        value = NOTHING if right is None else lower_listed(walk, right)
        _variables(walk, target, statement, walk.typed(value, declared), value, keyword, exported)


def _variables(
    walk: Walk, target: Node, statement: Node, typed: Expr, value: Expr, keyword: str, exported: bool
) -> None:
    for name, node, held in walk.unpack(target, typed):
        if not exported and (held[OP] == IMPORT or (held[OP] == MEMBER and held is not typed)):
            walk.introduce(name, ALIAS, held, True)
            continue
        kind = "constant" if keyword == "const" else "variable"
        variable = walk.declare(name, node.start_byte, kind, statement if held is typed else node)
        if held is typed and typed is not value:
            variable.type, held = typed[OPERAND], value
        variable.value = held
        walk.introduce(name, DEFINITION, variable.index, True)
        if exported:
            export(walk, name, variable)
