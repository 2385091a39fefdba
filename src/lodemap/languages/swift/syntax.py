"""The walk over a Swift file: its tables and its state. The handlers are in `handler_modules`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tree_sitter import Node

from lodemap.languages.swift import declarations, expressions, forms, operations, statements, types
from lodemap.languages.swift.builds import mark_other_builds
from lodemap.languages.swift.repair import contained, has_errors, repaired
from lodemap.syntax.builder import Amend, without_byte_order_mark
from lodemap.syntax.expressions import (
    ARGUMENT,
    CALL,
    DEFINED,
    INDEX,
    INSTANCE,
    LITERAL,
    NAMES,
    SELF,
    SELF_TYPE,
    SPECIAL,
    TUPLE,
    Expr,
    called_name,
    unlabelled,
)
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import ARGUMENTS, AT, FORM, IDENTIFIER, ITEMS, OP, OPERANDS
from lodemap.syntax.lowering import Lowering

_WRAPPED_PROPERTY = re.compile(rb"@[A-Z][^\n{}]{0,200}?\s(?:[a-z()]+\s+){0,4}var\s+(\w+)")
_UNDERSCORED_DECLARATION = re.compile(rb"\b(?:var|let|func|case) _(\w+)")


class Swift(Lowering):
    handler_modules = (declarations, expressions, operations, statements, types)
    comments = "comment multiline_comment"
    identifiers = ""
    type_identifiers = ""
    ignored = (
        "directive diagnostic availability_condition statement_label operator_declaration shebang_line "
        "precedence_group_declaration"
    )
    nulls = "nil_literal"
    supers = "super_expression"
    plain = "special_literal regex_literal playground_literal key_path_string_expression"
    literals = {
        "integer_literal hex_literal oct_literal bin_literal": "Int",
        "real_literal": "Double",
        "boolean_literal": "Bool",
    }
    type_wrappers = "opaque_type existential_type type_pack_expansion type_parameter_pack"
    handlers = {
        "each copy consume unsafe": "on_simple_identifier",
        " ".join(operations.OPERATIONS): "lower_operation",
        "line_string_literal multi_line_string_literal raw_string_literal": "lower_string",
        "user_type array_type dictionary_type optional_type existential_type opaque_type metatype": "lower_type_value",
        "class_declaration protocol_declaration": "lower_type_declaration",
        "function_declaration protocol_function_declaration init_declaration deinit_declaration "
        "subscript_declaration macro_declaration": "lower_function",
        "property_declaration protocol_property_declaration": "lower_variables",
        "while_statement repeat_while_statement": "lower_loop",
    }

    def extract(self, source: bytes, amend: Amend | None = None) -> FileFacts:
        facts = super().extract(source, amend)
        mark_other_builds(facts, without_byte_order_mark(source))
        return facts

    def repair(self, source: bytes) -> bytes:
        return repaired(source)

    def lower_file(self) -> None:
        self.module.shared = ""  # which files share a module is known only from their paths
        self.result: Expr | None = None  # what `return` is expected to give here
        self.closure: Definition | None = None  # the one that `$0` belongs to
        self.inherited_access = 0  # the flags of a member that states no access level
        self._wrapped_names: set[bytes] | None = None
        root = self.parser.parse(self.source).root_node
        is_damaged = root.has_error and has_errors(root)
        if is_damaged:
            self.source, root = contained(self.parser, self.source, root)
        self.lower_root(root)
        if is_damaged or root.has_error:
            self.facts.problem = "has syntax that the grammar could not read" if is_damaged else ""

    def word(self, node: Node) -> tuple[str, int]:
        """A name and its position, without any backticks."""
        start, end = node.start_byte, node.end_byte
        if self.source[start : start + 1] == b"`":
            start, end = start + 1, end - 1
        return self.words[self.source[start:end]], start

    def is_wrapper_name(self, name: str) -> bool:
        """Whether `_name` is the private storage of a wrapped property, which only its own file can name."""
        if self._wrapped_names is None:
            declared = _UNDERSCORED_DECLARATION.findall(self.source)
            self._wrapped_names = set(_WRAPPED_PROPERTY.findall(self.source)).difference(declared)
        return name[1:].encode() in self._wrapped_names

    def own_value(self) -> Expr:
        """`self`, which in a static member is the type."""
        return (SELF_TYPE if forms.is_in_static_member(self.scope) else SELF, self.scope.index)

    def placeholder(self, name: str, at: int) -> Expr:
        """See `forms`."""
        return (DEFINED, declarations.hidden(self, name, "variable", at).index)

    def call(self, callee: Expr, arguments: Sequence[Expr], operation: int = CALL) -> Expr:
        call = (operation, callee, tuple(arguments))
        if called_name(call)[OP] in NAMES:
            self.calls.append(call)
        for position, argument in enumerate(arguments):
            self.expect(unlabelled(argument), (ARGUMENT, call, position))
        return call

    def expect(self, expr: Expr, context: Expr) -> None:
        if expr[OP] == DEFINED:
            super().expect(expr, context)
        elif expr[OP] == CALL and context[OP] == INSTANCE and (name := called_name(expr))[OP] in NAMES:
            self.expect(self.placeholder(forms.CALL_RESULT, name[AT]), context)
            for position, argument in enumerate(() if forms.is_operator(name[IDENTIFIER]) else expr[ARGUMENTS]):
                self.expect(unlabelled(argument), (ARGUMENT, expr, position, context))
        elif expr[OP] == TUPLE:
            whole = forms.special(forms.UNWRAPPED, context)
            for position, item in enumerate(expr[ITEMS]):
                self.expect(item, (INDEX, whole, (LITERAL, "Int", position)))
        elif expr[OP] == SPECIAL and expr[FORM] in (forms.FIRST_KNOWN, forms.LABELLED_VALUES, forms.OPTIONAL):
            for operand in expr[OPERANDS]:
                self.expect(operand, context)
