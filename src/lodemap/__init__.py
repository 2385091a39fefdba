"""A local map of a codebase. Start with `lodemap.open(path)`."""

from __future__ import annotations

from lodemap.errors import LodemapError, UsageError

TYPE_CHECKING = False  # importing `typing` for this would slow every hook
if TYPE_CHECKING:
    from collections.abc import Callable
    from concurrent.futures import Executor
    from os import PathLike

    from lodemap.api import Project

__all__ = ["LodemapError", "UsageError", "open", "version"]


def open(
    path: str | PathLike[str] | None = None,
    *,
    repo: str | None = None,
    executor: Executor | None = None,
    no_sync: bool = False,
    progress: Callable[[str, int, int], object] | None = None,
) -> Project:
    """Open a project, to ask it questions. Nothing is indexed until one needs it.

    Args:
        path: The project's folder. By default the enclosing repository, else the current folder.
        repo: In a folder of several repositories, the one to ask.
        executor: Where files are parsed. By default, in local processes when there are many.
        no_sync: Answer from the index as it is, without looking for changes.
        progress: Called during long work with a label, the steps done and their total.
    """
    from lodemap.api import open_project

    return open_project(path, repo, executor, no_sync, progress)


def version() -> str:
    from importlib import metadata

    return metadata.version("lodemap")
