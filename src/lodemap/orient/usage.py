"""Who uses what among a set of files."""

from __future__ import annotations

import marshal
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from enum import Enum, auto
from functools import cache, cached_property, partial
from math import log2
from typing import NamedTuple

from lodemap.files.tree import folder_of, name_of
from lodemap.graph.model import Edge, Node
from lodemap.graph.project import Graph
from lodemap.orient.tallies import Outline, imports_of, outline_of, size, tally_of
from lodemap.syntax.facts import PARTIAL

_Place = tuple[str, int]  # a node's path and number


class Counted(Enum):
    """Which sites the tallies count. Each kind takes far less time than the one before it."""

    ALL = auto()
    OUTRIGHT = auto()
    IMPORTS = auto()  # these lead only to files, so nothing is known of nodes


class Used(NamedTuple):
    """A top-level definition that other files use; or a file, where only imports count."""

    node: Node
    users: int
    lines: int  # with what is declared away from it


class Usage:
    """Rests on proven links alone: a single one matched by name could invent a dependency.

    Only `nodes`, `edges`, `users` and `owner` need the nodes of all the files. The rest comes from their tallies.
    """

    def __init__(self, graph: Graph, paths: Collection[str], counted: Counted = Counted.ALL) -> None:
        self.graph = graph
        self.paths = sorted(paths)
        self.counted = counted
        self._outlines: dict[str, Outline] = {}
        if counted is Counted.IMPORTS:
            imports = dict(zip(self.paths, graph.kept_results(imports_of, [(p,) for p in self.paths]), strict=True))
            self._tallies = {path: tally for path, (_, tally) in imports.items()}
            self.lines = {path: lines for path, (lines, _) in imports.items()}
            return

        @cache
        def outline(path: str) -> Outline:
            return Outline._make(graph.summary_of_nodes(path, lambda nodes: tuple(outline_of(nodes))))

        self._tallies = graph.summaries_of_edges(
            self.paths, partial(tally_of, outline=outline), counted is Counted.OUTRIGHT
        )
        self._outlines = {path: outline(path) for path in self.paths}
        self.lines = {path: each.lines for path, each in self._outlines.items()}

    @cached_property
    def between_files(self) -> Counter[tuple[str, str]]:
        """On how many lines each file names each other one."""
        inside = self.lines
        return Counter(
            {
                (user, used): row[0]
                for user, tally in self._tallies.items()
                for used, row in tally.items()
                if used in inside
            }
        )

    def first_line(self, user: str, used: str) -> int:
        """Of a reference in one file to another."""
        return self._tallies[user][used][1]

    @cached_property
    def _types(self) -> dict[_Place, _Place]:
        """The type of each thing that is declared away from it: in the same file, or else in the same folder."""
        folders = {folder_of(path) for path, outline in self._outlines.items() if outline.attached}
        declared = {
            (home, name): (path, number)
            for path, outline in self._outlines.items()
            if folders and (folder := folder_of(path)) in folders
            for name, number in outline.types.items()
            for home in (path, folder)
        }
        return {
            (path, number): found
            for path, outline in self._outlines.items()
            for number, name, _ in outline.attached
            if (found := declared.get((path, name)) or declared.get((folder_of(path), name)))
        }

    def _top_level_used_by(self, user: str) -> set[_Place]:
        inside, types = self.lines, self._types
        places = {(used, number) for used, row in self._tallies[user].items() if used in inside for number in row[2]}
        if types:
            places.update([found for place in places if (found := types.get(place)) and found[0] != user])
        return places

    @cached_property
    def _used(self) -> list[Used]:
        if self.counted is Counted.IMPORTS:
            return [
                Used(Node(path, 0, 0, name_of(path), "module", 1, self.lines[path], 0), users, self.lines[path])
                for path, users in Counter(used for _, used in self.between_files).items()
            ]
        counts = Counter[_Place]()
        for user in self.paths:
            counts.update(self._top_level_used_by(user))
        added = Counter[_Place]()
        for path, outline in self._outlines.items():
            for number, _, lines in outline.attached:
                if found := self._types.get((path, number)):
                    added[found] += lines
        by_file: dict[str, list[int]] = defaultdict(list)
        for path, number in counts.keys() - self._types.keys():
            by_file[path].append(number)
        return [
            Used(node, counts[path, node.number], size(node) + added[path, node.number])
            for path, numbers in by_file.items()
            for node in self._top_level_nodes(path, numbers)
        ]

    def _top_level_nodes(self, path: str, numbers: Iterable[int]) -> Iterator[Node]:
        rows = marshal.loads(self._outlines[path].top_level)
        return (Node(path, number, *rows[number]) for number in numbers)

    def most_used(self) -> list[Used]:
        """One that is declared in parts is named once."""
        first: dict[object, Used] = {}
        for used in sorted(self._used, key=lambda u: (-u.users, u.node.path, u.node.line, u.node.number)):
            node = used.node
            first.setdefault((folder_of(node.path), node.name) if node.flags & PARTIAL else node, used)
        return list(first.values())

    def most_central(self) -> list[Used]:
        """Widely used and substantial, as a project's concepts are and its small helpers are not."""
        return sorted(self.most_used(), key=lambda used: -(used.users**0.5) * log2(2 + used.lines) ** 2)

    def count_nodes(self) -> int:
        return sum(len(outline.is_top_level) for outline in self._outlines.values())

    @cached_property
    def nodes(self) -> list[Node]:
        """Other than those of tests."""
        outlines = self._outlines.items()
        return [node for path, each in outlines for node in self.graph.nodes(path) if node.number not in each.tests]

    @cached_property
    def edges(self) -> list[Edge]:
        inside = set(self.nodes)
        return [edge for edge in self.graph.edges(self.paths) if edge.target in inside and edge.source in inside]

    @cached_property
    def users(self) -> Counter[Node]:
        """How many other files use a definition or its members."""
        counts = Counter[_Place]()
        for user, tally in self._tallies.items():
            counts.update(self._top_level_used_by(user))
            counts.update((used, number) for used, row in tally.items() if used in self.lines for number in row[3])
        return Counter({self.graph.nodes(path)[number]: count for (path, number), count in counts.items()})

    def owner(self, node: Node) -> Node | None:
        found = self._types.get((node.path, node.number))
        return self.graph.nodes(found[0])[found[1]] if found else node.owner
