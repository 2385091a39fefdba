"""GORM's models. A struct is one if it has a `gorm` tag, embeds `gorm.Model` or states its table."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import literal, written
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.models import fields_by_class, map_model
from lodemap.frameworks.routing.resources import plural
from lodemap.syntax.casing import snake_case
from lodemap.syntax.facts import Definition

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger(
    "GORM", words=('gorm:"', "gorm.Model", "TableName() string"), dependency=r"gorm\.io/gorm|github\.com/jinzhu/gorm"
)

_SIGN_OF_MODEL: Final = re.compile(rb'\bgorm(?::"|\.Model\b)')
_TAG: Final = re.compile(rb'\bgorm:"([^"]*)"')
_COLUMN_OPTION: Final = re.compile(rb"(?i)\bcolumn: *(\w+)")


class Gorm(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        methods = file.facts.named("TableName")
        stated = {written(each.receiver): _returned_name(file, each) for each in methods if each.receiver}
        for model, fields in fields_by_class(file.facts):
            if model.name in stated or _SIGN_OF_MODEL.search(file.source, model.start, model.end):
                table = stated.get(model.name, plural(snake_case(model.name)))
                if table:
                    map_model(model, table, _columns(file, fields.values()))


def _returned_name(file: FileReader, method: Definition) -> str | None:
    """A string, or a constant of the same file, as GORM's generator writes it. None if it is computed."""
    found = re.search(rb'\{\s*return\s+(?:["`](\w+)["`]|(\w+))\s*\}', file.source[method.start : method.end])
    if found and found[2]:
        return next((literal(constant.value) for constant in file.facts.named(found[2].decode())), None)
    return found[1].decode() if found else None


def _columns(file: FileReader, fields: Iterable[Definition]) -> Iterator[tuple[Definition, str]]:
    for field in fields:
        tag = _TAG.search(file.source, field.start, field.end)
        options = tag[1] if tag else b""
        if field.name[:1].isupper() and options not in (b"-", b"-:all"):
            stated = _COLUMN_OPTION.search(options)
            yield field, stated[1].decode() if stated else snake_case(field.name)
