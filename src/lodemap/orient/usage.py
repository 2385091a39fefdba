"""Who uses what among a set of files."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import groupby
from math import log2
from operator import itemgetter
from typing import Final

from lodemap.files.roles import is_test_module
from lodemap.graph.model import Edge, Node
from lodemap.graph.project import Graph, NumberedEdges
from lodemap.orient.answers import Hotspot
from lodemap.orient.tree import folder_of
from lodemap.syntax.facts import CLASS_KINDS, FUNCTION_KINDS, NAMESPACE_KINDS, PARTIAL, TYPE_KINDS

_HEADERS: Final = (".h", ".hh", ".hpp", ".hxx")
_BODIES: Final = (".c", ".cc", ".cpp", ".cxx")


class Usage:
    """Rests on proven links alone: a single one matched by name could invent a dependency."""

    def __init__(self, graph: Graph, paths: Collection[str]) -> None:
        self.graph = graph
        self.paths = sorted(paths)
        graph.link(self.paths)
        self._tables = {path: graph.nodes(path) for path in self.paths}
        self._tests = {path: _inline_tests(table) for path, table in self._tables.items()}
        self.nodes = [n for path, table in self._tables.items() for n in table if n.number not in self._tests[path]]
        self.lines = {path: table[0].end_line for path, table in self._tables.items()}
        self.between_files: Counter[tuple[str, str]] = Counter()
        self.first_lines: dict[tuple[str, str], int] = {}  # of a reference in the first file to the second
        self.users: dict[Node, set[str]] = defaultdict(set)  # the other files that use a definition or its members
        self._namespaces = _namespaces(self.nodes)
        self._types, self._bulk = _attachments(filter(self._is_top_level, self.nodes))
        for user, records in groupby(graph.numbered_edges(self.paths, inferred=False), itemgetter(0)):
            self._count(user, records)

    def _count(self, user: str, records: Iterable[NumberedEdges]) -> None:
        """A line counts once for each file that it names; an import of a whole package, once in all."""
        counted: set[int] = set()
        whole_files = []
        for _, used, kinds, rows in records:
            # A header declares what is implemented elsewhere.
            if used == user or used not in self._tables or (user.endswith(_HEADERS) and used.endswith(_BODIES)):
                continue
            table, own_tests, its_tests = self._tables[used], self._tests[user], self._tests[used]
            lines, targets = [], set()
            for source, target, line, kind in rows:
                if kinds[kind][0] in ("override", "dispatch") or source in own_tests or target in its_tests:
                    continue
                if not target:
                    whole_files.append((used, line))
                elif table[target] not in self._namespaces:  # many files declare it, and naming it uses none of them
                    lines.append(line)
                    targets.add(table[target])
            if lines:
                self.between_files[user, used], self.first_lines[user, used] = len(set(lines)), lines[0]
                counted.update(lines)
                self._note_user(user, targets)
        for used, line in whole_files:
            if line not in counted:
                counted.add(line)
                self.between_files[user, used] += 1
                self.first_lines.setdefault((user, used), line)

    def _note_user(self, user: str, targets: Iterable[Node]) -> None:
        used: Node | None
        for used in targets:
            while used is not None and used.index and used not in self._namespaces:
                if used.path != user:
                    self.users[used].add(user)
                used = self.owner(used)

    @cached_property
    def edges(self) -> list[Edge]:
        inside = set(self.nodes)
        return [edge for edge in self.graph.edges(self.paths) if edge.target in inside and edge.source in inside]

    def owner(self, node: Node) -> Node | None:
        return self._types.get(node) or node.owner

    def most_used(self) -> list[Node]:
        """The top-level definitions that other files use. One that is declared in parts is named once."""
        tops = (node for node in self.users if self._is_top_level(node) and node not in self._types)
        first: dict[object, Node] = {}
        for node in sorted(tops, key=lambda node: (-len(self.users[node]), node.path, node.line)):
            first.setdefault((folder_of(node.path), node.name) if node.flags & PARTIAL else node, node)
        return list(first.values())

    def _is_top_level(self, node: Node) -> bool:
        owner = node.owner
        if node.kind in NAMESPACE_KINDS or node in self._namespaces:
            return False
        return owner is None or owner.kind in NAMESPACE_KINDS or owner in self._namespaces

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


def _inline_tests(nodes: list[Node]) -> set[int]:
    """The numbers of a file's tests. Their module counts too, as it holds their imports."""
    if not is_test_module(nodes[0].path, "tests."):  # the language keeps its tests apart
        return set()
    return {
        node.number for node in nodes if is_test_module(node.path, node.name + "." * (node.kind in NAMESPACE_KINDS))
    }


def _namespaces(nodes: list[Node]) -> set[Node]:
    """Ruby has no word for one: there it is a module, or a class around others, to which a file adds no method."""
    with_types = {node.owner for node in nodes if node.kind in CLASS_KINDS}
    with_methods = {node.owner for node in nodes if node.kind in FUNCTION_KINDS}
    reopened = (node for node in nodes if node.flags & PARTIAL and node not in with_methods)
    wrappers = {node for node in reopened if node.kind == "trait" or node in with_types}
    return wrappers.union(node for node in nodes if node.kind == "namespace")


def _attachments(top_level: Iterable[Node]) -> tuple[dict[Node, Node], Counter[Node]]:
    """The type of each thing declared away from it, like a method in Go, and the lines that these add to each type."""
    tops = list(top_level)
    named = {node for node in tops if node.kind in TYPE_KINDS and node.kind != "impl"}
    declared = {(place, n.name): n for n in tops if n in named for place in (n.path, folder_of(n.path))}
    types, bulk = {}, Counter[Node]()
    for node in tops:
        name = node.name if node.kind == "impl" else "" if node in named else node.name.rpartition(".")[0]
        if name and (found := declared.get((node.path, name)) or declared.get((folder_of(node.path), name))):
            types[node] = found
            bulk[found] += size(node)
    return types, bulk
