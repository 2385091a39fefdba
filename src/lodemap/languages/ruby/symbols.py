"""Reads the names that a call like `attr_reader :size` or `delegate :add, to: :cart` is given."""

from typing import Final, NamedTuple

from tree_sitter import Node

from lodemap.syntax.expressions import NOTHING
from lodemap.syntax.facts import KEYWORDS, VARIADIC
from lodemap.syntax.lowering import parts_of

ANY_RUBY_PARAMETERS: Final = (("", None, None, VARIADIC), ("", None, NOTHING, KEYWORDS))


class Symbol(NamedTuple):
    """A name that is written as a symbol or a plain string."""

    name: str
    at: int


def arguments_of(call: Node) -> list[Node]:
    return parts_of(call.child_by_field_name("arguments"))


def symbols_in(source: bytes, call: Node) -> list[Symbol]:
    """Those among a call's positional arguments."""
    return list(filter(None, [symbol_of(source, each) for each in arguments_of(call)]))


def options_in(source: bytes, call: Node) -> dict[str, Node]:
    pairs = [part for part in arguments_of(call) if part.type == "pair"]
    return {text_of(source, pair.children[0]).lstrip(":"): pair.children[-1] for pair in pairs}


def option(source: bytes, call: Node, name: str) -> Symbol | None:
    value = options_in(source, call).get(name)
    return value and symbol_of(source, value)


def symbol_of(source: bytes, node: Node) -> Symbol | None:
    if node.type == "simple_symbol":
        return Symbol(text_of(source, node)[1:], node.start_byte + 1)
    if node.type in ("string", "delimited_symbol", "bare_string", "bare_symbol") and node.named_child_count == 1:
        content = node.named_children[0]
        return Symbol(text_of(source, content), content.start_byte) if content.type == "string_content" else None
    return None


def text_of(source: bytes, node: Node) -> str:
    return source[node.start_byte : node.end_byte].decode(errors="replace")
