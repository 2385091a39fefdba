"""What `migrate` took in."""

from collections.abc import Iterator

from lodemap.operations.recall.migrate import Taken
from lodemap.surfaces.text import counted


def migrate(answer: Taken) -> Iterator[str]:
    known = f"; {answer.already_here:,} already here" if answer.already_here else ""
    yield f"Added {counted(len(answer.added), 'memory', 'memories')} from {answer.source}{known}"
    yield from answer.notes
