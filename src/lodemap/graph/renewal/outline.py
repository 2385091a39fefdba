"""What other files can see of a file, in a form that can be compared across edits.

That is its declarations, and the values that are inferred from its bodies: what untyped functions return, and what
methods put in fields. Neither holds a position.
"""

from __future__ import annotations

from collections import Counter
from functools import cache
from typing import Any

from lodemap.graph.renewal.exposure import form_of_value, is_inferred, is_literal, is_member
from lodemap.syntax import expressions as x
from lodemap.syntax.expressions import IMPORT, NAME, TYPE_NAME, Expr
from lodemap.syntax.facts import (
    ALIAS,
    CLASS_KINDS,
    DEFINITION,
    EVERYWHERE,
    FUNCTION_KINDS,
    HIDDEN,
    Binding,
    Definition,
    FileFacts,
)

_HOLD_A_DEFINITION = (x.SELF, x.SELF_TYPE, x.SUPER, x.DEFINED, x.PARAMETER)


class Outline:
    """A file's definitions, each with a key that is the same after an edit and unlike any other file's."""

    def __init__(self, facts: FileFacts) -> None:
        self.facts = facts
        module, *others = facts.definitions
        self.keys = {module: file_key(facts.path)}  # outer ones first
        self.inner: dict[Definition, list[Definition]] = {d: [] for d in facts.definitions}
        namesakes: Counter[str] = Counter()
        for d in others:
            outer = d.outer or module
            label = f"{self.keys[outer]}\0{d.kind} {_label(d)}"
            namesakes[label] += 1
            self.keys[d] = f"{label} {namesakes[label]}"
            self.inner[outer].append(d)
        self.definitions = {key: d for d, key in self.keys.items()}
        self.declaration = cache(self._declaration)
        self.inferred = cache(self._inferred)
        self.names = cache(self._names)

    def _declaration(self, d: Definition) -> Shape:
        """All but its names, its wildcards and what is inferred for it."""
        is_value_seen = not is_inferred(d) and (d.kind not in FUNCTION_KINDS or d.type is None)
        declared_self = [binding[3] for binding in (d.names or {}).get("this", ()) if binding[0] > ALIAS]
        return Shape(
            self,
            [d.name, d.kind, d.flags, d.shared, is_inferred(d), *form_of_value(d)],
            *(d.type, d.receiver, d.parameters, d.bases, d.decorators, d.type_parameters, *declared_self),
            d.value if is_value_seen else None,
            None if is_literal(d) else d.context,
        )

    def _inferred(self, d: Definition) -> Shape:
        """The expressions of which others see only the worth."""
        return Shape(self, d.value if is_inferred(d) else None, *((d.context, *d.wildcards) if is_literal(d) else ()))

    def _names(self, scope: Definition) -> dict[str, Shape]:
        return {name: Shape(self, *self.parts_of(bindings)) for name, bindings in self.bindings(scope).items()}

    def bindings(self, scope: Definition) -> dict[str, list[Binding]]:
        """What a scope binds for others to see. Its local variables matter only to the expressions that name them."""
        if not scope.names or scope.kind in CLASS_KINDS:
            return scope.names or {}

        def is_seen(binding: Binding) -> bool:
            if scope.kind not in FUNCTION_KINDS:
                return binding[0] <= ALIAS
            bound = self.facts.definitions[binding[3]] if binding[0] == DEFINITION else None
            return bound is not None and (not bound.flags & HIDDEN or is_member(bound))

        return {name: seen for name, bindings in scope.names.items() if (seen := list(filter(is_seen, bindings)))}

    def parts_of(self, bindings: list[Binding]) -> list[Any]:
        """For a `Shape`."""
        definitions = self.facts.definitions
        return [
            part
            for kind, _, end, payload in bindings
            for part in (kind, end == EVERYWHERE, definitions[payload] if kind == DEFINITION else payload)
        ]


def file_key(path: str) -> str:
    """The key of a file's own definition."""
    return f"{path}\0"


def _label(d: Definition) -> object:
    """A nameless one goes by what it holds or takes, so that a new one before it seldom changes its key."""
    if d.name or d.shared is not None or d.index == d.file.exports:
        return d.name
    return hash(frozenset(d.names or () if d.kind in CLASS_KINDS else [parameter[0] for parameter in d.parameters]))


class Shape:
    """Some expressions as flat rows, with the bindings behind their names.

    Two shapes with equal rows list their `sites` in the same order.
    """

    def __init__(self, outline: Outline, *roots: Any) -> None:
        self.facts = outline.facts
        self.sites: list[tuple[Expr, Expr]] = []  # a name or a parameter, and its call or else itself again
        self.keys: set[str] = set()  # of the definitions that it leads to
        self.strings: set[str] = set()  # other than the names of its sites and definitions
        self._outline = outline
        self._numbers: dict[int, int] = {}
        self._pending: list[Expr] = []
        self.rows: list[Any] = [self._refer(root) for root in roots]
        for expr in self._pending:  # grows
            self.rows.append(self._row(expr))

    def _refer(self, item: Any) -> Any:
        if isinstance(item, str):
            self.strings.add(item)
        elif isinstance(item, Definition):
            self.keys.add(key := self._outline.keys[item])
            return (key,)
        elif item and isinstance(item, tuple):
            if id(item) not in self._numbers:
                self._numbers[id(item)] = len(self._pending)
                self._pending.append(item)
            return (self._numbers[id(item)],)
        return item

    def _row(self, expr: Expr) -> list[Any]:
        definitions = self.facts.definitions
        operation = expr[0] if isinstance(expr[0], int) else None
        if operation is not None and operation <= IMPORT:
            self.sites.append((expr, expr))
            if operation == IMPORT:
                return [*expr[:2], expr[3], self._refer(definitions[expr[4]])]
            if operation in (NAME, TYPE_NAME):
                meanings = [self._meanings(key, expr[2], definitions[expr[3]]) for key in x.keys_in(expr)]
                return [*expr[:2], *expr[4:], *meanings]
            return [*expr[:2], *expr[4:], self._refer(expr[3])]
        if operation == x.PARAMETER:
            self.sites.append((expr, expr))
        elif operation in (x.CALL, x.NEW) and (named := x.name_in(expr[1])):
            self.sites.append((named, expr))
        if operation in _HOLD_A_DEFINITION:
            return [operation, self._refer(definitions[expr[1]]), *expr[2:]]
        return [self._refer(item) for item in expr]

    def _meanings(self, name: str, at: int, start: Definition) -> list[Any]:
        """Each binding of a name in the scopes around a position, and on which side of its ends the position lies."""
        found: list[Any] = [self._refer(start)]
        for scope in start.outwards():
            bindings = (scope.names or {}).get(name, [])
            sides = [(first <= at, at <= last) for _, first, last, _ in bindings]
            found.append([at < scope.body, *sides, *map(self._refer, self._outline.parts_of(bindings))])
        return found
