"""Orders hits. The postings give every matching file a rough score; only the best are then read, chunk by chunk."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import exp, log
from typing import TYPE_CHECKING, Final, NamedTuple

from lodemap.search.candidates import Candidate, Evidence
from lodemap.search.database import File, SearchDatabase
from lodemap.search.query import Query
from lodemap.search.records import Record
from lodemap.search.signals import LESSER_REASONS, REASONS, Meaning, Values, add_weighted, handicaps_for, weights_for
from lodemap.search.weights import CHUNK_WEIGHTS, FILE_WEIGHTS

if TYPE_CHECKING:
    from lodemap.resolve.links import Linker
    from lodemap.search.history import History

BEST_SCORE: Final = 15.0  # of the best hit by words, if it has no handicap

_FILES_READ: Final = 40  # for a question
_FEWER_FOR_A_REPORT: Final = 14  # since each costs more
_LINKED_FILES_READ: Final = 4
_FILES_BY_MEANING: Final = 60
_MEANING_SCALE: Final = 16  # of a score by meaning alone, so that handicaps weigh as they do with words
_HITS_BY_MEANING: Final = 10
_HITS_IN_A_FILE: Final = 6  # and as many more for a report
_REPEAT_GAP: Final = 2.0  # a chunk further below its file's best is no hit; for a report, three times as far
_REPEAT_COST: Final = 0.6  # for each better hit in the same file; nothing for a report
_STEP: Final = 1e-6  # keeps hits in order where their scores are made equal
_LEAST_FOR_A_REASON: Final = {"whole message": 0.45, "named line": 1.0, "quoted code": 0.6, "similar commits": 0.6}
# These choose the files that are read, in a question and in a report. They are set by hand, so that the fitted weights
# don't change the candidates that they were fitted on.
_ROUGH_WEIGHTS: Final = {
    "title words": (7.6, 3.5), "prose words": (0.0, 4.0), "code words": (0.0, 1.0), "title in path": (3.0, 1.8),
    "file name words": (0.0, 1.0), "named in title": (2.8, 3.0), "named in prose": (0.0, 0.7),
    "named in code": (0.0, 0.3), "in traceback": (2.0, 2.0), "deep in traceback": (1.0, 1.0), "named path": (2.0, 2.0),
    "named module": (1.0, 1.0), "message": (1.0, 1.0), "similar commits": (0.0, 1.0), "commits like title": (0.0, 0.7),
    "changed with tests": (0.0, 1.0), "size": (1.8, 1.5), "meaning": (1.1, 1.1),
}  # fmt: skip


class Found(NamedTuple):
    score: float
    file: File
    first: int  # the lines of a chunk; 0 for a definition that was found by its name alone
    last: int
    definition: int
    why: str = ""  # empty if only its words speak for it
    focus: int = 0  # the line at which it shows a text that the query quotes


class _FileHits(NamedTuple):
    score: float  # from the odds of all its chunks
    hits: list[Found]  # best first


class Aids(NamedTuple):
    """What ranking draws on beside the search index."""

    meaning: Meaning | None = None
    history: History | None = None
    linker: Linker | None = None
    read: Callable[[File], bytes | None] = lambda _: None
    handlers: Sequence[tuple[str, int]] = ()  # of the requests in the query, by path and line


def best_first(hit: Found) -> tuple[float, str, int, int]:
    return -hit.score, hit.file.path, hit.first, hit.definition


def distinct(found: Iterable[Found]) -> list[Found]:
    """Best first, and each definition once."""
    best: dict[tuple[int, int], Found] = {}
    for hit in sorted(found, key=best_first):
        best.setdefault((hit.file.id, hit.definition or -hit.first), hit)
    return list(best.values())


class Ranking:
    def __init__(
        self,
        database: SearchDatabase,
        query: Query,
        accepts: Callable[[str], bool] | None,
        kinds: int,
        aids: Aids,
        data: bool = False,
    ) -> None:
        """`kinds` has a bit for each kind of definition that is wanted, or none for all. `data` adds data files."""
        self._database, self._query, self._accepts, self._kinds, self._aids = database, query, accepts, kinds, aids
        self._evidence = Evidence(database, query, data, aids.meaning, aids.history)
        self.matches = self._evidence.matches
        self._handicaps = handicaps_for(query)
        self._file_weights, self._chunk_weights = weights_for(query, FILE_WEIGHTS), weights_for(query, CHUNK_WEIGHTS)
        self.rough_scores = self._rough_scores()
        self._order = self._ordered(self.rough_scores)
        is_known = self.matches.knows_every_term if query.text == query.report.title else self.matches.knows_messages()
        self.is_sufficient = is_known and bool(self._order)
        self._showing: list[tuple[str, int]] = []  # the paths and lines that show a quoted text
        self._shift = 0.0  # puts the best hit at BEST_SCORE
        self.candidates: list[Candidate] = []  # once `hits` has read them

    def _rough_scores(self) -> Values:
        rough: Values = {}
        for name, weight in weights_for(self._query, _ROUGH_WEIGHTS).items():
            add_weighted(rough, self._evidence.of_files.get(name, {}), weight)
        return {id: rough[id] for id in self._evidence.matching}

    def _ordered(self, scores: Values) -> list[int]:
        files, handicaps, accepts = self.matches.files, self._handicaps, self._accepts
        rows = [(handicaps[(file := files[id]).category] - score, file.path, id) for id, score in scores.items()]
        return [id for _, path, id in sorted(rows) if not accepts or accepts(path)]

    def hits(self) -> tuple[list[Found], list[int]]:
        """The hits in the best files, and the ids of the other files that match."""
        self.candidates = self._read_best()
        for candidate in self.candidates:
            self._evidence.describe_chunks(candidate)
        if self._aids.linker:
            self._follow_ties()
        most = round(_HITS_IN_A_FILE * (1 + self._query.length))
        found = _merged([hits for each in self.candidates if (hits := self._hits_in(each, most))])
        self._shift = BEST_SCORE - found[0].score - self._handicaps[found[0].file.category] if found else 0.0
        found = [hit._replace(score=hit.score + self._shift) for hit in found]
        if meaning := self._aids.meaning:
            coverage = self._evidence.best_coverage() if found else 0.0
            found = _woven(found, self.nearest(meaning, _HITS_BY_MEANING), coverage)
        read = {candidate.file.id for candidate in self.candidates}
        return found, [id for id in self._order if id not in read]

    def _read_best(self) -> list[Candidate]:
        evidence = self._evidence
        count = _FILES_READ - round(_FEWER_FOR_A_REPORT * self._query.length)
        # Only its chunks tell whether a file has a hit of some kind, so then all are read.
        candidates = list(map(evidence.read, self._order if self._kinds else self._order[:count]))
        evidence.scale(candidates)
        if linker := self._aids.linker:
            self._follow_links(linker, candidates)
        return candidates

    def _follow_links(self, linker: Linker, candidates: list[Candidate]) -> None:
        """Adds the signals of links, and the files that only links lead to."""
        from lodemap.search.linking import add_uses, used_definitions
        from lodemap.search.wording import add_places, renderers, translators

        evidence = self._evidence
        read = {candidate.file.id for candidate in candidates}
        used = used_definitions(linker, candidates)
        shown = {
            "shows message": renderers(linker, candidates),
            "shows translation": translators(linker, self._query.report.messages, self.matches, self._aids.read),
        }
        self._showing = [place for places in shown.values() for place in places]
        handlers = self._aids.handlers  # the more that a log names, the less it says of each
        shown["serves request"] = {handler: 1 / len(handlers) ** 0.5 for handler in handlers}
        # The report's own text leads to these, so they are read first.
        certain = {path for places in shown.values() for path, _ in places}
        paths = certain.union(target.file.path for targets in used.values() for target in targets)
        unread = {
            id: self.rough_scores.get(id, 0.0) + BEST_SCORE * (file.path in certain)
            for id, file in self.matches.files.items()
            if file.path in paths and id not in read
        }
        linked = list(map(evidence.read, self._ordered(unread)[:_LINKED_FILES_READ]))
        evidence.scale(linked)
        candidates += linked
        for candidate in candidates:
            add_uses(candidate, used)
            add_places(candidate, shown)

    def _follow_ties(self) -> None:
        from lodemap.search.leaders import add_ties, leaders_among

        sizes = [len(candidate.chunks) for candidate in self.candidates]
        leaders = leaders_among(self.candidates, list(map(self._scores, self.candidates)))
        add_ties(self.candidates, leaders, self._database, self._aids.read)
        for candidate, size in zip(self.candidates, sizes, strict=True):
            if len(candidate.chunks) > size:
                self._evidence.describe_chunks(candidate)

    def nearest(self, meaning: Meaning, most: int) -> list[Found]:
        """By meaning alone."""
        bests = {id: _MEANING_SCALE * best for id, best in meaning.best_by_file.items() if best}
        found: list[Found] = []
        for id in self._ordered(bests)[: None if self._kinds else max(most, _FILES_BY_MEANING)]:
            file = self.matches.files[id]
            handicap = self._handicaps[file.category]
            if len(found) == most and bests[id] - handicap < found[-1].score:
                break
            record = self._database.record(id)
            found += [
                _found(_MEANING_SCALE * likeness - handicap, file, record, at, "near in meaning")
                for at, likeness in enumerate(meaning.of_chunks(id))
                if likeness and (not self._kinds or record.kinds[at] & self._kinds)
            ]
            found = distinct(found)[:most]
        return found

    def later_hits(self, ids: list[int], ceiling: float) -> Iterator[Found]:
        """One for each file, in the rough order, so that the order of hits never depends on the limit."""
        for id in ids:
            candidate = self._evidence.read(id)
            self._evidence.scale([candidate])
            self._evidence.describe_chunks(candidate)
            if in_file := self._hits_in(candidate, 1):
                ceiling = min(ceiling, in_file.hits[0].score + self._shift)
                yield in_file.hits[0]._replace(score=ceiling)

    def _scores(self, candidate: Candidate) -> Values:
        """The logarithm of each chunk's odds of being the answer."""
        file, record, own, signals, chunks = candidate
        base = sum(self._file_weights.get(name, 0.0) * value for name, value in own.items())
        base -= self._handicaps[file.category]
        totals: Values = {}
        for name, values in signals.items():
            if weight := self._chunk_weights.get(name):
                add_weighted(totals, values, weight)
        wanted = (at for at in sorted(chunks) if not self._kinds or record.kinds[at] & self._kinds)
        return {at: base + totals.get(at, 0.0) for at in wanted}

    def _hits_in(self, candidate: Candidate, most: int) -> _FileHits | None:
        if not (scores := self._scores(candidate)):
            return None
        record, length = candidate.record, self._query.length
        of_file = _sum_of_odds(list(scores.values()))
        scores = _by_definition(record, scores)
        best = max(scores.values())
        shown: dict[int, float] = {}
        for at in sorted(scores, key=scores.__getitem__, reverse=True):
            if len(shown) == most or (scores[at] < best - _REPEAT_GAP * (1 + 2 * length) and not self._kinds):
                break
            # Blocks of text overlap, so the next would say the same again.
            if record.definitions[at] or not any(abs(o - at) == 1 and not record.definitions[o] for o in shown):
                # In answer to a question, the best hit stands for its whole file, and the others make way.
                change = -_REPEAT_COST * len(shown) if shown else of_file - best
                shown[at] = scores[at] + (1 - length) * change
        hits = [_found(score, candidate.file, record, at, _reason(candidate, at)) for at, score in shown.items()]
        lines = [line for path, line in self._showing if path == candidate.file.path]
        hits = [hit._replace(focus=next((n for n in lines if hit.first <= n <= hit.last), 0)) for hit in hits]
        return _FileHits(of_file, hits)


