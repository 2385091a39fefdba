"""Lowers C++'s names, expressions and statements."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.languages.cfamily.expressions import BOOLEAN, INTEGER, initialise
from lodemap.languages.cfamily.names import (
    ADDRESS,
    ARROW,
    C_STRING,
    COMPARISONS,
    CONST,
    ELEMENT,
    GLOBAL,
    OPERATION,
    PART,
    POINTEE,
    POINTER,
)
from lodemap.languages.cfamily.types import lower_declarator, lower_parameters, lower_variable
from lodemap.syntax.expressions import (
    ANY_ARGUMENTS,
    BUILTIN,
    CALL,
    DEFINED,
    GENERIC,
    INSTANCE,
    LITERAL,
    MEMBER,
    NAME,
    NEW,
    NOTHING,
    PARAMETER,
    SELF,
    SPECIAL,
    SPREAD,
    TYPE_MEMBER,
    TYPE_NAME,
    TYPE_OF,
    UNKNOWN,
    Expr,
    name_in,
)
from lodemap.syntax.facts import LOCAL
from lodemap.syntax.fields import (
    AT,
    BINDING_END,
    BINDING_KIND,
    FORM,
    IDENTIFIER,
    OP,
    OPERAND,
    OPERANDS,
    PARAMETER_NAME,
    PARAMETER_TYPE,
    PAYLOAD,
    POSITION,
    TYPE_ARGUMENTS,
)
from lodemap.syntax.lowering import child_of

if TYPE_CHECKING:
    from lodemap.languages.cfamily.syntax import CFamily


_CASTS = frozenset("static_cast dynamic_cast const_cast reinterpret_cast qobject_cast".split())
_LONGEST_TYPE = 200
_MAKERS = frozenset("make_unique make_shared".split())
_TEMPLATES = frozenset("template_type template_function template_method".split())
_NEVER_OVERLOADED = frozenset({"&&", "||", "and", "or"})


def spelling(walk: CFamily, name: Node) -> str:
    """The name of a member, without the spaces that an operator's may have."""
    text = walk.source[name.start_byte : name.end_byte].decode("utf-8", "replace")
    if text.isidentifier():
        return text
    if name.type == "operator_cast":
        return " ".join(text.partition("(")[0].split())
    return "".join(text.split()).replace("operatornew", "operator new").replace("operatordel", "operator del")


def lower_qualifier(walk: CFamily, name: Node) -> tuple[Expr | None, Node]:
    """What stands before a name's last `::`, and what stands after it."""
    owner = None
    while True:
        kind = name.type
        if kind == "qualified_identifier":
            scope = name.child_by_field_name("scope")
            owner = (SPECIAL, GLOBAL, ()) if scope is None else path(walk, scope, TYPE_NAME, owner)
        elif kind != "dependent_name":
            return owner, name
        name = name.children[-1]


def path(walk: CFamily, node: Node, operation: int, owner: Expr | None = None) -> Expr:
    """A name with any qualifiers and template arguments. `operation` is NAME or TYPE_NAME."""
    name, kind, listed = node, node.type, None
    if kind in ("qualified_identifier", "dependent_name"):
        qualifier, name = lower_qualifier(walk, node)
        owner, kind = qualifier or owner, name.type
    if kind in _TEMPLATES:
        name, listed = name.children[0], name.children[-1]
    elif kind == "decltype":
        return walk.lower_type(name)
    arguments = () if listed is None else walk.lower_types(listed)
    if owner is not None:
        operation = MEMBER if operation == NAME else TYPE_MEMBER
    named = walk.use((operation, spelling(walk, name), name.start_byte, owner or walk.scope.index))
    return named if listed is None else (GENERIC, named, arguments)


def lower_value_name(walk: CFamily, node: Node) -> Expr:
    return path(walk, node, NAME)


def type_qualified_identifier(walk: CFamily, node: Node) -> Expr:
    return path(walk, node, TYPE_NAME)


type_template_type = type_qualified_identifier


def type_decltype(walk: CFamily, node: Node) -> Expr:
    return (TYPE_OF, walk.lower_last(node))


def type_placeholder_type_specifier(walk: CFamily, node: Node) -> Expr:
    return UNKNOWN


def type_number_literal(walk: CFamily, node: Node) -> Expr:
    text = walk.text(node)
    return (LITERAL, "int", int(text)) if text.isdecimal() and len(text) < 3 else UNKNOWN


def type_call_expression(walk: CFamily, node: Node) -> Expr:
    walk.lower(node)
    return UNKNOWN


