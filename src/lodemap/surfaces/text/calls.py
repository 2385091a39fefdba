"""Text for `export calls`."""

from collections.abc import Iterator

from lodemap.operations.connect.calls import Call, Calls


def export_calls(answer: Calls) -> Iterator[str]:
    yield "\t".join(Call._fields)
    yield from answer.tables()
