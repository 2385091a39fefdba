"""The manifests of Swift, Elixir, Zig, OCaml, Haskell and Julia."""

from __future__ import annotations

import re

from lodemap.files.tree import Tree
from lodemap.manifests.formats import parse_toml, without_comments
from lodemap.manifests.model import Manifest, first_match, string, table


def swift_package(manifest: Manifest, text: str, tree: Tree) -> None:
    text = without_comments(text, "//")
    manifest.manager, manifest.name = "SwiftPM", first_match(r'\bPackage\(\s*name:\s*"([^"]+)"', text)
    manifest.dependencies = re.findall(r'\.package\([^()]*?url:\s*"[^"]*/([\w.-]+?)(?:\.git)?"', text)
    manifest.add_commands(build="swift build", test="swift test" * (".testTarget" in text))


def mix(manifest: Manifest, text: str, tree: Tree) -> None:
    text = without_comments(text, "#")
    manifest.manager, manifest.name = "Mix", first_match(r"\bapp:\s*:(\w+)", text)
    manifest.description = first_match(r'(?:@description|\bdescription:)\s*"([^"#]+)"', text)
    for name, options in re.findall(r"(?m)^[ \t]*\{:(\w+),(.*)", text.rpartition(" deps do")[2]):
        is_aside = "only:" in options and ":prod" not in options
        (manifest.dev_dependencies if is_aside else manifest.dependencies).append(name)
    manifest.add_commands(setup="mix deps.get", build="mix compile", test="mix test")


def zig_build(manifest: Manifest, text: str, tree: Tree) -> None:
    manifest.manager = "Zig"
    manifest.add_commands(build="zig build")
    manifest.add_tasks("zig build ", re.findall(r'\.step\(\s*"([^"]+)"', without_comments(text, "//")))


def dune(manifest: Manifest, text: str, tree: Tree) -> None:
    manifest.manager, manifest.name = "dune", first_match(r"^\(name\s+([\w.-]+)", text)
    manifest.add_commands(build="dune build", test="dune runtest")


def cabal(manifest: Manifest, text: str, tree: Tree) -> None:
    tool = manifest.manager = "stack" if tree.nearest(manifest.folder, "stack.yaml") else "cabal"
    manifest.name = first_match(r"(?i)^name:\s*(\S+)", text)
    manifest.description = first_match(r"(?i)^synopsis:[ \t]*(.+)", text)
    is_tested = bool(re.search(r"(?im)^test-suite\b", text))
    manifest.add_commands(build=f"{tool} build", test=f"{tool} test" * is_tested)


def julia_project(manifest: Manifest, text: str, tree: Tree) -> None:
    data = parse_toml(text)
    manifest.manager, manifest.name, manifest.dependencies = "Pkg", string(data, "name"), list(table(data, "deps"))
    manifest.library = tree.first(manifest.folder, f"src/{manifest.name}.jl") or ""
    if tree.first(manifest.folder, "test/runtests.jl"):
        manifest.add_commands(test='julia --project -e "using Pkg; Pkg.test()"')
