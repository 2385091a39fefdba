"""The graph of a project's definitions and their sure links. Files are linked when a question first needs them."""

from __future__ import annotations

import marshal
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Final

from lodemap.graph.cache import GraphCache
from lodemap.graph.model import Edge, Node
from lodemap.graph.passes import Passes
from lodemap.graph.records import DISPATCH, Edges, Kind, Row, file_record, inferred_edges, node_numbers, node_table
from lodemap.indexing.snapshot import Snapshot
from lodemap.resolve.links import SURE, Linker
from lodemap.syntax.facts import Definition
from lodemap.syntax.keys import DEFINES

NumberedEdges = tuple[str, str, list[Kind], Iterator[Row]]  # source file, target file, kinds and rows
Wants = Callable[[str], bool]  # chooses among a file's topics

_FILES_WORTH_SAVING_AT_ONCE: Final = 100
_MOST_NAMES_INFERRED_APART: Final = 100
_SHARE_OF_A_WIDE_STEP: Final = 1 / 16  # of the project's files
_FILES_PER_LOOKUP: Final = 8  # with more targets than one for this many files, linking them all is the quicker way


def _no_topic(_: str) -> bool:
    return False


def _any_topic(_: str) -> bool:
    return True


def _is_open_name(topic: str) -> bool:
    return not topic.startswith(DISPATCH)


