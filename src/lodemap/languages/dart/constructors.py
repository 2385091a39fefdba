"""Lowers Dart's constructors. Each is a static function of its class that returns an instance."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from tree_sitter import Node

from lodemap.languages.dart.chains import Argument, arguments_in, call, path_of, value_of
from lodemap.languages.dart.concise import Primary
from lodemap.languages.dart.forms import UNNAMED_CONSTRUCTOR
from lodemap.languages.dart.functions import (
    WrittenParameter,
    bind_parameters,
    lower_body,
    lower_parameters,
    written_parameters,
)
from lodemap.languages.dart.nodes import by_kind, children_of, cut_at
from lodemap.syntax.expressions import (
    ANY_ARGUMENTS,
    ARGUMENT,
    DEFINED,
    GENERIC,
    MEMBER,
    SELF,
    TYPE_NAME,
    TYPE_OF,
    UNKNOWN,
    Expr,
    moved_to,
    name_in,
)
from lodemap.syntax.facts import HIDDEN, PRIVATE, STATIC, Definition
from lodemap.syntax.fields import OP, TYPE_ARGUMENTS
from lodemap.syntax.lowering import child_of, parts_of

if TYPE_CHECKING:
    from lodemap.languages.dart.syntax import Dart

_DECLARING: Final = re.compile(rb"\b(?:var|final)\b[^\n]*\Z")  # on the line of the name, and so not in a comment


def _make_constructor(constructor: Definition, owner: Definition) -> None:
    """It shares its class's type parameters, so that they are solved as a function's are."""
    constructor.type_parameters = owner.type_parameters
    made = (DEFINED, owner.index)
    constructor.type = (GENERIC, made, owner.type_parameters) if owner.type_parameters else made


def lower_constructor(walk: Dart, constructor: Definition, signature: Node, parts: dict[str, Node]) -> None:
    owner = walk.scope
    _make_constructor(constructor, owner)
    place = walk.enter(constructor)
    head, _, redirected = cut_at(children_of(signature), ("=",))
    listed = lower_parameters(walk, by_kind(head))
    if redirected:
        walk.call(walk.callee(path_of(walk, redirected)), ANY_ARGUMENTS)
    if "redirection" in parts:
        entry = by_kind(children_of(parts["redirection"]))
        if "this" in entry and "arguments" in entry:
            callee = constructor_named(walk, own_type(owner), entry["this"], entry.get("identifier"))
            call(walk, callee, arguments_in(walk, entry["arguments"]))
    _lower_initialisers(walk, parts.get("initializers"), listed)
    lower_body(walk, parts.get("function_body"))
    walk.leave(place)


def lower_primary(walk: Dart, primary: Primary, body: dict[str, Node]) -> Definition:
    """The constructor in the head of the current class. `body` has the parts of any `this : ... { ... }`."""
    owner, written = walk.scope, walk.source[primary.opening : primary.end]
    name = walk.source[primary.start + 1 : primary.opening].decode("utf-8", "replace")
    constructor = declare_in_head(walk, name, primary.start + 1, primary.end)
    # The parameters are parsed as a function's, which can't have both `var` and a type.
    function = b" " * (primary.opening - 1) + b"f" + re.sub(rb"\bvar\b", b"   ", written) + b"{}"
    signature = child_of(walk.reparse(primary.opening - 1, len(function), function), "function_signature")
    listed, start = [], primary.opening
    for each in written_parameters(signature and child_of(signature, "formal_parameter_list")):
        declares_field = _DECLARING.search(walk.source, start, each.name.start_byte) is not None
        listed.append(each._replace(sets_field=each.sets_field or declares_field))
        start = (each.default or [each.name])[-1].end_byte
    place = walk.enter(constructor)
    bind_parameters(walk, listed)
    _lower_initialisers(walk, body.get("initializers"), listed)
    walk.enter(walk.declare_at("", owner.body, "function", owner.body, owner.body, HIDDEN))
    lower_body(walk, body.get("function_body"))
    walk.leave(place)
    return constructor


def declare_in_head(walk: Dart, name: str, at: int, end: int) -> Definition:
    """A constructor that the head of the current class declares, with this name if it has its own."""
    owner = walk.scope
    is_named = name not in ("", "new")
    name, at = (name, at) if is_named else (owner.name, owner.at)
    constructor = walk.declare_at(name, at, "constructor", at, end, STATIC | (PRIVATE if name.startswith("_") else 0))
    walk.publish(constructor, name if is_named else UNNAMED_CONSTRUCTOR)
    _make_constructor(constructor, owner)
    return constructor


def own_type(owner: Definition) -> Expr:
    return (TYPE_NAME, owner.name, owner.at, 0)


def constructor_named(walk: Dart, type: Expr, place: Node, name: Node | None) -> Expr:
    """The callee for `this(...)` and its like. Without a name of its own it gets the class's, so `callers` finds it."""
    if name is not None:
        return (MEMBER, walk.text(name), name.start_byte, type)
    named = name_in(type)
    if named is None:
        return UNKNOWN
    moved = moved_to(named, place.start_byte)
    return (GENERIC, moved, type[TYPE_ARGUMENTS]) if type[OP] == GENERIC else moved


def _lower_initialisers(walk: Dart, initialisers: Node | None, listed: list[WrittenParameter]) -> None:
    passed_on = [written for written in listed if "super" in written.parts]
    entry: dict[str, Node] = {"super": passed_on[0].parts["super"]} if passed_on else {}
    for each in parts_of(initialisers):
        parts = by_kind(children_of(each))
        if "super" in parts:
            entry = parts
        elif "field_initializer" in parts:
            _initialise_field(walk, parts["field_initializer"])
        else:
            walk.lower_children(each)
    if not entry:
        return
    # A parameter `super.name` is an argument of this call, and has the type that the call expects there.
    arguments: list[Argument] = [(UNKNOWN, each.name if each.is_named else None) for each in passed_on]
    arguments += arguments_in(walk, entry["arguments"]) if "arguments" in entry else []
    made = call(walk, constructor_named(walk, walk.superclass, entry["super"], entry.get("identifier")), arguments)
    types = {written.name.id: (TYPE_OF, (ARGUMENT, made, position)) for position, written in enumerate(passed_on)}
    walk.scope.parameters = tuple(
        (name, declared or types.get(written.name.id), default, flags)
        for written, (name, declared, default, flags) in zip(listed, walk.scope.parameters, strict=True)
    )


def _initialise_field(walk: Dart, node: Node) -> None:
    target, _, value = cut_at(children_of(node), ("=",))
    if target:
        field = (MEMBER, walk.text(target[-1]), target[-1].start_byte, (SELF, walk.scope.index))
        walk.facts.writes.append(field)
        walk.expect(value_of(walk, value), field)
