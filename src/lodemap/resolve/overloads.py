"""Matches arguments to parameters, and compares the parameters of functions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from lodemap.resolve.values import UNKNOWN, Function, Instance, Tuple, TypeVariable, Value, type_name
from lodemap.syntax.expressions import NAMED, SPREAD, Expr
from lodemap.syntax.facts import (
    CONST_THIS,
    EXTENSION,
    IN_ORDER,
    KEYWORD_ONLY,
    KEYWORDS,
    SELF_PARAMETER,
    STATIC,
    TAKES_BLOCK,
    VARIADIC,
    Definition,
    Parameter,
)
from lodemap.syntax.fields import LABEL, OP, PARAMETER_DEFAULT, PARAMETER_FLAGS, PARAMETER_NAME, PARAMETER_TYPE

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver

MAX_OVERLOADS: Final = 300  # among more that fit a call's shape, only an exact match of types is chosen

Pairing = list[tuple[int, int]]  # the position of each argument, with that of its parameter


def pair_arguments(
    function: Definition, arguments: tuple[Expr, ...], through_class: bool, forwarded: bool = False
) -> tuple[Pairing, bool]:
    """Which parameter takes which argument, and whether the arguments are neither too many nor too few."""
    parameters = function.parameters
    if parameters and parameters[0][PARAMETER_FLAGS] & IN_ORDER:
        return _pair_in_order(parameters, arguments)
    pairs: Pairing = []
    position, complete, spread = 0, True, False
    takes_receiver = function.flags & SELF_PARAMETER or (
        forwarded and function.kind == "method" and not function.flags & STATIC
    )
    for index in range(1 if through_class and takes_receiver else 0, len(arguments)):
        argument = arguments[index]
        if argument[OP] == NAMED:
            taker = next(
                (
                    i
                    for i, p in enumerate(parameters)
                    if p[PARAMETER_NAME] == argument[LABEL] or p[PARAMETER_FLAGS] & KEYWORDS
                ),
                None,
            )
            if index == len(arguments) - 1 and argument[LABEL] == "" and parameters:  # a block after the parentheses
                taker = len(parameters) - 1
            elif taker == position and not parameters[position][PARAMETER_FLAGS]:
                # A named argument in its own position, so positional ones may follow.
                position += 1
        elif argument[OP] == SPREAD:
            spread = True
            continue
        else:
            has_room = position < len(parameters) and not parameters[position][PARAMETER_FLAGS] & (
                KEYWORDS | KEYWORD_ONLY
            )
            taker = position if has_room else None
            position += has_room and not parameters[position][PARAMETER_FLAGS] & VARIADIC
        if taker is None:
            complete = False
        else:
            pairs.append((index, taker))
    if complete and not spread and position < len(parameters):
        given = {taker for _, taker in pairs}
        complete = all(i in given or not _is_required(p) for i, p in enumerate(parameters))
    return pairs, complete


def _pair_in_order(parameters: tuple[Parameter, ...], arguments: tuple[Expr, ...]) -> tuple[Pairing, bool]:
    """Each argument goes to the next parameter that has its label."""
    pairs: Pairing = []
    position = 0
    for index, argument in enumerate(arguments):
        label = argument[LABEL] if argument[OP] == NAMED else None
        taker: int | None
        if label == "":
            taker = _block_taker(parameters, position, {each[LABEL] for each in arguments[index + 1 :]})
        elif label is None and position and parameters[position - 1][PARAMETER_FLAGS] & VARIADIC:
            taker = position - 1
        else:
            rest = range(position, len(parameters))
            taker = next((i for i in rest if parameters[i][PARAMETER_NAME] == (label or "")), None)
        if taker is not None:
            pairs.append((index, taker))
            position = taker + 1
    taken = {taker for _, taker in pairs}
    lacks_none = all(i in taken or not _is_required(parameter) for i, parameter in enumerate(parameters))
    return pairs, lacks_none and len(pairs) == len(arguments)


def _block_taker(parameters: tuple[Parameter, ...], position: int, later_labels: set[str]) -> int | None:
    """The first parameter that still needs an argument, else the first that takes a function, else the last."""
    rest = []
    for i in range(position, len(parameters)):
        if parameters[i][PARAMETER_NAME] in later_labels:
            break
        rest.append(i)
    takers = [i for i in rest if _is_required(parameters[i])]
    takers = takers or [i for i in rest if parameters[i][PARAMETER_FLAGS] & TAKES_BLOCK] or rest[-1:]
    return takers[0] if takers else None


def _is_required(parameter: Parameter) -> bool:
    return parameter[PARAMETER_DEFAULT] is None and not parameter[PARAMETER_FLAGS] & (VARIADIC | KEYWORDS)


def labels_of(function: Definition) -> list[str]:
    """The labels that are a part of a function's name. Most languages have none."""
    return [name for name, _, _, flags in function.parameters if flags & IN_ORDER]


