"""Turns a ranked chunk into what a reader wants: a definition, and the lines that matched."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Final, NamedTuple

from lodemap.resolve.excerpts import clip, decode
from lodemap.resolve.monikers import visible_definitions
from lodemap.search.ranking import Found
from lodemap.search.records import kind_code
from lodemap.search.updating import text_of
from lodemap.search.words import terms_in
from lodemap.syntax.facts import EVERYWHERE, FUNCTION_KINDS, Definition, FileFacts

if TYPE_CHECKING:
    from lodemap.indexing.snapshot import Snapshot

MOST_LINES: Final = 3


class Line(NamedTuple):
    line: int
    text: str


class Placed(NamedTuple):
    found: Found
    definition: Definition | None  # None in a text file, and between definitions
    lines: list[Line]  # those that match, best first
    source: bytes | None  # None if the file has changed since it was indexed


def place(snapshot: Snapshot, hits: list[Found], weights: Mapping[str, float], kinds: int = 0) -> list[Placed]:
    sources = {file.id: text_of(snapshot, file) for file in {hit.file for hit in hits}}
    # A stem is the start of its word but for its last letter, so most lines need no splitting.
    openings = [term[: max(2, len(term) - 1)].encode() if term.isascii() else b"" for term in weights]
    placed = []
    for hit in hits:
        source = sources[hit.file.id]
        facts = snapshot.facts(hit.file.path) if hit.file.path in snapshot.languages else None
        lines = []
        if source and hit.first:
            lines = _matching_lines(_lines(source, facts, hit), hit.first, weights, openings)
        placed.append(Placed(hit, _definition(facts, hit, lines, kinds) if facts else None, lines, source))
    return placed


def _lines(source: bytes, facts: FileFacts | None, hit: Found) -> list[bytes]:
    if facts and hit.last < len(starts := facts.line_starts):
        return source[starts[hit.first - 1] : starts[hit.last] - 1].split(b"\n")
    return source.split(b"\n", hit.last)[hit.first - 1 : hit.last]


def _matching_lines(lines: list[bytes], first: int, weights: Mapping[str, float], openings: list[bytes]) -> list[Line]:
    lowered = b"\n".join(lines).lower()
    openings = [opening for opening in openings if opening in lowered]
    split = lowered.split(b"\n")
    scored = []
    for at in {at for opening in openings for at, line in enumerate(split) if opening in line}:
        held = weights.keys() & terms_in(lines[at])
        if held:
            scored.append((-sum(sorted(weights[term] for term in held)), at, min(held)))
    # One more than is shown, since one may be the signature.
    best = [(at, decode(lines[at]), term) for _, at, term in sorted(scored)[: MOST_LINES + 1]]
    return [Line(first + at, clip(text, text.lower().find(term[:-1]))) for at, text, term in best]


def _definition(facts: FileFacts, hit: Found, lines: list[Line], kinds: int) -> Definition | None:
    """The chunk's own, unless what matched is a definition too small to have a chunk, such as a field."""
    own = facts.definitions[hit.definition]

    def is_wanted(definition: Definition) -> bool:
        return not kinds or bool(kinds >> kind_code(definition) & 1)

    if hit.first and not (is_wanted(own) and own.kind in FUNCTION_KINDS):
        starts = facts.line_starts
        start, end = starts[hit.first - 1], starts[hit.last] if hit.last < len(starts) else EVERYWHERE
        inside = [d for d in visible_definitions(facts) if start <= d.at < end and is_wanted(d)]
        for line in lines if kinds else lines[:1]:
            if there := [d for d in inside if d.line == line.line]:
                return there[0]
        if kinds and own not in inside:
            return inside[0]
    return own if own.index else None
