"""How PHP finds names and iterates."""

from __future__ import annotations

from lodemap.resolve.rules import Protocol, Rules
from lodemap.resolve.values import (
    CALLS,
    FOUND_EXTERNAL,
    TYPES,
    UNKNOWN,
    VALUES,
    Found,
    Instance,
    Module,
    Namespace,
    Value,
)
from lodemap.syntax.expressions import CALL, Expr
from lodemap.syntax.expressions import UNKNOWN as NO_CALLEE
from lodemap.syntax.facts import CLASS_KINDS, Definition, FileFacts


class FamilyRules(Rules):
    spaces = {
        **dict.fromkeys((*CLASS_KINDS, "type_parameter"), TYPES),
        **dict.fromkeys(("function", "method", "constructor"), CALLS),
        **dict.fromkeys(("field", "constant", "variant"), VALUES),
    }
    dynamic = True
    types_are_values = True
    call_members = ("__invoke",)
    generator_type = "Yielded"
    protocols = {
        "index": Protocol(("offsetGet",)),
        "value": Protocol(("eachValue",)),
        "key": Protocol(("eachKey",)),
    }

    def module(self, written: str, scope: Definition) -> Value:
        return Namespace(self.family, written)

    def module_member(self, module: Module | Namespace, name: str, space: int) -> Found | None:
        is_ours = isinstance(module, Namespace) and self.resolver.namespaces.published(module, name)
        return None if is_ours else FOUND_EXTERNAL

    def unbound(self, name: str, scope: Definition, space: int) -> Found:
        if name.startswith("$"):
            return Found((), "local", value=UNKNOWN)
        # A function or constant that its namespace lacks is the global one.
        found = space != TYPES and self.resolver.namespaces.member(Namespace(self.family, ""), name, space, scope.file)
        return found or FOUND_EXTERNAL

    def call_result(self, function: Definition, receiver: Value | None, call: Expr, file: FileFacts) -> Value | None:
        """A class of the project says what it yields through `getIterator` or `current`."""
        if function.name != "eachValue" or not isinstance(receiver, Instance) or receiver.definition.file.is_stub:
            return None
        resolver = self.resolver
        for name in ("getIterator", "current"):
            found = resolver.members.lookup(receiver, name, CALLS)
            if found and found.definitions and not found.definitions[0].file.is_stub:
                value = resolver.calls.apply(resolver.value_of(found), (CALL, NO_CALLEE, ()), file)
                if name == "getIterator" and isinstance(value, Instance):
                    value = resolver.memo.get(("yields", value), UNKNOWN, self._yielded, value, None)
                if isinstance(value, Instance):
                    return value
        return None

    def _yielded(self, iterator: Value, _: None) -> Value:
        return self.resolver.apply_protocol(self, "value", iterator)
