"""Rates how well an argument fits a parameter in Swift. Values convert only to optionals, bases and protocols."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from lodemap.languages.swift import forms
from lodemap.resolve.fits import ANYTHING, EXACT, MISFIT, POSSIBLE, UNLIKELY
from lodemap.resolve.rules import ConversionRules
from lodemap.resolve.values import (
    EXTERNAL,
    NOTHING,
    UNKNOWN,
    VALUES,
    Class,
    Deferred,
    External,
    Function,
    Instance,
    Tuple,
    TypeVariable,
    Union,
    Value,
    alternatives,
    type_name,
)
from lodemap.syntax import expressions as x
from lodemap.syntax.expressions import CONTAINER, DEFINED, LITERAL, Expr
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import BUILTIN_NAME, CONTENTS, DEFINITION_INDEX, OP, PARAMETER_NAME

if TYPE_CHECKING:
    from lodemap.languages.swift.rules import FamilyRules

# The compiler prefers a generic parameter to any conversion but that to a base or a protocol.
_BOUNDED_GENERIC: Final = 84
_GENERIC: Final = 80
_OTHER_LITERAL: Final = 70
_TO_OPTIONAL: Final = 35  # what it costs
_MOST_NESTING: Final = 5

_LITERAL_PROTOCOLS: Final = {
    "Int": ("ExpressibleByIntegerLiteral",),
    "Double": ("ExpressibleByFloatLiteral",),
    "Bool": ("ExpressibleByBooleanLiteral",),
    "String": ("ExpressibleByStringLiteral", "ExpressibleByStringInterpolation", "ExpressibleByUnicodeScalarLiteral"),
    "Array": ("ExpressibleByArrayLiteral", "OptionSet"),
    "Dictionary": ("ExpressibleByDictionaryLiteral",),
}
_CODING: Final = frozenset({"Encodable", "Decodable", "Codable"})  # the standard types have these
# Types conform to these without saying so, or through a library's other protocols.
_UNSTATED: Final = frozenset({"AnyObject", "Sendable", "Equatable", "Hashable", "AnyHashable", "Copyable"})


class Fixed(Value):
    """A generic parameter of the calling code. Unlike one of the callee's, it accepts only itself."""

    __slots__ = ("variable",)

    def __init__(self, variable: TypeVariable) -> None:
        self.is_open = False
        self.variable = variable

    def key(self) -> Definition:
        return self.variable.definition


