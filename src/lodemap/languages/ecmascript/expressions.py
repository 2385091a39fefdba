"""Lowers expressions, JSX included."""

from __future__ import annotations

from tree_sitter import Node

from lodemap.languages.ecmascript.annotations import listed_types
from lodemap.languages.ecmascript.assignments import is_member_of, note_contents, note_inheritance, prototype_of
from lodemap.languages.ecmascript.conditions import as_narrowed
from lodemap.languages.ecmascript.globs import GLOBBERS, pattern_of_computed, patterns_of_call
from lodemap.languages.ecmascript.jsdoc import documented_type
from lodemap.languages.ecmascript.keys import note_key_argument
from lodemap.languages.ecmascript.names import WHOLE_MODULE
from lodemap.languages.ecmascript.walk import Walk
from lodemap.syntax.expressions import (
    CALL,
    CLASS_OF,
    CONTAINER,
    DEFINED,
    EXTERNAL,
    GENERIC,
    IMPORT,
    INDEX,
    INSTANCE,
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
    VALUE_NAMES,
    Expr,
    union,
)
from lodemap.syntax.facts import ASYNC, GENERATOR
from lodemap.syntax.fields import (
    AT,
    BUILTIN_NAME,
    CALLEE,
    CONSTANT,
    CONTENTS,
    IDENTIFIER,
    OP,
    OP_AND_NAME,
    OPERAND,
    RECEIVER,
)
from lodemap.syntax.filling import filling
from lodemap.syntax.strings import interpolated

_KEPT_ITEMS = 8  # of an array literal
_KEPT_NAMES = 24  # of one that lists names or calls, which may each be of another type
_NUMBER = (LITERAL, "number", None)
_SMALL_NUMBERS = {b"%d" % number: (LITERAL, "number", number) for number in range(256)}
_TEXT: Expr = (LITERAL, "string", None)
_INHERITING = frozenset({"inherits", "assign", "setPrototypeOf", "extend"})
_FILLING = {"push": "Array", "unshift": "Array", "add": "Set", "set": "Map"}
_TELLING = frozenset({*_INHERITING, *_FILLING, "call", "apply"})
_PREFIXED = frozenset({"await_expression", "unary_expression", "binary_expression"})
_CHAINING = frozenset({"member_expression", "call_expression"})
_LONGEST_CHAIN = 60
_AS_ONE_WORD = bytes.maketrans(b"._$", b"xxx")
_NOT_NAMES = frozenset({b"super", b"import", b"new", b""})
_UNUSUAL_MEMBERS = frozenset({"exports", "constructor"})
_LOADERS = frozenset({"require", "import"})


def on_this(walk: Walk, node: Node) -> Expr:
    return walk.this


def on_string(walk: Walk, node: Node) -> Expr:
    return walk.string("string", node.start_byte + 1, node.end_byte - 1)


def on_template_string(walk: Walk, node: Node) -> Expr:
    start, end = node.start_byte, node.end_byte
    if walk.source.find(b"${", start, end) < 0:
        return walk.string("string", start + 1, end - 1)
    return interpolated(walk, node, "string")


def on_number(walk: Walk, node: Node) -> Expr:
    return _SMALL_NUMBERS.get(walk.source[node.start_byte : node.end_byte], _NUMBER)


def on_parenthesized_expression(walk: Walk, node: Node) -> Expr:
    parts, start = node.children, node.start_byte
    value = walk.table[parts[1].kind_id](parts[1]) if len(parts) == 3 else walk.lower_last(node)
    return walk.typed(value, documented_type(walk, start)) if start in walk.docs else value


def on_unary_expression(walk: Walk, node: Node) -> Expr:
    parts = node.children
    walk.lower(parts[-1])
    return NOTHING if parts[0].type == "void" else EXTERNAL


