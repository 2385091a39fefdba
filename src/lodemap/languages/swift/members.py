"""Finds what `receiver.name` means in Swift, where extensions add to any type, each for the code that can see it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Final

from lodemap.languages.swift import forms
from lodemap.languages.swift.conversions import Fixed
from lodemap.languages.swift.modules import LEAKED, UNSEEN, usual_ones
from lodemap.languages.swift.witnesses import with_associated_types
from lodemap.resolve.classes import own_members
from lodemap.resolve.fits import MISFIT
from lodemap.resolve.hierarchy import Hierarchy, base_names
from lodemap.resolve.memo import remembered
from lodemap.resolve.resolver import class_of
from lodemap.resolve.rules import MemberRules
from lodemap.resolve.types import substitute
from lodemap.resolve.values import (
    CALLS,
    EXTERNAL,
    FOUND_EXTERNAL,
    FOUND_EXTERNAL_UNTYPED,
    FOUND_UNKNOWN,
    NOTHING,
    TYPES,
    UNKNOWN,
    Class,
    Deferred,
    External,
    Found,
    Function,
    Instance,
    Namespace,
    Super,
    Tuple,
    TypeVariable,
    Value,
    alternatives,
    holds_project_type,
    join,
    type_name,
)
from lodemap.syntax.facts import (
    ABSTRACT,
    CLASS_KINDS,
    FUNCTION_KINDS,
    STATIC,
    TYPE_KINDS,
    Definition,
    FileFacts,
)
from lodemap.syntax.fields import PARAMETER_NAME
from lodemap.syntax.keys import DEFINES, INHERITS

if TYPE_CHECKING:
    from lodemap.languages.swift.rules import FamilyRules

_RAW_TYPES: Final = frozenset({"String", "Int", "Double", "Character"})
_PLAIN_PROTOCOLS: Final = frozenset(
    "AnyObject Sendable Equatable Hashable Comparable Identifiable Error CustomStringConvertible "
    "CustomDebugStringConvertible ObservableObject".split()
)
_MOST_STEPS: Final = 4  # through optionals and dynamic members, from one receiver


class SwiftMembers(MemberRules):
    rules: FamilyRules
    has_own_search = True
    interfaces_come_last = True
    call_members = ("callAsFunction",)

    def bases(self, definition: Definition, declared: list[Value]) -> list[Value]:
        if definition.kind == "enum" and declared and type_name(declared[0]) in _RAW_TYPES:
            declared = [self.resolver.types.builtin(self.family, "RawRepresentable", (declared[0],)), *declared[1:]]
        restated = [d for d in own_members(definition, forms.SELF_NAME) if d.kind == "type_parameter"]
        declared = [*declared, *[each for d in restated for each in alternatives(self._bound(d))]]
        return [with_associated_types(self.rules, definition, base) for base in declared]

    def _bound(self, parameter: Definition) -> Value:
        return self.resolver.types.concrete(TypeVariable(parameter))

    def self_in_block(self, block: Definition, own: Instance) -> Value:
        """The extension's `where` clause gives new bounds to the type's parameters, or to `Self`."""
        if not block.type_parameters:
            return own
        restated = {v.definition.name: v for v in self._constrained(block)}
        arguments = [restated.get(a.definition.name, a) if isinstance(a, TypeVariable) else a for a in own.arguments]
        arguments = [self.rules.conversions.as_equated(argument) for argument in arguments]
        narrowed = Instance(own.definition, tuple(arguments), True)
        itself = restated.get(forms.SELF_NAME)
        return narrowed if itself is None else join((self._bound(itself.definition), narrowed))

    def _constrained(self, block: Definition) -> list[TypeVariable]:
        return [each for each in self.resolver.types.variables_of(block) if isinstance(each, TypeVariable)]

    def names_at_sites(self, definition: Definition) -> Sequence[str]:
        if definition.kind in CLASS_KINDS:
            return (definition.name, forms.INITIALISER, forms.SELF_NAME)
        owner = self.resolver.classes.owner(definition) if definition.kind == "constructor" else None
        if owner is not None:
            heirs = () if owner.file.is_stub else Hierarchy(self.resolver).descendants(owner)
            return (definition.name, forms.SELF_NAME, owner.name, *[heir.name for heir in heirs])
        if definition.kind == "constructor" and definition.outer:  # of a library's type
            return (definition.name, forms.SELF_NAME, definition.outer.name)
        return super().names_at_sites(definition)

    def search(self, receiver: Value, name: str, space: int, file: FileFacts, is_written: bool) -> Found | None:
        if isinstance(receiver, Namespace):
            return self.resolver.namespaces.member(receiver, name, space, file)
        if isinstance(receiver, Tuple) and name in receiver.labels:
            return Found((), "local", value=receiver.items[receiver.labels.index(name)])
        if receiver is NOTHING:
            return FOUND_UNKNOWN
        known = [each for each in alternatives(receiver) if each is not UNKNOWN]
        receiver = self.rules.conversions.as_equated(join(known)) if known else UNKNOWN
        if len(known) > 1 and isinstance(known[0], Class):  # the type of a value that has several protocols
            receiver = Class(join([_without_class(each) for each in known]))
        return self.memo.get(
            ("swift member", receiver, name, space, file, is_written),
            None,
            self._search,
            (receiver, name, space, file),
            is_written,
        )

    def _search(self, wanted: tuple[Value, str, int, FileFacts], is_written: bool) -> Found | None:
        receiver, name, space, file = wanted
        for _ in range(_MOST_STEPS):
            found = self._of_type(receiver, name, space, file, is_written)
            wrapped = self.resolver.types.inside_optional(_without_class(receiver))
            if found or wrapped is None or not is_written:
                break
            receiver = class_of(wrapped) if isinstance(receiver, Class) else wrapped
        if found or not is_written:
            return found
        found = self._dynamic_member(receiver, name, space, file)
        found = found or self.rules.frameworks.adapted_member(receiver, name, space, file, -1)
        return found or self._undeclared(receiver, name, space)

    def _of_type(self, receiver: Value, name: str, space: int, file: FileFacts, is_written: bool) -> Found | None:
        instance = _without_class(receiver)
        is_own_name = space == TYPES and not is_written and type_name(instance) == name
        if is_own_name and isinstance(instance, Instance) and instance.arguments:  # `Box` means `Box<T>` inside it
            return Found((), "local", value=Class(Instance(instance.definition, instance.arguments)))
        if space == TYPES or forms.is_type_name(name):
            argument = self._argument_named(instance, name)
            if argument is not None:
                is_open = isinstance(instance, (TypeVariable, Deferred))
                held = Deferred.of(self.associated_type, (instance,), name) if is_open else argument
                return Found((), "local", value=class_of(held))
        declared = self._declared_in_space(receiver, name, space)
        members, via = self._seen(declared, receiver, file), "type"
        if not members and self.leaves_project(instance) and (is_written or instance is not UNKNOWN):
            members, via = self._seen(list(self._of_unrelated_types(receiver, name, space)), receiver, file), "name"
        if not members and is_written and isinstance(receiver, Class):  # a method that is not applied to an instance
            members, via = self._seen(declared, instance, file), "type"
        if members and space != CALLS:
            values = [d for d in members if d.kind not in FUNCTION_KINDS]
            members = values[:1] or members
        return Found(tuple(members), via, instance if isinstance(receiver, Super) else receiver) if members else None

    def line(self, value: Value) -> list[Value]:
        """A type and all that it inherits from or conforms to, in the order that members are looked up."""
        lines: list[Value] = []
        value = value.variable if isinstance(value, Fixed) else value
        for each in alternatives(self.resolver.types.concrete(value)):
            each = self.resolver.types.concrete(each)
            if isinstance(each, Instance):
                lines += self.resolver.classes.ancestors(each.definition) or [each]  # none while its bases are sought
            elif not isinstance(each, Function):
                lines.append(each)
        return lines

    @remembered
    def _declared_in_space(self, receiver: Value, name: str, space: int) -> list[Definition]:
        """Unlike what is seen of them, it is the same for every file."""
        return [d for d in self._declared(receiver, name) if self.rules.scopes.space_of(d) & space]

    def _declared(self, receiver: Value, name: str) -> Iterator[Definition]:
        """The members of that name in all the types of the receiver's line, nearest first."""
        line = self.line(_without_class(receiver))
        # The project's requirement is meant only where the type that meets it is not known.
        first = line[0] if line else UNKNOWN
        is_concrete = first.definition.kind != "interface" if isinstance(first, Instance) else first is not UNKNOWN
        for ancestor in line[1:] if isinstance(receiver, Super) else line:
            holders = [ancestor.definition] if isinstance(ancestor, Instance) else []
            if isinstance(ancestor, External):
                holders = [each for each, conformers in self._protocols_with(name) if ancestor.name in conformers]
            members = [d for holder in holders for d in self.resolver.classes.members(holder, name)]
            yield from [d for d in members if not (is_concrete and d.flags & ABSTRACT and not d.file.is_stub)]
            yield from self._added_by_name(name).get(type_name(ancestor), ()) if type_name(ancestor) else ()
        # Most types have these without saying so.
        for protocol in ("Hashable", "Equatable") if first is not UNKNOWN else ():
            if protocol not in map(type_name, line):
                yield from self._added_by_name(name).get(protocol, ())

    @remembered
    def _added_by_name(self, name: str) -> dict[str, list[Definition]]:
        """Members in the extensions that `Classes` can't attach, as they name a library's type or an alias."""
        added: dict[str, list[Definition]] = {}
        for member in self._in_extensions(name):
            block = member.file.definitions[member.parent]
            extended = self.resolver.types.extended_by(block)
            if isinstance(extended, External) or type_name(extended) != block.name:
                added.setdefault(type_name(extended), []).append(member)
        return added

    @remembered
    def _in_extensions(self, name: str) -> list[Definition]:
        named = [d for file in self._files_defining(name) for d in file.named(name) if d.kind != "type_parameter"]
        return [d for d in named if d.outer is not None and d.outer.kind == "impl"]

    def _files_defining(self, name: str) -> list[FileFacts]:
        return [file for file in self.resolver.files_with(DEFINES + name, self.family) if not file.is_stub]

    @remembered
    def library_conformers(self, protocol: Definition) -> frozenset[str]:
        """The names of a library's types that extensions make conform to one of the project's protocols."""
        files = self.resolver.files_with(INHERITS + protocol.name, self.family)
        blocks = [block for file in files for block in file.select(base_names, protocol.name) if block.kind == "impl"]
        return frozenset([block.name for block in blocks if self.resolver.classes.owner(block) is None])

    @remembered
    def _protocols_with(self, name: str) -> list[tuple[Definition, frozenset[str]]]:
        """The project's protocols that have a member of this name, each with its `library_conformers`."""
        named = [d for file in self._files_defining(name) for d in file.named(name)]
        owners = dict.fromkeys([self.resolver.classes.owner(d) for d in named])
        return [(d, self.library_conformers(d)) for d in owners if d and d.kind == "interface" and not d.file.is_stub]

    def leaves_project(self, instance: Value) -> bool:
        """Whether a type may have members that nothing here declares."""
        return any(not isinstance(each, Instance) or each.definition.file.is_stub for each in self.line(instance))

    def has_library_methods(self, instance: Value) -> bool:
        """Unlike `leaves_project`, it passes over the protocols that nearly every type has and that add no methods."""
        foreign = [e for e in self.line(instance) if not isinstance(e, Instance) or e.definition.file.is_stub]
        return any(type_name(each) not in _PLAIN_PROTOCOLS for each in foreign)

    def _of_unrelated_types(self, receiver: Value, name: str, space: int) -> Iterator[Definition]:
        """What the project adds to a library's types, where the receiver may be of one of those for all that is known.

        The code compiles, so either that is so, or the library has a member of the same name. A member that is one
        plain word is too likely to have such a namesake.
        """
        instance = _without_class(receiver)
        if space == TYPES or name in (forms.INITIALISER, forms.SUBSCRIPT) or self.is_standard_name(name):
            return
        added = [d for d in self._in_extensions(name) if self._extends_library(d)]
        namesakes = [d for file in self._files_defining(name) for d in file.named(name)] if instance is UNKNOWN else ()
        if any(d not in added and d.outer and d.outer.kind in CLASS_KINDS for d in namesakes):
            return
        is_anything = instance is UNKNOWN or instance == EXTERNAL
        has_unknown_bases = any(
            not isinstance(each, Instance) and type_name(each) not in _PLAIN_PROTOCOLS for each in self.line(instance)
        )
        for member in added if len({d.outer and d.outer.name for d in added}) == 1 or space == CALLS else ():
            owner = self.resolver.classes.owner(member)  # a stub, if there is one
            may_be_base = has_unknown_bases and (owner is None or owner.kind in ("interface", "class"))
            is_telling = not name.islower() or any(parameter[PARAMETER_NAME] for parameter in member.parameters)
            if (is_anything or may_be_base) and is_telling and self.rules.scopes.space_of(member) & space:
                yield member

    def _extends_library(self, member: Definition) -> bool:
        owner = self.resolver.classes.owner(member)
        return owner is None or owner.file.is_stub

    @remembered
    def is_standard_name(self, name: str) -> bool:
        return any(file.is_stub and file.named(name) for file in self.resolver.files_with(DEFINES + name, self.family))

    def _seen(self, members: Sequence[Definition], receiver: Value, file: FileFacts) -> list[Definition]:
        """Those that are on the receiver's side, that the file may use, and whose extension applies."""
        instance = _without_class(receiver)
        # The name of a library's type and a value of it are not told apart.
        sides = (True, False) if isinstance(receiver, External) and receiver.name else (isinstance(receiver, Class),)
        on_side = [
            d for d in members if d.kind in TYPE_KINDS or d.kind == "constructor" or bool(d.flags & STATIC) in sides
        ]
        nearness = [
            (self.rules.modules.nearness(d, file), d) for d in usual_ones(on_side) if self._applies(d, instance)
        ]
        seen = [d for near, d in nearness if near > LEAKED]
        return seen + [d for near, d in nearness if UNSEEN < near <= LEAKED]

    def _applies(self, member: Definition, instance: Value) -> bool:
        block = member.outer
        if block is None or block.kind != "impl" or member.kind in TYPE_KINDS:
            return True
        fit = self.rules.conversions.fit_of
        for variable in self._constrained(block):
            name, bound = variable.definition.name, self._bound(variable.definition)
            given = instance if name == forms.SELF_NAME else self._argument_named(instance, name)
            # `.member` may name what a protocol has for one conforming type.
            is_any_conformer = name == forms.SELF_NAME and member.flags & STATIC and variable.definition.value
            if given is not None and not is_any_conformer and fit(given, bound) == MISFIT:
                return False
        extended = self.resolver.types.extended_by(block)
        return not (isinstance(extended, Instance) and extended.arguments) or fit(instance, extended) != MISFIT

    def _argument_named(self, instance: Value, name: str) -> Value | None:
        """What a generic parameter or an associated type of that name is for a type."""
        resolver = self.resolver
        for each in alternatives(resolver.types.concrete(instance)):
            if not isinstance(each, Instance):
                continue
            # The look-up of one of a type's bases must not need those bases.
            nested = [d for d in own_members(each.definition, name) if d.kind in TYPE_KINDS]
            if nested and nested[0].kind != "type_parameter":
                return None
            for ancestor in [each] if nested else resolver.classes.ancestors(each.definition):
                if not isinstance(ancestor, Instance):
                    continue
                variables = self._constrained(ancestor.definition)
                position = next((i for i, v in enumerate(variables) if v.definition.name == name), None)
                if position is not None:
                    viewed = resolver.classes.view(each, ancestor.definition)
                    arguments = viewed.arguments if viewed else ()
                    return arguments[position] if position < len(arguments) else variables[position]
                if any(d.kind in TYPE_KINDS for d in resolver.classes.members(ancestor.definition, name)):
                    return None
        return None

    def associated_type(self, operands: tuple[Value, ...], name: str) -> Value:
        """`T.Name`, once T is known."""
        (instance,) = operands
        if (argument := self._argument_named(instance, name)) is not None:
            return argument
        found = self.resolver.members.lookup(instance, name, TYPES)
        if found is None or not found.definitions:
            return UNKNOWN
        named = self.resolver.types.named_by(found.definitions[0])
        return substitute(named, self.resolver.types.solve_receiver(found.definitions[0], instance))

    def _dynamic_member(self, receiver: Value, name: str, space: int, file: FileFacts) -> Found | None:
        """The member of another type that `subscript(dynamicMember:)` reaches through a key path."""
        resolver = self.resolver
        for subscript in self._declared(receiver, forms.SUBSCRIPT) if isinstance(receiver, Instance) else ():
            if [parameter[PARAMETER_NAME] for parameter in subscript.parameters] != ["dynamicMember"]:
                continue
            function = Function((subscript,), receiver)
            path, result = resolver.calls.parameter_of(function, 0), resolver.calls.plain_result(function)
            if not isinstance(path, Instance) or len(path.arguments) != 2:
                return Found((), "local", value=result)
            root, leaf = path.arguments
            found = self.search(root, name, space, file, True)
            if found is not None and found.definitions and isinstance(leaf, TypeVariable) and space != CALLS:
                value = substitute(result, {leaf.definition: resolver.value_of(found)})
                return Found(found.definitions, found.via, found.receiver, value)
            return found
        return None

    def _undeclared(self, receiver: Value, name: str, space: int) -> Found | None:
        instance = _without_class(receiver)
        line = self.line(instance)
        if space == TYPES and isinstance(instance, (TypeVariable, Deferred)):
            return Found((), "local", value=class_of(Deferred.of(self.associated_type, (instance,), name)))
        if UNKNOWN in line[:1]:
            return FOUND_UNKNOWN
        if line and not self.leaves_project(instance):
            return None
        if space == TYPES or (forms.is_type_name(name) and isinstance(receiver, (External, Class))):
            return Found((), "external", value=External(name))
        if isinstance(receiver, Class) and isinstance(instance, External):
            return Found((), "external", value=instance)  # a static member is mostly of its own type
        is_generic = isinstance(instance, Instance) and any(map(holds_project_type, instance.arguments))
        is_generic = is_generic or any(holds_project_type(each) for each in line if isinstance(each, External))
        return FOUND_EXTERNAL_UNTYPED if is_generic else FOUND_EXTERNAL


def _without_class(receiver: Value) -> Value:
    return receiver.instance if isinstance(receiver, (Class, Super)) else receiver
