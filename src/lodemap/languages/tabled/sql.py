import re

from tree_sitter import Node

from lodemap.languages.tabled.lowering import Tabled, blanked

_NAME = "(object_reference name: (identifier) @name)"
# The rows of a dump, which are most of its bytes and declare nothing.
_ROWS = re.compile(rb"(?<=FROM stdin;)(?s:.*?)\n\\\.|^INSERT INTO [^\n]*\bVALUES ?\([^\n]*\);(?=\r?$)", re.MULTILINE)


class Sql(Tabled):
    modifiers = {}
    query = f"""
        (create_table {_NAME} (column_definitions)? @body) @struct
        (create_table (column_definitions (column_definition name: (_) @name) @field))
        [(create_view {_NAME}) (create_materialized_view {_NAME})] @struct
        [(create_function (keyword_function) . {_NAME}) (create_procedure (keyword_procedure) . {_NAME})] @function
        (create_trigger (keyword_trigger) . {_NAME}) @function
        (create_type {_NAME}) @type

        (invocation . (object_reference name: (identifier) @call))
        (create_trigger (keyword_execute) (object_reference name: (identifier) @call))
        (field (object_reference) @ignore)
        (cte . (identifier) @name @local)
        (statement) @block
        (object_reference name: (identifier) @read)
    """

    def repair(self, source: bytes) -> bytes:
        return blanked(source, _ROWS)

    def spelling(self, node: Node) -> str:
        return self.text(node).strip('"`[]').lower()
