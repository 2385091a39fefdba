"""The rows for what differs from a commit, most important first."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from lodemap.catalogue import is_code
from lodemap.files.roles import is_production, reading_order
from lodemap.files.secrets import hide_secrets
from lodemap.files.tree import is_inside
from lodemap.graph.diff import ADDED, DELETED, MODIFIED, RENAMED
from lodemap.operations.session import Session
from lodemap.resolve.excerpts import line_of_name, signature
from lodemap.resolve.monikers import moniker, owner_of, qualified_name
from lodemap.syntax.facts import FUNCTION_KINDS, TYPE_KINDS, Definition

if TYPE_CHECKING:
    from lodemap.graph.diff import Change, Pair
    from lodemap.orient.stored import Reader


class Changed(NamedTuple):
    path: str
    line: int  # of a deleted symbol, where it was
    name: str  # qualified; empty for a file, or the code at its top
    kind: str  # `file` or `submodule` for what is not source
    change: str  # added, modified, deleted or renamed
    moniker: str
    was: str  # the moniker that a renamed or moved symbol had
    signatures: list[str]  # the old and the new, if they differ
    is_untested: bool  # a function that no test is known to reach
    is_public_api: bool  # a library's users gain it, lose it, or see another signature


def changed_symbols(
    session: Session, read: Reader, pairs: list[Pair], found: list[Change], untested: Collection[Definition]
) -> Iterator[Changed]:
    """What comes or goes with the definition around it needs no row of its own."""
    sources = {side.facts: hide_secrets(side.facts.path, side.source) for pair in pairs for side in pair if side}
    whole = {(c.what, c.new or c.old) for c in found if c.what != MODIFIED}
    is_api = _public_api_test(session, read)
    for change in found:
        definition = change.new or change.old
        assert definition is not None
        if (change.what, owner_of(definition)) in whole:
            continue
        was = moniker(change.old) if change.old and change.new and change.what == RENAMED else ""
        name = qualified_name(definition) if definition.index else ""
        sides = [each for each in (change.old, change.new) if each]
        both = [signature(each, sources[each.file]) for each in sides if _has_signature(each)]
        signatures = both if change.what == MODIFIED and len(set(both)) == 2 else []
        yield Changed(
            definition.file.path,
            line_of_name(definition),
            name,
            definition.kind,
            change.what,
            moniker(definition),
            was,
            signatures,
            definition.kind in FUNCTION_KINDS and definition in untested,
            bool(name and (signatures or change.what != MODIFIED)) and any(map(is_api, sides)),
        )


def _has_signature(definition: Definition) -> bool:
    return definition.kind in FUNCTION_KINDS or definition.kind in TYPE_KINDS or definition.kind == "field"


def _public_api_test(session: Session, read: Reader) -> Callable[[Definition], bool]:
    from lodemap.operations.orient.inputs import survey_of
    from lodemap.orient.applications import application_test
    from lodemap.orient.entry_points import find_entry_points
    from lodemap.resolve.visibility import is_public

    @cache
    def in_library() -> Callable[[str], bool]:
        survey = survey_of(session.snapshot.all_files, read)
        in_application = application_test(survey, find_entry_points(survey, session.snapshot))
        return lambda path: any(is_inside(path, folder) for folder in survey.packages) and not in_application(path)

    def is_api(definition: Definition) -> bool:
        path, owner = definition.file.path, owner_of(definition)
        is_visible = is_public(definition) and (owner is None or is_public(owner))
        return is_visible and is_code(path) and is_production(path) and in_library()(path)

    return is_api


def changed_files(unread: Mapping[str, str]) -> Iterator[Changed]:
    for path, what in unread.items():
        kind, path = "submodule" if path.endswith("/") else "file", path.rstrip("/")
        yield Changed(path, 1, "", kind, what, path, "", [], False, False)


def by_importance(rows: list[Changed], uses: Mapping[str, int]) -> list[Changed]:
    """Production code first; there, what may break its users, and then what has the most. `uses` are by name."""

    def rank(row: Changed) -> tuple[object, ...]:
        may_break = bool(row.signatures) or row.change in (DELETED, RENAMED)
        importance = (may_break, row.is_public_api, uses.get(row.name or row.path, 0), row.change != ADDED)
        role, path = reading_order(row.path)
        return row.kind == "file", role, [-each for each in importance], path, row.line, row.moniker

    return sorted(rows, key=rank)
