"""Which files a file loads, and which of them it may take anything from without naming it."""

from __future__ import annotations

from lodemap.resolve.links import Linker
from lodemap.resolve.sites import all_sites
from lodemap.resolve.values import UNKNOWN, Module, alternatives
from lodemap.syntax.expressions import MEMBER, NAME, TYPE_MEMBER, VALUE_NAMES, Expr, name_in
from lodemap.syntax.facts import FileFacts
from lodemap.syntax.fields import AT, IDENTIFIER, IMPORT_SCOPE, OP, RECEIVER, WRITTEN_MODULE
from lodemap.syntax.keys import aliases, last_word
from lodemap.unused.reachability import EXPORTS, FILE, Key
from lodemap.unused.shapes import holder_of


def imports_of(linker: Linker, path: str) -> tuple[list[tuple[Key, Key]], list[str]]:
    """For `Graph.kept_results`: each file or its exports with their user, and the last words of unfound modules."""
    resolver = linker.resolver
    facts = resolver.facts(path)
    modules = resolver.rules[facts.language].modules
    bound = aliases(facts)
    named_places = {named[AT] for _, named in bound}
    wildcards = {named[AT] for each in facts.definitions[facts.exports].wildcards if (named := name_in(each))}
    uses: set[tuple[Key, Key]] = set()
    unfound = set()
    for site in facts.imports:
        imported = modules.imported_files(site, facts)
        uses.update(((each, FILE), (path, FILE)) for each in imported)
        if site[AT] in wildcards or (not site[IDENTIFIER] and holder_of(facts, site[AT]) == (path, EXPORTS)):
            uses.update(((each, EXPORTS), (path, EXPORTS)) for each in imported)
        elif not site[IDENTIFIER] and site[AT] not in named_places:  # as in `lazy(() => import("./page"))`
            uses.update(((each, EXPORTS), (path, FILE)) for each in imported)
        scope = facts.definitions[site[IMPORT_SCOPE]]
        if not imported and resolver.namespaces.module(site[WRITTEN_MODULE], scope) is UNKNOWN:
            unfound.add(last_word(site[WRITTEN_MODULE]))
    for read in _whole_reads(facts, {name for name, _ in bound}):
        for value in alternatives(resolver.evaluate(read, facts)):
            if isinstance(value, Module) and not value.scope.index:
                uses.add(((value.scope.file.path, EXPORTS), holder_of(facts, read[AT])))
    return sorted(uses), sorted(unfound)


def _whole_reads(facts: FileFacts, imported: set[str]) -> list[Expr]:
    """The reads of what these names lead to, other than to take one member."""
    sites = [named for _, named, _ in all_sites(facts)]
    receivers = (name_in(named[RECEIVER]) for named in sites if named[OP] in (MEMBER, TYPE_MEMBER))
    before_a_dot = {named[AT] for named in receivers if named}
    reads = (use for use in facts.uses if use[OP] in VALUE_NAMES and use[AT] not in before_a_dot)
    return [read for read in reads if _first_name(read) in imported]


def _first_name(read: Expr) -> str:
    while read[OP] == MEMBER:
        read = read[RECEIVER]
    return str(read[IDENTIFIER]) if read[OP] == NAME else ""
