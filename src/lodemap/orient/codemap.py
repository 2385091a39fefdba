"""Assembles the codemap."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Final

from lodemap.files.roles import VENDORED, role_of
from lodemap.files.tree import folder_of
from lodemap.orient.answers import Codemap, Hotspot
from lodemap.orient.entry_points import find_entry_points
from lodemap.orient.folders import describe_folders
from lodemap.orient.survey import Survey

if TYPE_CHECKING:
    from lodemap.orient.usage import Usage
    from lodemap.resolve.sources import Sources

_NAMES_PER_FOLDER: Final = 3
_CENTRAL_SYMBOLS: Final = 10
_COMMANDS_PER_PURPOSE: Final = 4


def build_codemap(survey: Survey, folder_name: str, sources: Sources | None, usage: Usage | None) -> Codemap:
    """The whole map, before it is cut to size."""
    central = usage.most_central() if usage else []
    names: dict[str, list[str]] = defaultdict(list)
    for node, _, _ in central:
        folders = [node.path[: cut.end()] for cut in re.finditer("/", node.path)]
        for folder in (*folders, f"{folder_of(node.path) or '.'}/*"):
            if len(listed := names[folder]) < _NAMES_PER_FOLDER and node.short_name not in listed:
                listed.append(node.short_name)
    languages = (language for path, language in survey.languages.items() if role_of(path) != VENDORED)
    return Codemap(
        name=" ".join(survey.name(folder_name).split())[:100],
        description=survey.description(),
        files=len(survey.tree.paths),
        languages=dict(Counter(languages).most_common()),
        package_managers=list(dict.fromkeys(manifest.manager for manifest in survey.manifests if manifest.manager)),
        workspaces=survey.workspaces(),
        frameworks=survey.frameworks(),
        dependencies=survey.dependencies(),
        folders=describe_folders(survey, names),
        entry_points=find_entry_points(survey, sources),
        commands={
            purpose: [line for line, _ in lines[:_COMMANDS_PER_PURPOSE]] for purpose, lines in survey.commands().items()
        },
        conventions=survey.conventions,
        key_files=survey.key_files,
        central_symbols=[Hotspot(n.name, n.path, n.line, users) for n, users, _ in central[:_CENTRAL_SYMBOLS]],
        connections=[],
        notes=list(survey.problems),
        omitted={},
    )
