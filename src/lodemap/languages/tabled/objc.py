import re
from itertools import pairwise

from tree_sitter import Node

from lodemap.languages.tabled.lowering import Tabled, blanked
from lodemap.syntax.expressions import NAMED, UNKNOWN, Expr
from lodemap.syntax.facts import FILE_LOCAL, PRIVATE

_NAME = "[(identifier) @name (pointer_declarator declarator: (identifier) @name)]"
_FUNCTION = "(function_declarator declarator: (identifier) @name)"

# Of a conditional, the first branch is read.
_UNREADABLE = re.compile(
    rb"^[ \t]*#[ \t]*(?:el(?:se|if)\b.*\n(?:(?![ \t]*#[ \t]*(?:if|endif)).*\n)*+(?=[ \t]*#[ \t]*endif)"
    rb"|(?:if|el|endif|pragma).*)"
    rb"|\b(?:NS_ASSUME_NONNULL_\w+|NS_DESIGNATED_INITIALIZER|NS_UNAVAILABLE|NS_REQUIRES_SUPER|FOUNDATION_EXPORT)"
    rb"|\b[A-Z_]*(?:AVAILABLE|DEPRECATED|NS_SWIFT)[A-Z_]*\((?:[^()]|\([^()]*\))*+\)",
    re.MULTILINE,
)
_ENUM = re.compile(rb"(typedef\s+NS_\w*(?:ENUM|OPTIONS)\([\w ]+,\s*)(\w+\s*)\)")


class Objc(Tabled):
    is_global = True
    unqualified = ("variant",)
    separators = (b"->", b".")
    modifiers = {b"static": FILE_LOCAL | PRIVATE}
    recognised_by = rb"(?m)^\s*(?:#\s*(?:import|include)|@(?:import|interface|implementation|protocol))\b"
    query = f"""
        (class_implementation . (identifier) @name @partial !category) @class
        (class_interface . (identifier) @name @partial superclass: (_)) @class
        [(class_implementation . (identifier) @name) (class_interface . (identifier) @name)] @impl
        (class_interface . (identifier) @name superclass: (identifier) @base)
        (class_interface . (identifier) @name (parameterized_arguments (type_name (type_identifier) @base)))
        (protocol_declaration . (identifier) @name) @interface
        (method_definition (method_type) . (identifier) @name (compound_statement) @body) @method
        (protocol_declaration . (identifier) @name (protocol_reference_list (identifier) @base))
        (method_declaration (method_type) . (identifier) @name) @method
        (class_interface (method_declaration (method_type) . (identifier) @name @prototype))
        (property_attribute) @ignore
        [(abstract_function_declarator (parameter_list) @ignore) (declaration (function_declarator) @ignore)]
        (property_declaration (struct_declaration (type_identifier)? @of (struct_declarator {_NAME}))) @property
        (function_definition declarator: [{_FUNCTION} (pointer_declarator {_FUNCTION})] body: (_) @body) @function
        (enum_specifier name: (_) @name body: (_) @body) @enum
        (enumerator name: (_) @name) @variant
        (type_definition declarator: (type_identifier) @name) @type
        [(preproc_function_def name: (_) @name) (preproc_def name: (_) @name)] @macro
        (declaration type: (_) @of declarator: [{_NAME} (init_declarator declarator: {_NAME})]) @variable

        (method_parameter (identifier) @name) @parameter
        (method_parameter (method_type (type_name (type_identifier) @of)) (identifier) @name)
        ((method_parameter) . (identifier) @keyword . (method_parameter (identifier) @name))
        (parameter_declaration type: (_) @of declarator: {_NAME}) @parameter
        (for_statement {_NAME} @local . "in")
        [(compound_statement) (block_literal)] @block

        (message_expression receiver: (_) . method: (identifier) @call) @arguments
        (call_expression (argument_list) @arguments)
        (message_expression receiver: (_) . method: (identifier) @member)
        (field_expression field: (_) @member)
        ((identifier) @self (#eq? @self "self"))
        ((identifier) @super (#eq? @super "super"))
        (type_identifier) @type_name
        (message_expression ":" (identifier) @label . ":")
        (_ (identifier) @label . (method_parameter))
        (identifier) @read
    """

    def repair(self, source: bytes) -> bytes:
        return _ENUM.sub(lambda found: b"enum".ljust(len(found[1])) + found[2] + b" ", blanked(source, _UNREADABLE))

    def arguments(self, node: Node) -> list[Expr]:
        """A method goes by its first keyword, and the others label its arguments."""
        if node.type != "message_expression":
            return super().arguments(node)
        keywords = [self.text(word) for word, after in pairwise(node.children) if after.type == ":"]
        return [(NAMED, word, UNKNOWN) if position else UNKNOWN for position, word in enumerate(keywords)]
