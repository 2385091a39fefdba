"""The tables in Laravel's migrations, the queries that name them, and the models that Eloquent maps to them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, called, literal, position, receiver, written
from lodemap.frameworks.columns import column_of
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.models import fields_by_class
from lodemap.frameworks.routing.resources import plural
from lodemap.languages.schemas.tables import TABLE, map_to_table, provide_table, table_key
from lodemap.resolve.values import VALUES, Found, Value
from lodemap.syntax.casing import snake_case
from lodemap.syntax.expressions import ARGUMENT, NAME, Expr
from lodemap.syntax.facts import Definition
from lodemap.syntax.fields import OP, OUTER_CALL
from lodemap.syntax.joins import use_key

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger("Eloquent's tables", imports=("Illuminate.Database",), names=("Schema", "DB", "Model"))

_NO_COLUMNS: Final = r"drop.*|rename.*|index|unique|primary|foreign|fullText|morphs|nullableMorphs"


class Tables(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        blueprints: dict[int, tuple[str, Definition | None]] = {}
        for call in file.calls("create", "table"):
            name, facade = literal(argument(call, 0)), written(receiver(call))
            if name and facade in ("Schema", "DB") and (at := file.place_of(name, position(call))) is not None:
                blueprints[id(call)] = name, _table(file, name, at, is_new=called(call) == "create")
        for call in list(file.facts.calls) if blueprints else ():
            outer = file.facts.scope_at(position(call)).context
            if outer and outer[OP] == ARGUMENT and (blueprint := blueprints.get(id(outer[OUTER_CALL]))):
                _declare_column(file, call, *blueprint)
        for model, fields in fields_by_class(file.facts):
            stated = next((literal(field.value) for name, field in fields.items() if name.lstrip("$") == "table"), None)
            if (
                any(written(base).endswith(("Model", "Authenticatable")) for base in model.bases)
                and model.name != "Model"
            ):
                map_to_table(model, stated or plural(snake_case(model.name)))

    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        return column_of(self.resolver, receiver, name) if space == VALUES else None


def _table(file: FileReader, name: str, at: int, is_new: bool) -> Definition | None:
    if not is_new:
        use_key(file.facts, TABLE, table_key(name), name, at)
        return None
    string = file.node_at(at - 1, at + len(name.encode()) + 1)
    arguments = string and string.parent and string.parent.parent
    table = file.declare(name, "struct", at, arguments.end_byte if arguments else at)
    provide_table(table, name)
    return table


def _declare_column(file: FileReader, call: Expr, table: str, owner: Definition | None) -> None:
    name = literal(argument(call, 0))
    is_column = name and receiver(call)[OP] == NAME and not re.fullmatch(_NO_COLUMNS, called(call))
    if name and is_column and (at := file.place_of(name, position(call))) is not None:
        provide_table(file.declare(name, "field", at, at + len(name.encode()), owner), table, name)
