"""Types whose members are those of other types: mapped types, `Pick`, `Omit` and `keyof`.

A member keeps its definition, so that reading it is a use of the original.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final

from lodemap.resolve.types import substitute
from lodemap.resolve.values import (
    FOUND_UNKNOWN,
    NOTHING,
    UNKNOWN,
    VALUES,
    Deferred,
    Derived,
    External,
    Found,
    Function,
    Instance,
    Solution,
    Tuple,
    TypeVariable,
    Value,
    alternatives,
    join,
)
from lodemap.syntax.facts import Definition

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver


class Keys(External):
    """A string that is one of some names, or else one of the names of `holder`'s members."""

    __slots__ = ("holder", "names")

    def __init__(self, names: tuple[str, ...] = (), holder: Value | None = None) -> None:
        super().__init__("string")
        self.names = names
        self.holder = holder

    def key(self) -> Any:
        return (self.names, self.holder)

    def includes(self, resolver: Resolver, name: str) -> bool | None:
        """None if that can't be told."""
        if self.holder is None:
            return name in self.names
        found = resolver.members.lookup(self.holder, name, VALUES)
        return found is not None and (bool(found.definitions) or None)


def keys_of(operands: tuple[Value, ...], _: object = None) -> Value:
    return Keys(holder=operands[0])


class Subset(Derived):
    """`Pick<T, K>` where `detail` is true, and else `Omit<T, K>`."""

    __slots__ = ()

    def with_operands(self, operands: tuple[Value, ...]) -> Value:
        origin, keys = operands
        if not (keys.is_open or isinstance(keys, Keys)):
            return origin
        return join([each if _is_plain(each) else Subset((each, keys), self.detail) for each in alternatives(origin)])

    def member(self, resolver: Resolver, name: str, space: int) -> Found | None:
        origin, keys = self.operands
        is_listed = keys.includes(resolver, name) if isinstance(keys, Keys) else None
        return resolver.members.lookup(origin, name, space) if is_listed in (None, self.detail) else None


class Merged(Derived):
    """The members of the second operand, and those of the first that it lacks."""

    __slots__ = ()

    def with_operands(self, operands: tuple[Value, ...]) -> Value:
        first, second = operands
        if second is UNKNOWN or second is NOTHING or first == second:
            return first
        if isinstance(first, External):
            return second
        return join([each if _is_plain(each) else Merged((first, each)) for each in alternatives(second)])

    def member(self, resolver: Resolver, name: str, space: int) -> Found | None:
        found = resolver.members.lookup(self.operands[1], name, space)
        if found is not None and found.definitions:
            return found
        return resolver.members.lookup(self.operands[0], name, space) or found


class Mapped(Derived):
    """`{ [K in keyof T]: V }`. `detail` declares V, and its type variables end with K.

    The operands are T, and then the values of the other variables.
    """

    __slots__ = ()

    def with_operands(self, operands: tuple[Value, ...]) -> Value:
        origin, *others = operands
        return join(
            [
                each if _is_plain(each) else Mapped((each, *[each if o is origin else o for o in others]), self.detail)
                for each in alternatives(origin)
            ]
        )

    def member(self, resolver: Resolver, name: str, space: int) -> Found | None:
        found = resolver.members.lookup(self.operands[0], name, space)
        has_any_key = resolver.sees_libraries and self.operands[0].is_open  # nothing has said which keys there are
        if (found is None or not found.definitions) and not has_any_key:
            return found
        found = found or FOUND_UNKNOWN
        value = resolver.memo.get((self, name), UNKNOWN, self._value, resolver, name)
        others = tuple([Found(other.definitions, other.via, other.receiver, NOTHING) for other in found.others])
        return Found(found.definitions, found.via, found.receiver, value, others)

    def _value(self, resolver: Resolver, name: str) -> Value:
        definition: Definition = self.detail
        pairs = zip(resolver.types.variables_of(definition), (*self.operands[1:], Keys((name,))), strict=True)
        solution: Solution = {each.definition: value for each, value in pairs if isinstance(each, TypeVariable)}
        return substitute(resolver.types.named_by(definition), solution)


def _is_plain(value: Value) -> bool:
    """Whether deriving from a value leaves it as it is, since it has no members of the project's."""
    if isinstance(value, Instance):
        return value.definition.name == "Array" and value.definition.file.is_stub
    return value is UNKNOWN or value is NOTHING or isinstance(value, (External, Tuple, Function))


def _first_known(operands: tuple[Value, ...], _: object) -> Value:
    return operands[1] if operands[0] is UNKNOWN else operands[0]


# The types that a stub declares as `intrinsic`, each made from its type arguments.
INTRINSIC: Final[dict[str, Callable[[tuple[Value, ...]], Value]]] = {
    "Pick": lambda operands: Subset(operands, True),
    "Omit": lambda operands: Subset(operands, False),
    "$Merged": Merged,
    "$Or": lambda operands: Deferred.of(_first_known, operands, None),
}
