"""Lowers the Ruby calls that declare methods, mix modules in, or name a method by a symbol."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.languages.ruby.definitions import home_of_methods, reopen
from lodemap.languages.ruby.expressions import is_constant, lower_bare_word
from lodemap.languages.ruby.loops import names_given
from lodemap.languages.ruby.names import INCLUDED
from lodemap.languages.ruby.symbols import (
    ANY_RUBY_PARAMETERS,
    Symbol,
    arguments_of,
    option,
    options_in,
    symbol_of,
    symbols_in,
)
from lodemap.syntax.expressions import (
    ANY_ARGUMENTS,
    CALL,
    DEFINED,
    INSTANCE,
    LITERAL,
    MEMBER,
    NAME,
    NOTHING,
    SELF,
    SELF_TYPE,
    TYPE_NAME,
    UNKNOWN,
    Expr,
)
from lodemap.syntax.facts import CLASS_KINDS, HIDDEN, PRIVATE, SHARES_CODE, STATIC, Definition
from lodemap.syntax.fields import AT, CONSTANT, DEFINITION_INDEX, IDENTIFIER, OP, OP_AND_NAME, RECEIVER
from lodemap.syntax.lowering import parts_of

if TYPE_CHECKING:
    from lodemap.languages.ruby.syntax import Ruby


_IMPORTERS = frozenset({"require", "require_relative", "load", "autoload"})
_MIXERS = frozenset({"include", "prepend", "extend"})
_SENDERS = frozenset({"send", "__send__", "public_send", "try", "try!", "method"})
_DELEGATOR = re.compile(r"delegate|def_(?:single_|instance_)?delegators?")
# Active Support's `mattr_`, `cattr_` and `class_attribute` declare their methods for the class too.
_ACCESSOR = re.compile(r"attr|[mc]?attr_(?:reader|writer|accessor)|class_attribute")


def lower_special_call(walk: Ruby, callee: Expr, node: Node, arguments: list[Expr]) -> Expr | None:
    name, receiver = callee[IDENTIFIER], node.child_by_field_name("receiver")
    if name in _SENDERS and arguments and arguments[0][OP_AND_NAME] == (LITERAL, "Symbol"):
        return _send(walk, callee, node, arguments)
    if receiver is None:
        _lower_macro(walk, name, node, arguments)
    elif name in _MIXERS:
        _mix_in_from_outside(walk, callee[RECEIVER], name, node, arguments)
    return None


def on_identifier(walk: Ruby, node: Node) -> Expr:
    if walk.scope.kind in CLASS_KINDS:
        word = walk.text(node)
        _lower_macro(walk, word, node, [])
        if word in ("private", "public", "protected"):
            walk.member_flags = walk.member_flags & STATIC | (PRIVATE if word == "private" else 0)
    return lower_bare_word(walk, node)


def _lower_macro(walk: Ruby, name: str, node: Node, arguments: list[Expr]) -> None:
    if name in _IMPORTERS:
        if arguments and arguments[-1][OP] == LITERAL and arguments[-1][CONSTANT]:
            walk.imported(("./" if name == "require_relative" else "") + arguments[-1][CONSTANT], "", node.start_byte)
    elif walk.in_method:
        return
    elif _ACCESSOR.fullmatch(name):
        walk.declare_accessors(name, node)
    elif name in ("define_method", "define_singleton_method"):
        symbols = names_given(walk.source, arguments_of(node)[:1])
        for symbol in symbols:
            method = _declare_method(walk, symbol, node, walk.member_flags if name == "define_method" else STATIC)
            if len(symbols) > 1:
                _keep_to_its_name(method)
    elif (owner := walk.around()).kind in CLASS_KINDS:
        _lower_class_macro(walk, owner, name, node, arguments)
    elif name in _MIXERS:  # in a script or a spec
        for module in filter(is_constant, arguments):
            walk.wildcard((INSTANCE, module))
            if name == "include" and walk.scope is walk.module and module[OP] == TYPE_NAME:
                walk.publish(walk.declare(INCLUDED + module[IDENTIFIER], module[AT], "constant", node, flags=HIDDEN))


def _lower_class_macro(walk: Ruby, owner: Definition, name: str, node: Node, arguments: list[Expr]) -> None:
    if name in _MIXERS:
        _mix_in(walk, owner, "extend" if walk.member_flags & STATIC else name, arguments)
    elif name == "private":
        _make_private(walk, owner, arguments)
    elif name == "module_function":
        walk.wildcard((INSTANCE, (DEFINED, owner.index)), owner)
    elif name == "alias_method":
        _alias(walk, symbols_in(walk.source, node), node)
    elif _DELEGATOR.fullmatch(name):
        _delegate(walk, name, node)


# Methods named by a symbol


def _send(walk: Ruby, callee: Expr, node: Node, arguments: list[Expr]) -> Expr | None:
    """`cart.send(:add, item)` is a call of `add`. So is `cart.method(:add)`, which is made in order to be called."""
    for name, at in symbols_in(walk.source, node)[:1]:
        if name in _MIXERS and callee[OP] == MEMBER:
            _mix_in_from_outside(walk, callee[RECEIVER], name, node, arguments[1:])
        elif callee[IDENTIFIER] == "method":
            walk.call((callee[OP], name, at, callee[RECEIVER]), ANY_ARGUMENTS)
        else:
            return walk.call((callee[OP], name, at, callee[RECEIVER]), arguments[1:])
    return None


# Mixins


def _mix_in(walk: Ruby, owner: Definition, how: str, modules: list[Expr]) -> None:
    if how == "extend":
        for module in modules:
            walk.wildcard((INSTANCE, module), owner)
        return
    named = tuple(filter(is_constant, modules))
    owner.bases = (*named, *owner.bases)
    if how == "prepend":
        owner.decorators += ((CALL, (MEMBER, "prepend", owner.at, UNKNOWN), named),)


def _mix_in_from_outside(walk: Ruby, receiver: Expr, how: str, node: Node, modules: list[Expr]) -> None:
    """`Cart.include(Extra)`. Such a patch may never be loaded, so it hides none of the class's own methods."""
    if is_constant(receiver) and any(map(is_constant, modules)):
        _mix_in(walk, reopen(walk, receiver, node), "extend" if how == "extend" else "include", modules)


