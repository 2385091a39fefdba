"""Lowers the declarations that C and C++ share."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.languages.cfamily.expressions import initialise
from lodemap.languages.cfamily.names import C_STRING
from lodemap.languages.cfamily.types import lower_declarator, lower_parameters, lower_record, lower_variable, name_of
from lodemap.syntax.expressions import DEFINED, INSTANCE, LITERAL, TYPE_NAME, UNKNOWN, Expr
from lodemap.syntax.facts import BODILESS, CLASS_KINDS, CONST_VALUE, FILE_LOCAL, HIDDEN, PRIVATE, STATIC, Definition
from lodemap.syntax.fields import DEFINITION_INDEX, OP

if TYPE_CHECKING:
    from lodemap.languages.cfamily.syntax import CFamily


RECORDS = frozenset("struct_specifier union_specifier class_specifier enum_specifier".split())
_NAMES = frozenset({"identifier", "field_identifier", "type_identifier", "primitive_type"})
_ARGUMENT = re.compile(rb'\s*(?:"([^"]+)"|(\w+))(?:\s*,\s*(\w+)\s*\))?')
_TAKES_FIXTURE = re.compile(rb"TEST_[FP]|TYPED_TEST(?:_P)?|TEST_CASE_METHOD|BENCHMARK_(?:DEFINE_)?F")


def specifiers(walk: CFamily, node: Node, first: Node) -> list[bytes]:
    """The words before a declaration's first declarator, leaving out the body of a struct or class."""
    return bytes(walk.file.text[node.start_byte : first.start_byte]).partition(b"{")[0].split()


def flags_of(walk: CFamily, words: list[bytes]) -> int:
    const = CONST_VALUE if b"const" in words else 0
    if b"static" not in words:
        return const | walk.linkage
    if walk.scope.kind in CLASS_KINDS:
        return const | walk.linkage | STATIC
    return const | (FILE_LOCAL if b"inline" in words else FILE_LOCAL | PRIVATE)


def on_declaration(walk: CFamily, node: Node) -> Expr:
    declarators = node.children_by_field_name("declarator")
    base = walk.declared_type(node) or UNKNOWN
    if walk.in_function:
        for declarator in declarators:
            walk.lower_local(declarator, base)
    elif declarators:
        words = specifiers(walk, node, declarators[0])
        for declarator in declarators:
            _declared(walk, node, declarator, base, words)
    elif base[OP] == DEFINED and (record := walk.definitions[base[DEFINITION_INDEX]]).flags & HIDDEN:
        for name, bindings in (record.names or {}).items():  # an anonymous union's fields belong to the struct
            for binding in bindings:
                walk.bind(name, binding)
    if node.has_error:
        _lower_errors(walk, node)
    return UNKNOWN


on_field_declaration = on_declaration


def _lower_errors(walk: CFamily, node: Node) -> None:
    for child in node.named_children:
        if child.is_error:
            walk.lower_children(child)


def lower_local(walk: CFamily, declarator: Node, base: Expr) -> None:
    value = None
    inner: Node | None = declarator
    if declarator.type == "init_declarator":
        parts = declarator.children
        inner, value = parts[0], parts[-1]
    name, type, function = lower_declarator(walk, inner, base)
    if function is not None:
        lower_parameters(walk, function)
    elif name is not None:
        walk.local(walk.text(name), (INSTANCE, type), name.start_byte)
    if value is not None:
        walk.lower_initialiser(value, type)


def lower_initialiser(walk: CFamily, value: Node, type: Expr) -> Expr:
    if value.type != "initializer_list":
        return walk.table[value.kind_id](value)
    initialise(walk, value, (INSTANCE, type))
    return UNKNOWN


def _declared(walk: CFamily, node: Node, declarator: Node, base: Expr, words: list[bytes]) -> None:
    inner, value = declarator, node.child_by_field_name("default_value")
    if declarator.type == "init_declarator":
        inner, value = declarator.children[0], declarator.children[-1]
    name, type, function = lower_declarator(walk, inner, base)
    if name is None or name.is_missing:
        return
    flags = flags_of(walk, words)
    place = walk.place
    if function is not None or name.type == "operator_cast":
        walk.lower_function(node, name, type, function, None, flags | BODILESS)
    else:
        is_constant = b"constexpr" in words or (b"const" in words and type is base and value is not None)
        is_field = walk.scope.kind in CLASS_KINDS and not (is_constant and flags & STATIC)
        is_elsewhere = value is None and (b"extern" in words or flags & STATIC)
        kind = "field" if is_field else "constant" if is_constant else "variable"
        body = value if value is not None and value.type == "initializer_list" else None
        variable = walk.define_named(name, kind, node, body, flags | (BODILESS if is_elsewhere else 0))
        variable.type = type
        if value is not None:
            held = walk.lower_initialiser(value, type)
            variable.value = held if type is UNKNOWN else None
    walk.leave(place)


