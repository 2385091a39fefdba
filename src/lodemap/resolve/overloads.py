"""Matches arguments to parameters, and chooses among functions of one name."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from lodemap.resolve.types import substitute
from lodemap.resolve.values import (
    EXTERNAL,
    NOTHING,
    UNKNOWN,
    Class,
    External,
    Function,
    Instance,
    Tuple,
    TypeVariable,
    Union,
    Value,
)
from lodemap.syntax.expressions import DEFINED, NAMED, SPREAD, Expr
from lodemap.syntax.facts import (
    BODILESS,
    EXTENSION,
    FUNCTION_KINDS,
    KEYWORD_ONLY,
    KEYWORDS,
    SELF_PARAMETER,
    VARIADIC,
    Definition,
    FileFacts,
)

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver
    from lodemap.resolve.rules import Rules

# How well an argument fits a parameter. Each step up a hierarchy or a list of conversions costs one.
MISFIT: Final = 0
ANYTHING: Final = 20  # the parameter takes whatever comes
POSSIBLE: Final = 30  # too little is known to tell
EXACT: Final = 100

Pairing = list[tuple[int, int]]  # of each argument's position with its parameter's


def pair_arguments(function: Definition, arguments: tuple[Expr, ...], through_class: bool) -> tuple[Pairing, bool]:
    """Which parameter takes which argument, and whether that satisfies the function."""
    parameters = function.parameters
    pairs: Pairing = []
    position, complete, spread = 0, True, False
    for index in range(1 if through_class and function.flags & SELF_PARAMETER else 0, len(arguments)):
        argument = arguments[index]
        if argument[0] == NAMED:
            taker = next((i for i, p in enumerate(parameters) if p[0] == argument[1] or p[3] & KEYWORDS), None)
            if index == len(arguments) - 1 and argument[1] == "" and parameters:  # a block after the parentheses
                taker = len(parameters) - 1
        elif argument[0] == SPREAD:
            spread = True
            continue
        else:
            taker = (
                position
                if position < len(parameters) and not parameters[position][3] & (KEYWORDS | KEYWORD_ONLY)
                else None
            )
            position += taker is not None and not parameters[position][3] & VARIADIC
        if taker is None:
            complete = False
        else:
            pairs.append((index, taker))
    if complete and not spread and position < len(parameters):
        given = {taker for _, taker in pairs}
        complete = all(i in given or p[2] is not None or p[3] & (VARIADIC | KEYWORDS) for i, p in enumerate(parameters))
    return pairs, complete


class Overloads:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver

    def choose(
        self, candidates: tuple[Definition, ...], receiver: Value | None, call: Expr, file: FileFacts
    ) -> list[Definition]:
        """The function that a call means, followed by any that fit just as well but are not what it overrides."""
        rules = self.resolver.rules[file.language]
        if len(candidates) == 1:
            return [candidates[0]]
        signatures = [d for d in candidates if d.flags & BODILESS]
        if not rules.overloads:
            if not signatures:
                first = candidates[0]  # in one scope, a later definition replaces an earlier one
                return [[d for d in candidates if d.file is first.file and d.parent == first.parent][-1]]
            candidates = tuple(signatures)
        through_class = type(receiver) is Class
        pairings = [(d, *pair_arguments(d, call[2], through_class)) for d in candidates]
        fitting = [pairing for pairing in pairings if pairing[2]] or pairings
        if len(fitting) == 1:
            return [fitting[0][0]]
        ranks = [self._rank(d, pairs, receiver, call[2], file, rules) for d, pairs, _ in fitting]
        best = max(ranks)
        tied = [pairing[0] for pairing, rank in zip(fitting, ranks, strict=True) if rank == best]
        if not rules.overloads:
            return tied[:1]
        kept: list[Definition] = []
        for candidate in tied:
            if not any(self.same_parameters(candidate, other) for other in kept):
                kept.append(candidate)
        return sorted(kept, key=lambda d: -sum(self._as_specific(d, other, rules) for other in kept))

    def _rank(
        self,
        function: Definition,
        pairs: Pairing,
        receiver: Value | None,
        arguments: tuple[Expr, ...],
        file: FileFacts,
        rules: Rules,
    ) -> tuple[bool, bool, int, bool, int]:
        resolver = self.resolver
        fits = []
        for index, position in pairs:
            wanted = self.parameter_type(function, position)
            if wanted.is_open and receiver is not None:
                wanted = substitute(wanted, resolver.types.solve_receiver(function, receiver))
            argument = arguments[index][2] if arguments[index][0] == NAMED else arguments[index]
            if argument[0] == DEFINED and (inline := file.definitions[argument[1]]).kind in FUNCTION_KINDS:
                fits.append(self._fit_function(Function((inline,)), wanted, rules))
            else:
                fits.append(self.fit(resolver.evaluate(argument, file), wanted, rules))
        outer = function.outer
        is_member = not (function.flags | (outer.flags if outer else 0)) & EXTENSION
        if not is_member and receiver is not None and type(receiver) is not Class:
            fits.append(self.fit(receiver, resolver.types.self_in(function), rules))
        fixed = not any(parameter[3] & VARIADIC for parameter in function.parameters)
        return (MISFIT not in fits, is_member, sum(fits), fixed, len(pairs) - len(function.parameters))

    def parameter_type(self, function: Definition, position: int) -> Value:
        declared = function.parameters[position][1]
        return UNKNOWN if declared is None else self.resolver.types.instance(declared, function.file)

    def same_parameters(self, first: Definition, second: Definition) -> bool:
        """Whether one could be the other's prototype or override."""
        if len(first.parameters) != len(second.parameters):
            return False
        positions = range(len(first.parameters))
        return all(_alike(self.parameter_type(first, i), self.parameter_type(second, i)) for i in positions)

    def same_signature(self, first: Definition, second: Definition) -> bool:
        returned = self.resolver.calls.returned
        declared = first.type is not None, second.type is not None
        same_result = declared == (False, False) or (all(declared) and _alike(returned(first), returned(second)))
        return same_result and self.same_parameters(first, second)

    def _as_specific(self, first: Definition, second: Definition, rules: Rules) -> bool:
        positions = range(min(len(first.parameters), len(second.parameters)))
        return all(self.fit(self.parameter_type(first, i), self.parameter_type(second, i), rules) for i in positions)

    def fit(self, given: Value, wanted: Value, rules: Rules) -> int:
        if (special := rules.fit(given, wanted)) is not None:
            return special
        if isinstance(wanted, Union):
            return max(self.fit(given, member, rules) for member in wanted.members)
        if isinstance(given, Union):
            return max(self.fit(member, wanted, rules) for member in given.members)
        if given == wanted and given is not UNKNOWN and given is not EXTERNAL:
            return EXACT
        types = self.resolver.types
        if isinstance(wanted, TypeVariable):
            bound = types.concrete(wanted)
            return POSSIBLE + 1 if bound is UNKNOWN else max(self.fit(given, bound, rules) - 1, MISFIT)
        wanted_name = type_name(wanted)
        if wanted is UNKNOWN or wanted_name in rules.top_types:
            return ANYTHING
        if isinstance(given, Function):
            return self._fit_function(given, wanted, rules)
        if isinstance(given, Tuple) and isinstance(wanted, Tuple):
            return EXACT - 1 if len(given.items) == len(wanted.items) else MISFIT
        given = types.concrete(given)
        if given is NOTHING:
            return MISFIT if wanted_name in rules.never_null else POSSIBLE
        if given is UNKNOWN or given is EXTERNAL or wanted is EXTERNAL or isinstance(given, Union):
            return POSSIBLE
        if isinstance(given, Class):
            return POSSIBLE if isinstance(wanted, (Class, Function, External)) else MISFIT
        return self._fit_nominal(given, types.concrete(wanted), rules)

    def _fit_nominal(self, given: Value, wanted: Value, rules: Rules) -> int:
        classes = self.resolver.classes
        wanted_name = type_name(wanted)
        ancestors = classes.ancestors(given.definition) if isinstance(given, Instance) else [given]
        for distance, ancestor in enumerate(ancestors):
            if isinstance(ancestor, Instance) and isinstance(wanted, Instance):
                if ancestor.definition is wanted.definition and isinstance(given, Instance):
                    viewed = classes.view(given, wanted.definition) if wanted.arguments else None
                    pairs = zip(viewed.arguments if viewed else (), wanted.arguments, strict=False)
                    worst = min((self.fit(inner, wanted_inner, rules) for inner, wanted_inner in pairs), default=EXACT)
                    return worst and max(EXACT - 2 * distance - (EXACT - worst) // 20, POSSIBLE + 10)
            elif wanted_name and type_name(ancestor) == wanted_name:
                return max(EXACT - 2 * distance, POSSIBLE + 10)
        accepted = rules.conversions.get(type_name(given), ())
        if wanted_name in accepted:
            return EXACT - 20 - accepted.index(wanted_name)
        # How two of a library's types are related is out of sight.
        is_foreign = isinstance(wanted, External) or (isinstance(wanted, Instance) and wanted.definition.file.is_stub)
        closed = wanted_name in rules.conversions or type_name(given) in rules.conversions
        if is_foreign and not closed and any(not isinstance(ancestor, Instance) for ancestor in ancestors):
            return POSSIBLE - 5
        return POSSIBLE - 5 if rules.is_structural(wanted) else MISFIT

    def _fit_function(self, given: Function, wanted: Value, rules: Rules) -> int:
        if isinstance(wanted, Union):
            return max(self._fit_function(given, member, rules) for member in wanted.members)
        signature = self.resolver.calls.signature(wanted)
        if signature is None:
            if type_name(wanted) in rules.top_types or wanted is UNKNOWN or isinstance(wanted, TypeVariable):
                return ANYTHING
            return POSSIBLE if isinstance(wanted, External) and wanted.name not in rules.conversions else MISFIT
        offered = len(signature.definitions[0].parameters)
        for definition in given.definitions:
            taken = definition.parameters
            if len(taken) == offered:
                return EXACT
            if definition.name or (
                sum(p[2] is None and not p[3] for p in taken) <= offered
                and (not rules.checks_arity or len(taken) > offered)
            ):
                return EXACT - 10
        return MISFIT


def type_name(value: Value) -> str:
    """The bare name of a value's type, if it has one."""
    if isinstance(value, Instance):
        return value.definition.name
    return value.name if isinstance(value, External) else ""


def _alike(first: Value, second: Value) -> bool:
    if isinstance(first, Instance) and isinstance(second, Instance):
        pairs = zip(first.arguments, second.arguments, strict=False)
        return first.definition is second.definition and all(_alike(a, b) for a, b in pairs)
    if isinstance(first, Tuple) and isinstance(second, Tuple):
        return len(first.items) == len(second.items) and all(map(_alike, first.items, second.items))
    if isinstance(first, Function) and isinstance(second, Function):
        return len(first.definitions[0].parameters) == len(second.definitions[0].parameters)
    return first == second or isinstance(first, TypeVariable) or isinstance(second, TypeVariable)
