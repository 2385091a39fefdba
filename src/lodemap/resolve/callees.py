"""Chooses the function that a call means. Each language has one `CalleeRules`, and the resolver asks it two things:

1. `candidates`: which definitions can the name in this call mean?
2. `choose`: which of several functions do these arguments select? It is also asked about a class's constructors, and
   about functions that were reached through a variable.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import ClassVar, Final, NamedTuple

from lodemap.resolve.fits import MISFIT, POSSIBLE
from lodemap.resolve.overloads import MAX_OVERLOADS, Pairing, are_alike, pair_arguments, shape_of
from lodemap.resolve.rule_group import RuleGroup
from lodemap.resolve.types import substitute
from lodemap.resolve.values import (
    CALLS,
    EXTERNAL,
    FOUND_EXTERNAL,
    FOUND_UNKNOWN,
    UNKNOWN,
    Class,
    Found,
    Function,
    Value,
    type_name,
)
from lodemap.syntax import expressions as x
from lodemap.syntax.expressions import DEFINED, NAME, SPREAD, Expr, unlabelled
from lodemap.syntax.facts import BODILESS, EXTENSION, GETTER, OVERRIDE, VARIABLE_KINDS, VARIADIC, Definition, FileFacts
from lodemap.syntax.fields import ARGUMENTS, AT, DEFINITION_INDEX, IDENTIFIER, OP, OPERAND, PARAMETER_FLAGS, SCOPE

_NO_TYPES: Final[dict[tuple[Value, ...], Definition]] = {}


class Overload(NamedTuple):
    """A function, matched against the number and the labels of a call's arguments."""

    function: Definition
    pairs: Pairing
    is_complete: bool  # every argument has a parameter, and every required parameter has an argument


class Invocation(NamedTuple):
    """A call, with what is known of the values in it."""

    call: Expr
    file: FileFacts
    receiver: Value | None
    given: Sequence[Value]  # one for each argument
    reads_lambdas: bool  # whether the choice may depend on what a lambda among the arguments returns


class Undecided(list[Definition]):
    """Overloads of which none is likelier than the others, so that all are guesses."""


# What speaks for an overload, weightiest first: every argument fits, it is accessible, it is no extension, the sum of
# the fits, it is not variadic, and minus the number of defaults that it needs.
_Rank = tuple[bool, bool, bool, int, bool, int]
_BY_TYPES: Final = slice(4)  # the part of a rank that does not count parameters


