"""Widens search hits by resolved calls: what ties them together, and which tests use them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Final

from lodemap.files.roles import is_named_as_test, is_test
from lodemap.graph.uses import calls_from
from lodemap.resolve.excerpts import line_span
from lodemap.resolve.links import Linker
from lodemap.resolve.monikers import enclosing, is_visible
from lodemap.resolve.sites import SURE, call_sites, read_sites
from lodemap.search.records import path_terms
from lodemap.search.words import terms
from lodemap.syntax.facts import FUNCTION_KINDS, Definition

_LEADERS: Final = 3  # hits whose callees may join for their name alone
_TEST_FILES_READ: Final = 12  # for one definition


def callees(linker: Linker, definition: Definition) -> list[Definition]:
    """The project's definitions that a function surely calls, in order of first call. A class's methods are not it."""
    if definition.kind not in FUNCTION_KINDS:
        return []
    targets = (link.target for link in calls_from(linker, [definition]).links)
    return [t for t in dict.fromkeys(targets) if t and t is not definition and is_visible(t) and not t.file.is_stub]


def joiners(calls: dict[Definition, list[Definition]], asked: Collection[str]) -> list[Definition]:
    """Callees that belong with the hits, given best first: several hits call them, or the task names them."""
    votes: Counter[Definition] = Counter()
    for rank, targets in enumerate(calls.values()):
        for target in targets:
            votes[target] += 1 + (rank < _LEADERS and any(term in asked for term in terms(target.name)))
    return [t for t, count in votes.most_common() if count > 1 and t not in calls and not _is_one_line(t)]


def _is_one_line(definition: Definition) -> bool:
    """Such as a getter, which everything calls and which explains nothing."""
    first, last = line_span(definition)
    return first == last


def _test_around(definition: Definition) -> Definition:
    """What is declared inside a test function is a part of that test."""
    functions = [scope for scope in definition.outwards() if scope.kind in FUNCTION_KINDS and is_visible(scope)]
    return functions[-1] if functions else definition


def tests_of(linker: Linker, definition: Definition, asked: Collection[str]) -> list[Definition]:
    """Test functions that surely use a definition under its own name, those named most like it and the task first."""
    sources = linker.resolver.sources
    telling = {*asked, *terms(definition.name), *path_terms(definition.file.path)[1]}

    def unlikeness(words: Sequence[str]) -> int:
        return -len(telling.intersection(words))

    paths = [path for path in sources.files_with(definition.name) if path in sources.languages and is_test(path)]
    paths.sort(key=lambda path: (not is_named_as_test(path), unlikeness(terms(path))))
    wanted = linker.site_finder.same_symbol(definition)
    users: dict[Definition, None] = {}
    for facts in map(sources.facts, paths[:_TEST_FILES_READ]):
        for link in linker.link(call_sites(facts, definition.name) + read_sites(facts, definition.name), facts):
            if link.target in wanted and link.score >= SURE:
                users[_test_around(enclosing(facts, link.at))] = None
    users.pop(definition, None)

    def order(user: Definition) -> tuple[bool, bool, int]:
        """Fixtures and helpers come after tests."""
        return not is_named_as_test(user.file.path), not user.index, unlikeness(terms(f"{user.file.path} {user.name}"))

    return sorted(users, key=order)