class Graph:
    """Its answers are the same whatever was linked before, and in whichever process."""

    def __init__(self, snapshot: Snapshot, linker: Linker, passes: Passes, cache: GraphCache) -> None:
        self._snapshot = snapshot
        self._linker = linker
        self._passes = passes
        self._cache = cache
        self._nodes: dict[str, list[Node]] = {}
        self._topics: dict[str, frozenset[str]] = {}
        self._override_edges: dict[str, list[Edge]] = {}
        self._wholly_inferred: set[str] = set()
        self.files_linked = 0  # by this graph, as opposed to found in the cache

    def nodes(self, path: str) -> list[Node]:
        """The file's own node, and then its visible definitions."""
        nodes = self._nodes.get(path)
        if nodes is None:
            if path not in self._cache.nodes:
                self._cache.nodes[path], self._cache.is_saved = _node_table(self._linker, path), False
            rows = marshal.loads(self._cache.nodes[path])
            nodes = self._nodes[path] = [Node(path, number, *row[:-1]) for number, row in enumerate(rows)]
            for node, row in zip(nodes, rows, strict=True):
                node.owner = None if row[-1] == node.number else nodes[row[-1]]
        return nodes

    def all_nodes(self, paths: Sequence[str]) -> Iterator[Node]:
        """The nodes of many files, without linking them."""
        missing = [path for path in paths if path not in self._cache.nodes]
        tables = self._passes.run(_node_table, missing)
        for path, table in zip(missing, tables, strict=True):
            self._cache.nodes[path], self._cache.is_saved = table, False
        return (node for path in paths for node in self.nodes(path))

    def node(self, definition: Definition) -> Node:
        """The node of a file or a visible definition; for an anonymous one, of the nearest around it."""
        numbers = node_numbers(definition.file)
        while definition not in numbers:
            definition = definition.file.definitions[definition.parent]
        return self.nodes(definition.file.path)[numbers[definition]]

    def definition(self, node: Node) -> Definition:
        return self._snapshot.facts(node.path).definitions[node.index]

    def link(self, paths: Iterable[str], wants: Wants = _no_topic) -> None:
        """Links those of the files that are not linked yet, in one pass.

        The topics (see `records`) that `wants` accepts get their edges too, while a worker still holds the facts.
        """
        cache = self._cache
        missing = sorted({path for path in paths if path not in cache.proven and path in self._snapshot.languages})
        records = self._passes.run(lambda linker, path: file_record(linker, path, wants), missing)
        for path, record in zip(missing, records, strict=True):
            cache.put(path, record)
        self.files_linked += len(missing)
        if len(missing) >= _FILES_WORTH_SAVING_AT_ONCE:
            cache.save()

    def link_ahead(self, targets: Collection[Node]) -> None:
        """For a walk of any depth. If one step is wide it seldom stops short, and one pass costs less than several."""
        everything = self._snapshot.languages
        missing = sum(path not in self._cache.proven for path in self._files_that_may_use(targets))
        if missing > len(everything) * _SHARE_OF_A_WIDE_STEP:
            self.link(everything, _any_topic)

    def edges(self, paths: Collection[str]) -> Iterator[Edge]:
        """The proven edges that the sites of these files make."""
        return (edge for edge in self._edges_from(paths, _no_topic) if edge.role != "dispatch")

    def numbered_edges(self, paths: Collection[str], inferred: bool = True) -> Iterator[NumberedEdges]:
        """The edges of these files, file by file, without the cost of nodes. Only some of `dispatch` are there."""
        return (
            (path, target_path, kinds, _rows(packed))
            for path, (kinds, targets) in self._records(paths, _is_open_name if inferred else _no_topic)
            for target_path, packed in targets.items()
        )

    def _edges_from(self, paths: Collection[str], wants: Wants) -> Iterator[Edge]:
        for path, record in self._records(paths, wants):
            for target_path in record[1]:
                yield from [edge for edge in self._unpack(path, target_path, record) if edge.score >= SURE]

    def open_names(self, path: str) -> frozenset[str]:
        """The names at the file's sites that proof could not bind."""
        return frozenset(filter(_is_open_name, self._topics_of(path)))

    def _topics_of(self, path: str) -> frozenset[str]:
        if path not in self._topics:
            self.link([path])
            self._topics[path] = frozenset(self._cache.topics[path].split("\0")) - {""}
        return self._topics[path]

    def imports(self, paths: Collection[str]) -> Iterator[Edge]:
        """The edges from these files to the files that they import."""
        self.link(paths)
        for path in paths:
            for target_path in self._cache.proven[path][1]:
                edges = self._unpack(path, target_path, self._cache.proven[path], {0})
                yield from (edge for edge in edges if edge.role == "import")

    def used(self) -> set[tuple[str, int]]:
        """The path and number of each node that a linked file uses. Writes and recursion are no use."""
        used: set[tuple[str, int]] = set()
        for path, (kinds, targets) in self._cache.proven.items():
            counts = [kind[0] != "write" for kind in kinds]
            for target_path, packed in targets.items():
                rows = _rows(packed)
                elsewhere = target_path != path
                used.update((target_path, to) for at, to, _, kind in rows if counts[kind] and (elsewhere or at != to))
        return used

    def outgoing(self, *sources: Node) -> list[Edge]:
        """The edges from these nodes, inferred ones too, in order of path and line."""
        wanted = set(sources)
        edges = self._edges_from(sorted({node.path for node in sources}), _any_topic)
        return _in_order(edge for edge in edges if edge.source in wanted)

    def incoming(self, *targets: Node, guesses: bool = False) -> list[Edge]:
        """The edges to these nodes, inferred ones too, in order of path and line."""
        return _in_order(self.edges_to(targets, guesses))

    def edges_to(self, targets: Collection[Node], guesses: bool) -> list[Edge]:
        """As `incoming`, in no fixed order."""
        names = {node.short_name for node in targets}
        if len(names) > _MOST_NAMES_INFERRED_APART:  # a wide walk would come back for the rest, step after step
            self.link(self._files_that_may_use(targets), _any_topic)
            self._infer({path: self._topics_of(path) for path in self._cache.proven.keys() - self._wholly_inferred})
            self._wholly_inferred.update(self._cache.proven)
        else:
            topics = {*names, *[DISPATCH + name for name in names]}
            self.link(self._files_that_may_use(targets), topics.__contains__)
            mentioning = {path for name in names for path in self._snapshot.files_with(name)}
            self._infer({path: self._topics_of(path) & topics for path in mentioning if path in self._cache.proven})
        edges = self._edges_to(targets, inferred=True)
        return edges if guesses else [edge for edge in edges if edge.score >= SURE]

    def overriding(self, *members: Node) -> list[Edge]:
        """The `override` edges to these nodes."""
        if not self._is_complete():
            self.link(path for node in members for path in self._snapshot.files_with(DEFINES + node.short_name))
        return _in_order(edge for edge in self._edges_to(members, inferred=False) if edge.role == "override")

    def overridden_by(self, *members: Node) -> list[Edge]:
        """The `override` edges from these nodes."""
        wanted = set(members)
        paths = sorted({node.path for node in members})
        self.link(paths)
        edges = []
        for path in paths:
            if path not in self._override_edges:
                record = kinds, targets = self._cache.proven[path]
                has_any = any(kind[0] == "override" for kind in kinds)
                found = (edge for to in targets for edge in self._unpack(path, to, record, role="override"))
                self._override_edges[path] = list(found) if has_any else []
            edges += [edge for edge in self._override_edges[path] if edge.source in wanted]
        return edges

    def _is_complete(self) -> bool:
        return len(self._cache.proven) == len(self._snapshot.languages)

    def _files_that_may_use(self, targets: Collection[Node]) -> Iterable[str]:
        everything = self._snapshot.languages
        if self._is_complete():
            return ()
        if len(targets) * _FILES_PER_LOOKUP > len(everything) or any(not node.number for node in targets):
            return everything
        mentions, rules = self._linker.mentions, self._linker.resolver.rules
        paths: set[str] = set()
        for definition in map(self.definition, targets):
            names = mentions.names_of(mentions.same_symbol(definition), rules[definition.file.language].family)
            for key in (*filter(None, names), DEFINES + definition.name):
                paths.update(self._snapshot.files_with(key))
        return paths

    def _infer(self, wanted: dict[str, frozenset[str]]) -> None:
        inferred = self._cache.inferred
        missing = {
            path: names.difference(*(done for done, _ in inferred.get(path, ()))) for path, names in wanted.items()
        }
        paths = sorted(path for path, names in missing.items() if names)
        if paths:
            records = self._passes.run(lambda linker, path: inferred_edges(linker, path, missing[path]), paths)
            for path, edges in zip(paths, records, strict=True):
                inferred.setdefault(path, []).append((sorted(missing[path]), edges))
            self._cache.is_saved = False

    def _records(self, paths: Collection[str], wants: Wants) -> list[tuple[str, Edges]]:
        self.link(paths, wants)
        inferred = wants is not _no_topic
        if inferred:
            self._infer({path: frozenset(filter(wants, self._topics_of(path))) for path in paths})
        records = []
        for path in paths:
            records.append((path, self._cache.proven[path]))
            records += [(path, edges) for _, edges in self._cache.inferred.get(path, ()) if inferred]
        return records

    def _edges_to(self, targets: Iterable[Node], inferred: bool) -> list[Edge]:
        numbers: dict[str, set[int]] = {}
        for node in targets:
            numbers.setdefault(node.path, set()).add(node.number)
        records = list(self._cache.proven.items())
        if inferred:
            records += [(path, edges) for path, done in self._cache.inferred.items() for _, edges in done]
        return [
            edge
            for path, record in records
            for target_path in record[1].keys() & numbers.keys()
            for edge in self._unpack(path, target_path, record, numbers[target_path])
        ]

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


def _node_table(linker: Linker, path: str) -> bytes:
    return node_table(linker.resolver, linker.resolver.facts(path))


def _rows(packed: bytes) -> Iterator[Row]:
    numbers = iter(array("I", packed))
    return zip(numbers, numbers, numbers, numbers, strict=True)


def _in_order(edges: Iterable[Edge]) -> list[Edge]:
    return sorted(edges, key=lambda e: (e.source.path, e.line, e.source.number, e.target.path, e.target.number, e[2:]))
