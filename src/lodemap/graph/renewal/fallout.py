"""Finds the files whose links some edits may have changed, without a record of what each link depended on.

A definition is *altered* if it came, went, reads differently, or names something that now means something else. Other
files reach a definition by its name (`exposure` has the exceptions), so only those that have the name are looked at. A
file is *stale* if the name resolves differently there, and then its own definitions may be altered in turn.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeVar

from lodemap.graph.renewal import exposure
from lodemap.graph.renewal.alterations import Alterations
from lodemap.graph.renewal.exposure import Unbounded, family_of
from lodemap.graph.renewal.leads import A_COMPARISON, OPENING_A_FILE, Leads
from lodemap.graph.renewal.meanings import Comparison, State
from lodemap.graph.renewal.outline import Outline, Shape, file_key
from lodemap.resolve.sites import Site, call_sites, other_sites, read_sites
from lodemap.resolve.values import ALL_SPACES, CALLS, TYPES, VALUES
from lodemap.syntax.expressions import IMPORT, NAME, PARAMETER, TYPE_NAME, Expr
from lodemap.syntax.facts import ALIAS, CLASS_KINDS, FUNCTION_KINDS, PARTIAL, VARIABLE_KINDS, Definition, FileFacts
from lodemap.syntax.keys import keys_of

Item = TypeVar("Item")


class Fallout:
    def __init__(self, before: State, after: State, leads: Leads) -> None:
        self.states = before, after
        self.leads = leads
        self.altered = Alterations(self.states, leads)
        self.comparison = Comparison(before, after, self.altered.keys, leads.stale)
        self._compared: set[str] = set()
        self._rebound: set[tuple[str, str, bool]] = set()
        self.mentions: set[str] = set()  # the keys that some edited file has gained or lost
        for path in leads.edited:
            self._compare_mentions(path)

    def spread(self) -> Fallout:
        """Follows all leads. Raises `Unbounded`."""
        leads = self.leads
        while leads.to_compare or leads.to_look_at:
            # In rounds, so that a file is gone through once for all that the last round found.
            for path in _drained(leads.to_compare):
                self._compare_file(path)
            for path, names in _drained(leads.to_look_at).items():
                leads.spend(OPENING_A_FILE)
                if path in leads.stale or self._reads_differently(leads.snapshot.facts(path), names):
                    leads.mark_stale(path)
        return self

    def _is_suspect(self, named: Expr, facts: FileFacts) -> bool:
        leads = self.leads
        if named[0] == PARAMETER:
            return self.states[1].called_as(facts.definitions[named[1]]) in leads.names
        is_importer = named[0] == IMPORT and facts.path in leads.importers
        return named[1] in leads.names or (is_importer and any(word in named[3] for word in leads.module_words))

    # A file that was not edited

    def _reads_differently(self, facts: FileFacts, names: set[str]) -> bool:
        agree, agree_always = self.comparison.agree, self.comparison.agree_always
        is_importer = facts.path in self.leads.importers
        imports = [site for site in facts.imports if is_importer and self._is_suspect(site, facts)]
        sites: list[Site] = [("import", site, site) for site in imports]
        sites += [site for name in names for site in _sites_to_compare(facts, name)]
        namesakes = [d for name in names for d in facts.named(name)]
        functions = [f for d in namesakes for f in self._functions_called_as(d)]
        may_import_others = imports or facts.definitions[0].shared is not None
        self.leads.spend((len(sites) + len(namesakes)) * A_COMPARISON)
        return not (
            all(agree_always(_linked, (site, facts), (site, facts)) for site in sites)
            and all(agree(_overridden, d, d) for d in namesakes)
            and all(agree_always(_parameters, d, d) for d in functions)
            and (not may_import_others or agree(_imported, facts, facts))
        )

    def _functions_called_as(self, definition: Definition) -> list[Definition]:
        if definition.kind in CLASS_KINDS:
            return [d for d in self.states[1].resolver.calls.constructors(definition) if d.file is definition.file]
        return [definition] if definition.kind in FUNCTION_KINDS else []

    # The definitions of a stale file

    def _compare_mentions(self, path: str) -> None:
        """What an edited file imports and names, apart from any definition of its own."""
        old, new = (state.facts(path) for state in self.states)
        mentions = (keys_of(old) if old else set()) ^ (keys_of(new) if new else set())
        self.mentions |= mentions
        if not old or not new:
            return
        if not self.comparison.agree(_decisive_imports, old, new):
            raise Unbounded
        if new.language == "python" and {site[3] for site in old.imports} != {site[3] for site in new.imports}:
            self.leads.reimport(path)  # which libraries it imports decides what their calls give
        for name in exposure.names_behind_mentions(self.states[1].resolver, new, mentions):
            self.altered.names.add(name)
            self.leads.follow(name)

    def _compare_file(self, path: str) -> None:
        old, new = (state.outline(path) for state in self.states)
        if old is None or new is None or old.facts.language != new.facts.language:
            self.altered.alter(path, file_key(path))
            return
        self.leads.spend(len(new.keys) * A_COMPARISON / (10 if path in self._compared else 2))  # shapes are kept
        self._compared.add(path)
        for key in {**old.definitions, **new.definitions}:
            if key in self.altered.keys:
                continue
            was, now = old.definitions.get(key), new.definitions.get(key)
            if was is None or now is None or self._differs(old, was, new, now):
                self.altered.alter(path, key)
            elif was.names or now.names:
                self._compare_names(old, was, new, now)

    def _differs(self, old: Outline, was: Definition, new: Outline, now: Definition) -> bool:
        if self._shapes_differ(old.declaration(was), new.declaration(now)):
            return True
        has_wildcards = (was.wildcards or now.wildcards) and not exposure.is_literal(now)
        if has_wildcards and self._shapes_differ(Shape(old, was.wildcards), Shape(new, now.wildcards)):
            if now.shared is None or now.kind in CLASS_KINDS:
                return True
            if family_of(now.file) == "cfamily":
                raise Unbounded  # a header's `using namespace` holds wherever it is included
            self.leads.reimport(now.file.path)
        if old is not new and now.kind in CLASS_KINDS and not self.comparison.agree(_layout, was, now):
            return True
        is_rewritten = self._shapes_differ(old.inferred(was), new.inferred(now))
        return is_rewritten and not self.comparison.agree_always(State.worth, was, now)

    def _compare_names(self, old: Outline, was: Definition, new: Outline, now: Definition) -> None:
        agree = self.comparison.agree
        before, after = old.names(was), new.names(now)
        for name in {**before, **after}:
            is_alike = name in before and name in after and not self._shapes_differ(before[name], after[name])
            if is_alike and (not now.flags & PARTIAL or agree(_members_of_parts, (was, name), (now, name))):
                continue
            means_the_same = self.comparison.agree_always(_bound_to, (was, name), (now, name))
            if means_the_same and _is_alias(was, name) and _is_alias(now, name):
                continue
            event = (new.keys[now], name, means_the_same)  # what it is bound to may turn out to be altered only later
            if event not in self._rebound:
                self._rebound.add(event)
                for state, scope in zip(self.states, (was, now), strict=True):
                    self.altered.rebind(state, scope, name)

    def _shapes_differ(self, old: Shape, new: Shape) -> bool:
        if old.rows != new.rows or not self.altered.keys.isdisjoint(new.keys):
            return True
        spelt = self.leads.spelt.get(new.facts.path)
        if spelt and any(string.rpartition(".")[2] in spelt for string in new.strings):
            return True
        for was, now in zip(old.sites, new.sites, strict=True):
            is_suspect = self._is_suspect(now[0], new.facts)
            if is_suspect or new.facts.path in self.leads.reimported:
                agree = self.comparison.agree_always if is_suspect else self.comparison.agree
                if not agree(_meaning, (*was, old.facts), (*now, new.facts)):
                    return True
        return False


def _drained(pending: dict[str, Item]) -> dict[str, Item]:
    taken = dict(pending)
    pending.clear()
    return taken


def _sites_to_compare(facts: FileFacts, name: str) -> Iterator[Site]:
    sites = call_sites(facts, name) + read_sites(facts, name) + other_sites(facts, name)
    is_settled = exposure.is_settled_by_import(facts, name)
    return (site for site in sites if not (is_settled and site[1][0] in (NAME, TYPE_NAME)))


def _is_alias(scope: Definition, name: str) -> bool:
    return {binding[0] for binding in (scope.names or {}).get(name, ())} == {ALIAS}


# The questions that are put to both states


def _meaning(state: State, site: tuple[Expr, Expr, FileFacts]) -> list[Any]:
    return state.meaning(*site)


def _linked(state: State, place: tuple[Site, FileFacts]) -> list[Any]:
    site, facts = place
    links = [(link.role, link.target, link.score, link.via) for link in state.linker.link([site], facts)]
    return [state.meaning(site[1], site[2], facts), links]


def _overridden(state: State, member: Definition) -> list[Definition]:
    return state.hierarchy.overridden(member)


def _parameters(state: State, function: Definition) -> list[Any]:
    return [state.resolver.calls.parameter(function, position) for position in range(len(function.parameters))]


def _imported(state: State, facts: FileFacts) -> list[tuple[str, int]]:
    return list(state.linker.imported_files(facts).items())


def _bound_to(state: State, name_in_scope: tuple[Definition, str]) -> list[Any]:
    return [state.resolver.scopes.declared(*name_in_scope, space) for space in (VALUES, TYPES, CALLS, ALL_SPACES)]


def _members_of_parts(state: State, name_in_class: tuple[Definition, str]) -> list[str]:
    return [state.key_of(d) for d in state.resolver.classes.declared(*name_in_class) if not d.flags & PARTIAL]


def _decisive_imports(state: State, facts: FileFacts) -> list[tuple[str, str]]:
    """What counts of imports besides the names that they bind: all includes, and those that a build leaves out."""
    is_built, are_includes = state.resolver.rules[facts.language].is_import_built, family_of(facts) == "cfamily"
    return [(site[1], site[3]) for site in facts.imports if are_includes or not is_built(site, facts)]


def _layout(state: State, definition: Definition) -> list[Any]:
    """What depends on order or on length: the fields of a record, and which parts of a class come first."""
    resolver = state.resolver
    first, *others = resolver.classes.parts(definition)
    leading = [state.key_of(part) for part in (first, *others) if part is first or part.bases or part.wildcards]
    if resolver.rules[definition.file.language].dynamic:
        return leading
    fields = [d for d in state.outline_of(definition.file).inner[definition] if d.kind in VARIABLE_KINDS]
    return [*leading, *[d.name for d in fields if not exposure.goes_by_name(resolver, d, None)]]
