"""Lowers Scala's packages, imports and definitions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tree_sitter import Node

from lodemap.languages.jvm.lowering import array_of
from lodemap.languages.jvm.names import CONVERSIONS, LEFT_OUT, PACKAGE_OBJECT, SELF_TYPES
from lodemap.languages.jvm.scala_code import lower_arguments, lower_whole
from lodemap.languages.jvm.scala_types import declare_type_parameters, match
from lodemap.syntax.expressions import CALL, DEFINED, EXTERNAL, IMPORT, INSTANCE, NEW, SELF, TYPE_NAME, UNKNOWN, Expr
from lodemap.syntax.facts import (
    ABSTRACT,
    CLASS_KINDS,
    EVERYWHERE,
    EXPORTED,
    EXTENSION,
    GETTER,
    HIDDEN,
    HOOK,
    LOCAL,
    OVERRIDE,
    PRIVATE,
    STATIC,
    VARIADIC,
    Definition,
    Parameter,
)
from lodemap.syntax.fields import CALLEE, PARAMETER_FLAGS, PARAMETER_NAME, PARAMETER_TYPE, WRITTEN_MODULE
from lodemap.syntax.lowering import child_of, parts_of

if TYPE_CHECKING:
    from lodemap.languages.jvm.scala import Scala


KINDS = {"object_definition": "object", "trait_definition": "trait", "enum_definition": "enum"}


def open_packages(walk: Scala, scope: Definition, packages: list[str]) -> None:
    """Makes the members of packages and their package objects visible, with lower priority than any import."""
    imports = [site for site in scope.wildcards if site[WRITTEN_MODULE] not in packages]
    scope.wildcards = (*[(IMPORT, "", 0, f"_root_.{package}", 0) for package in packages], *imports)


def on_package_clause(walk: Scala, node: Node) -> Expr:
    name = walk.dotted(node.child_by_field_name("name"))
    body, outer = node.child_by_field_name("body"), walk.scope
    dotted = f"{outer.shared}.{name}" if outer.shared else name
    if body is None and outer is walk.module:
        walk.packages.append(dotted)
        outer.shared = dotted
    elif body is not None:
        package = walk.declare(name, node.children[1].start_byte, "namespace", node, body)
        package.shared = dotted
        place = walk.enter(package)
        walk.lower_children(body)
        open_packages(walk, package, [dotted])
        walk.leave(place)
    return EXTERNAL


def on_package_object(walk: Scala, node: Node) -> Expr:
    name = node.child_by_field_name("name") or node
    place = walk.open_namespace(walk.text(name), name.start_byte, node)
    walk.scope.flags |= HIDDEN
    holder = walk.declare(walk.text(name), name.start_byte, "object", node, node.child_by_field_name("body"), EXPORTED)
    walk.publish(holder, PACKAGE_OBJECT)
    _template(walk, holder, node)
    walk.leave(place)
    return EXTERNAL


def lower_imports(walk: Scala, node: Node) -> Expr:
    path: list[Node] = []
    for part in (*node.children[1:], None):
        if part is None or part.type == ",":
            if path:
                _select(walk, path[:-1], path[-1])
            path = []
        elif part.type in ("identifier", "operator_identifier"):
            path.append(part)
        elif part.is_named and not part.is_extra:
            for selector in parts_of(part) if part.type == "namespace_selectors" else [part]:
                _select(walk, path, selector)
            path = []
    return EXTERNAL


def _select(walk: Scala, path: list[Node], selector: Node) -> None:
    holder = ".".join([walk.text(part) for part in path])
    name, alias = selector.children[::2] if selector.child_count == 3 else (selector, selector)
    if name is not alias:
        walk.local(LEFT_OUT + walk.text(name), UNKNOWN, 0)
    if selector.type == "namespace_wildcard":
        walk.import_all(holder, selector.start_byte)
    elif name.type.endswith("identifier") and alias.type != "wildcard":
        walk.import_name(holder, walk.text(name), name.start_byte, walk.text(alias))


def _declared(walk: Scala, node: Node, name: Node | None, kind: str, body: Node | None) -> Definition:
    flags = 0 if walk.in_function else EXPORTED
    annotations: tuple[Expr, ...] = ()
    head, is_implicit = node.start_byte, node.type == "given_definition"
    for part in node.children:
        if part.type == "annotation":
            arguments = part.child_by_field_name("arguments")
            named = walk.lower_type(part.child_by_field_name("name"))
            annotations += ((CALL, named, tuple(lower_arguments(walk, arguments) if arguments else ())),)
        elif not part.is_extra:
            head = part.start_byte
            if part.type != "modifiers":
                break
            words = walk.text(part).split()
            if any(word.startswith("private") for word in words):
                flags = PRIVATE if "private" in words or "private[this]" in words else 0
            flags |= (OVERRIDE if "override" in words else 0) | (ABSTRACT if "abstract" in words else 0)
            is_implicit |= "implicit" in words
            break
    if name is None:
        definition = walk.anonymous(kind, node, body)
    elif kind == "constructor":
        definition = walk.constructor(walk.enclosing_class() or walk.scope, name.start_byte, node, body, flags)
    else:
        definition = walk.define(name, kind, node, body, flags)
    if is_implicit:
        walk.publish(definition, CONVERSIONS)
        definition.flags |= HOOK  # the compiler picks it by its type
    definition.decorators, definition.head = annotations, head
    return definition


def lower_class(walk: Scala, node: Node) -> Expr:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    _template(walk, _declared(walk, node, name, KINDS.get(node.type, "class"), body), node)
    return EXTERNAL


def lower_enum_case(walk: Scala, node: Node) -> Expr:
    enum, has_parameters = walk.scope, node.type == "full_enum_case"
    case = _declared(walk, node, node.child_by_field_name("name"), "class" if has_parameters else "object", None)
    case.flags |= STATIC
    _template(walk, case, node)
    case.bases = case.bases or ((TYPE_NAME, enum.name, -1, max(enum.parent, 0)),)
    return EXTERNAL


def _template(walk: Scala, definition: Definition, node: Node) -> None:
    place = walk.enter(definition)
    declare_type_parameters(walk, node.child_by_field_name("type_parameters"))
    lists = node.children_by_field_name("class_parameters")
    # The arguments for the bases see the class's parameters, but none of its members.
    header = _primary_constructor(walk, lists) if lists else definition
    extends = node.child_by_field_name("extend")
    _bases(walk, parts_of(extends), header)
    walk.lower_types(node.child_by_field_name("derive"))
    if body := node.child_by_field_name("body"):
        walk.lower_children(body)
    walk.leave(place)


def _bases(walk: Scala, parts: Sequence[Node], header: Definition) -> None:
    owner, is_constructed = walk.scope, False
    for part in parts:
        if part.type in ("compound_type", "applied_constructor_type"):
            _bases(walk, parts_of(part), header)
        elif part.type != "arguments":
            owner.bases += (walk.lower_type(part),)
        elif owner.bases:
            place = walk.enter(header)
            arguments = lower_arguments(walk, part)
            if not is_constructed:
                walk.call(owner.bases[-1], arguments, NEW)
            is_constructed = True
            walk.leave(place)


def _primary_constructor(walk: Scala, lists: list[Node]) -> Definition:
    owner = walk.scope
    constructor = walk.constructor(owner, owner.at, lists[0], None, HIDDEN | EXPORTED)
    is_case = walk.source.find(b"case ", owner.head, owner.at) >= 0 or bool(owner.flags & STATIC)
    for listed in lists:
        parameters = []
        for node in parts_of(listed):
            parameter = _parameter(walk, node)
            parameters.append(parameter)
            if name := node.child_by_field_name("name"):
                field = _declared(walk, node, name, "property", None)
                field.type = (
                    array_of(parameter[PARAMETER_TYPE] or UNKNOWN, "Seq")
                    if parameter[PARAMETER_FLAGS]
                    else parameter[PARAMETER_TYPE]
                )
                if not is_case and child_of(node, "val") is None and child_of(node, "var") is None:
                    field.flags = PRIVATE
                walk.bind(parameter[PARAMETER_NAME], (LOCAL, 0, EVERYWHERE, (DEFINED, field.index)), constructor)
        if listed is lists[0] and not _is_implicit(walk, listed):
            owner.parameters = constructor.parameters = tuple(parameters)
    return constructor


def on_self_type(walk: Scala, node: Node) -> Expr:
    owner, parts = walk.scope, parts_of(node)
    if len(parts) > 1:
        walk.bind(SELF_TYPES, (LOCAL, 0, EVERYWHERE, walk.lower_type(parts[-1])))
    if parts and walk.text(parts[0]) not in ("this", "_"):
        walk.bind(walk.text(parts[0]), (LOCAL, 0, EVERYWHERE, (SELF, owner.index)))
    return EXTERNAL


def on_instance_expression(walk: Scala, node: Node) -> Expr:
    parts = [part for part in parts_of(node) if part.type not in ("template_body", "end_marker")]
    body = child_of(node, "template_body")
    if body is None and parts and parts[0].type != "compound_type":
        if parts[0].type == "applied_constructor_type":
            parts = parts_of(parts[0]) + parts[1:]
        made = walk.callee(walk.lower_type(parts[0]))
        lists = [lower_arguments(walk, part) for part in parts[1:]]
        return walk.call(made, lists[0] if lists else (), NEW)
    definition = walk.anonymous("class", node, body)
    place = walk.enter(definition)
    calls = len(walk.facts.calls)
    _bases(walk, parts, place[0])
    if definition.bases and not any(call[CALLEE] is definition.bases[0] for call in walk.facts.calls[calls:]):
        walk.call(definition.bases[0], (), NEW)
    if body is not None:
        walk.lower_children(body)
    walk.leave(place)
    return (INSTANCE, (DEFINED, definition.index))


def on_given_definition(walk: Scala, node: Node) -> Expr:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    has_members = body is not None and body.type in ("with_template_body", "template_body")
    given = _declared(walk, node, name, "object" if has_members else "property", body)
    types = [part for part in node.children_by_field_name("return_type") if part.is_named]
    place = walk.enter(given if has_members else walk.anonymous("function", node, body))
    declare_type_parameters(walk, child_of(node, "type_parameters"))
    for listed in node.named_children:
        if listed.type in ("parameters", "given_conditional"):
            _bind_later(walk, [_parameter(walk, part) for part in parts_of(listed) if part.type == "parameter"])
    if has_members and body is not None:
        _bases(walk, types, given)
        walk.lower_children(body)
    else:
        given.type = walk.lower_type(types[0] if types else None)
        walk.expect(lower_whole(walk, body), (INSTANCE, given.type))
    walk.leave(place)
    return EXTERNAL


def on_extension_definition(walk: Scala, node: Node) -> Expr:
    for part in node.children_by_field_name("body"):
        for member in parts_of(part) if part.type in ("indented_block", "block", "template_body") else [part]:
            if member.type in ("function_definition", "function_declaration"):
                lower_method(walk, member, node)
            elif member.is_named:
                walk.lower(member)
    return EXTERNAL


def lower_method(walk: Scala, node: Node, extension: Node | None = None) -> Expr:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    kind = "method" if walk.scope.kind in CLASS_KINDS else "function"
    function = _declared(walk, node, name, "constructor" if name and walk.text(name) == "this" else kind, body)
    function.flags |= ABSTRACT if body is None else 0
    place = walk.enter(function)
    if extension is not None:
        _receive(walk, extension)
    lists: list[tuple[Node, list[Parameter]]] = []
    for listed in node.children_by_field_name("parameters"):
        if listed.type == "type_parameters":
            declare_type_parameters(walk, listed)
            continue
        parameters = [_parameter(walk, part) for part in parts_of(listed)]
        if lists or _is_implicit(walk, listed):
            _bind_later(walk, parameters)
        else:
            walk.bind_parameters(parameters)
        if not _is_implicit(walk, listed):
            lists.append((listed, parameters))
    if not node.child_by_field_name("parameters") and extension is None:
        function.flags |= GETTER
    last = function
    for listed, parameters in lists[1:]:  # each further list is a function that the one before it returns
        curried = walk.anonymous("function", listed)
        curried.parameters, last.type = tuple(parameters), (DEFINED, curried.index)
        last = curried
    last.type, last.value = walk.declared_type(node, "return_type"), lower_whole(walk, body)
    if last.type is not None:
        walk.expect(last.value, (INSTANCE, last.type))
    walk.leave(place)
    return EXTERNAL


def _receive(walk: Scala, extension: Node) -> None:
    """Make the current function an extension method."""
    function = walk.scope
    declare_type_parameters(walk, child_of(extension, "type_parameters"))
    for listed in extension.children_by_field_name("parameters"):
        parameters = [_parameter(walk, part) for part in parts_of(listed)]
        _bind_later(walk, parameters)
        if parameters and not _is_implicit(walk, listed):
            function.receiver = parameters[0][PARAMETER_TYPE] or UNKNOWN
            function.flags |= EXTENSION


def _is_implicit(walk: Scala, listed: Node) -> bool:
    first = listed.child(1) if listed.child_count > 1 else None
    return first is not None and first.type in ("implicit", "using")


def _parameter(walk: Scala, node: Node) -> Parameter:
    name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
    if name is None:  # `using Ordering[A]`
        return ("", walk.lower_type(node), None, 0)
    declared, default = walk.lower_type(written), node.child_by_field_name("default_value")
    if default is not None:
        walk.expect(lower_whole(walk, default), (INSTANCE, declared))
    is_repeated = written is not None and written.type == "repeated_parameter_type"
    return (walk.text(name), declared, default and UNKNOWN, VARIADIC if is_repeated else 0)


def _bind_later(walk: Scala, parameters: Sequence[Parameter]) -> None:
    """Bind the parameters of a list other than the function's first."""
    for name, declared, _, flags in parameters:
        if name and declared is not None:
            walk.local(name, (INSTANCE, array_of(declared, "Seq") if flags else declared), 0)


