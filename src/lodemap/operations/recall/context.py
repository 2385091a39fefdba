"""`context`: what someone starting a task would otherwise collect with half a dozen questions."""

from __future__ import annotations

from typing import Annotated, Final

from lodemap.catalogue import is_code
from lodemap.errors import UsageError
from lodemap.files.roles import is_test
from lodemap.operations.filters import path_filter
from lodemap.operations.find.search import find, searcher_of
from lodemap.operations.parameters import STANDARD_INPUT
from lodemap.operations.recall.cache import answers_for
from lodemap.operations.recall.memories import memories_for
from lodemap.operations.recall.models import models_to_change, routes_of
from lodemap.operations.recall.packing import Carrier, Context, Offer, Packing, Place, Relevant, Test
from lodemap.operations.registry import operation
from lodemap.operations.session import Session
from lodemap.resolve.excerpts import decode, line_of_name, line_span, shorten, signature, source_lines
from lodemap.resolve.monikers import qualified_name
from lodemap.search.field_changes import fields_of
from lodemap.search.hits import Placed
from lodemap.search.neighbours import callees, joiners, tests_of
from lodemap.search.query import Query
from lodemap.search.records import CLASS_BITS, FUNCTION_BITS
from lodemap.search.searcher import Request
from lodemap.syntax.facts import CLASS_KINDS, Definition

SMALLEST_BUDGET: Final = 300

_MOST_HITS: Final = 12
_MOST_JOINED: Final = 4  # callees of the hits
_SCORE_GAP: Final = 3.5  # hits further below the best one are about something else
_LEADER_GAP: Final = 6.0
_LEADERS: Final = 3  # get their source and their tests before the others are listed
_TESTS_EACH: Final = 3
_SOURCE_LINES: Final = (12, 40, 80)  # shown of each definition in turn, while there is room
_LONGEST_TEXT: Final = 600  # of a memory or a cached answer
_MOST_OTHER_CALLS: Final = 6


@operation(tool="context")
def context(
    session: Session,
    task: Annotated[str, STANDARD_INPUT],
    *,
    budget: int = 6000,
    path: str | None = None,
    no_tests: bool = False,
) -> Context:
    """Gather what a task needs: the most relevant definitions, their calls and tests, memories and cached answers.

    Args:
        task: The task or question, or a whole issue, stack trace or log.
        budget: The most characters in the answer. A narrow task uses fewer.
    """
    if budget < SMALLEST_BUDGET:
        raise UsageError(f"The budget must be at least {SMALLEST_BUDGET} characters.")
    query = Query(task)
    accepts = path_filter(session.root, path, no_tests)
    hits, _, notes = find(session, Request(query, _MOST_HITS, accepts=accepts if path or no_tests else None))
    if hits and hits[0].is_imports:  # what uses the imported names matters, not the imports
        paths = {hit.found.file.path for hit in hits}
        request = Request(query, _MOST_HITS, accepts=paths.__contains__, kinds=CLASS_BITS | FUNCTION_BITS)
        hits = find(session, request)[0] or hits
    offers = _near_the_best(hits)
    if models := models_to_change(session, query.report.title, accepts)[:_LEADERS]:
        # The task's other words describe a field that is not there yet, so only what it names outright stays.
        named = [o for o in offers if o.definition and o.definition.name in query.names["title"]]
        offers = [_of_model(model, session.snapshot.source(model.file.path)) for model in models]
        offers += (offer for offer in named if offer.definition not in models)
    calls = {offer.definition: callees(session.linker, offer.definition) for offer in offers if offer.definition}
    for _ in range(_MOST_JOINED):
        if joiner := next((d for d in joiners(calls, query.title_terms) if accepts(d.file.path)), None):
            offers.append(_of_definition(joiner, session.snapshot.source(joiner.file.path), 0, ""))
            calls[joiner] = callees(session.linker, joiner)
    if not offers:
        notes.append("No code matches the task. Try other words, or `map` for an overview.")

    packing = Packing(offers, calls, budget, session.listener.render)
    answer, title = packing.answer, query.report.title or task
    for note in notes:
        packing.add(answer.notes, note)
    leaders, others = range(min(_LEADERS, len(offers))), range(_LEADERS, len(offers))
    packing.add_results(leaders)
    for memory in memories_for(session, title, list(calls)):
        packing.add(answer.memories, memory._replace(text=shorten(memory.text, _LONGEST_TEXT)))
    for cached in answers_for(session, title):
        packing.add(answer.answers, cached._replace(answer=shorten(cached.answer, _LONGEST_TEXT)))
    packing.show_source(leaders[:1], _SOURCE_LINES[0])
    if models:
        routes = routes_of(session, models[0], accepts)
        for route in routes:
            packing.add(answer.routes, route)
        servers = {route.path for route in routes}
        for _, file, line, name, fields in searcher_of(session).carriers(models, servers, accepts):
            packing.add(answer.carriers, Carrier(file.path, line, name, models[0].name, fields))
    for test in [] if no_tests else _tests(session, query, offers):
        if not test.uses or any(row.name == test.uses for row in answer.results):
            packing.add(answer.tests, test)
    packing.add_results(others)
    packing.show_source(leaders, _SOURCE_LINES[0])
    for rank in leaders:
        if definition := offers[rank].definition:
            unlisted = [d for d in calls[definition] if d not in calls and accepts(d.file.path)]
            packing.show_other_calls(rank, list(map(_place, unlisted[:_MOST_OTHER_CALLS])))
    for length in _SOURCE_LINES[1:]:
        packing.show_source(leaders, length)
    packing.show_source(others, _SOURCE_LINES[0])
    return packing.finished()


