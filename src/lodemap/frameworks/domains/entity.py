"""The table of an Entity Framework entity. The key is the class's name, and the operand the table's default name.

Its noted providers are the places that state another name. A use means the table's declarations.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

from lodemap.languages.schemas.tables import TABLE, table_key
from lodemap.resolve.joining import Domain, nearest, noted_providers
from lodemap.syntax.expressions import Expr, name_in
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import CONSTANT, IDENTIFIER, OPERANDS
from lodemap.syntax.joins import keys_provided_by

ENTITY: Final = "entity"

_DECLARED: Final = ("struct", "table")  # the kinds of a table in a schema or a migration


class Entities(Domain):
    topic = "database"
    joins_all = True
    needs_provider = False
    is_renamable = False

    def providers(self, use: Expr, file: FileFacts) -> Sequence[Definition]:
        stated = [table for each in nearest(super().providers(use, file), file) for table in _tables_of(each)]
        tables = stated or [table_key(use[OPERANDS][0][CONSTANT])]
        declared = (each for table in tables for each in noted_providers(self.resolver, TABLE, table))
        return nearest([each for each in declared if each.kind in _DECLARED], file)

    def implied_keys(self, definition: Definition) -> Iterable[str]:
        for table in _tables_of(definition) if definition.kind in _DECLARED else ():
            for mapped in noted_providers(self.resolver, TABLE, table):
                entity = name_in(mapped.value) if mapped.value else None
                yield entity[IDENTIFIER] if entity else mapped.name


def _tables_of(definition: Definition) -> list[str]:
    return [key for domain, key in keys_provided_by(definition) if domain == TABLE]
