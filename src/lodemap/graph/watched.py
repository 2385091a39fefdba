"""A project's sources and facts that note each question asked of them (see `reads`).

The resolver can get a definition only from a file's facts, and a binding only from a scope's names. Both are watched
here, so what a link depends on is observed and no language's rules need repeating.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any
from zlib import crc32

from lodemap.catalogue import LANGUAGES
from lodemap.graph import reads as kinds
from lodemap.graph.reads import PackedReads, Reads, RecordingMemo, name_of, question
from lodemap.indexing.snapshot import Snapshot
from lodemap.syntax.facts import STUB_MARK, Binding, Definition, FileFacts, Selector, own_name

if TYPE_CHECKING:
    from lodemap.resolve.compiled import Anchor, Compiler, Verdict
    from lodemap.resolve.installed import Libraries, Question

Note = Callable[[int], None]


class WatchedSources:
    """Implements `Sources`. It alters the snapshot's facts, so nothing else may use that snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.reads = Reads()
        self.root = snapshot.root
        self.languages: Mapping[str, str] = _Languages(snapshot.languages, self.reads.note)
        self.configs: Collection[str] = _Configs(snapshot.configs, self.reads.note)
        self.stubs = snapshot.stubs  # they change only with the languages that a project has
        self.links = snapshot.links  # the graph starts afresh when they change
        self.sibling_packages = snapshot.sibling_packages  # other ones have another graph
        self.can_meet = snapshot.can_meet
        self.libraries = _Libraries(snapshot.libraries, self.reads)
        self._snapshot = snapshot
        self._facts: dict[str, WatchedFacts] = {}
        self._paths: dict[str, _PathsWithKey] = {}

    def new_memo(self) -> RecordingMemo:
        return RecordingMemo(self.reads, self._snapshot.languages)

    def facts(self, path: str) -> FileFacts:
        facts = self._facts.get(path)
        if facts is None:
            if path.startswith(STUB_MARK):
                return self._snapshot.facts(path)
            if path not in self._snapshot.languages:
                return self.libraries.noted(self._snapshot.facts(path))
            facts = self._facts[path] = WatchedFacts(self._snapshot.facts(path), self.reads)
        self.reads.note(facts.existence)
        return facts

    def files_with(self, key: str) -> Sequence[str]:
        if key not in self._paths:
            self._paths[key] = _PathsWithKey(key, self._snapshot.files_with(key), self.reads.note)
        return self._paths[key]

    def has_key(self, key: str) -> bool:
        return bool(self.files_with(key))

    def config_text(self, path: str) -> str | None:
        self.reads.note(question(kinds.CONFIG, path))
        return self._snapshot.config_text(path)

    def source(self, path: str) -> bytes | None:
        self.reads.note(question(kinds.WHOLE_FILE, path))
        self.reads.note(question(kinds.CONFIG, path))
        text = self._snapshot.source(path)
        if text is None or self._snapshot.content_hash(path) is None:
            self.reads.note(question(kinds.THE_DISK))
        return text

    def take_reads(self, path: str) -> PackedReads:
        """What has been asked about other files than this one since the last time."""
        own = self._facts.get(path)
        return self.reads.take(own.tag if own else self.reads.new_tag())


class _Libraries:
    """Implements `Libraries`. Whoever gets the facts or the text of a library's file depends on all of it."""

    def __init__(self, libraries: Libraries, reads: Reads) -> None:
        self._libraries = libraries
        self._reads = reads

    def ask(self, asked: Question) -> Any:
        self._reads.note(question(kinds.LIBRARY, *asked))
        answer = self._reads.library_answers[asked] = self._libraries.ask(asked)
        return answer

    def read(self, family: str, path: str) -> bytes | None:
        self.ask(("stamp", family, path))
        return self._libraries.read(family, path)

    def noted(self, facts: FileFacts) -> FileFacts:
        self.ask(("stamp", LANGUAGES[facts.language].family, facts.path))
        return facts


