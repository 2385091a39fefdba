"""The topics and queues of Kafka, RabbitMQ and JMS, between services in any language."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import Places, argument, called, items, literal, position
from lodemap.frameworks.events import EVENT, event_name, handle, publish, subscribe
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.values import local_values
from lodemap.resolve.monikers import enclosing
from lodemap.syntax.expressions import DEFINED, INDEX, MEMBER, NAME, Expr
from lodemap.syntax.facts import VARIABLE_KINDS, FileFacts
from lodemap.syntax.fields import ARGUMENTS, DEFINITION_INDEX, IDENTIFIER, OP, OPERAND, RECEIVER
from lodemap.syntax.joins import use_key

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger(
    "message brokers", words=("Kafka", "kafka", "Rabbit", "rabbitmq", "amqp", "Amqp", "pika", "Jms")
)

_LISTENERS: Final = ("KafkaListener", "RabbitListener", "JmsListener")
# Each function that sends, with the position of the topic or the routing key where that is not given by name.
_SENDING: Final = {
    **dict.fromkeys(("send", "produce", "Produce", "ProduceAsync", "sendToQueue", "convertAndSend"), 0),
    **dict.fromkeys(("basic_publish", "basicPublish", "BasicPublish", "BasicPublishAsync", "Publish"), 1),
    "PublishWithContext": 2,
}
_CONSUMING: Final = ("consume", "basic_consume")  # their second argument is the handler
# The function that calls one of these goes on to read the messages.
_SUBSCRIBING: Final = (
    "subscribe", "Subscribe", "KafkaConsumer", "Consume", "basicConsume", "BasicConsume", "BasicConsumeAsync",
)  # fmt: skip
_STREAMING: Final = ("stream", "table", "globalTable")  # of Kafka Streams, which publishes with `to`
_OPTION: Final = re.compile(rb"""\btopics?: *\[?["']([^"'\n]+)""")
_IMPORTED: Final = "imported "  # before the name of a constant that the handler's file does not declare


class Brokers(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        facts, has_streams = file.facts, b"kafka.streams" in file.source
        for method in facts.definitions:
            for mark in (mark for mark in method.decorators if called(mark) in _LISTENERS):
                for listed in items(argument(mark, "topics", "queues", "destination")):
                    for key in _keys_handled(facts, listed):
                        handle(method, key)
        for call in file.calls(*_SENDING, *("to",) * has_streams):
            _note_sending(file, call)
        for call in file.calls(*_CONSUMING):
            queue, handler = argument(call, "queue", 0), argument(call, "on_message_callback", "callback", 6, 1)
            if queue and handler and (keys := _keys_handled(facts, queue)):
                handler = next((each for each in local_values(facts, handler) if each[OP] == DEFINED), handler)
                registration = subscribe(file, keys[0], keys[0].removeprefix("topic:"), handler)
                for key in keys[1:]:
                    handle(registration, key)
        for call in file.calls(*_SUBSCRIBING, *_STREAMING * has_streams):
            keys = [key for topic in items(argument(call, "queue", 0)) for key in _keys_handled(facts, topic)]
            for key in keys + [f"topic:{topic}" for topic in (_option(file, call) or ())[:1]]:
                handle(enclosing(facts, position(call)), key)


def _note_sending(file: FileReader, call: Expr) -> None:
    given = argument(call, *_places_of_topic(file.facts, call))
    if given and (keys := _keys_sent(file.facts, given)):
        for key in keys:
            publish(file, key, call, given)
    elif option := _option(file, call):
        use_key(file.facts, EVENT, f"topic:{option[0]}", *option, runs=True)


def _places_of_topic(facts: FileFacts, call: Expr) -> Places:
    name = called(call)
    # Spring's may have an exchange before the topic, and PHP's has the message before the exchange.
    is_later = (
        len(call[ARGUMENTS]) > 2 if name == "convertAndSend" else name == "basic_publish" and facts.language == "php"
    )
    return "routing_key", "routingKey", "topic", _SENDING.get(name, 0) + is_later


def _keys_sent(facts: FileFacts, topic: Expr) -> list[str]:
    """A constant of the file counts by its value, and by its name only for the handlers that import it."""
    value, constant = _value_of(facts, topic), _constant_in(facts, topic)
    names = (value, constant and _IMPORTED + constant) if value else (constant,)
    return [f"topic:{name}" for name in names if name]


def _keys_handled(facts: FileFacts, topic: Expr) -> list[str]:
    value, constant = _value_of(facts, topic), _constant_in(facts, topic)
    names = (value, constant) if value else (constant, constant and _IMPORTED + constant)
    return [f"topic:{name}" for name in names if name]


def _constant_in(facts: FileFacts, topic: Expr) -> str | None:
    """The name of one that other files may use too."""
    is_local = any(local_values(facts, topic)) or _is_name_of_queue(topic)
    return None if is_local or literal(topic) else event_name(topic)


def _is_name_of_queue(topic: Expr) -> bool:
    """Go's client gives back the queue that it declares, and code goes on with its `Name`."""
    return bool(topic[OP] == MEMBER and topic[IDENTIFIER] == "Name")


def _value_of(facts: FileFacts, topic: Expr) -> str | None:
    """As far as the file itself tells it."""
    if _is_name_of_queue(topic):
        results = (each[OPERAND] for each in local_values(facts, topic[RECEIVER]) if each[OP] == INDEX)
        return next((literal(argument(call, 0)) for call in results if called(call) == "QueueDeclare"), None)
    if topic[OP] != NAME:
        return literal(topic)
    declared = [each.value for each in facts.named(topic[IDENTIFIER]) if each.kind in VARIABLE_KINDS]
    values = [*local_values(facts, topic)] or declared
    return literal(values[0]) if len(values) == 1 else None


def _option(file: FileReader, call: Expr) -> tuple[str, int] | None:
    """The topic in an object of options, and its place."""
    given = argument(call, 0)
    options = file.facts.definitions[given[DEFINITION_INDEX]] if given and given[OP] == DEFINED else None
    found = options and _OPTION.search(file.source, options.start, options.end)
    return (found[1].decode(errors="replace"), found.start(1)) if found else None
