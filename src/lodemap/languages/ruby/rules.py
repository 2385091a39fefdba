"""How Ruby finds constants and methods."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from posixpath import dirname, join, normpath
from typing import TYPE_CHECKING, cast

from lodemap.languages.ruby.idioms import RECORD
from lodemap.languages.ruby.names import BLOCK_RUNNERS, INCLUDED
from lodemap.languages.ruby.usage import by_usage, is_spelt_like
from lodemap.resolve.rules import (
    GuessRules,
    MemberRules,
    ModuleRules,
    Protocol,
    RuleGroups,
    Rules,
    ScopeRules,
    ValueRules,
)
from lodemap.resolve.targets import RIVAL
from lodemap.resolve.types import instance_of
from lodemap.resolve.values import (
    CALLS,
    EXTERNAL,
    FOUND_EXTERNAL,
    FOUND_UNKNOWN,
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
    alternatives,
    holds_project_type,
)
from lodemap.syntax.expressions import CALL, MEMBER, NAME, NAMED, SELF, SELF_TYPE, UNION, Expr, name_in
from lodemap.syntax.facts import STATIC, Definition, FileFacts
from lodemap.syntax.fields import ARGUMENTS, AT, CALLEE, IDENTIFIER, OP, OP_AND_NAME, RECEIVER
from lodemap.syntax.keys import DEFINES

if TYPE_CHECKING:
    from lodemap.languages.ruby.installed import FamilyPackages

_MAPPERS = frozenset({"map", "collect", "filter_map"})


class RubyScopes(ScopeRules):
    spaces = {
        **dict.fromkeys(("class", "trait", "constant", "type_parameter"), TYPES),
        **dict.fromkeys(("function", "method", "constructor"), CALLS),
        "field": VALUES,
    }
    implicit_receiver = True
    class_body_is_scope = True
    locals_are_called = False


class RubyModules(ModuleRules):
    rules: FamilyRules

    def module(self, written: str, scope: Definition) -> Value:
        if not written:
            return Namespace(self.family, "")
        name = written.removesuffix(".rb")
        beside = normpath(join(dirname(scope.file.path), name)) if name.startswith(".") else name
        is_beside = f"{beside}.rb" in self.sources.languages
        path = f"{beside}.rb" if is_beside else self.memo.look_up(_load_path, self.sources, name)
        return EXTERNAL if path is None else Module(self.resolver.facts(path).definitions[0])

    def module_member(self, module: Module | Namespace, name: str, space: int) -> Found | None:
        return FOUND_EXTERNAL

    def unbound(self, name: str, scope: Definition, space: int) -> Found:
        builtin = super().unbound(name, scope, space)
        if builtin.definitions or space == VALUES or self.rules.members.on_object(name):
            return builtin
        return self.resolver.memo.get(("ruby", name, space), FOUND_UNKNOWN, self._from_anywhere, name, space)

    def _from_anywhere(self, name: str, space: int) -> Found:
        files = [file for file in self.resolver.files_with(DEFINES + name, self.family) if not file.is_stub]
        namesakes = [d for file in files for d in file.named(name) if self.rules.scopes.space_of(d) & space]
        if space == CALLS:  # outside any class, `self` may include any module, or be set by `instance_eval`
            return (
                FOUND_UNKNOWN if any(self.rules.guesses.may_be_named(d, False) for d in namesakes) else FOUND_EXTERNAL
            )
        included = [d for d in namesakes if d.outer and self._is_included_everywhere(d.outer)]
        return Found((self.resolver.classes.parts(included[0])[0],), "scope") if included else FOUND_EXTERNAL

    def _is_included_everywhere(self, module: Definition) -> bool:
        """An `include` at the top of any file gives all files the module's constants."""
        marks = self.resolver.namespaces.published(Namespace(self.family, ""), INCLUDED + module.name)
        return bool(marks) and not module.parent


