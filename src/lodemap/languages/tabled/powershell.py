import re

from tree_sitter import Node

from lodemap.languages.tabled.lowering import Tabled

_PROSE = re.compile(
    rb'''<#(?s:.*?)#>|#.*|@(["'])\r?\n(?s:.*?)\n\1@|'[^']*'|"(?:`.|\$\((?:[^()]|\([^()]*\))*+\)|[^"])*+"'''
)


class Powershell(Tabled):
    separators = (b"]::", b"::", b".")
    query = """
        (function_statement (function_name) @name "{" @body) @function
        (class_statement . (simple_name) @name) @class
        (class_statement . (simple_name) @name (simple_name) @base)
        (enum_statement (simple_name) @name) @enum
        (enum_member (simple_name) @name) @variant
        (class_method_definition (simple_name) @name "{" @body) @method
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

    def repair(self, source: bytes) -> bytes:
        """The grammar takes the `$` that ends a pattern in a string for the start of a variable."""
        return _PROSE.sub(lambda found: re.sub(rb"\$(?![\w({])", b" ", found[0]), source)

    def spelling(self, node: Node) -> str:
        """Without the `$` of a variable, or a scope such as `script:`."""
        return self.text(node).strip().removeprefix("$").rpartition(":")[2]
