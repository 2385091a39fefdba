"""What may differ between the index and the disk."""

from typing import NamedTuple

from lodemap.files.stamps import UNTRUSTED, stamp_at, touched
from lodemap.indexing.state import State


class Suspects(NamedTuple):
    files: list[str]
    folders: list[str]
    rules: bool  # an ignore file or git's index: no verdict on what belongs to the project still holds


def sweep(root: str, state: State) -> Suspects:
    rules = bool(touched(root, state.rule_stamps)) or outer_rules_touched(state)
    return Suspects(touched(root, state.file_stamps), touched(root, state.folder_stamps), rules)


def outer_rules_touched(state: State) -> bool:
    return any(stamp == UNTRUSTED or stamp_at(path, follow=True) != stamp for path, stamp in state.outer_stamps.items())
