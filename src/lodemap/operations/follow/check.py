"""The sites that a change has broken."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from lodemap.files.roles import reading_order
from lodemap.operations.filters import path_filter
from lodemap.operations.registry import operation
from lodemap.operations.results import DEFAULT_LIMIT
from lodemap.operations.session import Session
from lodemap.resolve.excerpts import line_text, signature, some

if TYPE_CHECKING:
    from lodemap.checking.comparison import Breakage, Comparison
    from lodemap.graph.diff import Pair

_FILES_NAMED = 5
_DOUBTS_NAMED = 10
_SITES_BEFORE_OTHER_CAUSES = 5


class Broken(NamedTuple):
    path: str
    line: int
    column: int
    text: str
    why: str
    was: str  # the signature of what it meant
    now: str  # the signature of what has taken its place


class Checked(NamedTuple):
    results: list[Broken]
    total: int
    notes: list[str]
    failed: bool


@operation(tool="changes")
def check(
    session: Session, ref: str = "HEAD", *, limit: int = DEFAULT_LIMIT, path: str | None = None, no_tests: bool = False
) -> Checked:
    """Sites that edits have provably broken: a name is gone, a call does not fit, an implementation lacks a member.

    It needs no build, reports nothing that was wrong before, and exits with 1 if there is any.

    Args:
        ref: Compare the working tree with the last commit that it shares with this one. By default, uncommitted work.
    """
    from lodemap.graph.history import versions_since

    pairs, _ = versions_since(session.snapshot, ref, lambda _: True, session.settings.get("workers"))
    found, notes = broken_by(comparison_of(session, pairs))
    accepts = path_filter(session.root, path, no_tests)
    rows = [row for row in found if accepts(row.path)]
    return Checked(rows[:limit], len(rows), notes, bool(rows))


def comparison_of(session: Session, pairs: list[Pair]) -> Comparison:
    from lodemap.checking.comparison import Comparison

    return Comparison(session.snapshot, session.linker, pairs)


def broken_by(change: Comparison) -> tuple[list[Broken], list[str]]:
    """The rows, and notes on what could not be checked."""
    from lodemap.checking.abstract import implementations_that_lack_a_member
    from lodemap.checking.gone import sites_of_what_is_gone
    from lodemap.checking.literals import literals_that_lack_a_member
    from lodemap.checking.misfits import calls_that_no_longer_fit
    from lodemap.checking.routes import requests_for_lost_routes

    checks = (
        sites_of_what_is_gone,
        calls_that_no_longer_fit,
        implementations_that_lack_a_member,
        literals_that_lack_a_member,
        requests_for_lost_routes,
    )
    found = [each for find in checks for each in find(change)]
    rows = {(row.path, row.line, row.why): row for row in (_row(change, each) for each in found if each.is_proven)}
    unread = some(change.unreadable, _FILES_NAMED)
    notes = [f"Not checked, for new syntax errors: {unread}"] if unread else []
    notes += _notes_on_doubts([each for each in found if not each.is_proven])
    counts: dict[str, Iterator[int]] = defaultdict(count)
    in_order = sorted(rows.values(), key=lambda row: (reading_order(row.path), row.line, row.column))
    # A cause with many sites must not push the others past a limit.
    return sorted(in_order, key=lambda row: next(counts[row.why]) >= _SITES_BEFORE_OTHER_CAUSES), notes


def _notes_on_doubts(doubts: list[Breakage]) -> list[str]:
    places: dict[str, dict[str, None]] = defaultdict(dict)
    for each in sorted(doubts, key=lambda each: (reading_order(each.file.path), each.at)):
        places[each.why][f"{each.file.path}:{each.file.line_of(each.at)}"] = None
    notes = [
        f"{why}. Unless a library's base class has it, that breaks {some(list(lines), _FILES_NAMED)}"
        for why, lines in places.items()
    ]
    more = len(notes) - _DOUBTS_NAMED
    return notes[:_DOUBTS_NAMED] + [f"The same holds for {more} more."] * (more > 0)


def _row(change: Comparison, breakage: Breakage) -> Broken:
    from lodemap.files.secrets import hide_secrets

    file, at, why, was, now, _ = breakage
    read = change.snapshot.source
    earlier = change.earlier.get(was.file.path) if was else None
    return Broken(
        file.path,
        file.line_of(at),
        file.column_of(at),
        line_text(file, read(file.path), at),
        why,
        signature(was, hide_secrets(was.file.path, earlier.source)) if was and was.index and earlier else "",
        signature(now, read(now.file.path)) if now and now.index else "",
    )
