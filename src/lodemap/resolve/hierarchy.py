"""Who inherits from whom, and which member overrides which."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from lodemap.resolve.aliases import spellings
from lodemap.resolve.implementing import implemented_by, implementers_of
from lodemap.resolve.memo import remembered
from lodemap.resolve.passing import Passing
from lodemap.resolve.values import Instance, type_name
from lodemap.syntax.expressions import name_in
from lodemap.syntax.facts import ABSTRACT, BODILESS, CLASS_KINDS, FUNCTION_KINDS, Definition
from lodemap.syntax.fields import IDENTIFIER
from lodemap.syntax.keys import DEFINES, INHERITS

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver


class Hierarchy:
    """Every list holds project definitions only, in a fixed order."""

    def __init__(self, resolver: Resolver, finds_by_use: bool = True) -> None:
        """Without `finds_by_use`, it leaves out what implements an interface only by being passed as one."""
        self.finds_by_use = finds_by_use
        self.resolver = resolver
        self.classes = resolver.classes
        self.memo = resolver.memo
        self.passing = Passing(resolver)

    def supertypes(self, definition: Definition) -> list[Definition]:
        """The direct bases of a class, and where the language is structural, the interfaces that it satisfies."""
        definition = self.classes.parts(definition)[0]
        bases = [base.definition for base in self.classes.bases(definition) if isinstance(base, Instance)]
        if self._is_structural(definition):
            offered = self._methods(definition)
            interfaces = {each for name in offered for each in self.interfaces_with(name, definition)}
            bases += _in_order({d for d in interfaces if self._satisfies(definition, d)})
        bases += self._passed_as(definition)
        if from_compilers := self._from_compilers(definition, upwards=True):  # some compilers list remote ancestors too
            above = {base: self._above(base) for base in (*bases, *from_compilers)}
            bases += [
                d for d in from_compilers if not any(d in line for base, line in above.items() if base not in above[d])
            ]
        return [base for base in dict.fromkeys(bases) if not base.file.is_stub]

    def _passed_as(self, definition: Definition) -> list[Definition]:
        """The interfaces that it implements by being used as one."""
        by_use = self.finds_by_use and self.resolver.rules[definition.file.language].members.implements_by_use
        return self.passing.interfaces_of(definition) if by_use and definition.kind in ("class", "object") else []

    def _from_compilers(self, definition: Definition, upwards: bool) -> list[Definition]:
        """The relatives that a compiler lists, which need not be written anywhere."""
        return self.resolver.compiled.relatives(definition, upwards) if self.resolver.compiled else []

    def _above(self, definition: Definition) -> set[Definition]:
        written = [a.definition for a in self.classes.ancestors(definition) if isinstance(a, Instance)]
        return {*written, *self._from_compilers(definition, upwards=True)} - {definition}

    def external_supertypes(self, definition: Definition) -> list[str]:
        """The names of a class's direct bases that are defined outside the project."""
        bases = self.classes.bases(self.classes.parts(definition)[0])
        names = [type_name(base) for base in bases if not isinstance(base, Instance) or base.definition.file.is_stub]
        return [name for name in names if name]

    def subtypes(self, definition: Definition) -> list[Definition]:
        """The classes that have this one among their `supertypes`. Anonymous ones are included."""
        return self._subtypes(self.classes.parts(definition)[0])

    @remembered
    def _subtypes(self, definition: Definition) -> list[Definition]:
        heirs = self._declared_heirs(definition)
        if definition.kind == "interface" and self._is_structural(definition):
            heirs.update(self._satisfying(definition))
        rules = self.resolver.rules[definition.file.language]
        by_use = self.finds_by_use and rules.members.implements_by_use
        if by_use and rules.conversions.is_structural(Instance(definition)):
            heirs.update(self.passing.implementations_of(definition, self._callable_members(definition)))
        heirs.update(d for d in self._from_compilers(definition, upwards=False) if definition in self.supertypes(d))
        return _in_order(heirs)

    def descendants(self, definition: Definition) -> Iterator[Definition]:
        """Subtypes at any depth, nearest first."""
        queue, seen = [definition], {definition}
        for ancestor in queue:  # the queue grows as it is walked
            for heir in self.subtypes(ancestor):
                if heir not in seen:
                    seen.add(heir)
                    queue.append(heir)
                    yield heir

    def overridden(self, member: Definition) -> list[Definition]:
        """The members of ancestors that a member replaces, nearest first, and then what else it implements."""
        return self._overridden_in_ancestors(member) + implemented_by(self.resolver, member)

    def _overridden_in_ancestors(self, member: Definition) -> list[Definition]:
        owner = self.classes.owner(member)
        if owner is None or member.kind == "constructor":
            return []
        ancestors = [a.definition for a in self.classes.ancestors(owner) if isinstance(a, Instance)]
        if self._is_structural(owner):
            interfaces = self.interfaces_with(member.name, owner)
            ancestors += _in_order({d for d in interfaces if self._satisfies(owner, d)})
        if member.kind in FUNCTION_KINDS:
            passed_as = [a for each in self._passed_as(owner) for a in self.classes.ancestors(each)]
            ancestors += [a.definition for a in passed_as if isinstance(a, Instance)]
        above = self._counterparts(member, [ancestor for ancestor in ancestors if ancestor is not owner], upwards=True)
        if not _is_default_implementation(member, owner):
            return above
        return [d for d in self._counterparts(member, [owner], upwards=True) if d.flags & ABSTRACT] + above

    def overrides(self, member: Definition) -> list[Definition]:
        """The members of descendants that replace a member, nearest first, and then its other implementers."""
        return self._overrides_in_descendants(member) + implementers_of(self.resolver, member)

    def _overrides_in_descendants(self, member: Definition) -> list[Definition]:
        owner = self.classes.owner(member)
        if owner is None or member.kind == "constructor":
            return []
        beside = self._counterparts(member, [owner], upwards=False) if member.flags & ABSTRACT else []
        defaults = [d for d in beside if _is_default_implementation(d, owner)]
        return defaults + self._counterparts(member, self.descendants(owner), upwards=False)

    def _counterparts(self, member: Definition, classes: Iterable[Definition], upwards: bool) -> list[Definition]:
        resolver = self.resolver
        namesakes = [d for each in classes for d in self.classes.members(each, member.name) if not d.file.is_stub]
        namesakes = [d for d in namesakes if resolver.sources.can_meet(member.file.path, d.file.path)]
        if member.kind in FUNCTION_KINDS and resolver.rules[member.file.language].callees.overloads:
            namesakes = [
                d for d in namesakes if d.kind in FUNCTION_KINDS and resolver.overloads.same_parameters(d, member)
            ]
            with_body = {self.classes.owner(d) for d in namesakes if not d.flags & BODILESS}
            namesakes = [d for d in namesakes if not d.flags & BODILESS or self.classes.owner(d) not in with_body]
        return [d for d in dict.fromkeys(namesakes + self._from_compilers(member, upwards)) if d is not member]

    def _declared_heirs(self, definition: Definition) -> set[Definition]:
        resolver = self.resolver
        family = resolver.rules[definition.file.language].family
        names = spellings(resolver, [(definition.name, definition.file)], self.classes.parts(definition), False).names
        names += resolver.compiled.other_names([definition]) if resolver.compiled else []
        return {heir for name in names for heir in self._heirs_of_name(family, name).get(definition, ())}

    @remembered
    def _heirs_of_name(self, family: str, name: str) -> dict[Definition, list[Definition]]:
        """The classes that write this name as a base, by each of their bases."""
        heirs: dict[Definition, list[Definition]] = {}
        for file in self.resolver.files_with(INHERITS + name, family):
            for block in () if file.is_stub else file.select(base_names, name):
                heir = self.classes.owner(block) if block.receiver else self.classes.parts(block)[0]
                for base in self.classes.bases(heir) if heir and not heir.file.is_stub else ():
                    if heir and isinstance(base, Instance):
                        heirs.setdefault(base.definition, []).append(heir)
        return heirs

    def _is_structural(self, definition: Definition) -> bool:
        return self.resolver.rules[definition.file.language].members.structural_interfaces

    def _methods(self, definition: Definition) -> dict[str, Definition]:
        """All the methods of a class, inherited ones too."""
        ancestors = [a.definition for a in self.classes.ancestors(definition) if isinstance(a, Instance)]
        tables = [self.classes.table(ancestor) for ancestor in reversed(ancestors)]
        return {name: d for table in tables for name, named in table.items() for d in named if d.kind in FUNCTION_KINDS}

    def _callable_members(self, definition: Definition) -> list[str]:
        """Its methods, and its fields that hold functions."""
        own, members = Instance(definition), self.resolver.members
        names = dict.fromkeys([*self.classes.table(definition), *self._methods(definition)])
        return [name for name in names if self.resolver.calls.signature(members.value(own, name))]

    def _owners_of(self, name: str, neighbour: Definition) -> set[Definition]:
        """The classes of `neighbour`'s family that declare a method of this name."""
        files = self.resolver.files_with(DEFINES + name, self.resolver.rules[neighbour.file.language].family)
        owners = {self.classes.owner(d) for file in files for d in file.named(name) if d.kind in FUNCTION_KINDS}
        return {
            owner for owner in owners if owner and owner.name and owner.kind in CLASS_KINDS and not owner.file.is_stub
        }

    def interfaces_with(self, name: str, neighbour: Definition) -> set[Definition]:
        key = ("interfaces", self.resolver.rules[neighbour.file.language].family, name)
        return self.memo.keep(key, lambda: {d for d in self._owners_of(name, neighbour) if d.kind == "interface"})

    def _satisfying(self, interface: Definition) -> set[Definition]:
        required = self._methods(interface)
        if not required:
            return set()
        rarest = min(required, key=lambda name: len(self.resolver.sources.files_with(DEFINES + name)))
        candidates = list(self._owners_of(rarest, interface))
        for candidate in candidates:  # the list grows by the types that embed one of them
            candidates += [d for d in self._declared_heirs(candidate) if d not in candidates]
        return {d for d in candidates if d.kind != "interface" and self._satisfies(d, interface)}

    def _satisfies(self, definition: Definition, interface: Definition) -> bool:
        offered, required = self._methods(definition), self._methods(interface)
        same = self.resolver.overloads.same_signature
        return definition.kind != "interface" and all(
            name in offered and same(offered[name], d) for name, d in required.items()
        )


def _is_default_implementation(member: Definition, owner: Definition) -> bool:
    """Whether it is written in a block that adds to an interface."""
    return owner.kind == "interface" and member.outer is not None and member.outer.kind == "impl"


def base_names(definition: Definition) -> list[str]:
    return [named[IDENTIFIER] for named in map(name_in, definition.bases) if named]


def _in_order(definitions: set[Definition]) -> list[Definition]:
    return sorted(definitions, key=lambda definition: (definition.file.path, definition.at))
