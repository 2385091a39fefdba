"""Reads which files make up each module, from the text of `Package.swift` and of Xcode's projects."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import dirname
from typing import Final, NamedTuple

from lodemap.files.tree import beneath

PACKAGE_MANIFEST: Final = "Package.swift"
XCODE_PROJECT: Final = "project.pbxproj"


class Target(NamedTuple):
    name: str  # as it is imported
    manifest: str


class Membership(NamedTuple):
    """A file, or all below a folder, that a target has or leaves out."""

    path: str
    target: Target
    is_included: bool


def memberships(manifest: str, text: str) -> Iterator[Membership]:
    return _of_package(manifest, text) if is_package(manifest) else _XcodeProject(manifest, text).memberships()


def is_package(manifest: str) -> bool:
    return manifest.rpartition("/")[2] == PACKAGE_MANIFEST


def _module_name(name: str) -> str:
    return re.sub(r"\W", "_", name)


_STRING: Final = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT_OR_STRING: Final = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TARGET_OR_PARENTHESIS: Final = re.compile(
    rf'\.(target|executableTarget|testTarget|macro|plugin)\s*\(\s*name:\s*"([^"\\\n]+)"|{_STRING}|[()]'
)
_DEFAULT_FOLDERS: Final = {"testTarget": ("Tests",), "plugin": ("Plugins",)}
_SOURCE_FOLDERS: Final = ("Sources", "Source", "src", "srcs")


def _of_package(manifest: str, text: str) -> Iterator[Membership]:
    package = dirname(manifest)
    for kind, name, arguments in _declared_targets(_COMMENT_OR_STRING.sub(r"\1", text)):
        target = Target(_module_name(name), manifest)
        folders = _strings_of("path", arguments) or [f"{f}/{name}" for f in _DEFAULT_FOLDERS.get(kind, _SOURCE_FOLDERS)]
        for folder in (beneath(package, each) for each in folders):
            for source in _strings_of("sources", arguments) or ["."]:
                yield Membership(beneath(folder, source), target, True)
            for excluded in _strings_of("exclude", arguments):
                yield Membership(beneath(folder, excluded), target, False)


def _declared_targets(text: str) -> Iterator[tuple[str, str, str]]:
    """The kind, name and arguments of each. A target that is named inside another is only its dependency."""
    opened: re.Match[str] | None = None
    depth = 0
    for found in _TARGET_OR_PARENTHESIS.finditer(text):
        if opened is None:
            opened, depth = (found, 1) if found[1] else (None, 0)
        elif found[1] or found[0] in "()":
            depth += -1 if found[0] == ")" else 1
            if not depth:
                yield opened[1], opened[2], text[opened.end() : found.start()]
                opened = None


def _strings_of(label: str, arguments: str) -> list[str]:
    found = re.search(rf"\b{label}:\s*({_STRING}|\[[^\]]*\])", arguments)
    return [each[1:-1] for each in re.findall(_STRING, found[1])] if found else []


def conventional_target(manifest: str, path: str) -> Target | None:
    """That of a file in `Sources/Name` or `Tests/Name`, for a manifest that computes its list of targets."""
    steps = path.removeprefix(manifest.removesuffix(PACKAGE_MANIFEST)).split("/")
    return Target(_module_name(steps[1]), manifest) if len(steps) > 2 and steps[0] in ("Sources", "Tests") else None


_QUOTED: Final = r'"(?:[^"\\]|\\.)*+"'
_XCODE_OBJECT: Final = re.compile(
    rf'(?m)^[ \t]*"?([\w:.-]+)"?(?: /\*.*?\*/)? = \{{\s*isa = (\w+);'
    rf'((?:[^{{}}"]++|{_QUOTED}|\{{(?:[^{{}}"]++|{_QUOTED})*+\}})*+)'
)
_XCODE_VALUE: Final = re.compile(r'/\*.*?\*/|"((?:[^"\\]|\\.)*+)"|([^\s,()]+)')


class _XcodeProject:
    def __init__(self, manifest: str, text: str) -> None:
        self.manifest = manifest
        self.folder = dirname(dirname(manifest))
        self.objects = {found[1]: (found[2], found[3]) for found in _XCODE_OBJECT.finditer(text)}
        groups = [id for id, (kind, _) in self.objects.items() if kind.endswith("Group")]
        self.parents = {child: group for group in groups for child in self._values(group, "children")}
        self.paths: dict[str, str] = {}

    def memberships(self) -> Iterator[Membership]:
        targets = {id: self._target(id) for id, (kind, _) in self.objects.items() if kind == "PBXNativeTarget"}
        for id, target in targets.items():
            for phase in self._values(id, "buildPhases"):
                for built in self._values(phase, "files") if self._kind(phase) == "PBXSourcesBuildPhase" else ():
                    yield from (Membership(self._path(file), target, True) for file in self._values(built, "fileRef"))
            for folder in self._values(id, "fileSystemSynchronizedGroups"):
                yield Membership(self._path(folder), target, True)
        for folder in self.objects:
            if self._kind(folder) == "PBXFileSystemSynchronizedRootGroup":
                yield from self._exceptions(folder, targets)

    def _exceptions(self, folder: str, targets: dict[str, Target]) -> Iterator[Membership]:
        """An exception takes a file out of a target that has the whole folder, and adds it to any other."""
        for exception in self._values(folder, "exceptions"):
            for id in targets.keys() & self._values(exception, "target"):
                has_folder = folder in self._values(id, "fileSystemSynchronizedGroups")
                for path in self._values(exception, "membershipExceptions"):
                    yield Membership(beneath(self._path(folder), path), targets[id], not has_folder)

    def _target(self, id: str) -> Target:
        lists = self._values(id, "buildConfigurationList")
        settings = [each for listed in lists for each in self._values(listed, "buildConfigurations")]
        names = [n for key in ("PRODUCT_MODULE_NAME", "PRODUCT_NAME") for s in settings for n in self._values(s, key)]
        name = next((name for name in (*names, *self._values(id, "name")) if "$" not in name), id)
        return Target(_module_name(name), self.manifest)

    def _kind(self, id: str) -> str:
        return self.objects.get(id, ("", ""))[0]

    def _values(self, id: str, key: str) -> list[str]:
        body = self.objects.get(id, ("", ""))[1]
        found = re.search(rf'\b{key} = ((?:[^;"]++|{_QUOTED})*+);', body) if key in body else None
        return [quoted or bare for quoted, bare in _XCODE_VALUE.findall(found[1]) if quoted or bare] if found else []

    def _path(self, id: str) -> str:
        if id not in self.paths:
            self.paths[id] = self.folder  # ends a cycle of groups
            is_in_group = id in self.parents and self._values(id, "sourceTree") == ["<group>"]
            base = self._path(self.parents[id]) if is_in_group else self.folder
            self.paths[id] = beneath(base, "".join(self._values(id, "path")))
        return self.paths[id]
