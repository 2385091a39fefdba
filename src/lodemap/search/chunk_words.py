"""How well each chunk of one file matches the words and phrases of a query."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from itertools import chain
from math import log, log1p
from typing import Final

from lodemap.search.matching import LEAST_DAMPING, LENGTH_WEIGHT, MOST_MESSAGES, SATURATION, Matches
from lodemap.search.query import Query
from lodemap.search.records import FIELDS, LOW_BITS, Record
from lodemap.search.signals import Signals, Values, add_weighted, raise_to
from lodemap.search.words import terms_in, terms_of_name, tokens_in

# These are scaled against the best chunk of all the files that are read.
RELATIVE: Final = ("title words", "prose words", "code words", "title coverage", "coverage", "title pairs", "own words")

_FIELD_WEIGHTS: Final = (4.0, 2.0, 1.0)  # of a term in a chunk's name, owner and text
_USUAL_CHUNK: Final = 80  # terms
_PATH_COUNT: Final = 1.0  # a term in the path counts as this many in each chunk
_PHRASE_WORDS: Final = 3
_MOST_PHRASES: Final = 150  # of each sort
_MOST_PHRASE_LINES: Final = 400
_USUAL_PHRASE_WEIGHT: Final = 10.0

Phrase = tuple[str, ...]  # terms in a row


class ChunkWords:
    def __init__(self, query: Query, matches: Matches) -> None:
        self._matches = matches
        self._joined = {pair: matches.postings(term) for pair, term in query.pairs.items()}
        named = (term for part in ("title", "prose") for name in query.names[part] for term in terms_of_name(name)[-1:])
        self._named = {term: len(holders) ** -0.25 for term in named if (holders := matches.texts.get(term))}
        report = query.report
        lines = {"message": report.messages, "quoted code": report.code, "phrase": [report.title, *report.prose]}
        self._phrases = {name: self._phrases_in(some[:_MOST_PHRASE_LINES]) for name, some in lines.items()}
        messages = map(_windows, list(dict.fromkeys(report.messages))[-MOST_MESSAGES:])
        self._messages = [list(map(_phrase, windows)) for windows in messages if windows and len(windows[0]) > 2]

    def _phrases_in(self, lines: list[str]) -> dict[Phrase, float]:
        """The most telling phrases, with their weights."""
        rarities = self._matches.rarities
        phrases = {}
        for window in chain.from_iterable(map(_windows, lines)):
            if all(term in rarities for term in _phrase(window)):
                phrases[_phrase(window)] = sum(rarities[word[-1]] for word in window) / _PHRASE_WORDS
        return dict(sorted(phrases.items(), key=lambda item: -item[1])[:_MOST_PHRASES])

    def _characters(self, id: int) -> dict[str, str]:
        """How the record of a file spells those terms of the query that it has."""
        return {term: chr(value >> LOW_BITS) for term, ids in self._matches.texts.items() if (value := ids.get(id))}

    def signals(self, id: int, record: Record) -> Signals:
        characters, bounds = self._characters(id), record.bounds
        counts = {term: occurrences(record, characters[term]) for term in self._matches.weights if term in characters}
        chunks = set[int]().union(*counts.values())
        if not chunks and any(id in self._matches.paths[term] for term in self._matches.weights):
            chunks = {0}
        slope = SATURATION * LENGTH_WEIGHT / _USUAL_CHUNK
        dampings = {at: LEAST_DAMPING + slope * (bounds[FIELDS * at + FIELDS] - bounds[FIELDS * at]) for at in chunks}
        signals = self._terms(id, counts, dampings, len(record.firsts))
        signals["title pairs"] = self._pairs(id, record, characters, dampings)
        signals["name like title"] = self._names(record, characters, chunks, self._matches.parts["title"])
        signals["name like text"] = self._names(record, characters, chunks, self._matches.weights)
        signals["name in text"] = _covered_names(record, set(characters.values()), chunks)
        signals["uses what is named"] = self._uses_of_named(record, characters)
        for name, phrases in self._phrases.items():
            signals[name] = _phrase_matches(record, characters, phrases)
        signals["whole message"] = _message_shares(record, characters, self._messages)
        return signals

    def _terms(self, id: int, counts: dict[str, Values], dampings: Values, size: int) -> Signals:
        matches, title = self._matches, self._matches.parts["title"]
        signals: Signals = defaultdict(dict)
        for term, weight in matches.weights.items():
            found = counts.get(term, {})
            # A term that most chunks of the file have says little about which of them is meant.
            distinction = log((size + 1) / (len(found) + 0.5)) / log(2 * size + 2)
            if term in title and id in matches.paths[term]:
                found = {at: found.get(at, 0.0) + _PATH_COUNT for at in dampings}
                distinction = 0.0
            if not found:
                continue
            saturated = {at: count / (count + dampings[at]) for at, count in found.items()}
            present = dict.fromkeys(found, 1.0)
            for name, part in matches.parts.items():
                if term in part:
                    add_weighted(signals[f"{name} words"], saturated, part[term])
            add_weighted(signals["own words"], saturated, weight * distinction)
            add_weighted(signals["coverage"], present, weight)
            if term in title:
                add_weighted(signals["title coverage"], present, title[term])
        return signals

    def _pairs(self, id: int, record: Record, characters: dict[str, str], dampings: Values) -> Values:
        """Neighbouring words of the title that are neighbours here too, or one word."""
        title = self._matches.parts["title"]
        pairs: Values = {}
        for (first, second), joined in self._joined.items():
            found = occurrences(record, chr(joined[id] >> LOW_BITS)) if id in joined else {}
            if first in characters and second in characters:
                found |= occurrences(record, characters[first] + characters[second])
            saturated = {at: count / (count + dampings[at]) for at, count in found.items() if at in dampings}
            add_weighted(pairs, saturated, title.get(first, 0.0) + title.get(second, 0.0))
        return pairs

    def _uses_of_named(self, record: Record, characters: dict[str, str]) -> Values:
        uses: Values = {}
        for term, telling in self._named.items():
            if term in characters:
                add_weighted(uses, dict.fromkeys(occurrences(record, characters[term]), 1.0), telling)
        return {at: log1p(value) for at, value in uses.items()}

    def _names(self, record: Record, characters: dict[str, str], chunks: set[int], asked: dict[str, float]) -> Values:
        """How far each chunk's name and the heaviest terms say the same."""
        whole = sum(sorted(asked.values())[-8:])
        shares = {characters[term]: weight / whole for term, weight in asked.items() if term in characters}
        found = {}
        for at in chunks:
            name = name_terms(record, at)
            if held := [shares[character] for character in name if character in shares]:
                parts = len(name) - (len(name) > 2)  # the last of several is their joined form
                found[at] = (min(1.0, sum(held)) * min(1.0, len(held) / parts)) ** 0.5
        return found


