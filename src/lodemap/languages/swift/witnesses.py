"""Works out what a conforming type gives a protocol's associated types."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lodemap.languages.swift import forms
from lodemap.resolve.classes import own_members
from lodemap.resolve.overloads import labels_of
from lodemap.resolve.values import Instance, Solution, TypeVariable, Value, type_name
from lodemap.syntax.facts import FUNCTION_KINDS, TYPE_KINDS, Definition

if TYPE_CHECKING:
    from lodemap.languages.swift.rules import FamilyRules


def with_associated_types(rules: FamilyRules, conformer: Definition, base: Value) -> Value:
    """A protocol with those types as its arguments. One that can't be found stays a type variable."""
    if not isinstance(base, Instance) or base.arguments or base.definition.kind != "interface":
        return base
    protocol = base.definition
    if protocol.name == "OptionSet" and protocol.file.is_stub:  # it is a set of itself
        return Instance(protocol, (Instance(conformer),))
    variables = [each for each in rules.resolver.types.variables_of(protocol) if isinstance(each, TypeVariable)]
    solution: Solution = {v.definition: named for v in variables if (named := _named(rules, conformer, v))}
    if len(solution) < len(variables) and conformer.kind != "interface":
        for required, given in (_element if protocol.file.is_stub else _met_types)(rules, conformer, protocol):
            rules.resolver.types.unify(required, given, solution)
    return Instance(protocol, tuple([solution.get(variable.definition, variable) for variable in variables]))


def _named(rules: FamilyRules, conformer: Definition, variable: TypeVariable) -> Value | None:
    """An alias, a nested type or a generic parameter of the same name."""
    for block in rules.resolver.classes.blocks(conformer):
        for named in own_members(block, variable.definition.name):
            if named.kind in TYPE_KINDS and (named.kind != "type_parameter" or block is conformer):
                return rules.resolver.types.named_by(named)
    return None


def _met_types(rules: FamilyRules, conformer: Definition, protocol: Definition) -> Iterator[tuple[Value, Value]]:
    """Each type in a requirement, with the one that stands there in the member that meets it."""
    for name in protocol.names or ():
        for required in own_members(protocol, name):
            wanted = [] if required.kind in TYPE_KINDS else _types_in(rules, required)
            if any(each.is_open for each in wanted):
                members = rules.resolver.classes.members(conformer, name)
                met = next((d for d in members if labels_of(d) == labels_of(required)), None)
                yield from zip(wanted, _types_in(rules, met), strict=False) if met else ()


def _types_in(rules: FamilyRules, member: Definition) -> list[Value]:
    resolver = rules.resolver
    if member.kind not in FUNCTION_KINDS:
        return [resolver.definition_value(member)]
    taken = [resolver.overloads.parameter_type(member, position) for position in range(len(member.parameters))]
    return [resolver.calls.returned(member), *taken]


def _element(rules: FamilyRules, conformer: Definition, protocol: Definition) -> Iterator[tuple[Value, Value]]:
    """That of a standard sequence, whose stub does not list the requirements."""
    first, *_ = rules.resolver.types.variables_of(protocol)
    is_sequence = isinstance(first, TypeVariable) and first.definition.name == "Element"
    for name in ("next", "makeIterator", forms.SUBSCRIPT) if is_sequence else ():
        for member in rules.resolver.classes.members(conformer, name):
            result, *taken = _types_in(rules, member)
            if member.kind == "method" and [type_name(each) for each in taken] in ([], ["Int"], ["Index"]):
                held = rules.values.unwrapped(result)
                yield first, rules.members.associated_type((held,), "Element") if name == "makeIterator" else held
