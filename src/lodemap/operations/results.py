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


def page(rows: Sequence[Row], limit: int, notes: Iterable[str] = ()) -> Page[Row]:
    return Page(list(rows[:limit]), len(rows), list(notes))


def plain(value: Any) -> Any:
    """An answer as the lists, dictionaries and scalars of JSON."""
    if value is None or isinstance(value, str | int | float):
        return value
    if hasattr(value, "_fields"):
        return {field.rstrip("_"): plain(item) for field, item in zip(value._fields, value, strict=True)}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value]
