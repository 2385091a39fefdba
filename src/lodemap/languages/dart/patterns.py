"""Lowers Dart's patterns, which test a value and declare variables for its pieces."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from tree_sitter import Node

from lodemap.languages.dart.chains import value_of
from lodemap.languages.dart.forms import MATCHED, TYPE_ARGUMENT
from lodemap.languages.dart.nodes import children_of, cut_at, split_at
from lodemap.languages.dart.promotion import AND, OR, declare_local
from lodemap.languages.dart.types import type_among, type_arguments
from lodemap.syntax.expressions import INSTANCE, MEMBER, PROTOCOL, SPECIAL, UNKNOWN, Expr
from lodemap.syntax.lowering import child_of, parts_of

if TYPE_CHECKING:
    from lodemap.languages.dart.syntax import Dart

_WRAPPING: Final = frozenset({"null_check_pattern", "null_assert_pattern", "cast_pattern"})


class Matching:
    """In a declaration a bare name is a new variable, which exists from `start`. Elsewhere it is a constant."""

    def __init__(self, walk: Dart, start: int, declares: bool = False) -> None:
        self.walk, self.start, self.declares = walk, start, declares

    def match(self, pattern: list[Node], value: Expr) -> Expr | None:
        """Gives the type that the value has if it matches, where the pattern names one."""
        pattern = [node for node in pattern if node.is_named]
        if len(alternatives := split_at(pattern, OR)) > 1:
            for alternative in alternatives:
                self.match(alternative, value)
            return None
        proved = None
        for part in split_at(pattern, AND):
            proved = self._match_one(part, (SPECIAL, MATCHED, (proved, value)) if proved else value) or proved
        return proved

    def _match_one(self, pattern: list[Node], value: Expr) -> Expr | None:
        walk, node = self.walk, pattern[0]
        parts = children_of(node)
        match node.type:
            case "variable_pattern":
                declared = type_among(walk, parts)
                declare_local(walk, parts[-1], (INSTANCE, declared) if declared else value, self.start)
                return declared
            case "constant_pattern" if self.declares or walk.text(node) == "_":
                declare_local(walk, node, value, self.start)
            case "object_pattern":
                named, _, fields = cut_at(parts, ("(",))
                declared = type_among(walk, named) or UNKNOWN
                self._match_fields(fields[:-1], (SPECIAL, MATCHED, (declared, value)), True)
                return declared
            case "record_pattern":
                self._match_fields(parts[1:-1], value, False)
            case "cast_pattern":
                inner, _, target = cut_at(parts, ("as",))
                declared = type_among(walk, target) or UNKNOWN
                self.match(inner, (INSTANCE, declared))
                return declared
            case "null_check_pattern" | "null_assert_pattern":
                return self.match(parts, value)
            case "list_pattern" | "map_pattern":
                self._match_contents(node, value)
            case _:
                walk.expect(value_of(walk, parts if node.type == "constant_pattern" else pattern), value)
        return None

    def _match_fields(self, nodes: list[Node], whole: Expr, are_getters: bool) -> None:
        position = 0
        for field in split_at(nodes, (",",)):
            label, colon, pattern = cut_at(field, (":",))
            name = label[0] if colon and label else _variable_in(pattern)
            if name is None:
                position += 1
                self.match(pattern or label, (MEMBER, f"${position}", field[0].start_byte, whole))
            else:
                member = (MEMBER, self.walk.text(name), name.start_byte, whole)
                self.match(pattern, self.walk.use(member) if are_getters else member)

    def _match_contents(self, node: Node, whole: Expr) -> None:
        walk = self.walk
        declared = type_arguments(walk, child_of(node, "type_arguments"))
        _, _, inside = cut_at(children_of(node), ("[", "{"))
        for element in split_at(inside[:-1], (",",)):
            key, colon, pattern = cut_at(element, (":",))
            if element[0].type == "rest_pattern":
                self.match(parts_of(element[0]), whole)
            elif colon:
                value_of(walk, key)
                self.match(pattern, (INSTANCE, declared[-1]) if declared else (SPECIAL, TYPE_ARGUMENT, (whole, 1)))
            else:
                self.match(element, (INSTANCE, declared[-1]) if declared else (PROTOCOL, "for", whole))


def _variable_in(pattern: list[Node]) -> Node | None:
    """In `:final name`, the variable also names the field."""
    node = next((each for each in pattern if each.is_named), None)
    while node is not None and node.type in _WRAPPING:
        node = node.named_child(0)
    return node and child_of(node, "identifier")
