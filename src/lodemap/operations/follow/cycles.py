"""Files that import each other."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import networkx

from lodemap.files.roles import reading_order
from lodemap.graph.model import Node
from lodemap.operations.filters import path_filter
from lodemap.operations.graphs import graph_of
from lodemap.operations.results import DEFAULT_LIMIT, Page
from lodemap.operations.session import Session
from lodemap.syntax.facts import FUNCTION_KINDS

_STARTS_TRIED = 200  # for the shortest cycle of a group


class Import(NamedTuple):
    path: str
    line: int
    imports: str


class Cycle(NamedTuple):
    """A group of files that all reach each other through imports."""

    path: str
    line: int
    files: list[str]
    hops: list[Import]  # a shortest way round


def cycles(
    session: Session,
    *,
    deferred: bool = False,
    limit: int = DEFAULT_LIMIT,
    path: str | None = None,
    no_tests: bool = False,
) -> Page[Cycle]:
    """Groups of files that import each other, largest first, each with a shortest cycle.

    Args:
        deferred: Also count imports inside functions, which are the usual way to break a cycle.
    """
    paths = dict.fromkeys(filter(path_filter(session.root, path, no_tests), session.snapshot.languages))
    imports: networkx.DiGraph[str] = networkx.DiGraph()
    for edge in graph_of(session).imports(paths):
        if edge.target.path in paths and (deferred or not _is_in_function(edge.source)):
            imports.add_edge(edge.source.path, edge.target.path, line=edge.line)
    groups = [sorted(group) for group in networkx.strongly_connected_components(imports) if len(group) > 1]
    groups.sort(key=lambda files: (min(map(reading_order, files))[0], -len(files), files))
    rows = []
    for files in groups[:limit]:
        hops = [Import(a, imports[a][b]["line"], b) for a, b in pairwise(_shortest_cycle(imports, files))]
        rows.append(Cycle(hops[0].path, hops[0].line, files, hops))
    return Page(rows, len(groups), [] if groups else [f"No import cycles among {len(paths):,} files."])


def _is_in_function(node: Node | None) -> bool:
    return node is not None and (node.kind in FUNCTION_KINDS or _is_in_function(node.owner))


def _shortest_cycle(imports: networkx.DiGraph[str], files: list[str]) -> list[str]:
    members = set(files)
    group: networkx.DiGraph[str] = networkx.DiGraph(sorted(edge for edge in imports.edges(files) if edge[1] in members))
    best: list[str] = []
    for start in files[:_STARTS_TRIED]:
        ways = networkx.single_source_shortest_path(group, start, cutoff=len(best) - 3 if best else None)
        if closing := [ways[last] for last in group.predecessors(start) if last in ways]:
            best = [*min(closing, key=len), start]
    return best
