"""Which of a name's declarations a C or C++ file means: by linkage and by what it includes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from lodemap.languages.cfamily.builds import kinship
from lodemap.languages.cfamily.includes import Includes, is_header
from lodemap.languages.cfamily.names import (
    C_STRING,
    HEADED_BY_MACRO,
    NAMES_A_FUNCTION,
    OPENED_BY_MACRO,
    POINTER,
    USING,
    heading_macro,
)
from lodemap.languages.cfamily.standard import LIBRARY_FUNCTIONS
from lodemap.resolve.classes import own_members
from lodemap.resolve.namespaces import closeness
from lodemap.resolve.rules import MemberRules, ModuleRules, RuleGroups, Rules, ScopeRules, ValueRules
from lodemap.resolve.values import (
    ALL_SPACES,
    CALLS,
    EXTERNAL,
    FOUND_EXTERNAL,
    FOUND_UNKNOWN,
    TYPES,
    UNKNOWN,
    VALUES,
    External,
    Found,
    Instance,
    Module,
    Namespace,
    Value,
)
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import BODILESS, FILE_LOCAL, OTHER_SYSTEM, TYPE_KINDS, Definition, FileFacts
from lodemap.syntax.fields import WRITTEN_MODULE
from lodemap.syntax.keys import ATTACHES, DEFINES

if TYPE_CHECKING:
    from lodemap.languages.cfamily.cpp_rules import CppRules

POINTER_CLASS = "__pointer"
_FEW_HEADERS = 12  # up to this many headers with a name, reading them is quicker than following includes
_LINKED = frozenset({"function", "method", "variable"})
_OBJECTS = VALUES | CALLS


class CScopes(ScopeRules):
    spaces = {
        **dict.fromkeys(("function", "method", "macro", "variable", "field", "variant"), _OBJECTS),
        **dict.fromkeys(("class", "struct", "enum", "type"), TYPES),
        "constructor": 0,
    }

    def space_of(self, definition: Definition) -> int:
        space = self.spaces.get(definition.kind, ALL_SPACES)
        return space | CALLS if space == TYPES and definition.file.language == "cpp" else space


class CModules(ModuleRules):
    rules: FamilyRules

    def module(self, written: str, scope: Definition) -> Value:
        paths = self.rules.includes.find(written, scope.file.path)
        if len(paths) == 1:
            return Module(self.resolver.facts(paths[0]).definitions[0])
        return UNKNOWN if paths else EXTERNAL

    def imported_files(self, site: Expr, file: FileFacts) -> Sequence[str]:
        paths = self.rules.includes.find(site[WRITTEN_MODULE], file.path)
        return paths if len(paths) == 1 else ()

    def module_member(self, module: Module | Namespace, name: str, space: int) -> Found | None:
        outermost, _, rest = module.name.partition(".") if isinstance(module, Namespace) else ("", "", "")
        if self.is_opened_by_macro(outermost):
            return self.resolver.members.lookup(Namespace(self.family, rest), name, space)
        if not outermost and self.is_opened_by_macro(name):
            return Found((), "import", value=module)
        return FOUND_EXTERNAL if outermost in ("", "std") else None

    def is_opened_by_macro(self, namespace: str) -> bool:
        """What follows a macro like `FMT_BEGIN_NAMESPACE` is taken to be in the global namespace."""
        return bool(self.resolver.namespaces.published(Namespace(self.family, ""), OPENED_BY_MACRO + namespace))

    def unpublished(self, namespace: Namespace, name: str, file: FileFacts | None) -> Sequence[Definition]:
        found: list[Definition] = []
        if namespace.name:
            found += self.resolver.memo.get(("outside", namespace, name), [], self._defined_outside, namespace, name)
        if file is None:
            return found
        paths = [path for path in self.sources.files_with(DEFINES + name) if self.rules.includes.has(path)]
        headers = [path for path in paths if is_header(path)]
        if len(headers) > _FEW_HEADERS:
            headers = [path for path in headers if self.rules.includes.sees(file.path, path)]
        included = [path for path in self.rules.includes.sources_in(file) if path in paths]
        for path in dict.fromkeys([*headers, *included, *([file.path] if file.path in paths else [])]):
            for scope in self.resolver.facts(path).shared_scopes(namespace.name):
                found += [d for d in own_members(scope, name) if d.flags & FILE_LOCAL]
        return found

    def _named_by_macro(self, name: str, scope: Definition, space: int) -> Found | None:
        """A function whose head is the call of a macro from a header."""
        key = HEADED_BY_MACRO + name
        functions = [
            file.definitions[index]
            for file in map(self.resolver.facts, self.sources.files_with(key) if space != TYPES else ())
            for index in file.postings[key]
            if self.sources.has_key(NAMES_A_FUNCTION + heading_macro(file.definitions[index]))
        ]
        nearest = max(functions, key=lambda function: closeness(function.file, scope.file), default=None)
        return Found((nearest,), "scope") if nearest else None

    def _defined_outside(self, namespace: Namespace, name: str) -> list[Definition]:
        """`void a::f() {}` reads like a method until `a` is known."""
        attaching = self.sources.files_with(ATTACHES + namespace.name.rpartition(".")[2])
        paths = sorted(set(attaching).intersection(self.sources.files_with(DEFINES + name))) if attaching else []
        methods = [d for path in paths for d in self.resolver.facts(path).named(name) if d.kind == "method"]
        return [d for d in methods if d.receiver and self.resolver.evaluate(d.receiver, d.file) == namespace]

    def visible(self, candidates: tuple[Definition, ...], file: FileFacts) -> tuple[Definition, ...]:
        declared = [d for d in candidates if d.kind != USING]
        usual = [d for d in declared if not d.flags & OTHER_SYSTEM]
        if any(_is_linked(d) and not d.flags & BODILESS for d in usual):
            usual += [d for d in declared if d.flags & OTHER_SYSTEM and d.flags & BODILESS]
        if declared and declared[0].name in LIBRARY_FUNCTIONS:
            chosen = self._reachable(usual, file) if any(self._is_included(d, file) for d in usual) else []
        else:
            chosen = self._reachable(usual, file) or self._reachable(declared, file)
        if len(chosen) > 1:  # of those that are equally near, the first is meant
            chosen.sort(key=lambda d: -self.build_preference(d, file))
        for using in candidates:
            if using.kind == USING and using.context and self._is_included(using, file):
                chosen += self.resolver.memo.get(("using", using), (), self._used, using.context, using.file)
        return tuple(chosen)

    def build_preference(self, definition: Definition, file: FileFacts) -> int:
        return -2 if definition.flags & OTHER_SYSTEM else kinship(definition.file.path, file.path)

    def _used(self, named: Expr, file: FileFacts) -> tuple[Definition, ...]:
        return self.resolver.resolve(named, file, ALL_SPACES).definitions

    def _is_included(self, definition: Definition, file: FileFacts) -> bool:
        return definition.file.is_stub or file.is_stub or self.rules.includes.sees(file.path, definition.file.path)

    def _reachable(self, candidates: list[Definition], file: FileFacts) -> list[Definition]:
        if not candidates:
            return []
        is_cpp = file.language == "cpp"
        linked = list(filter(_is_linked, candidates))
        external = [d for d in linked if not d.flags & BODILESS]
        with_prototypes = {d.file for d in linked if d.flags & BODILESS}
        # If only a linked function and macros beside its prototype have the name, the linker decides. Includes don't
        # matter.
        if external and not is_cpp and all(_is_linked(d) or d.file in with_prototypes for d in candidates):
            return _first_of_each_file(external)
        if len(candidates) == 1 and not candidates[0].flags & FILE_LOCAL and is_header(candidates[0].file.path):
            return candidates
        seen = [d for d in candidates if self._is_included(d, file)]
        if not seen:
            return self._without_known_include(candidates, linked, file)
        macros = list(filter(_is_macro, seen))
        seen = [d for d in seen if not _is_macro(d)]
        # A macro in the same file as a prototype is a fallback for other builds, or a feature flag, so the function
        # wins.
        with_macros = {macro.file for macro in macros}
        if macros and not any(_is_linked(d) or d.file in with_macros for d in seen):
            return [max(macros, key=lambda d: closeness(d.file, file))]
        if is_cpp:
            return seen
        if external and any(map(_is_linked, seen)):
            return _first_of_each_file(external)
        return _first_of_each_file([d for d in seen if not d.flags & BODILESS]) or seen

    def _without_known_include(
        self, candidates: list[Definition], linked: list[Definition], file: FileFacts
    ) -> list[Definition]:
        """The candidates that a file may mean when it is not known to include any of them."""
        in_headers = [d for d in candidates if is_header(d.file.path)]
        # A header may rely on what was included before it, and a missing header may include anything.
        if not is_header(file.path) and self.rules.includes.finds_all_of(file):
            in_headers = [d for d in in_headers if not d.flags & FILE_LOCAL]
        if file.language == "cpp":
            return in_headers
        is_opaque = len(candidates) == 1 and candidates[0].kind in TYPE_KINDS
        bodies = [d for d in linked if not d.flags & BODILESS]
        return candidates if is_opaque else _first_of_each_file(bodies or in_headers)

    def unbound(self, name: str, scope: Definition, space: int) -> Found:
        if function := self._named_by_macro(name, scope, space):
            return function
        # `sizeof(name)`, a macro's argument and a template's argument can be a type or a value.
        if space != CALLS or scope.file.language == "cpp":
            other = self.resolver.namespaces.shared(name, scope, ALL_SPACES)
            if other is not None and (space != TYPES or all(d.kind == "constant" for d in other.definitions)):
                return other
        return FOUND_UNKNOWN if space == CALLS and self._is_in_a_header(name, scope.file) else FOUND_EXTERNAL

    def _is_in_a_header(self, name: str, file: FileFacts) -> bool:
        """Whether a macro or an inline function has the name, though the file is not known to include it."""
        namesakes = () if name in LIBRARY_FUNCTIONS else self.unpublished(Namespace(self.family, ""), name, file)
        return any(d.kind != "field" and is_header(d.file.path) for d in namesakes)


class CMembers(MemberRules):
    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        pointee = pointee_of(receiver)
        return None if pointee is None else self.resolver.members.lookup(pointee, name, space) or FOUND_UNKNOWN


class CValues(ValueRules):
    def pointer_to(self, pointee: Value) -> Value:
        if pointee == External("char"):
            return External(C_STRING)
        return self.resolver.types.builtin(self.family, POINTER_CLASS, (pointee,))

    def special(self, name: str, operands: tuple[Expr, ...], file: FileFacts) -> Value:
        return self.pointer_to(self.resolver.types.instance(operands[0], file)) if name == POINTER else UNKNOWN


class FamilyRules(Rules):
    """The rules of C. `CppRules` builds on them."""

    groups = RuleGroups(scopes=CScopes, modules=CModules, members=CMembers, values=CValues)

    def of_language(self, language: str) -> Rules:
        return self._cpp if language == "cpp" else self

    @cached_property
    def _cpp(self) -> CppRules:
        from lodemap.languages.cfamily.cpp_rules import CppRules

        rules = CppRules(self.resolver, self.family)
        rules.includes = self.includes
        return rules

    @cached_property
    def includes(self) -> Includes:
        return Includes(self.resolver, self.family)


def pointee_of(value: Value) -> Value | None:
    if isinstance(value, Instance) and value.definition.name == POINTER_CLASS:
        return value.arguments[0] if value.arguments else UNKNOWN
    return External("char") if value == External(C_STRING) else None


def _is_linked(definition: Definition) -> bool:
    return definition.kind in _LINKED and not definition.flags & FILE_LOCAL


def _is_macro(definition: Definition) -> bool:
    return definition.kind == "macro" or (definition.kind == "constant" and bool(definition.flags & FILE_LOCAL))


def _first_of_each_file(definitions: list[Definition]) -> list[Definition]:
    """Keeps one definition for each file. Others there belong to other builds, and the likeliest comes first."""
    first: dict[tuple[FileFacts, bool], Definition] = {}
    for definition in definitions:
        first.setdefault((definition.file, definition.kind in TYPE_KINDS), definition)
    return list(first.values())
