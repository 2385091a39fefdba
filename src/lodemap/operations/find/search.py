"""`search`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Annotated, Any, Literal, NamedTuple

from lodemap.catalogue import LANGUAGES, language_of
from lodemap.errors import UsageError
from lodemap.operations.filters import path_filter
from lodemap.operations.parameters import STANDARD_INPUT
from lodemap.operations.registry import operation
from lodemap.operations.results import DEFAULT_LIMIT, Page
from lodemap.operations.session import Session
from lodemap.resolve.excerpts import line_of_name, line_span, signature
from lodemap.resolve.monikers import moniker, qualified_name, visible_definitions
from lodemap.search.hits import MOST_LINES, Line, Placed, place
from lodemap.search.query import Query
from lodemap.search.records import KINDS
from lodemap.search.searcher import Outcome, Request, Searcher
from lodemap.search.vectors.provider import Provider
from lodemap.search.words import terms, tokens_in
from lodemap.syntax.facts import FUNCTION_KINDS, Definition

LEADERS = 3  # hits that are told in full
_MOST_MENTIONS = 3
_MOST_REQUESTS = 20
_HELPER_KINDS = FUNCTION_KINDS - {"constructor"}


class Hit(NamedTuple):
    path: str
    line: int  # of the definition's name; outside definitions, the line that matches best
    end_line: int
    name: str  # qualified; empty outside definitions
    kind: str  # "text" outside definitions
    moniker: str
    signature: str
    score: float  # comparable only within one answer
    lines: list[Line]  # those that match, best first, without the signature
    mentions: list[tuple[int, str]]  # of a leader: the line and name of other functions in its file that may matter
    why: str  # in a few words; empty where a short query's words are the only reason


@operation(tool="search")
def search(
    session: Session,
    query: Annotated[str, STANDARD_INPUT],
    *,
    limit: Annotated[int, "-k"] = DEFAULT_LIMIT,
    mode: Literal["all", "name", "text", "vector"] = "all",
    kind: str | None = None,
    language: str | None = None,
    path: str | None = None,
    no_tests: bool = False,
) -> Page[Hit]:
    """Find code by what it does, by part of its name, or from an issue or error.

    Tests, examples, docs and vendored code rank lower unless the query asks for them, as in "tests for hashing".

    Args:
        query: A question, part of a name, or a whole issue, stack trace or log.
        mode: Rank only by name (exact, prefix, substring, subsequence), by words (text) or by meaning (vector).
        kind: Only definitions of these kinds, such as class or function,method.
        language: Only files in these languages, such as python.
    """
    kinds = sum(1 << KINDS.index(name) for name in _chosen(kind, KINDS, "kind"))
    request = Request(Query(query), limit, mode, _accepts(session.root, path, no_tests, language), kinds)
    placed, total, notes = find(session, request)
    if any(hit.source is None for hit in placed):
        notes.append("Some files changed after they were indexed, so their source is not shown.")
    if not total:
        among = " with these filters" if request.accepts or kinds else ""
        notes.append(f"Nothing matches{among}. Try other words, or `grep` for exact text.")
    asked = request.query.title_terms
    return Page([_hit(hit, asked if rank < LEADERS else []) for rank, hit in enumerate(placed)], total, notes)


def find(session: Session, request: Request) -> tuple[list[Placed], int, list[str]]:
    """The hits, their number before the limit, and notes."""
    outcome = ranked(session, request)
    return place(session.snapshot, outcome.found, outcome.weights, request), outcome.total, outcome.notes


def ranked(session: Session, request: Request) -> Outcome:
    snapshot = session.snapshot
    mark = None if session.no_sync else session.index.disk_mark() or object()
    if request.query.is_report and request.mode in ("all", "text"):  # a short question does without, and is quicker
        linker = session.memo(ranked, session.linker.first_pass)
        request = request._replace(linker=linker, handlers=_handlers(session, request.query.report.requests))
    return searcher_of(session).search(snapshot, request, mark)


def _handlers(session: Session, requests: list[str]) -> list[tuple[str, int]]:
    """From the stored list of routes, since finding them anew takes a second in a large project."""
    if not requests:
        return []
    from lodemap.operations.orient.routes import routes

    found = []
    for request in list(dict.fromkeys(requests))[:_MOST_REQUESTS]:
        verb = "get" if "://" in request else request.split()[0].lower()
        # As a line of a log, so that it is matched as a request and not as a piece of text.
        for route in routes(session, f"{request} HTTP/1.1", no_tests=True).results:
            path, line = route.handler_path or route.path, route.handler_line or route.line
            # A class hands each request to its method of that name.
            methods = session.snapshot.facts(path).named(verb) if path in session.snapshot.languages else ()
            own = (method.line for method in methods if (owner := method.outer) and owner.index and owner.line == line)
            found.append((path, next(own, line)))
    return list(dict.fromkeys(found))


def searcher_of(session: Session) -> Searcher:
    def spread(function: Callable[[Any], Any], batches: Iterable[Any]) -> Iterable[Any]:
        from lodemap.indexing.pool import map_in_workers

        return map_in_workers(function, batches, session.settings.get("workers"), session.executor)

    provider = session.keep(Provider, lambda: Provider(session.settings))
    return session.keep(Searcher, lambda: Searcher(session.index.folder, provider, session.progress, spread))


def _chosen(text: str | None, known: Iterable[str], what: str) -> set[str]:
    names = set((text or "").lower().replace(",", " ").split())
    if unknown := names.difference(known):
        raise UsageError(f"{min(unknown)!r} is not a {what}. Choose from {', '.join(known)}.")
    return names


def _accepts(root: str, path: str | None, no_tests: bool, language: str | None) -> Callable[[str], bool] | None:
    languages = _chosen(language, LANGUAGES, "language")
    if not (path or no_tests or languages):
        return None
    by_path = path_filter(root, path, no_tests)

    def accepts(file: str) -> bool:
        if languages and ((found := language_of(file)) is None or found.name not in languages):
            return False
        return by_path(file)

    return accepts


def _hit(placed: Placed, asked: list[str]) -> Hit:
    found, definition, lines, source, _ = placed
    path, score = found.file.path, round(found.score, 2)
    if definition is None:
        line = lines[0].line if lines else found.first or 1
        return Hit(
            path, line, found.last or found.file.lines, "", "text", "", "", score, lines[:MOST_LINES], [], found.why
        )
    line, header = line_of_name(definition), signature(definition, source)
    return Hit(
        path,
        line,
        line_span(definition)[1],
        qualified_name(definition),
        definition.kind,
        moniker(definition),
        header,
        score,
        [other for other in lines if other.line != line and other.text.rstrip(" {:,") not in header][:MOST_LINES],
        _mentions(definition, source, asked) if source and asked else [],
        found.why,
    )


def _mentions(function: Definition, source: bytes, asked: list[str]) -> list[tuple[int, str]]:
    """Helpers that a function names and that are named like the question. They often do the work in other words."""
    if function.kind not in FUNCTION_KINDS:
        return []
    written = {token.decode(errors="replace") for token in tokens_in(source[function.body : function.end])}
    helpers = (
        other
        for other in visible_definitions(function.file)
        if other.name in written and other.name != function.name and other.kind in _HELPER_KINDS
    )
    telling = [(other.line, other.name) for other in helpers if any(term in asked for term in terms(other.name))]
    return sorted(telling)[:_MOST_MENTIONS]
