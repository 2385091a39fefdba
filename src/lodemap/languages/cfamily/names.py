"""The words that lowering and rules agree on."""

from typing import Final

from lodemap.syntax.facts import Definition
from lodemap.syntax.fields import CONSTANT

# SPECIAL expressions
POINTER: Final = "*"  # the type of a pointer to, or an array of, its operand
ADDRESS: Final = "address"
POINTEE: Final = "pointee"
ARROW: Final = "arrow"  # the object whose member follows `->`
ELEMENT: Final = "element"  # what a range-based `for` gives
PART: Final = "part"  # what a structured binding gives at a position
OPERATION: Final = "operation"  # the result of a call that is an operator, overloaded or not
GLOBAL: Final = "global"  # the namespace before a leading `::`

CONST: Final = "const"  # after the type of an INSTANCE expression: the value, or what it points to, is `const`
C_STRING: Final = "char*"
USING: Final = "using"  # the kind of the hidden definition that `using a::b;` adds to a namespace
OPENED_BY_MACRO: Final = "namespace "  # + name: a hidden definition that marks a namespace as opened by a macro
COMPARISONS: Final = frozenset("== != < > <= >= && || and or not_eq".split())
# Store keys, which join a macro in a header to the functions that it heads elsewhere.
NAMES_A_FUNCTION: Final = "!names:"  # + a macro that expands to the head of the function named in its call
HEADED_BY_MACRO: Final = "!headed:"  # + that name


def heading_macro(function: Definition) -> str:
    """The macro that stands for a function's head, which the lowering keeps as its decorator."""
    name: str = function.decorators[0][CONSTANT]
    return name
