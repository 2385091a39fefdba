"""Reads the tsconfig.json, jsconfig.json and package.json files that steer imports."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from posixpath import dirname, join, normpath
from typing import Any, NamedTuple

from lodemap.resolve.sources import Sources

Json = dict[str, Any]

_LINKED = ("workspace:", "file:", "link:", "portal:")
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_FOLDER_OPTIONS = ("baseUrl", "outDir", "rootDir", "declarationDir")


class Options(NamedTuple):
    """A tsconfig's options with all that it extends. Folders are relative to the project."""

    folders: dict[str, str]
    paths: Json
    paths_folder: str  # of the file that declares `paths`


def beneath(folder: str, relative: str) -> str:
    path = normpath(join(folder, relative.replace("\\", "/")))
    return "" if path == "." else path


def folders_above(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = dirname(folder)
    yield ""


def table(config: Json, key: str) -> Json:
    value = config.get(key)
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


class Configs:
    """A file that can't be parsed, and a value of the wrong shape, count as absent."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self._paths = set(sources.configs)
        self._parsed: dict[str, Json] = {}
        self._options: dict[str, list[Options]] = {}
        self._packages: dict[str, list[str]] | None = None

    def read(self, path: str) -> Json:
        if path not in self._parsed:
            text = self.sources.config_text(path) if path in self._paths else None
            parsed = (_parse_yaml if path.endswith(".yaml") else _parse_json)(text) if text else None
            self._parsed[path] = parsed if isinstance(parsed, dict) else {}
        return self._parsed[path]

    def manifest(self, folder: str) -> Json:
        return self.read(join(folder, "package.json"))

    def package_around(self, folder: str) -> str | None:
        return next((above for above in folders_above(folder) if join(above, "package.json") in self._paths), None)

    def options_for(self, folder: str) -> list[Options]:
        """Those of the nearest tsconfig, then of the projects beside it that it refers to."""
        if folder not in self._options:
            nearby = (join(folder, "tsconfig.json"), join(folder, "jsconfig.json"), join(folder, "tsconfig.base.json"))
            if path := next((path for path in nearby if path in self._paths), None):
                listed = self.read(path).get("references")
                references = [r.get("path") for r in listed if isinstance(r, dict)] if isinstance(listed, list) else []
                referred = [beneath(folder, each) for each in strings(references)]
                paths = [path, *[each for each in referred if dirname(each) == folder and each in self._paths]]
                self._options[folder] = [self._extended(each, folder, {each}) for each in paths]
            else:
                self._options[folder] = self.options_for(dirname(folder)) if folder else []
        return self._options[folder]

    def all_paths(self) -> list[tuple[str, object]]:
        """The entries under `paths` in every tsconfig."""
        tsconfigs = [self.read(path) for path in self._paths if "sconfig" in path.rpartition("/")[2]]
        return [entry for config in tsconfigs for entry in table(table(config, "compilerOptions"), "paths").items()]

    def _extended(self, path: str, origin: str, seen: set[str]) -> Options:
        config, folder = self.read(path), dirname(path)
        folders: dict[str, str] = {}
        paths: Json = {}
        paths_folder = folder
        for written in strings(config.get("extends")):
            if (base := self._base(written, folder)) and base not in seen:
                seen.add(base)
                inherited = self._extended(base, origin, seen)
                folders |= inherited.folders
                paths, paths_folder = inherited[1:] if inherited.paths else (paths, paths_folder)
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
        return Options(folders, paths, paths_folder)

    def _base(self, written: str, folder: str) -> str | None:
        if written.startswith("."):
            stem = beneath(folder, written)
        else:
            name, subpath = split_package(written)
            package = self.package_named(name, folder)
            if package is None:
                return None
            stem = beneath(package, subpath)
        return next((path for path in (stem, f"{stem}.json", join(stem, "tsconfig.json")) if path in self._paths), None)

    def package_named(self, name: str, folder: str) -> str | None:
        """The folder of the project's own package that code in `folder` gets under this name."""
        if self._packages is None:
            self._packages = {}
            for path in sorted(self._paths):
                if path.rpartition("/")[2] == "package.json":
                    for declared in strings(self.read(path).get("name")):
                        self._packages.setdefault(declared, []).append(dirname(path))
        candidates = self._packages.get(name, ())
        for above in folders_above(folder) if candidates else ():
            if above in candidates:
                return above
            manifest = self.manifest(above)
            for version in strings([table(manifest, group).get(name) for group in _DEPENDENCIES]):
                if version.startswith(_LINKED):
                    pointed = beneath(above, version.partition(":")[2])
                    return pointed if pointed in candidates else min(candidates, key=lambda each: each.count("/"))
            if member := next((each for each in candidates if self._is_workspace(above, each)), None):
                return member
        return None

    def _is_workspace(self, root: str, package: str) -> bool:
        listed = self.manifest(root).get("workspaces") or self.read(join(root, "pnpm-workspace.yaml"))
        patterns = strings(listed.get("packages") if isinstance(listed, dict) else listed)
        matching = [p for p in patterns if _matches(package, beneath(root, p.removeprefix("!")))]
        return bool(matching) and not any(pattern.startswith("!") for pattern in matching)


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


def _parse_json(text: str) -> object:
    import pyjson5

    try:
        return pyjson5.decode(text)
    except pyjson5.Json5Exception:
        return None


def _parse_yaml(text: str) -> object:
    import yaml

    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError):
        return None
