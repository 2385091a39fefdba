"""Gathers a class from wherever it is declared: its parts, the members attached to it, and its ancestors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from lodemap.resolve.types import substitute
from lodemap.resolve.values import ALL_SPACES, UNKNOWN, External, Instance, Value, alternatives
from lodemap.syntax.expressions import Expr, name_in
from lodemap.syntax.facts import CLASS_KINDS, DEFINITION, EXTENSION, PARTIAL, Definition, FileFacts, derived
from lodemap.syntax.keys import ATTACHES

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver

MAX_ANCESTORS: Final = 250  # through one base; what lies beyond them is unknown

MemberTable = dict[str, list[Definition]]


class Classes:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.memo = resolver.memo
        self._known_parts: dict[Definition, tuple[Definition, ...]] = {}
        self._declared: dict[Definition, MemberTable] = {}
        self._may_attach: dict[str, bool] = {}  # by language

    def parts(self, definition: Definition) -> tuple[Definition, ...]:
        """The declarations of a partial or reopened class. The first stands for them all."""
        if not definition.flags & PARTIAL:
            return (definition,)
        return self._known_parts.get(definition) or self._parts(definition)

    def _parts(self, definition: Definition) -> tuple[Definition, ...]:
        rules = self.resolver.rules[definition.file.language]
        outer, name = definition.outer, rules.key_of(definition)
        if outer is None:
            return (definition,)
        namespaces = self.resolver.namespaces
        if outer.shared is not None:
            namesakes = list(namespaces.published(namespaces.around(outer), name))
        else:
            namesakes = list(self.declared(outer, name))
        arity = len(definition.type_parameters)
        namesakes = [d for d in namesakes if d.flags & PARTIAL and len(d.type_parameters) == arity]
        parts = [d for d in namesakes if rules.are_built_together(d.file, definition.file)]
        # The part that names the bases, or else the longest, is the one that a reader would call the class.
        parts.sort(
            key=lambda part: (part.file.is_stub, part.kind == "interface", not part.bases, part.start - part.end)
        )
        whole = tuple(parts) if definition in parts else (definition,)
        # Thousands of files may reopen one module, so it is gathered once for all of them.
        self._known_parts.update(dict.fromkeys(whole if len(whole) == len(namesakes) else [definition], whole))
        return whole

    def declared(self, definition: Definition, name: str) -> Sequence[Definition]:
        """What the parts of a class declare under a name. Unlike `table`, it needs nothing to be resolved."""
        parts = self.parts(definition)
        if len(parts) == 1:
            return own_members(parts[0], name)
        if definition not in self._declared:
            table: MemberTable = {}
            for part in parts:
                for each in part.names or ():
                    table.setdefault(each, []).extend(own_members(part, each))
            self._declared.update({part: table for part in parts if self._known_parts.get(part) is parts})
        return self._declared[definition].get(name, ())

    def attachments(self, definition: Definition) -> list[Definition]:
        """The functions and blocks elsewhere that name this class as their receiver."""
        language = definition.file.language
        if language not in self._may_attach:  # most languages never do, and a look-up for each class is costly
            self._may_attach[language] = self.resolver.has_key(ATTACHES, self.resolver.rules[language].family)
        if not definition.name or not self._may_attach[language]:
            return []
        return self.memo.get(("attached", definition), [], self._attachments, definition, None)

    def _attachments(self, definition: Definition, _: None) -> list[Definition]:
        resolver, name = self.resolver, definition.name
        attached: list[Definition] = []
        for file in resolver.files_with(ATTACHES + name, resolver.rules[definition.file.language].family):
            attached += [d for d in _by_receiver(file).get(name, ()) if self.owner(d) is definition]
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
        """The blocks of a class and its ancestors that have wildcards."""
        return self.memo.get(("static sides", definition), [], self._static_sides, definition, None)

    def _static_sides(self, definition: Definition, _: None) -> list[Definition]:
        ancestors = [a.definition for a in self.ancestors(definition) if isinstance(a, Instance)]
        return [block for ancestor in ancestors for block in self.blocks(ancestor) if block.wildcards]

    def table(self, definition: Definition) -> MemberTable:
        """The members that a class has of its own, by name."""
        key = ("table", definition)
        known: MemberTable | None = self.memo.done.get(key)
        return self.memo.get(key, {}, self._table, definition, None) if known is None else known

    def _table(self, definition: Definition, _: None) -> MemberTable:
        table: MemberTable = {}
        for block in sorted(self.blocks(definition), key=_implements_trait):  # inherent members win
            definitions = block.file.definitions
            for name, bindings in block.names.items() if block.names else ():
                kind, _start, _end, index = bindings[0]
                if kind == DEFINITION and len(bindings) == 1 and name not in table:
                    member = definitions[index]
                    table[name] = [] if member.kind == "type_parameter" else [member]
                else:
                    table.setdefault(name, []).extend(self._members_in(block, name))
        for attached in self.attachments(definition):
            if attached.kind not in CLASS_KINDS:
                table.setdefault(attached.name, []).append(attached)
        return table

    def _members_in(self, block: Definition, name: str) -> list[Definition]:
        members = own_members(block, name)
        # Overloads may be joined by those that a `using` brings in from a base.
        is_joined = len(members) < len((block.names or {})[name]) and self.resolver.rules[block.file.language].overloads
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
            if block.receiver is not None and any(base.is_open for base in written):  # in its own type variables
                own = types.solve_receiver(block, Instance(definition, types.variables_of(definition)))
                written = [substitute(base, own) for base in written]
            bases += written
        return resolver.rules[definition.file.language].bases(definition, bases)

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
        if not bases and rules.root_type and definition.name != rules.root_type:
            bases = [types.builtin(rules.family, rules.root_type)]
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
        return rules.linearise(Instance(definition, types.variables_of(definition)), lines)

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


@derived
def _by_receiver(file: FileFacts) -> MemberTable:
    table: MemberTable = {}
    for d in file.definitions:
        if d.receiver is not None and not d.flags & EXTENSION and (named := name_in(d.receiver)):
            table.setdefault(named[1], []).append(d)
    return table


def _implements_trait(block: Definition) -> bool:
    return block.receiver is not None and bool(block.bases)


def own_members(scope: Definition, name: str) -> list[Definition]:
    bindings = scope.names.get(name, ()) if scope.names else ()
    return [scope.file.definitions[binding[3]] for binding in bindings if binding[0] == DEFINITION]
