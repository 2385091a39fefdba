"""Helps with ORMs, whose classes stand for tables and whose fields for columns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from lodemap.frameworks.calls import called
from lodemap.languages.schemas.tables import map_to_table
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import Definition, FileFacts


def mark_of(definition: Definition, *names: str) -> Expr | None:
    return next((mark for mark in definition.decorators if called(mark) in names), None)


def fields_by_class(facts: FileFacts) -> Iterator[tuple[Definition, dict[str, Definition]]]:
    fields: dict[int, dict[str, Definition]] = {}
    for definition in facts.definitions:
        if definition.kind in ("field", "property"):
            fields.setdefault(definition.parent, {})[definition.name] = definition
    return ((each, fields.get(each.index, {})) for each in facts.definitions if each.kind in ("class", "struct"))


def map_model(model: Definition, table: str, columns: Iterable[tuple[Definition, str]]) -> None:
    map_to_table(model, table)
    for field, column in columns:
        map_to_table(field, table, column)
