"""Asks the same of a project before and after some edits, and tells whether the answers agree."""

from __future__ import annotations

from collections.abc import Callable, Collection, Container
from types import MethodType
from typing import Any

from lodemap.graph.renewal.exposure import is_literal
from lodemap.graph.renewal.outline import Outline
from lodemap.resolve.hierarchy import Hierarchy
from lodemap.resolve.links import Linker
from lodemap.resolve.resolver import Resolver
from lodemap.resolve.values import ALL_SPACES, CALLS, TYPES, VALUES, Found, Holder, Value
from lodemap.syntax.expressions import CALL, IMPORT, PARAMETER, Expr
from lodemap.syntax.facts import FUNCTION_KINDS, Definition, FileFacts
from lodemap.syntax.keys import held_by


class State:
    """The project before the edits, or after them."""

    def __init__(self, resolver: Resolver, outlines: dict[FileFacts, Outline]) -> None:
        self.resolver = resolver
        self.linker = Linker(resolver, infers=False)
        self.hierarchy = Hierarchy(resolver)
        self._outlines = outlines  # both states share those of the files that were not edited

    def with_flow(self) -> State:
        """The same state as the second pass sees it."""
        return State(self.linker.second_pass.flow, self._outlines)

    def facts(self, path: str) -> FileFacts | None:
        return self.resolver.facts(path) if path in self.resolver.sources.languages else None

    def outline(self, path: str) -> Outline | None:
        return self.outline_of(facts) if (facts := self.facts(path)) else None

    def outline_of(self, facts: FileFacts) -> Outline:
        return self._outlines.get(facts) or self._outlines.setdefault(facts, Outline(facts))

    def key_of(self, definition: Definition) -> str:
        return self.outline_of(definition.file).keys[definition]

    def called_as(self, function: Definition) -> str:
        """The name that the files of a function's callers have."""
        owner = self.resolver.classes.owner(function) if function.kind == "constructor" else None
        return (owner or function).name

    def meaning(self, named: Expr, whole: Expr, file: FileFacts) -> list[Any]:
        """What a name stands for and is worth; if it is called, `whole` is the call."""
        resolver = self.resolver
        meaning: list[Any] = [resolver.evaluate(whole, file)]
        if whole[0] == CALL:
            meaning.append(resolver.calls.named(named, whole, file))
        elif named[0] != PARAMETER:
            meaning += [resolver.resolve(named, file, space) for space in (VALUES, TYPES, CALLS)]
        return meaning

    def worth(self, definition: Definition) -> list[Any]:
        """Of the expressions that `Outline.inferred` has."""
        resolver, value, facts = self.resolver, definition.value, definition.file
        expressions = (definition.context, *definition.wildcards) if is_literal(definition) else ()
        worth: list[Any] = [resolver.evaluate(each, facts) for each in expressions if each]
        if definition.kind in FUNCTION_KINDS:
            return [*worth, resolver.calls.returned(definition)]
        if value and value[0] <= IMPORT:  # a constant may stand for what it names
            worth += [held_by(definition) and value[1], resolver.resolve(value, facts, ALL_SPACES).definitions]
        return [*worth, resolver.worth(definition)]


class Comparison:
    """An answer that holds an altered definition agrees with none."""

    def __init__(self, before: State, after: State, altered: Container[str], stale: Collection[str]) -> None:
        self.states = before, after
        self._altered = altered  # keys of definitions
        self._stale = stale

    def agree(self, question: Callable[[State, Any], Any], old: Any, new: Any) -> bool:
        before, after = self.states
        try:
            return bool(self.plain(before, question(before, old)) == self.plain(after, question(after, new)))
        except RecursionError:
            return False

    def agree_always(self, question: Callable[[State, Any], Any], old: Any, new: Any) -> bool:
        """Also when it is asked from within another evaluation: inside a cycle, values depend on the way in."""
        if not self.agree(question, old, new):
            return False
        # Asked again, it meets only a cycle that it is a part of; all that lies below is settled.
        for state, subject in zip(self.states, (old, new), strict=True):
            entered = state.resolver.memo.cycles_entered
            question(state, subject)
            if state.resolver.memo.cycles_entered != entered:
                return False
        return True

    def plain(self, state: State, item: Any) -> Any:
        """An answer in a form that is equal across the two states."""
        if isinstance(item, tuple | list):
            return [self.plain(state, part) for part in item]
        if isinstance(item, Value):
            return type(item), self.plain(state, (item.key(), item.arguments) if type(item) is Holder else item.key())
        if isinstance(item, Found):
            return self.plain(state, (item.definitions, item.via, item.receiver, item.value, item.others))
        if isinstance(item, MethodType):  # how a deferred type is computed
            return item.__func__
        return self._identity(state, item) if isinstance(item, Definition) else item

    def _identity(self, state: State, definition: Definition) -> object:
        path = definition.file.path
        if definition.index < 0:  # a type variable, for which each resolver makes its own definition
            return path, definition.name
        if path not in self._stale:
            return path, definition.index
        key = state.key_of(definition)
        return object() if key in self._altered else key
