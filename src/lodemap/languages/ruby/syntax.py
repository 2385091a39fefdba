"""Lowers Ruby's classes, modules and methods, and the calls that declare things."""

import re

from tree_sitter import Node

from lodemap.languages.ruby.control import Control
from lodemap.syntax.expressions import (
    CALL,
    CONTAINER,
    DEFINED,
    INSTANCE,
    LITERAL,
    MEMBER,
    NAME,
    NAMED,
    NOTHING,
    SELF,
    SELF_TYPE,
    TYPE_MEMBER,
    TYPE_NAME,
    UNKNOWN,
    Expr,
)
from lodemap.syntax.facts import CLASS_KINDS, HIDDEN, KEYWORDS, PARTIAL, PRIVATE, STATIC, VARIADIC, Definition

# Calls that declare a method for each symbol: the endings of the names, and whether they are the class's.
_ACCESSORS = {"attr": ("",), "attr_reader": ("",), "attr_writer": ("=",), "attr_accessor": ("", "=")}
_FORWARDERS = frozenset({"delegate", "def_delegators", "define_method", "scope"})
_ASSOCIATIONS = frozenset({"belongs_to", "has_one", "has_many"})
_FOREIGN_SYMBOL = re.compile(rb"(?<!:):\w*[\x80-\xff][\w\x80-\xff]*")  # which the grammar cuts at some letters
_MAKES_CLASS = re.compile(rb"(?:Struct\.new|Class\.new|Data\.define)\b")
_ANY_ARGUMENTS = (("", None, None, VARIADIC), ("", None, NOTHING, KEYWORDS))


