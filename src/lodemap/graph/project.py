"""The graph of a project's definitions and their sure links. Sites are linked when a question first needs them."""

from __future__ import annotations

import marshal
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import Final, TypeVar

from lodemap.catalogue import LANGUAGES, TEMPLATE
from lodemap.graph.cache import GraphCache
from lodemap.graph.linking import Linking, Wants, any_topic, no_topic
from lodemap.graph.model import Edge, Node
from lodemap.graph.passes import Passes
from lodemap.graph.records import (
    DISPATCH,
    OVERRIDES,
    Edges,
    Kind,
    Row,
    node_numbers,
    places_implementing,
    places_naming,
)
from lodemap.indexing.snapshot import Snapshot
from lodemap.resolve.links import SURE
from lodemap.resolve.roles import Role
from lodemap.syntax.facts import CLASS_KINDS, IMPLEMENTER, Definition
from lodemap.syntax.keys import DEFINES

Result = TypeVar("Result")
NumberedEdges = tuple[str, str, list[Kind], Iterator[Row]]  # source file, target file, kinds and rows

_WEIGHT_KEPT_BETWEEN_QUESTIONS: Final = 2_000_000  # stored bytes of facts
_FEWEST_FILES_OF_A_WIDE_STEP: Final = 100
_SHARE_OF_A_WIDE_STEP: Final = 1 / 16  # of the project's files


def _is_open_name(topic: str) -> bool:
    return not topic.startswith(DISPATCH)


