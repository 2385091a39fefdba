"""The Python API: one method for each operation."""

from __future__ import annotations

import inspect
import logging
import os
import threading
from collections.abc import Callable
from concurrent.futures import Executor
from functools import cache, wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from lodemap.operations.registry import OPERATIONS, Operation
from lodemap.operations.session import Listener, Session
from lodemap.operations.workspace import LOOSE_FILES, Workspace, gather

Answer = TypeVar("Answer")
Arguments = ParamSpec("Arguments")

if TYPE_CHECKING:
    import lodemap.operations.connect.calls
    import lodemap.operations.connect.scip
    import lodemap.operations.connect.transfer
    import lodemap.operations.find.definitions
    import lodemap.operations.find.explore
    import lodemap.operations.find.files
    import lodemap.operations.find.grep
    import lodemap.operations.find.match
    import lodemap.operations.find.search
    import lodemap.operations.follow.changes
    import lodemap.operations.follow.cycles
    import lodemap.operations.follow.hierarchy
    import lodemap.operations.follow.impact
    import lodemap.operations.follow.links
    import lodemap.operations.follow.trace
    import lodemap.operations.index.config
    import lodemap.operations.index.indexing
    import lodemap.operations.index.projects
    import lodemap.operations.index.status
    import lodemap.operations.index.watch
    import lodemap.operations.orient.architecture
    import lodemap.operations.orient.codemap
    import lodemap.operations.orient.query
    import lodemap.operations.orient.routes
    import lodemap.operations.orient.tour
    import lodemap.operations.orient.unused
    import lodemap.operations.orient.view
    import lodemap.operations.recall.cache
    import lodemap.operations.recall.context
    import lodemap.operations.recall.memories
    import lodemap.operations.recall.migrate

    def _typed(
        function: Callable[Concatenate[Session, Arguments], Answer],
    ) -> Callable[Concatenate[Project, Arguments], Answer]: ...


class _Caller(Listener):
    def __init__(self, progress: Callable[[str, int, int], object] | None) -> None:
        self._progress = progress

    def progress(self, label: str, done: int, total: int) -> None:
        if self._progress:
            self._progress(label, done, total)

    def notice(self, text: str) -> None:
        logging.getLogger("lodemap").warning("%s", text)


class Project:
    """An open project. It stays warm between questions, and threads may share it."""

    def __init__(
        self, workspace: Workspace, repo: str | None, no_sync: bool, listener: Listener, lock: threading.RLock
    ) -> None:
        self._workspace = workspace
        self._repo = repo
        self._no_sync = no_sync
        self._listener = listener
        self._lock = lock
        self.root = workspace.session(repo).root

    def repositories(self) -> dict[str, Project]:
        """The repositories of a workspace, by folder. One project gives itself, as "."."""
        names = [] if self._repo else self._workspace.repositories()
        members = {name: Project(self._workspace, name, self._no_sync, self._listener, self._lock) for name in names}
        return members or {self._repo or LOOSE_FILES: self}

    def each(self, question: Callable[[Project], Answer]) -> dict[str, Answer]:
        """Ask every repository, and return the answers of those that have one."""
        members = self.repositories()
        return gather(list(members), lambda name: question(members[name])).answers

    def close(self) -> None:
        with self._lock:
            self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _ask(self, operation: Operation, arguments: dict[str, Any]) -> Any:
        with self._lock:
            return self._workspace.ask(
                operation, arguments, self._listener, repo=self._repo, no_sync=self._no_sync, only_one=True
            )

    # For type checkers and editors. At run time each is a `_Method`.
    if TYPE_CHECKING:
        index = _typed(lodemap.operations.index.indexing.index)
        index_file = _typed(lodemap.operations.index.indexing.index_file)
        status = _typed(lodemap.operations.index.status.status)
        watch = _typed(lodemap.operations.index.watch.watch)
        projects = _typed(lodemap.operations.index.projects.projects)
        config = _typed(lodemap.operations.index.config.config)
        explore = _typed(lodemap.operations.find.explore.explore)
        search = _typed(lodemap.operations.find.search.search)
        grep = _typed(lodemap.operations.find.grep.grep)
        definition = _typed(lodemap.operations.find.definitions.definition)
        source = _typed(lodemap.operations.find.definitions.source)
        outline = _typed(lodemap.operations.find.definitions.outline)
        files = _typed(lodemap.operations.find.files.files)
        match = _typed(lodemap.operations.find.match.match)
        callers = _typed(lodemap.operations.follow.links.callers)
        callees = _typed(lodemap.operations.follow.links.callees)
        refs = _typed(lodemap.operations.follow.links.refs)
        implementers = _typed(lodemap.operations.follow.hierarchy.implementers)
        supertypes = _typed(lodemap.operations.follow.hierarchy.supertypes)
        impact = _typed(lodemap.operations.follow.impact.impact)
        trace = _typed(lodemap.operations.follow.trace.trace)
        cycles = _typed(lodemap.operations.follow.cycles.cycles)
        changes = _typed(lodemap.operations.follow.changes.changes)
        map = _typed(lodemap.operations.orient.codemap.map)
        tour = _typed(lodemap.operations.orient.tour.tour)
        architecture = _typed(lodemap.operations.orient.architecture.architecture)
        routes = _typed(lodemap.operations.orient.routes.routes)
        unused = _typed(lodemap.operations.orient.unused.unused)
        query = _typed(lodemap.operations.orient.query.query)
        view = _typed(lodemap.operations.orient.view.view)
        context = _typed(lodemap.operations.recall.context.context)
        remember = _typed(lodemap.operations.recall.memories.remember)
        recall = _typed(lodemap.operations.recall.memories.recall)
        forget = _typed(lodemap.operations.recall.memories.forget)
        cache_put = _typed(lodemap.operations.recall.cache.cache_put)
        cache_get = _typed(lodemap.operations.recall.cache.cache_get)
        migrate = _typed(lodemap.operations.recall.migrate.migrate)
        export_calls = _typed(lodemap.operations.connect.calls.export_calls)
        export_memories = _typed(lodemap.operations.connect.transfer.export_memories)
        export_scip = _typed(lodemap.operations.connect.scip.export_scip)
        import_memories = _typed(lodemap.operations.connect.transfer.import_memories)
        import_scip = _typed(lodemap.operations.connect.scip.import_scip)


class _Method:
    """Becomes an operation's method when it is first looked up."""

    def __init__(self, operation: Operation) -> None:
        self._operation = operation

    def __get__(self, project: Project | None, owner: type) -> Any:
        return _method(self._operation).__get__(project, owner)


@cache
def _method(operation: Operation) -> Any:
    function = operation.load()
    signature = inspect.signature(function)

    @wraps(function)
    def method(project: Project, /, *values: Any, **options: Any) -> Any:
        _, *given = signature.bind(project, *values, **options).arguments.items()
        return project._ask(operation, dict(given))

    return method


for _operation in OPERATIONS:
    setattr(Project, _operation.method, _Method(_operation))


def open_project(
    path: str | os.PathLike[str] | None,
    repo: str | None,
    executor: Executor | None,
    no_sync: bool,
    progress: Callable[[str, int, int], object] | None,
) -> Project:
    workspace = Workspace(None if path is None else os.fspath(path), executor)
    repo = workspace.named(repo, workspace.repositories()) if repo else None
    return Project(workspace, repo, no_sync, _Caller(progress), threading.RLock())
