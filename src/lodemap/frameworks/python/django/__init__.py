"""Django."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.python.django import forms
from lodemap.frameworks.python.django.models import (
    KEY_SUFFIX,
    STUB,
    Models,
    is_foreign_key,
    may_be_on_any_model,
    note_relations,
)
from lodemap.frameworks.python.django.settings import SETTINGS_CLASS, find_setting, may_have_default
from lodemap.resolve.values import EXTERNAL, UNKNOWN, Found, Instance, Value, alternatives, join, type_name
from lodemap.syntax.facts import FUNCTION_KINDS
from lodemap.syntax.fields import FORM, IDENTIFIER, OPERANDS, RECEIVER

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader
    from lodemap.frameworks.routing.model import Route
    from lodemap.frameworks.values import Values
    from lodemap.resolve.resolver import Resolver
    from lodemap.syntax.expressions import Expr
    from lodemap.syntax.facts import Definition, FileFacts

TRIGGER: Final = Trigger("Django", imports=("django", "rest_framework"), names=("objects",), dependency="django")

_STUBBED: Final = ("conf", "db.models", "db.models.query", "db.models.manager", "shortcuts")


class Django(Framework):
    loaded_files = (r"(.*/)?(management/commands/\w+|templatetags/\w+|admin|apps|urls|wsgi|asgi)\.py",)
    stubs = {f"django.{module}": STUB for module in _STUBBED}

    def __init__(self, resolver: Resolver) -> None:
        super().__init__(resolver)
        self.models = Models(resolver)

    @staticmethod
    def read(file: FileReader) -> None:
        from lodemap.frameworks.python.django import strings, tables

        note_relations(file)
        tables.note_tables(file)
        strings.note_field_names(file)
        strings.note_setting_names(file)
        strings.note_route_names(file)
        strings.note_spliced_patterns(file)

    def evaluate(self, expr: Expr, file: FileFacts) -> Value:
        if expr[FORM] == forms.SETTINGS:
            return self.models.instance(SETTINGS_CLASS)
        (operand,) = expr[OPERANDS]
        if expr[FORM] == forms.RELATED_ROW:
            return self.models.related_row(self.resolver.evaluate(operand[RECEIVER], file), operand[IDENTIFIER])
        of_library = UNKNOWN if expr[FORM] == forms.ROW else EXTERNAL
        return join(
            [self.models.row_of(each, of_library) for each in alternatives(self.resolver.evaluate(operand, file))]
        )

    def adapted_member(self, receiver: Value, name: str, space: int, file: FileFacts, at: int) -> Found | None:
        is_setting = type(receiver) is Instance and receiver.definition.name == SETTINGS_CLASS and name.isupper()
        return find_setting(self.resolver, name, file) if is_setting else None

    def bases_lack(self, bases: Sequence[Value], member: Definition) -> bool | None:
        if type_name(bases[0]) == SETTINGS_CLASS:
            return not may_have_default(member.name)
        is_plain_model = len(bases) == 1 and self.models.role(bases[0]) == "Model"
        return member.kind in FUNCTION_KINDS and not may_be_on_any_model(member.name) if is_plain_model else None

    def other_names(self, definition: Definition) -> Sequence[str]:
        return [definition.name + KEY_SUFFIX] if is_foreign_key(definition) else ()

    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        return self.models.missing_member(receiver, name, space)

    def member_value(self, field: Definition, receiver: Value, value: Value) -> Value | None:
        return self.models.member_value(field, receiver, value)

    def call_result(self, function: Definition, receiver: Value | None, call: Expr, file: FileFacts) -> Value | None:
        return self.models.call_result(function, receiver, call, file)

    def routes(self, values: Values) -> Iterable[Route]:
        from lodemap.frameworks.python.django.urls import url_routes

        return url_routes(values)
