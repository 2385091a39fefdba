"""How Go finds packages and members."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from posixpath import basename, dirname, join
from typing import TYPE_CHECKING, cast

from lodemap.files.tree import beneath
from lodemap.languages.go.builds import is_in_default_build
from lodemap.resolve.callees import CalleeRules
from lodemap.resolve.memo import remembered
from lodemap.resolve.namespaces import closeness
from lodemap.resolve.rules import MemberRules, ModuleRules, Protocol, RuleGroups, Rules, ValueRules
from lodemap.resolve.sources import through_links
from lodemap.resolve.types import substitute
from lodemap.resolve.values import (
    EXTERNAL,
    FOUND_EXTERNAL,
    UNKNOWN,
    VALUES,
    Class,
    Found,
    Function,
    Instance,
    Module,
    Namespace,
    Value,
    holds_project_type,
)
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import ARGUMENTS, WRITTEN_MODULE

if TYPE_CHECKING:
    from lodemap.languages.go.installed import FamilyPackages

_MODULE = re.compile(r'^[ \t]*module\b[ \t]*(?:\(\s*)?["`]?((?:[^\s"`()/]|/(?!/))+)', re.MULTILINE)
_REPLACEMENT = re.compile(
    r'^[ \t]*(?:replace[ \t]+)?"?([^\s"/][^\s"]*)"?(?:[ \t]+v\S+)?[ \t]*=>[ \t]*"?(\.[^\s"]*)', re.M
)
_STUBS = "<go>"
_CALL = "()"
_RANGED = ("rangeKey", "rangeValue")


class GoModules(ModuleRules):
    namespace_is_folder = True

    def _files_in(self, folder: str) -> list[str]:
        return self.memo.look_up(_files_by_folder, self.sources, folder) or []

    @property
    @remembered
    def _modules(self) -> dict[str, str]:
        """Each module's path by its folder, or "" if its go.mod is broken. All see each other, as in a workspace."""
        manifests = [path for path in sorted(self.sources.configs) if basename(path) == "go.mod"]
        named = {dirname(path): _MODULE.search(self.sources.config_text(path) or "") for path in manifests}
        return {folder: found[1] if found else "" for folder, found in named.items()}

    def module(self, written: str, scope: Definition) -> Value:
        folder = None if scope.file.is_library else self._folder(written, scope.file.path)
        if folder is not None:
            return self.resolver.memo.get(("go", folder), EXTERNAL, self._package, folder, None)
        sees_libraries = self.resolver.sees_libraries and not scope.file.is_stub
        if sees_libraries and (installed := cast("FamilyPackages", self.rules.packages).package(written, scope.file)):
            return installed
        name = written.rpartition("/")[2]
        is_stubbed = "." not in written and f"{_STUBS}/{name}.go" in self.sources.stubs(self.family)
        return Namespace(self.family, name, _STUBS) if is_stubbed else EXTERNAL

    def _folder(self, written: str, importer: str) -> str | None:
        own = [folder for folder in self._modules if not folder or importer.startswith(f"{folder}/")]
        matches = [
            (len(path), folder in own, join(folder, written[len(path) + 1 :]).rstrip("/"))
            for folder, path in self._modules.items()
            if path and f"{written}/".startswith(f"{path}/")
        ]
        matches += [
            (len(path) + 1, True, join(folder, written[len(path) + 1 :]).rstrip("/"))
            for path, folder in self._replacements(tuple(own))
            if f"{written}/".startswith(f"{path}/")
        ]
        folders = [match[2] for match in sorted(matches, reverse=True)]
        folders += [join(folder, written) for folder in own if self._modules[folder] == "std"]
        folders += [join(folder, "vendor", written) for folder in reversed(own)]
        for home in own or [""]:
            if not self._modules.get(home):
                folders += self._presumed_folders(written, home)
        return next(filter(self._files_in, (through_links(self.sources, folder) for folder in folders)), None)

    @remembered
    def _replacements(self, homes: tuple[str, ...]) -> list[tuple[str, str]]:
        """The modules that these folders' go.mod, or any go.work, replaces with a folder."""
        workspaces = [path for path in sorted(self.sources.configs) if basename(path) == "go.work"]
        return [
            (module, beneath(dirname(path), folder))
            for path in (*workspaces, *[join(home, "go.mod") for home in homes])
            for module, folder in _REPLACEMENT.findall(self.sources.config_text(path) or "")
        ]

    def _presumed_folders(self, written: str, home: str) -> list[str]:
        """Where no go.mod names a module, its folder is taken for a GOPATH, or for a package of the same name."""
        name = basename(home) or os.path.basename(self.sources.root)
        before, found, rest = f"/{written}/".partition(f"/{name}/")
        if "." not in written.partition("/")[0]:  # without a host, most are the standard library's
            return [join(home, rest).rstrip("/")] if found and rest and not before else []
        return [join(home, path).rstrip("/") for path in (written, f"src/{written}", *([rest] if found else []))]

    def _package(self, folder: str, _: None) -> Value:
        for path in sorted(self._files_in(folder), key=lambda path: (path.endswith("_test.go"), path)):
            name = self.resolver.facts(path).definitions[0].shared
            if name and name != "main":
                return Namespace(self.family, name.removesuffix("_test"), folder)
        return EXTERNAL

    def imported_files(self, site: Expr, file: FileFacts) -> Sequence[str]:
        package = self.resolver.namespaces.module(site[WRITTEN_MODULE], file.definitions[0])
        paths = self._files_in(package.folder or "") if isinstance(package, Namespace) else []
        return [path for path in sorted(paths) if not path.endswith("_test.go")]

    def module_member(self, module: Module | Namespace, name: str, space: int) -> Found | None:
        return FOUND_EXTERNAL if isinstance(module, Namespace) and module.folder == _STUBS else None

    def unbound(self, name: str, scope: Definition, space: int) -> Found:
        if scope.file.is_library and (builtin := self.resolver.scopes.builtin(self.family, name, space)):
            return builtin  # which spares opening each package that it imports
        for site in scope.file.imports:
            package = self.resolver.namespaces.module(site[WRITTEN_MODULE], scope)
            if isinstance(package, Namespace) and package.name == name:
                return Found((), "import", value=package)
        return super().unbound(name, scope, space)

    def visible(self, candidates: tuple[Definition, ...], file: FileFacts) -> tuple[Definition, ...]:
        if len(candidates) == 1:
            return candidates
        # Definitions of one name in one package belong to different builds.
        same_build = is_in_default_build(file)
        return (max(candidates, key=lambda d: (closeness(d.file, file), is_in_default_build(d.file) == same_build)),)


