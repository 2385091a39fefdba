"""Drizzle ORM. Each column and relation is a definition, which rows have as a member."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, called, chain, literal
from lodemap.frameworks.ecmascript._keys import declare_keys, keys_given_to
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.models import map_model
from lodemap.resolve.memo import remembered
from lodemap.resolve.sites import call_sites
from lodemap.resolve.values import UNKNOWN, VALUES, Found, Instance, Value
from lodemap.syntax.casing import snake_case
from lodemap.syntax.facts import Definition
from lodemap.syntax.fields import ARGUMENTS

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger("Drizzle", imports=("drizzle-orm", "drizzle-zod"), dependency="drizzle-orm")

_STUB: Final = "<ecmascript>/drizzle.ts"
_TABLE_MAKERS: Final = ("pgTable", "mysqlTable", "sqliteTable", "singlestoreTable", "table")
# `createTable` is the usual name of a project's own maker, which adds a prefix to each table's name.
_DECLARING: Final = (*_TABLE_MAKERS, "createTable", "relations")


class Drizzle(Framework):
    stubs = dict.fromkeys((*TRIGGER.imports, "drizzle-orm/*"), _STUB)

    @staticmethod
    def read(file: FileReader) -> None:
        declare_keys(file, file.calls(*_DECLARING), position=1)
        for model in file.facts.definitions:
            made = [call for call in chain(model.value) if called(call) in _TABLE_MAKERS] if model.value else []
            if made and model.name and (table := literal(argument(made[0], 0))):
                keys = keys_given_to(file, made[0], 1)
                map_model(model, table, ((key, column) for key in keys for column in _columns_of(key)))

    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        if not isinstance(receiver, Instance) or not receiver.arguments:
            return None
        if (receiver.definition.name, receiver.definition.file.path) != ("RelationsOf", _STUB):
            return None
        return self.resolver.members.lookup(self._relations_of(receiver.arguments[0]), name, space)

    @remembered
    def _relations_of(self, columns: Value) -> Value:
        """The literal that `relations(table, ...)` lists them in, wherever that call is."""
        resolver = self.resolver
        for file in resolver.files_with("relations", "ecmascript"):
            for _, _, call in call_sites(file, "relations"):
                table = resolver.evaluate(call[ARGUMENTS][0], file) if call[ARGUMENTS] else UNKNOWN
                own = resolver.members.lookup(table, "$columns", VALUES)
                if own and own.definitions and resolver.value_of(own) == columns:
                    return resolver.evaluate(call, file)
        return UNKNOWN


def _columns_of(key: Definition) -> list[str]:
    """A column with no name of its own has its key's, in snake case if a setting elsewhere says so."""
    calls = list(chain(key.value)) if key.value else []
    stated = literal(argument(calls[-1], 0)) if calls else None
    return [stated] if stated else list(dict.fromkeys([key.name.lower(), snake_case(key.name)]))
