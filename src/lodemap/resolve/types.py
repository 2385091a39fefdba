"""Turns types into values, and solves and substitutes type variables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from lodemap.resolve.memo import AS_TYPE, SELF_IN
from lodemap.resolve.shapes import unify_members, unify_parameters
from lodemap.resolve.values import (
    EXTERNAL,
    NOTHING,
    TYPES,
    UNKNOWN,
    Class,
    Deferred,
    Derived,
    External,
    ExternalGeneric,
    Found,
    Function,
    Instance,
    Solution,
    Tuple,
    TypeVariable,
    Union,
    Value,
    alternatives,
    holds_project_type,
    join,
)
from lodemap.syntax import expressions as x
from lodemap.syntax.expressions import NAMING, Expr
from lodemap.syntax.facts import CLASS_KINDS, FUNCTION_KINDS, HIDDEN, TYPE_KINDS, Definition, FileFacts
from lodemap.syntax.fields import (
    BUILTIN_NAME,
    DEFINITION_INDEX,
    IDENTIFIER,
    ITEMS,
    OP,
    OPERAND,
    SELF_SCOPE,
    TYPE_ARGUMENTS,
)

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver

MAX_NESTING: Final = 6  # of type arguments that are matched or substituted; deeper ones are left as they are


class Types:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.memo = resolver.memo

    def instance(self, type_expr: Expr, file: FileFacts) -> Value:
        """A value of a type. The expression must be part of the file's facts."""
        return self.memo.get(id(type_expr) + AS_TYPE, UNKNOWN, self._instance, type_expr, file)

    def _instance(self, expr: Expr, file: FileFacts) -> Value:
        resolver = self.resolver
        rules = resolver.rules[file.language]
        if expr[OP] in NAMING:
            return self._named(resolver.resolve_type(expr, file), expr[IDENTIFIER], 0, file)
        match expr[OP]:
            case x.VARIABLE:
                return self.resolver.shared_memo.keep(("variable", id(expr)), self._variable, expr, file)
            case x.GENERIC:
                base = expr[OPERAND]
                if base[OP] in NAMING:
                    return self._applied(
                        resolver.resolve_type(base, file), base[IDENTIFIER], expr[TYPE_ARGUMENTS], file
                    )
                return self._with_arguments(self.instance(base, file), self._instances(expr[TYPE_ARGUMENTS], file))
            case x.UNION:
                return join(self._instances(expr[ITEMS], file))
            case x.TUPLE:
                return Tuple(rules.family, self._instances(expr[ITEMS], file))
            case x.BUILTIN:
                return (
                    UNKNOWN
                    if expr[BUILTIN_NAME] in rules.values.any_types
                    else self.builtin(rules.family, expr[BUILTIN_NAME])
                )
            case x.SELF_TYPE:
                return self.self_in(file.definitions[expr[SELF_SCOPE]])
            case x.TYPE_OF:
                return resolver.evaluate(expr[OPERAND], file)
            case x.DEFINED:
                return self.named_by(file.definitions[expr[DEFINITION_INDEX]])
            case x.SPECIAL | x.LITERAL:
                return resolver.evaluate(expr, file)
        return rules.values.made_by(resolver.evaluate(expr, file))

    def _variable(self, expr: Expr, file: FileFacts) -> Value:
        definition = Definition(file, -1, expr[IDENTIFIER], "type_parameter", 0, 0, 0, 0, 0, 0, HIDDEN)
        return TypeVariable(definition)

    def _instances(self, types: tuple[Expr, ...], file: FileFacts) -> tuple[Value, ...]:
        return tuple([self.instance(each, file) for each in types])

    def _named(self, found: Found, name: str, arity: int, file: FileFacts) -> Value:
        if found.definitions and (definition := pick_type(found.definitions, arity)):
            value = self.named_by(definition)
            if value.is_open and found.receiver is not None and definition.kind == "type":
                return substitute(value, self.solve_receiver(definition, found.receiver))
            return value
        value = self.resolver.value_of(found)
        if isinstance(value, External):
            return (
                UNKNOWN if name in self.resolver.rules[file.language].values.any_types else External(value.name or name)
            )
        return self.resolver.rules[file.language].values.made_by(value)

    def _applied(self, found: Found, name: str, types: tuple[Expr, ...], file: FileFacts) -> Value:
        base, arguments = self._named(found, name, len(types), file), self._instances(types, file)
        if isinstance(base, External) and self.resolver.rules[file.language].values.libraries_hand_back:
            return ExternalGeneric(base.name, arguments) if any(map(holds_project_type, arguments)) else base
        alias = pick_type(found.definitions, len(types))
        if alias is None or alias.kind != "type":
            return self._with_arguments(base, arguments)
        variables = self.variables_of(alias) or free_variables((base,))
        return substitute(base, _paired(variables, arguments))

    def _with_arguments(self, base: Value, arguments: tuple[Value, ...]) -> Value:
        return Instance(base.definition, arguments) if isinstance(base, Instance) else base

    def extended_by(self, block: Definition) -> Value:
        """A value of the type that an extension adds members to."""
        return UNKNOWN if block.receiver is None else self.instance(block.receiver, block.file)

    def named_by(self, definition: Definition) -> Value:
        """A value of the type that a definition declares."""
        if definition.kind == "type_parameter":
            return TypeVariable(definition)
        if definition.kind in FUNCTION_KINDS:
            return Function((definition,))
        if definition.kind in CLASS_KINDS:
            if not definition.name:  # an anonymous class takes the type variables around it as its arguments
                return Instance(definition, self.variables_of(definition))
            return Instance(self.resolver.classes.parts(definition)[0])
        return UNKNOWN if definition.type is None else self.instance(definition.type, definition.file)

    def builtin(self, family: str, name: str, arguments: tuple[Value, ...] = ()) -> Value:
        key = (family, name)
        plain = self.memo.done.get(key) or self.memo.keep(key, self._builtin, family, name)
        return self._with_arguments(plain, arguments) if arguments else plain

    def _builtin(self, family: str, name: str) -> Value:
        found = self.resolver.scopes.builtin(family, name, TYPES)
        return instance_of(self.resolver.value_of(found)) if found else External(name)

    def specialise(self, value: Value, types: tuple[Expr, ...], file: FileFacts) -> Value:
        """A class or function with explicit type arguments."""
        if isinstance(value, Union):
            return join([self.specialise(member, types, file) for member in value.members])
        if isinstance(value, Class):
            return Class(self._with_arguments(value.instance, self._instances(types, file)))
        if isinstance(value, Instance) and value.definition.kind == "object":
            # The type arguments are for the object's `apply` or `invoke`.
            value = self.resolver.calls.signature(value) or value
        if isinstance(value, Function):
            solution = dict(value.solution or {})
            for definition in value.definitions:
                solution |= _paired(self.variables_of(definition), self._instances(types, file))
            return Function(value.definitions, value.receiver, solution)
        return value

    def self_in(self, scope: Definition) -> Value:
        """What `this` is inside a scope."""
        # All methods of a class share its memo entry.
        if scope.kind == "method" and scope.name and scope.receiver is None:
            scope = scope.file.definitions[scope.parent]
        key = id(scope) + SELF_IN
        return self.memo.done.get(key) or self.memo.get(key, UNKNOWN, self._self_in, scope, scope.file)

    def _self_in(self, scope: Definition, file: FileFacts) -> Value:
        if scope.receiver is not None:
            receiver = self.instance(scope.receiver, file)
            if not isinstance(receiver, Instance):
                return receiver
            own = Instance(receiver.definition, receiver.arguments or self.variables_of(receiver.definition), True)
            return self.resolver.rules[file.language].members.self_in_block(scope, own)
        if scope.kind in CLASS_KINDS:
            definition = self.resolver.classes.parts(scope)[0]
            return Instance(definition, self.variables_of(scope), True)
        outer = scope.outer
        if outer is None:
            return UNKNOWN
        if not scope.name and (receivers := self.resolver.rules[file.language].scopes.implicit_receivers(scope)):
            return receivers[0]
        return self.self_in(outer)

    def variables_of(self, definition: Definition) -> tuple[Value, ...]:
        """The type variables of a class, alias or function, in order."""
        if not definition.type_parameters and not any(base[OP] == x.GENERIC for base in definition.bases):
            return ()
        return self.memo.get(("variables", definition), (), self._variables, definition, definition.file)

    def _variables(self, definition: Definition, file: FileFacts) -> tuple[Value, ...]:
        if definition.type_parameters or not self.resolver.rules[file.language].scopes.types_are_values:
            return self._instances(definition.type_parameters, file)
        return free_variables(self._instances(definition.bases, file))  # `class Stack(list[T])`

    def solution_of(self, instance: Instance) -> Solution:
        return _paired(self.variables_of(instance.definition), instance.arguments) if instance.arguments else {}

    def concrete(self, value: Value) -> Value:
        """A type variable's bound or a tuple's class: the value whose members it has."""
        for _ in range(MAX_NESTING):
            if isinstance(value, Tuple):
                name = self.resolver.rules[value.family].values.tuple_type
                return self.builtin(value.family, name, (join(value.items),)) if name else EXTERNAL
            if isinstance(value, Deferred):
                value = value.compute((self.concrete(value.operands[0]), *value.operands[1:]), value.detail)
                continue
            if not isinstance(value, TypeVariable):
                return value
            bound = value.definition.type
            value = UNKNOWN if bound is None else self.instance(bound, value.definition.file)
        return UNKNOWN

    def solve_receiver(self, member: Definition, receiver: Value) -> Solution:
        """What the self type and the type variables of a member's class are on this receiver."""
        actual = receiver.instance if isinstance(receiver, Class) else receiver
        solution: Solution = {None: actual}
        own = self.self_in(member if member.receiver is not None else member.outer or member)
        if isinstance(own, Instance):
            if own.arguments:
                self._unify_arguments(own, actual, solution, 0)
        elif own.is_open:
            self.unify(own, actual, solution)
        return solution

    def unify(self, pattern: Value, actual: Value, solution: Solution, depth: int = 0) -> None:
        """Extend a solution so that `pattern` describes `actual`. The first answer for a variable stands."""
        if not pattern.is_open or actual is UNKNOWN or actual is NOTHING or depth > MAX_NESTING:
            return
        if isinstance(pattern, TypeVariable):
            if pattern.definition not in solution:
                solution[pattern.definition] = actual
                if (bound := pattern.definition.type) is not None:  # `F: Fn(T) -> R` solves R
                    self.unify(self.instance(bound, pattern.definition.file), actual, solution, depth + 1)
        elif isinstance(pattern, Union):
            known = len(solution)
            for member in sorted(pattern.members, key=lambda member: isinstance(member, TypeVariable)):
                if len(solution) == known or not isinstance(member, TypeVariable):
                    self.unify(member, actual, solution, depth + 1)
        elif isinstance(actual, Union):
            parts: list[Solution] = [{} for _ in actual.members]
            for member, part in zip(actual.members, parts, strict=True):
                self.unify(pattern, member, part, depth + 1)
            for variable in dict.fromkeys(variable for part in parts for variable in part):
                solution.setdefault(variable, join([part[variable] for part in parts if variable in part]))
        elif isinstance(pattern, Class):
            self.unify(pattern.instance, instance_of(actual), solution, depth + 1)
        elif isinstance(pattern, Tuple) and isinstance(actual, Tuple):
            for item, actual_item in zip(pattern.items, actual.items, strict=False):
                self.unify(item, actual_item, solution, depth + 1)
        elif isinstance(pattern, Function) or isinstance(actual, Function):
            calls = self.resolver.calls
            wanted, given = calls.signature(pattern), actual if isinstance(actual, Class) else calls.signature(actual)
            if wanted is not None and given is not None and (result := calls.plain_result(wanted)).is_open:
                made = given.instance if isinstance(given, Class) else calls.plain_result(given)
                self.unify(result, made, solution, depth + 1)
            if wanted is not None and isinstance(given, Function) and self._infers_by_shape(wanted.definitions[0]):
                unify_parameters(self.resolver, wanted, given, solution, depth)
        elif isinstance(pattern, Derived):  # `Omit<T, "id">` describes what T does, as far as that can be told
            is_alike = isinstance(actual, Derived) and actual.detail == pattern.detail
            given_origin = actual.operands[0] if isinstance(actual, Derived) and is_alike else actual
            self.unify(pattern.operands[0], given_origin, solution, depth + 1)
        elif isinstance(pattern, Instance):
            self._unify_arguments(pattern, actual, solution, depth)

    def _unify_arguments(self, pattern: Instance, actual: Value, solution: Solution, depth: int) -> None:
        actual = self.concrete(actual)
        viewed = self.resolver.classes.view(actual, pattern.definition) if isinstance(actual, Instance) else None
        for argument, actual_argument in zip(pattern.arguments, viewed.arguments if viewed else (), strict=False):
            self.unify(argument, actual_argument, solution, depth + 1)
        if viewed is None and (wrapped := self.inside_optional(pattern)) is not None:
            self.unify(wrapped, actual, solution, depth + 1)
        elif viewed is None and self._infers_by_shape(pattern.definition):
            unify_members(self.resolver, pattern, actual, solution, depth)

    def inside_optional(self, value: Value) -> Value | None:
        """What a value of the language's `optional_type` holds. None for any other value."""
        if type(value) is not Instance or not (value.definition.file.is_stub and value.definition.name):
            return None
        if value.definition.name != self.resolver.rules[value.definition.file.language].conversions.optional_type:
            return None
        return value.arguments[0] if value.arguments else UNKNOWN

    def _infers_by_shape(self, definition: Definition) -> bool:
        return self.resolver.rules[definition.file.language].conversions.infers_by_shape