class _Languages(Mapping[str, str]):
    def __init__(self, languages: Mapping[str, str], note: Note) -> None:
        self._languages = languages
        self._note = note

    def get(self, path: str, default: Any = None) -> Any:
        self._note(question(kinds.FILE, path))
        return self._languages.get(path, default)

    def __contains__(self, path: Any) -> bool:
        return self.get(path) is not None

    def __getitem__(self, path: str) -> str:
        self._note(question(kinds.FILE, path))
        return self._languages[path]

    def __iter__(self) -> Iterator[str]:
        self._note(question(kinds.ALL_SOURCES))
        return iter(self._languages)

    def __len__(self) -> int:
        self._note(question(kinds.ALL_SOURCES))
        return len(self._languages)

    def items(self) -> Any:
        self._note(question(kinds.ALL_SOURCES))
        return self._languages.items()


class _Configs(Collection[str]):
    def __init__(self, paths: Collection[str], note: Note) -> None:
        self._paths = paths
        self._note = note

    def __contains__(self, path: Any) -> bool:
        self._note(question(kinds.CONFIG, path))
        return path in self._paths

    def __iter__(self) -> Iterator[str]:
        self._note(question(kinds.ALL_CONFIGS))
        return iter(self._paths)

    def __len__(self) -> int:
        self._note(question(kinds.ALL_CONFIGS))
        return len(self._paths)


class _PathsWithKey(Sequence[str]):
    """To whoever asks only whether there is any, or stops at the first, a later file makes no difference."""

    __slots__ = ("_all", "_first", "_note", "_paths")

    def __init__(self, key: str, paths: Sequence[str], note: Note) -> None:
        self._paths = paths
        self._note = note
        self._first = question(kinds.FIRST_WITH_KEY, key)
        self._all = question(kinds.ALL_WITH_KEY, key)

    def __bool__(self) -> bool:
        self._note(self._first)
        return bool(self._paths)

    def __iter__(self) -> Iterator[str]:
        if self:
            yield self._paths[0]
            yield from self[1:]

    def __len__(self) -> int:
        self._note(self._all)
        return len(self._paths)

    def __getitem__(self, index: Any) -> Any:
        self._note(self._all)
        return self._paths[index]

    def __contains__(self, path: Any) -> bool:
        self._note(self._all)
        return path in self._paths


def definition_questions(facts: FileFacts) -> list[int]:
    """For each definition, by the names down to it. So namesakes in one scope share a question, as lambdas do."""
    questions: list[int] = []
    for d in facts.definitions:
        name, after = (d.name, questions[d.parent]) if questions else (facts.path, 0)
        questions.append(crc32((kinds.DEFINITION + name).encode("utf-8", "surrogatepass"), after))
    return questions


def shared_name(definition: Definition) -> Iterable[str]:
    """The selector that `FileFacts.shared_scopes` amounts to."""
    return () if definition.shared is None else (definition.shared,)


class WatchedFacts(FileFacts):
    """Takes over the definitions of `unwatched`. What has no narrower question here counts as the whole file."""

    __slots__ = ("_entries", "_imports", "_reads", "_whole", "existence", "tag", "unwatched")

    def __init__(self, facts: FileFacts, reads: Reads) -> None:
        self.unwatched = facts
        self.path, self.language, self.exports = facts.path, facts.language, facts.exports
        self.is_ours, self.is_stub = True, False
        self.tag = tag = reads.new_tag()
        self.existence = tag + question(kinds.FILE, facts.path)
        self._reads = reads
        self._whole = tag + question(kinds.WHOLE_FILE, facts.path)
        self._imports = tag + question(kinds.IMPORTS, facts.path)
        definitions, questions = facts.whole.definitions, definition_questions(facts)
        self._entries = [tag + each for each in questions]
        self.postings = _Postings(self)  # type: ignore[assignment]
        self.definitions = _Definitions(definitions, self._entries, self._whole, reads.note)
        for definition, scope in zip(definitions, self._entries, strict=True):
            definition.file = self
            if definition.names:
                definition.names = _Names(definition.names, scope, reads)  # type: ignore[assignment]

    @property
    def imports(self) -> Any:  # type: ignore[override]
        self._reads.note(self._imports)
        return self.unwatched.imports

    def named(self, name: str) -> list[Definition]:
        return self.select(own_name, name)

    def select(self, selector: Selector, word: str) -> list[Definition]:
        return self._selected(selector, word, self.unwatched.select(selector, word))

    def shared_scopes(self, namespace: str) -> list[Definition]:
        return self._selected(shared_name, namespace, self.unwatched.shared_scopes(namespace))

    def scope_at(self, at: int) -> Definition:
        return self.definitions[self.unwatched.scope_at(at).index]

    def _selected(self, selector: Selector, word: str, definitions: list[Definition]) -> list[Definition]:
        reads = self._reads
        reads.selectors.add(name := name_of(selector))
        reads.note(self.tag + question(kinds.SELECTED, self.path, name, word))
        reads.log.extend([self._entries[definition.index] for definition in definitions])
        return definitions


