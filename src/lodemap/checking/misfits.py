"""Calls whose arguments fitted their function's parameters, by count and by keyword, and no longer do."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from lodemap.catalogue import conventions_of
from lodemap.checking.comparison import Breakage, Comparison
from lodemap.frameworks.calls import called
from lodemap.resolve.monikers import qualified_name
from lodemap.resolve.overloads import pair_arguments
from lodemap.resolve.sites import SURE, Link, call_sites
from lodemap.resolve.values import CALLS, Class, Instance
from lodemap.syntax.expressions import MEMBER, NAMED, called_name
from lodemap.syntax.facts import BODILESS, FUNCTION_KINDS, GETTER, KEYWORDS, VARIADIC, Definition
from lodemap.syntax.fields import ARGUMENTS, LABEL, OP, RECEIVER


class _Changed(NamedTuple):
    was: Definition
    named: Definition  # what the calls now name
    signatures: list[Definition]  # all that they may fit; the one to show is first


def calls_that_no_longer_fit(change: Comparison) -> Iterator[Breakage]:
    for was, named, signatures in (*_functions_with_other_parameters(change), *_lost_constructors(change)):
        for link in _calls_of(change, named):
            rules = change.after.resolver.rules[link.file.language]
            is_checked = rules.callees.checks_arity or conventions_of(link.file.path).compiler_counts_arguments
            if is_checked and not _is_tag(change, link):
                through_class = _is_through_class(change, link)
                fitted = pair_arguments(was, link.site[ARGUMENTS], through_class)[1]
                if fitted and not any(_fits(each, link, through_class) for each in signatures):
                    yield Breakage(link.file, link.at, _why(signatures[0], link, through_class), was, signatures[0])


def _calls_of(change: Comparison, function: Definition) -> Iterator[Link]:
    """Unlike `references`, with the calls that the function can't take."""
    linker = change.after
    wanted = linker.site_finder.same_symbol(function)
    has_overloads = linker.resolver.rules[function.file.language].callees.overloads
    for file, name in dict.fromkeys(linker.site_finder.files_and_names(wanted)):
        for site in call_sites(file, name):
            links = linker.link([site], file)
            # Where no overload fits, the link is to any of them or to none. The name still means them.
            named = linker.resolver.resolve(site[1], file, CALLS).definitions if has_overloads else ()
            means_only_these = function in named and all(each.outer is function.outer for each in named)
            if means_only_these or any(link.target in wanted and link.score >= SURE for link in links):
                yield from links[:1]


def _functions_with_other_parameters(change: Comparison) -> Iterator[_Changed]:
    """An overload's moniker holds its parameters, so old and new are matched by name."""
    for was in (each.old for each in change.changes if each.old and each.old.kind in FUNCTION_KINDS):
        namesakes = _signatures(change, was)
        if all(_shape(each) != _shape(was) for each in namesakes) and all(map(_takes_what_it_declares, namesakes)):
            changed = [each.new for each in change.changes if each.new and each.new in namesakes]
            # Where an overload is gone, any that is left stands for the function.
            yield from (_Changed(was, now, [now, *namesakes]) for now in changed or namesakes[:1])


def _lost_constructors(change: Comparison) -> Iterator[_Changed]:
    """The class now takes what its base takes, or nothing. It must have no base or decorator that may do otherwise."""
    resolver = change.after.resolver
    for was in (each.old for each in change.changes if each.old and each.old.kind == "constructor"):
        for made in change.namesakes_now(was.outer) if was.outer and not change.namesakes_now(was) else ():
            bases = [
                each.definition if isinstance(each, Instance) else None for each in resolver.classes.ancestors(made)
            ]
            is_plain = all(
                d and not (d.file.is_stub or d.decorators or resolver.classes.members(d, "__new__")) for d in bases
            )
            if is_plain and not resolver.rules[made.file.language].callees.overloads:
                yield _Changed(was, made, list(resolver.calls.constructors(made)) or [made])


def _signatures(change: Comparison, function: Definition) -> list[Definition]:
    """All that a call may now fit. Where overloads share one body, as in TypeScript, that can't be called itself."""
    namesakes = [each for each in change.namesakes_now(function) if each.kind in FUNCTION_KINDS]
    overloads = [each for each in namesakes if each.flags & BODILESS]
    return overloads if overloads and conventions_of(function.file.path).compiler_counts_arguments else namesakes


def _shape(function: Definition) -> list[tuple[str, bool, int]]:
    return [(name, default is None, flags) for name, _, default, flags in function.parameters]


def _takes_what_it_declares(function: Definition) -> bool:
    """A decorator may pass arguments of its own."""
    conventions = conventions_of(function.file.path)
    plain = (*conventions.plain_decorators, "overload")
    wrappers = (mark for mark in function.decorators if called(mark) not in plain)
    return not function.flags & GETTER and not (conventions.decorators_wrap and any(wrappers))


def _is_tag(change: Comparison, link: Link) -> bool:
    """A component that is used as `<Name>` gets its attributes whether or not it declares a parameter."""
    return (change.snapshot.source(link.file.path) or b"")[link.at - 1 : link.at] == b"<"


def _is_through_class(change: Comparison, link: Link) -> bool:
    named = called_name(link.site)
    return named[OP] == MEMBER and isinstance(change.after.resolver.evaluate(named[RECEIVER], link.file), Class)


def _fits(function: Definition, link: Link, through_class: bool) -> bool:
    arguments = link.site[ARGUMENTS]
    if conventions_of(link.file.path).ignores_extra_arguments:
        arguments = [
            each for place, each in enumerate(arguments) if place < len(function.parameters) or each[OP] == NAMED
        ]
    return pair_arguments(function, tuple(arguments), through_class)[1]


def _why(function: Definition, link: Link, through_class: bool) -> str:
    arguments, name = link.site[ARGUMENTS], f"`{qualified_name(function)}`"
    pairs = dict(pair_arguments(function, arguments, through_class)[0])
    if unknown := [each[LABEL] for place, each in enumerate(arguments) if each[OP] == NAMED and place not in pairs]:
        return f"{name} has no parameter `{unknown[0]}`"
    missing = [
        f"`{label}`" if label else f"argument {place + 1}"
        for place, (label, _, default, flags) in enumerate(function.parameters)
        if place not in pairs.values() and default is None and not flags & (VARIADIC | KEYWORDS)
    ]
    return f"{name} needs {' and '.join(missing)}" if missing else f"{name} takes fewer arguments"
