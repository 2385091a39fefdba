"""Up and down the inheritance of types and their members."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from lodemap.files.roles import reading_order
from lodemap.operations.filters import path_filter
from lodemap.operations.registry import operation
from lodemap.operations.results import DEFAULT_LIMIT
from lodemap.operations.session import Session
from lodemap.operations.symbols import described, fair_shares, meanings_anywhere, widened
from lodemap.resolve.excerpts import Symbol
from lodemap.resolve.hierarchy import Hierarchy
from lodemap.syntax.facts import TYPE_KINDS, Definition


class Relative(NamedTuple):
    path: str
    line: int
    name: str
    kind: str
    moniker: str
    signature: str
    depth: int  # 1 for a direct base or heir, and for a member
    symbol: str  # the moniker of the definition that was asked about


class Kin(NamedTuple):
    symbol: Symbol
    total: int
    external: list[str]  # the names of bases from outside the project


class Relatives(NamedTuple):
    results: list[Relative]
    total: int
    notes: list[str]
    symbols: list[Kin]


@operation(tool="follow")
def implementers(
    session: Session, symbol: str, *, limit: int = DEFAULT_LIMIT, path: str | None = None, no_tests: bool = False
) -> Relatives:
    """The types that extend or implement a type, at any depth, or the overrides of a method."""
    session, found, notes = meanings_anywhere(session, symbol, limit)
    return relatives(session, found, False, limit, path_filter(session.root, path, no_tests), notes)


@operation(tool="follow")
def supertypes(
    session: Session, symbol: str, *, limit: int = DEFAULT_LIMIT, path: str | None = None, no_tests: bool = False
) -> Relatives:
    """The bases and interfaces of a type, at any depth, or the methods that a method overrides."""
    session, found, notes = meanings_anywhere(session, symbol, limit)
    return relatives(session, found, True, limit, path_filter(session.root, path, no_tests), notes)


def relatives(
    session: Session,
    found: list[list[Definition]],
    upwards: bool,
    limit: int,
    accepts: Callable[[str], bool],
    notes: list[str],
) -> Relatives:
    hierarchy = session.hierarchy
    asked = [group[0] for group in found]
    families = [_family(hierarchy, definition, upwards) for definition in asked]
    if upwards and (wider := widened(session, asked)):
        hierarchy = wider.hierarchy
        families = [own | _family(hierarchy, d, upwards) for d, own in zip(asked, families, strict=True)]
        notes = [*notes, *wider.origins(d.file for family in families for d in family)]
    kept = [[d for d in family if accepts(d.file.path)] for family in families]
    rows, sections = [], []
    shares = fair_shares(kept, limit)
    for number, symbol in enumerate(described(session, asked)):
        family = families[number]
        types = [d for d in (asked[number], *family) if upwards and d.kind in TYPE_KINDS]
        external = [name for each in types for name in hierarchy.external_supertypes(each)]
        sections.append(Kin(symbol, len(kept[number]), list(dict.fromkeys(external))))
        for d, row in zip(shares[number], described(session, shares[number]), strict=True):
            name = row.name if d.name else f"{row.name}.(anonymous)"
            rows.append(
                Relative(row.path, row.line, name, row.kind, row.moniker, row.signature, family[d], symbol.moniker)
            )
        if family and not kept[number]:
            notes = [*notes, f"The filters left out all {len(family):,} for {symbol.moniker}."]
    return Relatives(rows, sum(map(len, kept)), list(dict.fromkeys(notes)), sections)


def _family(hierarchy: Hierarchy, definition: Definition, upwards: bool) -> dict[Definition, int]:
    """Each relative with its distance, in the order in which they are shown."""
    if definition.kind not in TYPE_KINDS:
        if upwards:
            return dict.fromkeys(hierarchy.overridden(definition), 1)
        return _production_first(dict.fromkeys(hierarchy.overrides(definition), 1))
    depths = {definition: 0}
    pending = [definition]
    for each in pending:  # grows
        for relative in (hierarchy.supertypes if upwards else hierarchy.subtypes)(each):
            if relative not in depths:
                depths[relative] = depths[each] + 1
                pending.append(relative)
    del depths[definition]
    return depths if upwards else _production_first(depths)


def _production_first(depths: dict[Definition, int]) -> dict[Definition, int]:
    def order(d: Definition) -> tuple[int, int, str, int]:
        return reading_order(d.file.path)[0], depths[d], d.file.path, d.at

    return {definition: depths[definition] for definition in sorted(depths, key=order)}
