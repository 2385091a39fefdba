"""Lowers what a Dart file or class declares."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Final

from tree_sitter import Node

from lodemap.languages.dart.chains import arguments_in, call, value_of
from lodemap.languages.dart.constructors import (
    constructor_named,
    declare_in_head,
    lower_constructor,
    lower_primary,
    own_type,
)
from lodemap.languages.dart.forms import INHERITED, UNNAMED_CONSTRUCTOR
from lodemap.languages.dart.functions import lower_function, lower_parameters
from lodemap.languages.dart.nodes import by_kind, children_of, cut_at
from lodemap.languages.dart.types import declare_type_parameters, type_among, type_arguments, types_among
from lodemap.syntax.expressions import (
    BUILTIN,
    DEFINED,
    GENERIC,
    NAMING,
    NOTHING,
    SPECIAL,
    UNKNOWN,
    Expr,
    without_type_arguments,
)
from lodemap.syntax.facts import ABSTRACT, EXTENSION, GETTER, OVERRIDE, PRIVATE, STATIC, Definition
from lodemap.syntax.fields import IDENTIFIER, OP
from lodemap.syntax.lowering import child_of, parts_of

if TYPE_CHECKING:
    from lodemap.languages.dart.syntax import Dart

_CLASS_KINDS: Final = {
    "class_definition": "class",
    "mixin_declaration": "trait",
    "enum_declaration": "enum",
    "extension_type_declaration": "class",
    "extension_declaration": "impl",
}
_DIRECTIVES: Final = frozenset(
    {"import_or_export", "part_directive", "part_of_directive", "library_name", "script_tag"}
)
_ENDING: Final = frozenset({*_CLASS_KINDS, *_DIRECTIVES, "type_alias", "enum_constant", "function_body", ";"})
_OPENED: Final = frozenset({"declaration", "method_signature", "ERROR"})
_VARIABLE_LISTS: Final = frozenset({"initialized_identifier_list", "static_final_declaration_list", "identifier_list"})


class _Declaration:
    """The siblings that make up one declaration, from its annotations to its body or semicolon."""

    def __init__(self, walk: Dart, nodes: list[Node]) -> None:
        self.walk, self.nodes, self.parts = walk, nodes, by_kind(nodes)
        self.start, self.end = nodes[0].start_byte, nodes[-1].end_byte
        self.head = next((node for node in nodes if node.type != "annotation"), nodes[0]).start_byte
        annotations = [node for node in nodes if node.type == "annotation"]
        marks = [node for node in annotations if walk.text(node) != "@override"]
        self.decorators = tuple([walk.lower(mark) for mark in marks])
        self.flags = (OVERRIDE if len(marks) < len(annotations) else 0) | (STATIC if "static" in self.parts else 0)

    def define(self, name: str, at: int, kind: str, body: Node | None = None, bound_as: str = "") -> Definition:
        flags = self.flags | (PRIVATE if name.startswith("_") else 0)
        definition = self.walk.declare_at(name, at, kind, self.start, self.end, flags)
        definition.head, definition.decorators = self.head, self.decorators
        definition.body = body.start_byte if body else self.end
        self.walk.publish(definition, bound_as or name)
        return definition

    @property
    def lacks_body(self) -> bool:
        return not {"function_body", "external"} & self.parts.keys()


def lower_members(walk: Dart, holder: Node) -> None:
    for nodes in _declarations_in(holder):
        place = walk.place
        walk.narrowed_paths.clear()  # no promotion outlasts a declaration
        walk.tested.clear()
        try:
            _lower_declaration(walk, nodes)
        except RecursionError:
            walk.facts.problem = "a statement is nested too deeply and was cut short"
            walk.leave(place)


def _declarations_in(holder: Node) -> Iterator[list[Node]]:
    nodes: list[Node] = []
    pending = children_of(holder)[::-1]
    while pending:
        node = pending.pop()
        kind = node.type
        if kind in _OPENED:
            pending += children_of(node)[::-1]
        elif kind not in ("{", "}", ","):
            nodes.append(node)
            if kind in _ENDING:
                yield nodes
                nodes = []
    if nodes:
        yield nodes


def _is_primary_body(walk: Dart, nodes: list[Node]) -> bool:
    return any(node.start_byte in walk.concise.primary_bodies for node in nodes)


def _lower_declaration(walk: Dart, nodes: list[Node]) -> None:
    if walk.primary and _is_primary_body(walk, nodes):
        return
    last = nodes[-1]
    kind = last.type
    if kind in _DIRECTIVES:
        value_of(walk, nodes)
    elif kind in _CLASS_KINDS or kind in ("type_alias", "enum_constant"):
        inside = children_of(last)
        inside += children_of(inside.pop()) if inside and inside[-1].type == "mixin_application_class" else ()
        declaration = _Declaration(walk, [*[node for node in nodes if node.type == "annotation"], *inside] or nodes)
        if kind in _CLASS_KINDS:
            _lower_class(walk, declaration, _CLASS_KINDS[kind])
        else:
            (_lower_alias if kind == "type_alias" else _lower_enum_constant)(walk, declaration)
    elif signature := next((node for node in reversed(nodes) if node.type.endswith("_signature")), None):
        _lower_member_function(walk, _Declaration(walk, nodes), signature)
    elif listed := next((node for node in nodes if node.type in _VARIABLE_LISTS), None):
        _lower_variables(walk, _Declaration(walk, nodes), listed)
    else:
        value_of(walk, nodes)


def _lower_class(walk: Dart, declaration: _Declaration, kind: str) -> None:
    parts = declaration.parts
    name = parts.get("identifier")
    body = parts.get("class_body") or parts.get("enum_body") or parts.get("extension_body")
    declaration.flags |= ABSTRACT if "abstract" in parts or "sealed" in parts else 0
    text, at = (walk.text(name), name.start_byte) if name else ("", declaration.head)
    definition = declaration.define(text, at, kind, body, bound_as=text or " ")
    if body is not None and walk.source.startswith(b";", body.start_byte):
        definition.end = body.start_byte + 1
    place = walk.enter(definition)
    declare_type_parameters(walk, parts.get("type_parameters"))
    if kind == "impl":
        _extend(definition, type_among(walk, declaration.nodes) or UNKNOWN)
    else:
        _inherit(walk, definition, declaration)
    if "representation_declaration" in parts:
        _lower_representation(walk, parts["representation_declaration"])
    if primary := walk.concise.primaries.get(at):
        members = _declarations_in(body) if body else ()
        walk.primary = lower_primary(walk, primary, by_kind(next(filter(partial(_is_primary_body, walk), members), ())))
    if body is not None:
        lower_members(walk, body)
    walk.superclass, walk.primary = UNKNOWN, None
    walk.leave(place)


def _extend(extension: Definition, receiver: Expr) -> None:
    """An extension without a name is private to its library, and is listed under its receiver's."""
    extension.receiver = receiver
    extension.flags |= EXTENSION
    if not extension.name:
        named = without_type_arguments(receiver)
        extension.name = named[IDENTIFIER] if named[OP] in NAMING or named[OP] == BUILTIN else ""
        extension.flags |= PRIVATE


