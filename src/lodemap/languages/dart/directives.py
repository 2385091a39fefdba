"""Lowers `import`, `export`, `part` and `part of`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.languages.dart.forms import DIRECTIVES, EXPORTS, HAS_PART, HAS_PART_KEY, IMPORTS, IS_PART_OF
from lodemap.syntax.expressions import SPECIAL, UNKNOWN, Expr
from lodemap.syntax.lowering import child_of, parts_of

if TYPE_CHECKING:
    from lodemap.languages.dart.syntax import Dart


def on_import_specification(walk: Dart, node: Node) -> Expr:
    _add_directive(walk, node, IMPORTS)
    return UNKNOWN


def on_library_export(walk: Dart, node: Node) -> Expr:
    _add_directive(walk, node, EXPORTS)
    return UNKNOWN


def on_part_directive(walk: Dart, node: Node) -> Expr:
    for uri in _add_directive(walk, node, HAS_PART):
        walk.facts.postings[HAS_PART_KEY + uri.rpartition("/")[2]] = []
    return UNKNOWN


def on_part_of_directive(walk: Dart, node: Node) -> Expr:
    _add_directive(walk, node, IS_PART_OF)
    return UNKNOWN


def _add_directive(walk: Dart, node: Node, form: str) -> list[str]:
    """Gives its URIs: the default one, and then any that a condition may choose instead."""
    written = {walk.text(uri).removeprefix("r").strip("'\""): uri.start_byte + 1 for uri in _uris_in(node)}
    uris = list(written)
    if form != IS_PART_OF:  # as an import, it would make a cycle of every library that has parts
        for uri, at in written.items():
            walk.imported(uri, "", at)
    shown: list[str] | None = None
    hidden: list[str] = []
    for combinator in (part for part in parts_of(node) if part.type == "combinator" and uris):
        names = [walk.text(name) for name in parts_of(combinator)]
        for name, place in zip(names, parts_of(combinator), strict=True):
            walk.imported(uris[0], name, place.start_byte)
        if combinator.children[0].type == "hide":
            hidden += names
        else:
            shown = [name for name in names if shown is None or name in shown]
    prefix = child_of(node, "identifier")
    operands = (
        tuple(uris),
        walk.text(prefix) if prefix else "",
        None if shown is None else tuple(shown),
        tuple(hidden),
    )
    walk.wildcard((SPECIAL, form, operands), walk.definitions[DIRECTIVES])
    return uris


def _uris_in(node: Node) -> Iterator[Node]:
    for part in parts_of(node):
        if part.type == "uri":
            yield part
        elif part.type in ("configurable_uri", "configuration_uri"):
            yield from _uris_in(part)
