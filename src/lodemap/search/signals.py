"""What a signal is. A hit's score is the weighted sum of its file's signals and its own, less the file's handicap."""

from collections.abc import Mapping, Sequence
from typing import Final, Protocol

from lodemap.files.roles import DOC, EXAMPLE, GENERATED, SOURCE, TEST, VENDORED
from lodemap.search.categories import CONFIG, DATA, HEADER
from lodemap.search.query import Query

# A signal's values by file id, or by the position of a chunk in its file. They lie between 0, which is left out, and
# about 1. The weights have the same names.
Values = dict[int, float]
Signals = dict[str, Values]

# What a hit says of itself when the signal is strong, with the most telling first.
REASONS: Final = {
    "in traceback": "in the traceback",
    "named line": "at a line that is named",
    "whole message": "has this message",
    "named with owner": "named",
    "named in title": "named",
    "named in prose": "named",
    "quoted code": "has the quoted code",
    "used by traceback": "called from the traceback",
    "used by named": "called by a named function",
    "serves request": "serves this URL",
    "shows message": "shows the page with this text",
    "shows translation": "shows this text",
    "used by message": "used where the message is",
    "named in code": "used in the example",
    "named path": "in a named file",
}
# Given only where there is no other.
LESSER_REASONS: Final = {
    "used by best": "called by a good match",
    "mentioned by a leader": "named in a good match",
    "similar commits": "changed by similar commits",
}


class Meaning(Protocol):
    """Likeness to the question, where 0 is that of a typical chunk and 1 the best."""

    best_by_file: dict[int, float]

    def of_chunks(self, id: int) -> Sequence[float]: ...


# Chosen, not fitted: the questions that set the weights all have production code as their answer.
HANDICAPS: Final = {
    SOURCE: 0.0, HEADER: 3.0, CONFIG: 3.0, DOC: 5.0, GENERATED: 5.0, EXAMPLE: 6.0, TEST: 6.0, VENDORED: 6.0, DATA: 6.5,
}  # fmt: skip
_MENTIONED_HANDICAP: Final = 0.5
_REQUESTED_BONUS: Final = 6.0
# A report's prose is much like the docs, and its example much like a test, though the fix is in neither.
_GROWTH_IN_A_REPORT: Final = 0.5


def handicaps_for(query: Query) -> dict[str, float]:
    handicaps = {name: handicap * (1 + _GROWTH_IN_A_REPORT * query.length) for name, handicap in HANDICAPS.items()}
    handicaps |= dict.fromkeys(query.mentioned, _MENTIONED_HANDICAP)
    if query.requested:
        handicaps[query.requested] = -_REQUESTED_BONUS
    return handicaps


def weights_for(query: Query, fitted: Mapping[str, tuple[float, float]]) -> dict[str, float]:
    """Between each signal's weight in a question and its weight in a whole report."""
    return {name: short + (long - short) * query.length for name, (short, long) in fitted.items()}


def add_weighted(total: Values, values: Mapping[int, float], weight: float) -> None:
    for key, value in values.items():
        total[key] = total.get(key, 0.0) + weight * value


def raise_to(values: Values, key: int, value: float) -> None:
    if value > values.get(key, 0.0):
        values[key] = value


def against_best(values: Values) -> Values:
    best = max(values.values(), default=0.0) or 1.0
    return {key: value / best for key, value in values.items()}
