"""Gathers a class from wherever it is declared: its parts, the members attached to it, and its ancestors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from lodemap.resolve.memo import remembered
from lodemap.resolve.types import substitute
from lodemap.resolve.values import ALL_SPACES, UNKNOWN, External, Instance, Namespace, Value, alternatives
from lodemap.syntax.expressions import Expr, name_in
from lodemap.syntax.facts import CLASS_KINDS, DEFINITION, EXTENSION, PARTIAL, Definition, FileFacts
from lodemap.syntax.fields import BINDING_KIND, IDENTIFIER, PAYLOAD
from lodemap.syntax.keys import ATTACHES

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver

MAX_ANCESTORS: Final = 250  # through one base; further ancestors count as unknown
_FEW_BLOCKS: Final = 32  # of one class, which are quicker to go through than to index

MemberTable = dict[str, list[Definition]]


class Classes:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.memo = resolver.memo

    def parts(self, definition: Definition) -> tuple[Definition, ...]:
        """The declarations of a partial or reopened class. The first stands for them all."""
        return self._parts(definition) if definition.flags & PARTIAL else (definition,)

    @remembered
    def _parts(self, definition: Definition) -> tuple[Definition, ...]:
        rules, namespaces = self.resolver.rules[definition.file.language], self.resolver.namespaces
        outer = definition.outer
        if outer is None:
            return (definition,)
        # Thousands of files may reopen one module, so its namesakes are gathered once for all of them.
        home = self.parts(outer)[0] if outer.shared is None else namespaces.around(outer)
        namesakes = self._namesakes(home, rules.members.binding_name(definition), len(definition.type_parameters))
        if definition not in namesakes:
            return (definition,)
        first = next(iter(namesakes))
        is_with_first = definition is not first and rules.modules.are_built_together(first.file, definition.file)
        if is_with_first and len(parts := self._parts(first)) == len(namesakes):
            return parts
        return tuple([d for d in namesakes if rules.modules.are_built_together(d.file, definition.file)])

    @remembered
    def _namesakes(self, home: Definition | Namespace, name: str, arity: int) -> dict[Definition, None]:
        """Sorted with the main part first: the one that names the bases, or else the fullest."""
        named = (
            self.declared(home, name)
            if isinstance(home, Definition)
            else self.resolver.namespaces.published(home, name)
        )
        parts = [d for d in named if d.flags & PARTIAL and len(d.type_parameters) == arity]
        if len(parts) > 1:
            parts.sort(
                key=lambda d: (
                    d.file.is_stub,
                    d.file.is_library,
                    d.kind == "interface",
                    not d.bases,
                    -len(d.names or ()),
                )
            )
        return dict.fromkeys(parts)

    def declared(self, definition: Definition, name: str) -> Sequence[Definition]:
        """What the parts of a class declare under a name. Unlike `members`, it needs nothing to be resolved."""
        parts = self.parts(definition)
        if len(parts) <= _FEW_BLOCKS:
            return [member for part in parts for member in own_members(part, name)]
        return self.memo.keep(("declared", parts[0], len(parts)), _members_by_name, parts).get(name, ())

    def attachments(self, definition: Definition) -> list[Definition]:
        """The functions and blocks elsewhere that name this class as their receiver."""
        if not definition.name or not (definition.file.is_library or self._may_attach(definition.file.language)):
            return []
        return self.memo.get(("attached", definition), [], self._attachments, definition, None)

    @remembered
    def _may_attach(self, language: str) -> bool:
        """Whether any file declares members away from their class. Most languages don't, which saves look-ups."""
        return self.resolver.has_key(ATTACHES, self.resolver.rules[language].family)

    def _attachments(self, definition: Definition, _: None) -> list[Definition]:
        resolver, name = self.resolver, definition.name
        attached: list[Definition] = []
        rules = resolver.rules[definition.file.language]
        files = resolver.files_with(ATTACHES + name, rules.family)
        if definition.file.is_library:
            files += map(resolver.facts, rules.packages.attaching(definition))
        for file in dict.fromkeys(files):
            attached += [d for d in file.select(_receiver_name, name) if self.owner(d) is definition]
        return attached

    def owner(self, member: Definition) -> Definition | None:
        """The class that a definition is a member of; for a block that adds to a class, that class."""
        if member.receiver is None:
            outer = member.outer
            if outer is None or outer.kind not in CLASS_KINDS:
                return None
            if outer.receiver is None:
                return self.parts(outer)[0]
            member = outer
        assert member.receiver is not None
        for receiver in alternatives(self.resolver.types.instance(member.receiver, member.file)):
            if isinstance(receiver, Instance):
                return receiver.definition
        return None

    def blocks(self, definition: Definition) -> list[Definition]:
        """Every scope that holds members of the class."""
        return [*self.parts(definition), *[d for d in self.attachments(definition) if d.kind in CLASS_KINDS]]

    def static_sides(self, definition: Definition) -> list[Definition]:
        """The blocks of a class and its ancestors that get static members from elsewhere, like a companion."""
        return self.memo.get(("static sides", definition), [], self._static_sides, definition, None)

    def _static_sides(self, definition: Definition, _: None) -> list[Definition]:
        ancestors = [a.definition for a in self.ancestors(definition) if isinstance(a, Instance)]
        return [block for ancestor in ancestors for block in self.blocks(ancestor) if block.wildcards]

    def members(self, definition: Definition, name: str) -> list[Definition]:
        """The members of one name that a class has of its own."""
        key = ("holders", definition)
        blocks, attached = self.memo.done.get(key) or self.memo.keep(key, self._holders, definition)
        if len(blocks) > _FEW_BLOCKS:
            return self.table(definition).get(name, [])
        members = []
        for block in blocks:
            if block.names is not None and name in block.names:
                members += self._members_in(block, name)
        return members + attached[name] if name in attached else members

    def _holders(self, definition: Definition) -> tuple[list[Definition], MemberTable]:
        """The blocks of a class, and the functions that are attached to it one by one."""
        attached: MemberTable = {}
        for function in self.attachments(definition):
            if function.kind not in CLASS_KINDS:
                attached.setdefault(function.name, []).append(function)
        # A type's own methods win over those of its traits.
        return sorted(self.blocks(definition), key=_implements_trait), attached

    def table(self, definition: Definition) -> MemberTable:
        """All of a class's `members`. The asker depends on every one of them, so prefer to ask for a name."""
        return self.memo.get(("table", definition), {}, self._table, definition, None)

    def _table(self, definition: Definition, _: None) -> MemberTable:
        table: MemberTable = {}
        blocks, attached = self._holders(definition)
        for block in blocks:
            for name in block.names or ():
                table.setdefault(name, []).extend(self._members_in(block, name))
        for name, functions in attached.items():
            table.setdefault(name, []).extend(functions)
        return table

    def _members_in(self, block: Definition, name: str) -> list[Definition]:
        members = own_members(block, name)
        # In C++, `using Base::name` adds a base's overloads to the class's own.
        is_joined = (
            len(members) < len((block.names or {})[name]) and self.resolver.rules[block.file.language].callees.overloads
        )
        if members and not is_joined:
            return [member for member in members if member.kind != "type_parameter"]
        aliased = self.resolver.scopes.declared(block, name, ALL_SPACES)
        return list(aliased.definitions) if aliased else []

    def bases(self, definition: Definition) -> list[Value]:
        """A class's direct bases, in terms of its own type variables."""
        return self.memo.get(("bases", definition), [], self._bases, definition, None)

    def _bases(self, definition: Definition, _: None) -> list[Value]:
        resolver = self.resolver
        types = resolver.types
        bases: list[Value] = []
        for block in self.blocks(definition):
            written = [base for expr in block.bases for base in self._written_bases(expr, block.file)]
            # The block has its own names for the class's type variables.
            if block.receiver is not None and any(base.is_open for base in written):
                own = types.solve_receiver(block, Instance(definition, types.variables_of(definition)))
                written = [substitute(base, own) for base in written]
            bases += written
        return resolver.rules[definition.file.language].members.bases(definition, bases)

    def _written_bases(self, written: Expr, file: FileFacts) -> Sequence[Value]:
        inferred, compiled = alternatives(self.resolver.types.instance(written, file)), self.resolver.compiled
        return compiled.bases(written, file, inferred) if compiled else inferred

    def ancestors(self, definition: Definition) -> list[Value]:
        """The class and all that it inherits from, in lookup order and in terms of its own type variables."""
        key = ("ancestors", definition)
        known: list[Value] = self.memo.done.get(key, [])
        return known or self.memo.get(key, known, self._ancestors, definition, None)

    def _ancestors(self, definition: Definition, _: None) -> list[Value]:
        types = self.resolver.types
        rules = self.resolver.rules[definition.file.language]
        bases = self.bases(definition)
        if not bases and rules.members.root_type and definition.name != rules.members.root_type:
            bases = [types.builtin(rules.family, rules.members.root_type)]
        lines: list[list[Value]] = []
        for base in map(types.concrete, bases):
            if not isinstance(base, Instance):
                lines.append([base if isinstance(base, External) else UNKNOWN])
                continue
            line = [
                a
                for a in self.ancestors(base.definition)
                if not (isinstance(a, Instance) and a.definition is definition)
            ]
            if len(line) > MAX_ANCESTORS:
                line[MAX_ANCESTORS:] = [UNKNOWN]
            if base.arguments:
                solution = types.solution_of(base)
                line = [substitute(ancestor, solution) for ancestor in line]
            lines.append(line)
        return rules.members.linearise(Instance(definition, types.variables_of(definition)), lines)

    def view(self, instance: Instance, ancestor: Definition) -> Instance | None:
        """An instance as one of its ancestors, with that ancestor's type arguments."""
        if instance.definition is ancestor:
            return instance
        for candidate in self.ancestors(instance.definition):
            if isinstance(candidate, Instance) and candidate.definition is ancestor:
                if not candidate.is_open:
                    return candidate
                viewed = substitute(candidate, self.resolver.types.solution_of(instance))
                return viewed if isinstance(viewed, Instance) else None
        return None


def _receiver_name(definition: Definition) -> list[str]:
    named = definition.receiver and not definition.flags & EXTENSION and name_in(definition.receiver)
    return [named[IDENTIFIER]] if named else []


def _members_by_name(parts: tuple[Definition, ...]) -> MemberTable:
    table: MemberTable = {}
    for part in parts:
        for name in part.names or ():
            table.setdefault(name, []).extend(own_members(part, name))
    return table


def _implements_trait(block: Definition) -> bool:
    return block.receiver is not None and bool(block.bases)


def own_members(scope: Definition, name: str) -> list[Definition]:
    bindings = scope.names.get(name, ()) if scope.names else ()
    return [scope.file.definitions[binding[PAYLOAD]] for binding in bindings if binding[BINDING_KIND] == DEFINITION]