def define_named(walk: CFamily, name: Node, kind: str, node: Node, body: Node | None, flags: int) -> Definition:
    """Defines what a declarator names. It may enter a scope, which the caller must leave."""
    return walk.define(name, kind, node, body, flags)


def on_function_definition(walk: CFamily, node: Node) -> Expr:
    declarator, body = node.child_by_field_name("declarator"), node.child_by_field_name("body")
    # The grammar also reads a loop macro, like `list_for_each(...) {`, this way.
    if declarator is None or walk.in_function:
        end = node.end_byte if body is None else body.start_byte
        walk.file.unparsed.append((node.start_byte, end))
        return walk.lower(body)
    name, result, function = lower_declarator(walk, declarator, walk.declared_type(node) or UNKNOWN)
    if name is None or (function is None and name.type in _NAMES):
        return walk.lower(body)
    place = walk.place
    walk.lower_function(node, name, result, function, body, flags_of(walk, specifiers(walk, node, declarator)))
    walk.leave(place)
    return UNKNOWN


def lower_function(
    walk: CFamily, node: Node, name: Node, result: Expr, declarator: Node | None, body: Node | None, flags: int
) -> None:
    function = walk.define(name, "function", node, body, flags)
    function.type = result
    if body is None:
        function.parameters = tuple(lower_parameters(walk, declarator))
    else:
        walk.enter(function)
        walk.set_parameters(lower_parameters(walk, declarator))
        walk.lower_children(body)


def on_compound_statement(walk: CFamily, node: Node) -> Expr:
    if walk.in_function:
        return walk.lower_statements(node)
    place = walk.place
    walk.enter(_headed_by_macro(walk, node))
    walk.lower_children(node)
    walk.leave(place)
    return UNKNOWN


def _headed_by_macro(walk: CFamily, body: Node) -> Definition:
    """The function of `TEST(Suite, Name) {...}` or `SYSCALL_DEFINE1(close, ...) {...}`. Its name is not published."""
    head = walk.file.macro_heads.get(body.start_byte)
    found = head and _ARGUMENT.match(walk.source, walk.source.index(b"(", head.word_end) + 1, head.end)
    if not head or not found:
        return walk.anonymous("function", body, body)
    at = found.start(1 if found[1] else 2)
    if found[2] and _TAKES_FIXTURE.fullmatch(head.text):
        enter_class(walk, (TYPE_NAME, found[2].decode(), at, walk.scope.index), body)
    name = b"_".join(filter(None, found.groups())).decode("utf-8", "replace")
    function = walk.declare(name, at, "function", body, body)
    function.start = function.head = head.start
    function.decorators = ((LITERAL, C_STRING, head.text.decode(errors="replace")),)  # the macro registers it
    return function


def enter_class(walk: CFamily, named: Expr, node: Node) -> None:
    """Enters a scope that adds members to a class which is defined elsewhere."""
    block = walk.anonymous("impl", node, node)
    block.receiver = named
    walk.enter(block)


def on_type_definition(walk: CFamily, node: Node) -> Expr:
    declarators, aliased = node.children_by_field_name("declarator"), node.child_by_field_name("type")
    is_record = aliased is not None and aliased.type in RECORDS
    if aliased is not None and is_record:
        base = lower_record(walk, aliased, next((d for d in declarators if d.type in _NAMES), None))
        if base[OP] == DEFINED:
            record = walk.definitions[base[DEFINITION_INDEX]]
            record.start, record.head, record.end = node.start_byte, node.start_byte, node.end_byte
            if record.at > record.body:  # its name comes last
                record.head, record.body = record.at, record.at + len(record.name.encode())
    else:
        base = walk.lower_type(aliased)
    for declarator in declarators:
        name, type = lower_variable(walk, declarator, base)
        # `typedef struct list list` adds no name, as tags and other types are looked up together.
        if name is not None and not (is_record and walk.text(name) == name_of(walk, base)):
            alias = walk.define(name, "type", node, flags=walk.linkage)
            alias.type = type
            if base[OP] == DEFINED:
                alias.start = alias.head = declarator.start_byte
    return UNKNOWN
