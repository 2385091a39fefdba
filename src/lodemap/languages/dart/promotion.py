"""Promotion: where a test has shown that a variable has a narrower type than it was declared with."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from tree_sitter import Node

from lodemap.languages.dart.forms import PROMOTED
from lodemap.languages.dart.nodes import children_of, flattened, split_at
from lodemap.syntax.expressions import NAME, SPECIAL, Expr
from lodemap.syntax.facts import FUNCTION_KINDS
from lodemap.syntax.lowering import parts_of

if TYPE_CHECKING:
    from lodemap.languages.dart.syntax import Dart

LOGICAL: Final = frozenset({"logical_and_expression", "logical_or_expression"})
AND: Final = frozenset({"logical_and_operator"})
OR: Final = frozenset({"logical_or_operator"})
_JUMPS: Final = frozenset({"return_statement", "break_statement", "continue_statement"})
_THROWS: Final = frozenset({"throw_expression", "rethrow_expression"})
_DEEPEST: Final = 8  # of nested statements; each `if` of a long `else if` chain would otherwise walk all the rest

Proof = tuple[Node, Expr]  # a variable's name, and its narrower value


def proof_that(walk: Dart, tested: list[Node], value: Expr, type: Expr) -> Proof | None:
    """None unless the tested nodes are a local variable, a parameter or a private field. No others are promoted."""
    if len(tested) != 1 or tested[0].type != "identifier":
        return None
    name = walk.text(tested[0])
    is_local = any(name in (scope.names or ()) for scope in walk.scope.outwards() if scope.kind in FUNCTION_KINDS)
    return (tested[0], (SPECIAL, PROMOTED, (type, value))) if is_local or name.startswith("_") else None


def proofs(walk: Dart, condition: list[Node], outcome: bool) -> list[Proof]:
    """What holds if a condition, which has been lowered already, has this outcome."""
    if not walk.tested:
        return []
    if len(condition) == 1 and condition[0].type in LOGICAL:
        condition = flattened(condition[0], LOGICAL)
    for operator, needs_all in ((OR, not outcome), (AND, outcome)):
        if len(operands := split_at(condition, operator)) > 1:
            return [proof for operand in operands for proof in proofs(walk, operand, outcome)] if needs_all else []
    if len(condition) != 1:
        return []
    node = condition[0]
    parts = parts_of(node)
    if node.type == "parenthesized_expression":
        return proofs(walk, parts, outcome)
    if node.type == "unary_expression" and parts and walk.text(parts[0]) == "!":
        return proofs(walk, parts[1:], not outcome)
    if node.type == "type_test_expression" and node.end_byte in walk.tested:
        is_negated = walk.text(children_of(parts[-1])[0]).endswith("!")
        return [walk.tested[node.end_byte]] if outcome != is_negated else []
    return []


def promote(walk: Dart, proved: list[Proof], start: int, end: int) -> None:
    for name, value in proved:
        walk.narrow_path(name, value, start, end)


def demote(walk: Dart, name: Node, start: int, end: int) -> None:
    """The variable is assigned, or another of its name is declared."""
    if walk.source[name.start_byte : name.end_byte] in walk.narrowed_paths:
        walk.narrow_path(name, (NAME, walk.text(name), start, walk.scope.index), start, end)


def declare_local(walk: Dart, name: Node, value: Expr, start: int) -> None:
    if (text := walk.text(name)) != "_":
        walk.local(text, value, start)
        demote(walk, name, start, walk.block_end)


def always_leaves(statement: Node, depth: int = 0) -> bool:
    """Whether the code after a statement can't be reached from it."""
    if depth > _DEEPEST:
        return False
    parts = parts_of(statement)
    if statement.type == "block":
        return bool(parts) and always_leaves(parts[-1], depth + 1)
    if statement.type == "expression_statement":
        return bool(parts) and parts[0].type in _THROWS
    if statement.type == "if_statement":
        branches = [statement.child_by_field_name(field) for field in ("consequence", "alternative")]
        return all(branch is not None and always_leaves(branch, depth + 1) for branch in branches)
    return statement.type in _JUMPS
