"""Finds what `receiver.name` means."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lodemap.resolve.values import (
    FOUND_EXTERNAL,
    FOUND_EXTERNAL_UNTYPED,
    FOUND_UNKNOWN,
    NOTHING,
    TYPES,
    UNKNOWN,
    VALUES,
    Class,
    Derived,
    External,
    ExternalGeneric,
    Found,
    Function,
    Instance,
    Module,
    Namespace,
    Super,
    Union,
    Value,
    holds_project_type,
)
from lodemap.syntax.expressions import MEMBER, Expr
from lodemap.syntax.facts import FUNCTION_KINDS, STATIC, TYPE_KINDS, Definition, FileFacts
from lodemap.syntax.fields import AT, IDENTIFIER, OP

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver
    from lodemap.resolve.rules import Rules


# The class, the name, the space, whether static, and the ancestor to start after.
_Wanted = tuple[Definition, str, int, bool, Definition | None]
# The members, and whether the search ended at an ancestor outside the project.
_Inherited = tuple[tuple[Definition, ...], bool]

_NONE: _Inherited = ((), False)


class Members:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.memo = resolver.shared_memo

    def at_site(self, receiver: Value, site: Expr, file: FileFacts, space: int) -> Found:
        """The member that a site names, extensions in its scope included."""
        name = site[IDENTIFIER]
        rules = self.resolver.rules[file.language]
        if rules.members.has_own_search:
            return rules.members.search(receiver, name, space, file, True) or FOUND_UNKNOWN
        found = self.lookup(receiver, name, space, file)
        if rules.members.has_extensions and space != TYPES and self.resolver.extensions.named(rules.family, name):
            found = self.resolver.extensions.added_to(found, receiver, name, space, file.scope_at(site[AT]))
        if (found is None or not found.definitions) and space != TYPES:
            found = _adapted(rules, receiver, name, space, file, site[AT]) or found
            is_open = receiver is UNKNOWN or isinstance(receiver, External | Union)
            if is_open and (found is None or not found.definitions) and site[OP] == MEMBER:
                found = self.resolver.handed_back.member(site, file, space) or found
        if found is FOUND_EXTERNAL and space == TYPES:
            return Found((), "external", value=External(name))
        return found or FOUND_UNKNOWN

    def implicit(self, receiver: Value, name: str, space: int, scope: Definition) -> Found | None:
        """A member that is named without its receiver. A library's base class does not end the search."""
        rules = self.resolver.rules[scope.file.language]
        if rules.members.has_own_search:
            return rules.members.search(receiver, name, space, scope.file, False)
        found = self.lookup(receiver, name, space, scope.file)
        may_extend = rules.members.has_extensions and not rules.members.extensions_need_receiver
        if may_extend and space != TYPES and self.resolver.extensions.named(rules.family, name):
            found = self.resolver.extensions.added_to(found, receiver, name, space, scope)
        if found is not None and found.definitions:
            return found
        return None if space == TYPES else _adapted(rules, receiver, name, space, scope.file, -1)

    def lookup(self, receiver: Value, name: str, space: int, file: FileFacts | None = None) -> Found | None:
        """None if the receiver is known to have no such member."""
        if type(receiver) is Instance:
            return self._on_class(receiver, receiver.definition, name, space, False, None)
        if receiver is UNKNOWN or receiver is NOTHING:
            return FOUND_UNKNOWN
        if isinstance(receiver, External):
            return FOUND_EXTERNAL_UNTYPED if type(receiver) is ExternalGeneric and space != TYPES else FOUND_EXTERNAL
        if isinstance(receiver, (Module, Namespace)):
            return self.resolver.namespaces.member(receiver, name, space, file)
        if type(receiver) is Union:
            return self._on_union(receiver, name, space, file)
        if isinstance(receiver, Derived):
            return receiver.member(self.resolver, name, space)
        if type(receiver) is Super:
            return self.after(receiver.instance, receiver.instance.definition, name, space)
        if type(receiver) is Function:
            return self._on_function(receiver, name, space)
        instance = self.resolver.types.concrete(receiver.instance if type(receiver) is Class else receiver)
        if type(instance) is Instance:
            return self._on_class(receiver, instance.definition, name, space, type(receiver) is Class, None)
        if type(receiver) is Class and type(instance) is Union:
            return self._on_union(Union(tuple([Class(member) for member in instance.members])), name, space, file)
        return self.lookup(instance, name, space, file)

    def value(self, receiver: Value, name: str) -> Value:
        """What reading a member gives."""
        found = self.lookup(receiver, name, VALUES)
        return self.resolver.value_of(found) if found else UNKNOWN

    def after(self, receiver: Instance, passed: Definition | None, name: str, space: int) -> Found | None:
        """The member in those ancestors of the receiver that come after one of them, as `super` finds it."""
        return self._on_class(receiver, receiver.definition, name, space, False, passed)

    def _on_union(self, receiver: Union, name: str, space: int, file: FileFacts | None) -> Found | None:
        results = [found for member in receiver.members if (found := self.lookup(member, name, space, file))]
        results.sort(
            key=lambda found: (not found.definitions or found.definitions[0].file.is_stub, found.via != "unknown")
        )
        if not results:
            return None
        first = results[0]
        return Found(first.definitions, first.via, first.receiver, first.value, tuple(results[1:]))

    def _on_function(self, function: Function, name: str, space: int) -> Found | None:
        definition = function.definitions[0]
        rules = self.resolver.rules[definition.file.language]
        return _missing(rules, function, name, space) or FOUND_EXTERNAL

    def _on_class(
        self, receiver: Value, definition: Definition, name: str, space: int, static: bool, after: Definition | None
    ) -> Found | None:
        key = (definition, name, space, static, after)
        members, leaves_project = self.memo.done.get(key) or self.memo.get(key, _NONE, self._inherited, key, None)
        if members:
            return Found(members, "type", receiver)
        resolver = self.resolver
        if static and (found := self._static_side(definition, name, space)):
            return found
        rules = resolver.rules[definition.file.language]
        found = _missing(rules, receiver, name, space)
        if found or not leaves_project:
            return found
        if (
            rules.values.libraries_hand_back
            and definition.file.is_stub
            and space != TYPES
            and holds_project_type(receiver)
        ):
            return FOUND_EXTERNAL_UNTYPED
        # In a dynamic language, other code may have set the attribute, so its value may be of a project type.
        may_be_set = rules.guesses.dynamic and space == VALUES and definition.file.is_ours
        return FOUND_EXTERNAL_UNTYPED if may_be_set else FOUND_EXTERNAL

    def _static_side(self, definition: Definition, name: str, space: int) -> Found | None:
        for block in self.resolver.classes.static_sides(definition):
            if found := self.resolver.namespaces.through_wildcards(name, block, space):
                return found
        return None

    def _inherited(self, wanted: _Wanted, _: None) -> _Inherited:
        definition, name, space, static, after = wanted
        classes = self.resolver.classes
        rules = self.resolver.rules[definition.file.language]
        # Nested types are tried first, without the bases: this may be the look-up of one of those bases.
        if space == TYPES and after is None and (nested := self._nested_type(definition, name, rules)):
            return (nested,), False
        gathered: list[Definition] = []
        leaves_project = False
        ancestors = classes.ancestors(definition)
        for ancestor in ancestors if after is None else _after(after, ancestors):
            if type(ancestor) is not Instance:
                leaves_project |= ancestor is not UNKNOWN
                continue
            owner = ancestor.definition
            leaves_project |= owner.file.is_stub and owner.name != rules.members.root_type
            only_functions = bool(gathered)
            for member in classes.members(owner, name):
                if not rules.scopes.space_of(member) & space or (only_functions and member.kind not in FUNCTION_KINDS):
                    continue
                if after or not rules.members.separate_statics or _is_on_side(member, static):
                    gathered.append(member)
            if gathered and not (rules.callees.overloads_inherit and any(d.kind in FUNCTION_KINDS for d in gathered)):
                break
        return tuple(gathered), leaves_project

    def _nested_type(self, definition: Definition, name: str, rules: Rules) -> Definition | None:
        nested = (d for d in self.resolver.classes.declared(definition, name) if d.kind in TYPE_KINDS)
        return next((d for d in nested if d.kind != "type_parameter" and rules.scopes.space_of(d) & TYPES), None)


def _missing(rules: Rules, receiver: Value, name: str, space: int) -> Found | None:
    return rules.members.missing_member(receiver, name, space) or rules.frameworks.missing_member(receiver, name, space)


def _adapted(rules: Rules, receiver: Value, name: str, space: int, file: FileFacts, at: int) -> Found | None:
    found = rules.members.adapted_member(receiver, name, space, file, at)
    return found or rules.frameworks.adapted_member(receiver, name, space, file, at)


def _after(passed: Definition, ancestors: list[Value]) -> list[Value]:
    own = next((i for i, a in enumerate(ancestors) if isinstance(a, Instance) and a.definition is passed), 0)
    return ancestors[own + 1 :]


def _is_on_side(member: Definition, static: bool) -> bool:
    return bool(member.flags & STATIC) == static or member.kind in TYPE_KINDS
