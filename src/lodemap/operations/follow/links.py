"""The sites that use a symbol, and those that it holds."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from lodemap.files.roles import reading_order
from lodemap.graph.uses import Uses, calls_from, calls_of, calls_reaching, references_of
from lodemap.operations.filters import PathFilter, path_filter
from lodemap.operations.follow.mentions import Coverage, Found, Mention, mentions_of
from lodemap.operations.registry import operation
from lodemap.operations.results import DEFAULT_LIMIT
from lodemap.operations.session import Session
from lodemap.operations.symbols import (
    NotInstalled,
    described,
    fair_shares,
    inherited_members,
    meanings_anywhere,
    overridden_in_libraries,
    source_reader,
    widened,
    with_libraries,
)
from lodemap.resolve.excerpts import Symbol, line_of_name, line_text, some
from lodemap.resolve.links import SURE, Link
from lodemap.resolve.monikers import enclosing, moniker, name_parts, qualified_name
from lodemap.resolve.roles import CALLING_ROLES
from lodemap.syntax.facts import Definition

_NAMES_LISTED = 12
_BASES_LISTED = 3


class Site(NamedTuple):
    path: str
    line: int
    col: int
    within: str  # the qualified name of the enclosing definition; empty at the top of a file
    text: str
    role: str  # call, new, read, write, type, inherit or import
    score: float
    via: str
    target: str  # the moniker of what the site binds to
    target_path: str
    target_line: int
    dispatch: bool  # the target is a base method, and the call may land in the one that was asked about
    symbol: str  # the moniker of the definition that was asked about


class Section(NamedTuple):
    """One of the definitions that the question named."""

    symbol: Symbol
    total: int
    guesses: int
    notes: list[str]


class Sites(NamedTuple):
    results: list[Site]
    total: int
    notes: list[str]
    guesses: list[Site]
    symbols: list[Section]
    mentions: list[Mention]
    coverage: Coverage | None  # None where mentions were not looked for


@operation(tool="follow")
def callers(
    session: Session, symbol: str, *, limit: int = DEFAULT_LIMIT, path: str | None = None, no_tests: bool = False
) -> Sites:
    """Who calls a function, constructs a class or passes it on as a value, with the line of each call.

    Calls of a base method that may land in this override are included. Guesses are listed apart. The answer ends by
    saying what else mentions the name, or that nothing does.
    """
    accepts = path_filter(session.root, path, no_tests)
    try:
        asked, found, notes = meanings_anywhere(session, symbol, limit)
    except NotInstalled as outside:
        return _by_name(session, symbol, [link for link in outside.uses if link.role in CALLING_ROLES], limit, accepts)
    return callers_of(asked, found, limit, accepts, notes, inherited_members(session, symbol))


@operation(tool="follow")
def callees(
    session: Session, symbol: str, *, limit: int = DEFAULT_LIMIT, path: str | None = None, no_tests: bool = False
) -> Sites:
    """What a definition calls or constructs, in this project or an installed library, and the names of other calls.

    Args:
        path: Only callees under this folder or matching this glob.
    """
    session, found, notes = meanings_anywhere(session, symbol, limit)
    session = widened(session, (group[0] for group in found)) or session
    return callees_of(session, found, limit, path_filter(session.root, path, no_tests), notes)


@operation(tool="follow")
def refs(
    session: Session, symbol: str, *, limit: int = DEFAULT_LIMIT, path: str | None = None, no_tests: bool = False
) -> Sites:
    """Every use of a symbol: calls, reads, writes, type uses, inheritance and imports; then what else mentions it."""
    accepts = path_filter(session.root, path, no_tests)
    try:
        session, found, notes = meanings_anywhere(session, symbol, limit)
    except NotInstalled as outside:
        return _by_name(session, symbol, outside.uses, limit, accepts)
    return refs_of(session, found, limit, accepts, notes)


def _by_name(session: Session, symbol: str, links: Sequence[Link], limit: int, accepts: PathFilter) -> Sites:
    """The uses of a library's symbol that has no declaration to link to."""
    from lodemap.libraries.by_name import stand_in

    target = stand_in(symbol.strip())
    links = [link._replace(target=target) for link in links]
    uses = Uses([k for k in links if k.score >= SURE], [k for k in links if k.score < SURE], [])
    note = "Its declaration is not among the installed sources, so these are matched by name."
    return _answer(session, [_incoming(target, uses, accepts, "uses")], limit, [note], ([], None))


def refs_of(
    session: Session,
    found: list[list[Definition]],
    limit: int,
    accepts: PathFilter,
    notes: Iterable[str] = (),
    most_mentions: int | None = None,
) -> Sites:
    uses = [references_of(session.linker, group) for group in found]
    parts = [_incoming(group[0], each, accepts, "references") for group, each in zip(found, uses, strict=True)]
    for part in parts:
        if bases := [qualified_name(base) for base in session.hierarchy.overridden(part.definition)]:
            part.notes.append(f"Uses of {some(bases, _BASES_LISTED)}, which it overrides, may reach it too.")
    return _answer(
        session, parts, limit, notes, mentions_of(session, found, most_mentions or limit, accepts, _links_in(uses))
    )


