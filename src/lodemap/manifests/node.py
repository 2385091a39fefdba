"""The manifests of JavaScript and TypeScript."""

from __future__ import annotations

import re
from typing import Any

from lodemap.files.tree import Tree, name_of
from lodemap.manifests.formats import parse_json, parse_yaml
from lodemap.manifests.model import Manifest, first_match, pick, string, strings, table

_LOCKS = {
    "pnpm-lock.yaml": "pnpm",
    "pnpm-workspace.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}
_TOOLS = {"eslintConfig": "eslint", "prettier": "prettier", "xo": "xo", "stylelint": "stylelint"}


def package(manifest: Manifest, text: str, tree: Tree) -> None:
    data = parse_json(text)
    declared = string(data, "packageManager").partition("@")[0]
    lock = name_of(tree.nearest(manifest.folder, *_LOCKS) or "")
    manager = manifest.manager = declared if declared in _LOCKS.values() else _LOCKS.get(lock, "npm")
    manifest.name, manifest.description = string(data, "name"), string(data, "description")
    manifest.dependencies = [*table(data, "dependencies"), *table(data, "peerDependencies")]
    manifest.dev_dependencies = list(table(data, "devDependencies"))
    manifest.is_private = pick(data, "private") is True
    manifest.members = strings(data, "workspaces") or strings(data, "workspaces", "packages")
    manifest.tools = [tool for key, tool in _TOOLS.items() if key in data]
    programs = table(data, "bin") or {name_of(manifest.name): pick(data, "bin")}
    for name in programs:
        if target := string(programs, name):
            manifest.programs[name] = _source_of(manifest, target, tree) or target
    if main := _exported(pick(data, "exports")) or string(data, "module") or string(data, "main"):
        manifest.library = _source_of(manifest, main, tree) or ""
    scripts = table(data, "scripts")
    is_importable = main or "exports" in data or tree.first(manifest.folder, "index.js")
    manifest.is_started = "start" in scripts and not is_importable
    started = first_match(
        r"\b(?:node|nodemon|tsx|ts-node|bun)(?: -\S+)* ([\w./-]+\.[cm]?[jt]s)\b", string(scripts, "start")
    )
    if path := _source_of(manifest, started, tree) if started else None:
        manifest.programs[f"{manager} start"] = path
    if manifest.dependencies or manifest.dev_dependencies or lock:
        manifest.add_commands(setup=f"{manager} install")
    # `npm init` writes a test script that only fails.
    manifest.add_tasks(
        f"{manager} run ", [name for name in scripts if "no test specified" not in string(scripts, name)]
    )


def pnpm_workspace(manifest: Manifest, text: str, tree: Tree) -> None:
    manifest.manager = "pnpm"
    manifest.members = strings(parse_yaml(text), "packages")


def deno(manifest: Manifest, text: str, tree: Tree) -> None:
    data = parse_json(text)
    manifest.manager, manifest.name = "deno", string(data, "name")
    manifest.dependencies = [name for name in table(data, "imports") if not name.endswith("/")]
    manifest.members = strings(data, "workspace")
    manifest.library = _source_of(manifest, _exported(pick(data, "exports")), tree) or ""
    manifest.add_tasks("deno task ", table(data, "tasks"))
    manifest.add_commands(test="deno test", lint="deno lint")


def _exported(exports: Any) -> str:
    """The file behind the package's own name, under whichever conditions."""
    while isinstance(exports, dict):
        exports = next((exports[key] for key in (".", "source", "import", "default", "require") if key in exports), "")
    return exports if isinstance(exports, str) else ""


def _source_of(manifest: Manifest, target: str, tree: Tree) -> str | None:
    """The file that a manifest points to or, where that is a build's output, the source of the same name."""
    stem = re.sub(r"^(\./)?((dist|lib|build|out)/((esm|cjs)/)?)?|\.[cm]?js$", "", target)
    sources = (f"{folder}{stem}.{ending}" for folder in ("src/", "") for ending in ("ts", "tsx", "mts", "js"))
    return tree.first(manifest.folder, target, *sources)
