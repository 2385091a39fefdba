"""Finds definitions that nothing refers to. Each test errs towards "used", since people delete what it lists."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from posixpath import dirname
from typing import Final, NamedTuple

from lodemap.catalogue import LANGUAGES, TEMPLATE, conventions_of, is_code
from lodemap.conventions import MAIN_NAMES
from lodemap.files.reading import is_binary
from lodemap.files.roles import SOURCE, is_production, is_test_module
from lodemap.graph.project import Graph
from lodemap.graph.records import hierarchy_of, is_hook, is_open, watched_sources
from lodemap.indexing.snapshot import Snapshot
from lodemap.resolve.excerpts import line_of_name
from lodemap.resolve.links import Linker
from lodemap.resolve.monikers import (
    enclosing,
    owner_of,
    parameter_label,
    qualified_name,
    visible_definitions,
    visible_named,
)
from lodemap.resolve.roles import Role
from lodemap.resolve.sites import SURE, Link, Site, call_sites, other_sites, read_sites
from lodemap.syntax.expressions import CALL, MEMBER, name_in
from lodemap.syntax.facts import (
    BODILESS,
    CLASS_KINDS,
    EXPORTED,
    FILE_LOCAL,
    FUNCTION_KINDS,
    GETTER,
    HIDDEN,
    HOOK,
    PRIVATE,
    Definition,
    FileFacts,
    derived,
)
from lodemap.syntax.fields import AT, CALLEE, IDENTIFIER, OP
from lodemap.syntax.keys import DEFINES

_KINDS: Final = frozenset({"function", "method", "class", "interface", "struct", "enum", "trait", "type", "constant"})
_NEVER_NAMING_CODE: Final = (".po", ".pot", ".mo", ".svg", ".lock", ".map", ".png", ".jpg", ".gif", ".css", ".csv")
_BUILT_NAME: Final = re.compile(rb"""["'`](\w+_)(?:["'`%{]|[$#]\{)|(?:%s|\}|\+ ?["'])(_\w+)["'`]""")
_INTO_WORDS: Final = bytes(b if chr(b).isalnum() or b == ord("_") or b > 127 else 32 for b in range(256))


class Suspect(NamedTuple):
    """A definition that no code refers to."""

    path: str
    definition: int  # its index
    name: str
    line: int
    owner: int  # the index of what it is written in, or 0


