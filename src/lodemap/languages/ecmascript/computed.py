"""Evaluates the types that are computed from others: `T["key"]`, `keyof T`, mapped and conditional types."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from lodemap.languages.ecmascript.derived import INTRINSIC, Keys, Mapped, keys_of
from lodemap.resolve.pruning import pruned
from lodemap.resolve.types import substitute
from lodemap.resolve.values import (
    UNKNOWN,
    Class,
    Computation,
    Deferred,
    External,
    Instance,
    Solution,
    Tuple,
    Value,
    alternatives,
    join,
)
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import FileFacts
from lodemap.syntax.fields import (
    DEFINITION_INDEX,
)

if TYPE_CHECKING:
    from lodemap.languages.ecmascript.narrowing import Narrowing
    from lodemap.resolve.rules import Rules


class ComputedTypes:
    def __init__(self, rules: Rules, narrowing: Narrowing) -> None:
        self.rules = rules
        self.resolver = rules.resolver
        self.narrowing = narrowing
        self.forms: dict[str, Callable[..., Value]] = {
            "class": self._class,
            "lookup": self._lookup,
            "lookup by key": self._lookup_by_key,
            "keys": lambda _, *names: Keys(names),
            "keyof": self._keyof,
            "mapped": self._mapped,
            "intrinsic": self._intrinsic,
            "conditional": self._conditional,
        }

    def _computed(self, operands: tuple[Value, ...], step: tuple[Computation, Any]) -> Value:
        """Through the memo, as a type may be computed from itself."""
        if self.resolver.sees_libraries:
            operands = tuple(map(pruned, operands))
        return self.resolver.memo.get((operands, step), UNKNOWN, step[0], operands, step[1])

    def _class(self, file: FileFacts, made: Expr) -> Value:
        instances = alternatives(self.resolver.types.instance(made, file))
        return join([each if each is UNKNOWN or isinstance(each, External) else Class(each) for each in instances])

    def _lookup(self, file: FileFacts, holder: Expr, key: str | int | None) -> Value:
        return Deferred.of(self._computed, (self.resolver.types.instance(holder, file),), (self._look_up, key))

    def _look_up(self, operands: tuple[Value, ...], key: Any) -> Value:
        (holder,) = operands
        if isinstance(key, str):
            return self.resolver.members.value(holder, key)
        if isinstance(holder, Tuple) and isinstance(key, int) and key < len(holder.items):
            return holder.items[key]
        return self.resolver.apply_protocol(self.rules, "index", holder)

    def _lookup_by_key(self, file: FileFacts, key: Expr, holder: Expr) -> Value:
        """`T[K]`, which waits for K."""
        instance = self.resolver.types.instance
        return Deferred.of(self._look_up_key, (instance(key, file), instance(holder, file)), None)

    def _look_up_key(self, operands: tuple[Value, ...], _: Any) -> Value:
        key, holder = operands
        name = key.names[0] if isinstance(key, Keys) and key.names else None
        return Deferred.of(self._computed, (holder,), (self._look_up, name))

    def _keyof(self, file: FileFacts, holder: Expr) -> Value:
        return Deferred.of(keys_of, (self.resolver.types.instance(holder, file),), None)

    def _mapped(self, file: FileFacts, origin: Expr, declared: Expr) -> Value:
        types, definition = self.resolver.types, file.definitions[declared[DEFINITION_INDEX]]
        return Mapped((), definition).with_operands(
            (types.instance(origin, file), *types.variables_of(definition)[:-1])
        )

    def _intrinsic(self, file: FileFacts, name: str, *variables: Expr) -> Value:
        operands = tuple([self.resolver.types.instance(each, file) for each in variables])
        if name == "Extract" and len(operands) == 2:
            return Deferred.of(self._extract, operands, None)
        return INTRINSIC[name](operands) if name in INTRINSIC and len(operands) == 2 else UNKNOWN

    def _extract(self, operands: tuple[Value, ...], _: Any) -> Value:
        whole, wanted = operands
        return self.narrowing.narrowed_by(wanted.definition, whole) if isinstance(wanted, Instance) else whole

    def _conditional(self, file: FileFacts, *types: Expr) -> Value:
        checked, *others = [self.resolver.types.instance(each, file) for each in types]
        return Deferred.of(self._computed, (checked, *others), (self._choose, None))

    def _choose(self, operands: tuple[Value, ...], _: Any) -> Value:
        """A branch that is not ruled out is a possibility."""
        checked, pattern, matched, otherwise = operands
        results = []
        for each in alternatives(checked):
            solution: Solution = {}
            self.resolver.types.unify(pattern, each, solution)
            if solution or self.narrowing.is_a(each, pattern):
                results.append(substitute(matched, solution))
            else:
                results += [otherwise] if pattern.is_open and each is not UNKNOWN else [matched, otherwise]
        return join(results)
