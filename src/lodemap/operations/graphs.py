"""Gives operations a pass over many files, and the project's graph."""

from __future__ import annotations

from lodemap.graph.passes import Passes
from lodemap.indexing.snapshot import Snapshot
from lodemap.operations.session import Session
from lodemap.resolve.links import Linker
from lodemap.resolve.resolver import Resolver


def passes_of(session: Session) -> Passes:
    snapshot = session.snapshot

    def linker(sources: Snapshot) -> Linker:
        return session.linker if sources is snapshot else Linker(Resolver(sources))

    def workers() -> int:
        from lodemap.indexing.pool import worker_count

        return worker_count(session.settings.get("workers")) if getattr(session.listener, "may_fork", True) else 1

    return Passes(snapshot, linker, workers, session.progress)
