"""Gathers the signals of a query: a few for every file, and then all of them for the chunks of the likeliest files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from heapq import nlargest
from math import log, log1p
from typing import Final, NamedTuple

from lodemap.catalogue import conventions_of
from lodemap.files.roles import SOURCE, TEST, is_test_module
from lodemap.search.chunk_words import RELATIVE, ChunkWords
from lodemap.search.database import File, SearchDatabase
from lodemap.search.history import History
from lodemap.search.matching import Matches
from lodemap.search.pointers import Pointers
from lodemap.search.query import Query
from lodemap.search.records import CLASS_BITS, FIELDS, FUNCTION_BITS, Record, path_terms
from lodemap.search.signals import Meaning, Signals, Values, add_weighted, against_best

_LEADERS: Final = 8  # files by words, of one category, that say something about others
_LARGE_CHUNK: Final = 250  # terms; more count no more
_CONSTRUCTORS: Final = frozenset({"__init__", "__new__", "constructor", "initialize", "__construct", "new"})


class Candidate(NamedTuple):
    """A file that has been read."""

    file: File
    record: Record
    own: dict[str, float]  # the file's signals
    of_chunks: Signals
    chunks: set[int]  # those that have something to do with the query


class Evidence:
    def __init__(
        self, database: SearchDatabase, query: Query, data: bool, meaning: Meaning | None, history: History | None
    ) -> None:
        """`data` adds the data files."""
        self._database, self._query, self._meaning, self._history = database, query, meaning, history
        self.matches = matches = Matches(database, query, data)
        self._words = ChunkWords(query, matches)
        self._pointers = Pointers(query, matches)
        self._scales: dict[str, float] = {}
        self.of_files: Signals = {name: self._scaled(values) for name, values in matches.word_signals().items()}
        self._by_words: Values = {}
        for name, values in self.of_files.items():
            add_weighted(self._by_words, values, 0.5 if name == "code words" else 1.0)
        self.of_files |= matches.path_signals() | self._pointers.of_files | {"message": matches.message_holders()}
        self.matching = set[int]().union(*self.of_files.values())  # the ids of the files that may have hits
        self.of_files["size"] = matches.sizes
        if meaning:
            self.of_files["meaning"] = meaning.best_by_file
        if history:
            self.of_files |= self._from_history(history)
        self._best_files = self._leaders(SOURCE)

    def _best_of(self, values: Iterable[tuple[int, float]]) -> float:
        """Docs and tests outdo any source in the words of a report, so they don't set its scale."""
        files, discount = self.matches.files, 1 - self._query.length / 2
        return max((v if files[id].category == SOURCE else v * discount for id, v in values), default=0.0) or 1.0

    def _scaled(self, values: Values) -> Values:
        best = self._best_of(values.items())
        return {id: value / best if value < best else 1.0 for id, value in values.items()}

    def _leaders(self, category: str) -> Values:
        """The files of a category that match the words best, in order, each with a standing that falls quickly."""
        files = self.matches.files
        rows = ((value, files[id].path, id) for id, value in self._by_words.items() if files[id].category == category)
        best = nlargest(_LEADERS, rows)
        return {id: (value / best[0][0]) ** 4 for value, _, id in best}

    def _from_history(self, history: History) -> Signals:
        files, parts = self.matches.files, self.matches.parts

        similar_tests = {files[id].path: standing for id, standing in self._leaders(TEST).items()}
        # A symptom's word may be in no file, and yet in the message of a fix.
        rarest = max(parts["title"].values(), default=1.0)
        title = dict.fromkeys(self._query.title_terms, rarest) | parts["title"]
        by_path = {
            "commits like title": history.changed_by_similar(title),
            "similar commits": history.changed_by_similar(title | self.matches.weights),
            "changed with tests": history.changed_with(similar_tests),
        }
        ids = {file.path: id for id, file in files.items() if file.category == SOURCE}
        return {
            name: against_best({ids[path]: value**0.5 for path, value in values.items() if path in ids})
            for name, values in by_path.items()
        }

    def read(self, id: int) -> Candidate:
        """Its relative signals are still to be scaled."""
        file, record = self.matches.files[id], self._database.record(id)
        of_chunks = self._words.signals(id, record) | self._pointers.in_chunks(id, record)
        chunks = set[int]().union(*of_chunks.values())
        own = {name: values[id] for name, values in self.of_files.items() if id in values}
        own |= self.matches.closer_signals(file) | {"named by best": self._named_by_best(file)}
        if self._history:
            own["just changed"] = self._history.recency(file.path)
        if self._meaning:
            likenesses = self._meaning.of_chunks(id)
            own["meaning"] = sum(nlargest(3, likenesses)) / 3
            of_chunks["meaning"] = dict(enumerate(likenesses))
        own["number of chunks"] = log(file.chunks) / 5
        return Candidate(file, record, own, of_chunks, chunks or {0})

    def _named_by_best(self, file: File) -> float:
        """Whether the best files have this one's name in them, as an import would.

        A name that is everywhere says little, here and in the other signals, so its commonness is taken off.
        """
        files, name = self.matches.files, path_terms(file.path)[1]
        holders = (files.keys() & self._database.holders(name[-1])) - {file.id} if name else set()
        standing = max((value for id, value in self._best_files.items() if id in holders), default=0.0)
        return standing - log1p(len(holders)) / log1p(len(files))

    def scale(self, candidates: list[Candidate]) -> None:
        """Scales the relative signals against the best among the first candidates that it is given."""
        for name in RELATIVE:
            if name not in self._scales:
                bests = ((c.file.id, max(c.of_chunks.get(name, {}).values(), default=0.0)) for c in candidates)
                self._scales[name] = self._best_of(bests)
            best = self._scales[name]
            for candidate in candidates:
                values = candidate.of_chunks.get(name, {})
                candidate.of_chunks[name] = {at: value / best if value < best else 1.0 for at, value in values.items()}

    def best_coverage(self) -> float:
        """The share of the title that the chunk with most of it holds. A word that no file has counts as a rare one."""
        title = self.matches.parts["title"]
        unknown = (len(self._query.title_terms) - len(title)) * max(title.values(), default=1.0)
        return self._scales["title coverage"] / (self.matches.title_weight + unknown)

    def describe_chunks(self, candidate: Candidate) -> None:
        """Adds the signals that come from what each chunk is, and gives the file those of its best chunks."""
        file, record, own, signals, chunks = candidate
        for name in ("title words", "prose words", "coverage", "message", "quoted code", "phrase"):
            own[f"best chunk's {name}"] = max(signals.get(name, {}).values(), default=0.0)
        bounds, kinds, names = record.bounds, record.own_kinds, record.names
        lengths: Counter[int] = Counter()
        for at, definition in enumerate(record.definitions):
            lengths[definition] += record.lasts[at] - record.firsts[at] + 1
        pieces = Counter(record.definitions)
        short_names = {at: names[at].rpartition(".")[2] for at in chunks}

        def where(test: Callable[[int], object]) -> Values:
            return dict.fromkeys(filter(test, chunks), 1.0)

        sizes = {at: bounds[FIELDS * at + FIELDS] - bounds[FIELDS * at] for at in chunks}
        signals["size"] = {at: log1p(min(_LARGE_CHUNK, size)) / 5 for at, size in sizes.items()}
        signals["function"] = functions = where(lambda at: kinds[at] & FUNCTION_BITS)
        signals["function's lines"] = {at: log1p(lengths[record.definitions[at]]) / 5 for at in functions}
        signals["one of many pieces"] = {at: log(pieces[record.definitions[at]]) for at in chunks}
        signals["branches"] = {at: log1p(count) / 3 for at in chunks if (count := record.branches[at])}
        signals["share of comments"] = {
            at: count / (record.lasts[at] - record.firsts[at] + 2) for at in chunks if (count := record.comments[at])
        }
        signals["action"] = functions if self._query.asks_for_action else {}
        signals["class"] = where(lambda at: kinds[at] & CLASS_BITS)
        signals["outside definitions"] = where(lambda at: not kinds[at]) if any(kinds) else {}
        signals["constructor"] = where(lambda at: short_names[at] in _CONSTRUCTORS)
        signals["private"] = where(lambda at: short_names[at].startswith("_"))
        if TEST not in self._query.mentioned and conventions_of(file.path).inline_test_modules:
            signals["unit test"] = where(lambda at: is_test_module(file.path, names[at] + "."))


def likelihoods(candidate: Candidate) -> Values:
    """A first guess at each chunk's worth, between 0 and about 1, by which to choose whose neighbours to look at."""
    total: Values = {}
    for name in ("title words", "prose words", "code words", "coverage", "name like title", "named in title"):
        add_weighted(total, candidate.of_chunks.get(name, {}), 0.25)
    for name in ("named in prose", "named with owner", "deep in traceback", "message"):
        add_weighted(total, candidate.of_chunks.get(name, {}), 0.2)
    return total
