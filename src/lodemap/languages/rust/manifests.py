"""Reads Cargo's manifests: what each crate is called, where its root is, and which features are on."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from posixpath import basename, dirname, join, normpath
from typing import Any

from lodemap.files.tree import folders_above
from lodemap.resolve.memo import remembered
from lodemap.resolve.resolver import Resolver
from lodemap.resolve.sources import find_source, sibling_package, through_links

Table = dict[str, Any]

_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies")
_HEADER = re.compile(r"^[ \t]*\[+([^\]\r\n]*).*", re.MULTILINE)
_ENTRY = re.compile(r"""^(?=[ \t]*[\w"'.-]+[ \t]*=|[<=>|]{7})""", re.MULTILINE)  # or the mark of a merge conflict


class Manifests:
    def __init__(self, resolver: Resolver) -> None:
        self.sources = resolver.sources
        self.memo = resolver.memo

    def library_roots(self, name: str, user: str) -> list[str]:
        """The root files of the project's crates that a file may call by this name."""
        declared = self._dependency(name, user)
        if declared is None:  # its own crate, or one whose library is not named after its package
            return self._libraries.get(name, [])
        home, dependency = declared
        if "path" not in dependency:
            home, dependency = self._patch(_text(dependency, "package") or name, user) or declared
        if "path" not in dependency:
            # From a registry or from git, though the project may have a namesake.
            spellings = (_text(dependency, "package"), name, name.replace("_", "-"))
            siblings = filter(None, (sibling_package(self.sources, each, user, "Cargo.toml") for each in spellings))
            return list(filter(None, map(self._library_in, siblings)))[:1]
        root = self._library_in(normpath(join(home, _text(dependency, "path"))))
        return [root] if root else self._libraries.get(_as_crate(_text(dependency, "package") or name), [])

    def package_names(self, crate: str, user: str) -> tuple[str, str]:
        """The package that a file means by a crate's name, and the file's own package."""
        _, dependency = self._dependency(crate, user) or ("", {})
        return _text(dependency, "package") or crate, _text(_table(self._nearest(user), "package"), "name")

    def default_features(self, path: str) -> list[str] | None:
        """With those that the project's other crates ask for. None without a manifest to tell."""
        manifest = self._nearest(path)
        if "package" not in manifest:
            return None
        table = _table(manifest, "features")
        features = ["default", *self._requested.get(_text(_table(manifest, "package"), "name"), ())]
        for feature in features:  # grows
            features += [implied for implied in _texts(table, feature) if implied not in features]
        return features

    def is_first_edition(self, path: str) -> bool:
        """In the 2015 edition, the paths of `use` start at the crate's root."""
        package = _table(self._nearest(path), "package")
        return bool(package) and package.get("edition", "2015") == "2015"

    def _dependency(self, name: str, user: str) -> tuple[str, Table] | None:
        """How the user's manifest, or else its workspace's, declares a dependency; and that manifest's folder."""
        return next(((f, self._declared[f][name]) for f in self._above(user) if name in self._declared[f]), None)

    def _patch(self, package: str, user: str) -> tuple[str, Table] | None:
        """What `[patch]` puts in the place of a registry's package."""
        for folder in self._above(user):
            patches = _table(self._by_folder[folder], "patch")
            for entries in [_table(patches, registry) for registry in patches]:
                if name := next((name for name in entries if _as_crate(name) == _as_crate(package)), None):
                    return folder, _table(entries, name)
        return None

    def _library_in(self, folder: str) -> str | None:
        folder = through_links(self.sources, folder)
        library = _table(self._by_folder.get("" if folder == "." else folder, {}), "lib")
        return find_source(self.sources.languages, normpath(join(folder, _text(library, "path") or "src/lib.rs")))

    def _nearest(self, path: str) -> Table:
        return next((self._by_folder[folder] for folder in self._above(path)), {})

    def _above(self, path: str) -> Iterator[str]:
        """The folders around a file that have a manifest, nearest first."""
        return filter(self._by_folder.__contains__, folders_above(dirname(path)))

    @property
    @remembered
    def _by_folder(self) -> dict[str, Table]:
        paths = [path for path in sorted(self.sources.configs) if basename(path) == "Cargo.toml"]
        return {dirname(path): _parse(self.sources.config_text(path) or "") for path in paths}

    @property
    @remembered
    def _declared(self) -> dict[str, dict[str, Table]]:
        """For each manifest, the dependencies that it does not leave to its workspace."""
        return {
            folder: {
                _as_crate(name): dependency
                for name, dependency in _dependencies(manifest)
                if not dependency.get("workspace")
            }
            for folder, manifest in self._by_folder.items()
        }

    @property
    @remembered
    def _requested(self) -> dict[str, set[str]]:
        """The features that the project's manifests turn on, by package."""
        requested: dict[str, set[str]] = {}
        for manifest in self._by_folder.values():
            for name, dependency in _dependencies(manifest):
                if features := _texts(dependency, "features"):
                    requested.setdefault(_text(dependency, "package") or name, set()).update(features)
        return requested

    @property
    @remembered
    def _libraries(self) -> dict[str, list[str]]:
        libraries: dict[str, list[str]] = {}
        for folder, manifest in self._by_folder.items():
            library = _table(manifest, "lib")
            # By custom a crate is named after its folder, which serves where damage has taken the name.
            name = _text(library, "name") or _text(_table(manifest, "package"), "name")
            name = name or basename(folder) or os.path.basename(self.sources.root)
            if file := self._library_in(folder):
                libraries.setdefault(_as_crate(name), []).append(file)
        return libraries


def _parse(text: str) -> Table:
    """Of a manifest that is not valid TOML, as in the middle of an edit or a merge, each entry that is."""
    import tomllib

    with suppress(ValueError, RecursionError):
        return tomllib.loads(text)
    manifest: Table = {}
    _, *sections = _HEADER.split(text)
    for header, body in zip(sections[::2], sections[1::2], strict=True):
        for entry in _ENTRY.split(body):
            with suppress(ValueError, RecursionError):
                _merge(manifest, tomllib.loads(f"[{header}]\n{entry}"))
    return manifest


def _merge(table: Table, more: Table) -> None:
    for key, value in more.items():
        if isinstance(known := table.setdefault(key, value), dict) and isinstance(value, dict) and known is not value:
            _merge(known, value)


def _table(parent: Table, key: str) -> Table:
    table = parent.get(key)
    return table if isinstance(table, dict) else {}


def _text(parent: Table, key: str) -> str:
    text = parent.get(key)
    return text if isinstance(text, str) else ""


def _texts(parent: Table, key: str) -> list[str]:
    items = parent.get(key)
    return [item for item in items if isinstance(item, str)] if isinstance(items, list) else []


def _dependencies(manifest: Table) -> Iterator[tuple[str, Table]]:
    targets = _table(manifest, "target")
    for holder in (manifest, *[_table(targets, target) for target in targets], _table(manifest, "workspace")):
        for section in [_table(holder, name) for name in _SECTIONS]:
            yield from [(name, _table(section, name)) for name in section]


def _as_crate(package: str) -> str:
    return package.replace("-", "_")
