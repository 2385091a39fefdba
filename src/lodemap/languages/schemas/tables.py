"""The keys of a database's tables and columns, and their uses in SQL.

SQL in a string or a mapper is often a fragment with holes in it, which no grammar reads. So it is read word by word.
"""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from lodemap.syntax.expressions import LITERAL, Expr
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.joins import provide_key, use_key

TABLE: Final = "table"  # the domain of both `orders` and `orders.due_at`
BY_MODEL: Final[Expr] = (LITERAL, "", "model")  # the operand of a use that only a schema answers

_TOKEN: Final = rb"""--.*|'[^'\n]*'|[#$]\{[^}\n]*\}|[:@$%]\(?\w+|(?P<word>[\w\x80-\xff]+)|(?P<sign>[.,;()=?])"""
_BEFORE_TABLE: Final = frozenset({"from", "join", "into", "update", "table", "references"})
_KEYWORDS: Final = _BEFORE_TABLE | frozenset(
    "select insert delete set values where and or not null is in on as by group order having limit offset left right "
    "inner outer cross full natural union all distinct case when then else end asc desc like ilike between exists with "
    "returning using true false default if only for do conflict duplicate nothing lateral".split()
)
_MOST_TABLES: Final = 8  # in one statement, for a column without a qualifier to be looked for in each


class _Token(NamedTuple):
    word: str  # in lower case; or else a sign
    text: str
    at: int

    @property
    def is_name(self) -> bool:
        return self.word.isidentifier() and self.word not in _KEYWORDS


_GAP: Final = _Token(";", "", -1)


def table_key(table: str, column: str = "") -> str:
    return f"{table}.{column}".lower() if column else table.lower()


def provide_table(definition: Definition, table: str, column: str = "") -> None:
    provide_key(definition, TABLE, table_key(table, column))


def map_to_table(model: Definition, table: str, column: str = "") -> None:
    """A model or its field uses what a schema declares, and SQL that names that reaches the model too."""
    provide_table(model, table, column)
    use_key(model.file, TABLE, table_key(table, column), model.name, model.at, operands=(BY_MODEL,))


def use_sql(facts: FileFacts, sql: bytes, start: int, with_tables: bool = True) -> None:
    """Makes sites of the tables and columns in some statements, which stand at `start` in the file."""
    statement: list[_Token] = []
    for found in re.finditer(_TOKEN, sql):
        if found["sign"] == b";":
            _use_statement(facts, statement, with_tables)
            statement = []
        elif found.lastgroup:
            text = found[0].decode(errors="replace")
            statement.append(_Token(text.lower(), text, start + found.start()))
    _use_statement(facts, statement, with_tables)


def _use_statement(facts: FileFacts, tokens: list[_Token], with_tables: bool) -> None:
    tokens = [_GAP, *tokens, _GAP, _GAP, _GAP]
    tables, taken, written = _tables_in(facts, tokens, with_tables)
    everywhere = list(dict.fromkeys(tables.values()))
    clause = ""
    for index, token in enumerate(tokens[:-2]):
        before, after = tokens[index - 1].word, tokens[index + 1].word
        clause = token.word if token.word in ("into", "set", "select", "values", "where", "on") else clause
        if not token.is_name or index in taken or after in ("(", ".") or before == "as":
            continue
        writes = clause == "into" or (clause == "set" and after == "=" and before in ("set", ",", "."))
        if before == ".":
            owners = [tables[qualifier]] if (qualifier := tokens[index - 2].word) in tables else []
        else:
            owners = [written] if writes and written else everywhere[:_MOST_TABLES]
        for table in owners:
            use_key(facts, TABLE, table_key(table, token.word), token.text, token.at, writes=writes)


def _tables_in(facts: FileFacts, tokens: list[_Token], are_used: bool) -> tuple[dict[str, str], set[int], str]:
    """The tables by name and alias, the indexes of the tokens that name them, and the one that is written."""
    tables: dict[str, str] = {}
    taken: set[int] = set()
    written = ""
    for index, opener in enumerate(tokens):
        writes = opener.word in ("into", "update") or tokens[index - 1].word == "delete"
        follows = opener.word in _BEFORE_TABLE and tokens[index - 1].word not in ("key", "do", "for", "create")
        while follows and tokens[index + 1].is_name:
            index += 1
            while tokens[index + 1].word == "." and tokens[index + 2].is_name:  # after its schema
                index += 2
            table = tokens[index]
            tables[table.word] = table.word
            written = written or table.word * writes
            taken.add(index)
            if are_used:
                use_key(facts, TABLE, table.word, table.text, table.at, writes=writes)
            index += tokens[index + 1].word == "as"
            if tokens[index + 1].is_name:
                taken.add(index := index + 1)
                tables[tokens[index].word] = table.word
            index += 1
            follows = opener.word == "from" and tokens[index].word == ","
    return tables, taken, written