def on_member_expression(walk: Walk, node: Node) -> Expr:
    at, end = node.start_byte, node.end_byte
    text = walk.source[at:end] if end - at <= _LONGEST_CHAIN else b""
    first, *others = text.split(b".")
    # A plain `a.b.c` is read from its text, at a fraction of the cost of visiting its nodes.
    if text.translate(_AS_ONE_WORD).isalnum() and first not in _NOT_NAMES and not first[:1].isdigit():
        expr = walk.this if first == b"this" else walk.name_at(walk.words[first], at)
        at += len(first) + 1
    else:
        parts = node.children
        expr, at = walk.table[parts[0].kind_id](parts[0]), parts[-1].start_byte
        others = [walk.source[at:end]]
    for spelt in others:
        name = walk.words[spelt]
        if walk.proved_members and expr[OP] == MEMBER and expr[IDENTIFIER] in walk.proved_members:
            expr = as_narrowed(walk, expr)
        if name in _UNUSUAL_MEMBERS or expr[OP] == IMPORT:
            expr = _unusual_member(walk, name, at, expr)
        else:
            expr = (MEMBER, name, at, expr)
            walk.uses.append(expr)
        at += len(spelt) + 1
    return expr


def _unusual_member(walk: Walk, name: str, at: int, receiver: Expr) -> Expr:
    if name == "exports" and receiver[OP_AND_NAME] == (NAME, "module"):
        return (DEFINED, 0)
    return (CLASS_OF, receiver) if name == "constructor" else walk.member_named(name, at, receiver)


def on_subscript_expression(walk: Walk, node: Node) -> Expr:
    parts = node.children
    operand = walk.table[parts[0].kind_id](parts[0])
    index = parts[2] if len(parts) == 4 else node.child_by_field_name("index")
    if index is not None and index.type == "string":
        return walk.use((MEMBER, *walk.key_of(index), operand))
    return (INDEX, operand, walk.lower(index))


def on_call_expression(walk: Walk, node: Node) -> Expr:
    parts = node.children
    if len(parts) > 2:  # the grammar reads `await f<T>()` as `(await f)<T>()`
        return _prefixed_call(walk, parts[0], parts, node)
    call = _call(walk, parts[0], parts, node)
    return (PROTOCOL, "await", call) if walk.awaited and node.id in walk.awaited else call


def _prefixed_call(walk: Walk, function: Node, parts: list[Node], node: Node) -> Expr:
    if function.type not in _PREFIXED:
        return _call(walk, function, parts, node)
    *others, last = function.named_children or [node]
    for other in others:
        walk.lower(other)
    value = UNKNOWN if last == node else _prefixed_call(walk, last, parts, node)
    if function.type != "await_expression":
        return UNKNOWN
    chain = node
    while (outer := chain.parent) and outer.type in _CHAINING and outer.start_byte == node.start_byte:
        chain = outer
    if chain == node:
        return (PROTOCOL, "await", value)
    walk.awaited.add(chain.id)  # in `await f<T>().g()`, it is the last call that is awaited
    return value


def _call(walk: Walk, function: Node, parts: list[Node], node: Node) -> Expr:
    listed = parts[-1]
    callee = walk.table[function.kind_id](function)
    uses = walk.uses
    if uses and uses[-1] is callee:
        uses.pop()
    elif callee[OP] == SUPER:
        callee = (MEMBER, "super", function.start_byte, callee)
    elif callee[OP] == IMPORT:  # `require("x").run()`
        callee = (
            (MEMBER, callee[IDENTIFIER], callee[AT], (IMPORT, WHOLE_MODULE, *callee[2:]))
            if callee[IDENTIFIER]
            else callee
        )
    if len(parts) > 2 and parts[-2].type == "type_arguments":
        callee = (GENERIC, callee, listed_types(walk, parts[-2]))
    arguments: list[Expr] = []
    quoted = []  # the strings among them that could be names
    if listed.type != "arguments":  # a tagged template
        arguments = [walk.lower(listed), (SPREAD, UNKNOWN)]
    elif listed.child_count > 2:
        table = walk.table
        for argument in listed.named_children:
            if not argument.is_extra or argument.is_error:
                value = table[argument.kind_id](argument)
                if (
                    value[OP] == LITERAL
                    and argument.type == "string"
                    and value[CONSTANT]
                    and value[CONSTANT].isidentifier()
                ):
                    quoted.append((len(arguments), argument.start_byte + 1))
                arguments.append(value)
    if (
        callee[OP] == NAME
        and callee[IDENTIFIER] in _LOADERS
        and arguments
        and arguments[0][OP_AND_NAME] == _TEXT[OP_AND_NAME]
    ):
        return _load(walk, callee, arguments, listed)
    call = walk.call(callee, arguments)
    for position, at in quoted if walk.is_typed else ():
        note_key_argument(walk, call, position, at)
    if callee[OP] == MEMBER:
        if callee[IDENTIFIER] in GLOBBERS and arguments:
            is_on_import_meta = walk.source.startswith(b"import.meta.glob", node.start_byte)
            for pattern in patterns_of_call(callee, arguments[0], is_on_import_meta):
                walk.imported(pattern, WHOLE_MODULE, listed.start_byte + 2)
        return _telling_call(walk, call, arguments, node) if arguments and callee[IDENTIFIER] in _TELLING else call
    if callee[OP] == NAME and callee[IDENTIFIER] == "inherits" and arguments:
        note_inheritance(walk, call, node)
    return call


