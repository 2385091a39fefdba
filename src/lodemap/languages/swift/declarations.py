"""Lowers Swift's imports, types, extensions, functions and properties."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

from tree_sitter import Node

from lodemap.languages.swift import forms, patterns, types
from lodemap.syntax.expressions import (
    CALL,
    DEFINED,
    EXTERNAL,
    GENERIC,
    INSTANCE,
    MEMBER,
    NAME,
    NAMED,
    NOTHING,
    PARAMETER,
    SELF_TYPE,
    TYPE_OF,
    UNKNOWN,
    Expr,
    name_in,
)
from lodemap.syntax.facts import (
    ABSTRACT,
    ASYNC,
    BY_REFERENCE,
    CLASS_KINDS,
    EVERYWHERE,
    EXPORTED,
    FILE_LOCAL,
    HIDDEN,
    IN_ORDER,
    LOCAL,
    OVERRIDE,
    PRIVATE,
    STATIC,
    TAKES_BLOCK,
    VARIADIC,
    Definition,
    Parameter,
)
from lodemap.syntax.fields import AT, BUILTIN_NAME, IDENTIFIER, OP, OPERAND, TYPE_ARGUMENTS
from lodemap.syntax.lowering import child_of, parts_of

if TYPE_CHECKING:
    from lodemap.languages.swift.syntax import Swift

_ACCESS: Final = {
    **dict.fromkeys(("public", "open", "package"), EXPORTED),
    **dict.fromkeys(("private", "fileprivate"), PRIVATE | FILE_LOCAL),
    "internal": 0,
}
_MODIFIERS: Final = {"static": STATIC, "class": STATIC, "override": OVERRIDE}
_TYPE_KINDS: Final = {"struct": "struct", "enum": "enum", "extension": "impl", "protocol": "interface"}
_KEYWORD_NAMES: Final = {
    "init_declaration": forms.INITIALISER,
    "deinit_declaration": "deinit",
    "subscript_declaration": forms.SUBSCRIPT,
}
_CHOICE_ATTRIBUTES: Final = (b"@_disfavoredOverload", b"@available(*, unavailable")
_SETTERS: Final = {"computed_setter": "newValue", "willset_clause": "newValue", "didset_clause": "oldValue"}


class _Modifiers(NamedTuple):
    flags: int
    attributes: list[Node]
    words: list[str]


def _modifiers(walk: Swift, node: Node) -> _Modifiers:
    written = parts_of(child_of(node, "modifiers"))
    words = [walk.text(each) for each in written if each.type != "attribute"]
    flags = next((_ACCESS[word] for word in words if word in _ACCESS), walk.inherited_access)
    for word in words:
        flags |= _MODIFIERS.get(word, 0)
    return _Modifiers(flags, [each for each in written if each.type == "attribute"], words)


def hidden(walk: Swift, name: str, kind: str, at: int, flags: int = 0) -> Definition:
    """A definition that is not written anywhere."""
    return walk.declare_at(name, at, kind, at, at, flags | HIDDEN)


def _define(walk: Swift, name: Node, kind: str, node: Node, body: Node | None, flags: int) -> Definition:
    definition = walk.declare(*walk.word(name), kind, node, body, flags)
    walk.publish(definition)
    return definition


def _decorate(walk: Swift, definition: Definition, attributes: list[Node], wrapped: Expr | None = None) -> None:
    """A property wrapper is initialised with the property's value, as its first argument."""
    for attribute in attributes:
        named = parts_of(attribute)[0]
        if not forms.is_type_name(walk.text(named)):  # the compiler's own, like `@objc`
            is_last_choice = walk.source.startswith(_CHOICE_ATTRIBUTES, attribute.start_byte)
            name = forms.LAST_CHOICE if is_last_choice else walk.text(named)
            definition.decorators += ((NAME, name, named.start_byte, walk.scope.index),)
            continue
        mark = walk.lower_type(named)
        if child_of(attribute, "(") is not None:
            walk.callee(mark)
            arguments = [] if wrapped is None else [(NAMED, "wrappedValue", wrapped)]
            mark = walk.call(mark, arguments + _attribute_arguments(walk, attribute))
        definition.decorators += (mark,)
        wrapped = None
    if attributes and walk.source[definition.start : definition.start + 1] == b"@":
        after = walk.source[attributes[-1].end_byte : definition.at]
        definition.head = definition.at - len(after.lstrip()) if b"\n" in after else definition.start


def _attribute_arguments(walk: Swift, attribute: Node) -> list[Expr]:
    written = types.labelled_nodes(parts_of(attribute)[1:])
    return [(NAMED, walk.word(label)[0], walk.lower(node)) if label else walk.lower(node) for label, node in written]


