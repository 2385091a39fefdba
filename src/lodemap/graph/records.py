"""What the graph keeps of one file, as plain data that a worker can send and the cache can store."""

from __future__ import annotations

import marshal
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain
from weakref import WeakKeyDictionary

from lodemap.graph.model import DECORATED, HOOK
from lodemap.graph.uses import overrides_reached, receivers_of
from lodemap.resolve.excerpts import line_of_name, line_span
from lodemap.resolve.hierarchy import Hierarchy
from lodemap.resolve.links import Linker
from lodemap.resolve.monikers import enclosing, name_parts, owner_of, visible_definitions
from lodemap.resolve.resolver import Resolver
from lodemap.resolve.sites import CALLING_ROLES, SURE, Link, Site, call_sites, other_sites, read_sites
from lodemap.resolve.values import Instance
from lodemap.syntax.facts import CLASS_KINDS, FUNCTION_KINDS, OVERRIDE, PRIVATE, Definition, FileFacts, derived

Kind = tuple[str, float, str, bool]  # an edge's role, score, via and pinned
Row = tuple[int, int, int, int]  # an edge's source, target, line and kind
Edges = tuple[list[Kind], dict[str, bytes]]  # the kinds that occur, and the rows by target file
Inferred = list[tuple[list[str], Edges]]  # open names, and what the second pass made of them
_Draft = tuple[Definition, int, Definition, Kind]  # source, position, target

_IMPORTS: Kind = ("import", 1.0, "import", False)
_OVERRIDES: Kind = ("override", 1.0, "type", False)

_hierarchies: WeakKeyDictionary[Linker, Hierarchy] = WeakKeyDictionary()
_reached: WeakKeyDictionary[Linker, dict[tuple[Definition, ...], list[Definition]]] = WeakKeyDictionary()


@derived
def node_numbers(facts: FileFacts) -> dict[Definition, int]:
    return {d: number for number, d in enumerate([facts.definitions[0], *visible_definitions(facts)])}


def node_table(resolver: Resolver, facts: FileFacts) -> bytes:
    numbers = node_numbers(facts)
    rows = []
    for d in numbers:
        flags = d.flags | HOOK if d.kind in FUNCTION_KINDS and is_hook(resolver, d) else d.flags
        flags |= DECORATED if d.decorators else 0
        owner = numbers[owner_of(d) or d]
        rows.append((d.index, ".".join(name_parts(d)), d.kind, line_of_name(d), line_span(d)[1], flags, owner))
    return marshal.dumps(rows)


def is_hook(resolver: Resolver, function: Definition) -> bool:
    """Whether the language, or a library that its class builds on, may call a function without naming it."""
    name, outer = function.name, function.outer
    if name.startswith("__") and (name.endswith("__") or function.file.language == "php"):
        return True
    if function.flags & OVERRIDE or not name.isidentifier() or (outer and outer.kind == "impl" and outer.bases):
        return True
    owner = resolver.classes.owner(function)
    rules = resolver.rules[function.file.language]
    if owner is None or (function.flags & PRIVATE and not rules.dynamic):
        return False
    if name in rules.call_members or any(name in protocol.steps for protocol in rules.protocols.values()):
        return True
    # The built-in declarations list only some members of a class, so any base among them may call the function.
    return any(
        not isinstance(base, Instance)
        or (
            base.definition.file.is_stub
            and (base.definition.name != rules.root_type or name in resolver.classes.table(base.definition))
        )
        for base in resolver.classes.ancestors(owner)
    )


