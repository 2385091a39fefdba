"""Keeps values small. Some libraries compute types that double in size with each call in a chain."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from lodemap.resolve.values import UNKNOWN, Class, Deferred, Derived, Function, Instance, Tuple, Union, Value, join

MAX_PARTS: Final = 120  # of one value, counting each part as often as it occurs


def _parts(value: Value) -> Iterable[Value]:
    if isinstance(value, Instance):
        return value.arguments
    if isinstance(value, Union):
        return value.members
    if isinstance(value, Deferred | Derived):
        return value.operands
    if isinstance(value, Tuple):
        return value.items
    if isinstance(value, Class):
        return (value.instance,)
    if isinstance(value, Function):
        return (*filter(None, [value.receiver]), *(value.solution or {}).values())
    return ()


def are_small(values: Iterable[Value], most: int = MAX_PARTS) -> bool:
    parts = list(values)
    for part in parts:  # the list grows as it is walked
        parts += _parts(part)
        if len(parts) > most:
            return False
    return True


def pruned(value: Value, most: int = MAX_PARTS) -> Value:
    """The value, with its larger parts unknown if it has too many."""
    if are_small([value], most):
        return value

    def each_of(values: Iterable[Value]) -> tuple[Value, ...]:
        return tuple([pruned(each, most // 3) for each in values])

    if isinstance(value, Instance):
        return Instance(value.definition, each_of(value.arguments) if most else (), value.is_self)
    if isinstance(value, Union) and most:
        return join(each_of(value.members))
    if isinstance(value, Function) and most:
        solution = value.solution and dict(zip(value.solution, each_of(value.solution.values()), strict=True))
        return Function(value.definitions, value.receiver and pruned(value.receiver, most // 3), solution)
    if isinstance(value, Deferred) and most:
        return Deferred.of(value.compute, each_of(value.operands), value.detail)
    if isinstance(value, Derived) and most:
        return value.with_operands(each_of(value.operands))
    return UNKNOWN
