"""Evaluates Swift's special forms (see `forms`), and the calls whose result no declaration states."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from lodemap.languages.swift import forms
from lodemap.resolve.overloads import labels_of
from lodemap.resolve.resolver import class_of
from lodemap.resolve.rules import ValueRules
from lodemap.resolve.types import instance_of, substitute
from lodemap.resolve.values import (
    EXTERNAL,
    NOTHING,
    UNKNOWN,
    Class,
    External,
    Function,
    Instance,
    Tuple,
    TypeVariable,
    Value,
    holds_project_type,
    type_name,
)
from lodemap.syntax.expressions import ARGUMENT, CALL, DEFINED, NAME, NAMES, Expr, called_name, unlabelled
from lodemap.syntax.facts import HIDDEN, Definition, FileFacts
from lodemap.syntax.fields import (
    ARGUMENTS,
    CALLEE,
    CONSTANT,
    DEFINITION_INDEX,
    IDENTIFIER,
    OP,
    OUTER_CALL,
    PARAMETER_TYPE,
    POSITION,
)

if TYPE_CHECKING:
    from lodemap.languages.swift.rules import FamilyRules

_MOST_OPTIONALS: Final = 4  # around one value


class SwiftValues(ValueRules):
    rules: FamilyRules
    libraries_hand_back = True

    def unwrapped(self, value: Value) -> Value:
        for _ in range(_MOST_OPTIONALS):
            inside = self.resolver.types.inside_optional(value)
            if inside is None:
                break
            value = inside
        return value

    def optional(self, value: Value) -> Value:
        held = self.unwrapped(value)
        is_untyped = held is UNKNOWN or held == EXTERNAL
        return held if is_untyped else self.resolver.types.builtin(self.family, "Optional", (held,))

    def call_result(self, function: Definition, receiver: Value | None, call: Expr, file: FileFacts) -> Value | None:
        if function.kind != "constructor" or receiver is None:
            return None
        made, types = instance_of(receiver), self.resolver.types
        if isinstance(made, Instance) and not made.arguments and types.variables_of(made.definition):
            solution = self.resolver.calls.solve(function, Function(()), call, file, None)
            own = types.self_in(function.outer or function)
            variables = own.arguments if isinstance(own, Instance) and own.definition is made.definition else ()
            solved = [substitute(variable, solution) for variable in variables]
            made = Instance(
                made.definition,
                tuple([UNKNOWN if isinstance(v, TypeVariable) and v in variables else v for v in solved]),
            )
        return made if function.type is None else self.optional(made)

    def library_result(self, call: Expr, file: FileFacts) -> Value | None:
        """A library gives back the project's values mostly where it is told their type, as by `decode(Cart.self)`."""
        site = called_name(call)
        name = site[IDENTIFIER] if site[OP] in NAMES else ""
        if forms.is_operator(name):
            return self.rules.callees.operator_result(call, file)
        for argument in map(unlabelled, call[ARGUMENTS]):
            given = self.resolver.evaluate(argument, file) if argument[OP] != DEFINED else UNKNOWN
            if isinstance(given, Class) and name.startswith("decode"):
                return self.optional(given.instance) if name == "decodeIfPresent" else given.instance
            if isinstance(given, Class) and holds_project_type(given.instance):
                return UNKNOWN
        return EXTERNAL

    def special(self, name: str, operands: tuple[Expr, ...], file: FileFacts) -> Value:
        resolver, first = self.resolver, operands[0]
        match name:
            case forms.METATYPE:
                return class_of(resolver.types.instance(first, file))
            case forms.IN_OUT:
                return resolver.evaluate(first, file)
            case forms.UNWRAPPED:
                return self.unwrapped(resolver.evaluate(first, file))
            case forms.OPTIONAL:
                return self.optional(resolver.evaluate(first, file))
            case forms.FIRST_KNOWN:
                return self._first_known(operands, file)
            case forms.LABELLED_TYPES | forms.LABELLED_VALUES:
                whole = (resolver.types.instance if name == forms.LABELLED_TYPES else resolver.evaluate)(first, file)
                labels = tuple([label[CONSTANT] for label in operands[1:]])
                return Tuple(self.family, whole.items, labels) if isinstance(whole, Tuple) else whole
            case forms.EXPECTED:
                return self._expected(file.definitions[first[DEFINITION_INDEX]])
            case forms.IMPLIED_TYPE:
                expected = self._expected(file.definitions[first[DEFINITION_INDEX]])
                return UNKNOWN if expected is UNKNOWN else Class(expected)
            case forms.CLOSURE_PARAMETER:
                return self._closure_parameter(first, file)
            case forms.CLOSURE_RESULT:
                context = self._expected(file.definitions[first[DEFINITION_INDEX]])
                signature = resolver.calls.signature(context)
                return resolver.calls.plain_result(signature) if signature else _unless_described(context)
            case forms.ELEMENT:
                return self._element(resolver.evaluate(first, file))
            case forms.LITERAL_ITEM:
                return self._literal_item(self.unwrapped(resolver.evaluate(first, file)), operands[1][CONSTANT])
            case forms.PAYLOAD:
                return self._payload(resolver.evaluate(first, file), operands[1][CONSTANT], operands[2][CONSTANT])
            case forms.PROJECTED | forms.WRAPPER:
                return self._of_wrapper(first, name == forms.PROJECTED, file)
            case forms.WITH_LABELS:
                return self._with_labels(resolver.evaluate(first, file), [label[CONSTANT] for label in operands[1:]])
            case forms.MEMBERWISE:
                called = resolver.calls.callee(first, file)
                if isinstance(called, Function) and called.definitions[0].flags & HIDDEN and called.receiver:
                    return instance_of(called.receiver)
                return NOTHING
        return UNKNOWN

    def _first_known(self, alternatives: tuple[Expr, ...], file: FileFacts) -> Value:
        fallback = UNKNOWN
        for each in alternatives:
            value = self.resolver.evaluate(each, file)
            if value == EXTERNAL:
                fallback = value
            elif value is not UNKNOWN and value is not NOTHING:
                return fallback if forms.is_literal(each) and fallback is not UNKNOWN else value
        return fallback

    def _expected(self, dependent: Definition) -> Value:
        """A library's generic function may well expect the type of another of its arguments."""
        expected, context = self.resolver.calls.context_of(dependent), dependent.context
        if context is not None and context[OP] == ARGUMENT and (isinstance(expected, External) or expected is NOTHING):
            call = context[OUTER_CALL]
            callee = self.resolver.calls.callee(call, dependent.file)
            if isinstance(callee, (External, Class)):
                others = [unlabelled(each) for each in call[ARGUMENTS] if unlabelled(each)[OP] != DEFINED]
                given = [self.resolver.evaluate(each, dependent.file) for each in others]
                return UNKNOWN if any(map(holds_project_type, [instance_of(callee), *given])) else EXTERNAL
        return UNKNOWN if expected is NOTHING else expected

    def _closure_parameter(self, parameter: Expr, file: FileFacts) -> Value:
        """A closure may take the items of a tuple as parameters of its own."""
        closure, position = file.definitions[parameter[DEFINITION_INDEX]], parameter[POSITION]
        if len(closure.parameters) > 1 and closure.parameters[position][PARAMETER_TYPE] is None:
            signature = self.resolver.calls.signature(self.resolver.calls.context_of(closure))
            if signature is not None and len(signature.definitions[0].parameters) == 1:
                whole = self.resolver.calls.parameter_of(signature, 0)
                return whole.items[position] if isinstance(whole, Tuple) and position < len(whole.items) else UNKNOWN
        return self.resolver.evaluate(parameter, file)

    def _element(self, sequence: Value) -> Value:
        if isinstance(sequence, External):
            return UNKNOWN if holds_project_type(sequence) else EXTERNAL
        return self.rules.members.associated_type((self.unwrapped(sequence),), "Element")

    def _literal_item(self, collection: Value, position: int) -> Value:
        """A set of options is written as an array of itself."""
        if type_name(collection) == "Dictionary" and isinstance(collection, Instance) and collection.arguments[1:]:
            return collection.arguments[position]
        if not isinstance(collection, Instance):
            return collection if isinstance(collection, External) else UNKNOWN
        if any(type_name(each) == "OptionSet" for each in self.rules.members.line(collection)):
            return collection
        initialisers = self.resolver.classes.members(collection.definition, forms.INITIALISER)
        for written in (d for d in initialisers if labels_of(d) in (["arrayLiteral"], ["dictionaryLiteral"])):
            item = self.resolver.calls.parameter_of(Function((written,), collection), 0)
            if labels_of(written) == ["arrayLiteral"] and position < 0:
                return item
            if isinstance(item, Tuple) and 0 <= position < len(item.items):
                return item.items[position]
        return self._element(collection)

    def _payload(self, case: Value, position: int, count: int) -> Value:
        if not isinstance(case, Function):
            return _unless_described(case)
        calls = self.resolver.calls
        items = tuple([calls.parameter_of(case, i) for i in range(len(case.definitions[0].parameters))])
        if len(items) == 1 < count and isinstance(items[0], Tuple):
            items = items[0].items
        if count == 1 < len(items):
            return Tuple(self.family, items, tuple(labels_of(case.definitions[0])))
        return items[position] if position < len(items) else UNKNOWN

    def _of_wrapper(self, site: Expr, is_projected: bool, file: FileFacts) -> Value:
        """The wrapper of a property, or what that projects."""
        resolver = self.resolver
        found = resolver.resolve(site, file)
        held = resolver.value_of(found)
        if not found.definitions:
            return held
        variable = found.definitions[0]
        for mark in variable.decorators:
            written = mark[CALLEE] if mark[OP] == CALL else mark
            wrapper = UNKNOWN if written[OP] == NAME else resolver.types.instance(written, variable.file)
            if isinstance(wrapper, Instance):
                wrapper = wrapper if wrapper.arguments else Instance(wrapper.definition, (held,))
                return resolver.members.value(wrapper, "projectedValue") if is_projected else wrapper
        return UNKNOWN

    def _with_labels(self, named: Value, labels: list[str]) -> Value:
        if not isinstance(named, Function):
            return named
        return Function(
            tuple([d for d in named.definitions if labels_of(d) == labels]) or named.definitions, named.receiver
        )


def _unless_described(value: Value) -> Value:
    """What a part of a library's value is, where no stub says more."""
    return EXTERNAL if isinstance(value, External) and not holds_project_type(value) else UNKNOWN
