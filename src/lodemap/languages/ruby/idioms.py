"""Ruby's own forms of expression: a class that a symbol stands for, and a record whose keywords name its members."""

import re
from typing import Final

from lodemap.syntax.expressions import SPECIAL, TYPE_MEMBER, TYPE_NAME, Expr

MODEL: Final = "model"  # a SPECIAL expression: an instance of the class that it names, if the project has one
RECORD = "record"

_WORD_START = re.compile(r"(?:^|_)(.)")


def model(name: str, at: int, scope: int) -> Expr:
    """An instance of the class that `line_item` or `Shop::LineItem` stands for."""
    first, *rest = _WORD_START.sub(lambda found: found[1].upper(), name.lstrip(":")).split("::")
    named: Expr = (TYPE_NAME, first, at, scope)
    for part in rest:
        named = (TYPE_MEMBER, part, at, named)
    return (SPECIAL, MODEL, (named,))


def record(value: Expr) -> Expr:
    """The value, if its class was made by `Struct.new` or `Data.define`, so that keywords name its members."""
    return (SPECIAL, RECORD, (value,))