class Ruby(Control):
    _member_flags = 0  # of the methods that are defined from here on

    def lower_file(self) -> None:
        self.module.shared = ""
        self._member_flags = 0
        readable = self.source if self.source.isascii() else _FOREIGN_SYMBOL.sub(_as_ascii, self.source)
        self.lower_root(self.parser.parse(readable).root_node)

    def on_class(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
        superclass = node.child_by_field_name("superclass")
        bases = () if superclass is None else (self.lower_last(superclass),)
        place = self.enter(self.scope if self.scope.kind != "function" else self.around())
        self._enter_qualifier(name)
        kind = "class" if node.type == "class" else "trait"
        definition = self.define(name.child_by_field_name("name") or name, kind, node, body, PARTIAL)
        definition.bases, definition.body = bases, (superclass or name).end_byte
        self.enter(definition)
        self._lower_members(body, 0)
        self.leave(place)
        return UNKNOWN

    on_module = on_class

    def _enter_qualifier(self, name: Node) -> None:
        """`class A::B` reopens A."""
        if name.type != "scope_resolution":
            return
        qualifier = name.child_by_field_name("scope")
        if qualifier is None:
            self.enter(self.module)
        elif (self.text(qualifier), self.scope.kind in CLASS_KINDS) != (self.scope.name, True):
            self._enter_qualifier(qualifier)
            part = qualifier.child_by_field_name("name") or qualifier
            self.enter(self.define(part, "trait", part, flags=PARTIAL | HIDDEN))
            self.scope.body = part.start_byte

    def _lower_members(self, body: Node | None, flags: int) -> Expr:
        outer, self._member_flags = self._member_flags, flags
        value = self.lower(body)
        self._member_flags = outer
        return value

    def on_singleton_class(self, node: Node) -> Expr:
        self.lower_field(node, "value")
        return self._lower_members(node.child_by_field_name("body"), STATIC)

    def lower_block_of(self, callee: Expr, arguments: list[Expr], block: Node) -> Expr:
        if callee[:2] == (MEMBER, "class_methods"):
            return self._lower_members(block, STATIC)
        if (
            callee[:2] == (MEMBER, "new")
            and callee[3][0] == TYPE_NAME
            and callee[3][1] in ("Class", "Module", "Struct")
        ):
            made = self.anonymous("class", block)
            made.body, made.bases = block.start_byte, tuple([base for base in arguments if base[0] <= TYPE_MEMBER])
            place = self.enter(made)
            self._lower_members(block.child_by_field_name("body"), 0)
            self.leave(place)
            return UNKNOWN
        return super().lower_block_of(callee, arguments, block)

    def on_assignment(self, node: Node) -> Expr:
        """`Point = Struct.new(:x) do ... end` defines a class."""
        name, made = node.children[0], node.children[-1]
        if name.type != "constant" or made.type != "call" or not _MAKES_CLASS.match(self.source, made.start_byte):
            return super().on_assignment(node)
        receiver, block = made.child_by_field_name("receiver"), made.child_by_field_name("block")
        if receiver is None or receiver.type != "constant":
            return super().on_assignment(node)
        maker, arguments = self.lower(receiver), self.lower_each(made.child_by_field_name("arguments"))
        place = self.enter(self.around())
        definition = self.define(name, "class", node, block, PARTIAL)
        definition.bases = tuple(arguments[:1]) if maker[1] == "Class" else (maker,)
        self.enter(definition)
        self._declare_by_symbols("attr_accessor" if maker[1] == "Struct" else "attr_reader", made, arguments)
        self._lower_members(block and block.child_by_field_name("body"), 0)
        self.leave(place)
        return (DEFINED, definition.index)

    def on_method(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
        listed, owner = node.child_by_field_name("parameters"), self.enclosing_class()
        flags = STATIC if node.type == "singleton_method" else self._member_flags
        kind = "function" if owner is None else "constructor" if self.text(name) == "initialize" else "method"
        method = self.declare(self.text(name), name.start_byte, kind, node, body, flags)
        method.body = (listed or name).end_byte
        holder = node.child_by_field_name("object")
        if holder is not None and holder.type not in ("self", "constant"):
            self.lower(holder)  # one object's own method
        elif owner is not None:
            self.adopt(owner, method)
        else:  # in a block, such as a spec's, it is for that block alone
            self.adopt(self.scope if self.scope is not self.around() else self.module, method)
        place = self.enter(method)
        self.lower_parameters(listed)
        self.add_value(method, self.lower(body))
        self.leave(place)
        return (DEFINED, method.index)

    on_singleton_method = on_method

    def define_constant(self, target: Node, value: Expr) -> None:
        if value[0] == CALL and value[1][:2] == (MEMBER, "type_member"):  # Sorbet
            self.type_parameter(target)
            return
        place = self.enter(self.around())
        self._enter_qualifier(target)
        self.define(
            target.child_by_field_name("name") or target, "constant", target.parent or target, flags=STATIC
        ).value = value
        self.leave(place)

    def on_alias(self, node: Node) -> Expr:
        names = [(self.text(part).lstrip(":"), part.start_byte) for part in node.named_children]
        if len(names) == 2:
            self._alias(*names[0], *names[1], node)
        return NOTHING

    def _alias(self, name: str, at: int, original: str, original_at: int, node: Node) -> None:
        if self.scope.kind in CLASS_KINDS and self.defined_in(self.scope, original) is not None:
            self.alias(name, self.use((NAME, original, original_at, self.scope.index)))
        elif method := self._declare_method(name, at, node, self._member_flags):
            place = self.enter(method)
            method.value = self.call((MEMBER, original, original_at, self.on_self(node)), ())
            self.leave(place)

    def _declare_method(self, name: str, at: int, node: Node, flags: int) -> Definition | None:
        owner = self.enclosing_class()
        if owner is None:
            return None
        method = self.declare(name, at, "method", node, flags=flags)
        method.parameters = _ANY_ARGUMENTS
        self.adopt(owner, method)
        return method

    def lower_macro(self, name: str, node: Node, arguments: list[Expr]) -> None:
        if name in ("require", "require_relative", "load", "autoload"):
            if arguments and arguments[-1][0] == LITERAL and arguments[-1][2]:
                self.imported(("./" if name == "require_relative" else "") + arguments[-1][2], "", node.start_byte)
        elif (owner := self.around()).kind not in CLASS_KINDS:
            return
        elif name in ("include", "prepend", "extend"):
            self._mix_in(owner, "extend" if self._member_flags & STATIC else name, arguments)
        elif name == "private":
            for method in arguments:
                named = self.definitions[method[1]] if method[0] == DEFINED else None
                named = self.defined_in(owner, method[2] or "") if method[0] == LITERAL else named
                if named is not None:
                    named.flags |= PRIVATE
        elif name == "module_function":
            self.wildcard((INSTANCE, (DEFINED, owner.index)), owner)
        elif name in _ACCESSORS or name in _FORWARDERS or name in _ASSOCIATIONS or name == "alias_method":
            self._declare_by_symbols(name, node, arguments)

    def on_identifier(self, node: Node) -> Expr:
        if self.scope.kind in CLASS_KINDS:
            word = self.text(node)
            self.lower_macro(word, node, [])
            if word in ("private", "public", "protected"):
                self._member_flags = self._member_flags & STATIC | (PRIVATE if word == "private" else 0)
        return super().on_identifier(node)

    def _mix_in(self, owner: Definition, how: str, modules: list[Expr]) -> None:
        if how == "extend":
            for module in modules:
                self.wildcard((INSTANCE, module), owner)
            return
        named = [module for module in modules if module[0] in (TYPE_NAME, TYPE_MEMBER)]
        owner.bases = (*named, *owner.bases)
        if how == "prepend":
            owner.decorators += ((CALL, (MEMBER, "prepend", owner.at, UNKNOWN), tuple(named)),)

    def _declare_by_symbols(self, macro: str, node: Node, arguments: list[Expr]) -> None:
        listed = node.child_by_field_name("arguments")
        nodes = [child for child in listed.named_children if not child.is_extra] if listed else []
        symbols = [(a[2], n.start_byte + 1) for a, n in zip(arguments, nodes, strict=False) if a[0] == LITERAL and a[2]]
        flags = STATIC if macro == "scope" else self._member_flags
        if macro == "alias_method":
            if len(symbols) == 2:
                self._alias(*symbols[0], *symbols[1], node)
            return
        for name, at in symbols[macro == "def_delegators" :]:
            for ending in _ACCESSORS.get(macro, ("",)):
                method = self._declare_method(name + ending, at, node, flags)
                if method is not None and macro in _ACCESSORS:
                    state = (MEMBER, f"@{name}", at, (SELF_TYPE if flags & STATIC else SELF, method.index))
                    method.value, method.parameters = state, (("value", None, None, 0),) if ending else ()
                elif method is not None and macro in _ASSOCIATIONS:
                    method.value = self._associated(macro, name, at, arguments)

    def _associated(self, macro: str, name: str, at: int, arguments: list[Expr]) -> Expr:
        """Active Record names an association after its class, unless told otherwise."""
        told = [a[2][2] for a in arguments if a[0] == NAMED and a[1] == "class_name" and a[2][0] == LITERAL and a[2][2]]
        singular = name.removesuffix("s") if macro == "has_many" else name
        first, *rest = (told[0].lstrip(":") if told else singular.title().replace("_", "")).split("::")
        named: Expr = (TYPE_NAME, first, at, self.scope.index)
        for part in rest:
            named = (TYPE_MEMBER, part, at, named)
        return (CONTAINER, "Array", ((INSTANCE, named),)) if macro == "has_many" else (INSTANCE, named)


def _as_ascii(symbol: re.Match[bytes]) -> bytes:
    return b":".ljust(len(symbol[0]), b"x")
