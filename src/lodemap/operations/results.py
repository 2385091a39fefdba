"""The shapes that answers share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Final, Generic, NamedTuple, TypeVar

DEFAULT_LIMIT: Final = 30

Row = TypeVar("Row")


class Page(NamedTuple, Generic[Row]):
    """A list answer. `total` counts the results before the limit."""

    results: list[Row]
    total: int
    notes: list[str]


class Labelled:
    """The answers of a workspace's repositories, by name. The notes say why the others have none."""

    __slots__ = ("answers", "notes")

    def __init__(self, answers: dict[str, Any], notes: list[str]) -> None:
        self.answers = answers
        self.notes = notes

    @property
    def failed(self) -> bool:
        return any(getattr(answer, "failed", False) for answer in self.answers.values())


def page(rows: Sequence[Row], limit: int, notes: Iterable[str] = ()) -> Page[Row]:
    return Page(list(rows[:limit]), len(rows), list(notes))


def plain(value: Any) -> Any:
    """An answer as the lists, dictionaries and scalars of JSON."""
    if value is None or isinstance(value, str | int | float):
        return value
    if hasattr(value, "_fields"):
        return {field.rstrip("_"): plain(item) for field, item in zip(value._fields, value, strict=True)}
    if isinstance(value, Labelled):
        return _merged(value)
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value]


def _merged(labelled: Labelled) -> dict[str, Any]:
    """One list answer whose rows name their repository. An answer that is not a list becomes one row."""
    merged: dict[str, Any] = {"results": [], "total": 0, "notes": list(labelled.notes)}
    for repo, answer in plain(labelled.answers).items():
        if "results" not in answer:
            answer = {"results": [answer]}
        merged["total"] += answer.pop("total", len(answer["results"]))
        merged["notes"] += [f"{repo}: {note}" for note in answer.pop("notes", ())]
        for field, value in answer.items():
            rows = value if isinstance(value, list) else [value]
            merged.setdefault(field, []).extend(
                {"repo": repo, **(row if isinstance(row, dict) else {"value": row})} for row in rows
            )
    return merged
