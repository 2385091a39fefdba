"""Finds the files in which some edits may have changed what the second pass infers."""

from __future__ import annotations

from typing import Any, Final

from lodemap.graph.renewal.exposure import Unbounded
from lodemap.graph.renewal.fallout import Fallout
from lodemap.graph.renewal.leads import A_COMPARISON, Leads
from lodemap.graph.renewal.meanings import State
from lodemap.resolve.flow import MAX_CALLING_FILES
from lodemap.resolve.sites import SURE, call_sites
from lodemap.resolve.values import Class
from lodemap.syntax.expressions import MEMBER, NAMED, SPREAD
from lodemap.syntax.facts import CLASS_KINDS
from lodemap.syntax.keys import DEFINES

# However many files have one of these, a call of it is traced if few have the name of its class.
_CALLS_OF_CONSTRUCTORS: Final = frozenset({"__init__", "__construct", "constructor", "initialize", "new", "super"})
_TRACING_A_FILE: Final = 10  # about what the search costs for each stale file, in the unit of `leads`

_Calls = dict[str, list[Any]]


def files_to_infer_again(proof: Fallout, allowance: float) -> set[str]:
    """`proof` is what the edits did to the first pass. Raises `Unbounded`."""
    leads = proof.leads
    if len(leads.stale) * _TRACING_A_FILE > allowance or any(_has_moved_classes(proof, p) for p in leads.edited):
        raise Unbounded
    # Any namesake is a candidate for an open site, and speaks for or against others on the same receiver.
    outdated = {path for name in proof.altered.names for path in leads.snapshot.files_with(name)}
    outdated |= leads.stale | proof.altered.inherited_from
    if any(_is_dynamic(state, path) for state in proof.states for path in leads.stale):
        before, after = (state.with_flow() for state in proof.states)
        flow = Fallout(before, after, Leads(leads.snapshot, leads.edited, leads.texts, allowance))
        outdated |= _reached_by_flow(proof, flow)
    return outdated


def _has_moved_classes(proof: Fallout, path: str) -> bool:
    """The second pass searches heirs in the order in which they are written."""

    def classes(state: State) -> list[str]:
        outline = state.outline(path)
        keys = outline.keys.items() if outline else ()
        return [key for d, key in keys if d.kind in CLASS_KINDS and d.bases and key not in proof.altered.keys]

    return classes(proof.states[0]) != classes(proof.states[1])


def _reached_by_flow(proof: Fallout, flow: Fallout) -> set[str]:
    """The same search again, where parameters hold what callers pass; so a changed call may alter its callee."""
    leads = flow.leads
    calls: dict[str, list[_Calls]] = {}
    followed: set[str] = set()
    names = set(proof.mentions)  # how many files have a name, and which, decides whose calls of it count
    while True:
        flow.spread()
        for path in proof.leads.stale | leads.stale:
            if path not in calls:
                calls[path] = [_traced_calls(state, path, leads) for state in proof.states]
            old, new = calls[path]
            for name in {*old, *new} - names:
                if not flow.comparison.agree(lambda _, answer: answer, old.get(name), new.get(name)):
                    names.add(name)
        if names == followed:
            return leads.stale
        for name in names - followed:
            if _is_traced(name, leads):
                leads.follow(name, leads.snapshot.files_with(DEFINES + name))
        followed |= names


def _is_dynamic(state: State, path: str) -> bool:
    language = state.resolver.sources.languages.get(path)
    return language is not None and state.resolver.rules[language].dynamic


def _is_traced(name: str, leads: Leads) -> bool:
    """Whether callers were looked for under this name before the edits, or may be after them."""
    return len(leads.snapshot.files_with(name)) <= MAX_CALLING_FILES + len(leads.edited)


def _traced_calls(state: State, path: str, leads: Leads) -> _Calls:
    """The callee and the arguments of each proven call, under the name by which its callers are looked for."""
    if not _is_dynamic(state, path):
        return {}
    resolver, facts = state.resolver, state.resolver.facts(path)
    sites = [
        site for site in call_sites(facts) if site[1][1] in _CALLS_OF_CONSTRUCTORS or _is_traced(site[1][1], leads)
    ]
    leads.spend(len(sites) * A_COMPARISON / 2)
    calls: _Calls = {}
    for link in state.linker.link(sites, facts):
        if link.target and link.score >= SURE:
            _, callee, arguments = link.site
            is_through_class = callee[0] == MEMBER and isinstance(resolver.evaluate(callee[3], facts), Class)
            passed = [(a[1] if a[0] == NAMED else a[0] == SPREAD, resolver.evaluate(a, facts)) for a in arguments]
            call = (link.target, link.name, is_through_class, passed)
            calls.setdefault(state.called_as(link.target), []).append(call)
    return calls
