"""The values that expressions evaluate to, and `Found`, the result of looking up a name."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Final

from lodemap.syntax.facts import Definition

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver

_IS_OPEN: Final = attrgetter("is_open")


class Value:
    __slots__ = ("is_open",)
    is_open: bool  # holds a type variable or a self type, so that substitution may change it

    def key(self) -> Any:
        return id(self)

    def __eq__(self, other: object) -> bool:
        return self is other or (type(self) is type(other) and isinstance(other, Value) and self.key() == other.key())

    def __hash__(self) -> int:
        return hash(self.key())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.key()})"


def _any_open(values: tuple[Value, ...]) -> bool:
    return any(map(_IS_OPEN, values))


class Marker(Value):
    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.is_open = False
        self.name = name

    def key(self) -> Any:
        return self.name


class External(Marker):
    """Something defined outside the project. The name of its type, if known, tells overloads apart."""

    __slots__ = ()


class ExternalGeneric(External):
    """A library's generic type with a project type among its arguments. Its members may return that type."""

    __slots__ = ("arguments",)

    def __init__(self, name: str, arguments: tuple[Value, ...] = ()) -> None:
        super().__init__(name)
        self.arguments = arguments


UNKNOWN: Final[Value] = Marker("unknown")
NOTHING: Final[Value] = Marker("nothing")
EXTERNAL: Final[Value] = External("")


class Module(Value):
    """A scope that is all in one file: the file itself, or a namespace in it."""

    __slots__ = ("scope",)

    def __init__(self, scope: Definition) -> None:
        self.is_open = False
        self.scope = scope

    def key(self) -> Any:
        return self.scope


class Namespace(Value):
    """A scope that many files of a family contribute to; with a `folder`, only the files right in it."""

    __slots__ = ("family", "folder", "name")

    def __init__(self, family: str, name: str, folder: str | None = None) -> None:
        self.is_open = False
        self.family = family
        self.name = name
        self.folder = folder

    def key(self) -> Any:
        return (self.family, self.name, self.folder)


class Instance(Value):
    """An instance of a class. With `is_self`, of whichever subclass the method was called on."""

    __slots__ = ("arguments", "definition", "is_self")

    def __init__(self, definition: Definition, arguments: tuple[Value, ...] = (), is_self: bool = False) -> None:
        self.is_open = is_self or (_any_open(arguments) if arguments else False)
        self.definition = definition
        self.arguments = arguments
        self.is_self = is_self

    def key(self) -> Any:
        return (self.definition, self.arguments, self.is_self)


class Class(Value):
    """The class of `instance`, as a value."""

    __slots__ = ("instance",)

    def __init__(self, instance: Value) -> None:
        self.is_open = instance.is_open
        self.instance = instance

    def key(self) -> Any:
        return self.instance


class Super(Value):
    """`instance`, with its members looked up only in the ancestors of its class."""

    __slots__ = ("instance",)

    def __init__(self, instance: Instance) -> None:
        self.is_open = False
        self.instance = instance

    def key(self) -> Any:
        return self.instance


class TypeVariable(Value):
    __slots__ = ("definition",)

    def __init__(self, definition: Definition) -> None:
        self.is_open = True
        self.definition = definition

    def key(self) -> Any:
        return self.definition


class Deferred(Value):
    """A type computed from others, as `T["id"]` is. It waits until the first of them is more than a type variable."""

    __slots__ = ("compute", "detail", "operands")

    def __init__(self, compute: Computation, operands: tuple[Value, ...], detail: Hashable) -> None:
        self.is_open = True
        self.compute = compute
        self.operands = operands
        self.detail = detail

    def key(self) -> Any:
        return (self.compute, self.operands, self.detail)

    @staticmethod
    def of(compute: Computation, operands: tuple[Value, ...], detail: Hashable) -> Value:
        waits = isinstance(operands[0], (TypeVariable, Deferred))
        return Deferred(compute, operands, detail) if waits else compute(operands, detail)