def _inherit(walk: Dart, definition: Definition, declaration: _Declaration) -> None:
    """Lists the bases in the order of lookup: mixins from the last, then the superclass, then interfaces."""
    clause = declaration.parts.get("superclass") or declaration.parts.get("mixin_application")
    nodes = [*declaration.nodes, *(children_of(clause) if clause else ())]
    parts = by_kind(nodes)
    extended = types_among(walk, nodes)  # or, for a mixin, what follows `on`
    mixins, interfaces = (types_among(walk, parts[k].children) if k in parts else [] for k in ("mixins", "interfaces"))
    implied = [(BUILTIN, "Enum")] if definition.kind == "enum" else []
    definition.bases = (*mixins[::-1], *extended, *implied, *interfaces)
    walk.superclass = extended[0] if extended else UNKNOWN


def _lower_representation(walk: Dart, node: Node) -> None:
    """The head of an extension type declares a field and a constructor."""
    before, _, inside = cut_at(children_of(node), ("(",))
    name, given = by_kind(inside).get("identifier"), by_kind(before).get("identifier")
    if name is None:
        return
    field = walk.define(name, "field", node, flags=PRIVATE if walk.text(name).startswith("_") else 0)
    field.type = type_among(walk, inside)
    constructor = declare_in_head(walk, walk.text(given) if given else "", (given or node).start_byte, node.end_byte)
    constructor.parameters = ((field.name, field.type, None, 0),)


