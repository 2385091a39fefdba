"""Which files hold a query's terms, and how telling each term is. It needs only the postings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from math import log
from typing import Final, NamedTuple

from lodemap.search.categories import DATA
from lodemap.search.database import File, SearchDatabase
from lodemap.search.query import Query
from lodemap.search.records import IN_PATH, LOW, LOW_BITS, path_terms
from lodemap.search.signals import Signals, Values, add_weighted, raise_to
from lodemap.search.words import terms

# BM25's k1 and b.
SATURATION: Final = 2.0
LENGTH_WEIGHT: Final = 0.75
LEAST_DAMPING: Final = SATURATION * (1 - LENGTH_WEIGHT)

_MOST_TERMS: Final = 80  # that are scored: the title's, and the most telling of the rest
_LARGE_FILE: Final = 3000  # lines; more count no more
_PATH_COUNT: Final = 5  # a term in the path counts as this many in the text
_WEAK_TERM_WEIGHT: Final = 0.25
_QUERY_SATURATION: Final = 3.0  # as BM25's k3: how slowly a term that the query repeats stops gaining
MOST_MESSAGES: Final = 20


class _Corpus(NamedTuple):
    files: dict[int, File]
    dampings: Values  # BM25's allowance for length
    sizes: Values


class Matches:
    def __init__(self, database: SearchDatabase, query: Query, data: bool) -> None:
        """`data` adds the data files."""
        self._database, self._query = database, query
        self.files, self._dampings, self.sizes = _corpus(database, data)
        self.texts = {term: self.postings(term) for term in query.terms}
        self.paths = {term: self.postings(IN_PATH + term) for term in query.terms}
        self.rarities = {term: self._rarity(term) for term in query.terms if self.texts[term] or self.paths[term]}
        self.knows_every_term = len(self.rarities) == len(query.terms)
        # For the title, the prose and the code: the weight of each term that is scored.
        self.parts = self._weigh_parts()
        self.weights: dict[str, float] = {}
        for part in self.parts.values():
            for term, weight in part.items():
                self.weights[term] = self.weights.get(term, 0.0) + weight
        self.title_weight = sum(self.parts["title"].values()) or 1.0

    def knows_messages(self) -> bool:
        """Not if most words of one are in no file, as when it is quoted from a translation."""
        messages = (set(terms(message)) & self.texts.keys() for message in self._query.report.messages[:MOST_MESSAGES])
        return not any(len(said) > 2 and 2 * len(said & self.rarities.keys()) < len(said) for said in messages)

    def postings(self, key: str) -> dict[int, int]:
        postings = self._database.postings(key)
        for id in postings.keys() - self.files.keys():
            del postings[id]
        return postings

    def _rarity(self, term: str) -> float:
        """Rare terms tell most, and so do those that a file repeats once it has them: they are what it is about."""
        texts = self.texts[term]
        holders = len(texts) + sum(id not in texts for id in self.paths[term])
        # Twice the files, since in a small project even the words that matter are in most of them.
        rarity = log(1 + (2 * len(self.files) - holders + 0.5) / (holders + 0.5))
        repetition: float = min(8.0, (sum(map(LOW.__and__, texts.values())) + 2) / (len(texts) + 1)) ** 0.25
        return rarity * repetition * (_WEAK_TERM_WEIGHT if term in self._query.weak_terms else 1.0)

    def _weigh_parts(self) -> dict[str, dict[str, float]]:
        title = {term: self.rarities[term] for term in self._query.title_terms if term in self.rarities}
        prose, code = (
            {
                term: rarity * count * (_QUERY_SATURATION + 1) / (count + _QUERY_SATURATION)
                for term, rarity in self.rarities.items()
                if (count := counts[term])
            }
            for counts in self._query.counts.values()
        )
        by_worth = sorted(self.rarities, key=lambda t: (t not in title, -prose.get(t, 0.0) - code.get(t, 0.0) / 2))
        scored = by_worth[:_MOST_TERMS]
        parts = {"title": title, "prose": prose, "code": code}
        return {name: {term: part[term] for term in scored if term in part} for name, part in parts.items()}

    def word_signals(self) -> Signals:
        """BM25 for each part of the query. These are not yet scaled."""
        signals: Signals = {f"{name} words": {} for name in self.parts}
        dampings = self._dampings
        for term in self.weights:
            counts = {id: value & LOW for id, value in self.texts[term].items()}
            for id in self.paths[term]:
                counts[id] = counts.get(id, 0) + _PATH_COUNT
            saturated = {id: count / (count + dampings[id]) for id, count in counts.items()}
            for name, part in self.parts.items():
                if term in part:
                    add_weighted(signals[f"{name} words"], saturated, part[term])
        return signals

    def path_signals(self) -> Signals:
        signals: Signals = defaultdict(dict)
        title, heaviest = self.parts["title"], max(self.weights.values(), default=1.0)
        for term, weight in self.weights.items():
            in_name = {id: 1 / (value >> LOW_BITS) for id, value in self.paths[term].items() if value}
            in_folder = {id: 1.0 for id, value in self.paths[term].items() if not value}
            add_weighted(signals["file name words"], in_name, weight / heaviest)
            add_weighted(signals["folder words"], in_folder, weight / heaviest)
            if term in title:
                share = title[term] / self.title_weight
                add_weighted(signals["title in path"], dict.fromkeys(in_name, 2.0) | in_folder, share / 2)
        return signals

    def message_holders(self) -> Values:
        """The few files that have most words of a message. The rest of it may have been filled in at run time."""
        found: Values = {}
        for message in list(dict.fromkeys(self._query.report.messages))[-MOST_MESSAGES:]:
            known = [term for term in dict.fromkeys(terms(message)) if term in self.rarities]
            if len(known) > 2:
                shares: Values = {}
                whole = sum(map(self.rarities.__getitem__, known))
                for term in known:
                    add_weighted(shares, dict.fromkeys(self.texts[term], 1.0), self.rarities[term] / whole)
                least = max(0.6, max(shares.values(), default=0.0) - 0.1)
                holders = [id for id, share in shares.items() if share >= least]
                for id in holders:
                    raise_to(found, id, shares[id] / len(holders) ** 0.5)
        return found

    def closer_signals(self, file: File) -> dict[str, float]:
        """Those that cost too much to work out for every file."""
        title = self.parts["title"]
        held = sum(weight**2 for term, weight in title.items() if file.id in self.texts[term])
        name_share = _name_share(file.path, {*self._query.title_terms, *self._query.pairs.values()})
        return {
            "rare title words": held and held / sum(weight**2 for weight in title.values()),
            "file name in title": name_share,
            "whole file name in title": float(name_share == 1),
        }


def _name_share(path: str, asked: Collection[str]) -> float:
    """How much of the file's name is among the terms."""
    name = path_terms(path)[1]
    if len(name) > 2 and name.pop() in asked:  # the joined form
        return 1.0
    return sum(_likeness(part, asked) for part in name) / max(1, len(name))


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
        slope = SATURATION * LENGTH_WEIGHT * len(files) / max(1, sum(file.terms for file in files.values()))
        database.derived[key] = _Corpus(
            files,
            {id: LEAST_DAMPING + slope * file.terms for id, file in files.items()},
            {id: log(min(file.lines, _LARGE_FILE) + 1) / 5 for id, file in files.items()},
        )
    corpus: _Corpus = database.derived[key]
    return corpus
