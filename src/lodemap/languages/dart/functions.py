"""Lowers the parameters and bodies of Dart's functions, methods and lambdas."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

from tree_sitter import Node

from lodemap.languages.dart.chains import value_of
from lodemap.languages.dart.forms import RESULT
from lodemap.languages.dart.literals import common
from lodemap.languages.dart.nodes import by_kind, children_of, cut_at, split_at
from lodemap.languages.dart.promotion import demote
from lodemap.languages.dart.types import declare_type_parameters, type_among
from lodemap.syntax.expressions import (
    DEFINED,
    INSTANCE,
    MEMBER,
    PARAMETER,
    PROTOCOL,
    SELF,
    SPECIAL,
    TYPE_OF,
    UNION,
    UNKNOWN,
    Expr,
)
from lodemap.syntax.facts import ASYNC, EVERYWHERE, GENERATOR, KEYWORD_ONLY, LOCAL, PRIVATE, Definition, Parameter
from lodemap.syntax.fields import ITEMS, OP
from lodemap.syntax.lowering import child_of, parts_of
from lodemap.syntax.strings import note_returned_string

if TYPE_CHECKING:
    from lodemap.languages.dart.syntax import Dart

_BODY_FLAGS: Final = {"async": ASYNC, "async*": ASYNC | GENERATOR, "sync*": GENERATOR}


class WrittenParameter(NamedTuple):
    name: Node
    parts: dict[str, Node]  # with `this` or `super` if it is written `this.name` or `super.name`
    nodes: list[Node]
    is_named: bool
    is_required: bool
    default: list[Node]
    sets_field: bool


def written_parameters(listed: Node | None) -> Iterator[WrittenParameter]:
    inside = children_of(listed)[1:-1] if listed else []
    is_optional = listed is not None and listed.type == "optional_formal_parameters"
    is_named = listed is not None and is_optional and listed.children[0].type == "{"
    for run in split_at(inside, (",",)):
        before, parameter, default = cut_at(run, ("formal_parameter",))
        if parameter is None:
            yield from written_parameters(by_kind(run).get("optional_formal_parameters"))
            continue
        inner = child_of(parameter, "constructor_param") or child_of(parameter, "super_formal_parameter")
        nodes = [*before, *children_of(parameter), *(children_of(inner) if inner else ())]
        parts = by_kind(nodes)
        if "identifier" in parts:
            is_required = not is_optional or "required" in parts
            yield WrittenParameter(parts["identifier"], parts, nodes, is_named, is_required, default, "this" in parts)


def _lower_parameter(walk: Dart, written: WrittenParameter) -> Parameter:
    name, declared = walk.text(written.name), type_among(walk, written.nodes)
    for node in written.nodes:
        if node.type == "annotation":
            walk.lower(node)
    if "formal_parameter_list" in written.parts:  # `int compare(T a, T b)`
        function = walk.anonymous("function", written.parts["formal_parameter_list"])
        function.type, declared = declared, (DEFINED, function.index)
        place = walk.enter(function)
        lower_parameters(walk, written.parts)
        walk.leave(place)
    if written.sets_field:
        field = (MEMBER, name, written.name.start_byte, (SELF, walk.scope.index))
        if "this" in written.parts:
            walk.facts.writes.append(field)
        else:
            _declare_field(walk, written, declared)
        declared = (TYPE_OF, field)
        name = name.removeprefix("_") if written.is_named else name  # callers leave out a private field's underscore
    if written.default:
        walk.expect(value_of(walk, written.default), (INSTANCE, declared or UNKNOWN))
    return (name, declared, None if written.is_required else UNKNOWN, KEYWORD_ONLY if written.is_named else 0)


def _declare_field(walk: Dart, written: WrittenParameter, declared: Expr | None) -> None:
    """`final int size` in a primary constructor."""
    name, start, end = walk.text(written.name), written.nodes[0].start_byte, written.name.end_byte
    field = walk.declare_at(name, written.name.start_byte, "field", start, end, PRIVATE if name.startswith("_") else 0)
    field.type = declared
    walk.adopt(walk.scope.outer or walk.scope, field)


def lower_parameters(walk: Dart, parts: dict[str, Node]) -> list[WrittenParameter]:
    """Gives the current function its type parameters and parameters."""
    declare_type_parameters(walk, parts.get("type_parameters"))
    return bind_parameters(walk, list(written_parameters(parts.get("formal_parameter_list"))))


def bind_parameters(walk: Dart, listed: list[WrittenParameter]) -> list[WrittenParameter]:
    """One that sets a field declares no variable."""
    function = walk.scope
    function.parameters = tuple([_lower_parameter(walk, written) for written in listed])
    for position, written in enumerate(listed):
        if not written.sets_field and (name := walk.text(written.name)) != "_":
            end = function.body if "super" in written.parts else EVERYWHERE
            walk.bind(name, (LOCAL, 0, end, (PARAMETER, function.index, position)))
            demote(walk, written.name, written.name.end_byte, function.end)
    return listed


def lower_body(walk: Dart, body: Node | None, overflow: Sequence[Node] = ()) -> None:
    """`overflow` is the end of an arrow's expression, which the grammar has put after the function."""
    function = walk.scope
    nodes = children_of(body) if body else []
    function.flags |= _BODY_FLAGS.get(nodes[0].type, 0) if nodes else 0
    _, arrow, expression = cut_at(nodes, ("=>",))
    if arrow is None:
        value_of(walk, nodes)
    else:
        _give_back(walk, value_of(walk, [*expression, *overflow]))
    if function.type is None and function.value is not None and function.value[OP] == UNION:
        function.value = common(list(function.value[ITEMS]))


def _give_back(walk: Dart, value: Expr) -> None:
    function = walk.scope
    if not walk.in_function:
        return
    if function.type is None:
        walk.add_value(function, value)
    else:
        note_returned_string(walk, value)
    is_plain = function.type is not None and not function.flags & (ASYNC | GENERATOR)
    walk.expect(value, (INSTANCE, function.type) if is_plain else (SPECIAL, RESULT, ((DEFINED, function.index),)))


def on_return_statement(walk: Dart, node: Node) -> Expr:
    _give_back(walk, walk.lower_last(node))
    return UNKNOWN


on_yield_statement = on_return_statement


def on_yield_each_statement(walk: Dart, node: Node) -> Expr:
    _give_back(walk, (PROTOCOL, "await for" if walk.scope.flags & ASYNC else "for", walk.lower_last(node)))
    return UNKNOWN


def lower_function(walk: Dart, function: Definition, signature: Node, body: Node | None) -> None:
    place = walk.enter(function)
    function.type = type_among(walk, signature.children)
    lower_parameters(walk, by_kind(signature.children))
    lower_body(walk, body)
    walk.leave(place)


def on_lambda_expression(walk: Dart, node: Node) -> Expr:
    """The grammar's name for a local function."""
    signature, body = child_of(node, "function_signature"), child_of(node, "function_body")
    name = signature and signature.child_by_field_name("name")
    if signature is None or name is None:
        return walk.lower_children(node)
    lower_function(walk, walk.define(name, "function", node, body), signature, body)
    return UNKNOWN


def on_function_expression(walk: Dart, node: Node, overflow: Sequence[Node] = ()) -> Expr:
    parts = by_kind(parts_of(node))
    body = parts.get("function_expression_body")
    function = walk.anonymous("function", node, body)
    function.end = overflow[-1].end_byte if overflow else function.end
    place = walk.enter(function)
    lower_parameters(walk, parts)
    lower_body(walk, body, overflow)
    walk.leave(place)
    return (DEFINED, function.index)
