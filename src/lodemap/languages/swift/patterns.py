"""Lowers Swift's patterns. The grammar gives a pattern's parts side by side, and in a condition without a parent."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.languages.swift import forms
from lodemap.syntax.expressions import CLASS_OF, INDEX, INSTANCE, LITERAL, MEMBER, Expr

if TYPE_CHECKING:
    from lodemap.languages.swift.syntax import Swift


def match(walk: Swift, nodes: Sequence[Node], subject: Expr, start: int, binds: bool = False) -> None:
    """Binds the names in a pattern from `start` on. After `let` or `var`, it `binds` every bare name."""
    parts = [node for node in nodes if not node.is_extra and node.type != "case"]
    if parts and parts[0].type == "value_binding_pattern":
        binds = True
        del parts[0]
    if not parts:
        return
    kinds = [part.type for part in parts]
    if kinds[-1] == "?":
        match(walk, parts[:-1], forms.special(forms.UNWRAPPED, subject), start, binds)
    elif kinds[0] == "is":
        walk.lower_type(parts[-1])
    elif "as" in kinds:
        match(walk, parts[: kinds.index("as")], (INSTANCE, walk.lower_type(parts[-1])), start, binds)
    elif kinds[0] == "(":
        _match_tuple(walk, _items(parts), subject, start, binds)
    elif len(parts) > 1:
        _match_case(walk, parts, subject, start, binds)
    elif kinds[0] == "pattern":
        match(walk, parts[0].children, subject, start, binds)
    elif kinds[0] == "simple_identifier" and binds:
        walk.local(walk.word(parts[0])[0], subject, start)
    elif kinds[0] != "wildcard_pattern":
        walk.expect(walk.lower(parts[0]), subject)


def _items(parts: Sequence[Node]) -> list[Node]:
    return [part for part in parts if part.type == "pattern"]


def _match_tuple(walk: Swift, items: list[Node], subject: Expr, start: int, binds: bool) -> None:
    whole = forms.special(forms.UNWRAPPED, subject)
    for position, item in enumerate(items):
        held = subject if len(items) == 1 else (INDEX, whole, (LITERAL, "Int", position))
        match(walk, item.children, held, start, binds)


def _match_case(walk: Swift, parts: Sequence[Node], subject: Expr, start: int, binds: bool) -> None:
    """`.name(...)`, perhaps after the enum's type."""
    name = next((part for part in parts if part.type == "simple_identifier"), None)
    if name is None:
        return
    written = walk.lower_type(parts[0]) if parts[0].type == "user_type" else None
    holder = (CLASS_OF, subject) if written is None else forms.special(forms.METATYPE, written)
    case = walk.use((MEMBER, *walk.word(name), holder))
    items = _items(parts)
    for position, item in enumerate(items):
        held = forms.special(forms.PAYLOAD, case, (LITERAL, "Int", position), (LITERAL, "Int", len(items)))
        match(walk, item.children, held, start, binds)
