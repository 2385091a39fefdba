"""Finds the library's own declaration of a member whose receiver only a framework's stub describes."""

from __future__ import annotations

from lodemap.resolve.resolver import Resolver
from lodemap.resolve.types import instance_of
from lodemap.resolve.values import ALL_SPACES, TYPES, Derived, Instance, Module, Value, alternatives
from lodemap.syntax.facts import CLASS_KINDS, Definition, FileFacts


def members_behind_stub(view: Resolver, receiver: Value, name: str, user: FileFacts) -> list[Definition]:
    """The member of the library's type that is named as the stub's is. Else the only one in its modules' own files."""
    rules = view.rules[user.language]
    for declared in filter(None, map(_declaration, alternatives(receiver))):
        written = [module for module, stub in rules.frameworks.stubs.items() if stub == declared.file.path]
        modules = [each for module in written if isinstance(each := rules.packages.module_named(module, user), Module)]
        for module in modules:
            own = view.members.lookup(module, declared.name, TYPES) if declared.name else None
            found = own and view.members.lookup(instance_of(view.value_of(own)), name, ALL_SPACES)
            if found and found.definitions and found.definitions[0].file.is_library:
                return [found.definitions[0]]
        namesakes = [d for module in modules for d in module.scope.file.named(name)]
        by_owner = {d.outer: d for d in reversed(namesakes) if d.outer and d.outer.name and d.outer.kind in CLASS_KINDS}
        if len(by_owner) == 1:
            return list(by_owner.values())
    return []


def _declaration(value: Value) -> Definition | None:
    if isinstance(value, Derived):
        return value.detail if isinstance(value.detail, Definition) else None
    return value.definition if isinstance(value, Instance) else None
