"""Makes symbols of the keys that a library turns into the members of a type."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from lodemap.syntax.expressions import DEFINED, Expr
from lodemap.syntax.facts import DEFINITION, HIDDEN, Definition
from lodemap.syntax.fields import ARGUMENTS, DEFINITION_INDEX, OP

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader


def declare_keys(file: FileReader, calls: Iterable[Expr], position: int = 0) -> None:
    for call in calls:
        for key in keys_given_to(file, call, position):
            key.flags &= ~HIDDEN


def keys_given_to(file: FileReader, call: Expr, position: int) -> Iterator[Definition]:
    """Those of the object literal that a call is given at a position, or that a function there returns."""
    for argument in call[ARGUMENTS][position : position + 1]:
        given = _defined_by(file, argument)
        literal = _defined_by(file, given.value) if given and given.kind == "function" else given
        for bindings in (literal.names or {}).values() if literal and literal.kind == "object" else ():
            yield from (file.facts.definitions[index] for kind, _, _, index in bindings if kind == DEFINITION)


def _defined_by(file: FileReader, expr: Expr | None) -> Definition | None:
    return file.facts.definitions[expr[DEFINITION_INDEX]] if expr and expr[OP] == DEFINED else None
