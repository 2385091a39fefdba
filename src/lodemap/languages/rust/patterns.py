"""Binds the names in Rust's patterns."""

from tree_sitter import Node

from lodemap.languages.rust.types import Types
from lodemap.syntax.expressions import INDEX, INSTANCE, LITERAL, PROTOCOL, SPECIAL, Expr

_SAME_VALUE = frozenset({"reference_pattern", "ref_pattern", "mut_pattern", "or_pattern", "captured_pattern"})


class Patterns(Types):
    def bind_pattern(self, node: Node | None, value: Expr, start: int) -> None:
        """Bind what a pattern captures of a value, from `start` to the end of the current block."""
        if node is None:
            return
        kind = node.type
        if kind == "identifier":
            name = self.text(node)
            if name[:1].isupper():  # a constant or a variant
                self.name(node)
            else:
                self.local(name, value, start)
            return
        parts = [part for part in node.children if not part.is_extra and (part.is_named or part.type == "_")]
        if kind in _SAME_VALUE:
            for part in parts:
                self.bind_pattern(part, value, start)
        elif kind == "tuple_pattern":
            for position, part in _positioned(parts):
                self.bind_pattern(part, (INDEX, value, (LITERAL, "usize", position)), start)
        elif kind == "slice_pattern":
            for part in parts:
                rest = part.type == "captured_pattern"
                self.bind_pattern(part, value if rest else (PROTOCOL, "index", value), start)
        elif kind == "tuple_struct_pattern":
            shape = self.lower(parts[0])
            for position, part in _positioned(parts[1:]):
                self.bind_pattern(part, _payload(shape, value, str(position)), start)
        elif kind == "struct_pattern":
            self._bind_fields(self.lower_type(parts[0]), parts[1:], value, start)
        elif kind == "scoped_identifier":
            self.lower(node)

    def _bind_fields(self, shape: Expr, fields: list[Node], value: Expr, start: int) -> None:
        for field in fields:
            name, inner = field.child_by_field_name("name"), field.child_by_field_name("pattern")
            if name is not None:
                self.member(name, (INSTANCE, shape))
                held = _payload(shape, value, self.text(name))
                if inner is None:
                    self.local(self.text(name), held, start)
                self.bind_pattern(inner, held, start)


def _payload(shape: Expr, value: Expr, field: str) -> Expr:
    return (SPECIAL, "payload", (shape, value, (LITERAL, "str", field)))


def _positioned(parts: list[Node]) -> list[tuple[int, Node]]:
    """Each part with its position, which after a `..` counts from the end."""
    rest = next((i for i, part in enumerate(parts) if part.type == "remaining_field_pattern"), len(parts))
    return [(i if i < rest else i - len(parts), part) for i, part in enumerate(parts) if i != rest]
