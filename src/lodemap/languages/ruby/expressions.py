"""Lowers Ruby's calls, values and assignments. Constants are looked up as types; a block is a trailing argument."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.languages.ruby.idioms import record
from lodemap.languages.ruby.names import BLOCK_RUNNERS
from lodemap.syntax.builder import SHORT_LIST
from lodemap.syntax.expressions import (
    ANY_ARGUMENTS,
    CLASS_OF,
    CONTAINER,
    DEFINED,
    EXTERNAL,
    IMPORT,
    INDEX,
    INSTANCE,
    LITERAL,
    MEMBER,
    NAME,
    NAMED,
    NOTHING,
    PARAMETER,
    PROTOCOL,
    SELF,
    SELF_TYPE,
    SPREAD,
    SUPER,
    TUPLE,
    TYPE_MEMBER,
    TYPE_NAME,
    TYPE_OF,
    UNION,
    UNKNOWN,
    VALUE_NAMES,
    Expr,
    union,
)
from lodemap.syntax.facts import (
    ASSIGNED,
    CLASS_KINDS,
    DECLARING,
    KEYWORD_ONLY,
    KEYWORDS,
    STATIC,
    VARIADIC,
    Definition,
    Parameter,
)
from lodemap.syntax.fields import (
    ARGUMENTS,
    AT,
    BINDING_KIND,
    CALLEE,
    CONSTANT,
    IDENTIFIER,
    LABELLED_VALUE,
    OP,
    OP_AND_NAME,
    OPERAND,
    PARAMETER_TYPE,
    PAYLOAD,
    RECEIVER,
)
from lodemap.syntax.filling import filling
from lodemap.syntax.strings import interpolated

if TYPE_CHECKING:
    from lodemap.languages.ruby.syntax import Ruby


TOP_LEVEL = (IMPORT, "", 0, "", 0)
_PARAMETER_FLAGS = {"splat_parameter": VARIADIC, "forward_parameter": VARIADIC, "hash_splat_parameter": KEYWORDS}
_CLASS_TESTS = ("is_a?", "kind_of?", "instance_of?")
_UNPACKING = frozenset({"left_assignment_list", "destructured_left_assignment", "destructured_parameter"})


def is_constant(expr: Expr) -> bool:
    return expr[OP] in (TYPE_NAME, TYPE_MEMBER)


def is_class_name(expr: Expr) -> bool:
    return is_constant(expr) and not expr[IDENTIFIER].isupper()


def on_self(walk: Ruby, _: Node) -> Expr:
    around, index = walk.around(), walk.scope.index
    if walk.other_self is not None and walk.other_self[0] is around:
        return walk.other_self[1]
    if around.kind in CLASS_KINDS and around is not walk.scope:  # such a block is often run on an instance
        return (UNION, ((SELF, index), (SELF_TYPE, index)))
    return (SELF_TYPE if around.kind in CLASS_KINDS or around.flags & STATIC else SELF, index)


def _holder(walk: Ruby, name: str) -> Definition | None:
    """The scope in which a local variable already exists."""
    scope, last = walk.scope, walk.around()
    while not (scope.names and any(binding[BINDING_KIND] not in DECLARING for binding in scope.names.get(name, ()))):
        if scope is last or scope.outer is None:
            return None
        scope = scope.outer
    return scope


def lower_bare_word(walk: Ruby, node: Node) -> Expr:
    name = walk.text(node)
    if _holder(walk, name) is not None:
        return (NAME, name, node.start_byte, walk.scope.index)
    return walk.call(_on_self(walk, name, node), ())


def _on_self(walk: Ruby, name: str, node: Node) -> Expr:
    if walk.other_self or walk.enclosing_class():
        return (MEMBER, name, node.start_byte, on_self(walk, node))
    return (NAME, name, node.start_byte, walk.scope.index)


def on_constant(walk: Ruby, node: Node) -> Expr:
    return walk.type_name(node)


def on_scope_resolution(walk: Ruby, node: Node) -> Expr:
    parts = node.children
    return walk.type_member(parts[-1], walk.lower(parts[0]) if len(parts) > 2 else TOP_LEVEL)


def lower_state(walk: Ruby, node: Node) -> Expr:
    if walk.enclosing_class() is None:
        return (NAME, walk.text(node), node.start_byte, walk.scope.index)
    is_shared = node.type == "class_variable"
    return walk.member(node, (SELF_TYPE, walk.scope.index) if is_shared else on_self(walk, node))


# Calls


def on_call(walk: Ruby, node: Node) -> Expr:
    receiver, method = node.child_by_field_name("receiver"), node.child_by_field_name("method")
    if method is None:  # `callable.(...)`
        return walk.lower_children(node)
    name = walk.text(method)
    if receiver is not None:
        callee = (MEMBER, name, method.start_byte, walk.table[receiver.kind_id](receiver))
    else:
        callee = _inherited(walk, method) if name == "super" else _on_self(walk, name, method)
    listed = node.child_by_field_name("arguments")
    arguments = walk.lower_each(listed)
    if receiver is not None and name == "class":
        return (CLASS_OF, callee[RECEIVER])
    if receiver is not None and name in ("let", "cast") and len(arguments) == 2 and walk.text(receiver) == "T":
        return (INSTANCE, arguments[1])  # Sorbet
    if receiver is not None and name in ("push", "unshift", "append") and arguments:
        _may_contain(walk, callee[RECEIVER], "Array", arguments[0], node.end_byte)
    special = None if name == "super" else walk.lower_special_call(callee, node, arguments)
    if (block := node.child_by_field_name("block")) is not None:
        arguments.append((NAMED, "", walk.lower_block_of(callee, arguments, block)))
    call = walk.call(callee, arguments)
    if name in ("new", "with") and listed is not None and callee[OP] == MEMBER:
        made = record(callee[RECEIVER] if name == "with" else call)
        keys = [pair.children[0] for pair in listed.named_children if pair.type == "pair"]
        walk.facts.writes.extend(
            [filling(walk.text(key), key.start_byte, made) for key in keys if key.type == "hash_key_symbol"]
        )
    if name == "new" and callee[OP] == MEMBER and callee[RECEIVER][OP_AND_NAME] == (TYPE_NAME, "Class"):
        return (UNION, (*arguments[:1], UNKNOWN))  # a subclass, which may get any members
    return call if special is None else (UNION, (special, call))


def lower_plain_block(walk: Ruby, callee: Expr, block: Node) -> Expr:
    name = callee[IDENTIFIER] if callee[OP] in VALUE_NAMES else ""
    if name in BLOCK_RUNNERS and callee[OP] == MEMBER:
        outer, walk.other_self = walk.other_self, (walk.around(), callee[RECEIVER])
        try:
            return walk.lower(block)
        finally:
            walk.other_self = outer
    return walk.lower(block)


def on_super(walk: Ruby, node: Node) -> Expr:
    return walk.call(_inherited(walk, node), ANY_ARGUMENTS)


def _inherited(walk: Ruby, node: Node) -> Expr:
    method, owner = walk.around(), walk.enclosing_class()
    if owner is None or method.kind in CLASS_KINDS:
        return UNKNOWN
    parent = owner.bases[-1] if owner.bases else UNKNOWN
    return (MEMBER, method.name, node.start_byte, parent if method.flags & STATIC else (SUPER, walk.scope.index))


def on_pair(walk: Ruby, node: Node) -> Expr:
    parts = node.children
    key = walk.lower(parts[0])
    value = walk.lower(parts[-1]) if len(parts) > 2 else walk.on_identifier(parts[0])  # `name:` alone
    return (NAMED, key[CONSTANT] if key[OP] == LITERAL and key[CONSTANT] else "?", value)


def on_block_argument(walk: Ruby, node: Node) -> Expr:
    symbol = node.named_child(0) if node.named_child_count else None
    if symbol is None or symbol.type != "simple_symbol":
        return (NAMED, "", walk.lower(symbol))
    block = walk.anonymous("function", node)  # `&:name` is `{ |it| it.name }`
    block.parameters = (("", None, None, 0),)
    block.value = walk.call((MEMBER, walk.text(symbol)[1:], symbol.start_byte + 1, (PARAMETER, block.index, 0)), ())
    return (NAMED, "", (DEFINED, block.index))


def lower_spread(walk: Ruby, node: Node) -> Expr:
    return (SPREAD, walk.lower_last(node))


def on_yield(walk: Ruby, node: Node) -> Expr:
    """The values of a method's first `yield` become the parameter types of its block."""
    given = walk.lower_each(node.named_child(0) if node.named_child_count else None)
    method = walk.around()
    if given and method.parameters and method.parameters[-1][PARAMETER_TYPE] is None:
        block = walk.anonymous("function", node)
        block.parameters = tuple([("", (TYPE_OF, value), None, 0) for value in given])
        name, _, default, flags = method.parameters[-1]
        method.parameters = (*method.parameters[:-1], (name, (DEFINED, block.index), default, flags))
    return UNKNOWN


