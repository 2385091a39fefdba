"""The tables of SQLAlchemy's models, and of those of Flask-SQLAlchemy and SQLModel, which build on it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, called, literal, written
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.models import fields_by_class, map_model
from lodemap.syntax.casing import snake_case
from lodemap.syntax.facts import Definition

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger("SQLAlchemy's tables", words=("__tablename__", "db.Model", "table=True"))

_COLUMNS: Final = ("Column", "mapped_column")
_IS_TABLE: Final = re.compile(rb"\btable=True\b")


class Tables(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        for model, fields in fields_by_class(file.facts):
            if table := _table_of(file, model, fields):
                stored = (field for field in fields.values() if field.kind == "field" and field.name[0] != "_")
                map_model(model, table, ((field, _column_of(field)) for field in stored))


def _table_of(file: FileReader, model: Definition, fields: dict[str, Definition]) -> str | None:
    if "__tablename__" in fields:
        return literal(fields["__tablename__"].value)
    if "__abstract__" not in fields and "db.Model" in map(written, model.bases):
        return snake_case(model.name)
    return model.name if _IS_TABLE.search(file.source, model.at, model.body) else None


def _column_of(field: Definition) -> str:
    stated = argument(field.value, 0, "name") if field.value and called(field.value) in _COLUMNS else None
    return literal(stated) or field.name
