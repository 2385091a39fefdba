"""The language-neutral expressions that bindings, returns, types and sites share.

An expression is a plain tuple whose first item is one of the operations below: a project has millions of them, and
tuples are the cheapest thing to build, store and load. `at` is a byte offset, and `scope` or `index` is the position of
a definition in its file. A type is an expression too; `INSTANCE` turns it into a value of that type.
"""

import sys
from typing import Any, Final

Expr = tuple[Any, ...]

# The first five name something. They all start with (operation, name, at), so any of them can be a site.
NAME: Final = 0  # (NAME, name, at, scope)
MEMBER: Final = 1  # (MEMBER, name, at, receiver)
TYPE_NAME: Final = 2  # (TYPE_NAME, name, at, scope): looked up among types and namespaces only
TYPE_MEMBER: Final = 3  # (TYPE_MEMBER, name, at, qualifier)
IMPORT: Final = 4  # (IMPORT, name, at, module as written, scope): the name "" is the module itself
# A type's name may be followed by the keys to look it up under, in turn, where those differ from how it is spelt.

CALL: Final = 5  # (CALL, callee, arguments)
NEW: Final = 6  # (NEW, type, arguments)
LITERAL: Final = 7  # (LITERAL, name of a built-in type, the value of a short string or an integer, else None)
SELF: Final = 8  # (SELF, scope)
SELF_TYPE: Final = 9  # (SELF_TYPE, scope): `Self`, `static`, `cls`
SUPER: Final = 10  # (SUPER, scope)
DEFINED: Final = 11  # (DEFINED, index): a lambda, function type, object literal or any other definition
PARAMETER: Final = 12  # (PARAMETER, index of the function, position)
INSTANCE: Final = 13  # (INSTANCE, type): a declaration, a cast
TYPE_OF: Final = 14  # (TYPE_OF, value): the type whose instance is that value
GENERIC: Final = 15  # (GENERIC, type or function, type arguments)
BUILTIN: Final = 16  # (BUILTIN, name of a built-in type), whatever that name means in the scope
CONTAINER: Final = 17  # (CONTAINER, name of a built-in type, a value for each type argument): `[a]`, `{k: v}`
TUPLE: Final = 18  # (TUPLE, items): of values or of types
INDEX: Final = 19  # (INDEX, operand, key)
PROTOCOL: Final = 20  # (PROTOCOL, name in `Rules.protocols`, operand): element of, await, enter, `?`, an operator
UNION: Final = 21  # (UNION, alternatives): of values or of types; an intersection's members are found the same way
NAMED: Final = 22  # (NAMED, name, value): an argument; the name "" marks a trailing block, for the last parameter
SPREAD: Final = 23  # (SPREAD, value): an argument; spreading a DEFINED function passes on all that it was given
ARGUMENT: Final = 24  # (ARGUMENT, call, position[, what its result is declared as]): what the callee expects there
SPECIAL: Final = 25  # (SPECIAL, name, operands): a form that only `Rules.special` understands
CLASS_OF: Final = 26  # (CLASS_OF, value): its class, as a value

UNKNOWN: Final[Expr] = (27,)
EXTERNAL: Final[Expr] = (28,)  # certainly not a project type, such as the result of a comparison
NOTHING: Final[Expr] = (29,)  # null, void, never: adds nothing to a union
ANY_ARGUMENTS: Final = ((SPREAD, UNKNOWN),)  # of a call whose arguments are out of sight

# (VARIABLE, name): a type variable without a bound. It needs no definition: all its uses are this very tuple.
VARIABLE: Final = 30

MAX_FRAMES: Final = 20_000  # of Python's stack; the walk takes two to four for each level of nesting


def allow_deep_expressions() -> None:
    """Walking and resolving ask for the same room, so a file's facts don't depend on which came first in a process."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), MAX_FRAMES))


def name_in(expr: Expr) -> Expr | None:
    """The part of a callee or type that names it, under any type arguments."""
    while expr[0] == GENERIC:
        expr = expr[1]
    return expr if expr[0] <= IMPORT else None


def keys_in(named: Expr) -> tuple[str, ...]:
    """What a NAME, MEMBER, TYPE_NAME or TYPE_MEMBER is looked up under."""
    return named[4:] or named[1:2]


def union(alternatives: list[Expr]) -> Expr:
    if len(alternatives) == 1:
        return alternatives[0]
    return (UNION, tuple(alternatives)) if alternatives else NOTHING
