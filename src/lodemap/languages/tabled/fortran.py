import re

from tree_sitter import Node

from lodemap.languages.tabled.lowering import Tabled, blanked

_NAME = """[(identifier) @name (sized_declarator . (identifier) @name)
    (init_declarator left: [(identifier) @name (sized_declarator . (identifier) @name)])
    (pointer_init_declarator left: (identifier) @name)]"""
_FREE_FORM = re.compile(rb"(?m)^(?: {1,4}[A-Za-z]|[abe-zABE-Z])|&[ \t]*\r?$")
_FIXED_COMMENT = re.compile(rb"(?m)^[Cc*!].*")
_FIXED_CONTINUATION = re.compile(rb"(?<!\s)\s++(?<=\n {5})[^\s0]")


class Fortran(Tabled):
    separators = (b"%",)
    modifiers = {}
    recognised_by = rb"(?im)^[ \t]*end(?:[ \t]*\r?$|[ \t]*(?:program|module|submodule|subroutine|function)\b)"
    query = f"""
        [(module (module_statement (name) @name)) (submodule (submodule_statement (name) @name))] @module
        (program (program_statement (name) @name)) @function
        (interface [(subroutine) (function)] @ignore)
        [(subroutine (subroutine_statement name: (_) @name)) (function (function_statement name: (_) @name))] @function
        (module_procedure (module_procedure_statement name: (_) @name)) @function
        (interface (interface_statement (name) @name)) @function
        (derived_type_definition (derived_type_statement (type_name) @name)) @struct
        (derived_type_statement (base_type_specifier (identifier) @base) (type_name) @name)
        (derived_type_procedures (procedure_statement declarator: (binding (binding_name (identifier) @name))) @method)
        (derived_type_procedures (procedure_statement declarator: (method_name) @name @path) @method)
        (derived_type_procedures (generic_statement (binding_list (binding_name (identifier) @name))) @method)
        (variable_declaration declarator: {_NAME}) @variable
        (variable_declaration type: (derived_type name: (_) @of) declarator: {_NAME})
        (association name: (identifier) @name @local)

        (use_statement (module_name) @open)
        (variable_modification (type_qualifier) @_word (identifier) @outer (#match? @_word "^(?i:external)"))
        (subroutine_call subroutine: (_) @call)
        (call_expression (argument_list) @arguments)
        [(keyword_argument name: (_) @label) (parameters (identifier) @label)]
        (type_member) @member
        [(type_name) (module_name)] @type_name
        [(identifier) (method_name)] @read
    """

    def repair(self, source: bytes) -> bytes:
        """Fixed form loses its comments, and its continued lines are joined."""
        code = blanked(source, _FIXED_COMMENT)
        if _FREE_FORM.search(code):
            return source
        return _FIXED_CONTINUATION.sub(lambda found: b" " * len(found[0]), code)

    def spelling(self, node: Node) -> str:
        return self.text(node).lower()