def lower_closure(walk: Ruby, node: Node, listed: Node | None = None) -> Expr:
    body = node.child_by_field_name("body")
    block = walk.anonymous("function", node, body)
    place = walk.enter(block)
    listed = listed or node.child_by_field_name("parameters")
    if listed is not None:
        lower_parameters(walk, listed)
    else:
        block.parameters = (("", None, NOTHING, 0),)
        for name in ("_1", "it"):
            if walk.source.find(name.encode(), node.start_byte, node.end_byte) > 0 and _holder(walk, name) is None:
                walk.local(name, (PARAMETER, block.index, 0), 0)
    walk.add_value(block, walk.lower(body))
    walk.leave(place)
    return (DEFINED, block.index)


def on_lambda(walk: Ruby, node: Node) -> Expr:
    return lower_closure(walk, node.children[-1], node.child_by_field_name("parameters"))


def lower_parameters(walk: Ruby, listed: Node | None) -> None:
    """A method's last parameter is its block, written or not. It also takes keywords that form a hash."""
    function = walk.scope
    parameters: list[Parameter] = []
    block = ""
    for node in listed.named_children if listed else ():
        name = node if node.type == "identifier" else node.child_by_field_name("name")
        text = "" if name is None else walk.text(name)
        if node.type == "block_parameter":
            block = text
            walk.local(text, EXTERNAL, 0)
        elif not node.is_extra:
            value: Expr = (PARAMETER, function.index, len(parameters))
            flags = _PARAMETER_FLAGS.get(node.type, KEYWORD_ONLY if node.type == "keyword_parameter" else 0)
            default = node.child_by_field_name("value")
            parameters.append((text, None, None if default is None else walk.lower(default), flags))
            if node.type in _UNPACKING:
                assign_to(walk, node, value, 0)
            elif flags & (VARIADIC | KEYWORDS):
                walk.local(text, (CONTAINER, "Array" if flags & VARIADIC else "Hash", ()), 0)
            else:
                walk.local(text, value, 0)
    function.parameters = (*parameters, (block, None, NOTHING, KEYWORDS)) if function.name else tuple(parameters)


