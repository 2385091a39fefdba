"""Orders chunks by a weighted sum of signals.

The postings give every matching file a rough score. Only the best files are then read, chunk by chunk.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from math import log
from operator import mul
from typing import Final, NamedTuple, Protocol

from lodemap.files.roles import DOC, EXAMPLE, GENERATED, SOURCE, TEST, VENDORED
from lodemap.search.categories import CONFIG, DATA, HEADER
from lodemap.search.database import File, SearchDatabase
from lodemap.search.query import MOST_TERMS, Query
from lodemap.search.records import FIELDS, IN_PATH, LOW, LOW_BITS, NAMED, Record, path_terms


class FileSignals(NamedTuple):
    """Each lies between 0 and about 1."""

    words: float  # BM25 of the whole file, against the best
    file_name: float  # the share of its name that the question holds
    path: float  # the share of the question that its path holds
    defines: float  # the symbols that the question names
    size: float
    meaning: float  # of the file as a whole


class ChunkSignals(NamedTuple):
    words: float  # BM25, against the best
    coverage: float  # how much of the question it holds, against the best
    pairs: float  # neighbouring words of the question that are neighbours here too
    name: float  # the share of its name that the question holds
    size: float
    function: float
    acts: float
    meaning: float
    m3: float
    mu: float
    mu3: float


FILE_WEIGHTS: Final = FileSignals(1.5, 2.0, 0.7, 1.0, 1.9, 0.4)
CHUNK_WEIGHTS: Final = ChunkSignals(2.6, 2.2, 0.6, 0.3, 0, 0, 0, 1.1, 0, 0, 0)
HANDICAPS: Final = {
    SOURCE: 0.0, HEADER: 2.4, CONFIG: 2.4, DOC: 3.4, GENERATED: 3.4, EXAMPLE: 4.4, TEST: 4.4, VENDORED: 4.4, DATA: 5.0,
}  # fmt: skip
FIELD_WEIGHTS: Final = (4.0, 2.0, 1.0)
PATH_COUNT: Final = 2.0  # a term in the path counts as this many in the text

_REQUESTED_BONUS: Final = 4.0
_SATURATION: Final = 1.2
_LENGTH_WEIGHT: Final = 0.75
_USUAL_CHUNK: Final = 80  # terms
_LARGE_FILE: Final = 3000  # lines; more count no more
_FILES_READ: Final = 40
_FILES_READ_FOR_A_KIND: Final = 300
_FILES_BY_MEANING: Final = 20
_HITS_IN_A_FILE: Final = 3
_REPEAT_COST: Final = 0.8  # for each better hit in the same file


class Meaning(Protocol):
    """Likeness to the question, where 0 is that of a typical chunk and 1 the best."""

    def best_by_file(self) -> dict[int, float]: ...
    def of_file(self, id: int) -> float: ...
    def of_chunks(self, id: int) -> Sequence[float]: ...


class Found(NamedTuple):
    score: float
    file: File
    first: int  # the lines of a chunk; 0 for a definition that was found by its name alone
    last: int
    definition: int


class _Matches(NamedTuple):
    """One file's chunks that match, each with its BM25, coverage, pairs and name, not yet scaled."""

    file: File
    record: Record
    chunks: dict[int, list[float]]


class _Corpus(NamedTuple):
    files: dict[int, File]
    dampings: dict[int, float]  # BM25's allowance for length
    sizes: dict[int, float]


