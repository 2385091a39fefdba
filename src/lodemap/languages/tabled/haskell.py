from tree_sitter import Node

from lodemap.languages.tabled.lowering import Tabled

_CALLEE = "[(variable) @call (constructor) @call (qualified id: (_) @call)]"


class Haskell(Tabled):
    has_clauses = True
    modifiers = {}
    separators = ()
    unqualified = ("variant", "field", "method")
    query = f"""
        [(data_type name: (_) @name) (newtype name: (_) @name) (type_synonym name: (_) @name)] @type
        (class name: (_) @name) @trait
        (instance name: (name) @base patterns: (_) @name) @impl
        [(data_constructor (_ name: (constructor) @name)) (newtype_constructor name: (_) @name)] @variant
        (gadt_constructor name: (constructor) @name) @variant
        (field name: (field_name) @name) @field
        (local_binds (bind name: (variable) @name @hoisted) @local)
        (generator pattern: (variable) @name @hoisted) @local
        (bind pattern: (variable) @name) @local
        (local_binds (signature name: (variable) @label))
        (signature name: (variable) @name) @function
        [(function name: (variable) @name) (bind name: (variable) @name)] @function

        [(patterns) @pattern (alternative pattern: (_) @pattern) (bind pattern: (_) @pattern)]
        [(generator pattern: (_) @pattern) (pattern_guard pattern: (_) @pattern)]
        [(lambda) (alternative) (let_in) (do) (list_comprehension)] @block

        (import module: (module) @value alias: (module) @name) @alias
        (import "qualified" module: (module) @name @path !alias) @alias
        ((import module: (module) @open) @_import (#not-match? @_import "\\\\bqualified\\\\b"))
        (import module: (module) @import)
        (header) @ignore
        (apply function: {_CALLEE})
        (infix left_operand: {_CALLEE} operator: (operator) @_operator (#any-of? @_operator "$" "$!" "<$>" "=<<"))
        (infix_id {_CALLEE})
        (do (exp {_CALLEE}))
        (bind expression: {_CALLEE})
        (qualified module: (module) @type_name id: (_) @member)
        (name) @type_name
        (constructor) @read
        (variable) @read
    """

    def spelling(self, node: Node) -> str:
        return " ".join(self.text(node).removesuffix(".").split())
