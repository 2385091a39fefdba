"""Stored answers, for operations."""

from __future__ import annotations

from collections.abc import Callable

from lodemap.operations.session import Session
from lodemap.orient.stored import Answer, Reader, stored


def recalled(
    session: Session, question: tuple[object, ...], make: Callable[[Reader], Answer], refresh: bool = False
) -> Answer:
    snapshot = session.snapshot
    return stored(session.index.folder, snapshot, (*question, session.compiled_version), make, refresh)
