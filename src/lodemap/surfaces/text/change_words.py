"""Wording that the text and the Markdown of `changes` share."""

from lodemap.catalogue import is_code
from lodemap.operations.follow.changed import Changed

_LONGEST_WAY = 4


def what_changed(row: Changed) -> str:
    if row.name:
        return f"{row.kind} {row.name}"
    if row.kind == "submodule":
        return row.kind
    return "top-level code" if row.kind != "file" and is_code(row.path) and row.change == "modified" else "file"


def short_way(way: list[str]) -> str:
    return " -> ".join(way if len(way) <= _LONGEST_WAY else [*way[:2], "…", way[-1]])
