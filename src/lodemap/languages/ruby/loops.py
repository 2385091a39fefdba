"""Reads the names that a loop declares, as in `%w[draft live].each { |state| define_method("#{state}?") }`."""

from typing import Final

from tree_sitter import Node

from lodemap.languages.ruby.symbols import Symbol, symbol_of, text_of
from lodemap.syntax.lowering import parts_of

_LOOPS: Final = ("each", "each_with_index")
_BLOCKS: Final = ("block", "do_block")
_LISTS: Final = ("string_array", "symbol_array", "array")
_BODIES: Final = ("method", "singleton_method", "class", "module")


def names_given(source: bytes, arguments: list[Node]) -> list[Symbol]:
    return [name for argument in arguments for name in _names_in(source, argument)]


def _names_in(source: bytes, argument: Node) -> list[Symbol]:
    """One name if it is written out, else one for each turn of the loop. Those lie at the loop's variable."""
    if written := symbol_of(source, argument):
        return [written]
    before, variable, after = _around_variable(source, argument)
    if variable is None:
        return []
    return [Symbol(before + word + after, variable.start_byte) for word in _words_of(source, variable)]


def _around_variable(source: bytes, argument: Node) -> tuple[str, Node | None, str]:
    if argument.type == "identifier":
        return "", argument, ""
    parts = argument.named_children if argument.type in ("string", "delimited_symbol") else []
    holes = [part for part in parts if part.type != "string_content"]
    if len(holes) != 1 or [inner.type for inner in holes[0].named_children] != ["identifier"]:
        return "", None, ""
    texts, position = [text_of(source, part) for part in parts], parts.index(holes[0])
    return "".join(texts[:position]), holes[0].named_children[0], "".join(texts[position + 1 :])


def _words_of(source: bytes, variable: Node) -> list[str]:
    name, around = text_of(source, variable), variable.parent
    while around is not None and around.type not in _BODIES:
        listed = around.child_by_field_name("parameters") if around.type in _BLOCKS else None
        parameters = [text_of(source, parameter) for parameter in parts_of(listed)]
        if name in parameters and (loop := around.parent) is not None:
            is_item = parameters[0] == name and _method_of(source, loop) in _LOOPS
            is_item = is_item and not _assigned(source, name, around.child_by_field_name("body"))
            return _words_in(source, loop.child_by_field_name("receiver"), loop) if is_item else []
        around = around.parent
    return []


def _words_in(source: bytes, listed: Node | None, loop: Node) -> list[str]:
    """The list is written at the loop, or given to a constant beside it."""
    if listed is not None and listed.type == "constant":
        listed = _assigned(source, text_of(source, listed), loop.parent)
    if listed is not None and _method_of(source, listed) == "freeze":
        listed = listed.child_by_field_name("receiver")
    if listed is None or listed.type not in _LISTS:
        return []
    return [symbol.name for item in parts_of(listed) if (symbol := symbol_of(source, item))]


def _assigned(source: bytes, name: str, body: Node | None) -> Node | None:
    assignments = (statement for statement in parts_of(body) if statement.type == "assignment")
    return next((each.children[-1] for each in assignments if text_of(source, each.children[0]) == name), None)


def _method_of(source: bytes, node: Node) -> str:
    method = node.child_by_field_name("method")
    return "" if method is None else text_of(source, method)