def _covered_names(record: Record, asked: set[str], chunks: set[int]) -> Values:
    """The share of each chunk's name that the query has anywhere."""
    names = {at: name[:-1] if len(name) > 2 else name for at in chunks if (name := name_terms(record, at))}
    return {at: held / len(name) for at, name in names.items() if (held := sum(map(asked.__contains__, name)))}


def name_terms(record: Record, at: int) -> str:
    """The terms of a chunk's name, as its record spells them. A definition's later chunks have its name too."""
    while at and record.definitions[at - 1] == record.definitions[at]:
        at -= 1
    return record.stream[record.bounds[FIELDS * at] : record.bounds[FIELDS * at + 1]]


def _windows(line: str) -> list[list[list[str]]]:
    """Each few neighbouring words of a line, as the terms of each word."""
    words = [found for token in tokens_in(line.encode()) if (found := terms_in(token))]
    return [words[at : at + _PHRASE_WORDS] for at in range(max(len(words) == 2, len(words) - _PHRASE_WORDS + 1))]


def _phrase(window: list[list[str]]) -> Phrase:
    return tuple(chain.from_iterable(window))


def _chunks_with(record: Record, characters: dict[str, str], phrase: Phrase) -> Values:
    try:
        needle = "".join(map(characters.__getitem__, phrase))
    except KeyError:
        return {}
    return dict.fromkeys(occurrences(record, needle), 1.0)


def _phrase_matches(record: Record, characters: dict[str, str], phrases: dict[Phrase, float]) -> Values:
    total: Values = {}
    for phrase, weight in phrases.items():
        if found := _chunks_with(record, characters, phrase):
            add_weighted(total, found, weight / len(found) ** 0.5)
    return {at: log1p(weight / _USUAL_PHRASE_WEIGHT) for at, weight in total.items()}


def _message_shares(record: Record, characters: dict[str, str], messages: list[list[Phrase]]) -> Values:
    """The share of some message's words that each chunk has in the same order."""
    best: Values = {}
    for phrases in messages:
        covered: dict[int, set[int]] = defaultdict(set)
        for start, phrase in enumerate(phrases):
            for at in _chunks_with(record, characters, phrase):
                covered[at].update(range(start, start + _PHRASE_WORDS))
        for at, words in covered.items():
            raise_to(best, at, len(words) / (len(phrases) + _PHRASE_WORDS - 1))
    return best


def occurrences(record: Record, needle: str) -> Values:
    """How often each chunk holds some terms in a row, weighted by field."""
    stream, bounds = record.stream, record.bounds
    counts: Values = {}
    at = stream.find(needle)
    while at >= 0:
        after = bisect_right(bounds, at)
        chunk, field = divmod(after - 1, FIELDS)
        end = bounds[after]
        if count := stream.count(needle, at, end):
            counts[chunk] = counts.get(chunk, 0.0) + _FIELD_WEIGHTS[field] * count
        at = stream.find(needle, end)
    return counts
