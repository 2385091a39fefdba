"""Electron's channels. One name may be used in both directions, so what goes to a renderer has a key of its own."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import called, position, positional, receiver, written
from lodemap.frameworks.events import EVENT, subscribe
from lodemap.syntax.expressions import DEFINED, NAME, VALUE_NAMES, Expr
from lodemap.syntax.facts import FUNCTION_KINDS, Definition
from lodemap.syntax.fields import ARGUMENTS, AT, DEFINITION_INDEX, IDENTIFIER, OP, PARAMETER_NAME
from lodemap.syntax.joins import provide_key, use_key

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

_TO_RENDERER: Final = "renderer:"
_THROUGH_BRIDGE: Final = "bridge:"
_CONTENTS: Final = re.compile(r"(?i).*(contents(\(\))?|\.sender(frame)?|\.mainframe)|sender")
_BRIDGE: Final = re.compile(r"(?i)(window|globalThis)\.(\w*electron\w*|api)(\.\w+)?")


def key_sent(call: Expr, name: str) -> str | None:
    """None where the call is not on one of Electron's channels."""
    verb, sender = called(call), written(receiver(call))
    if (
        (verb == "send" and _CONTENTS.fullmatch(sender))
        or (verb == "reply" and sender.lstrip("_") in ("e", "ev", "evt", "event"))
        or (verb == "emit" and sender.endswith("ipcRenderer"))
    ):
        return _TO_RENDERER + name
    return name if verb != "reply" and (_is_ipc(sender) or _BRIDGE.fullmatch(sender)) else None


def keys_heard(call: Expr, name: str) -> list[str]:
    """Under an alias such as `ipc`, a listener may be on either side."""
    listener = written(receiver(call))
    if listener.endswith("ipcRenderer") or _BRIDGE.fullmatch(listener):
        return [_TO_RENDERER + name]
    return [name] if listener.endswith("ipcMain") else [name, _TO_RENDERER + name] * _is_ipc(listener)


def _is_ipc(emitter: str) -> bool:
    return emitter.rpartition(".")[2].startswith("ipc")


def pass_to_page(file: FileReader, call: Expr, name: str, handler: Expr) -> bool:
    """A preload script's `onSaved: (callback) => ipcRenderer.on("saved", ...)` runs what a page gives `onSaved`.

    True if the handler is that callback itself, and so needs no registration of its own.
    """
    exposed = file.facts.scope_at(position(call))
    if not written(receiver(call)).endswith("ipcRenderer") or not exposed.name or len(exposed.parameters) != 1:
        return False
    callback = exposed.parameters[0][PARAMETER_NAME]
    is_given = handler[OP] == NAME and handler[IDENTIFIER] == callback
    if is_given:
        places = [handler[AT]]
        registration = file.declare(name, "registration", handler[AT], handler[AT] + len(callback), exposed)
        provide_key(registration, EVENT, _TO_RENDERER + name)
    else:
        places = [position(each) for each in file.calls(callback) if exposed.start <= position(each) < exposed.end]
    for at in places:
        use_key(file.facts, EVENT, _THROUGH_BRIDGE + exposed.name, callback, at, runs=True)
    return bool(is_given)


def subscribe_through_bridge(file: FileReader) -> None:
    for call in list(file.facts.calls):
        given = positional(call) if len(call[ARGUMENTS]) == 1 else ()
        if given and _may_be_function(file.facts.definitions, given[0]) and _BRIDGE.fullmatch(written(receiver(call))):
            subscribe(file, _THROUGH_BRIDGE + called(call), f"{called(call)} callback", given[0])


def _may_be_function(definitions: Sequence[Definition], given: Expr) -> bool:
    if given[OP] == DEFINED:
        return definitions[given[DEFINITION_INDEX]].kind in FUNCTION_KINDS
    return given[OP] in VALUE_NAMES or called(given) == "bind"
