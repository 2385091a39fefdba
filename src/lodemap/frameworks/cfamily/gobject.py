"""GObject, whose `G_DEFINE_TYPE` and its like use functions and structs by names that they paste together."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.framework import Framework, Trigger
from lodemap.syntax.facts import HOOK

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger("GObject", words=("G_DEFINE_",))

_DEFINED: Final = re.compile(rb"\bG_DEFINE_\w*(?:TYPE|INTERFACE)\w*\s*\(\s*(\w+)\s*,\s*(\w+)")
_FUNCTIONS: Final = ("init", "class_init", "class_finalize", "default_init")
_STRUCTS: Final = ("", "Class", "Private", "Interface")


class GObject(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        pasted: set[str] = set()
        for name, prefix in _DEFINED.findall(file.source):
            pasted.update(f"{prefix.decode()}_{ending}" for ending in _FUNCTIONS)
            pasted.update(f"{mark}{name.decode()}{ending}" for ending in _STRUCTS for mark in ("", "_"))
        for definition in file.facts.definitions:
            if definition.name in pasted:
                definition.flags |= HOOK
