"""Sites that name something which is gone: a definition, a member, an export, a file, or what provides a key."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import Final

from lodemap.catalogue import conventions_of
from lodemap.checking.comparison import Breakage, Comparison
from lodemap.frameworks.calls import written
from lodemap.resolve.links import Linker
from lodemap.resolve.monikers import enclosing, module_parts, moniker, owner_of, qualified_name
from lodemap.resolve.resolver import Resolver
from lodemap.resolve.sites import Link, Site, all_sites
from lodemap.resolve.values import ALL_SPACES, Class, Instance, Module, Namespace, Value, alternatives
from lodemap.syntax.expressions import CALL, FILLED, IMPORT, MEMBER, NAME, TYPE_MEMBER, TYPE_NAME, Expr
from lodemap.syntax.facts import FUNCTION_KINDS, OVERRIDE, STATIC, Definition, FileFacts
from lodemap.syntax.fields import (
    AT,
    DOMAIN,
    IDENTIFIER,
    IMPORT_SCOPE,
    NORMAL_KEY,
    OP,
    RECEIVER,
    SCOPE,
    WRITTEN_MODULE,
)
from lodemap.syntax.joins import is_key_use

_PROVEN: Final = 0.9  # a link that scores less may have meant something else all along


def sites_of_what_is_gone(change: Comparison) -> Iterator[Breakage]:
    successors = {each.old: each.new for each in change.changes if each.old and each.new}
    for file, site, was in sites_and_former_targets(change, change.before, _suspects(change)):
        is_proven, now = _is_broken(change, file, site, was), successors.get(was)
        if is_proven or _is_left_to_a_library(change, file, site, was):
            yield Breakage(file, site[1][AT], _why(change, was, now), was, now, is_proven)


def sites_and_former_targets(
    change: Comparison, before: Linker, paths_and_names: set[tuple[str, str]]
) -> Iterator[tuple[FileFacts, Site, Definition]]:
    """Each of those sites that is still there, and what it was proven to mean."""
    for path, name in sorted(paths_and_names):
        if (now := change.file_now(path)) is None:
            continue
        identity = partial(_identity_by_text, change) if path in change.earlier else _identity_by_place
        sites = [(identity(now, site[1]), site) for site in _sites(now, name) if not _is_bound(site[1], now)]
        earlier, wanted = before.resolver.facts(path), {each for each, _ in sites}
        meant = {
            each: target
            for site in (_sites(earlier, name) if sites else ())
            if (each := identity(earlier, site[1])) in wanted and (target := _meaning(before, earlier, site))
        }
        yield from ((now, site, meant[each]) for each, site in sites if each in meant)


def _suspects(change: Comparison) -> set[tuple[str, str]]:
    """The path and the name of the sites that may have lost their meaning."""
    finder, sources = change.before.site_finder, change.before.resolver.sources
    lost = [c.old for c in change.changes if c.old and (c.new is None or moniker(c.old) != moniker(c.new))]
    suspects = {place for each in lost for place in finder.paths_and_names(finder.same_symbol(each), infers=False)}
    for old, new in change.pairs:
        for name in _exported(old.facts) - (_exported(new.facts) if new else set()) if old else ():
            suspects.update((path, name) for path in sources.files_with(name) if path in sources.languages)
    if files := {each.file.path for each in lost if not each.index}:
        for facts in map(sources.facts, _files_that_may_import(change, files)):
            if not files.isdisjoint(change.before.imported_files(facts)):
                suspects.update((facts.path, site[IDENTIFIER]) for site in facts.imports)
    return suspects


def _files_that_may_import(change: Comparison, files: set[str]) -> Iterator[str]:
    """An import spells the name of the file or of its package. To read every file is quicker than to decode it."""
    words = {
        word for path in files for word in module_parts(path)[-2 if conventions_of(path).folder_is_package else -1 :]
    }
    spelt = [word.encode(errors="replace") for word in words]
    for path in change.before.resolver.sources.languages:
        text = change.earlier[path].source if path in change.earlier else change.snapshot.exact_source(path) or b""
        if any(word in text for word in spelt):
            yield path


def _exported(facts: FileFacts) -> set[str]:
    return set(facts.definitions[facts.exports].names or ())


def _sites(file: FileFacts, name: str) -> list[Site]:
    return all_sites(file, name)


def _meaning(before: Linker, file: FileFacts, site: Site) -> Definition | None:
    """What a site was proven to mean. Of a route's name and its view, the name is what the site spells."""
    links = (link for link in before.link([site], file) if link.target and link.score >= _PROVEN)
    link = min(links, key=_is_spelt_otherwise, default=None)
    return link.target if link else None


def _is_spelt_otherwise(link: Link) -> bool:
    return link.target is None or link.target.name != link.name


def _identity_by_place(_: FileFacts, named: Expr) -> object:
    return named[AT], _form(named)


def _identity_by_text(change: Comparison, file: FileFacts, named: Expr) -> object:
    """In a file that was edited, positions have moved, so a site is known by how it is written and what holds it."""
    if named[OP] == IMPORT:
        return named[WRITTEN_MODULE]
    holder = enclosing(file, named[AT])
    place = None if holder in change.without_namesake else qualified_name(holder) if holder.index else ""
    return place, written(named), _form(named)


def _form(named: Expr) -> object:
    if is_key_use(named):
        return named[RECEIVER][DOMAIN], named[RECEIVER][NORMAL_KEY]
    return named[OP], named[OP] == MEMBER and named[RECEIVER][OP]