def file_record(
    linker: Linker, path: str, infer: Callable[[str], bool]
) -> tuple[bytes, Edges, str, list[str], Inferred]:
    """A file's nodes, its proven edges, the names that proof left open, and the edges of those that `infer` accepts."""
    facts = linker.resolver.facts(path)
    sites = _sites(facts)
    links = linker.first_pass().link(sites, facts)
    pinned: set[str] = set()
    drafts = list(_drafts(linker, (link for link in links if link.score >= SURE), pinned))
    for imported, at in linker.imported_files(facts).items():
        drafts.append((enclosing(facts, at), at, linker.resolver.facts(imported).definitions[0], _IMPORTS))
    hierarchy = _hierarchy(linker)
    for member in visible_definitions(facts):
        if member.kind not in CLASS_KINDS:
            drafts += [(member, member.at, base, _OVERRIDES) for base in hierarchy.overridden(member)]
    open_names = sorted({link.name for link in links if link.score < SURE and link.via not in ("external", "local")})
    nodes, proven = node_table(linker.resolver, facts), _pack(facts, drafts)
    names = [name for name in open_names if name and infer(name)]
    inferred = [(names, _second_pass(linker, facts, _named(sites, set(names)), links))] if names else []
    return nodes, proven, "\0".join(open_names), sorted(pinned), inferred


def inferred_edges(linker: Linker, path: str, names: Collection[str]) -> Edges:
    """What the second pass makes of the open sites with these names, guesses too. Any edit may change it."""
    facts = linker.resolver.facts(path)
    sites = _named(_sites(facts), names)
    return _second_pass(linker, facts, sites, linker.first_pass().link(sites, facts))


def _sites(facts: FileFacts) -> list[Site]:
    return call_sites(facts) + read_sites(facts) + other_sites(facts)


def _named(sites: list[Site], names: Collection[str]) -> list[Site]:
    return [site for site in sites if site[1][1] in names]


def _second_pass(linker: Linker, facts: FileFacts, sites: list[Site], first: list[Link]) -> Edges:
    names = {site[1][1] for site in sites}
    proven = {link.at for link in first if link.score >= SURE and link.name in names}
    links = linker.link([site for site in sites if site[1][2] not in proven], facts)
    # An edge is looked for under its target's name, so one made at another name would be found only by chance.
    return _pack(
        facts, (d for link in links if link.target for d in _drafts(linker, [link], set()) if d[2].name == link.name)
    )


def _drafts(linker: Linker, links: Iterable[Link], pinned: set[str]) -> Iterator[_Draft]:
    resolver = linker.resolver
    for link in links:
        target, role = link.target, link.role
        if target is None or (role == "import" and not target.index):
            continue
        source = enclosing(link.file, link.at)
        classes = receivers_of(linker, link) if target.kind == "method" else None
        yield source, link.at, target, (role, link.score, link.via, classes is not None)
        if classes:
            pinned.add(target.name)
        for override in _overrides(linker, target, classes) if classes else ():
            yield source, link.at, override, ("dispatch", link.score, link.via, True)
        if target.kind in CLASS_KINDS and role in CALLING_ROLES:
            for constructor in resolver.calls.constructors(target):
                yield source, link.at, constructor, ("new", link.score, link.via, True)


def _hierarchy(linker: Linker) -> Hierarchy:
    return _hierarchies.get(linker) or _hierarchies.setdefault(linker, Hierarchy(linker.resolver))


def _overrides(linker: Linker, member: Definition, classes: list[Definition]) -> list[Definition]:
    known, key = _reached.setdefault(linker, {}), (member, *classes)
    if key not in known:
        known[key] = overrides_reached(linker, _hierarchy(linker), member, classes)
    return known[key]


def _pack(facts: FileFacts, drafts: Iterable[_Draft]) -> Edges:
    kinds: dict[Kind, int] = {}
    rows: dict[str, dict[Row, None]] = {}
    sources = node_numbers(facts)
    for source, at, target, kind in drafts:
        number = None if target.file.is_stub else node_numbers(target.file).get(target)
        if number is not None:
            row = (sources[source], number, facts.line_of(at), kinds.setdefault(kind, len(kinds)))
            rows.setdefault(target.file.path, {})[row] = None
    return list(kinds), {path: array("I", chain.from_iterable(each)).tobytes() for path, each in rows.items()}
