from lodemap.languages.tabled.lowering import Tabled

_CALLEE = "[(value_path (value_name) @call) (method_invocation (method_name) @call)]"


class Ocaml(Tabled):
    separators = (b".", b"#")
    modifiers = {}
    unqualified = ("variant",)
    query = f"""
        (module_binding (module_name) @name body: (module_path) @value) @alias
        (module_definition (module_binding (module_name) @name body: (_) @body)) @module
        (module_type_definition (module_type_name) @name body: (_) @body) @interface
        (class_definition (class_binding (class_name) @name body: (_) @body)) @class
        (method_definition (method_name) @name body: (_) @body) @method
        (type_binding name: (type_constructor) @name) @type
        (constructor_declaration (constructor_name) @name) @variant
        (field_declaration (field_name) @name) @field
        (let_binding pattern: (value_name) @name . (parameter) body: (_) @body) @function
        (let_binding pattern: (value_name) @name body: [(fun_expression) (function_expression)] @body) @function
        (let_binding pattern: (value_name) @name) @variable
        [(external (value_name) @name) (value_specification (value_name) @name)] @function

        (value_pattern) @name @local
        (module_parameter (module_name) @name @local)
        (let_binding pattern: (_ (value_name) @name @local))
        [(let_expression) (fun_expression) (match_case)] @block

        [(open_module (module_path) @open) (include_module (module_path) @open)]
        (application_expression function: {_CALLEE})
        (infix_expression operator: (_) @_operator right: {_CALLEE} (#eq? @_operator "|>"))
        (infix_expression left: {_CALLEE} operator: (_) @_operator (#eq? @_operator "@@"))
        (_ "." . [(value_name) (module_name) (constructor_name) (type_constructor)] @member)
        (method_invocation (method_name) @member)
        (type_constructor) @type_name
        [(value_name) (module_name) (constructor_name)] @read
    """
