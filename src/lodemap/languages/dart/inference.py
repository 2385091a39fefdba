"""The types that Dart infers: of branches, records, patterns and promoted variables, and from context."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from lodemap.languages.dart import forms
from lodemap.resolve.overloads import pair_arguments
from lodemap.resolve.rules import Protocol, ValueRules
from lodemap.resolve.types import substitute
from lodemap.resolve.values import (
    EXTERNAL,
    NOTHING,
    UNKNOWN,
    VALUES,
    Derived,
    External,
    Found,
    Function,
    Instance,
    Solution,
    Value,
    alternatives,
    holds_project_type,
    join,
)
from lodemap.syntax.expressions import ARGUMENT, NAMED, TYPE_OF, Expr
from lodemap.syntax.facts import ASYNC, GENERATOR, KEYWORD_ONLY, Definition, FileFacts
from lodemap.syntax.fields import (
    ARGUMENTS,
    DEFINITION_INDEX,
    IDENTIFIER,
    OP,
    OPERAND,
    OUTER_CALL,
    PARAMETER_NAME,
    PARAMETER_TYPE,
)

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver


class Record(Derived):
    """Its `operands` are the values of its fields, and its `detail` is their names."""

    def with_operands(self, operands: tuple[Value, ...]) -> Value:
        return Record(operands, self.detail)

    def member(self, resolver: Resolver, name: str, space: int) -> Found | None:
        return Found((), "local", value=self.operands[self.detail.index(name)]) if name in self.detail else None


class DartValues(ValueRules):
    protocols = {
        "for": Protocol(("iterator", "current")),
        "await": Protocol(("$awaited",), keeps_others=True),
        "await for": Protocol(("first", "$awaited")),
    }
    any_types = frozenset({"dynamic"})
    async_type = "Future"
    async_is_declared = True
    generator_type = "Iterable"
    async_generator_type = "Stream"
    libraries_hand_back = True

    def library_result(self, call: Expr, file: FileFacts) -> Value | None:
        """A library that is given a container of the project's values, such as a provider, may return one of them."""
        given = (self.resolver.evaluate(argument, file) for argument in call[ARGUMENTS])
        containers = (each for each in given if not isinstance(each, Instance) or not each.definition.file.is_ours)
        return UNKNOWN if any(map(holds_project_type, containers)) else None

    def special(self, name: str, operands: tuple[Expr, ...], file: FileFacts) -> Value:
        return self.memo.get((name, id(operands)), UNKNOWN, self._special, (name, operands), file)

    def _special(self, form: tuple[str, Any], file: FileFacts) -> Value:
        resolver = self.resolver
        evaluate = resolver.evaluate
        match form:
            case forms.COMMON, values:
                return self._common([evaluate(value, file) for value in values])
            case forms.SPREADS, values:
                return self._map_or_set(self._common([evaluate(value, file) for value in values]))
            case forms.RECORD, (labels, *values):
                return Record(tuple([evaluate(value, file) for value in values]), labels) if values else EXTERNAL
            case forms.MATCHED, (type, value):
                return self._matched(resolver.types.instance(type, file), value, file)
            case forms.PROMOTED, (type, value):
                return self._promoted(resolver.types.instance(type, file), evaluate(value, file))
            case forms.CONTEXT, (holder,):
                # Of `FutureOr<T>`, which is a union, it is T.
                return alternatives(resolver.calls.context_of(file.definitions[holder[DEFINITION_INDEX]]))[-1]
            case forms.RESULT, (function,):
                return self._expected_result(file.definitions[function[DEFINITION_INDEX]])
            case forms.INHERITED, (member, value):
                return self._inherited_type(file.definitions[member[DEFINITION_INDEX]]) or evaluate(value, file)
            case forms.TYPE_ARGUMENT, (value, position):
                whole = evaluate(value, file)
                arguments: tuple[Value, ...] = whole.arguments if isinstance(whole, Instance) else ()
                return next(iter(arguments[position:]), UNKNOWN)
            case forms.FILLED_BY, (call, label):
                return self._filled_by(call, label, file)
        return UNKNOWN

    def _common(self, values: list[Value]) -> Value:
        """The type that Dart gives to a choice between values: the one shared ancestor that is deepest."""
        members = alternatives(join(values))
        known = [member for member in members if member is not UNKNOWN]
        instances = [each for each in map(self.resolver.types.concrete, known) if isinstance(each, Instance)]
        if len(known) == 1 or not instances:
            return known[0] if len(known) == 1 or (known and isinstance(known[0], Record)) else join(members)
        if len(instances) < len(known):  # a library's class can't descend from one of the project's
            return EXTERNAL if any(each.definition.file.is_ours for each in instances) else instances[0]
        classes = self.resolver.classes
        shared = [
            ancestor.definition
            for ancestor in classes.ancestors(instances[0].definition)
            if isinstance(ancestor, Instance) and all(classes.view(each, ancestor.definition) for each in instances)
        ]
        if not shared:
            return EXTERNAL
        deepest = max(shared, key=lambda definition: len(classes.ancestors(definition)))
        views = [view.arguments for each in instances if (view := classes.view(each, deepest)) and view.arguments]
        return Instance(deepest, tuple([self._common(list(column)) for column in zip(*views, strict=False)]))

    def _map_or_set(self, spread: Value) -> Value:
        element = self.resolver.apply_protocol(self.rules, "for", spread)
        return spread if element in (UNKNOWN, EXTERNAL) else self.resolver.types.builtin(self.family, "Set", (element,))

    def _matched(self, tested: Value, value: Expr, file: FileFacts) -> Value:
        """`Success()` matches a `Result<Cart>` as a `Success<Cart>`."""
        resolver = self.resolver
        variables = resolver.types.variables_of(tested.definition) if isinstance(tested, Instance) else ()
        if not isinstance(tested, Instance) or tested.arguments or not variables:
            return tested
        known = resolver.types.concrete(resolver.evaluate(value, file))
        if not isinstance(known, Instance):
            return tested
        general = Instance(tested.definition, variables)
        solution: Solution = {}
        resolver.types.unify(resolver.classes.view(general, known.definition) or general, known, solution)
        return substitute(general, solution)

    def _promoted(self, tested: Value, value: Value) -> Value:
        """Only a subtype promotes. Little is known of how a library's types are related."""
        known, view = self.resolver.types.concrete(value), self.resolver.classes.view
        if not isinstance(known, Instance):
            return tested
        if isinstance(tested, Instance) and view(tested, known.definition):
            variables = self.resolver.types.variables_of(tested.definition)
            return value if tested.definition is known.definition and variables and not tested.arguments else tested
        is_wider = isinstance(tested, Instance) and view(known, tested.definition)
        is_unrelated = isinstance(tested, (Instance, External)) and known.definition.file.is_ours
        return value if is_wider or is_unrelated else tested

    def _expected_result(self, function: Definition) -> Value:
        resolver, calls = self.resolver, self.resolver.calls
        if function.type is not None:
            result = resolver.types.instance(function.type, function.file)
        else:
            signature = calls.signature(calls.context_of(function))
            result = calls.plain_result(signature) if signature else UNKNOWN
        if function.flags & GENERATOR:
            return resolver.apply_protocol(self.rules, "await for" if function.flags & ASYNC else "for", result)
        return resolver.apply_protocol(self.rules, "await", result) if function.flags & ASYNC else result

    def _overridden(self, member: Definition) -> Value | None:
        own = self.resolver.types.self_in(member.outer or member)
        if not member.name or member.kind == "function" or not isinstance(own, Instance):
            return None
        found = self.resolver.members.after(own, own.definition, member.name, VALUES)
        return self.resolver.value_of(found) if found and found.definitions else None

    def _inherited_type(self, member: Definition) -> Value | None:
        inherited = self._overridden(member)
        if isinstance(inherited, Function) and inherited.definitions[0].name == member.name:
            return self.resolver.calls.plain_result(inherited)
        return inherited

    def untyped_parameter(self, function: Definition, position: int) -> Value | None:
        """An override's parameter has the type that it has in the overridden method."""
        inherited = self._overridden(function) if function.kind == "method" else None
        if not isinstance(inherited, Function):
            return None
        name, _, _, flags = function.parameters[position]
        names = [parameter[PARAMETER_NAME] for parameter in inherited.definitions[0].parameters]
        is_by_name = flags & KEYWORD_ONLY and name in names
        return self.resolver.calls.parameter_of(inherited, names.index(name) if is_by_name else position)

    def _filled_by(self, call: Expr, label: str, file: FileFacts) -> Value:
        """A parameter `this.name` sets a field. `super.name` does if the one that it is passed on to does."""
        callee = self.resolver.calls.callee(call, file)
        constructor = callee.definitions[0] if isinstance(callee, Function) else None
        if constructor is None or constructor.kind != "constructor" or not constructor.file.is_ours:
            return NOTHING
        for _, position in pair_arguments(constructor, ((NAMED, label, None),), False)[0]:
            declared = constructor.parameters[position][PARAMETER_TYPE]
            if declared is not None and declared[OP] == TYPE_OF:
                origin = declared[OPERAND]
                if origin[OP] == ARGUMENT:
                    key = (forms.FILLED_BY, constructor, label)
                    return self.memo.get(
                        key, NOTHING, self._filled_above, (origin[OUTER_CALL], label), constructor.file
                    )
                return self.resolver.types.self_in(constructor) if origin[IDENTIFIER] == label else NOTHING
        return NOTHING

    def _filled_above(self, argument: tuple[Expr, str], file: FileFacts) -> Value:
        return self._filled_by(*argument, file)
