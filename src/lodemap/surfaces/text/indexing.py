"""Text for `index` and `index-file`."""

from collections.abc import Iterator

from lodemap.operations.find.files import File
from lodemap.operations.index.indexing import Indexed
from lodemap.operations.results import Page
from lodemap.surfaces.text import counted


def index(answer: Indexed) -> Iterator[str]:
    work = [f"{count:,} {what}" for what in ("changed", "removed", "parsed") if (count := getattr(answer, what))]
    yield f"{counted(answer.files, 'file')} indexed ({', '.join(work) or 'nothing changed'}) in {answer.seconds:.2f} s"
    if answer.skipped:
        yield f"{answer.skipped:,} skipped; `files --skipped` says why"
    yield from answer.notes


def index_file(answer: Page[File]) -> Iterator[str]:
    for file in answer.results:
        state = {"other": "not source", "partial": "indexed in part"}.get(file.state, file.state)
        yield f"{file.path}: {state}{f' ({file.reason or file.language})' if file.reason or file.language else ''}"
