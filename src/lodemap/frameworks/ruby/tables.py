"""The tables in Rails' schema and migrations, and the models that Active Record maps to them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, called, literal, position, receiver, written
from lodemap.frameworks.columns import column_of
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.routing.resources import plural
from lodemap.languages.schemas.tables import map_to_table, provide_table
from lodemap.resolve.values import Found, Value
from lodemap.syntax.casing import snake_case
from lodemap.syntax.expressions import ARGUMENT, NAME, Expr
from lodemap.syntax.facts import Definition
from lodemap.syntax.fields import OP, OUTER_CALL

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger(
    "Active Record's tables", names=("create_table", "add_column", "ApplicationRecord", "ActiveRecord")
)

_BASES: Final = ("ApplicationRecord", "ActiveRecord.Base")
_NO_COLUMNS: Final = frozenset({"index", "check_constraint", "foreign_key", "remove", "rename"})


class Tables(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        tables = {id(call): table for call in file.calls("create_table") if (table := _declare_table(file, call))}
        for call in list(file.facts.calls) if tables else ():
            outer = file.facts.scope_at(position(call)).context
            table = tables.get(id(outer[OUTER_CALL])) if outer and outer[OP] == ARGUMENT else None
            if table and called(call) not in _NO_COLUMNS and receiver(call)[OP] == NAME:
                _declare_column(file, table.name, call, 0, table)
        for call in file.calls("add_column"):
            _declare_column(file, literal(argument(call, 0)) or "", call, 1, None)
        for model in list(file.facts.definitions):
            if (
                model.kind == "class"
                and model.name != _BASES[0]
                and any(written(base) in _BASES for base in model.bases)
            ):
                stated = re.search(rb"""table_name = ["':](\w+)""", file.source[model.body : model.end])
                map_to_table(model, stated[1].decode() if stated else plural(snake_case(model.name)))

    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        return column_of(self.resolver, receiver, name.rstrip("=?"))

    def other_names(self, definition: Definition) -> Sequence[str]:
        return [definition.name + "=", definition.name + "?"] if definition.kind == "field" else ()


def _declare_table(file: FileReader, call: Expr) -> Definition | None:
    name = literal(argument(call, 0))
    at = file.place_of(name, position(call)) if name else None
    statement = (callee := file.node_at(position(call))) and callee.parent
    if name is None or at is None or statement is None:
        return None
    table = file.declare(name, "struct", at, statement.end_byte)
    provide_table(table, name)
    return table


def _declare_column(file: FileReader, table: str, call: Expr, place: int, owner: Definition | None) -> None:
    name = literal(argument(call, place))
    if name and (at := file.place_of(name, position(call))) is not None:
        column = name + "_id" * (called(call) in ("references", "belongs_to"))
        provide_table(file.declare(column, "field", at, at + len(name.encode()), owner), table, column)
