"""Which members a class can't have from its bases, where those are well known. Their stubs list only some."""

from __future__ import annotations

import builtins
import collections.abc
import enum
from collections import namedtuple
from typing import Final

from lodemap.catalogue import conventions_of
from lodemap.frameworks.python.django.settings import SETTINGS_CLASS, may_have_default
from lodemap.frameworks.python.pydantic import MODEL_CLASSES, may_be_own_method
from lodemap.resolve.values import Instance, Value, type_name
from lodemap.syntax.facts import FUNCTION_KINDS, Definition

_RECORDS: Final = (*MODEL_CLASSES, "NamedTuple", "TypedDict")  # their heirs declare all the fields
_PYTHON_TYPES: Final = {
    **vars(builtins),
    **vars(collections.abc),
    **vars(enum),
    "NamedTuple": namedtuple("NamedTuple", ()),
}


def cannot_supply(ancestors: list[Value], member: Definition) -> bool:
    """`ancestors` starts with the class, and none of those in the project has the member."""
    outside = [each for each in ancestors if not isinstance(each, Instance) or each.definition.file.is_stub]
    if conventions_of(member.file.path).interfaces_are_implicit:  # `type Size int` takes no methods from `int`
        return not outside and len(ancestors) == 1 and member.kind in FUNCTION_KINDS
    if type_name(ancestors[0]) == SETTINGS_CLASS:
        return not may_have_default(member.name)
    if member.kind == "field" and outside and all(type_name(each) in _RECORDS for each in outside):
        return member.file.language == "python" and not member.name.startswith("model_")
    if member.file.language != "python" or member.kind not in FUNCTION_KINDS or member.name.startswith("__"):
        return False
    if outside and all(type_name(each) in MODEL_CLASSES for each in outside):
        return not may_be_own_method(member.name)
    types = [_PYTHON_TYPES.get(type_name(each) or "") for each in outside]
    return bool(types) and all(
        isinstance(each, type) and not any(member.name in vars(base) for base in each.__mro__) for each in types
    )
