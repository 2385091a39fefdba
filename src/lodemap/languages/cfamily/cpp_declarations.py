"""Lowers C++'s namespaces, classes, members and templates."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.languages.cfamily.cpp_code import (
    construct,
    is_const,
    lower_arguments,
    lower_qualifier,
    path,
    spelling,
    trailing_type,
)
from lodemap.languages.cfamily.declarations import enter_class
from lodemap.languages.cfamily.names import CONST, USING
from lodemap.languages.cfamily.types import lower_declarator, lower_parameters, lower_variable, name_of
from lodemap.syntax.expressions import (
    BUILTIN,
    GENERIC,
    INSTANCE,
    MEMBER,
    NAME,
    SELF,
    TYPE_MEMBER,
    TYPE_NAME,
    UNKNOWN,
    Expr,
    name_in,
)
from lodemap.syntax.facts import (
    ABSTRACT,
    BODILESS,
    CLASS_KINDS,
    CONST_THIS,
    DEFINITION,
    EVERYWHERE,
    FILE_LOCAL,
    HIDDEN,
    LOCAL,
    OVERRIDE,
    PRIVATE,
    Definition,
)
from lodemap.syntax.fields import AT, IDENTIFIER, OP, OPERAND, RECEIVER, SCOPE, TYPE_ARGUMENTS
from lodemap.syntax.lowering import child_of

if TYPE_CHECKING:
    from lodemap.languages.cfamily.syntax import CFamily


_BASES = frozenset({"type_identifier", "template_type", "qualified_identifier"})


def replaces_namesakes(walk: CFamily, definition: Definition) -> bool:
    return definition.kind in ("macro", "constant")


# Namespaces


def on_namespace_definition(walk: CFamily, node: Node) -> Expr:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    place, linkage = walk.place, walk.linkage
    # The members of an anonymous or inline namespace belong to the namespace around it.
    if name is None:
        walk.linkage = FILE_LOCAL | PRIVATE
    elif node.children[0].type != "inline" and walk.scope.shared is not None:
        walk.open_namespace(spelling(walk, name).replace("::", "."), name.start_byte, node, body)
    walk.lower(body)
    walk.leave(place)
    walk.linkage = linkage
    return UNKNOWN


def on_namespace_alias_definition(walk: CFamily, node: Node) -> Expr:
    name, *parts = node.named_children
    named: Expr | None = None
    while parts:
        part = parts.pop(0)
        if part.type == "nested_namespace_specifier":
            parts = part.named_children
        else:
            named = path(walk, part, TYPE_NAME, named)
    walk.define(name, "constant", node, flags=HIDDEN).value = named
    return UNKNOWN


def on_using_declaration(walk: CFamily, node: Node) -> Expr:
    if not node.named_child_count:
        return UNKNOWN
    target = node.named_children[-1]
    if node.children[1].type in ("namespace", "enum"):
        walk.wildcard(path(walk, target, TYPE_NAME))
    elif named := name_in(path(walk, target, NAME)):
        if named[OP] == MEMBER and named[IDENTIFIER] == name_of(walk, named[RECEIVER]):
            return UNKNOWN  # it inherits constructors
        if walk.scope.shared is None:
            walk.alias(named[IDENTIFIER], named)
        else:
            using = walk.declare(named[IDENTIFIER], named[AT], USING, node, flags=HIDDEN)
            using.context = named
            walk.publish(using)
    return UNKNOWN


def on_alias_declaration(walk: CFamily, node: Node) -> Expr:
    alias = walk.define(node.child_by_field_name("name") or node, "type", node, flags=walk.linkage)
    place = walk.enter(alias)
    _take_templates(walk)
    alias.type = walk.declared_type(node)
    walk.leave(place)
    return UNKNOWN


def on_concept_definition(walk: CFamily, node: Node) -> Expr:
    place = walk.enter(walk.define(node.child_by_field_name("name") or node, "type", node))
    _take_templates(walk)
    walk.lower(node.named_children[-1] if node.named_child_count > 1 else None)
    walk.leave(place)
    return UNKNOWN


# Templates


def on_template_declaration(walk: CFamily, node: Node) -> Expr:
    walk.template_heads.append(node)
    for child in node.named_children[1:]:
        walk.lower(child)
    walk.template_heads = []
    return UNKNOWN


def on_template_instantiation(walk: CFamily, node: Node) -> Expr:
    walk.file.unparsed.append((node.start_byte, node.end_byte))
    return UNKNOWN


def _take_templates(walk: CFamily) -> None:
    """Give the scope that was just entered the parameters of the template heads before it."""
    templates, walk.template_heads = walk.template_heads, []
    for template in templates:
        walk.scope.start = walk.scope.head = templates[0].start_byte
        listed = template.child_by_field_name("parameters")
        for parameter in listed.named_children if listed else ():
            if parameter.type == "template_template_parameter_declaration":
                parameter = parameter.named_children[-1]
            if "type_parameter" in parameter.type:
                name = child_of(parameter, "type_identifier")
                walk.declared_type(parameter, "default_type")
            else:
                name = lower_variable(walk, parameter.child_by_field_name("declarator"), UNKNOWN)[0]
            if name is not None:
                walk.type_parameter(name)


# Classes


def named_record(walk: CFamily, name: Node, kind: str, node: Node, body: Node) -> Definition:
    return walk.define_named(name, kind, node, body, walk.linkage)


def define_named(walk: CFamily, name: Node, kind: str, node: Node, body: Node | None, flags: int) -> Definition:
    owner, name = lower_qualifier(walk, name)
    if owner is not None:
        enter_class(walk, owner, node)
    if not name.type.startswith("template_"):
        return walk.define(name, kind, node, body, flags)
    walk.lower_types(name.children[-1])  # a specialisation: the name still means the primary template
    return walk.declare(walk.text(name.children[0]), name.start_byte, kind, node, body, flags)


def lower_record_head(walk: CFamily, node: Node) -> None:
    _take_templates(walk)
    if clause := child_of(node, "base_class_clause"):
        walk.scope.bases = tuple([walk.lower_type(base) for base in clause.children if base.type in _BASES])


def on_access_specifier(walk: CFamily, node: Node) -> Expr:
    walk.linkage = PRIVATE if walk.text(node) == "private" else 0
    return UNKNOWN


def on_friend_declaration(walk: CFamily, node: Node) -> Expr:
    walk.is_friend = True
    walk.lower_children(node)
    walk.is_friend = False
    return UNKNOWN


# Functions


def lower_function(
    walk: CFamily, node: Node, name: Node, result: Expr, declarator: Node | None, body: Node | None, flags: int
) -> None:
    is_friend, walk.is_friend = walk.is_friend, False
    around = walk.scope
    function = walk.declare("", name.start_byte, "function", node, body, flags)
    walk.enter(function)
    is_template = bool(walk.template_heads)
    _take_templates(walk)
    if is_template and result is not UNKNOWN:
        result = _result_again(walk, node)
    owner, name = lower_qualifier(walk, name)
    if name.type == "operator_cast":
        declarator = name.child_by_field_name("declarator")
        _, result, declarator = lower_declarator(walk, declarator, walk.declared_type(name) or UNKNOWN)
    elif name.type.startswith("template_"):
        name = name.children[0]
    function.name, function.at = spelling(walk, name), name.start_byte
    function.type = trailing_type(walk, declarator) if result is UNKNOWN else result
    if is_friend and body is None:
        function.flags |= HIDDEN
    elif is_friend:
        while around.shared is None:
            around = walk.definitions[around.parent]
        function.flags &= ~PRIVATE
        walk.bind(function.name, (DEFINITION, 0, EVERYWHERE, function.index), around)
    else:
        _place(walk, function, owner, around, declarator)
    if function.flags & BODILESS:
        function.parameters = tuple(lower_parameters(walk, declarator))
        return
    walk.set_parameters(lower_parameters(walk, declarator))
    _mark_const_parameters(walk, declarator)
    for child in node.children if node.type == "function_definition" else ():
        if child.type in ("field_initializer_list", "try_statement", "compound_statement"):
            function.body = min(function.body, child.start_byte)
            walk.lower(child)


def _mark_const_parameters(walk: CFamily, declarator: Node | None) -> None:
    listed = declarator and declarator.child_by_field_name("parameters")
    nodes = [node for node in listed.named_children if node.type.endswith("_declaration")] if listed else []
    for node, (name, type, _, _) in zip(nodes, walk.scope.parameters, strict=False):
        if name and type and type[OP] != BUILTIN and is_const(walk, node):
            (walk.scope.names or {})[name] = [(LOCAL, 0, EVERYWHERE, (INSTANCE, type, CONST))]


def _result_again(walk: CFamily, node: Node) -> Expr:
    """Lowers a template's result type again, now that the template's parameters are in scope."""
    while walk.uses and walk.uses[-1][AT] >= node.start_byte:
        walk.uses.pop()
    return lower_declarator(walk, node.child_by_field_name("declarator"), walk.declared_type(node) or UNKNOWN)[1]


def _place(
    walk: CFamily, function: Definition, owner: Expr | None, around: Definition, declarator: Node | None
) -> None:
    """Make a function a member of its class or its namespace."""
    if owner is None or not name_of(walk, owner):
        walk.bind(function.name, (DEFINITION, 0, EVERYWHERE, function.index), around)
        class_name = around.name if around.kind in CLASS_KINDS else None
    else:
        function.receiver = _named_from(around, owner)
        function.flags &= ~FILE_LOCAL
        class_name = name_of(walk, owner)
    if class_name is None or declarator is None:
        return
    function.kind = "constructor" if function.name == class_name else "method"
    listed = declarator.child_by_field_name("parameters") or declarator
    tail = walk.file.text[listed.end_byte : function.body]
    if tail.lstrip().startswith(b"const"):
        function.flags |= CONST_THIS
    if b"override" in tail or b"final" in tail:
        function.flags |= OVERRIDE
    if b"".join(tail.split()).endswith(b"=0;"):
        function.flags = function.flags & ~BODILESS | ABSTRACT


def on_field_initializer(walk: CFamily, node: Node) -> Expr:
    name, listed = node.named_children[0], node.named_children[-1]
    text, record = walk.text(name), walk.definitions[walk.scope.parent]
    if record.kind in CLASS_KINDS:
        is_base = not walk.defined_in(record, text) and text in (name_of(walk, each) for each in record.bases)
        is_class = is_base or text == record.name
    else:
        is_class = text[:1].isupper() or text == walk.scope.name
    if is_class or name.type != "field_identifier":
        made = path(walk, name, TYPE_NAME)
        construct(walk, made, lower_arguments(walk, listed, made))
    else:
        walk.facts.writes.append((MEMBER, text, name.start_byte, (SELF, walk.scope.index)))
        walk.lower(listed)
    return UNKNOWN


def _named_from(scope: Definition, type: Expr) -> Expr:
    """In `void List<T>::add()`, `List` is looked up outside the member, but `T` is the member's own parameter."""
    if type[OP] == GENERIC:
        return (GENERIC, _named_from(scope, type[OPERAND]), type[TYPE_ARGUMENTS])
    if type[OP] == TYPE_MEMBER:
        return (*type[:RECEIVER], _named_from(scope, type[RECEIVER]))
    return (*type[:SCOPE], scope.index) if type[OP] == TYPE_NAME else type