class SwiftConversions(ConversionRules):
    rules: FamilyRules
    optional_type = "Optional"

    def fit(self, given: Value, wanted: Value) -> int | None:
        return self.fit_of(given, wanted)

    def fit_of_argument(self, argument: Expr, wanted: Value, file: FileFacts) -> int:
        """A literal, `.member` or `nil` has no type until it has a parameter."""
        wanted = self.as_equated(wanted)
        inside = self.resolver.types.inside_optional(wanted)
        if argument == x.NOTHING:
            return EXACT if inside is not None else MISFIT if self._is_described(wanted) else UNLIKELY
        written = file.definitions[argument[DEFINITION_INDEX]] if argument[OP] == DEFINED else None
        is_placeholder = written is not None and written.kind == "variable"
        if not is_placeholder and argument[OP] not in (LITERAL, CONTAINER):
            return self.fit_of(self.resolver.evaluate(argument, file), wanted)
        wanted = wanted.variable if isinstance(wanted, Fixed) else wanted
        if written is not None and written.value is None:
            return self._fit_of_implied(written.name.removeprefix(forms.IMPLIED_MEMBER), wanted, file)
        if inside is not None:
            return _as_optional(self.fit_of_argument(argument, inside, file))
        return self._fit_of_literal(written.value if written and written.value else argument, wanted, file)

    def _is_described(self, value: Value) -> bool:
        return isinstance(value, (Instance, Function, Tuple))

    def _fit_of_implied(self, name: str, wanted: Value, file: FileFacts) -> int:
        held = self.rules.values.unwrapped(wanted)
        if isinstance(held, (Function, Tuple)) or type_name(held) == "Any":
            return MISFIT
        found = self.rules.members.search(Class(wanted), name, VALUES, file, True)
        if name == forms.INITIALISER or (found is not None and found.definitions):
            return EXACT if held is wanted else _as_optional(EXACT)
        if found is None:
            return MISFIT
        is_fully_declared = isinstance(held, Instance) and not held.definition.file.is_stub
        return UNLIKELY if is_fully_declared else POSSIBLE - isinstance(held, TypeVariable)

    def _fit_of_literal(self, literal: Expr, wanted: Value, file: FileFacts) -> int:
        kind = literal[BUILTIN_NAME]
        names = [type_name(each) for each in self.rules.members.line(wanted)]
        is_literal_type = isinstance(wanted, Instance) and wanted.definition.kind != "interface"
        if is_literal_type and (names[0] == kind or not set(names).isdisjoint(_LITERAL_PROTOCOLS.get(kind, ()))):
            best = EXACT if names[0] == kind else _OTHER_LITERAL + (names[0] == "Double")
            if literal[OP] == CONTAINER and isinstance(wanted, Instance) and wanted.definition.file.is_stub:
                pairs = zip(literal[CONTENTS], wanted.arguments, strict=False)
                fits = [self.fit_of_argument(item, held, file) for item, held in pairs if item != x.NOTHING]
                return _with_parts(best, fits)
            return best
        fit = self.fit_of(self.resolver.evaluate(literal, file), wanted)
        return fit or (POSSIBLE if isinstance(wanted, External) else MISFIT)

    def fit_of(self, given: Value, wanted: Value, depth: int = 0) -> int:
        types = self.resolver.types
        if type_name(wanted) == "Any":
            return ANYTHING + (POSSIBLE - ANYTHING) * (given is UNKNOWN or given == EXTERNAL)
        if given is UNKNOWN or given is NOTHING or wanted is UNKNOWN or wanted == EXTERNAL or depth > _MOST_NESTING:
            return POSSIBLE
        given, wanted = self.as_equated(given), self.as_equated(wanted)
        if given == wanted:
            return EXACT
        if isinstance(given, Fixed):
            return self.fit_of(given.variable, wanted, depth)
        if isinstance(wanted, Fixed):
            is_namesake = isinstance(given, TypeVariable) and given.definition.name == wanted.variable.definition.name
            return EXACT if is_namesake else UNLIKELY if self._is_described(given) else POSSIBLE
        if isinstance(wanted, Union):  # a composition of protocols
            return min(self.fit_of(given, each, depth + 1) for each in wanted.members)
        if isinstance(wanted, (TypeVariable, Deferred)):
            return self._fit_of_generic(given, types.concrete(wanted), depth)
        if isinstance(given, (Union, TypeVariable, Deferred)):
            return max(self.fit_of(each, wanted, depth + 1) for each in alternatives(types.concrete(given)))
        held, wanted_inside = types.inside_optional(given), types.inside_optional(wanted)
        if wanted_inside is not None and held is None and given != EXTERNAL:
            return _as_optional(self.fit_of(given, wanted_inside, depth + 1))
        if given == EXTERNAL:
            inside = wanted_inside or wanted
            is_own_type = isinstance(inside, Instance) and not inside.definition.file.is_stub
            return UNLIKELY if isinstance(inside, Tuple) or (is_own_type and not _is_protocol(inside)) else POSSIBLE
        if isinstance(given, Function) or isinstance(wanted, Function):
            return self._fit_of_function(given, wanted, depth)
        if isinstance(given, Tuple) or isinstance(wanted, Tuple):
            if not (isinstance(given, Tuple) and isinstance(wanted, Tuple) and len(given.items) == len(wanted.items)):
                return UNLIKELY if isinstance(given, External) or isinstance(wanted, External) else MISFIT
            return self._fit_of_parts(EXACT, given.items, wanted.items, depth)
        if isinstance(given, Class) or isinstance(wanted, Class):
            if isinstance(given, Class) and isinstance(wanted, Class):
                return self.fit_of(given.instance, wanted.instance, depth + 1)
            return POSSIBLE if isinstance(given, External) or isinstance(wanted, External) else MISFIT
        fit = self._fit_of_nominal(given, wanted, depth)
        # An implicitly unwrapped optional, or one that was taken for optional in error, must not lose the call.
        return fit or (min(self.fit_of(held, wanted, depth + 1), UNLIKELY) if held and not wanted_inside else MISFIT)

    def as_equated(self, value: Value) -> Value:
        """The type that a `where` clause says a generic parameter is."""
        variable = value.variable if isinstance(value, Fixed) else value
        is_equated = isinstance(variable, TypeVariable) and variable.definition.value is not None
        return self.resolver.types.concrete(variable) if is_equated else value

    def _fit_of_generic(self, given: Value, bound: Value, depth: int) -> int:
        if bound is UNKNOWN:
            return _GENERIC if given != EXTERNAL else POSSIBLE
        fit = self.fit_of(given, bound, depth + 1)
        return _BOUNDED_GENERIC if fit > POSSIBLE else fit

    def _fit_of_parts(self, best: int, given: tuple[Value, ...], wanted: tuple[Value, ...], depth: int) -> int:
        return _with_parts(best, [self.fit_of(a, b, depth + 1) for a, b in zip(given, wanted, strict=False)])

    def _fit_of_nominal(self, given: Value, wanted: Value, depth: int) -> int:
        line, name = self.rules.members.line(given), type_name(wanted)
        for distance, ancestor in enumerate(line):
            best = EXACT - min(2 * distance, 12)
            if isinstance(ancestor, Instance) and isinstance(wanted, Instance) and isinstance(given, Instance):
                if ancestor.definition is wanted.definition:
                    viewed = self.resolver.classes.view(given, wanted.definition)
                    arguments = viewed.arguments if viewed else ()
                    pairs = zip(map(self.as_equated, arguments), map(self.as_equated, wanted.arguments), strict=False)
                    # Only the standard collections and optionals convert along with what they hold.
                    if not wanted.definition.file.is_stub and any(_are_other_types(a, b) for a, b in pairs):
                        return MISFIT
                    return self._fit_of_parts(best, arguments, wanted.arguments, depth)
            elif type_name(ancestor) == name and isinstance(ancestor, External) == isinstance(wanted, External):
                return best
        if {name, type_name(given)} == {"CGFloat", "Double"}:  # the one conversion between numbers
            return _OTHER_LITERAL
        if name in _UNSTATED or (name in _CODING and isinstance(given, Instance) and given.definition.file.is_stub):
            return POSSIBLE + 1
        if isinstance(wanted, Instance) and wanted.definition.kind not in ("interface", "class"):
            return UNLIKELY if isinstance(given, External) and wanted.definition.file.is_stub else MISFIT  # an alias
        is_library_type = not isinstance(given, Instance) or given.definition.file.is_stub
        if isinstance(wanted, Instance) and not wanted.definition.file.is_stub:
            # An extension may make a library's type, or a base of it, conform to the project's protocol.
            is_partly_foreign = any(not isinstance(each, Instance) for each in line)
            return self._fit_by_extension(line, wanted) if is_partly_foreign and _is_protocol(wanted) else MISFIT
        if isinstance(given, Instance) and isinstance(wanted, Instance) and is_library_type and _is_protocol(wanted):
            return UNLIKELY  # the stubs name their own protocols wherever those apply
        if any(not isinstance(each, Instance) for each in line[1:]) or isinstance(given, External):
            return POSSIBLE - 5
        return UNLIKELY if is_library_type and isinstance(wanted, External) else MISFIT

    def _fit_by_extension(self, line: list[Value], protocol: Instance) -> int:
        conformers = self.rules.members.library_conformers(protocol.definition)
        if any(isinstance(each, External) and each.name in conformers for each in line):
            return EXACT - 4
        return UNLIKELY if conformers or UNKNOWN in line else MISFIT

    def _fit_of_function(self, given: Value, wanted: Value, depth: int) -> int:
        calls = self.resolver.calls
        signature = calls.signature(wanted)
        if not isinstance(given, Function) or signature is None:
            is_key_path = signature is not None and calls.signature(given) is not None
            return POSSIBLE if is_key_path or isinstance(given, External) or isinstance(wanted, External) else MISFIT
        return max(self._fit_of_signature(d, given, signature, wanted, depth) for d in given.definitions)

    def _fit_of_signature(
        self, offered: Definition, given: Function, needed: Function, wanted: Value, depth: int
    ) -> int:
        calls, count = self.resolver.calls, len(needed.definitions[0].parameters)
        is_key_path = [each[PARAMETER_NAME] for each in offered.parameters] == [forms.KEY_PATH_ROOT]
        if is_key_path != (not isinstance(wanted, Function)):
            return _OTHER_LITERAL if is_key_path and count == 1 else MISFIT
        if len(offered.parameters) != count:
            takes_tuple = count == 1 and len(offered.parameters) > 1
            if takes_tuple and not self._is_described(first := calls.parameter_of(needed, 0)):
                return UNLIKELY if type_name(first) else POSSIBLE
            is_spread = takes_tuple and isinstance(first, Tuple)
            return _OTHER_LITERAL if is_spread else UNLIKELY if len(offered.parameters) == 1 < count else MISFIT
        own = Function((offered,), given.receiver, given.solution)
        typed = [i for i, (_, declared, _, _) in enumerate(offered.parameters) if declared is not None]
        fits = [self.fit_of(calls.parameter_of(needed, i), calls.parameter_of(own, i), depth + 1) for i in typed]
        if offered.type is not None:
            fits.append(self.fit_of(calls.plain_result(own), calls.plain_result(needed), depth + 1))
        elif not offered.name and not is_key_path:
            fit = _with_parts(EXACT, fits)
            return fit - self._cost_of_body(offered, calls.plain_result(needed), depth) if fit > POSSIBLE else fit
        return _with_parts(EXACT, fits)

    def _cost_of_body(self, closure: Definition, wanted: Value, depth: int) -> int:
        """What speaks against a closure giving a type. The value of one with parameters depends on the choice."""
        wants_nothing = wanted == Tuple(self.family, ())
        if isinstance(wanted, TypeVariable):
            return 1
        if closure.value is None or closure.value == x.NOTHING:
            return 0 if wants_nothing else 2
        if closure.parameters:
            return 1
        given = self.resolver.evaluate(closure.value, closure.file)
        if wants_nothing:
            return 2 if self._is_described(given) and given != wanted else 0
        return 0 if given is UNKNOWN or self.fit_of(given, wanted, depth + 1) > UNLIKELY else 3


def _are_other_types(first: Value, second: Value) -> bool:
    if isinstance(first, Instance) and isinstance(second, Instance):
        return first.definition is not second.definition and not (first.is_self or second.is_self)
    return False


def _is_protocol(value: Value) -> bool:
    return isinstance(value, Instance) and value.definition.kind == "interface"


def _as_optional(fit: int) -> int:
    return max(fit - _TO_OPTIONAL, POSSIBLE + 1) if fit > POSSIBLE else fit


def _with_parts(best: int, fits: list[int]) -> int:
    """How well a generic type, a tuple or a function fits, given how well each of its parts does."""
    worst = min(fits, default=EXACT)
    return worst if worst <= UNLIKELY else best - (EXACT - worst + 4) // 5
