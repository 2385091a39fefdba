from lodemap.languages.tabled.lowering import Tabled

_TYPE = "[(identifier) (field_expression) (pointer_type) (nullable_type) (error_union_type)] @of"
_IMPORT = '(builtin_function (builtin_identifier) @_f (arguments (string) @{}) (#eq? @_f "@import"))'


class Zig(Tabled):
    separators = (b".?.", b".*.", b".")
    query = f"""
        (variable_declaration (identifier) @name "="
            [(struct_declaration) (union_declaration) (opaque_declaration)]) @struct
        (variable_declaration (identifier) @name "=" [(enum_declaration) (error_set_declaration)]) @enum
        (function_declaration name: (identifier) @name type: (builtin_type) @_result body: (_) @body
            (#eq? @_result "type")) @struct
        (variable_declaration "const" . (identifier) @name "=" . {_IMPORT.format("value")}) @alias
        (source_file (variable_declaration "const" . (identifier) @name . "=" . (field_expression) @value) @alias)
        (variable_declaration "const" . (identifier) @name) @constant
        (variable_declaration "var" . (identifier) @name) @variable
        (variable_declaration . (identifier) @name type: {_TYPE})
        (variable_declaration ["const" "var"] . (identifier) @name "=" . [(struct_initializer . (_) @of) (_) @value])
        (function_declaration name: (identifier) @name body: (_)? @body) @function
        (function_declaration name: (identifier) @name type: {_TYPE})
        (test_declaration (string (string_content) @name) (block) @body) @function
        (enum_declaration (container_field name: (identifier) @name) @variant)
        (container_field name: (identifier) @name) @field
        (container_field name: (identifier) @name type: {_TYPE})

        (parameter name: (identifier) @name) @parameter
        (parameter name: (identifier) @name type: {_TYPE})
        (payload (identifier) @name @local)
        (block) @block

        {_IMPORT.format("import")}
        (builtin_function (builtin_identifier) @call (arguments) @arguments (#eq? @call "@import"))
        (call_expression function: (_) @call) @arguments
        ((identifier) @self (#eq? @self "self"))
        (field_expression member: (identifier) @member)
        (identifier) @read
    """

    def module_path(self, written: str) -> str:
        path = written.strip('"')
        return f"./{path.removesuffix('.zig')}" if path.endswith(".zig") else path
