"""Lowers operators, calls and member access.

The grammar often groups these wrongly: it reads `a + b.c()` as a call of `a + b.c`, and `Box<T>.empty` as two
comparisons. So each expression is flattened into tokens, and grouped again by Swift's own precedence.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from tree_sitter import Node

from lodemap.languages.swift import forms, types
from lodemap.languages.swift.expressions import lower_call, member, needs_context, one_of
from lodemap.syntax.expressions import (
    BUILTIN,
    CALL,
    CONTAINER,
    DEFINED,
    EXTERNAL,
    GENERIC,
    INDEX,
    INSTANCE,
    LITERAL,
    MEMBER,
    NAME,
    NOTHING,
    PARAMETER,
    SPECIAL,
    TYPE_OF,
    UNKNOWN,
    VALUE_NAMES,
    Expr,
)
from lodemap.syntax.facts import ASYNC, HIDDEN
from lodemap.syntax.fields import BUILTIN_NAME, IDENTIFIER, OP, OP_AND_NAME, OPERANDS
from lodemap.syntax.lowering import parts_of

if TYPE_CHECKING:
    from lodemap.languages.swift.syntax import Swift

# The kinds of token.
_OPERAND, _PREFIX, _INFIX, _SUFFIX, _CAST, _KEYWORD, _END = range(7)
_Token = tuple[int, Node]

_BINARY: Final = frozenset(
    "additive_expression multiplicative_expression comparison_expression equality_expression conjunction_expression "
    "disjunction_expression bitwise_operation infix_expression range_expression nil_coalescing_expression assignment "
    "ternary_expression".split()
)
_WITH_SUFFIX: Final = frozenset(
    {"call_expression", "constructor_expression", "navigation_expression", "postfix_expression"}
)
_WITH_KEYWORD: Final = frozenset({"try_expression", "await_expression", "consume_expression", "unsafe_expression"})
_WITH_SOFT_KEYWORD: Final = frozenset({"value_parameter_pack", "consume_expression", "unsafe_expression"})
_WITH_PREFIX: Final = frozenset({"prefix_expression", "open_start_range_expression"})
_WITH_TYPE: Final = frozenset({"as_expression", "check_expression"})
OPERATIONS: Final = (
    _BINARY | _WITH_SUFFIX | _WITH_KEYWORD | _WITH_PREFIX | _WITH_TYPE | {"open_end_range_expression"}
) | {"directly_assignable_expression"}

_GROUPS: Final = (
    "= += -= *= /= %= &= |= ^= <<= >>= &+= &-= &*=",
    "?",
    "",  # where an operator that the project declares is taken to be
    "||",
    "&&",
    "== != === !== < <= > >= ~=",
    "??",
    "as",
    "... ..<",
    "+ - | ^ &+ &-",
    "* / % & &*",
    "<< >>",
)
_PRECEDENCE: Final = {symbol: level for level, group in enumerate(_GROUPS) for symbol in group.split()}
_ASSIGNMENT, _CUSTOM = 0, 2
_BOOLEAN: Final = (INSTANCE, (BUILTIN, "Bool"))
_OPEN_RANGE: Final = (INSTANCE, (BUILTIN, "Range"))
_GENERIC_ARGUMENTS: Final = re.compile(rb"<[\w\s.,:?&\[\]]*(?:<[\w\s.,:?&\[\]]*>[\w\s.,:?&\[\]]*)*>")


def lower_operation(walk: Swift, node: Node) -> Expr:
    tokens: list[_Token] = []
    _flatten(node, tokens)
    return _Grouping(walk, [*tokens, (_END, node)]).whole()


def on_fully_open_range(walk: Swift, node: Node) -> Expr:
    return _OPEN_RANGE


def _flatten(node: Node, tokens: list[_Token]) -> None:
    kind = node.type
    if kind in _WITH_SOFT_KEYWORD and node.children[0].end_byte == node.children[-1].start_byte:
        tokens.append((_OPERAND, node.children[0]))  # it is a variable's name, as in `copy.count`
        _flatten(node.children[-1], tokens)
        return
    if kind not in OPERATIONS:
        tokens.append((_OPERAND, node))
        return
    first, *rest = [child for child in node.children if not child.is_extra or child.is_error] or [node]
    if kind in _WITH_KEYWORD or kind in _WITH_PREFIX:
        tokens.append((_KEYWORD if kind in _WITH_KEYWORD else _PREFIX, first))
        for child in rest:
            _flatten(child, tokens)
        return
    if first.type == "(" and rest:  # `(any Shape).self`
        first, *rest = [child for child in rest if child.type != ")"]
    if first is not node:
        _flatten(first, tokens)
    if kind in _WITH_TYPE:
        tokens.append((_CAST, node))
    elif kind == "ternary_expression" and len(rest) == 4:
        tokens += [(_INFIX, rest[0]), (_OPERAND, rest[1])]
        _flatten(rest[3], tokens)
    elif kind in _BINARY and rest:
        tokens.append((_INFIX, rest[0]))
        for child in rest[1:]:
            _flatten(child, tokens)
    else:
        tokens += [(_SUFFIX, child) for child in rest]


class _Grouping:
    """Lowers one expression's tokens from left to right."""

    def __init__(self, walk: Swift, tokens: list[_Token]) -> None:
        self.walk = walk
        self.tokens = tokens
        self.position = 0

    def whole(self) -> Expr:
        value = self._binary(_ASSIGNMENT)
        while self._next != _END:  # only damaged source leaves any
            self.walk.lower_children(self._take())
        return value

    @property
    def _next(self) -> int:
        return self.tokens[self.position][0]

    @property
    def _node(self) -> Node:
        return self.tokens[self.position][1]

    def _take(self) -> Node:
        self.position += 1
        return self.tokens[self.position - 1][1]

    def _binary(self, lowest: int) -> Expr:
        left = self._unary(lowest)
        while self._next in (_INFIX, _CAST):
            symbol = "as" if self._next == _CAST else self.walk.text(self._node)
            level = _PRECEDENCE.get(symbol, _CUSTOM)
            if level < lowest:
                break
            operator = self._take()
            left = self._cast(left, operator) if symbol == "as" else self._combine(left, operator, symbol, level)
        return left

    def _cast(self, value: Expr, cast: Node) -> Expr:
        declared = self.walk.lower_type(parts_of(cast)[-1])
        if cast.type == "check_expression":
            return _BOOLEAN
        is_conditional = any(self.walk.text(each) == "as?" for each in cast.children if each.type == "as_operator")
        return self.walk.as_type(value, types.optional(declared) if is_conditional else declared)

    def _combine(self, left: Expr, operator: Node, symbol: str, level: int) -> Expr:
        walk = self.walk
        if symbol == "?":
            chosen = walk.lower(self._take()) if self._next == _OPERAND else UNKNOWN
            return one_of(walk, [chosen, self._binary(level)])
        if level == _ASSIGNMENT:
            walk.write(left)
        right = self._binary(level if level == _ASSIGNMENT or symbol == "??" else level + 1)
        if symbol == "??":
            return one_of(walk, [forms.special(forms.UNWRAPPED, left), right])
        if symbol in ("&&", "||"):
            return _BOOLEAN
        if needs_context(left) and needs_context(right):
            return one_of(walk, [left, right])
        if symbol == "=":
            walk.expect(right, left if left is UNKNOWN or needs_context(right) else (INSTANCE, (TYPE_OF, left)))
            return NOTHING
        for dependent, other in ((left, right), (right, left)):
            if needs_context(dependent):
                walk.expect(dependent, other)
        if symbol in ("...", "..<"):
            return (CONTAINER, "Range" if symbol == "..<" else "ClosedRange", (one_of(walk, [left, right]),))
        if left[OP] == LITERAL == right[OP] and level > _PRECEDENCE["as"]:
            return (LITERAL, (left if right[BUILTIN_NAME] == "Int" else right)[BUILTIN_NAME], None)
        return self._operator_call(operator, left, right)

    def _operator_call(self, operator: Node, *operands: Expr) -> Expr:
        walk = self.walk
        name = (NAME, forms.OPERATOR + walk.text(operator), operator.start_byte, walk.scope.index)
        call = (CALL, name, operands)
        walk.calls.append(call)
        return call

    def _unary(self, lowest: int) -> Expr:
        walk = self.walk
        if self._next == _KEYWORD:  # `try` and `await` cover all that is to their right
            keyword = walk.text(self._take())
            if keyword == "await" and walk.scope.flags & HIDDEN and walk.in_function:
                walk.scope.flags |= ASYNC
            value = self._binary(lowest)
            return forms.special(forms.OPTIONAL, value) if keyword.endswith("?") else value
        if self._next == _PREFIX:
            operator = self._take()
            symbol = walk.text(operator)
            if symbol == ".":
                return self._implied_member(operator)
            operand = self._unary(lowest)
            if symbol in ("...", "..<"):
                return _OPEN_RANGE
            if symbol == "&":
                return forms.special(forms.IN_OUT, operand)
            if operand[OP] in (LITERAL, DEFINED):
                return operand
            return _BOOLEAN if symbol == "!" else self._operator_call(operator, operand)
        if self._next != _OPERAND:
            return UNKNOWN
        node = self._take()
        return self._key_path(node) if node.type == "key_path_expression" else self._suffixes(walk.lower(node))

    def _implied_member(self, dot: Node) -> Expr:
        """`.name` and all that follows it have the type that is expected there."""
        if self._next != _OPERAND:
            return UNKNOWN
        name, at = self.walk.word(self._take())
        placeholder = self.walk.placeholder(forms.IMPLIED_MEMBER + name, dot.start_byte)
        self._suffixes(self.walk.use((MEMBER, name, at, forms.special(forms.IMPLIED_TYPE, placeholder))))
        return placeholder

    def _key_path(self, start: Node) -> Expr:
        """It is lowered as the closure that it can stand for."""
        walk = self.walk
        function = walk.declare_at("", start.start_byte, "function", start.start_byte, start.start_byte, HIDDEN)
        root: Expr | None = None
        for part in parts_of(start):
            if part.type == "type_arguments" and root is not None:
                root = (GENERIC, root, walk.lower_types(part))
            else:
                root = walk.lower_type(part)
        function.parameters = ((forms.KEY_PATH_ROOT, root, None, 0),)
        function.value = self._suffixes((PARAMETER, function.index, 0))
        return (DEFINED, function.index)

    def _suffixes(self, value: Expr) -> Expr:
        walk, is_chained = self.walk, False
        while True:
            if self._next == _INFIX and self._opens_generic_arguments(value):
                value = self._with_generic_arguments(value)
            if self._next == _PREFIX and self.tokens[self.position + 1][0] == _OPERAND:  # a dot that was misread
                self._take()
                value = self._member(value, self._take())
                continue
            if self._next != _SUFFIX:
                return forms.special(forms.OPTIONAL, value) if is_chained else value
            node = self._take()
            kind = node.type
            if kind == "navigation_suffix":
                value = self._member(value, node.children[-1])
            elif kind in ("call_suffix", "constructor_suffix"):
                value = self._call(value, parts_of(node) + self._trailing_closures(node))
            elif kind in ("?", "bang"):
                is_chained |= kind == "?"
                if not walk.source.startswith(b"(", node.end_byte):  # an optional function is called as any other
                    value = forms.special(forms.UNWRAPPED, value)
            elif kind == "...":
                value = _OPEN_RANGE
            elif node.is_error:
                walk.lower(node)
            else:
                value = self._operator_call(node, value)

    def _trailing_closures(self, arguments: Node) -> list[Node]:
        """The grammar sometimes reads them as a second call."""
        source = self.walk.source
        follows = self._next == _SUFFIX and source.startswith(b"{", self._node.start_byte)
        return parts_of(self._take()) if follows and not source.startswith(b"}", arguments.end_byte - 1) else []

    def _member(self, receiver: Expr, name: Node) -> Expr:
        written, at = self.walk.word(name)
        if written.isdecimal():
            return (INDEX, receiver, (LITERAL, "Int", int(written[:4])))
        if written in ("self", forms.INITIALISER):
            receiver = types.as_written_type(receiver)
        return receiver if written == "self" else member(self.walk, written, at, receiver)

    def _call(self, callee: Expr, parts: list[Node]) -> Expr:
        walk = self.walk
        if parts and walk.source.startswith(b"[", parts[0].start_byte):
            return lower_call(walk, (MEMBER, forms.SUBSCRIPT, parts[0].start_byte, callee), parts)
        first = parts_of(parts[0])[:1] if parts and parts[0].type == "value_arguments" else ()
        if first and first[0].child_by_field_name("reference_specifier"):  # `name(label:)` only names a function
            labels = [(LITERAL, "String", walk.text(each).strip("_")) for each in parts_of(first[0])]
            return forms.special(forms.WITH_LABELS, callee, *labels)
        if callee[OP_AND_NAME] == (SPECIAL, forms.METATYPE):
            callee = callee[OPERANDS][0]
        walk.callee(callee)
        if callee[OP] == NAME and callee[IDENTIFIER] == "defer":
            return lower_call(walk, EXTERNAL, parts)
        return lower_call(walk, types.as_written_type(callee), parts)

    def _opens_generic_arguments(self, value: Expr) -> bool:
        is_type = value[OP] in VALUE_NAMES and forms.is_type_name(value[IDENTIFIER])
        at = self._node.start_byte
        return (
            is_type and self.walk.source[at - 1 : at].isalnum() and bool(_GENERIC_ARGUMENTS.match(self.walk.source, at))
        )

    def _with_generic_arguments(self, generic: Expr) -> Expr:
        """Reads `<...>`, and makes suffixes of what the grammar took for the operand after the `>`."""
        self._take()
        arguments = (types.as_written_type(self._binary(_PRECEDENCE["<"] + 1)),)
        if self._next != _INFIX or self.walk.text(self._node) != ">":
            return (GENERIC, generic, arguments)
        self._take()
        value: Expr = (GENERIC, generic, arguments)
        if self._next == _OPERAND and self._node.type in ("lambda_literal", "tuple_expression"):
            parts = [self._take()]
            return self._call(value, parts + self._trailing_closures(parts[0]))
        return value
