"""Which definitions code outside their package can name."""

from lodemap.catalogue import conventions_of
from lodemap.resolve.monikers import owner_of
from lodemap.syntax.facts import EXPORTED, FILE_LOCAL, FUNCTION_KINDS, PRIVATE, Definition


def is_public(definition: Definition) -> bool:
    path = definition.file.path
    conventions = conventions_of(path)
    if definition.flags & (PRIVATE | FILE_LOCAL) or conventions.internal_folder in path.split("/")[:-1]:
        return False
    owner = owner_of(definition)
    if owner is None or owner.kind == "namespace":
        return not conventions.exports_are_marked or bool(definition.flags & EXPORTED)
    # A private class's objects may still be handed out, so only a function hides what it holds.
    return owner.kind not in FUNCTION_KINDS