def on_import_declaration(walk: Swift, node: Node) -> Expr:
    path = parts_of(child_of(node, "identifier"))
    if path:
        module = walk.text(path[0])
        walk.imported(module, "", path[0].start_byte)
        if len(path) > 1 and path[0].parent and (kind := path[0].parent.prev_sibling) and kind.type != "import":
            walk.imported(module, *walk.word(path[1]))  # `import struct Module.Name`
        marks = [walk.text(each) for each in _modifiers(walk, node).attributes]
        for mark, posting in (("@testable", forms.TESTABLE_IMPORTS), ("@_exported", forms.EXPORTED_IMPORTS)):
            if mark in marks:
                walk.facts.postings.setdefault(posting, []).append(module)
    return NOTHING


def lower_type_declaration(walk: Swift, node: Node) -> Expr:
    keyword, name, body = map(node.child_by_field_name, ("declaration_kind", "name", "body"))
    if keyword is None or name is None:
        return walk.lower_children(node)
    kind, modifiers = _TYPE_KINDS.get(keyword.type, "class"), _modifiers(walk, node)
    if kind == "impl":
        definition = _declare_extension(walk, name, node, body)
    else:
        definition = _define(walk, name, kind, node, body, modifiers.flags)
    _decorate(walk, definition, modifiers.attributes)
    place, outer_access = walk.enter(definition), walk.inherited_access
    types.declare_generics(walk, node)
    specifiers = [each for each in node.children if each.type == "inheritance_specifier"]
    definition.bases = tuple([types.last_type(walk, each) or UNKNOWN for each in specifiers])
    types.lower_constraints(walk, node)
    walk.inherited_access = modifiers.flags if kind in ("impl", "interface") else 0
    for member in parts_of(body):
        walk.lower(member)
    walk.inherited_access = outer_access
    _supply_initialiser(walk, definition)
    walk.leave(place)
    return NOTHING


def _declare_extension(walk: Swift, extended: Node, node: Node, body: Node | None) -> Definition:
    receiver = walk.lower_type(extended)
    if receiver[OP] == GENERIC and name_in(receiver) is None:  # `extension [Item]`
        name = (NAME, receiver[OPERAND][BUILTIN_NAME], extended.start_byte, walk.scope.index)
        receiver = (GENERIC, name, receiver[TYPE_ARGUMENTS])
    named = name_in(receiver) or (NAME, "", extended.start_byte)
    extension = walk.declare(named[IDENTIFIER], named[AT], "impl", node, body)
    extension.receiver = receiver
    return extension


def _supply_initialiser(walk: Swift, definition: Definition) -> None:
    """Declares the memberwise initialiser, which the compiler gives a struct that has none in its own body."""
    if definition.kind != "struct" or walk.defined_in(definition, forms.INITIALISER):
        return
    parameters: list[Parameter] = []
    for member in walk.definitions[definition.index + 1 :]:
        if member.parent == definition.index and member.kind == "field" and not member.flags & STATIC:
            declared = member.type or (TYPE_OF, member.value or UNKNOWN)
            has_default = member.value is not None or _is_optional(declared) or bool(member.decorators)
            flags = IN_ORDER | TAKES_BLOCK * _is_function_type(declared)
            parameters.append((member.name, declared, EXTERNAL if has_default else None, flags))
    initialiser = hidden(walk, forms.INITIALISER, "constructor", definition.at, definition.flags & EXPORTED)
    initialiser.parameters = tuple(parameters)
    walk.publish(initialiser)


def on_enum_entry(walk: Swift, node: Node) -> Expr:
    """A case that has a payload is typed as the function that makes it."""
    own = (SELF_TYPE, walk.scope.index)
    case = None
    for position, child in enumerate(node.children):
        if node.field_name_for_child(position) == "name":
            case = _define(walk, child, "variant", node, None, STATIC | walk.scope.flags & EXPORTED)
            case.type = own
            if child.prev_sibling and child.prev_sibling.type == ",":
                case.start = case.head = child.start_byte
        elif child.type == "enum_type_parameters" and case is not None:
            maker = walk.anonymous("function", child)
            maker.parameters, maker.type = tuple(_payload_parameters(walk, child)), own
            case.type = (DEFINED, maker.index)
        elif node.field_name_for_child(position) == "raw_value":
            walk.lower(child)
    return NOTHING


def _payload_parameters(walk: Swift, node: Node) -> list[Parameter]:
    parameters: list[Parameter] = []
    label = None
    for child in parts_of(node):
        if child.prev_sibling is not None and child.prev_sibling.type == "=" and parameters:
            parameters[-1] = _with_default(walk, parameters[-1], child)
        elif child.type in ("simple_identifier", "wildcard_pattern"):
            label = walk.word(child)[0].strip("_") if label is None else label
        elif child.type != "type_modifiers":
            parameters.append((label or "", walk.lower_type(child), None, IN_ORDER))
            label = None
    return parameters


