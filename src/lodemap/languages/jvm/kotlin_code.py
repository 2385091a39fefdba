"""Lowers Kotlin's expressions and statements."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.languages.jvm.kotlin_types import inner_type, with_blanked_arguments
from lodemap.languages.jvm.lowering import TEXT
from lodemap.syntax.builder import either
from lodemap.syntax.expressions import (
    CONTAINER,
    DEFINED,
    EXTERNAL,
    GENERIC,
    INSTANCE,
    LITERAL,
    MEMBER,
    NAME,
    NAMED,
    NOTHING,
    PARAMETER,
    PROTOCOL,
    SELF,
    SPECIAL,
    SPREAD,
    SUPER,
    TYPE_OF,
    UNION,
    UNKNOWN,
    VALUE_NAMES,
    Expr,
)
from lodemap.syntax.facts import ANY_PARAMETERS, EVERYWHERE, EXTENSION, LOCAL, Definition
from lodemap.syntax.fields import AT, BUILTIN_NAME, CALLEE, DEFINITION_INDEX, IDENTIFIER, OP
from lodemap.syntax.lowering import child_of, parts_of
from lodemap.syntax.strings import added, joined

if TYPE_CHECKING:
    from lodemap.languages.jvm.kotlin import Kotlin


_BOOLEAN: Expr = (LITERAL, "Boolean", None)
_KEYWORDS = {"null": NOTHING, "break": NOTHING, "continue": NOTHING, "true": _BOOLEAN, "false": _BOOLEAN}
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
_COMPARISONS = frozenset({"<", ">", "<=", ">="})
_STEPS = (b"++", b"--")
_ASSERTIONS = frozenset({"require", "check", "assert", "assertTrue"})
_MOST_DOLLARS = 8
_TEMPLATE_NAME = re.compile(rb"(?<!\\)\$([A-Za-z_]\w*)")

Proof = tuple[str, Expr]  # an expression as written, and the type that a test has shown it to have


def on_identifier(walk: Kotlin, node: Node) -> Expr:
    named = walk.name(node)
    if named[IDENTIFIER] in _KEYWORDS:
        return _KEYWORDS[walk.callee(named)[IDENTIFIER]]
    return _cast(walk, named, named[IDENTIFIER], named[AT]) if named[IDENTIFIER] in walk.casts else named


def _cast(walk: Kotlin, value: Expr, written: str, at: int) -> Expr:
    for start, end, proved in walk.casts.get(written, ()):
        if start <= at < end:
            value = (SPECIAL, "cast", (value, proved))
    return value


def on_this_expression(walk: Kotlin, node: Node) -> Expr:
    if (label := child_of(node, "identifier")) is None:
        return _cast(walk, (SELF, walk.scope.index), "this", node.start_byte)
    name = walk.text(label)
    scope = _labelled(walk, name)
    return walk.outer_self(name) if scope is None else (SELF, scope.index)


def _labelled(walk: Kotlin, name: str) -> Definition | None:
    return next((scope for label, scope in reversed(walk.labels) if label == name), None)


def on_super_expression(walk: Kotlin, node: Node) -> Expr:
    if (base := inner_type(walk, node)) is not None:
        return (INSTANCE, base)
    label = child_of(node, "identifier")
    owner = walk.outer_class(walk.text(label)) if label else walk.enclosing_class()
    return UNKNOWN if owner is None else (SUPER, owner.index)


def on_navigation_expression(walk: Kotlin, node: Node) -> Expr:
    parts = node.children
    first, name = parts[0], parts[-1]
    receiver = _as_receiver(walk, walk.table[first.kind_id](first))
    if walk.source.endswith(b"::", 0, name.start_byte):
        if walk.text(name) == "class":
            return (CONTAINER, "KClass", ((SPECIAL, "instance", (receiver,)),))
        return walk.reference(node, walk.callee(walk.member(name, receiver)))
    member = walk.use((MEMBER, walk.text(name), name.start_byte, receiver))
    return _cast(walk, member, walk.text(node), member[AT]) if "." in walk.casts else member


def _as_receiver(walk: Kotlin, value: Expr) -> Expr:
    """`Type::name` is lowered as a function, but has other members if it turns out to name a property."""
    forwarded = walk.definitions[value[DEFINITION_INDEX]] if value[OP] == DEFINED else None
    if (
        forwarded
        and forwarded.parameters is ANY_PARAMETERS
        and forwarded.value
        and forwarded.value[CALLEE][OP] == MEMBER
    ):
        return (SPECIAL, "reference", (value, forwarded.value[CALLEE]))
    return value


def on_callable_reference(walk: Kotlin, node: Node) -> Expr:
    owner, name = inner_type(walk, node), node.children[-1]
    return walk.reference(node, walk.callee(walk.member(name, owner) if owner else walk.name(name)))


def on_call_expression(walk: Kotlin, node: Node) -> Expr:
    parts = node.children
    target = parts[0]
    kind = target.type
    if kind == "call_expression" and parts[-1].type == "annotated_lambda" and len(parts) == 2:
        inner = target.children
        if inner[-1].type == "value_arguments":
            parts, target = [*inner, parts[-1]], inner[0]
            kind = target.type
    if kind == "identifier":
        named: Expr = (NAME, walk.text(target), target.start_byte, walk.scope.index)
    else:
        named = walk.callee(walk.table[target.kind_id](target))
    callee = with_blanked_arguments(walk, named, target.end_byte) if walk.blanked_arguments else named
    name = named[IDENTIFIER] if named[OP] in VALUE_NAMES else ""
    arguments: list[Expr] = []
    for part in parts[1:]:
        kind = part.type
        if kind == "value_arguments":
            arguments += _arguments(walk, part)
            if name in _ASSERTIONS and (test := part.named_child(0) if arguments else None):
                _prove(walk, _proofs(walk, test.children[-1], True), node.end_byte, walk.block_end)
        elif kind == "annotated_lambda":
            *labels, literal = part.children
            block = on_lambda_literal(walk, literal, walk.text(labels[-1])[:-1] if labels else name)
            arguments.append((NAMED, "", block))
        elif kind == "type_arguments":
            callee = (GENERIC, callee, walk.lower_types(part))
    if named[OP] == NAME and walk.is_variable(named):
        walk.call_member("invoke", parts[1].start_byte, named, arguments)
    elif named[OP] == DEFINED and (reference := _as_receiver(walk, named)) is not named:
        return walk.call_member("invoke", parts[1].start_byte, reference, arguments)
    return walk.call(callee, arguments)


def _arguments(walk: Kotlin, listed: Node) -> list[Expr]:
    if listed.child_count == 2:
        return []
    return [on_value_argument(walk, part) for part in listed.named_children if not part.is_extra]


def on_value_argument(walk: Kotlin, node: Node) -> Expr:
    parts = node.children
    value = walk.table[parts[-1].kind_id](parts[-1]) if parts else UNKNOWN
    return walk.labelled(parts[0], value) if len(parts) > 2 else value


def on_spread_expression(walk: Kotlin, node: Node) -> Expr:
    return (SPREAD, walk.lower_last(node))


def on_lambda_literal(walk: Kotlin, node: Node, label: str = "") -> Expr:
    function = walk.anonymous("function", node, node)
    place = walk.enter(function)
    parts = parts_of(node)
    if parts and parts[0].type == "lambda_parameters":
        for position, part in enumerate(parts_of(parts.pop(0))):
            declared = inner_type(walk, part)
            function.parameters += (("", declared, None, 0),)
            bind_variable(walk, part, (PARAMETER, function.index, position), part.end_byte, is_typed=True)
    else:
        function.parameters = (("it", None, UNKNOWN, 0),)
        shadowed = (NAME, "it", node.start_byte, place[0].index)
        walk.bind("it", (LOCAL, 0, EVERYWHERE, (SPECIAL, "it", ((PARAMETER, function.index, 0), shadowed))))
    walk.labels.append((label, function))
    walk.block_end = node.end_byte
    values = [walk.table[part.kind_id](part) for part in parts]
    walk.give_back(function, values[-1] if values else EXTERNAL)
    walk.labels.pop()
    walk.leave(place)
    return (DEFINED, function.index)


def bind_variable(walk: Kotlin, node: Node, value: Expr, start: int, is_typed: bool = False) -> None:
    """Bind a name or a destructuring. With `is_typed`, the value already has the type that is written."""
    if node.type == "multi_variable_declaration":
        for position, part in enumerate(parts_of(node)):
            bind_variable(walk, part, (SPECIAL, "component", (value, (LITERAL, "Integer", position))), start)
    elif name := node.child(0) if node.child_count else None:
        if not is_typed and (declared := inner_type(walk, node)):
            value = walk.as_type(value, declared)
        walk.local(walk.text(name), value, start)


def on_index_expression(walk: Kotlin, node: Node, assigned: Sequence[Expr] = ()) -> Expr:
    operand, *keys = walk.lower_each(node) or [UNKNOWN]
    return walk.call_member("set" if assigned else "get", node.children[0].end_byte, operand, [*keys, *assigned])


def on_infix_expression(walk: Kotlin, node: Node) -> Expr:
    parts = parts_of(node)
    if len(parts) != 3:
        return walk.lower_children(node)
    return walk.call(
        walk.callee(walk.member(parts[1], _as_receiver(walk, walk.lower(parts[0])))), (walk.lower(parts[2]),)
    )


def on_unary_expression(walk: Kotlin, node: Node) -> Expr:
    # The grammar reads `!a.b()` as `(!a).b()`, so a prefix operator is given the value of its operand.
    operand = walk.lower_field(node, "argument")
    if walk.source.startswith(_STEPS, node.start_byte) or walk.source.endswith(_STEPS, 0, node.end_byte):
        walk.write(operand)
    return operand


def on_binary_expression(walk: Kotlin, node: Node) -> Expr:
    first, last = node.children[0], node.children[-1]
    mark = node.child_by_field_name("operator") or node
    operator, left = mark.type, walk.lower(first)
    if operator in ("&&", "||"):
        _lower_proved(walk, last, _proofs(walk, first, operator == "&&"))
        return _BOOLEAN
    right = walk.lower(last)
    if operator == "?:":
        return left if right is NOTHING else (UNION, (left, right))
    if operator in _OPERATORS:
        if left[OP] == LITERAL and left[BUILTIN_NAME] in ("String", right[OP] == LITERAL and right[BUILTIN_NAME]):
            value: Expr = (LITERAL, left[BUILTIN_NAME], None)
        else:
            value = walk.call_member(_OPERATORS[operator], mark.start_byte, left, (right,))
        return added(value, left, right) if operator == "+" else value
    if operator in _COMPARISONS and LITERAL not in (left[OP], right[OP]):
        walk.call_member("compareTo", mark.start_byte, left, (right,))
    return _BOOLEAN


def on_in_expression(walk: Kotlin, node: Node) -> Expr:
    item, holder = walk.lower_field(node, "left"), walk.lower_field(node, "right")
    walk.call_member("contains", node.children[-2].start_byte, holder, (item,))
    return _BOOLEAN


def on_range_expression(walk: Kotlin, node: Node) -> Expr:
    return (CONTAINER, "Iterable", (walk.lower_last(node),))


def on_assignment(walk: Kotlin, node: Node) -> Expr:
    first, mark = node.children[0], node.child_by_field_name("operator") or node
    value = walk.lower_field(node, "right")
    if first.type == "index_expression" and mark.type == "=":
        on_index_expression(walk, first, (value,))
        return EXTERNAL
    target = walk.lower(first)
    walk.write(target)
    walk.expect(value, target)
    if mark.type[0] in _OPERATORS and value[OP] != LITERAL:
        walk.call_member(f"{_OPERATORS[mark.type[0]]}Assign", mark.start_byte, target, (value,))
    return EXTERNAL


def on_as_expression(walk: Kotlin, node: Node) -> Expr:
    parts = node.children
    cast = walk.lower_cast(parts[0], parts[-1])
    if parts[-2].type == "as":
        _prove(walk, [(walk.text(parts[0]), cast)], node.end_byte, walk.block_end)
    return cast


def on_is_expression(walk: Kotlin, node: Node) -> Expr:
    walk.lower_field(node, "left")
    walk.tested[node.end_byte] = (INSTANCE, walk.lower_type(node.children[-1]))
    return _BOOLEAN


on_type_test = on_is_expression


def _proofs(walk: Kotlin, test: Node | None, holds: bool) -> list[Proof]:
    """The smart casts that follow if a test, which is already lowered, is true or is false."""
    if test is None or not walk.tested or walk.source.find(b"is ", test.start_byte, test.end_byte) < 0:
        return []
    kind, parts = test.type, test.children
    if kind == "is_expression" and (parts[-2].type == "is") == holds and test.end_byte in walk.tested:
        return [(walk.text(parts[0]), walk.tested[test.end_byte])]
    if kind == "parenthesized_expression":
        return _proofs(walk, parts[1], holds)
    if kind == "unary_expression" and parts[0].type == "!":
        return _proofs(walk, parts[-1], not holds)
    if kind == "binary_expression" and any(part.type == ("&&" if holds else "||") for part in parts):
        return _proofs(walk, parts[0], holds) + _proofs(walk, parts[-1], holds)
    return []


def _prove(walk: Kotlin, proofs: list[Proof], start: int, end: int) -> None:
    for written, proved in proofs:
        walk.casts.setdefault(written, []).append((start, min(end, walk.scope.end), proved))
        if "." in written:
            walk.casts.setdefault(".", [])  # this key says that some smart casts are of members, like `a.b`


def _lower_proved(walk: Kotlin, node: Node | None, proofs: list[Proof]) -> Expr:
    if node is None or not proofs:
        return walk.lower(node)
    _prove(walk, proofs, node.start_byte, node.end_byte)
    own = next((proved for written, proved in proofs if written == "this"), None)
    if own is None:
        return walk.lower(node)
    scope = walk.anonymous("function", node, node, EXTENSION)  # in which bare names are members of that type
    scope.receiver = (TYPE_OF, (SPECIAL, "cast", ((SELF, walk.scope.index), own)))
    place = walk.enter(scope)
    value = walk.lower(node)
    walk.leave(place)
    return value


def on_if_expression(walk: Kotlin, node: Node) -> Expr:
    parts = parts_of(node)
    test, branches = parts[0] if parts else None, parts[1:]
    walk.lower(test)
    values = [_lower_proved(walk, branch, _proofs(walk, test, not i)) for i, branch in enumerate(branches)]
    for position, value in enumerate(values):
        if value is NOTHING:  # that branch never returns, so the test is false in the code after it
            _prove(walk, _proofs(walk, test, bool(position)), node.end_byte, walk.block_end)
    return either(values) if len(values) > 1 else EXTERNAL


def on_while_statement(walk: Kotlin, node: Node) -> Expr:
    test = node.child_by_field_name("condition")
    for part in parts_of(node):
        _lower_proved(walk, part, [] if part == test else _proofs(walk, test, True))
    return EXTERNAL


def on_do_while_statement(walk: Kotlin, node: Node) -> Expr:
    place = walk.enter_block(node)  # the condition sees the variables of the body
    for part in parts_of(node):
        (walk.lower_children if part.type == "block" else walk.lower)(part)
    walk.leave(place)
    return EXTERNAL


def on_when_expression(walk: Kotlin, node: Node) -> Expr:
    place = walk.enter_block(node)
    subject, values = "", []
    for part in parts_of(node):
        inner = parts_of(part)
        if part.type == "when_entry" and inner:
            values.append(_when_entry(walk, subject, inner[:-1], inner[-1]))
        elif part.type == "when_subject" and inner:
            value, variable = walk.lower(inner[-1]), child_of(part, "variable_declaration")
            subject = walk.text(variable.children[0] if variable else inner[-1])
            if variable is not None:
                bind_variable(walk, variable, value, part.end_byte)
    walk.leave(place)
    return either(values)


def _when_entry(walk: Kotlin, subject: str, conditions: list[Node], body: Node) -> Expr:
    proofs: list[Proof] = []
    for condition in conditions:
        _lower_proved(walk, condition, proofs)
        if condition.type == "type_test":
            proof = [(subject, walk.tested[condition.end_byte])]
            proofs, refuted = (proof, []) if condition.children[0].type == "is" else ([], proof)
        else:
            refuted = _proofs(walk, condition, False)
            proofs = proofs + _proofs(walk, condition, True)
        _prove(walk, refuted, body.end_byte, walk.block_end)
    has_alternatives = any(walk.source.startswith(b",", condition.end_byte) for condition in conditions[:-1])
    return _lower_proved(walk, body, [] if has_alternatives else proofs)


def on_try_expression(walk: Kotlin, node: Node) -> Expr:
    parts = parts_of(node)
    values = [walk.lower(part) for part in parts]
    return either([value for value, part in zip(values, parts, strict=True) if part.type != "finally_block"])


def on_catch_block(walk: Kotlin, node: Node) -> Expr:
    place = walk.enter_block(node)
    if name := child_of(node, "identifier"):
        walk.local(walk.text(name), (INSTANCE, inner_type(walk, node) or UNKNOWN), name.end_byte)
    value = walk.lower(child_of(node, "block"))
    walk.leave(place)
    return value


def on_for_statement(walk: Kotlin, node: Node) -> Expr:
    parts = [part for part in parts_of(node) if part.type != "label"]
    if len(parts) < 2:
        return walk.lower_children(node)
    place = walk.enter_block(node)
    bind_variable(walk, parts[0], (PROTOCOL, "for", walk.lower(parts[1])), parts[1].end_byte)
    for part in parts[2:]:
        walk.lower(part)
    walk.leave(place)
    return EXTERNAL


def on_return_expression(walk: Kotlin, node: Node) -> Expr:
    label = node.child_by_field_name("label")
    parts = [part for part in parts_of(node) if part != label]
    value = walk.lower(parts[-1]) if parts else NOTHING
    if label is not None:
        if function := _labelled(walk, walk.text(label)):
            walk.give_back(function, value)
    elif walk.scope.type is not None:
        walk.expect(value, (INSTANCE, walk.scope.type))
    return NOTHING


def on_number_literal(walk: Kotlin, node: Node) -> Expr:
    return (LITERAL, "Long" if walk.source[node.end_byte - 1] == ord("L") else "Integer", None)


def on_float_literal(walk: Kotlin, node: Node) -> Expr:
    return (LITERAL, "Float" if walk.source[node.end_byte - 1] in b"fF" else "Double", None)


def lower_string(walk: Kotlin, node: Node) -> Expr:
    start, end = node.start_byte, node.end_byte
    if walk.source.find(b"$", start, end) < 0:
        return TEXT if walk.source.startswith(b'"""', start) else walk.string("String", start + 1, end - 1)
    before = walk.source[max(start - _MOST_DOLLARS, 0) : start]
    dollars = b"$" * max(len(before) - len(before.rstrip(b"$")), 1)  # in `$$"..."`, only `$$` starts a template
    holes = [
        (part.start_byte, part.end_byte, walk.lower_last(part))
        for part in node.named_children
        if part.type == "interpolation" and walk.source.endswith(dollars + b"{", start, part.start_byte + 2)
    ]
    for name in _TEMPLATE_NAME.finditer(walk.source, start, end):
        if walk.source.endswith(dollars, start, name.start(1)):
            holes.append((*name.span(), walk.use((NAME, name[1].decode(), name.start(1), walk.scope.index))))
    pieces, at = [], start + 1
    for hole_start, hole_end, value in sorted(holes, key=lambda hole: hole[0]):
        pieces += [walk.string("String", at, hole_start), value]
        at = hole_end
    return joined(TEXT, [*pieces, walk.string("String", at, end - 1)])
