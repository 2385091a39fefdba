from lodemap.languages.tabled.lowering import Tabled

_TYPE = "[(type_identifier) @{0} (generic_type (type_identifier) @{0})]"


class Groovy(Tabled):
    separators = (b"?.", b".")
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
        [(lambda_expression parameters: (identifier) @name @local) (enhanced_for_statement name: (_) @name @local)]
        [(block) (closure)] @block

        [(method_invocation name: (_) @call) (juxt_function_call name: (identifier) @call)]
        (object_creation_expression (argument_list) @arguments)
        [(import_declaration) (package_declaration)] @ignore
        (map_item key: (identifier) @label)
        (this) @self
        (super) @super
        [(method_invocation object: (_) name: (_) @member) (field_access field: (_) @member)]
        (type_identifier) @type_name
        (identifier) @read
    """
