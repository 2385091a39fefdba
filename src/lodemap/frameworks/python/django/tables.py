"""The tables of Django's models."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, called, literal
from lodemap.frameworks.domains.table import OF_APPLICATION
from lodemap.frameworks.models import fields_by_class, map_model
from lodemap.frameworks.python.django.models import KEY_SUFFIX, is_foreign_key
from lodemap.syntax.facts import Definition

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

_WITHOUT_COLUMN: Final = ("ManyToManyField", "GenericForeignKey")


def note_tables(file: FileReader) -> None:
    if b"models" not in file.source:
        return
    classes = dict(fields_by_class(file.facts))
    options = {meta.outer: fields for meta, fields in classes.items() if meta.name == "Meta"}
    for model, fields in classes.items():
        columns = [(field, column) for field in fields.values() if (column := _column_of(field))]
        if columns and model.bases and (table := _table_of(file, model, options.get(model, {}))):
            map_model(model, table, columns)


def _table_of(file: FileReader, model: Definition, options: dict[str, Definition]) -> str | None:
    """By default it is named for the application and the model. Only the domain can know the application."""
    if "db_table" in options:
        return literal(options["db_table"].value)
    if "abstract" in options and file.source.endswith(b"True", 0, options["abstract"].end):
        return None
    if "model" in options or model.name.endswith(("Form", "Serializer", "FilterSet")):  # these have fields too
        return None
    label = literal(options["app_label"].value) if "app_label" in options else None
    return f"{label or OF_APPLICATION}_{model.name}"


def _column_of(field: Definition) -> str | None:
    kind = called(field.value) if field.value else ""
    if field.value is None or not kind.endswith(("Field", "ForeignKey")) or kind in _WITHOUT_COLUMN:
        return None
    return literal(argument(field.value, "db_column")) or field.name + KEY_SUFFIX * is_foreign_key(field)