type_binary_expression = type_unary_expression = type_call_expression


def on_this(walk: CFamily, node: Node) -> Expr:
    return (SPECIAL, ADDRESS, ((SELF, walk.scope.index),))


def on_string_literal(walk: CFamily, node: Node) -> Expr:
    return walk.string(C_STRING, node.start_byte + 1, node.end_byte - 1)


def on_number_literal(walk: CFamily, node: Node) -> Expr:
    text = walk.source[node.start_byte : node.end_byte]
    if b"." in text:
        return (LITERAL, "float" if text.endswith(b"f") else "double", None)
    suffix = text[len(text.rstrip(b"uUlL")) :].lower()
    return (
        (LITERAL, " ".join(["unsigned"] * (b"u" in suffix) + ["long"] * suffix.count(b"l")), None)
        if suffix
        else INTEGER
    )


def lower_receiver(walk: CFamily, operand: Expr, operator: bytes) -> Expr:
    if operator != b"->":
        return operand
    return operand[OPERANDS][0] if operand[OP] == SPECIAL and operand[FORM] == ADDRESS else (SPECIAL, ARROW, (operand,))


def on_field_expression(walk: CFamily, node: Node) -> Expr:
    parts = node.children
    operand, name = parts[0], parts[-1]
    receiver = walk.table[operand.kind_id](operand)
    if parts[-2].type == "->":
        receiver = walk.lower_receiver(receiver, b"->")
    return walk.member(name, receiver) if name.type == "field_identifier" else path(walk, name, NAME, receiver)


def on_pointer_expression(walk: CFamily, node: Node) -> Expr:
    parts = node.children
    return (SPECIAL, ADDRESS if parts[0].type == "&" else POINTEE, (walk.lower(parts[-1]),))


def on_unary_expression(walk: CFamily, node: Node) -> Expr:
    parts = node.children
    operand = walk.lower(parts[-1])
    return BOOLEAN if parts[0].type in ("!", "not") else operand


def on_binary_expression(walk: CFamily, node: Node) -> Expr:
    parts = node.children
    if len(parts) != 3:
        return walk.lower_children(node)
    left, sign, right = parts
    table, symbol = walk.table, sign.type
    first, second = table[left.kind_id](left), table[right.kind_id](right)
    if symbol in _NEVER_OVERLOADED or (_is_primitive(walk, first) and _is_primitive(walk, second)):
        return BOOLEAN if symbol in COMPARISONS else second if first[OP] == LITERAL else first
    return _operation(walk, symbol, sign.start_byte, first, second)


def on_assignment_expression(walk: CFamily, node: Node) -> Expr:
    left, sign, *others = node.children
    target = walk.table[left.kind_id](left)
    walk.write(target)
    values = [walk.lower(other) for other in others]
    if values and sign.type.endswith("=") and not _is_primitive(walk, target):
        _operation(walk, sign.type, sign.start_byte, target, values[-1])
    return target


def on_subscript_expression(walk: CFamily, node: Node) -> Expr:
    parts = node.children
    operand, keys = walk.lower(parts[0]), walk.lower_each(parts[-1])
    if _is_primitive(walk, operand):
        return (SPECIAL, POINTEE, (operand,))
    return _operation(walk, "[]", parts[-1].start_byte, operand, *keys)


def _operation(walk: CFamily, symbol: str, at: int, *operands: Expr) -> Expr:
    call = (CALL, (NAME, "operator" + symbol, at, walk.scope.index), operands)
    walk.facts.calls.append(call)
    return (SPECIAL, OPERATION, (call,))


def _is_primitive(walk: CFamily, value: Expr) -> bool:
    """Whether the expression alone shows that its value is a number or a pointer."""
    if value[OP] != NAME:
        return value[OP] == LITERAL or value is NOTHING
    bindings = walk.scope.names.get(value[IDENTIFIER]) if walk.scope.names else None
    if not bindings or bindings[-1][BINDING_KIND] != LOCAL or bindings[-1][BINDING_END] < value[AT]:
        return False
    held = bindings[-1][PAYLOAD]
    type = (
        held[OPERAND]
        if held[OP] == INSTANCE
        else walk.scope.parameters[held[POSITION]][PARAMETER_TYPE]
        if held[OP] == PARAMETER
        else None
    )
    return type is not None and (type[OP] == BUILTIN or (type[OP] == SPECIAL and type[FORM] == POINTER))


def on_parameter_pack_expansion(walk: CFamily, node: Node) -> Expr:
    return (SPREAD, walk.lower_last(node))


