"""Reads YAML, JSON and properties files as lists of keys, each with its place."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Final, NamedTuple

from tree_sitter import Language, Node, Parser

from lodemap.syntax.builder import Builder
from lodemap.syntax.lowering import load_grammar, parts_of

ITEM: Final = ""  # stands in a path for an item of a list

_PAIRS: Final = ("block_mapping_pair", "flow_pair", "pair")
_LISTS: Final = ("block_sequence", "flow_sequence", "array")
_SCALARS: Final = ("plain_scalar", "double_quote_scalar", "single_quote_scalar", "string", "number", "true", "false")
_WRAPPERS: Final = ("flow_node", "block_node", "block_sequence_item")
_DEEPEST: Final = 40  # levels of keys that are read
# The actions of a Helm chart and the tags of ERB: a line that has nothing else, or one inside a value.
_TEMPLATE_CODE: Final = re.compile(
    rb"(?m)(^[ \t]*(?:\{\{.*\}\}|<%.*%>)[ \t]*\r?$)|\{\{[^\n{}]*\}\}|<%(?:[^\n%]|(?<!<)%(?!>))*+%>"
)
_LONE_DASH: Final = re.compile(rb": -(?= *[,}])")  # as in `{ slug: - }`, which is no YAML, though Symfony reads it
_TRAILING_COMMA: Final = re.compile(rb",(?=\s*[}\]])")
_PROPERTY: Final = re.compile(rb"(?m)^[ \t]*([^\s#!=:][^\s=:]*)[ \t]*[=:]?[ \t]*((?:.*\\\r?\n)*[^\r\n]*)")


class Entry(NamedTuple):
    path: tuple[str, ...]
    at: int  # of its key, or else of the item
    end: int
    value: str | None  # None for a list or a mapping
    value_at: int


def yaml_entries(builder: Builder) -> Iterator[Entry]:
    source = _TEMPLATE_CODE.sub(lambda found: (b" " if found[1] else b"x") * len(found[0]), builder.source)
    return _parsed(builder, _LONE_DASH.sub(b": x", source), "tree_sitter_yaml")


def json_entries(builder: Builder) -> Iterator[Entry]:
    return _parsed(builder, _TRAILING_COMMA.sub(b" ", builder.source), "tree_sitter_json")


def property_entries(builder: Builder) -> Iterator[Entry]:
    for found in _PROPERTY.finditer(builder.source):
        key, value = (part.decode(errors="replace") for part in found.groups())
        yield Entry((key,), found.start(1), found.end(), value, found.start(2))


@cache
def _grammar(module: str) -> Language:
    return load_grammar(module)


def _parsed(builder: Builder, source: bytes, grammar: str) -> Iterator[Entry]:
    root = Parser(_grammar(grammar)).parse(source).root_node
    if root.has_error:
        builder.facts.problem = "has syntax that the grammar could not read"
    return _entries(builder, root, ())


def _entries(builder: Builder, node: Node, path: tuple[str, ...]) -> Iterator[Entry]:
    if len(path) > _DEEPEST:
        builder.facts.problem = f"keys that are nested more than {_DEEPEST} deep were not read"
        return
    for child in parts_of(node):
        if child.type in _PAIRS:
            key, at = _scalar(builder, child.child_by_field_name("key"))
            value = child.child_by_field_name("value")
        elif node.type in _LISTS:
            key, at, value = ITEM, child.start_byte, child
        else:
            yield from _entries(builder, child, path)
            continue
        if key is not None:
            text, text_at = _scalar(builder, value)
            yield Entry((*path, key), at, child.end_byte, "" if value is None else text, text_at)
            if value is not None and text is None:
                yield from _entries(builder, value, (*path, key))


def _scalar(builder: Builder, node: Node | None) -> tuple[str | None, int]:
    """Its text without quotes, and where that starts."""
    while node is not None and node.type in _WRAPPERS:
        node = parts_of(node)[-1] if parts_of(node) else None
    if node is None or node.type not in (*_SCALARS, "block_scalar"):
        return None, -1
    quotes = builder.source[node.start_byte : node.start_byte + 1] in (b'"', b"'")
    start, end = node.start_byte + quotes, node.end_byte - quotes
    return builder.source[start:end].decode(errors="replace"), start
