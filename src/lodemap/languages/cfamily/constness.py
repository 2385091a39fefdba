"""Tells whether the receiver of a C++ call is `const`, which chooses between a method and its `const` twin.

Types don't carry the word, so it is read from the declarations that an expression names.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from lodemap.languages.cfamily import names
from lodemap.resolve.values import VALUES, Function
from lodemap.syntax.expressions import CALL, INSTANCE, MEMBER, NAME, SELF, SPECIAL, Expr, name_in
from lodemap.syntax.facts import CONST_THIS, CONST_VALUE, LOCAL, STATIC, Definition, FileFacts
from lodemap.syntax.fields import AT, CALLEE, FORM, IDENTIFIER, OP, OPERANDS, RECEIVER, SCOPE, SELF_SCOPE

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver


def for_receiver(
    resolver: Resolver, methods: tuple[Definition, ...], call: Expr, file: FileFacts
) -> tuple[Definition, ...]:
    """The methods that are left once the receiver has chosen between twins."""
    const = [method for method in methods if method.flags & CONST_THIS]
    site = name_in(call[CALLEE])
    if not const or len(const) == len(methods) or site is None or site[OP] not in (NAME, MEMBER):
        return methods
    if _is_owner_const(resolver, site, file):
        return tuple([method for method in methods if method.flags & (CONST_THIS | STATIC)])
    mutable = [method for method in methods if method not in const]
    are_twins = resolver.overloads.same_parameter_types
    return tuple([each for each in methods if each in mutable or not any(are_twins(each, other) for other in mutable)])


def _is_owner_const(resolver: Resolver, member: Expr, file: FileFacts) -> bool:
    return _is_const(resolver, member[RECEIVER] if member[OP] == MEMBER else (SELF, member[SCOPE]), file)


def _is_const(resolver: Resolver, expr: Expr, file: FileFacts, is_pointer: bool = False) -> bool:
    """With `is_pointer`, whether what the expression points to is."""
    operation = expr[OP]
    if operation == SELF:
        return any(scope.flags & CONST_THIS for scope in file.definitions[expr[SELF_SCOPE]].outwards())
    if operation == INSTANCE:
        return bool(expr[-1] == names.CONST)
    if operation == SPECIAL and expr[FORM] in (names.ARROW, names.POINTEE, names.ADDRESS, names.OPERATION):
        return _is_const(resolver, expr[OPERANDS][0], file, expr[FORM] in (names.ARROW, names.POINTEE))
    if operation == CALL:
        callee = resolver.calls.callee(expr, file)
        if not isinstance(callee, Function):
            return False
        chosen = resolver.rules[file.language].callees.choose(callee.definitions, callee.receiver, expr, file)
        return bool(chosen[0].flags & CONST_VALUE)
    if operation == NAME and (held := _local(expr, file)):
        return (is_pointer or held[OP] == INSTANCE) and _is_const(resolver, held, file, is_pointer)  # `auto` copies
    variables = resolver.resolve(expr, file, VALUES).definitions if operation in (NAME, MEMBER) else ()
    if not variables or variables[0].flags & CONST_VALUE:
        return bool(variables)
    is_part = variables[0].kind == "field" and not is_pointer and not variables[0].flags & STATIC
    return is_part and _is_owner_const(resolver, expr, file)


def _local(name: Expr, file: FileFacts) -> Expr | None:
    for scope in file.definitions[name[SCOPE]].outwards():
        for kind, start, end, held in reversed((scope.names or {}).get(name[IDENTIFIER], ())):
            if kind == LOCAL and start <= name[AT] <= end:
                value: Expr = held
                return value
    return None
