from lodemap.languages.tabled.lowering import Tabled

_SIGNATURE = """[
    (function_signature name: (identifier) @name) (getter_signature name: (identifier) @name)
    (setter_signature name: (identifier) @name) (operator_signature (binary_operator) @name)]"""
_CONSTRUCTOR = """[
    (constructor_signature (identifier) @name . (formal_parameter_list))
    (constant_constructor_signature (identifier) @name . (formal_parameter_list))
    (factory_constructor_signature (identifier) @name . (formal_parameter_list))
    (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))]"""


class Dart(Tabled):
    separators = (b"?.", b"!.", b".")
    query = f"""
        (class_definition name: (identifier) @name body: (_) @body) @class
        (class_definition name: (identifier) @name [(superclass (type_identifier) @base)
            (superclass (mixins (type_identifier) @base)) (interfaces (type_identifier) @base)])
        (mixin_declaration (identifier) @name (class_body) @body) @trait
        (mixin_declaration (identifier) @name (type_identifier) @base)
        (extension_declaration class: (type_identifier) @name body: (_) @body) @impl
        (extension_type_declaration name: (identifier) @name body: (_) @body) @class
        (enum_declaration name: (identifier) @name body: (_) @body) @enum
        (enum_constant name: (identifier) @name) @variant
        (type_alias "typedef" . (type_identifier) @name) @type
        ((method_signature {_SIGNATURE}) @function . (function_body) @body)
        ((method_signature {_CONSTRUCTOR}) @constructor . (function_body) @body)
        (declaration {_CONSTRUCTOR}) @constructor
        ({_SIGNATURE} @function . (function_body) @body)
        {_SIGNATURE} @function
        (function_signature (type_identifier) @of name: (identifier) @name)
        (declaration (initialized_identifier_list (initialized_identifier . (identifier) @name))) @variable
        (declaration (static_final_declaration_list (static_final_declaration . (identifier) @name))) @constant
        (static_final_declaration . (identifier) @name) @constant
        (initialized_identifier . (identifier) @name) @variable
        ((type_identifier) @of . (initialized_identifier_list (initialized_identifier . (identifier) @name)))
        (initialized_variable_definition name: (identifier) @name) @variable
        (initialized_variable_definition (type_identifier) @of name: (identifier) @name)
        (initialized_variable_definition name: (identifier) @name
            [(selector) (new_expression) (const_object_expression)] @value .)
        (initialized_identifier . (identifier) @name (selector) @value .)

        (formal_parameter (identifier) @name) @parameter
        (formal_parameter (type_identifier) @of (identifier) @name)
        (for_loop_parts name: (identifier) @name @local)
        [(catch_parameters (identifier) @name @local) (variable_pattern (identifier) @name @local)]
        [(block) (function_expression) (for_statement)] @block

        (import_specification (configurable_uri (uri) @value) (identifier) @name) @alias
        (import_specification (configurable_uri (uri) @open) . [";" (combinator)])
        [(library_export (configurable_uri (uri) @open)) (part_directive (uri) @open) (part_of_directive (uri) @open)]
        (uri) @import
        (argument_part) @arguments
        (new_expression (arguments) @arguments)
        (const_object_expression (arguments) @arguments)
        [(label (identifier) @label) (extension_declaration name: (identifier) @label)]
        (this) @self
        (super) @super
        (_ ["." "?."] . (identifier) @member)
        (cascade_selector (identifier) @member)
        (type_identifier) @type_name
        [(identifier) (identifier_dollar_escaped)] @read
    """

    def module_path(self, written: str) -> str:
        path = written.strip("'\"").removesuffix(".dart")
        if path.startswith("package:"):
            return "lib/" + path.partition("/")[2]
        return f"./{path}"
