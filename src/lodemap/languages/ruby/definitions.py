"""Lowers Ruby's classes, modules, methods and constants."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.languages.ruby.expressions import is_constant, lower_parameters, lower_plain_assignment, lower_plain_block
from lodemap.syntax.expressions import CALL, DEFINED, MEMBER, NAMES, UNKNOWN, VARIABLE, Expr
from lodemap.syntax.facts import CLASS_KINDS, HIDDEN, PARTIAL, STATIC, Definition
from lodemap.syntax.fields import CALLEE, IDENTIFIER, OP, OP_AND_NAME, RECEIVER

if TYPE_CHECKING:
    from lodemap.languages.ruby.syntax import Ruby


_MAKES_CLASS = re.compile(rb"(?:Struct\.new|Class\.new|Data\.define)\b")
_CLASS_MAKERS = ("Class", "Module", "Struct")
_CONTAINERS = ("Array", "Hash")  # generic in the stubs, so a file that reopens them needs a type parameter too


def on_class(walk: Ruby, node: Node) -> Expr:
    name, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
    superclass = node.child_by_field_name("superclass")
    bases = () if superclass is None else (walk.lower_last(superclass),)
    place = walk.enter(walk.scope if walk.scope.kind != "function" else walk.around())
    _enter_qualifier(walk, name)
    kind = "class" if node.type == "class" else "trait"
    definition = walk.define(name.child_by_field_name("name") or name, kind, node, body, PARTIAL)
    definition.bases, definition.body = bases, (superclass or name).end_byte
    walk.enter(definition)
    _lower_members(walk, body, 0)
    if definition.name in _CONTAINERS and not definition.parent and not definition.type_parameters:
        definition.type_parameters = ((VARIABLE, "Item"),)
    walk.leave(place)
    return UNKNOWN


on_module = on_class


def _enter_qualifier(walk: Ruby, name: Node) -> None:
    """`class A::B` reopens A."""
    if name.type != "scope_resolution":
        return
    qualifier = name.child_by_field_name("scope")
    if qualifier is None:
        walk.enter(walk.module)
    elif (walk.text(qualifier), walk.scope.kind in CLASS_KINDS) != (walk.scope.name, True):
        _enter_qualifier(walk, qualifier)
        part = qualifier.child_by_field_name("name") or qualifier
        walk.enter(walk.define(part, "trait", part, flags=PARTIAL | HIDDEN))
        walk.scope.body = part.start_byte


def _lower_members(walk: Ruby, body: Node | None, flags: int) -> Expr:
    outer, walk.member_flags = walk.member_flags, flags
    value = walk.lower(body)
    walk.member_flags = outer
    return value


def on_singleton_class(walk: Ruby, node: Node) -> Expr:
    walk.lower_field(node, "value")
    return _lower_members(walk, node.child_by_field_name("body"), STATIC)


def lower_block_of(walk: Ruby, callee: Expr, arguments: list[Expr], block: Node) -> Expr:
    if callee[OP_AND_NAME] == (MEMBER, "class_methods"):
        return _lower_members(walk, block, STATIC)
    if callee[OP] != MEMBER or not is_constant(callee[RECEIVER]):
        return lower_plain_block(walk, callee, block)
    if callee[IDENTIFIER] == "new" and callee[RECEIVER][IDENTIFIER] in _CLASS_MAKERS:
        made = walk.anonymous("class", block)
        made.body, made.bases = block.start_byte, tuple([base for base in arguments if base[OP] in NAMES])
    elif callee[IDENTIFIER] in ("class_eval", "module_eval") and not walk.in_method:
        made = reopen(walk, callee[RECEIVER], block)
    else:
        return lower_plain_block(walk, callee, block)
    place = walk.enter(made)
    _lower_members(walk, block.child_by_field_name("body"), 0)
    walk.leave(place)
    return UNKNOWN


def reopen(walk: Ruby, named: Expr, node: Node) -> Definition:
    """A block that adds to a class from outside its body."""
    block = walk.anonymous("impl", node, node)
    block.receiver = named
    return block


def on_assignment(walk: Ruby, node: Node) -> Expr:
    """`Point = Struct.new(:x) do ... end` defines a class."""
    name, made = node.children[0], node.children[-1]
    if name.type != "constant" or made.type != "call" or not _MAKES_CLASS.match(walk.source, made.start_byte):
        return lower_plain_assignment(walk, node)
    receiver, block = made.child_by_field_name("receiver"), made.child_by_field_name("block")
    if receiver is None or receiver.type != "constant":
        return lower_plain_assignment(walk, node)
    maker, arguments = walk.lower(receiver), walk.lower_each(made.child_by_field_name("arguments"))
    place = walk.enter(walk.around())
    definition = walk.define(name, "class", node, block, PARTIAL)
    definition.bases = tuple(arguments[:1]) if maker[IDENTIFIER] == "Class" else (maker,)
    walk.enter(definition)
    walk.declare_accessors("attr_accessor" if maker[IDENTIFIER] == "Struct" else "attr_reader", made)
    _lower_members(walk, block and block.child_by_field_name("body"), 0)
    walk.leave(place)
    return (DEFINED, definition.index)


def on_method(walk: Ruby, node: Node) -> Expr:
    name, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
    listed, owner = node.child_by_field_name("parameters"), walk.enclosing_class()
    flags = STATIC if node.type == "singleton_method" else walk.member_flags
    kind = "function" if owner is None else "constructor" if walk.text(name) == "initialize" else "method"
    method = walk.declare(walk.text(name), name.start_byte, kind, node, body, flags)
    method.body = (listed or name).end_byte
    holder = node.child_by_field_name("object")
    if holder is not None and holder.type not in ("self", "constant"):
        walk.lower(holder)  # one object's own method
    else:
        walk.adopt(home_of_methods(walk), method)
    place = walk.enter(method)
    lower_parameters(walk, listed)
    walk.add_value(method, walk.lower(body))
    walk.leave(place)
    return (DEFINED, method.index)


on_singleton_method = on_method


def home_of_methods(walk: Ruby) -> Definition:
    """The scope that `def` adds to. Outside any class, a method in a block, such as a spec's, stays in that block."""
    return walk.enclosing_class() or (walk.module if walk.scope is walk.around() else walk.scope)


def define_constant(walk: Ruby, target: Node, value: Expr) -> None:
    if value[OP] == CALL and value[CALLEE][OP_AND_NAME] == (MEMBER, "type_member"):  # Sorbet
        walk.type_parameter(target)
        return
    place = walk.enter(walk.around())
    _enter_qualifier(walk, target)
    name = target.child_by_field_name("name") or target
    walk.define(name, "constant", target.parent or target, flags=STATIC).value = value
    walk.leave(place)
