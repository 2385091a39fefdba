"""Lowers TypeScript's types."""

from __future__ import annotations

import re
from functools import lru_cache
from sys import intern

from tree_sitter import Node

from lodemap.languages.ecmascript.names import WHOLE_MODULE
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
    VARIABLE,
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


_WORD = rb"(?!(?:this|true|false)\b)[A-Za-z_$][\w$]*"
_ARGUMENT = rb"%s(?: \| %s)*" % (_WORD, _WORD)
_PLAIN_TYPE = re.compile(rb"(%s)(?:\.(%s))?(?:<(%s(?:, %s)*)>)?" % (_WORD, _WORD, _ARGUMENT, _ARGUMENT))
_PLAIN_VARIABLES = re.compile(rb"<\w+(?: = (?:never|unknown|any))?(?:, \w+(?: = (?:never|unknown|any))?)*>")
_LONGEST_PLAIN = 80

Word = tuple[bytes, int]  # with its offset in the type


# Most types are as plain as `Stream.Sink<A, E | F>` and come up again and again. Reading those from their text, once,
# costs a fraction of visiting their nodes.
@lru_cache(maxsize=20_000)
def _plain_type(text: bytes) -> tuple[bytes, str, list[list[Word]]] | None:
    """The first name, the name after the dot, and the alternatives of each argument."""
    found = _PLAIN_TYPE.fullmatch(text)
    if found is None:
        return None
    arguments: list[list[Word]] = []
    at = found.start(3)
    for argument in found[3].split(b", ") if found[3] else ():
        arguments.append([])
        for word in argument.split(b" | "):
            at = text.index(word, at)
            arguments[-1].append((word, at))
            at += len(word)
    return found[1], intern((found[2] or b"").decode()), arguments


@lru_cache(maxsize=5000)
def _plain_variables(text: bytes) -> list[tuple[bytes, str]]:
    listed = text[1:-1].split(b", ") if _PLAIN_VARIABLES.fullmatch(text) else ()
    return [(name := item.partition(b" ")[0], intern(name.decode())) for item in listed]


def element_of(declared: Expr) -> Expr:
    """The type of one of the arguments that a rest parameter takes."""
    if declared[0] == GENERIC and declared[1][1] in ("Array", "ReadonlyArray") and declared[2]:
        element: Expr = declared[2][0]
        return element
    return UNKNOWN


class Types(Scoping):
    type_handlers = {
        "opting_type_annotation omitting_type_annotation adding_type_annotation readonly_type "
        "type_predicate_annotation asserts_annotation constraint default_type rest_type required_parameter "
        "optional_parameter": "last_type",
        "parenthesized_type optional_type": "lower_first_type",
        "nested_type_identifier nested_identifier member_expression": "_qualified",
        "union_type intersection_type": "_combined",
        "identifier": "type_type_identifier",
    }

    def last_type(self, node: Node) -> Expr:
        parts = node.children
        return self.type_table[parts[-1].kind_id](parts[-1]) if parts else UNKNOWN

    def type_type_annotation(self, node: Node) -> Expr:
        start = node.start_byte + 2
        plain = self.plain_type(start, node.end_byte) if self.source[start - 1 : start] == b" " else None
        return plain or self.last_type(node)

    def plain_type(self, start: int, end: int) -> Expr | None:
        """The type at start..end, if it can be read without its nodes."""
        shape = _plain_type(self.source[start:end]) if end - start <= _LONGEST_PLAIN else None
        if shape is None:
            return None
        first, second, listed = shape
        variables, named = self.variables, self.type_called
        expr = named(first, start)
        if second:
            expr = (TYPE_MEMBER, second, start + len(first) + 1, expr)
            self.uses.append(expr)
        if not listed:
            return expr
        arguments = []
        for words in listed:
            if len(words) == 1:
                word, offset = words[0]
                arguments.append(variables.get(word) or named(word, start + offset))
            else:
                arguments.append((UNION, tuple([named(word, start + offset) for word, offset in words])))
        return (GENERIC, expr, tuple(arguments))

    def type_type_identifier(self, node: Node) -> Expr:
        at = node.start_byte
        return self.type_called(self.source[at : node.end_byte], at)

    def type_called(self, name: bytes, at: int) -> Expr:
        # Most names in generic code are type variables, whose references nobody asks for.
        expr = self.variables.get(name) or KEYWORD_TYPES.get(name)
        if expr is None:
            if name.startswith(b"import("):  # which the repair made into one name
                return self.imported(self.words[name[8:-2]], WHOLE_MODULE, at + 8)
            expr = (TYPE_NAME, self.words[name], at, self.scope.index)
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
        if plain := self.plain_type(node.start_byte, node.end_byte):
            return plain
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
        outer, inferred, self.inferred = self.variables, self.inferred, {}
        operands = []
        for position, part in enumerate([child for child in node.named_children if not child.is_extra]):
            self.variables = outer | self.inferred if position == 2 else outer
            operands.append(self.lower_type(part))
        self.variables, self.inferred = outer, inferred
        return (SPECIAL, "conditional", tuple(operands)) if len(operands) == 4 else UNKNOWN

    def type_infer_type(self, node: Node) -> Expr:
        name, *bound = node.named_children or [node]
        for limit in bound:
            self.lower_type(limit)
        return self.inferred.setdefault(self.source[name.start_byte : name.end_byte], (VARIABLE, self.text(name)))

    def type_type_predicate(self, node: Node) -> Expr:
        return (SPECIAL, "is", (self.text(node.children[0]), self.last_type(node)))

    def type_asserts(self, node: Node) -> Expr:
        return self.last_type(node) if node.children[-1].type == "type_predicate" else NOTHING

    def _qualified(self, node: Node) -> Expr:
        if plain := self.plain_type(node.start_byte, node.end_byte):
            return plain
        parts = node.children
        qualifier, name = parts[0], parts[-1]
        return self.type_member(name, self.lower_type(qualifier))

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
        variable = self.declare_word(self.source[start:end].decode("utf-8", "replace"), start, "type_parameter", HIDDEN)
        self.variables[self.source[start:end]] = (DEFINED, variable.index)
        return variable

    def declare_word(self, name: str, at: int, kind: str, flags: int) -> Definition:
        """A definition that is no more than its name."""
        return self.declare_at(name, at, kind, at, at + len(name.encode()), flags)

    def declare_variables(self, listed: Node) -> None:
        """Give the current scope its type parameters. The caller restores `variables` on leaving it."""
        source = self.source
        if plain := _plain_variables(source[listed.start_byte : listed.end_byte]):
            own = {spelt: (VARIABLE, name) for spelt, name in plain}
            self.variables = self.variables | own
            self.scope.type_parameters = tuple(own.values())
            return
        variables = self.variables = dict(self.variables)
        declared, bounded = [], []
        for node in listed.named_children:
            if node.child_count and not node.is_extra:
                name, *limits = node.named_children or [node]
                start, end = name.start_byte, name.end_byte
                if limits:
                    bounded.append((self.type_variable(start, end), limits))
                else:
                    variables[source[start:end]] = (VARIABLE, self.text(name))
                declared.append(variables[source[start:end]])
        self.scope.type_parameters = tuple(declared)
        for variable, limits in bounded:  # a bound may name a later variable
            types = [self.lower_type(limit) for limit in limits]
            variable.type = next((each for each in types if each is not NOTHING and each is not UNKNOWN), None)
