"""Chooses the function, initialiser, subscript or operator that a Swift call means."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from lodemap.languages.swift import forms
from lodemap.languages.swift.conversions import Fixed
from lodemap.resolve.callees import CalleesByArguments
from lodemap.resolve.fits import EXACT, MISFIT, POSSIBLE, UNLIKELY
from lodemap.resolve.overloads import MAX_OVERLOADS, pair_arguments, takes_arguments
from lodemap.resolve.resolver import class_of
from lodemap.resolve.roles import Role
from lodemap.resolve.types import free_variables, substitute
from lodemap.resolve.values import (
    CALLS,
    FOUND_EXTERNAL,
    FOUND_EXTERNAL_UNTYPED,
    FOUND_UNKNOWN,
    UNKNOWN,
    Class,
    External,
    Found,
    Function,
    Instance,
    Solution,
    Super,
    TypeVariable,
    Value,
    holds_project_type,
)
from lodemap.syntax.expressions import GENERIC, MEMBER, NAME, NAMES, SPECIAL, Expr, called_name, unlabelled
from lodemap.syntax.facts import (
    ABSTRACT,
    ASYNC,
    BY_REFERENCE,
    FUNCTION_KINDS,
    HIDDEN,
    TYPE_KINDS,
    VARIADIC,
    Definition,
    FileFacts,
    derived,
)
from lodemap.syntax.fields import (
    ARGUMENTS,
    AT,
    CALLEE,
    DEFINITION_INDEX,
    IDENTIFIER,
    OP,
    OP_AND_NAME,
    PARAMETER_FLAGS,
    RECEIVER,
    SCOPE,
    TYPE_ARGUMENTS,
)
from lodemap.syntax.keys import DEFINES

if TYPE_CHECKING:
    from lodemap.languages.swift.rules import FamilyRules

# What speaks for an overload, weightiest first: no argument is unlikely, it is not disfavoured, it is async just where
# the caller is, the sum of the fits, it is not variadic, it is in a type and not in a protocol, minus the number of
# defaults that it needs, it is a requirement and not its default, and the number of constraints on its extension.
_Rank = tuple[bool, bool, bool, int, bool, bool, int, bool, int]
_COMPARISONS: Final = frozenset(forms.OPERATOR + symbol for symbol in "== != === !== < <= > >= ~=".split())


class SwiftCallees(CalleesByArguments):
    rules: FamilyRules
    overloads_inherit = True
    ties_are_guesses = True
    has_implied_calls = True

    def actual_role(self, role: str, call: Expr, target: Definition | None) -> str | None:
        """An operator or a subscript is a site only if the project declares it."""
        if target is not None and target.kind == "type":  # an alias of a library's type
            return Role.TYPE
        name = called_name(call)[IDENTIFIER]
        return None if target is None and (name == forms.SUBSCRIPT or forms.is_operator(name)) else role

    def search(self, site: Expr, call: Expr, file: FileFacts) -> Found:
        resolver, name = self.resolver, site[IDENTIFIER]
        if forms.is_operator(name):
            return self._operator(name, call, file)
        if name in (forms.INITIALISER, forms.SELF_NAME) and site[OP] == MEMBER:
            return self._initialiser(resolver.evaluate(site[RECEIVER], file), None, call, file)
        found = self.rules.scopes.in_static_context(resolver.resolve(site, file, CALLS), site, file, CALLS)
        if not found.definitions or found.definitions[0].kind in TYPE_KINDS:
            value = resolver.value_of(found)
            is_type = isinstance(value, Class) or (forms.is_type_name(name) and isinstance(value, External))
            if is_type and call[CALLEE][OP] == GENERIC:
                value = resolver.types.specialise(value, call[CALLEE][TYPE_ARGUMENTS], file)
            if is_type:
                return self._initialiser(value, found, call, file)
            return FOUND_EXTERNAL_UNTYPED if name == forms.SUBSCRIPT and found is FOUND_UNKNOWN else found
        functions = [d for d in found.definitions if d.kind in FUNCTION_KINDS]
        chosen = self._select(functions, found.receiver, call, file)
        variables = [d for d in found.definitions if d.kind not in FUNCTION_KINDS]
        callable_ = [d for d in variables if self._may_be_called(d, found.receiver, call)][:1]
        is_nearer = callable_ and chosen and found.definitions.index(callable_[0]) < found.definitions.index(chosen[0])
        if chosen or callable_:
            return Found(tuple(callable_ if is_nearer else chosen or callable_), found.via, found.receiver)
        return self._without_fit(found, site, call, file)

    def _may_be_called(self, variable: Definition, receiver: Value | None, call: Expr) -> bool:
        value = self.resolver.value_of(Found((variable,), "type", receiver))
        signature = self.resolver.calls.signature(value)
        if signature is not None:
            return any(takes_arguments(d, call[ARGUMENTS]) for d in signature.definitions)
        is_labelled = any(argument is not unlabelled(argument) for argument in call[ARGUMENTS])
        is_undescribed = not isinstance(self.rules.values.unwrapped(value), Instance)
        return is_undescribed and not variable.file.is_stub and (not is_labelled or receiver is None)

    def _without_fit(self, found: Found, site: Expr, call: Expr, file: FileFacts) -> Found:
        """No declaration of the name takes the call. It is a library's, unless no library can have that name here."""
        receiver = found.receiver
        if site[OP] == NAME and receiver is not None:
            outside = self.resolver.scopes.lookup(site[IDENTIFIER], site[AT], file.definitions[0], CALLS)
            if chosen := self._select([d for d in outside.definitions if d.kind in FUNCTION_KINDS], None, call, file):
                return Found(tuple(chosen), outside.via)
        instance = receiver.instance if isinstance(receiver, Class) else receiver
        if instance is not None and (wrapped := self.resolver.types.inside_optional(instance)) is not None:
            inside = self.rules.members.search(wrapped, site[IDENTIFIER], CALLS, file, True) or FOUND_UNKNOWN
            chosen = self._select([d for d in inside.definitions if d.kind in FUNCTION_KINDS], wrapped, call, file)
            return Found(tuple(chosen), inside.via, wrapped) if chosen else FOUND_EXTERNAL_UNTYPED
        if instance is UNKNOWN:
            return FOUND_UNKNOWN
        if instance is not None and not self.rules.members.has_library_methods(instance):
            # The types that were inferred for the arguments are more likely wrong than the code is.
            by_labels = [d for d in found.definitions if takes_arguments(d, call[ARGUMENTS])]
            return Found(tuple(by_labels or found.definitions), found.via, receiver)
        if receiver is None and (standard := self.resolver.scopes.builtin(self.family, site[IDENTIFIER], CALLS)):
            return standard
        return FOUND_EXTERNAL_UNTYPED if instance is not None and holds_project_type(instance) else FOUND_EXTERNAL

    def _initialiser(self, made: Value, named: Found | None, call: Expr, file: FileFacts) -> Found:
        """A type that has no written initialiser of its own for the call is itself a target."""
        instance = self.rules.values.unwrapped(made.instance if isinstance(made, (Class, Super)) else made)
        if instance is UNKNOWN:
            return FOUND_UNKNOWN
        holder = made if isinstance(made, Super) else Class(instance)
        found = self.rules.members.search(holder, forms.INITIALISER, CALLS, file, True)
        declared = [d for d in found.definitions if d.kind == "constructor"] if found else []
        if named is None and not isinstance(made, Class):  # an initialiser does not delegate to itself
            at = called_name(call)[AT]
            declared = [d for d in declared if not (d.file is file and d.start <= at < d.end)]
        chosen = self._select(declared, Class(instance), call, file)
        own = instance.definition if isinstance(instance, Instance) and not isinstance(made, Super) else None
        if own is not None and (own.file.is_stub or own.kind == "interface"):
            own = None
        if own is not None and not chosen and not self.rules.members.has_library_methods(instance):
            chosen = [d for d in declared if takes_arguments(d, call[ARGUMENTS])]
        value = Function(tuple(chosen), Class(instance)) if chosen else class_of(instance)
        via = named.via if named and named.definitions else "type"
        written = [d for d in chosen if not d.flags & HIDDEN and not d.file.is_stub]
        is_inherited = not written or self.resolver.classes.owner(written[0]) is not own
        if own is not None and is_inherited and (not written or (named and named.definitions)):
            inherited = (Found(tuple(written[:1]), via, holder, value),) if written else ()
            return Found((own,), via, None, value, inherited)
        if written:
            return Found(tuple(written), via, holder, value)
        is_alias = named and named.definitions and named.definitions[0].kind == "type"
        return Found(named.definitions if named and is_alias else (), via if is_alias else "external", None, value)

    def _operator(self, name: str, call: Expr, file: FileFacts) -> Found:
        """It is a static member of an operand's type, or else a global function."""
        resolver = self.resolver
        if not resolver.has_key(DEFINES + name, self.family):
            return FOUND_EXTERNAL
        operands = [self.rules.values.unwrapped(resolver.evaluate(each, file)) for each in call[ARGUMENTS]]
        if not any(map(holds_project_type, operands)) and name[len(forms.OPERATOR) :] in forms.STANDARD_OPERATORS:
            return FOUND_EXTERNAL
        holders = [Class(each) for each in dict.fromkeys(operands) if each is not UNKNOWN]
        meanings = [self.rules.members.search(holder, name, CALLS, file, False) for holder in holders]
        meanings.append(resolver.scopes.lookup(name, 0, file.definitions[0], CALLS))
        receivers = {d: each.receiver for each in reversed(meanings) if each for d in each.definitions}
        ranked = {d: rank for d, receiver in receivers.items() if (rank := self._rank_of(d, receiver, call, file))}
        best = [d for d, rank in ranked.items() if rank[0] and rank == max(ranked.values())]
        return Found(tuple(best), "type", receivers[best[0]]) if best else FOUND_EXTERNAL

    def operator_result(self, call: Expr, file: FileFacts) -> Value:
        """That of a library's operator: a truth value, or else the type of its operands."""
        if call[CALLEE][IDENTIFIER] in _COMPARISONS:
            return self.resolver.types.builtin(self.family, "Bool")
        if call[CALLEE][IDENTIFIER][len(forms.OPERATOR) :] not in forms.STANDARD_OPERATORS:
            return UNKNOWN
        operands = sorted(call[ARGUMENTS], key=forms.is_literal)
        return self.resolver.evaluate(operands[0], file)

    def choose(
        self,
        functions: tuple[Definition, ...],
        receiver: Value | None,
        call: Expr,
        file: FileFacts,
        reads_lambdas: bool = True,
    ) -> list[Definition]:
        if chosen := self._select(functions, receiver, call, file):
            return chosen
        chosen = [d for d in functions if takes_arguments(d, call[ARGUMENTS])]
        supplier = self.resolver.classes.owner(functions[0]) if functions[0].kind == "constructor" else None
        return chosen or [supplier or functions[0]]

    def accepts(self, function: Definition, receiver: Value | None, call: Expr, file: FileFacts) -> bool:
        return takes_arguments(function, call[ARGUMENTS])

    def _select(
        self, functions: Sequence[Definition], receiver: Value | None, call: Expr, file: FileFacts
    ) -> list[Definition]:
        """The best of the functions that take the call, followed by any that are as good. They come nearest first."""
        labelled = [d for d in functions if takes_arguments(d, call[ARGUMENTS])][:MAX_OVERLOADS]
        if len(labelled) == 1 and not self._may_have_library_overloads(labelled[0], receiver):
            return labelled
        ranks = {d: rank for d in labelled if (rank := self._rank_of(d, receiver, call, file))}
        if not ranks:
            return []
        best = max(ranks.values())
        tied: list[Definition] = []
        for function in sorted(ranks, key=lambda d: d.file.is_stub):
            if ranks[function] == best and not any(self._is_as_special(each, function) for each in tied):
                tied = [each for each in tied if not self._is_as_special(function, each)] + [function]
        if not best[0] and self._may_have_library_overloads(tied[0], receiver):
            return []
        return [d for d in tied if not d.file.is_stub] or tied[:1]

    def _may_have_library_overloads(self, function: Definition, receiver: Value | None) -> bool:
        """Whether a library may well have a function of the same name and labels."""
        if function.file.is_stub or not function.parameters:
            return False
        if self.rules.members.is_standard_name(function.name) and function.kind != "constructor":
            return True
        owner = None if receiver is None else self.resolver.classes.owner(function)
        return function.name.islower() and (owner is None or owner.file.is_stub)

    def _is_as_special(self, first: Definition, second: Definition) -> bool:
        """Whether the second takes whatever the first does, as when the first overrides it."""
        overloads, fit = self.resolver.overloads, self.rules.conversions.fit_of
        if len(first.parameters) != len(second.parameters):
            return False
        pairs = [
            (overloads.parameter_type(first, i), overloads.parameter_type(second, i))
            for i in range(len(first.parameters))
        ]
        is_apart = self.resolver.classes.owner(first) is not self.resolver.classes.owner(second)
        if is_apart and overloads.same_parameters(first, second):
            owner = self.resolver.classes.owner(first)
            other = self.resolver.classes.owner(second)
            return not (owner and other and self.resolver.classes.view(Instance(other), owner))
        return all(a == b or _are_both_generic(a, b) or fit(a, b) > POSSIBLE for a, b in pairs)

    def _known_from(self, receiver: Value, function: Definition, call: Expr, file: FileFacts) -> Solution:
        """What the receiver says of the callee's generic parameters, with the caller's own as `Fixed`."""
        types, site = self.resolver.types, called_name(call)
        solution = types.solve_receiver(function, receiver)
        held = {key: value for key, value in solution.items() if isinstance(value, TypeVariable)}
        if held and site[OP] in NAMES:
            scope = file.scope_at(site[AT])
            own = [
                *free_variables((types.self_in(scope),)),
                *[v for s in scope.outwards() for v in types.variables_of(s)],
            ]
            solution |= {key: Fixed(value) for key, value in held.items() if value in own}
        return solution

    def _fit_of_result(self, function: Definition, receiver: Value | None, wanted: Value) -> int:
        """It decides only between overloads that their arguments leave about equal."""
        result = self.resolver.calls.plain_result(Function((function,), receiver))
        if function.type is None:
            return POSSIBLE
        fit_of = self.rules.conversions.fit_of
        wanted = Fixed(wanted) if isinstance(wanted, TypeVariable) else wanted
        fit = fit_of(wanted, result) if isinstance(result, TypeVariable) else fit_of(result, wanted)
        return POSSIBLE + (fit > UNLIKELY) * 25 + (fit > POSSIBLE) + (fit == EXACT)

    def _rank_of(self, function: Definition, receiver: Value | None, call: Expr, file: FileFacts) -> _Rank | None:
        """None if the function can't take the call."""
        resolver, arguments = self.resolver, call[ARGUMENTS]
        pairs, is_complete = pair_arguments(function, arguments, False)
        if not is_complete:
            return None
        fits = []
        for index, position in pairs:
            wanted = resolver.overloads.parameter_type(function, position)
            if wanted.is_open and receiver is not None:
                wanted = substitute(wanted, self._known_from(receiver, function, call, file))
            argument, flags = unlabelled(arguments[index]), function.parameters[position][PARAMETER_FLAGS]
            has_mark = argument[OP_AND_NAME] == (SPECIAL, forms.IN_OUT)
            is_marked_right = has_mark == bool(flags & BY_REFERENCE) or forms.is_operator(function.name)
            fits.append(self.rules.conversions.fit_of_argument(argument, wanted, file) if is_marked_right else UNLIKELY)
        if MISFIT in fits:
            return None
        site, block, owner = called_name(call), function.outer, resolver.classes.owner(function)
        if site[OP] in NAMES and function.kind != "constructor" and (declared := _declared_results(file).get(site[AT])):
            fits.append(self._fit_of_result(function, receiver, resolver.calls.context_of(declared)))
        is_awaited = bool(function.flags & ASYNC) and site[OP] in NAMES and _is_in_async_code(site, file)
        return (
            UNLIKELY not in fits,
            not any(mark[OP] == NAME and mark[IDENTIFIER] == forms.LAST_CHOICE for mark in function.decorators),
            is_awaited or not function.flags & ASYNC,
            sum(fits) + is_awaited,
            not any(parameter[PARAMETER_FLAGS] & VARIADIC for parameter in function.parameters),
            owner is None or owner.kind != "interface",
            len(pairs) - len(function.parameters),
            bool(function.flags & ABSTRACT) and not function.file.is_stub,
            sum(1 + (v.value is not None) for v in _constraints_of(block)),
        )


@derived
def _declared_results(file: FileFacts) -> dict[int, Definition]:
    return {placeholder.at: placeholder for placeholder in file.named(forms.CALL_RESULT)}


def _constraints_of(block: Definition | None) -> list[Definition]:
    if block is None or block.kind != "impl":
        return []
    return [block.file.definitions[each[DEFINITION_INDEX]] for each in block.type_parameters]


def _are_both_generic(first: Value, second: Value) -> bool:
    return all(isinstance(each, TypeVariable) and each.definition.type is None for each in (first, second))


def _is_in_async_code(site: Expr, file: FileFacts) -> bool:
    scope = file.definitions[site[SCOPE]] if site[OP] == NAME else file.scope_at(site[AT])
    return bool(scope.flags & ASYNC) or not scope.index
