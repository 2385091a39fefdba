"""Helpers for the lists of sibling nodes that Dart's grammar gives in place of nested ones."""

from __future__ import annotations

from collections.abc import Container, Iterable

from tree_sitter import Node


def children_of(node: Node) -> list[Node]:
    """With punctuation and keywords, but without comments."""
    return [child for child in node.children if not child.is_extra or child.is_error]


def by_kind(nodes: Iterable[Node]) -> dict[str, Node]:
    return {node.type: node for node in nodes}


def cut_at(nodes: list[Node], kinds: Container[str]) -> tuple[list[Node], Node | None, list[Node]]:
    """What stands before the first node of one of these kinds, that node, and what follows it."""
    for place, node in enumerate(nodes):
        if node.type in kinds:
            return nodes[:place], node, nodes[place + 1 :]
    return nodes, None, []


def split_at(nodes: Iterable[Node], kinds: Container[str]) -> list[list[Node]]:
    """The runs between the nodes of these kinds, without empty ones."""
    runs: list[list[Node]] = [[]]
    for node in nodes:
        if node.type in kinds:
            runs.append([])
        else:
            runs[-1].append(node)
    return [run for run in runs if run]


def flattened(node: Node, kinds: Container[str]) -> list[Node]:
    """A node's children, with the last one opened for as long as it is of one of these kinds.

    The grammar nests a row of operators to the right, whatever their precedence.
    """
    nodes = children_of(node)
    while nodes and nodes[-1].type in kinds:
        nodes += children_of(nodes.pop())
    return nodes
