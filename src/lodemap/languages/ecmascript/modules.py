"""Lowers imports and exports."""

from __future__ import annotations

from tree_sitter import Node

from lodemap.languages.ecmascript.classes import Classes
from lodemap.languages.ecmascript.functions import FUNCTION_VALUES
from lodemap.languages.ecmascript.names import DEFAULT, WHOLE_MODULE
from lodemap.syntax.expressions import DEFINED, IMPORT, INSTANCE, NAME, NOTHING, TYPE_NAME, UNKNOWN, Expr
from lodemap.syntax.facts import ALIAS, DEFINITION, EVERYWHERE, EXPORTED, HIDDEN, Definition

NAMED_VALUES = FUNCTION_VALUES | {"class"}

_OBJECT_WRAPPERS = frozenset({"as_expression", "satisfies_expression", "parenthesized_expression"})


class Modules(Classes):
    exports: Definition
    exported_names: list[tuple[str, Expr]]  # settled last, as a name may be exported above its declaration
    statement: Node | None  # the `export` or `declare` around the declaration being read
    exporting: bool

    def reset(self) -> None:
        super().reset()
        self.exports = Definition(self.facts, 1, "", "module", 0, 0, 0, 0, 0, 0, HIDDEN)
        self.definitions.append(self.exports)
        self.facts.exports = self.exports.index
        self.exported_names = []
        self.statement, self.exporting = None, False

    def settle_exports(self) -> None:
        types = set()
        for public, named in self.exported_names:
            bindings = (self.module.names or {}).get(named[1], ())
            own = [self.definitions[binding[3]] for binding in bindings if binding[0] == DEFINITION]
            for definition in own:
                definition.flags |= EXPORTED
            if own and all(definition.kind in ("interface", "type") for definition in own):
                types.add(named[2])
            self._export_alias(public, named)
        if types:
            self.uses[:] = [(TYPE_NAME, *use[1:]) if use[2] in types else use for use in self.uses]

    def export(self, public: str, definition: Definition) -> None:
        definition.flags |= EXPORTED
        if self.scope.index and self.scope.kind == "namespace":
            return  # its names are its members already
        if public == definition.name or definition.flags & HIDDEN:
            self.bind(public, (DEFINITION, 0, EVERYWHERE, definition.index), self.exports)
        else:
            self._export_alias(public, (NAME, definition.name, definition.at, self.scope.index))

    def _export_alias(self, public: str, named: Expr) -> None:
        self.bind(public, (ALIAS, 0, EVERYWHERE, named), self.exports)

    def define_value(self, name: str, at: int, node: Node, value: Node, this: Expr = UNKNOWN) -> Definition:
        """A function or class expression, as the definition of the name that it is given."""
        is_class = value.type == "class"
        is_old_class = not is_class and self.is_constructor_function(name, value)
        definition = self.declare(name, at, "class" if is_class or is_old_class else "function", node)
        if is_class:
            self.lower_class(value, definition)
        elif is_old_class:
            self.lower_constructor_function(value, definition)
        else:
            self.lower_function(value, definition, this)
        return definition

    def lower_listed(self, node: Node | None) -> Expr:
        """Lower the value of a symbol: if it is an object literal, its members are symbols too."""
        inner = node
        while inner is not None and inner.type in _OBJECT_WRAPPERS and inner.named_child_count:
            inner = inner.named_child(0)
        self.lists_members = inner is not None and inner.type == "object"
        return self.lower(node)

    def export_value(self, public: str, at: int, node: Node, right: Node) -> Expr:
        """`export default right`, `exports.name = right`, or under the empty name `module.exports = right`."""
        name = public or DEFAULT
        if right.type in NAMED_VALUES:
            own_name = right.child_by_field_name("name") if name == DEFAULT else None
            if own_name is not None:
                name, at = self.text(own_name), own_name.start_byte
            definition = self.define_value(name, at, node, right, (DEFINED, 0))
            if name != public:
                self.introduce(name, DEFINITION, definition.index)
            self.export(public, definition)
            value: Expr = (DEFINED, definition.index)
        else:
            value = self.lower_listed(right)
            self._export_lowered(public, at, node, value)
        if public == WHOLE_MODULE:
            self.wildcard(value, self.exports)
        return value

    def _export_lowered(self, public: str, at: int, node: Node, value: Expr) -> None:
        if value[0] == NAME and not self.is_variable(value):
            self.exported_names.append((public, value))
        elif value[0] == IMPORT or (NAME < value[0] < IMPORT and value[1] == public):
            self._export_alias(public, value)
        elif value[0] == DEFINED and public == WHOLE_MODULE:
            for bindings in (self.definitions[value[1]].names or {}).values():
                kind, _, _, payload = bindings[0]
                member = self.definitions[payload] if kind == DEFINITION else self.definition_named(payload)
                if member is not None:
                    member.flags |= EXPORTED
        elif value is not NOTHING:
            variable = self.declare(public or DEFAULT, at, "constant", node)
            declared = self.documented_type(node.start_byte)
            variable.type, variable.value = declared, value
            if declared is not None:
                self.expect(value, (INSTANCE, declared))
            if not public:
                self.introduce(DEFAULT, DEFINITION, variable.index)
            self.export(public, variable)

    def on_export_statement(self, node: Node) -> Expr:
        declaration = node.child_by_field_name("declaration")
        if declaration is not None:
            self.statement, self.exporting = node, True
            self.table[declaration.kind_id](declaration)
            self.statement, self.exporting = None, False
            return UNKNOWN
        parts = node.children
        origin = node.child_by_field_name("source")
        for position, part in enumerate(parts[:-1]):
            kind, following = part.type, parts[position + 1]
            if kind == DEFAULT:
                self.export_value(DEFAULT, part.start_byte, node, node.child_by_field_name("value") or following)
            elif kind == "=":
                self.export_value(WHOLE_MODULE, node.start_byte, node, following)
            elif kind == "*" and origin is not None:
                self.wildcard(self.import_of(origin), self.exports)
            elif following.type == "namespace_export" and origin is not None:
                self._export_alias(self.key_of(following.children[-1])[0], self.import_of(origin))
            elif following.type == "export_clause":
                self._export_clause(following, origin)
        return UNKNOWN

    def _export_clause(self, clause: Node, origin: Node | None) -> None:
        for name, at, public in self._specifiers(clause):
            if origin is not None:
                self._export_alias(public, self.imported(self.key_of(origin)[0], name, at))
            elif not self.scope.index:
                self.exported_names.append((public, self.use((NAME, name, at, 0))))
            elif public != name:
                self.introduce(public, ALIAS, self.use((NAME, name, at, self.scope.index)))

    def _specifiers(self, listed: Node) -> list[tuple[str, int, str]]:
        """The original name in each `a as b`, its position, and the new name."""
        specifiers = []
        for item in listed.named_children:
            if (original := item.child_by_field_name("name")) is not None:
                name, at = self.key_of(original)
                alias = item.child_by_field_name("alias")
                specifiers.append((name, at, name if alias is None else self.key_of(alias)[0]))
        return specifiers

    def import_of(self, origin: Node) -> Expr:
        """The whole module that a string names."""
        module, at = self.key_of(origin)
        return self.imported(module, WHOLE_MODULE, at)

    def on_import_statement(self, node: Node) -> Expr:
        origin = node.child_by_field_name("source")
        clause = next((part for part in node.named_children if part.type.endswith("_clause")), None)
        if origin is None:
            if clause is not None and (origin := clause.child_by_field_name("source")) is not None:
                self.introduce(self.text(clause.children[0]), ALIAS, self.import_of(origin))
            return UNKNOWN
        module, known = self.key_of(origin)[0], len(self.facts.imports)
        for part in clause.named_children if clause else ():
            if part.type == "identifier":
                self.introduce(self.text(part), ALIAS, self.imported(module, DEFAULT, part.start_byte))
            elif part.type == "namespace_import":
                self.introduce(self.text(part.children[-1]), ALIAS, self.import_of(origin))
            else:
                for name, at, local in self._specifiers(part):
                    self.introduce(local, ALIAS, self.imported(module, name, at))
        if len(self.facts.imports) == known:
            self.import_of(origin)
        return UNKNOWN

    def _dotted(self, node: Node) -> Expr:
        parts = node.named_children
        return self.member(parts[-1], self._dotted(parts[0])) if len(parts) > 1 else self.lower(node)

    def on_import_alias(self, node: Node) -> Expr:
        parts = node.named_children
        if len(parts) > 1 and (target := self._dotted(parts[-1]))[0] <= IMPORT:
            self.introduce(self.text(parts[0]), ALIAS, target)
            if self.exporting and not self.scope.index:
                self._export_alias(self.text(parts[0]), target)
        return UNKNOWN
