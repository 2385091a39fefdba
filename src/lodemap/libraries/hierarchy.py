"""Inheritance between the project's types and libraries'."""

from __future__ import annotations

from lodemap.resolve.declarations import definitions_named
from lodemap.resolve.hierarchy import Hierarchy
from lodemap.resolve.resolver import Resolver
from lodemap.syntax.facts import FUNCTION_KINDS, PRIVATE, Definition


class LibraryHierarchy(Hierarchy):
    """Bases may be libraries'. Heirs are always the project's, since libraries are not searched."""

    def __init__(self, resolver: Resolver) -> None:
        super().__init__(resolver, finds_by_use=False)

    def overrides(self, member: Definition) -> list[Definition]:
        """Found by name, as a chain of the library's own classes may lie between."""
        if member.file.is_ours:
            return super().overrides(member)
        return [d for d in definitions_named(self.resolver.sources, member.name) if member in self.overridden(d)]

    def interfaces_with(self, name: str, neighbour: Definition) -> set[Definition]:
        packages = self.resolver.rules[neighbour.file.language].packages
        files = map(self.resolver.facts, packages.interfaces_near(neighbour.file, name))
        owners = {self.classes.owner(d) for file in files for d in file.named(name) if d.kind in FUNCTION_KINDS}
        public = {d for d in owners if d and d.kind == "interface" and d.name and not d.flags & PRIVATE}
        return super().interfaces_with(name, neighbour) | public