def _with_default(walk: Swift, parameter: Parameter, default: Node) -> Parameter:
    label, declared, _, flags = parameter
    value = walk.lower(default)
    walk.as_type(value, declared or UNKNOWN)
    return (label, declared, value, flags)


def on_typealias_declaration(walk: Swift, node: Node) -> Expr:
    if name := child_of(node, "type_identifier"):
        alias = _define(walk, name, "type", node, None, _modifiers(walk, node).flags)
        place = walk.enter(alias)
        types.declare_generics(walk, node)
        alias.type = types.type_after(walk, node, "=")
        walk.leave(place)
    return NOTHING


def on_associatedtype_declaration(walk: Swift, node: Node) -> Expr:
    """It is a generic parameter of its protocol, whose argument each conforming type gives by name."""
    if name := child_of(node, "type_identifier"):
        parameter = walk.defined_in(walk.scope, walk.text(name)) or walk.type_parameter(name)
        parameter.type = types.type_after(walk, node, ":")
        types.type_after(walk, node, "=")
    return NOTHING


def lower_function(walk: Swift, node: Node) -> Expr:
    keyword = _KEYWORD_NAMES.get(node.type)
    name = child_of(node, keyword) if keyword else node.child_by_field_name("name")
    name = name or child_of(node, "simple_identifier")
    if name is None:
        return walk.lower_children(node)
    body = node.child_by_field_name("body") or child_of(node, "computed_property")
    modifiers, is_member = _modifiers(walk, node), walk.scope.kind in CLASS_KINDS
    flags = (
        modifiers.flags | ASYNC * (child_of(node, "async") is not None) | ABSTRACT * (walk.scope.kind == "interface")
    )
    kind = "constructor" if keyword == forms.INITIALISER else "method" if is_member else "function"
    written, at = walk.word(name)
    if not keyword and name.type != "simple_identifier":
        written = forms.OPERATOR + written
    function = walk.declare(written, at, "macro" if node.type == "macro_declaration" else kind, node, body, flags)
    walk.publish(function)
    _decorate(walk, function, modifiers.attributes)
    place = walk.enter(function)
    types.declare_generics(walk, node)
    types.lower_constraints(walk, node)
    _lower_parameters(walk, node, function)
    function.type = types.type_after(walk, node, "->")
    if kind == "constructor" and child_of(node, "?"):
        function.type = types.optional((SELF_TYPE, function.index))
    result = None if function.type is None or kind == "constructor" else (INSTANCE, function.type)
    if body is not None:
        lower_body(walk, body, result)
    walk.leave(place)
    return NOTHING


def _lower_parameters(walk: Swift, node: Node, function: Definition) -> None:
    """A parameter goes by its label. Those of operators have none, nor those of subscripts unless one is added."""
    parameters: list[Parameter] = []
    for position, child in enumerate(node.children):
        if child.type == "parameter":
            names = [walk.word(each)[0] for each in child.children if each.type == "simple_identifier"] or [""]
            is_labelled = not forms.is_operator(function.name)
            is_labelled = is_labelled and (function.name != forms.SUBSCRIPT or len(names) > 1)
            declared = types.last_type(walk, child) or UNKNOWN
            if b"@autoclosure" in walk.source[child.start_byte : child.end_byte] and declared[OP] == DEFINED:
                value: Expr = (INSTANCE, declared)
                declared = walk.definitions[declared[OPERAND]].type or UNKNOWN
            else:
                value = (PARAMETER, function.index, len(parameters))
            flags = IN_ORDER | TAKES_BLOCK * _is_function_type(declared)
            written = child_of(child, "parameter_modifiers")
            flags |= BY_REFERENCE * (written is not None and "inout" in walk.text(written))
            if child_of(child, "...") is not None:
                flags, value = flags | VARIADIC, (INSTANCE, (GENERIC, types.ARRAY, (declared,)))
            parameters.append((names[0] if is_labelled and names[0] != "_" else "", declared, None, flags))
            walk.bind(names[-1], (LOCAL, function.body, EVERYWHERE, value))
        elif node.field_name_for_child(position) == "default_value" and parameters and child.is_named:
            parameters[-1] = _with_default(walk, parameters[-1], child)
        elif child.type == "throws_clause":
            types.last_type(walk, child)
    function.parameters = tuple(parameters)


def _is_function_type(declared: Expr) -> bool:
    return _is_function_type(declared[TYPE_ARGUMENTS][0]) if _is_optional(declared) else declared[OP] == DEFINED


