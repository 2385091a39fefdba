"""The walk over a Dart file: its tables and its state. The handlers are in `handler_modules`.

The grammar has no node for `a.b(c)` or for a whole type. Their pieces lie side by side, so most handlers work on a list
of nodes, and `chains.values_of` turns such a list into values.
"""

from __future__ import annotations

from tree_sitter import Node

from lodemap.languages.dart import chains, declarations, directives, functions, literals, operators, statements
from lodemap.languages.dart.concise import Concise
from lodemap.languages.dart.forms import COMMON, CONTEXT
from lodemap.languages.dart.repair import blanked, misread_type_arguments
from lodemap.syntax.expressions import DEFINED, SPECIAL, UNKNOWN, Expr
from lodemap.syntax.facts import HIDDEN, Definition
from lodemap.syntax.fields import FORM, OP, OPERANDS
from lodemap.syntax.lowering import Lowering

_MOST_REPAIRS = 3  # mending one misreading can uncover another


class Dart(Lowering):
    handler_modules = (chains, directives, functions, literals, operators, statements)
    comments = "comment documentation_comment"
    identifiers = ""
    ignored = "label symbol_literal break_statement continue_statement script_tag library_name"
    wrappers = "parenthesized_expression"
    nulls = "null_literal rethrow_expression"
    selves = "this"
    supers = "super"
    literals = {
        "decimal_integer_literal hex_integer_literal": "int",
        "decimal_floating_point_literal": "double",
        "true false": "bool",
    }
    handlers = {
        "block": "lower_statements",
        "type_identifier": "type_name",
        "identifier identifier_dollar_escaped": "lower_name",
        "throw_expression throw_expression_without_cascade": "lower_jump",
        "new_expression const_object_expression constructor_invocation constructor_tearoff qualified "
        "annotation": "lower_path",
        "assignment_expression assignment_expression_without_cascade": "lower_assignment",
        "additive_expression multiplicative_expression shift_expression relational_expression bitwise_and_expression "
        "bitwise_or_expression bitwise_xor_expression": "lower_binary",
        "logical_and_expression logical_or_expression": "lower_logical",
        "list_literal set_or_map_literal": "lower_collection",
        "if_statement if_element": "lower_if",
        "for_statement for_element": "lower_for",
        "switch_statement switch_expression": "lower_switch",
    }

    concise: Concise
    blanked: dict[int, int]  # the type arguments that were hidden from the parser: the end of each list, by its start
    tested: dict[int, tuple[Node, Expr]]  # by the end of each `is`: the variable, and its value if it has the type
    bare_calls: list[tuple[Expr, int]]  # those without a receiver, each with the start of its arguments
    superclass: Expr  # of the class that is being lowered
    primary: Definition | None  # its primary constructor, whose parameters the initialisers of fields can name
    _waiting: dict[int, tuple[Expr, Definition]]  # by identity, the values that `awaits_context`

    def lower_file(self) -> None:
        self.blanked, self.tested, self._waiting = {}, {}, {}
        self.superclass, self.bare_calls = UNKNOWN, []
        self.declare_at("", 0, "variable", 0, 0, HIDDEN)  # see `forms.DIRECTIVES`
        self.concise, self.primary = Concise(self.source), None
        text = self.concise.text
        root = self.parser.parse(text).root_node
        for _ in range(_MOST_REPAIRS):
            if not (misread := misread_type_arguments(text, root)):
                break
            self.blanked |= misread
            text = blanked(text, misread)
            root = self.parser.parse(text).root_node
        self.roots.append(root)
        if root.has_error:
            self.facts.problem = "has syntax that the grammar could not read"
        declarations.lower_members(self, root)
        chains.note_called_objects(self)

    def lower_each(self, node: Node | None) -> list[Expr]:
        return chains.values_of(self, node.named_children) if node else []

    def lower_children(self, node: Node) -> Expr:
        chains.values_of(self, node.named_children)
        return UNKNOWN

    def lower_lambda(self, node: Node, overflow: list[Node]) -> Expr:
        return functions.on_function_expression(self, node, overflow)

    def new_context(self, at: int) -> tuple[Definition, Expr]:
        """A place to note what is expected of a value such as `.red`, and the expression that reads it."""
        holder = self.declare_at("", at, "variable", at, at, HIDDEN)
        return holder, (SPECIAL, CONTEXT, ((DEFINED, holder.index),))

    def awaits_context(self, value: Expr, holder: Definition) -> None:
        """Has `expect` note in `holder` what is expected of this value."""
        self._waiting[id(value)] = (value, holder)

    def needs_context(self, value: Expr) -> bool:
        if value[OP] == SPECIAL and value[FORM] == COMMON:
            return any(map(self.needs_context, value[OPERANDS]))
        return value[OP] == DEFINED or id(value) in self._waiting

    def expect(self, expr: Expr, context: Expr) -> None:
        if waiting := self._waiting.get(id(expr)):
            waiting[1].context = context
        elif expr[OP] == SPECIAL and expr[FORM] == COMMON:
            for alternative in expr[OPERANDS]:
                self.expect(alternative, context)
        else:
            super().expect(expr, context)
