import re
from itertools import pairwise

from tree_sitter import Node

from lodemap.languages.schemas.creating import SQL_NAME, added_columns
from lodemap.languages.schemas.tables import provide_table, use_sql
from lodemap.languages.tabled.lowering import Tabled, blanked
from lodemap.syntax.expressions import ANY_ARGUMENTS, NAME
from lodemap.syntax.facts import PARTIAL

# The rows of a dump, which are most of its bytes and declare nothing.
_ROWS = re.compile(
    rb"(?m)^COPY .* FROM stdin;(?s:.*?)\n\\\.|^INSERT INTO [^\n(]*(?:\([^()]*\) )?VALUES ?\(.*\);(?=\r?$)"
)
_PROSE = re.compile(rb"--.*|/\*(?s:.*?)\*/|(?P<string>'[^']*')")
_BRACKETED = re.compile(rb"(?<![\w\])])\[([A-Za-z_][\w ]*)\]")
_QUALIFIER = re.compile(rb"@\w+@\.")  # a schema that is filled in on installing
_CREATE = re.compile(rb"(?im)^create\s")
_ROUTINE = re.compile(
    rb"(?i)create\s+(?:[\w=@`%]+\s+){0,5}?(?P<kind>function|proc|procedure|trigger|view)\s+(?:if not exists\s+)?"
    + SQL_NAME
)
_ROUTINE_END = re.compile(rb"(?s).*?(\$\w*\$).*?\1[^;]*;")
_SITE = re.compile(
    rb"(?i)(?:\b(?:(?P<table>from|join|into|update|references|table)|(?P<runs>exec|call))\s+|(?<![\w@.]))"
    + SQL_NAME
    + rb"(?P<called>\s*\()?"
)
_DATA_STATEMENT = re.compile(rb"(?i)\b(?:select|insert\s+into|delete\s+from|(?<!on )update)\s[^;]*")


class Sql(Tabled):
    """The grammar knows no dialect's procedural code, so routines and views are read word by word."""

    modifiers = {}
    query = """
        (create_table (object_reference name: (identifier) @name) (column_definitions)? @body) @struct
        (create_table (column_definitions (column_definition name: (_) @name) @field))
        (create_type (object_reference name: (identifier) @name)) @type

        (invocation . (object_reference name: (identifier) @call))
        (field (object_reference) @ignore)
        (cte . (identifier) @name @local)
        (statement) @block
        (object_reference name: (identifier) @read)
    """

    def repair(self, source: bytes) -> bytes:
        code = blanked(blanked(source, _ROWS), _QUALIFIER)
        code = _PROSE.sub(_without_words, code)
        return _BRACKETED.sub(rb'"\1"', code)

    def lower_file(self) -> None:
        super().lower_file()
        for definition in self.definitions[1:]:
            table = definition.outer
            if definition.kind == "struct":
                definition.flags |= PARTIAL  # migrations and dialects create one table many times
                provide_table(definition, definition.name)
            elif definition.kind == "field" and table is not None:
                provide_table(definition, table.name, definition.name)
        for altered, added in added_columns(self.source):
            self._add_column(_name(altered), added)
        for statement in _DATA_STATEMENT.finditer(self.source):
            use_sql(self.facts, statement[0], statement.start(), with_tables=False)

    def _add_column(self, table: str, added: re.Match[bytes]) -> None:
        column = self.declare_at(_name(added), added.start("name"), "field", added.start(), added.end())
        column.receiver = (NAME, table, added.start(), 0)
        provide_table(column, table, column.name)

    def spelling(self, node: Node) -> str:
        return self.text(node).strip('"`').lower()

    def trees(self) -> list[Node]:
        """Parses each `CREATE` on its own, so that an error in one statement does not spread."""
        trees = []
        cuts = [0, *[found.start() for found in _CREATE.finditer(self.source)], len(self.source)]
        for start, end in pairwise(cuts):
            if head := _ROUTINE.match(self.source, start, end):
                start = self._routine(head, end)
            if self.source[start:end].strip():
                trees.append(self.reparse(start, end))
        return trees

    def _routine(self, head: re.Match[bytes], limit: int) -> int:
        """Lower a routine or a view, and return where it ends."""
        source, is_view = self.source, head["kind"].lower() == b"view"
        if is_view:
            end = source.find(b";", head.end(), limit) + 1
        else:
            end = quoted.end() if (quoted := _ROUTINE_END.match(source, head.end(), limit)) else 0
        end = end or head.start() + len(source[head.start() : limit].rstrip())
        kind = "struct" if is_view else "function"
        definition = self.declare_at(_name(head), head.start("name"), kind, head.start(), end)
        definition.body = max(source.find(b"\n", head.end(), end), head.end())
        self.publish(definition)
        for site in _SITE.finditer(source, head.end(), end):
            named = (NAME, _name(site), site.start("name"), definition.index)
            if site["runs"] or (site["called"] and (site["table"] or b"from").lower() in (b"from", b"join")):
                self.call(named, ANY_ARGUMENTS)
            elif site["table"]:
                self.use(named)
        return end


def _without_words(prose: re.Match[bytes]) -> bytes:
    """A string keeps its quotes, so that what it ends keeps its length."""
    return b"'".ljust(len(prose[0]) - 1) + b"'" if prose["string"] else b" " * len(prose[0])


def _name(found: re.Match[bytes]) -> str:
    return found["name"].decode("utf-8", "replace").lower()
