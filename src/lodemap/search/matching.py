"""Where a question's terms occur: in which files, from the postings, and then in which chunks of one file."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection
from math import log
from typing import Final, NamedTuple

from lodemap.search.categories import DATA
from lodemap.search.database import File, SearchDatabase
from lodemap.search.query import MOST_TERMS, Query
from lodemap.search.records import FIELDS, IN_PATH, LOW, LOW_BITS, NAMED, Record, path_terms
from lodemap.search.signals import FIELD_WEIGHTS

# BM25's k1 and b.
_SATURATION: Final = 2.0
_LENGTH_WEIGHT: Final = 0.75
_LEAST_DAMPING: Final = _SATURATION * (1 - _LENGTH_WEIGHT)

_USUAL_CHUNK: Final = 80  # terms
_LARGE_FILE: Final = 3000  # lines; more count no more
_PATH_COUNT_IN_FILE: Final = 5  # a term in the path counts as this many in the text
_PATH_COUNT_IN_CHUNK: Final = 1.0
_WEAK_TERM_WEIGHT: Final = 0.25


class _Corpus(NamedTuple):
    files: dict[int, File]
    dampings: dict[int, float]  # BM25's allowance for length
    sizes: dict[int, float]


class Matches:
    def __init__(self, database: SearchDatabase, query: Query, data: bool) -> None:
        """`data` adds the data files."""
        self._database, self._query = database, query
        self.files, self._dampings, self.sizes = _corpus(database, data)
        self._texts = {term: self._live(term) for term in query.terms}
        self._paths = {term: self._live(IN_PATH + term) for term in query.terms}
        self._joined = {pair: self._live(term) for pair, term in query.pairs.items()}
        weights = {term: self._weight(term) for term in query.terms if self._texts[term] or self._paths[term]}
        self.knows_every_term = len(weights) == len(query.terms)
        self.weights = dict(sorted(weights.items(), key=lambda item: -item[1])[:MOST_TERMS])
        self._whole = sum(self.weights.values())
        unknown = 0 if len(weights) > MOST_TERMS else len(query.terms) - len(weights)
        self.asked_weight = self._whole + unknown * max(weights.values(), default=1.0)
        self._asked = {*query.terms, *query.pairs.values()}
        # Each by file id, for the files that have any.
        self.words: dict[int, float] = {}
        self.in_path: dict[int, float] = {}
        self.defines: dict[int, float] = {}
        self._score_files()

    def _live(self, key: str) -> dict[int, int]:
        postings = self._database.postings(key)
        for id in postings.keys() - self.files.keys():
            del postings[id]
        return postings

    def _weight(self, term: str) -> float:
        """Rare terms tell most, and so do those that a file repeats once it has them: they are what it is about."""
        texts = self._texts[term]
        holders = len(texts.keys() | self._paths[term].keys())
        # Twice the files, since in a small project even the words that matter are in most of them.
        rarity = log(1 + (2 * len(self.files) - holders + 0.5) / (holders + 0.5))
        repetition: float = min(8.0, (sum(map(LOW.__and__, texts.values())) + 2) / (len(texts) + 1)) ** 0.25
        return rarity * repetition * (_WEAK_TERM_WEIGHT if term in self._query.weak_terms else 1.0)

    def _score_files(self) -> None:
        words, dampings = self.words, self._dampings
        for term, weight in self.weights.items():
            counts = self._texts[term].copy()
            for id, in_name in self._paths[term].items():
                counts[id] = min(LOW, (counts.get(id, 0) & LOW) + _PATH_COUNT_IN_FILE)
                self.in_path[id] = self.in_path.get(id, 0.0) + weight * (1.0 if in_name else 0.5) / self._whole
            for id, value in counts.items():
                count = value & LOW
                words[id] = words.get(id, 0.0) + weight * count / (count + dampings[id])
        for name in self._query.names:
            definers = self._live(NAMED + name.casefold())
            for id in definers:
                self.defines[id] = min(1.0, self.defines.get(id, 0.0) + len(definers) ** -0.5)

    def rare_share(self, id: int) -> float:
        held = sum(weight**2 for term, weight in self.weights.items() if id in self._texts[term])
        return held and held / sum(weight**2 for weight in self.weights.values())

    def name_share(self, file: File) -> float:
        """How much of the file's name the question holds."""
        name = path_terms(file.path)[1]
        if len(name) > 2 and name.pop() in self._asked:  # the joined form
            return 1.0
        return sum(_likeness(part, self._asked) for part in name) / max(1, len(name))

    def holders(self, id: int, record: Record) -> set[int]:
        """The chunks that hold any term."""
        return {at for character in self._characters(id).values() for at in _counts(record, character)}

    def _characters(self, id: int) -> dict[str, str]:
        return {term: chr(value >> LOW_BITS) for term in self.weights if (value := self._texts[term].get(id))}

    def in_chunks(self, id: int, record: Record) -> dict[int, list[float]]:
        """For each chunk that holds a term: its BM25, coverage, pairs and name. The first three are not yet scaled."""
        stream, bounds = record.stream, record.bounds
        characters = self._characters(id)
        counts = {term: _counts(record, character) for term, character in characters.items()}
        chunks = {at: [0.0] * 4 for found in counts.values() for at in found}
        if not chunks and id in self.in_path:
            chunks[0] = [0.0] * 4
        slope = _SATURATION * _LENGTH_WEIGHT / _USUAL_CHUNK
        dampings = {at: _LEAST_DAMPING + slope * (bounds[FIELDS * at + FIELDS] - bounds[FIELDS * at]) for at in chunks}
        for term, weight in self.weights.items():
            found = counts.get(term, {})
            if id in self._paths[term]:
                found = {at: found.get(at, 0.0) + _PATH_COUNT_IN_CHUNK for at in chunks}
            for at, count in found.items():
                row = chunks[at]
                row[0] += weight * count / (count + dampings[at])
                row[1] += weight
        for (first, second), joined in self._joined.items():
            found = _counts(record, chr(joined[id] >> LOW_BITS)) if id in joined else {}
            if first in characters and second in characters:
                found |= _counts(record, characters[first] + characters[second])
            weight = self.weights.get(first, 0.0) + self.weights.get(second, 0.0)
            for at in found.keys() & chunks.keys():
                chunks[at][2] += weight * found[at] / (found[at] + dampings[at])
        shares = {character: self.weights[term] / self._whole for term, character in characters.items()}
        for at, row in chunks.items():
            name = stream[bounds[FIELDS * at] : bounds[FIELDS * at + 1]]
            if held := [shares[character] for character in name if character in shares]:
                parts = len(name) - (len(name) > 2)  # the last of several is their joined form
                row[3] = (min(1.0, sum(held)) * min(1.0, len(held) / parts)) ** 0.5
        return chunks