def callers_of(
    session: Session,
    found: list[list[Definition]],
    limit: int,
    accepts: PathFilter,
    notes: Iterable[str] = (),
    heirs: Mapping[Definition, list[Definition]] = {},
    most_mentions: int | None = None,
) -> Sites:
    """`heirs` has the classes through which an inherited member was named."""
    linker, hierarchy = session.linker, session.hierarchy
    uses = [calls_of(linker, hierarchy, group) for group in found]
    parts = []
    for (definition, *_), every in zip(found, uses, strict=True):
        kept = calls_reaching(linker, hierarchy, every, heirs[definition]) if definition in heirs else every
        parts.append(part := _incoming(definition, kept, accepts, "callers"))
        if not part.links and (bases := overridden_in_libraries(session, definition)):
            part.notes.append(f"It overrides {bases[0]}, which the library may call.")
        if others := len(_links_in([every])) - len(_links_in([kept])):
            heir, base = heirs[definition][0].name, qualified_name(definition)
            part.notes.append(f"{heir} inherits it. Calls that can't reach a {heir}: {others:,}; ask for {base}.")
    return _answer(
        session, parts, limit, notes, mentions_of(session, found, most_mentions or limit, accepts, _links_in(uses))
    )


def _links_in(uses: list[Uses]) -> list[Link]:
    return [link for each in uses for link in (*each.links, *each.dispatched, *each.guesses)]


def callees_of(
    session: Session,
    found: list[list[Definition]],
    limit: int,
    accepts: PathFilter,
    notes: Iterable[str] = (),
) -> Sites:
    parts = []
    for group in found:
        uses = calls_from(session.linker, group)
        links, guesses = (
            [link for link in each if link.target and accepts(link.target.file.path)]
            for each in (uses.links, uses.guesses)
        )
        links.sort(key=lambda link: bool(link.target and link.target.file.is_library))
        remarks = []
        if installed := [link.target.file for link in links if link.target and link.target.file.is_library]:
            remarks += with_libraries(session).origins(installed)
        if not links:
            hidden = f" The filters left out {len(uses.links):,}." * bool(uses.links)
            remarks.append(f"No resolved calls into the project.{hidden}")
        for via, label in (("external", "Outside the project"), ("local", "Local values"), ("unknown", "Unresolved")):
            if names := list(dict.fromkeys(link.name for link in uses.unresolved if link.via == via)):
                remarks.append(f"{label}: {some(names, _NAMES_LISTED)}")
        parts.append(_Part(group[0], links, guesses, set(), remarks))
    return _answer(session, parts, limit, notes, ([], None))


class _Part:
    """The links of one section, in the order in which they are shown."""

    __slots__ = ("bases", "definition", "guesses", "links", "notes")

    def __init__(
        self, definition: Definition, links: list[Link], guesses: list[Link], bases: set[Definition], notes: list[str]
    ) -> None:
        self.definition, self.links, self.guesses, self.bases, self.notes = definition, links, guesses, bases, notes


def _incoming(definition: Definition, uses: Uses, accepts: PathFilter, noun: str) -> _Part:
    def kept(links: list[Link]) -> list[Link]:
        return sorted(
            (link for link in links if accepts.place(link.file, link.at)),
            key=lambda link: (reading_order(link.file.path), link.at),
        )

    links, guesses = kept(uses.links) + kept(uses.dispatched), kept(uses.guesses)
    notes = []
    if not links:
        notes.append(f"No resolved {noun}. {_why_none(definition, uses)}".rstrip())
    return _Part(definition, links, guesses, {link.target for link in uses.dispatched if link.target}, notes)


def _why_none(definition: Definition, uses: Uses) -> str:
    if hidden := len(uses.links) + len(uses.dispatched):
        return f"The filters left out {hidden:,}."
    if definition.decorators:
        return "It has a decorator or annotation, so a framework may call it."
    if uses.guesses or uses.unresolved:
        return ""
    return "A framework, reflection or code outside the project may still use it."


def _answer(session: Session, parts: list[_Part], limit: int, notes: Iterable[str], mentioned: Found) -> Sites:
    read = source_reader(session)
    symbols = described(session, [part.definition for part in parts])
    monikers: dict[Definition, str] = {}

    def site(link: Link, part: _Part, symbol: Symbol) -> Site:
        facts, target = link.file, link.target
        assert target is not None
        if target not in monikers:
            monikers[target] = moniker(target)
        return Site(
            facts.path,
            facts.line_of(link.at),
            facts.column_of(link.at),
            ".".join(name_parts(enclosing(facts, link.at))),
            line_text(facts, read(facts.path), link.at),
            link.role,
            round(link.score, 2),
            link.via,
            monikers[target],
            target.file.path,
            line_of_name(target),
            target in part.bases,
            symbol.moniker,
        )

    def rows(lists: list[list[Link]], most: int) -> list[Site]:
        shares = zip(fair_shares(lists, most), parts, symbols, strict=True)
        return [site(link, part, symbol) for share, part, symbol in shares for link in share]

    results = rows([part.links for part in parts], limit)
    # Guesses get the room that sure links leave, and always a little.
    guesses = rows([part.guesses for part in parts], max(limit - len(results), limit // 6))
    sections = [Section(s, len(p.links), len(p.guesses), p.notes) for s, p in zip(symbols, parts, strict=True)]
    notes = [note for note in notes if not any(note in part.notes for part in parts)]
    remarks = [note if len(parts) == 1 else f"{s.symbol.moniker}: {note}" for s in sections for note in s.notes]
    return Sites(results, sum(section.total for section in sections), [*remarks, *notes], guesses, sections, *mentioned)
