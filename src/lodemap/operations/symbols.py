"""Turns a SYMBOL argument into definitions, and definitions into rows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

from lodemap.errors import LodemapError
from lodemap.operations.session import Session
from lodemap.resolve.declarations import declarations_of
from lodemap.resolve.excerpts import Symbol, describe
from lodemap.resolve.monikers import is_visible
from lodemap.resolve.symbols import find_symbols, lookup, split_member
from lodemap.syntax.facts import CLASS_KINDS, Definition

if TYPE_CHECKING:
    from lodemap.operations.libraries import SessionWithLibraries
    from lodemap.resolve.sites import Link

Row = TypeVar("Row")

FEWEST_SECTIONS = 10
STALE_SOURCE = "Some files changed after they were indexed, so their source is not shown."


class NotInstalled(LodemapError):
    """A library's symbol that is known only by its uses, which are links without a target."""

    def __init__(self, message: str, uses: Sequence[Link] = ()) -> None:
        super().__init__(message)
        self.uses = uses


def symbols_named(session: Session, symbol: str) -> list[list[Definition]]:
    """Each symbol that the text may mean, as its declarations. An unknown one is an error."""
    return _own_symbols(session, symbol) or lookup(session.snapshot, symbol)


def _own_symbols(session: Session, symbol: str) -> list[list[Definition]]:
    if not symbol.strip():
        return []
    if handlers := _handlers_of(session, symbol):
        return [declarations_of(session.snapshot, handler) for handler in handlers]
    inherited = [declarations_of(session.snapshot, member) for member in inherited_members(session, symbol)]
    return list({group[0]: group for group in find_symbols(session.snapshot, symbol) + inherited}.values())


def with_libraries(session: Session) -> SessionWithLibraries:
    from lodemap.operations.libraries import SessionWithLibraries

    return session if isinstance(session, SessionWithLibraries) else SessionWithLibraries(session)


def widened(session: Session, definitions: Iterable[Definition]) -> SessionWithLibraries | None:
    """`with_libraries`, if any are installed for the code of these definitions."""
    has_libraries = session.resolver.handed_back.has_libraries
    return with_libraries(session) if any(has_libraries(each.file) for each in definitions) else None


def overridden_in_libraries(session: Session, member: Definition) -> list[str]:
    """The name and package of each library's member that one of the project's overrides or satisfies."""
    wider = widened(session, [member]) if member.kind == "method" else None
    return wider.overridden(member) if wider else []


def anywhere(session: Session, symbol: str) -> tuple[Session, list[list[Definition]], list[str]]:
    """Like `symbols_named`, but what the project lacks may be an installed library's.

    It also gives the session to ask about those symbols, and a note on their packages.
    """
    found = _own_symbols(session, symbol)
    if not found and symbol.strip() and session.symbol_may_be_librarys:
        wider = with_libraries(session)
        if found := wider.symbols(symbol):
            return wider, found, wider.origins(group[0].file for group in found)
        wider.refuse_if_only_used(symbol)
    return session, found or lookup(session.snapshot, symbol), []


def meanings_anywhere(session: Session, symbol: str, limit: int) -> tuple[Session, list[list[Definition]], list[str]]:
    session, found, origins = anywhere(session, symbol)
    found, notes = _as_many_as_fit(found, symbol, limit)
    return session, found, origins + notes


def _handlers_of(session: Session, symbol: str) -> list[Definition]:
    """For `POST /items/{id}`, a URL or a path that names no file: the handlers that serve it."""
    if not (" /" in symbol or "://" in symbol or (symbol[:1] == "/" and not find_symbols(session.snapshot, symbol))):
        return []
    from lodemap.frameworks.domains.url import route_table

    return route_table(session.resolver).handlers_serving(symbol)


def inherited_members(session: Session, symbol: str) -> dict[Definition, list[Definition]]:
    """For `Heir.name`: each member that a class of that name inherits, with those classes."""
    qualifier, name = split_member(symbol.strip())
    owners = [group[0] for group in find_symbols(session.snapshot, qualifier)] if qualifier and name else []
    heirs: dict[Definition, list[Definition]] = {}
    for owner in owners:
        if owner.kind in CLASS_KINDS and name not in (owner.names or ()):
            for member in _members_from_bases(session, owner, name):
                heirs.setdefault(member, []).append(owner)
    return heirs


def _members_from_bases(session: Session, heir: Definition, name: str) -> list[Definition]:
    from lodemap.resolve.values import ALL_SPACES, Class, Instance

    resolver = session.resolver
    heir = resolver.classes.parts(heir)[0]
    if heir.kind == "impl" or resolver.classes.members(heir, name):  # declared in another part or block of the class
        return []
    sides = (resolver.members.lookup(side, name, ALL_SPACES) for side in (Instance(heir), Class(Instance(heir))))
    members = dict.fromkeys(member for found in sides if found for member in found.definitions)
    inherited = [each for each in members if each.file.is_ours]
    return [declarations_of(session.snapshot, each)[0] for each in inherited if is_visible(each)]


def meanings(session: Session, symbol: str, limit: int) -> tuple[list[list[Definition]], list[str]]:
    """The symbols that get a section each in an answer, and a note on those that did not fit."""
    return _as_many_as_fit(symbols_named(session, symbol), symbol, limit)


def _as_many_as_fit(found: list[list[Definition]], symbol: str, limit: int) -> tuple[list[list[Definition]], list[str]]:
    most = max(FEWEST_SECTIONS, limit // 3)
    if len(found) <= most:
        return found, []
    advice = "Qualify the name, or list them with `def`."
    return found[:most], [f"{len(found) - most:,} more definitions match {symbol!r} and were not followed. {advice}"]


def source_reader(session: Session) -> Callable[[str], bytes | None]:
    """Reads each file once, for the rows of one answer."""
    sources: dict[str, bytes | None] = {}

    def read(path: str) -> bytes | None:
        if path not in sources:
            sources[path] = session.snapshot.source(path)
        return sources[path]

    return read


def described(session: Session, definitions: Sequence[Definition]) -> list[Symbol]:
    read = source_reader(session)
    return [describe(definition, read(definition.file.path)) for definition in definitions]


def fair_shares(sections: Sequence[Sequence[Row]], limit: int) -> list[Sequence[Row]]:
    """The start of each section, `limit` rows in all, so that a long section does not crowd out the others."""
    shares = [0] * len(sections)
    by_length = sorted(range(len(sections)), key=lambda index: (len(sections[index]), -index))
    for served, index in enumerate(by_length):
        shares[index] = min(len(sections[index]), limit // (len(sections) - served))
        limit -= shares[index]
    return [section[:share] for section, share in zip(sections, shares, strict=True)]