# Values


def lower_string(walk: Ruby, node: Node) -> Expr:
    parts = node.children
    if len(parts) != 3 or parts[1].type != "string_content":
        return (LITERAL, "String", "") if len(parts) == 2 else interpolated(walk, node, "String")
    return walk.string("String", parts[1].start_byte, parts[1].end_byte)


def lower_word(walk: Ruby, node: Node) -> Expr:
    return walk.string("String", node.start_byte, node.end_byte)


def on_simple_symbol(walk: Ruby, node: Node) -> Expr:
    return walk.string("Symbol", node.start_byte + 1, node.end_byte)


def lower_array(walk: Ruby, node: Node) -> Expr:
    items = walk.lower_each(node)
    if node.type == "right_assignment_list":
        return (TUPLE, tuple(items))
    items = [(PROTOCOL, "each", item[OPERAND]) if item[OP] == SPREAD else item for item in items[:SHORT_LIST]]
    return (CONTAINER, "Array", (union(items),))


def on_hash(walk: Ruby, node: Node) -> Expr:
    values = [item[LABELLED_VALUE] for item in walk.lower_each(node)[:SHORT_LIST] if item[OP] == NAMED]
    return (CONTAINER, "Hash", (union(values),))


def on_element_reference(walk: Ruby, node: Node) -> Expr:
    operand, *keys = walk.lower_each(node)
    if is_class_name(operand):  # its own `[]`
        return walk.call((MEMBER, "[]", node.children[0].end_byte, operand), keys)
    return (INDEX, operand, UNKNOWN)


def on_binary(walk: Ruby, node: Node) -> Expr:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    operator = node.child_by_field_name("operator")
    kind, first = operator.type if operator else "", walk.lower(left)
    if kind in ("&&", "and") and right is not None:
        narrow_by(walk, left, right.start_byte, right.end_byte)
        return walk.lower(right)
    second = walk.lower(right)
    if kind == "<<":
        _may_contain(walk, first, "Array", second, node.end_byte)
    return (UNION, (first, second)) if kind in ("||", "or") else first if kind in ("+", "-", "<<") else EXTERNAL