class Ranking:
    def __init__(
        self,
        database: SearchDatabase,
        query: Query,
        accepts: Callable[[str], bool] | None,
        kinds: int = 0,
        meaning: Meaning | None = None,
        data: bool = False,
    ) -> None:
        """`kinds` has a bit for each kind of definition that is wanted, or none for all. `data` adds data files."""
        self._database, self._query, self._kinds, self._meaning = database, query, kinds, meaning
        self._files, self._dampings, self._sizes = _corpus(database, data)
        files = self._files
        self.handicaps = handicaps_for(query)
        self.rarity: dict[str, float] = {}
        self._texts = {term: self._live(term) for term in query.terms}
        self._paths = {term: self._live(IN_PATH + term) for term in query.terms}
        for term in query.terms:
            if holders := len(self._texts[term].keys() | self._paths[term].keys()):
                self.rarity[term] = self._rarity(holders)
        knows_every_term = len(self.rarity) == len(query.terms)
        self.rarity = dict(sorted(self.rarity.items(), key=lambda item: -item[1])[:MOST_TERMS])
        self._joined = {pair: self._live(term) for pair, term in query.pairs.items()}
        self._whole = sum(self.rarity.values()) or 1.0
        self._score_files()
        rough = self._rough_scores()
        if accepts:
            rough = {id: score for id, score in rough.items() if accepts(files[id].path)}
        self.is_sufficient = knows_every_term and bool(rough)
        self._order = sorted(sorted(rough, key=lambda id: files[id].path), key=rough.__getitem__, reverse=True)
        self._front = self._order[: _FILES_READ_FOR_A_KIND if kinds else _FILES_READ]
        if meaning:
            near = {
                id: likeness * CHUNK_WEIGHTS.meaning - self.handicaps[files[id].category] / 4
                for id, likeness in meaning.best_by_file().items()
                if not accepts or accepts(files[id].path)
            }
            nearest = sorted(near, key=near.__getitem__, reverse=True)[:_FILES_BY_MEANING]
            self._front = list(dict.fromkeys(self._front + nearest))
        in_front = set(self._front)
        self._rest = [] if kinds else [id for id in self._order if id not in in_front]

    def _live(self, key: str) -> dict[int, int]:
        postings = self._database.postings(key)
        for id in postings.keys() - self._files.keys():
            del postings[id]
        return postings

    def _rarity(self, holders: int) -> float:
        return log(1 + (len(self._files) - holders + 0.5) / (holders + 0.5))

    def _score_files(self) -> None:
        words: dict[int, float] = {}
        in_path: dict[int, float] = {}
        dampings = self._dampings
        for term, rarity in self.rarity.items():
            counts = self._texts[term]
            if paths := self._paths[term]:
                counts = counts.copy()
                for id, value in paths.items():
                    counts[id] = min(LOW, (counts.get(id, 0) & LOW) + 5)
                    in_path[id] = in_path.get(id, 0.0) + rarity * (1.0 if value else 0.5) / self._whole
            for id, value in counts.items():
                count = value & LOW
                words[id] = words.get(id, 0.0) + rarity * count / (count + dampings[id])
        self._words, self._in_path = words, in_path
        self._best_words = max(words.values(), default=1.0)
        self._defines: dict[int, float] = {}
        for name in self._query.names:
            definers = self._live(NAMED + name.casefold())
            for id in definers:
                self._defines[id] = min(1.0, self._defines.get(id, 0.0) + len(definers) ** -0.5)

    def _rough_scores(self) -> dict[int, float]:
        """Until its chunks are read, a file's own words stand in for theirs."""
        files, handicaps, sizes = self._files, self.handicaps, self._sizes
        by_words = (FILE_WEIGHTS.words + CHUNK_WEIGHTS.words + CHUNK_WEIGHTS.coverage) / self._best_words
        by_size = FILE_WEIGHTS.size
        rough = {
            id: by_words * words + by_size * sizes[id] - handicaps[files[id].category]
            for id, words in self._words.items()
        }
        for id, share in self._in_path.items():
            rough[id] += (FILE_WEIGHTS.path + FILE_WEIGHTS.file_name) * share
        for id in self._defines.keys() & rough.keys():
            rough[id] += FILE_WEIGHTS.defines * self._defines[id]
        return rough

    def file_signals(self, file: File) -> FileSignals:
        id = file.id
        return FileSignals(
            self._words.get(id, 0.0) / self._best_words,
            self._name_share(path_terms(file.path)[1]),
            self._in_path.get(id, 0.0),
            self._defines.get(id, 0.0),
            self._sizes[id],
            self._meaning.of_file(id) if self._meaning else 0.0,
        )

    def file_relevance(self, file: File) -> float:
        return _weighted(FILE_WEIGHTS, self.file_signals(file))

    def _name_share(self, name: list[str]) -> float:
        if not name:
            return 0.0
        asked = [*self._query.terms, *self._query.pairs.values()]
        if name[-1] in asked and len(name) > 2:
            return 1.0  # the joined form
        parts = name[:-1] if len(name) > 2 else name
        return sum(_likeness(part, asked) for part in parts) / len(parts)

    def hits(self) -> tuple[list[Found], list[int]]:
        """The hits in the best files, and the ids of the other files that match."""
        front = [self._match(id) for id in self._front]
        self._scales = [
            1 / (max((row[at] for matches in front for row in matches.chunks.values()), default=0.0) or 1.0)
            for at in range(3)
        ]
        found = [hit for matches in front for hit in self._hits_in(matches, _HITS_IN_A_FILE)]
        found.sort(key=lambda hit: (-hit.score, hit.file.path, hit.first))
        return found, self._rest

    def later_hits(self, ids: list[int], ceiling: float) -> Iterator[Found]:
        """One for each file, in the rough order, so that the order of hits never depends on the limit."""
        for id in ids:
            for hit in self._hits_in(self._match(id), 1):
                ceiling = min(ceiling, hit.score)
                yield hit._replace(score=ceiling)

    def chunk_signals(self, matches: _Matches) -> dict[int, tuple[float, ...]]:
        """In the order of `ChunkSignals`."""
        first, second, third = self._scales
        bounds, kinds = matches.record.bounds, matches.record.kinds
        doubt = 1 - min(
            1, 1 / second / (self._whole + self._rarity(0) * max(0, min(32, len(self._query.terms)) - len(self.rarity)))
        )
        meanings = self._meaning.of_chunks(matches.file.id) if self._meaning else ()
        return {
            at: (
                words * first,
                coverage * second,
                pairs * third,
                name,
                log(1 + bounds[3 * at + 3] - bounds[3 * at]) / 5,
                (f := float(bool(kinds[at] & 15))),
                f * self._query.asks_for_action,
                (m := meanings[at] if meanings else 0.0),
                m**4,
                m * doubt,
                m**4 * doubt,
            )
            for at, (words, coverage, pairs, name) in matches.chunks.items()
        }

    def _hits_in(self, matches: _Matches, most: int) -> Iterator[Found]:
        file, record, _ = matches
        scores = {at: _weighted(CHUNK_WEIGHTS, signals) for at, signals in self.chunk_signals(matches).items()}
        best = max(scores.values(), default=0.0)
        base = self.file_relevance(file) - self.handicaps[file.category]
        shown: list[int] = []
        for at in sorted(sorted(scores), key=scores.__getitem__, reverse=True):
            if len(shown) == most or (shown and scores[at] < 0.7 * best and not self._kinds):
                break
            definition = record.definitions[at]
            # The other pieces of a long definition, and blocks that overlap, would say the same again.
            if not any(
                record.definitions[other] == definition and (definition or abs(other - at) == 1) for other in shown
            ):
                score = base + scores[at] - _REPEAT_COST * len(shown)
                yield Found(score, file, record.firsts[at], record.lasts[at], definition)
                shown.append(at)

    def _match(self, id: int) -> _Matches:
        record = self._database.record(id)
        stream, bounds = record.stream, record.bounds
        characters = {term: chr(value >> LOW_BITS) for term in self.rarity if (value := self._texts[term].get(id))}
        counts = {term: _counts(record, character) for term, character in characters.items()}
        chunks = {at: [0.0] * 4 for found in counts.values() for at in found}
        if self._meaning and (meanings := self._meaning.of_chunks(id)):
            for at in sorted(range(len(meanings)), key=meanings.__getitem__)[-_HITS_IN_A_FILE:]:
                if meanings[at]:
                    chunks.setdefault(at, [0.0] * 4)
        if not chunks and id in self._in_path:
            chunks[0] = [0.0] * 4  # only the path matches
        slope, level = _SATURATION * _LENGTH_WEIGHT / _USUAL_CHUNK, _SATURATION * (1 - _LENGTH_WEIGHT)
        dampings = {at: level + slope * (bounds[FIELDS * at + FIELDS] - bounds[FIELDS * at]) for at in chunks}
        for term, rarity in self.rarity.items():
            found = counts.get(term, {})
            if id in self._paths[term]:
                found = {at: found.get(at, 0.0) + PATH_COUNT for at in chunks}
            for at, count in found.items():
                row = chunks[at]
                row[0] += rarity * count / (count + dampings[at])
                row[1] += rarity
        for pair, joined in self._joined.items():
            places: dict[int, float] = {}
            if pair[0] in characters and pair[1] in characters:
                places = _counts(record, characters[pair[0]] + characters[pair[1]])
            if id in joined:
                places = _counts(record, chr(joined[id] >> LOW_BITS)) | places
            rarity = self.rarity.get(pair[0], 0.0) + self.rarity.get(pair[1], 0.0)
            for at in places.keys() & chunks.keys():
                chunks[at][2] += rarity * places[at] / (places[at] + dampings[at])
        asked = {character: self.rarity[term] / self._whole for term, character in characters.items()}
        for at, row in chunks.items():
            name = stream[bounds[FIELDS * at] : bounds[FIELDS * at + 1]]
            if held := [asked[character] for character in name if character in asked]:
                row[3] = (min(1.0, sum(held)) * min(1.0, len(held) / (len(name) - (len(name) > 2)))) ** 0.5
        if self._kinds:
            chunks = {at: row for at, row in chunks.items() if record.kinds[at] & self._kinds}
        return _Matches(self._files[id], record, chunks)


