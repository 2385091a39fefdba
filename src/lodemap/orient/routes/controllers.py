"""Frameworks in which annotations on a class and its methods declare routes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Final

from lodemap.orient.routes.calls import argument, called, imports, position, words
from lodemap.orient.routes.model import (
    ANY,
    TITLE_CASE_VERBS,
    UNKNOWN_PART,
    VERBS,
    Handler,
    Route,
    join,
    join_trimmed,
    method_named,
)
from lodemap.orient.routes.values import MAX_STEPS, Term, Values
from lodemap.orient.tree import folder_of, is_inside
from lodemap.syntax.expressions import DEFINED, Expr
from lodemap.syntax.facts import EXPORTED, PROTECTED, STATIC, Definition

_SPRING: Final = {**{f"{verb.title()}Mapping": verb for verb in VERBS[:5]}, "RequestMapping": ANY}
_NEST: Final = {**TITLE_CASE_VERBS, "All": ANY, "Sse": "GET"}
_ASP_NET: Final = {f"Http{verb.title()}": verb for verb in VERBS}


def spring(values: Values) -> Iterator[Route]:
    for owner, method in _methods(values, "jvm", _SPRING):
        if _marks(owner, "FeignClient"):  # it calls these routes
            continue
        prefixes = _inherited_paths(values, owner, "RequestMapping") or [""]
        for mark in _marks(method, *_SPRING):
            for verb in words(argument(mark, "method")) or [_SPRING[called(mark)]]:
                for path in _paths(values, method, mark):
                    yield from (_route(verb, join(prefix, path), method, mark) for prefix in prefixes)


def jax_rs(values: Values) -> Iterator[Route]:
    applications = {
        facts.path.partition("src/")[0]: _paths(values, definition, mark)[0]
        for facts in values.files("jvm", ["ApplicationPath"])
        for definition in facts.definitions
        for mark in _marks(definition, "ApplicationPath")
    }
    for owner, method in _methods(values, "jvm", VERBS):
        verbs = _marks(method, *VERBS)
        if not verbs or not imports(owner.file, r"(javax|jakarta)\.ws\.rs") or _marks(owner, "RegisterRestClient"):
            continue
        application = applications.get(owner.file.path.partition("src/")[0], "")
        # A class without a path is reached through a method of another.
        prefix = next(iter(_inherited_paths(values, owner, "Path")), UNKNOWN_PART)
        path = next((_paths(values, method, mark)[0] for mark in _marks(method, "Path")), "")
        yield from (_route(called(mark), join_trimmed(application, prefix, path), method, mark) for mark in verbs)


def symfony(values: Values) -> Iterator[Route]:
    for owner, method in _methods(values, "php", ["Route"]):
        if not imports(owner.file, r"Symfony\.Component\.Routing\..*"):
            continue
        marks, outer = _marks(method, "Route"), _marks(owner, "Route")
        if method.name == "__invoke" and not marks:
            marks, outer = outer, []
        prefix = _paths(values, owner, outer[0])[0] if outer else ""
        for mark in marks:
            verbs = [word for each in (*outer[:1], mark) for word in words(argument(each, "methods"))]
            for path in _paths(values, method, mark):
                yield from (_route(method_named(verb), join(prefix + path), method, mark) for verb in verbs or [ANY])


def nest(values: Values) -> Iterator[Route]:
    everywhere = [
        (folder_of(facts.path), values.texts(facts, argument(call, 0))[0])
        for facts in values.files("ecmascript", ["setGlobalPrefix"])
        for call in facts.calls
        if called(call) == "setGlobalPrefix"
    ]
    for owner, method in _methods(values, "ecmascript", ["Controller"]):
        if not imports(owner.file, "@nestjs/.*"):
            continue
        application = max((entry for entry in everywhere if is_inside(owner.file.path, entry[0])), default=("", ""))
        for prefix in _inherited_paths(values, owner, "Controller"):
            for mark in _marks(method, *_NEST):
                for path in _paths(values, method, mark):
                    yield _route(_NEST[called(mark)], join_trimmed(application[1], prefix, path), method, mark)


def asp_net(values: Values) -> Iterator[Route]:
    for owner, method in _methods(values, "csharp", [*_ASP_NET, "Route"]):
        if method.flags & (EXPORTED | PROTECTED | STATIC) != EXPORTED or _marks(method, "NonAction"):
            continue
        prefixes = _inherited_paths(values, owner, "Route", "RoutePrefix")
        renamed = [name for mark in _marks(method, "ActionName") for name in _paths(values, method, mark)]
        tokens = {
            "controller": owner.name.removesuffix("Controller"),
            "action": renamed[0] if renamed else method.name.removesuffix("Async"),
            "area": next(iter(_inherited_paths(values, owner, "Area")), UNKNOWN_PART),
        }
        for verb, path, mark in _asp_net_templates(values, method, bool(prefixes)):
            # With no template at all, the application's conventional routes decide.
            for prefix in [""] if path.startswith(("/", "~/")) else prefixes or ["" if path else UNKNOWN_PART]:
                url = join_trimmed(prefix, path.removeprefix("~"))
                for token, value in tokens.items():
                    url = re.sub(rf"(?i)\[{token}\]", value.replace("\\", ""), url)
                yield _route(verb, url, method, mark)


def _asp_net_templates(values: Values, method: Definition, routed: bool) -> Iterator[tuple[str, str, Expr | None]]:
    """A verb with a template stands alone; one without restricts the method's `Route` attributes."""
    verbs = [(_ASP_NET[called(mark)], _paths(values, method, mark)[0], mark) for mark in _marks(method, *_ASP_NET)]
    bare = [verb for verb, path, _ in verbs if not path]
    routes = _marks(method, "Route")
    yield from (entry for entry in verbs if entry[1] or not routes)
    yield from ((verb, _paths(values, method, mark)[0], mark) for mark in routes for verb in bare or [ANY])
    if routed and not verbs and not routes:
        yield ANY, "", None


def _methods(values: Values, family: str, names: Iterable[str]) -> Iterator[tuple[Definition, Definition]]:
    for facts in values.files(family, names):
        for definition in facts.definitions:
            if definition.kind == "method" and (owner := definition.outer):
                yield owner, definition


def _marks(definition: Definition, *names: str) -> list[Expr]:
    return [mark for mark in definition.decorators if called(mark) in names]


def _paths(values: Values, definition: Definition, mark: Expr) -> list[str]:
    given = argument(mark, 0, "value", "path", "template")
    if given and given[0] == DEFINED:
        given = values.field(Term(definition.file, given), "path")
    return values.texts(definition.file, given) if given else [""]


def _inherited_paths(values: Values, owner: Definition, *names: str) -> list[str]:
    """The paths in an annotation of a class, or else of its nearest base that has one."""
    lineage = [owner]
    for current in lineage:
        if paths := [path for mark in _marks(current, *names) for path in _paths(values, current, mark)]:
            return paths
        if len(lineage) < MAX_STEPS:
            lineage += filter(None, (values.definition(Term(current.file, base)) for base in current.bases))
    return []


def _route(verb: str, url: str, method: Definition, mark: Expr | None) -> Route:
    return Route(verb, url, Handler(method.name, method), method.file, position(mark) if mark else method.at)