class GoMembers(MemberRules):
    structural_interfaces = True
    call_members = (_CALL,)

    def linearise(self, own: Instance, lines: list[list[Value]]) -> list[Value]:
        """The shallowest promoted member wins."""
        by_depth = [ancestor for level in zip_longest(*lines) for ancestor in level if ancestor is not None]
        return [own, *dict.fromkeys(by_depth)]

    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        """A named type has the fields, the elements or the signature of the type under it."""
        if isinstance(receiver, Function):
            return self._yielded(receiver, name)
        if isinstance(receiver, Class) or not isinstance(named := self.resolver.types.concrete(receiver), Instance):
            return None
        key = ("underlying", named, name, space)
        return self.resolver.memo.get(key, None, self._underlying_member, named, (name, space))

    def adapted_member(self, receiver: Value, name: str, space: int, file: FileFacts, at: int) -> Found | None:
        """In `Counts{Key: 1}`, the key is no field but an ordinary name, if the type is a map or an array."""
        if space != VALUES or not isinstance(receiver, Instance):
            return None
        items = self.resolver.members.lookup(receiver, "rangeKey", VALUES)
        return self.resolver.scopes.lookup(name, at, file.scope_at(at), space) if items and items.definitions else None

    def _yielded(self, iterator: Function, name: str) -> Found | None:
        """Ranging over a function gives what it passes to its parameter."""
        calls = self.resolver.calls
        consumer = calls.signature(calls.parameter_of(iterator, 0)) if name in _RANGED else None
        if consumer is None:
            return None
        items = (calls.parameter_of(consumer, 0), calls.parameter_of(consumer, 1))
        return self.resolver.members.lookup(self.resolver.types.builtin(self.family, "mapping", items), name, VALUES)

    def _underlying_member(self, named: Instance, wanted: tuple[str, int]) -> Found | None:
        definition, types = named.definition, self.resolver.types
        if definition.type is None:
            return None
        underlying = substitute(types.instance(definition.type, definition.file), types.solution_of(named))
        if isinstance(underlying, Function):
            return Found(underlying.definitions, "type", value=underlying) if wanted[0] == _CALL else None
        return self.resolver.members.lookup(underlying, *wanted)


class GoCallees(CalleeRules):
    def choose(
        self,
        functions: tuple[Definition, ...],
        receiver: Value | None,
        call: Expr,
        file: FileFacts,
        reads_lambdas: bool = True,
    ) -> list[Definition]:
        """Go has no overloads, so a type's methods of one name belong to different builds."""
        return list(self.rules.modules.visible(functions, file))


class GoValues(ValueRules):
    libraries_hand_back = True
    any_types = frozenset({"any", "comparable"})
    protocols = {"index": Protocol(("rangeValue",)), "key": Protocol(("rangeKey",))}

    def library_result(self, call: Expr, file: FileFacts) -> Value | None:
        """A library function that is given a slice or map of project values may return some of them."""
        first = self.resolver.evaluate(call[ARGUMENTS][0], file) if call[ARGUMENTS] else None
        return (
            UNKNOWN
            if isinstance(first, Instance) and first.definition.file.is_stub and holds_project_type(first)
            else None
        )


class FamilyRules(Rules):
    groups = RuleGroups(modules=GoModules, members=GoMembers, callees=GoCallees, values=GoValues)


def _files_by_folder(languages: Mapping[str, str]) -> dict[str, list[str]]:
    files: dict[str, list[str]] = {}
    for path, language in languages.items():
        if language == "go":
            files.setdefault(dirname(path), []).append(path)
    return files
