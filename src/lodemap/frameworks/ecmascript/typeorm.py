"""TypeORM: its entities map to tables, and its repositories take and give them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, called, literal
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.models import fields_by_class, map_model, mark_of
from lodemap.syntax.casing import snake_case
from lodemap.syntax.expressions import DEFINED, Expr
from lodemap.syntax.fields import ARGUMENTS, DEFINITION_INDEX, OP

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger("TypeORM", imports=("typeorm",), dependency="typeorm")


class TypeOrm(Framework):
    loaded_files = (r".*\.(entity|subscriber)\.[jt]s|(.*/)?data-source\.[jt]s",)

    stubs = dict.fromkeys(TRIGGER.imports, "<ecmascript>/typeorm.ts")

    @staticmethod
    def read(file: FileReader) -> None:
        for model, fields in fields_by_class(file.facts):
            if mark := mark_of(model, "Entity"):
                marks = ((field, each) for field in fields.values() for each in field.decorators)
                columns = ((f, _name_in(file, each) or f.name) for f, each in marks if called(each).endswith("Column"))
                table = literal(argument(mark, 0)) or _name_in(file, mark) or snake_case(model.name)
                map_model(model, table, columns)


def _name_in(file: FileReader, mark: Expr) -> str | None:
    """The option `name`."""
    options = (file.facts.definitions[given[DEFINITION_INDEX]] for given in mark[ARGUMENTS] if given[OP] == DEFINED)
    found = (re.search(rb"""\bname: *["'](\w+)""", file.source[each.start : each.end]) for each in options)
    return next((name[1].decode() for name in found if name), None)
