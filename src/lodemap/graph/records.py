"""What the graph keeps of one file, as plain data that a worker can send and the cache can store.

A file is linked either whole, which gives all its proven edges, or only for the *topics* that a question needs:

- a name: the edges of the sites of that name, inferred ones too
- `DISPATCH` and a name: those of its calls that only some overrides can take
- `OVERRIDES` and a name: from the file's members of that name to what they override

Once a file is linked whole, its topics add only what proof left open, and the dispatch edges.

Apart from both, a file's *outright* sites can be linked alone (`resolve/outright.py`), for questions about whole files.
"""

from __future__ import annotations

import marshal
import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable
from itertools import chain
from typing import Final

from lodemap.catalogue import LANGUAGES, TEMPLATE
from lodemap.graph.reads import PackedReads
from lodemap.graph.uses import overrides_reached, receivers_of
from lodemap.graph.watched import WatchedSources, unwatched
from lodemap.resolve.excerpts import line_of_name, line_span
from lodemap.resolve.hierarchy import Hierarchy
from lodemap.resolve.implementing import implementers_of
from lodemap.resolve.links import Linker
from lodemap.resolve.monikers import name_parts, owner_of, stretches, visible_definitions, visible_named
from lodemap.resolve.outright import Outright
from lodemap.resolve.resolver import Resolver
from lodemap.resolve.roles import CALLING_ROLES, Role
from lodemap.resolve.sites import SURE, Link, Site, all_sites, named_by
from lodemap.resolve.values import Instance
from lodemap.syntax.facts import (
    CLASS_KINDS,
    FUNCTION_KINDS,
    HOOK,
    IMPLEMENTER,
    OVERRIDE,
    PRIVATE,
    Definition,
    FileFacts,
    derived,
)
from lodemap.syntax.fields import AT, IDENTIFIER

Kind = tuple[str, float, str, bool]  # an edge's role, score, via and pinned
Row = tuple[int, int, int, int]  # an edge's source, target, line and kind
Edges = tuple[list[Kind], dict[str, bytes]]  # the kinds that occur, and the rows by target file
# Each of these ends with what was read to make it.
Nodes = tuple[bytes, PackedReads]
Proven = tuple[Edges, str, PackedReads]  # with the topics that could add to the edges, separated by NUL
Outrights = tuple[Edges, PackedReads]
Piece = tuple[Edges, frozenset[str], PackedReads]  # the edges of some topics

DISPATCH: Final = "\1"
OVERRIDES: Final = "\2"
EVERY_TOPIC: Final = "\3"  # among the topics of a piece that leaves out none

_IMPORTS: Final[Kind] = (Role.IMPORT, 1.0, "import", False)
_OVERRIDES: Final[Kind] = (Role.OVERRIDE, 1.0, "type", False)


@derived
def node_numbers(facts: FileFacts) -> dict[Definition, int]:
    return {d: number for number, d in enumerate([facts.definitions[0], *visible_definitions(facts)])}


def node_table(linker: Linker, path: str) -> Nodes:
    resolver = linker.resolver
    numbers = node_numbers(resolver.facts(path))
    rows = []
    for d in numbers:
        flags = d.flags | HOOK if d.kind in FUNCTION_KINDS and is_hook(resolver, d) else d.flags
        owner = numbers[owner_of(d) or d]
        rows.append((d.index, ".".join(name_parts(d)), d.kind, line_of_name(d), line_span(d)[1], flags, owner))
    return marshal.dumps(rows), _reads(linker, path)


def is_hook(resolver: Resolver, function: Definition) -> bool:
    """Whether the language, or a library that its class builds on, may call a function without naming it."""
    name, outer = function.name, function.outer
    if name.startswith("__") and re.fullmatch(LANGUAGES[function.file.language].conventions.implicitly_called, name):
        return True
    if function.flags & OVERRIDE or not name.isidentifier() or (outer and outer.kind == "impl" and outer.bases):
        return True
    owner = resolver.classes.owner(function)
    rules = resolver.rules[function.file.language]
    if owner is None or (function.flags & PRIVATE and not rules.guesses.dynamic):
        return False
    if name in rules.members.call_members or any(
        name in protocol.steps for protocol in rules.values.protocols.values()
    ):
        return True
    # The built-in declarations list only some members of a class, so any base among them may call the function.
    return any(
        not isinstance(base, Instance)
        or (
            base.definition.file.is_stub
            and (
                base.definition.name != rules.members.root_type or bool(resolver.classes.members(base.definition, name))
            )
        )
        for base in resolver.classes.ancestors(owner)
    )