class RubyMembers(MemberRules):
    separate_statics = True
    root_type = "Object"

    def bases(self, definition: Definition, declared: list[Value]) -> list[Value]:
        if not declared or definition.name == self.root_type:
            return declared
        return [*declared, self.resolver.types.builtin(self.family, self.root_type)]

    def linearise(self, own: Instance, lines: list[list[Value]]) -> list[Value]:
        order = super().linearise(own, lines)
        marks = [(mark, part.file) for part in self.resolver.classes.parts(own.definition) for mark in part.decorators]
        prepended = [self.resolver.types.instance(module, file) for mark, file in marks for module in mark[ARGUMENTS]]
        return sorted(order, key=lambda ancestor: ancestor not in prepended) if prepended else order

    def names_at_sites(self, definition: Definition) -> Sequence[str]:
        is_made = definition.kind in ("class", "constructor")
        return (definition.name, "new") if is_made else (definition.name,)

    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        if space == VALUES and not name.startswith("@") and isinstance(receiver, Instance):
            return self.resolver.members.lookup(receiver, name, CALLS)  # a record's keyword names its reader
        if space == TYPES and self.resolver.sees_libraries:
            return self._nested_in_gem(instance_of(receiver) if isinstance(receiver, Class) else receiver, name)
        if space != CALLS:
            return None
        if isinstance(receiver, Class) and isinstance(receiver.instance, Instance):
            return self._on_class(receiver, receiver.instance.definition, name)
        top_level = self.resolver.namespaces.published(Namespace(self.family, ""), name)
        is_self = isinstance(receiver, Instance) and receiver.is_self
        return Found(top_level[:1], "scope") if top_level and is_self else None

    def _nested_in_gem(self, outer: Value, name: str) -> Found | None:
        packages = cast("FamilyPackages", self.rules.packages)
        nested = packages.nested(outer.definition, name) if isinstance(outer, Instance) else None
        return Found((nested,), "type") if nested else None

    def _on_class(self, receiver: Class, definition: Definition, name: str) -> Found | None:
        resolver = self.resolver
        if name == "new":
            parts = resolver.classes.parts(definition)  # a core class stays external when it is reopened
            return Found((parts[-1] if parts[-1].file.is_stub else definition,), "type", value=receiver)
        # By custom, including a module extends the class with the module's `ClassMethods`.
        ancestors = [a.definition for a in resolver.classes.ancestors(definition) if isinstance(a, Instance)]
        for inner in [d for ancestor in ancestors for d in resolver.classes.members(ancestor, "ClassMethods")]:
            found = resolver.members.lookup(instance_of(resolver.definition_value(inner)), name, CALLS)
            if found and found.definitions:
                return Found(found.definitions, "type", receiver)
        methods = self.on_object(name)  # a class is an object too
        return Found(methods, "type", receiver) if methods else None

    def on_object(self, name: str) -> tuple[Definition, ...]:
        found = self.resolver.members.lookup(self.resolver.types.builtin(self.family, self.root_type), name, CALLS)
        return found.definitions if found else ()


