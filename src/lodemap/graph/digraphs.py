"""Cycles and shortest ways in a plain directed graph of names."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping

Successors = Mapping[str, Collection[str]]  # a name that leads nowhere needs no entry


def successors_in(edges: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    successors: dict[str, list[str]] = {}
    for source, target in edges:
        successors.setdefault(source, []).append(target)
    return successors


def cyclic_groups(successors: Successors) -> list[set[str]]:
    """The groups of two or more in which each name reaches all the others, by Kosaraju's algorithm."""
    predecessors = successors_in((target, source) for source, targets in successors.items() for target in targets)
    visited: set[str] = set()
    finished = [name for start in successors for name in _depth_first(successors, start, visited)]
    grouped: set[str] = set()
    groups = [set(_depth_first(predecessors, start, grouped)) for start in reversed(finished)]
    return [group for group in groups if len(group) > 1]


def reaches(successors: Successors, start: str, goal: str) -> bool:
    return goal in _depth_first(successors, start, set())


def shortest_cycle(successors: Successors, start: str, most_hops: int) -> list[str] | None:
    """A shortest way from `start` back to it, with `start` at both ends. Earlier successors win ties."""
    came_from: dict[str, str] = {}
    frontier = [start]
    for _ in range(most_hops):
        level = []
        for name in frontier:
            for successor in successors.get(name, ()):
                if successor not in came_from:
                    came_from[successor] = name
                    level.append(successor)
        if start in came_from:
            way = [start, came_from[start]]
            while way[-1] != start:
                way.append(came_from[way[-1]])
            return way[::-1]
        if not level:
            break
        frontier = level
    return None


def _depth_first(successors: Successors, start: str, visited: set[str]) -> Iterator[str]:
    """The names not yet visited that `start` reaches, each after its own successors."""
    if start in visited:
        return
    visited.add(start)
    stack = [(start, iter(successors.get(start, ())))]
    while stack:
        for successor in stack[-1][1]:
            if successor not in visited:
                visited.add(successor)
                stack.append((successor, iter(successors.get(successor, ()))))
                break
        else:
            yield stack.pop()[0]
