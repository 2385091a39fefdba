"""Lowers expressions, JSX included."""

from __future__ import annotations

from tree_sitter import Node

from lodemap.languages.ecmascript.assignments import is_member_of, prototype_of
from lodemap.languages.ecmascript.conditions import Conditions
from lodemap.languages.ecmascript.names import WHOLE_MODULE
from lodemap.syntax.expressions import (
    CALL,
    CLASS_OF,
    CONTAINER,
    DEFINED,
    EXTERNAL,
    GENERIC,
    IMPORT,
    INDEX,
    LITERAL,
    MEMBER,
    NAME,
    NEW,
    NOTHING,
    PROTOCOL,
    SELF,
    SELF_TYPE,
    SPECIAL,
    SPREAD,
    SUPER,
    TUPLE,
    TYPE_OF,
    UNKNOWN,
    Expr,
    union,
)
from lodemap.syntax.facts import GENERATOR

_KEPT_ITEMS = 8  # of an array literal
_NUMBER = (LITERAL, "number", None)
_SMALL_NUMBERS = {b"%d" % number: (LITERAL, "number", number) for number in range(256)}
_TEXT = (LITERAL, "string", None)
_INHERITING = frozenset({"inherits", "assign", "setPrototypeOf", "extend"})
_FILLING = {"push": "Array", "unshift": "Array", "add": "Set", "set": "Map"}
_TELLING = frozenset({*_INHERITING, *_FILLING, "call", "apply"})
_PREFIXED = frozenset({"await_expression", "unary_expression", "binary_expression"})
_LONGEST_CHAIN = 60
_AS_ONE_WORD = bytes.maketrans(b"._$", b"xxx")
_NOT_NAMES = frozenset({b"super", b"import", b"new", b""})
_UNUSUAL_MEMBERS = frozenset({"exports", "constructor"})
_LOADERS = frozenset({"require", "import"})


