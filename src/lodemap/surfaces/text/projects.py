"""Text for `projects`."""

from collections.abc import Iterator

from lodemap.operations.index.projects import Project
from lodemap.operations.results import Page
from lodemap.surfaces.text import closing


def projects(answer: Page[Project]) -> Iterator[str]:
    for project in answer.results:
        yield f"{megabytes(project.bytes):>10}  {project.path}{f'  ({project.state})' * (project.state != 'present')}"
    if not answer.total:
        yield "No project has an index."
    yield from closing(answer)


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"
