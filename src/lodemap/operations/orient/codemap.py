"""The codemap."""

from __future__ import annotations

from typing import Final

from lodemap.errors import UsageError
from lodemap.operations.orient.recalling import recalled
from lodemap.operations.registry import operation
from lodemap.operations.results import plain
from lodemap.operations.session import Session
from lodemap.orient.answers import Codemap
from lodemap.orient.stored import Reader

DEFAULT_CHARACTERS: Final = 6000
FEWEST_CHARACTERS: Final = 1500


@operation(aliases=("onboard",), tool="orient")
def map(session: Session, *, refresh: bool = False, max_chars: int = DEFAULT_CHARACTERS) -> Codemap:
    """What this project is, how it is laid out, how to build and test it, and its central symbols.

    Manifests are read, never run. The map is stored, and made again when anything that it read has changed.

    Args:
        refresh: Make the map again even if nothing has changed.
        max_chars: The most characters in the map, as Markdown or as JSON.
    """
    if max_chars < FEWEST_CHARACTERS:
        raise UsageError(f"A map needs at least {FEWEST_CHARACTERS} characters.")
    return recalled(
        session,
        ("map", max_chars),
        lambda read: _make(session, read, max_chars),
        refresh,
    )


def map_at_once(session: Session) -> Codemap:
    """For hooks: the map, without its central symbols if those would mean a first index or a long wait for links."""
    if not session.index.exists():
        return map_without_index(session)
    return recalled(
        session,
        ("map at once",),
        lambda read: _make(session, read, is_hurried=True),
    )


def map_without_index(session: Session) -> Codemap:
    from lodemap.files.root import require_project
    from lodemap.files.secrets import hide_secrets
    from lodemap.files.text import read_text
    from lodemap.files.walking import list_files
    from lodemap.operations.orient.inputs import folder_name, survey_of
    from lodemap.orient.budget import within_budget
    from lodemap.orient.codemap import build_codemap

    require_project(session.root)
    survey = survey_of(list_files(session.root), lambda path: hide_secrets(path, read_text(session.root, path) or b""))
    return within_budget(build_codemap(survey, folder_name(session), None, None), DEFAULT_CHARACTERS, plain)


def _make(session: Session, read: Reader, max_chars: int = DEFAULT_CHARACTERS, is_hurried: bool = False) -> Codemap:
    from lodemap.operations.orient.inputs import MOST_FILES_LINKED_WHOLE, folder_name, survey_of, usage_of
    from lodemap.orient.budget import within_budget
    from lodemap.orient.codemap import build_codemap
    from lodemap.orient.services import connections_between_services

    snapshot = session.snapshot
    survey = survey_of(snapshot.all_files, read, snapshot.language_of)
    paths = [path for path in survey.product if path in snapshot.languages]
    is_too_slow = is_hurried and len(paths) > MOST_FILES_LINKED_WHOLE
    usage = None if is_too_slow else usage_of(session, paths, is_overview=True)
    codemap = build_codemap(survey, folder_name(session), snapshot, usage)
    if usage is None:
        codemap.notes.append("Central symbols are left out to save time; `map` gives them.")
    else:
        codemap.connections.extend(connections_between_services(survey, session.linker, usage))
    return within_budget(codemap, max_chars, plain)