def on_import(walk: Walk, node: Node) -> Expr:
    return (NAME, "import", node.start_byte, walk.scope.index)


def _load(walk: Walk, loader: Expr, arguments: list[Expr], listed: Node) -> Expr:
    if arguments[0][CONSTANT] is None:
        if pattern := pattern_of_computed(arguments[0]):
            walk.imported(pattern, WHOLE_MODULE, listed.start_byte + 2)
        return UNKNOWN
    module = walk.imported(arguments[0][CONSTANT], WHOLE_MODULE, listed.start_byte + 2)
    return module if loader[IDENTIFIER] == "require" else (CONTAINER, "Promise", (module,))


def type_call_expression(walk: Walk, node: Node) -> Expr:
    loaded = walk.lower(node)
    return loaded[CONTENTS][0] if loaded[OP] == CONTAINER else loaded  # as a type, `import("x")` is no promise


def type_type_query(walk: Walk, node: Node) -> Expr:
    inner = node.children[-1]
    is_module = walk.source.startswith(b"import(", inner.start_byte) and inner.type != "member_expression"
    return (TYPE_OF, walk.lower_type(inner) if is_module else walk.lower(inner))


def _telling_call(walk: Walk, call: Expr, arguments: list[Expr], node: Node) -> Expr:
    """A method call that may fill a collection, make a class inherit, or call another function."""
    callee = call[CALLEE]
    _, name, _, receiver = callee
    if name in _FILLING:
        if arguments[-1][OP] < SPREAD and arguments[-1][OP] != LITERAL:
            note_contents(walk, receiver, (CONTAINER, _FILLING[name], tuple(arguments)), node)
    elif name in _INHERITING:
        note_inheritance(walk, call, node)
        if is_member_of(callee, "Object", "assign"):
            return union([argument for argument in arguments if argument[OP] != SPREAD])
    elif receiver[OP] in VALUE_NAMES:
        # Only what is given as `this` tells these from a method that happens to be named `call`.
        through_prototype = receiver[OP] == MEMBER and prototype_of(receiver[RECEIVER]) is not None
        if through_prototype or arguments[0][OP] in (SELF, SELF_TYPE) or arguments[0] is NOTHING:
            _unread(walk, receiver)
            return walk.call(receiver, arguments[1:] if name == "call" else [(SPREAD, UNKNOWN)])
    return call


def _unread(walk: Walk, named: Expr) -> None:
    uses = walk.uses
    position = len(uses) - 1
    while position >= 0 and uses[position][AT] > named[AT]:
        position -= 1
    if position >= 0 and uses[position] is named:
        del uses[position]


def on_new_expression(walk: Walk, node: Node) -> Expr:
    made = walk.callee(walk.lower_field(node, "constructor"))
    if (listed := node.child_by_field_name("type_arguments")) is not None:
        made = (GENERIC, made, listed_types(walk, listed))
    return walk.call(made, walk.lower_each(node.child_by_field_name("arguments")), NEW)