def pick_type(definitions: tuple[Definition, ...], arity: int) -> Definition | None:
    """Of namesakes, the type that takes this many type arguments."""
    types = [definition for definition in definitions if definition.kind in TYPE_KINDS]
    return min(types, key=lambda d: (d.kind == "object", len(d.type_parameters) != arity), default=None)


def instance_of(value: Value) -> Value:
    if isinstance(value, Class):
        return value.instance
    if isinstance(value, Union):
        return join([instance_of(member) for member in value.members])
    return value if isinstance(value, External) or value is NOTHING else UNKNOWN


def substitute(value: Value, solution: Solution, depth: int = 0) -> Value:
    if not value.is_open or not solution or depth > MAX_NESTING:
        return value
    depth += 1
    if isinstance(value, TypeVariable):
        return solution.get(value.definition, value)
    if isinstance(value, Instance):
        if value.is_self and None in solution:
            return solution[None]
        arguments = tuple([substitute(argument, solution, depth) for argument in value.arguments])
        return Instance(value.definition, arguments, value.is_self)
    if isinstance(value, Function):
        known = {variable: substitute(held, solution, depth) for variable, held in (value.solution or {}).items()}
        receiver = value.receiver and substitute(value.receiver, solution, depth)
        return Function(value.definitions, receiver, solution | known)
    if isinstance(value, Class):
        instances = alternatives(substitute(value.instance, solution, depth))
        return join([each if each is UNKNOWN or isinstance(each, External) else Class(each) for each in instances])
    if isinstance(value, Tuple):
        return Tuple(value.family, tuple([substitute(item, solution, depth) for item in value.items]), value.labels)
    if isinstance(value, (Deferred, Derived)):
        operands = tuple([substitute(operand, solution, depth) for operand in value.operands])
        if isinstance(value, Derived):
            return value.with_operands(operands)
        return Deferred.of(value.compute, operands, value.detail)
    return join([substitute(member, solution, depth) for member in alternatives(value)])


def free_variables(values: tuple[Value, ...]) -> tuple[Value, ...]:
    found: list[Value] = []
    for value in values:
        if isinstance(value, TypeVariable):
            found.append(value)
        elif isinstance(value, Instance) and value.is_open:
            found += free_variables(value.arguments)
        elif isinstance(value, Tuple | Union) and value.is_open:
            found += free_variables(value.items if isinstance(value, Tuple) else value.members)
    return tuple(dict.fromkeys(found))


def _paired(variables: tuple[Value, ...], arguments: tuple[Value, ...]) -> Solution:
    pairs = zip(variables, arguments, strict=False)
    return {variable.definition: argument for variable, argument in pairs if isinstance(variable, TypeVariable)}
