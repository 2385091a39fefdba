"""Chooses among Java's overloads as section 15.12.2 of its specification does, with odds where a type is not known."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING, Final, NamedTuple

from lodemap.languages.jvm.hints import last_names, suggests
from lodemap.languages.jvm.java_conversions import HARDLY, LIKELY, Conversions, element_of, is_primitive, is_unknown
from lodemap.resolve.callees import Invocation, Overload
from lodemap.resolve.fits import ANYTHING
from lodemap.resolve.overloads import Pairing
from lodemap.resolve.types import substitute
from lodemap.resolve.values import (
    External,
    ExternalGeneric,
    Function,
    Instance,
    TypeVariable,
    Union,
    Value,
    join,
    type_name,
)
from lodemap.syntax.expressions import UNKNOWN, Expr, name_in
from lodemap.syntax.facts import VARIADIC, Definition, FileFacts
from lodemap.syntax.fields import ARGUMENTS, AT, CALLEE, PARAMETER_FLAGS

if TYPE_CHECKING:
    from lodemap.resolve.rules import Rules

# The compiler looks for a method in three phases, and stops after the first that has any.
_AS_IT_IS, _WITH_BOXING, _WITH_VARARGS = range(3)

_RECURSION: Final = 0.1  # scales the odds of a call to itself: an overload more often calls another one
_NEGLIGIBLE: Final = 0.02  # an overload with less than this share of the best odds is dropped
_NO_ODDS: Final[dict[Definition, float]] = {}


class _Argument(NamedTuple):
    value: Value
    qualifier: str = ""  # for an argument `qualifier.member` of unknown type, whose spelling may hint at its type
    member: str = ""


class _Applicable(NamedTuple):
    method: Definition
    phase: int
    chance: float
    wanted: tuple[Value, ...]  # the class for each argument, and last for a variadic parameter that got none
    given: Sequence[_Argument]


class JavaOverloads:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.resolver = rules.resolver
        self.conversions = Conversions(rules)

    def best(self, candidates: Sequence[Overload], invocation: Invocation) -> list[Definition]:
        """The likeliest method, and then any others that the call may mean. Empty if none can take it."""
        call, file, receiver, values, reads_lambdas = invocation
        at = site[AT] if (site := name_in(call[CALLEE])) else -1
        # A method reference has none.
        written = call[ARGUMENTS] if len(call[ARGUMENTS]) == len(values) else [UNKNOWN] * len(values)
        given = tuple([self._argument(value, each, file, at) for value, each in zip(values, written, strict=True)])
        accessible = [
            (method, pairs) for method, pairs, _ in candidates if self.rules.callees.is_accessible(method, file)
        ]
        if any(isinstance(value, Function) for value in values):
            odds = self._odds(accessible, (receiver, given, reads_lambdas))
        else:  # the same types are passed over and over
            key = ("odds", receiver, given, *[method for method, _ in accessible])
            odds = self.resolver.memo.get(key, _NO_ODDS, self._odds, accessible, (receiver, given, False))
        if len(odds) < 2:
            return list(odds)
        odds = {d: each * _RECURSION if d.file is file and d.body <= at < d.end else each for d, each in odds.items()}
        least = max(odds.values()) * _NEGLIGIBLE
        return sorted([method for method in odds if odds[method] > least], key=lambda method: -odds[method])

    def _odds(
        self, candidates: Sequence[tuple[Definition, Pairing]], call: tuple[Value | None, Sequence[_Argument], bool]
    ) -> dict[Definition, float]:
        """For each method, how likely it is that it applies and that no better one does."""
        receiver, given, reads_lambdas = call
        applicable: list[_Applicable] = []
        for method, pairs in candidates:
            found = self._applicable(method, receiver, [given[index] for index, _ in pairs], reads_lambdas)
            if found and not any(_overrides(nearer, found) for nearer in applicable):
                applicable.append(found)
        odds = {}
        for each in applicable:
            better = [other for other in applicable if other is not each and self._beats(other, each)]
            odds[each.method] = each.chance * prod(1 - other.chance for other in better)
        return odds

    def _argument(self, value: Value, written: Expr, file: FileFacts, at: int) -> _Argument:
        value = self._at_site(value, file, at)
        return _Argument(value, *last_names(written)) if is_unknown(value) else _Argument(value)

    def _at_site(self, value: Value, file: FileFacts, at: int) -> Value:
        """A type variable stands for its bound where it is in scope. Anywhere else, it was left unsolved."""
        if not value.is_open:
            return value
        if isinstance(value, TypeVariable):
            owner = value.definition.outer
            is_in_scope = owner is not None and owner.file is file and owner.start <= at < owner.end
            return self.conversions.erased(value) if is_in_scope else self.resolver.types.concrete(value)
        if isinstance(value, Union):
            return join([self._at_site(member, file, at) for member in value.members])
        element = element_of(value)
        return self.conversions.array_of(self._at_site(element, file, at)) if element else value

    def _applicable(
        self, method: Definition, receiver: Value | None, given: list[_Argument], reads_lambdas: bool
    ) -> _Applicable | None:
        declared = self._parameter_types(method, receiver)
        if not declared or not method.parameters[-1][PARAMETER_FLAGS] & VARIADIC:
            return self._tried(method, given, declared, _AS_IT_IS, reads_lambdas)
        if len(given) == len(declared) and not is_unknown(given[-1].value):
            as_array = [*declared[:-1], self.conversions.array_of(declared[-1])]
            if found := self._tried(method, given, as_array, _AS_IT_IS, reads_lambdas):
                return found
        spread = declared + declared[-1:] * (len(given) - len(declared))
        return self._tried(method, given, spread, _WITH_VARARGS, reads_lambdas)

    def _parameter_types(self, method: Definition, receiver: Value | None) -> list[Value]:
        resolver, conversions = self.resolver, self.conversions
        declared = [resolver.overloads.parameter_type(method, i) for i in range(len(method.parameters))]
        if isinstance(receiver, Instance) and any(each.is_open for each in declared):
            solution = resolver.types.solve_receiver(method, receiver)
            known = {variable: conversions.boxed(held) for variable, held in solution.items() if not is_unknown(held)}
            declared = [substitute(each, known) for each in declared]
        return [conversions.erased(each) for each in declared]

    def _tried(
        self, method: Definition, given: list[_Argument], wanted: list[Value], phase: int, reads_lambdas: bool
    ) -> _Applicable | None:
        chance = 1.0
        for (value, qualifier, member), parameter in zip(given, wanted, strict=False):
            if isinstance(value, Function):
                fits = self._lambda_chance(value, parameter, reads_lambdas)
            else:
                fits, is_boxed = self.conversions.chance(value, parameter)
                if is_boxed:
                    phase = max(phase, _WITH_BOXING)
                if fits < LIKELY and member and suggests(qualifier, member, type_name(parameter)):
                    fits = LIKELY
            if not fits:
                return None
            chance *= fits
        return _Applicable(method, phase, chance, tuple(map(_raw, wanted)), given)

    def _lambda_chance(self, given: Function, wanted: Value, reads_body: bool) -> float:
        calls, function = self.resolver.calls, given.definitions[0]
        fit, signature = self.resolver.fits.fit(given, wanted, self.rules), calls.signature(wanted)
        if not fit:
            return 0
        if signature is None:  # a type variable that is left unsolved, or else a library's interface
            return HARDLY if fit == ANYTHING else LIKELY
        wants_result = type_name(calls.returned(signature.definitions[0])) != "void"
        if function.value is None:  # a block that returns nothing, unless all it does is throw
            return HARDLY if wants_result else 1
        if not wants_result:
            return LIKELY
        return not (reads_body and not function.parameters and type_name(calls.plain_result(given)) == "void")

    def _beats(self, first: _Applicable, second: _Applicable) -> bool:
        """Whether the first is chosen if both apply."""
        if first.phase != second.phase:
            return first.phase < second.phase
        return self._is_as_specific(first, second) and not self._is_as_specific(second, first)

    def _is_as_specific(self, first: _Applicable, second: _Applicable) -> bool:
        is_subtype = self.conversions.subtype_chance
        for position, (own, other) in enumerate(zip(first.wanted, second.wanted, strict=False)):
            value = first.given[position].value if position < len(first.given) else None
            # If both accept the argument, its own class must be a subtype of the other, even where no stub says so.
            if own == other or (value and own == _raw(value)) or (is_primitive(own) and not is_primitive(other)):
                continue
            are_level = isinstance(value, Function) and is_subtype(other, own) < 1  # two unrelated interfaces
            if not are_level and is_subtype(own, other) < 1:
                return False
        return True


def _overrides(nearer: _Applicable, further: _Applicable) -> bool:
    """Whether one method overrides another. Two in one class never do, even if their parameter types share names."""
    first, second = nearer.method, further.method
    is_alike = nearer.phase == further.phase and len(first.parameters) == len(second.parameters)
    return is_alike and first.outer is not second.outer and nearer.wanted == further.wanted


def _raw(value: Value) -> Value:
    """A type without its type arguments."""
    if not isinstance(value, Instance):
        return External(value.name) if isinstance(value, ExternalGeneric) else value
    element = element_of(value)
    return Instance(value.definition, (_raw(element),) if element else ())
