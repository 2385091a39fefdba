"""What C++ adds: overloads and their conversions, operators, smart pointers and argument-dependent lookup."""

from __future__ import annotations

from collections.abc import Sequence

from lodemap.languages.cfamily import names
from lodemap.languages.cfamily.constness import for_receiver
from lodemap.languages.cfamily.rules import CMembers, CModules, CScopes, CValues, FamilyRules, pointee_of
from lodemap.resolve.callees import CalleesByArguments, Invocation, Overload, Undecided
from lodemap.resolve.fits import EXACT, MISFIT, POSSIBLE
from lodemap.resolve.overloads import MAX_OVERLOADS, takes_arguments
from lodemap.resolve.roles import Role
from lodemap.resolve.rules import ConversionRules, Protocol
from lodemap.resolve.types import substitute
from lodemap.resolve.values import (
    CALLS,
    EXTERNAL,
    FOUND_EXTERNAL,
    NOTHING,
    TYPES,
    UNKNOWN,
    External,
    ExternalGeneric,
    Found,
    Instance,
    Namespace,
    TypeVariable,
    Value,
    alternatives,
    holds_project_type,
    join,
    type_name,
)
from lodemap.syntax.expressions import CALL, GENERIC, LITERAL, NAME, Expr, name_in
from lodemap.syntax.facts import (
    BODILESS,
    CLASS_KINDS,
    CONST_THIS,
    FILE_LOCAL,
    FUNCTION_KINDS,
    STATIC,
    Definition,
    FileFacts,
)
from lodemap.syntax.fields import ARGUMENTS, AT, CALLEE, CONSTANT, IDENTIFIER, OP, SCOPE, TYPE_ARGUMENTS
from lodemap.syntax.keys import DEFINES

_FLOATS = frozenset({"float", "double", "long double"})
_SAME_NUMBERS = {
    "size_t": "unsigned long", "uint64_t": "unsigned long", "uintptr_t": "unsigned long", "int64_t": "long",
    "ssize_t": "long", "ptrdiff_t": "long", "intptr_t": "long", "uint32_t": "unsigned", "int32_t": "int",
    "uint16_t": "unsigned short", "int16_t": "short", "uint8_t": "unsigned char", "int8_t": "signed char",
}  # fmt: skip
_NUMBERS = _FLOATS.union(_SAME_NUMBERS, _SAME_NUMBERS.values(), ("bool", "char", "long long", "unsigned long long"))
_PROMOTED, _DEDUCED, _CONVERTED, _CONSTRUCTED = EXACT - 10, EXACT - 20, EXACT - 30, EXACT - 55
_MAX_ARROWS = 4
_MAX_NESTING = 8
_OPERATOR = "operator"

_ByOperand = dict[Definition | None, list[Definition]]


class CppScopes(CScopes):
    implicit_receiver = True

    def implicit_receivers(self, function: Definition) -> Sequence[Value]:
        if function.receiver is None:
            return ()
        own = self.resolver.types.self_in(function)
        if not isinstance(own, Instance):
            return (self.resolver.evaluate(function.receiver, function.file),)
        around = [own]
        record = own.definition
        while (outer := self.resolver.classes.owner(record)) is not None and len(around) < _MAX_NESTING:
            around.append(Instance(outer))
            record = outer
        return (*around, *self.namespaces_of(record)[:-1])

    def namespaces_of(self, definition: Definition) -> list[Value]:
        """The namespaces around a definition, innermost first."""
        _, *around = definition.outwards()
        return [Namespace(self.family, scope.shared) for scope in around if scope.shared is not None]


