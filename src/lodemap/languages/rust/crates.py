"""Rust's tree of crates and modules, from file names, `mod` items and Cargo manifests."""

from __future__ import annotations

from functools import cached_property
from posixpath import basename, dirname, join, normpath
from typing import TYPE_CHECKING, Any

from lodemap.resolve.sources import find_source
from lodemap.syntax.facts import BODILESS, Definition
from lodemap.syntax.keys import DEFINES

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver

_FOLDER_OWNERS = ("mod.rs", "lib.rs", "main.rs")
_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies")


class Crates:
    """A module is the definition that holds its items: a file, or a `mod` with a body."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.paths = resolver.sources.languages
        self._parents: dict[Definition, Definition | None] = {}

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
        given = [mark[2][-1][2] for mark in declared.decorators if mark[1][1] == "path" and mark[2]]
        name = declared.name.removeprefix("r#")
        tails = [tail for tail in given if tail] or [f"{name}.rs", f"{name}/mod.rs"]
        # A crate's root may have any name, and then keeps its modules beside it as `mod.rs` does.
        folders = [dirname(own)] if basename(own).lower() in _FOLDER_OWNERS else [own[:-3], dirname(own)]
        candidates = (find_source(self.paths, normpath(join(f, inline, tail))) for f in folders for tail in tails)
        return next((path for path in candidates if path and path != own), None)

    def parent(self, module: Definition) -> Definition | None:
        if module.index:
            return self.around(module.file.definitions[module.parent])
        if module not in self._parents:
            self._parents[module] = self._declarer(module.file.path)
        return self._parents[module]

    def _declarer(self, path: str) -> Definition | None:
        stem = dirname(path) if path.lower().endswith("/mod.rs") else path[:-3]
        folder, _, name = stem.rpartition("/")
        by_custom = [p for p in (f"{folder}.rs", *[join(folder, n) for n in _FOLDER_OWNERS]) if p in self.paths]
        above = dirname(folder)
        by_name = [
            p for p in self.resolver.sources.files_with(DEFINES + name) if p in self.paths and p.startswith(above)
        ]
        for candidate in dict.fromkeys(by_custom + by_name):
            for declared in self.resolver.facts(candidate).definitions if candidate != path else ():
                if declared.kind == "namespace" and declared.flags & BODILESS and self._file_of(declared) == path:
                    return self.around(declared.file.definitions[declared.parent])
        return None

    def root(self, scope: Definition) -> Definition:
        module, seen = self.around(scope), set()
        while module not in seen and (parent := self.parent(module)):
            seen.add(module)
            module = parent
        return module

    def library(self, name: str, user: str) -> Definition | None:
        """The root of the project's crate that a file calls by this name."""
        roots = self._libraries.get(_renamed(self._manifest_of(user), name), ())
        nearest = max(roots, key=lambda root: user.startswith(dirname(dirname(root))), default=None)
        return None if nearest is None else self.resolver.facts(nearest).definitions[0]

    def default_features(self, path: str) -> list[str] | None:
        """With those that the project's other crates ask for. None without a manifest to tell."""
        manifest = self._manifest_of(path)
        if not manifest:
            return None
        table = _table(manifest, "features")
        features = ["default", *self._requested.get(str(_table(manifest, "package").get("name")), ())]
        for feature in features:  # grows
            implied = table.get(feature)
            features += [str(f) for f in implied if f not in features] if isinstance(implied, list) else ()
        return features

    def is_first_edition(self, path: str) -> bool:
        """In the 2015 edition, the paths of `use` start at the crate's root."""
        package = _table(self._manifest_of(path), "package")
        return bool(package) and package.get("edition", "2015") == "2015"

    def _manifest_of(self, path: str) -> dict[str, Any]:
        while path and path not in self._manifests:
            path = dirname(path)
        return self._manifests.get(path, {})

    @cached_property
    def _manifests(self) -> dict[str, dict[str, Any]]:
        import tomllib

        sources, manifests = self.resolver.sources, {}
        for path in sorted(sources.configs):
            if path.rpartition("/")[2] == "Cargo.toml":
                try:
                    manifests[dirname(path)] = tomllib.loads(sources.config_text(path) or "")
                except tomllib.TOMLDecodeError:
                    continue  # its crate is then out of sight, as a dependency is
        return manifests

    @cached_property
    def _requested(self) -> dict[str, set[str]]:
        """The features that the project's manifests turn on, by package."""
        requested: dict[str, set[str]] = {}
        for manifest in self._manifests.values():
            for section in [_table(m, name) for m in (manifest, _table(manifest, "workspace")) for name in _SECTIONS]:
                for name in section:
                    if isinstance(features := _table(section, name).get("features"), list):
                        requested.setdefault(name, set()).update(map(str, features))
        return requested

    @cached_property
    def _libraries(self) -> dict[str, list[str]]:
        libraries: dict[str, list[str]] = {}
        for folder, manifest in self._manifests.items():
            package, library = _table(manifest, "package"), _table(manifest, "lib")
            root = normpath(join(folder, str(library.get("path", "src/lib.rs"))))
            if file := find_source(self.paths, root):
                libraries.setdefault(str(library.get("name", package.get("name"))).replace("-", "_"), []).append(file)
        return libraries


def _table(parent: dict[str, Any], key: str) -> dict[str, Any]:
    table = parent.get(key)
    return table if isinstance(table, dict) else {}


def _renamed(manifest: dict[str, Any], name: str) -> str:
    """The package behind `name = { package = "..." }`."""
    for section in _SECTIONS:
        for key in (name, name.replace("_", "-")):
            if package := _table(_table(manifest, section), key).get("package"):
                return str(package).replace("-", "_")
    return name
