"""What a query points at outright: the frames of its stack traces, and the files and definitions that it names."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from itertools import pairwise
from typing import Final

from lodemap.files.roles import SOURCE
from lodemap.search.chunks import CONSTRUCTOR
from lodemap.search.database import File
from lodemap.search.matching import Matches
from lodemap.search.names import LESSER_CODES
from lodemap.search.query import Query
from lodemap.search.records import DECLARED, NAMED, Record
from lodemap.search.signals import Signals, Values, add_weighted, raise_to
from lodemap.search.tracebacks import Frame

_MOST_PLACES: Final = 300  # frames, and paths
_MOST_NAMESAKES: Final = 8  # a path that fits more files names none
_LESSER_WEIGHT: Final = 0.3  # of a variable, against a function or a type
_PACKAGE_FILES: Final = ("__init__", "index", "mod")
_LINES_MOVED: Final = 40  # since the reporter's version; a named line counts less this far from a chunk


class Pointers:
    def __init__(self, query: Query, matches: Matches) -> None:
        self._query, self._matches = query, matches
        self.of_files: Signals = defaultdict(dict)
        self._frames: dict[int, list[tuple[Frame, int]]] = defaultdict(list)  # with how many lie further in
        self._lines: dict[int, list[int]] = defaultdict(list)
        self._with_owner = {pair for name in query.dotted for pair in pairwise(name.split("."))}
        self._find_frames()
        self._find_paths()
        self._find_modules()
        named = {f"named in {part}": names for part, names in query.names.items()}
        self._names = {signal: self._find_names(signal, names) for signal, names in named.items()}
        self._names["word in title"] = self._find_names("word in title", query.title_words)

    def _find_frames(self) -> None:
        depth = 0
        for frame in list(dict.fromkeys(self._query.report.frames))[:_MOST_PLACES]:
            files = self._files_at(frame.path, strictly=True)
            for file in files:
                self._frames[file.id].append((frame, depth))
                raise_to(self.of_files["in traceback"], file.id, 1 / len(files))
                raise_to(self.of_files["deep in traceback"], file.id, 1 / (1 + depth) / len(files))
            depth += any(file.category == SOURCE for file in files)

    def _find_paths(self) -> None:
        for path, line, _ in list(dict.fromkeys(self._query.report.paths))[:_MOST_PLACES]:
            files = self._files_at(path, strictly=False)
            for file in files:
                raise_to(self.of_files["named path"], file.id, 1 / len(files))
                if line:
                    self._lines[file.id].append(line)
        named = self.of_files["named path"]
        if len(named) > 2:  # a listing says less of each
            self.of_files["named path"] = {id: value * (2 / len(named)) ** 0.5 for id, value in named.items()}

    def _find_modules(self) -> None:
        """`shop.cart.Cart` names shop/cart.py."""
        for name in self._query.dotted:
            parts = name.split(".")[:12]
            for end in range(len(parts), 1, -1):
                ending = "/" + "/".join(parts[:end])
                files = [file for module, file in self._by_stem.get(parts[end - 1], ()) if module.endswith(ending)]
                if files:
                    for file in files:
                        if file.path.rpartition("/")[2].startswith(parts[end - 1]):  # not a package's index
                            raise_to(self.of_files["named module"], file.id, 1 / len(files))
                    break

    @cached_property
    def _by_stem(self) -> dict[str, list[tuple[str, File]]]:
        """Each file with its path less the extension, under the last part of that. A package goes by its folder."""
        found = defaultdict(list)
        for file in self._matches.files.values():
            module = _module_of(file.path)
            found[module.rpartition("/")[2]].append((module, file))
        return found

    def _files_at(self, path: str, strictly: bool) -> list[File]:
        """The files whose paths end most like one from another machine.

        A frame in a library's `utils.py` is none in the project's, so `strictly` wants a folder to agree too.
        """
        parts = [part for part in path.split("/") if part not in ("", ".", "..")]
        is_installed = "site-packages" in parts or "node_modules" in parts
        best: dict[int, list[File]] = defaultdict(list)
        for _, file in self._by_stem.get(_module_of(path).rpartition("/")[2], ()):
            own = file.path.split("/")
            agreeing = zip(reversed(own), reversed(parts), strict=False)
            shared = next((at for at, (a, b) in enumerate(agreeing) if a != b), min(len(own), len(parts)))
            is_whole = shared == len(parts) or (shared == len(own) and not is_installed)
            if shared > 1 or (shared and (is_whole or not strictly)):
                best[shared].append(file)
        files = best[max(best, default=0)]
        return files if len(files) <= _MOST_NAMESAKES else []

    def _find_names(self, signal: str, names: list[str]) -> dict[str, float]:
        """Marks the files that define the names. Returns how much each name tells: little, if many files define it."""
        files, telling = self._matches.files, {}
        total: Values = {}
        for name in names:
            definers: Values = {}
            for id, value in self._matches.postings(NAMED + name.casefold()).items():
                is_lesser = value & DECLARED or value & (DECLARED - 1) in LESSER_CODES
                definers[id] = _LESSER_WEIGHT if is_lesser else 1.0
            if definers:
                rivals = sum(value for id, value in definers.items() if files[id].category == SOURCE)
                telling[name] = max(1.0, rivals or len(definers)) ** -0.5
                add_weighted(total, definers, telling[name])
        self.of_files[signal] = {id: 2 * value / (1 + value) for id, value in total.items()}
        return telling

    def in_chunks(self, id: int, record: Record) -> Signals:
        signals: Signals = defaultdict(dict)
        places = defaultdict(list)
        for at, qualified in enumerate(record.names):
            owners, _, name = qualified.rpartition(".")
            owner = owners.rpartition(".")[2]
            places[name].append(at)
            if name == CONSTRUCTOR:
                places[owner].append(at)
            for signal, telling in self._names.items():
                if name in telling:
                    signals[signal][at] = telling[name]
                if owner in telling:
                    signals[f"owner {signal}"][at] = telling[owner]
            if (owner, name) in self._with_owner:
                signals["named with owner"][at] = 1.0
        for frame, depth in self._frames.get(id, ()):
            # The name is surer than the line, which moves from one version to the next.
            namesakes = places.get(frame.function) if frame.function else None
            if namesakes and frame.line:
                namesakes = [min(namesakes, key=lambda at: _distance(record, at, frame.line))]
            chunks = namesakes or [at for at in [record.chunk_at(frame.line)] if at is not None]
            for at in chunks:
                raise_to(signals["in traceback"], at, 1 / len(chunks))
                raise_to(signals["deep in traceback"], at, 1 / (1 + depth) / len(chunks))
        for line in self._lines.get(id, ()):
            for at in range(len(record.firsts)):
                if (distance := _distance(record, at, line)) < _LINES_MOVED:
                    raise_to(signals["named line"], at, 0.4 * (1 - distance / _LINES_MOVED) if distance else 1.0)
        return signals


def _module_of(path: str) -> str:
    folder, _, name = f"/{path}".rpartition("/")
    stem = name.partition(".")[0] or name
    return folder if stem in _PACKAGE_FILES and folder else f"{folder}/{stem}"


def _distance(record: Record, at: int, line: int) -> int:
    return max(0, record.firsts[at] - line, line - record.lasts[at])