class CalleeRules(RuleGroup):
    """By default, a called name is looked up like any other, and its last definition counts."""

    overloads: ClassVar[bool] = False  # functions of one name are told apart by their arguments
    overloads_inherit: ClassVar[bool] = False  # a subclass's methods don't hide its base's overloads
    ties_are_guesses: ClassVar[bool] = False  # too few types are known to prefer the first of several that fit
    checks_arity: ClassVar[bool] = True  # a call can't pass more or fewer arguments than are declared
    reads_can_call: bool = False  # naming a method calls it, even without parentheses
    has_implied_calls: ClassVar[bool] = False  # operators and declarations are lowered as calls; see `actual_role`

    @property
    def links_to_constructors(self) -> bool:
        """Whether a construction links to one of the class's constructors, and not to the class."""
        return self.overloads

    def candidates(self, site: Expr, call: Expr, file: FileFacts) -> Found:
        """What `site`, the name in a call's callee, can mean."""
        return self.resolver.resolve(site, file, CALLS)

    def choose(
        self,
        functions: tuple[Definition, ...],
        receiver: Value | None,
        call: Expr,
        file: FileFacts,
        reads_lambdas: bool = True,
    ) -> list[Definition]:
        """The function that a call means, followed by any that fit as well and that it does not override.

        A lambda's parameter types come from this choice, so they are asked for without `reads_lambdas`.
        """
        if len(functions) == 1:
            return [functions[0]]
        if not self.overloads:
            signatures = tuple([d for d in functions if d.flags & BODILESS])
            if not signatures:
                first = functions[0]  # in one scope, a later definition replaces an earlier one
                return [[d for d in functions if d.file is first.file and d.parent == first.parent][-1]]
            functions = signatures
        given, arguments = None, call[ARGUMENTS]
        if len(arguments) == 1 and arguments[0][OP] == SPREAD and arguments[0][OPERAND][OP] == DEFINED:
            given = self._forwarded(file.definitions[arguments[0][OPERAND][DEFINITION_INDEX]])
            if given is None:
                return self._distinct(functions) if self.overloads else [functions[0]]
            arguments = (x.UNKNOWN,) * len(given)
        through_class, is_forwarded = type(receiver) is Class, given is not None
        key = ("fitting", functions, shape_of(arguments), through_class, is_forwarded, self)
        fitting = self.memo.keep(key, self._of_same_shape, functions, arguments, through_class, is_forwarded)
        if self.overloads and arguments and arguments[-1][OP] == SPREAD:
            fitting = [each for each in fitting if _is_variadic(each.function)] or fitting
        if len(fitting) == 1:
            return [fitting[0].function]
        given = given or self._values_of(arguments, file)
        if len(fitting) > MAX_OVERLOADS:
            by_types = self.memo.get(("exact", key, len(fitting)), _NO_TYPES, self._by_types, fitting, None)
            if exact := by_types.get(tuple(given)):
                return [exact]
            return [each.function for each in fitting[: MAX_OVERLOADS if self.overloads else 1]]
        return self.best(fitting, Invocation(call, file, receiver, given, reads_lambdas))

    def best(self, fitting: Sequence[Overload], invocation: Invocation) -> list[Definition]:
        """The last step of `choose`: compares the types of the arguments with those of the parameters."""
        ranks = [self._rank(each, invocation) for each in fitting]
        best = max(ranks)
        tied = [each.function for each, rank in zip(fitting, ranks, strict=True) if rank == best]
        if not self.overloads:
            return tied[:1]
        chosen = self._distinct(tied) if len(tied) > 1 else tied
        # Needing fewer defaults decides nothing while an argument of unknown type might fit only the other overload.
        doubts = [index for index, value in enumerate(invocation.given) if value is UNKNOWN or value is EXTERNAL]
        if doubts:
            type_at = self.resolver.overloads.parameter_type
            wanted = {d: [type_at(d, position) for i, position in pairs if i in doubts] for d, pairs, _ in fitting}
            close = [
                each.function
                for each, rank in zip(fitting, ranks, strict=True)
                if rank != best and rank[_BY_TYPES] == best[_BY_TYPES]
            ]
            chosen += [d for d in close if not all(map(are_alike, wanted[d], wanted[chosen[0]]))]
        return chosen

    def accepts(self, function: Definition, receiver: Value | None, call: Expr, file: FileFacts) -> bool:
        """Whether nothing in a call's arguments rules a function out."""
        overload = Overload(function, *pair_arguments(function, call[ARGUMENTS], type(receiver) is Class))
        if not overload.is_complete:
            return False
        given = self._values_of(call[ARGUMENTS], file)
        return MISFIT not in self._fits(overload, Invocation(call, file, receiver, given, False))

    def is_accessible(self, member: Definition, file: FileFacts) -> bool:
        """Whether a call in `file` is allowed to choose this overload."""
        return True

    def may_call(self, call: Expr, wanted: Collection[Definition], file: FileFacts) -> bool:
        """False if a call's form alone shows that it links to none of these, so that `callers` need not resolve it."""
        return True

    def actual_role(self, role: str, call: Expr, target: Definition | None) -> str | None:
        """What a site that was lowered as a call turns out to be. None if it is no site, like a built-in operator."""
        return role

    def _of_same_shape(
        self, functions: tuple[Definition, ...], arguments: tuple[Expr, ...], through_class: bool, is_forwarded: bool
    ) -> list[Overload]:
        """The functions that take this many arguments with these labels, or all of them if none does."""
        overloads = [Overload(d, *pair_arguments(d, arguments, through_class, is_forwarded)) for d in functions]
        if self.overloads_inherit:
            overloads = self._with_inherited_defaults(overloads)
        return [each for each in overloads if each.is_complete] or overloads

    def _with_inherited_defaults(self, overloads: list[Overload]) -> list[Overload]:
        """An override takes a call that relies on the default arguments of the method that it overrides."""
        defaulted = [d for d, pairs, is_complete in overloads if is_complete and len(pairs) < len(d.parameters)]
        if not defaulted:
            return overloads
        same = self.resolver.overloads.same_parameters
        overriding = [d for d, _, _ in overloads if d.flags & OVERRIDE and any(same(d, base) for base in defaulted)]
        return [Overload(d, pairs, is_complete or d in overriding) for d, pairs, is_complete in overloads]

    def _by_types(self, fitting: list[Overload], _: None) -> dict[tuple[Value, ...], Definition]:
        type_at = self.resolver.overloads.parameter_type
        typed = ((tuple([type_at(d, position) for _, position in pairs]), d) for d, pairs, _ in reversed(fitting))
        return {types: d for types, d in typed if UNKNOWN not in types and EXTERNAL not in types}

    def _forwarded(self, reference: Definition) -> list[Value] | None:
        """The arguments that a method reference will be called with, if the code around it shows them."""
        calls = self.resolver.calls
        signature = calls.signature(calls.context_of(reference))
        if signature is None:
            return None
        given = [calls.parameter_of(signature, i) for i in range(len(signature.definitions[0].parameters))]
        return [self.resolver.types.concrete(value) for value in given]

    def _values_of(self, arguments: tuple[Expr, ...], file: FileFacts) -> list[Value]:
        return [self.resolver.evaluate(unlabelled(argument), file) for argument in arguments]

    def _rank(self, overload: Overload, invocation: Invocation) -> _Rank:
        function, fits = overload.function, self._fits(overload, invocation)
        return (
            MISFIT not in fits,
            self.is_accessible(function, invocation.file),
            not is_extension(function),
            sum(fits),
            not _is_variadic(function),
            len(overload.pairs) - len(function.parameters),
        )

    def _fits(self, overload: Overload, invocation: Invocation) -> list[int]:
        """How well each argument fits its parameter, and for an extension, how well the receiver fits."""
        resolver, rules, function, receiver = self.resolver, self.rules, overload.function, invocation.receiver
        fit_of, array = resolver.fits.fit, rules.conversions.variadic_type
        fits = []
        for index, position in overload.pairs:
            value, wanted = invocation.given[index], resolver.overloads.parameter_type(function, position)
            if wanted.is_open and receiver is not None:
                wanted = substitute(wanted, resolver.types.solve_receiver(function, receiver))
            if self.overloads and value is UNKNOWN:
                fits.append(POSSIBLE)  # nothing speaks for any overload, so they must come out tied
            elif function.parameters[position][PARAMETER_FLAGS] & VARIADIC and type_name(value) == array != "":
                whole = resolver.types.builtin(self.family, array, (wanted,))
                fits.append(max(fit_of(value, whole, rules), fit_of(value, wanted, rules)))
            else:
                fit = fit_of(value, wanted, rules)
                if fit and invocation.reads_lambdas and type(value) is Function:
                    fit = rules.conversions.fit_by_body(value, wanted, fit)
                fits.append(fit)
        if receiver is not None and type(receiver) is not Class and is_extension(function):
            fits.append(fit_of(receiver, resolver.types.self_in(function), rules))
        return fits

    def _distinct(self, tied: Sequence[Definition]) -> list[Definition]:
        """Leaves out the functions that others override, and puts the most specific first."""
        kept: list[Definition] = []
        for function in tied:
            if not any(self.resolver.overloads.same_parameters(function, other) for other in kept):
                kept.append(function)
        return sorted(kept, key=lambda d: -sum(self._is_as_specific(d, other) for other in kept))

    def _is_as_specific(self, first: Definition, second: Definition) -> bool:
        type_at, fit = self.resolver.overloads.parameter_type, self.resolver.fits.fit
        positions = range(min(len(first.parameters), len(second.parameters)))
        return all(fit(type_at(first, i), type_at(second, i), self.rules) for i in positions)


