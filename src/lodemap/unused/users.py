"""Finds the code that uses a definition. The cheapest evidence comes first, since one user is often enough."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from lodemap.catalogue import conventions_of
from lodemap.files.roles import is_production
from lodemap.graph.records import is_open
from lodemap.resolve.links import Linker
from lodemap.resolve.monikers import qualified_name
from lodemap.resolve.roles import Role
from lodemap.resolve.sites import SURE, Link, Site
from lodemap.syntax.expressions import MEMBER, TYPE_MEMBER
from lodemap.syntax.facts import ABSTRACT, BODILESS, CLASS_KINDS, EXPORTED, EXTENSION, STATIC, Definition, FileFacts
from lodemap.syntax.fields import AT, IDENTIFIER, OP
from lodemap.syntax.keys import DEFINES
from lodemap.unused.reachability import EXPORTS, OUTSIDE, Key, Place
from lodemap.unused.shapes import holder_of, is_module_private, key_of, labelling_places, members_of, sites_by_name

_FREE_MEMBERS: Final = CLASS_KINDS | {"variant"}  # code can use these without naming what holds them
_MOST_NAMESAKES: Final = 12  # files that define a method of one name; with more, any use of the name keeps them all


class Users:
    def __init__(self, linker: Linker, definition: Definition) -> None:
        self._linker, self._definition = linker, definition
        self._resolver = linker.resolver
        self._is_dynamic = linker.resolver.rules[definition.file.language].guesses.dynamic
        # Any call of such a method's name may land in it, through duck typing or a mixin.
        self._goes_by_name = definition.kind == "method" and self._is_dynamic
        self.leftovers: list[Place] = []  # the imports, exports and labels among the sites gone through so far

    def __iter__(self) -> Iterator[Key]:
        """Recursion is no use, but a site of its name that proof can't bind may be one."""
        definition = self._definition
        if self._is_named_by_a_test() or self._has_a_common_name():
            yield OUTSIDE
            return
        symbol = self._linker.site_finder.same_symbol(definition)
        using: set[FileFacts] = set()
        imports: list[tuple[FileFacts, Site]] = []
        for file, site in self._sites(symbol):
            if site[0] == Role.IMPORT:
                imports.append((file, site))
            elif not self._is_its_own(file, site[1][AT]) and self._may_mean(file, site, symbol):
                at = site[1][AT]
                is_label = file is definition.file and at in labelling_places(file)
                if is_label or holder_of(file, at)[1] == EXPORTS:
                    self.leftovers.append((file.path, file.line_of(at)))
                if not is_label:
                    using.add(file)
                    yield self._user_at(file, at)
        for file, site in imports:
            if self._may_mean(file, site, symbol):
                self.leftovers.append((file.path, file.line_of(site[1][AT])))
                # An import that nothing in its file seems to need is there for a reason, unless it only hands on.
                if file not in using or holder_of(file, site[1][AT])[1] == EXPORTS:
                    yield self._user_at(file, site[1][AT])
        if definition.kind in CLASS_KINDS:
            for member in members_of(definition):
                if definition.kind == "trait" and self._is_dynamic:  # a framework may mix it in unasked
                    yield from Users(self._linker, member)
                elif definition.kind == "object" or member.flags & (STATIC | EXTENSION) or member.kind in _FREE_MEMBERS:
                    yield from Users(self._linker, member).proven_outside(definition)

    def proven_outside(self, holder: Definition) -> Iterator[Key]:
        """The users whose links are sure, and that are no part of `holder`."""
        symbol = self._linker.site_finder.same_symbol(self._definition)
        around = Users(self._linker, holder)
        for file, name in self._files_and_names(symbol):
            for site, score in self._linked_to(symbol, file, name):
                if score >= SURE and not around._is_its_own(file, site[1][AT]):
                    yield self._user_at(file, site[1][AT])

    def _linked_to(self, symbol: set[Definition], file: FileFacts, name: str) -> list[tuple[Site, float]]:
        """A file's sites of one name are linked once, since each of many classes may have a member of that name."""
        table = self._resolver.memo.keep((_sites_by_target, file, name), _sites_by_target, self._linker, file, name)
        return sorted((each for target in symbol for each in table.get(target, ())), key=lambda each: each[0][1][AT])

    def _is_named_by_a_test(self) -> bool:
        """A name that one file defines and a test has at a site hardly needs that test linked."""
        sources, name = self._resolver.sources, self._definition.name
        if is_module_private(self._definition):
            return False
        if not self._goes_by_name and len(sources.files_with(DEFINES + name)) != 1:
            return False
        return any(not is_production(path) and path in sources.languages for path in sources.files_with(name))

    def _has_a_common_name(self) -> bool:
        """Telling many methods of one name apart would link each of their calls once for each of them."""
        sources, name = self._resolver.sources, self._definition.name
        is_common = self._definition.kind == "method" and len(sources.files_with(DEFINES + name)) > _MOST_NAMESAKES
        return is_common and sources.has_key(name)

    def _sites(self, symbol: set[Definition]) -> Iterator[tuple[FileFacts, Site]]:
        """All those of its name, and those of another spelling that are linked to it."""
        for file, name in self._files_and_names(symbol):
            if name == self._definition.name:
                yield from ((file, site) for site in sites_by_name(file).get(name, ()))
            else:
                yield from ((file, site) for site, _ in self._linked_to(symbol, file, name))

    def _files_and_names(self, symbol: set[Definition]) -> Iterator[tuple[FileFacts, str]]:
        """Of the sites that may name it: first its own file."""
        own, name = self._definition.file, self._definition.name
        yield own, name
        if is_module_private(self._definition) and not self._definition.flags & EXPORTED and not self._is_a_typedef():
            return
        for path, spelt in self._linker.site_finder.paths_and_names(symbol):
            if (path, spelt) != (own.path, name):
                yield self._resolver.facts(path), spelt

    def _is_a_typedef(self) -> bool:
        """Where types are written in comments, other files can name one that is not exported."""
        definition = self._definition
        return definition.kind == "type" and not conventions_of(definition.file.path).compiler_counts_arguments

    def _is_its_own(self, file: FileFacts, at: int) -> bool:
        """Whether a position is inside the definition, or inside a method of it that is declared elsewhere."""
        definition = self._definition
        if file is definition.file and definition.start <= at < definition.end:
            return True
        if definition.kind not in CLASS_KINDS and definition.kind != "type":
            return False
        holder = file.definitions[max(holder_of(file, at)[1], 0)]
        return detached_owner(self._linker, holder) == key_of(definition)

    def _may_mean(self, file: FileFacts, site: Site, symbol: set[Definition]) -> bool:
        definition, named = self._definition, site[1]
        if named[IDENTIFIER] != definition.name:
            return True
        is_member = named[OP] in (MEMBER, TYPE_MEMBER)
        # In a component's markup, a name may mean a property or the constant that hides it.
        if file is definition.file and conventions_of(file.path).file_is_component and not is_member:
            return True
        is_sealed = is_module_private(definition)
        # A plugin's function is called on a module that was loaded at run time.
        if self._goes_by_name or (self._is_dynamic and is_member and definition.kind == "function" and not is_sealed):
            return True
        return any(
            link.target in symbol
            or (is_open(link) and not (is_sealed and is_member))
            or (definition.kind == "method" and is_member and self._may_land_in_it(link))
            or (link.target is not None and self._is_twin(link.target))
            for link in self._linker.first_pass().link([site], file)
        )

    def _may_land_in_it(self, link: Link) -> bool:
        """A call through an interface, the project's or a library's, may run any method of that name."""
        return link.target is None or bool(link.target.flags & (BODILESS | ABSTRACT))

    def _is_twin(self, target: Definition) -> bool:
        """An overload, or the same method or class for another platform. Links may have chosen the wrong one."""
        definition = self._definition
        if definition.kind in CLASS_KINDS:
            may_be = target.kind in CLASS_KINDS and _namespace_of(target) == _namespace_of(definition) is not None
        else:
            may_be = definition.kind == "method"
        return may_be and qualified_name(target) == qualified_name(definition)

    @staticmethod
    def _user_at(file: FileFacts, at: int) -> Key:
        return holder_of(file, at) if is_production(file.path) else OUTSIDE


def _sites_by_target(linker: Linker, file: FileFacts, name: str) -> dict[Definition | None, list[tuple[Site, float]]]:
    table: dict[Definition | None, list[tuple[Site, float]]] = {}
    for site in sites_by_name(file).get(name, ()):
        for link in linker.link([site], file):
            table.setdefault(link.target, []).append((site, link.score))
    return table


def _namespace_of(definition: Definition) -> str | None:
    return next((scope.shared for scope in definition.outwards() if scope.shared), None)


def detached_owner(linker: Linker, definition: Definition) -> Key | None:
    """The type of a method that is declared at the top of a file, away from that type."""
    if definition.receiver is None or definition.parent or definition.kind != "method" or definition.flags & EXTENSION:
        return None
    owner = linker.resolver.classes.owner(definition)
    return key_of(owner) if owner else None


def all_users(linker: Linker, definition: Definition) -> tuple[list[Key], list[Place]]:
    """And what must be removed with it. After a user that is surely in use, the others make no difference."""
    users = Users(linker, definition)
    found = set()
    for user in users:
        found.add(user)
        if user == OUTSIDE:
            break
    return sorted(found), sorted(set(users.leftovers))
