"""Text for `files`."""

from collections.abc import Iterator

from lodemap.operations.find.files import File
from lodemap.operations.results import Page
from lodemap.surfaces.text import closing


def files(answer: Page[File]) -> Iterator[str]:
    for file in answer.results:
        if file.state == "indexed":
            yield file.path
        elif file.state == "other":
            yield f"{file.path}  ({file.reason or 'not source'})"
        else:
            yield f"{file.path}  ({file.state}: {file.reason})"
    if not answer.total and not answer.notes:
        yield "No files."
    yield from closing(answer)