class Graph:
    """Its answers are the same whatever was linked before, and in whichever process."""

    def __init__(self, snapshot: Snapshot, passes: Passes, cache: GraphCache) -> None:
        """The linkers of `passes` must have watched sources."""
        self._snapshot = snapshot
        self._passes = passes
        self._cache = cache
        self._nodes: dict[str, list[Node]] = {}
        self._linking = Linking(snapshot, passes, cache)
        self.link = self._linking.link
        self.kept_results = self._linking.kept_results
        self.linked = self._linking.linked

    def lighten(self) -> None:
        """Between questions. What a long pass worked out is in the cache, so its linker would only fill a server."""
        self._passes.drop_linker_above(_WEIGHT_KEPT_BETWEEN_QUESTIONS)

    def nodes(self, path: str) -> list[Node]:
        """The file's own node, and then its visible definitions."""
        if path not in self._nodes:
            self._nodes[path] = self._new_nodes(path)
        return self._nodes[path]

    def _new_nodes(self, path: str) -> list[Node]:
        if path not in self._cache.nodes:
            self._linking.make_nodes([path])
        rows = marshal.loads(self._cache.nodes[path][0])
        nodes = [Node(path, number, *row[:-1]) for number, row in enumerate(rows)]
        for node, row in zip(nodes, rows, strict=True):
            node.owner = None if row[-1] == node.number else nodes[row[-1]]
        return nodes

    def summary_of_nodes(self, path: str, summarise: Callable[[list[Node]], Result]) -> Result:
        """Plain data that is kept as long as the file's nodes are. There is room for one kind of it."""
        if path not in self._cache.of_nodes:
            self._cache.of_nodes[path], self._cache.is_saved = summarise(self._new_nodes(path)), False
        summary: Result = self._cache.of_nodes[path]
        return summary

    def summaries_of_edges(
        self, paths: Sequence[str], summarise: Callable[[str, Iterator[NumberedEdges]], Result], outright: bool
    ) -> dict[str, Result]:
        """Likewise for each file's proven or outright edges. It is made again when their targets' nodes change."""
        cache = self._cache
        summaries, records = (cache.of_outright, cache.outright) if outright else (cache.of_edges, cache.proven)
        missing = [path for path in paths if path not in summaries]
        (self._linking.link_outright if outright else self.link)(missing)
        self._linking.make_nodes(sorted({target for path in missing for target in records[path][0][1]}))
        for path in missing:
            summaries[path], cache.is_saved = summarise(path, _numbered([(path, records[path][0])])), False
        return {path: summaries[path] for path in paths}

    def all_nodes(self, paths: Sequence[str]) -> Iterator[Node]:
        """The nodes of many files, without linking them."""
        self._linking.make_nodes(paths)
        return (node for path in paths for node in self.nodes(path))

    def node(self, definition: Definition) -> Node:
        """The node of a file or a visible definition; for an anonymous one, of the nearest around it."""
        numbers = node_numbers(definition.file)
        while definition not in numbers:
            definition = definition.file.definitions[definition.parent]
        return self.nodes(definition.file.path)[numbers[definition]]

    def definition(self, node: Node) -> Definition:
        return self._snapshot.facts(node.path).definitions[node.index]

    def link_ahead(self, targets: Collection[Node]) -> None:
        """For a walk of any depth. If one step is wide it seldom stops short, and one pass costs less than several."""
        unfinished = self._linking.unfinished()
        if self._is_wide(targets, unfinished):
            self._linking.finish(unfinished)
            return
        missing = [
            path
            for path, topics in self._topics_to(targets, True).items()
            if self._linking.missing_topics(path, topics)
        ]
        if len(missing) > max(len(self._snapshot.languages) * _SHARE_OF_A_WIDE_STEP, _FEWEST_FILES_OF_A_WIDE_STEP):
            self._linking.finish(unfinished)

    def _is_wide(self, targets: Collection[Node], unfinished: Collection[str]) -> bool:
        """Whether finishing every file is quicker than finding the sites of each target."""
        return len(targets) >= len(unfinished)

    def edges(self, paths: Collection[str]) -> Iterator[Edge]:
        """The proven edges that the sites of these files make."""
        return (edge for edge in self._edges_from(paths, no_topic) if edge.role != Role.DISPATCH)

    def numbered_edges(self, paths: Collection[str]) -> Iterator[NumberedEdges]:
        """The edges of these files, file by file, without the cost of nodes. Only some of `dispatch` are there."""
        return _numbered(self._records(paths, _is_open_name))

    def _edges_from(self, paths: Collection[str], wants: Wants) -> Iterator[Edge]:
        for path, record in self._records(paths, wants):
            for target_path in record[1]:
                yield from [edge for edge in self._unpack(path, target_path, record) if edge.score >= SURE]

    def open_names(self, path: str) -> frozenset[str]:
        """The names at the file's sites that proof could not bind."""
        return frozenset(filter(_is_open_name, self._linking.topics_of(path)))

    def imports(self, paths: Collection[str]) -> Iterator[Edge]:
        """The edges from these files to the files that they import."""
        for path, record in self._records_with_files(paths):
            for target_path in record[1]:
                edges = self._unpack(path, target_path, record, {0})
                yield from (edge for edge in edges if edge.role == Role.IMPORT)

    def _records_with_files(self, paths: Collection[str]) -> list[tuple[str, Edges]]:
        """For each of these files, a record that has all its proven edges to the nodes of files."""
        proven, outright = self._cache.proven, self._cache.outright
        self._linking.link_outright([path for path in paths if path not in proven])
        return [(path, (proven.get(path) or outright[path])[0]) for path in paths]

    def outgoing(self, *sources: Node) -> list[Edge]:
        """The edges from these nodes, inferred ones too, in order of path and line."""
        wanted = set(sources)
        edges = self._edges_from(sorted({node.path for node in sources}), any_topic)
        return _in_order({edge for edge in edges if edge.source in wanted})

    def incoming(self, *targets: Node, guesses: bool = False, overrides: bool = True) -> list[Edge]:
        """The edges to these nodes, inferred ones too, in order of path and line."""
        return _in_order(self.edges_to(targets, guesses, overrides))

    def edges_to(self, targets: Collection[Node], guesses: bool, overrides: bool = True) -> list[Edge]:
        """As `incoming`, in no fixed order."""
        if not targets:
            return []
        everywhere = self._snapshot.languages
        if self._is_wide(targets, unfinished := self._linking.unfinished()):
            self._linking.finish(unfinished)
            edges = self._edges_in(self._kept_records(everywhere), targets)
        else:
            self._linking.link_topics(wanted := self._topics_to(targets, overrides))
            edges = self._edges_in(self._kept_records(wanted), targets)
            if files := [node for node in targets if not node.number]:  # no key says which files import a file
                edges = list(dict.fromkeys(edges + self._edges_in(self._records_with_files(everywhere), files)))
        return [edge for edge in edges if (guesses or edge.score >= SURE) and (overrides or edge.role != Role.OVERRIDE)]

    def _topics_to(self, targets: Collection[Node], overrides: bool) -> dict[str, set[str]]:
        """By file, the topics that may have an edge to these nodes."""
        languages = self._snapshot.languages
        named = [node for node in targets if node.number or LANGUAGES[languages[node.path]].purpose == TEMPLATE]
        wanted = self._topics_overriding(named) if overrides else {}
        places = self.kept_results(places_naming, [(node.path, node.index) for node in named])
        for name, paths in {place for each in places for place in each.items()}:
            topics = (name, DISPATCH + name)
            for path in paths.split("\0"):
                wanted.setdefault(path, set()).update(topics)
        return wanted

    def _topics_overriding(self, members: Iterable[Node]) -> dict[str, set[str]]:
        wanted: dict[str, set[str]] = {}
        nodes = list(filter(_may_override, members))
        names = {node.short_name for node in nodes}
        places = [(path, name) for name in names for path in self._files_with(DEFINES + name)]
        implementers = self.kept_results(places_implementing, [(node.path, node.index) for node in nodes])
        for path, name in chain(places, *implementers):
            wanted.setdefault(path, set()).add(OVERRIDES + name)
        return wanted

    def _files_with(self, key: str) -> Iterable[str]:
        return filter(self._snapshot.languages.__contains__, self._snapshot.files_with(key))

    def overriding(self, *members: Node) -> list[Edge]:
        """The `override` edges to these nodes."""
        self._linking.link_topics(wanted := self._topics_overriding(members))
        return _in_order(self._edges_in(self._kept_records(wanted), members, Role.OVERRIDE))

    def overridden_by(self, *members: Node) -> list[Edge]:
        """The `override` edges from these nodes."""
        wanted: dict[str, set[str]] = {}
        for node in filter(_may_override, members):
            wanted.setdefault(node.path, set()).add(OVERRIDES + node.short_name)
        self._linking.link_topics(wanted)
        sources = set(members)
        return _in_order(
            edge
            for path, record in self._kept_records(wanted)
            if any(kind[0] == Role.OVERRIDE for kind in record[0])
            for target_path in record[1]
            for edge in self._unpack(path, target_path, record, role=Role.OVERRIDE)
            if edge.source in sources
        )

    def _kept_records(self, paths: Iterable[str]) -> Iterator[tuple[str, Edges]]:
        proven, pieces = self._cache.proven, self._cache.pieces
        for path in paths:
            if path in proven:
                yield path, proven[path][0]
            for piece in pieces.get(path, ()):
                yield path, piece[0]

    def _records(self, paths: Collection[str], wants: Wants) -> list[tuple[str, Edges]]:
        self.link(paths, wants)
        if wants is no_topic:
            return [(path, self._cache.proven[path][0]) for path in paths]
        self._linking.link_topics({path: list(filter(wants, self._linking.topics_of(path))) for path in paths})
        return list(self._kept_records(paths))

    def _edges_in(self, records: Iterable[tuple[str, Edges]], targets: Iterable[Node], role: str = "") -> list[Edge]:
        """An edge that two records both have is given once."""
        numbers: dict[str, set[int]] = {}
        for node in targets:
            numbers.setdefault(node.path, set()).add(node.number)
        found = [
            (path, target_path, record)
            for path, record in records
            for target_path in record[1].keys() & numbers.keys()
            if not numbers[target_path].isdisjoint(memoryview(record[1][target_path]).cast("I")[1::4])
        ]
        self._linking.make_nodes(sorted({path for path, _, _ in found}))
        return list(dict.fromkeys(edge for each in found for edge in self._unpack(*each, numbers[each[1]], role)))

    def _unpack(
        self, path: str, target_path: str, record: Edges, numbers: Collection[int] | None = None, role: str = ""
    ) -> list[Edge]:
        kinds = record[0]
        rows = [
            row
            for row in _rows(record[1][target_path])
            if (numbers is None or row[1] in numbers) and (not role or kinds[row[3]][0] == role)
        ]
        if not rows:
            return []
        sources, targets = self.nodes(path), self.nodes(target_path)
        return [
            tuple.__new__(Edge, (sources[at], targets[to], role, line, score, via, pinned))
            for at, to, line, kind in rows
            for role, score, via, pinned in [kinds[kind]]
        ]


def _may_override(node: Node) -> bool:
    """Whether it may be a member or an implementer, as only those override or are overridden."""
    is_member = "." in node.name or bool(node.flags & IMPLEMENTER)
    return is_member and node.kind not in CLASS_KINDS and node.kind != "constructor"


def _numbered(records: Iterable[tuple[str, Edges]]) -> Iterator[NumberedEdges]:
    return (
        (path, target_path, kinds, _rows(packed))
        for path, (kinds, targets) in records
        for target_path, packed in targets.items()
    )


def _rows(packed: bytes) -> Iterator[Row]:
    numbers = iter(array("I", packed))
    return zip(numbers, numbers, numbers, numbers, strict=True)


def _in_order(edges: Iterable[Edge]) -> list[Edge]:
    return sorted(edges, key=lambda e: (e.source.path, e.line, e.source.number, e.target.path, e.target.number, e[2:]))
