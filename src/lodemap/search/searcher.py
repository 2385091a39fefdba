"""Answers a search: brings the index up to date, then ranks by name, words and meaning."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Final, NamedTuple

from lodemap.errors import LodemapError
from lodemap.resolve.excerpts import some
from lodemap.search.candidates import Candidate
from lodemap.search.carriers import Carrying, carriers_of
from lodemap.search.categories import DATA
from lodemap.search.database import Damaged, SearchDatabase
from lodemap.search.history import HistoryReader
from lodemap.search.names import EXACT, PREFIX, SUBSEQUENCE, SUBSTRING, Named, by_name
from lodemap.search.query import Query
from lodemap.search.ranking import Aids, Found, Ranking, best_first, distinct
from lodemap.search.records import kind_code
from lodemap.search.signals import Meaning, handicaps_for
from lodemap.search.updating import Progress, Spread, Updater, text_of
from lodemap.search.vectors import ProviderError
from lodemap.search.vectors.provider import Provider
from lodemap.syntax.facts import Definition
from lodemap.syntax.keys import DEFINES

if TYPE_CHECKING:
    from lodemap.indexing.snapshot import Snapshot
    from lodemap.resolve.links import Linker
    from lodemap.search.vectors.meaning import Vectors

EMBEDDING_SECONDS = 30.0  # that a search by everything spends on missing vectors before it answers
_TURN_SECONDS: Final = 5.0  # of embedding, before other processes get to search
_NEAREST: Final = 200  # hits by meaning alone, unless the limit asks for more

# The score at which each fit of a name starts: exact, prefix, substring, subsequence.
# The best hit by words scores 15.
_BY_FIT: Final = (35.0, 20.0, 17.0, 9.0)
_BY_FIT_OF_A_WORD: Final = (35.0, 9.5, 8.0, 0.0)
_BY_FIT_ALONE: Final = (75.0, 50.0, 25.0, 0.0)


class Request(NamedTuple):
    query: Query
    limit: int
    mode: str = "all"  # or "name", "text", "vector"
    accepts: Callable[[str], bool] | None = None
    kinds: int = 0  # a bit for each kind that is wanted, or none for all
    linker: Linker | None = None  # with one, links and earlier commits count too
    handlers: Sequence[tuple[str, int]] = ()  # of the requests in the query, by path and line


class Outcome(NamedTuple):
    found: list[Found]
    total: int
    weights: dict[str, float]  # of the question's terms that the project holds
    notes: list[str]
    candidates: Sequence[Candidate] = ()  # with their signals, for fitting the weights


class Searcher:
    """Keeps what is worth keeping between searches of one project."""

    def __init__(self, folder: str, provider: Provider, progress: Progress, spread: Spread) -> None:
        self._database = SearchDatabase(folder)
        self._updater = Updater(self._database, progress, spread)
        self._history = HistoryReader(self._database)
        self._provider, self._progress = provider, progress

    def search(self, snapshot: Snapshot, request: Request, mark: object) -> Outcome:
        """`mark` stands for the state of the disk: see `Updater.update`."""
        try:
            return self._search(snapshot, request, mark)
        except Damaged:
            pass  # it has been removed
        try:
            return self._search(snapshot, request, mark)
        except Damaged as error:
            raise LodemapError(f"the search index is damaged even after a rebuild ({error})") from error

    def carriers(
        self, models: list[Definition], servers: Collection[str], accepts: Callable[[str], bool]
    ) -> list[Carrying]:
        """As of the last search."""
        with suppress(Damaged), self._database.opened():
            return carriers_of(self._database, models, servers, accepts)
        raise LodemapError("the search index was damaged; ask again to rebuild it")

    def _search(self, snapshot: Snapshot, request: Request, mark: object) -> Outcome:
        notes: list[str] = []
        vectors = self._vectors(request, notes) if request.mode in ("all", "vector") else None
        deadline = time.monotonic() + (EMBEDDING_SECONDS if request.mode == "all" else float("inf"))
        while True:
            with self._database.opened():
                self._updater.update(snapshot, mark)
                if vectors is None:
                    return self._rank(snapshot, mark, request, None, notes)
                try:
                    is_done = vectors.embed(self._database, snapshot, _TURN_SECONDS, self._progress)
                except ProviderError as error:
                    _do_without(request, error, notes)
                    return self._rank(snapshot, mark, request, None, notes)
                if is_done or time.monotonic() >= deadline:
                    if not is_done:
                        notes.append(
                            f"Only {vectors.done:,} of {vectors.total:,} chunks are embedded in full so far. "
                            "Each search adds more; one in the mode `vector` adds them all."
                        )
                    if refused := some(vectors.refused, 3):
                        notes.append(f"The model refused a part of {refused}, which only words will find.")
                    return self._rank(snapshot, mark, request, vectors.likeness(self._database), notes)
            time.sleep(0.05)  # long enough for a waiting process to take the lock

    def _vectors(self, request: Request, notes: list[str]) -> Vectors | None:
        if self._provider.name == "none":
            if request.mode == "vector":
                raise LodemapError("Vectors are off. `lodemap config vectors.provider=local` turns them on.")
            return None
        try:
            embedder = self._provider.embedder()
            from lodemap.search.vectors.meaning import Vectors

            return Vectors(embedder, request.query.topic)
        except ProviderError as error:
            _do_without(request, error, notes)
        return None

    def _rank(
        self, snapshot: Snapshot, mark: object, request: Request, meaning: Meaning | None, notes: list[str]
    ) -> Outcome:
        query, limit, mode, accepts, kinds, linker, handlers = request
        if failed := sorted(f"{file.path} ({file.problem})" for file in self._database.files.values() if file.problem):
            notes.append(f"Not searched, by a fault in lodemap: {some(failed, 3)}. `grep` reads every file.")
        if mode == "name":
            found = self._by_name(snapshot, request, None)
            return Outcome(found[:limit], len(found), {}, notes)
        history = self._history.read(snapshot.root) if linker else None
        aids = Aids(meaning, history, linker, partial(text_of, snapshot), handlers)
        ranking = Ranking(self._database, query, accepts, kinds, aids)
        if mode == "vector":
            found = ranking.nearest(meaning, max(_NEAREST, limit)) if meaning else []
            return Outcome(found[:limit], len(found), ranking.matches.weights, notes)
        if DATA in query.mentioned or not ranking.is_sufficient:
            self._updater.update(snapshot, mark, data=True)
            ranking = Ranking(self._database, query, accepts, kinds, aids, data=True)
        found, later = ranking.hits()
        if mode == "all" and query.symbol:
            found = _merged(snapshot, self._by_name(snapshot, request, ranking), found)
        covered = {hit.file.id for hit in found}
        later = [id for id in later if id not in covered]
        shown = list(islice(chain(found, ranking.later_hits(later, found[-1].score if found else 0.0)), limit))
        return Outcome(shown, len(found) + len(later), ranking.matches.weights, notes, ranking.candidates)

    def _by_name(self, snapshot: Snapshot, request: Request, ranking: Ranking | None) -> list[Found]:
        """Without a ranking, the fit alone sets the order. With one, the scores are on its scale."""
        query = request.query
        text = query.symbol or "".join(query.text.split())
        is_spelled_out = ranking is not None and ranking.is_sufficient
        is_word = is_spelled_out and text.isalpha() and text.islower()
        loosest = SUBSTRING if is_spelled_out else SUBSEQUENCE
        named = by_name(self._database, text, loosest, request.accepts, request.kinds)
        if not named and not text.isidentifier():
            named = self._qualified(snapshot, request, text)
        starts = _BY_FIT_ALONE if ranking is None else _BY_FIT_OF_A_WORD if is_word else _BY_FIT
        same_case = set(snapshot.files_with(DEFINES + text))
        handicaps = handicaps_for(query)
        found = []
        for fit, closeness, is_lesser, file, definition in named:
            handicap = handicaps[file.category] + 2 * is_lesser
            # A plain word is the name of some variable or test helper in any project.
            score = starts[PREFIX if is_word and fit == EXACT and handicap > 1 else fit] + 4 * closeness - handicap
            if fit == EXACT:
                score += 2.5 * (file.path in same_case)
                score += ranking.rough_scores.get(file.id, 0.0) / 8 if ranking else 0.0
            found.append(Found(score, file, 0, 0, definition))
        return sorted(found, key=best_first)

    def _qualified(self, snapshot: Snapshot, request: Request, text: str) -> list[Named]:
        from lodemap.resolve.symbols import find_symbols

        files = {file.path: file for file in self._database.files.values() if file.chunks}
        return [
            Named(EXACT, 1.0, False, files[definition.file.path], definition.index)
            for definition, *_ in find_symbols(snapshot, text)
            if definition.file.path in files
            and (not request.accepts or request.accepts(definition.file.path))
            and (not request.kinds or request.kinds >> kind_code(definition) & 1)
        ]


def _merged(snapshot: Snapshot, by_name: list[Found], by_words: list[Found]) -> list[Found]:
    """A chunk that declares a field or constant with the name matches for that, and is no second hit."""
    named: dict[int, list[int]] = {}
    for hit in by_name:
        named.setdefault(hit.file.id, []).append(hit.definition)

    def repeats(hit: Found) -> bool:
        indexes = named.get(hit.file.id, ())
        if not indexes or hit.definition in indexes:
            return False
        definitions = snapshot.facts(hit.file.path).definitions
        return any(hit.first <= definitions[index].line <= hit.last for index in indexes)

    return distinct([*by_name, *(hit for hit in by_words if not repeats(hit))])


def _do_without(request: Request, error: LodemapError, notes: list[str]) -> None:
    if request.mode == "vector":
        raise error
    notes.append(f"Ranked by words alone. {error}")
