"""Text for `query`."""

from collections.abc import Iterator

from lodemap.operations.orient.query import Table
from lodemap.surfaces.text import closing

_ESCAPES = str.maketrans({"\t": "\\t", "\n": "\\n", "\r": "\\r"})


def query(answer: Table) -> Iterator[str]:
    for row in (answer.columns, *(row.values() for row in answer.results)):
        yield "\t".join("" if value is None else str(value).translate(_ESCAPES) for value in row)
    if not answer.total:
        yield "No rows."
    yield from closing(answer)
