"""The first look at a file: which of its definitions may be unused, each with at most one user."""

from __future__ import annotations

from itertools import islice

from lodemap.catalogue import conventions_of
from lodemap.resolve.excerpts import line_of_name
from lodemap.resolve.links import Linker
from lodemap.resolve.monikers import enclosing, visible_definitions
from lodemap.resolve.visibility import is_public
from lodemap.syntax.facts import NAMESPACE_KINDS, Definition, FileFacts
from lodemap.syntax.fields import AT
from lodemap.syntax.keys import DEFAULT_EXPORT
from lodemap.unused.customs import (
    calls_when_loaded,
    doubt_about,
    is_called_through_its_class,
    is_found_from_outside,
    is_offered_to_a_library,
    is_tied_to_its_place,
)
from lodemap.unused.reachability import EXPORTS, FILE, OUTSIDE, Key, Place
from lodemap.unused.shapes import is_module_private, is_separable, key_of, lists_exports, separable_around
from lodemap.unused.users import Users, all_users, detached_owner

# A definition's index, name, line, owner, and the users that were found; and whether it may have more.
Row = tuple[int, str, int, Key | None, list[Key], bool]
# Whether the file is in use whoever imports it, runs code at its top, lists its exports, and has a default export.
Traits = tuple[bool, bool, bool, bool]


def suspects_in(linker: Linker, path: str, spares_public: bool) -> tuple[list[Row], Traits, bool]:
    """For `Graph.kept_results`. The last result is whether anything was spared for being public."""
    facts = linker.resolver.facts(path)
    is_imported = conventions_of(path).files_are_imported
    rows: dict[Key, Row] = {}
    is_needed = has_spared = False
    for definition in sorted(visible_definitions(facts), key=lambda d: (d.start, -d.end)):
        around = separable_around(definition)
        if not is_separable(definition):
            is_loose = around is None and definition.kind not in NAMESPACE_KINDS
            is_needed |= is_loose and not is_imported
            continue
        owner = key_of(around) if around else detached_owner(linker, definition)
        is_global = bool(facts.exports) and not lists_exports(facts) and around is None
        is_spared = spares_public and (is_global or is_public(definition))
        has_spared |= is_spared
        # What is inside a definition that is in use needs a row only if it may be unused itself.
        users, has_more = ([owner or OUTSIDE], False) if is_spared else _first_users(linker, definition, owner)
        if around and owner not in rows and users in ([owner], [OUTSIDE]):
            continue
        if owner is None and OUTSIDE in users:
            is_needed = True
            continue
        rows[key_of(definition)] = (definition.index, definition.name, line_of_name(definition), owner, users, has_more)
    has_default = bool(facts.exports) and DEFAULT_EXPORT in (facts.definitions[facts.exports].names or ())
    return list(rows.values()), (is_needed, _runs_code(facts), lists_exports(facts), has_default), has_spared


def _first_users(linker: Linker, definition: Definition, owner: Key | None) -> tuple[list[Key], bool]:
    path = definition.file.path
    if is_found_from_outside(linker, definition):
        # A decorator runs only when its module is loaded.
        return [owner or ((path, FILE) if is_module_private(definition) else OUTSIDE)], False
    is_imported = conventions_of(path).files_are_imported
    if is_tied_to_its_place(linker, definition):
        return [owner or ((path, FILE) if is_imported else OUTSIDE)], False
    users = list(islice(Users(linker, definition), 1))
    if not users and is_called_through_its_class(linker, definition):
        return [owner or OUTSIDE], False
    is_offered = is_imported and owner is None and is_public(definition)
    return users + [(path, EXPORTS)] * is_offered, users != [OUTSIDE]


def second_look(linker: Linker, path: str, index: int) -> tuple[list[Key], list[Place], str]:
    """For a definition that the first look did not clear: all its users, its leftovers, and any doubt about it."""
    definition = linker.resolver.facts(path).definitions[index]
    if is_called_through_its_class(linker, definition) or is_offered_to_a_library(linker, definition):
        return [OUTSIDE], [], ""
    users, leftovers = all_users(linker, definition)
    return users, leftovers, "" if OUTSIDE in users else doubt_about(linker, definition)


def _runs_code(facts: FileFacts) -> bool:
    if conventions_of(facts.path).file_is_component:  # its code runs when it is shown
        return False
    return any(not enclosing(facts, named[AT]).index for named in calls_when_loaded(facts))
