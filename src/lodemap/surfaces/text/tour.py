"""Tours as text."""

from collections.abc import Iterator

from lodemap.orient.answers import Tour
from lodemap.surfaces.text import left_out


def tour(answer: Tour) -> Iterator[str]:
    for number, stop in enumerate(answer.results, 1):
        yield f"{number}. {stop.name} {stop.path}:{stop.line} - {stop.why}"
        yield from (f"   {text}" for text in (stop.signature, stop.doc) if text)
    yield from left_out(len(answer.results), answer.total)
    yield from answer.notes
    if not answer.total:
        yield "Topics (a folder or any words will do too):" if answer.topics else "This project has no topics yet."
        yield from (f"  {name}: {about}" for name, about in answer.topics)
