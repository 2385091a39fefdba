"""SQL in strings, which may be joined from several and have holes for values."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.framework import Framework, Trigger
from lodemap.languages.schemas.creating import added_columns, created_tables
from lodemap.languages.schemas.tables import provide_table, use_sql
from lodemap.syntax.facts import Definition

if TYPE_CHECKING:
    from tree_sitter import Node

    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger(
    "SQL in strings",
    words=(
        "SELECT",
        "INSERT ",
        "UPDATE ",
        "DELETE ",
        " TABLE ",
        "create table",
        '"select ',
        "'select ",
        "`select ",
        "insert into",
        "delete from",
        '"update ',
    ),
)

_VERB: Final = re.compile(
    rb"SELECT\s|INSERT\s|UPDATE\s|DELETE\s|select |insert into|delete from|update |TABLE\s|create table"
)
_STATEMENT: Final = re.compile(rb"(?i)\bfrom\s|\binsert\s+(?:\w+\s+){0,2}into\s|\bupdate\s+\S+\s+(?:\w+\s+)?set\s")
_TEXT_KINDS: Final = ("string", "heredoc", "text_block")
_JOINING: Final = ("binary_expression", "binary_operator", "binary", "additive_expression", "concatenated_string")
_ESCAPED_SPACE: Final = re.compile(rb"\\[nrt]")


class Sql(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        done = 0
        for verb in _VERB.finditer(file.source):
            node = file.node_at(verb.start()) if verb.start() >= done else None
            if node is not None and _is_text(node):
                whole = _whole_text(node)
                done, sql = whole.end_byte, _without_code(file, whole)
                if not _is_documentation(whole):
                    _declare_tables(file, sql, whole.start_byte)
                    if _STATEMENT.search(sql):
                        use_sql(file.facts, sql, whole.start_byte)


def _declare_tables(file: FileReader, sql: bytes, start: int) -> None:
    """Some applications keep their migrations in strings."""

    def declare(found: re.Match[bytes], kind: str, owner: Definition | None = None) -> Definition:
        name = found["name"].decode(errors="replace")
        return file.declare(name, kind, start + found.start("name"), start + found.end(), owner)

    for created, columns in created_tables(sql):
        table = declare(created, "table")
        provide_table(table, table.name)
        for column in (declare(each, "column", table) for each in columns):
            provide_table(column, table.name, column.name)
    for altered, added in added_columns(sql):
        column = declare(added, "column")
        provide_table(column, altered["name"].decode(errors="replace"), column.name)


def _is_text(node: Node) -> bool:
    return any(kind in node.type for kind in _TEXT_KINDS)


def _whole_text(node: Node) -> Node:
    while (outer := node.parent) and (_is_text(outer) or outer.type in _JOINING):
        node = outer
    return node


def _is_documentation(text: Node) -> bool:
    return text.parent is not None and text.parent.type in ("expression_statement", "block", "module")


def _without_code(file: FileReader, whole: Node) -> bytes:
    """The strings in a node at their offsets, with a `?` for anything that is computed."""
    sql = bytearray(b" " * (whole.end_byte - whole.start_byte))
    pending = [whole]
    while pending:
        node = pending.pop()
        start, end = node.start_byte - whole.start_byte, node.end_byte - whole.start_byte
        if node.type.endswith(("content", "fragment")):
            sql[start:end] = file.source[node.start_byte : node.end_byte]
        elif node.type.endswith("string_literal") and not node.named_child_count and end - start > 2:
            sql[start + 1 : end - 1] = file.source[node.start_byte + 1 : node.end_byte - 1]
        elif _is_text(node) or node.type in _JOINING:
            pending += node.named_children
        elif end > start and node.type != "escape_sequence":
            sql[start] = ord("?")
    return _ESCAPED_SPACE.sub(b"  ", sql)
