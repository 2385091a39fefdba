"""Lowers TypeScript's types."""

from __future__ import annotations

from tree_sitter import Node

from lodemap.languages.ecmascript.scoping import Scoping
from lodemap.syntax.expressions import (
    BUILTIN,
    DEFINED,
    EXTERNAL,
    GENERIC,
    LITERAL,
    NOTHING,
    SELF_TYPE,
    SPECIAL,
    TUPLE,
    TYPE_MEMBER,
    TYPE_NAME,
    UNION,
    UNKNOWN,
    Expr,
    union,
)
from lodemap.syntax.facts import HIDDEN, Definition

ARRAY = (BUILTIN, "Array")
BOOLEAN = (BUILTIN, "boolean")
KEYWORD_TYPES: dict[bytes, Expr] = {
    **{name.encode(): (BUILTIN, name) for name in ("string", "number", "symbol", "bigint")},
    **dict.fromkeys((b"void", b"never", b"null", b"undefined"), NOTHING),
    **dict.fromkeys((b"any", b"unknown", b"object"), UNKNOWN),
    b"boolean": BOOLEAN,
}


def element_of(declared: Expr) -> Expr:
    """The type of one of the arguments that a rest parameter takes."""
    if declared[0] == GENERIC and declared[1][1] in ("Array", "ReadonlyArray") and declared[2]:
        element: Expr = declared[2][0]
        return element
    return UNKNOWN


class Types(Scoping):
    type_handlers = {
        "type_annotation opting_type_annotation omitting_type_annotation adding_type_annotation readonly_type "
        "type_predicate_annotation asserts_annotation constraint default_type rest_type required_parameter "
        "optional_parameter": "last_type",
        "parenthesized_type optional_type": "lower_first_type",
        "nested_type_identifier nested_identifier member_expression": "_qualified",
        "union_type intersection_type": "_combined",
        "identifier": "type_type_identifier",
    }

    def last_type(self, node: Node) -> Expr:
        inner = node.children[-1]
        return self.type_table[inner.kind_id](inner)

    def type_type_identifier(self, node: Node) -> Expr:
        at = node.start_byte
        return self.type_called(self.source[at : node.end_byte], at)

    def type_called(self, name: bytes, at: int) -> Expr:
        # Most names in generic code are type variables, whose references nobody asks for.
        expr = self.variables.get(name)
        if expr is None:
            expr = (TYPE_NAME, name.decode("utf-8", "replace"), at, self.scope.index)
            self.uses.append(expr)
        return expr

    def type_predefined_type(self, node: Node) -> Expr:
        return KEYWORD_TYPES.get(self.source[node.start_byte : node.end_byte], EXTERNAL)

    def type_literal_type(self, node: Node) -> Expr:
        return self.lower(node.children[0])

    def type_this_type(self, node: Node) -> Expr:
        return (SELF_TYPE, self.scope.index)

    def type_array_type(self, node: Node) -> Expr:
        return (GENERIC, ARRAY, (self.lower_type(node.children[0]),))

    def type_generic_type(self, node: Node) -> Expr:
        parts = node.children
        name = parts[0]
        return (GENERIC, self.type_table[name.kind_id](name), self.listed_types(parts[-1]))

    def listed_types(self, node: Node) -> tuple[Expr, ...]:
        table = self.type_table
        return tuple([table[child.kind_id](child) for child in node.named_children if not child.is_extra])

    def type_tuple_type(self, node: Node) -> Expr:
        items = self.listed_types(node)
        if self.source.find(b"...", node.start_byte, node.end_byte) < 0:
            return (TUPLE, items)
        elements = [element_of(item) if item[0] == GENERIC and element_of(item) != UNKNOWN else item for item in items]
        return (GENERIC, ARRAY, (union(elements),))

    def type_index_type_query(self, node: Node) -> Expr:
        self.last_type(node)
        return EXTERNAL

    def type_template_literal_type(self, node: Node) -> Expr:
        self.listed_types(node)
        return KEYWORD_TYPES[b"string"]

    def type_lookup_type(self, node: Node) -> Expr:
        operands = self.listed_types(node)
        if len(operands) != 2:
            return UNKNOWN
        return (SPECIAL, "lookup", (operands[0], operands[1][2] if operands[1][0] == LITERAL else None))

    def type_conditional_type(self, node: Node) -> Expr:
        outer = self.variables
        operands = self.listed_types(node)
        self.variables = outer
        return (SPECIAL, "conditional", operands) if len(operands) == 4 else UNKNOWN

    def type_infer_type(self, node: Node) -> Expr:
        name, *bound = node.named_children or [node]
        self.variables = dict(self.variables)
        variable = self.type_variable(name.start_byte, name.end_byte)
        variable.type = self.lower_type(bound[-1]) if bound else None
        return (DEFINED, variable.index)

    def type_type_predicate(self, node: Node) -> Expr:
        return (SPECIAL, "is", (self.text(node.children[0]), self.last_type(node)))

    def type_asserts(self, node: Node) -> Expr:
        return self.last_type(node) if node.children[-1].type == "type_predicate" else NOTHING

    def _qualified(self, node: Node) -> Expr:
        parts = node.children
        qualifier, name = parts[0], parts[-1]
        at = name.start_byte
        text = self.source[at : name.end_byte].decode("utf-8", "replace")
        expr = (TYPE_MEMBER, text, at, self.type_table[qualifier.kind_id](qualifier))
        self.uses.append(expr)
        return expr

    def _combined(self, node: Node) -> Expr:
        members: list[Expr] = []
        for member in self.listed_types(node):
            if member[0] == UNION:
                members += member[1]
            elif member is not NOTHING:
                members.append(member)
        return union(members)

    def type_variable(self, start: int, end: int) -> Definition:
        """Declare the type variable spelt at start..end in `variables`, which the caller has copied."""
        name, definitions = self.source[start:end], self.definitions
        index = len(definitions)
        text = name.decode("utf-8", "replace")
        variable = Definition(
            self.facts, index, text, "type_parameter", self.scope.index, start, start, start, end, end, HIDDEN
        )
        definitions.append(variable)
        self.variables[name] = (DEFINED, index)
        return variable

    def declare_variables(self, listed: Node) -> None:
        """Give the current scope its type parameters. The caller restores `variables` on leaving it."""
        variables = self.variables = dict(self.variables)
        source, declared, bounded = self.source, [], []
        for node in listed.named_children:
            start, end = node.start_byte, node.end_byte
            if not source[start:end].isalnum():
                name = node.child_by_field_name("name")
                if name is None:
                    continue
                start, end = name.start_byte, name.end_byte
                bounded.append((len(self.definitions), node))
            self.type_variable(start, end)
            declared.append(variables[source[start:end]])
        self.scope.type_parameters = tuple(declared)
        for index, node in bounded:  # a bound may name a later variable
            limits = [self.lower_type(part) for part in node.named_children[1:]]
            self.definitions[index].type = next((t for t in limits if t is not NOTHING and t is not UNKNOWN), None)
