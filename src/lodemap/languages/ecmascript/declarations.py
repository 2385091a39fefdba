"""Lowers the statements that declare a name."""

from __future__ import annotations

from tree_sitter import Node

from lodemap.languages.ecmascript.modules import NAMED_VALUES, Modules
from lodemap.languages.ecmascript.names import DEFAULT, GLOBALS, ambient_namespace
from lodemap.syntax.expressions import DEFINED, IMPORT, INSTANCE, MEMBER, NOTHING, UNKNOWN, Expr
from lodemap.syntax.facts import (
    ALIAS,
    BODILESS,
    DEFINITION,
    FUNCTION_KINDS,
    LOCAL,
    OVERRIDE,
    PARTIAL,
    STATIC,
    Definition,
)


class Declarations(Modules):
    augmented: tuple[Definition, str] | None  # a `declare module` block that adds to a project module, and its name

    def reset(self) -> None:
        super().reset()
        self.augmented = None

    def _opening(self, node: Node) -> tuple[Node, bool]:
        """The whole statement of a declaration, and whether it exports. What is nested in it has neither."""
        opening = (self.statement or node, self.exporting)
        self.statement, self.exporting = None, False
        return opening

    def _declared(self, node: Node, kind: str, flags: int = 0) -> Definition:
        statement, exported = self._opening(node)
        name = node.child_by_field_name("name") or node.children[0]
        definition = self.declare(self.text(name), name.start_byte, kind, statement, flags=flags)
        self.introduce(definition.name, DEFINITION, definition.index)
        if exported:
            parts = statement.children
            definition.decorators = self.decorators_in(parts[:-1])
            self.export(DEFAULT if any(part.type == DEFAULT for part in parts) else definition.name, definition)
        return definition

    def on_ambient_declaration(self, node: Node) -> Expr:
        self.statement = self.statement or node
        for part in node.named_children:
            if part.type == "statement_block":  # `declare global`
                self._shared_block(GLOBALS, self.anonymous("namespace", self._opening(node)[0], part), part)
            else:
                self.lower(part)
        self.statement = None
        return UNKNOWN

    def on_function_declaration(self, node: Node) -> Expr:
        function = self._declared(node, "function")
        if self.is_constructor_function(function.name, node):
            function.kind = "class"
            self.lower_constructor_function(node, function)
        else:
            self.lower_function(node, function, UNKNOWN)
        return UNKNOWN

    on_generator_function_declaration = on_function_declaration

    def on_function_signature(self, node: Node) -> Expr:
        self.lower_signature(node, self._declared(node, "function", BODILESS))
        return UNKNOWN

    def on_class_declaration(self, node: Node) -> Expr:
        definition = self._declared(node, "interface" if node.type == "interface_declaration" else "class")
        self._merge(definition)
        if definition.kind == "interface" and self.exports is self.scope:  # it continues one declared elsewhere
            definition.flags |= OVERRIDE
        if self.augmented is not None and self.augmented[0] is self.scope:
            definition.receiver = self.imported(self.augmented[1], definition.name, definition.at)
        self.lower_class(node, definition)
        return UNKNOWN

    on_abstract_class_declaration = on_interface_declaration = on_class_declaration

    def _merge(self, definition: Definition) -> None:
        """An interface continues any interface or class of its name, and an enum any enum."""
        bindings = (self.scope.names or {})[definition.name]
        namesakes = [self.definitions[binding[3]] for binding in bindings if binding[0] == DEFINITION]
        parts = [d for d in namesakes if d.kind in ("interface", "class", "enum")]
        merges = len(parts) > 1 or self.scope.shared is not None
        is_declared = self.is_typed and self.source.startswith(b"declare", definition.start)
        is_global = is_declared and self.scope.shared == GLOBALS
        if merges and not self.is_local and (is_global or any(part.kind != "class" for part in parts)):
            for part in parts:
                part.flags |= PARTIAL

    def on_type_alias_declaration(self, node: Node) -> Expr:
        alias = self._declared(node, "type")
        outer, place = self.variables, self.enter(alias)
        if (listed := node.child_by_field_name("type_parameters")) is not None:
            self.declare_variables(listed)
        if (value := node.child_by_field_name("value")) is not None:
            alias.type = self.lower_type(value)
            alias.body = value.start_byte if value.type == "object_type" else alias.body
        self.leave(place)
        self.variables = outer
        return UNKNOWN

    def on_enum_declaration(self, node: Node) -> Expr:
        enum, body = self._declared(node, "enum"), node.children[-1]
        self._merge(enum)
        enum.body, place = body.start_byte, self.enter(enum)
        for item in body.named_children:
            if not item.is_extra:
                name, at = self.key_of(item.child_by_field_name("name") or item)
                variant = self.declare(name, at, "variant", item, flags=STATIC)
                variant.type = (DEFINED, enum.index)
                self.introduce(name, DEFINITION, variant.index)
                self.lower_field(item, "value")
        self.leave(place)
        return UNKNOWN

    def on_internal_module(self, node: Node) -> Expr:
        statement, exported = self._opening(node)
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or body is None:
            return UNKNOWN
        text, at = self.key_of(name)
        if name.type == "string":
            namespace = self.declare(text, at, "namespace", statement, body)
            self.augmented = (namespace, text) if text.startswith(".") else None
            self._shared_block(None if self.augmented else ambient_namespace(text), namespace, body)
            return UNKNOWN
        if self.scope.shared is not None:
            place = self.open_namespace(text, at, statement, body)
        else:
            place = self.place
            for position, part in enumerate(text.split(".")):
                namespace = self.declare(part, at, "namespace", statement, body)
                earlier = [b[3] for b in (self.scope.names or {}).get(part, ()) if b[0] == DEFINITION]
                namespace.wildcards = tuple([(DEFINED, i) for i in earlier if self.definitions[i].kind == "namespace"])
                self.introduce(part, DEFINITION, namespace.index)
                if exported and not position:
                    self.export(part, namespace)
                self.enter(namespace)
        self.lower_children(body)
        self.leave(place)
        return UNKNOWN

    on_module = on_internal_module

    def _shared_block(self, shared: str | None, namespace: Definition, body: Node) -> None:
        namespace.shared = shared
        outer, self.exports, place = self.exports, namespace, self.enter(namespace)
        named, self.exported_names = self.exported_names, []  # what the block exports is not the file's
        self.lower_children(body)
        self.leave(place)
        self.exports, self.exported_names = outer, named

    def on_lexical_declaration(self, node: Node) -> Expr:
        statement, exported = self._opening(node)
        keyword, *parts = node.children
        for part in parts:
            if part.type == "variable_declarator":
                self._declarator(part, statement if len(parts) < 3 else part, keyword.type, exported)
        return UNKNOWN

    on_variable_declaration = on_using_declaration = on_lexical_declaration

    def _declarator(self, node: Node, statement: Node, keyword: str, exported: bool) -> None:
        parts = node.children
        target = parts[0]
        declared = self.documented_type(statement.start_byte) if statement.start_byte in self.docs else None
        right: Node | None
        if len(parts) == 3 and parts[1].type == "=":
            right = parts[2]
        else:
            declared, right = self.declared_type(node) or declared, node.child_by_field_name("value")
        hoisted, is_name = keyword == "var", target.type == "identifier"
        if is_name and right is not None and right.type in NAMED_VALUES:
            definition = self.define_value(self.text(target), target.start_byte, statement, right)
            if declared is not None:
                definition.context = (INSTANCE, declared)
            self.introduce(definition.name, DEFINITION, definition.index, hoisted)
            if exported:
                self.export(definition.name, definition)
        elif self.scope.kind in FUNCTION_KINDS or (not hoisted and self.is_local):
            value = NOTHING if right is None else self.table[right.kind_id](right)
            if declared is not None:
                value = self.typed(value, declared)
            if not is_name or value[0] == IMPORT:
                self.bind_pattern(target, value, hoisted)
            elif hoisted and self.scope.names and self.text(target) in self.scope.names:
                self.assign(self.text(target), value, node.end_byte)
            else:
                self.introduce(self.text(target), LOCAL, value, hoisted)
        else:
            value = NOTHING if right is None else self.lower_listed(right)
            self._variables(target, statement, self.typed(value, declared), value, keyword, exported)

    def _variables(self, target: Node, statement: Node, typed: Expr, value: Expr, keyword: str, exported: bool) -> None:
        for name, node, held in self.unpack(target, typed):
            if not exported and (held[0] == IMPORT or (held[0] == MEMBER and held is not typed)):
                self.introduce(name, ALIAS, held, True)
                continue
            kind = "constant" if keyword == "const" else "variable"
            variable = self.declare(name, node.start_byte, kind, statement if held is typed else node)
            if held is typed and typed is not value:
                variable.type, held = typed[1], value
            variable.value = held
            self.introduce(name, DEFINITION, variable.index, True)
            if exported:
                self.export(name, variable)