def find_suspects(graph: Graph, snapshot: Snapshot, spares_public: Callable[[str], bool]) -> tuple[list[Suspect], bool]:
    """In order of path and line; and whether anything was spared for being public in a file that `spares_public`."""
    jobs = [
        (path, spares_public(path))
        for path in snapshot.languages
        if snapshot.role_of(path) == SOURCE
        and is_code(path)
        and not path.endswith(conventions_of(path).declaration_files)
    ]
    found = graph.kept_results(_suspects_in, jobs)
    rows = (row for rows, _ in found for row in rows)
    suspects = list(map(Suspect._make, rows))
    starts, ends = _parts_of_built_names(graph, snapshot, {suspect.path for suspect in suspects})

    def may_be_built(name: str) -> bool:
        spellings = (name, re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", name).lower())  # its case may be converted too
        return any(each.startswith(starts) or each.endswith(ends) for each in spellings)

    return [each for each in suspects if not may_be_built(each.name)], any(has_spared for _, has_spared in found)


def unmentioned(suspects: list[Suspect], snapshot: Snapshot, paths_with: Callable[[str], set[str]]) -> list[Suspect]:
    """Those that no text names either. What lies inside one of them is not listed again."""
    names = {suspect.name for suspect in suspects}
    spoken = _names_in_text(snapshot, set().union(*map(paths_with, names)), names)
    found = {(suspect.path, suspect.definition): suspect for suspect in suspects if suspect.name not in spoken}
    return [suspect for suspect in found.values() if (suspect.path, suspect.owner) not in found]


def _suspects_in(linker: Linker, path: str, spares_public: bool) -> tuple[list[tuple[object, ...]], bool]:
    """The cheapest tests come first, and each stops at the first use, so most sites are never linked."""
    candidates = list(filter(_is_candidate, visible_definitions(linker.resolver.facts(path))))
    open_to_doubt = [d for d in candidates if not (spares_public and _is_public(d))]
    rows: list[tuple[object, ...]] = [
        (path, d.index, d.name, line_of_name(d), owner.index if (owner := owner_of(d)) else 0)
        for d in open_to_doubt
        if not (_seems_used(linker, d) or _is_reached_otherwise(linker, d) or _has_user(linker, d))
        if not (d.kind in CLASS_KINDS and _has_a_member_in_use(linker, d))
    ]
    return rows, len(open_to_doubt) < len(candidates)


def _is_candidate(definition: Definition) -> bool:
    name = definition.name
    if definition.kind not in _KINDS or definition.flags & BODILESS:
        return False
    return name.isidentifier() and not name[0] == name[-1] == "_" and not _is_used_by_custom(definition)


def _is_used_by_custom(definition: Definition) -> bool:
    name, path = definition.name, definition.file.path
    conventions = conventions_of(path)
    if name in MAIN_NAMES or name in conventions.called_by_name:
        return True
    if definition.kind == "constant":
        return bool(conventions.settings_modules and re.search(conventions.settings_modules, path))
    if definition.kind != "method" or definition.flags & PRIVATE:
        return False
    if conventions.interfaces_are_implicit and (receiver := definition.receiver and name_in(definition.receiver)):
        return name[0].isupper() and not receiver[IDENTIFIER][:1].isupper()
    return re.fullmatch(conventions.accessors, name) is not None


def _is_public(definition: Definition) -> bool:
    path = definition.file.path
    conventions = conventions_of(path)
    if definition.flags & (PRIVATE | FILE_LOCAL) or conventions.internal_folder in path.split("/")[:-1]:
        return False
    owner = owner_of(definition)
    if owner is None or owner.kind == "namespace":
        return not conventions.exports_are_marked or bool(definition.flags & EXPORTED)
    # A private class's objects may still be handed out, so only a function hides what it holds.
    return owner.kind not in FUNCTION_KINDS


def _seems_used(linker: Linker, definition: Definition) -> bool:
    """By the files that have its name at a site, without linking any."""
    sources, name = linker.resolver.sources, definition.name
    naming = filter(sources.languages.__contains__, sources.files_with(name))
    # Any call of a method's name may land in it: through duck typing, a mixin, or conditional compilation.
    if definition.kind == "method":
        return bool(_sites_by_name(definition.file).get(name)) or any(naming)
    # A name that one file defines and a test mentions hardly needs that test linked.
    return len(sources.files_with(DEFINES + name)) == 1 and not all(map(is_production, naming))


@derived
def _sites_by_name(facts: FileFacts) -> dict[str, list[Site]]:
    by_name: dict[str, list[Site]] = {}
    for site in call_sites(facts) + read_sites(facts) + other_sites(facts):
        by_name.setdefault(site[1][IDENTIFIER], []).append(site)
    return by_name


def _symbol_and_sites(
    linker: Linker, definition: Definition
) -> tuple[set[Definition], Iterator[tuple[FileFacts, Site]]]:
    """The targets that count as a definition, and the sites that may name it: first those in its own file."""
    resolver, site_finder, own = linker.resolver, linker.site_finder, definition.file
    symbol = site_finder.same_symbol(definition)

    def sites() -> Iterator[tuple[FileFacts, Site]]:
        yield from ((own, site) for site in _sites_by_name(own).get(definition.name, ()))
        for path, name in site_finder.paths_and_names(symbol):
            if (path, name) != (own.path, definition.name):
                file = resolver.facts(path)
                yield from ((file, site) for site in _sites_by_name(file).get(name, ()))

    return symbol, sites()


def _has_user(linker: Linker, definition: Definition) -> bool:
    """Writes and recursion are no use, but a site of its name that proof can't bind may be one."""
    symbol, sites = _symbol_and_sites(linker, definition)
    by_proof = linker.first_pass()
    for file, site in sites:
        named = site[1]
        has_its_name = named[IDENTIFIER] == definition.name
        # A plugin's function is called on a module that was loaded at run time.
        if has_its_name and definition.kind == "function" and named[OP] == MEMBER and site[0] != Role.WRITE:
            return True
        for link in (by_proof if has_its_name else linker).link([site], file):
            is_use = _means(link, symbol) and link.role != Role.WRITE and enclosing(file, link.at) is not definition
            if is_use or (has_its_name and is_open(link)):
                return True
    return False


def _means(link: Link, symbol: Collection[Definition]) -> bool:
    return link.target in symbol and link.score >= SURE


def _members_of(holder: Definition) -> list[Definition]:
    return [
        d for d in visible_definitions(holder.file) if holder.start <= d.start < holder.end and owner_of(d) is holder
    ]


def _has_a_member_in_use(linker: Linker, holder: Definition) -> bool:
    """From outside the class's own members."""
    members = _members_of(holder)
    for member in members:
        if hierarchy_of(linker).overrides(member):
            return True
        symbol, sites = _symbol_and_sites(linker, member)
        links = (link for file, site in sites for link in linker.link([site], file))
        if any(_means(link, symbol) and enclosing(link.file, link.at) not in members for link in links):
            return True
    return False


def _is_reached_otherwise(linker: Linker, definition: Definition) -> bool:
    """As a test, or through a decorator, a base, an object that is passed on, or another declaration."""
    path, outer = definition.file.path, definition.outer
    marks = (name_in(mark[CALLEE] if mark[OP] == CALL else mark) for mark in definition.decorators)
    if any(mark is None or mark[IDENTIFIER] not in conventions_of(path).plain_decorators for mark in marks):
        return True
    if outer is not None and outer.index and _is_part_of_a_value(definition, outer):
        return True
    if (
        is_test_module(path, qualified_name(definition))
        or _has_twin(definition)
        or _has_twin_beside(linker, definition)
    ):
        return True
    if definition.kind in CLASS_KINDS:
        return _is_found_by_scanning(definition)
    hierarchy = hierarchy_of(linker)
    is_called_unnamed = definition.flags & HOOK or (
        definition.kind in FUNCTION_KINDS and is_hook(linker.resolver, definition)
    )
    return bool(is_called_unnamed or hierarchy.overridden(definition) or hierarchy.overrides(definition))


def _has_twin(definition: Definition) -> bool:
    label = parameter_label(definition)
    is_overloadable = definition.kind in FUNCTION_KINDS and "_" not in label and not definition.flags & GETTER
    beside = (d for d in visible_named(definition.file, definition.name) if d.parent == definition.parent)
    return any(d is not definition and (not is_overloadable or parameter_label(d) == label) for d in beside)


def _has_twin_beside(linker: Linker, definition: Definition) -> bool:
    """Where a folder is one package, namesakes in it are for different platforms, and a call is linked to only one."""
    path = definition.file.path
    if definition.kind != "function" or definition.flags & FILE_LOCAL:
        return False
    namesakes = linker.resolver.sources.files_with(DEFINES + definition.name)
    return conventions_of(path).folder_is_package and any(p != path and dirname(p) == dirname(path) for p in namesakes)


def _is_part_of_a_value(definition: Definition, outer: Definition) -> bool:
    """A member of an object literal or of something global, a named function expression, or a patch on a parameter."""
    if outer.kind not in FUNCTION_KINDS:
        return bool(outer.flags & HIDDEN) and outer.kind != "impl" and not outer.shared
    return definition.receiver is not None or definition.name not in (outer.names or ())


def _is_found_by_scanning(definition: Definition) -> bool:
    """Frameworks find models, commands and plugins by their base, and programs by a member."""
    is_nested = (owner := owner_of(definition)) is not None and owner.kind in CLASS_KINDS
    if definition.flags & HOOK or ((definition.bases or is_nested) and not definition.flags & PRIVATE):
        return True
    return any(member.decorators or member.name in MAIN_NAMES for member in _members_of(definition))


def _names_in_text(snapshot: Snapshot, paths: Iterable[str], names: Collection[str]) -> set[str]:
    """The names that occur other than as a site or a definition: in a string, a template, a config or the docs."""
    wanted = {name.encode() for name in names}
    found: set[bytes] = set()
    for path in paths:
        text = None if path.endswith(_NEVER_NAMING_CODE) else snapshot.source(path)
        if text is not None and not is_binary(text):
            for name in wanted.intersection(text.translate(_INTO_WORDS).split()) - found:
                if path not in snapshot.languages or _is_quoted(snapshot, path, text, name):
                    found.add(name)
    return {name.decode() for name in found}


def _is_quoted(snapshot: Snapshot, path: str, text: bytes, name: bytes) -> bool:
    facts, word = snapshot.facts(path), name.decode()
    if LANGUAGES[facts.language].purpose == TEMPLATE:  # there, a site without a link may mean anything
        return True
    sites = call_sites(facts, word) + read_sites(facts, word) + other_sites(facts, word)
    known = {named[AT] for _, named, _ in sites} | {d.at for d in visible_named(facts, word)}
    return any(found.start() not in known for found in re.finditer(rb"(?<!\w)%s(?!\w)" % re.escape(name), text))


def _parts_of_built_names(graph: Graph, snapshot: Snapshot, paths: Iterable[str]) -> Iterator[tuple[str, ...]]:
    """The starts, and then the ends, of names that are put together at run time, as in `"visit_" + kind`."""
    lookups = {name for language in LANGUAGES.values() for name in language.conventions.lookups_by_name}
    reflective = {path for name in lookups for path in snapshot.files_with(name) if is_production(path)}
    jobs = [(path,) for path in reflective.union(paths) if path in snapshot.languages]
    parts = [part for found in graph.kept_results(_built_names_in, jobs) for part in found]
    return (tuple({part[side].decode() for part in parts if part[side].strip(b"_")}) for side in (0, 1))


def _built_names_in(linker: Linker, path: str) -> list[tuple[bytes, bytes]]:
    return _BUILT_NAME.findall(watched_sources(linker).source(path) or b"")
