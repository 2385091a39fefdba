"""Who uses what among a set of files."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from math import log2
from typing import Final

from lodemap.files.roles import is_test_module
from lodemap.graph.model import Edge, Node
from lodemap.graph.project import Graph
from lodemap.orient.answers import Hotspot
from lodemap.orient.tree import folder_of
from lodemap.syntax.facts import NAMESPACE_KINDS, TYPE_KINDS

_HEADERS: Final = (".h", ".hh", ".hpp", ".hxx")
_BODIES: Final = (".c", ".cc", ".cpp", ".cxx")


class Usage:
    """Rests on proven links alone: a single one matched by name could invent a dependency."""

    def __init__(self, graph: Graph, paths: Collection[str]) -> None:
        self.graph = graph
        self.paths = sorted(paths)
        graph.link(self.paths)
        self.nodes = [node for path in self.paths for node in graph.nodes(path) if not _is_inline_test(node)]
        inside = set(self.nodes)
        self.edges = [edge for edge in graph.edges(self.paths) if edge.target in inside and edge.source in inside]
        self.lines = {path: graph.nodes(path)[0].end_line for path in self.paths}
        self.between_files: Counter[tuple[str, str]] = Counter()
        self.examples: dict[tuple[str, str], Edge] = {}
        self.users: dict[Node, set[str]] = defaultdict(set)  # the other files that use a definition or its members
        self._types, self._bulk = _attachments(self.nodes)
        counted: set[tuple[str, int, str]] = set()
        # Imports of whole files come last, as a line that also names a definition has then been counted.
        for edge in sorted(self.edges, key=lambda edge: not edge.target.index):
            user, target = edge.source.path, edge.target
            if user == target.path or edge.role == "override":
                continue
            if target.index and target.kind == "namespace":  # many files declare it, and naming it uses none of them
                continue
            if user.endswith(_HEADERS) and target.path.endswith(_BODIES):  # it declares what is implemented there
                continue
            # A line counts once for each file that it names; an import of a whole package, once in all.
            if (reference := (user, edge.line, target.path if target.index else "")) not in counted:
                counted.update((reference, (user, edge.line, "")))
                self.between_files[user, target.path] += 1
                self.examples.setdefault((user, target.path), edge)
            used: Node | None = target
            while used is not None and used.index:
                if used.path != user:
                    self.users[used].add(user)
                used = self.owner(used)

    def owner(self, node: Node) -> Node | None:
        return self._types.get(node) or node.owner

    def most_used(self) -> list[Node]:
        """The top-level definitions that other files use."""
        tops = (node for node in self.users if _is_top_level(node) and node not in self._types)
        return sorted(tops, key=lambda node: (-len(self.users[node]), node.path, node.line))

    def most_central(self) -> list[Node]:
        """Widely used and substantial, as a project's concepts are and its small helpers are not."""
        return sorted(
            self.most_used(),
            key=lambda node: -(len(self.users[node]) ** 0.5) * log2(2 + size(node) + self._bulk[node]) ** 2,
        )

    def hotspots(self, nodes: Iterable[Node]) -> list[Hotspot]:
        return [Hotspot(node.name, node.path, node.line, len(self.users[node])) for node in nodes]


def size(node: Node) -> int:
    return node.end_line - node.line + 1


def _is_inline_test(node: Node) -> bool:
    inside = node.name + "." * (node.kind in NAMESPACE_KINDS)  # the module itself holds the tests' imports
    return is_test_module(node.path, inside)


def _attachments(nodes: Iterable[Node]) -> tuple[dict[Node, Node], Counter[Node]]:
    """The type of each thing declared away from it, like a method in Go, and the lines that these add to each type."""
    tops = [node for node in nodes if node.index and _is_top_level(node)]
    declared = {
        (place, n.name): n for n in tops if n.kind in TYPE_KINDS - {"impl"} for place in (n.path, folder_of(n.path))
    }
    types, bulk = {}, Counter[Node]()
    for node in tops:
        name = node.name if node.kind == "impl" else node.name.rpartition(".")[0]
        if found := declared.get((node.path, name)) or declared.get((folder_of(node.path), name)):
            types[node] = found
            bulk[found] += size(node)
    return types, bulk


def _is_top_level(node: Node) -> bool:
    owner = node.owner
    return node.kind not in NAMESPACE_KINDS and (owner is None or not owner.index or owner.kind in NAMESPACE_KINDS)
