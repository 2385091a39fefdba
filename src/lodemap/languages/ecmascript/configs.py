"""Reads the tsconfig.json, jsconfig.json, package.json and deno.json files that steer imports."""

from fnmatch import fnmatchcase
from posixpath import basename, dirname, join, split
from typing import TYPE_CHECKING, Any, NamedTuple

from lodemap.files.tree import beneath, folders_above
from lodemap.resolve.memo import remembered
from lodemap.resolve.sources import sibling_package

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver

Json = dict[str, Any]

_MANIFESTS = ("package.json", "deno.json", "deno.jsonc")
_RENAMING = ("workspace:", "file:", "link:", "portal:", "npm:")  # versions that say which package is meant
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_FOLDER_OPTIONS = ("baseUrl", "outDir", "rootDir", "declarationDir")


class Options(NamedTuple):
    """A tsconfig's options with all that it extends. Folders are relative to the project."""

    folders: dict[str, str]
    paths: Json
    paths_folder: str  # of the file that declares `paths`
    conditions: tuple[str, ...]  # `customConditions`, for a package's `exports`


def table(config: Json, key: str) -> Json:
    value = config.get(key)
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


class Configs:
    """A file that can't be parsed, and a value of the wrong shape, count as absent."""

    def __init__(self, resolver: "Resolver") -> None:
        self.sources = resolver.sources
        self.memo = resolver.memo

    def exists(self, path: str) -> bool:
        return path in self.sources.configs

    @remembered
    def read(self, path: str) -> Json:
        text = self.sources.config_text(path) if self.exists(path) else None
        parsed = (_parse_yaml if path.endswith(".yaml") else parse_json)(text) if text else None
        return parsed if isinstance(parsed, dict) else {}

    def manifest(self, folder: str) -> Json:
        return self.read(join(folder, "package.json")) or self.deno_config(folder)

    def deno_config(self, folder: str) -> Json:
        return self.read(join(folder, "deno.json")) or self.read(join(folder, "deno.jsonc"))

    @remembered
    def package_around(self, folder: str) -> str | None:
        if any(self.exists(join(folder, name)) for name in _MANIFESTS):
            return folder
        return self.package_around(dirname(folder)) if folder else None

    @remembered
    def options_for(self, folder: str) -> list[Options]:
        """Those of the nearest tsconfig, then of the projects beside it that it refers to."""
        nearby = (join(folder, "tsconfig.json"), join(folder, "jsconfig.json"), join(folder, "tsconfig.base.json"))
        path = next(filter(self.exists, nearby), None)
        if path is None:
            return self.options_for(dirname(folder)) if folder else []
        listed = self.read(path).get("references")
        references = [r.get("path") for r in listed if isinstance(r, dict)] if isinstance(listed, list) else []
        referred = [beneath(folder, each) for each in strings(references)]
        paths = [path, *[each for each in referred if dirname(each) == folder and self.exists(each)]]
        return [self._extended(each, folder, {each}) for each in paths]

    @remembered
    def import_map(self, folder: str) -> dict[str, list[str]]:
        """Deno's, as patterns like those of a tsconfig. A target in the project starts with `/`."""
        config, home = self.deno_config(folder), folder
        for named in strings(config.get("importMap")):
            config, home = self.read(beneath(folder, named)), dirname(beneath(folder, named))
        patterns = {}
        for name, value in table(config, "imports").items():
            rest = "*" if name.endswith("/") else ""
            for target in strings(value):
                patterns[name + rest] = ["/" + beneath(home, target + rest) if target.startswith(".") else target]
        return patterns

    @remembered
    def all_paths(self) -> list[tuple[str, object]]:
        """The entries of every tsconfig's `paths` and of every import map."""
        entries: list[tuple[str, object]] = []
        for path in self.sources.configs:
            folder, name = split(path)
            if "sconfig" in name:
                entries += self._extended(path, folder, {path}).paths.items()
            elif name in _MANIFESTS:
                entries += self.import_map(folder).items()
        return entries

    @remembered
    def _manifest_folders(self) -> list[str]:
        return sorted({dirname(path) for path in self.sources.configs if basename(path) in _MANIFESTS})

    @remembered
    def dependencies(self, folder: str) -> dict[str, str]:
        """The version that a manifest gives for each name."""
        groups = [table(self.manifest(folder), group) for group in reversed(_DEPENDENCIES)]
        return {name: version for group in groups for name, value in group.items() for version in strings(value)}

    def is_library(self, name: str, folder: str) -> bool:
        """Whether a manifest asks a registry for this package. Package managers let one use another's dependencies."""
        for manifests in (folders_above(folder), self._manifest_folders()):
            for each in manifests:
                dependencies = self.dependencies(each)
                if version := dependencies.get(name) or dependencies.get(types_package(name)):
                    return not version.startswith("workspace:")
        return False

    def can_use(self, folder: str, other: str) -> bool:
        """Whether code in one folder may meet the values of another's. Two packages need a dependency, either way."""
        first, second = self.package_around(folder), self.package_around(other)
        if first is None or second is None or self._is_inside(first, second) or self._is_inside(second, first):
            return True
        return second in self._needed_by(first) or first in self._needed_by(second)

    @staticmethod
    def _is_inside(inner: str, outer: str) -> bool:
        return outer in folders_above(inner)

    @remembered
    def _needed_by(self, package: str) -> list[str]:
        """The project's own packages that one depends on, directly or not."""
        needed = [package]
        for each in needed:  # grows
            found = [self.package_named(name, each) for name in self.dependencies(each)]
            needed += [folder for folder in dict.fromkeys(found) if folder is not None and folder not in needed]
        return needed

    def names_of_package(self, package: str) -> list[str]:
        """Its own, and those that other manifests give it."""
        names = strings(self.manifest(package).get("name"))
        for folder in self._manifest_folders():
            linked = [name for name, version in self.dependencies(folder).items() if version.startswith(_RENAMING)]
            names += [name for name in linked if self.package_named(name, folder) == package]
        return names

    def _extended(self, path: str, origin: str, seen: set[str]) -> Options:
        config, folder = self.read(path), dirname(path)
        folders: dict[str, str] = {}
        paths: Json = {}
        paths_folder = folder
        conditions: tuple[str, ...] = ()
        for written in strings(config.get("extends")):
            if (base := self._base(written, folder)) and base not in seen:
                seen.add(base)
                inherited = self._extended(base, origin, seen)
                folders |= inherited.folders
                conditions = inherited.conditions or conditions
                if inherited.paths:
                    paths, paths_folder = inherited.paths, inherited.paths_folder
        own = table(config, "compilerOptions")
        for name in _FOLDER_OPTIONS:
            for value in strings(own.get(name)):
                folders[name] = placed(value, folder, origin)
        if "paths" in own:
            paths_folder = folder
            paths = {
                pattern: ["/" + placed(t, "", origin) if t.startswith("${") else t for t in strings(targets)]
                for pattern, targets in table(own, "paths").items()
            }
        return Options(folders, paths, paths_folder, tuple(strings(own.get("customConditions"))) or conditions)

    def _base(self, written: str, folder: str) -> str | None:
        if written.startswith("."):
            stem = beneath(folder, written)
        else:
            name, subpath = split_package(written)
            package = self.package_named(name, folder)
            if package is None:
                return None
            stem = beneath(package, subpath)
        return next(filter(self.exists, (stem, f"{stem}.json", join(stem, "tsconfig.json"))), None)

    @remembered
    def _packages(self) -> dict[str, list[str]]:
        """The folders of the project's own packages, by name."""
        packages: dict[str, list[str]] = {}
        for folder in self._manifest_folders():
            for name in strings(self.manifest(folder).get("name")):
                packages.setdefault(name, []).append(folder)
        return packages

    def package_named(self, name: str, folder: str) -> str | None:
        """The folder of the project's own package that code in `folder` gets under this name."""
        candidates = self._packages().get(name, ())
        for above in folders_above(folder):
            if above in candidates:
                return above
            version = self.dependencies(above).get(name, "")
            if version.startswith(_RENAMING) and (linked := self._linked(name, version, above)) is not None:
                return linked
            if member := next((each for each in candidates if self._is_workspace(above, each)), None):
                return member
        return sibling_package(self.sources, name, folder, "package.json")

    def _linked(self, name: str, version: str, folder: str) -> str | None:
        """The package behind `file:../ui`, `workspace:*`, `workspace:@shop/ui@*` or `npm:@shop/ui@1`."""
        protocol, _, target = version.partition(":")
        if protocol != "npm" and target and self.manifest(pointed := beneath(folder, target)):
            return pointed
        original = target[:1] + target[1:].partition("@")[0]
        candidates = self._packages().get(original, [] if protocol == "npm" else self._packages().get(name, []))
        for root in folders_above(folder):
            if member := next((each for each in candidates if self._is_workspace(root, each)), None):
                return member
        return candidates[0] if len(candidates) == 1 and protocol != "npm" else None

    def _is_workspace(self, root: str, package: str) -> bool:
        listed = self.manifest(root).get("workspaces") or self.deno_config(root).get("workspace")
        listed = listed or self.read(join(root, "pnpm-workspace.yaml"))
        patterns = strings(listed.get("packages", listed.get("members")) if isinstance(listed, dict) else listed)
        matching = [p for p in patterns if _matches(package, beneath(root, p.removeprefix("!")))]
        return bool(matching) and not any(pattern.startswith("!") for pattern in matching)


def types_package(name: str) -> str:
    return "@types/" + name.removeprefix("@").replace("/", "__")


def placed(value: str, folder: str, origin: str) -> str:
    """A folder in a tsconfig, where `${configDir}` is that of the config at the start of the chain."""
    relative = value.removeprefix("${configDir}")
    return beneath(folder, value) if relative == value else beneath(origin, relative.lstrip("/"))


def split_package(written: str) -> tuple[str, str]:
    """`@scope/name/sub/path` as the package's name and the path in it."""
    parts = written.split("/")
    length = 2 if written.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def _matches(folder: str, pattern: str) -> bool:
    if "**" in pattern:
        return fnmatchcase(folder, pattern) or fnmatchcase(folder, pattern.replace("**/", "").removesuffix("/**"))
    return fnmatchcase(folder, pattern) and folder.count("/") == pattern.count("/")


def parse_json(text: str) -> object:
    import pyjson5

    try:
        return pyjson5.decode(text)
    except pyjson5.Json5Exception:
        return None


def _parse_yaml(text: str) -> object:
    import yaml

    try:
        return yaml.load(text, yaml.BaseLoader)  # makes only strings, lists and mappings, so no value can be invalid
    except (yaml.YAMLError, ValueError, RecursionError):
        return None
