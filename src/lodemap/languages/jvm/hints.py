"""What a call's own text says of the overload that it means, where the types of its arguments don't decide."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lodemap.languages.jvm.java_conversions import is_unknown
from lodemap.resolve.callees import CalleeRules, Invocation, Overload, Undecided
from lodemap.resolve.values import Value, type_name
from lodemap.syntax.expressions import CALL, GENERIC, JOINED, MEMBER, Expr, name_in, unlabelled
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import ARGUMENTS, AT, CALLEE, IDENTIFIER, OP, RECEIVER, TYPE_ARGUMENTS

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver


class HintedCallees(CalleeRules):
    """What Kotlin and Scala add to the choice of an overload."""

    def choose(
        self,
        functions: tuple[Definition, ...],
        receiver: Value | None,
        call: Expr,
        file: FileFacts,
        reads_lambdas: bool = True,
    ) -> list[Definition]:
        taking = tuple([d for d in functions if takes_type_arguments(d, call)])
        return super().choose(taking or functions, receiver, call, file, reads_lambdas)

    def best(self, fitting: Sequence[Overload], invocation: Invocation) -> list[Definition]:
        return likeliest_first(self.resolver, super().best(fitting, invocation), fitting, invocation)


def takes_type_arguments(function: Definition, call: Expr) -> bool:
    """In Kotlin and Scala, a call that writes any type argument writes them all. A constructor takes its class's."""
    if call[CALLEE][OP] != GENERIC or function.kind == "constructor" or function.file.is_stub:
        return True
    return len(function.type_parameters) == len(call[CALLEE][TYPE_ARGUMENTS])


def likeliest_first(
    resolver: Resolver, tied: list[Definition], fitting: Sequence[Overload], invocation: Invocation
) -> list[Definition]:
    """Prefers the types that the arguments' names suggest, and then any overload but the one that has the call."""
    if len(tied) < 2:
        return tied
    call, file, receiver, given, _ = invocation
    at = site[AT] if (site := name_in(call[CALLEE])) else -1
    written = call[ARGUMENTS] if len(call[ARGUMENTS]) == len(given) else ()
    names = {index: last_names(unlabelled(each)) for index, each in enumerate(written) if is_unknown(given[index])}
    pairings = {each.function: each.pairs for each in fitting}

    def doubt(function: Definition) -> tuple[int, bool]:
        wanted = (
            (names.get(index), resolver.overloads.parameter_type(function, to)) for index, to in pairings[function]
        )
        suggested = sum(bool(name and name[1] and suggests(*name, type_name(each))) for name, each in wanted)
        return -suggested, function.file is file and function.body <= at < function.end

    ranked = sorted(tied, key=doubt)
    is_blind = any(map(is_unknown, given)) or (receiver is not None and is_unknown(receiver))
    return Undecided(ranked) if is_blind and doubt(ranked[0]) == doubt(ranked[1]) else ranked


def last_names(argument: Expr) -> tuple[str, str]:
    """The last two names of `a.b` or `a.b(..)`."""
    if argument[OP] == JOINED:
        return "String", "plus"
    member = name_in(argument[CALLEE] if argument[OP] == CALL else argument)
    if member is None or member[OP] != MEMBER:
        return "", ""
    qualifier = name_in(member[RECEIVER])
    return qualifier[IDENTIFIER] if qualifier else "", member[IDENTIFIER]


def suggests(qualifier: str, member: str, class_name: str) -> bool:
    """Whether a library's member is likely to give that class, as `Pattern.compile` and `json.getLongValue` do."""
    if not class_name:
        return False
    _, word, rest = (member[0].upper() + member[1:]).rpartition(class_name[0].upper() + class_name[1:])
    return qualifier == class_name or bool(word and not rest[:1].islower())