class RubyValues(ValueRules):
    tuple_type = "Array"
    protocols = {"index": Protocol(("[]",)), "each": Protocol(("first",))}

    def library_result(self, call: Expr, file: FileFacts) -> Value | None:
        """A library method that is called on a project object or container may return a project type."""
        callee = call[CALLEE]
        if callee[OP] != MEMBER or callee[RECEIVER][OP] in (SELF, SELF_TYPE, UNION):
            return None
        receivers = alternatives(self.resolver.evaluate(callee[RECEIVER], file))
        return UNKNOWN if any(map(_may_hold_project_types, receivers)) else None

    def special(self, name: str, operands: tuple[Expr, ...], file: FileFacts) -> Value:
        """The forms are in `idioms`."""
        if name == RECORD:
            values = alternatives(self.resolver.evaluate(operands[0], file))
            return next(filter(self._is_record, values), UNKNOWN)
        record = self.resolver.types.instance(operands[0], file)
        return record if holds_project_type(record) else UNKNOWN

    def _is_record(self, value: Value) -> bool:
        """Whether the class is a `Struct` or a `Data`, with the constructor that it got from there."""
        if not isinstance(value, Instance) or any(
            not d.file.is_stub for d in self.resolver.calls.constructors(value.definition)
        ):
            return False
        bases = filter(None, map(name_in, value.definition.bases))
        return any(base[IDENTIFIER] in ("Struct", "Data") for base in bases)

    def call_result(self, function: Definition, receiver: Value | None, call: Expr, file: FileFacts) -> Value | None:
        if not function.file.is_stub:
            return self._constructed(function, receiver)
        if function.name in _MAPPERS and call[ARGUMENTS] and call[ARGUMENTS][-1][OP_AND_NAME] == (NAMED, ""):
            block = self.resolver.evaluate(call[ARGUMENTS][-1], file)
            item = self.resolver.calls.plain_result(block) if isinstance(block, Function) else UNKNOWN
            return self.resolver.types.builtin(self.family, "Array", (item,))
        return None

    def _constructed(self, function: Definition, receiver: Value | None) -> Value | None:
        """A class's own `new` still makes an instance of it."""
        return receiver.instance if function.name == "new" and isinstance(receiver, Class) else None


class RubyGuesses(GuessRules):
    dynamic = True
    unbound_names_are_guessed = True

    def may_be_named(self, definition: Definition, as_member: bool) -> bool:
        owner = self.resolver.classes.owner(definition)
        if as_member or owner is None:
            return owner is not None
        runs_blocks = any(definition.file.path in self.sources.files_with(name) for name in BLOCK_RUNNERS)
        return definition.kind == "method" and not definition.flags & STATIC and (owner.kind == "trait" or runs_blocks)

    def by_usage(self, site: Expr, candidates: Sequence[Definition], file: FileFacts) -> Definition | None:
        return by_usage(self.resolver, site, candidates, file)

    def name_score(self, site: Expr, definition: Definition) -> float:
        """Libraries for specs and scripts define many one-word methods, so such a name proves little."""
        if site[OP] == MEMBER and _forwards_its_name(definition):  # so another object has that method too
            owner = self.resolver.classes.owner(definition)
            if owner is None or not is_spelt_like(site[RECEIVER], owner):
                return RIVAL
        return RIVAL if site[OP] == NAME and "_" not in site[IDENTIFIER] else super().name_score(site, definition)


class FamilyRules(Rules):
    groups = RuleGroups(
        scopes=RubyScopes, modules=RubyModules, members=RubyMembers, values=RubyValues, guesses=RubyGuesses
    )
    members: RubyMembers


def _forwards_its_name(method: Definition) -> bool:
    """A delegator's one symbol is both its own name and that of the method it calls."""
    if method.value is None or method.value[OP] != CALL:
        return False
    callee = method.value[CALLEE]
    return bool(callee[OP_AND_NAME] == (MEMBER, method.name) and callee[AT] == method.at)


def _may_hold_project_types(receiver: Value) -> bool:
    if isinstance(receiver, Class):
        return holds_project_type(receiver.instance)
    return holds_project_type(receiver) or (isinstance(receiver, Instance) and UNKNOWN in receiver.arguments)


def _load_path(languages: Mapping[str, str]) -> dict[str, str]:
    """Each file by what `require` calls it: its path from a `lib`, `test` or `spec` folder."""
    files: dict[str, str] = {}
    for path in sorted(languages):
        parts = path.removesuffix(".rb").split("/")
        for depth, folder in enumerate(parts[:-1] if path.endswith(".rb") else (), 1):
            if folder in ("lib", "test", "spec"):
                files.setdefault("/".join(parts[depth:]), path)
    return files
