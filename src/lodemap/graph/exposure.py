"""The production code that surely runs some changed definitions, or takes or gives a type whose fields changed.

Routes and RPCs are found among it. Unlike the choice of tests, it follows no guess.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Final

from lodemap.catalogue import is_code
from lodemap.files.roles import is_test
from lodemap.graph.model import Edge, Node
from lodemap.graph.project import Graph
from lodemap.graph.reach import users
from lodemap.resolve.roles import Role
from lodemap.syntax.facts import FUNCTION_KINDS, TYPE_KINDS, VARIABLE_KINDS

MOST_FILES: Final = 150  # the walk stops after the step that reaches more


class Exposure:
    def __init__(self, graph: Graph, changed: Collection[Node]) -> None:
        # For each node, the next one on its shortest way to a change. Nearest first.
        self.reached: dict[Node, Node | None] = {node: None for node in changed if not is_test(node.path)}
        self._reshaped = {node for node in self.reached if node.kind not in FUNCTION_KINDS}
        frontier, own_files = list(self.reached), len({node.path for node in self.reached})
        while frontier and len({node.path for node in self.reached}) <= own_files + MOST_FILES:
            steps, frontier = list(self._steps(graph, frontier)), []
            for user, used in steps:
                if user not in self.reached and not is_test(user.path):
                    self.reached[user] = used
                    frontier.append(user)
        self.is_whole = not frontier

    def way_from(self, node: Node | None) -> list[str]:
        names = []
        while node is not None:
            names.append(node.name or node.path)
            node = self.reached[node]
        return names

    def _steps(self, graph: Graph, nodes: list[Node]) -> Iterator[tuple[Node, Node]]:
        for node in nodes:
            if (owner := node.owner) and (owner.kind in FUNCTION_KINDS or node.kind == "constructor"):
                yield owner, node
            elif owner and node in self._reshaped and node.kind in VARIABLE_KINDS:
                self._reshaped.add(owner)
                yield owner, node
        named = [node for node in nodes if node.number or not is_code(node.path)]
        for step in users(graph, named, 0) if named else ():
            edge = step.edge
            if edge.role in (Role.TYPE, Role.INHERIT) or (not is_code(step.on.path) and step.on.kind in TYPE_KINDS):
                if step.on in self._reshaped:
                    self._reshaped.update([edge.source] if edge.source.kind not in FUNCTION_KINDS else ())
                    yield edge.source, step.on
            elif _runs(edge) and (edge.source.number or not is_code(edge.source.path)):
                yield edge.source, step.on


def _runs(edge: Edge) -> bool:
    """To name a view, as a link to its page does, is not to run it."""
    is_address = edge.via == "key" and edge.role == Role.READ and edge.target.kind in FUNCTION_KINDS | TYPE_KINDS
    return edge.role != Role.IMPORT and not is_address