class CppModules(CModules):
    rules: CppRules

    def unbound(self, name: str, scope: Definition, space: int) -> Found:
        file = scope.file
        if space == TYPES and self.is_opened_by_macro(name):
            return Found((), "import", value=Namespace(self.family, ""))
        if self.sources.files_with(DEFINES + name) and not file.is_stub:
            headers: list[Definition] = self.resolver.memo.get(("using", file), [], self._with_directives, file, None)
            for header in headers:
                if found := self.resolver.namespaces.through_wildcards(name, header, space):
                    return found
            home = self.resolver.memo.get(("opened", name), None, self._home_opened_by_macro, name, None)
            if home and (found := self.resolver.members.lookup(home, name, space, file)) and found.definitions:
                return found
        return super().unbound(name, scope, space)

    def _home_opened_by_macro(self, name: str, _: None) -> Namespace | None:
        """The namespace that defines a name, if macros like `FMT_BEGIN_NAMESPACE` open it around any code."""
        namesakes = self.resolver.defined_as(name, self.family)
        homes = sorted({d.outer.shared for d in namesakes if d.outer and d.outer.shared})
        return next((Namespace(self.family, h) for h in homes if all(map(self.is_opened_by_macro, h.split(".")))), None)

    def _with_directives(self, file: FileFacts, _: None) -> list[Definition]:
        """The included files that have a `using namespace` outside all namespaces."""
        modules = [self.resolver.facts(path).definitions[0] for path in self.rules.includes.all_seen_by(file.path)]
        return [module for module in modules if module.wildcards and module.file is not file]


class CppMembers(CMembers):
    call_members = ("operator()",)


