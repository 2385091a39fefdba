"""A project before and after a change, and what a check finds in it."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from lodemap.frameworks import loading
from lodemap.graph.diff import MODIFIED, Pair, compare
from lodemap.graph.earlier import Earlier
from lodemap.resolve.links import Linker
from lodemap.resolve.monikers import qualified_name
from lodemap.resolve.resolver import Resolver
from lodemap.syntax.facts import Definition, FileFacts

if TYPE_CHECKING:
    from lodemap.indexing.snapshot import Snapshot


class Breakage(NamedTuple):
    file: FileFacts
    at: int
    why: str
    was: Definition | None  # what the site meant
    now: Definition | None  # what has taken its place
    is_proven: bool = True  # False where a library's base class may supply what is gone


class Comparison:
    """Both linkers go by proof alone: a guess is no ground for an alarm."""

    def __init__(self, snapshot: Snapshot, linker: Linker, pairs: list[Pair]) -> None:
        # What a parser loses in a half-written file has not been deleted.
        self.unreadable = [
            new.facts.path for old, new in pairs if new and new.facts.problem and not (old and old.facts.problem)
        ]
        self.pairs = [pair for pair in pairs if not (pair[1] and pair[1].facts.path in self.unreadable)]
        self.changes = compare(self.pairs)
        self.without_namesake = {d for c in self.changes if c.what != MODIFIED for d in (c.old, c.new) if d and d.index}
        self.snapshot = snapshot
        self.earlier = {old.facts.path: old for old, _ in self.pairs if old}
        self._moved = {old.facts.path: new.facts.path for old, new in self.pairs if old and new}
        added = {new.facts.path for _, new in self.pairs if new} - self.earlier.keys()
        facts = {path: version.facts for path, version in self.earlier.items()}
        self.before = Linker(Resolver(Earlier(snapshot, facts, added), loading), infers=False)
        self.after = linker.first_pass()

    def file_now(self, path: str) -> FileFacts | None:
        """What has become of a file of the earlier project."""
        path = self._moved.get(path, path)
        return self.snapshot.facts(path) if path in self.snapshot.languages and path not in self.unreadable else None

    def namesakes_now(self, definition: Definition) -> list[Definition]:
        return _namesakes(definition, self.file_now(definition.file.path))

    def namesakes_before(self, definition: Definition) -> list[Definition]:
        path = next((old for old, new in self._moved.items() if new == definition.file.path), definition.file.path)
        resolver = self.before.resolver
        return _namesakes(definition, resolver.facts(path) if path in resolver.sources.languages else None)

    def source_of(self, definition: Definition) -> bytes:
        """The text of its file, in the version that it belongs to."""
        file = definition.file
        earlier = self.earlier.get(file.path)
        return earlier.source if earlier and earlier.facts is file else self.snapshot.source(file.path) or b""

    def is_optional(self, member: Definition) -> bool:
        """As in TypeScript's `size?: number`."""
        return self.source_of(member).startswith(b"?", member.at + len(member.name.encode()))


def _namesakes(definition: Definition, file: FileFacts | None) -> list[Definition]:
    name = qualified_name(definition)
    return [each for each in file.named(definition.name) if qualified_name(each) == name] if file else []
