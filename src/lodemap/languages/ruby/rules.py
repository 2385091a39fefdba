"""How Ruby finds constants and methods."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from posixpath import dirname, join, normpath

from lodemap.resolve.rules import Protocol, Rules
from lodemap.resolve.types import instance_of
from lodemap.resolve.values import (
    CALLS,
    EXTERNAL,
    FOUND_EXTERNAL,
    TYPES,
    UNKNOWN,
    VALUES,
    Class,
    Found,
    Function,
    Instance,
    Module,
    Namespace,
    Value,
)
from lodemap.syntax.expressions import NAMED, Expr
from lodemap.syntax.facts import Definition, FileFacts

_MAPPERS = frozenset({"map", "collect", "filter_map"})


class FamilyRules(Rules):
    spaces = {
        **dict.fromkeys(("class", "trait", "constant", "type_parameter"), TYPES),
        **dict.fromkeys(("function", "method", "constructor"), CALLS),
        "field": VALUES,
    }
    implicit_receiver = True
    class_body_is_scope = True
    separate_statics = True
    locals_are_called = False
    dynamic = True
    root_type = "Object"
    tuple_type = "Array"
    protocols = {"index": Protocol(("[]",)), "each": Protocol(("first",))}

    @cached_property
    def _load_path(self) -> dict[str, str]:
        """Each file by what `require` calls it: its path from a `lib`, `test` or `spec` folder."""
        files: dict[str, str] = {}
        for path in sorted(self.sources.languages):
            parts = path.removesuffix(".rb").split("/")
            for depth, folder in enumerate(parts[:-1] if path.endswith(".rb") else (), 1):
                if folder in ("lib", "test", "spec"):
                    files.setdefault("/".join(parts[depth:]), path)
        return files

    def module(self, written: str, scope: Definition) -> Value:
        if not written:
            return Namespace(self.family, "")
        name = written.removesuffix(".rb")
        beside = normpath(join(dirname(scope.file.path), name)) if name.startswith(".") else name
        path = f"{beside}.rb" if f"{beside}.rb" in self.sources.languages else self._load_path.get(name)
        return EXTERNAL if path is None else Module(self.resolver.facts(path).definitions[0])

    def module_member(self, module: Module | Namespace, name: str, space: int) -> Found | None:
        return FOUND_EXTERNAL

    def bases(self, definition: Definition, declared: list[Value]) -> list[Value]:
        if not declared or definition.name == self.root_type:
            return declared
        return [*declared, self.resolver.types.builtin(self.family, self.root_type)]

    def linearise(self, own: Instance, lines: list[list[Value]]) -> list[Value]:
        order = super().linearise(own, lines)
        parts = self.resolver.classes.parts(own.definition)
        prepended = [
            self.resolver.types.instance(m, part.file) for part in parts for mark in part.decorators for m in mark[2]
        ]
        return sorted(order, key=lambda ancestor: ancestor not in prepended) if prepended else order

    def names_at_sites(self, definition: Definition) -> Sequence[str]:
        is_made = definition.kind in ("class", "constructor")
        return (definition.name, "new") if is_made else (definition.name,)

    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        resolver = self.resolver
        if space != CALLS:
            return None
        if isinstance(receiver, Class) and isinstance(receiver.instance, Instance):
            definition = receiver.instance.definition
            if name == "new":
                parts = resolver.classes.parts(definition)  # a core class stays external when it is reopened
                return Found((parts[-1] if parts[-1].file.is_stub else definition,), "type", value=receiver)
            # By custom, including a module extends the class with the module's `ClassMethods`.
            for ancestor in resolver.classes.ancestors(definition):
                inner = (
                    resolver.classes.table(ancestor.definition).get("ClassMethods")
                    if isinstance(ancestor, Instance)
                    else None
                )
                found = inner and resolver.members.lookup(instance_of(resolver.worth(inner[0])), name, CALLS)
                if found and found.definitions:
                    return Found(found.definitions, "type", receiver)
            # A class is an object too.
            found = resolver.members.lookup(resolver.types.builtin(self.family, self.root_type), name, CALLS)
            return Found(found.definitions, "type", receiver) if found and found.definitions else None
        top_level = resolver.namespaces.published(Namespace(self.family, ""), name)
        return (
            Found(top_level[:1], "scope") if top_level and isinstance(receiver, Instance) and receiver.is_self else None
        )

    def call_result(self, function: Definition, receiver: Value | None, call: Expr, file: FileFacts) -> Value | None:
        if not function.file.is_stub:
            return self._constructed(function, receiver)
        if function.name in _MAPPERS and call[2] and call[2][-1][:2] == (NAMED, ""):
            block = self.resolver.evaluate(call[2][-1], file)
            item = self.resolver.calls.plain_result(block) if isinstance(block, Function) else UNKNOWN
            return self.resolver.types.builtin(self.family, "Array", (item,))
        return None

    def _constructed(self, function: Definition, receiver: Value | None) -> Value | None:
        """A class's own `new` still makes an instance of it."""
        return receiver.instance if function.name == "new" and isinstance(receiver, Class) else None
