"""Finds the project's own members on what an installed library hands back, as in `Box(Cat()).open().greet()`.

Opening a library is costly. So it is done only for a member that is still unbound, has a name that the project defines,
and is read from something that a library made from one of the project's values or types. The library's declarations
count only if they lead to a definition in the project, so what is installed adds links and takes none away.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from posixpath import dirname
from typing import TYPE_CHECKING, Final

from lodemap.catalogue import LANGUAGES
from lodemap.files.roles import is_test
from lodemap.resolve.classes import own_members
from lodemap.resolve.memo import remembered
from lodemap.resolve.scopes import MAX_BINDINGS, bindings_of
from lodemap.resolve.values import (
    ALL_SPACES,
    UNKNOWN,
    Class,
    Derived,
    External,
    ExternalGeneric,
    Found,
    Function,
    Instance,
    Tuple,
    Union,
    Value,
    alternatives,
)
from lodemap.syntax import expressions as x
from lodemap.syntax.expressions import Expr, name_in
from lodemap.syntax.facts import CLASS_KINDS, DEFINITION, HIDDEN, Definition, FileFacts
from lodemap.syntax.fields import (
    ARGUMENTS,
    BINDING_KIND,
    CALLEE,
    DEFINITION_INDEX,
    IDENTIFIER,
    ITEMS,
    OP,
    OPERAND,
    OUTER_CALL,
    PAYLOAD,
    POSITION,
    PROTOCOL_OPERAND,
    RECEIVER,
    TYPE_ARGUMENTS,
)
from lodemap.syntax.keys import DEFINES

if TYPE_CHECKING:
    from lodemap.resolve.library_view import LibraryView
    from lodemap.resolve.resolver import Resolver


_DEEPEST_LITERAL: Final = 2


class HandedBack:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.memo = resolver.memo

    @cached_property
    def _view(self) -> LibraryView:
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

    def member(self, site: Expr, file: FileFacts, space: int) -> Found | None:
        """For a site whose receiver is external or unknown."""
        name, receiver = site[IDENTIFIER], site[RECEIVER]
        if not (self._may_hand_back(file) and self._is_defined(name, file.language, self._is_test(file))):
            return None
        if not self._is_from_library(receiver, file):
            return None
        found = self.resolver.members.lookup(self._view.as_project_sees(receiver, file), name, space, file)
        return found if found and found.definitions and found.definitions[0].file.is_ours else None

    @remembered
    def _is_test(self, file: FileFacts) -> bool:
        return is_test(file.path)

    @remembered
    def _is_defined(self, name: str, language: str, in_tests_too: bool) -> bool:
        """Tests define many of a library's names in their fakes."""
        sources, family = self.resolver.sources, LANGUAGES[language].family
        homes = ((path, sources.languages.get(path)) for path in sources.files_with(DEFINES + name))
        return any(
            LANGUAGES[own].family == family and (in_tests_too or not is_test(path)) for path, own in homes if own
        )

    def _is_from_library(self, expr: Expr, file: FileFacts) -> bool:
        """Whether a value can be traced back to a library that was given something of the project's."""
        return self.memo.get(("from library", id(expr)), False, self._traced, expr, file)

    def _traced(self, expr: Expr, file: FileFacts) -> bool:
        if expr[OP] in x.CALLING and self._gives_ours(expr, file):
            return True
        if expr[OP] == x.PARAMETER and (argument := _argument_around(file.definitions[expr[DEFINITION_INDEX]])):
            call = argument[OUTER_CALL]
            is_given = self._gives_ours(call, file, but=call[ARGUMENTS][argument[POSITION]])
            return is_given or self._is_from_library(call[CALLEE], file)
        values = alternatives(self.resolver.evaluate(expr, file)) if expr[OP] in (x.NAME, x.MEMBER, x.SELF) else ()
        return any(map(self._is_librarys_generic, values)) or any(
            self._is_from_library(*origin) for origin in self._origins(expr, file)
        )

    def _is_librarys_generic(self, value: Value) -> bool:
        """`Box[Cat]`, or an instance of a class that inherits from it."""
        ancestors = self.resolver.classes.ancestors(value.definition) if isinstance(value, Instance) else [value]
        return any(isinstance(each, ExternalGeneric) for each in ancestors)

    def _origins(self, expr: Expr, file: FileFacts) -> Iterator[tuple[Expr, FileFacts]]:
        """The expressions that a value is made from."""
        match expr[OP]:
            case x.CALL:
                yield expr[CALLEE], file
            case x.GENERIC | x.INDEX:
                yield expr[OPERAND], file
            case x.PROTOCOL:
                yield expr[PROTOCOL_OPERAND], file
            case x.UNION:
                yield from ((item, file) for item in expr[ITEMS])
            case x.NAME | x.MEMBER | x.IMPORT:
                definitions = self.resolver.resolve(expr, file, ALL_SPACES).definitions
                if own := [d for d in definitions if d.file.is_ours]:
                    yield from ((d.value, d.file) for d in own if d.value is not None and d.type is None)
                elif expr[OP] == x.MEMBER:
                    yield expr[RECEIVER], file
                elif expr[OP] == x.NAME:
                    yield from ((value, file) for value in _bound_values(expr, file))

    def _gives_ours(self, call: Expr, file: FileFacts, but: Expr | None = None) -> bool:
        """Whether it is a library's call, and its receiver, an argument or a type argument is the project's."""
        resolver, named = self.resolver, name_in(call[CALLEE])
        callee = resolver.calls.callee(call, file)
        is_inherited = callee is UNKNOWN and named is not None and resolver.resolve(named, file).via == "external"
        if not isinstance(callee, External) and not is_inherited:
            return False
        given = [argument for argument in call[ARGUMENTS] if argument is not but]
        given += [named[RECEIVER]] if named is not None and named[OP] == x.MEMBER else []
        types = call[CALLEE][TYPE_ARGUMENTS] if call[CALLEE][OP] == x.GENERIC else ()
        return any(holds_ours(resolver.types.instance(each, file)) for each in types) or any(
            self._is_worth_following(resolver.evaluate(each, file), 0) for each in given
        )

    def _is_worth_following(self, value: Value, depth: int) -> bool:
        """Most lambdas and literals that a library is given are callbacks and options, which hold no symbol."""
        resolver = self.resolver
        if isinstance(value, Function) and holds_ours(value) and value.definitions[0].flags & HIDDEN:
            inner = [resolver.calls.plain_result(value)]
        elif isinstance(value, Instance) and value.definition.file.is_ours and not value.definition.name:
            members = [d for name in value.definition.names or () for d in own_members(value.definition, name)]
            if any(not member.flags & HIDDEN for member in members):
                return True
            inner = [resolver.definition_value(member) for member in members]
        else:
            return holds_ours(value)
        return depth < _DEEPEST_LITERAL and any(self._is_worth_following(each, depth + 1) for each in inner)


def _bound_values(named: Expr, file: FileFacts) -> list[Expr]:
    """What the nearest scope that binds a name assigns to it, or makes it an alias of."""
    bindings = bindings_of(named, file)[:MAX_BINDINGS]
    return [binding[PAYLOAD] for binding in bindings if binding[BINDING_KIND] != DEFINITION]


def _argument_around(function: Definition) -> Expr | None:
    """The ARGUMENT that a function is, or that a literal around it is."""
    for scope in function.outwards():
        if scope is not function and (scope.name or scope.kind not in CLASS_KINDS):
            break
        if scope.context is not None and scope.context[OP] == x.ARGUMENT:
            return scope.context
    return None


def holds_ours(value: Value) -> bool:
    """Whether a value is, or holds, one of the project's own instances, classes or functions."""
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
