"""Makes random edits that may break other code. Each keeps every line's number, and changes one declaration alone."""

import random
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lodemap.files.roles import is_production
from lodemap.indexing.snapshot import Snapshot
from lodemap.resolve.monikers import visible_definitions
from lodemap.syntax.facts import ABSTRACT, CLASS_KINDS, FUNCTION_KINDS, Definition

NEW_MEMBER = "SeededMember"

Replacement = tuple[int, int, bytes]  # a start, an end, and the new bytes


class Edit(NamedTuple):
    kind: str
    path: str
    names: frozenset[str]  # of which a compiler's message about it has one
    own_lines: range  # errors here are about a lost parameter, and are no sites
    source: bytes


def rename(d: Definition, source: bytes) -> Replacement | None:
    return d.at, d.at + len(d.name), d.name.encode() + b"X9"


def delete(d: Definition, source: bytes) -> Replacement | None:
    if d.kind not in FUNCTION_KINDS:
        return None
    start = source.rfind(b"\n", 0, d.start) + 1
    if not re.fullmatch(rb"\s*(export )?", source[start : d.start]):
        return None
    stand_in = source[start : d.start] + b"pass" if d.file.language == "python" else b""
    return (
        start,
        d.end + (source[d.end : d.end + 1] in (b";", b",")),
        stand_in + b"\n" * source.count(b"\n", d.start, d.end),
    )


def first_parameter(d: Definition, source: bytes) -> int | None:
    opening = re.compile(rb"\w+(?:<[^()]*>|\[[^()]*\])?\((?:\s*(?:self|cls)\b,?)?").match(source, d.at)
    return opening.end() if opening and d.kind in FUNCTION_KINDS else None


def add_parameter(d: Definition, source: bytes) -> Replacement | None:
    if (at := first_parameter(d, source)) is None:
        return None
    comma = b", " * (source[at - 1 : at] not in b"(,")
    parameter = {"go": b"seeded bool", "python": b"seeded: bool"}.get(d.file.language, b"seeded: boolean")
    return at, at, comma + parameter + b", "


def drop_parameter(d: Definition, source: bytes) -> Replacement | None:
    at = first_parameter(d, source)
    simple = at and re.compile(rb"[ ]*\w+(?::? [\w.*| \[\]]+)?(?:,|(?=\)))").match(source, at)
    return (at, simple.end(), b"") if simple and simple[0].count(b"[") == simple[0].count(b"]") else None


def rename_parameter(d: Definition, source: bytes) -> Replacement | None:
    if d.file.language != "python" or d.kind not in FUNCTION_KINDS or not d.parameters:
        return None
    last = re.compile(rb"[(,]\s*%b\b" % d.parameters[-1][0].encode()).search(source, d.at, d.body)
    return last and (last.end(), last.end(), b"_x9")


def unexport(d: Definition, source: bytes) -> Replacement | None:
    start = source.rfind(b"\n", 0, d.at) + 1
    is_exported = source.startswith(b"export ", start) and b"default" not in source[start : d.at]
    return (start, start + len(b"export "), b"") if is_exported and not d.parent else None


def add_abstract_member(d: Definition, source: bytes) -> Replacement | None:
    """In Python it takes the place of a blank line before an abstract method."""
    if d.file.language == "python":
        line = source.rfind(b"\n", 0, d.start)
        mark = re.compile(rb"@((?:abc\.)?abstractmethod)").search(source, d.start, d.at)
        if not (mark and d.flags & ABSTRACT and source[line - 2 : line] == b"\n\n"):
            return None
        indent = source[line + 1 : d.start]
        return line - 1, line, b"%b@%b\n%bdef %b(self): ..." % (indent, mark[1], indent, NEW_MEMBER.encode())
    if d.kind != "interface" or (brace := source.find(b"{\n", d.at, d.end)) < 0:
        return None
    return brace + 1, brace + 1, NEW_MEMBER.encode() + (b"()" if d.file.language == "go" else b"(): void;")


KINDS: tuple[Callable[[Definition, bytes], Replacement | None], ...] = (
    rename,
    delete,
    add_parameter,
    drop_parameter,
    rename_parameter,
    unexport,
    add_abstract_member,
)


def random_edits(snapshot: Snapshot, languages: tuple[str, ...], seed: int) -> Iterator[Edit]:
    """The kinds take turns, until each has run out of declarations."""
    paths = [path for path, language in snapshot.languages.items() if language in languages and is_production(path)]
    definitions = [
        d
        for path in paths
        for d in visible_definitions(snapshot.facts(path))
        if d.name.isidentifier() and (not d.parent or d.file.definitions[d.parent].kind in CLASS_KINDS)
    ]
    sources = {path: snapshot.exact_source(path) or b"" for path in paths}
    chance = random.Random(seed)
    streams = [_edits_of(kind, chance.sample(definitions, len(definitions)), sources) for kind in KINDS]
    while turn := [edit for stream in streams if (edit := next(stream, None))]:
        yield from turn


def _edits_of(
    kind: Callable[[Definition, bytes], Replacement | None], definitions: list[Definition], sources: dict[str, bytes]
) -> Iterator[Edit]:
    for d in definitions:
        source = sources[d.file.path]
        if source.startswith(d.name.encode(), d.at) and (replacement := kind(d, source)):
            start, end, text = replacement
            names = {NEW_MEMBER} if kind is add_abstract_member else {d.name}
            names |= {d.outer.name} if d.kind == "constructor" and d.outer else set()
            loses_local = kind in (drop_parameter, rename_parameter)
            lines = range(d.line, d.file.line_of(d.end) + 1) if loses_local else range(0)
            yield Edit(kind.__name__, d.file.path, frozenset(names), lines, source[:start] + text + source[end:])
