"""The architecture."""

from __future__ import annotations

from typing import Literal

from lodemap.operations.orient.recalling import recalled
from lodemap.operations.registry import operation
from lodemap.operations.results import DEFAULT_LIMIT
from lodemap.operations.session import Session
from lodemap.orient.answers import Architecture
from lodemap.orient.stored import Reader


@operation(tool="orient")
def architecture(
    session: Session,
    path: str | None = None,
    *,
    format: Literal["text", "mermaid"] = "text",
    limit: int = DEFAULT_LIMIT,
    no_tests: bool = False,
) -> Architecture:
    """Modules in layers, with their weighted dependencies, cycles, clusters, entry points and hotspots.

    Tests, examples and vendored code are set aside. A weight counts the references that are proven by scope, import or
    type.

    Args:
        path: Describe only this folder, or the files that match this glob.
        format: `mermaid` gives a flowchart.
        limit: The most modules to show; the largest are kept.
        no_tests: Leave tests out even where the path holds no production code.
    """
    whole = recalled(session, ("architecture", path, no_tests), lambda read: _make(session, path, no_tests, read))
    shown = {module.name for module in sorted(whole.modules, key=lambda m: (not m.layer, -m.lines))[:limit]}
    return whole._replace(
        modules=[module for module in whole.modules if module.name in shown],
        dependencies=[edge for edge in whole.dependencies if edge.from_ in shown and edge.to in shown],
        format=format,
    )


def _make(session: Session, path: str | None, no_tests: bool, read: Reader) -> Architecture:
    from collections import Counter

    from lodemap.catalogue import is_code
    from lodemap.files.roles import SOURCE, role_of
    from lodemap.operations.filters import path_filter
    from lodemap.operations.orient.inputs import files_under, survey_of, usage_of
    from lodemap.orient.architecture import build_architecture
    from lodemap.orient.entry_points import find_entry_points
    from lodemap.orient.services import connections_between_services
    from lodemap.orient.usage import Counted

    inside, described = files_under(session, path, no_tests)
    usage = usage_of(session, described, is_overview=True)
    survey = survey_of(session.snapshot.all_files, read)
    entry_points = [entry for entry in find_entry_points(survey, session.snapshot) if entry.path in usage.lines]
    roles = Counter(role_of(other) for other in inside if other not in usage.lines and is_code(other))
    aside = {"website and tooling" if role == SOURCE else role: count for role, count in roles.most_common()}
    unread = sum(map(path_filter(session.root, path), set(survey.product) - session.snapshot.languages.keys()))
    notes = [f"Source files missing from the index: {unread:,}. `files` says why each was skipped."] if unread else []
    if usage.counted is not Counted.ALL:
        left_out = "all but imports" if usage.counted is Counted.IMPORTS else "uses of objects' members"
        notes.append(f"At this size the weights leave out {left_out}. `architecture FOLDER` counts those.")
    connections = connections_between_services(survey, session.linker, usage)
    return build_architecture(usage, survey.packages, entry_points, connections)._replace(set_aside=aside, notes=notes)