class CppCallees(CalleesByArguments):
    rules: CppRules
    has_implied_calls = True

    def search(self, site: Expr, call: Expr, file: FileFacts) -> Found:
        """A free function is also looked for in the namespaces of its arguments' classes."""
        resolver, name = self.resolver, site[IDENTIFIER]
        if site[OP] == NAME and _is_operator(name):
            return self._operator(site, call, file)
        found = resolver.resolve(site, file, CALLS)
        is_free = all(d.kind == "function" and not d.file.is_stub for d in found.definitions)
        if site[OP] != NAME or found.via == "local" or not is_free or not self.sources.files_with(DEFINES + name):
            return found
        given = [resolver.evaluate(argument, file) for argument in call[ARGUMENTS]]
        homes = self._homes_of(given)
        if found.definitions and found.definitions[0].flags & FILE_LOCAL:  # it overloads the rest of its namespace
            homes += self.rules.scopes.namespaces_of(found.definitions[0])[:1]
        key = ("beside", found.definitions, name, tuple(dict.fromkeys(homes)), file)
        merged: tuple[Definition, ...] = resolver.memo.get(key, (), self._with_those_beside, key[1:4], file)
        return Found(merged, found.via if found.definitions else "type") if merged[len(found.definitions) :] else found

    def choose(
        self,
        functions: tuple[Definition, ...],
        receiver: Value | None,
        call: Expr,
        file: FileFacts,
        reads_lambdas: bool = True,
    ) -> list[Definition]:
        if len(functions) > 1 and any(d.flags & CONST_THIS for d in functions):
            functions = self.memo.get(
                ("const", id(call), functions), functions, self._for_receiver, (functions, call), file
            )
        return super().choose(functions, receiver, call, file, reads_lambdas)

    def _for_receiver(self, asked: tuple[tuple[Definition, ...], Expr], file: FileFacts) -> tuple[Definition, ...]:
        return for_receiver(self.resolver, *asked, file)

    def best(self, fitting: Sequence[Overload], invocation: Invocation) -> list[Definition]:
        """An overload that ties more often calls another than itself. If that leaves several, none is likelier."""
        tied, site = super().best(fitting, invocation), name_in(invocation.call[CALLEE])
        if len(tied) < 2 or site is None:
            return tied
        caller, same = invocation.file.scope_at(site[AT]), self.resolver.overloads.same_parameters
        own = [d for d in tied if d.name == caller.name and same(d, caller)]
        others = [d for d in tied if d not in own]
        return Undecided(others + own) if len(others) > 1 and any(map(_is_vague, invocation.given)) else others + own

    def _with_those_beside(
        self, wanted: tuple[tuple[Definition, ...], str, tuple[Value, ...]], file: FileFacts
    ) -> tuple[Definition, ...]:
        in_scope, name, homes = wanted
        return tuple(dict.fromkeys([*in_scope, *self._functions_in(homes, name, file)]))

    def _homes_of(self, given: list[Value]) -> list[Value]:
        """The namespaces of the arguments' classes."""
        homes: list[Value] = []
        for value in given:
            value = pointee_of(value) or value
            if isinstance(value, Instance) and not value.definition.file.is_stub:
                for ancestor in self.resolver.classes.ancestors(value.definition):
                    homes += (
                        self.rules.scopes.namespaces_of(ancestor.definition)[:1]
                        if isinstance(ancestor, Instance)
                        else ()
                    )
        return homes

    def _functions_in(self, homes: Sequence[Value], name: str, file: FileFacts) -> list[Definition]:
        found = [self.resolver.members.lookup(home, name, CALLS, file) for home in dict.fromkeys(homes)]
        return [d for each in found if each for d in each.definitions if d.kind in FUNCTION_KINDS]

    def _operator(self, site: Expr, call: Expr, file: FileFacts) -> Found:
        """The one function that an operator calls, if any."""
        resolver, name = self.resolver, site[IDENTIFIER]
        if not call[ARGUMENTS] or not self.sources.files_with(DEFINES + name):
            return FOUND_EXTERNAL
        given = [resolver.evaluate(operand, file) for operand in call[ARGUMENTS]]
        if not any(isinstance(value, Instance) and pointee_of(value) is None for value in given):
            return FOUND_EXTERNAL
        members = resolver.members.lookup(given[0], name, CALLS) if pointee_of(given[0]) is None else None
        ranked = [
            (self._operand_fits(d, given[1:], given[0]), d, given[0]) for d in (members.definitions if members else ())
        ]
        if name != "operator[]" and name != "operator=" and any(map(holds_project_type, given)):
            scope = file.definitions[site[SCOPE]]
            homes = (
                [Namespace(self.family, scope.shared)]
                if scope.shared is not None
                else self.rules.scopes.namespaces_of(scope)
            )
            wanted = (name, tuple(dict.fromkeys([*homes, *self._homes_of(given)])))
            free: _ByOperand = resolver.memo.get(("operators", wanted, file), {}, self._free_operators, wanted, file)
            weighed = free.get(None) or free.get(_class_of(given[-1]), [])
            ranked += [(self._operand_fits(d, given, None), d, UNKNOWN) for d in weighed]
        fit, best, receiver = max(ranked, key=lambda entry: entry[0], default=((MISFIT,), None, UNKNOWN))
        if best is None or fit[0] == MISFIT or (receiver is UNKNOWN and fit[-1] < _CONVERTED):
            return FOUND_EXTERNAL
        return Found((best,), "type", None if receiver is UNKNOWN else receiver)

    def _free_operators(self, wanted: tuple[str, tuple[Value, ...]], file: FileFacts) -> _ByOperand:
        """The free operators of a name, under the key None. If there are too many, by their last operand's class."""
        functions = [d for d in self._functions_in(wanted[1], wanted[0], file) if d.parameters]
        if len(functions) <= MAX_OVERLOADS:
            return {None: functions}
        by_class: _ByOperand = {}
        for function in functions:
            if taken := _class_of(self.resolver.overloads.parameter_type(function, len(function.parameters) - 1)):
                by_class.setdefault(taken, []).append(function)
        return by_class

    def _operand_fits(self, function: Definition, given: list[Value], receiver: Value | None) -> tuple[int, ...]:
        """How well each operand fits, worst first."""
        if len(function.parameters) != len(given):
            return (MISFIT,)
        overloads = self.resolver.overloads
        solution = self.resolver.types.solve_receiver(function, receiver) if receiver else {}
        wanted = [substitute(overloads.parameter_type(function, i), solution) for i in range(len(given))]
        fits = [self.resolver.fits.fit(value, each, self.rules) for value, each in zip(given, wanted, strict=True)]
        if function.file.is_stub:
            return (POSSIBLE, EXACT)
        return tuple(sorted([*fits, EXACT] if receiver else fits))

    def actual_role(self, role: str, call: Expr, target: Definition | None) -> str | None:
        if target is None:
            return None if call[CALLEE][OP] == NAME and _is_operator(call[CALLEE][IDENTIFIER]) else role
        if target.kind in ("type", "enum"):
            return "type"
        return Role.NEW if target.kind == "constructor" or target.kind in CLASS_KINDS else role