def _lower_alias(walk: Dart, declaration: _Declaration) -> None:
    head, is_assigned, target = cut_at(declaration.nodes, ("=",))
    names = [node for node in head if node.type == "type_identifier"]
    if not names:
        return
    alias = declaration.define(walk.text(names[-1]), names[-1].start_byte, "type")
    place = walk.enter(alias)
    declare_type_parameters(walk, declaration.parts.get("type_parameters"))
    if is_assigned:
        alias.type = type_among(walk, target)
    elif listed := declaration.parts.get("formal_parameter_list"):  # `typedef int Compare(a, b)`
        function = walk.anonymous("function", listed)
        alias.type, function.type = (DEFINED, function.index), type_among(walk, head[: head.index(names[-1])])
        walk.enter(function)
        lower_parameters(walk, {listed.type: listed})
    walk.leave(place)


def _lower_enum_constant(walk: Dart, declaration: _Declaration) -> None:
    enum, parts = walk.scope, declaration.parts
    names = [node for node in declaration.nodes if node.type == "identifier"]
    if not names:
        return
    name, *constructor = names
    declaration.flags |= STATIC
    constant = declaration.define(walk.text(name), name.start_byte, "variant")
    parts = by_kind(parts["argument_part"].children) if "argument_part" in parts else parts
    given = type_arguments(walk, parts.get("type_arguments"))
    type = (GENERIC, own_type(enum), given) if given else own_type(enum)
    if listed := parts.get("arguments"):
        callee = constructor_named(walk, type, listed, constructor[0] if constructor else None)
        constant.value = call(walk, callee, arguments_in(walk, listed))
    if not (listed and enum.type_parameters):  # or else the call solves them
        constant.type = type if given else (DEFINED, enum.index)


def _lower_member_function(walk: Dart, declaration: _Declaration, signature: Node) -> None:
    owner, body = walk.scope, declaration.parts.get("function_body")
    head, _, _ = cut_at(children_of(signature), ("formal_parameter_list",))
    names = head[-1:] if signature.type == "operator_signature" else [n for n in head if n.type == "identifier"]
    if not names:
        value_of(walk, declaration.nodes[-1:])
        return
    name, at = walk.text(names[-1]), names[-1].start_byte
    names_class = walk.text(names[0]) == owner.name
    is_implied = names[0].start_byte in walk.concise.class_names
    if owner.index and (names_class or is_implied or "factory" in signature.type):
        is_named = name != "new" and (len(names) > 1 or not (names_class or is_implied))
        if len(names) > 1 and names_class:
            walk.type_name(names[0])
        declaration.flags |= STATIC
        name, bound_as = (name, name) if is_named else (owner.name, UNNAMED_CONSTRUCTOR)
        lower_constructor(
            walk, declaration.define(name, at, "constructor", body, bound_as), signature, declaration.parts
        )
        return
    if name == "-" and not parts_of(child_of(signature, "formal_parameter_list")):
        name = "unary-"
    declaration.flags |= GETTER if signature.type in ("getter_signature", "setter_signature") else 0
    declaration.flags |= ABSTRACT if owner.index and declaration.lacks_body else 0
    function = declaration.define(name, at, "method" if owner.index else "function", body)
    lower_function(walk, function, signature, body)
    if signature.type == "setter_signature":
        function.type, function.value = None, NOTHING  # it adds nothing to a read
    elif function.type is None and owner.index:
        function.value = (SPECIAL, INHERITED, ((DEFINED, function.index), function.value or UNKNOWN))


def _lower_variables(walk: Dart, declaration: _Declaration, listed: Node) -> None:
    owner, declared = walk.scope, type_among(walk, declaration.nodes)
    kind = "constant" if "const_builtin" in declaration.parts else "field" if owner.index else "variable"
    declaration.flags |= ABSTRACT if "abstract" in declaration.parts else 0
    variables = parts_of(listed)
    for variable in variables:
        name, *initialiser = [variable] if variable.type == "identifier" else parts_of(variable) or [variable]
        if len(variables) > 1:
            declaration.start = declaration.head = variable.start_byte
            declaration.end = variable.end_byte
        definition = declaration.define(walk.text(name), name.start_byte, kind)
        definition.type = declared
        if initialiser:
            place = walk.enter(walk.primary or owner)
            definition.value = value_of(walk, initialiser)
            walk.leave(place)
        if declared is not None and definition.value is not None:
            walk.as_type(definition.value, declared)
        elif declared is None and definition.flags & OVERRIDE:
            definition.value = (SPECIAL, INHERITED, ((DEFINED, definition.index), definition.value or UNKNOWN))
