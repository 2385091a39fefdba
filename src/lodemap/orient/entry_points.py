"""Where a project's code starts to run, and where its users come in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from lodemap.catalogue import LANGUAGES
from lodemap.conventions import MAIN_NAMES
from lodemap.files.roles import is_named_as_test
from lodemap.files.tree import folder_of, name_of
from lodemap.frameworks.loading import class_of, frameworks_used
from lodemap.orient.answers import EntryPoint
from lodemap.orient.survey import Survey
from lodemap.resolve.declarations import definitions_named
from lodemap.resolve.monikers import visible_named
from lodemap.resolve.sites import call_sites
from lodemap.resolve.sources import Sources
from lodemap.syntax.facts import BODILESS, FUNCTION_KINDS, STATIC, Definition
from lodemap.syntax.fields import AT

_ENTRY_FILES: Final = dict.fromkeys(
    each for language in LANGUAGES.values() for each in language.conventions.entry_files
)


def find_entry_points(survey: Survey, sources: Sources | None) -> list[EntryPoint]:
    """Programs first, one entry for each file. Without `sources`, only what manifests and file names tell."""
    first: dict[str, EntryPoint] = {}
    for entry in all_entry_points(survey, sources):
        if not entry.what.startswith("program") or all(entry.what != other.what for other in first.values()):
            first.setdefault(entry.path, entry)
    return list(first.values())


def all_entry_points(survey: Survey, sources: Sources | None) -> list[EntryPoint]:
    product = set(survey.product)
    found = [
        _located(name if " " in name else f"program {name}", target, sources)
        for manifest in survey.manifests
        for name, target in manifest.programs.items()
        if target.partition("#")[0] in survey.tree
    ]
    if sources is not None:
        found += sorted((entry for entry in _in_code(sources) if _is_shipped(entry.path, product)), key=_nearest_first)
    for what, place, content in _ENTRY_FILES:
        paths = filter(re.compile(place).fullmatch, survey.product)
        found += [
            EntryPoint(what, path, 1) for path in paths if not content or re.search(content, survey.tree.text(path))
        ]
    for manifest in survey.manifests:
        if manifest.library in product:
            found.append(
                EntryPoint(f"library {manifest.name or folder_of(manifest.path)}".strip(), manifest.library, 1)
            )
    return found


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
    for name in MAIN_NAMES:
        for definition in filter(_starts_a_program, definitions_named(sources, name)):
            yield EntryPoint("main function", definition.file.path, definition.line)
    for family in {LANGUAGES[language].family for language in set(sources.languages.values())}:
        for framework in frameworks_used(sources, family):
            for name, what in class_of(framework).applications.items():
                files = (sources.facts(path) for path in sources.files_with(name) if path in sources.languages)
                sites = ((facts, named) for facts in files for _, named, _ in call_sites(facts, name))
                yield from (EntryPoint(what, facts.path, facts.line_of(named[AT])) for facts, named in sites)


def _starts_a_program(definition: Definition) -> bool:
    conventions, owner = LANGUAGES[definition.file.language].conventions, definition.outer
    if definition.kind not in FUNCTION_KINDS or definition.flags & BODILESS or owner is None:
        return False
    if conventions.main_is_static:
        return bool(definition.flags & STATIC)
    if definition.name != "main" or name_of(definition.file.path) in conventions.build_scripts:
        return False
    is_free = definition.kind == "function" and not definition.receiver
    return owner.kind == "object" or (conventions.main_is_free and is_free)
