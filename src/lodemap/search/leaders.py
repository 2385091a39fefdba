"""Lets chunks gain from their ties to a report's best ones, since a fix often lies beside the code that matches.

The ties are by name, so they also cross the calls that only run time can resolve, such as those of a plugin's hooks.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from heapq import nlargest
from math import exp
from typing import Final, NamedTuple

from lodemap.search.candidates import Candidate
from lodemap.search.chunk_words import occurrences
from lodemap.search.chunks import without_comments
from lodemap.search.database import File, SearchDatabase
from lodemap.search.records import CLASS_BITS, FUNCTION_BITS, LOW_BITS
from lodemap.search.signals import Values, add_weighted
from lodemap.search.words import terms_of_name, tokens_in

_MOST_LEADERS: Final = 8


class Leader(NamedTuple):
    chance: float  # that it is the answer
    candidate: Candidate
    at: int

    @property
    def name(self) -> str:
        return self.candidate.record.names[self.at]

    @property
    def kind(self) -> int:
        return self.candidate.record.own_kinds[self.at]


def leaders_among(candidates: list[Candidate], scores: list[Values]) -> list[Leader]:
    """`scores` has the logarithm of the odds of each candidate's chunks."""
    rows = [(score, number, at) for number, values in enumerate(scores) for at, score in values.items()]
    best = nlargest(_MOST_LEADERS, rows)
    total = sum(exp(score - best[0][0]) for score, _, _ in rows)
    return [Leader(exp(score - best[0][0]) / total, candidates[number], at) for score, number, at in best]


def add_ties(
    candidates: list[Candidate], leaders: list[Leader], database: SearchDatabase, read: Callable[[File], bytes | None]
) -> None:
    """Adds the signals, and the chunks that only a tie leads to."""
    short_names = [[name.rpartition(".")[2] for name in candidate.record.names] for candidate in candidates]
    namesakes = Counter(name for names in short_names for name in set(names))
    mentioned = _mentioned_names(leaders, read)
    users = _users(candidates, leaders, database)
    for candidate, names, using in zip(candidates, short_names, users, strict=True):
        record = candidate.record
        classes = {each.name: each.chance for each in leaders if each.candidate is candidate and each.kind & CLASS_BITS}
        ties = {
            "mentioned by a leader": {
                at: mentioned[name] / namesakes[name] ** 0.5
                for at, name in enumerate(names)
                if name in mentioned and not record.own_kinds[at] & CLASS_BITS
            },
            "mentions a leader": using,
            "beside a leader": {
                each.at + step: each.chance for each in leaders[::-1] if each.candidate is candidate for step in (-1, 1)
            },
            "member of a leader": {
                at: classes[owner]
                for at, name in enumerate(record.names if classes else ())
                if (owner := name.rpartition(".")[0]) in classes
            },
        }
        for signal, values in ties.items():
            candidate.of_chunks[signal] = {at: value**0.5 for at, value in values.items()}
        candidate.chunks.update(ties["mentioned by a leader"])


def _mentioned_names(leaders: list[Leader], read: Callable[[File], bytes | None]) -> dict[str, float]:
    """The names in the leaders' code, each with the sum of their chances."""
    lines = {file: (read(file) or b"").split(b"\n") for file in {leader.candidate.file for leader in leaders}}
    mentioned: dict[str, float] = {}
    for leader in leaders:
        file, record = leader.candidate.file, leader.candidate.record
        code = without_comments(b"\n".join(lines[file][record.firsts[leader.at] - 1 : record.lasts[leader.at]]))
        names = {token.decode(errors="replace") for token in tokens_in(code)} - {leader.name.rpartition(".")[2]}
        for name in names:
            mentioned[name] = mentioned.get(name, 0.0) + leader.chance
    return mentioned


def _users(candidates: list[Candidate], leaders: list[Leader], database: SearchDatabase) -> list[Values]:
    """For each candidate, the chunks that have the name of a leading function, as its callers and namesakes do."""
    users: list[Values] = [{} for _ in candidates]
    for leader in leaders:
        name = terms_of_name(leader.name.rpartition(".")[2])
        holders = database.postings(name[-1]) if name and leader.kind & FUNCTION_BITS else {}
        found = [
            {
                at: 1.0
                for at in occurrences(record, chr(holders[file.id] >> LOW_BITS))
                if file is not leader.candidate.file or record.names[at] != leader.name
            }
            if file.id in holders
            else {}
            for file, record, *_ in candidates
        ]
        share = leader.chance / max(1, sum(map(len, found))) ** 0.5
        for total, chunks in zip(users, found, strict=True):
            add_weighted(total, chunks, share)
    return users
