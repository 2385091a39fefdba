"""Events by name: EventEmitter and its likes, Socket.IO, Electron's IPC, Tauri's `invoke`, and NestJS's decorators."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, called, imports, position, receiver, written
from lodemap.frameworks.ecmascript import _electron
from lodemap.frameworks.events import EVENT, event_name, handle, publish, subscribe
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.syntax.expressions import (
    DEFINED,
    Expr,
)
from lodemap.syntax.fields import (
    OP,
)
from lodemap.syntax.joins import provide_key

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger(
    "event emitters",
    imports=("electron", "@tauri-apps"),
    names=(
        "emit", "emitAsync", "$emit", "on", "once", "addListener", "OnEvent", "EventPattern", "MessagePattern",
        "webContents", "ipcRenderer", "ipcMain",
    ),
    words=("lectron.", "lectronAPI.", "window.api."),
)  # fmt: skip

_LISTENING: Final = ("on", "once", "addListener", "$on", "handle", "handleOnce", "listen")
_EMITTING: Final = ("emit", "emitAsync", "$emit", "invoke", "send", "sendSync", "reply")
_DECORATORS: Final = ("OnEvent", "EventPattern", "MessagePattern", "SubscribeMessage")
_CHANNEL: Final = re.compile(r"ipc|client")
_ONE_WORD: Final = re.compile(r"[a-z]+")


class Emitters(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        for call in file.calls(*_LISTENING, "receive"):
            name, handler = event_name(argument(call, 0)), argument(call, 1)
            if not (name and handler):
                continue
            if keys := _electron.keys_heard(call, name):
                if not _electron.pass_to_page(file, call, name, handler):
                    registration = subscribe(file, keys[0], name, handler)
                    for key in keys[1:]:
                        provide_key(registration, EVENT, key)
            # A library's `error` or `close` is no symbol of the project's.
            elif called(call) != "receive" and (handler[OP] != DEFINED or _key(file, call, name) == name):
                subscribe(file, _key(file, call, name), name, handler)
        for call in file.calls(*_EMITTING):
            given = argument(call, 0)
            if not (given and (name := event_name(given))):
                continue
            if channel := _electron.key_sent(call, name):
                publish(file, channel, call, given)
            elif "emit" in called(call) or _is_channel(call):
                publish(file, _key(file, call, name), call, given)
        if any(word.encode() in file.source for word in TRIGGER.words):
            _electron.subscribe_through_bridge(file)
        for method in file.facts.definitions:
            for mark in method.decorators:
                if called(mark) in _DECORATORS and (name := event_name(argument(mark, 0))):
                    handle(method, name)


def _is_channel(call: Expr) -> bool:
    return called(call) == "invoke" or (called(call) != "reply" and bool(_CHANNEL.search(written(receiver(call)))))


def _key(file: FileReader, call: Expr, name: str) -> str:
    """Unrelated emitters share plain words, so for those both ends must call the emitter the same."""
    emitter = written(receiver(call)).rpartition(".")[2]
    if not _ONE_WORD.fullmatch(name) or called(call) == "invoke":
        return name
    if not emitter and imports(file.facts, "@tauri-apps/.*"):  # its events are the whole application's
        return name
    owner = next((s.name for s in file.facts.scope_at(position(call)).outwards() if s.kind == "class"), "")
    return f"{owner if emitter == 'self' else emitter}.{name}".lower()
