"""Gives a session the compilers that answer for its project. Loaded only for a project that has any."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from lodemap.indexing.snapshot import Snapshot
from lodemap.operations.session import Session

if TYPE_CHECKING:
    from lodemap.compiler.imported import Imported
    from lodemap.compiler.store import Store
    from lodemap.compiler.typescript.answers import Service, Typed


class Compilers:
    """Each stays the same object for as long as its answers do."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._store: Store | None = None
        self._service: Service | None = None
        self.imported: Imported | None = None
        self.typed: Typed | None = None
        self.problem = ""  # why the TypeScript compiler does not answer, although it should

    @property
    def active(self) -> list[Typed | Imported]:
        """In order of authority: a running compiler has seen every edit."""
        return [compiler for compiler in (self.typed, self.imported) if compiler]

    @property
    def version(self) -> str:
        return " ".join(compiler.version for compiler in self.active)

    def renew(self, snapshot: Snapshot) -> bool:
        """Whether any of them is another than it was."""
        before = self.active
        self.typed, self.imported = self._typed(snapshot), self._imported(snapshot)
        return self.active != before

    def _imported(self, snapshot: Snapshot) -> Imported | None:
        if not os.path.exists(self._session.imported_path):
            return None
        from lodemap.compiler.imported import Imported, imported_store

        store = self._store = self._store or imported_store(self._session.imported_path)
        store.close()  # another process may have replaced the file
        new, old = Imported(store, snapshot), self.imported
        return old if old and (old.snapshot, old.mark) == (snapshot, new.mark) else new

    def _typed(self, snapshot: Snapshot) -> Typed | None:
        session, self.problem = self._session, ""
        if not (session.may_compile and session.settings.get("typed")):
            if self._service:
                self._service.close()
            return None
        from lodemap.compiler.typescript.answers import LANGUAGES, Service, Typed, fallback_notice
        from lodemap.compiler.typescript.installation import Unavailable, find_installation

        if not any(language in LANGUAGES for language in snapshot.languages.values()):
            return None
        try:
            installation = find_installation(session.root, session.settings)
        except Unavailable as error:
            self.problem = str(error)
            session.notice(fallback_notice(error))
            return None
        service = self._service = self._service or Service(
            session.index.folder, session.check_cancelled, session.notice
        )
        service.timeout = session.settings.get("typescript.timeout")
        if service.failure and service.failure[0] == snapshot.generation:
            self.problem = str(service.failure[1])
        old, state = self.typed, (snapshot, installation, service.marks())
        typed = old if old and (old.snapshot, old.installation, old.marks) == state else Typed(service, *state)
        if session.index.watcher and not service.has_process and not self.problem:
            typed.warm_up()
        return typed

    def close(self) -> None:
        for each in (self._store, self._service):
            if each:
                each.close()
