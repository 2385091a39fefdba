"""Rust's tree of crates and modules, from file names, `mod` items and Cargo manifests."""

from __future__ import annotations

from posixpath import basename, dirname, join, normpath
from typing import TYPE_CHECKING, cast

from lodemap.languages.rust.manifests import Manifests
from lodemap.resolve.memo import remembered
from lodemap.resolve.sources import find_source, through_links
from lodemap.syntax.facts import BODILESS, Definition
from lodemap.syntax.fields import ARGUMENTS, CALLEE, CONSTANT, IDENTIFIER
from lodemap.syntax.keys import DEFINES

if TYPE_CHECKING:
    from lodemap.languages.rust.installed import FamilyPackages
    from lodemap.resolve.resolver import Resolver

_FOLDER_OWNERS = ("mod.rs", "lib.rs", "main.rs")


def _kind_if_bodiless(definition: Definition) -> list[str]:
    return [definition.kind] if definition.flags & BODILESS else []


class Crates:
    """A module is the definition that holds its items: a file, or a `mod` with a body."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.paths = resolver.sources.languages
        self.manifests = Manifests(resolver)
        self.memo = resolver.memo

    @property
    def _packages(self) -> FamilyPackages:
        return cast("FamilyPackages", self.resolver.rules["rust"].packages)

    def around(self, scope: Definition) -> Definition:
        while scope.index and scope.kind != "namespace":
            scope = scope.file.definitions[scope.parent]
        return scope

    def body(self, declared: Definition) -> Definition | None:
        """The module that a `mod` item declares."""
        if not declared.flags & BODILESS:
            return declared
        path = self._file_of(declared)
        return None if path is None else self.resolver.facts(path).definitions[0]

    def _file_of(self, declared: Definition) -> str | None:
        own = declared.file.path
        inline, outer = "", declared.outer
        while outer is not None and outer.index:
            inline, outer = f"{outer.name}/{inline}", outer.outer
        given = [
            mark[ARGUMENTS][-1][CONSTANT]
            for mark in declared.decorators
            if mark[CALLEE][IDENTIFIER] == "path" and mark[ARGUMENTS]
        ]
        name = declared.name.removeprefix("r#")
        tails = [tail for tail in given if tail] or [f"{name}.rs", f"{name}/mod.rs"]
        # A crate's root may have any name, and then keeps its modules beside it as `mod.rs` does.
        folders = [dirname(own)] if basename(own).lower() in _FOLDER_OWNERS else [own[:-3], dirname(own)]
        paths = (normpath(join(folder, inline, tail)) for folder in folders for tail in tails)
        if declared.file.is_library:
            candidates = (self._packages.file(path) for path in paths)
        else:
            candidates = (find_source(self.paths, through_links(self.resolver.sources, path)) for path in paths)
        return next((path for path in candidates if path and path != own), None)

    def parent(self, module: Definition) -> Definition | None:
        if module.index:
            return self.around(module.file.definitions[module.parent])
        return self._declarer(module.file.path)

    @remembered
    def _declarer(self, path: str) -> Definition | None:
        stem = dirname(path) if path.lower().endswith("/mod.rs") else path[:-3]
        folder, _, name = stem.rpartition("/")
        exists = self._packages.file if self.resolver.facts(path).is_library else self.paths.__contains__
        by_custom = [p for p in (f"{folder}.rs", *[join(folder, n) for n in _FOLDER_OWNERS]) if exists(p)]
        above = dirname(folder)
        by_name = [
            p for p in self.resolver.sources.files_with(DEFINES + name) if p in self.paths and p.startswith(above)
        ]
        for candidate in dict.fromkeys(by_custom + by_name):
            if candidate != path and (declared := self._declared_files(candidate).get(path)):
                return self.around(declared.file.definitions[declared.parent])
        return None

    @remembered
    def _declared_files(self, path: str) -> dict[str | None, Definition]:
        """The `mod` items of a file, by the file that each stands for."""
        items = self.resolver.facts(path).select(_kind_if_bodiless, "namespace")
        return {self._file_of(declared): declared for declared in reversed(items)}

    def root(self, scope: Definition) -> Definition:
        module, seen = self.around(scope), set()
        while module not in seen and (parent := self.parent(module)):
            seen.add(module)
            module = parent
        return module

    def library(self, name: str, user: str) -> Definition | None:
        """The root of the crate that a file calls by this name."""
        roots = self.manifests.library_roots(name, user) if user in self.paths else []
        if not roots and self.resolver.sees_libraries:
            package, own_package = self.manifests.package_names(name, user)
            return self._packages.crate(package, user, own_package)
        nearest = max(roots, key=lambda root: user.startswith(dirname(dirname(root))), default=None)
        return None if nearest is None else self.resolver.facts(nearest).definitions[0]
