"""Lowers PHP's names and declared types."""

from tree_sitter import Node

from lodemap.syntax.expressions import (
    BUILTIN,
    EXTERNAL,
    IMPORT,
    MEMBER,
    NAME,
    NOTHING,
    SELF_TYPE,
    TYPE_MEMBER,
    TYPE_NAME,
    UNION,
    UNKNOWN,
    Expr,
)
from lodemap.syntax.lowering import Lowering

ARRAY = (BUILTIN, "BuiltinArray")
_KEYWORD_TYPES = {
    **dict.fromkeys("array list iterable non-empty-array non-empty-list".split(), ARRAY),
    **dict.fromkeys("null void never false".split(), NOTHING),
    **dict.fromkeys("mixed object callable".split(), UNKNOWN),
    **dict.fromkeys("string int integer float bool boolean true resource scalar numeric".split(), EXTERNAL),
}


class Types(Lowering):
    type_wrappers = "optional_type named_type"
    type_handlers = {
        "name qualified_name relative_name primitive_type relative_scope bottom_type": "_named",
        "union_type intersection_type disjunctive_normal_form_type type_list": "_either",
    }

    def type_called(self, written: str, at: int) -> Expr:
        """The type with this keyword or qualified name."""
        keyword = written.lower()
        if keyword in ("self", "static", "$this"):
            return (SELF_TYPE, self.scope.index)
        if keyword in _KEYWORD_TYPES or "-" in keyword:
            return _KEYWORD_TYPES.get(keyword, EXTERNAL)
        return self.qualified(written, at, TYPE_NAME, TYPE_MEMBER)

    def qualified(self, written: str, at: int, bare: int = NAME, member: int = MEMBER) -> Expr:
        prefix, separator, name = written.rpartition("\\")
        if not separator:
            return self.use((bare, name, at, self.scope.index))
        head, *rest = prefix.split("\\")
        if head in ("", "namespace"):
            dotted = ".".join(filter(None, [self.namespace() if head else "", *rest]))
            qualifier: Expr = (IMPORT, "", at, dotted, 0)
        else:
            qualifier = (TYPE_NAME, head, at, self.scope.index)
            for part in rest:
                qualifier = (TYPE_MEMBER, part, at, qualifier)
        return self.use((member, name, at + len(prefix.encode()) + 1, qualifier))

    def namespace(self) -> str:
        return next((scope.shared for scope in self.scope.outwards() if scope.shared is not None), "")

    def _named(self, node: Node) -> Expr:
        return self.type_called(self.text(node), node.start_byte)

    def _either(self, node: Node) -> Expr:
        return (UNION, self.lower_types(node))
