"""How the tabled languages find files, and how far a name alone is trusted in them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property
from posixpath import basename, dirname, join, normpath, splitext
from typing import Final

from lodemap.files.roles import is_test
from lodemap.languages.tabled.standard import STANDARD_NAMES
from lodemap.resolve.callees import CalleeRules, CalleesByArguments
from lodemap.resolve.namespaces import closeness
from lodemap.resolve.rules import GuessRules, MemberRules, ModuleRules, RuleGroups, Rules, ScopeRules, ValueRules
from lodemap.resolve.values import (
    CALLS,
    EXTERNAL,
    FOUND_EXTERNAL,
    FOUND_UNKNOWN,
    TYPES,
    UNKNOWN,
    VALUES,
    Class,
    External,
    ExternalGeneric,
    Found,
    Instance,
    Module,
    Namespace,
    Value,
)
from lodemap.syntax.expressions import MEMBER, Expr
from lodemap.syntax.facts import (
    CLASS_KINDS,
    FILE_LOCAL,
    FUNCTION_KINDS,
    NAMESPACE_KINDS,
    VARIABLE_KINDS,
    Definition,
    FileFacts,
)
from lodemap.syntax.fields import CALLEE, IDENTIFIER, OP, RECEIVER

# For a name that only one definition has: about the share of such links that were right in model-labelled samples.
LONG_NAME: Final = 0.9  # of several words, like `add_item`
BARE_WORD: Final = 0.8
COMMON_NAME: Final = 0.4  # a standard name, or a member of one word like `append`: libraries have those too

_SEVERAL_WORDS = re.compile(r"[^\W_][_-]+[^\W_]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]")
_FOLDER_FILES: Final = ("init", "__init__")  # stand for their folder


class TabledScopes(ScopeRules):
    spaces = dict.fromkeys(FUNCTION_KINDS | VARIABLE_KINDS, CALLS | VALUES)


class TabledModules(ModuleRules):
    rules: FamilyRules
    import_score = 0.9  # a table knows no search paths, and no lists of the names that an import takes or leaves

    def _ending_in(self, word: str) -> list[tuple[str, str]]:
        return self.memo.look_up(_by_last_word, self.sources, f"{self.family}:{word}") or []

    def module(self, written: str, scope: Definition) -> Value:
        """The file at a relative path, or else the nearest whose path ends like that."""
        if written.startswith("."):
            wanted = "/" + normpath(join(dirname(scope.file.path), written))
            paths = [path for stem, path in self._ending_in(basename(wanted)) if stem == wanted]
        else:
            paths = [path for stem, path in self._ending_in(basename(written)) if stem.endswith(f"/{written}")]
        files = [self.resolver.facts(path) for path in paths if path != scope.file.path]
        return Module(max(files, key=lambda file: closeness(file, scope.file)).definitions[0]) if files else EXTERNAL

    def unbound(self, name: str, scope: Definition, space: int) -> Found:
        """A type or module with a unique name is bound in the first pass, as members and subclasses need it."""
        named = [
            d
            for d in self.rules.namesakes(name)
            if self.rules.guesses.may_be_named(d, False) and self.rules.scopes.space_of(d) & space
        ]
        if not named:
            return Found((), "external", value=ExternalGeneric(name) if space == TYPES else External(name))
        if len(named) == 1 and named[0].kind in CLASS_KINDS | NAMESPACE_KINDS:
            return Found((named[0],), "name")
        return FOUND_UNKNOWN


class TabledCallees(CalleeRules):
    checks_arity = False
    ties_are_guesses = True


class TabledValues(ValueRules):
    def library_result(self, call: Expr, file: FileFacts) -> Value | None:
        return UNKNOWN  # it may return what it was given


class TabledGuesses(GuessRules):
    rules: FamilyRules
    unbound_names_are_guessed = True

    def may_be_named(self, definition: Definition, as_member: bool) -> bool:
        outer = definition.outer
        if outer is None or definition.kind == "impl" or definition.flags & FILE_LOCAL:
            return False
        if outer.kind in CLASS_KINDS or definition.kind == "method":
            return as_member
        return not as_member

    def name_score(self, site: Expr, definition: Definition) -> float:
        is_bare = site[OP] != MEMBER
        if site[IDENTIFIER] in self.rules.standard_names or (is_bare and definition.receiver is not None):
            return COMMON_NAME
        return LONG_NAME if _SEVERAL_WORDS.search(site[IDENTIFIER]) else BARE_WORD if is_bare else COMMON_NAME


class FamilyRules(Rules):
    groups = RuleGroups(
        scopes=TabledScopes, modules=TabledModules, callees=TabledCallees, values=TabledValues, guesses=TabledGuesses
    )

    def of_language(self, language: str) -> Rules:
        return FamilyRules(self.resolver, self.family, _VARIANTS.get(language))

    @cached_property
    def standard_names(self) -> frozenset[str]:
        return frozenset(STANDARD_NAMES.get(self.family, "").split())

    def namesakes(self, name: str) -> list[Definition]:
        return self.resolver.defined_as(name, self.family)


class _BareMemberScopes(TabledScopes):
    implicit_receiver = True


class _CommandScopes(TabledScopes):
    """In a shell, a function and a variable may have the same name."""

    locals_are_called = False
    spaces = {"function": CALLS, "variable": VALUES}


class _FunctionalScopes(TabledScopes):
    """A type and a value may have the same name."""

    spaces = {**TabledScopes.spaces, "type": TYPES, "trait": TYPES}


class _ExplicitImports(TabledModules):
    """A name that the file neither defines nor imports is a library's."""

    def unbound(self, name: str, scope: Definition, space: int) -> Found:
        return FOUND_EXTERNAL


