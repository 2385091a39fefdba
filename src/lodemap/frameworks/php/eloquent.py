"""Eloquent, Laravel's ORM: query scopes, and the queries and helpers that give back a project's models."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from lodemap.frameworks.framework import Framework, Trigger
from lodemap.resolve.values import CALLS, UNKNOWN, Class, External, Found, Value
from lodemap.syntax.expressions import MEMBER, NAME, Expr
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import CALLEE, IDENTIFIER, OP, RECEIVER
from lodemap.syntax.keys import DEFINES

TRIGGER: Final = Trigger(
    "Eloquent",
    imports=("Illuminate",),
    names=("findOrFail", "firstOrFail", "collect"),
    dependency="illuminate/database",
)

_FINDERS: Final = frozenset(
    "find findOrFail findOrNew first firstOrFail firstOrNew firstOrCreate updateOrCreate create".split()
)
_WRAPPERS: Final = frozenset("collect tap with optional value".split())  # these may return what they are given
_SCOPE: Final = "scope"


class Eloquent(Framework):
    def adapted_member(self, receiver: Value, name: str, space: int, file: FileFacts, at: int) -> Found | None:
        """A call of `recent`, on a model or on a query, runs the model's `scopeRecent`."""
        resolver, scope = self.resolver, _SCOPE + name[:1].upper() + name[1:]
        if space != CALLS or not resolver.sources.files_with(DEFINES + scope):
            return None
        if receiver is not UNKNOWN and not isinstance(receiver, External):
            found = resolver.members.lookup(receiver, scope, CALLS)
            return Found(found.definitions, "type", value=UNKNOWN) if found and found.definitions else None
        scopes = resolver.defined_as(scope, "php")
        is_only = len(scopes) == 1 and not resolver.sources.files_with(DEFINES + name)
        return Found((scopes[0],), "name", value=UNKNOWN) if is_only else None

    def other_names(self, definition: Definition) -> Sequence[str]:
        rest = definition.name.removeprefix(_SCOPE)
        is_scope = definition.kind == "method" and rest != definition.name and rest[:1].isupper()
        return (rest[0].lower() + rest[1:],) if is_scope else ()

    def library_result(self, call: Expr, file: FileFacts) -> Value | None:
        callee = call[CALLEE]
        if callee[OP] == MEMBER and callee[IDENTIFIER] in _FINDERS:
            model = self.resolver.evaluate(callee[RECEIVER], file)
            return model.instance if isinstance(model, Class) else None
        return UNKNOWN if callee[OP] == NAME and callee[IDENTIFIER] in _WRAPPERS else None
