"""Collects one file's facts. A language's lowering calls these methods to say what its syntax means."""

from __future__ import annotations

import re
from array import array
from codecs import BOM_UTF8
from collections.abc import Callable, Mapping, Sequence
from io import BytesIO
from itertools import accumulate
from typing import TYPE_CHECKING

from lodemap.syntax.expressions import (
    ARGUMENT,
    CALL,
    DEFINED,
    GENERIC,
    IMPORT,
    INSTANCE,
    MEMBER,
    NAME,
    NAMED,
    NAMES,
    NOTHING,
    PARAMETER,
    TUPLE,
    TYPE_MEMBER,
    TYPE_NAME,
    UNION,
    Expr,
    called_name,
    union,
    unlabelled,
)
from lodemap.syntax.facts import (
    ALIAS,
    ASSIGNED,
    CLASS_KINDS,
    DEFINITION,
    EVERYWHERE,
    FUNCTION_KINDS,
    HIDDEN,
    LOCAL,
    NARROWED,
    Binding,
    Definition,
    FileFacts,
    Parameter,
)
from lodemap.syntax.fields import (
    ARGUMENTS,
    BINDING_KIND,
    DEFINITION_INDEX,
    ITEMS,
    LABEL,
    OP,
    OPERAND,
    PARAMETER_NAME,
    PAYLOAD,
)
from lodemap.syntax.filling import filled_by_label

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_ALTERNATIVES = 12  # assignments or returns kept for one definition; more rarely tell anything new
SHORT_LIST = 8  # this many items of a literal are enough to tell its type

_EXPECTING = frozenset({DEFINED, NAMED, TUPLE})  # the arguments that may hold a lambda or an object literal
_MAX_WORDS = 50_000  # spellings that are kept from one file to the next
_LONGEST_WORD = 80

_CONTINUATION = re.compile(rb"[\x80-\xbf]")

Place = tuple[Definition, int, int]
Amend = Callable[["Builder"], None]  # adds to a file's facts once its language is done with them


def without_byte_order_mark(source: bytes, blank: bytes = b" ") -> bytes:
    """Blanks take its place, so that all offsets stay."""
    return source.replace(BOM_UTF8, blank * len(BOM_UTF8), source.startswith(BOM_UTF8))


def either(values: Sequence[Expr]) -> Expr:
    """The value of an `if` or `switch` expression. A branch that throws or returns adds nothing."""
    return union([value for value in values if value is not NOTHING][:MAX_ALTERNATIVES])


class _Words(dict[bytes, str]):
    """Decodes each spelling to one shared string, which is then stored and loaded once for each file."""

    def __missing__(self, spelt: bytes) -> str:
        word = spelt.decode("utf-8", "replace")
        if len(spelt) <= _LONGEST_WORD:
            if len(self) >= _MAX_WORDS:
                self.clear()
            self[spelt] = word
        return word


_WORDS = _Words()


