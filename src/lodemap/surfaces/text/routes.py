"""HTTP routes as text."""

from collections.abc import Iterator
from itertools import groupby

from lodemap.operations.orient.routes import HttpRoute
from lodemap.operations.results import Page
from lodemap.surfaces.text import closing, counted


def routes(answer: Page[HttpRoute]) -> Iterator[str]:
    if answer.total:
        yield counted(answer.total, "route")
    for (path, framework), rows in groupby(answer.results, lambda row: (row.path, row.framework)):
        yield f"{path} ({framework})"
        for row in rows:
            elsewhere = row.handler_path and row.handler_path != path
            place = f" {row.handler_path}:{row.handler_line}" if elsewhere else ""
            yield f"  {row.line}: {row.method} {row.url} -> {row.handler or '(inline)'}{place}"
    yield from closing(answer)
