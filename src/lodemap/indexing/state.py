"""What was on the disk at the last sync. It is stored as a log: one whole state, then the changes since."""

import marshal
from typing import Final, NamedTuple

from lodemap.files.listing import Listing
from lodemap.store.sealing import seal, unseal

# An entry is (content id, content hash, language, problem, is a config file). A file that was skipped has no
# language, and its problem says why. Plain tuples, because every question loads them all.
Entry = tuple[int, str, str, str, bool]
CONTENT: Final = 0
HASH: Final = 1
LANGUAGE: Final = 2
PROBLEM: Final = 3
IS_CONFIG: Final = 4


def content_key(content_hash: str, language: str, is_config: bool) -> str:
    """Everything that what is stored for a file depends on."""
    return f"{content_hash} {language}{' config' if is_config else ''}"


class Change(NamedTuple):
    generation: int
    time: float
    entries: dict[str, Entry]  # of source files, config files and stubs
    file_stamps: dict[str, int]
    folder_stamps: dict[str, int]
    rule_stamps: dict[str, int]  # of the ignore files in the project
    outer_stamps: dict[str, int]  # of git's index and rules, by absolute path
    # A change that has a listing is a whole state, and replaces all before it.
    packed_listing: bytes = b""
    size_limit: int = 0

    def pack(self) -> bytes:
        return seal(tuple(self))

    @staticmethod
    def unpack(blob: bytes) -> "Change":
        return Change(*unseal(blob))


class State:
    def __init__(self, whole: Change, position: int) -> None:
        self.position = position  # in the log
        self.generation, self.time = whole.generation, whole.time
        self.base = whole.entries  # snapshots share it, so it never changes
        self.edits: dict[str, Entry] = {}
        self.file_stamps, self.folder_stamps = whole.file_stamps, whole.folder_stamps
        self.rule_stamps, self.outer_stamps = whole.rule_stamps, whole.outer_stamps
        self.packed_listing, self.size_limit = whole.packed_listing, whole.size_limit
        self.backlog = 0  # how much the log holds beyond the whole state
        self._listing: Listing | None = None

    @property
    def listing(self) -> Listing:
        if self._listing is None:
            self._listing = Listing(*marshal.loads(self.packed_listing))
        return self._listing

    def entry(self, path: str) -> Entry | None:
        return self.edits.get(path) or self.base.get(path)

    def apply(self, change: Change, position: int) -> None:
        self.position, self.generation, self.time = position, change.generation, change.time
        self.edits.update(change.entries)
        self.file_stamps.update(change.file_stamps)
        self.folder_stamps.update(change.folder_stamps)
        self.outer_stamps.update(change.outer_stamps)
        self.backlog += 1 + len(change.file_stamps) + len(change.folder_stamps)
