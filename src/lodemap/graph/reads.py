"""Records which questions a computation asks of a project, so that its result can be kept until an answer changes.

A question is a 32-bit hash. Two that collide only make a file be linked again without need. `watched` notes the
questions as they are asked, and `edits` works out which of them an edit has given another answer.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from functools import cache
from itertools import chain, filterfalse
from typing import Any, Final, TypeVar
from zlib import crc32

from lodemap.resolve.memo import Memo, PathTable
from lodemap.resolve.sources import Sources

A = TypeVar("A")
B = TypeVar("B")
R = TypeVar("R")

# The kinds of question. Each is followed by the words in its comment.
FILE: Final = "\1"  # a path: whether it is a source file, and of which language
WHOLE_FILE: Final = "\2"  # a path: anything at all in it
IMPORTS: Final = "\3"  # a path
DEFINITION: Final = "\4"  # a name, after the question of the scope around it: that definition's own fields
BINDINGS: Final = "\5"  # a name: what a scope binds it to, once the question of that scope is mixed in by `^`
NAMES: Final = "\6"  # all the names that a scope binds, mixed likewise
SELECTED: Final = "\7"  # a path, a selector and a word: see `FileFacts.select`
FIRST_WITH_KEY: Final = "\10"  # a key: the first file that has it, if any does
ALL_WITH_KEY: Final = "\11"  # a key
CONFIG: Final = "\12"  # a path: whether it is a config file, and its text
TABLE_ENTRY: Final = "\13"  # a table and a key: see `Memo.look_up`
ALL_SOURCES: Final = "\14"  # the list of source files
ALL_CONFIGS: Final = "\15"  # the list of config files
POSTING: Final = "\16"  # a path and a key: what the file has under it
ANYTHING: Final = "\17"  # has another answer after every edit
THE_DISK: Final = "\20"  # something that the index does not follow, so the result can't be kept at all
LIBRARY: Final = "\21"  # the words of a question about installed files: see `resolve.installed`

_QUESTIONS: Final = 1 << 32
_NO_READS: Final = -1
LARGE_BUNDLE = 2000  # entries, with those of the bundles that were made for it

# Arrays of questions. All but the first are large bundles, such as the routes': each is one object that results share.
PackedReads = tuple[bytes, ...]


def question(kind: str, *words: str) -> int:
    return crc32((kind + "\0".join(words)).encode("utf-8", "surrogatepass"))


def name_of(function: Callable[..., Any]) -> str:
    """A selector's or a table's name, by which another process can find it."""
    return f"{function.__module__}:{function.__qualname__}"


class _BindingQuestions(dict[str, int]):
    def __missing__(self, name: str) -> int:
        self[name] = question(BINDINGS, name)
        return self[name]


class Reads:
    """The log of what the computations in progress have asked. An entry is a question or a bundle of entries.

    A question about a file's content also carries that file's tag, in the bits above its hash.
    """

    def __init__(self) -> None:
        self.log: list[int] = []
        self.note = self.log.append
        self.selectors: set[str] = set()  # the names of those that were used
        self.path_tables: set[str] = set()
        self.library_answers: dict[Any, Any] = {}  # those that the cache has not been given yet
        self._bundles: dict[int, tuple[int, ...]] = {_NO_READS: ()}  # by negative numbers
        self._large: dict[int, PackedReads] = {}  # these are empty in `_bundles`
        self._last_number = _NO_READS
        self._weight = 0  # the entries of all the small bundles
        self._files = 0
        self.bindings = _BindingQuestions()  # nothing is asked as often

    def new_tag(self) -> int:
        self._files += 1
        return self._files * _QUESTIONS

    def bundled(self, compute: Callable[..., R], arguments: tuple[Any, ...]) -> tuple[R, int]:
        """A result, and one entry for all that it asked. Noting that entry is as good as asking it all again."""
        log = self.log
        start, weight = len(log), self._weight
        result = compute(*arguments)
        count = len(log) - start
        if count < 2:
            return result, log.pop() if count else _NO_READS
        self._last_number = number = self._last_number - 1
        entries = tuple(set(log[start:]))
        del log[start:]
        self._weight += len(entries)
        if self._weight - weight < LARGE_BUNDLE:
            self._bundles[number] = entries
        else:
            self._bundles[number], self._large[number], self._weight = (), self._packed(entries, 0), weight
        return result, number

    def take(self, own_tag: int) -> PackedReads:
        """Empties the log and gives its questions, less those about the file that the result itself belongs to."""
        packed = self._packed(self.log, own_tag)
        self.log.clear()
        return packed

    def _packed(self, entries: Iterable[int], own_tag: int) -> PackedReads:
        bundles = self._bundles
        seen = found = set(entries)
        while found := set(chain.from_iterable(filter(None, map(bundles.get, found)))) - seen:
            seen |= found
        questions: Iterable[int] = seen.difference(bundles)
        if own_tag:
            questions = filterfalse(range(own_tag, own_tag + _QUESTIONS).__contains__, questions)
        shared = chain.from_iterable(map(self._large.__getitem__, self._large.keys() & seen))
        return array("I", map((_QUESTIONS - 1).__and__, questions)).tobytes(), *dict.fromkeys(shared)


def without_any(questions: Set[int]) -> Callable[[PackedReads], bool]:
    """Tells whether some reads include none of these questions. A part that many share is searched once."""

    def is_without(part: bytes) -> bool:
        return questions.isdisjoint(memoryview(part).cast("I"))

    is_shared_without = cache(is_without)
    return lambda reads: is_without(reads[0]) and (len(reads) == 1 or all(map(is_shared_without, reads[1:])))


class RecordingMemo(Memo):
    """Keeps each result together with what it read, and notes those reads again whenever the result is used.

    A cycle needs no care: all of it is computed inside its entry, whose result is the only one that is kept.
    """

    def __init__(self, reads: Reads, languages: Mapping[str, str]) -> None:
        super().__init__()
        self.done = {}  # stays empty, as a result taken from it would skip the noting
        self._reads = reads
        self._note = reads.note
        self._bundled = reads.bundled
        self._languages = languages  # unwatched

    def fresh(self) -> Memo:
        return RecordingMemo(self._reads, self._languages)

    def get(self, key: Hashable, fallback: R, compute: Callable[[A, B], R], first: A, second: B) -> R:
        result: R
        result, entry = self._results.get(key) or Memo.get(
            self, key, (fallback, _NO_READS), self._bundled, compute, (first, second)
        )
        self._note(entry)
        return result

    def keep(self, key: Hashable, compute: Callable[..., R], *arguments: Any) -> R:
        result: R
        result, entry = self._results.get(key) or Memo.keep(self, key, self._bundled, compute, arguments)
        self._note(entry)
        return result

    def look_up(self, table: PathTable[R], sources: Sources, key: str) -> R | None:
        self._reads.path_tables.add(name := name_of(table))
        self._note(question(TABLE_ENTRY, name, key))
        return self.keep(table, table, self._languages).get(key)
