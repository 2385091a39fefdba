"""Tauri's commands, which the front end invokes by name, and the events that are emitted to it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, called
from lodemap.frameworks.events import event_name, handle, publish
from lodemap.frameworks.framework import Framework, Trigger

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger("Tauri", imports=("tauri",), words=("tauri::",), dependency="tauri")


class Tauri(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        for function in file.facts.definitions:
            if any(called(mark) == "command" for mark in function.decorators):
                handle(function, function.name)
        for call in file.calls("emit", "emit_all", "emit_to"):
            given = argument(call, int(called(call) == "emit_to"))  # after the window's label
            if given and (name := event_name(given)):
                publish(file, name, call, given)
