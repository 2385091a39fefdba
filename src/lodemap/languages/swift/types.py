"""Lowers Swift's types, generic parameters and `where` clauses."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from tree_sitter import Node

from lodemap.languages.swift import forms
from lodemap.syntax.expressions import (
    BUILTIN,
    CONTAINER,
    DEFINED,
    GENERIC,
    LITERAL,
    SELF_TYPE,
    TUPLE,
    TYPE_MEMBER,
    TYPE_NAME,
    UNKNOWN,
    Expr,
    union,
)
from lodemap.syntax.facts import HIDDEN, Definition
from lodemap.syntax.fields import BUILTIN_NAME, CONTENTS, OP
from lodemap.syntax.lowering import child_of, parts_of

if TYPE_CHECKING:
    from lodemap.languages.swift.syntax import Swift

ARRAY: Final = (BUILTIN, "Array")
OPTIONAL: Final = (BUILTIN, "Optional")

_NOT_TYPES = frozenset({"type_modifiers", "parameter_modifiers", "attribute", "wildcard_pattern", "simple_identifier"})


def optional(wrapped: Expr) -> Expr:
    return (GENERIC, OPTIONAL, (wrapped,))


def types_in(node: Node | None) -> list[Node]:
    return [child for child in parts_of(node) if child.type not in _NOT_TYPES]


def last_type(walk: Swift, node: Node | None) -> Expr | None:
    """The type that ends an annotation, a parameter or a constraint. `T!` is used as a plain `T` is."""
    found = types_in(node)
    return walk.lower_type(found[-1]) if found else None


def type_after(walk: Swift, node: Node, mark: str) -> Expr | None:
    """The type that follows a token such as `->`."""
    token = child_of(node, mark)
    following = [child for child in types_in(node) if child.start_byte >= token.end_byte] if token else []
    return walk.lower_type(following[0]) if following else None


def type_type_identifier(walk: Swift, node: Node) -> Expr:
    return _named(walk, node, None)


def _named(walk: Swift, node: Node, qualifier: Expr | None) -> Expr:
    name, at = walk.word(node)
    if qualifier is None:
        index = walk.scope.index
        return (SELF_TYPE, index) if name == forms.SELF_NAME else walk.use((TYPE_NAME, name, at, index))
    if name in ("Type", "Protocol"):
        return forms.special(forms.METATYPE, qualifier)
    return walk.use((TYPE_MEMBER, name, at, qualifier))


def type_user_type(walk: Swift, node: Node) -> Expr:
    named = None
    for child in parts_of(node):
        if child.type == "type_arguments":
            named = (GENERIC, named or UNKNOWN, tuple([walk.lower_type(each) for each in types_in(child)]))
        else:
            named = _named(walk, child, named)
    return named or UNKNOWN


def type_optional_type(walk: Swift, node: Node) -> Expr:
    return optional(last_type(walk, node) or UNKNOWN)


def type_array_type(walk: Swift, node: Node) -> Expr:
    return (GENERIC, ARRAY, (last_type(walk, node) or UNKNOWN,))


def type_dictionary_type(walk: Swift, node: Node) -> Expr:
    return (GENERIC, (BUILTIN, "Dictionary"), tuple([walk.lower_type(each) for each in types_in(node)]))


def type_metatype(walk: Swift, node: Node) -> Expr:
    return forms.special(forms.METATYPE, last_type(walk, node) or UNKNOWN)


def type_protocol_composition_type(walk: Swift, node: Node) -> Expr:
    return union([walk.lower_type(each) for each in types_in(node)])


def type_tuple_type(walk: Swift, node: Node) -> Expr:
    items = parts_of(node)
    item_types = tuple([last_type(walk, item) or UNKNOWN for item in items])
    if len(items) == 1:
        return item_types[0]
    labels = [child_of(item, "simple_identifier") for item in items]
    return labelled_tuple(walk, forms.LABELLED_TYPES, item_types, labels)


def labelled_nodes(nodes: list[Node]) -> list[tuple[Node | None, Node]]:
    """Pairs each value with the label before it, where the grammar gives both side by side."""
    pairs: list[tuple[Node | None, Node]] = []
    label = None
    for node in nodes:
        if node.next_sibling is not None and node.next_sibling.type == ":":
            label = node
        elif node.end_byte > node.start_byte:
            pairs.append((label, node))
            label = None
    return pairs


def labelled_tuple(walk: Swift, form: str, items: tuple[Expr, ...], labels: list[Node | None]) -> Expr:
    if not any(labels):
        return (TUPLE, items)
    return forms.special(form, (TUPLE, items), *[(LITERAL, "String", walk.word(n)[0] if n else "") for n in labels])


def type_function_type(walk: Swift, node: Node) -> Expr:
    function = walk.anonymous("function", node)
    taken = node.child_by_field_name("params")
    if taken is not None and taken.type == "tuple_type":
        function.parameters = tuple([("", last_type(walk, item), None, 0) for item in parts_of(taken)])
    else:
        function.parameters = (("", walk.lower_type(taken), None, 0),)
    function.type = type_after(walk, node, "->")
    return (DEFINED, function.index)


def lower_type_value(walk: Swift, node: Node) -> Expr:
    """A type where a value belongs, as in `Box<Int>.empty`."""
    return forms.special(forms.METATYPE, walk.lower_type(node))


def as_written_type(expr: Expr) -> Expr:
    """The type that the grammar read as a value, as it does in `[Item]()`."""
    if expr[OP] == CONTAINER:
        return (GENERIC, (BUILTIN, expr[BUILTIN_NAME]), tuple(map(as_written_type, expr[CONTENTS])))
    return expr


def declare_generics(walk: Swift, node: Node) -> None:
    """Gives the current scope the generic parameters of a declaration."""
    written = [each for each in parts_of(child_of(node, "type_parameters")) if each.type == "type_parameter"]
    declared = []
    for each in written:
        first = types_in(each)[0]
        name = parts_of(first)[0] if first.type == "type_parameter_pack" else first
        declared.append(walk.type_parameter(name))
    for parameter, each in zip(declared, written, strict=True):  # a bound may name a later parameter
        parameter.type = type_after(walk, each, ":")


def lower_constraints(walk: Swift, node: Node) -> None:
    """A constraint on a generic parameter of an outer scope declares that parameter again, with the new bound.

    For `T == Other`, the parameter's `value` is that type too.
    """
    for constraint in parts_of(child_of(node, "type_constraints")):
        relation = parts_of(constraint)[0] if constraint.type == "type_constraint" else None
        subject = relation and relation.child_by_field_name("constrained_type")
        if relation is None or subject is None:
            continue
        bound = last_type(walk, relation) or UNKNOWN
        names = [name for name in parts_of(subject) if name.type == "simple_identifier"]
        if len(names) == 2 and walk.text(names[0]) == forms.SELF_NAME:
            del names[0]
        parameter = walk.defined_in(walk.scope, walk.text(names[0])) if names else None
        if parameter is not None and len(names) > 1 and walk.text(names[-1]) == "Element":
            parameter.type = union([(GENERIC, (BUILTIN, "Sequence"), (bound,)), *filter(None, [parameter.type])])
        elif len(names) == 1:
            parameter = parameter or _restated(walk, names[0])
            parameter.type = bound if parameter.type is None else union([parameter.type, bound])
            parameter.value = bound if relation.type == "equality_constraint" else None


def _restated(walk: Swift, name: Node) -> Definition:
    """Only an extension lists it among its `type_parameters`, since no other has arguments by position."""
    if walk.scope.kind == "impl":
        return walk.type_parameter(name)
    return walk.define(name, "type_parameter", name, flags=HIDDEN)
