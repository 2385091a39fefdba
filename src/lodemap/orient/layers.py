"""Stacks modules so that as much dependency as possible points down."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

import networkx as nx

from lodemap.orient.modules import Module

Weights = Mapping[tuple[str, str], int]  # references from the first to the second


def between_modules(modules: Sequence[Module], between_files: Weights) -> Counter[tuple[str, str]]:
    home = {path: module.path for module in modules for path in module.files}
    weights: Counter[tuple[str, str]] = Counter()
    for (user, used), weight in between_files.items():
        if user in home and used in home and home[user] != home[used]:
            weights[home[user], home[used]] += weight
    return weights


def downward(weights: Weights) -> nx.DiGraph[str]:
    """The dependencies that fit one order. The most lopsided are taken first; one that closes a cycle is left out."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    for user, used in sorted(weights, key=lambda pair: (weights.get((pair[1], pair[0]), 0) - weights[pair], pair)):
        graph.add_nodes_from((user, used))
        if not nx.has_path(graph, used, user):
            graph.add_edge(user, used)
    return graph


def layers_of(graph: nx.DiGraph[str]) -> list[list[str]]:
    """From the top down. Each module stands just above the highest that it depends on."""
    return [sorted(layer) for layer in nx.topological_generations(graph.reverse(copy=False))][::-1]