class CppConversions(ConversionRules):
    def fit(self, given: Value, wanted: Value) -> int | None:
        if given is UNKNOWN or given is EXTERNAL or len(alternatives(given)) > 1:
            return None
        if isinstance(wanted, TypeVariable):
            return None if given == wanted else _DEDUCED
        if wanted is UNKNOWN:  # `...` certainly accepts it, so it ranks above a library type that only might
            return POSSIBLE - 4
        offered, taken = pointee_of(given), pointee_of(wanted)
        if taken is not None:
            if offered is None:
                return _PROMOTED if given is NOTHING else 1 if type_name(given) == "int" else self._vague(given)
            if type_name(taken) == "void" != type_name(offered):
                return _CONVERTED
            if offered is taken and taken in (UNKNOWN, EXTERNAL):  # as behind a macro: likelier than a turn to `bool`
                return _CONVERTED - 1
            is_other_number = _number(offered) and _number(taken) and _number(offered) != _number(taken)
            fit = self.resolver.fits.fit(offered, taken, self.rules)
            return MISFIT if is_other_number or fit == _CONSTRUCTED else fit
        if number := _number(wanted):
            return self._fit_number(given, number, offered is not None)
        if isinstance(wanted, Instance) and not self._is_a(given, wanted) and self._converts(given, wanted):
            return _CONSTRUCTED
        return self._vague(wanted) if offered is not None or _number(given) else None

    def _vague(self, value: Value) -> int | None:
        """The fit of a non-number to a number or pointer. A library's type may be an alias of either."""
        if isinstance(value, Instance) or _number(value):
            return MISFIT
        return POSSIBLE - 5 if isinstance(value, External) else None

    def _fit_number(self, given: Value, wanted: str, is_pointer: bool) -> int | None:
        if number := _number(given):
            if number == wanted:
                return EXACT
            is_same_sort = (number in _FLOATS) == (wanted in _FLOATS) and wanted not in ("bool", "char")
            return _PROMOTED if is_same_sort and wanted in ("int", "double") else _CONVERTED - (not is_same_sort)
        if is_pointer:
            return _CONVERTED - 2 if wanted == "bool" else MISFIT
        if isinstance(given, Instance) and given.definition.kind == "enum":
            return _CONVERTED + (wanted == "int")
        return POSSIBLE if isinstance(given, Instance) and given.definition.name == "atomic" else self._vague(given)

    def _is_a(self, given: Value, wanted: Instance) -> bool:
        return isinstance(given, Instance) and self.resolver.classes.view(given, wanted.definition) is not None

    def _converts(self, given: Value, wanted: Instance) -> bool:
        """Whether one of a class's constructors takes the value as it is."""
        key = ("converts", given, wanted.definition)
        return self.resolver.memo.get(key, False, self._has_constructor_for, given, wanted.definition)

    def _has_constructor_for(self, given: Value, record: Definition) -> bool:
        overloads = self.resolver.overloads
        for constructor in self.resolver.classes.members(record, record.name):
            if constructor.parameters and takes_arguments(constructor, ((CALL,),)):
                taken = overloads.parameter_type(constructor, 0)
                is_direct = not isinstance(taken, Instance) or pointee_of(taken) or self._is_a(given, taken)
                if is_direct and self.resolver.fits.fit(given, taken, self.rules) > POSSIBLE:
                    return True
        return False


