"""JPA's entities, named as Spring and most others name their tables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, literal
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.models import fields_by_class, map_model, mark_of
from lodemap.syntax.casing import snake_case
from lodemap.syntax.facts import STATIC, Definition

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger("JPA", imports=("javax.persistence", "jakarta.persistence"))


class Jpa(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        for model, fields in fields_by_class(file.facts):
            if mark_of(model, "Entity"):
                stored = (field for field in fields.values() if not field.flags & STATIC)
                map_model(model, _name_of(model, "Table"), ((f, _name_of(f, "Column", "JoinColumn")) for f in stored))


def _name_of(definition: Definition, *marks: str) -> str:
    mark = mark_of(definition, *marks)
    return (mark and literal(argument(mark, "name"))) or snake_case(definition.name)
