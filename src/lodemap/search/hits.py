"""Turns a ranked chunk into what a reader wants: a definition, and the lines that matched."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Final, NamedTuple

from lodemap.resolve.excerpts import clip, decode
from lodemap.resolve.monikers import visible_definitions
from lodemap.search.ranking import Found
from lodemap.search.records import kind_code
from lodemap.search.updating import text_of
from lodemap.search.words import terms_in, tokens_in
from lodemap.syntax.facts import EVERYWHERE, FUNCTION_KINDS, Definition, FileFacts
from lodemap.syntax.fields import AT

if TYPE_CHECKING:
    from lodemap.indexing.snapshot import Snapshot
    from lodemap.search.searcher import Request

MOST_LINES: Final = 3
_WORDS_GIVEN: Final = 2
_MOST_TERMS: Final = 24  # by which lines are chosen


class Line(NamedTuple):
    line: int
    text: str


class Placed(NamedTuple):
    found: Found
    definition: Definition | None  # None in a text file, and between definitions
    lines: list[Line]  # those that match, best first
    source: bytes | None  # None if the file has changed since it was indexed
    is_imports: bool  # the chunk is a block of imports


def place(snapshot: Snapshot, hits: list[Found], weights: Mapping[str, float], request: Request) -> list[Placed]:
    weights = dict(sorted(weights.items(), key=lambda item: -item[1])[:_MOST_TERMS])
    sources = {file.id: text_of(snapshot, file) for file in {hit.file for hit in hits}}
    # A stem is the start of its word but for its last letter, so most lines need no splitting.
    openings = [term[: max(2, len(term) - 1)].encode() if term.isascii() else b"" for term in weights]
    placed = []
    for hit in hits:
        source = sources[hit.file.id]
        facts = snapshot.facts(hit.file.path) if hit.file.path in snapshot.languages else None
        lines = []
        if source and hit.first:
            text = _lines(source, facts, hit)
            lines = _matching_lines(text, hit.first, weights, openings)
            if hit.focus:
                others = (line for line in lines if line.line != hit.focus)
                lines = [Line(hit.focus, clip(decode(text[hit.focus - hit.first]), 0)), *others]
        if not hit.why and request.query.length:
            hit = hit._replace(why=_shared_words(lines, weights))
        definition = _definition(facts, hit, lines, request.kinds) if facts else None
        is_imports = facts is not None and definition is None and _is_mostly_imports(facts, hit)
        placed.append(Placed(hit, definition, lines, source, is_imports))
    return placed


def _shared_words(lines: list[Line], weights: Mapping[str, float]) -> str:
    """Nobody can tell at a glance which words of a long query a hit has."""
    tokens = dict.fromkeys(token for line in lines for token in tokens_in(line.text.encode()))
    spellings: dict[str, bytes] = {}
    for token in tokens:
        if held := [term for term in terms_in(token) if term in weights]:
            spellings.setdefault(max(held, key=weights.__getitem__), token)
    best = sorted(spellings, key=lambda term: -weights[term])[:_WORDS_GIVEN]
    return f"has {', '.join(spellings[term].decode() for term in best)}" if best else ""


def _is_mostly_imports(facts: FileFacts, hit: Found) -> bool:
    lines = {line for site in facts.imports if hit.first <= (line := facts.line_of(site[AT])) <= hit.last}
    return 3 * len(lines) > hit.last - hit.first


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
