"""Turns a SYMBOL argument into definitions, and definitions into rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from lodemap.operations.session import Session
from lodemap.resolve.excerpts import Symbol, describe
from lodemap.resolve.symbols import lookup
from lodemap.syntax.facts import Definition

Row = TypeVar("Row")

FEWEST_SECTIONS = 10
STALE_SOURCE = "Some files changed after they were indexed, so their source is not shown."


def meanings(session: Session, symbol: str, limit: int) -> tuple[list[list[Definition]], list[str]]:
    """The symbols that get a section each in an answer, and a note on those that did not fit."""
    found = lookup(session.snapshot, symbol)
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
