"""The domains of the keys that config files provide, and their normal forms."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from lodemap.syntax.joins import provide_key

if TYPE_CHECKING:
    from lodemap.syntax.builder import Builder
    from lodemap.syntax.facts import Definition

ENVIRONMENT: Final = "environment"
SET_FOR: Final = "environment of"  # a variable's provider notes in it the service that gets the variable
SETTING: Final = "setting"
RAILS_CONFIG: Final = "rails_config"
TRANSLATION: Final = "translation"
ARRAY_SETTING: Final = "array_setting"
ARRAY_MESSAGE: Final = "array_message"
RELATIVE_MESSAGE: Final = "relative_message"

_LOOSELY: Final = str.maketrans({":": ".", "-": None, "_": None})


def normal_key(domain: str, name: str) -> str:
    """Frameworks bind settings loosely: `page-size`, `page_size` and `PageSize` are one."""
    return name.translate(_LOOSELY).lower() if domain == SETTING else name


def declare_key(builder: Builder, domain: str, name: str, at: int, end: int) -> Definition:
    kind = "translation" if domain == TRANSLATION else "setting"
    declared = builder.declare_at(name, at, kind, at, end)
    provide_key(declared, domain, normal_key(domain, name))
    return declared
