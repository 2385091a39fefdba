"""Text for `watch`."""

from collections.abc import Iterator

from lodemap.operations.index.watch import Watched
from lodemap.surfaces.text import counted


def watch(answer: Watched) -> Iterator[str]:
    yield f"Stopped after {counted(answer.updates, 'update')}."