def on_call_expression(walk: CFamily, node: Node) -> Expr:
    parts = node.children
    function = parts[0]
    if function.type == "primitive_type":
        return walk.lower_cast(parts[-1], function)
    callee = walk.table[function.kind_id](function)
    if callee[OP] == SPECIAL and callee[FORM] == POINTEE:
        callee = callee[TYPE_ARGUMENTS][0]
    callee = walk.callee(callee)
    table = walk.table
    arguments = [table[argument.kind_id](argument) for argument in parts[-1].named_children]
    if callee[OP] == GENERIC and callee[TYPE_ARGUMENTS]:
        if callee[OPERAND][IDENTIFIER] in _CASTS:
            return instance(walk, callee[TYPE_ARGUMENTS][0], function.children[-1].named_child(0))
        if callee[OPERAND][IDENTIFIER] in _MAKERS:
            construct(walk, callee[TYPE_ARGUMENTS][0], arguments)
    return walk.call(callee, arguments)


def is_const(walk: CFamily, declaration: Node) -> bool:
    return any(child.type == "type_qualifier" and walk.text(child) == CONST for child in declaration.children)


def instance(walk: CFamily, type: Expr, declaration: Node | None) -> Expr:
    """A value of a type, as a declaration or a cast writes it."""
    is_marked = type[OP] != BUILTIN and declaration is not None and is_const(walk, declaration)
    return (INSTANCE, type, CONST) if is_marked else (INSTANCE, type)


def construct(walk: CFamily, type: Expr, arguments: list[Expr]) -> Expr:
    """Records a construction of a type, in place of the plain use that lowering the type recorded."""
    if (named := name_in(type)) is None:
        return (INSTANCE, type)
    uses = walk.uses
    for position in range(len(uses) - 1, -1, -1):
        if uses[position] is named:
            del uses[position]
            return walk.call(type, arguments, NEW)
        if uses[position][AT] < named[AT] - 1000:
            break
    return (INSTANCE, type)


def lower_arguments(walk: CFamily, listed: Node | None, type: Expr) -> list[Expr]:
    if listed is not None and listed.type == "initializer_list":
        return initialise(walk, listed, (INSTANCE, type))
    return walk.lower_each(listed)


def on_new_expression(walk: CFamily, node: Node) -> Expr:
    walk.lower_field(node, "placement")
    walk.lower_field(node, "declarator")
    type = walk.declared_type(node) or UNKNOWN
    if node.has_error:  # `new Node*[count]`
        return UNKNOWN
    return (
        SPECIAL,
        ADDRESS,
        (construct(walk, type, lower_arguments(walk, node.child_by_field_name("arguments"), type)),),
    )


def on_compound_literal_expression(walk: CFamily, node: Node) -> Expr:
    type = walk.declared_type(node) or UNKNOWN
    return construct(walk, type, lower_arguments(walk, node.children[-1], type))


def lower_initialiser(walk: CFamily, value: Node, type: Expr) -> Expr:
    if value.type not in ("initializer_list", "argument_list"):
        return walk.table[value.kind_id](value)
    arguments = lower_arguments(walk, value, type)
    return arguments[0] if type is UNKNOWN and arguments else construct(walk, type, arguments)


def lower_local(walk: CFamily, declarator: Node, base: Expr) -> None:
    parts = declarator.children if declarator.type == "init_declarator" else [declarator]
    name, type, function = lower_declarator(walk, parts[0], base)
    value = UNKNOWN
    if function is not None:
        listed = function.child_by_field_name("parameters")
        arguments = listed.named_children if listed else []
        if not arguments or any(_is_parameter(argument) for argument in arguments):
            lower_parameters(walk, function)
            return
        construct(walk, type, [_argument_read_as_parameter(walk, argument) for argument in arguments])
    elif len(parts) > 1 or (parts := _condition_value(walk, declarator)):
        value = walk.lower_initialiser(parts[-1], type)
    elif declarator.type == "identifier":
        construct(walk, type, [])
    if name is not None:
        _bind_local(
            walk,
            name,
            value if base is UNKNOWN else instance(walk, type, _declaration(walk, declarator)),
            declarator.end_byte + 1,
        )


def _declaration(walk: CFamily, declarator: Node) -> Node | None:
    """Finding a node's parent is slow, so it is done only if that may say `const`."""
    before = walk.source[max(declarator.start_byte - _LONGEST_TYPE, 0) : declarator.start_byte]
    return declarator.parent if b"const" in before.rpartition(b";")[2] else None


