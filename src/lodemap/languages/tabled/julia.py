from lodemap.languages.tabled.lowering import Tabled

_CALL = "(call_expression . [(identifier) @name (field_expression value: (_) @receiver (identifier) @name .)] (argument_list))"
_HEAD = f"[{_CALL} (typed_expression . {_CALL}) (where_expression . [{_CALL} (typed_expression . {_CALL})])]"
_TYPE = "[(identifier) @{0} (parametrized_type_expression . (identifier) @{0})]"
_NAME = _TYPE.format("name")
_TYPE_HEAD = f"(type_head [{_NAME} (binary_expression . {_NAME} {_TYPE.format('base')} .)])"
_TYPED = f"[(identifier) @name (typed_expression . (identifier) @name {_TYPE.format('of')}?)]"
_LIST = f"""(call_expression (argument_list [{_TYPED} (unary_typed_expression) @name (splat_expression {_TYPED}) @variadic
    (named_argument . {_TYPED}) @default] @parameter))"""
_PARAMETERS = f"[{_LIST} (typed_expression . {_LIST}) (where_expression . [{_LIST} (typed_expression . {_LIST})])]"


class Julia(Tabled):
    modifiers = {}
    query = f"""
        (module_definition name: (identifier) @name) @module
        (struct_definition {_TYPE_HEAD}) @struct
        (abstract_definition {_TYPE_HEAD}) @interface
        (struct_definition {_TYPED} @field)
        (function_definition (signature [{_HEAD} (identifier) @name])) @function
        (macro_definition (signature {_HEAD})) @macro
        (assignment . {_HEAD}) @function
        (const_statement (assignment . {_NAME})) @constant
        (assignment . (identifier) @name (_) @value .) @variable

        [(signature {_PARAMETERS}) (assignment . {_PARAMETERS})]
        [(for_binding . (_) @pattern) (arrow_function_expression . (_) @pattern) (do_clause (argument_list) @pattern)]
        (assignment . [(open_tuple) (tuple_expression)] @pattern)
        [(for_statement) (let_statement) (do_clause) (arrow_function_expression) (compound_statement)] @block
        (macro_argument_list (compound_statement) @block)

        [(call_expression (argument_list) @arguments) (macro_identifier (identifier) @call)]
        (broadcast_call_expression . (identifier) @call)
        (named_argument . (identifier) @label)
        (field_expression (identifier) @member .)
        (identifier) @read
    """
