"""Evaluates the SPECIAL expressions: computed types, narrowing, and what surroundings expect of a value."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from lodemap.languages.ecmascript.names import CONSTRUCT_SIGNATURE
from lodemap.resolve.types import substitute
from lodemap.resolve.values import (
    ALL_SPACES,
    EXTERNAL,
    NOTHING,
    UNKNOWN,
    VALUES,
    Class,
    Computation,
    Deferred,
    External,
    Found,
    Function,
    Instance,
    Module,
    Solution,
    Tuple,
    TypeVariable,
    Value,
    alternatives,
    join,
)
from lodemap.syntax.expressions import CALL, GENERIC, IMPORT, INSTANCE, LITERAL, SPECIAL, TYPE_OF, UNION, Expr, name_in
from lodemap.syntax.facts import ASYNC, Definition, FileFacts

if TYPE_CHECKING:
    from lodemap.resolve.rules import Rules

_MAX_ALIASES = 6  # followed from a tag's type to its constants


class Forms:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.resolver = rules.resolver
        self.by_name: dict[str, Callable[..., Value]] = {
            "is": lambda *_: EXTERNAL,
            "class": self._class,
            "lookup": self._lookup,
            "conditional": self._conditional,
            "guarded": self._guarded,
            "tagged": self._tagged,
            "excluded": self._excluded,
            "expected result": self._expected_result,
            "expected this": self._expected_this,
            "expected member": self._expected_member,
            "property": self._property,
        }

    def member(self, receiver: Value, name: str) -> Value:
        found = self.resolver.members.lookup(receiver, name, VALUES)
        return self.resolver.value_of(found) if found else UNKNOWN

    def made_by(self, value: Value) -> Value:
        """What `new` makes of a value."""
        resolver = self.resolver
        made = []
        for each in alternatives(value):
            if isinstance(each, Class):
                made.append(each.instance)
            elif isinstance(each, External) or each is UNKNOWN:
                made.append(each)
            elif not isinstance(each, Module):
                maker = each if isinstance(each, Function) else self.member(each, CONSTRUCT_SIGNATURE)
                made.append(resolver.calls.plain_result(maker) if isinstance(maker, Function) else maker)
        known = [each for each in made if each is not UNKNOWN and each is not NOTHING]
        return join(known) if known else UNKNOWN

    def _first_bases(self, own: Definition) -> list[tuple[Instance, Expr]]:
        """A class and its ancestors, each with what it extends as written."""
        ancestors = [each for each in self.resolver.classes.ancestors(own) if isinstance(each, Instance)]
        return [(ancestor, base) for ancestor in ancestors for base in ancestor.definition.bases[:1]]

    def inherited_static(self, own: Definition, name: str, space: int) -> Found | None:
        """A static member of a base that is not a class but a call's result, as with a mixin."""
        resolver = self.resolver
        for heir, base in self._first_bases(own):
            if (base[1] if base[0] == GENERIC else base)[0] == CALL:
                return resolver.members.lookup(resolver.evaluate(base, heir.definition.file), name, space)
        return None

    def component_argument(self, receiver: Instance, position: int) -> Value | None:
        """The props or state type that a class gives to a library's `...Component<Props, State>`."""
        types = self.resolver.types
        for heir, base in self._first_bases(receiver.definition):
            named, file = name_in(base), heir.definition.file
            is_component = base[0] == GENERIC and named and named[1].endswith("Component") and position < len(base[2])
            if is_component and isinstance(types.instance(base, file), External):
                viewed = self.resolver.classes.view(receiver, heir.definition) or heir
                return substitute(types.instance(base[2][position], file), types.solution_of(viewed))
        return None

    # Types

    def _computed(self, operands: tuple[Value, ...], step: tuple[Computation, Any]) -> Value:
        """Through the memo, as a type may be computed from itself."""
        return self.resolver.memo.get((operands, step), UNKNOWN, step[0], operands, step[1])

    def _class(self, file: FileFacts, made: Expr) -> Value:
        instances = alternatives(self.resolver.types.instance(made, file))
        return join([each if each is UNKNOWN or isinstance(each, External) else Class(each) for each in instances])

    def _lookup(self, file: FileFacts, holder: Expr, key: str | int | None) -> Value:
        return Deferred.of(self._computed, (self.resolver.types.instance(holder, file),), (self._look_up, key))

    def _look_up(self, operands: tuple[Value, ...], key: Any) -> Value:
        (holder,) = operands
        if isinstance(key, str):
            return self.member(holder, key)
        if isinstance(holder, Tuple) and isinstance(key, int) and key < len(holder.items):
            return holder.items[key]
        return self.resolver.apply_protocol(self.rules, "index", holder)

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
            if solution or self._is_a(each, pattern):
                results.append(substitute(matched, solution))
            else:
                results += [otherwise] if pattern.is_open and each is not UNKNOWN else [matched, otherwise]
        return join(results)

    # Narrowing

    def _is_a(self, value: Value, wanted: Value) -> bool:
        if not isinstance(value, Instance):
            return False
        view = self.resolver.classes.view
        return any(isinstance(each, Instance) and view(value, each.definition) for each in alternatives(wanted))

    def _guarded(self, file: FileFacts, subject: Expr, call: Expr, holds: bool) -> Value:
        resolver = self.resolver
        value = resolver.evaluate(subject, file)
        function = resolver.calls.signature(resolver.calls.callee(call, file))
        guard = function and next((d for d in function.definitions if _is_guard(d, bool(call[2]))), None)
        if not guard or guard.type is None:
            return value
        proved = resolver.types.instance(guard.type[2][1], guard.file)
        if not holds:
            return self._without(value, proved)
        if kept := [each for each in alternatives(value) if self._is_a(each, proved)]:
            return join(kept)
        if not proved.is_open:
            return value if proved is UNKNOWN else proved
        return substitute(proved, resolver.calls.solve(guard, function or Function(()), call, file, None))

    def _excluded(self, file: FileFacts, subject: Expr, other: Expr) -> Value:
        return self._without(self.resolver.evaluate(subject, file), self.resolver.evaluate(other, file))

    def _without(self, value: Value, other: Value) -> Value:
        kept = [each for each in alternatives(value) if not self._is_a(each, other)]
        return join(kept) if kept else value

    def _tagged(self, file: FileFacts, subject: Expr, key: str, tags: tuple[Expr, ...], holds: bool) -> Value:
        value = self.resolver.evaluate(subject, file)
        members = alternatives(self.resolver.types.concrete(value) if isinstance(value, TypeVariable) else value)
        wanted = self._constants((UNION, tags), file, 0) if len(members) > 1 else None
        if wanted is None:
            return value
        kept = []
        for member in members:
            found = self.resolver.members.lookup(member, key, VALUES)
            own = self._constants_of(found.definitions[0], 0) if found and found.definitions else None
            if own is None or (own & wanted if holds else own - wanted):
                kept.append(member)
        return join(kept) if kept else value

    def _constants(self, expr: Expr, file: FileFacts, depth: int) -> set[object] | None:
        """The literals and enum members that a type or a constant may be, if it can be nothing else."""
        if expr[0] == LITERAL:
            return None if expr[2] is None else {expr[2]}
        if expr[0] in (TYPE_OF, INSTANCE):
            return self._constants(expr[1], file, depth)
        if expr[0] == UNION:
            each = [self._constants(member, file, depth) for member in expr[1]]
            return None if None in each else {constant for constants in each for constant in constants or ()}
        named = self.resolver.resolve(expr, file, ALL_SPACES).definitions if expr[0] <= IMPORT else ()
        return self._constants_of(named[0], depth + 1) if named and depth < _MAX_ALIASES else None

    def _constants_of(self, definition: Definition, depth: int) -> set[object] | None:
        if definition.kind == "variant":
            return {definition}
        expr = definition.type or definition.value
        return None if expr is None else self._constants(expr, definition.file, depth)

    # Expectations

    def _expected_result(self, file: FileFacts, lambda_: Expr) -> Value:
        calls, function = self.resolver.calls, file.definitions[lambda_[1]]
        signature = calls.signature(calls.context_of(function))
        result = UNKNOWN if signature is None else calls.plain_result(signature)
        return self.resolver.apply_protocol(self.rules, "await", result) if function.flags & ASYNC else result

    def _expected_this(self, file: FileFacts, function: Expr) -> Value:
        calls = self.resolver.calls
        signature = calls.signature(calls.context_of(file.definitions[function[1]]))
        declared = (signature.definitions[0].names or {}).get("this") if signature else None
        if not signature or not declared:
            return UNKNOWN
        this = self.resolver.evaluate(declared[0][3], signature.definitions[0].file)
        return substitute(this, signature.solution or {})

    def _expected_member(self, file: FileFacts, literal: Expr, name: str) -> Value:
        return self.member(self.resolver.calls.context_of(file.definitions[literal[1]]), name)

    def _property(self, file: FileFacts, component: Expr, name: str) -> Value:
        """What a component takes for a JSX attribute."""
        calls, value = self.resolver.calls, self.resolver.evaluate(component, file)
        signature = calls.signature(value)
        if signature is None:
            return self.member(self.member(self.made_by(value), "props"), name)
        declared = calls.signature(calls.context_of(signature.definitions[0]))  # as by `const List: FC<Props>`
        taken = calls.parameter_of(signature, 0)
        return self.member(calls.parameter_of(declared, 0) if declared and taken is UNKNOWN else taken, name)


def _is_guard(function: Definition, of_argument: bool) -> bool:
    """Whether it returns `x is T` about its first parameter, or else about `this`."""
    result = function.type
    if result is None or result[0] != SPECIAL or result[1] != "is":
        return False
    subject = function.parameters[0][0] if of_argument and function.parameters else "this"
    return bool(result[2][0] == subject and (subject == "this") != of_argument)
