"""The ways that control can take from one definition to another."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from itertools import islice

from lodemap.files.roles import reading_order
from lodemap.graph.model import Edge, Node
from lodemap.graph.project import Graph
from lodemap.graph.reach import label_of, users
from lodemap.resolve.roles import RUNNING_ROLES, Role
from lodemap.syntax.facts import FUNCTION_KINDS, VARIABLE_KINDS

SET_IN = "set in"


class Hop:
    """From one node to another. The edge gives the line that shows it, and the evidence."""

    __slots__ = ("edge", "label", "source", "target")

    def __init__(self, source: Node, target: Node, label: str, edge: Edge) -> None:
        self.source = source
        self.target = target
        self.label = label  # call, new, value, dispatch, read (of a variable or property) or SET_IN
        self.edge = edge


def hops_from(graph: Graph, nodes: Collection[Node]) -> list[Hop]:
    """Calls, functions taken as values, and the overrides in which those may land."""
    hops = [Hop(e.source, e.target, label_of(e), e) for e in graph.outgoing(*nodes) if _passes_control(e)]
    members = {hop.target for hop in hops if hop.target.kind in FUNCTION_KINDS and not hop.edge.pinned}
    overrides: dict[Node, list[Node]] = {}
    for edge in graph.overriding(*members):
        overrides.setdefault(edge.target, []).append(edge.source)
    open_hops = [hop for hop in hops if not hop.edge.pinned]
    return hops + [
        Hop(h.source, heir, Role.DISPATCH, h.edge) for h in open_hops for heir in overrides.get(h.target, ())
    ]


def hops_to(graph: Graph, nodes: Collection[Node]) -> list[Hop]:
    steps = users(graph, nodes, 1)
    return [Hop(step.edge.source, step.on, step.label, step.edge) for step in steps if _passes_control(step.edge)]


def _passes_control(edge: Edge) -> bool:
    """A key is followed too, so that a way can end at a table or a setting. A link to a view does not run that."""
    is_function = edge.target.kind in FUNCTION_KINDS
    if edge.role in RUNNING_ROLES:
        return True
    return not is_function if edge.via == "key" else is_function and edge.role == Role.READ


def neighbourhood(
    graph: Graph, start: Collection[Node], outwards: bool, depth: int, accepts: Callable[[str], bool]
) -> list[tuple[int, Hop]]:
    """A tree of hops with their depths, nearest first. Each node appears once."""
    seen, frontier = set(start), dict.fromkeys(start)
    found = []
    for level in range(1, depth + 1):
        if not frontier:
            break
        hops = (hops_from if outwards else hops_to)(graph, frontier)
        frontier = {}
        ends = [(hop.target if outwards else hop.source, hop) for hop in hops]
        for far, hop in sorted(ends, key=lambda end: reading_order(end[0].path)[0]):
            if far not in seen and accepts(far.path):
                seen.add(far)
                found.append((level, hop))
                if far.number:
                    frontier[far] = None
    return found


# A node, and whether it was entered only to see which functions it stores.
_State = tuple[Node, bool]


def shortest_paths(
    graph: Graph,
    starts: Collection[Node],
    goals: Collection[Node],
    depth: int,
    most: int,
    accepts: Callable[[str], bool],
) -> list[list[Hop]]:
    """Up to `most` of the shortest ways with at most `depth` hops."""
    arrivals: dict[_State, dict[_State, Hop]] = {(node, False): {} for node in starts}
    frontier = list(arrivals)
    for _ in range(depth):
        level: dict[_State, dict[_State, Hop]] = {}
        ends: dict[_State, dict[_State, Hop]] = {}  # apart, since a goal may be a start too
        for origin, hop in _moves(graph, frontier, arrivals):
            state = (hop.target, hop.label == SET_IN)
            if hop.target in goals and not state[1]:
                ends.setdefault(state, {}).setdefault(origin, hop)
            elif state not in arrivals and accepts(hop.target.path):
                level.setdefault(state, {}).setdefault(origin, hop)
        if ends:
            ways = (way for last in ends.values() for way in _ways(last, arrivals))
            return sorted(islice(ways, 20 * most), key=lambda way: sum(hop.label != Role.CALL for hop in way))[:most]
        if not level:
            break
        arrivals |= level
        frontier = list(level)
    return []


def _moves(
    graph: Graph, frontier: list[_State], arrivals: dict[_State, dict[_State, Hop]]
) -> Iterator[tuple[_State, Hop]]:
    states = set(frontier)
    nodes = dict.fromkeys(node for node, _ in frontier)
    for hop in hops_from(graph, nodes):
        if (hop.source, False) in states:
            yield (hop.source, False), hop
        elif hop.edge.role == Role.READ and not hop.target.is_getter:
            yield (hop.source, True), hop
    # A table of handlers at the top of a file or class holds the functions that its value names.
    for edge in graph.outgoing(*nodes):
        if edge.role == Role.READ and edge.target.kind in VARIABLE_KINDS and (edge.source, False) in states:
            yield (edge.source, False), Hop(edge.source, edge.target, Role.READ, edge)
    # A variable that is called holds the functions that are named where it is set.
    called = [
        state[0]
        for state in frontier
        if state[0].kind in VARIABLE_KINDS and any(hop.label == Role.CALL for hop in arrivals[state].values())
    ]
    for edge in _edges_that_may_set(graph, called):
        if edge.role == Role.WRITE and edge.source is not edge.target:
            yield (edge.target, False), Hop(edge.target, edge.source, SET_IN, edge)


def _edges_that_may_set(graph: Graph, variables: list[Node]) -> Iterator[Edge]:
    """A constant is set in its own file. That spares linking every user of a component such as `Button`."""
    constants = {node for node in variables if node.kind == "constant"}
    for path in sorted({node.path for node in constants}):
        yield from (edge for edge in graph.outgoing(*graph.nodes(path)) if edge.target in constants)
    if others := [node for node in variables if node not in constants]:
        yield from graph.incoming(*others)


def _ways(last: dict[_State, Hop], arrivals: dict[_State, dict[_State, Hop]]) -> Iterator[list[Hop]]:
    if not last:
        yield []
    for origin, hop in last.items():
        yield from ([*way, hop] for way in _ways(arrivals[origin], arrivals))
