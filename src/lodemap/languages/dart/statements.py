"""Lowers Dart's statements, and the `if`, `for` and `switch` that give values."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.languages.dart.chains import value_of, values_of
from lodemap.languages.dart.literals import common
from lodemap.languages.dart.nodes import children_of, cut_at, split_at
from lodemap.languages.dart.patterns import Matching
from lodemap.languages.dart.promotion import Proof, always_leaves, declare_local, promote, proof_that, proofs
from lodemap.languages.dart.types import type_among
from lodemap.syntax.expressions import EXTERNAL, INSTANCE, NOTHING, PROTOCOL, UNKNOWN, Expr, union
from lodemap.syntax.lowering import child_of, parts_of

if TYPE_CHECKING:
    from lodemap.languages.dart.syntax import Dart


def on_initialized_variable_definition(walk: Dart, node: Node) -> Expr:
    first, *others = split_at(children_of(node), (",",)) or [[node]]
    declared = type_among(walk, cut_at(first, ("=",))[0])
    for variable in (first, *[children_of(other[0]) for other in others]):
        head, _, initialiser = cut_at(variable, ("=",))
        value = value_of(walk, initialiser)
        if declared is not None:
            value = walk.as_type(value, declared)
        if head:
            declare_local(walk, head[-1], UNKNOWN if value is NOTHING else value, variable[-1].end_byte)
    return UNKNOWN


def on_pattern_variable_declaration(walk: Dart, node: Node) -> Expr:
    head, _, initialiser = cut_at(children_of(node), ("=",))
    Matching(walk, node.end_byte, declares=True).match(head[1:], value_of(walk, initialiser))
    return UNKNOWN


def on_pattern_assignment(walk: Dart, node: Node) -> Expr:
    pattern, _, right = cut_at(children_of(node), ("=",))
    value = value_of(walk, right)
    Matching(walk, node.end_byte).match(pattern, value)
    return value


def _match_case(walk: Dart, case: list[Node], tested: list[Node], value: Expr) -> list[Proof]:
    """Lowers a pattern with its guard, and gives what they prove. The caller has entered the block that they reach."""
    pattern, when, guard = cut_at(case, ("when",))
    if not pattern:
        return []
    start = pattern[-1].end_byte
    type = Matching(walk, start).match(pattern, value)
    proof = type and proof_that(walk, tested, value, type)
    proved = [proof] if proof else []
    if when is not None and guard:
        promote(walk, proved, start, guard[-1].end_byte)
        value_of(walk, guard)
        proved += proofs(walk, guard, True)
    return proved


def lower_if(walk: Dart, node: Node) -> Expr:
    head, _, alternative = cut_at(children_of(node), ("else",))
    closing = max((place for place, each in enumerate(head) if each.type == ")"), default=0)
    (condition, _, case), consequence = cut_at(head[2:closing], ("case",)), head[closing + 1 :]
    value = value_of(walk, condition)
    end = head[-1].end_byte
    place = walk.enter_block(node)
    walk.block_end = end
    if_true = _match_case(walk, case, condition, value) if case else proofs(walk, condition, True)
    if_false = [] if case else proofs(walk, condition, False)
    promote(walk, if_true, head[closing].end_byte, end)
    values = values_of(walk, consequence)
    walk.block_end = node.end_byte
    promote(walk, if_false, end, node.end_byte)
    values += values_of(walk, alternative)
    walk.leave(place)
    for proved, other_branch in ((if_false, consequence), (if_true, alternative)):
        if proved and other_branch and always_leaves(other_branch[-1]):
            promote(walk, proved, node.end_byte, walk.block_end)
    return union(values)


def on_while_statement(walk: Dart, node: Node) -> Expr:
    parts = parts_of(node)
    value_of(walk, parts[:1])
    promote(walk, proofs(walk, parts[:1], True), parts[0].end_byte if parts else 0, node.end_byte)
    value_of(walk, parts[1:])
    return UNKNOWN


def lower_for(walk: Dart, node: Node) -> Expr:
    before, loop, body = cut_at(children_of(node), ("for_loop_parts",))
    place = walk.enter_block(node)
    head, keyword, source = cut_at(children_of(loop)[1:-1], ("in",)) if loop else (before, None, [])
    if keyword is None or not head:
        value_of(walk, head)
    else:
        item = (PROTOCOL, "await for" if before[0].type == "await" else "for", value_of(walk, source))
        start = body[0].start_byte if body else node.end_byte
        if head[-1].type != "identifier":
            Matching(walk, start, declares=True).match(head[-1:], item)
        elif len(head) > 1:
            declared = type_among(walk, head)
            declare_local(walk, head[-1], (INSTANCE, declared) if declared else item, start)
    value = value_of(walk, body)
    walk.leave(place)
    return value


def lower_switch(walk: Dart, node: Node) -> Expr:
    subject, *cases = parts_of(node) or [node]
    tested = parts_of(subject)
    value = value_of(walk, tested)
    results = []
    is_shared = False  # an empty case runs the body of the next, where neither pattern is certain
    for case in parts_of(cases[0]) if node.type == "switch_statement" and cases else cases:
        place = walk.enter_block(case)
        head, _, body = cut_at(children_of(case), (":", "=>"))
        pattern = cut_at(head, ("case_builtin",))[2] if case.type != "switch_expression_case" else head
        proved = _match_case(walk, pattern, tested, value)
        if body and not is_shared:
            promote(walk, proved, body[0].start_byte, case.end_byte)
        results.append(value_of(walk, body))
        is_shared = not body
        walk.leave(place)
    return common(results) if node.type == "switch_expression" else UNKNOWN


def on_try_statement(walk: Dart, node: Node) -> Expr:
    clause: list[Node] = []  # `on Type catch (error, trace)`
    for part in children_of(node):
        if part.type not in ("block", "finally_clause"):
            clause.append(part)
            continue
        place = walk.enter_block(part)
        caught = type_among(walk, clause)
        names = child_of(clause[-1], "catch_parameters") if clause else None
        for name, value in zip(parts_of(names), ((INSTANCE, caught) if caught else EXTERNAL, EXTERNAL), strict=False):
            declare_local(walk, name, value, part.start_byte)
        walk.lower_children(part)
        walk.leave(place)
        clause = []
    return UNKNOWN
