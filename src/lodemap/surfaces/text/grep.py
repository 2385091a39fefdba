"""Text for `grep`."""

from collections.abc import Iterator

from lodemap.operations.find.hits import Hit
from lodemap.operations.results import Page
from lodemap.surfaces.text import closing
from lodemap.surfaces.text.symbols import by_file


def grep(answer: Page[Hit]) -> Iterator[str]:
    for path, hits in by_file(answer.results):
        yield path
        within = ""
        for hit in hits:
            if hit.within and hit.within != within:
                yield f"  {hit.within}"
            within = hit.within
            yield f"{'    ' if within else '  '}{hit.line}{f' @{hit.capture}' * bool(hit.capture)}: {hit.text}"
    yield from closing(answer)