class _OpenClassMembers(MemberRules):
    """A project may add members to a library's class."""

    rules: FamilyRules

    def adapted_member(self, receiver: Value, name: str, space: int, file: FileFacts, at: int) -> Found | None:
        receiver = receiver.instance if isinstance(receiver, Class) else receiver
        if not isinstance(receiver, (External, Instance)):
            return None
        added = [
            (d, d.outer.receiver[IDENTIFIER])
            for d in self.rules.namesakes(name)
            if d.outer and d.outer.receiver and self.resolver.classes.owner(d) is None
        ]
        if isinstance(receiver, External) and (own := [d for d, extended in added if extended == receiver.name]):
            return Found(tuple(own), "type", receiver)
        return FOUND_UNKNOWN if added and at >= 0 else None  # they may be on one of its bases


class _OverloadedCallees(TabledCallees):
    overloads = True
    checks_arity = True


class _ElixirScopes(TabledScopes):
    locals_are_called = False


class _ElixirModules(TabledModules):
    def passes_wildcard(self, origin: Value, name: str) -> bool:
        """An `import` brings a module's own functions, and not those that it imports."""
        return not isinstance(origin, Module) or name in (origin.scope.names or ())


class _ElixirGuesses(TabledGuesses):
    def may_be_named(self, definition: Definition, as_member: bool) -> bool:
        """A protocol's implementations are reached only through the protocol."""
        return not as_member and definition.outer is not None and definition.outer.kind == "module"


class _GroovyCallees(_OverloadedCallees):
    overloads_inherit = True
    checks_arity = False  # the grammar loses parameters that have no type


class _HclModules(_ExplicitImports):
    namespace_is_folder = True


class _JuliaModules(TabledModules):
    def module_member(self, module: Module | Namespace, name: str, space: int) -> Found | None:
        """What the files that a module includes define."""
        return self.unbound(name, module.scope, space) if isinstance(module, Module) and module.scope.index else None


class _JuliaCallees(CalleesByArguments):
    rules: FamilyRules
    ties_are_guesses = True

    def applicable(self, found: Found, call: Expr, file: FileFacts) -> Found:
        """A function can have methods in any file. One of Base's also has methods outside the project."""
        name = call[CALLEE][IDENTIFIER]
        if (
            (
                call[CALLEE][OP] == MEMBER
                and not isinstance(self.resolver.evaluate(call[CALLEE][RECEIVER], file), Module)
            )
            or found.via in ("local", "external")
            or any(d.flags & FILE_LOCAL for d in found.definitions)
        ):
            return found
        named = [d for d in self.rules.namesakes(name) if self.rules.guesses.may_be_named(d, False)]
        named = [d for d in named if d.file is file or not is_test(d.file.path)]
        if name in self.rules.standard_names or not named or any(d.receiver for d in named):
            return FOUND_UNKNOWN
        named = [d for d in named if d.kind in CLASS_KINDS] or named
        return Found(tuple(named), "scope" if all(d.file is file for d in named) else "name")