def _condition_value(walk: CFamily, declarator: Node) -> list[Node]:
    """In `if (auto found = find())`, the grammar puts the value inside the declaration."""
    if walk.source.startswith((b";", b","), declarator.end_byte):
        return []
    declaration = declarator.parent
    value = declaration and declaration.child_by_field_name("value")
    return [value] if value else []


def _bind_local(walk: CFamily, name: Node, value: Expr, start: int) -> None:
    if name.type != "structured_binding_declarator":
        walk.local(walk.text(name), value, start)
        return
    for position, part in enumerate(name.named_children):
        walk.local(walk.text(part), (SPECIAL, PART, (value, (LITERAL, "int", position))), start)


def _argument_read_as_parameter(walk: CFamily, parameter: Node) -> Expr:
    """Lowers an argument of `Lock lock(mutex, name())`, which the grammar takes for a parameter."""
    named, rest = parameter.child_by_field_name("type"), parameter.child_by_field_name("declarator")
    if named is None:
        return walk.lower(parameter)
    value = walk.name(named) if named.type == "type_identifier" else path(walk, named, NAME)
    if rest is None:
        return value
    listed = rest.child_by_field_name("parameters")
    if listed is None or rest.child_by_field_name("declarator"):
        walk.file.unparsed.append((rest.start_byte, rest.end_byte))
        is_call = walk.source[rest.start_byte] == ord("(")
        return walk.call(walk.callee(value), ANY_ARGUMENTS) if is_call else UNKNOWN
    return walk.call(
        walk.callee(value), [_argument_read_as_parameter(walk, argument) for argument in listed.named_children]
    )


def on_for_range_loop(walk: CFamily, node: Node) -> Expr:
    place = walk.enter_block(node)
    walk.lower_field(node, "initializer")
    base, element = walk.declared_type(node) or UNKNOWN, (SPECIAL, ELEMENT, (walk.lower_field(node, "right"),))
    name, type = lower_variable(walk, node.child_by_field_name("declarator"), base)
    if name is not None and (body := node.child_by_field_name("body")) is not None:
        _bind_local(walk, name, element if base is UNKNOWN else (INSTANCE, type), body.start_byte)
        walk.lower(body)
    walk.leave(place)
    return UNKNOWN


def on_catch_clause(walk: CFamily, node: Node) -> Expr:
    place = walk.enter_block(node)
    for name, type, _, _ in lower_parameters(walk, node):
        walk.local(name, (INSTANCE, type or UNKNOWN), node.start_byte)
    walk.lower_field(node, "body")
    walk.leave(place)
    return UNKNOWN


def on_lambda_expression(walk: CFamily, node: Node) -> Expr:
    captures = [capture for capture in node.children[0].named_children if capture.named_child_count == 2]
    captured = [(capture.named_children[0], walk.lower(capture.named_children[1])) for capture in captures]
    body, declarator = node.child_by_field_name("body"), node.child_by_field_name("declarator")
    function = walk.anonymous("function", node, body)
    place = walk.enter(function)
    for name, value in captured:
        walk.local(walk.text(name), value, function.body)
    walk.set_parameters(
        [
            (p[PARAMETER_NAME], None if _is_auto(p[PARAMETER_TYPE]) else p[PARAMETER_TYPE], *p[2:])
            for p in lower_parameters(walk, declarator)
        ]
    )
    function.type = trailing_type(walk, declarator)
    walk.lower(body)
    walk.leave(place)
    return (DEFINED, function.index)


def trailing_type(walk: CFamily, declarator: Node | None) -> Expr | None:
    trailing = declarator and child_of(declarator, "trailing_return_type")
    return walk.lower_first_type(trailing) if trailing else None


def on_return_statement(walk: CFamily, node: Node) -> Expr:
    value = walk.lower_last(node)
    if walk.scope.type is None and walk.in_function:
        walk.add_value(walk.scope, value)
    return UNKNOWN


def _is_auto(type: Expr | None) -> bool:
    return type is UNKNOWN or type == (SPECIAL, POINTER, (UNKNOWN,))


def _is_parameter(node: Node) -> bool:
    """Whether a node can only be a parameter, and not an argument that the grammar misread."""
    type, declarator = node.child_by_field_name("type"), node.child_by_field_name("declarator")
    if type is None or (declarator is not None and declarator.type == "abstract_function_declarator"):
        return False
    is_named = declarator is not None and declarator.type == "identifier"
    return is_named or type.start_byte > node.start_byte or type.type.endswith(("primitive_type", "specifier"))
