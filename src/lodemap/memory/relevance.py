"""Ranks a few hundred short texts against a question, by the same terms that search uses."""

from collections import Counter
from collections.abc import Sequence
from math import log

from lodemap.search.words import terms

# BM25's usual constants.
_SATURATION = 1.2
_LENGTH_WEIGHT = 0.75


def rank(query: str, texts: Sequence[str], least_share: float = 0.0) -> list[int]:
    """The positions of the texts that hold some of the query's terms, and at least that share of them, best first."""
    wanted = set(terms(query))
    if not wanted:  # only stop words or punctuation
        return [position for position, text in enumerate(texts) if query.strip().casefold() in text.casefold()]
    counts = [Counter(terms(text)) for text in texts]
    rarity = {term: log((len(texts) + 1) / (0.5 + sum(term in count for count in counts))) for term in wanted}
    average = sum(count.total() for count in counts) / max(1, len(counts))
    scores = {}
    for position, count in enumerate(counts):
        shared = sorted(wanted & count.keys())
        if shared and len(shared) >= least_share * len(wanted):
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * count.total() / average)
            scores[position] = sum(rarity[term] * count[term] / (count[term] + damping) for term in shared)
    return sorted(scores, key=lambda position: -scores[position])
