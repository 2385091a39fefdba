"""Finds the project's own values that an installed library hands back, as `Box(Cat()).open()` does.

A library is opened only where such a value may have gone into it. Its declarations count only if they lead to one of
the project's types, so what is installed adds links and takes none away.
"""

from __future__ import annotations

from functools import cached_property
from posixpath import dirname
from typing import TYPE_CHECKING

from lodemap.resolve.memo import remembered
from lodemap.resolve.values import (
    FOUND_EXTERNAL_UNTYPED,
    FOUND_IN_HOLDER,
    UNKNOWN,
    Class,
    Derived,
    External,
    ExternalGeneric,
    Function,
    Holder,
    Instance,
    Tuple,
    Union,
    Value,
)
from lodemap.syntax.expressions import ARGUMENT, GENERIC, MEMBER, VALUE_NAMES, Expr, name_in
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import ARGUMENTS, CALLEE, OP, OUTER_CALL, POSITION, RECEIVER, TYPE_ARGUMENTS

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver


class HandedBack:
    """Each method is given the value that holds without any library, and gives it back unless it finds a better."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.memo = resolver.memo

    @cached_property
    def _view(self) -> Resolver:
        from lodemap.resolve.library_view import LibraryView

        return LibraryView(self.resolver)

    @remembered
    def has_libraries(self, file: FileFacts) -> bool:
        if self.resolver.sees_libraries or not file.is_ours:
            return False
        return self.resolver.rules[file.language].packages.serves(dirname(file.path))

    @remembered
    def _may_hand_back(self, file: FileFacts) -> bool:
        return self.resolver.rules[file.language].packages.hands_back and self.has_libraries(file)

    def by(self, expr: Expr, file: FileFacts, value: Value) -> Value:
        if not self._may_hand_back(file):
            return value
        return _better(self._view.evaluate(expr, file), value) or value

    def by_call(self, call: Expr, callee: Value, file: FileFacts, value: Value) -> Value:
        is_settled = not isinstance(callee, ExternalGeneric) and holds_ours(value)
        if is_settled or not self._may_hand_back(file) or not self._is_given_ours(call, callee, file):
            return value
        return self.by(call, file, value)

    def to_parameter(self, function: Definition, position: int) -> Value | None:
        """What a library passes to a function that is written in one of its arguments."""
        file = function.file
        argument = _argument_around(function)
        if argument is None or not self._may_hand_back(file):
            return None
        call = argument[OUTER_CALL]
        if not self._is_given_ours(
            call, self.resolver.calls.callee(call, file), file, but=call[ARGUMENTS][argument[POSITION]]
        ):
            return None
        return _better(self._view.calls.parameter(function, position), UNKNOWN)

    def _is_given_ours(self, call: Expr, callee: Value, file: FileFacts, but: Expr | None = None) -> bool:
        """Whether it is a library's call, and its receiver, an argument or a type argument is the project's."""
        resolver, named = self.resolver, name_in(call[CALLEE])
        if callee is not UNKNOWN and not isinstance(callee, External):
            return False
        if isinstance(callee, ExternalGeneric):
            return True
        if named is not None and named[OP] in VALUE_NAMES:
            found = resolver.resolve(named, file)
            if found is FOUND_EXTERNAL_UNTYPED or found is FOUND_IN_HOLDER:
                return True
        if callee is UNKNOWN:
            return False
        given = [argument for argument in call[ARGUMENTS] if argument is not but]
        given += [named[RECEIVER]] if named is not None and named[OP] == MEMBER else []
        types = call[CALLEE][TYPE_ARGUMENTS] if call[CALLEE][OP] == GENERIC else ()
        return any(holds_ours(resolver.types.instance(each, file)) for each in types) or any(
            holds_ours(resolver.evaluate(each, file)) for each in given
        )


def _argument_around(function: Definition) -> Expr | None:
    """The ARGUMENT that a function is, or that a literal around it is."""
    for scope in function.outwards():
        if scope.context is not None and scope.context[OP] == ARGUMENT:
            return scope.context
        if scope is not function and (scope.name or scope.kind != "object"):
            break
    return None


def _better(seen: Value, value: Value) -> Value | None:
    from lodemap.resolve.library_view import without_libraries

    is_surely_external = type(value) in (External, Holder)
    own = without_libraries(seen, Holder if is_surely_external else ExternalGeneric)
    return own if holds_ours(own) else None


def holds_ours(value: Value) -> bool:
    """Like `holds_project_type`, and also true of the project's classes and functions themselves."""
    if isinstance(value, Class):
        return holds_ours(value.instance)
    if isinstance(value, Function):
        return bool(value.definitions) and value.definitions[0].file.is_ours
    if isinstance(value, Tuple | Union):
        return any(map(holds_ours, value.items if isinstance(value, Tuple) else value.members))
    if isinstance(value, Derived):
        return any(map(holds_ours, value.operands))
    if isinstance(value, Instance):
        return value.definition.file.is_ours or any(map(holds_ours, value.arguments))
    return isinstance(value, ExternalGeneric)
