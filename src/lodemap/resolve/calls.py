"""Works out the results of calls, and the values of parameters."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lodemap.resolve.libraries import library_result
from lodemap.resolve.memo import CONTEXT_OF, RETURNED_BY
from lodemap.resolve.overloads import pair_arguments
from lodemap.resolve.types import substitute
from lodemap.resolve.values import (
    CALLS,
    EXTERNAL,
    NOTHING,
    UNKNOWN,
    VALUES,
    Class,
    External,
    Function,
    Instance,
    Module,
    Solution,
    TypeVariable,
    Union,
    Value,
    alternatives,
    join,
    type_name,
)
from lodemap.syntax.expressions import CALL, DEFINED, GENERIC, LITERAL, NAMING, NEW, Expr, unlabelled
from lodemap.syntax.facts import (
    ABSTRACT,
    ASYNC,
    CLASS_KINDS,
    FUNCTION_KINDS,
    GENERATOR,
    GETTER,
    STATIC,
    VARIADIC,
    Definition,
    FileFacts,
    derived,
)
from lodemap.syntax.fields import ARGUMENTS, CALLEE, OP, OPERAND, PARAMETER_FLAGS, PARAMETER_TYPE, TYPE_ARGUMENTS

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver


class Calls:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.memo = resolver.memo

    def callee(self, call: Expr, file: FileFacts) -> Value:
        resolver, expr = self.resolver, call[CALLEE]
        if call[OP] == NEW:
            made = alternatives(resolver.types.instance(expr, file))
            return join([each if each is UNKNOWN or isinstance(each, External) else Class(each) for each in made])
        named = expr[OPERAND] if expr[OP] == GENERIC else expr
        if named[OP] not in NAMING:
            return resolver.evaluate(expr, file)
        value = resolver.value_of(resolver.rules[file.language].callees.candidates(named, call, file))
        return value if named is expr else resolver.types.specialise(value, expr[TYPE_ARGUMENTS], file)

    def result(self, call: Expr, file: FileFacts) -> Value:
        callee = self.callee(call, file)
        if not isinstance(callee, External):
            return self.apply(callee, call, file)
        return callee if call[OP] == NEW or callee.name[:1].isupper() else library_result(self.resolver, call, file)

    def read(self, function: Function, file: FileFacts) -> Value:
        """The value of a function's bare name. In some languages that calls it, if it needs no arguments."""
        if self.resolver.rules[file.language].callees.reads_can_call:
            for definition in function.definitions:
                if definition.name and pair_arguments(definition, (), False)[1]:
                    return self.plain_result(Function((definition,), function.receiver, function.solution))
        return function

    def apply(self, callee: Value, call: Expr, file: FileFacts) -> Value:
        if type(callee) is Function:
            function = self._chosen(callee, call, file)
            rules = self.resolver.rules[function.file.language]
            special = rules.values.call_result(function, callee.receiver, call, file)
            special = special or rules.frameworks.call_result(function, callee.receiver, call, file)
            if special is not None:
                return special
            result = self.returned(function)
            if not result.is_open:
                return result
            solution = self.solve(function, callee, call, file, None)
            if function.file.is_stub and rules.conversions.infers_by_shape:  # no later use can solve what is left
                for variable in self.resolver.types.variables_of(function):
                    if isinstance(variable, TypeVariable):
                        solution.setdefault(variable.definition, UNKNOWN)
            return substitute(result, solution)
        if type(callee) is Class:
            return self._construct(callee.instance, call, file)
        if type(callee) is Union:
            return join([self.apply(member, call, file) for member in self._callable_members(callee)])
        if isinstance(callee, External):
            return EXTERNAL
        signature = self.signature(callee)
        return UNKNOWN if signature is None else self.apply(signature, call, file)

    def _callable_members(self, callees: Union) -> list[Value]:
        """The members of a union that can be called, such as a class and a factory function of the same name."""
        callable_ = [
            m for m in callees.members if not isinstance(m, (Instance, Module)) or self.signature(m) is not None
        ]
        return callable_ or [UNKNOWN]

    def _chosen(self, callee: Function, call: Expr, file: FileFacts, reads_lambdas: bool = True) -> Definition:
        definitions = callee.definitions
        if len(definitions) == 1:
            return definitions[0]
        return self.resolver.rules[file.language].callees.choose(
            definitions, callee.receiver, call, file, reads_lambdas
        )[0]

    def _construct(self, instance: Value, call: Expr, file: FileFacts) -> Value:
        if not isinstance(instance, Instance) or instance.arguments:
            return instance
        variables = self.resolver.types.variables_of(instance.definition)
        constructor = self.constructor(instance) if variables and call[ARGUMENTS] else None
        if constructor is None:
            return instance
        solution = self.solve(self._chosen(constructor, call, file), Function(()), call, file, None)
        solved = [substitute(variable, solution) for variable in variables]
        return Instance(
            instance.definition, tuple([UNKNOWN if a is b else a for a, b in zip(solved, variables, strict=True)])
        )

    def constructor(self, instance: Instance) -> Function | None:
        definitions = self.constructors(instance.definition)
        return Function(definitions, instance) if definitions else None

    def constructors(self, definition: Definition) -> tuple[Definition, ...]:
        """A class's own constructors, or else those of the nearest ancestor that has any."""
        return self.memo.get(("constructors", definition), (), self._constructors, definition, None)

    def _constructors(self, definition: Definition, _: None) -> tuple[Definition, ...]:
        classes = self.resolver.classes
        for ancestor in classes.ancestors(definition):
            if isinstance(ancestor, Instance):
                members = classes.table(ancestor.definition).values()
                if found := tuple([d for named in members for d in named if d.kind == "constructor"]):
                    return found
        return ()

    def returned(self, function: Definition) -> Value:
        """What a function returns, in terms of its type variables."""
        return self.memo.get(id(function) + RETURNED_BY, NOTHING, self._returned, function, function.file)

    def _returned(self, function: Definition, file: FileFacts) -> Value:
        resolver = self.resolver
        rules, flags = resolver.rules[file.language], function.flags
        if function.type is not None:
            result = resolver.types.instance(function.type, file)
            if flags & GENERATOR or rules.values.async_is_declared:
                return result
        else:
            result = UNKNOWN if function.value is None else resolver.evaluate(function.value, file)
        if flags & GENERATOR:
            wrapper = rules.values.async_generator_type if flags & ASYNC else rules.values.generator_type
        else:
            wrapper = rules.values.async_type if flags & ASYNC else ""
            if wrapper and rules.values.async_is_declared:  # such wrappers don't nest
                result = resolver.apply_protocol(rules, "await", result)
        return resolver.types.builtin(rules.family, wrapper, (result,)) if wrapper else result

    def plain_result(self, function: Function) -> Value:
        """What a function returns, whatever its arguments."""
        result = self.returned(function.definitions[0])
        return substitute(result, self._known(function.definitions[0], function)) if result.is_open else result

    def parameter_of(self, function: Function, position: int) -> Value:
        """The type of the parameter at a position, with the type variables that are known filled in."""
        definition = function.definitions[0]
        parameters = definition.parameters
        if parameters and position >= len(parameters) and parameters[-1][PARAMETER_FLAGS] & VARIADIC:
            position = len(parameters) - 1
        if position >= len(parameters):
            return UNKNOWN
        value = self.resolver.overloads.parameter_type(definition, position)
        return substitute(value, self._known(definition, function)) if value.is_open else value

    def _known(self, definition: Definition, function: Function) -> Solution:
        solution = dict(function.solution or {})
        if function.receiver is not None:
            solution |= self.resolver.types.solve_receiver(definition, function.receiver)
        return solution

    def solve(
        self, function: Definition, callee: Function, call: Expr, file: FileFacts, before: int | None
    ) -> Solution:
        """Solves type variables from the receiver, then the arguments, then the lambdas `before` a position."""
        solution = self._known(function, callee)
        if call[ARGUMENTS] and any(parameter[PARAMETER_TYPE] for parameter in function.parameters):
            self._solve_arguments(function, callee, call, file, before, solution)
        if function.type_parameters and self.resolver.rules[file.language].values.infers_from_outer_call:
            self._solve_result(function, call, file, solution)
        return solution

    def _solve_result(self, function: Definition, call: Expr, file: FileFacts, solution: Solution) -> None:
        """Solves remaining type variables from the parameter that the call is passed to: `collect(toList())`."""
        resolver = self.resolver
        if all(isinstance(v, TypeVariable) and v.definition in solution for v in resolver.types.variables_of(function)):
            return
        outer, index = _outer_calls(file).get(id(call), (None, 0))
        if outer is None or outer[OP] == NEW or outer[CALLEE][OP] not in NAMING:
            return
        # Choosing among overloads would need this very result.
        callee = resolver.value_of(resolver.resolve(outer[CALLEE], file, CALLS))
        if isinstance(callee, Function) and len(callee.definitions) == 1:
            found: Solution = {}
            resolver.types.unify(self.returned(function), self._expected_by(callee, outer, index, file), found)
            solution.update(
                {v: held for v, held in found.items() if v not in solution and not isinstance(held, TypeVariable)}
            )

    def _solve_arguments(
        self,
        function: Definition,
        callee: Function,
        call: Expr,
        file: FileFacts,
        before: int | None,
        solution: Solution,
    ) -> None:
        resolver, arguments = self.resolver, call[ARGUMENTS]
        inline, plain = [], []
        for index, position in pair_arguments(function, arguments, type(callee.receiver) is Class)[0]:
            argument = unlabelled(arguments[index])
            if argument[OP] != DEFINED:
                plain += [(argument, position)] if index != before or argument[OP] != CALL else []
            elif before is None or index < before:
                inline.append((argument, position))
        for argument, position in plain + inline:
            wanted = resolver.overloads.parameter_type(function, position)
            if wanted.is_open and not (isinstance(wanted, TypeVariable) and wanted.definition in solution):
                given = resolver.evaluate(argument, file)
                if argument[OP] == LITERAL and isinstance(wanted, TypeVariable) and wanted.definition.type is not None:
                    given = resolver.rules[file.language].conversions.literal_type(argument) or given
                if function.parameters[position][PARAMETER_FLAGS] & VARIADIC and len(arguments) == position + 1:
                    wanted = self._variadic_type_for(wanted, given, file)
                resolver.types.unify(wanted, given, solution)

    def _variadic_type_for(self, element: Value, given: Value, file: FileFacts) -> Value:
        """The type that a variadic parameter's only argument must have. An array may stand for all the arguments."""
        rules = self.resolver.rules[file.language]
        is_whole = rules.conversions.variadic_type and type_name(given) == rules.conversions.variadic_type != type_name(
            element
        )
        return (
            self.resolver.types.builtin(rules.family, rules.conversions.variadic_type, (element,))
            if is_whole
            else element
        )

    def expected(self, argument: Expr, file: FileFacts) -> Value:
        """The value of an ARGUMENT expression."""
        _, call, index, *result = argument
        callees = alternatives(self.callee(call, file))
        return join([self._expected_by(callee, call, index, file, *result) for callee in callees])

    def _expected_by(self, callee: Value, call: Expr, index: int, file: FileFacts, result: Expr | None = None) -> Value:
        if isinstance(callee, Class) and isinstance(callee.instance, Instance):
            function = self.constructor(callee.instance)
            if function is None and self.signature(callee.instance):
                return callee.instance  # a lambda converted to an interface
        else:
            function = self.signature(callee)
        if function is None:
            return EXTERNAL if isinstance(callee, External) else NOTHING
        definition = self._chosen(function, call, file, reads_lambdas=False)
        pairs = dict(pair_arguments(definition, call[ARGUMENTS], type(function.receiver) is Class)[0])
        if index not in pairs:
            return UNKNOWN
        wanted = self.resolver.overloads.parameter_type(definition, pairs[index])
        if not wanted.is_open:
            return wanted
        solution = self.solve(definition, function, call, file, index)
        if result is not None:
            self.resolver.types.unify(self.returned(definition), self.resolver.evaluate(result, file), solution)
        if (
            isinstance(wanted, TypeVariable)
            and wanted.definition.type is not None
            and wanted.definition not in solution
        ):
            wanted = self.resolver.types.instance(wanted.definition.type, wanted.definition.file)
        return substitute(wanted, solution)

    def signature(self, value: Value) -> Function | None:
        """The function that calling a value calls, or that a lambda must match to be such a value."""
        if isinstance(value, Function):
            return value
        if isinstance(value, Union):
            return next((found for member in value.members if (found := self.signature(member))), None)
        resolver = self.resolver
        instance = resolver.types.concrete(value)
        if not isinstance(instance, Instance):
            return self.signature(instance) if isinstance(instance, (Function, Union)) else None
        if (wrapped := resolver.types.inside_optional(instance)) is not None:
            return self.signature(wrapped)
        rules = resolver.rules[instance.definition.file.language]
        for name in rules.members.call_members:
            named = resolver.members.lookup(instance, name, CALLS | VALUES)
            if named and named.definitions and isinstance(member := resolver.value_of(named), Function):
                return member
        if rules.conversions.single_method_interfaces:
            method = self.memo.get(
                ("single", instance.definition), None, self._single_method, instance.definition, None
            )
            return Function((method,), instance) if method else None
        return None

    def _single_method(self, definition: Definition, _: None) -> Definition | None:
        classes = self.resolver.classes
        methods: dict[str, Definition] = {}
        for ancestor in classes.ancestors(definition) if definition.kind in ("interface", "trait") else ():
            for name, members in classes.table(ancestor.definition).items() if isinstance(ancestor, Instance) else ():
                for member in members:
                    if member.kind in FUNCTION_KINDS and not member.flags & (STATIC | GETTER):
                        methods.setdefault(name, member)
        abstract = [method for method in methods.values() if method.flags & ABSTRACT]
        return abstract[0] if len(abstract) == 1 else None

    def context_of(self, definition: Definition) -> Value:
        """The type that the code around a lambda, an object literal or one of its members expects it to have."""
        resolver, outer = self.resolver, definition.outer
        if definition.context is not None:
            key = id(definition) + CONTEXT_OF
            return self.memo.get(key, UNKNOWN, resolver.evaluate, definition.context, definition.file)
        if outer is not None and outer.kind in CLASS_KINDS and not outer.name and definition.name:
            return resolver.expected.of_member(outer, definition.name)
        return UNKNOWN

    def parameter(self, function: Definition, position: int) -> Value:
        """What a parameter holds inside its function."""
        resolver, file = self.resolver, function.file
        _, declared, default, _ = function.parameters[position]
        if declared is not None:
            return resolver.types.instance(declared, file)
        context = self.context_of(function)
        if signatures := [signature for each in alternatives(context) if (signature := self.signature(each))]:
            return join([self.parameter_of(signature, position) for signature in signatures])
        rules = resolver.rules[file.language]
        supplied = rules.frameworks.untyped_parameter(function, position)
        supplied = supplied or rules.values.untyped_parameter(function, position)
        if supplied is not None:
            return supplied
        passed = resolver.passed_to(function, position)
        return passed if default is None else join((resolver.evaluate(default, file), passed))


@derived
def _outer_calls(file: FileFacts) -> dict[int, tuple[Expr, int]]:
    """For each call that is an argument, the call around it and its position there."""
    return {id(inner): (call, i) for call in file.calls for i, inner in enumerate(call[ARGUMENTS]) if inner[OP] == CALL}