def link_whole(linker: Linker, path: str, wants: Callable[[str], bool]) -> tuple[Proven, Piece | None]:
    """With the edges of the topics that `wants` accepts, which are cheapest while the facts are at hand."""
    facts = linker.resolver.facts(path)
    sites = all_sites(facts)
    links = linker.first_pass().link(sites, facts)
    edges = _Packer(linker, facts)
    topics = {link.name for link in links if is_open(link)}
    topics.update(DISPATCH + name for name in edges.add_proven(links))
    edges.add_imports()
    edges.add_overrides(visible_definitions(facts))
    topics.discard("")
    proven = (edges.packed(), "\0".join(sorted(topics)), _reads(linker, path))
    if not (wanted := frozenset(filter(wants, topics))):
        return proven, None
    edges = _Packer(linker, facts)
    edges.add_topics(wanted, sites, links)
    return proven, (edges.packed(), wanted | {EVERY_TOPIC} if wanted == topics else wanted, _reads(linker, path))


def link_outright(linker: Linker, path: str) -> Outrights:
    facts = linker.resolver.facts(path)
    edges = _Packer(linker, facts)
    for link in linker.first_pass().link(edges.outright.among(all_sites(facts)), facts):
        if link.target and link.score >= SURE and (link.target.index or link.role != Role.IMPORT):
            edges.add(link.at, link.target, (link.role, link.score, link.via, False))
    edges.add_imports()
    return edges.packed(), _reads(linker, path)


def link_topics(linker: Linker, path: str, topics: frozenset[str], with_proven: bool) -> Piece:
    facts = linker.resolver.facts(path)
    names = {topic.removeprefix(DISPATCH) for topic in topics if not topic.startswith(OVERRIDES)}
    sites = (
        [(role, named, whole) for role, named, whole in all_sites(facts) if named[IDENTIFIER] in names] if names else []
    )
    links = linker.first_pass().link(sites, facts)
    edges = _Packer(linker, facts)
    if with_proven:
        edges.add_proven(links)
        overriding = [topic.removeprefix(OVERRIDES) for topic in sorted(topics) if topic.startswith(OVERRIDES)]
        edges.add_overrides(member for name in overriding for member in visible_named(facts, name))
    edges.add_topics(topics, sites, links)
    return edges.packed(), topics, _reads(linker, path)


def hierarchy_of(linker: Linker) -> Hierarchy:
    return linker.resolver.memo.keep(Hierarchy, Hierarchy, linker.resolver)


def watched_sources(linker: Linker) -> WatchedSources:
    sources = linker.resolver.sources
    assert isinstance(sources, WatchedSources)
    return sources


def _reads(linker: Linker, path: str) -> PackedReads:
    return watched_sources(linker).take_reads(path)


def is_open(link: Link) -> bool:
    return link.score < SURE and link.via not in ("external", "local")


