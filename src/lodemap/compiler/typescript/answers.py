"""The TypeScript compiler's verdicts: asked for site by site, and stored for as long as nothing can change them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, Final

from lodemap.compiler.store import Store, new_mark, packed, text
from lodemap.compiler.typescript.installation import Installation, Unavailable
from lodemap.files.reading import digest
from lodemap.files.stamps import UNTRUSTED, stamp_at
from lodemap.indexing.snapshot import Snapshot
from lodemap.resolve.compiled import UNLISTED, Anchor, Verdict, anchors, file_anchor
from lodemap.resolve.monikers import visible_definitions
from lodemap.resolve.sites import all_sites
from lodemap.store.database import DamagedIndex
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import AT, IDENTIFIER
from lodemap.syntax.keys import DEFAULT_EXPORT, renamings

if TYPE_CHECKING:
    from lodemap.compiler.typescript.process import Process

LANGUAGES: Final = ("typescript", "tsx", "javascript")

_SCHEMA: Final = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS verdicts (path BLOB PRIMARY KEY, hash BLOB, state BLOB, verdicts BLOB);
CREATE TABLE IF NOT EXISTS shapes (path BLOB PRIMARY KEY, hash BLOB, shape BLOB);
CREATE TABLE IF NOT EXISTS scouted (path BLOB PRIMARY KEY, hash BLOB);
CREATE TABLE IF NOT EXISTS names (target BLOB, name BLOB, PRIMARY KEY (target, name)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS outside (path BLOB PRIMARY KEY, stamp INTEGER);
"""


class Service:
    """What lasts from question to question: the store and the process."""

    def __init__(self, folder: str, check_cancelled: Callable[[], None], notice: Callable[[str], None]) -> None:
        damaged = DamagedIndex("The compiler's stored answers were damaged. Ask again.")
        self.store = Store(os.path.join(folder, "typescript.db"), _SCHEMA, damaged)
        self.check_cancelled = check_cancelled
        self.notice = notice
        self.timeout = 0.0
        self.failure: tuple[int, Unavailable] | None = None  # it isn't tried again on that generation of the project
        self._process: tuple[str, Process] | None = None

    def marks(self) -> tuple[str, str]:
        """One changes with the libraries on the disk, and one with each failure, after which links are a mixture."""
        self.store.close()  # `index --force` may have replaced the file
        self.note_read()
        outside = self.store.rows("SELECT path, stamp FROM outside")
        is_touched = any(stamp == UNTRUSTED or stamp != stamp_at(text(path), follow=True) for path, stamp in outside)
        if is_touched or not self.store.mark("outside"):
            self.store.write(("DELETE FROM outside", [()]), new_mark("outside"))
        return self.store.mark("outside"), self.store.mark("failure")

    def note_read(self) -> None:
        if self._process and (stamps := self._process[1].take_read()):
            self.store.write(("INSERT OR IGNORE INTO outside VALUES (?, ?)", stamps))

    def process(self, installation: Installation, root: str, setup: str) -> Process:
        """Only source files are updated in a running process, so another `setup` takes another."""
        from lodemap.compiler.typescript.process import Process

        if self._process is None or self._process[0] != setup or not self._process[1].is_running:
            self.stop()
            self._process = setup, Process(installation, root)
        return self._process[1]

    @property
    def has_process(self) -> bool:
        return self._process is not None

    def stop(self) -> None:
        if self._process:
            self._process[1].close()
        self._process = None

    def close(self) -> None:
        self.stop()
        self.store.close()


