"""Adds to any answer the cell of each place that it shows in a notebook."""

from collections.abc import Iterator
from typing import Any

from lodemap.files.text import NOTEBOOK_ENDING
from lodemap.operations.session import Session


def with_cells(session: Session, answer: Any) -> Any:
    if not (hasattr(answer, "_fields") and "notes" in answer._fields):
        return answer
    lines: dict[str, set[int]] = {}
    for path, line in _notebook_places(answer):
        lines.setdefault(path, set()).add(line)
    notes = [note for path in lines if (note := _note(path, session.snapshot.exact_source(path), lines[path]))]
    return answer._replace(notes=[*answer.notes, *notes]) if notes else answer


def _notebook_places(value: tuple[Any, ...] | list[Any]) -> Iterator[tuple[str, int]]:
    path, line = getattr(value, "path", None), getattr(value, "line", None)
    if isinstance(path, str) and path.endswith(NOTEBOOK_ENDING) and isinstance(line, int):
        yield path, line
    for item in value:
        if isinstance(item, (tuple, list)):
            yield from _notebook_places(item)


def _note(path: str, script: bytes | None, lines: set[int]) -> str:
    from lodemap.files.notebooks import cells_by_line

    cells = cells_by_line(script or b"")
    by_cell: dict[int, list[str]] = {}
    for line in sorted(lines.intersection(cells)):
        by_cell.setdefault(cells[line], []).append(str(line))
    told = (f"cell {cell} has line{'s' * (len(held) > 1)} {', '.join(held)}" for cell, held in by_cell.items())
    return f"In {path}, {'; '.join(told)}." if by_cell else ""
