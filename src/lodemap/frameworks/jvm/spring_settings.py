"""How Spring, and frameworks that follow it, read settings."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, called, literal, position
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.languages.configs.keys import ENVIRONMENT, SETTING, normal_key
from lodemap.syntax.expressions import Expr, unlabelled
from lodemap.syntax.facts import STATIC
from lodemap.syntax.fields import ARGUMENTS
from lodemap.syntax.joins import use_key

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger(
    "Spring's settings", imports=("org.springframework", "io.micronaut", "org.eclipse.microprofile")
)

_PLACEHOLDER: Final = re.compile(rb"""(?<!\w)\\?\$\{([\w.-]+)(?=[:}])""")
_GETTERS: Final = ("getProperty", "getRequiredProperty", "containsProperty", "ConfigProperty", "Property")


class SpringSettings(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        for definition in file.facts.definitions:
            for mark in definition.decorators:
                if called(mark) == "ConfigurationProperties" and (
                    prefix := literal(argument(mark, "prefix", "value", 0))
                ):
                    _bind_fields(file, definition.index, prefix)
                elif called(mark) == "ConditionalOnProperty" and (name := literal(argument(mark, "name", "value", 0))):
                    _use(file, ".".join(filter(None, (literal(argument(mark, "prefix")), name))), name, position(mark))
                elif called(mark) in _GETTERS and (name := literal(argument(mark, "name"))):
                    _use(file, name, name, position(mark))
                if any("${" in (literal(unlabelled(given)) or "") for given in mark[ARGUMENTS]):
                    _use_placeholders(file, mark)
        for call in file.calls(*_GETTERS[:3]):
            # `any/environment.py` reads a variable's name in a call.
            if (name := literal(argument(call, 0))) and not name.isupper():
                _use(file, name, name, position(call))


def _use(file: FileReader, key: str, text: str, after: int) -> None:
    if (at := file.place_of(text, after)) is not None:
        _use_at(file, key, text, at)


def _use_at(file: FileReader, key: str, text: str, at: int) -> None:
    """The environment is a source of settings too."""
    domain = ENVIRONMENT if key.isupper() else SETTING
    use_key(file.facts, domain, normal_key(domain, key), text, at)


def _use_placeholders(file: FileReader, mark: Expr) -> None:
    for text in filter(None, (literal(unlabelled(given)) for given in mark[ARGUMENTS])):
        start = file.place_of(text, position(mark))
        for found in _PLACEHOLDER.finditer(text.encode()) if start is not None else ():
            _use_at(file, found[1].decode(), found[1].decode(), (start or 0) + found.start(1))


def _bind_fields(file: FileReader, owner: int, prefix: str) -> None:
    for field in file.facts.definitions[owner:]:
        if field.parent == owner and field.kind in ("field", "property") and not field.flags & STATIC:
            use_key(file.facts, SETTING, normal_key(SETTING, f"{prefix}.{field.name}"), field.name, field.at)