def _is_optional(declared: Expr) -> bool:
    return bool(declared[OP] == GENERIC and declared[OPERAND] == types.OPTIONAL)


def lower_body(walk: Swift, body: Node, result: Expr | None) -> Expr:
    """Lowers statements or accessors. It gives the value of a body that is one expression, which is then returned."""
    outer = walk.result, walk.inherited_access
    walk.result, walk.inherited_access = result, 0
    value = NOTHING
    for child in parts_of(body):
        if child.type == "statements":
            value = walk.lower(child)
            if result is not None:
                walk.expect(value, result)
        elif child.type in _SETTERS:
            place = walk.enter_block(child)
            name = child_of(child, "simple_identifier")
            walk.local(walk.text(name) if name else _SETTERS[child.type], result or UNKNOWN, child.start_byte)
            lower_body(walk, child, None)
            walk.leave(place)
        elif child.type in ("computed_getter", "computed_modify"):
            lower_body(walk, child, result)
        elif child.is_error:
            walk.lower(child)
    walk.result, walk.inherited_access = outer
    return value


class _Variable(NamedTuple):
    pattern: Node
    parts: dict[str, Node]  # its `type`, its `value` and its `accessors`, as far as it has them


def _variables_in(node: Node) -> list[_Variable]:
    variables: list[_Variable] = []
    for position, child in enumerate(node.children):
        if child.type == "pattern":
            variables.append(_Variable(child, {}))
        elif variables and child.type == "type_annotation":
            for earlier in reversed(variables):  # `var x, y: Int`
                if earlier.parts:
                    break
                earlier.parts["type"] = child
        elif variables and child.type in ("computed_property", "willset_didset_block"):
            variables[-1].parts["accessors"] = child
        elif variables and child.is_named and node.field_name_for_child(position) == "value":
            variables[-1].parts["value"] = child
    return variables


def lower_variables(walk: Swift, node: Node) -> Expr:
    is_local = walk.in_function or walk.block_end != EVERYWHERE
    for variable in _variables_in(node):
        name = variable.pattern.child_by_field_name("bound_identifier") or child_of(
            variable.pattern, "simple_identifier"
        )
        if name is not None and not is_local and walk.text(name) != "_":
            _lower_property(walk, node, name, variable.parts)
            continue
        declared = types.last_type(walk, variable.parts.get("type"))
        value = walk.lower(variable.parts.get("value"))
        value = value if declared is None else walk.as_type(value, declared)
        if accessors := variable.parts.get("accessors"):
            lower_body(walk, accessors, value)
        end = max(part.end_byte for part in (variable.pattern, *variable.parts.values()))
        patterns.match(walk, variable.pattern.children, value, end, binds=True)
        if name is not None and (attributes := _modifiers(walk, node).attributes):
            wrapper = (GENERIC, walk.lower_type(parts_of(attributes[0])[0]), ((TYPE_OF, value),))
            walk.local(f"${walk.text(name)}", (MEMBER, "projectedValue", end, (INSTANCE, wrapper)), end)
    return NOTHING


def _lower_property(walk: Swift, node: Node, name: Node, parts: dict[str, Node]) -> None:
    modifiers, accessors = _modifiers(walk, node), parts.get("accessors")
    is_required = walk.scope.kind == "interface"
    is_computed = is_required or (accessors is not None and accessors.type == "computed_property")
    if walk.scope.kind in CLASS_KINDS:
        kind = "property" if is_computed else "field"
    else:
        keyword = child_of(node, "value_binding_pattern")
        kind = "constant" if keyword is not None and walk.text(keyword) == "let" else "variable"
    variable = _define(walk, name, kind, node, accessors, modifiers.flags | ABSTRACT * is_required)
    variable.type = types.last_type(walk, parts.get("type"))
    # Its code needs a scope for locals, which also tells whether `self` is the type.
    has_scope = accessors is not None or ("value" in parts and variable.flags & STATIC)
    place = walk.enter(walk.anonymous("function", node, None, variable.flags & STATIC)) if has_scope else walk.place
    initial = walk.lower(parts["value"]) if "value" in parts else None
    _decorate(walk, variable, modifiers.attributes, initial)
    variable.value = initial
    if variable.type is not None:
        walk.as_type(initial or UNKNOWN, variable.type)
    elif initial is None and variable.decorators and variable.decorators[-1][OP] != NAME:
        mark = variable.decorators[-1]  # the wrapper's arguments give the type, as in `@Environment(Client.self)`
        variable.value = (MEMBER, "wrappedValue", variable.at, mark if mark[OP] == CALL else (INSTANCE, mark))
    if accessors is not None:
        lower_body(walk, accessors, (INSTANCE, variable.type or (TYPE_OF, variable.value or UNKNOWN)))
    walk.leave(place)
