"""Lowers classes, interfaces, object types and object literals."""

from __future__ import annotations

import re

from tree_sitter import Node

from lodemap.languages.ecmascript.functions import FUNCTION_VALUES, Functions
from lodemap.languages.ecmascript.names import CALL_SIGNATURE, CONSTRUCT_SIGNATURE, INDEX_SIGNATURE
from lodemap.syntax.expressions import (
    BUILTIN,
    CONTAINER,
    DEFINED,
    EXTERNAL,
    GENERIC,
    INSTANCE,
    LITERAL,
    NAME,
    NEW,
    NOTHING,
    SELF,
    SELF_TYPE,
    SPECIAL,
    TUPLE,
    TYPE_OF,
    UNION,
    UNKNOWN,
    Expr,
)
from lodemap.syntax.facts import (
    ABSTRACT,
    ALIAS,
    BODILESS,
    DEFINITION,
    EVERYWHERE,
    GETTER,
    HIDDEN,
    OVERRIDE,
    PRIVATE,
    STATIC,
    Definition,
)

_MODIFIERS = {
    "static": STATIC,
    "static get": STATIC | GETTER,
    "get": GETTER,
    "set": GETTER,
    "abstract": ABSTRACT,
    "override_modifier": OVERRIDE,
}
_KEYS = frozenset({"property_identifier", "private_property_identifier", "computed_property_name", "string", "number"})
_FIELDS = frozenset({"public_field_definition", "field_definition", "property_signature"})
_METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
_NAMELESS = {"call_signature": CALL_SIGNATURE, "construct_signature": CONSTRUCT_SIGNATURE}
_PROTOTYPE = re.compile(rb"\.prototype\b")
_BETWEEN_WORDS = re.compile(rb"[^\w$\x80-\xff]+")
_SETS_A_FIELD = re.compile(rb"\bthis\.[\w$]+\s*=[^=]")


