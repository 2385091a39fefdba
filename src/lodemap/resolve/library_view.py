"""A second resolver, in which imports lead into the installed libraries.

The project's own resolver never holds a library's definition, so libraries stay out of the graph and of every count.
It asks this one only for the project's values that a library hands back (see `handed_back`).
"""

from __future__ import annotations

from lodemap.resolve.calls import Calls
from lodemap.resolve.handed_back import holds_ours
from lodemap.resolve.pruning import pruned
from lodemap.resolve.resolver import Resolver
from lodemap.resolve.types import MAX_NESTING, Types
from lodemap.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Class,
    Derived,
    External,
    ExternalGeneric,
    Function,
    Instance,
    Tuple,
    Union,
    Value,
    join,
)
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import FileFacts


class _PruningTypes(Types):
    def _instance(self, expr: Expr, file: FileFacts) -> Value:
        return pruned(super()._instance(expr, file))


class _PruningCalls(Calls):
    def result(self, call: Expr, file: FileFacts) -> Value:
        return pruned(super().result(call, file))

    def expected(self, argument: Expr, file: FileFacts) -> Value:
        return pruned(super().expected(argument, file))


class LibraryView(Resolver):
    sees_libraries = True

    def __init__(self, own: Resolver) -> None:
        super().__init__(own.sources, own.loader, memo=own.memo.fresh())
        self.types = _PruningTypes(self)
        self.calls = _PruningCalls(self)

    def as_project_sees(self, expr: Expr, file: FileFacts) -> Value:
        return _without_libraries(self.evaluate(expr, file), 0)


def _without_libraries(value: Value, depth: int) -> Value:
    """Of a library's type, only the name and the arguments are left."""
    if depth > MAX_NESTING:
        return UNKNOWN

    def each_of(values: tuple[Value, ...]) -> tuple[Value, ...]:
        return tuple([_without_libraries(each, depth + 1) for each in values])

    if isinstance(value, Instance):
        definition, arguments = value.definition, each_of(value.arguments)
        if not definition.file.is_library:
            return Instance(definition, arguments, value.is_self)
        is_generic = any(map(holds_ours, arguments))
        return ExternalGeneric(definition.name, arguments) if is_generic else External(definition.name)
    if isinstance(value, Class):
        (instance,) = each_of((value.instance,))
        return Class(instance) if isinstance(instance, Instance) else instance
    if isinstance(value, Function):
        return Function(value.definitions) if holds_ours(value) else EXTERNAL
    if isinstance(value, Union):
        return join(each_of(value.members))
    if isinstance(value, Tuple):
        return Tuple(value.family, each_of(value.items))
    if isinstance(value, Derived):
        return value.with_operands(each_of(value.operands))
    return External(value.name) if isinstance(value, External) else UNKNOWN
