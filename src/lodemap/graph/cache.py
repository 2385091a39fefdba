"""What has been linked so far, kept between questions and between processes for as long as what it read holds."""

from __future__ import annotations

import os
from array import array
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Final

from lodemap.catalogue import LANGUAGES
from lodemap.errors import LodemapError
from lodemap.files.writing import write_atomically
from lodemap.graph.reads import LIBRARY, PackedReads, question, without_any
from lodemap.indexing.layout import code_version
from lodemap.indexing.snapshot import Snapshot
from lodemap.store.sealing import seal, unseal

if TYPE_CHECKING:
    from lodemap.graph.edits import Edits
    from lodemap.graph.records import Edges, Nodes, Outrights, Piece, Proven

# The language of each source file, the hash of each source file's content, and that of each config file's.
State = tuple[dict[str, str], dict[str, str], dict[str, str]]

_FILE: Final = "graph"
_ALWAYS_COMPARED: Final = 50  # edited files; of more, only if they are at most a quarter of those linked


def links_version(compiled_version: str) -> str:
    """Changes with whatever links depend on besides the project's files and the index's own version."""
    return code_version("graph", "orient", "resolve", "unused") + compiled_version


def _languages_and_frameworks(snapshot: Snapshot) -> list[str]:
    """Each brings built-in declarations and rules that nearly every link depends on, so those are not watched."""
    from lodemap.frameworks.loading import frameworks_with_rules

    languages = set(snapshot.languages.values())
    families = {LANGUAGES[language].family for language in languages}
    return sorted(languages.union(*[frameworks_with_rules(snapshot, family) for family in families]))


class GraphCache:
    """True of one state of the project at a time; `move_to` keeps what is still true of another.

    Each entry of `nodes`, `proven`, `outright`, `pieces` and `results` ends with the questions that went into it.
    """

    def __init__(self, folder: str) -> None:
        self._path = os.path.join(folder, _FILE)
        self._version = ""
        self._state: State = ({}, {}, {})
        self.nodes: dict[str, Nodes] = {}
        self.proven: dict[str, Proven] = {}
        self.outright: dict[str, Outrights] = {}
        self.pieces: dict[str, list[Piece]] = {}
        self.results: dict[tuple[str, Any], tuple[Any, PackedReads]] = {}  # see `Linking.kept_results`
        self.of_nodes: dict[str, Any] = {}  # a summary of each file's nodes
        self.of_edges: dict[str, Any] = {}  # and one of its proven edges, and of the nodes that they lead to
        self.of_outright: dict[str, Any] = {}  # likewise
        self.selectors: set[str] = set()  # the names of those that any question has used
        self.path_tables: set[str] = set()
        self.library_answers: dict[Any, Any] = {}  # to each question that was asked about installed files
        self._contents: list[Any] = [self.nodes, self.proven, self.pieces, self.of_nodes, self.of_edges]
        self._contents += [self.outright, self.of_outright, self.results, self.selectors, self.path_tables]
        self._contents.append(self.library_answers)
        self.is_saved = True
        with suppress(OSError, ValueError, EOFError), open(self._path, "rb") as file:
            self._version, self._state, contents = unseal(file.read())
            for own, stored in zip(self._contents, contents, strict=True):
                own.update(stored)

    def move_to(self, snapshot: Snapshot, compiled_version: str) -> None:
        languages = dict(snapshot.languages)
        version = " ".join(
            [links_version(compiled_version), *_languages_and_frameworks(snapshot), ascii(snapshot.links)]
        )
        sources, configs = (
            {path: snapshot.content_hash(path) or "" for path in paths} for paths in (languages, snapshot.configs)
        )
        state = (languages, sources, configs)
        library_changes = snapshot.libraries.changed(self.library_answers)
        if (version, state) == (self._version, self._state) and not library_changes:
            return
        edits = self._edits_to(state, snapshot) if version == self._version else None
        if edits is None:
            for each in self._contents:
                each.clear()
        else:
            for asked in library_changes:
                edits.questions.add(question(LIBRARY, *asked))
                del self.library_answers[asked]
            self._drop_what_read(edits)
            self._renumber(edits.node_numbers)
        self._version, self._state, self.is_saved = version, state, False

    def _edits_to(self, state: State, snapshot: Snapshot) -> Edits | None:
        from lodemap.graph.edits import differing_keys, edits_between

        if len(differing_keys(self._state[1], state[1])) > max(_ALWAYS_COMPARED, len(self.nodes) // 4):
            return None
        return edits_between(self._state, state, snapshot, self.selectors, self.path_tables)

    def _drop_what_read(self, edits: Edits) -> None:
        is_unchanged = without_any(edits.questions)

        def holds(path: str, kept: tuple[Any, ...]) -> bool:
            return path not in edits.paths and is_unchanged(kept[-1])

        other_nodes = {path for path, kept in self.nodes.items() if not holds(path, kept)}
        for path in other_nodes:
            del self.nodes[path]
            self.of_nodes.pop(path, None)
        for path in [path for path, kept in self.proven.items() if not holds(path, kept)]:
            del self.proven[path]
            self.pieces.pop(path, None)  # they added to those edges
        for key in [key for key, kept in self.results.items() if not holds(key[0], kept)]:
            del self.results[key]
        for path in [path for path, kept in self.outright.items() if not holds(path, kept)]:
            del self.outright[path]
        for summaries, records in ((self.of_edges, self.proven), (self.of_outright, self.outright)):
            for path in list(summaries):
                record = records.get(path)
                if record is None or path in other_nodes or not record[0][1].keys().isdisjoint(other_nodes):
                    del summaries[path]
        for path, pieces in list(self.pieces.items()):
            pieces[:] = [piece for piece in pieces if holds(path, piece)]
            if not pieces:
                del self.pieces[path]

    def _renumber(self, numbers: dict[str, list[int]]) -> None:
        if not numbers:
            return
        kept: list[Edges] = [proven[0] for proven in self.proven.values()]
        kept += [outright[0] for outright in self.outright.values()]
        kept += [piece[0] for pieces in self.pieces.values() for piece in pieces]
        for _, by_target in kept:
            for path in by_target.keys() & numbers.keys():
                rows = array("I", by_target[path])
                rows[1::4] = array("I", map(numbers[path].__getitem__, rows[1::4]))
                by_target[path] = rows.tobytes()

    def save(self) -> None:
        if not self.is_saved:
            self.is_saved = True
            with suppress(LodemapError):  # on a full disk the answer is still right, and the next one only slower
                write_atomically(self._path, seal((self._version, self._state, self._contents)), durable=False)

    def close(self) -> None:
        self.save()
