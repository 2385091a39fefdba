"""The one walk that turns a syntax tree into facts. A language fills in its tables and adds handlers."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from importlib import import_module
from types import MethodType, ModuleType
from typing import ClassVar

from tree_sitter import Language, Node, Parser, Range

from lodemap.syntax.builder import Amend, Builder, without_byte_order_mark
from lodemap.syntax.expressions import (
    BUILTIN,
    EXTERNAL,
    INSTANCE,
    LITERAL,
    NOTHING,
    SELF,
    SUPER,
    UNKNOWN,
    Expr,
    allow_deep_expressions,
)
from lodemap.syntax.facts import GENERATOR, HIDDEN, FileFacts

Handler = Callable[[Node], Expr]

MAX_STRING = 200  # bytes; longer strings are prose or data, never a name or a route
_NODE_KINDS = 65536  # the kind of an ERROR node is the last


def load_grammar(grammar: str) -> Language:
    module, _, function = grammar.partition(":")
    return Language(getattr(import_module(module), function or "language")())


def parts_of(node: Node | None) -> list[Node]:
    """A node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra or child.is_error] if node else []


def child_of(node: Node, kind: str) -> Node | None:
    return next((child for child in node.children if child.type == kind), None)


class Lowering(Builder):
    """Walks a tree. A handler `on_x` lowers nodes of type x as code, and `type_x` lowers them as a type.

    A handler is a method, or a function in one of the `handler_modules`. A node that no handler or table mentions has
    its children lowered, and its value is unknown. The tables below list node types, separated by spaces.
    """

    handler_modules: ClassVar[tuple[ModuleType, ...]] = ()  # their functions take the walk and a node
    comments: ClassVar[str] = "comment line_comment block_comment"
    ignored: ClassVar[str] = ""  # hold nothing of interest
    identifiers: ClassVar[str] = "identifier"
    type_identifiers: ClassVar[str] = "identifier type_identifier"
    builtin_types: ClassVar[str] = ""  # their text is the name of a built-in type
    blocks: ClassVar[str] = ""  # scopes for the locals declared in them; they have the value of their last child
    wrappers: ClassVar[str] = ""  # have the value of their last child, like parentheses
    type_wrappers: ClassVar[str] = ""  # the same type as their first child, like a pointer or `T?`
    nulls: ClassVar[str] = ""
    selves: ClassVar[str] = ""
    supers: ClassVar[str] = ""
    plain: ClassVar[str] = ""  # their value is never of a project type, like a comparison's
    literals: ClassVar[Mapping[str, str]] = {}  # to the name of their built-in type
    handlers: ClassVar[Mapping[str, str]] = {}  # to the name of a handler, where several types share one
    type_handlers: ClassVar[Mapping[str, str]] = {}

    def __init__(self, language: str, grammar: str) -> None:
        super().__init__(language, b"")
        self.language = language
        self.grammar = load_grammar(grammar)
        self.parser = Parser(self.grammar)
        self.table = self._dispatch("on_", self._code_tables(), self.lower_children)
        self.type_table = self._dispatch("type_", self._type_tables(), self.lower_inner_types)
        self.roots: list[Node] = []  # the trees of the file that is being lowered
        self._busy = threading.Lock()

    def extract(self, source: bytes, amend: Amend | None = None) -> FileFacts:
        allow_deep_expressions()
        with self._busy:
            Builder.__init__(self, self.language, self.repair(without_byte_order_mark(source)))
            try:
                self.lower_file()
                if amend:
                    amend(self)
            finally:
                self.roots.clear()
            return self.finish(source)

    def value_of(self, node: Node) -> Expr:
        """Lowers a node once more, after the walk is over. Its sites are in the facts already, so none is added."""
        facts, known = self.facts, len(self.definitions)
        sites = facts.calls, facts.uses, facts.writes, facts.imports
        counts = [len(each) for each in sites]
        place = self.enter(facts.scope_at(node.start_byte))
        value = self.lower(node)
        self.leave(place)
        for each, count in zip(sites, counts, strict=True):
            del each[count:]
        for repeated in self.definitions[known:]:
            repeated.flags |= HIDDEN
        return value

    def dialect(self, source: bytes) -> str | None:
        """Another language of the catalogue, if the text shows that the file is in that."""
        return None

    def repair(self, source: bytes) -> bytes:
        """Rewrite what the grammar would misread. Every byte must keep its offset."""
        return source

    def lower_file(self) -> None:
        self.lower_root(self.parser.parse(self.source).root_node)

    def parse_repaired(self, repair: Callable[[bytes], bytes], source: bytes | None = None) -> Node:
        """Parses the file, and if that gives errors, parses what `repair` makes of it. Names are read as written."""
        source = self.source if source is None else source
        root = self.parser.parse(source).root_node
        if root.has_error and (mended := repair(source)) != source:
            return self.parser.parse(mended).root_node
        return root

    def lower_root(self, root: Node) -> None:
        self.roots.append(root)
        if root.has_error:
            self.facts.problem = "has syntax that the grammar could not read"
        for node in root.named_children:
            place = self.place
            try:
                self.table[node.kind_id](node)
            except RecursionError:
                self.facts.problem = "a statement is nested too deeply and was cut short"
                self.leave(place)

    def reparse(self, start: int, end: int, source: bytes | None = None) -> Node:
        """Parse a stretch of the file on its own, such as a quoted type. Its nodes keep their offsets in the file."""
        parser = Parser(self.grammar, included_ranges=[Range((0, start), (0, end), start, end)])
        return parser.parse(source or self.source).root_node

    def lower(self, node: Node | None) -> Expr:
        return UNKNOWN if node is None else self.table[node.kind_id](node)

    def lower_field(self, node: Node, field: str) -> Expr:
        child = node.child_by_field_name(field)
        return UNKNOWN if child is None else self.table[child.kind_id](child)

    def lower_each(self, node: Node | None) -> list[Expr]:
        """The value of each child, as of an argument list."""
        if node is None:
            return []
        table = self.table
        return [table[child.kind_id](child) for child in node.named_children if not child.is_extra or child.is_error]

    def lower_children(self, node: Node) -> Expr:
        table = self.table
        for child in node.named_children:
            table[child.kind_id](child)
        return UNKNOWN

    def lower_last(self, node: Node) -> Expr:
        values = self.lower_each(node)
        return values[-1] if values else NOTHING

    def lower_block(self, node: Node) -> Expr:
        place = self.enter_block(node)
        value = self.lower_last(node)
        self.leave(place)
        return value

    def lower_statements(self, node: Node) -> Expr:
        """A block that has no value."""
        place = self.enter_block(node)
        self.lower_children(node)
        self.leave(place)
        return NOTHING

    def lower_jump(self, node: Node) -> Expr:
        """Like `throw`, it adds nothing to a choice between branches."""
        self.lower_children(node)
        return NOTHING

    def lower_return(self, node: Node) -> Expr:
        value = self.lower_last(node)
        if self.in_function and not self.scope.flags & GENERATOR:
            self.add_value(self.scope, value)
        return UNKNOWN

    def lower_plain(self, node: Node) -> Expr:
        self.lower_children(node)
        return EXTERNAL

    def lower_type(self, node: Node | None) -> Expr:
        return UNKNOWN if node is None else self.type_table[node.kind_id](node)

    def declared_type(self, node: Node, field: str = "type") -> Expr | None:
        child = node.child_by_field_name(field)
        return None if child is None else self.type_table[child.kind_id](child)

    def lower_types(self, node: Node | None) -> tuple[Expr, ...]:
        children = () if node is None else node.named_children
        return tuple([self.lower_type(child) for child in children if not child.is_extra])

    def lower_first_type(self, node: Node) -> Expr:
        types = self.lower_types(node)
        return types[0] if types else UNKNOWN

    def lower_inner_types(self, node: Node) -> Expr:
        self.lower_types(node)
        return UNKNOWN

    def lower_cast(self, value: Node | None, type: Node | None) -> Expr:
        self.lower(value)
        return (INSTANCE, self.lower_type(type))

    def string(self, builtin: str, start: int, end: int) -> Expr:
        """A string literal whose content is start..end."""
        text = self.source[start:end].decode("utf-8", "replace") if end - start <= MAX_STRING else None
        return (LITERAL, builtin, text)

    def _code_tables(self) -> dict[str, Handler]:
        return {
            self.comments: _constant(UNKNOWN),
            self.ignored: _constant(UNKNOWN),
            self.identifiers: self.name,
            self.blocks: self.lower_block,
            self.wrappers: self.lower_last,
            self.nulls: _constant(NOTHING),
            self.selves: lambda _: (SELF, self.scope.index),
            self.supers: lambda _: (SUPER, self.scope.index),
            self.plain: self.lower_plain,
            **{kinds: _constant((LITERAL, builtin, None)) for kinds, builtin in self.literals.items()},
            **{kinds: self._handler(method) for kinds, method in self.handlers.items()},
        }

    def _type_tables(self) -> dict[str, Handler]:
        return {
            self.type_identifiers: self.type_name,
            self.builtin_types: lambda node: (BUILTIN, self.text(node)),
            self.type_wrappers: self.lower_first_type,
            self.nulls: _constant(NOTHING),
            **{kinds: self._handler(method) for kinds, method in self.type_handlers.items()},
        }

    def _handler(self, name: str) -> Handler:
        return self._find_handler(name) or getattr(self, name)

    def _find_handler(self, name: str) -> Handler | None:
        """The method of that name, or else the function in one of the `handler_modules`."""
        functions = (vars(module)[name] for module in self.handler_modules if name in vars(module))
        return getattr(self, name, None) or next((MethodType(function, self) for function in functions), None)

    def _dispatch(self, prefix: str, tables: dict[str, Handler], default: Handler) -> list[Handler]:
        by_type = {kind: handler for kinds, handler in tables.items() for kind in kinds.split()}
        table = [default] * _NODE_KINDS
        for kind_id in range(self.grammar.node_kind_count):
            kind = self.grammar.node_kind_for_id(kind_id) or ""
            method = None if hasattr(Lowering, prefix + kind) else self._find_handler(prefix + kind)
            table[kind_id] = method or by_type.get(kind, default)
        return table


def _constant(expr: Expr) -> Handler:
    return lambda _: expr
