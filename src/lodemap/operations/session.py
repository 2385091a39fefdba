"""What an operation works with: one project, and whatever stays warm between questions about it."""

from __future__ import annotations

import gc
import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Final, TypeVar

from lodemap.errors import LodemapError, UsageError
from lodemap.settings import Settings

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from lodemap.indexing.index import Index, Synced
    from lodemap.indexing.snapshot import Snapshot
    from lodemap.operations.compilers import Compilers
    from lodemap.resolve.hierarchy import Hierarchy
    from lodemap.resolve.links import Linker
    from lodemap.resolve.resolver import Resolver

Value = TypeVar("Value")

INDEXING: Final = "Indexing"
WAITING: Final = "Waiting for another process to finish indexing"


class Cancelled(LodemapError):
    """Whoever asked no longer wants the answer."""


def is_fatal(error: LodemapError) -> bool:
    """Whether it ends the whole question, and not only one repository's part in it."""
    return isinstance(error, UsageError | Cancelled) or getattr(error, "retry", False)


class Listener:
    """Hears how a question is going. Each surface has its own; this one ignores everything."""

    cancelled = False
    may_fork = False  # true only in a process that has one thread and ends with the question
    # Set if the answer will be shown as text, so that an operation with a budget can measure it.
    render: Callable[[Any], Iterable[str]] | None = None

    def progress(self, label: str, done: int, total: int) -> None:
        pass

    def notice(self, text: str) -> None:
        pass


class Session:
    """Everything is made on first use, so an operation pays only for what it touches. One question at a time."""

    def __init__(self, root: str, executor: Executor | None = None, root_was_named: bool = False) -> None:
        self.root = root
        self.root_was_named = root_was_named  # as with `-C`, and not found from the current folder
        self.executor = executor
        self.listener = Listener()
        self.no_sync = False
        self.symbol_may_be_librarys = True  # false while another repository may still define it
        self.may_compile = True  # false where an answer can't wait for the TypeScript compiler
        self.settings = Settings(root)
        self._index: Index | None = None
        self._compilers: Compilers | None = None
        self._snapshot: Snapshot | None = None
        self._checked = False
        self._memos: dict[Hashable, Any] = {}
        self._kept: dict[Hashable, Any] = {}

    def begin(self, listener: Listener, no_sync: bool = False) -> None:
        """Start a new question: the disk will be checked again before anything is read from the index."""
        self.listener = listener
        self.no_sync = no_sync
        self.symbol_may_be_librarys = True
        self._checked = False

    @property
    def index(self) -> Index:
        if self._index is None:
            from lodemap.indexing.index import Index

            self._index = Index(self.root, self.settings)
        return self._index

    def sync(self, force: bool = False, paths: Sequence[str] = ()) -> Synced:
        """Bring the index up to date now, and return its report."""

        def report(done: int, total: int) -> None:
            self.progress(INDEXING if total else WAITING, done, total)

        if force or (self._snapshot is None and not self.index.exists()):
            self.progress(INDEXING, 0, 0)
        synced = self.index.sync(report, self.executor, force, paths)
        self._renew()
        return synced

    @property
    def snapshot(self) -> Snapshot:
        """The project as it was when this question first looked."""
        if not self._checked:
            if self.no_sync and self.index.exists():
                self._renew()
            else:
                self.sync()
        assert self._snapshot is not None
        return self._snapshot

    @property
    def has_looked(self) -> bool:
        """Whether any question has needed the index."""
        return self._snapshot is not None

    def _renew(self) -> None:
        snapshot = self.index.snapshot()
        was_heavy = self._snapshot is not None and self._snapshot.weight > snapshot.weight
        if not self._compilers and (self.settings.get("typed") or os.path.exists(self.imported_path)):
            from lodemap.operations.compilers import Compilers

            self._compilers = Compilers(self)
        has_other_facts = self._compilers and self._compilers.renew(snapshot)
        if has_other_facts or snapshot is not self._snapshot:
            self._snapshot, self._memos = snapshot, {}
        if was_heavy:  # the index has let go of its facts, which are cycles that a command's process seldom collects
            gc.collect()
        self._checked = True

    @property
    def imported_path(self) -> str:
        """Where the facts of imported SCIP indexes are kept."""
        return os.path.join(self.index.lasting_folder, "scip.db")

    @property
    def compilers(self) -> Compilers | None:
        """None unless the project has had imported facts or typed answers."""
        _ = self.snapshot
        return self._compilers

    @property
    def compiled_version(self) -> str:
        """Changes when a compiler's facts do, which they can without any change to the project's files."""
        return self.compilers.version if self.compilers else ""

    @property
    def resolver(self) -> Resolver:
        from lodemap.resolve.resolver import Resolver

        return self.memo(Resolver, lambda: self.resolver_of(self.snapshot))

    def resolver_of(self, snapshot: Snapshot) -> Resolver:
        """A new one, for this question's snapshot or an emptied copy of it."""
        from lodemap.frameworks import loading
        from lodemap.resolve.resolver import Resolver

        return Resolver(snapshot, loading, self.compilers.active if self.compilers else ())

    @property
    def linker(self) -> Linker:
        from lodemap.resolve.links import Linker

        return self.memo(Linker, lambda: self.linker_of(self.resolver))

    def linker_of(self, resolver: Resolver) -> Linker:
        from lodemap.resolve.links import Linker

        return Linker(resolver)

    @property
    def hierarchy(self) -> Hierarchy:
        from lodemap.resolve.hierarchy import Hierarchy

        return self.memo(Hierarchy, lambda: Hierarchy(self.resolver))

    def memo(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """A value that is kept until the snapshot changes."""
        _ = self.snapshot
        return _once(self._memos, key, make)

    def keep(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """A value that is kept until the session rests or ends, when its `close` is called if it has one."""
        return _once(self._kept, key, make)

    def progress(self, label: str, done: int, total: int) -> None:
        """Report long work, which stops here if the question was cancelled. A total of 0 is not yet known."""
        self.check_cancelled()
        self.listener.progress(label, done, total)

    def check_cancelled(self) -> None:
        if self.listener.cancelled:
            raise Cancelled("The question was cancelled.")

    def notice(self, text: str) -> None:
        """Say something that is no part of the answer."""
        self.listener.notice(text)

    def finish(self) -> None:
        """Ends a question. In a process that goes on, each `memo` value that has a `lighten` may give up memory."""
        for value in () if self.listener.may_fork else list(self._memos.values()):
            if hasattr(value, "lighten"):
                value.lighten()

    def rest(self) -> None:
        """Between questions, gives up all that is kept for speed. The index stays open, and goes on being watched."""
        self._drop_everything()
        if self._index:
            self._index.drop_facts()
        gc.collect()

    def close(self) -> None:
        self._drop_everything()
        if self._index:
            self._index.close()
            self._index = None

    def _drop_everything(self) -> None:
        self._snapshot, self._memos, self._checked = None, {}, False
        if self._compilers:
            self._compilers.close()
            self._compilers = None
        while self._kept:
            _, value = self._kept.popitem()
            if hasattr(value, "close"):
                value.close()


def _once(values: dict[Hashable, Any], key: Hashable, make: Callable[[], Value]) -> Value:
    if key not in values:
        values[key] = make()
    value: Value = values[key]
    return value
