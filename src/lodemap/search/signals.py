"""The signals that rank a hit, and their weights. A score is a plain weighted sum, less the file's handicap."""

from collections.abc import Sequence
from operator import mul
from typing import Final, NamedTuple, Protocol

from lodemap.files.roles import DOC, EXAMPLE, GENERATED, SOURCE, TEST, VENDORED
from lodemap.search.categories import CONFIG, DATA, HEADER
from lodemap.search.query import Query


class FileSignals(NamedTuple):
    """Each lies between 0 and about 1."""

    words: float  # BM25 of the whole file, against the best
    rare_words: float  # the share of the question that it holds, with rare words counting most
    file_name: float  # the share of its name that the question holds
    whole_name: float  # whether that is all of it
    path: float  # the share of the question that its path holds
    defines: float  # the symbols that the question names
    size: float
    meaning: float  # of its three nearest chunks


class ChunkSignals(NamedTuple):
    words: float  # BM25, against the best
    coverage: float  # how much of the question it holds, against the best
    pairs: float  # neighbouring words of the question that are neighbours here too
    name: float  # how far its name and the question say the same
    size: float
    acts: float  # whether it is a function, when the question is how or where something is done
    meaning: float


class Meaning(Protocol):
    """Likeness to the question, where 0 is that of a typical chunk and 1 the best."""

    best_by_file: dict[int, float]

    def of_chunks(self, id: int) -> Sequence[float]: ...


FILE_WEIGHTS: Final = FileSignals(1.9, 1.3, 0.9, 1.0, 1.1, 0.3, 1.8, 0.6)
CHUNK_WEIGHTS: Final = ChunkSignals(3.0, 1.4, 0.5, 2.5, 3.6, 2.8, 0.5)
MENTION_WEIGHT: Final = 0.8  # for a file whose name occurs in the best file
FIELD_WEIGHTS: Final = (4.0, 2.0, 1.0)  # of a term in a chunk's name, owner and text

# Chosen, not fitted: the questions that set the weights all have production code as their answer.
HANDICAPS: Final = {
    SOURCE: 0.0, HEADER: 3.0, CONFIG: 3.0, DOC: 5.0, GENERATED: 5.0, EXAMPLE: 6.0, TEST: 6.0, VENDORED: 6.0, DATA: 6.5,
}  # fmt: skip
_MENTIONED_HANDICAP: Final = 0.5
_REQUESTED_BONUS: Final = 6.0


def handicaps_for(query: Query) -> dict[str, float]:
    handicaps = HANDICAPS | dict.fromkeys(query.mentioned, _MENTIONED_HANDICAP)
    if query.requested:
        handicaps[query.requested] = -_REQUESTED_BONUS
    return handicaps


def weighted(weights: Sequence[float], signals: Sequence[float]) -> float:
    total: float = sum(map(mul, weights, signals))
    return total