def _as_whole_file(field: str) -> property:
    def read(facts: WatchedFacts) -> Any:
        facts._reads.note(facts._whole)
        return getattr(facts.unwatched, field)

    return property(read)


for _field in set(FileFacts.__slots__) - {
    "definitions",
    "exports",
    "imports",
    "is_ours",
    "is_stub",
    "language",
    "path",
    "postings",
}:
    setattr(WatchedFacts, _field, _as_whole_file(_field))


def unwatched(facts: FileFacts) -> FileFacts:
    return facts.unwatched if isinstance(facts, WatchedFacts) else facts


class _Definitions(Sequence[Definition]):
    __slots__ = ("_definitions", "_entries", "_note", "_whole")

    def __init__(self, definitions: list[Definition], entries: list[int], whole: int, note: Note) -> None:
        self._definitions = definitions
        self._entries = entries
        self._whole = whole
        self._note = note

    def __getitem__(self, index: Any) -> Any:
        self._note(self._whole if type(index) is slice else self._entries[index])
        return self._definitions[index]

    def __iter__(self) -> Iterator[Definition]:
        self._note(self._whole)
        return iter(self._definitions)

    def __len__(self) -> int:
        self._note(self._whole)
        return len(self._definitions)


class _Names(Mapping[str, list[Binding]]):
    """Of one scope. A name that is missing is noted like any other."""

    __slots__ = ("_names", "_note", "_questions", "_scope")

    def __init__(self, names: dict[str, list[Binding]], scope: int, reads: Reads) -> None:
        self._names = names
        self._scope = scope
        self._note = reads.note
        self._questions = reads.bindings

    def get(self, name: str, default: Any = None) -> Any:
        self._note(self._scope ^ self._questions[name])
        return self._names.get(name, default)

    def __contains__(self, name: Any) -> bool:
        return self.get(name) is not None

    def __getitem__(self, name: str) -> list[Binding]:
        self.get(name)
        return self._names[name]

    def __bool__(self) -> bool:
        return True  # whether a scope binds anything counts among its definition's own fields

    def __iter__(self) -> Iterator[str]:
        self._note(self._scope ^ question(kinds.NAMES))
        return iter(self._names)

    def __len__(self) -> int:
        self._note(self._scope ^ question(kinds.NAMES))
        return len(self._names)


class _Postings(Mapping[str, list[Any]]):
    def __init__(self, facts: WatchedFacts) -> None:
        self._facts = facts

    def __getitem__(self, key: str) -> list[Any]:
        facts = self._facts
        facts._reads.note(facts.tag + question(kinds.POSTING, facts.path, key))
        return facts.unwatched.postings[key]

    def __iter__(self) -> Iterator[str]:
        self._facts._reads.note(self._facts._whole)
        return iter(self._facts.unwatched.postings)

    def __len__(self) -> int:
        return sum(1 for _ in self)


class WatchedCompiler:
    """Implements `Compiler`. A compiler's version vouches for what it says of the files that have not been edited."""

    def __init__(self, compiler: Compiler, reads: Reads) -> None:
        self.via = compiler.via
        self._compiler = compiler
        self._note = reads.note

    def verdicts(self, file: FileFacts, positions: Sequence[int]) -> Mapping[int, Verdict | None]:
        self._note(question(kinds.WHOLE_FILE, file.path))
        return self._compiler.verdicts(file, positions)

    def sees(self, path: str, other: str) -> bool:
        self._note(question(kinds.WHOLE_FILE, path))
        self._note(question(kinds.WHOLE_FILE, other))
        return self._compiler.sees(path, other)

    def other_names(self, definition: Definition) -> Iterable[str]:
        self._note(question(kinds.ANYTHING))
        return self._compiler.other_names(definition)

    def relatives(self, anchor: Anchor, upwards: bool) -> Iterable[Anchor]:
        self._note(question(kinds.WHOLE_FILE, anchor[0]) if upwards else question(kinds.ANYTHING))
        return self._compiler.relatives(anchor, upwards)