def on_instantiation_expression(walk: Walk, node: Node) -> Expr:
    parts = node.children
    return (GENERIC, walk.lower(parts[0]), listed_types(walk, parts[-1]))


def on_as_expression(walk: Walk, node: Node) -> Expr:
    parts = node.children
    return walk.typed(walk.lower(parts[0]), walk.lower_type(parts[-1]))


def on_satisfies_expression(walk: Walk, node: Node) -> Expr:
    parts = node.children
    value = walk.lower(parts[0])
    walk.typed(value, walk.lower_type(parts[-1]))
    return value


def on_type_assertion(walk: Walk, node: Node) -> Expr:
    parts = node.children
    declared = walk.lower_first_type(parts[0])
    return walk.typed(walk.lower(parts[-1]), declared)


def on_await_expression(walk: Walk, node: Node) -> Expr:
    value = walk.lower(node.children[-1])
    return (
        value[CONTENTS][0]
        if value[OP] == CONTAINER and value[BUILTIN_NAME] == "Promise"
        else (PROTOCOL, "await", value)
    )


def on_yield_expression(walk: Walk, node: Node) -> Expr:
    value = walk.lower_last(node)
    delegates = node.child_count > 2 and node.children[1].type == "*"
    loop = "for await" if walk.scope.flags & ASYNC else "for"
    if walk.scope.flags & GENERATOR and walk.scope.type is None:
        walk.add_value(walk.scope, (PROTOCOL, loop, value) if delegates else value)
    elif walk.scope.flags & GENERATOR and not delegates:
        walk.expect(value, (PROTOCOL, loop, (INSTANCE, walk.scope.type)))
    return (PROTOCOL, "yield*", value) if delegates else UNKNOWN


def on_spread_element(walk: Walk, node: Node) -> Expr:
    return (SPREAD, walk.lower(node.children[-1]))


def on_array(walk: Walk, node: Node) -> Expr:
    items = walk.lower_each(node)
    if items and len(items) <= _KEPT_ITEMS and all(item[OP] != SPREAD for item in items):
        return (TUPLE, tuple(items))
    elements = [(PROTOCOL, "for", item[OPERAND]) if item[OP] == SPREAD else item for item in items]
    most = _KEPT_NAMES if elements and elements[0][OP] in (NAME, CALL) else _KEPT_ITEMS
    array = (CONTAINER, "Array", (union(elements[:most]),) if elements else ())
    if len(elements) > most:
        walk.further_items[id(array)] = (array, elements[most:])
    return array


def on_jsx_opening_element(walk: Walk, node: Node) -> Expr:
    name = node.child_by_field_name("name")
    props = None
    if name is not None and (name.type == "member_expression" or _is_component(walk.text(name))):
        component = walk.callee(walk.lower(name))
        walk.call(component, ((SPREAD, UNKNOWN),))
        props = (SPECIAL, "props", (component,))
    for part in node.named_children[1:]:
        if part.type == "type_arguments":
            listed_types(walk, part)
        elif part.type != "jsx_attribute":
            value = walk.lower(part)
            if props is not None and value[OP] == SPREAD:
                walk.expect(value[OPERAND], props)
        else:
            pieces = part.children
            value = walk.lower(pieces[-1]) if len(pieces) > 1 else UNKNOWN
            if props is not None:
                note_prop(walk, props, walk.text(pieces[0]), part.start_byte, value)
    return EXTERNAL


on_jsx_self_closing_element = on_jsx_opening_element


def note_prop(walk: Walk, props: Expr, name: str, at: int, value: Expr) -> None:
    """An attribute of a component's tag is a use of that prop."""
    site = filling(name, at, props)
    walk.facts.writes.append(site)
    walk.expect(value, site)


def _is_component(tag: str) -> bool:
    """Any other tag is the name of an element."""
    return not "a" <= tag[:1] <= "z" and "-" not in tag and ":" not in tag
