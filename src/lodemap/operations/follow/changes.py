"""A review of a git diff: what it breaks, touches and reaches, and the tests to run."""

from __future__ import annotations

import json
from bisect import bisect_right
from collections.abc import Callable, Iterator
from math import ceil
from typing import TYPE_CHECKING, Final, NamedTuple

from lodemap.errors import UsageError
from lodemap.graph.history import versions_since
from lodemap.operations.filters import path_filter
from lodemap.operations.follow.changed import Changed
from lodemap.operations.follow.check import Broken, broken_by
from lodemap.operations.follow.companions import Companion, companions
from lodemap.operations.follow.difference import Difference
from lodemap.operations.follow.endpoints import Endpoint, endpoints
from lodemap.operations.follow.impact import Dependent
from lodemap.operations.follow.mentions import Coverage, Mention, mentions_of_changes
from lodemap.operations.registry import operation
from lodemap.operations.results import DEFAULT_LIMIT, plain
from lodemap.operations.session import Session
from lodemap.resolve.excerpts import decode, some

if TYPE_CHECKING:
    from lodemap.files.tree import Tree

_FILES_NAMED: Final = 5
_MOST_COMPANIONS: Final = 5
_TEXT_BUDGET: Final = 8000  # characters
# Under a budget, how many rows each list keeps for one changed symbol.
_SHARES: Final = {
    "broken": 2,
    "results": 1,
    "endpoints": 0.5,
    "tests": 0.5,
    "dependents": 0.3,
    "companions": 0.5,
    "mentions": 0.2,
}


class Changes(NamedTuple):
    """Each list has its most important rows first."""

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
    endpoints: list[Endpoint]
    endpoints_total: int
    companions: list[Companion]
    as_markdown: bool


@operation(tool="changes")
def changes(
    session: Session,
    ref: str = "HEAD",
    *,
    tests: bool = False,
    runner: str | None = None,
    depth: int = 2,
    markdown: bool = False,
    budget: int | None = None,
    limit: int = DEFAULT_LIMIT,
    path: str | None = None,
    no_tests: bool = False,
) -> Changes:
    """A review of what differs from a git commit: what it broke, the routes and code that it reaches, the tests to run.

    Args:
        ref: Compare the working tree with the last commit that it shares with this one. By default, uncommitted work.
        tests: Print only the paths of the test files, all of them, nearest first.
        runner: Only the tests of this runner, such as pytest.
        depth: How many steps of dependents to list. Tests and routes are found at any depth.
        markdown: Print Markdown for a pull request.
        budget: The most characters in the answer. Text has 8,000 unless a limit is given.
        path: Only changes under this folder or matching this glob.
    """
    accepts = path_filter(session.root, path, no_tests)
    pairs, unread = versions_since(session.snapshot, ref, accepts, session.settings.get("workers"))
    diff = Difference(session, pairs, unread)
    ways = diff.recalled("tests", lambda _: {test.path: list(test.way) for test in diff.selection.tests})
    chosen = _run_by(session, list(ways), runner)
    notes = list(_notes_on_tests(unread, sum(not ways[path] for path in chosen)))
    empty = Changes([], 0, notes, [], 0, [], 0, tests, [], None, {}, [], [], 0, [], 0, [], markdown)
    if tests:
        for note in notes:
            session.notice(note)
        return empty._replace(tests=chosen, tests_total=len(chosen))
    rows, users = diff.recalled(("symbols", depth, no_tests), lambda read: diff.symbols(read, depth, no_tests))
    if not rows:
        return empty._replace(notes=[f"No symbol differs from {ref}."])
    broken, unchecked = diff.recalled("check", lambda _: broken_by(diff.comparison))
    reached, unfollowed = diff.recalled("endpoints", lambda _: endpoints(session, diff.comparison, diff.roots))
    mentions, coverage = mentions_of_changes(session, rows, limit, path_filter(session.root, None, no_tests))
    whole = empty._replace(
        results=rows,
        total=len(rows),
        notes=notes + unchecked + unfollowed,
        dependents=users,
        dependents_total=len(users),
        tests=chosen,
        tests_total=len(chosen),
        mentions=mentions,
        coverage=coverage,
        ways=ways,
        broken=broken,
        broken_total=len(broken),
        endpoints=reached,
        endpoints_total=len(reached),
        companions=[row for row in companions(session, diff.paths) if accepts(row.path)][:_MOST_COMPANIONS],
    )
    if budget is None and limit == DEFAULT_LIMIT and session.listener.render:
        budget = _TEXT_BUDGET
    return _within(session, whole, limit, budget)


def _notes_on_tests(unread: dict[str, str], unwalked: int) -> Iterator[str]:
    if unread:
        yield f"Not analysed, so tests that need them may not be listed: {some(list(unread), _FILES_NAMED)}"
    if unwalked:
        yield (
            f"The change reaches so much of the project that it was not followed to the end. The last {unwalked:,} "
            "test files are all the others, and may not run it."
        )


def _tree(session: Session) -> Tree:
    from lodemap.files.tree import Tree

    snapshot = session.snapshot
    return session.memo(Tree, lambda: Tree(snapshot.all_files, lambda path: decode(snapshot.source(path) or b"")))


def _run_by(session: Session, tests: list[str], runner: str | None) -> list[str]:
    if runner is None:
        return tests
    from lodemap.manifests.runners import RUNNERS, runs_of

    if runner not in RUNNERS:
        raise UsageError(f"{runner!r} is no known runner. Choose from: {', '.join(RUNNERS)}.")
    own = {path for run in runs_of(_tree(session), tests) if run.runner == runner for path in run.paths}
    return [path for path in tests if path in own]


def _within(session: Session, whole: Changes, limit: int, budget: int | None) -> Changes:
    """The longest answer that fits, measured as it will be shown. Its totals and notes are never cut."""
    from lodemap.manifests.runners import runs_of

    tree = _tree(session)

    def cut(rows: Callable[[float], int], notes: list[str]) -> Changes:
        lists = {field: getattr(whole, field)[: min(limit, rows(share))] for field, share in _SHARES.items()}
        ways = {path: whole.ways[path] for path in lists["tests"]}
        commands = [run.command for run in runs_of(tree, ways)]
        return whole._replace(**lists, ways=ways, commands=commands, notes=whole.notes + notes)

    def cut_to(symbols: int) -> Changes:
        return cut(lambda share: ceil(symbols * share), ["Cut to the budget; a larger one shows more."])

    def size(answer: Changes) -> int:
        render = session.listener.render
        return sum(
            len(line) + 1 for line in (render(answer) if render else [json.dumps(plain(answer), ensure_ascii=False)])
        )

    answer = cut(lambda _: limit, [])
    if budget is None or size(answer) <= budget:
        return answer
    most = min(limit, max(len(getattr(whole, field)) for field in _SHARES)) / min(_SHARES.values())
    return cut_to(bisect_right(range(1, ceil(most)), budget, key=lambda symbols: size(cut_to(symbols))))
