"""Where a symbol is defined, its source, and the definitions of a file."""

from __future__ import annotations

import os
from typing import Annotated, NamedTuple

from lodemap.errors import LodemapError, UsageError
from lodemap.files.roles import reading_order
from lodemap.files.root import project_path
from lodemap.operations.filters import path_filter
from lodemap.operations.parameters import USER_ONLY
from lodemap.operations.registry import operation
from lodemap.operations.results import DEFAULT_LIMIT, Page
from lodemap.operations.session import Session
from lodemap.operations.symbols import (
    STALE_SOURCE,
    anywhere,
    described,
    fair_shares,
    meanings_anywhere,
    source_reader,
    with_libraries,
)
from lodemap.resolve.excerpts import Symbol, line_span, shorten, source_lines
from lodemap.resolve.monikers import is_visible, moniker, owner_of, visible_definitions
from lodemap.resolve.symbols import find_symbols, paths_ending
from lodemap.syntax.facts import CLASS_KINDS, FUNCTION_KINDS, PRIVATE, VARIABLE_KINDS, Definition, FileFacts

SOURCE_LINES = 200
LONGEST_SOURCE_LINE = 500


class Definitions(NamedTuple):
    results: list[Symbol]
    total: int
    notes: list[str]
    declarations: dict[str, list[str]]  # by moniker: the `path:line` of prototypes, overloads and other parts


class Excerpt(NamedTuple):
    path: str
    line: int
    end_line: int  # of the whole definition, which may go on after `lines`
    moniker: str
    lines: list[str]


class Outline(NamedTuple):
    results: list[Symbol]
    total: int
    notes: list[str]
    depths: list[int]  # of each result: 0 at the top


@operation("def", tool="source")
def definition(
    session: Session, symbol: str, *, limit: int = DEFAULT_LIMIT, path: str | None = None, no_tests: bool = False
) -> Definitions:
    """Where a symbol is defined, with its signature and the first sentence of its doc."""
    accepts = path_filter(session.root, path, no_tests)
    session, found, origins = anywhere(session, symbol)
    kept = [group for group in found if accepts.place(group[0].file, group[0].at)]
    rows = described(session, [group[0] for group in kept[:limit]])
    others = {
        row.moniker: [f"{other.file.path}:{other.line}" for other in group[1:]]
        for row, group in zip(rows, kept, strict=False)
        if group[1:]
    }
    notes = origins if kept else [f"The filters left out all {len(found)} definitions."]
    return Definitions(rows, len(kept), notes, others)


@operation(tool="source")
def source(
    session: Session, symbol: str, *, limit: int = SOURCE_LINES, show_secrets: Annotated[bool, USER_ONLY] = False
) -> Page[Excerpt]:
    """The source of a definition or a file, with line numbers.

    Args:
        symbol: A name, a qualified suffix, a moniker, path:line, a path, or path:first-last for those lines.
        limit: The most lines to show.
        show_secrets: Show passwords, tokens and keys too.
    """
    notes: list[str] = []
    spans = _line_range(session, symbol)
    if not spans:
        session, found, notes = meanings_anywhere(session, symbol, 0)
        spans = [(group[0].file, *line_span(group[0]), moniker(group[0])) for group in found]
    read = session.snapshot.exact_source if show_secrets else source_reader(session)
    shares = fair_shares([range(first, last + 1) for _, first, last, _ in spans], limit)
    excerpts = []
    for (facts, first, last, name), share in zip(spans, shares, strict=True):
        lines = source_lines(facts, read(facts.path), first, first + len(share) - 1)
        excerpts.append(Excerpt(facts.path, first, last, name, [shorten(line, LONGEST_SOURCE_LINE) for line in lines]))
    if any(read(excerpt.path) is None for excerpt in excerpts):
        notes.append(STALE_SOURCE)
    return Page(excerpts, len(excerpts), notes)


def _line_range(session: Session, text: str) -> list[tuple[FileFacts, int, int, str]]:
    path, _, lines = text.rpartition(":")
    first, _, last = lines.partition("-")
    if not (first.isdecimal() and last.isdecimal() and len(lines) < 20):
        return []
    if not 0 < int(first) <= int(last):
        raise UsageError(f"{lines} is not a range of lines. Lines count from 1.")
    spans = []
    files = [*map(session.snapshot.facts, paths_ending(session.snapshot, path))]
    for facts in files or with_libraries(session).files_at(path):
        length = line_span(facts.definitions[0])[1]
        if int(first) > length:
            raise LodemapError(f"{facts.path} ends at line {length}.")
        spans.append((facts, int(first), min(int(last), length), facts.path))
    return spans


