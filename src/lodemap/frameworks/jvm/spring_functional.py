"""The routes of Spring's `RouterFunction`, built in Java or with Kotlin's DSL."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from lodemap.frameworks.calls import argument, called, chain, imports, is_call, position, receiver
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.routing.model import UPPER_CASE_VERBS, Route, join
from lodemap.frameworks.values import Values
from lodemap.syntax.expressions import Expr, unlabelled
from lodemap.syntax.facts import FileFacts
from lodemap.syntax.fields import ARGUMENTS

TRIGGER: Final = Trigger(
    "Spring's router functions",
    imports=("org.springframework.web.reactive.function.server", "org.springframework.web.servlet.function"),
)

_NESTING: Final = ("path", "nest", "andNest")


class SpringFunctional(Framework):
    routes_label = "Spring"

    def routes(self, values: Values) -> Iterator[Route]:
        for facts in values.files("jvm", UPPER_CASE_VERBS):
            if imports(facts, r"org\.springframework\.web\.(reactive\.function\.server|servlet\.function).*"):
                yield from _routes_in(values, facts)


def _routes_in(values: Values, facts: FileFacts) -> Iterator[Route]:
    # In `nest(path("/a"), route(...).andRoute(...))` the inner routes are an argument, and in no function.
    nests = {
        position(link): call
        for call in facts.calls
        if called(call) in _NESTING
        for given in call[ARGUMENTS][1:]
        for link in chain(given)
    }
    for call in facts.calls:
        if (found := _method_and_path(call)) is None:
            continue
        outer = [call]
        while position(outer[0]) in nests:
            outer.insert(0, nests[position(outer[0])])
        blocks = (block for block in values.blocks_around(facts, position(call)) if called(block) in _NESTING)
        prefixes = [values.texts(facts, _path_of_nest(each))[0] for each in (*blocks, *outer[:-1])]
        handler = values.handler(facts, unlabelled(call[ARGUMENTS][-1]))
        yield Route(found[0], join(*prefixes, values.texts(facts, found[1])[0]), handler, facts, position(call))


def _method_and_path(call: Expr) -> tuple[str, Expr | None] | None:
    """Of `GET("/a", handler)` and of `route(GET("/a").and(...), handler)`."""
    given = call[ARGUMENTS]
    if called(call) in UPPER_CASE_VERBS and len(given) > 1:
        return called(call), None if is_call(given[0]) else given[0]
    if called(call) in UPPER_CASE_VERBS and given and called(receiver(call)) in ("route", *UPPER_CASE_VERBS):
        return called(call), None
    if called(call) in ("route", "andRoute") and len(given) == 2:
        test = next((link for link in chain(given[0]) if called(link) in UPPER_CASE_VERBS), None)
        return (called(test), argument(test, 0)) if test else None
    return None


def _path_of_nest(call: Expr) -> Expr | None:
    return _path_in(argument(call, 0) or receiver(call))  # Kotlin writes `"/a".nest { }`


def _path_in(predicate: Expr | None) -> Expr | None:
    """Of `"/a"`, `path("/a")`, and either of them joined to another predicate by `and`."""
    if predicate is None or not is_call(predicate):
        return predicate
    if called(predicate) == "and":
        return _path_in(receiver(predicate)) or _path_in(argument(predicate, 0))
    return argument(predicate, 0) if called(predicate) == "path" else None