class Expressions(Conditions):
    comments = "comment html_comment hash_bang_line"
    ignored = "jsx_text jsx_closing_element html_character_reference statement_identifier meta_property"
    wrappers = "non_null_expression sequence_expression jsx_expression"
    plain = "jsx_element"
    nulls = "null undefined"
    supers = "super"
    literals = {"true false": "boolean", "regex": "RegExp"}

    def on_this(self, node: Node) -> Expr:
        return self.this

    def on_string(self, node: Node) -> Expr:
        return self.string("string", node.start_byte + 1, node.end_byte - 1)

    def on_template_string(self, node: Node) -> Expr:
        start, end = node.start_byte, node.end_byte
        if self.source.find(b"${", start, end) < 0:
            return self.string("string", start + 1, end - 1)
        self.lower_children(node)
        return _TEXT

    def on_number(self, node: Node) -> Expr:
        return _SMALL_NUMBERS.get(self.source[node.start_byte : node.end_byte], _NUMBER)

    def on_parenthesized_expression(self, node: Node) -> Expr:
        parts, start = node.children, node.start_byte
        value = self.table[parts[1].kind_id](parts[1]) if len(parts) == 3 else self.lower_last(node)
        return self.typed(value, self.documented_type(start)) if start in self.docs else value

    def on_unary_expression(self, node: Node) -> Expr:
        parts = node.children
        self.lower(parts[-1])
        return NOTHING if parts[0].type == "void" else EXTERNAL

    def on_member_expression(self, node: Node) -> Expr:
        at, end = node.start_byte, node.end_byte
        text = self.source[at:end] if end - at <= _LONGEST_CHAIN else b""
        first, *others = text.split(b".")
        # A plain `a.b.c` is read from its text, at a fraction of the cost of visiting its nodes.
        if text.translate(_AS_ONE_WORD).isalnum() and first not in _NOT_NAMES and not first[:1].isdigit():
            expr = self.this if first == b"this" else self.name_at(self.words[first], at)
            at += len(first) + 1
        else:
            parts = node.children
            expr, at = self.table[parts[0].kind_id](parts[0]), parts[-1].start_byte
            others = [self.source[at:end]]
        for spelt in others:
            name = self.words[spelt]
            if self.proved_members and expr[0] == MEMBER and expr[1] in self.proved_members:
                expr = self.as_narrowed(expr)
            if name in _UNUSUAL_MEMBERS or expr[0] == IMPORT:
                expr = self._unusual_member(name, at, expr)
            else:
                expr = (MEMBER, name, at, expr)
                self.uses.append(expr)
            at += len(spelt) + 1
        return expr

    def _unusual_member(self, name: str, at: int, receiver: Expr) -> Expr:
        if name == "exports" and receiver[:2] == (NAME, "module"):
            return (DEFINED, 0)
        return (CLASS_OF, receiver) if name == "constructor" else self.member_named(name, at, receiver)

    def on_subscript_expression(self, node: Node) -> Expr:
        parts = node.children
        operand = self.table[parts[0].kind_id](parts[0])
        index = parts[2] if len(parts) == 4 else node.child_by_field_name("index")
        if index is not None and index.type == "string":
            return self.use((MEMBER, *self.key_of(index), operand))
        return (INDEX, operand, self.lower(index))

    def on_call_expression(self, node: Node) -> Expr:
        parts = node.children
        if len(parts) > 2:  # the grammar reads `await f<T>()` as `(await f)<T>()`
            return self._prefixed_call(parts[0], parts, node)
        return self._call(parts[0], parts, node)

    def _prefixed_call(self, function: Node, parts: list[Node], node: Node) -> Expr:
        if function.type not in _PREFIXED:
            return self._call(function, parts, node)
        *others, last = function.named_children or [node]
        for other in others:
            self.lower(other)
        value = UNKNOWN if last == node else self._prefixed_call(last, parts, node)
        return (PROTOCOL, "await", value) if function.type == "await_expression" else UNKNOWN

    def _call(self, function: Node, parts: list[Node], node: Node) -> Expr:
        listed = parts[-1]
        callee = self.table[function.kind_id](function)
        uses = self.uses
        if uses and uses[-1] is callee:
            uses.pop()
        elif callee[0] == SUPER:
            callee = (MEMBER, "super", function.start_byte, callee)
        elif callee[0] == IMPORT:  # `require("x").run()`
            callee = (MEMBER, callee[1], callee[2], (IMPORT, WHOLE_MODULE, *callee[2:])) if callee[1] else callee
        if len(parts) > 2 and parts[-2].type == "type_arguments":
            callee = (GENERIC, callee, self.listed_types(parts[-2]))
        arguments: list[Expr] = []
        if listed.type != "arguments":  # a tagged template
            arguments = [self.lower(listed), (SPREAD, UNKNOWN)]
        elif listed.child_count > 2:
            table = self.table
            for argument in listed.named_children:
                if not argument.is_extra or argument.is_error:
                    arguments.append(table[argument.kind_id](argument))
        if callee[0] == MEMBER:
            call = self.call(callee, arguments)
            return self._telling_call(call, arguments, node) if arguments and callee[1] in _TELLING else call
        if callee[0] == NAME and callee[1] in _LOADERS and arguments and arguments[0][:2] == _TEXT[:2]:
            return self._load(callee, arguments, listed)
        call = self.call(callee, arguments)
        if callee[0] == NAME and callee[1] == "inherits" and arguments:
            self.note_inheritance(call, node)
        return call

    def on_import(self, node: Node) -> Expr:
        return (NAME, "import", node.start_byte, self.scope.index)

    def _load(self, loader: Expr, arguments: list[Expr], listed: Node) -> Expr:
        if arguments[0][2] is None:
            return UNKNOWN
        module = self.imported(arguments[0][2], WHOLE_MODULE, listed.start_byte + 2)
        return module if loader[1] == "require" else (CONTAINER, "Promise", (module,))

    def type_call_expression(self, node: Node) -> Expr:
        loaded = self.lower(node)
        return loaded[2][0] if loaded[0] == CONTAINER else loaded  # as a type, `import("x")` is no promise

    def type_type_query(self, node: Node) -> Expr:
        inner = node.children[-1]
        is_module = self.source.startswith(b"import(", inner.start_byte) and inner.type != "member_expression"
        return (TYPE_OF, self.lower_type(inner) if is_module else self.lower(inner))

    def _telling_call(self, call: Expr, arguments: list[Expr], node: Node) -> Expr:
        """A method call that may fill a collection, make a class inherit, or call another function."""
        callee = call[1]
        _, name, _, receiver = callee
        if name in _FILLING:
            if arguments[-1][0] < SPREAD and arguments[-1][0] != LITERAL:
                self.note_contents(receiver, (CONTAINER, _FILLING[name], tuple(arguments)), node)
        elif name in _INHERITING:
            self.note_inheritance(call, node)
            if is_member_of(callee, "Object", "assign"):
                return union([argument for argument in arguments if argument[0] != SPREAD])
        elif receiver[0] <= MEMBER:
            # Only what is given as `this` tells these from a method that happens to be named `call`.
            through_prototype = receiver[0] == MEMBER and prototype_of(receiver[3]) is not None
            if through_prototype or arguments[0][0] in (SELF, SELF_TYPE) or arguments[0] is NOTHING:
                self._unread(receiver)
                return self.call(receiver, arguments[1:] if name == "call" else [(SPREAD, UNKNOWN)])
        return call

    def _unread(self, named: Expr) -> None:
        uses = self.uses
        position = len(uses) - 1
        while position >= 0 and uses[position][2] > named[2]:
            position -= 1
        if position >= 0 and uses[position] is named:
            del uses[position]

    def on_new_expression(self, node: Node) -> Expr:
        made = self.callee(self.lower_field(node, "constructor"))
        if (listed := node.child_by_field_name("type_arguments")) is not None:
            made = (GENERIC, made, self.listed_types(listed))
        return self.call(made, self.lower_each(node.child_by_field_name("arguments")), NEW)

    def on_instantiation_expression(self, node: Node) -> Expr:
        parts = node.children
        return (GENERIC, self.lower(parts[0]), self.listed_types(parts[-1]))

    def on_as_expression(self, node: Node) -> Expr:
        parts = node.children
        return self.typed(self.lower(parts[0]), self.lower_type(parts[-1]))

    def on_satisfies_expression(self, node: Node) -> Expr:
        parts = node.children
        value = self.lower(parts[0])
        self.typed(value, self.lower_type(parts[-1]))
        return value

    def on_type_assertion(self, node: Node) -> Expr:
        parts = node.children
        declared = self.lower_first_type(parts[0])
        return self.typed(self.lower(parts[-1]), declared)

    def on_await_expression(self, node: Node) -> Expr:
        value = self.lower(node.children[-1])
        return value[2][0] if value[0] == CONTAINER and value[1] == "Promise" else (PROTOCOL, "await", value)

    def on_yield_expression(self, node: Node) -> Expr:
        value = self.lower_last(node)
        delegates = node.child_count > 2 and node.children[1].type == "*"
        if self.scope.flags & GENERATOR and self.scope.type is None:
            self.add_value(self.scope, (PROTOCOL, "for", value) if delegates else value)
        return (PROTOCOL, "yield*", value) if delegates else UNKNOWN

    def on_spread_element(self, node: Node) -> Expr:
        return (SPREAD, self.lower(node.children[-1]))

    def on_array(self, node: Node) -> Expr:
        items = self.lower_each(node)
        if items and len(items) <= _KEPT_ITEMS and all(item[0] != SPREAD for item in items):
            return (TUPLE, tuple(items))
        kept = [(PROTOCOL, "for", item[1]) if item[0] == SPREAD else item for item in items[:_KEPT_ITEMS]]
        return (CONTAINER, "Array", (union(kept),) if kept else ())

    def on_jsx_opening_element(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        component = None
        if name is not None and (name.type == "member_expression" or _is_component(self.text(name))):
            component = self.callee(self.lower(name))
            self.call(component, ((SPREAD, UNKNOWN),))
        for part in node.named_children[1:]:
            if part.type == "type_arguments":
                self.listed_types(part)
            elif part.type != "jsx_attribute":
                self.lower(part)
            elif len(pieces := part.children) > 1:
                value = self.lower(pieces[-1])
                if component is not None and value[0] > CALL:
                    self.expect(value, (SPECIAL, "property", (component, self.text(pieces[0]))))
        return EXTERNAL

    on_jsx_self_closing_element = on_jsx_opening_element


def _is_component(tag: str) -> bool:
    """Any other tag is the name of an element."""
    return not "a" <= tag[:1] <= "z" and "-" not in tag and ":" not in tag