@operation(tool="source")
def outline(
    session: Session,
    target: str,
    *,
    no_private: bool = False,
    limit: int = DEFAULT_LIMIT,
    path: str | None = None,
    no_tests: bool = False,
) -> Outline:
    """The definitions of a file, a folder or a class, as a tree of signatures. A limit drops the deepest first.

    Args:
        target: A file, a folder, a glob or a symbol.
        no_private: Leave out what is private, by keyword or by convention.
    """
    snapshot = session.snapshot
    accepts_code = path_filter(session.root, path, no_tests)
    origins: list[str] = []
    is_installed = os.path.isabs(target) and with_libraries(session).symbols(target)
    accepts = path_filter(session.root, None if is_installed else target, no_tests)
    paths = [] if is_installed else sorted(filter(accepts, snapshot.languages), key=reading_order)
    if not is_installed and (paths or not project_path(session.root, target)):
        roots = [snapshot.facts(file).definitions[0] for file in paths if accepts_code(file)]
        entries = [entry for root in roots for entry in _tree(root)]
    else:
        roots, entries = [], []
        found = find_symbols(snapshot, target)
        if not found:
            session, found, origins = anywhere(session, target)
        for group in found:
            roots += group
            entries += [entry for declaration in group for entry in _tree(declaration)]
            entries += [(member, 1) for member in _added_elsewhere(session, group)]
            if group[0].file.is_library and not group[0].index:
                entries += [(each, 0) for each in with_libraries(session).passed_on_by(group[0])]
    entries = [entry for entry in entries if accepts_code.place(entry[0].file, entry[0].at)]
    if no_private:
        entries = [entry for entry in entries if not _is_private(entry[0], roots)]
    by_weight = sorted(range(len(entries)), key=lambda i: (entries[i][1], entries[i][0].kind in VARIABLE_KINDS))
    shown = [entries[i] for i in sorted(by_weight[:limit])]
    notes = origins + [f"{root.file.path} {root.file.problem}." for root in roots[:limit] if root.file.problem]
    rows = described(session, [definition for definition, _ in shown])
    return Outline(rows, len(entries), notes, [depth for _, depth in shown])


def _is_private(member: Definition | None, roots: list[Definition]) -> bool:
    """Itself or through an owner, short of what was asked about."""
    while member and member not in roots:
        if member.flags & PRIVATE:
            return True
        member = owner_of(member)
    return False


def members_of(session: Session, declarations: list[Definition]) -> list[Definition]:
    """What is written directly in a symbol or at the top of a file, and what is added to a type elsewhere."""
    written = [member for each in declarations for member, depth in _tree(each) if depth == bool(each.index)]
    return written + _added_elsewhere(session, declarations)


def _added_elsewhere(session: Session, declarations: list[Definition]) -> list[Definition]:
    if declarations[0].kind not in CLASS_KINDS:
        return []
    classes = session.resolver.classes
    members = {d for named in classes.table(classes.parts(declarations[0])[0]).values() for d in named}
    added = (d for d in members if is_visible(d) and not d.file.is_stub and owner_of(d) not in declarations)
    return sorted(added, key=lambda d: (d.file is not declarations[0].file, d.file.path, d.at))


def _tree(root: Definition) -> list[tuple[Definition, int]]:
    """The root and what it holds, in the order of the source, without the variables of functions."""
    members: dict[Definition | None, list[Definition]] = {}
    for member in sorted(visible_definitions(root.file), key=lambda d: d.at):
        owner = owner_of(member)
        if not (owner and owner.kind in FUNCTION_KINDS and member.kind in VARIABLE_KINDS):
            members.setdefault(owner, []).append(member)
    pending = [(top, 0) for top in reversed([root] if root.index else members.get(None, []))]
    entries = []
    while pending:
        current, depth = pending.pop()
        entries.append((current, depth))
        pending += [(member, depth + 1) for member in reversed(members.get(current, []))]
    return entries
