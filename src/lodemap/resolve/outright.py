"""The sites that name something outright: by an import, a type, a bare name, or a name in a module.

They show which files a file depends on, and cost far less to link than the rest, which need the types of values.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from lodemap.resolve.roles import Role
from lodemap.resolve.sites import Site
from lodemap.resolve.values import Module, Namespace, alternatives
from lodemap.syntax.expressions import MEMBER, NAME, TYPE_NAME, VALUE_NAMES, Expr, lookup_names
from lodemap.syntax.facts import ALIAS, STUB_MARK, FileFacts
from lodemap.syntax.fields import BINDING_KIND, IDENTIFIER, OP, RECEIVER, SCOPE
from lodemap.syntax.joins import is_key_use
from lodemap.syntax.keys import DEFINES, renamings

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver


class Outright:
    """For the sites of one file."""

    def __init__(self, resolver: Resolver, file: FileFacts) -> None:
        self._resolver = resolver
        self._file = file
        self._rules = resolver.rules[file.language]
        self._own: dict[tuple[int, str], bool] = {}

    @cached_property
    def _renamed(self) -> set[str]:
        return {name for name, _ in renamings(self._file)}

    def among(self, sites: list[Site]) -> list[Site]:
        """A construction comes as a use of its class, which saves choosing a constructor."""
        return [
            (Role.TYPE, named, named) if role == Role.NEW and named[OP] not in VALUE_NAMES else (role, named, whole)
            for role, named, whole in sites
            if self.holds_for(named) and not self._is_surely_external(named)
        ]

    def holds_for(self, named: Expr) -> bool:
        if named[OP] == NAME:
            return not self._is_own(named)
        if named[OP] != MEMBER or is_key_use(named) or self._is_module(named[RECEIVER]):
            return True
        # An extension is named by nothing but its calls.
        rules = self._rules
        return rules.members.has_extensions and bool(self._resolver.extensions.named(rules.family, named[IDENTIFIER]))

    def _is_surely_external(self, named: Expr) -> bool:
        """Saves searching the ancestors of the classes around it for a type that the project does not define."""
        if named[OP] != TYPE_NAME or not self._rules.scopes.implicit_receiver or named[IDENTIFIER] in self._renamed:
            return False
        keep, resolver = self._resolver.memo.keep, self._resolver
        return not any(keep((_is_defined, name), _is_defined, resolver, name) for name in lookup_names(named))

    def _is_module(self, expr: Expr) -> bool:
        is_path = not self._is_own(expr) if expr[OP] == NAME else expr[OP] == MEMBER and self._is_module(expr[RECEIVER])
        values = alternatives(self._resolver.evaluate(expr, self._file)) if is_path else ()
        return any(isinstance(value, (Module, Namespace)) for value in values)

    def _is_own(self, named: Expr) -> bool:
        """Whether a function or class around a bare name gives it a meaning, other than by importing it."""
        key = (named[SCOPE], named[IDENTIFIER])
        if key not in self._own:
            scopes = self._file.definitions[named[SCOPE]].outwards()
            bound = (s.names.get(key[1]) for s in scopes if s.names and s.index and s.shared is None)
            bindings = next(filter(None, bound), None)
            self._own[key] = bindings is not None and all(binding[BINDING_KIND] != ALIAS for binding in bindings)
        return self._own[key]


def _is_defined(resolver: Resolver, name: str) -> bool:
    return any(not path.startswith(STUB_MARK) for path in resolver.sources.files_with(DEFINES + name))
