"""Follows links from the code that a report points at, since a fault often lies one call further on."""

from __future__ import annotations

from collections import defaultdict
from heapq import nlargest
from typing import TYPE_CHECKING, Final, NamedTuple

from lodemap.files.roles import SOURCE, TEST
from lodemap.resolve.monikers import is_visible
from lodemap.resolve.sites import SURE
from lodemap.search.candidates import Candidate, likelihoods
from lodemap.search.records import FUNCTION_BITS
from lodemap.search.signals import Values, add_weighted
from lodemap.syntax.facts import CLASS_KINDS, NAMESPACE_KINDS, Definition

if TYPE_CHECKING:
    from lodemap.resolve.links import Linker

# For each signal that links give: the signals that make a chunk a starting point, and how many such are followed.
_STARTS: Final = {
    "used by traceback": (("deep in traceback",), 2),
    "used by named": (("named with owner", "named in title", "named in prose", "named in code"), 3),
    "used by message": (("message",), 1),
}
_BEST_FOLLOWED: Final = 3
_WEAKEST_START: Final = 0.3
_LONGEST_FOLLOWED: Final = 400  # lines


class _Start(NamedTuple):
    strength: float
    path: str
    definition: int


def used_definitions(linker: Linker, candidates: list[Candidate]) -> dict[str, dict[Definition, float]]:
    """For each signal, what its starting points surely use. The more one of them uses, the less each target gets."""
    used: dict[str, dict[Definition, float]] = defaultdict(dict)
    targets: dict[tuple[str, int], list[Definition]] = {}
    for signal, starts in _starts(candidates).items():
        for strength, path, index in starts:
            if (path, index) not in targets:
                targets[path, index] = _targets(linker, path, index)
            share = min(1.0, strength) / (1 + len(targets[path, index]) / 8) ** 0.5
            for target in targets[path, index]:
                used[signal][target] = min(1.0, used[signal].get(target, 0.0) + share)
    return used


def _strengths(candidate: Candidate, causes: tuple[str, ...]) -> Values:
    strengths: Values = {}
    for cause in causes:
        add_weighted(strengths, candidate.of_chunks.get(cause, {}), 0.4 if cause == "named in code" else 1.0)
    return strengths


def _starts(candidates: list[Candidate]) -> dict[str, list[_Start]]:
    found: dict[str, list[_Start]] = defaultdict(list)
    for rank, candidate in enumerate(candidates):
        file, record = candidate.file, candidate.record
        strengths: dict[str, Values] = defaultdict(dict)
        guesses = likelihoods(candidate)
        if file.category == SOURCE:
            add_weighted(strengths["used by best"], guesses, 1 / (1 + rank / 10))
        for signal, (causes, _) in _STARTS.items():
            if file.category != TEST or signal == "used by traceback":
                strengths[signal] = _strengths(candidate, causes)
        for signal, values in strengths.items():
            found[signal] += (
                _Start(value + guesses.get(at, 0.0) / 100, file.path, record.definitions[at])
                for at, value in values.items()
                if value >= _WEAKEST_START and (record.own_kinds[at] & FUNCTION_BITS or signal == "used by message")
            )
    counts = {signal: most for signal, (_, most) in _STARTS.items()}
    counts |= {"used by best": _BEST_FOLLOWED}
    return {signal: nlargest(counts[signal], starts) for signal, starts in found.items()}


def _targets(linker: Linker, path: str, index: int) -> list[Definition]:
    sources = linker.resolver.sources
    if path not in sources.languages:
        return []
    facts = sources.facts(path)
    start = facts.definitions[index]
    if facts.line_of(start.end) - facts.line_of(start.start) > _LONGEST_FOLLOWED:
        return []
    targets = (link.target for link in linker.within(start) if link.score >= SURE and link.role != "import")
    return [
        target
        for target in dict.fromkeys(targets)
        if target and is_visible(target) and not target.file.is_stub and start not in target.outwards()
    ]


def add_uses(candidate: Candidate, used: dict[str, dict[Definition, float]]) -> None:
    file, record, own, signals, chunks = candidate
    for signal, targets in used.items():
        for target, value in targets.items():
            if target.file.path == file.path and record.chunk_at(target.line) is not None:
                own[signal] = max(value, own.get(signal, 0.0))
                if target.kind not in CLASS_KINDS | NAMESPACE_KINDS:
                    pieces = [at for at, definition in enumerate(record.definitions) if definition == target.index]
                    signals.setdefault(signal, {}).update(dict.fromkeys(pieces, value))
                    chunks.update(pieces)
