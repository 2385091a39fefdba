"""The walk over a Java file: its tables and its state. The handlers are in `handler_modules`."""

from lodemap.languages.jvm import java_code, java_declarations
from lodemap.languages.jvm.java_declarations import KINDS
from lodemap.languages.jvm.java_repair import repair
from lodemap.languages.jvm.lowering import JvmLowering
from lodemap.syntax.expressions import Expr


class Java(JvmLowering):
    handler_modules = (java_code, java_declarations)
    ignored = "break_statement continue_statement module_declaration"
    builtin_types = "integral_type floating_point_type boolean_type void_type"
    nulls = "null_literal"
    selves = "this"
    supers = "super"
    literals = {"true false": "boolean", "character_literal": "char"}
    handlers = {
        "decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal": "lower_integer",
        "decimal_floating_point_literal hex_floating_point_literal": "lower_decimal",
        "block constructor_body for_statement try_with_resources_statement catch_clause": "lower_statements",
        "throw_statement": "lower_jump",
        "array_initializer element_value_array_initializer": "array_literal",
        "expression_statement parenthesized_expression": "lower_only_child",
        "generic_type scoped_type_identifier array_type type_identifier": "lower_type",
        "class_declaration record_declaration " + " ".join(KINDS): "lower_class",
        "method_declaration annotation_type_element_declaration": "lower_method",
        "constructor_declaration compact_constructor_declaration": "lower_constructor",
        "field_declaration constant_declaration": "lower_fields",
    }

    yielded: list[Expr]  # the values that the current `switch` yields

    def lower_file(self) -> None:
        self.yielded = []
        self.lower_root(self.parse_repaired(repair))
