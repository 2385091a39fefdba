"""Finds the type arguments that the grammar takes for comparisons, as it often does in `read<Cart>(key)`."""

import re
from typing import Final

from tree_sitter import Node

_MOST_NESTING: Final = 5


def _brackets(depth: int) -> bytes:
    inner = rb"|" + _brackets(depth - 1) if depth else b""
    return rb"<(?:[\w$\s,.?(){}]++" + inner + rb")++>"


TYPE_ARGUMENTS: Final = _brackets(_MOST_NESTING)
# Dart itself reads `a<b>(c)` and `a<b>.c` as type arguments, whatever the names mean.
_OF_A_CALL: Final = re.compile(rb"(?<=[\w$])" + TYPE_ARGUMENTS + rb"(?=[(.])")


def misread_type_arguments(source: bytes, root: Node) -> dict[int, int]:
    """The end of each list, by its start."""
    misread = {}
    for found in _OF_A_CALL.finditer(source):
        bracket = root.descendant_for_byte_range(found.start(), found.start() + 1)
        holder = bracket.parent if bracket is not None and bracket.type == "<" else None
        if holder is not None and holder.type == "relational_operator":
            misread[found.start()] = found.end()
    return misread


def blanked(source: bytes, stretches: dict[int, int]) -> bytes:
    mended = bytearray(source)
    for start, end in stretches.items():
        mended[start:end] = b" " * (end - start)
    return bytes(mended)
