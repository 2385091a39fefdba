"""Text for `grep`."""

from collections.abc import Iterator

from lodemap.operations.find.hits import Hit
from lodemap.operations.results import Page
from lodemap.surfaces.text import closing
from lodemap.surfaces.text.symbols import by_file


def grep(answer: Page[Hit]) -> Iterator[str]:
    yield from by_file(answer.results, lambda hits: ("", _hits_in_file(hits)))
    yield from closing(answer)


def _hits_in_file(hits: list[Hit]) -> Iterator[str]:
    within, shown = "", {hit.line for hit in hits}
    for hit, following in zip(hits, [*(hit.line for hit in hits[1:]), None], strict=True):
        if hit.within and hit.within != within:
            yield f"  {hit.within}"
        within = hit.within
        # Beside other lines a hit keeps its indentation, which tells what holds it.
        around = dict(hit.around)
        lines = {hit.line: f"{f' @{hit.capture}' * bool(hit.capture)}: {around.get(hit.line, hit.text)}"}
        lines |= {n: f"- {text}" for n, text in around.items() if n not in shown and (not following or n < following)}
        shown.update(lines)
        yield from (f"{'    ' if within else '  '}{number}{lines[number]}".rstrip() for number in sorted(lines))
