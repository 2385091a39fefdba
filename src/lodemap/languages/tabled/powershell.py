from tree_sitter import Node

from lodemap.languages.tabled.lowering import Tabled


class Powershell(Tabled):
    separators = (b"]::", b"::", b".")
    query = """
        (function_statement (function_name) @name) @function
        (class_statement . (simple_name) @name) @class
        (class_statement . (simple_name) @name (simple_name) @base)
        (enum_statement (simple_name) @name) @enum
        (enum_member (simple_name) @name) @variant
        (class_method_definition (simple_name) @name) @method
        (class_property_definition (variable) @name) @field

        [(script_parameter (variable) @name) (class_method_parameter (variable) @name)] @parameter
        (class_method_parameter (type_literal (type_spec (type_name) @of)) (variable) @name)
        (foreach_statement (variable) @name @local)
        ((left_assignment_expression) @name @variable (#match? @name "^[$][\\\\w:]+\\\\s*$"))

        (command command_name: (command_name) @call)
        (invokation_expression (member_name (simple_name) @call))
        ((variable) @self (#eq? @self "$this"))
        (member_name (simple_name) @member)
        [(type_identifier) @type_name (class_statement (simple_name) @type_name)]
        (variable) @read
    """

    def spelling(self, node: Node) -> str:
        """Without the `$` of a variable, or a scope such as `script:`."""
        return self.text(node).strip().removeprefix("$").rpartition(":")[2]
