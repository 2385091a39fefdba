"""Lowers assignments, by which JavaScript also exports, adds members and inherits."""

from __future__ import annotations

from tree_sitter import Node

from lodemap.languages.ecmascript.classes import is_empty
from lodemap.languages.ecmascript.declarations import Declarations
from lodemap.languages.ecmascript.functions import FUNCTION_VALUES
from lodemap.languages.ecmascript.modules import NAMED_VALUES
from lodemap.languages.ecmascript.names import FUNCTION_MEMBER, WHOLE_MODULE
from lodemap.syntax.expressions import (
    CALL,
    DEFINED,
    IMPORT,
    INSTANCE,
    MEMBER,
    NAME,
    NEW,
    NOTHING,
    PARAMETER,
    SELF,
    SELF_TYPE,
    SPECIAL,
    TYPE_OF,
    UNKNOWN,
    Expr,
)
from lodemap.syntax.facts import (
    ALIAS,
    CLASS_KINDS,
    DEFINITION,
    EVERYWHERE,
    FUNCTION_KINDS,
    HIDDEN,
    LOCAL,
    STATIC,
    VARIABLE_KINDS,
    Definition,
)

_DEFAULTING = frozenset({"??=", "||=", "&&="})


def prototype_of(expr: Expr) -> Expr | None:
    """The class in `Class.prototype`."""
    return expr[3] if expr[0] == MEMBER and expr[1] == "prototype" and expr[3][0] <= IMPORT else None


def is_member_of(expr: Expr, receiver: str, *names: str) -> bool:
    return bool(expr[0] == MEMBER and expr[1] in names and expr[3][0] == NAME and expr[3][1] == receiver)