class _JuliaGuesses(TabledGuesses):
    def may_be_named(self, definition: Definition, as_member: bool) -> bool:
        return definition.kind == "method" or super().may_be_named(definition, as_member)


class _LuaModules(TabledModules):
    def module_member(self, module: Module | Namespace, name: str, space: int) -> Found | None:
        """A function in a table literal that the file returns."""
        named = module.scope.file.named(name) if isinstance(module, Module) else []
        listed = tuple([d for d in named if d.kind == "method" and d.receiver is None and not d.parent])
        return Found(listed, "import") if listed else None


class _MojoScopes(ScopeRules):
    class_body_is_scope = True
    types_are_values = True


class _MojoModules(TabledModules):
    def module(self, written: str, scope: Definition) -> Value:
        name = written.lstrip(".")
        dots = len(written) - len(name)
        return super().module(("./" + "../" * (dots - 1) if dots else "") + name.replace(".", "/"), scope)


class _OcamlModules(TabledModules):
    def unbound(self, name: str, scope: Definition, space: int) -> Found:
        if name[:1].isupper() and isinstance(module := self.module(name[0].lower() + name[1:], scope), Module):
            return Found((module.scope,), "import", value=module)
        return super().unbound(name, scope, space)


class _OcamlGuesses(TabledGuesses):
    def may_be_named(self, definition: Definition, as_member: bool) -> bool:
        return definition.kind != "type" and super().may_be_named(definition, as_member)


class _ObjcCallees(CalleesByArguments):
    overloads_inherit = True
    ties_are_guesses = True

    def can_take(self, found: Found, call: Expr, file: FileFacts) -> bool:
        """Labels are part of a function's name, so a call with other labels means a library's function."""
        functions = [d for d in found.definitions if d.kind in ("function", "method")]
        if not functions or len(functions) < len(found.definitions):
            return True
        return any(self.accepts(d, None, call, file) for d in functions)


class _ZigScopes(ScopeRules):
    types_are_values = True  # a constant may be a type
    implicit_receiver = True


class _ZigGuesses(TabledGuesses):
    def may_be_named(self, definition: Definition, as_member: bool) -> bool:
        """A file is a struct, so what another file defines is only ever named as a member."""
        return as_member and not definition.flags & FILE_LOCAL


_PLAIN: Final = FamilyRules.groups
_WITH_CLASSES: Final = _PLAIN._replace(scopes=_BareMemberScopes, members=_OpenClassMembers)

_VARIANTS: Final = {
    "bash": _PLAIN._replace(scopes=_CommandScopes),
    "elixir": _PLAIN._replace(scopes=_ElixirScopes, modules=_ElixirModules, guesses=_ElixirGuesses),
    "groovy": _WITH_CLASSES._replace(callees=_GroovyCallees),
    "haskell": _PLAIN._replace(scopes=_FunctionalScopes, modules=_ExplicitImports),
    "hcl": _PLAIN._replace(modules=_HclModules),
    "julia": _PLAIN._replace(modules=_JuliaModules, callees=_JuliaCallees, guesses=_JuliaGuesses),
    "lua": _PLAIN._replace(modules=_LuaModules),
    "mojo": _PLAIN._replace(scopes=_MojoScopes, modules=_MojoModules, callees=_OverloadedCallees),
    "objc": _PLAIN._replace(members=_OpenClassMembers, callees=_ObjcCallees),
    "ocaml": _PLAIN._replace(scopes=_FunctionalScopes, modules=_OcamlModules, guesses=_OcamlGuesses),
    "powershell": _PLAIN._replace(scopes=_CommandScopes),
    "zig": _PLAIN._replace(scopes=_ZigScopes, guesses=_ZigGuesses),
}


def _by_last_word(languages: Mapping[str, str]) -> dict[str, list[tuple[str, str]]]:
    """Under `language:word`, the files whose import path ends in that word: each import path, and the file's path."""
    modules: dict[str, list[tuple[str, str]]] = {}
    for path, language in sorted(languages.items()):
        stem = splitext(path)[0]
        for each in (stem, dirname(stem)) if basename(stem) in _FOLDER_FILES else (stem,):
            modules.setdefault(f"{language}:{basename(each)}", []).append((f"/{each}", path))
    return modules
