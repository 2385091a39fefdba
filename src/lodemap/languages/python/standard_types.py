"""The members of Python's own types, read from those of the running interpreter."""

import builtins
import collections.abc
import enum
from collections import namedtuple
from collections.abc import Sequence
from typing import Final

from lodemap.syntax.facts import FUNCTION_KINDS, Definition

_RECORDS: Final = ("NamedTuple", "TypedDict")  # their heirs declare all the fields
_TYPES: Final = {**vars(builtins), **vars(collections.abc), **vars(enum), "NamedTuple": namedtuple("NamedTuple", ())}


def all_lack(type_names: Sequence[str | None], member: Definition) -> bool:
    if member.kind == "field":
        return all(name in _RECORDS for name in type_names)
    if member.kind not in FUNCTION_KINDS or member.name.startswith("__"):
        return False
    types = (_TYPES.get(name or "") for name in type_names)
    return all(isinstance(each, type) and not any(member.name in vars(base) for base in each.__mro__) for each in types)