class Builder:
    """Builds the facts of one file. New names are bound in `scope`, within the current block."""

    def __init__(self, language: str, source: bytes) -> None:
        self.source = source
        self.words: Mapping[bytes, str] = _WORDS
        self.facts = FileFacts("", language)
        whole = self.facts.whole
        self.definitions, self.calls, self.uses = whole.definitions, whole.calls, whole.uses
        self.module = self.scope = Definition(self.facts, 0, "", "module", -1, 0, 0, 0, 0, len(source), HIDDEN)
        self.definitions.append(self.module)
        self.block_start, self.block_end = 0, EVERYWHERE
        self._named_arguments: dict[int, tuple[Expr, int]] = {}  # by identity, until their call is noted
        self.narrowed_paths: dict[bytes, list[tuple[int, int, Expr]]] = {}

    def finish(self, saved: bytes) -> FileFacts:
        """`saved` is the file as it is on disk."""
        facts = self.facts
        for definition in facts.definitions:
            if not definition.name:  # recovering from an error, a parser may supply an empty name
                definition.flags |= HIDDEN
        whole_lines = BytesIO(saved[: saved.rfind(b"\n") + 1])
        facts.line_starts = array("I", accumulate(map(len, whole_lines), initial=0))
        if not saved.isascii():
            hidden = [0] if saved.startswith(BOM_UTF8) else []
            facts.continuations = array("I", hidden + [found.start() for found in _CONTINUATION.finditer(saved)])
        return facts

    def text(self, node: Node) -> str:
        return self.words[self.source[node.start_byte : node.end_byte]]

    # Sites

    def name(self, node: Node) -> Expr:
        at = node.start_byte
        name = self.words[self.source[at : node.end_byte]]
        scope = self.scope
        expr = (NAME, name, at, scope.index)
        # Uses of local variables are not recorded as sites: nobody asks for them, and they are most names.
        if scope.names and (bindings := scope.names.get(name)):
            kind, start, end, _ = bindings[-1]
            if kind == ASSIGNED or (kind == LOCAL and start <= at <= end):
                return expr
        self.uses.append(expr)
        return expr

    def member(self, node: Node, receiver: Expr) -> Expr:
        at = node.start_byte
        expr = (MEMBER, self.words[self.source[at : node.end_byte]], at, receiver)
        self.uses.append(expr)
        return expr

    def type_name(self, node: Node) -> Expr:
        return self.use((TYPE_NAME, self.text(node), node.start_byte, self.scope.index))

    def type_member(self, node: Node, qualifier: Expr) -> Expr:
        return self.use((TYPE_MEMBER, self.text(node), node.start_byte, qualifier))

    def use(self, expr: Expr) -> Expr:
        self.uses.append(expr)
        return expr

    def imported(self, module: str, name: str, at: int) -> Expr:
        expr = (IMPORT, name, at, module, self.scope.index)
        self.facts.imports.append(expr)
        return expr

    def callee(self, expr: Expr) -> Expr:
        """Removes the read that was just recorded for a name, which turns out to be called or written instead."""
        named = expr[OPERAND] if expr[OP] == GENERIC else expr
        uses = self.uses
        if uses and uses[-1] is named:
            uses.pop()
        elif expr is not named:  # its type arguments were noted after it
            uses[-8:] = [use for use in uses[-8:] if use is not named]
        return expr

    def write(self, expr: Expr) -> None:
        if self.uses and self.uses[-1] is expr:
            self.facts.writes.append(self.uses.pop())

    def call(self, callee: Expr, arguments: Sequence[Expr], operation: int = CALL) -> Expr:
        """Records a call, or with NEW a construction. Pass the callee through `callee` before lowering arguments."""
        call = (operation, callee, tuple(arguments))
        if callee[OP] in NAMES or called_name(call)[OP] in NAMES:
            self.calls.append(call)
        for position, argument in enumerate(arguments):
            if argument[OP] in _EXPECTING:
                self.expect(unlabelled(argument), (ARGUMENT, call, position))
                if labelled := self._named_arguments.pop(id(argument), None):
                    self.facts.writes.append(filled_by_label(argument[LABEL], labelled[1], call))
        return call

    def labelled(self, label: Node, value: Expr) -> Expr:
        """A named argument. Once it is passed to `call`, its label is a site, since it may name a field."""
        argument = (NAMED, self.text(label), value)
        self._named_arguments[id(argument)] = (argument, label.start_byte)
        return argument

    def expect(self, expr: Expr, context: Expr) -> None:
        """Gives a lambda or an object literal in `expr` the type that the code around it expects."""
        if expr[OP] == DEFINED:
            self.definitions[expr[DEFINITION_INDEX]].context = context
        elif expr[OP] == UNION:
            for alternative in expr[ITEMS]:
                self.expect(alternative, context)
        # The declared result may solve the type variables in the parameters.
        elif expr[OP] == CALL and context[OP] == INSTANCE:
            for position, argument in enumerate(expr[ARGUMENTS]):
                if argument[OP] == DEFINED:
                    self.expect(argument, (ARGUMENT, expr, position, context))

    def as_type(self, value: Expr, declared: Expr) -> Expr:
        """The value of something that is declared or cast to be of a type."""
        instance = (INSTANCE, declared)
        self.expect(value, instance)
        return instance

    # Definitions

    def declare(
        self, name: str, at: int, kind: str, node: Node, body: Node | None = None, flags: int = 0
    ) -> Definition:
        """A definition in the current scope that no name is bound to yet."""
        start, end = node.start_byte, node.end_byte
        definitions = self.definitions
        body_start = end if body is None else body.start_byte
        definition = Definition(
            self.facts, len(definitions), name, kind, self.scope.index, at, start, start, body_start, end, flags
        )
        definitions.append(definition)
        return definition

    def declare_at(self, name: str, at: int, kind: str, start: int, end: int, flags: int = 0) -> Definition:
        """The same, for one that has no node of its own."""
        index, parent = len(self.definitions), self.scope.index
        self.definitions.append(Definition(self.facts, index, name, kind, parent, at, start, start, end, end, flags))
        return self.definitions[-1]

    def define(self, name: Node, kind: str, node: Node, body: Node | None = None, flags: int = 0) -> Definition:
        """A definition that is visible throughout the current block."""
        definition = self.declare(self.text(name), name.start_byte, kind, node, body, flags)
        self.publish(definition)
        return definition

    def anonymous(self, kind: str, node: Node, body: Node | None = None, flags: int = 0) -> Definition:
        """A lambda, function type, object literal or anonymous class; `(DEFINED, index)` is its value."""
        return self.declare("", node.start_byte, kind, node, body, flags | HIDDEN)

    def publish(self, definition: Definition, name: str | None = None) -> None:
        self.bind(definition.name if name is None else name, (DEFINITION, *self.reach(), definition.index))

    def adopt(self, owner: Definition, definition: Definition) -> None:
        """Make a definition a member of a scope other than the current one, as a field set in a method is."""
        definition.parent = owner.index
        self.bind(definition.name, (DEFINITION, 0, EVERYWHERE, definition.index), owner)

    def defined_in(self, scope: Definition, name: str) -> Definition | None:
        for binding in scope.names.get(name, ()) if scope.names else ():
            if binding[BINDING_KIND] == DEFINITION:
                return self.definitions[binding[PAYLOAD]]
        return None

    def type_parameter(self, name: Node, bound: Expr | None = None) -> Definition:
        """Add a type parameter to the current scope."""
        definition = self.define(name, "type_parameter", name, flags=HIDDEN)
        definition.type = bound
        self.scope.type_parameters += ((DEFINED, definition.index),)
        return definition

    def set_parameters(self, parameters: Sequence[Parameter]) -> None:
        """Give the current function its parameters and bind those that have a name."""
        scope = self.scope
        scope.parameters = tuple(parameters)
        for position, parameter in enumerate(parameters):
            if parameter[PARAMETER_NAME]:
                self.bind(parameter[PARAMETER_NAME], (LOCAL, 0, EVERYWHERE, (PARAMETER, scope.index, position)))

    def add_value(self, definition: Definition, value: Expr) -> None:
        """Adds a possible value of a variable, or a possible result of a function."""
        known = definition.value
        if known is None or known is NOTHING:
            definition.value = value
        elif value is not NOTHING and value is not known:
            alternatives = known[ITEMS] if known[OP] == UNION else (known,)
            if len(alternatives) < MAX_ALTERNATIVES:
                definition.value = (UNION, (*alternatives, value))

    def open_namespace(self, dotted: str, at: int, node: Node, body: Node | None = None) -> Place:
        """Enter `a.b.c`, one scope for each part, so that the names of `a.b` and `a` are visible too."""
        place = self.place
        parts = dotted.split(".")
        for position, part in enumerate(parts, 1):
            namespace = self.declare(part, at, "namespace", node, body, HIDDEN if position < len(parts) else 0)
            namespace.shared = f"{self.scope.shared}.{part}" if self.scope.shared else part
            self.enter(namespace)
        return place

    # Scopes and bindings

    @property
    def place(self) -> Place:
        """Where new names go now, for `leave` to come back to."""
        return (self.scope, self.block_start, self.block_end)

    def enter(self, scope: Definition) -> Place:
        place = (self.scope, self.block_start, self.block_end)
        self.scope, self.block_start, self.block_end = scope, 0, EVERYWHERE
        return place

    def enter_block(self, node: Node) -> Place:
        place = (self.scope, self.block_start, self.block_end)
        self.block_start, self.block_end = node.start_byte, node.end_byte
        return place

    def leave(self, place: Place) -> None:
        self.scope, self.block_start, self.block_end = place

    @property
    def in_function(self) -> bool:
        return self.scope.kind in FUNCTION_KINDS

    def enclosing_class(self) -> Definition | None:
        return next((scope for scope in self.scope.outwards() if scope.kind in CLASS_KINDS), None)

    def bind(self, name: str, binding: Binding, scope: Definition | None = None) -> None:
        scope = scope or self.scope
        if scope.names is None:
            scope.names = {name: [binding]}
        elif name in scope.names:
            scope.names[name].append(binding)
        else:
            scope.names[name] = [binding]

    def local(self, name: str, value: Expr, start: int) -> None:
        """A block-scoped variable, visible from `start` to the end of the current block."""
        self.bind(name, (LOCAL, start, self.block_end, value))

    def assign(self, name: str, value: Expr, start: int, scope: Definition | None = None) -> None:
        """An assignment that is certain to have run from `start` to the end of the current block."""
        self.bind(name, (ASSIGNED, start, min(self.block_end, self.scope.end), value), scope)

    def alias(self, name: str, target: Expr, scope: Definition | None = None) -> None:
        """Another name for what a naming expression names."""
        self.bind(name, (ALIAS, *self.reach(), target), scope)

    def narrow(self, name: str, value: Expr, start: int, end: int) -> None:
        self.bind(name, (NARROWED, start, end, value))

    def narrow_path(self, path: Node, value: Expr, start: int, end: int) -> None:
        """Narrow something like `this.item`, which has no binding. `narrowed` applies it."""
        written = self.source[path.start_byte : path.end_byte]
        self.narrowed_paths.setdefault(written, []).append((start, min(end, self.scope.end), value))

    def narrowed(self, path: Node, value: Expr) -> Expr:
        at = path.start_byte
        for start, end, proved in reversed(self.narrowed_paths.get(self.source[at : path.end_byte], ())):
            if start <= at <= end:
                return proved
        return value

    def wildcard(self, value: Expr, scope: Definition | None = None) -> None:
        (scope or self.scope).wildcards += (value,)

    def reach(self) -> tuple[int, int]:
        """The stretch of source in which a declaration made here is visible."""
        return (self.block_start, self.block_end) if self.in_function else (0, EVERYWHERE)