def _is_broken(change: Comparison, file: FileFacts, site: Site, was: Definition) -> bool:
    named, resolver = site[1], change.after.resolver
    links = change.after.link([site], file)
    if any(link.target or link.via == "local" for link in links):
        return False
    if is_key_use(named):  # one tag may ask for a template or a class, and needs only one
        rivals = [each for each in _sites(file, named[IDENTIFIER]) if each[1][AT] == named[AT] and is_key_use(each[1])]
        is_provided = any(link.target for link in change.after.link(rivals, file))
        return not is_provided and resolver.domain(named[RECEIVER][DOMAIN]).is_broken_without(was, file)
    if named[OP] == MEMBER and _may_be_absent(change, named, file):
        return False
    if not links:  # a key of a literal, whose type has lost that member
        return not change.namesakes_now(was) and bool(was.outer and change.namesakes_now(was.outer))
    if named[OP] == IMPORT:
        module = resolver.namespaces.module(named[WRITTEN_MODULE], file.definitions[named[IMPORT_SCOPE]])
        if isinstance(module, (Module, Namespace)):
            return bool(named[IDENTIFIER]) and _lacks(change, module, named, file, was)
        return was.file.path not in change.snapshot.languages
    if named[OP] in (MEMBER, TYPE_MEMBER):
        receivers = alternatives(resolver.evaluate(named[RECEIVER], file))
        return bool(receivers) and all(_lacks(change, each, named, file, was) for each in receivers)
    owner = change.before.resolver.classes.owner(was)
    implicit = map(Instance, change.namesakes_now(owner) if owner else ())
    return _is_unbound(change, named, file) and all(_lacks(change, each, named, file, was) for each in implicit)


def _is_left_to_a_library(change: Comparison, file: FileFacts, site: Site, was: Definition) -> bool:
    """The member is gone, and did not say that it overrode one."""
    if was.flags & OVERRIDE or not change.before.resolver.classes.owner(was) or is_key_use(site[1]):
        return False
    links = change.after.link([site], file)
    return bool(links) and all(link.via == "external" for link in links) and not _may_be_absent(change, site[1], file)


def _may_be_absent(change: Comparison, named: Expr, file: FileFacts) -> bool:
    """The code around it asks for the member by name, as with `hasattr`, or only lists it."""
    holder, lookups = enclosing(file, named[AT]), "|".join(conventions_of(file.path).lookups_by_name)
    text = (change.snapshot.source(file.path) or b"")[holder.start : holder.end]
    asks = rf"""\b(?:{lookups})\([^()]*["':]{re.escape(named[IDENTIFIER])}\b"""
    return holder.name == "__slots__" or bool(lookups and re.search(asks.encode(), text))


def _lacks(change: Comparison, receiver: Value, named: Expr, file: FileFacts, was: Definition) -> bool:
    members = change.after.resolver.members
    found = members.lookup(receiver, named[IDENTIFIER], ALL_SPACES, file)
    instance = receiver.instance if isinstance(receiver, Class) else receiver
    for catch_all in conventions_of(was.file.path).catch_all_members:
        if (own := members.lookup(instance, catch_all, ALL_SPACES)) and own.definitions:
            return False
    if found is None:
        return True
    if found.definitions or found.via != "external" or not isinstance(instance, Instance):
        return False
    # A library's base may have any member, but none of the fields that a project declares on its models.
    is_model_field = was.kind == "field" and was.value is not None and was.value[OP] == CALL and was.flags & STATIC
    is_setting_up = _form(named) == (MEMBER, FILLED) and was.kind != "field"  # as a test overrides a setting
    return bool(is_model_field) or (_bases_lack(change.after.resolver, instance.definition, was) and not is_setting_up)


def _bases_lack(resolver: Resolver, owner: Definition, member: Definition) -> bool:
    """Whether the ancestors of a class that are outside the project are known not to supply a member."""
    ancestors = resolver.classes.ancestors(owner)
    outside = [each for each in ancestors if not isinstance(each, Instance) or each.definition.file.is_stub]
    if conventions_of(member.file.path).interfaces_are_implicit:  # `type Size int` takes no methods from `int`
        return not outside and len(ancestors) == 1 and member.kind in FUNCTION_KINDS
    rules = resolver.rules[member.file.language]
    return bool(outside) and (rules.frameworks.bases_lack(outside, member) or rules.members.bases_lack(outside, member))


def _is_bound(named: Expr, file: FileFacts) -> bool:
    """Whether its own file gives a bare name a meaning. A name that an import binds is reported at that import."""
    if named[OP] not in (NAME, TYPE_NAME):
        return False
    # A struct has a field with the name of each type that it embeds.
    scopes = (each for each in file.definitions[named[SCOPE]].outwards() if named[OP] == NAME or each.kind != "struct")
    return any(named[IDENTIFIER] in (scope.names or ()) for scope in scopes)


def _is_unbound(change: Comparison, named: Expr, file: FileFacts) -> bool:
    resolver = change.after.resolver
    if resolver.resolve(named, file, ALL_SPACES).definitions:  # now the language's own
        return False
    earlier = change.earlier.get(file.path)
    return earlier is None or _wildcards(file) <= _wildcards(earlier.facts)


def _wildcards(file: FileFacts) -> int:
    return sum(len(definition.wildcards) for definition in file.definitions)


def _why(change: Comparison, was: Definition, now: Definition | None) -> str:
    name = f"`{qualified_name(was)}`"
    if now is not None and (now.name != was.name or not was.index):
        return f"{name} is now `{qualified_name(now)}`"
    if now is not None and now.file.path != was.file.path:
        return f"{name} has moved to {now.file.path}"
    is_kept = was.index and owner_of(was) is None and change.namesakes_now(was)
    return f"{name} is no longer exported there" if is_kept else f"{name} is gone"
