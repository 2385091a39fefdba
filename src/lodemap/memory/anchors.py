"""Ties a memory to a symbol, and tells what has become of that symbol's code since."""

from __future__ import annotations

from codecs import BOM_UTF8
from typing import Final

from lodemap.indexing.snapshot import Snapshot
from lodemap.memory.format import Memory
from lodemap.memory.store import fingerprint
from lodemap.resolve.declarations import definitions_named
from lodemap.resolve.monikers import declared_parts, moniker, owner_of, visible_definitions
from lodemap.syntax.facts import SHARES_CODE, Definition

CURRENT: Final = "current"
CHANGED: Final = "changed"
GONE: Final = "gone"


def code_of(snapshot: Snapshot, definition: Definition) -> str:
    """The fingerprint of its source; empty if the file no longer is what was indexed."""
    source = snapshot.exact_source(definition.file.path)
    if source is None:
        return ""
    is_shared = definition.flags & SHARES_CODE
    start, end = (definition.head, definition.body) if is_shared else (definition.start, definition.end)
    code = source[start:end] if definition.index else source
    return fingerprint(code.removeprefix(BOM_UTF8))


def subject_of(snapshot: Snapshot, memory: Memory) -> tuple[Definition | None, str]:
    """The definition that a memory is about, and the state of its code."""
    places = [(memory.about[:at], memory.about[at + 1 :]) for at, mark in enumerate(memory.about) if mark == "#"]
    places.append((memory.about, ""))
    path, tail = next((place for place in places if place[0] in snapshot.languages), places[0])
    name = _qualified(tail)
    here = []
    if path in snapshot.languages:
        facts = snapshot.facts(path)
        named = (d for d in visible_definitions(facts) if d.name in tail or d.kind == "impl")
        here = [d for d in named if _goes_by(d, name)] if tail else [facts.definitions[0]]
    # A new overload changes a moniker and a move changes its path, but neither changes the code.
    exact = [d for d in here if moniker(d) == memory.about]
    for definition in exact + here:
        if memory.code and code_of(snapshot, definition) == memory.code:
            return definition, CURRENT
    if exact or len(here) == 1:
        return (exact or here)[0], CHANGED if memory.code else ""
    moved = [d for d in definitions_named(snapshot, name.rpartition(".")[2]) if _goes_by(d, name)]
    moved = [d for d in moved if code_of(snapshot, d) == memory.code]
    return (moved[0], CURRENT) if len(moved) == 1 else (None, GONE)


def _goes_by(definition: Definition, name: str) -> bool:
    """Whether a moniker spells it so. Memories from releases before 0.3 leave out the name of an extension."""
    parts = declared_parts(definition)
    if ".".join(parts) == name:
        return True
    block = definition if definition.kind == "impl" else owner_of(definition)
    is_in_extension = block is not None and block.kind == "impl" and parts[1:2] == [block.name]
    return is_in_extension and ".".join([parts[0], *parts[2:]]) == name


def _qualified(tail: str) -> str:
    """A moniker's name without what tells overloads apart."""
    name, mark, number = tail.rpartition("~")
    name = name if mark and number.isdecimal() else tail
    return name.rpartition("(")[0] if name.endswith(")") and not name.endswith("operator()") else name
