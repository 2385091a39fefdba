"""Text for `cycles`."""

from collections.abc import Iterator

from lodemap.operations.follow.cycles import Cycle
from lodemap.operations.results import Page
from lodemap.resolve.excerpts import some
from lodemap.surfaces.text import closing

_FILES_NAMED = 5


def cycles(answer: Page[Cycle]) -> Iterator[str]:
    for cycle in answer.results:
        yield f"{len(cycle.files):,} files import each other:"
        yield from (f"  {hop.path}:{hop.line} -> {hop.imports}" for hop in cycle.hops)
        if others := [path for path in cycle.files if all(path != hop.path for hop in cycle.hops)]:
            yield f"  with {some(others, _FILES_NAMED)}"
    yield from closing(answer)
