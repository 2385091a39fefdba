"""Who uses what among a set of files."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from math import log2

from lodemap.graph.model import Edge, Node
from lodemap.graph.project import Graph
from lodemap.orient.answers import Hotspot
from lodemap.syntax.facts import NAMESPACE_KINDS


class Usage:
    """Rests on proven links alone: a single one matched by name could invent a dependency."""

    def __init__(self, graph: Graph, paths: Collection[str]) -> None:
        self.graph = graph
        self.paths = sorted(paths)
        inside = set(paths)
        self.edges = [edge for edge in graph.edges(self.paths) if edge.target.path in inside]
        self.lines = {path: graph.nodes(path)[0].end_line for path in self.paths}
        self.between_files: Counter[tuple[str, str]] = Counter()
        self.examples: dict[tuple[str, str], Edge] = {}
        self.users: dict[Node, set[str]] = defaultdict(set)  # the other files that use a definition or its members
        counted: set[tuple[str, int, str]] = set()
        # Imports of whole files come last, as a line that also names a definition has then been counted.
        for edge in sorted(self.edges, key=lambda edge: not edge.target.index):
            user, target = edge.source.path, edge.target
            if user == target.path or edge.role == "override":
                continue
            if target.index and target.kind == "namespace":  # many files declare it, and naming it uses none of them
                continue
            # A line counts once for each file that it names; an import of a whole package, once in all.
            if (reference := (user, edge.line, target.path if target.index else "")) not in counted:
                counted.update((reference, (user, edge.line, "")))
                self.between_files[user, target.path] += 1
                self.examples.setdefault((user, target.path), edge)
            used: Node | None = target
            while used is not None and used.index:
                self.users[used].add(user)
                used = used.owner

    def most_used(self) -> list[Node]:
        """The top-level definitions that other files use."""
        return sorted(filter(is_top_level, self.users), key=lambda n: (-len(self.users[n]), n.path, n.line))

    def most_central(self) -> list[Node]:
        """Widely used and substantial, as a project's concepts are and its small helpers are not."""
        return sorted(self.most_used(), key=lambda node: -(len(self.users[node]) ** 0.5) * log2(2 + size(node)) ** 2)

    def hotspots(self, nodes: Iterable[Node]) -> list[Hotspot]:
        return [Hotspot(node.name, node.path, node.line, len(self.users[node])) for node in nodes]


def size(node: Node) -> int:
    return node.end_line - node.line + 1


def is_top_level(node: Node) -> bool:
    owner = node.owner
    return node.kind not in NAMESPACE_KINDS and (owner is None or not owner.index or owner.kind in NAMESPACE_KINDS)