class _Packer:
    """Gathers the edges from one file."""

    def __init__(self, linker: Linker, facts: FileFacts) -> None:
        self._linker = linker
        self._facts = facts
        self._memo = linker.resolver.memo
        self.outright = Outright(linker.resolver, facts)
        self._hierarchy = hierarchy_of(linker)
        self._line_starts = facts.line_starts
        self._numbers = node_numbers(facts)
        self._starts, self._holders = stretches(facts)
        self._kinds: dict[Kind, int] = {}
        self._rows: dict[FileFacts, tuple[dict[Definition, int], dict[Row, None]]] = {}

    def add(self, at: int, target: Definition, kind: Kind, source: Definition | None = None) -> None:
        home = target.file
        if home not in self._rows:
            # Numbers are no read: the cache gives a kept edge its target's new number after an edit.
            self._rows[home] = (node_numbers(unwatched(home)) if home.is_ours else {}, {})
        numbers, rows = self._rows[home]
        if (number := numbers.get(target)) is not None:
            origin = self._numbers[source or self._holders[bisect_right(self._starts, at) - 1]]
            kind_number = self._kinds.setdefault(kind, len(self._kinds))
            rows[origin, number, bisect_right(self._line_starts, at), kind_number] = None

    def add_proven(self, links: list[Link]) -> set[str]:
        """Gives the names of the links that are pinned to the heirs of some classes."""
        return {k.name for k in links if k.target and k.score >= SURE and self._add_link(k, k.target)}

    def add_imports(self) -> None:
        for imported, at in self._linker.imported_files(self._facts).items():
            self.add(at, self._linker.resolver.facts(imported).definitions[0], _IMPORTS)

    def add_overrides(self, members: Iterable[Definition]) -> None:
        for member in members:
            for base in self._hierarchy.overridden(member) if member.kind not in CLASS_KINDS else ():
                self.add(member.at, base, _OVERRIDES, member)

    def add_topics(self, topics: Collection[str], sites: list[Site], first: list[Link]) -> None:
        """All but their proven edges; guesses too. `first` are the first pass's links of the sites."""
        places = {link.at for link in first if link.name in topics and is_open(link)}
        pinned = {topic.removeprefix(DISPATCH) for topic in topics if topic.startswith(DISPATCH)}
        for link in first:
            if link.score >= SURE:
                places.discard(link.at)
                if link.name in pinned and link.target and link.target.kind == "method":
                    self._add_dispatch(link, link.target, receivers_of(self._linker, link))
        for link in self._linker.link(
            [(role, named, whole) for role, named, whole in sites if named[AT] in places], self._facts
        ):
            # Only a template, of all files, has a name under which a question could look for an inferred edge to it.
            if link.target and (link.target.index or LANGUAGES[link.target.file.language].purpose == TEMPLATE):
                self._add_dispatch(link, link.target, self._add_link(link, link.target))

    def _add_link(self, link: Link, target: Definition) -> list[Definition] | None:
        """Gives the classes to whose heirs it is pinned, if it is."""
        # The edges to a file are the same whether its user is linked whole or only its outright sites are.
        if not target.index and (link.role == Role.IMPORT or not self.outright.holds_for(named_by(link))):
            return None
        classes = receivers_of(self._linker, link) if target.kind == "method" else None
        self.add(link.at, target, (link.role, link.score, link.via, classes is not None))
        if target.kind in CLASS_KINDS and link.role in CALLING_ROLES:
            for constructor in self._linker.resolver.calls.constructors(target):
                self.add(link.at, constructor, (Role.NEW, link.score, link.via, True))
        return classes

    def _add_dispatch(self, link: Link, member: Definition, classes: list[Definition] | None) -> None:
        if classes:
            key = (DISPATCH, member, *classes)
            for override in self._memo.keep(key, overrides_reached, self._linker, self._hierarchy, member, classes):
                self.add(link.at, override, (Role.DISPATCH, link.score, link.via, True))

    def packed(self) -> Edges:
        rows_by_path = ((home.path, rows) for home, (_, rows) in self._rows.items() if rows)
        return list(self._kinds), {path: array("I", chain.from_iterable(rows)).tobytes() for path, rows in rows_by_path}


def places_naming(linker: Linker, path: str, index: int) -> dict[str, str]:
    """The names at the sites that may have an edge to a definition, each with its files, separated by NUL."""
    resolver, site_finder = linker.resolver, linker.site_finder
    definition = resolver.facts(path).definitions[index]
    hierarchy = hierarchy_of(linker)
    named = [definition]
    if definition.kind == "method" or definition.flags & IMPLEMENTER:  # a call of what it overrides may land in it
        named += hierarchy.overridden(definition)
    elif definition.kind == "constructor" and (owner := resolver.classes.owner(definition)):
        heirs = [owner, *hierarchy.descendants(owner)]
        named += [heir for heir in heirs if definition in resolver.calls.constructors(heir)]
    symbols = {each for d in named for each in site_finder.same_symbol(d)}
    paths: dict[str, list[str]] = {}
    for user, name in site_finder.paths_and_names(symbols):
        paths.setdefault(name, []).append(user)
    return {name: "\0".join(users) for name, users in paths.items()}


def places_implementing(linker: Linker, path: str, index: int) -> list[tuple[str, str]]:
    """The path and name of each function that overrides a definition without having to share its name."""
    declared = linker.resolver.facts(path).definitions[index]
    return [(function.file.path, function.name) for function in implementers_of(linker.resolver, declared)]