class Derived(Value):
    """A type whose members come from other types, as those of `Omit<T, "id">` do. A language subclasses it."""

    __slots__ = ("_hash", "detail", "operands")

    def __init__(self, operands: tuple[Value, ...], detail: Any = None) -> None:
        self.is_open = _any_open(operands)
        self.operands = operands
        self.detail = detail
        self._hash = hash(self.key())  # such types nest deeply

    def key(self) -> Any:
        return (self.operands, self.detail)

    def __hash__(self) -> int:
        return self._hash

    def with_operands(self, operands: tuple[Value, ...]) -> Value:
        """The same derivation from other types."""
        raise NotImplementedError

    def member(self, resolver: Resolver, name: str, space: int) -> Found | None:
        raise NotImplementedError


Computation = Callable[[tuple[Value, ...], Any], Value]

# What type variables stand for. The key None is the self type.
Solution = dict[Definition | None, Value]


class Function(Value):
    """A set of overloads, a lambda or a function type, with what is known so far of the type variables in it."""

    __slots__ = ("definitions", "receiver", "solution")

    def __init__(
        self, definitions: tuple[Definition, ...], receiver: Value | None = None, solution: Solution | None = None
    ) -> None:
        self.is_open = True
        self.definitions = definitions
        self.receiver = receiver
        self.solution = solution

    def key(self) -> Any:
        return (self.definitions, self.receiver, tuple(self.solution.items()) if self.solution else None)


class Tuple(Value):
    __slots__ = ("family", "items", "labels")

    def __init__(self, family: str, items: tuple[Value, ...], labels: tuple[str, ...] = ()) -> None:
        self.is_open = _any_open(items)
        self.family = family
        self.items = items
        self.labels = labels  # the names of the items, if they have any

    def key(self) -> Any:
        return (self.items, self.labels)


class Union(Value):
    """Two or more values, none of them a union. Made by `join`."""

    __slots__ = ("members",)

    def __init__(self, members: tuple[Value, ...]) -> None:
        self.is_open = _any_open(members)
        self.members = members

    def key(self) -> Any:
        return self.members


MAX_UNION: Final = 24  # members; a wider union says nothing about any one use


def join(values: Iterable[Value]) -> Value:
    members: list[Value] = []
    for value in values:
        for member in value.members if type(value) is Union else (value,):
            if member is not NOTHING and member not in members:
                members.append(member)
    if len(members) == 1:
        return members[0]
    if not members:
        return NOTHING
    return Union(tuple(members)) if len(members) <= MAX_UNION else UNKNOWN


def holds_project_type(value: Value) -> bool:
    """Whether a value is, or holds, an instance of one of the project's classes."""
    if isinstance(value, Instance):
        return value.definition.file.is_ours or any(map(holds_project_type, value.arguments))
    return isinstance(value, (ExternalGeneric, Derived)) or (
        isinstance(value, Union) and any(map(holds_project_type, value.members))
    )


def type_name(value: Value) -> str:
    """The bare name of a value's type, if it has one."""
    if isinstance(value, Instance):
        return value.definition.name
    return value.name if isinstance(value, External) else ""


def alternatives(value: Value) -> tuple[Value, ...]:
    return value.members if type(value) is Union else (value,)


class Found:
    """What a name means: definitions (several for overloads), or else a value that has none, such as a local's."""

    __slots__ = ("definitions", "others", "receiver", "value", "via")

    def __init__(
        self,
        definitions: tuple[Definition, ...],
        via: str,
        receiver: Value | None = None,
        value: Value | None = None,
        others: tuple[Found, ...] = (),
    ) -> None:
        self.definitions = definitions
        self.via = via
        self.receiver = receiver  # the value that the definitions are members of
        self.value = value  # overrides the value of the definitions
        self.others = others  # what the name means on the other members of a union

    def __repr__(self) -> str:
        return f"Found({self.definitions or self.value}, {self.via})"


FOUND_EXTERNAL: Final = Found((), "external", value=EXTERNAL)
# A library's member, whose value may still be of a project type.
FOUND_EXTERNAL_UNTYPED: Final = Found((), "external", value=UNKNOWN)
FOUND_UNKNOWN: Final = Found((), "unknown", value=UNKNOWN)

# The spaces that a name is looked up in. One name may mean a value, a type and a function at once.
VALUES: Final = 1
TYPES: Final = 2
CALLS: Final = 4
ALL_SPACES: Final = VALUES | TYPES | CALLS
