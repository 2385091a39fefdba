"""The names that Swift's lowering and its rules agree on."""

from typing import Final

from lodemap.syntax.expressions import CONTAINER, DEFINED, LITERAL, SPECIAL, Expr
from lodemap.syntax.facts import CLASS_KINDS, STATIC, Definition
from lodemap.syntax.fields import OP

# The forms of SPECIAL expressions, each with its operands.
METATYPE: Final = "metatype"  # a type: the value of `T.Type`
LABELLED_TYPES: Final = "labelled types"  # a tuple type, and a LITERAL for each of its labels
LABELLED_VALUES: Final = "labelled values"  # the same for a tuple of values
UNWRAPPED: Final = "unwrapped"  # a value: what it holds if it is optional, and else the value itself
IN_OUT: Final = "inout"  # a value: the same, passed with `&`
OPTIONAL: Final = "optional"  # a value: the same, made optional
FIRST_KNOWN: Final = "first known"  # values that all have one type, such as the branches of an `if`
EXPECTED: Final = "expected"  # a placeholder or a closure: the type that the code around it expects
IMPLIED_TYPE: Final = "implied type"  # a placeholder: the unwritten receiver of `.member`
CLOSURE_PARAMETER: Final = "closure parameter"  # a PARAMETER of a closure, which may be an item of a tuple
CLOSURE_RESULT: Final = "closure result"  # a closure: what it is expected to return
ELEMENT: Final = "element"  # a sequence: one of its elements
LITERAL_ITEM: Final = (
    "literal item"  # a collection and a position: what its literal holds there (0 keys, 1 values, -1 items)
)
PAYLOAD: Final = "payload"  # an enum's case, a position and a count: the value that a pattern finds there
PROJECTED: Final = "projected"  # the name of a wrapped property: `$name`
WRAPPER: Final = "wrapper"  # the same: `_name`
WITH_LABELS: Final = "with labels"  # a name, and a LITERAL for each label: the function that `name(label:)` means
MEMBERWISE: Final = "memberwise"  # a call: the struct whose fields it fills, if it uses the supplied initialiser

# A placeholder is a hidden definition that stands for an expression whose type comes from the code around it. As a
# closure does, it gets its `context` once that code is lowered. Its name is one of these.
IMPLIED_MEMBER: Final = "."  # + the member's name
ARRAY_LITERAL: Final = "[]"
DICTIONARY_LITERAL: Final = "[:]"
CALL_RESULT: Final = "->"  # it stands at the name of a call whose result has a declared type

INITIALISER: Final = "init"
SUBSCRIPT: Final = "subscript"
OPERATOR: Final = "operator"  # + the symbol
KEY_PATH_ROOT: Final = "\\"  # the only parameter of the closure that a key path is lowered as
STANDARD_OPERATORS: Final = frozenset(
    "== != === !== < <= > >= ~= + - * / % & | ^ ~ << >> &+ &- &* += -= *= /= %= &= |= ^= <<= >>=".split()
)
SELF_NAME: Final = "Self"
LAST_CHOICE: Final = "_disfavoredOverload"  # the decorator of an overload that is disfavoured or unavailable

# Postings of a file, each with the names of modules.
TESTABLE_IMPORTS: Final = "swift:testable"
EXPORTED_IMPORTS: Final = "swift:exported"


def special(form: str, *operands: Expr) -> Expr:
    return (SPECIAL, form, operands)


def is_in_static_member(scope: Definition) -> bool:
    for each in scope.outwards():
        if each.flags & STATIC or each.kind in CLASS_KINDS:
            return each.kind not in CLASS_KINDS
    return False


def is_operator(name: str) -> bool:
    return name.startswith(OPERATOR) and not name.isidentifier()


def is_type_name(name: str) -> bool:
    return name.lstrip("_")[:1].isupper()


def is_literal(expr: Expr) -> bool:
    """Whether it takes its type from the code around it, if that says one."""
    return expr[OP] in (LITERAL, CONTAINER, DEFINED)
