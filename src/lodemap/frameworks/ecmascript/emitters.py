"""Events by name: EventEmitter and its likes, Socket.IO, Electron's IPC, Tauri's `invoke`, and NestJS's decorators."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, called, imports, position, receiver, written
from lodemap.frameworks.events import event_name, handle, publish, subscribe
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.syntax.expressions import (
    DEFINED,
    Expr,
)
from lodemap.syntax.fields import (
    OP,
)

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger(
    "event emitters",
    imports=("electron", "@tauri-apps"),
    names=("emit", "emitAsync", "$emit", "on", "once", "addListener", "OnEvent", "EventPattern", "MessagePattern"),
)

_LISTENING: Final = ("on", "once", "addListener", "$on", "handle", "listen")
_EMITTING: Final = ("emit", "emitAsync", "$emit", "invoke", "send", "sendSync")
_DECORATORS: Final = ("OnEvent", "EventPattern", "MessagePattern", "SubscribeMessage")
_CHANNEL: Final = re.compile(r"ipc|webContents|client")
_ONE_WORD: Final = re.compile(r"[a-z]+")


class Emitters(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        for call in file.calls(*_LISTENING):
            name, handler = event_name(argument(call, 0)), argument(call, 1)
            # A library's `error` or `close` is no symbol of the project's.
            if name and handler and (handler[OP] != DEFINED or _key(file, call, name) == name):
                subscribe(file, _key(file, call, name), name, handler)
        for call in file.calls(*_EMITTING):
            given = argument(call, 0)
            if given and (name := event_name(given)) and ("emit" in called(call) or _is_channel(call)):
                publish(file, _key(file, call, name), call, given)
        for method in file.facts.definitions:
            for mark in method.decorators:
                if called(mark) in _DECORATORS and (name := event_name(argument(mark, 0))):
                    handle(method, name)


def _is_channel(call: Expr) -> bool:
    return called(call) == "invoke" or _CHANNEL.search(written(receiver(call))) is not None


def _key(file: FileReader, call: Expr, name: str) -> str:
    """Unrelated emitters share plain words, so for those both ends must call the emitter the same."""
    emitter = written(receiver(call)).rpartition(".")[2]
    if not _ONE_WORD.fullmatch(name) or emitter.startswith("ipc") or called(call) == "invoke":
        return name
    if not emitter and imports(file.facts, "@tauri-apps/.*"):  # its events are the whole application's
        return name
    owner = next((s.name for s in file.facts.scope_at(position(call)).outwards() if s.kind == "class"), "")
    return f"{owner if emitter == 'self' else emitter}.{name}".lower()
