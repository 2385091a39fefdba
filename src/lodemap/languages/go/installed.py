"""Where Go's packages are installed: the standard library, the module cache and `vendor`."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from posixpath import basename, dirname, join
from typing import TYPE_CHECKING, Final

from lodemap.files.tree import folders_above
from lodemap.resolve.installed import Ecosystem
from lodemap.resolve.memo import remembered
from lodemap.resolve.values import Namespace, Value
from lodemap.syntax.fields import WRITTEN_MODULE

if TYPE_CHECKING:
    from lodemap.syntax.facts import Definition, FileFacts

_REQUIRED: Final = re.compile(r'^[ \t]*(?:require[ \t]+)?"?([^\s"]+)"?[ \t]+(v\S+)[ \t\r]*(?://.*)?$', re.M)
_REPLACED: Final = re.compile(r"^[ \t]*(?:replace[ \t]+)?(\S+)(?:[ \t]+v\S+)?[ \t]*=>[ \t]*(\S+)[ \t]+(v\S+)", re.M)
_EXCLUDED: Final = re.compile(r"^exclude[ \t]*(?:\([^)]*\)|.*)", re.M)
_PACKAGE: Final = re.compile(r"^package (\w+)", re.M)
# These rely on gofmt's layout, and only choose the files that are worth parsing.
_DECLARED: Final = re.compile(r"\n(?:func|type|var|const) (\w+(?:, \w+)*)")
_GROUP: Final = re.compile(r"\n(?:type|var|const) \(\n(.*?)\n\)", re.S)
_IN_GROUP: Final = re.compile(r"^\t(\w+(?:, \w+)*)", re.M)
_RECEIVER: Final = re.compile(r"\nfunc \((?:\w+ )?\*?(\w+)")
_INTERFACE: Final = re.compile(r"\ntype [A-Z]\w* interface \{\n(.*?)\n\}", re.S)
_METHODS_OF, _INTERFACE_WITH = "+", "?"  # marks before a name in a package's index
# Types satisfy the interfaces of these without importing them.
_COMMON_PACKAGES: Final = ("fmt", "io", "sort", "encoding", "encoding/json", "database/sql", "database/sql/driver")
_GO_VERSION: Final = "internal/goversion/goversion.go"


class FamilyPackages(Ecosystem):
    place = "/vendor/"
    readable = (".go", "/modules.txt")

    @staticmethod
    def homes_named_by(environment: Mapping[str, str]) -> Iterable[str]:
        settings = _saved_by_go_env(environment) | {name: value for name, value in environment.items() if value}
        programs = [os.path.join(folder, "go") for folder in settings.get("PATH", "").split(os.pathsep)]
        programs = [each + ".exe" * (os.name == "nt") for each in programs if os.path.isabs(each)]
        beside = (
            dirname(dirname(os.path.realpath(each).replace(os.sep, "/"))) for each in programs if os.path.exists(each)
        )
        roots = [settings["GOROOT"]] if "GOROOT" in settings else [*beside, "/usr/local/go"]
        yield from [f"{root}/src" for root in roots if os.path.isfile(f"{root}/src/{_GO_VERSION}")][:1]
        yield settings.get("GOMODCACHE") or settings.get("GOPATH", "~/go").split(os.pathsep)[0] + "/pkg/mod"

    def serves(self, folder: str) -> bool:
        return bool(self.homes) or any(self.folder(join(each, "vendor")) for each in folders_above(folder))

    def package(self, written: str, importer: FileFacts) -> Value | None:
        """What an import names among the libraries."""
        if {"", ".", ".."} & set(written.split("/")):
            return None
        folders = filter(None, map(self.folder, self._folders_for(written, importer)))
        return next(filter(None, map(self._package_in, folders)), None)

    def module_named(self, written: str, user: FileFacts) -> Value | None:
        """A package is also known by the last part of the path that the project imports it under."""
        imported = (
            site[WRITTEN_MODULE]
            for file in self.resolver.files_with(written, self.family)[:5]
            for site in file.imports
            if written in re.split("[/.-]", site[WRITTEN_MODULE])[-2:]
        )
        return next(filter(None, (self.package(each, user) for each in (*imported, written))), None)

    def _folders_for(self, written: str, importer: FileFacts) -> Iterator[str]:
        before, vendor, _ = f"/{importer.path}".rpartition("/vendor/")
        if importer.is_ours or (vendor and not os.path.isabs(importer.path)):
            homes = folders_above(dirname(importer.path)) if importer.is_ours else [before[1:]]
            yield from (join(home, "vendor", written) for home in homes)
        if (standard := self._standard_library) and "." not in written.partition("/")[0]:
            yield f"{standard}/{written}"
        if standard and importer.path.startswith(f"{standard}/"):
            yield f"{standard}/vendor/{written}"
        modules = self._required(dirname(importer.path) if importer.is_ours else "")
        for module in filter(modules.__contains__, folders_above(written)):
            yield from (f"{home}/{modules[module]}{written[len(module) :]}" for home in self.homes if home != standard)

    @property
    def _standard_library(self) -> str | None:
        return next((home for home in self.homes if self.file(f"{home}/{_GO_VERSION}")), None)

    @remembered
    def _required(self, folder: str) -> dict[str, str]:
        """The folder in the cache of each module that the project requires. The go.mod nearest to `folder` wins."""
        manifests = [path for path in sorted(self.sources.configs) if basename(path) == "go.mod"]
        around = list(folders_above(folder))
        modules: dict[str, str] = {}
        for path in sorted(manifests, key=lambda path: (dirname(path) in around, len(path))):
            text = _EXCLUDED.sub("", self.sources.config_text(path) or "")
            modules |= {module: _cached_as(module, version) for module, version in _REQUIRED.findall(text)}
            modules |= {module: _cached_as(other, version) for module, other, version in _REPLACED.findall(text)}
        return modules

    def _sources_in(self, folder: str) -> Iterator[tuple[str, str]]:
        """The path and text of each file of a library's package. A folder of the project's own has none."""
        for name in self.names_in(folder) if os.path.isabs(folder) or self.is_in_place(f"{folder}/") else ():
            if name.endswith(".go") and not name.endswith("_test.go") and (path := self.file(f"{folder}/{name}")):
                yield path, self.text(path).replace("\r", "")

    @remembered
    def _package_in(self, folder: str) -> Value | None:
        names = (found[1] for _, text in self._sources_in(folder) if (found := _PACKAGE.search(text)))
        name = next((each for each in names if each not in ("main", "documentation", "ignore")), None)
        return Namespace(self.family, name, folder) if name else None

    @remembered
    def _index(self, folder: str) -> dict[str, list[str]]:
        """The files of a package by each name that they declare."""
        index: dict[str, list[str]] = {}
        for path, text in self._sources_in(folder):
            listed = _DECLARED.findall(text) + _IN_GROUP.findall("\n".join(_GROUP.findall(text)))
            keys = {name for names in listed for name in names.split(", ")}
            keys.update(_METHODS_OF + name for name in _RECEIVER.findall(text))
            keys.update(_INTERFACE_WITH + name for name in _IN_GROUP.findall("\n".join(_INTERFACE.findall(text))))
            for key in keys:
                index.setdefault(key, []).append(path)
        return index

    def publishing(self, namespace: Namespace, name: str) -> Sequence[str]:
        return self._index(namespace.folder or "").get(name, ())

    def attaching(self, definition: Definition) -> Sequence[str]:
        return self._index(dirname(definition.file.path)).get(_METHODS_OF + definition.name, ())

    def interfaces_near(self, file: FileFacts, method: str) -> Sequence[str]:
        written = dict.fromkeys([*(site[WRITTEN_MODULE] for site in file.imports), *_COMMON_PACKAGES])
        packages = [each for module in written if isinstance(each := self.package(module, file), Namespace)]
        return [path for each in packages for path in self._index(each.folder or "").get(_INTERFACE_WITH + method, ())]

    def package_of(self, path: str) -> str:
        if (standard := self._standard_library) and path.startswith(f"{standard}/"):
            minor = re.search(r"^const Version = (\d+)", self.text(f"{standard}/{_GO_VERSION}"), re.M)
            return "Go's standard library" + (f" 1.{minor[1]}" if minor else "")
        if home := next((home for home in self.homes if path.startswith(f"{home}/")), None):
            module, _, rest = path[len(home) + 1 :].partition("@")
            return re.sub("!(.)", lambda found: found[1].upper(), f"{module} {rest.partition('/')[0]}")
        before, vendor, inside = path.rpartition("vendor/")
        versions = dict(re.findall(r"^# (\S+) (v\S+)", self.text(f"{before}{vendor}modules.txt"), re.M))
        return next((f"{each} {versions[each]}" for each in folders_above(inside) if each in versions), dirname(inside))


def _cached_as(module: str, version: str) -> str:
    """The cache writes a capital letter as `!` and the small one."""
    return re.sub("[A-Z]", lambda found: f"!{found[0].lower()}", f"{module}@{version}")


def _saved_by_go_env(environment: Mapping[str, str]) -> dict[str, str]:
    """The user's own `go env -w` settings."""
    unix = environment.get("XDG_CONFIG_HOME") or "~/.config"
    folder = {"darwin": "~/Library/Application Support", "win32": environment.get("APPDATA")}.get(sys.platform, unix)
    with suppress(OSError, ValueError), open(os.path.expanduser(f"{folder}/go/env"), encoding="utf-8") as file:
        return dict(re.findall(r"^(GO\w+)=(.+)", file.read(), re.M))
    return {}
