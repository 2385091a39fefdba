"""Where a project's code starts to run, and where its users come in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from lodemap.files.roles import is_named_as_test
from lodemap.orient.answers import EntryPoint
from lodemap.orient.survey import Survey
from lodemap.orient.tree import folder_of
from lodemap.resolve.declarations import definitions_named
from lodemap.resolve.monikers import visible_named
from lodemap.resolve.sources import Sources
from lodemap.syntax.expressions import name_in
from lodemap.syntax.facts import BODILESS, FUNCTION_KINDS, STATIC, Definition

_BY_NAME: Final = {
    r"(.*/)?__main__\.py": "run with python -m",
    r"([^/]+/){0,2}src/main\.(ts|tsx|js|jsx)": "application",
}
_APPLICATIONS: Final = {"Flask": "Flask application", "FastAPI": "FastAPI application"}
_MAIN_IS_FREE: Final = frozenset({"go", "rust", "c", "cpp", "kotlin", "swift", "dart", "zig"})


def find_entry_points(survey: Survey, sources: Sources | None) -> list[EntryPoint]:
    """Programs first, one entry for each file. Without `sources`, only what manifests and file names tell."""
    product = set(survey.product)
    found = [
        _located(name if " " in name else f"program {name}", target, sources)
        for manifest in survey.manifests
        for name, target in manifest.programs.items()
        if target.partition("#")[0] in survey.tree
    ]
    if sources is not None:
        found += sorted((entry for entry in _in_code(sources) if _is_shipped(entry.path, product)), key=_nearest_first)
    for path in filter(re.compile(r"(.*/)?[wa]sgi\.py").fullmatch, survey.product):
        if re.search(r"(?m)^app(lication)? *=", survey.tree.text(path)):
            found.append(EntryPoint(f"{path[-7:-3].upper()} application", path, 1))
    for pattern, what in _BY_NAME.items():
        found += [EntryPoint(what, path, 1) for path in filter(re.compile(pattern).fullmatch, survey.product)]
    for manifest in survey.manifests:
        if manifest.library in product:
            found.append(
                EntryPoint(f"library {manifest.name or folder_of(manifest.path)}".strip(), manifest.library, 1)
            )
    first: dict[str, EntryPoint] = {}
    for entry in found:
        if not entry.what.startswith("program") or all(entry.what != other.what for other in first.values()):
            first.setdefault(entry.path, entry)
    return list(first.values())


def _is_shipped(path: str, product: set[str]) -> bool:
    return path in product and not is_named_as_test(path)


def _nearest_first(entry: EntryPoint) -> tuple[int, str]:
    return entry.path.count("/"), entry.path


def _located(what: str, target: str, sources: Sources | None) -> EntryPoint:
    path, _, function = target.partition("#")
    if sources is None or path not in sources.languages:
        return EntryPoint(what, path, 1)
    named = visible_named(sources.facts(path), function.rpartition(".")[2] or "main")
    return EntryPoint(what, path, named[0].line if named else 1)


def _in_code(sources: Sources) -> Iterator[EntryPoint]:
    for name in ("main", "Main"):
        for definition in filter(_starts_a_program, definitions_named(sources, name)):
            yield EntryPoint("main function", definition.file.path, definition.line)
    for name, what in _APPLICATIONS.items():
        for facts in (sources.facts(path) for path in sources.files_with(name) if path.endswith(".py")):
            callees = filter(None, (name_in(call[1]) for call in facts.calls))
            yield from (EntryPoint(what, facts.path, facts.line_of(named[2])) for named in callees if named[1] == name)


def _starts_a_program(definition: Definition) -> bool:
    language, owner = definition.file.language, definition.outer
    if definition.kind not in FUNCTION_KINDS or definition.flags & BODILESS or owner is None:
        return False
    if language in ("java", "csharp"):
        return bool(definition.flags & STATIC)
    if definition.name != "main" or definition.file.path.rpartition("/")[2] == "build.rs":
        return False
    return owner.kind == "object" or (
        language in _MAIN_IS_FREE and definition.kind == "function" and not definition.receiver
    )