class Assignments(Declarations):
    def is_exports(self, expr: Expr) -> bool:
        """Whether it is `module.exports`, `exports`, or a variable that holds either."""
        if expr[0] != NAME:
            return expr == (DEFINED, 0)
        declared = None if self.is_typed else self.declaration_of(expr[1], expr[2])
        if declared is None:
            return False
        kind, _, _, payload = declared[1]
        held = self.definitions[payload].value if kind == DEFINITION else payload
        return held is not None and (held == (DEFINED, 0) or (held[:2] == (NAME, "exports") and expr[1] != "exports"))

    def on_assignment_expression(self, node: Node) -> Expr:
        parts = node.children
        left, right = parts[0], parts[-1]
        if left.type.endswith("_pattern"):
            value = self.lower(right)
            self.assign_picked(left, value, node)
            return value
        target = self.table[left.kind_id](left)
        if target == (DEFINED, 0):
            return self.export_value(WHOLE_MODULE, left.start_byte, node, right)
        if target[0] == MEMBER:
            return self._assign_member(target, node, right)
        if target[0] != NAME or target[1] == "exports":
            return self.lower(right)
        self.write(target)
        value = self.table[right.kind_id](right)
        self._assign_name(target, value, node)
        return value

    def on_augmented_assignment_expression(self, node: Node) -> Expr:
        parts = node.children
        if any(part.type in _DEFAULTING for part in parts[1:-1]):
            return self.on_assignment_expression(node)
        self.write(self.lower(parts[0]))
        self.lower(parts[-1])
        return UNKNOWN

    def on_update_expression(self, node: Node) -> Expr:
        self.write(self.lower_last(node))
        return UNKNOWN

    def assign_picked(self, pattern: Node, value: Expr, node: Node) -> None:
        """Assign to the names in a pattern that declares nothing."""
        for name, part, held in self.unpack(pattern, value):
            target = self.name_at(name, part.start_byte)
            self.write(target)
            self._assign_name(target, held, node)

    def _assign_name(self, target: Expr, value: Expr, node: Node) -> None:
        declared = self.declaration_of(target[1], target[2])
        if declared is None:
            return
        scope, (kind, _, _, payload) = declared
        if kind == DEFINITION:
            variable = self.definitions[payload]
            if variable.kind == "variable":
                self.add_value(variable, self.typed(value, variable.type))
        elif kind == LOCAL and self._has_fixed_type(payload):
            self.expect(value, payload)
        elif kind == LOCAL or scope.index:
            self.assign(target[1], value, node.end_byte, scope)

    def _has_fixed_type(self, value: Expr) -> bool:
        if value[0] != PARAMETER:
            return value[0] == INSTANCE or (self.is_typed and value is not NOTHING)  # its first value fixes its type
        parameters = self.definitions[value[1]].parameters
        return value[2] < len(parameters) and parameters[value[2]][1] not in (None, UNKNOWN)

    def _assign_member(self, target: Expr, node: Node, right: Node) -> Expr:
        _, name, at, receiver = target
        if self.is_exports(receiver):
            self.callee(target)
            return self.export_value(name, at, node, right)
        if (extended := prototype_of(receiver)) is not None and name != "constructor":
            self.callee(target)
            return self._attach(name, at, node, right, extended, 0)
        if (extended := prototype_of(target)) is not None:
            prototype = self.lower_listed(right)
            self.mix_into(extended, prototype, node)
            return prototype
        owner = self._holder_named(receiver)
        if owner is not None and self._takes_member(owner, name):
            self.callee(target)
            return self._expand(owner, name, at, node, right)
        own = self.owner if receiver[0] == SELF else None
        adds_method = self.scope.kind == "constructor" and not self.is_typed and right.type in FUNCTION_VALUES
        if own is not None and adds_method and self.defined_in(own, name) is None:
            self.callee(target)
            return self._expand(own, name, at, node, right, 0)
        self.write(target)
        if right.type == "function_expression":  # whoever holds it is its `this`
            function = self.anonymous("function", right)
            self.lower_function(right, function, receiver)
            value: Expr = (DEFINED, function.index)
        else:
            value = self.typed(self.lower(right), self.documented_type(node.start_byte))
        if own is not None and (not self.is_typed or self._is_untyped_field(own, name)):
            self._note_field(own, node, target, value)
        else:
            self.expect(value, target)
        return value

    def _holder_named(self, expr: Expr) -> Definition | None:
        """As `definition_named`, and also through members, as in `app.models.User`."""
        if expr[0] != MEMBER or self.is_typed:
            return self.definition_named(expr)
        outer = self.exports if self.is_exports(expr[3]) else self._holder_named(expr[3])
        member = outer and (self.defined_in(outer, expr[1]) or self.defined_in(outer, FUNCTION_MEMBER + expr[1]))
        if member is None or member.kind not in VARIABLE_KINDS:
            return member
        held = self.definitions[member.value[1]] if member.value and member.value[0] == DEFINED else None
        return held if held and held.receiver is None else None  # else it is some class's prototype

    def _note_field(self, owner: Definition, node: Node, target: Expr, value: Expr) -> None:
        is_shorthand = value[0] == NAME and value[1] == target[1] and self.definition_named(value) is not None
        if is_shorthand and not self.is_variable(value) and self.defined_in(owner, target[1]) is None:
            self.bind(target[1], (ALIAS, 0, EVERYWHERE, value), owner)
        elif self.assigned_fields is not None:
            self.assigned_fields.append((node, target, value))

    def note_contents(self, container: Expr, contents: Expr, node: Node) -> None:
        """What is put in a collection that was made empty, with no type, tells what it holds."""
        if container[0] == MEMBER:
            if container[3][0] == SELF and self.assigned_fields is not None and not self.is_typed:
                self.assigned_fields.append((None, container, contents))
        elif container[0] == NAME and (declared := self.declaration_of(container[1], container[2])):
            scope, (kind, _, _, payload) = declared
            if kind == LOCAL and is_empty(payload, contents):
                self.assign(container[1], contents, node.end_byte, scope)
            elif kind == DEFINITION and is_empty((variable := self.definitions[payload]).value, contents):
                self.add_value(variable, contents)

    def _is_untyped_field(self, owner: Definition, name: str) -> bool:
        field = self.defined_in(owner, name)
        return field is not None and field.type is None

    def _takes_member(self, owner: Definition, name: str) -> bool:
        """Whether `owner.name = ...` declares a member: in TypeScript, only that of a function does."""
        if owner.kind in FUNCTION_KINDS:
            return owner.context is None and self.defined_in(owner, FUNCTION_MEMBER + name) is None
        is_open = not self.is_typed and owner.kind in CLASS_KINDS and not self._has_context(owner)
        return is_open and name not in (owner.names or ())

    def _has_context(self, literal: Definition) -> bool:
        """Whether something expects a type of it. One inside another literal has only what that one has."""
        while literal.context is not None and literal.context[:2] == (SPECIAL, "expected member"):
            literal = self.definitions[literal.context[2][0][1]]
        return literal.context is not None

    def _expand(self, owner: Definition, name: str, at: int, node: Node, right: Node, flags: int = STATIC) -> Expr:
        """Add a member to a function, class or object of this file."""
        flags = flags if owner.kind == "class" else 0
        if right.type in NAMED_VALUES:
            member = self.define_value(name, at, node, right, (SELF_TYPE if flags else SELF, owner.index))
            member.kind = "method" if member.kind == "function" else member.kind
            value: Expr = (DEFINED, member.index)
        else:
            value = self.lower(right) if self.is_local else self.lower_listed(right)
            member = self.declare(name, at, "property", node, flags=HIDDEN if self.is_local else 0)
            member.type, member.value = self.documented_type(node.start_byte), value
        member.flags |= flags
        if owner.parent == member.parent and owner.kind not in FUNCTION_KINDS:
            member.parent = owner.index
        key = FUNCTION_MEMBER + name if owner.kind in FUNCTION_KINDS else name
        self.bind(key, (DEFINITION, 0, EVERYWHERE, member.index), owner)
        return value

    def _attach(self, name: str, at: int, node: Node, right: Node, receiver: Expr, flags: int) -> Expr:
        """Add a member to a class through its prototype."""
        is_function = right.type in FUNCTION_VALUES
        member = self.declare(name, at, "method" if is_function else "property", node, flags=flags)
        member.receiver = receiver
        if not is_function:
            member.type, member.value = self.documented_type(node.start_byte), self.lower(right)
            return member.value
        outer = (self.assigned_fields, self.owner)
        self.assigned_fields, self.owner = [], self.definition_named(receiver)
        self.lower_function(right, member, (SELF, member.index))
        if self.owner is not None and self.owner.kind == "class":
            self.add_assigned_fields(self.owner)
        self.assigned_fields, self.owner = outer
        return (DEFINED, member.index)

    def mix_into(self, extended: Expr, value: Expr, node: Node) -> None:
        """Make the members of a value those of a class's instances."""
        if value[0] == DEFINED and self.definitions[value[1]].kind == "object":
            self.definitions[value[1]].receiver = extended
            return
        if value[0] == CALL and is_member_of(value[1], "Object", "assign", "create"):
            for argument in value[2][: 1 if value[1][1] == "create" else None]:
                self.mix_into(extended, argument, node)
            return
        self.inherit(extended, prototype_of(value) or (value[1] if value[0] == NEW else (TYPE_OF, value)), node)

    def inherit(self, heir: Expr, base: Expr, node: Node) -> None:
        block = self.anonymous("impl", node)
        block.receiver, block.bases = heir, (base,)

    def note_inheritance(self, call: Expr, node: Node) -> None:
        """Read `inherits(A, B)`, and what copies members to a prototype or links it to another."""
        _, callee, (first, *others) = call
        if callee[1] == "inherits":
            if first[0] <= MEMBER and len(others) == 1:
                self.inherit(first, others[0], node)
        elif (extended := prototype_of(first)) is not None:
            for other in others:
                self.mix_into(extended, other, node)
        elif self.is_exports(first):
            for other in others:
                self.wildcard(other, self.exports)
