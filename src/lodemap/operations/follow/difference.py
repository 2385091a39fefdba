"""The difference between a commit and the working tree, as symbols and nodes of the graph."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from posixpath import basename
from typing import TYPE_CHECKING, Final

from lodemap.catalogue import is_code
from lodemap.files.reading import digest
from lodemap.files.roles import is_test
from lodemap.graph.diff import Change, Pair, compare
from lodemap.operations.filters import path_filter
from lodemap.operations.follow.changed import Changed, by_importance, changed_files, changed_symbols
from lodemap.operations.follow.check import comparison_of
from lodemap.operations.follow.impact import Dependent, dependent_rows
from lodemap.operations.follow.mentions import texts_of
from lodemap.operations.graphs import graph_of
from lodemap.operations.orient.recalling import recalled
from lodemap.operations.session import Session
from lodemap.resolve.monikers import enclosing, moniker

if TYPE_CHECKING:
    from lodemap.checking.comparison import Comparison
    from lodemap.graph.model import Node
    from lodemap.graph.reach import Step
    from lodemap.graph.selection import Selection
    from lodemap.orient.stored import Answer, Reader

_MOST_FILES_SOUGHT: Final = 50  # that are not source, by their names


class Difference:
    """What a difference reaches. Each part is worked out when it is first needed."""

    def __init__(self, session: Session, pairs: list[Pair], unread: dict[str, str]) -> None:
        self._session, self._pairs, self._unread = session, pairs, unread
        self._versions = [[side and (side.facts.path, digest(side.source)) for side in pair] for pair in pairs]
        self.paths = {side.facts.path for pair in pairs for side in pair if side}.union(unread)

    def recalled(self, question: object, make: Callable[[Reader], Answer]) -> Answer:
        return recalled(self._session, ("changes", question, self._versions, self._unread), make)

    @cached_property
    def comparison(self) -> Comparison:
        return comparison_of(self._session, self._pairs)

    @cached_property
    def _changes(self) -> list[Change]:
        return compare(self._pairs)

    @cached_property
    def _touched(self) -> list[Node]:
        return [graph_of(self._session).node(change.new) for change in self._changes if change.new is not None]

    @cached_property
    def _former_uses(self) -> list[Step]:
        from lodemap.graph.lost import former_users

        lost = [c.old for c in self._changes if c.old and (c.new is None or moniker(c.old) != moniker(c.new))]
        earlier = [old.facts for old, _ in self._pairs if old]
        return list(former_users(graph_of(self._session), self._session.snapshot, earlier, lost))

    @cached_property
    def roots(self) -> list[Node]:
        """What changed, what used something that is gone, and what names a changed file that is not source."""
        return [*self._touched, *(step.edge.source for step in self._former_uses), *self._naming_unread()]

    def _naming_unread(self) -> Iterator[Node]:
        snapshot = self._session.snapshot
        for name in list(dict.fromkeys(map(basename, self._unread)))[:_MOST_FILES_SOUGHT]:
            word = max(re.findall(r"\w+", name.rpartition(".")[0]), key=len, default="")
            quoted = re.compile(rb"""["'`/]%b["'`]""" % re.escape(name.encode(errors="replace")))
            for path, text in texts_of(self._session).holding(word, snapshot.languages.__contains__) if word else ():
                for found in quoted.finditer(text) if is_code(path) else ():
                    yield graph_of(self._session).node(enclosing(snapshot.facts(path), found.start()))

    @cached_property
    def selection(self) -> Selection:
        from lodemap.graph.selection import tests_reaching

        return tests_reaching(graph_of(self._session), self._session.snapshot, self.roots)

    def symbols(self, read: Reader, depth: int, no_tests: bool) -> tuple[list[Changed], list[Dependent]]:
        """The changes, and their dependents."""
        from lodemap.graph.reach import dependents

        session, graph = self._session, graph_of(self._session)
        steps = dependents(graph, self._touched, depth)
        steps |= {
            step.edge.source: step for step in reversed(self._former_uses) if step.edge.source not in self._touched
        }
        users = dependent_rows(steps.values(), path_filter(session.root, None, no_tests))
        untested = {graph.definition(node) for node in self.selection.untested if not is_test(node.path)}
        rows = [*changed_symbols(session, read, self._pairs, self._changes, untested), *changed_files(self._unread)]
        return by_importance(rows, Counter(user.on for user in users if user.depth == 1)), users