def handicaps_for(query: Query) -> dict[str, float]:
    handicaps = HANDICAPS | dict.fromkeys(query.mentioned, 0.5)
    if query.requested:
        handicaps[query.requested] = -_REQUESTED_BONUS
    return handicaps


def _weighted(weights: Sequence[float], signals: Sequence[float]) -> float:
    total: float = sum(map(mul, weights, signals))
    return total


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
    return min(
        0.9,
        sum(len(term) + 1 for term in asked if len(term) > 2 and (part.startswith(term) or part.endswith(term)))
        / len(part),
    )


def _corpus(database: SearchDatabase, data: bool) -> _Corpus:
    key = f"corpus {data}"
    if key not in database.derived:
        files = {id: file for id, file in database.files.items() if file.chunks and (data or file.category != DATA)}
        usual = max(1.0, sum(file.terms for file in files.values()) / max(1, len(files)))
        slope, level = _SATURATION * _LENGTH_WEIGHT / usual, _SATURATION * (1 - _LENGTH_WEIGHT)
        database.derived[key] = _Corpus(
            files,
            {id: level + slope * file.terms for id, file in files.items()},
            {id: log(min(file.lines, _LARGE_FILE) + 1) / 5 for id, file in files.items()},
        )
    corpus: _Corpus = database.derived[key]
    return corpus
