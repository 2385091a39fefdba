"""Helps with frameworks in which a publisher reaches its handlers by an event's name or type."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import called, literal, position, receiver, written
from lodemap.syntax.expressions import DEFINED, VALUE_NAMES, Expr
from lodemap.syntax.facts import HIDDEN, Definition
from lodemap.syntax.fields import AT, DEFINITION_INDEX, IDENTIFIER, OP
from lodemap.syntax.joins import provide_key, use_key

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

EVENT: Final = "event"


def event_name(given: Expr | None) -> str | None:
    """A string, or a constant such as `Topics.ORDERS`, which both ends spell alike."""
    if given is None or given[OP] not in VALUE_NAMES:
        return literal(given)
    return ".".join(written(given).split(".")[-2:]) if re.search(r"(?:^|\.)[A-Z]", written(given)) else None


def publish(file: FileReader, key: str, call: Expr, given: Expr) -> None:
    """`given` is the argument that names the event."""
    text = literal(given)
    name, at = (text, file.place_of(text, position(call))) if text else (given[IDENTIFIER], given[AT])
    if at is not None:
        use_key(file.facts, EVENT, key, name, at, runs=True)


def handle(function: Definition, key: str) -> None:
    provide_key(function, EVENT, key)


def subscribe(file: FileReader, key: str, name: str, handler: Expr) -> Definition:
    """A handler that is written in place gets the event's name, so that there is something to link to."""
    if handler[OP] == DEFINED:
        function = file.facts.definitions[handler[DEFINITION_INDEX]]
        registration = file.declare(name, "registration", function.start, function.end, function.outer)
        registration.body = function.body
    else:
        registration = file.declare(name, "registration", 0, 0)
        registration.flags, registration.value = HIDDEN, receiver(handler) if called(handler) == "bind" else handler
    provide_key(registration, EVENT, key)
    return registration
