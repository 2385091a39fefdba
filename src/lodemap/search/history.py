"""What the repository's commits say: which files they changed, and in what words."""

from __future__ import annotations

import os
from array import array
from collections import defaultdict
from collections.abc import Mapping
from heapq import nlargest
from math import log
from typing import Final, NamedTuple

from lodemap.files.git import GitError, git
from lodemap.search.database import Damaged, SearchDatabase
from lodemap.search.words import terms_in
from lodemap.store.sealing import seal, unseal

_MOST_COMMITS: Final = 6000  # the newest
_MOST_FILES: Final = 20  # a commit that changes more is a sweep, which says little about any of them
_MESSAGE_BYTES: Final = 300
_SIMILAR_COMMITS: Final = 30
_RECENT_COMMITS: Final = 10  # a change this many commits ago counts half
_USUAL_MESSAGE: Final = 15  # terms

ByPath = dict[str, float]


class History(NamedTuple):
    """Commits are numbered from the newest."""

    ids: list[str]
    messages: list[str]  # the terms of each, with spaces between
    paths: list[str]  # that each changed, with NUL between
    by_term: dict[str, bytes]  # the numbers of the commits, as an array
    by_path: dict[str, bytes]

    def changed_by_similar(self, weights: Mapping[str, float]) -> ByPath:
        """The files of the commits whose messages are most like some terms."""
        scores: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            commits = _numbers(self.by_term.get(term, b""))
            worth = weight * log((len(self.ids) + 1) / (len(commits) + 0.5))
            for commit in commits:
                scores[commit] += worth
        for commit in scores:
            scores[commit] /= 1 + self.messages[commit].count(" ") / (2 * _USUAL_MESSAGE)
        best = nlargest(_SIMILAR_COMMITS, scores.items(), key=lambda item: item[1])
        return self._files_of({commit: (score / best[0][1]) ** 3 for commit, score in best})

    def changed_with(self, standings: ByPath) -> ByPath:
        """The other files of the commits that changed these."""
        found: ByPath = defaultdict(float)
        for path, standing in standings.items():
            commits = _numbers(self.by_path.get(path, b""))
            for other, value in self._files_of(dict.fromkeys(commits, standing / (len(commits) + 2))).items():
                found[other] += value * (other != path)
        return found

    def commits_of(self, path: str) -> list[list[str]]:
        """The files of each commit that changed this one, newest first."""
        return [self.paths[commit].split("\0") for commit in _numbers(self.by_path.get(path, b""))]

    def _files_of(self, commits: Mapping[int, float]) -> ByPath:
        found: ByPath = defaultdict(float)
        for commit, value in commits.items():
            paths = self.paths[commit].split("\0")
            for path in paths:
                found[path] += value / len(paths) ** 0.5
        return found

    def recency(self, path: str) -> float:
        commits = _numbers(self.by_path.get(path, b""))
        return 1 / (1 + commits[0] / _RECENT_COMMITS) if commits else 0.0


class HistoryReader:
    """Keeps the history of the checked-out commit in the search index, and asks git only for commits that are new."""

    def __init__(self, database: SearchDatabase) -> None:
        self._database = database
        self._head = ""
        self._history = _indexed({})

    def read(self, root: str) -> History | None:
        """None without git or without commits."""
        try:
            head = git(root, "rev-parse", "--verify", "--quiet", "HEAD").decode().strip()
            if head != self._head:
                self._load()
            if head != self._head:
                self._extend(root, head)
        except GitError:
            return None
        return self._history

    def _load(self) -> None:
        if row := self._database.execute("SELECT head, commits FROM history").fetchone():
            try:
                self._head, self._history = row[0], History(*unseal(row[1]))
            except (TypeError, ValueError) as error:
                raise Damaged(error) from error

    def _extend(self, root: str, head: str) -> None:
        ids = git(root, "rev-list", "--no-merges", f"--max-count={_MOST_COMMITS}", head, "--").decode().split()
        old = self._history
        known = dict(zip(old.ids, zip(old.messages, old.paths, strict=True), strict=True))
        if missing := [id for id in ids if id not in known]:
            known |= _read_commits(root, missing)
        self._head, self._history = head, _indexed({id: known.get(id, ("", "")) for id in ids})
        self._database.execute("INSERT OR REPLACE INTO history VALUES (1, ?, ?)", head, seal(tuple(self._history)))
        self._database.commit()


def _read_commits(root: str, ids: list[str]) -> dict[str, tuple[str, str]]:
    """Each commit's terms and paths. Without renames, git needs no file's contents, so a blobless clone will do."""
    options = ("--no-walk", "--stdin", "--name-only", "--no-renames", "--relative", "-z", "--format=%x00%H %B")
    output = git(root, "log", *options, "--encoding=UTF-8", stdin="\n".join(ids).encode())
    commits = {}
    for entry in output[1:].removesuffix(b"\0").split(b"\0\0"):
        heading, _, paths = entry.partition(b"\0")
        id, _, message = heading.partition(b" ")
        if len(paths) > 0 and paths.count(b"\0") < _MOST_FILES:
            message_terms = " ".join(dict.fromkeys(terms_in(message[:_MESSAGE_BYTES])))
            commits[id.decode()] = message_terms, os.fsdecode(paths.removeprefix(b"\n"))
    return commits


def _indexed(commits: dict[str, tuple[str, str]]) -> History:
    by_term: dict[str, array[int]] = defaultdict(lambda: array("H"))
    by_path: dict[str, array[int]] = defaultdict(lambda: array("H"))
    for number, (message, paths) in enumerate(commits.values()):
        for term in message.split():
            by_term[term].append(number)
        for path in paths.split("\0") if paths else ():
            by_path[path].append(number)
    return History(
        list(commits),
        [message for message, _ in commits.values()],
        [paths for _, paths in commits.values()],
        {term: numbers.tobytes() for term, numbers in by_term.items()},
        {path: numbers.tobytes() for path, numbers in by_path.items()},
    )


def _numbers(stored: bytes) -> array[int]:
    return array("H", stored)