class Classes(Functions):
    # Each `this.name = value` of the class being read. They become fields last, once its methods are known.
    assigned_fields: list[tuple[Node | None, Expr, Expr]] | None  # without a node: what is put in its collection
    owner: Definition | None  # the class or object literal that `this` is an instance of
    prototyped: set[str] | None  # the names that the file writes before `.prototype`
    lists_members: bool  # the object literal being read is the value of a symbol, so its members are symbols too

    def reset(self) -> None:
        super().reset()
        self.assigned_fields = self.owner = self.prototyped = None
        self.lists_members = False

    def on_class(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        if name is None:
            definition = self.anonymous("class", node)
        else:
            definition = self.declare(self.text(name), name.start_byte, "class", node)
            self.bind(definition.name, (DEFINITION, node.start_byte, node.end_byte, definition.index))
        self.lower_class(node, definition)
        return (DEFINED, definition.index)

    def lower_class(self, node: Node, definition: Definition) -> None:
        """Fill in a class or an interface."""
        parts = node.children
        definition.decorators += self.decorators_in(parts)
        outer = (self.variables, self.assigned_fields, self.owner)
        self.assigned_fields, self.owner, place = [], definition, self.enter(definition)
        if not definition.name:
            definition.type_parameters = tuple(self.variables.values())
        tags = self.tags_before(definition.start)
        self.declare_templates(tags)
        for part in parts:
            kind = part.type
            if kind == "type_parameters":
                self.declare_variables(part)
            elif kind == "class_heritage":
                definition.bases = self._heritage(part)
            elif kind == "extends_type_clause":
                definition.bases = self.listed_types(part)
            elif kind == "abstract":
                definition.flags |= ABSTRACT
            elif kind == "class" and definition.decorators:
                definition.head = part.start_byte
            elif kind in ("class_body", "interface_body"):
                definition.body = part.start_byte
                self._members(part, ABSTRACT if kind == "interface_body" else 0)
        if (extended := self.documented(tags, b"extends") or self.documented(tags, b"augments")) is not None:
            definition.bases = (extended,) if extended[0] == GENERIC else definition.bases or (extended,)
        definition.bases += tuple(filter(None, [self.documented_by(tag) for tag in tags if tag.name == b"implements"]))
        self.add_assigned_fields(definition)
        self.leave(place)
        self.variables, self.assigned_fields, self.owner = outer

    def is_constructor_function(self, name: str, node: Node) -> bool:
        """Whether a `function` is a class in the old style."""
        if self.is_typed or not name.lstrip("_$")[:1].isupper() or node.type == "arrow_function":
            return False
        sets_fields = _SETS_A_FIELD.search(self.source, node.start_byte, node.end_byte) is not None
        return sets_fields or name in self._prototyped()

    def _prototyped(self) -> set[str]:
        if self.prototyped is None:
            source = self.source
            before = [source[max(found.start() - 100, 0) : found.start()] for found in _PROTOTYPE.finditer(source)]
            self.prototyped = {self.words[_BETWEEN_WORDS.split(text)[-1]] for text in before}
        return self.prototyped

    def lower_constructor_function(self, node: Node, definition: Definition) -> None:
        outer = (self.assigned_fields, self.owner)
        self.assigned_fields, self.owner, place = [], definition, self.enter(definition)
        constructor = self.declare("constructor", definition.at, "constructor", node, flags=HIDDEN)
        constructor.start = definition.start
        self.introduce(constructor.name, DEFINITION, constructor.index)
        self.lower_function(node, constructor, (SELF, definition.index))
        if constructor.names:  # its own name means the class
            constructor.names.pop(definition.name, None)
        definition.body = constructor.body
        self.add_assigned_fields(definition)
        self.leave(place)
        self.assigned_fields, self.owner = outer

    def add_assigned_fields(self, owner: Definition) -> None:
        for node, member, value in self.assigned_fields or ():
            field = self.defined_in(owner, member[1])
            if node is None:
                if field is not None and is_empty(field.value, value):
                    self.add_value(field, value)
                continue
            if field is None:
                if owner.names and member[1] in owner.names:
                    continue
                field = self.declare(member[1], member[2], "field", node)
                self.adopt(owner, field)
            if field.kind == "field":
                field.type = field.type or (value[1] if value[0] == INSTANCE else None)
                self.add_value(field, value)

    def _heritage(self, node: Node) -> tuple[Expr, ...]:
        bases: list[Expr] = []
        for clause in node.named_children:
            if clause.type == "implements_clause":
                bases += self.listed_types(clause)
            elif clause.type == "extends_clause":
                base, arguments = self.lower_field(clause, "value"), clause.child_by_field_name("type_arguments")
                bases.append(base if arguments is None else (GENERIC, base, self.listed_types(arguments)))
            elif not clause.is_extra:
                bases.append(self.lower(clause))
        return tuple(bases)

    def _members(self, body: Node, flags: int) -> None:
        marks: list[Node] = []
        for node in body.named_children:
            kind = node.type
            if kind in _NAMELESS:
                signature = self.declare(_NAMELESS[kind], node.start_byte, "method", node, flags=HIDDEN)
                self._add_member(signature)
                self.lower_signature(node, signature)
            elif kind in _FIELDS or kind in _METHODS:
                self._member(node, kind, flags, marks)
                marks = []
            elif kind == "decorator":
                marks.append(node)
            elif kind == "index_signature":
                self._index_signature(node, self.declared_type(node))
            elif kind == "class_static_block":
                self.run_in_own_scope(node, (SELF_TYPE, self.scope.index))
            else:
                self.table[node.kind_id](node)

    def _add_member(self, member: Definition) -> None:
        self.bind(member.name, (DEFINITION, 0, EVERYWHERE, member.index))
        namesakes = (self.scope.names or {})[member.name]
        if len(namesakes) > 1 and member.kind == "method" and self.scope.kind == "interface":
            for binding in namesakes:  # overloads
                self.definitions[binding[3]].flags |= 0 if member.flags & GETTER else BODILESS

    def _member(self, node: Node, kind: str, flags: int, marks: list[Node]) -> None:
        key = head = None
        for part in node.children:
            word = part.type
            if word == "decorator":
                marks.append(part)
                continue
            head = head or part
            if word in _KEYS:
                key = part
                break
            flags |= _MODIFIERS.get(word, 0)
            if word == "accessibility_modifier" and self.text(part) == "private":
                flags |= PRIVATE
        if key is None or head is None:
            return
        name, at = self.key_of(key)
        member = self.declare(name, at, "method", node, flags=flags | (PRIVATE if name.startswith("#") else 0))
        if marks:
            member.start, member.head = marks[0].start_byte, head.start_byte
            member.decorators = self.decorators_in(marks)
        if name == "constructor" and self.scope.kind == "class":
            member.kind = "constructor"
        this = (SELF_TYPE if flags & STATIC else SELF, self.scope.index)
        if kind in _FIELDS:
            self._field_member(node, member, this)
        elif kind == "method_definition":
            self.lower_function(node, member, this)
            member.value = member.value or (NOTHING if flags & GETTER else None)  # a setter adds nothing to a read
        else:
            member.flags |= 0 if flags & (ABSTRACT | GETTER) else BODILESS
            self.lower_signature(node, member)
        self._add_member(member)

    def _field_member(self, node: Node, member: Definition, this: Expr) -> None:
        declared = self.declared_type(node) if self.is_typed else self.documented_type(member.start)
        value = node.child_by_field_name("value")
        outer, self.this = self.this, this
        if value is not None and value.type in FUNCTION_VALUES:
            member.context = declared and (INSTANCE, declared)
            self.lower_function(value, member, this)
        else:
            member.kind, member.type = "field", declared
            member.flags &= ~ABSTRACT if self.scope.kind == "interface" else -1
            if value is not None:
                member.value = self.lower(value)
                self.typed(member.value, declared)
            elif not self.scope.name and declared and _is_data(declared) and not self._is_named_type():
                member.flags |= HIDDEN
        self.this = outer

    def _is_named_type(self) -> bool:
        scope = self.scope
        while scope.kind == "interface" and not scope.name:
            scope = self.definitions[scope.parent]
        return scope.kind in ("type", "interface")

    def _index_signature(self, node: Node, declared: Expr | None) -> None:
        for part in node.named_children[:-1]:
            if part.type != "identifier":
                self.lower_type(part)
        signature = self.declare(INDEX_SIGNATURE, node.start_byte, "field", node, flags=HIDDEN)
        signature.type = declared
        self._add_member(signature)

    def type_object_type(self, node: Node) -> Expr:
        first = node.named_child(0) if node.named_child_count else None
        if first is None:
            return UNKNOWN
        clause = first.named_child(0) if first.type == "index_signature" else None
        if clause is not None and clause.type == "mapped_type_clause":
            return self._mapped_type(first, clause)
        shape = self.anonymous("interface", node)
        shape.type_parameters = tuple(self.variables.values())
        place = self.enter(shape)
        self._members(node, ABSTRACT)
        self.leave(place)
        return (DEFINED, shape.index)

    def _mapped_type(self, node: Node, clause: Node) -> Expr:
        """One over `keyof T` has the members of T. Any other is taken for a record."""
        outer, self.variables = self.variables, dict(self.variables)
        name, keys = clause.children[0], clause.child_by_field_name("type")
        self.type_variable(name.start_byte, name.end_byte)
        self.declared_type(clause, "alias")
        copies = keys is not None and keys.type == "index_type_query"
        origin = self.last_type(keys) if keys is not None and copies else self.lower_type(keys)
        held = self.declared_type(node) or UNKNOWN
        self.variables = outer
        return origin if copies else (GENERIC, (BUILTIN, "Record"), (origin, held))

    def on_object(self, node: Node) -> Expr:
        literal = self.anonymous("object", node)
        if self.variables:
            literal.type_parameters = tuple(self.variables.values())
        listed, self.lists_members = self.lists_members, False
        outer = (self.assigned_fields, self.owner)
        place, spread = self.enter(literal), []
        for part in node.named_children:
            kind = part.type
            if kind == "pair":
                self._pair(part, listed)
            elif kind == "shorthand_property_identifier":
                self.scope = place[0]
                value = self.name(part)
                self.scope = literal
                self.add_property(literal, value[1], value[2], part, value, listed)
            elif kind == "method_definition":
                self.assigned_fields, self.owner = None, literal
                self._member(part, kind, 0, [])
                self.assigned_fields, self.owner = outer
            elif kind == "spread_element":
                spread.append((TYPE_OF, self.lower_last(part)))
            else:
                self.lower(part)
        literal.bases = tuple(reversed(spread))
        self.leave(place)
        return (DEFINED, literal.index)

    def _pair(self, node: Node, listed: bool) -> None:
        parts, literal = node.children, self.scope
        (name, at), right = self.key_of(parts[0]), parts[-1]
        kind = right.type
        if kind in FUNCTION_VALUES:
            method = self.declare(name, at, "method", node)
            self._add_member(method)
            outer = (self.assigned_fields, self.owner)
            if kind != "arrow_function":
                self.assigned_fields, self.owner = None, literal
            self.lower_function(right, method, (SELF, literal.index))
            self.assigned_fields, self.owner = outer
            return
        if kind == "object":
            self.lists_members = listed
        else:
            self.scope = self.definitions[literal.parent]
        value = self.table[right.kind_id](right)
        self.scope = literal
        if value[0] in (DEFINED, TUPLE, UNION):
            self.expect(value, (SPECIAL, "expected member", ((DEFINED, literal.index), name)))
        self.add_property(literal, name, at, node, value, listed)

    def add_property(self, owner: Definition, name: str, at: int, node: Node, value: Expr, listed: bool) -> None:
        """Give an object a member that is not written as a function. `{ run }` is another name for `run`."""
        if value[0] == NAME and value[1] == name and not self.is_variable(value):
            self.bind(name, (ALIAS, 0, EVERYWHERE, value), owner)
        else:
            member = self.declare(name, at, "property", node, flags=0 if listed else HIDDEN)
            member.value = value
            self.bind(name, (DEFINITION, 0, EVERYWHERE, member.index), owner)


def is_empty(made: Expr | None, contents: Expr) -> bool:
    """Whether a variable starts as `[]`, `new Map()` or `new Set()`, whichever `contents` is."""
    first = made[1][0] if made is not None and made[0] == UNION else made
    if first is not None and first[0] == NEW:
        return bool(first[1][:2] == (NAME, contents[1]) and not first[2])
    return first == (CONTAINER, contents[1], ())


def _is_data(declared: Expr) -> bool:
    """Whether a type is plainly not callable."""
    if declared[0] == UNION:
        return all(map(_is_data, declared[1]))
    return declared[0] in (BUILTIN, LITERAL, TUPLE) or declared is EXTERNAL or declared is UNKNOWN
