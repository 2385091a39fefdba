"""Refuses a rename that would not leave the program's meaning as it is."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, chain
from posixpath import dirname
from typing import TYPE_CHECKING, NoReturn

from lodemap.errors import LodemapError
from lodemap.frameworks import loading
from lodemap.graph.earlier import Earlier
from lodemap.languages.spelling import goes_by_its_class, spelling_of
from lodemap.mentions.occurrences import is_member, parameter_holder
from lodemap.renaming.plan import Edit, Plan, edited, links_named
from lodemap.renaming.relatives import Relatives, place_of
from lodemap.resolve.links import Linker
from lodemap.resolve.resolver import Resolver
from lodemap.resolve.sites import SURE, Link, named_by
from lodemap.resolve.values import ALL_SPACES
from lodemap.syntax.expressions import NAME
from lodemap.syntax.facts import ALIAS, NAMESPACE_KINDS, Definition, FileFacts
from lodemap.syntax.fields import AT, IMPORT_SCOPE, OP
from lodemap.syntax.keys import DEFAULT_EXPORT

if TYPE_CHECKING:
    from lodemap.resolve.sources import Sources

Place = tuple[str, int]


def check_name(definition: Definition, new: str) -> None:
    old, language = definition.name, definition.file.language
    spelling = spelling_of(language)
    if not definition.index or definition.kind in NAMESPACE_KINDS:
        raise LodemapError("Files, modules, packages and namespaces can't be renamed.")
    if old == DEFAULT_EXPORT and not definition.parent and definition.file.exports:
        raise LodemapError("It has no name of its own, and goes by that of its file. Files can't be renamed.")
    if goes_by_its_class(definition):
        raise LodemapError("A constructor has no name of its own. Rename its class.")
    if not spelling.is_name(old):
        raise LodemapError(f"{old!r} is not a plain name, so it can't be renamed.")
    if not spelling.is_name(new) or new in spelling.reserved:
        raise LodemapError(f"{new!r} is not a valid name in {language}.")
    if new == old:
        raise LodemapError(f"It is already called {new}.")
    for name in (old, new):
        if re.fullmatch(spelling.fixed_names, name):
            raise LodemapError(f"The name {name} has a meaning of its own in {language}.")
    if objection := spelling.objection(old, new):
        raise LodemapError(f"{old} can't become {new}: {objection}.")


def check_collisions(plan: Plan, resolver: Resolver, relatives: Relatives) -> None:
    """The new name must be free wherever the old one is declared or imported."""
    for taken in _holders_of_new_name(plan, resolver, relatives):
        raise LodemapError(f"{plan.new} would collide with {taken}. Nothing was renamed.")
    for definition in plan.definitions:
        bindings = (definition.outer.names or {}).get(plan.old, ()) if definition.outer else ()
        renamed = {link.at for link in plan.links if link.file is definition.file}
        if any(kind == ALIAS and target[AT] not in renamed for kind, _, _, target in bindings):
            raise LodemapError(
                f"{definition.file.path} also imports something else as {plan.old}. Nothing was renamed."
            )


def _holders_of_new_name(plan: Plan, resolver: Resolver, relatives: Relatives) -> Iterator[str]:
    new = plan.new
    scopes = [link.file.definitions[link.site[IMPORT_SCOPE]] for link in plan.links if link.site in link.file.imports]
    scopes = [scope for scope in scopes if plan.old in (scope.names or ())]
    for definition in plan.definitions:
        outer = definition.outer
        assert outer is not None
        scopes += [outer, *filter(None, [parameter_holder(definition)])]
        if not is_member(definition):
            found = resolver.scopes.lookup(new, definition.at, outer, ALL_SPACES)
            yield from (place_of(other) for other in found.definitions if not other.file.is_stub)
            scopes += _other_files_of_package(resolver, outer, new)
        elif owner := resolver.classes.owner(definition):
            around = relatives.classes_around(owner)
            yield from (place_of(other) for each in around for other in resolver.classes.members(each, new))
    for scope in scopes:
        for holder in (scope, scope.file.definitions[scope.file.exports]) if not scope.index else (scope,):
            if new in (holder.names or ()):
                yield f"another {new} in {place_of(scope) if scope.index else scope.file.path}"


def _other_files_of_package(resolver: Resolver, scope: Definition, name: str) -> list[Definition]:
    """In Go, a file can't import a name that any file of its package declares."""
    files = resolver.files_with(name, resolver.rules[scope.file.language].family) if scope.shared else ()
    tops = [file.definitions[0] for file in files if dirname(file.path) == dirname(scope.file.path)]
    return [top for top in tops if top.shared == scope.shared]


