"""Memories as text."""

from collections.abc import Iterator

from lodemap.operations.recall.memories import Remembered
from lodemap.operations.results import Page
from lodemap.surfaces.text import closing

_LONGEST_IN_A_LIST = 600
_FLAGS = {"changed": " (its code has changed since)", "gone": " (which no longer exists)"}


def memory_lines(memory: Remembered, longest: int | None = _LONGEST_IN_A_LIST) -> Iterator[str]:
    """One memory, as every answer shows it."""
    about = f" about {memory.about}" if memory.about else ""
    yield f"{memory.kind} {memory.id} {memory.created[:10]}".rstrip() + about + _FLAGS.get(memory.code, "")
    yield from (f"  {line}".rstrip() for line in memory.text[:longest].splitlines())
    if longest is not None and len(memory.text) > longest:
        yield f"  ... `recall {memory.id}` shows the rest"


def remember(memory: Remembered) -> Iterator[str]:
    yield f"Remembered {memory.kind} {memory.id}" + (f" about {memory.about}" if memory.about else "")


def recall(answer: Page[Remembered]) -> Iterator[str]:
    for memory in answer.results:
        yield from memory_lines(memory, None if answer.total == 1 else _LONGEST_IN_A_LIST)
    yield from closing(answer)


def forget(answer: Page[str]) -> Iterator[str]:
    yield from (f"Forgot {id}" for id in answer.results)