def lower_variables(walk: Scala, node: Node) -> Expr:
    declared, written = walk.declared_type(node), node.child_by_field_name("value")
    value = UNKNOWN if written is None or written.type == "wildcard" else lower_whole(walk, written)
    typed = value if declared is None else (INSTANCE, declared)
    if declared is not None:
        walk.expect(value, typed)
    pattern = node.child_by_field_name("pattern")
    if pattern is None or pattern.type in ("identifier", "operator_identifier", "identifiers"):
        names = node.children_by_field_name("name") if pattern is None else parts_of(pattern) or [pattern]
        bound = [(name, typed) for name in names if name.is_named]
    else:
        bound, declared = match(walk, pattern, typed), None
    for name, held in bound:
        if walk.in_function or walk.block_end != EVERYWHERE:
            walk.local(walk.text(name), held, node.start_byte if declared else node.end_byte)
            continue
        kind = "property" if walk.scope.kind in CLASS_KINDS else "variable"
        field = _declared(walk, node, name, kind, None)
        field.type, field.value = declared, held if declared is None else value
        field.flags |= ABSTRACT if written is None else 0
    return EXTERNAL


def on_type_definition(walk: Scala, node: Node) -> Expr:
    place = walk.enter(_declared(walk, node, node.child_by_field_name("name"), "type", None))
    declare_type_parameters(walk, node.child_by_field_name("type_parameters"))
    bound = child_of(node, "upper_bound")
    target = walk.declared_type(node) or (walk.lower_type(bound) if bound else None)
    if child_of(node, "opaque_modifier") is None and b"opaque " not in walk.source[node.start_byte : walk.scope.at]:
        walk.scope.type = target
    else:
        walk.scope.kind = "class"  # an opaque type is a distinct type outside its scope
    walk.leave(place)
    return EXTERNAL
