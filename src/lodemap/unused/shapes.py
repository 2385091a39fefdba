"""What a file's own facts say about its definitions: which can be deleted alone, and which hold a position."""

from __future__ import annotations

from typing import Final

from lodemap.catalogue import conventions_of
from lodemap.resolve.monikers import enclosing, owner_of, visible_definitions
from lodemap.resolve.sites import Site, all_sites
from lodemap.syntax.expressions import MEMBER, NAME
from lodemap.syntax.facts import (
    ALIAS,
    DEFINITION,
    EXPORTED,
    Definition,
    FileFacts,
    derived,
)
from lodemap.syntax.fields import AT, BINDING_KIND, IDENTIFIER, OP, PAYLOAD, RECEIVER, SCOPE
from lodemap.unused.reachability import EXPORTS, FILE, Key

_KINDS: Final = frozenset({"function", "method", "class", "interface", "struct", "enum", "trait", "type", "constant"})


def key_of(definition: Definition) -> Key:
    return definition.file.path, definition.index


def lists_exports(file: FileFacts) -> bool:
    """Whether it is a module that says what importers see, unlike a script, whose names are global."""
    return bool(file.exports) and file.definitions[0].shared is None


def is_separable(definition: Definition) -> bool:
    """Whether it is judged by itself. Anything else, such as a field, stays or goes with what it is written in."""
    if definition.kind == "variable":
        return is_bound_statically(definition)
    return definition.kind in _KINDS and not is_named_expression(definition)


def is_named_expression(definition: Definition) -> bool:
    """As in `wrap(function inner() {})`, where the name means nothing outside the function itself."""
    outer = definition.outer
    if definition.kind not in ("function", "class") or definition.receiver or definition.flags & EXPORTED or not outer:
        return False
    bindings = (outer.names or {}).get(definition.name, ())
    is_bound = any(each[BINDING_KIND] == DEFINITION and each[PAYLOAD] == definition.index for each in bindings)
    return not is_bound and conventions_of(definition.file.path).files_are_imported


def is_bound_statically(definition: Definition) -> bool:
    """Whether only code that names it can reach it, and no string can."""
    is_at_top = not definition.parent and definition.receiver is None
    return is_at_top and (lists_exports(definition.file) or conventions_of(definition.file.path).top_level_is_static)


def is_module_private(definition: Definition) -> bool:
    """Whether other files can reach it only by importing its file."""
    return lists_exports(definition.file) and is_bound_statically(definition)


def separable_around(definition: Definition) -> Definition | None:
    """The nearest definition around one that is judged by itself."""
    around = owner_of(definition)
    if around is None and is_named_expression(definition):  # it may be part of a constant's value
        before = enclosing(definition.file, definition.start - 1)
        around = before if before.index and before.end >= definition.end else None
    return around if around is None or is_separable(around) else separable_around(around)


def holder_of(file: FileFacts, at: int) -> Key:
    """What must be in use for the code at a position to be."""
    if at in _exporting_places(file):
        return file.path, EXPORTS
    inner = enclosing(file, at)
    holder = inner if is_separable(inner) else separable_around(inner)
    return file.path, holder.index if holder else FILE


@derived
def _exporting_places(file: FileFacts) -> set[int]:
    """Where a name is only handed on to importers, as in `export { name }`."""
    exported = (file.definitions[file.exports].names or {}).values() if file.exports else ()
    return {binding[PAYLOAD][AT] for bindings in exported for binding in bindings if binding[BINDING_KIND] == ALIAS}


@derived
def labelling_places(file: FileFacts) -> set[int]:
    """Where a name only gets a label, as in `Card.displayName = "Card"`."""
    labels = conventions_of(file.path).labels
    writes = (write for write in file.writes if write[OP] == MEMBER and write[IDENTIFIER] in labels)
    places = {write[RECEIVER][AT] for write in writes if write[RECEIVER][OP] == NAME and not write[RECEIVER][SCOPE]}
    # Such a statement may also declare the label as a member, and then the definition starts where it does.
    return places | {each.start for label in labels for each in file.named(label) if not each.parent}


@derived
def sites_by_name(facts: FileFacts) -> dict[str, list[Site]]:
    by_name: dict[str, list[Site]] = {}
    for site in all_sites(facts):
        by_name.setdefault(site[1][IDENTIFIER], []).append(site)
    return by_name


def members_of(holder: Definition) -> list[Definition]:
    return _members_by_owner(holder.file).get(holder, [])


@derived
def _members_by_owner(facts: FileFacts) -> dict[Definition | None, list[Definition]]:
    members: dict[Definition | None, list[Definition]] = {}
    for definition in visible_definitions(facts):
        members.setdefault(owner_of(definition), []).append(definition)
    return members