class CppValues(CValues):
    libraries_hand_back = True
    protocols = {name: Protocol((name,)) for name in ("operator->", "operator*", "begin")}

    def call_result(self, function: Definition, receiver: Value | None, call: Expr, file: FileFacts) -> Value | None:
        if (
            function.name == "get"
            and function.file.is_stub
            and call[CALLEE][OP] == GENERIC
            and call[CALLEE][TYPE_ARGUMENTS]
            and call[ARGUMENTS]
        ):
            position = call[CALLEE][TYPE_ARGUMENTS][0]
            if position[OP] == LITERAL:
                return self._part(self.resolver.evaluate(call[ARGUMENTS][0], file), position[CONSTANT])
        return None

    def special(self, name: str, operands: tuple[Expr, ...], file: FileFacts) -> Value:
        if name == names.POINTER:
            return super().special(name, operands, file)
        if name == names.GLOBAL:
            return Namespace(self.family, "")
        if name == names.OPERATION:
            return self.resolver.memo.get(id(operands), UNKNOWN, self._result, operands[0], file)
        operand = self.resolver.evaluate(operands[0], file)
        if name == names.ADDRESS:
            return self.pointer_to(operand) if isinstance(operand, (Instance, External, TypeVariable)) else operand
        if name == names.PART:
            return self._part(operand, operands[1][CONSTANT])
        step = {names.ARROW: self._arrow, names.POINTEE: self._pointee, names.ELEMENT: self._element}[name]
        return join([step(each) for each in alternatives(operand)])

    def _result(self, call: Expr, file: FileFacts) -> Value:
        resolver, symbol = self.resolver, call[CALLEE][IDENTIFIER].removeprefix(_OPERATOR)
        if self.rules.callees.candidates(call[CALLEE], call, file).definitions:
            return resolver.evaluate(call, file)
        if symbol in names.COMPARISONS:
            return External("bool")
        left = resolver.evaluate(call[ARGUMENTS][0], file)
        if symbol == "[]":
            return pointee_of(left) or _content(left)
        is_distance = symbol == "-" and pointee_of(left) and pointee_of(resolver.evaluate(call[ARGUMENTS][-1], file))
        return External("long") if is_distance else left

    def _through(self, value: Value, operator: str) -> Value | None:
        found = self.resolver.members.lookup(value, operator, CALLS) if isinstance(value, Instance) else None
        return self.resolver.apply_protocol(self.rules, operator, value) if found and found.definitions else None

    def _arrow(self, value: Value) -> Value:
        for _ in range(_MAX_ARROWS):
            if (pointee := pointee_of(value)) is not None:
                return pointee
            if (inner := self._through(value, "operator->")) is None:
                break
            value = inner
        return _content(value) if isinstance(value, ExternalGeneric) else value

    def _pointee(self, value: Value) -> Value:
        return pointee_of(value) or self._through(value, "operator*") or self._arrow(value)

    def _element(self, value: Value) -> Value:
        if (pointee := pointee_of(value)) is not None:
            return pointee
        iterator = self._through(value, "begin")
        return self._pointee(iterator) if iterator else _content(value)

    def _part(self, value: Value, position: int) -> Value:
        if not isinstance(value, Instance):
            return UNKNOWN
        if value.definition.file.is_stub:
            return value.arguments[position] if position < len(value.arguments) else UNKNOWN
        members = (d for named in self.resolver.classes.table(value.definition).values() for d in named)
        fields = [d for d in members if d.kind == "field" and not d.flags & (STATIC | BODILESS)]
        return self.resolver.value_of(Found(tuple(fields[position : position + 1]), "type", value))


class CppRules(FamilyRules):
    groups = FamilyRules.groups._replace(
        scopes=CppScopes,
        modules=CppModules,
        members=CppMembers,
        callees=CppCallees,
        conversions=CppConversions,
        values=CppValues,
    )
    scopes: CppScopes


def _content(container: Value) -> Value:
    """What a library's pointer or container holds, if it has a single type argument."""
    if isinstance(container, ExternalGeneric):
        return container.arguments[0] if len(container.arguments) == 1 else UNKNOWN
    return EXTERNAL if isinstance(container, External) else UNKNOWN


def _is_vague(value: Value) -> bool:
    return value is UNKNOWN or (isinstance(value, External) and not _number(value))


def _class_of(value: Value) -> Definition | None:
    return value.definition if isinstance(value, Instance) else None


def _is_operator(name: str) -> bool:
    return name.startswith(_OPERATOR) and not name.isidentifier()


def _number(value: Value) -> str:
    name = value.name if isinstance(value, External) else ""
    return _SAME_NUMBERS.get(name, name) if name in _NUMBERS else ""
