"""Where Rust's crates are installed: Cargo's registry, at the versions in `Cargo.lock`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from posixpath import basename, dirname, join, normpath
from typing import TYPE_CHECKING, Final, NamedTuple, cast

from lodemap.files.tree import folders_above
from lodemap.resolve.installed import Ecosystem
from lodemap.resolve.memo import remembered
from lodemap.resolve.values import Module, Value

if TYPE_CHECKING:
    from lodemap.languages.rust.rules import FamilyRules
    from lodemap.syntax.facts import Definition, FileFacts

_LOCK: Final = "Cargo.lock"
_LOCKED: Final = re.compile(r'name = "([\w-]+)"\s+version = "([\w.+-]+)"')
_VERSIONED: Final = re.compile(r'^ "([\w-]+) ([\w.+-]+)', re.M)  # a dependency that several versions could meet
_LIBRARY_PATH: Final = re.compile(r'^\[lib\][^\[]*?^path = "([^"]+)"', re.M)
_IMPL_HEAD: Final = re.compile(r"\bimpl\b[^{;]*\{")
_CRATE_FOLDER: Final = re.compile(r"(.+?)-(\d+\.\d+\.\d+.*)")


class _Locked(NamedTuple):
    name: str
    version: str
    is_from_registry: bool
    chosen: dict[str, str]  # the version that it uses of each package that is locked at several


class FamilyPackages(Ecosystem):
    readable = (".rs", "/Cargo.toml")
    lock_files = (_LOCK,)

    @staticmethod
    def homes_named_by(environment: Mapping[str, str]) -> Iterable[str]:
        return [(environment.get("CARGO_HOME") or "~/.cargo") + "/registry/src"]

    def serves(self, folder: str) -> bool:
        return bool(self.homes) and self._lock_above(folder) is not None

    def _lock_above(self, folder: str) -> str | None:
        return self.first_file(join(each, _LOCK) for each in folders_above(folder))

    @remembered
    def _locked(self, lock: str) -> list[_Locked]:
        entries = [(entry, _LOCKED.search(entry)) for entry in self.text(lock).split("[[package]]")]
        return [
            _Locked(found[1], found[2], 'source = "' in entry and "git+" not in entry, dict(_VERSIONED.findall(entry)))
            for entry, found in entries
            if found
        ]

    def crate(self, package: str, user: str, user_package: str = "") -> Definition | None:
        """The root of the crate that a file gets from a registry. `user_package` is needed of the project's files."""
        if folder := self._crate_folder(user):
            locks = [join(each, _LOCK) for each in self.project_folders]
            asker = basename(folder)
        else:
            locks, asker = [self._lock_above(dirname(user)) or _LOCK], user_package
        for locked in map(self._locked, locks):
            chosen = next((each.chosen for each in locked if asker in (each.name, f"{each.name}-{each.version}")), {})
            for each in reversed(locked):
                is_named_so = each.is_from_registry and each.name.replace("-", "_") == package.replace("-", "_")
                if is_named_so and chosen.get(each.name, each.version) == each.version:
                    return self._root_of(f"{each.name}-{each.version}")
        return None

    def module_named(self, written: str, user: FileFacts) -> Value | None:
        root = cast("FamilyRules", self.rules).crates.library(written, user.path)
        return Module(root) if root and root.file.is_library else None

    def _root_of(self, crate: str) -> Definition | None:
        folders = (self.folder(f"{home}/{registry}/{crate}") for home in self.homes for registry in self.names_in(home))
        path = self.first_file(map(self._root_path, filter(None, folders)))
        return self.resolver.facts(path).definitions[0] if path else None

    def _root_path(self, folder: str) -> str:
        given = _LIBRARY_PATH.search(self.text(f"{folder}/Cargo.toml"))
        return normpath(f"{folder}/{given[1] if given else 'src/lib.rs'}")

    def _crate_folder(self, path: str) -> str | None:
        home = next((home for home in self.homes if path.startswith(f"{home}/")), None)
        return "/".join([home, *path[len(home) + 1 :].split("/")[:2]]) if home else None

    def attaching(self, definition: Definition) -> Sequence[str]:
        folder = self._crate_folder(definition.file.path)
        return self._impls(folder).get(definition.name, ()) if folder else ()

    @remembered
    def _impls(self, crate: str) -> dict[str, list[str]]:
        """A crate's files, by each word in the heads of their `impl` blocks that may name the type."""
        index: dict[str, list[str]] = {}
        for path in self._files_below(dirname(self._root_path(crate))):
            heads = [re.split(r"\swhere\s", head)[0] for head in _IMPL_HEAD.findall(self.text(path))]
            for word in {word for head in heads for word in re.findall(r"\w+", re.split(r"\sfor\s", head)[-1])}:
                index.setdefault(word, []).append(path)
        return index

    def _files_below(self, folder: str) -> Iterator[str]:
        for name in self.names_in(folder):
            path = f"{folder}/{name}"
            if name.endswith(".rs"):
                yield from filter(None, [self.file(path)])
            elif name not in ("tests", "benches", "examples") and self.folder(path) == path:
                yield from self._files_below(path)

    def package_of(self, path: str) -> str:
        name = basename(self._crate_folder(path) or "")
        return " ".join(found.groups()) if (found := _CRATE_FOLDER.fullmatch(name)) else name
