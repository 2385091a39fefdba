"""The symbols that a git diff touches, who depends on them, and the tests to run."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from lodemap.errors import UsageError
from lodemap.files.reading import digest
from lodemap.files.roles import is_test, reading_order
from lodemap.files.secrets import hide_secrets
from lodemap.graph.diff import MODIFIED, RENAMED, Change, Pair, compare
from lodemap.graph.history import versions_since
from lodemap.operations.filters import path_filter
from lodemap.operations.follow.check import Broken, broken_by
from lodemap.operations.follow.impact import Dependent, dependent_rows
from lodemap.operations.follow.mentions import Coverage, Mention, mentions_of_changes
from lodemap.operations.graphs import graph_of
from lodemap.operations.orient.recalling import recalled
from lodemap.operations.registry import operation
from lodemap.operations.results import DEFAULT_LIMIT
from lodemap.operations.session import Session
from lodemap.resolve.excerpts import decode, line_of_name, signature, some
from lodemap.resolve.monikers import moniker, owner_of, qualified_name
from lodemap.syntax.facts import FUNCTION_KINDS, Definition, FileFacts

_FILES_NAMED = 5


class Changed(NamedTuple):
    path: str
    line: int  # of a deleted symbol, where it was
    name: str  # qualified; empty for a file, or the code at its top
    kind: str
    change: str  # added, modified, deleted or renamed
    moniker: str
    was: str  # the moniker that a renamed or moved symbol had
    signatures: list[str]  # the old and the new, if they differ
    is_untested: bool  # a function that no test is known to reach


class Changes(NamedTuple):
    results: list[Changed]
    total: int
    notes: list[str]
    dependents: list[Dependent]
    dependents_total: int
    tests: list[str]
    tests_total: int
    only_tests: bool
    mentions: list[Mention]
    coverage: Coverage | None
    ways: dict[str, list[str]]  # for each of the tests, the names on its shortest way to a change
    commands: list[str]  # that run the listed tests
    broken: list[Broken]
    broken_total: int


@operation(tool="changes")
def changes(
    session: Session,
    ref: str = "HEAD",
    *,
    tests: bool = False,
    runner: str | None = None,
    depth: int = 2,
    limit: int = DEFAULT_LIMIT,
    path: str | None = None,
    no_tests: bool = False,
) -> Changes:
    """The symbols that differ from a git commit, what they broke, their dependents, and the tests to run.

    Args:
        ref: Compare the working tree with the last commit that it shares with this one. By default, uncommitted work.
        tests: Print only the paths of the test files, all of them, nearest first.
        runner: Only the tests of this runner, such as pytest.
        depth: How many steps of dependents to list. Tests are chosen at any depth.
        path: Only changes under this folder or matching this glob.
    """
    snapshot = session.snapshot
    accepts = path_filter(session.root, path, no_tests)
    pairs, unread = versions_since(snapshot, ref, accepts, session.settings.get("workers"))
    versions = [[side and (side.facts.path, digest(side.source)) for side in pair] for pair in pairs]
    rows, users, ways = recalled(
        session, ("changes", versions, depth, no_tests), lambda _: _follow(session, pairs, depth, no_tests)
    )
    chosen, commands = _run_by(session, list(ways), runner, limit) if runner or not tests else (list(ways), [])
    notes = []
    if unread:
        notes.append(f"Not analysed, so tests that need them are not listed: {some(unread, _FILES_NAMED)}")
    if unwalked := sum(not ways[path] for path in chosen):
        notes.append(
            f"The change reaches so much of the project that it was not followed to the end. The last {unwalked:,} "
            "test files are all the others, and may not run it."
        )
    if tests:
        for note in notes:
            session.notice(note)
        return Changes([], 0, notes, [], 0, chosen, len(chosen), True, [], None, {}, [], [], 0)
    if not rows:
        notes.append(f"No symbol differs from {ref}.")
    broken, unchecked = recalled(session, ("check", versions), lambda _: broken_by(session, pairs))
    mentioned = mentions_of_changes(session, rows, limit, path_filter(session.root, None, no_tests))
    shown = {path: ways[path] for path in chosen[:limit]}
    listed = (rows[:limit], len(rows), notes + unchecked, users[:limit], len(users), list(shown), len(chosen), False)
    return Changes(*listed, *mentioned, shown, commands, broken[:limit], len(broken))


def _run_by(session: Session, tests: list[str], runner: str | None, limit: int) -> tuple[list[str], list[str]]:
    """The tests of one runner or of all, and the commands for as many as are shown."""
    from lodemap.files.tree import Tree
    from lodemap.manifests.runners import RUNNERS, runs_of

    if runner is not None and runner not in RUNNERS:
        raise UsageError(f"{runner!r} is no known runner. Choose from: {', '.join(RUNNERS)}.")
    snapshot = session.snapshot
    tree = Tree(snapshot.all_files, lambda path: decode(snapshot.source(path) or b""))
    if runner:
        tests = [path for path in tests if any(run.runner == runner for run in runs_of(tree, [path]))]
    return tests, [run.command for run in runs_of(tree, tests[:limit])]


def _follow(
    session: Session, pairs: list[Pair], depth: int, no_tests: bool
) -> tuple[list[Changed], list[Dependent], dict[str, list[str]]]:
    from lodemap.graph.lost import former_users
    from lodemap.graph.reach import dependents
    from lodemap.graph.selection import tests_reaching

    snapshot, graph = session.snapshot, graph_of(session)
    found = compare(pairs)
    touched = [graph.node(change.new) for change in found if change.new is not None]
    lost = [c.old for c in found if c.old is not None and (c.new is None or moniker(c.old) != moniker(c.new))]
    left = list(former_users(graph, snapshot, [old.facts for old, _ in pairs if old], lost))
    selection = tests_reaching(graph, snapshot, [*touched, *(step.edge.source for step in left)])
    steps = dependents(graph, touched, depth)
    steps |= {step.edge.source: step for step in reversed(left) if step.edge.source not in touched}
    users = dependent_rows(steps.values(), path_filter(session.root, None, no_tests))
    untested = {graph.definition(node) for node in selection.untested if not is_test(node.path)}
    sources = {side.facts: hide_secrets(side.facts.path, side.source) for pair in pairs for side in pair if side}
    rows = sorted(_rows(found, sources, untested), key=lambda row: (reading_order(row.path), row.line, row.moniker))
    return rows, users, {test.path: list(test.way) for test in selection.tests}


def _rows(found: list[Change], sources: dict[FileFacts, bytes], untested: set[Definition]) -> Iterator[Changed]:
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
        is_function = definition.kind in FUNCTION_KINDS
        both = [signature(each, sources[each.file]) for each in (change.old, change.new) if each and is_function]
        signatures = both if change.what == MODIFIED and len(set(both)) == 2 else []
        is_untested = is_function and definition in untested
        yield Changed(*place, name, definition.kind, change.what, moniker(definition), was, signatures, is_untested)
