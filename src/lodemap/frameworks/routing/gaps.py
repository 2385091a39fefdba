"""Says where a project may have routes that were not found."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Final

from lodemap.catalogue import is_code, language_of
from lodemap.files.roles import is_production
from lodemap.frameworks.calls import called, literal, position, receiver, written
from lodemap.frameworks.recognised import WITH_UNREAD_ROUTES
from lodemap.frameworks.routing.effort import notes_on_left_out
from lodemap.frameworks.routing.finding import names_of_route_readers
from lodemap.frameworks.routing.model import VERBS
from lodemap.frameworks.triggers import ids_in
from lodemap.frameworks.values import Values
from lodemap.resolve.excerpts import some
from lodemap.resolve.sources import Sources
from lodemap.syntax.expressions import NAMED, Expr
from lodemap.syntax.facts import ABSTRACT, BODILESS, FUNCTION_KINDS, Definition, FileFacts
from lodemap.syntax.fields import ARGUMENTS, LABELLED_VALUE, OP

# Those of Play and Symfony.
_ROUTE_TABLE: Final = re.compile(r"(.*/)?(conf/routes|config/routes\.(xml|php))")
_VERBS: Final = {spelling for verb in VERBS[:5] for spelling in (verb, verb.lower(), verb.title())}
_ADDERS: Final = {"HandleFunc", "add_route", "add_get", "add_post", "add_url_rule"}
_CLIENT: Final = re.compile(r"(?i)\$|jquery|axios|request|.*(http|client|cache)\W*")
_MOST_PLACES: Final = 3


def gaps(
    left_out: Mapping[str, str], missed: Iterable[tuple[str, int]], needed: Iterable[str], paths: Iterable[str]
) -> Iterator[str]:
    """Sentences. `missed` has the path and line of what looks like a route, and `needed` the project's frameworks."""
    unread = [name for name in needed if name in WITH_UNREAD_ROUTES]
    if frameworks := [name for name in unread if name not in names_of_route_readers()]:
        yield f"The project depends on {', '.join(frameworks)}, whose routes are not read."
    if tables := [path for path in paths if _ROUTE_TABLE.fullmatch(path) and is_production(path)]:
        yield f"Routes in {some(tables, _MOST_PLACES)} are not read."
    yield from notes_on_left_out(left_out)
    if places := [f"{path}:{line}" for path, line in missed]:
        yield f"These look like routes, but of no known router: {some(places, _MOST_PLACES)}."


def unindexed(skipped: Mapping[str, str]) -> Iterator[str]:
    """A sentence about the source files that may hold routes and have no facts. Minified ones are a build's output."""
    languages = {path: language_of(path) for path, reason in skipped.items() if reason != "minified" and is_code(path)}
    paths = [
        path for path, language in languages.items() if language and ids_in(language.family) and is_production(path)
    ]
    if paths:
        yield f"Routes in {some(paths, _MOST_PLACES)} are not read. `files --skipped` says why."


def files_with_lookalikes(sources: Sources) -> list[str]:
    """The production files in which `lookalikes` may find something."""
    paths = {path for name in (*_VERBS, *_ADDERS, "route") for path in sources.files_with(name)}
    return sorted(path for path in paths if path in sources.languages and is_production(path))


def lookalikes(values: Values, facts: FileFacts) -> list[int]:
    """The positions of the calls that look like routes."""
    marks = (mark for definition in facts.definitions for mark in definition.decorators)
    return sorted({position(call) for call in (*facts.calls, *marks) if _is_like_a_route(values, facts, call)})


def _is_like_a_route(values: Values, facts: FileFacts, call: Expr) -> bool:
    """It is named for a method and has a path, and a function stands under it or is its last argument."""
    name = called(call)
    if name not in _VERBS and name not in _ADDERS and name != "route":
        return False
    if not any(re.match("([A-Z]+ )?/", literal(given) or "") for given in call[ARGUMENTS][: 1 + (name in _ADDERS)]):
        return False
    if function := values.decorated(facts).get(position(call)):
        return _is_function(function)
    if name not in _VERBS or _CLIENT.fullmatch(written(receiver(call))):
        return name in _ADDERS
    last = call[ARGUMENTS][-1]
    return _is_function(values.handler(facts, last[LABELLED_VALUE] if last[OP] == NAMED else last).definition)


def _is_function(definition: Definition | None) -> bool:
    """One without a body declares a route that the project calls."""
    return bool(definition and definition.kind in FUNCTION_KINDS and not definition.flags & (ABSTRACT | BODILESS))
