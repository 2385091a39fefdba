"""Lowers Dart's types."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Final

from tree_sitter import Node

from lodemap.languages.dart.forms import RECORD
from lodemap.syntax.expressions import (
    BUILTIN,
    DEFINED,
    GENERIC,
    INSTANCE,
    NOTHING,
    SPECIAL,
    TYPE_NAME,
    UNION,
    UNKNOWN,
    Expr,
)
from lodemap.syntax.facts import KEYWORD_ONLY, Parameter
from lodemap.syntax.fields import OP_AND_NAME
from lodemap.syntax.lowering import child_of, parts_of

if TYPE_CHECKING:
    from lodemap.languages.dart.syntax import Dart

# These are in nearly every line and never the project's, so they are not recorded as sites.
_BASIC: Final[dict[str, Expr]] = {
    **{name: (BUILTIN, name) for name in "int double num bool String Object dynamic void Function".split()},
    "Never": NOTHING,
    "Null": NOTHING,
}


def types_among(walk: Dart, nodes: Iterable[Node]) -> list[Expr]:
    """Each type that some of these siblings spell. Other nodes are passed over."""
    types: list[Expr] = []
    is_after_dot = False
    for node in nodes:
        kind = node.type
        if kind == "type_identifier":
            if is_after_dot and types:
                types[-1] = walk.type_member(node, types[-1])
            else:
                types.append(_BASIC.get(walk.text(node)) or walk.type_name(node))
        elif kind == "type_arguments" and types:
            types[-1] = _applied(types[-1], type_arguments(walk, node))
        elif kind == "void_type":
            types.append(_BASIC["void"])
        elif kind == "function_type":
            types.append(_function_type(walk, node))
        elif kind == "record_type":
            types.append(_record_type(walk, node))
        is_after_dot = kind == "."
    return types


def type_among(walk: Dart, nodes: Iterable[Node]) -> Expr | None:
    types = types_among(walk, nodes)
    return types[0] if types else None


def type_arguments(walk: Dart, node: Node | None) -> tuple[Expr, ...]:
    return tuple(types_among(walk, node.children)) if node else ()


def with_blanked_arguments(walk: Dart, named: Expr, name: Node) -> Expr:
    """Gives a name back the type arguments that were hidden from the parser. They are parsed as a variable's type."""
    start = name.end_byte
    end = walk.blanked[start]
    declaration = b" " * (start - 1) + b"A" + walk.source[start:end] + b"a;"
    listed = child_of(walk.reparse(start - 1, end + 2, declaration), "type_arguments")
    return (GENERIC, named, type_arguments(walk, listed))


def _applied(base: Expr, arguments: tuple[Expr, ...]) -> Expr:
    if base[OP_AND_NAME] == (TYPE_NAME, "FutureOr") and arguments:
        return (UNION, ((GENERIC, (BUILTIN, "Future"), arguments), arguments[0]))
    return (GENERIC, base, arguments)


def declare_type_parameters(walk: Dart, listed: Node | None) -> None:
    for parameter in parts_of(listed):
        if name := child_of(parameter, "type_identifier"):
            bound = child_of(parameter, "type_bound")
            walk.type_parameter(name).type = bound and type_among(walk, bound.children)


def _function_type(walk: Dart, node: Node) -> Expr:
    """In `A Function() Function(B)`, each `Function` returns all that stands before it."""
    pieces: list[list[Node]] = [[]]
    for child in node.children:
        if child.type == "Function":
            pieces.append([])
        pieces[-1].append(child)
    return _nested_function_type(walk, node, pieces)


def _nested_function_type(walk: Dart, node: Node, pieces: list[list[Node]]) -> Expr:
    if len(pieces) == 1:
        return type_among(walk, pieces[0]) or UNKNOWN
    parts = {part.type: part for part in pieces[-1]}
    if "parameter_type_list" not in parts:
        return _BASIC["Function"]
    function = walk.anonymous("function", node)
    place = walk.enter(function)
    declare_type_parameters(walk, parts.get("type_parameters"))
    function.parameters = tuple(_parameter_types(walk, parts["parameter_type_list"]))
    function.type = _nested_function_type(walk, node, pieces[:-1])
    walk.leave(place)
    return (DEFINED, function.index)


def _parameter_types(walk: Dart, listed: Node) -> Iterator[Parameter]:
    is_named = listed.type == "named_parameter_types"
    default = None if listed.type == "parameter_type_list" else UNKNOWN
    for part in parts_of(listed):
        if part.type in ("normal_parameter_type", "typed_identifier"):
            name, declared = _typed_name(walk, part)
            yield (name if is_named else "", declared, default, KEYWORD_ONLY if is_named else 0)
        elif part.type.endswith("parameter_types"):
            yield from _parameter_types(walk, part)


def _typed_name(walk: Dart, node: Node) -> tuple[str, Expr]:
    node = child_of(node, "typed_identifier") or node
    name = child_of(node, "identifier")
    return walk.text(name) if name else "", type_among(walk, node.children) or UNKNOWN


def _record_type(walk: Dart, node: Node) -> Expr:
    fields = [(part.type, *_typed_name(walk, part)) for part in parts_of(node)]
    return record(
        [(name if kind == "record_type_named_field" else "", (INSTANCE, type)) for kind, name, type in fields]
    )


def record(fields: list[tuple[str, Expr]]) -> Expr:
    """From each field's label and value. Those without a label are `$1`, `$2` and so on."""
    positional = [value for label, value in fields if not label]
    labelled = {f"${place}": value for place, value in enumerate(positional, 1)} | {k: v for k, v in fields if k}
    return (SPECIAL, RECORD, (tuple(labelled), *labelled.values()))