def _counts(record: Record, needle: str) -> dict[int, float]:
    """How often each chunk holds some terms in a row, weighted by field."""
    stream, bounds = record.stream, record.bounds
    counts: dict[int, float] = {}
    at = stream.find(needle)
    while at >= 0:
        after = bisect_right(bounds, at)
        chunk, field = divmod(after - 1, FIELDS)
        end = bounds[after]
        counts[chunk] = counts.get(chunk, 0.0) + FIELD_WEIGHTS[field] * stream.count(needle, at, end)
        at = stream.find(needle, end)
    return counts


def _likeness(part: str, asked: Collection[str]) -> float:
    """File names abbreviate (`conn`) and run words together (`routergroup`)."""
    if part in asked:
        return 1.0
    if len(part) > 2 and any(term.startswith(part) for term in asked):
        return 0.6
    ends = (term for term in asked if len(term) > 2 and (part.startswith(term) or part.endswith(term)))
    return min(0.9, sum(len(term) + 1 for term in ends) / len(part))


def _corpus(database: SearchDatabase, data: bool) -> _Corpus:
    key = f"corpus {data}"
    if key not in database.derived:
        files = {id: file for id, file in database.files.items() if file.chunks and (data or file.category != DATA)}
        slope = _SATURATION * _LENGTH_WEIGHT * len(files) / max(1, sum(file.terms for file in files.values()))
        database.derived[key] = _Corpus(
            files,
            {id: _LEAST_DAMPING + slope * file.terms for id, file in files.items()},
            {id: log(min(file.lines, _LARGE_FILE) + 1) / 5 for id, file in files.items()},
        )
    corpus: _Corpus = database.derived[key]
    return corpus