def takes_arguments(function: Definition, arguments: tuple[Expr, ...]) -> bool:
    """Whether a function takes this many arguments with these labels, whatever their types."""
    _, is_complete = pair_arguments(function, arguments, False)
    return is_complete


def argument_pairs(function: Definition, arguments: tuple[Expr, ...], through_class: bool = False) -> Pairing:
    pairs, _ = pair_arguments(function, arguments, through_class)
    return pairs


def shape_of(arguments: tuple[Expr, ...]) -> tuple[str | bool, ...]:
    """All that `pair_arguments` looks at: each argument's label, or else whether it is spread."""
    return tuple([each[LABEL] if each[OP] == NAMED else each[OP] == SPREAD for each in arguments])


class Overloads:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver

    def parameter_type(self, function: Definition, position: int) -> Value:
        declared = function.parameters[position][PARAMETER_TYPE]
        return UNKNOWN if declared is None else self.resolver.types.instance(declared, function.file)

    def same_parameters(self, first: Definition, second: Definition) -> bool:
        """Whether one could be the other's prototype or override."""
        return not (first.flags ^ second.flags) & CONST_THIS and self.same_parameter_types(first, second)

    def same_parameter_types(self, first: Definition, second: Definition) -> bool:
        if len(first.parameters) != len(second.parameters) or labels_of(first) != labels_of(second):
            return False
        if first.flags & second.flags & EXTENSION:
            self_in = self.resolver.types.self_in
            if type_name(self_in(first)) != type_name(self_in(second)):
                return False
        positions = range(len(first.parameters))
        return all(are_alike(self.parameter_type(first, i), self.parameter_type(second, i)) for i in positions)

    def same_signature(self, first: Definition, second: Definition) -> bool:
        returned = self.resolver.calls.returned
        declared = first.type is not None, second.type is not None
        same_result = declared == (False, False) or (all(declared) and are_alike(returned(first), returned(second)))
        return same_result and self.same_parameters(first, second)


def are_alike(first: Value, second: Value) -> bool:
    if isinstance(first, Instance) and isinstance(second, Instance):
        one, other = first.definition, second.definition
        if not (one.name or other.name):  # written out where they are used, as Go's `interface{}` is
            return one.kind == other.kind and set(one.names or ()) == set(other.names or ())
        if any(each.is_self and each.definition.kind == "interface" for each in (first, second)):
            return True  # an interface's self type stands for whichever class implements it
        pairs = zip(first.arguments, second.arguments, strict=False)
        return one is other and all(are_alike(a, b) for a, b in pairs)
    if isinstance(first, Tuple) and isinstance(second, Tuple):
        return len(first.items) == len(second.items) and all(map(are_alike, first.items, second.items))
    if isinstance(first, Function) and isinstance(second, Function):
        return len(first.definitions[0].parameters) == len(second.definitions[0].parameters)
    return first == second or isinstance(first, TypeVariable) or isinstance(second, TypeVariable)
