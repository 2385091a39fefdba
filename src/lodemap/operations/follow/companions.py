"""The files that usually change together with those that have changed, but have not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING, Final, NamedTuple

from lodemap.operations.session import Session

if TYPE_CHECKING:
    from lodemap.search.history import History

_NEWEST_COMMITS: Final = 20  # of each file, as habits change
_FEWEST_TOGETHER: Final = 4
_LEAST_SHARE: Final = 0.7


class Companion(NamedTuple):
    path: str
    changes_with: str  # a file that has changed
    together: int  # of that file's last `commits`, those that changed this one too
    commits: int


def companions(session: Session, changed: Collection[str]) -> list[Companion]:
    """The most faithful first."""
    from lodemap.search.database import Damaged, SearchDatabase
    from lodemap.search.history import HistoryReader

    database = session.keep(SearchDatabase, lambda: SearchDatabase(session.index.folder))
    reader = session.keep(HistoryReader, lambda: HistoryReader(database))
    for _ in range(2):  # a damaged database removes itself
        with suppress(Damaged), database.opened():
            history = reader.read(session.root)
            return left_out_of(changed, history, set(session.snapshot.all_files)) if history else []
    return []


def left_out_of(changed: Collection[str], history: History, present: Collection[str]) -> list[Companion]:
    found = []
    for path in sorted(changed):
        commits = history.commits_of(path)[:_NEWEST_COMMITS]
        for other, count in Counter(other for commit in commits for other in commit).items():
            if (
                count >= max(_FEWEST_TOGETHER, _LEAST_SHARE * len(commits))
                and other in present
                and other not in changed
            ):
                found.append(Companion(other, path, count, len(commits)))
    found.sort(key=lambda row: (-row.together / (row.commits + 1), row.path))
    best: dict[str, Companion] = {}
    for row in found:
        best.setdefault(row.path, row)
    return list(best.values())
