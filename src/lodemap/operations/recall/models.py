"""For a task that adds, renames or removes a field: the models that it is about, and their routes."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from typing import Final

from lodemap.files.roles import is_production
from lodemap.operations.find.search import find
from lodemap.operations.recall.packing import Endpoint
from lodemap.operations.session import Session
from lodemap.search.field_changes import is_about, models_named, subject_of_field_change
from lodemap.search.query import Query
from lodemap.search.records import CLASS_BITS, KINDS
from lodemap.search.searcher import Request
from lodemap.search.words import words
from lodemap.syntax.facts import Definition

_MODELS_TRIED: Final = 100
_MOST_ROUTES: Final = 6
_CONSTANT_BITS: Final = 1 << KINDS.index("constant") | 1 << KINDS.index("variable")
_PARAMETER: Final = r"^[:*{<\[]"


def models_to_change(session: Session, title: str, accepts: Callable[[str], bool]) -> list[Definition]:
    """Empty for any other task."""
    subject = subject_of_field_change(title)
    if not words(subject):
        return []

    def is_wanted(path: str) -> bool:
        return accepts(path) and is_production(path)

    as_name = "".join(words(subject))
    requests = (
        Request(Query(subject), _MODELS_TRIED, "text", is_wanted, CLASS_BITS),
        Request(Query(as_name[:-1] or as_name), _MODELS_TRIED, "name", is_wanted, _CONSTANT_BITS),  # plural or not
    )
    found = (hit.definition for request in requests for hit in find(session, request)[0])
    return models_named(subject, list(filter(None, found)))


def routes_of(session: Session, model: Definition, accepts: Callable[[str], bool]) -> list[Endpoint]:
    """Those whose URLs end in the model's name, one for each handler. Those that write it come first."""
    from lodemap.operations.orient.routes import routes

    rows = []
    for route in routes(session, limit=sys.maxsize, no_tests=True).results:
        segments = [part for part in route.url.split("/") if part and not re.match(_PARAMETER, part)]
        path, line = route.handler_path or route.path, route.handler_line or route.line
        if route.method != "DELETE" and accepts(path) and is_about(segments, model):
            rows.append((route.method == "GET", len(segments), Endpoint(path, line, route.method, route.url)))
    by_handler: dict[tuple[str, int], Endpoint] = {}
    for *_, endpoint in sorted(rows):
        by_handler.setdefault((endpoint.path, endpoint.line), endpoint)
    return list(by_handler.values())[:_MOST_ROUTES]