# Methods


def _declare_method(walk: Ruby, symbol: Symbol, node: Node, flags: int) -> Definition:
    home = home_of_methods(walk)
    method = walk.declare(*symbol, "method" if home.kind in CLASS_KINDS else "function", node, flags=flags)
    method.parameters = ANY_RUBY_PARAMETERS
    walk.adopt(home, method)
    return method


def _keep_to_its_name(method: Definition) -> None:
    """One of several methods that a call declares must not seem to hold the code of the others."""
    method.start, method.end = method.at, method.at + 1
    method.flags |= SHARES_CODE


def _make_private(walk: Ruby, owner: Definition, methods: list[Expr]) -> None:
    for method in methods:
        if method[OP] == DEFINED:
            walk.definitions[method[DEFINITION_INDEX]].flags |= PRIVATE
        elif method[OP] == LITERAL and (named := walk.defined_in(owner, method[CONSTANT] or "")):
            named.flags |= PRIVATE


def declare_accessors(walk: Ruby, macro: str, node: Node) -> None:
    endings = ("",) if macro.endswith(("attr", "reader")) else ("=",) if macro.endswith("writer") else ("", "=")
    for name, at in names_given(walk.source, arguments_of(node)):
        for ending in endings:
            flags = walk.member_flags if macro.startswith("attr") else STATIC
            method = _declare_method(walk, Symbol(name + ending, at), node, flags)
            method.parameters = (("value", None, None, 0),) if ending else ()
            method.value = _own(walk, f"@{name}", at, method)


def _own(walk: Ruby, name: str, at: int, method: Definition) -> Expr:
    """A method or an instance variable, as the body of `method` would name it."""
    if method.kind == "function":
        return (NAME, name, at, method.parent)
    return (MEMBER, name, at, (SELF_TYPE if method.flags & STATIC else SELF, method.index))


def on_alias(walk: Ruby, node: Node) -> Expr:
    _alias(walk, [Symbol(walk.text(part).lstrip(":"), part.start_byte) for part in parts_of(node)], node)
    return NOTHING


def _alias(walk: Ruby, symbols: list[Symbol], node: Node) -> None:
    if len(symbols) != 2 or walk.enclosing_class() is None:
        return
    alias, original = symbols
    if walk.scope.kind in CLASS_KINDS and walk.defined_in(walk.scope, original.name) is not None:
        walk.alias(alias.name, walk.use((NAME, *original, walk.scope.index)))
    else:
        method = _declare_method(walk, alias, node, walk.member_flags)
        method.value = walk.call(_own(walk, *original, method), ())


def _delegate(walk: Ruby, macro: str, node: Node) -> None:
    """Defines methods that each call a method of the object that they delegate to."""
    symbols = symbols_in(walk.source, node)
    if macro == "delegate":
        holder = option(walk.source, node, "to")
    else:  # the first argument may be any expression
        holder = symbols.pop(0) if symbols and symbol_of(walk.source, arguments_of(node)[0]) else None
    renamed = symbols.pop() if macro.endswith("delegator") and len(symbols) == 2 else None
    flags = STATIC if "single" in macro else walk.member_flags
    prefix = option(walk.source, node, "prefix") or holder if "prefix" in options_in(walk.source, node) else None
    for name, at in symbols:
        own = renamed or Symbol(f"{prefix.name}_{name}" if prefix else name, at)
        method = _declare_method(walk, own, node, flags)
        if len(symbols) > 1:
            _keep_to_its_name(method)
        held = UNKNOWN if holder is None else _own(walk, *holder, method)
        if holder is not None and not holder.name.startswith("@"):
            held = walk.call(held, ())
        method.value = walk.call((MEMBER, name, at, held), ANY_ARGUMENTS)
