"""A task's context as text."""

from collections.abc import Iterator

from lodemap.operations.recall.context import Context, Relevant
from lodemap.surfaces.text.cache import suggestion_lines
from lodemap.surfaces.text.memories import memory_lines


def context(answer: Context) -> Iterator[str]:
    for row in answer.results:
        yield from _relevant(row)
    if answer.tests:
        yield "Tests:"
    for test in answer.tests:
        yield f"  {test.path}:{test.line} {test.name}".rstrip() + (f" uses {test.uses}" if test.uses else " (by words)")
    for memory in answer.memories:
        yield from memory_lines(memory, None)
    if answer.answers:
        yield "Cached answers to similar questions:"
    for cached in answer.answers:
        yield from suggestion_lines(cached, len(cached.answer))
    yield from answer.notes


def _relevant(row: Relevant) -> Iterator[str]:
    lines = row.source.split("\n") if row.source else []
    last = row.source_line + len(lines) - 1
    heading = f"{row.path}:{row.line}-{row.end_line} {row.name}".rstrip()
    if row.signature and not row.source_line <= row.line <= last:
        heading += f": {row.signature}"
    yield heading + (f" -> calls {', '.join(row.calls)}" if row.calls else "")
    if lines and row.source_line > row.line:
        yield f"  ... from line {row.source_line}"
    yield from (f"  {line}".rstrip() for line in lines)
    if lines and last < row.end_line:
        yield "  ..."
