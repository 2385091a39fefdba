"""Stacks modules so that as much dependency as possible points down."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Final

from lodemap.graph.digraphs import cyclic_groups, reaches, successors_in
from lodemap.orient.modules import Module

Weights = Mapping[tuple[str, str], int]  # references from the first to the second

_SLIGHT: Final = 0.1  # of all the references that a module makes, unless it is most of those that the other gets


def between_modules(modules: Sequence[Module], between_files: Weights) -> Counter[tuple[str, str]]:
    home = {path: module.path for module in modules for path in module.files}
    weights: Counter[tuple[str, str]] = Counter()
    for (user, used), weight in between_files.items():
        if user in home and used in home and home[user] != home[used]:
            weights[home[user], home[used]] += weight
    return weights


def layers_of(weights: Weights) -> dict[str, int]:
    """From 1 at the top. Each module stands just above the highest that it rests on."""
    knot = {name: number for number, group in enumerate(cycles_in(weights)) for name in group}
    spent: Counter[str] = Counter()
    received: Counter[str] = Counter()
    for (user, used), weight in weights.items():
        spent[user] += weight
        received[used] += weight
    lead = {(user, used): weight - weights.get((used, user), 0) for (user, used), weight in weights.items()}
    # Within a cycle the most lopsided dependencies decide, and a slight one may stay inside a layer.
    rests_on: dict[str, dict[str, int]] = {name: {} for pair in weights for name in pair}  # by how many layers
    for user, used in sorted(weights, key=lambda pair: (-lead[pair], pair)):
        if knot.get(user, -1) != knot.get(used):
            rests_on[user][used] = 1
        elif not reaches(rests_on, used, user):
            rests_on[user][used] = int(lead[user, used] >= min(_SLIGHT * spent[user], received[used] / 2))
    height: dict[str, int] = {}
    for user in TopologicalSorter(rests_on).static_order():
        height[user] = max((height[used] + rise for used, rise in rests_on[user].items()), default=0)
    top = max(height.values(), default=0)
    return {name: 1 + top - level for name, level in height.items()}


def cycles_in(weights: Weights) -> list[set[str]]:
    """The groups in which each module reaches all the others."""
    return cyclic_groups(successors_in(weights))
