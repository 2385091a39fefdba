"""Strings that name code for Python to import: the target of `mock.patch`, or a class in a setting."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, literal, position
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.syntax.expressions import IMPORT, MEMBER, Expr
from lodemap.syntax.joins import use_key
from lodemap.syntax.words import Words

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger(
    "dotted names",
    imports=("django", "celery"),
    names=("patch", "monkeypatch", "import_string", "import_module"),
    defines=("INSTALLED_APPS", "MIDDLEWARE"),
)

_DOMAIN: Final = "dotted_name"
_IMPORTERS: Final = ("patch", "setattr", "delattr", "import_string", "import_module", "include", "send_task")
_DOTTED: Final = re.compile(r"[^\W\d]\w*(?:\.[^\W\d]\w*)+")
_QUOTED: Final = re.compile(rb"""["']([\w\x80-\xff]+\.[\w.\x80-\xff]+)["']""")
_SETTINGS: Final = Words(
    "MIDDLEWARE", "INSTALLED_APPS", "BEAT_SCHEDULE", "beat_schedule", "REST_FRAMEWORK",
    "_BACKEND=", "_BACKEND =", "_BACKENDS=", "_BACKENDS =",
)  # fmt: skip


class DottedNames(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        names: dict[int, str] = {}
        for call in file.calls(*_IMPORTERS):
            text = literal(argument(call, 0, "target")) or ""
            if "." in text and (at := file.place_of(text, position(call))) is not None:
                names[at] = text
        if _SETTINGS.found_in(file.source):
            names.update((found.start(1), found[1].decode(errors="replace")) for found in _QUOTED.finditer(file.source))
        for at, text in sorted(names.items()):
            if _DOTTED.fullmatch(text):
                _use_parts(file, text, at)


def _use_parts(file: FileReader, text: str, at: int) -> None:
    """The last part is a use, and so is a class before it."""
    package, *parts = text.split(".")
    named: Expr = (IMPORT, "", at, package, 0)
    at += len(package.encode()) + 1
    for number, part in enumerate(parts, 1):
        named = (MEMBER, part, at, named)
        if number == len(parts) or part[0].isupper():
            use_key(file.facts, _DOMAIN, part, part, at, operands=(named,))
        at += len(part.encode()) + 1
