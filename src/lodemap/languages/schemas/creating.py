"""Finds the tables and columns that SQL creates, without a grammar. Each match has the group `name`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

SQL_NAME: Final = rb"""(?:[\w"`]+\.)*+["`]?(?P<name>(?!\d)[\w\x80-\xff]++)["`]?"""

_NOT_A_COLUMN: Final = rb"(?!(?:constraint|index|key|primary|foreign|unique|check|fulltext|like|exclude)\b)"
_ALTER: Final = re.compile(rb"(?i)\balter\s+table\s+(?:if exists\s+|only\s+)*" + SQL_NAME + rb"(?P<changes>[^;]*)")
_ADDED: Final = re.compile(
    rb"(?i)\b(?:add\s+(?:column\s+)?+(?:if not exists\s+)?+|rename\s+column\s+\S+\s+to\s+)"
    + _NOT_A_COLUMN
    + SQL_NAME
    + rb"[^,\r\n]*"
)
_CREATE: Final = re.compile(rb"(?i)\bcreate\s+table\s+(?:if not exists\s+)?+" + SQL_NAME + rb"\s*\((?P<columns>[^;]*)")
_COLUMN: Final = re.compile(rb"(?i)(?:\s|--.*)*+" + _NOT_A_COLUMN + SQL_NAME)
_SIGN: Final = re.compile(rb"--.*|'[^']*'|[(),]")


def added_columns(sql: bytes) -> Iterator[tuple[re.Match[bytes], re.Match[bytes]]]:
    """Each `ALTER TABLE`, with a column that it adds or renames."""
    for altered in _ALTER.finditer(sql):
        yield from ((altered, added) for added in _ADDED.finditer(sql, *altered.span("changes")))


def created_tables(sql: bytes) -> Iterator[tuple[re.Match[bytes], list[re.Match[bytes]]]]:
    """Each `CREATE TABLE`, with its columns."""
    for created in _CREATE.finditer(sql):
        starts, depth = [created.start("columns")], 0
        for sign in _SIGN.finditer(sql, *created.span("columns")):
            depth += (sign[0] == b"(") - (sign[0] == b")")
            if depth < 0:
                break
            if sign[0] == b"," and not depth:
                starts.append(sign.end())
        yield created, [column for start in starts if (column := _COLUMN.match(sql, start))]
