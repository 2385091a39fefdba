import re

from tree_sitter import Node

from lodemap.languages.tabled.lowering import Tabled
from lodemap.syntax.expressions import UNKNOWN, Expr
from lodemap.syntax.lowering import parts_of

_TYPE = "[(type_identifier) @{0} (generic_type (type_identifier) @{0})]"

_PROSE = re.compile(
    rb"//.*|/\*(?s:.*?)\*/|\A#!.*|(?P<string>\'\'\'(?s:.*?)\'\'\'|\"\"\"(?s:.*?)\"\"\"|'(?:\\.|[^'\\\n])*+'"
    rb'|"(?:\\.|\$\{[^{}\n]*\}|[^"\\\n])*+"|(?<=~)\s*/(?:\\.|[^/\\\n])++/)'
)
_BEFORE_DOT = re.compile(rb"\n(?=\s*\??\.)")
_FIELD = re.compile(rb"(?m)^[ \t]*(?!class |interface |enum )\w[\w<>,.\[\] ]* \w+[ \t\r]*\n(?!\s*[{(=])")
_BRACE = re.compile(rb"\b(?P<type>class|interface|enum|trait)\s+\w+[^{};=]*\{|[{}]")


class Groovy(Tabled):
    query = f"""
        (class_declaration name: (_) @name body: (_) @body) @class
        (class_declaration name: (_) @name
            [(superclass {_TYPE.format("base")}) (super_interfaces (type_list {_TYPE.format("base")}))])
        (interface_declaration name: (_) @name body: (_) @body) @interface
        (interface_declaration name: (_) @name (extends_interfaces (type_list {_TYPE.format("base")})))
        (enum_declaration name: (_) @name body: (_) @body) @enum
        (enum_constant name: (_) @name) @variant
        [(method_declaration name: (_) @name body: (_)? @body) (function_definition name: (_) @name)] @function
        (constructor_declaration name: (_) @name body: (_) @body) @constructor
        (_ declarator: (variable_declarator name: (_) @name value: (_)? @value)) @variable
        (_ type: {_TYPE.format("of")} declarator: (variable_declarator name: (_) @name))

        (formal_parameter type: {_TYPE.format("of")}? name: (_) @name) @parameter
        (formal_parameter name: (_) @name "=" @default)
        (formal_parameters (ERROR (type_identifier) @name @parameter))
        [(lambda_expression parameters: (identifier) @name @local) (enhanced_for_statement name: (_) @name @local)]
        [(block) (closure)] @block

        [(method_invocation name: (_) @call) @arguments (juxt_function_call name: (identifier) @call)]
        (object_creation_expression (argument_list) @arguments)
        [(import_declaration) (package_declaration)] @ignore
        (map_item key: (identifier) @label)
        (this) @self
        (super) @super
        [(method_invocation object: (_) name: (_) @member) (field_access field: (_) @member)]
        ((type_identifier) @label (#eq? @label "def"))
        (type_identifier) @type_name
        (identifier) @read
    """

    def repair(self, source: bytes) -> bytes:
        """The grammar is Java's with additions, and fails on most of what is not Java."""
        code = _PROSE.sub(lambda found: (b"0" if found["string"] else b"").ljust(len(found[0])), source)
        return _BEFORE_DOT.sub(b" ", code.replace(b"[:]", b"0  ").replace(b"?.", b" ."))

    def trees(self) -> list[Node]:
        """Each body is parsed apart from the declarations, so that its errors cost none of them."""
        skeleton, bodies = bytearray(self.source), []
        depth = start = 0
        for brace in _BRACE.finditer(self.source):
            if not brace[0].endswith(b"}"):
                start = start if depth else brace.start()
                depth += bool(depth or not brace["type"])
            elif depth and not (depth := depth - 1):
                skeleton[start + 1 : brace.start()] = b" " * (brace.start() - start - 1)
                bodies.append(self.reparse(start + 1, brace.start()))
        for field in list(_FIELD.finditer(skeleton)):  # without a value it would be taken for the type of what follows
            skeleton[field.end() - 1] = ord(";")
        return [self.parser.parse(bytes(skeleton)).root_node, *bodies]

    def arguments(self, node: Node) -> list[Expr]:
        if node.type == "argument_list":
            return [self.value(child) for child in parts_of(node)]
        listed, closure = node.child_by_field_name("arguments"), node.child_by_field_name("body")
        return (self.arguments(listed) if listed else []) + ([UNKNOWN] if closure else [])
