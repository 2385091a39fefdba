"""Finds what a bare name means, from the innermost scope outwards."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING, Final, cast

from lodemap.resolve.memo import AS_VARIABLE
from lodemap.resolve.values import CALLS, FOUND_UNKNOWN, NOTHING, TYPES, UNKNOWN, Class, Found, Value, join
from lodemap.syntax import expressions
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import (
    ALIAS,
    ASSIGNED,
    CLASS_KINDS,
    DECLARING,
    DEFINITION,
    EVERYWHERE,
    EXTENSION,
    FUNCTION_KINDS,
    HIDDEN,
    LOCAL,
    STATIC,
    Binding,
    Definition,
    FileFacts,
)
from lodemap.syntax.fields import BINDING_END, BINDING_KIND, BINDING_START, IDENTIFIER, PAYLOAD, SCOPE

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver
    from lodemap.resolve.rules import Rules

MAX_BINDINGS: Final = 200  # of one name in one scope, only this many are looked at for one use
_ANY_VALUE: Final = (LOCAL, 0, EVERYWHERE, expressions.UNKNOWN)
_LOCAL_IN_A_CYCLE: Final = Found((), "local", value=NOTHING)


class Scopes:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.memo = resolver.memo

    def lookup(self, name: str, at: int, scope: Definition, space: int) -> Found:
        file, start = scope.file, scope
        rules = self.resolver.rules[file.language]
        if rules.scopes.locals_hide_members and space != TYPES:
            return next(self.meanings(name, at, scope, space))
        has_receivers = rules.scopes.implicit_receiver
        while True:
            names = scope.names
            bindings = names.get(name) if names else None
            if not scope.index:
                break
            if bindings or has_receivers or scope.wildcards or scope.shared is not None:
                if scope.kind in CLASS_KINDS:
                    found = self._in_class(name, at, scope, space, bindings, scope is start, rules)
                else:
                    found = self._at_position(bindings, at, file, space, rules) if bindings else None
                    if found is None and has_receivers and scope.kind in FUNCTION_KINDS:
                        found = self._on_receivers(name, scope, start, space, rules)
                    if scope.shared is not None and (found is None or found.via == "scope"):
                        found = self.resolver.namespaces.shared(name, scope, space) or found
                    if found is None and scope.wildcards:
                        found = self.resolver.namespaces.through_wildcards(name, scope, space)
                if found is not None:
                    return found
            scope = file.definitions[scope.parent]
        if bindings and (bindings[-1][BINDING_KIND] not in DECLARING or bindings[-1][BINDING_END] != EVERYWHERE):
            found = self._at_position(bindings, at, file, space, rules)
            if found is not None:
                return found
        key = (scope, name, space)
        return self.memo.done.get(key) or self.memo.get(key, FOUND_UNKNOWN, self._in_file, key, rules)

    def meanings(self, name: str, at: int, start: Definition, space: int) -> Iterator[Found]:
        """Every meaning of a name, best first. The locals of all enclosing functions come before any member."""
        file, namespaces = start.file, self.resolver.namespaces
        rules = self.resolver.rules[file.language]
        around = []
        module = start
        while module.index:
            around.append(module)
            bindings = module.names.get(name) if module.names and module.kind not in CLASS_KINDS else None
            if bindings and module.shared is None and (found := self._at_position(bindings, at, file, space, rules)):
                yield found
            module = file.definitions[module.parent]
        has_instance = True
        for scope in around:
            if scope.kind in CLASS_KINDS:
                if has_instance or scope.kind == "object":
                    bindings = scope.names.get(name) if scope.names else None
                    found = self._in_class(name, at, scope, space, bindings, False, rules)
                else:
                    found = self.resolver.members.implicit(
                        Class(self.resolver.types.self_in(scope)), name, space, scope
                    )
                if found:
                    yield found
                has_instance = has_instance and not scope.flags & STATIC
                if scope.wildcards and (found := namespaces.through_wildcards(name, scope, space)):
                    yield found
            elif scope.kind in FUNCTION_KINDS and (found := self._on_receivers(name, scope, start, space, rules)):
                yield found
            elif scope.shared is not None:
                yield from filter(None, [namespaces.shared(name, scope, space)])
                yield from filter(None, [namespaces.through_wildcards(name, scope, space)])
        bindings = module.names.get(name) if module.names else None
        if (
            bindings
            and bindings[-1][BINDING_KIND] not in DECLARING
            and (found := self._at_position(bindings, at, file, space, rules))
        ):
            yield found
        key = (module, name, space)
        yield self.memo.done.get(key) or self.memo.get(key, FOUND_UNKNOWN, self._in_file, key, rules)
        yield from filter(None, [namespaces.shared(name, module, space)])
        yield from filter(None, [namespaces.through_wildcards(name, module, space)])
        yield rules.modules.unbound(name, module, space)

    def _in_file(self, key: tuple[Definition, str, int], rules: Rules) -> Found:
        module, name, space = key
        namespaces = self.resolver.namespaces
        found = self.declared(module, name, space)
        looks_there_first = found is None and rules.modules.wildcards_hide_namespace
        if looks_there_first and (found := namespaces.through_wildcards(name, module, space)):
            return found
        if module.shared is not None and (found is None or found.via == "scope"):
            found = namespaces.shared(name, module, space) or found
        return found or namespaces.through_wildcards(name, module, space) or rules.modules.unbound(name, module, space)

    def declared(self, scope: Definition, name: str, space: int) -> Found | None:
        """What a name means among a scope's own definitions and aliases."""
        bindings = scope.names.get(name) if scope.names else None
        if not bindings:
            return None
        return self._declared_among(bindings, scope.file, space, self.resolver.rules[scope.file.language])

    def builtin(self, family: str, name: str, space: int) -> Found | None:
        """What a name means at the top level of a family's stubs."""
        return self.memo.get(("builtin", family, name, space), None, self._builtin, family, (name, space))

    def _builtin(self, family: str, wanted: tuple[str, int]) -> Found | None:
        for path in self.resolver.sources.stubs(family):
            if found := self.declared(self.resolver.facts(path).definitions[0], *wanted):
                return found
        return None

    def _in_class(
        self,
        name: str,
        at: int,
        scope: Definition,
        space: int,
        bindings: list[Binding] | None,
        inside: bool,
        rules: Rules,
    ) -> Found | None:
        if bindings:
            kind, _, _, payload = bindings[0]
            if kind != DEFINITION or (inside and rules.scopes.class_body_is_scope):
                if found := self._at_position(bindings, at, scope.file, space, rules):
                    return found
            elif (definition := scope.file.definitions[payload]).kind == "type_parameter":
                return Found((definition,), "scope")
        # In its list of bases, a class's members are not in scope. In the attributes before it, they may be.
        if not rules.scopes.implicit_receiver or (at < scope.body and not scope.start <= at < scope.head):
            return self.declared(scope, name, space) if rules.scopes.implicit_receiver and space == TYPES else None
        return self.memo.keep(("implicit", scope, name, space), rules.scopes.implicit_member, name, scope, space)

    def _on_receivers(
        self, name: str, function: Definition, start: Definition, space: int, rules: Rules
    ) -> Found | None:
        if function.receiver is None and not function.flags & HIDDEN:
            return None
        if space == TYPES and function.flags & (EXTENSION | HIDDEN):
            return None
        for receiver in rules.scopes.implicit_receivers(function):
            if found := self.resolver.members.implicit(receiver, name, space, start):
                return found
        return None

    def _at_position(self, bindings: list[Binding], at: int, file: FileFacts, space: int, rules: Rules) -> Found | None:
        """What a name means at a position, given its bindings in one scope."""
        sees_values = (
            rules.scopes.types_are_values if space == TYPES else space != CALLS or rules.scopes.locals_are_called
        )
        if len(bindings) == 1 and sees_values:
            kind, start, end, value = bindings[0]
            if kind == LOCAL:
                return self._local(value, file) if start <= at <= end else None
            if kind == ASSIGNED and start <= at:
                found = self._local(value, file)
                if found.value is not NOTHING:
                    return found
        return self._from_several(bindings, at, file, space, rules, sees_values)

    def _from_several(
        self, bindings: list[Binding], at: int, file: FileFacts, space: int, rules: Rules, sees_values: bool
    ) -> Found | None:
        values: list[Value] = []
        assigned = False
        nearby = bindings if len(bindings) <= MAX_BINDINGS else self._nearby(bindings, at)
        for kind, start, end, value in reversed(nearby):
            if kind in DECLARING:
                if start <= at <= end and not values:
                    live = [
                        binding
                        for binding in bindings
                        if binding[BINDING_KIND] in DECLARING and binding[BINDING_START] <= at <= binding[BINDING_END]
                    ]
                    if found := self._declared_among(live, file, space, rules):
                        return found
            elif sees_values:
                assigned |= kind == ASSIGNED
                if start <= at and (at <= end or kind == ASSIGNED):
                    values.append(self._value(value, file))
                    # This binding hides earlier ones, unless it assigns an unknown value: then the declared type still
                    # holds.
                    if at <= end and (kind == LOCAL or values[-1] is not UNKNOWN):
                        break
        result = join(values)
        if result is NOTHING and assigned:  # set later, in a loop or before a closure runs
            result = join(
                [
                    self._value(binding[PAYLOAD], file)
                    for binding in nearby
                    if binding[BINDING_KIND] in (LOCAL, ASSIGNED)
                ]
            )
        elif not values:
            return None
        return Found((), "local", value=UNKNOWN if result is NOTHING else result)

    def _nearby(self, bindings: list[Binding], at: int) -> list[Binding]:
        """The last bindings that start before a position. One unknown value comes first, in place of all the rest."""
        end = bisect_right(self.memo.keep(("starts", id(bindings)), _earliest_starts, bindings), at)
        return bindings[:MAX_BINDINGS] if end <= MAX_BINDINGS else [_ANY_VALUE, *bindings[end - MAX_BINDINGS : end]]

    def _local(self, expr: Expr, file: FileFacts) -> Found:
        key = id(expr) + AS_VARIABLE
        return self.memo.done.get(key) or self.memo.get(key, _LOCAL_IN_A_CYCLE, self._as_local, expr, file)

    def _as_local(self, expr: Expr, file: FileFacts) -> Found:
        return Found((), "local", value=self.resolver.evaluate(expr, file))

    def _value(self, expr: Expr, file: FileFacts) -> Value:
        return self._local(expr, file).value or UNKNOWN

    def _declared_among(self, bindings: list[Binding], file: FileFacts, space: int, rules: Rules) -> Found | None:
        own: list[Definition] = []
        imported: Found | None = None
        if len(bindings) > 1:
            bindings = [
                b for b in bindings if b[BINDING_KIND] != ALIAS or rules.modules.is_import_built(b[PAYLOAD], file)
            ] or bindings
        for kind, _, _, payload in bindings:
            if kind == DEFINITION:
                definition = file.definitions[payload]
                if rules.scopes.space_of(definition) & space:
                    own.append(definition)
            elif kind == ALIAS and (found := self._aliased(payload, space, file)):
                if imported is None or (found.definitions and not _in_project(imported)):
                    imported = found
                elif rules.callees.overloads and found.definitions and imported.value is None:
                    imported = Found(imported.definitions + found.definitions, "import", imported.receiver)
        if not own:
            return imported
        if imported is not None and rules.callees.overloads and imported.value is None:
            own += imported.definitions
        return Found(tuple(own), "scope")

    def _aliased(self, named: Expr, space: int, file: FileFacts) -> Found | None:
        in_a_cycle = cast("Found | None", FOUND_UNKNOWN)
        return self.memo.get((id(named), space), in_a_cycle, self._alias, (named, space), file)

    def _alias(self, wanted: tuple[Expr, int], file: FileFacts) -> Found | None:
        found = self.resolver.resolve(wanted[0], file, wanted[1])
        # The module has the name, but only in another space, such as a type where a value is wanted.
        if found.via == "missing":
            return None
        if not found.definitions:
            return found
        return Found(found.definitions, "import", found.receiver, found.value, found.others)


def _earliest_starts(bindings: list[Binding]) -> list[int]:
    """For each binding, the earliest start among it and those after it."""
    return list(accumulate([binding[BINDING_START] for binding in reversed(bindings)], min))[::-1]


def _in_project(found: Found) -> bool:
    return bool(found.definitions) and not found.definitions[0].file.is_stub


def bindings_of(named: Expr, file: FileFacts) -> list[Binding]:
    """Those of the nearest scope that has any for a bare name."""
    name, scopes = named[IDENTIFIER], file.definitions[named[SCOPE]].outwards()
    return next((scope.names[name] for scope in scopes if scope.names and name in scope.names), [])
