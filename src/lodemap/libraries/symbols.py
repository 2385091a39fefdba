"""Finds the library's definitions that a user means. Libraries are not searched: a name is followed into them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from posixpath import dirname
from typing import Final

from lodemap.catalogue import CODE, LANGUAGES, language_of
from lodemap.libraries.linking import LibraryLinker
from lodemap.resolve.barrels import exports_of
from lodemap.resolve.classes import own_members
from lodemap.resolve.declarations import DeclaringSources
from lodemap.resolve.monikers import declared_parts, is_visible, name_parts
from lodemap.resolve.resolver import Resolver
from lodemap.resolve.roles import Role
from lodemap.resolve.sites import SURE, Site, call_sites, read_sites
from lodemap.resolve.symbols import at_line_in, by_moniker_in, find_symbols, place_in, split_name
from lodemap.resolve.types import instance_of
from lodemap.resolve.values import CALLS, TYPES, VALUES, Class, Found, Instance, Module, Namespace, Value, alternatives
from lodemap.syntax.facts import BODILESS, CLASS_KINDS, FUNCTION_KINDS, Definition, FileFacts
from lodemap.syntax.fields import IDENTIFIER, WRITTEN_MODULE

_MOST_FOLDERS: Final = 60  # of those that use a name, only so many are asked what they mean by it


def library_file(resolver: Resolver, path: str) -> FileFacts | None:
    """The facts of an installed file, given its path as answers show it."""
    language = language_of(path) if "/" in path else None
    found = language and resolver.rules[language.family].packages.file(path)
    return resolver.facts(found) if found and found not in resolver.sources.languages else None


def package_of(resolver: Resolver, file: FileFacts) -> str:
    return resolver.rules[file.language].packages.package_of(file.path)


class LibrarySymbols:
    def __init__(self, linker: LibraryLinker, project: DeclaringSources) -> None:
        self.project = project
        self.linker = linker
        self.resolver = linker.resolver

    def find(self, text: str) -> list[list[Definition]]:
        """Each symbol that the text may mean, as its declarations with the primary one first."""
        if found := self._by_path(text):
            return self._grouped(found)
        parts = split_name(text)
        if not parts:
            return []
        groups = self._grouped(self._from_a_module(text, parts) or self._from_a_use(parts))
        self.linker.site_finder.public_names.update((d, parts[-1]) for group in groups for d in group)
        return groups

    def passed_on_by(self, module: Definition) -> list[Definition]:
        """The public definitions that a module takes from other files of its package, as an entry point does."""
        package = package_of(self.resolver, module.file)
        found = (d for name in self._public_names(module, set()) for d in self._below(Module(module), [name])[:1])
        others = [d for d in dict.fromkeys(found) if d.index and d.file is not module.file]
        own = {file for file in {d.file for d in others} if package_of(self.resolver, file) == package}
        return sorted((d for d in others if d.file in own), key=lambda d: (d.file.path, d.at))

    def _public_names(self, module: Definition, seen: set[Definition]) -> Iterator[str]:
        seen.add(module)
        exports = exports_of(module)
        yield from (name for name in exports.names or () if name[:1] not in ("", "_"))
        for wildcard in exports.wildcards:
            origin = self.resolver.namespaces.origin(wildcard, module.file)
            if isinstance(origin, Module) and origin.scope not in seen:
                yield from self._public_names(origin.scope, seen)

    def _by_path(self, text: str) -> list[Definition]:
        path, line = place_in(text) or (text.partition("#")[0], 0)
        file = library_file(self.resolver, path)
        if file is None:
            return []
        if line:
            return at_line_in(file, line)
        return by_moniker_in(file, text.partition("#")[2]) if "#" in text else [file.definitions[0]]

    def _from_a_module(self, text: str, parts: list[str]) -> list[Definition]:
        """For a name that starts with its package's."""
        found: list[Definition] = []
        for user in self._users():
            packages = self.resolver.rules[user.language].packages
            for module, rest in _readings(text, parts):
                value = packages.module_named(module, user)
                if value is not None and (meant := self._below(value, rest)):
                    found += meant
                    break
        return found

    def _users(self) -> Iterator[FileFacts]:
        """One file for each place that libraries are installed for, such as each package of a monorepo."""
        first: dict[tuple[str, str], str] = {}
        for path, language in self.resolver.sources.languages.items():
            if LANGUAGES[language].purpose == CODE:
                first.setdefault((LANGUAGES[language].family, _part_of(path)), path)
        served = (
            path for (family, _), path in first.items() if self.resolver.rules[family].packages.serves(dirname(path))
        )
        # Only their paths matter, so they are not decoded.
        return (FileFacts(path, self.resolver.sources.languages[path]) for path in islice(served, _MOST_FOLDERS))

    def _from_a_use(self, parts: list[str]) -> list[Definition]:
        """For a name that starts with one that the project uses, or with one of the project's own classes."""
        head, *rest = parts
        owners = [group[0] for group in find_symbols(self.project, ".".join(parts[:-1]))] if rest else []
        if inherited := [d for each in owners if each.kind in CLASS_KINDS for d in self._within(each, rest[-1:])]:
            return inherited
        if found := [d for used in self._used_as(head) for d in self._within(used, rest)]:
            return found
        # The project may use a member without ever naming its class.
        return [d for d in (self._used_as(parts[-1]) if rest else ()) if self._is_qualified_by(d, parts[:-1])]

    def _is_qualified_by(self, definition: Definition, qualifiers: Sequence[str]) -> bool:
        words = {*split_name(definition.file.path.replace("@", "/").replace("-", "/")), *name_parts(definition)}
        return all(set(split_name(each.replace("@", "/").replace("-", "/"))) <= words for each in qualifiers)

    def _used_as(self, name: str) -> list[Definition]:
        """The libraries' definitions that the project's sites of a name lead to."""
        sources = self.resolver.sources
        by_folder = {dirname(path): path for path in sources.files_with(name) if path in sources.languages}
        targets: list[Definition] = []
        followed: set[tuple[str, str]] = set()  # a module is taken to be the same throughout one part of a project
        for file in map(self.resolver.facts, islice(by_folder.values(), _MOST_FOLDERS)):
            sites: list[Site] = []
            if imports := {(_part_of(file.path), s[WRITTEN_MODULE]): s for s in file.imports if s[IDENTIFIER] == name}:
                sites = [(Role.IMPORT, site, site) for key, site in imports.items() if key not in followed]
                followed.update(imports)
            links = self.linker.link(sites if imports else call_sites(file, name) + read_sites(file, name), file)
            targets += [k.target for k in links if k.target and k.target.file.is_library and k.score >= SURE]
        return list(dict.fromkeys(targets))

    def _within(self, definition: Definition, names: Sequence[str]) -> list[Definition]:
        if not names:
            return [definition]
        return self._below(
            self.resolver.definition_value(definition) if definition.index else Module(definition), names
        )

    def _below(self, value: Value, names: Sequence[str]) -> list[Definition]:
        if not names:
            return [value.scope] if isinstance(value, Module) else []
        found = next(filter(None, (self._member(each, names[0], not names[1:]) for each in alternatives(value))), None)
        if found is None:
            return []
        if names[1:]:
            return self._below(self.resolver.value_of(found), names[1:])
        return [d for d in found.definitions if d.file.is_library]

    def _member(self, value: Value, name: str, is_last: bool) -> Found | None:
        made = instance_of(value)
        if is_last and isinstance(made, Instance) and (own := self.resolver.classes.members(made.definition, name)):
            return Found(tuple(own), "type")  # so no base need be opened
        sides = [value.instance, value] if isinstance(value, Class) else [value]
        lookup = self.resolver.members.lookup
        results = filter(None, (lookup(side, name, space) for space in (TYPES, CALLS, VALUES) for side in sides))
        known = [each for each in results if each.definitions or isinstance(each.value, Namespace | Module)]
        if is_last and known:  # one name may be a type and a value
            return Found(tuple([d for each in known for d in each.definitions]), "type")
        return known[0] if known else None

    def _grouped(self, definitions: Iterable[Definition]) -> list[list[Definition]]:
        targets = self.linker.targets
        groups: dict[Definition, list[Definition]] = {}
        grouped: set[Definition] = set()
        for definition in definitions:
            if definition not in grouped:
                primary = targets.body_of(definition)
                same = (primary, *targets.declarations(primary), definition, *self._other_signatures(primary))
                declarations = [d for d in same if not d.file.is_stub]
                group = groups[primary] = list(dict.fromkeys([*self._implementation(primary), *declarations]))
                grouped.update(group)
        return list(groups.values())

    def _other_signatures(self, function: Definition) -> list[Definition]:
        """Where a language has no overloads, all of a scope's functions of one name are one."""
        if function.outer is None or self.resolver.rules[function.file.language].callees.overloads:
            return []
        return own_members(function.outer, function.name) if function.kind in FUNCTION_KINDS else []

    def _implementation(self, declared: Definition) -> list[Definition]:
        """The function with a body that a file of declarations describes."""
        packages = self.resolver.rules[declared.file.language].packages
        path = packages.implementation_of(declared.file.path) if declared.kind in FUNCTION_KINDS else None
        namesakes = self.resolver.facts(path).named(declared.name) if path else []
        same = [d for d in namesakes if is_visible(d) and declared_parts(d) == declared_parts(declared)]
        return [d for d in same if not d.flags & BODILESS][-1:]


def _part_of(path: str) -> str:
    """The two uppermost folders, which tell a monorepo's packages apart."""
    return "/".join(path.split("/")[:-1][:2])


def _readings(text: str, parts: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each way to take the start of a name for a module, shortest first, with the parts that are left."""
    end = 0
    for count, part in enumerate(parts, 1):
        end = text.index(part, end) + len(part)
        yield text[:end], parts[count:]
