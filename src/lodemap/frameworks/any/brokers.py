"""The topics and queues of Kafka, RabbitMQ and JMS, between services in any language."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, called, items, position
from lodemap.frameworks.events import EVENT, event_name, handle, publish, subscribe
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.resolve.monikers import enclosing
from lodemap.syntax.expressions import (
    DEFINED,
    Expr,
)
from lodemap.syntax.fields import (
    ARGUMENTS,
    DEFINITION_INDEX,
    OP,
)
from lodemap.syntax.joins import use_key

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger("message brokers", words=("Kafka", "kafka", "Rabbit", "amqp", "pika", "Jms"))

_LISTENERS: Final = ("KafkaListener", "RabbitListener", "JmsListener")
_SENDING: Final = ("send", "produce", "Produce", "ProduceAsync", "sendToQueue", "convertAndSend", "basic_publish")
_CONSUMING: Final = ("consume", "basic_consume")
_SUBSCRIBING: Final = ("subscribe", "Subscribe", "KafkaConsumer")
_STREAMING: Final = ("stream", "table", "globalTable")  # of Kafka Streams, which publishes with `to`
_OPTION: Final = re.compile(rb"""\btopics?: *\[?["']([^"'\n]+)""")


class Brokers(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        for method in file.facts.definitions:
            for mark in (mark for mark in method.decorators if called(mark) in _LISTENERS):
                for listed in filter(None, map(event_name, items(argument(mark, "topics", "queues", "destination")))):
                    handle(method, f"topic:{listed}")
        has_streams = b"kafka.streams" in file.source
        for call in file.calls(*_SENDING, *("to",) * has_streams):
            has_exchange = called(call) == "convertAndSend" and len(call[ARGUMENTS]) > 2
            given = argument(call, "routing_key", "topic", int(has_exchange))
            if given and (topic := event_name(given)):
                publish(file, f"topic:{topic}", call, given)
            elif option := _option(file, call):
                use_key(file.facts, EVENT, f"topic:{option[0]}", *option, runs=True)
        for call in file.calls(*_CONSUMING):
            topic, handler = event_name(argument(call, "queue", 0)), argument(call, "on_message_callback", 1)
            if topic and handler:
                subscribe(file, f"topic:{topic}", topic, handler)
        for call in file.calls(*_SUBSCRIBING, *_STREAMING * has_streams):  # the caller goes on to poll
            names = [*map(event_name, items(argument(call, 0))), *(_option(file, call) or ())[:1]]
            for topic in filter(None, names):
                handle(enclosing(file.facts, position(call)), f"topic:{topic}")


def _option(file: FileReader, call: Expr) -> tuple[str, int] | None:
    """The topic in an object of options, and its place."""
    given = argument(call, 0)
    options = file.facts.definitions[given[DEFINITION_INDEX]] if given and given[OP] == DEFINED else None
    found = options and _OPTION.search(file.source, options.start, options.end)
    return (found[1].decode(errors="replace"), found.start(1)) if found else None
