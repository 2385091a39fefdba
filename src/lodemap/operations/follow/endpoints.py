"""The routes and RPCs that a change adds, removes or reaches."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Final, NamedTuple

from lodemap.files.roles import is_production
from lodemap.graph.diff import ADDED, DELETED
from lodemap.operations.graphs import graph_of
from lodemap.operations.session import Session
from lodemap.syntax.facts import CLASS_KINDS, IMPLEMENTER

if TYPE_CHECKING:
    from lodemap.checking.comparison import Comparison
    from lodemap.graph.exposure import Exposure
    from lodemap.graph.model import Node
    from lodemap.operations.orient.routes import HttpRoute

AFFECTED: Final = "affected"
_LANGUAGES_OF_RPCS: Final = frozenset({"protobuf", "graphql"})


class Endpoint(NamedTuple):
    path: str  # with `line`, where it is declared, or was
    line: int
    kind: str  # route or rpc
    name: str  # such as `GET /items` or `Cart.AddItem`
    change: str  # deleted, added or affected
    way: list[str]  # the names from its handler to the change


def endpoints(session: Session, change: Comparison, changed: Collection[Node]) -> tuple[list[Endpoint], list[str]]:
    """The rows, and notes on them. Those that are gone come first, then the new, then the nearest."""
    from lodemap.checking.routes import added_and_removed
    from lodemap.graph.exposure import Exposure
    from lodemap.operations.orient.routes import HttpRoute
    from lodemap.orient.routes import routes_in

    rows = [
        Endpoint(route.file.path, route.file.line_of(route.at), "route", f"{route.method} {route.url}", what, [])
        for what, routes in zip((ADDED, DELETED), added_and_removed(change), strict=True)
        for route in routes
    ]
    for each in change.changes:
        for what, d in ((DELETED, each.old), (ADDED, each.new)):
            if d in change.without_namesake and d and d.outer and _is_rpc(d.file.language, d.kind):
                rows.append(Endpoint(d.file.path, d.line, "rpc", f"{d.outer.name}.{d.name}", what, []))
    graph = graph_of(session)
    ((found, _, _),) = graph.kept_results(routes_in, [("",)])
    routes = [each for each in map(HttpRoute._make, found) if is_production(each.path) and not each.in_test_module]
    notes = []
    if routes or not _LANGUAGES_OF_RPCS.isdisjoint(session.snapshot.languages.values()):
        exposure = Exposure(graph, changed)
        rows += (*_routes_reached(routes, exposure), *_rpcs_reached(session, exposure))
        if not exposure.is_whole:
            notes.append("The change reaches much of the project. Only the nearest routes and RPCs are listed.")
    rows.sort(key=lambda row: (row.change != DELETED, len(row.way), row.path, row.line, row.name))
    distinct: dict[tuple[str, str], Endpoint] = {}
    for row in rows:  # services often keep their own copies of a schema
        distinct.setdefault((row.name, row.path if row.kind == "route" else ""), row)
    return list(distinct.values()), notes


def _is_rpc(language: str, kind: str) -> bool:
    return kind == "method" and language in _LANGUAGES_OF_RPCS


def _routes_reached(routes: list[HttpRoute], exposure: Exposure) -> Iterator[Endpoint]:
    nearest: dict[tuple[str | None, int | None], Node] = {}
    for node in exposure.reached:
        nearest.setdefault((node.path, node.line), node)
        if node.owner and node.owner.kind in CLASS_KINDS:  # a class may be the handler, and hand on to its methods
            nearest.setdefault((node.path, node.owner.line), node)
    for route in routes:
        if handler := nearest.get((route.handler_path, route.handler_line)):
            name = f"{route.method} {route.url}"
            yield Endpoint(route.path, route.line, "route", name, AFFECTED, exposure.way_from(handler))


def _rpcs_reached(session: Session, exposure: Exposure) -> Iterator[Endpoint]:
    graph, languages = graph_of(session), session.snapshot.languages
    implementers = [node for node in exposure.reached if node.flags & IMPLEMENTER]
    pairs = [(node, node) for node in exposure.reached] + [edge[:2] for edge in graph.overridden_by(*implementers)]
    for handler, rpc in pairs:
        if _is_rpc(languages[rpc.path], rpc.kind):
            yield Endpoint(rpc.path, rpc.line, "rpc", rpc.name, AFFECTED, exposure.way_from(handler))
