"""What was on the disk at the last sync. It is stored as a log: one whole state, then the changes since."""

import marshal
from collections import ChainMap
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Final, NamedTuple

from lodemap.files.listing import Folders, Listing, parent_of
from lodemap.store.sealing import seal, unseal

if TYPE_CHECKING:
    from lodemap.files.ignoring import IgnoreRules

# An entry is (content id, content hash, language, problem, is a config file). A file that was skipped has no
# language, and its problem says why. Plain tuples, because every question loads them all.
Entry = tuple[int, str, str, str, bool]
CONTENT: Final = 0
HASH: Final = 1
LANGUAGE: Final = 2
PROBLEM: Final = 3
IS_CONFIG: Final = 4

_NAMES_PER_STAMP: Final = 16  # a listing's names count for less in the backlog, or one large folder would fill it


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
    relisted: Folders  # the folders in which files came or went
    gone: Sequence[str] = ()  # the paths that no longer have an entry
    # A change that has a listing is a whole state, and replaces all before it.
    packed_listing: bytes = b""
    size_limit: int = 0
    language_patterns: str = ""  # the setting `languages`

    @property
    def weight(self) -> int:
        """What it adds to a state's backlog."""
        names = sum(len(entries) for _, entries in self.relisted.values())
        return 1 + len(self.file_stamps) + len(self.folder_stamps) + len(self.gone) + names // _NAMES_PER_STAMP

    def pack(self) -> bytes:
        return seal(tuple(self))

    @staticmethod
    def unpack(blob: bytes) -> "Change":
        return Change(*unseal(blob))


class StoredListing:
    """A listing that never changes, and is decoded only if something asks for it."""

    def __init__(self, packed: bytes, relisted: Folders, decode: Callable[[], Listing] | None = None) -> None:
        self.packed = packed  # the same for as long as no folder comes or goes, and the log is not compacted
        self._relisted = relisted
        self._decode = decode or cache(lambda: Listing(*marshal.loads(marshal.loads(packed)[1])))

    def get(self) -> Listing:
        whole = self._decode()
        return Listing(whole.governed, ChainMap(self._relisted, whole.folders)) if self._relisted else whole

    def links(self) -> dict[str, str]:
        """Nearly every question asks for these, so they are stored apart from the folders."""
        if not self.packed:  # that of several repositories is only ever joined in memory
            return self.get().links()
        stored: dict[str, str] = marshal.loads(self.packed)[0]
        kept = {path: target for path, target in stored.items() if parent_of(path) not in self._relisted}
        return kept | Listing(False, self._relisted).links()

    def after(self, relisted: Folders) -> "StoredListing":
        return StoredListing(self.packed, self._relisted | relisted, self._decode) if relisted else self

    def pack(self) -> bytes:
        return pack_listing(self.get()) if self._relisted else self.packed


def pack_listing(listing: Listing) -> bytes:
    return marshal.dumps((listing.links(), marshal.dumps((listing.governed, dict(listing.folders)))))


class State:
    def __init__(self, whole: Change, position: int) -> None:
        self.position = position  # in the log
        self.generation, self.time, self.size_limit = whole.generation, whole.time, whole.size_limit
        self.language_patterns = whole.language_patterns
        self.file_stamps, self.folder_stamps = whole.file_stamps, whole.folder_stamps
        self.rule_stamps, self.outer_stamps = whole.rule_stamps, whole.outer_stamps
        self.listing = StoredListing(whole.packed_listing, {})
        self.backlog = 0  # how much the log holds beyond the whole state
        self.rules: IgnoreRules | None = None  # those of this process's last walk, while they hold
        self._base = whole.entries  # snapshots share it, so it is replaced and never changed
        self._edits: dict[str, Entry] = {}
        self._gone: set[str] = set()
        self._reshaped = False

    @classmethod
    def empty(cls) -> "State":
        """What comes before the first build."""
        return cls(Change(0, 0.0, {}, {}, {}, {}, {}, {}, (), pack_listing(Listing(False, {}))), 0)

    def entry(self, path: str) -> Entry | None:
        return None if path in self._gone else self._edits.get(path) or self._base.get(path)

    def entries(self, newer: dict[str, Entry], gone: Sequence[str]) -> dict[str, Entry]:
        """All of them, by sorted path, as they would be after one more change."""
        merged = self._base | self._edits | newer
        dropped = self._gone.difference(newer).union(gone)
        return {path: merged[path] for path in sorted(merged) if path not in dropped}

    def base_and_edits(self) -> tuple[dict[str, Entry], dict[str, Entry]]:
        """All entries, and the newer ones of some. The first is the same object while files are only edited."""
        if self._reshaped:
            self._base = self.entries({}, ())
            self._edits, self._gone, self._reshaped = {}, set(), False
        return self._base, dict(self._edits)

    def apply(self, change: Change, position: int) -> None:
        self.position, self.generation, self.time = position, change.generation, change.time
        if change.relisted or any(_role(entry) != _role(self.entry(path)) for path, entry in change.entries.items()):
            self._reshaped = True
        self._edits.update(change.entries)
        self._gone.difference_update(change.entries)
        self._gone.update(change.gone)
        for path in change.gone:
            self.file_stamps.pop(path, None)
        self.file_stamps.update(change.file_stamps)
        self.folder_stamps.update(change.folder_stamps)
        self.outer_stamps.update(change.outer_stamps)
        if change.outer_stamps:
            self.rules = None
        self.listing = self.listing.after(change.relisted)
        self.backlog += change.weight


def _role(entry: Entry | None) -> tuple[str, bool] | None:
    return (entry[LANGUAGE], entry[IS_CONFIG]) if entry else None
