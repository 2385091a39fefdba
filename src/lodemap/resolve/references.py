"""Finds where a definition may be named, so that only those sites need resolving."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from lodemap.catalogue import LANGUAGES
from lodemap.resolve.aliases import Spellings, spellings
from lodemap.resolve.hierarchy import Hierarchy
from lodemap.resolve.implementing import generated_from
from lodemap.resolve.joining import key_users
from lodemap.resolve.memo import remembered
from lodemap.syntax.facts import CLASS_KINDS, Definition, FileFacts

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver
    from lodemap.resolve.targets import Targets


class SiteFinder:
    def __init__(self, resolver: Resolver, targets: Targets) -> None:
        self.resolver = resolver
        self.targets = targets
        self.memo = resolver.memo

    def same_symbol(self, definition: Definition) -> set[Definition]:
        """The targets that count as this definition. To construct a class is to call its constructor."""
        resolver = self.resolver
        wanted = {*self.targets.declarations(definition), *generated_from(resolver, definition)}
        if (held := self.targets.held_by(definition)) and held.name == definition.name:
            wanted.add(held)
        if definition.kind in CLASS_KINDS:
            first = resolver.classes.parts(definition)[0]
            own = [d for d in resolver.calls.constructors(first) if resolver.classes.owner(d) is first]
            wanted.update(own if resolver.rules[definition.file.language].callees.links_to_constructors else ())
            for name in (
                resolver.rules[definition.file.language].members.call_members if definition.kind == "object" else ()
            ):
                wanted.update(resolver.classes.members(first, name))
        elif (
            definition.kind == "constructor"
            and not resolver.rules[definition.file.language].callees.links_to_constructors
        ):
            owner = resolver.classes.owner(definition)
            heirs = [owner, *Hierarchy(resolver).descendants(owner)] if owner else []
            wanted.update(heir for heir in heirs if definition in resolver.calls.constructors(heir))
        return wanted

    def files_and_names(self, wanted: Collection[Definition], infers: bool = True) -> Iterator[tuple[FileFacts, str]]:
        """Each file with a site that may name one of these, and the name there."""
        return ((self.resolver.facts(path), name) for path, name in self.paths_and_names(wanted, infers))

    def paths_and_names(self, wanted: Collection[Definition], infers: bool = True) -> Iterator[tuple[str, str]]:
        """As `files_and_names`, but most of those files are not decoded."""
        by_family: dict[str, list[Definition]] = {}
        for definition in wanted:
            by_family.setdefault(LANGUAGES[definition.file.language].family, []).append(definition)
        for family in sorted(by_family):
            yield from self._paths_and_names_in_family(by_family[family], infers)

    def _paths_and_names_in_family(self, wanted: Collection[Definition], infers: bool) -> Iterator[tuple[str, str]]:
        resolver, sources = self.resolver, self.resolver.sources
        rules = resolver.rules[next(iter(wanted)).file.language]
        names, importers = self.spellings_of(wanted, rules.family)
        for name in filter(None, names):
            yield from ((path, name) for path in self._paths_using(name, rules.family))
        yield from ((file.path, name) for file in importers for name in rules.modules.unnamed_exports)
        yield from ((file.path, name) for file, name in key_users(resolver, wanted, names, infers))
        for name in self._compiled_names(wanted):  # a compiler also links across language families
            yield from ((path, name) for path in sources.files_with(name))

    @remembered
    def _paths_using(self, name: str, family: str) -> list[str]:
        resolver, languages = self.resolver, self.resolver.sources.languages
        return [
            path
            for path in resolver.sources.files_with(name)
            if (language := languages.get(path))
            and (LANGUAGES[language].family == family or resolver.of_family([path], family))
        ]

    def _compiled_names(self, wanted: Collection[Definition]) -> list[str]:
        return self.resolver.compiled.other_names(wanted) if self.resolver.compiled else []

    def spellings_of(self, wanted: Collection[Definition], family: str) -> Spellings:
        resolver = self.resolver
        rules = resolver.rules[family]
        own = [
            (name, d.file)
            for d in wanted
            for name in (*rules.members.names_at_sites(d), *rules.frameworks.other_names(d))
        ]
        owners = [
            resolver.classes.owner(d) for d in wanted if d.kind == "constructor" or d.name in rules.members.call_members
        ]
        own.sort(key=lambda pair: (pair[0], pair[1].path))
        return spellings(resolver, own, {*wanted, *filter(None, owners)}, True) if own else Spellings([], [])
