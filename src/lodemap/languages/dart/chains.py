"""Lowers names and what follows them: members, calls, indexes and cascades."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from tree_sitter import Node

from lodemap.languages.dart.forms import FILLED_BY
from lodemap.languages.dart.nodes import children_of
from lodemap.languages.dart.types import type_arguments, with_blanked_arguments
from lodemap.syntax.expressions import ARGUMENT, CALL, CLASS_OF, GENERIC, MEMBER, NAME, NAMED, SPECIAL, UNKNOWN, Expr
from lodemap.syntax.facts import GETTER, VARIABLE_KINDS
from lodemap.syntax.fields import ARGUMENTS, AT, CALLEE, IDENTIFIER, OP, OP_AND_NAME, RECEIVER, SCOPE
from lodemap.syntax.filling import filling
from lodemap.syntax.lowering import parts_of

if TYPE_CHECKING:
    from lodemap.languages.dart.syntax import Dart

_SELECTORS: Final = frozenset({"selector", "unconditional_assignable_selector", "conditional_assignable_selector"})
_CONTINUING: Final = _SELECTORS | {"cascade_section"}
_NAMES: Final = frozenset({"identifier", "type_identifier", "new", "Function"})
_HOLDING_STEPS: Final = _SELECTORS | {"argument_part", "cascade_selector"}

# An argument's value, and its label if it has one.
Argument = tuple[Expr, Node | None]


def values_of(walk: Dart, nodes: Sequence[Node]) -> list[Expr]:
    """The value of each expression that these siblings spell."""
    nodes = [node for node in nodes if node.is_named and (not node.is_extra or node.is_error)]
    values = []
    start, count = 0, len(nodes)
    while start < count:
        end = start + 1
        while end < count and nodes[end].type in _CONTINUING:
            end += 1
        first = nodes[start]
        is_alone = end == start + 1 and first.type != "dot_shorthand"
        values.append(walk.table[first.kind_id](first) if is_alone else _chain(walk, first, nodes[start + 1 : end]))
        start = end
    return values


def value_of(walk: Dart, nodes: Sequence[Node]) -> Expr:
    values = values_of(walk, nodes)
    return values[-1] if values else UNKNOWN


def _chain(walk: Dart, first: Node, steps: list[Node]) -> Expr:
    if first.type == "function_expression" and not walk.source.startswith(b"}", first.end_byte - 1):
        return walk.lower_lambda(first, steps)  # the grammar ends `() => a..b()` too early
    if first.type == "dot_shorthand":
        return _shorthand(walk, first, steps)
    return _continued(walk, walk.lower(first), steps)


def _continued(walk: Dart, value: Expr, steps: list[Node]) -> Expr:
    sections: list[list[Node]] = []
    for step in steps:
        if step.type == "cascade_section":
            sections.append(children_of(step))
        elif sections:
            sections[-1].append(step)
        else:
            value = _step(walk, value, step)
    for section in sections:
        _cascade(walk, value, section)
    return value


def _cascade(walk: Dart, value: Expr, section: list[Node]) -> None:
    for place, step in enumerate(section):
        if not step.is_named and step.type.endswith("="):
            assign(walk, value, step, section[place + 1 :])
            return
        value = _step(walk, value, step)


def _step(walk: Dart, value: Expr, step: Node) -> Expr:
    kind = step.type
    if kind in _HOLDING_STEPS:
        for part in step.children:
            value = _step(walk, value, part)
        return value
    if kind in _NAMES:
        member = walk.member(step, value)
        return with_blanked_arguments(walk, member, step) if step.end_byte in walk.blanked else member
    if kind == "arguments":
        made = call(walk, walk.callee(value), arguments_in(walk, step))
        if value[OP] in (NAME, CALL):
            walk.bare_calls.append((made, step.start_byte))
        return made
    if kind == "type_arguments":
        return (GENERIC, value, type_arguments(walk, step))
    if kind == "index_selector":
        return walk.call((MEMBER, "[]", step.start_byte, value), walk.lower_each(step))
    if step.is_error:
        walk.lower_children(step)
    return value


def _shorthand(walk: Dart, first: Node, steps: list[Node]) -> Expr:
    """`.red` is a static member of the type that is expected of the whole chain."""
    holder, expected = walk.new_context(first.start_byte)
    value = _continued(walk, _step(walk, (CLASS_OF, expected), first.children[-1]), steps)
    walk.awaits_context(value, holder)
    return value


def lower_name(walk: Dart, node: Node) -> Expr:
    name = walk.name(node)
    if node.end_byte in walk.blanked:
        return with_blanked_arguments(walk, name, node)
    is_called = walk.source.startswith(b"(", node.end_byte)
    return walk.narrowed(node, name) if walk.narrowed_paths and not is_called else name


def lower_path(walk: Dart, node: Node) -> Expr:
    return path_of(walk, node.children)


def path_of(walk: Dart, nodes: list[Node]) -> Expr:
    """`a.B<C>.d(e)`, as after `const`. Only the meaning of `a` tells whether it is a prefix or a class."""
    nodes = [node for node in nodes if node.is_named and node.type != "const_builtin"]
    if not nodes:
        return UNKNOWN
    first, *steps = nodes
    if first.type == "dot_shorthand":
        return _shorthand(walk, first, steps)
    if first.type == "scoped_identifier":
        return _continued(walk, lower_path(walk, first), steps)
    return _continued(walk, lower_name(walk, first) if first.type in _NAMES else walk.lower(first), steps)


def arguments_in(walk: Dart, listed: Node) -> list[Argument]:
    return [labelled_value(walk, argument) for argument in parts_of(listed)]


def labelled_value(walk: Dart, node: Node) -> Argument:
    parts = node.named_children
    if parts and parts[0].type == "label":
        return value_of(walk, parts[1:]), parts[0].children[0]
    return value_of(walk, parts), None


def call(walk: Dart, callee: Expr, arguments: list[Argument]) -> Expr:
    made = walk.call(callee, [(NAMED, walk.text(label), value) if label else value for value, label in arguments])
    for position, (value, label) in enumerate(arguments):
        if label is not None:  # it names a field if the parameter is `this.name`
            name = walk.text(label)
            walk.facts.writes.append(filling(name, label.start_byte, (SPECIAL, FILLED_BY, (made, name))))
        elif walk.needs_context(value):
            walk.expect(value, (ARGUMENT, made, position))
    return made


def note_called_objects(walk: Dart) -> None:
    """Calling an object runs its method `call`. That gets a site wherever the file shows the callee to be a value."""
    for made, at in walk.bare_calls:
        callee = made[CALLEE]
        if callee[OP] == CALL or _is_variable(walk, callee):
            walk.calls.append((CALL, (MEMBER, "call", at, callee), made[ARGUMENTS]))


def _is_variable(walk: Dart, name: Expr) -> bool:
    for scope in walk.definitions[name[SCOPE]].outwards():
        if name[IDENTIFIER] in (scope.names or ()):
            defined = walk.defined_in(scope, name[IDENTIFIER])
            return defined is None or defined.kind in VARIABLE_KINDS or bool(defined.flags & GETTER)
    return False


def assign(walk: Dart, target: Expr, operator: Node, right: Sequence[Node]) -> Expr:
    """`target` must be the last thing that was lowered."""
    is_index = target[OP] == CALL and target[CALLEE][OP_AND_NAME] == (MEMBER, "[]")
    if is_index and operator.type == "=" and walk.calls and walk.calls[-1] is target:
        walk.calls.pop()
    walk.write(target)
    value = value_of(walk, right)
    if is_index:
        indexer = target[CALLEE]
        walk.call((MEMBER, "[]=", indexer[AT], indexer[RECEIVER]), (*target[ARGUMENTS], value))
    walk.expect(value, target)
    return value if operator.type == "=" else target
