"""Stacks modules so that as much dependency as possible points down."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Final

import networkx as nx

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
    resting: nx.DiGraph[str] = nx.DiGraph()
    for user, used in sorted(weights, key=lambda pair: (-lead[pair], pair)):
        resting.add_nodes_from((user, used))
        if knot.get(user, -1) != knot.get(used):
            resting.add_edge(user, used, rise=1)
        elif not nx.has_path(resting, used, user):
            resting.add_edge(user, used, rise=lead[user, used] >= min(_SLIGHT * spent[user], received[used] / 2))
    height: dict[str, int] = {}
    for user in reversed(list(nx.topological_sort(resting))):
        height[user] = max((height[used] + edge["rise"] for used, edge in resting[user].items()), default=0)
    top = max(height.values(), default=0)
    return {name: 1 + top - level for name, level in height.items()}


def cycles_in(weights: Weights) -> list[set[str]]:
    """The groups in which each module reaches all the others."""
    return [group for group in nx.strongly_connected_components(nx.DiGraph(list(weights))) if len(group) > 1]
