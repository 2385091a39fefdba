"""Pydantic, whose models make and copy themselves."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import written
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.languages.configs.keys import ENVIRONMENT
from lodemap.resolve.values import Value, type_name
from lodemap.syntax.facts import FUNCTION_KINDS, Definition
from lodemap.syntax.joins import use_key

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger("Pydantic", imports=("pydantic", "pydantic_settings", "sqlmodel"), dependency="pydantic")

_MODEL_CLASSES: Final = ("BaseModel", "BaseSettings")
_PREFIX: Final = re.compile(rb"""env_prefix ?= ?["'](\w*)""")
_OWN_METHOD: Final = re.compile(  # in version 1 or 2
    r"(_|model_|parse_|settings_).*|construct|copy|dict|from_orm|json|schema|schema_json|update_forward_refs|validate"
)


class Pydantic(Framework):
    stubs = dict.fromkeys(TRIGGER.imports, "<python>/pydantic.py")

    def bases_lack(self, bases: Sequence[Value], member: Definition) -> bool | None:
        if not all(type_name(base) in _MODEL_CLASSES for base in bases):
            return None
        if member.kind == "field":
            return not member.name.startswith("model_")
        return member.kind in FUNCTION_KINDS and not _OWN_METHOD.fullmatch(member.name)

    @staticmethod
    def read(file: FileReader) -> None:
        from lodemap.frameworks.python._strings import note_keys_of_option, note_keywords

        for call in file.calls("model_construct"):
            note_keywords(file, call, call)
        for call in file.calls("model_copy"):
            note_keys_of_option(file, call, "update", call)
        if b"BaseSettings" in file.source:
            Pydantic._read_settings(file)

    @staticmethod
    def _read_settings(file: FileReader) -> None:
        """Each field of a class of settings is read from the environment."""
        for field in file.facts.definitions:
            owner = field.outer
            if field.kind == "field" and field.type and owner and "BaseSettings" in map(written, owner.bases):
                prefix = _PREFIX.search(file.source, owner.body, owner.end)
                name = (prefix[1].decode() if prefix else "") + field.name
                use_key(file.facts, ENVIRONMENT, name.upper(), field.name, field.at)
