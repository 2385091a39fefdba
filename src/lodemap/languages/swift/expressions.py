"""Lowers the expressions that operators work on: names, literals, closures, and the arguments of calls."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from tree_sitter import Node

from lodemap.languages.swift import forms, types
from lodemap.languages.swift.declarations import lower_body
from lodemap.syntax.expressions import (
    CLASS_OF,
    CONTAINER,
    DEFINED,
    INSTANCE,
    LITERAL,
    MEMBER,
    NAME,
    NAMED,
    NOTHING,
    PARAMETER,
    SELF_TYPE,
    SPECIAL,
    TUPLE,
    UNKNOWN,
    Expr,
    name_in,
)
from lodemap.syntax.facts import EVERYWHERE, LOCAL, VARIADIC, Definition, Parameter
from lodemap.syntax.fields import (
    BINDING_END,
    BINDING_KIND,
    BINDING_START,
    DEFINITION_INDEX,
    FORM,
    IDENTIFIER,
    ITEMS,
    OP,
    OP_AND_NAME,
    OPERANDS,
    RECEIVER,
)
from lodemap.syntax.filling import filling
from lodemap.syntax.lowering import child_of, parts_of

if TYPE_CHECKING:
    from lodemap.languages.swift.syntax import Swift

_UNTYPED: Final[Parameter] = ("", None, None, 0)
_MOST_SHORTHAND_PARAMETERS: Final = 32


def on_simple_identifier(walk: Swift, node: Node) -> Expr:
    name, at = walk.word(node)
    if name[:1] == "$" and name[1:].isdecimal():
        return _shorthand_parameter(walk, int(name[1:]))
    if name == "_":
        return UNKNOWN
    if name == "self":  # as in `guard let self`
        return walk.own_value()
    if name == forms.SELF_NAME:
        own = (SELF_TYPE, walk.scope.index)
        return (MEMBER, name, at, own) if walk.source.startswith(b"(", node.end_byte) else own
    is_derived = name[:1] == "$" or (name[:1] == "_" and walk.is_wrapper_name(name))
    if any(_is_local(scope, name, at) for scope in (walk.scope.outwards() if is_derived else (walk.scope,))):
        return (NAME, name, at, walk.scope.index)
    # A local of the property's own name does not hide these.
    return member(walk, name, at, walk.own_value()) if is_derived else walk.use((NAME, name, at, walk.scope.index))


def _is_local(scope: Definition, name: str, at: int) -> bool:
    """Uses of local variables are not recorded as sites."""
    bindings = scope.names.get(name) if scope.names else None
    last = bindings[-1] if bindings else None
    return last is not None and last[BINDING_KIND] == LOCAL and last[BINDING_START] <= at <= last[BINDING_END]


def member(walk: Swift, name: str, at: int, receiver: Expr) -> Expr:
    """`$name` and `_name` are uses of the wrapped property `name`."""
    form = forms.PROJECTED if name[:1] == "$" else None
    if name[:1] == "_" and walk.is_wrapper_name(name):
        form = forms.WRAPPER
    if form is None:
        return walk.use((MEMBER, name, at, receiver))
    return forms.special(form, walk.use((MEMBER, name[1:], at + 1, receiver)))


def _shorthand_parameter(walk: Swift, position: int) -> Expr:
    closure = walk.closure
    if closure is None or position > _MOST_SHORTHAND_PARAMETERS:
        return UNKNOWN
    closure.parameters += (_UNTYPED,) * (position + 1 - len(closure.parameters))
    return forms.special(forms.CLOSURE_PARAMETER, (PARAMETER, closure.index, position))


def on_self_expression(walk: Swift, node: Node) -> Expr:
    return walk.own_value()


def lower_string(walk: Swift, node: Node) -> Expr:
    pieces = parts_of(node)
    for piece in pieces:
        if piece.type in ("interpolated_expression", "raw_str_interpolation"):
            walk.lower(piece)
    if len(pieces) == 1 and pieces[0].type == "line_str_text":
        return walk.string("String", pieces[0].start_byte, pieces[0].end_byte)
    return (LITERAL, "String", None)


def on_value_argument_label(walk: Swift, node: Node) -> Expr:
    return UNKNOWN


def on_selector_expression(walk: Swift, node: Node) -> Expr:
    return walk.lower_plain(node)


def on_tuple_expression(walk: Swift, node: Node) -> Expr:
    written = _labelled_items(node)
    items, labels = tuple([walk.lower(item) for _, item in written]), [label for label, _ in written]
    return items[0] if len(items) == 1 else types.labelled_tuple(walk, forms.LABELLED_VALUES, items, labels)


def _labelled_items(node: Node) -> Sequence[tuple[Node | None, Node | None]]:
    """The arguments or the items of a tuple, each after its label."""
    if node.type == "value_arguments":
        return [(each.child_by_field_name("name"), each.child_by_field_name("value")) for each in parts_of(node)]
    return types.labelled_nodes(parts_of(node)) if node.type == "tuple_expression" else []


def needs_context(expr: Expr) -> bool:
    """Whether its type comes from the code around it, as that of `.member` or a closure does."""
    if expr[OP] == TUPLE:
        return any(map(needs_context, expr[ITEMS]))
    if expr[OP] == SPECIAL and expr[FORM] in (forms.FIRST_KNOWN, forms.LABELLED_VALUES):
        return any(map(needs_context, expr[OPERANDS]))
    return bool(expr[OP] == DEFINED)


def one_of(walk: Swift, values: Sequence[Expr]) -> Expr:
    """Values that must all have one type. Until the code around them says which, each takes it from the others."""
    values = [value for value in values if value is not NOTHING]
    if len(values) < 2:
        return values[0] if values else NOTHING
    dependent = [value for value in values if needs_context(value)]
    telling = sorted([value for value in values if not needs_context(value)], key=forms.is_literal)[:3]
    for value in dependent if telling else ():
        walk.expect(value, telling[0])
    if not dependent and telling[0][OP] == LITERAL:
        return telling[0]
    return forms.special(forms.FIRST_KNOWN, *telling, *dependent)


def on_array_literal(walk: Swift, node: Node) -> Expr:
    return _collection(walk, node, "Array", forms.ARRAY_LITERAL, {-1: walk.lower_each(node)})


def on_dictionary_literal(walk: Swift, node: Node) -> Expr:
    items = walk.lower_each(node)
    return _collection(walk, node, "Dictionary", forms.DICTIONARY_LITERAL, {0: items[::2], 1: items[1::2]})


def _collection(walk: Swift, node: Node, builtin: str, name: str, columns: dict[int, list[Expr]]) -> Expr:
    contents = {position: one_of(walk, items) for position, items in columns.items()}
    literal = (CONTAINER, builtin, tuple(contents.values()))
    if not any(map(needs_context, contents.values())):
        return literal
    placeholder = walk.placeholder(name, node.start_byte)
    walk.definitions[placeholder[DEFINITION_INDEX]].value = literal
    for position, content in contents.items():
        expected = forms.special(
            forms.LITERAL_ITEM, forms.special(forms.EXPECTED, placeholder), (LITERAL, "Int", position)
        )
        siblings = [item for item in columns[position] if not needs_context(item)][:1]
        walk.expect(content, forms.special(forms.FIRST_KNOWN, expected, *siblings))
    return placeholder


def on_lambda_literal(walk: Swift, node: Node) -> Expr:
    captured = [_captured(walk, item) for item in parts_of(node.child_by_field_name("captures"))]
    closure = walk.anonymous("function", node)
    own = (DEFINED, closure.index)
    place, outer = walk.enter(closure), walk.closure
    for name, value in filter(None, captured):
        walk.local(name, value, node.start_byte)
    if signature := node.child_by_field_name("type"):
        _lower_signature(walk, signature, closure)
    else:
        walk.closure = closure
    result = forms.special(forms.CLOSURE_RESULT, own) if closure.type is None else (INSTANCE, closure.type)
    walk.add_value(closure, lower_body(walk, node, result))
    walk.closure = outer
    walk.leave(place)
    return own


def _captured(walk: Swift, item: Node) -> tuple[str, Expr] | None:
    name, value = item.child_by_field_name("name"), item.child_by_field_name("value")
    if name is None or walk.text(name) == "self":
        return None
    if value is None:  # it goes on meaning the same thing
        walk.lower(name)
        return None
    return walk.word(name)[0], walk.lower(value)


def _lower_signature(walk: Swift, signature: Node, closure: Definition) -> None:
    for position, written in enumerate(parts_of(child_of(signature, "lambda_function_type_parameters"))):
        names = [walk.word(each)[0] for each in written.children if each.type == "simple_identifier"] or ["_"]
        declared = types.type_after(walk, written, ":")
        closure.parameters += ((names[-1], declared, None, VARIADIC * (child_of(written, "...") is not None)),)
        value = forms.special(forms.CLOSURE_PARAMETER, (PARAMETER, closure.index, position))
        walk.bind(names[-1], (LOCAL, 0, EVERYWHERE, value))
        if names[-1][:1] == "$":  # it takes a wrapper, and has both names
            walk.bind(names[-1][1:], (LOCAL, 0, EVERYWHERE, (MEMBER, "wrappedValue", written.start_byte, value)))
    closure.type = types.type_after(walk, signature, "->")


def on_macro_invocation(walk: Swift, node: Node) -> Expr:
    name = child_of(node, "simple_identifier")
    callee = UNKNOWN if name is None else (NAME, walk.text(name), name.start_byte, walk.scope.index)
    return lower_call(walk, callee, parts_of(child_of(node, "call_suffix")))


def lower_call(walk: Swift, callee: Expr, parts: Sequence[Node]) -> Expr:
    """`parts` are the parentheses and the trailing closures. The first of those closures has the label ""."""
    arguments: list[Expr] = []
    labels: list[tuple[str, int]] = []
    block_label = ""
    for part in parts:
        if part.type == "lambda_literal":
            arguments.append((NAMED, block_label, walk.lower(part)))
        elif part.type == "simple_identifier":
            block_label = walk.word(part)[0]
            labels.append(walk.word(part))
        for label, written in _labelled_items(part):
            value = walk.lower(written)
            if label is None or walk.text(label) == "_":
                arguments.append(value)
            else:
                labels.append(walk.word(label))
                arguments.append((NAMED, labels[-1][0], value))
    if callee[OP_AND_NAME] == (NAME, "type") and [label for label, _ in labels] == ["of"]:
        return (CLASS_OF, arguments[0])
    call = walk.call(callee, arguments)
    if callee[OP_AND_NAME] == (MEMBER, "contains") and len(arguments) == 1:  # `[.small, .large].contains(size)`
        walk.expect(callee[RECEIVER], (CONTAINER, "Array", (arguments[0],)))
    name = name_in(callee)
    if name is not None and (name[IDENTIFIER] == forms.INITIALISER or forms.is_type_name(name[IDENTIFIER])):
        filled = forms.special(forms.MEMBERWISE, call)
        walk.facts.writes.extend([filling(label, at, filled) for label, at in labels])
    return call
