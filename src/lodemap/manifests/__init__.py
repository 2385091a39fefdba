"""Reads the manifests and task files of a project. Those that are programs are read as text, never run."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Final

from lodemap.files.tree import Tree, name_of
from lodemap.manifests import dart, dotnet, go, jvm, native, node, others, php, python, ruby, rust, tasks
from lodemap.manifests.model import Manifest

Reader = Callable[[Manifest, str, Tree], None]

# By file name or extension. Within a folder, an earlier manifest has the first word.
_READERS: Final[dict[str, Reader]] = {
    "justfile": tasks.justfile,
    "Justfile": tasks.justfile,
    "Taskfile.yml": tasks.taskfile,
    "Taskfile.yaml": tasks.taskfile,
    "Makefile": tasks.makefile,
    "GNUmakefile": tasks.makefile,
    "pyproject.toml": python.pyproject,
    "setup.cfg": python.setup_cfg,
    "setup.py": python.setup_py,
    "Pipfile": python.pipfile,
    "requirements.txt": python.requirements,
    "tox.ini": python.tox,
    "noxfile.py": python.nox,
    "manage.py": python.manage,
    "Cargo.toml": rust.cargo,
    "go.mod": go.module,
    "go.work": go.workspace,
    "Package.swift": others.swift_package,
    "mix.exs": others.mix,
    "pubspec.yaml": dart.pubspec,
    "build.zig": others.zig_build,
    "dune-project": others.dune,
    ".cabal": others.cabal,
    "Project.toml": others.julia_project,
    "pom.xml": jvm.maven,
    "settings.gradle": jvm.gradle_settings,
    "settings.gradle.kts": jvm.gradle_settings,
    "build.gradle": jvm.gradle,
    "build.gradle.kts": jvm.gradle,
    "build.sbt": jvm.sbt,
    ".sln": dotnet.solution,
    ".slnx": dotnet.solution,
    ".csproj": dotnet.project,
    ".fsproj": dotnet.project,
    "composer.json": php.composer,
    ".gemspec": ruby.gemspec,
    "Gemfile": ruby.gemfile,
    "Rakefile": ruby.rakefile,
    "CMakeLists.txt": native.cmake,
    "meson.build": native.meson,
    "configure.ac": native.autoconf,
    "MODULE.bazel": native.bazel,
    "vcpkg.json": native.vcpkg,
    "conanfile.txt": native.conan,
    "conanfile.py": native.conan,
    "package.json": node.package,
    "pnpm-workspace.yaml": node.pnpm_workspace,
    "deno.json": node.deno,
    "deno.jsonc": node.deno,
}
_ORDER: Final = {key: position for position, key in enumerate(_READERS)}
# These stand in every folder of a recursive build, where only the outermost describes the project.
_RECURSIVE: Final = frozenset({"Makefile", "CMakeLists.txt", "meson.build"})
MAX_MANIFESTS: Final = 500


@lru_cache(maxsize=1 << 17)  # a server asks about every file again after each edit
def is_manifest(path: str) -> bool:
    return _key(path) in _READERS


def ecosystem_of(path: str) -> str:
    """The same word for the manifests that can name each other's packages."""
    return _READERS[_key(path)].__module__.rpartition(".")[2]


def read_manifests(tree: Tree, paths: Iterable[str]) -> tuple[list[Manifest], list[str]]:
    """The manifests among these paths, outermost first, and a sentence about each that could not be read."""
    found = sorted(filter(is_manifest, paths), key=lambda path: (path.count("/"), _ORDER[_key(path)], path))
    found = [path for path in found if not _is_nested_build(tree, path)]
    manifests, problems = [], []
    for path in found[:MAX_MANIFESTS]:
        manifest = Manifest(path)
        try:
            _READERS[_key(path)](manifest, tree.text(path), tree)
        except Exception as error:  # one file must never cost the whole answer
            problems.append(f"{path} could not be read: {_cause(error)}")
        else:
            manifests.append(manifest)
    if len(found) > MAX_MANIFESTS:
        problems.append(f"only the outermost {MAX_MANIFESTS} of {len(found)} manifests were read")
    return manifests, problems


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError | MemoryError):
        return "it is nested too deeply"
    return str(error)[:120] if isinstance(error, ValueError) else f"a fault in lodemap ({type(error).__name__})"


def _key(path: str) -> str:
    name = name_of(path)
    return name if name in _READERS else name[name.rfind(".") :]


def _is_nested_build(tree: Tree, path: str) -> bool:
    *folders, name = path.split("/")
    return name in _RECURSIVE and bool(folders) and tree.nearest("/".join(folders[:-1]), name) is not None
