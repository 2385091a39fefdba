"""Finds the members that code elsewhere adds to a type, for whoever has that code in scope."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lodemap.resolve.classes import own_members
from lodemap.resolve.fits import DOUBTFUL
from lodemap.resolve.memo import remembered
from lodemap.resolve.overloads import MAX_OVERLOADS
from lodemap.resolve.values import UNKNOWN, Found, Instance, Module, Namespace, Super, Value
from lodemap.syntax.facts import CLASS_KINDS, EXTENSION, FUNCTION_KINDS, STATIC, Definition
from lodemap.syntax.keys import DEFINES, EXTENDS

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver


_ANY_NAME = " "  # a block of extensions may hold members of any name
_FEW = 16  # extensions of one name, which are quicker to go through than to index
_NO_CLASSES: dict[Definition | None, list[int]] = {}


class Extensions:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.memo = resolver.memo

    @remembered
    def named(self, family: str, name: str) -> list[Definition]:
        named = []
        for file in self.resolver.files_with(EXTENDS + name, family):
            blocks = file.select(_extension_name, _ANY_NAME)
            members = [member for block in blocks for member in own_members(block, name) if member.name == name]
            named += sorted(members + file.select(_extension_name, name), key=lambda member: member.index)
        return named

    def _extended_by(self, extension: Definition) -> Value:
        block = extension if extension.receiver is not None else extension.file.definitions[extension.parent]
        return self.resolver.types.extended_by(block)

    def _may_apply(self, receiver: Value, family: str, name: str) -> list[Definition]:
        """The extensions of a name that may apply. If there are many, those for unrelated classes are skipped."""
        extensions = self.named(family, name)
        if len(extensions) > _FEW and type(receiver) is Instance:
            by_class = self.resolver.memo.get(("extended", family, name), _NO_CLASSES, self._by_class, extensions, None)
            ancestors = self.resolver.classes.ancestors(receiver.definition)
            classes = [None, *[ancestor.definition for ancestor in ancestors if type(ancestor) is Instance]]
            extensions = [extensions[at] for at in sorted(at for each in classes for at in by_class.get(each, ()))]
        return extensions if len(extensions) <= MAX_OVERLOADS else []

    def _by_class(self, extensions: list[Definition], _: None) -> dict[Definition | None, list[int]]:
        """The positions of extensions, by the project class that each extends. Any other type is under None."""
        positions: dict[Definition | None, list[int]] = {}
        for at, extended in enumerate(map(self._extended_by, extensions)):
            own = extended.definition if type(extended) is Instance and not extended.definition.file.is_stub else None
            positions.setdefault(own, []).append(at)
        return positions

    def _is_member_name(self, family: str, name: str) -> bool:
        """Whether some class of the project has a member of this name, which would win over any extension."""
        files = self.resolver.files_with(DEFINES + name, family)
        namesakes = (
            d for file in files if not file.is_stub for d in file.named(name) if not d.flags & (EXTENSION | STATIC)
        )
        return any(d.outer and d.outer.kind in CLASS_KINDS and not d.outer.flags & EXTENSION for d in namesakes)

    def added_to(self, found: Found | None, receiver: Value, name: str, space: int, scope: Definition) -> Found | None:
        """Adds the extensions that fit the receiver. Its members come first, and win if their parameters fit."""
        resolver = self.resolver
        rules = resolver.rules[scope.file.language]
        members = found.definitions if found else ()
        if members and not (rules.callees.overloads and any(member.kind in FUNCTION_KINDS for member in members)):
            return found
        if isinstance(receiver, (Module, Namespace, Super)):
            return found
        fitting = []
        for extension in self._may_apply(receiver, rules.family, name):
            is_seen = rules.scopes.space_of(extension) & space and rules.members.sees_extension(extension, scope)
            if is_seen and (fit := resolver.fits.fit(receiver, self._extended_by(extension), rules)):
                fitting.append((-fit, extension))
        if not fitting:
            return found
        # Where too little is known of the receiver, an extension is meant only if nothing else has its name.
        if max(-fit for fit, _ in fitting) in DOUBTFUL and (
            any(d.file.is_stub for _, d in fitting)
            or (receiver is UNKNOWN and self._is_member_name(rules.family, name))
        ):
            return found
        fitting.sort(key=lambda pair: (pair[0], pair[1].file.is_stub))
        extensions = tuple([extension for _, extension in fitting])
        return Found(members + extensions, "type", found.receiver if found and members else receiver)


def _extension_name(definition: Definition) -> list[str]:
    if not definition.flags & EXTENSION or definition.receiver is None:
        return []
    return [_ANY_NAME if definition.kind in CLASS_KINDS else definition.name]
