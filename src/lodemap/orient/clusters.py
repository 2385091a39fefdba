"""Groups of modules that are tied more closely to each other than to the rest, by the Louvain method."""

from __future__ import annotations

from collections import Counter, defaultdict

from lodemap.orient.layers import Weights

_Ties = dict[str, Counter[str]]  # symmetric; a cluster's tie to itself counts each reference inside it twice


def clusters_in(weights: Weights) -> list[set[str]]:
    """Those of two or more modules, unless one holds them all."""
    ties: _Ties = defaultdict(Counter)
    for (user, used), weight in sorted(weights.items()):
        ties[user][used] += weight
        ties[used][user] += weight
    cluster_of = {module: module for module in ties}
    while True:
        joined = _join_neighbours(ties)
        if len(set(joined.values())) == len(ties):
            break
        cluster_of = {module: joined[cluster] for module, cluster in cluster_of.items()}
        ties = _merged(ties, joined)
    members: dict[str, set[str]] = defaultdict(set)
    for module, cluster in cluster_of.items():
        members[cluster].add(module)
    return [cluster for cluster in members.values() if 1 < len(cluster) < len(cluster_of)]


def _join_neighbours(ties: _Ties) -> dict[str, str]:
    """Moves each node to the cluster where it adds most to modularity, until none moves."""
    strength = {node: neighbours.total() for node, neighbours in ties.items()}
    total = sum(strength.values())
    cluster_of = {node: node for node in ties}
    cluster_strength = dict(strength)
    settled = False
    while not settled:
        settled = True
        for node, neighbours in ties.items():
            home = cluster_of[node]
            cluster_strength[home] -= strength[node]
            pull = Counter({home: 0})  # first, so that the node stays on a tie
            for neighbour, weight in neighbours.items():
                if neighbour != node:
                    pull[cluster_of[neighbour]] += weight
            best = max(pull, key=lambda cluster: pull[cluster] * total - cluster_strength[cluster] * strength[node])
            cluster_of[node] = best
            cluster_strength[best] += strength[node]
            settled = settled and best == home
    return cluster_of


def _merged(ties: _Ties, cluster_of: dict[str, str]) -> _Ties:
    merged: _Ties = defaultdict(Counter)
    for node, neighbours in ties.items():
        for neighbour, weight in neighbours.items():
            merged[cluster_of[node]][cluster_of[neighbour]] += weight
    return merged
