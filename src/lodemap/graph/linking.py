"""Fills the graph's cache with whatever a question needs and the cache lacks."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, Final, TypeVar

from lodemap.graph.cache import GraphCache
from lodemap.graph.passes import Passes
from lodemap.graph.reads import THE_DISK, PackedReads, name_of, question, without_any
from lodemap.graph.records import (
    EVERY_TOPIC,
    Nodes,
    Outrights,
    Piece,
    Proven,
    link_outright,
    link_topics,
    link_whole,
    node_table,
    watched_sources,
)
from lodemap.indexing.snapshot import Snapshot
from lodemap.resolve.links import Linker

Result = TypeVar("Result")
Wants = Callable[[str], bool]  # chooses among a file's topics

_FILES_WORTH_SAVING_AT_ONCE: Final = 500


def no_topic(_: str) -> bool:
    return False


def any_topic(_: str) -> bool:
    return True


class Linking:
    def __init__(self, snapshot: Snapshot, passes: Passes, cache: GraphCache) -> None:
        self._snapshot = snapshot
        self._passes = passes
        self._cache = cache
        self._topics: dict[str, frozenset[str]] = {}
        self.linked: set[str] = set()  # the files in which it has had to link sites

    def link(self, paths: Iterable[str], wants: Wants = no_topic) -> None:
        """Links whole those of the files that are not linked yet, in one pass.

        The topics (see `records`) that `wants` accepts get their edges too, while a worker still holds the facts.
        """
        cache = self._cache

        def work(linker: Linker, path: str) -> tuple[Proven, Piece | None, Nodes]:
            return *link_whole(linker, path, wants), cache.nodes.get(path) or node_table(linker, path)

        missing = sorted({path for path in paths if path not in cache.proven and path in self._snapshot.languages})
        for path, (proven, piece, nodes) in self._run(work, missing):
            cache.proven[path], cache.pieces[path], cache.nodes[path] = proven, [piece] if piece else [], nodes
        self._note_linked(missing)

    def link_outright(self, paths: Iterable[str]) -> None:
        cache = self._cache

        def work(linker: Linker, path: str) -> tuple[Outrights, Nodes]:
            return link_outright(linker, path), cache.nodes.get(path) or node_table(linker, path)

        missing = sorted({path for path in paths if path not in cache.outright})
        for path, (outright, nodes) in self._run(work, missing):
            cache.outright[path], cache.nodes[path] = outright, nodes
        self._note_linked(missing)

    def _note_linked(self, paths: Collection[str]) -> None:
        self.linked.update(paths)
        if len(paths) >= _FILES_WORTH_SAVING_AT_ONCE:  # a server may not end for days
            self._cache.save()

    def link_topics(self, wanted: Mapping[str, Collection[str]]) -> None:
        """Makes the edges of some topics of each file, whether or not it is linked whole."""
        cache = self._cache
        missing = {path: topics for path in wanted if (topics := self.missing_topics(path, wanted[path]))}

        def work(linker: Linker, path: str) -> Piece:
            return link_topics(linker, path, missing[path], with_proven=path not in cache.proven)

        for path, piece in self._run(work, sorted(missing)):
            cache.pieces.setdefault(path, []).append(piece)
        self.linked.update(missing)

    def missing_topics(self, path: str, wanted: Collection[str]) -> frozenset[str]:
        missing = self.topics_of(path).intersection(wanted) if path in self._cache.proven else frozenset(wanted)
        return missing.difference(*(topics for _, topics, _ in self._cache.pieces.get(path, ())))

    def topics_of(self, path: str) -> frozenset[str]:
        if path not in self._topics:
            self.link([path])
            self._topics[path] = frozenset(self._cache.proven[path][1].split("\0")) - {""}
        return self._topics[path]

    def unfinished(self) -> list[str]:
        """The files that may lack some edge."""
        proven, pieces = self._cache.proven, self._cache.pieces
        return [
            path
            for path in self._snapshot.languages
            if path not in proven or (proven[path][1] and not any(EVERY_TOPIC in p[1] for p in pieces.get(path, ())))
        ]

    def finish(self, paths: list[str]) -> None:
        """Makes every edge of these unfinished files."""
        cache = self._cache

        def work(linker: Linker, path: str) -> Piece:
            return link_topics(linker, path, self.topics_of(path) | {EVERY_TOPIC}, with_proven=False)

        linked_whole = sorted(path for path in paths if path in cache.proven)
        self.link(paths, any_topic)
        cache.pieces.update((path, [piece]) for path, piece in self._run(work, linked_whole))
        self.linked.update(linked_whole)

    def make_nodes(self, paths: Sequence[str]) -> None:
        self._cache.nodes.update(self._run(node_table, [path for path in paths if path not in self._cache.nodes]))

    def kept_results(self, work: Callable[..., Result], jobs: Sequence[tuple[Any, ...]]) -> list[Result]:
        """`work(linker, *job)` for each job, done again only once something that it read has changed.

        A job is plain data, as its result is, and starts with the path of the file that it is about, or else "".
        `work` is a top-level function that reads the project only through the linker.
        """
        kept, name = self._cache.results, name_of(work)
        keys = [(path, (name, *rest)) for path, *rest in jobs]
        missing: dict[str, list[Any]] = {}
        for path, key in dict.fromkeys(keys):
            if (path, key) not in kept:
                missing.setdefault(path, []).append(key)

        def work_on_file(linker: Linker, path: str) -> list[tuple[Result, PackedReads]]:
            take_reads = watched_sources(linker).take_reads
            return [(work(linker, path, *key[1:]), take_reads(path)) for key in missing[path]]

        new = {}
        for path, results in self._run(work_on_file, sorted(missing)):
            new.update({(path, key): result for key, result in zip(missing[path], results, strict=True)})
        can_be_kept = without_any({question(THE_DISK)})
        kept.update((key, result) for key, result in new.items() if can_be_kept(result[1]))
        return [(new.get(key) or kept[key])[0] for key in keys]

    def _run(self, work: Callable[[Linker, str], Result], paths: Sequence[str]) -> Iterator[tuple[str, Result]]:
        """Each path with its result, for the caller to put in the cache."""
        cache = self._cache

        def watched_work(linker: Linker, path: str) -> tuple[Result, set[str], set[str], dict[Any, Any]]:
            reads = watched_sources(linker).reads
            reads.log.clear()
            result = work(linker, path)
            library_answers, reads.library_answers = reads.library_answers, {}
            return result, reads.selectors, reads.path_tables, library_answers

        done = self._passes.run(watched_work, paths)
        for path, (result, selectors, path_tables, library_answers) in zip(paths, done, strict=True):
            cache.library_answers.update(library_answers)
            self._snapshot.libraries.answers.update(library_answers)  # a worker may have asked
            cache.selectors.update(selectors)
            cache.path_tables.update(path_tables)
            cache.is_saved = False
            yield path, result
