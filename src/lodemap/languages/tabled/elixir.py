from tree_sitter import Node

from lodemap.languages.tabled.lowering import Tabled
from lodemap.syntax.facts import PRIVATE

_HEAD = """[(identifier) @name (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")]"""
_PARAMETERS = '[(call (arguments) @pattern) (binary_operator left: (call (arguments) @pattern) operator: "when")]'
_FUNCTIONS = '"def" "defp" "defdelegate" "defguard" "defguardp"'
_MACROS = '"defmacro" "defmacrop"'


def _form(words: str, inside: str) -> str:
    return f"(call target: (identifier) @_word {inside} (#any-of? @_word {words}))"


class Elixir(Tabled):
    is_global = True
    has_clauses = True
    modifiers = dict.fromkeys((b"defp", b"defmacrop", b"defguardp"), PRIVATE)
    query = f"""
        {_form('"defmodule" "defprotocol"', "(arguments . (alias) @name) (do_block) @body")} @module
        {_form('"defimpl"', "(arguments . (alias) @name @path) (do_block) @body")} @namespace
        {_form(_FUNCTIONS, f"(arguments . {_HEAD}) (do_block)? @body")} @function
        {_form(_MACROS, f"(arguments . {_HEAD}) (do_block)? @body")} @macro

        {_form(f"{_FUNCTIONS} {_MACROS}", f"(arguments . {_PARAMETERS})")}
        (binary_operator left: (_) @pattern operator: ["=" "<-"])
        (stab_clause left: (arguments) @pattern)
        [(stab_clause) (do_block)] @block

        {_form('"alias"', "(arguments . (alias) @value (keywords (pair value: (alias) @name)))")} @alias
        {_form('"alias"', "(arguments . [(alias) @name @path (dot (tuple (alias) @name @path))] .)")} @alias
        {_form('"import"', "(arguments . (alias) @open)")}
        (unary_operator operator: "@" operand: (call target: (identifier) @label))
        ((unary_operator operator: "@" operand: (call target: (identifier) @_word)) @ignore
            (#any-of? @_word "spec" "type" "typep" "opaque" "callback" "macrocallback" "doc" "moduledoc"))
        (unary_operator operator: "@" operand: (identifier) @label)
        (call target: [(identifier) @call (dot right: (identifier) @call)] (arguments))
        (call target: (dot left: (alias) right: (identifier) @call))
        (binary_operator operator: "|>" right: (identifier) @call)
        (dot right: (identifier) @member)
        (alias) @type_name
        (dot left: (atom) @type_name)
        (identifier) @read
    """

    def spelling(self, node: Node) -> str:
        """In `Shop.{Cart, Item}` each name goes on from the one before the braces."""
        group = node.parent if node.type == "alias" else None
        if group and group.type == "tuple" and group.parent and group.parent.type == "dot":
            return f"{self.text(group.parent.children[0])}.{self.text(node)}"
        return self.text(node)