class Typed:
    """Implements `resolve.compiled.Compiler` for one snapshot."""

    via = "typescript"

    def __init__(
        self, service: Service, snapshot: Snapshot, installation: Installation, marks: tuple[str, str]
    ) -> None:
        self.snapshot = snapshot
        self.installation = installation
        self.marks = marks
        self._service = service
        self._store = service.store
        self._last: tuple[str, dict[int, Verdict | None]] = ("", {})
        self._definitions: dict[str, dict[int, Definition]] = {}
        self._anchors: dict[Definition, Anchor] = {}
        self._has_failed = False

    @cached_property
    def hashes(self) -> dict[str, str]:
        """Of the files that it answers for."""
        snapshot = self.snapshot
        return {
            p: snapshot.content_hash(p) or "" for p, language in snapshot.languages.items() if language in LANGUAGES
        }

    @cached_property
    def _setup(self) -> str:
        configs = [(path, self.snapshot.content_hash(path)) for path in sorted(self.snapshot.configs)]
        return digest(ascii([self.installation, self.marks[0], configs]).encode())

    @cached_property
    def _state(self) -> str:
        """Covers all that a file's verdicts depend on, but for its own text."""
        rows = self._store.rows("SELECT path, hash, shape FROM shapes")
        shapes = {text(path): text(shape) for path, old, shape in rows if self.hashes.get(text(path)) == text(old)}
        new = {path: _shape(self.snapshot, path) for path in self.hashes.keys() - shapes.keys()}
        if new:
            self._store.write(("REPLACE INTO shapes VALUES (?, ?, ?)", ((p, self.hashes[p], new[p]) for p in new)))
        return digest(ascii([self._setup, sorted({**shapes, **new}.items())]).encode())

    @property
    def version(self) -> str:
        return self._state + self.marks[1]

    def warm_up(self) -> None:
        """Has the compiler read the project in the background, ahead of the first edit."""
        with suppress(Unavailable):
            for path in sorted(self.hashes, key=lambda path: (path.endswith("js"), -path.count("/")))[:1]:
                self._process().ask(self.snapshot, self.hashes, path, [])

    def complete(self, progress: Callable[[int, int], None]) -> bool:
        """Asks about every site. False if the compiler failed."""
        self._service.failure, self._has_failed = None, False
        for done, path in enumerate(self.hashes):
            progress(done, len(self.hashes))
            file = self.snapshot.facts(path)
            self.verdicts(file, list(_names_at_sites(file)))
            if self._has_failed:
                break
        progress(len(self.hashes), len(self.hashes))
        return not self._has_failed and self._is_scouted

    def verdicts(self, file: FileFacts, positions: Sequence[int]) -> Mapping[int, Verdict | None]:
        path = file.path
        if path not in self.hashes:
            return {}
        key = (path, self.hashes[path], self._state)
        if self._last[0] != path:
            query = "SELECT verdicts FROM verdicts WHERE path = ? AND hash = ? AND state = ?"
            self._last = path, self._store.verdicts(query, *key)
        known = self._last[1]
        missing = sorted({at for at in positions if at not in known})
        if missing and (new := self._ask(path, missing)):
            known.update(new)
            names = _names_at_sites(file)
            others = {(a, names[at]) for at, v in new.items() if at in names for a in _named(v) if a[1] != names[at]}
            self._store.write(
                ("REPLACE INTO verdicts VALUES (?, ?, ?, ?)", [(*key, packed(known))]),
                ("INSERT OR IGNORE INTO names VALUES (?, ?)", [(f"{a[0]}\0{a[1]}", name) for a, name in others]),
            )
        return known

    def _process(self) -> Process:
        return self._service.process(self.installation, self.snapshot.root, self._setup)

    def _ask(self, path: str, positions: list[int]) -> dict[int, Verdict | None] | None:
        service, generation = self._service, self.snapshot.generation
        if self._has_failed:
            return None
        try:
            if service.failure and service.failure[0] == generation:
                raise service.failure[1]
            process = self._process()
            asked = process.ask(self.snapshot, self.hashes, path, positions)
            reply = process.reply(asked, service.timeout, service.check_cancelled)
        except Unavailable as error:
            service.stop()
            service.failure, self._has_failed = (generation, error), True
            self._store.write(new_mark("failure"))
            service.notice(fallback_notice(error))
            return None
        service.note_read()
        verdicts = [self._verdict(each) for each in reply["verdicts"]]
        return {at: verdicts[number] for at, number in zip(positions, reply["sites"], strict=True)}

    def _verdict(self, given: Any) -> Verdict | None:
        if not isinstance(given, list):
            return given and str(given)
        found = (file_anchor(path) if at < 0 else self._anchor_at(path, at) for path, at in given)
        return tuple(filter(None, found)) or UNLISTED

    def _anchor_at(self, path: str, at: int) -> Anchor | None:
        if path not in self._definitions:
            self._definitions[path] = {d.at: d for d in visible_definitions(self.snapshot.facts(path))}
        definition = self._definitions[path].get(at)
        if definition and definition not in self._anchors:
            self._anchors.update(anchors(definition.file, definition.name))
        return self._anchors[definition] if definition else None

    def sees(self, path: str, other: str) -> bool:
        return other in self.hashes

    @cached_property
    def _is_scouted(self) -> bool:
        """Learns the new names that changed files give to things, as nobody would ask about sites with those."""
        done = {text(path): text(content) for path, content in self._store.rows("SELECT path, hash FROM scouted")}
        changed = [(path, content) for path, content in self.hashes.items() if done.get(path) != content]
        names = []
        for file in (self.snapshot.passing_facts(path) for path, _ in changed):
            renamed = renamings(file)
            verdicts = self.verdicts(file, [old[2] for _, old in renamed])
            for new, old in renamed:
                for path, name, _ in _named(verdicts.get(old[2])):  # a default export stays that under any name
                    names.append((f"{path}\0{'' if old[1] == DEFAULT_EXPORT else name}", new))
        if changed and not self._has_failed:
            self._store.write(
                ("INSERT OR IGNORE INTO names VALUES (?, ?)", names), ("REPLACE INTO scouted VALUES (?, ?)", changed)
            )
        return not self._has_failed

    def other_names(self, definition: Definition) -> Iterable[str]:
        path = definition.file.path
        if path not in self.hashes:
            return ()
        _ = self._is_scouted
        rows = self._store.rows(
            "SELECT name FROM names WHERE target IN (?, ?)", f"{path}\0{definition.name}", path + "\0"
        )
        return [text(name) for (name,) in rows]

    def relatives(self, anchor: Anchor, upwards: bool) -> Iterable[Anchor]:
        """None beyond those that follow from the bases as written."""
        return ()


def fallback_notice(error: Unavailable) -> str:
    return f"Typed answers are on, but {error}. lodemap's own resolver answers instead."


def _named(verdict: Verdict | None) -> tuple[Anchor, ...]:
    return verdict if isinstance(verdict, tuple) else ()


def _names_at_sites(file: FileFacts) -> dict[int, str]:
    return {named[AT]: named[IDENTIFIER] for _, named, _ in all_sites(file)}


def _shape(snapshot: Snapshot, path: str) -> str:
    """A hash of what other files can see of one: all but the bodies of TypeScript functions with a declared result."""
    facts, source = snapshot.passing_facts(path), snapshot.exact_source(path)
    if source is None or facts.problem or facts.language == "javascript":
        return snapshot.content_hash(path) or ""
    kept, at = [], 0
    for body, end in sorted((d.body, d.end) for d in facts.definitions if d.type and d.kind in ("function", "method")):
        if at <= body < end and source[body : body + 1] + source[end - 1 : end] == b"{}":
            kept.append(source[at:body])
            at = end
    return digest(b"{}".join([*kept, source[at:]]))