def _sum_of_odds(scores: list[float]) -> float:
    best = max(scores)
    return best + log(sum(exp(score - best) for score in scores))


def _by_definition(record: Record, scores: Values) -> Values:
    """The best piece of a long definition stands for all of them."""
    pieces: dict[int, list[int]] = {}
    for at in scores:
        pieces.setdefault(record.definitions[at] or -at, []).append(at)
    return {
        max(some, key=scores.__getitem__): _sum_of_odds([scores[at] for at in some]) if some[1:] else scores[some[0]]
        for some in pieces.values()
    }


def _merged(files: list[_FileHits]) -> list[Found]:
    """Hits go by their own scores, but the files' best trade places so that the likeliest file appears first."""
    places = sorted((file.hits[0].score for file in files), reverse=True)
    found = []
    for place, file in zip(places, sorted(files, key=lambda file: (-file.score, file.hits[0].file.path)), strict=True):
        best, *others = file.hits
        found.append(best._replace(score=place))
        found += (hit._replace(score=min(hit.score, place - _STEP * rank)) for rank, hit in enumerate(others, 1))
    return sorted(found, key=best_first)


def _reason(candidate: Candidate, at: int) -> str:
    def is_strong(name: str) -> bool:
        is_of_file = name in ("named path", "similar commits")
        value = candidate.own.get(name, 0.0) if is_of_file else candidate.of_chunks.get(name, {}).get(at, 0.0)
        return value >= _LEAST_FOR_A_REASON.get(name, 0.3)

    reasons = list(dict.fromkeys(REASONS[name] for name in filter(is_strong, REASONS)))
    return "; ".join(reasons[:2]) or next((LESSER_REASONS[name] for name in filter(is_strong, LESSER_REASONS)), "")


def _found(score: float, file: File, record: Record, at: int, why: str) -> Found:
    return Found(score, file, record.firsts[at], record.lasts[at], record.definitions[at], why)


def _woven(by_words: list[Found], by_meaning: list[Found], coverage: float) -> list[Found]:
    """No sum of signals lets a chunk without the question's words win, so the nearest get scores from the best hit's.

    They come second at best, and the further down the more of the question some chunk holds.
    """
    if not by_words:
        return by_meaning
    top = by_words[0].score - 0.01 - 3 * coverage
    lifted = (hit._replace(score=top - (_MEANING_SCALE - hit.score) / 2) for hit in by_meaning)
    return distinct([*by_words, *lifted])
