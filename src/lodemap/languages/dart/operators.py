"""Lowers Dart's operators. Those that a class can define are calls of its methods."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from tree_sitter import Node

from lodemap.languages.dart.chains import assign, value_of
from lodemap.languages.dart.literals import common
from lodemap.languages.dart.nodes import children_of, cut_at, flattened, split_at
from lodemap.languages.dart.promotion import AND, LOGICAL, OR, demote, promote, proof_that, proofs
from lodemap.languages.dart.types import type_among
from lodemap.syntax.expressions import INSTANCE, LITERAL, MEMBER, PROTOCOL, UNKNOWN, Expr
from lodemap.syntax.fields import OP
from lodemap.syntax.lowering import parts_of
from lodemap.syntax.strings import added, is_string

if TYPE_CHECKING:
    from lodemap.languages.dart.syntax import Dart

_BOOL: Final[Expr] = (LITERAL, "bool", None)
_NUMBER: Final[Expr] = (LITERAL, "num", None)
_BINARY: Final = frozenset(
    "additive_operator multiplicative_operator shift_operator relational_operator bitwise_operator & | ^".split()
)
_UNARY_METHODS: Final = {"-": "unary-", "~": "~"}


def lower_binary(walk: Dart, node: Node) -> Expr:
    nodes = flattened(node, (node.type,))
    operators = [each for each in nodes if each.type in _BINARY]
    left, *others = [value_of(walk, operand) for operand in split_at(nodes, _BINARY)] or [UNKNOWN]
    for operator, right in zip(operators, others, strict=False):
        name = walk.text(operator)
        if is_string(left):
            left = added(left, left, right)
        elif left[OP] == LITERAL:
            left = _NUMBER
        else:
            result = walk.call((MEMBER, name, operator.start_byte, left), (right,))
            left = added(result, left, right) if name == "+" and is_string(right) else result
    return _BOOL if node.type == "relational_expression" else left


def on_equality_expression(walk: Dart, node: Node) -> Expr:
    operands = [value_of(walk, operand) for operand in split_at(node.children, ("equality_operator",))]
    if len(operands) == 2:
        walk.expect(operands[1], operands[0])
    return _BOOL


def lower_logical(walk: Dart, node: Node) -> Expr:
    for alternative in split_at(flattened(node, LOGICAL), OR):
        for operand in split_at(alternative, AND):
            value_of(walk, operand)
            promote(walk, proofs(walk, operand, True), operand[-1].end_byte, alternative[-1].end_byte)
        promote(walk, proofs(walk, alternative, False), alternative[-1].end_byte, node.end_byte)
    return _BOOL


def on_if_null_expression(walk: Dart, node: Node) -> Expr:
    first, *others = walk.lower_each(node) or [UNKNOWN]
    for other in others:
        walk.expect(other, first)
    return common([first, *others])


def on_conditional_expression(walk: Dart, node: Node) -> Expr:
    condition, _, branches = cut_at(children_of(node), ("?",))
    value_of(walk, condition)
    values = []
    for branch, outcome in zip(split_at(branches, (":",)), (True, False), strict=False):
        promote(walk, proofs(walk, condition, outcome), branch[0].start_byte, branch[-1].end_byte)
        values.append(value_of(walk, branch))
    return common(values)


def on_unary_expression(walk: Dart, node: Node) -> Expr:
    parts = parts_of(node)
    if len(parts) < 2:
        return value_of(walk, parts)
    operator, operand = walk.text(parts[0]), value_of(walk, parts[1:])
    if operator in _UNARY_METHODS and operand[OP] != LITERAL:
        return walk.call((MEMBER, _UNARY_METHODS[operator], parts[0].start_byte, operand), ())
    if operator in ("++", "--"):
        walk.write(operand)
    return _BOOL if operator == "!" else operand


def on_postfix_expression(walk: Dart, node: Node) -> Expr:
    operand, operator, _ = cut_at(parts_of(node), ("postfix_operator",))
    value = value_of(walk, operand)
    if operator is not None:
        walk.write(value)
    return value


def on_await_expression(walk: Dart, node: Node) -> Expr:
    return (PROTOCOL, "await", walk.lower_last(node))


def on_type_test_expression(walk: Dart, node: Node) -> Expr:
    tested, test, _ = cut_at(parts_of(node), ("type_test",))
    value, type = value_of(walk, tested), test and type_among(walk, test.children)
    if type and (proof := proof_that(walk, tested, value, type)):
        walk.tested[node.end_byte] = proof
    return _BOOL


def on_type_cast_expression(walk: Dart, node: Node) -> Expr:
    cast, target, _ = cut_at(parts_of(node), ("type_cast",))
    value, type = value_of(walk, cast), (target and type_among(walk, target.children)) or UNKNOWN
    if proof := proof_that(walk, cast, value, type):
        promote(walk, [proof], node.end_byte, walk.block_end)
    return (INSTANCE, type)


def on_assignable_expression(walk: Dart, node: Node) -> Expr:
    parts = parts_of(node)
    return walk.name(parts[0]) if _is_variable(parts) else value_of(walk, parts)


def lower_assignment(walk: Dart, node: Node) -> Expr:
    nodes = children_of(node)
    if len(nodes) < 3:
        return walk.lower_children(node)
    value = assign(walk, walk.lower(nodes[0]), nodes[1], nodes[2:])
    if walk.narrowed_paths and nodes[1].type == "=" and _is_variable(parts := parts_of(nodes[0])):
        demote(walk, parts[0], node.end_byte, walk.block_end)
    return value


def _is_variable(nodes: list[Node]) -> bool:
    return len(nodes) == 1 and nodes[0].type == "identifier"
