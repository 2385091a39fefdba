"""Finds the calls that stand in a class's body and declare something for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from lodemap.frameworks.calls import position
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import CLASS_KINDS, Definition

if TYPE_CHECKING:
    from tree_sitter import Node

    from lodemap.frameworks.reading import FileReader


def class_macros(file: FileReader, calls: Iterable[Expr]) -> Iterator[tuple[Expr, Node, Definition]]:
    """Each with its node and its class. They are in no method, but may be in a block such as `included do`."""
    for call in calls:
        name = file.node_at(position(call))
        node = name and name.parent
        if node and node.type == "call" and node.child_by_field_name("receiver") is None:
            scopes = file.facts.scope_at(position(call)).outwards()
            owner = next((each for each in scopes if each.name or each.kind != "function"), None)
            if owner and owner.kind in CLASS_KINDS:
                yield call, node, owner
