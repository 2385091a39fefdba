"""Lowers functions, their parameters and the types that describe them."""

from __future__ import annotations

from tree_sitter import Node

from lodemap.languages.ecmascript.annotations import element_of
from lodemap.languages.ecmascript.jsdoc import JsDoc, Tag
from lodemap.syntax.expressions import (
    CALL,
    CONTAINER,
    DEFINED,
    INSTANCE,
    NOTHING,
    PARAMETER,
    PROTOCOL,
    SPECIAL,
    TYPE_OF,
    UNKNOWN,
    Expr,
)
from lodemap.syntax.facts import (
    ASYNC,
    DEFINITION,
    GENERATOR,
    LOCAL,
    PRIVATE,
    VARIADIC,
    Definition,
    Parameter,
)

FUNCTION_VALUES = frozenset({"arrow_function", "function_expression", "generator_function"})

_RESULTS = frozenset({"type_annotation", "type_predicate_annotation", "asserts_annotation"})
_TYPED_PARAMETERS = frozenset({"required_parameter", "optional_parameter"})
_PROPERTY_MARKS = frozenset({"accessibility_modifier", "override_modifier", "readonly"})


class Functions(JsDoc):
    def on_arrow_function(self, node: Node) -> Expr:
        function = self.anonymous("function", node)
        self.lower_function(node, function, self.this)
        return (DEFINED, function.index)

    def on_function_expression(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        if name is None:
            function = self.anonymous("function", node)
        else:
            function = self.declare(self.text(name), name.start_byte, "function", node)
        self.lower_function(node, function, (SPECIAL, "expected this", ((DEFINED, function.index),)))
        return (DEFINED, function.index)

    on_generator_function = on_function_expression

    def lower_function(self, node: Node, function: Definition, this: Expr) -> None:
        """Fill in a function that has a body. An arrow function keeps the `this` around it."""
        outer_this, outer_variables, place = self.this, self.variables, self.enter(function)
        *head, body = node.children
        is_arrow = bool(head) and head[-1].type == "=>"
        self.this = outer_this if is_arrow else this
        function.body = body.start_byte
        tags = self.tags_before(function.start) if function.start in self.docs else []
        if tags:
            self.declare_templates(tags)
        for part in head:
            kind = part.type
            if kind == "formal_parameters":
                self._parameters(part.named_children, tags)
            elif kind in _RESULTS:
                function.type = self.type_table[part.kind_id](part)
            elif kind == "type_parameters":
                self.declare_variables(part)
            elif kind == "identifier":
                if is_arrow:
                    self._parameters([part], tags)
                elif node.type in FUNCTION_VALUES:
                    self.introduce(self.text(part), DEFINITION, function.index)
            elif kind == "async":
                function.flags |= ASYNC
            elif kind == "*":
                function.flags |= GENERATOR
        if tags:
            self._apply_tags(function, tags)
        if body.type == "statement_block":
            self.lower_children(body)
        else:
            self.returns(self.table[body.kind_id](body))
        self.this, self.variables = outer_this, outer_variables
        self.leave(place)

    def _apply_tags(self, function: Definition, tags: list[Tag]) -> None:
        function.type = self.documented(tags, b"returns")
        for tag in tags:
            name = tag.name
            if name == b"private":
                function.flags |= PRIVATE
            elif name == b"type" and (whole := self.documented_by(tag)):
                function.context = (INSTANCE, whole)
            elif name == b"this" and (this := self.documented_by(tag)):
                self.this = (INSTANCE, this)

    def returns(self, value: Expr) -> None:
        function = self.scope
        if function.flags & GENERATOR or not self.in_function:
            return
        if function.type is None:
            self.add_value(function, value)
            if value[0] == DEFINED:
                self.expect(value, (SPECIAL, "expected result", ((DEFINED, function.index),)))
        elif value[0] > CALL:
            wanted = (INSTANCE, function.type)
            self.expect(value, (PROTOCOL, "await", wanted) if function.flags & ASYNC else wanted)

    def _parameters(self, nodes: list[Node], tags: list[Tag]) -> None:
        function = self.scope
        parameters: list[Parameter] = []
        for node in nodes:
            kind, pattern = node.type, node
            declared = default = None
            if kind in _TYPED_PARAMETERS:
                pattern, declared, default = self._typed_parameter(node, len(parameters))
                kind = pattern.type
            elif kind == "assignment_pattern":
                pattern, default = node.children[0], self.lower(node.children[-1])
                kind = pattern.type
            elif node.is_extra:
                continue
            if kind == "this":
                self.this = self.typed(self.this, declared)
                continue
            value: Expr = (PARAMETER, function.index, len(parameters))
            flags = 0
            if kind == "rest_pattern":
                pattern, flags = pattern.children[-1], VARIADIC
                kind = pattern.type
                value = (CONTAINER, "Array", (value,)) if declared is None else (INSTANCE, declared)
                declared = declared and element_of(declared)
            name = self.text(pattern) if kind == "identifier" else ""
            if tags:
                declared = self.documented_parameter(tags, name, len(parameters))
            parameters.append((name, declared, default, flags))
            if name:
                self.introduce(name, LOCAL, value)
            else:
                self.bind_pattern(pattern, value)
        function.parameters = tuple(parameters)

    def _typed_parameter(self, node: Node, position: int) -> tuple[Node, Expr | None, Expr | None]:
        parts = node.children
        if len(parts) == 1:
            return parts[0], None, None
        if len(parts) == 2 and parts[1].type == "type_annotation":
            return parts[0], self.type_type_annotation(parts[1]), None
        pattern = node.child_by_field_name("pattern") or node
        declared, value = self.declared_type(node), node.child_by_field_name("value")
        default = NOTHING if node.type == "optional_parameter" else None
        if value is not None:
            default = self.lower(value)
            self.typed(default, declared)
        decorators = self.decorators_in(parts)
        owner = self.scope.outer
        if owner is not None and any(part.type in _PROPERTY_MARKS for part in parts):
            flags = PRIVATE if any(self.text(part) == "private" for part in parts[:-1]) else 0
            field = self.declare(self.text(pattern), pattern.start_byte, "field", node, flags=flags)
            field.type, field.value, field.decorators = declared, (PARAMETER, self.scope.index, position), decorators
            self.adopt(owner, field)
        return pattern, declared, default

    def decorators_in(self, nodes: list[Node]) -> tuple[Expr, ...]:
        marks = [self.lower_last(node) for node in nodes if node.type == "decorator"]
        # A bare decorator is called just the same.
        return tuple([mark if mark[0] == CALL else self.call(self.callee(mark), (UNKNOWN,)) for mark in marks])

    # Signatures: nothing runs in them, so their parameters need no bindings.

    def type_function_type(self, node: Node) -> Expr:
        function = self.anonymous("function", node)
        self.lower_signature(node, function)
        return (DEFINED, function.index)

    def type_constructor_type(self, node: Node) -> Expr:
        made = self.definitions[self.type_function_type(node)[1]].type
        return (TYPE_OF, (SPECIAL, "class", (made or UNKNOWN,)))

    def lower_signature(self, node: Node, function: Definition) -> None:
        outer_scope, outer_variables, self.scope = self.scope, self.variables, function
        parts = node.children
        for part in parts:
            kind = part.type
            if kind == "formal_parameters":
                function.parameters = self._signature_parameters(part)
            elif kind == "=>":
                last = parts[-1]
                function.type = self.type_table[last.kind_id](last)
                break
            elif kind == "type_parameters":
                self.declare_variables(part)
            elif kind in _RESULTS:
                function.type = self.type_table[part.kind_id](part)
        self.scope, self.variables = outer_scope, outer_variables

    def _signature_parameters(self, listed: Node) -> tuple[Parameter, ...]:
        parameters: list[Parameter] = []
        source = self.source
        declared: Expr | None
        for node in listed.named_children:
            start, end = node.start_byte, node.end_byte
            colon = source.find(b": ", start, end)
            word = source[start:colon] if colon > 0 else b""
            if word.isalnum() and word != b"this":  # the usual `name: Type`
                declared = self.plain_type(colon + 2, end) or self.last_type(node)
                parameters.append((self.words[word], declared, None, 0))
                continue
            parts = node.children
            if not parts or node.is_extra:
                continue
            first, last = parts[0], parts[-1]
            declared = self.last_type(last) if last.type == "type_annotation" else None
            name = self.text(first)
            if name.startswith("..."):
                parameters.append((name[3:], declared and element_of(declared), None, VARIADIC))
            elif name == "this":
                self.introduce(name, LOCAL, (INSTANCE, declared or UNKNOWN))
            else:
                optional = len(parts) != 2 and node.type == "optional_parameter"
                parameters.append((name, declared, NOTHING if optional else None, 0))
        return tuple(parameters)

    def run_in_own_scope(self, node: Node, this: Expr) -> None:
        """Lower a block whose variables are local though it is no function."""
        outer, self.this = self.this, this
        place = self.enter(self.anonymous("function", node))
        self.lower_children(node)
        self.leave(place)
        self.this = outer
