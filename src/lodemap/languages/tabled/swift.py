from tree_sitter import Node

from lodemap.languages.tabled.lowering import Tabled
from lodemap.syntax.expressions import NAMED, UNKNOWN, Expr
from lodemap.syntax.facts import FILE_LOCAL, PRIVATE
from lodemap.syntax.lowering import parts_of

_TYPE = "[(user_type (type_identifier) @of) (optional_type (user_type (type_identifier) @of))]"


class Swift(Tabled):
    is_global = True
    separators = (b"?.", b"!.", b".")
    modifiers = {**Tabled.modifiers, b"fileprivate": PRIVATE | FILE_LOCAL, b"private": PRIVATE | FILE_LOCAL}
    query = f"""
        (class_declaration "extension" (user_type (type_identifier) @name .) body: (_) @body) @impl
        (class_declaration "struct" (type_identifier) @name body: (_) @body) @struct
        (class_declaration "enum" (type_identifier) @name body: (_) @body) @enum
        (class_declaration (type_identifier) @name body: (_) @body) @class
        (class_declaration [(type_identifier) @name (user_type (type_identifier) @name .)]
            (inheritance_specifier (user_type (type_identifier) @base)))
        (protocol_declaration (type_identifier) @name body: (_) @body) @interface
        (protocol_declaration (type_identifier) @name (inheritance_specifier (user_type) @base))
        (typealias_declaration (type_identifier) @name) @type
        (enum_entry name: (simple_identifier) @name) @variant
        (function_declaration name: (simple_identifier) @name body: (_) @body) @function
        (protocol_function_declaration name: (simple_identifier) @name) @function
        (init_declaration "init" @name body: (_)? @body) @constructor
        (subscript_declaration "subscript" @name (computed_property) @body) @method
        (deinit_declaration "deinit" @name body: (_) @body) @method
        (property_declaration (pattern (simple_identifier) @name)) @variable
        (property_declaration (pattern (simple_identifier) @name) . (type_annotation {_TYPE}))
        (property_declaration (pattern (simple_identifier) @name) value: (_) @value)
        (protocol_property_declaration (pattern (simple_identifier) @name)) @property

        (parameter (simple_identifier) @name . ":") @parameter
        (parameter . (simple_identifier) @keyword . (simple_identifier) @name)
        (parameter . (simple_identifier) @keyword @name . ":")
        (parameter (simple_identifier) @name . ":" {_TYPE})
        (parameter (simple_identifier) @name . ":" "..." @variadic)
        ((parameter (simple_identifier) @name . ":") . "=" @default)
        (lambda_parameter (simple_identifier) @name) @parameter
        (_ bound_identifier: (simple_identifier) @name @local)
        (pattern . (simple_identifier) @name @local .)
        [(lambda_literal) (statements) (computed_property) (if_statement) (for_statement) (switch_entry)] @block

        [(call_suffix) (constructor_suffix)] @arguments
        (value_argument_label) @label
        (parameter . (simple_identifier) @label)
        (type_parameter (type_identifier) @label)
        (import_declaration) @ignore
        (self_expression) @self
        (super_expression) @super
        (navigation_suffix (simple_identifier) @member)
        (prefix_expression "." (simple_identifier) @member)
        (pattern "." . (simple_identifier) @member)
        (user_type "." . (type_identifier) @member)
        (type_identifier) @type_name
        (simple_identifier) @read
    """

    def spelling(self, node: Node) -> str:
        name = self.text(node).strip("`")
        return "" if name == "_" else name

    def arguments(self, node: Node) -> list[Expr]:
        arguments: list[Expr] = []
        for child in parts_of(node):
            if child.type == "value_arguments":
                arguments += super().arguments(child)
            elif child.type == "lambda_literal":
                label = child.prev_named_sibling
                arguments.append(
                    (NAMED, self.text(label) if label and label.type == "simple_identifier" else "", UNKNOWN)
                )
        return arguments
