"""The walk over a Go file: its tables and its state. The handlers are in `handler_modules`."""

import re

from lodemap.languages.go import declarations, expressions, types
from lodemap.syntax.lowering import Lowering

# Since Go 1.26, `new` takes a value too. The grammar wants a type after that word, so it is shown another.
_NEW_OF_A_VALUE = re.compile(rb"\bnew\((?!\s*(?:[A-Za-z_*\[][\w.*\[\], ]*\)|(?:struct|interface|func|chan)\b))")


class Go(Lowering):
    handler_modules = (declarations, expressions, types)
    type_identifiers = "identifier type_identifier package_identifier"
    type_wrappers = "pointer_type parenthesized_type negated_type parenthesized_expression unary_expression"
    wrappers = "parenthesized_expression literal_element"
    nulls = "nil"
    literals = {"int_literal iota": "int", "float_literal": "float64", "true false": "bool", "rune_literal": "rune"}
    ignored = "label_name break_statement continue_statement goto_statement"
    blocks = (
        "block if_statement for_statement expression_switch_statement expression_case default_case communication_case"
    )
    type_handlers = {
        "slice_type array_type implicit_length_array_type map_type channel_type": "lower_container_type",
        "type_elem type_constraint": "lower_either_type",
        "qualified_type selector_expression": "lower_qualified_type",
        "struct_type interface_type": "lower_unnamed_type",
    }
    handlers = {
        "interpreted_string_literal raw_string_literal": "lower_string",
        "slice_type array_type map_type channel_type function_type struct_type interface_type pointer_type "
        "qualified_type generic_type type_identifier": "lower_type",
    }

    def lower_file(self) -> None:
        self.lower_root(self.parse_repaired(lambda source: _NEW_OF_A_VALUE.sub(b"_ew(", source)))