# Assignment


def lower_plain_assignment(walk: Ruby, node: Node) -> Expr:
    parts = node.children
    value = walk.lower(parts[-1])
    assign_to(walk, parts[0], value, node.end_byte)
    return value


def on_operator_assignment(walk: Ruby, node: Node) -> Expr:
    parts = node.children
    value = walk.lower(parts[-1])
    if parts[1].type != "||=":
        return walk.lower(parts[0])
    if parts[0].type == "call" or (parts[0].type == "identifier" and _holder(walk, walk.text(parts[0]))):
        value = (UNION, (walk.lower(parts[0]), value))
    if parts[0].type != "call":
        assign_to(walk, parts[0], value, node.end_byte)
    return value


def assign_to(walk: Ruby, target: Node, value: Expr, start: int) -> None:
    kind = target.type
    if kind == "identifier":
        name = walk.text(target)
        walk.assign(name, value, start, _holder(walk, name) if start else None)
    elif kind in ("instance_variable", "class_variable"):
        member = lower_state(walk, target)
        walk.write(member)
        _may_hold(walk, member, value, start)
        if member[OP] == NAME:  # outside any class, as in a spec's `before`, neighbouring blocks see it
            walk.assign(member[IDENTIFIER], value, start, walk.scope.outer)
    elif kind in ("constant", "scope_resolution"):
        walk.define_constant(target, value)
    elif kind in _UNPACKING:
        for position, item in enumerate(target.named_children):
            assign_to(walk, item, (INDEX, value, (LITERAL, "Integer", position)), start)
    elif kind == "rest_assignment" and target.named_child_count:
        assign_to(walk, target.named_children[0], (CONTAINER, "Array", ()), start)
    elif kind == "call" and (method := target.child_by_field_name("method")):
        setter = (MEMBER, f"{walk.text(method)}=", method.start_byte, walk.lower_field(target, "receiver"))
        walk.call(setter, (value,))
    elif (element := walk.lower(target))[OP] == INDEX:
        _may_contain(walk, element[OPERAND], "Hash", value, start)


def _may_contain(walk: Ruby, holder: Expr, container: str, item: Expr, start: int) -> None:
    """Records that an item is put into a local or instance variable, which makes it a container of such items."""
    if item[OP] == LITERAL or item is EXTERNAL:
        return
    if holder[OP] == NAME and (scope := _holder(walk, holder[IDENTIFIER])):
        walk.bind(holder[IDENTIFIER], (ASSIGNED, start, start - 1, (CONTAINER, container, (item,))), scope)
    else:
        _may_hold(walk, holder, (CONTAINER, container, (item,)), start)


def _may_hold(walk: Ruby, member: Expr, value: Expr, start: int) -> None:
    """Give an instance variable a value, and a definition if it has none."""
    owner = walk.enclosing_class()
    if owner is None or member[OP] != MEMBER or not member[IDENTIFIER].startswith("@"):
        return
    flags = STATIC if member[RECEIVER][OP] == SELF_TYPE else 0
    namesakes = [walk.definitions[binding[PAYLOAD]] for binding in (owner.names or {}).get(member[IDENTIFIER], ())]
    field = next((each for each in namesakes if each.flags & STATIC == flags), None)
    if field is None:
        field = walk.declare_at(member[IDENTIFIER], member[AT], "field", member[AT], start, flags)
        walk.adopt(owner, field)
    walk.add_value(field, value)


def narrow_by(walk: Ruby, test: Node | None, start: int, end: int) -> None:
    """Note what `is_a?` proves in start..end, where the test holds."""
    if test is None or not walk.facts.calls:
        return
    if test.type == "binary" and test.children[1].type in ("&&", "and"):
        narrow_by(walk, test.children[0], start, end)
        narrow_by(walk, test.children[-1], start, end)
    elif (method := test.child_by_field_name("method")) and walk.text(method) in _CLASS_TESTS:
        call = next((c for c in reversed(walk.facts.calls) if c[CALLEE][AT] == method.start_byte), None)
        if call and call[ARGUMENTS] and call[CALLEE][OP] == MEMBER and call[CALLEE][RECEIVER][OP] == NAME:
            walk.narrow(call[CALLEE][RECEIVER][IDENTIFIER], (INSTANCE, call[ARGUMENTS][0]), start, end)