class _Moves:
    """Where the offsets of one file come to lie."""

    def __init__(self, edits: list[Edit]) -> None:
        self._edits = edits
        self._names = [edit.at for edit in edits]
        self._growth = list(accumulate((len(edit.text) - (edit.end - edit.start) for edit in edits), initial=0))

    def __call__(self, at: int, is_variable: bool) -> int:
        index = bisect_left(self._names, at)
        if self._names[index : index + 1] == [at]:
            at = self._edits[index].start + self._edits[index].variable_at * is_variable
        return at + self._growth[index]

    def written(self) -> set[int]:
        """Where the words that edits write come to lie."""
        return {self(at, is_variable) for at in self._names for is_variable in (False, True)}


def check_meanings(plan: Plan, sources: Sources) -> None:
    """Resolves the project as it would be. Each use of either name must then mean what it means now."""
    later = {path: _facts_after(sources.facts(path), sources.languages[path], plan) for path in plan.edits}
    before, after = (Linker(Resolver(state, loading), infers=False) for state in (sources, Earlier(sources, later)))
    moves = {path: _Moves(edits) for path, edits in plan.edits.items()}

    def moved(path: str, at: int, is_variable: bool) -> Place:
        return path, moves[path](at, is_variable) if path in moves else at

    def moved_definition(definition: Definition) -> Place:
        return moved(definition.file.path, definition.at, not is_member(definition))

    renamed = set(map(moved_definition, plan.definitions))
    edited_places = {(link.file.path, link.at) for link in plan.links}
    for path in sorted({*plan.edits, *sources.files_with(plan.new)} & sources.languages.keys()):
        now = _by_place(after, later.get(path) or sources.facts(path), plan)
        moving: dict[Place, list[Link]] = {}  # the key and the variable of a shorthand part ways
        for link in chain.from_iterable(_by_place(before, sources.facts(path), plan).values()):
            moving.setdefault(moved(path, link.at, named_by(link)[OP] == NAME), []).append(link)
        for place, links in moving.items():
            meant = {moved_definition(each.target) for each in links if each.target and each.score >= SURE}
            means, link = _targets(now.get(place, [])), links[0]
            if meant and meant.isdisjoint(means):
                _refuse(link, plan, _meaning(now.get(place, []), was_key=link.via == "key"))
            if not meant and not renamed.isdisjoint(means) and (path, link.at) not in edited_places:
                _refuse(link, plan, "the renamed symbol")
        known = set(moving)
        known.update((path, at) for at in (moves[path].written() if path in moves else ()))
        for place in sorted(now.keys() - known):  # these were local variables
            link = now[place][0]
            if link.name == plan.old or not renamed.isdisjoint(_targets(now[place])):
                _refuse(link, plan, _meaning(now[place]))


def _facts_after(file: FileFacts, language: str, plan: Plan) -> FileFacts:
    facts = loading.extract(language, edited(plan.sources[file.path], plan.edits[file.path]))
    facts.path = file.path
    if facts.problem and not file.problem:
        raise LodemapError(f"With {plan.new}, {file.path} would no longer parse. Nothing was renamed.")
    return facts


def _by_place(linker: Linker, file: FileFacts, plan: Plan) -> dict[Place, list[Link]]:
    places: dict[Place, list[Link]] = {}
    links = links_named(linker, file, plan.old) + links_named(linker, file, plan.new)
    for link in links:
        places.setdefault((file.path, link.at), []).append(link)
    return places


def _targets(links: list[Link]) -> set[Place]:
    return {(link.target.file.path, link.target.at) for link in links if link.target}


def _meaning(links: list[Link], was_key: bool = False) -> str:
    if was_key and not links:  # such as a model's table, which goes by the name of its class
        return "something else to the framework or tool that reads it"
    if not links or links[0].via == "local":
        return "a local variable"
    return place_of(links[0].target) if links[0].target else "nothing that the project defines"


def _refuse(link: Link, plan: Plan, meaning: str) -> NoReturn:
    place = f"{link.file.path}:{link.file.line_of(link.at)}"
    raise LodemapError(
        f"With {plan.old} called {plan.new}, the name at {place} would mean {meaning}. Nothing was renamed."
    )