class CalleesByArguments(CalleeRules):
    """For languages in which a call's arguments also decide where its name is found.

    `search` goes outwards through the scopes, past any definition that can't take the call.
    """

    overloads = True

    def candidates(self, site: Expr, call: Expr, file: FileFacts) -> Found:
        return self.memo.get(("callee", id(call)), FOUND_UNKNOWN, self._search, (site, call), file)

    def _search(self, site_and_call: tuple[Expr, Expr], file: FileFacts) -> Found:
        return self.search(*site_and_call, file)

    def search(self, site: Expr, call: Expr, file: FileFacts) -> Found:
        meanings: Iterable[Found]
        if site[OP] == NAME:
            meanings = self.resolver.scopes.meanings(site[IDENTIFIER], site[AT], file.definitions[site[SCOPE]], CALLS)
        else:
            meanings = [self.resolver.resolve(site, file, CALLS)]
        takers = (m for m in meanings if len(m.definitions) > MAX_OVERLOADS or self.can_take(m, call, file))
        found = next(takers, FOUND_EXTERNAL)
        if len(found.definitions) <= MAX_OVERLOADS:
            found = self.applicable(found, call, file)
        first = found.definitions[0] if found.definitions else None
        if first and first.flags & GETTER and first.file.language != file.language:  # other languages see a method
            return Found(found.definitions, found.via, found.receiver, Function(found.definitions, found.receiver))
        if len(found.definitions) > 1 and found.value is None:  # a function wins over a property of the same name
            functions = tuple([d for d in found.definitions if d.kind not in VARIABLE_KINDS])
            return Found(functions or found.definitions, found.via, found.receiver, None, found.others)
        return found

    def can_take(self, found: Found, call: Expr, file: FileFacts) -> bool:
        """Whether the search stops at this meaning of the name."""
        return True

    def applicable(self, found: Found, call: Expr, file: FileFacts) -> Found:
        """Of the meaning at which the search stopped, the definitions that the call may choose from."""
        return found


def is_extension(member: Definition) -> bool:
    """Whether it has the EXTENSION flag, or is in a block that has."""
    outer = member.outer
    return bool((member.flags | (outer.flags if outer else 0)) & EXTENSION)


def _is_variadic(function: Definition) -> bool:
    return any(parameter[PARAMETER_FLAGS] & VARIADIC for parameter in function.parameters)