def _near_the_best(hits: list[Placed]) -> list[Offer]:
    """Each definition once."""
    hits = [hit for hit in hits if not hit.is_imports] or hits
    offers = (
        _of_hit(hit)
        for rank, hit in enumerate(hits)
        if hits[0].found.score - hit.found.score <= (_LEADER_GAP if rank < _LEADERS else _SCORE_GAP)
    )
    return list({offer.definition or offer.row[:2]: offer for offer in offers}.values())


def _of_hit(hit: Placed) -> Offer:
    found, definition, source = hit.found, hit.definition, hit.source
    focus = hit.lines[0].line if hit.lines else 0
    if definition:
        offer = _of_definition(definition, source, focus, found.why)
        if definition.kind in CLASS_KINDS and found.first:  # its methods are hits of their own, if they matter
            return offer._replace(lines=offer.lines[: found.last - offer.first + 1])
        return offer
    first, last = found.first or 1, found.last or found.file.lines
    text = decode(source).split("\n")[first - 1 : last] if source else []
    return Offer(
        Relevant(found.file.path, focus or first, last, "", "", [], 0, "", found.why, []), None, first, text, focus
    )


def _of_definition(definition: Definition, source: bytes | None, focus: int, why: str) -> Offer:
    first, last = line_span(definition)
    name, header = qualified_name(definition), signature(definition, source)
    row = Relevant(definition.file.path, line_of_name(definition), last, name, header, [], 0, "", why, [])
    return Offer(row, definition, first, source_lines(definition.file, source, first, last), focus)


def _of_model(model: Definition, source: bytes | None) -> Offer:
    """Up to its last field, since a new one goes among those."""
    offer = _of_definition(model, source, 0, "model")
    last = max((line_span(field)[1] for field in fields_of(model)), default=offer.row.end_line)
    return offer._replace(lines=offer.lines[: last - offer.first + 1])


def _place(definition: Definition) -> Place:
    return Place(definition.file.path, line_of_name(definition), qualified_name(definition) if definition.index else "")


def _tests(session: Session, query: Query, offers: list[Offer]) -> list[Test]:
    subjects = [offer.definition for offer in offers if offer.definition and not is_test(offer.row.path)]
    tests: dict[Definition, Test] = {}
    for subject in subjects[: 2 * _LEADERS]:
        users = [user for user in tests_of(session.linker, subject, query.title_terms) if user not in tests]
        for user in users[:_TESTS_EACH]:
            tests[user] = Test(*_place(user), qualified_name(subject))
        if len(tests) >= 2 * _TESTS_EACH:
            break
    if subjects and not tests:  # they may reach it through other code
        hits = find(session, Request(query, _TESTS_EACH, "text", is_test))[0]
        return [Test(*_place(hit.definition), "") for hit in hits if hit.definition and is_code(hit.found.file.path)]
    return list(tests.values())
