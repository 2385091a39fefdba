from tree_sitter import Node

from lodemap.languages.tabled.lowering import Tabled

_CALL = "(call_expression . [(identifier) @name (field_expression value: (_) @receiver (identifier) @name .)])"
_TYPE = "[(identifier) @{0} (parametrized_type_expression . (identifier) @{0})]"
_NAME = _TYPE.format("name")
_TYPE_HEAD = f"(type_head [{_NAME} (binary_expression . {_NAME} {_TYPE.format('base')} .)])"
_TYPED = "[(identifier) @name (typed_expression . (identifier) @name)]"
_PARAMETERS = f"""(call_expression (argument_list
    [(identifier) @name (typed_expression . (identifier) @name) (unary_typed_expression) @name
    (splat_expression {_TYPED}) @variadic (named_argument . {_TYPED}) @default] @parameter))"""


def _heads(around: str, call: str) -> str:
    """A pattern for each form of a function's head: it may have a result type, and a `where`."""
    wrapped = [
        f'({head} @_head (#match? @_head "[)] *(::|where)"))' for head in (f"(_ . {call})", f"(_ . (_ . {call}))")
    ]
    return "\n".join(around % head for head in (call, *wrapped))


class Julia(Tabled):
    modifiers = {}
    query = f"""
        (module_definition name: (identifier) @name) @module
        (struct_definition {_TYPE_HEAD}) @struct
        (abstract_definition {_TYPE_HEAD}) @interface
        (struct_definition {_TYPED} @field)
        {_heads("(function_definition (signature %s)) @function", _CALL)}
        {_heads("(assignment . %s) @function", _CALL)}
        (function_definition (signature (identifier) @name)) @function
        (macro_definition (signature {_CALL})) @macro
        (const_statement (assignment . {_NAME})) @constant
        (assignment . (identifier) @name (_) @value .) @variable

        {_heads("(signature %s)", _PARAMETERS)}
        {_heads("(assignment . %s)", _PARAMETERS)}
        (typed_expression . (identifier) @name {_TYPE.format("of")})
        [(for_binding . (_) @pattern) (arrow_function_expression . (_) @pattern) (do_clause (argument_list) @pattern)]
        (assignment . [(open_tuple) (tuple_expression)] @pattern)
        [(for_statement) (let_statement) (do_clause) (arrow_function_expression)] @block
        (macro_argument_list (string_literal) . (compound_statement) @block)

        (call_expression (argument_list) @arguments)
        [(macro_identifier) @call (broadcast_call_expression . (identifier) @call)]
        (macro_identifier) @read
        [(named_argument . (identifier) @label) (macro_identifier (identifier) @label)]
        (field_expression (identifier) @member .)
        (identifier) @read
    """

    def spelling(self, node: Node) -> str:
        """A macro is declared without the `@` that sets it apart from a function of its name."""
        is_macro = self.source.endswith(b"macro ", 0, node.start_byte)
        return "@" * is_macro + self.text(node)
