"""The symbols that a git diff touches, who depends on them, and the tests to run."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from lodemap.errors import LodemapError, UsageError
from lodemap.files.git import GitError, commit_of, git, split_paths
from lodemap.files.reading import digest
from lodemap.files.roles import reading_order
from lodemap.graph.diff import MODIFIED, RENAMED, Change, Version, compare
from lodemap.graph.earlier import Earlier
from lodemap.graph.model import Edge, Node
from lodemap.graph.project import Graph
from lodemap.graph.reach import Step, dependents
from lodemap.graph.selection import tests_reaching
from lodemap.languages import language_of
from lodemap.operations.filters import path_filter
from lodemap.operations.follow.impact import Dependent, dependent_rows
from lodemap.operations.graphs import graph_of
from lodemap.operations.results import DEFAULT_LIMIT
from lodemap.operations.session import Session
from lodemap.resolve.excerpts import line_of_name
from lodemap.resolve.links import Linker
from lodemap.resolve.monikers import enclosing, moniker, name_parts, owner_of, qualified_name
from lodemap.resolve.resolver import Resolver
from lodemap.syntax.facts import FileFacts

_FILES_NAMED = 5


class Changed(NamedTuple):
    path: str
    line: int  # of a deleted symbol, where it was
    name: str  # qualified; empty for a file, or the code at its top
    kind: str
    change: str  # added, modified, deleted or renamed
    moniker: str
    was: str  # the moniker that a renamed or moved symbol had


class Changes(NamedTuple):
    results: list[Changed]
    total: int
    notes: list[str]
    dependents: list[Dependent]
    dependents_total: int
    tests: list[str]
    tests_total: int
    only_tests: bool


def changes(
    session: Session,
    ref: str = "HEAD",
    *,
    tests: bool = False,
    depth: int = 2,
    limit: int = DEFAULT_LIMIT,
    path: str | None = None,
    no_tests: bool = False,
) -> Changes:
    """The symbols that differ from a git commit, who depends on them, and the test files that can run them.

    Args:
        ref: Compare the working tree with the last commit that it shares with this one. By default, uncommitted work.
        tests: Print only the paths of the test files, all of them, for a test runner.
        depth: How many steps of dependents to list. Tests are chosen at any depth.
        path: Only changes under this folder or matching this glob.
    """
    snapshot = session.snapshot
    accepts = path_filter(session.root, path, no_tests)
    commit = _base(session.root, ref)
    pairs, unread = _versions(
        session, commit, [pair for pair in _files(session, commit) if any(map(accepts, filter(None, pair)))]
    )
    found = compare(pairs)
    graph = graph_of(session)
    touched = [graph.node(change.new) for change in found if change.new is not None]
    left = list(_uses_of_lost(session, graph, [old.facts for old, _ in pairs if old], found))
    chosen = tests_reaching(graph, snapshot, [*touched, *(step.edge.source for step in left)])
    notes = []
    if unread:
        more = f" and {len(unread) - _FILES_NAMED:,} more" * (len(unread) > _FILES_NAMED)
        notes.append(f"Not analysed, so tests that need them are not listed: {', '.join(unread[:_FILES_NAMED])}{more}")
    if tests:
        for note in notes:
            session.notice(note)
        return Changes([], 0, notes, [], 0, chosen, len(chosen), True)
    steps = dependents(graph, touched, depth)
    steps |= {step.edge.source: step for step in reversed(left) if step.edge.source not in touched}
    users = dependent_rows(steps.values(), path_filter(session.root, None, no_tests))
    rows = sorted(_rows(found), key=lambda row: (reading_order(row.path), row.line, row.moniker))
    if not rows:
        notes.append(f"No symbol differs from {ref}.")
    return Changes(rows[:limit], len(rows), notes, users[:limit], len(users), chosen[:limit], len(chosen), False)


def _base(root: str, ref: str) -> str | None:
    """None in a repository without commits."""
    start, dots, end = ref.partition("..")
    if dots and end.lstrip(".") not in ("", "HEAD"):
        raise UsageError(
            f"`changes` compares a commit with the working tree. Check out {end.lstrip('.')}, then give {start}."
        )
    try:
        head = git(root, "rev-parse", "--verify", "--quiet", "HEAD", ok=(0, 1)).decode().strip()
    except GitError as error:
        raise LodemapError(f"`changes` needs a git repository: {error}") from error
    if start in ("", "HEAD"):
        return head or None
    commit = commit_of(root, start)
    return git(root, "merge-base", commit, head, ok=(0, 1)).decode().strip() or commit if head else commit


def _files(session: Session, commit: str | None) -> Iterator[tuple[str | None, str | None]]:
    """The old and the new path of each file that may differ."""
    root, snapshot = session.root, session.snapshot
    tracked = ("--cached",) if commit is None else ()
    added = set(split_paths(git(root, "ls-files", "-z", "--others", "--exclude-standard", *tracked)))
    fields = iter(
        split_paths(git(root, "diff", "--name-status", "-z", "-M", "--relative", commit, "--")) if commit else ()
    )
    for status in fields:
        old = next(fields)
        new = next(fields) if status[0] in "RC" else old
        yield None if status[0] in "AC" else old, None if status[0] == "D" and old not in added else new
        added.discard(new)
    yield from ((None, path) for path in sorted(added.intersection(snapshot.all_files)))


def _versions(
    session: Session, commit: str | None, files: list[tuple[str | None, str | None]]
) -> tuple[list[tuple[Version | None, Version | None]], list[str]]:
    """Both versions of each source file that differs, and the paths of the other files that do."""
    snapshot = session.snapshot
    sources = _committed(session.root, commit, [old for old, _ in files if old], snapshot.size_limit)
    differing = [
        (old, new) for old, new in files if not (old and old == new and sources.get(old) == snapshot.source(old))
    ]
    earlier = _earlier_facts(session, {old: sources[old] for old, _ in differing if old in sources})
    pairs, unread = [], []
    for old, new in differing:
        source = snapshot.source(new) if new and new in snapshot.languages else None
        before = Version(earlier[old], sources[old]) if old in earlier else None
        after = Version(snapshot.facts(new), source) if new and source is not None else None
        if after or (before and not new):
            pairs.append((before, after))
        else:
            unread.append(new or old or "")
    return pairs, unread


def _committed(root: str, commit: str | None, paths: list[str], size_limit: int) -> dict[str, bytes]:
    """The bytes of those files in a commit."""
    paths = [path for path in paths if "\n" not in path]
    if not paths:
        return {}
    output = git(root, "cat-file", "--batch", stdin=os.fsencode("".join(f"{commit}:./{path}\n" for path in paths)))
    sources, at = {}, 0
    for path in paths:
        end = output.index(b"\n", at)
        *_, kind, size = output[at:end].split()
        at = end + 1
        if size.isdigit():
            if kind == b"blob" and int(size) <= size_limit:
                sources[path] = output[at : at + int(size)]
            at += int(size) + 1
    return sources


def _earlier_facts(session: Session, sources: dict[str, bytes]) -> dict[str, FileFacts]:
    snapshot = session.snapshot
    languages = {path: language.name for path in sources if (language := language_of(path))}
    found = {path: facts for path in languages if (facts := snapshot.earlier_facts(path, digest(sources[path])))}
    if missing := [path for path in languages if path not in found]:
        from lodemap.indexing.batches import cost_of, extract_all
        from lodemap.indexing.extraction import Job
        from lodemap.indexing.pool import Pool

        # In a worker, as all parsing is: an old version of a file can crash a parser too.
        jobs = [Job(path, languages[path], False, len(sources[path]), sources[path]) for path in missing]
        workers = session.settings.get("workers")
        with closing(Pool()) as pool:
            outcomes = list(extract_all(pool, session.root, snapshot.size_limit, jobs, cost_of(jobs), workers, None))
        for outcome in outcomes:
            if outcome.facts:
                found[outcome.path] = FileFacts.unpack(outcome.path, outcome.facts)
    return found


def _uses_of_lost(session: Session, graph: Graph, earlier: list[FileFacts], found: list[Change]) -> Iterator[Step]:
    """The definitions that still exist and used one that was deleted or renamed, as resolved before the change."""
    snapshot = session.snapshot
    lost = [c.old for c in found if c.old is not None and (c.new is None or moniker(c.old) != moniker(c.new))]
    if not lost:
        return
    sources = Earlier(snapshot, {facts.path: facts for facts in earlier})
    linker = Linker(Resolver(sources))
    sites = [
        (d, link.file, link.at, link.role, link.score, link.via)
        for d in lost
        if d.index
        for link in linker.references(d).links
    ]
    if files := {d.file.path: d for d in lost if not d.index}:
        for facts in map(sources.facts, snapshot.languages):
            imported = linker.imported_files(facts)
            sites += [
                (files[path], facts, imported[path], "import", 1.0, "import") for path in files if path in imported
            ]
    for target, facts, at, role, score, via in sites:
        if facts.path in snapshot.languages:
            name = ".".join(name_parts(enclosing(facts, at)))
            user = next((node for node in graph.nodes(facts.path) if node.name == name), None)
            is_current = facts is snapshot.facts(facts.path)
            if user is not None and (is_current or user.number):
                gone = Node(target.file.path, 0, 0, ".".join(name_parts(target)), target.kind, target.line, 0, 0)
                line = facts.line_of(at) if is_current else user.line
                yield Step(Edge(user, gone, role, line, score, via, False), gone, 1)


def _rows(found: list[Change]) -> Iterator[Changed]:
    """What comes or goes with the definition around it needs no row of its own."""
    whole = {(c.what, c.new or c.old) for c in found if c.what != MODIFIED}
    for change in found:
        definition = change.new or change.old
        assert definition is not None
        if (change.what, owner_of(definition)) in whole:
            continue
        was = moniker(change.old) if change.old and change.new and change.what == RENAMED else ""
        name = qualified_name(definition) if definition.index else ""
        place = (definition.file.path, line_of_name(definition))
        yield Changed(*place, name, definition.kind, change.what, moniker(definition), was)
