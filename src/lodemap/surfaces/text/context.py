"""A task's context as text."""

from collections.abc import Iterator

from lodemap.operations.recall.packing import Context, Relevant
from lodemap.surfaces.text.cache import suggestion_lines
from lodemap.surfaces.text.memories import memory_lines


def context(answer: Context) -> Iterator[str]:
    for row in answer.results:
        yield from _relevant(row)
    if answer.routes:
        yield "Routes:"
    for route in answer.routes:
        yield f"  {route.path}:{route.line} {route.method} {route.url}"
    if answer.carriers:
        yield f"Also have fields of {answer.carriers[0].model}:"
    for carrier in answer.carriers:
        yield f"  {carrier.path}:{carrier.line} {carrier.name}".rstrip() + f" ({carrier.fields})"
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
    if not row.name.endswith(row.signature) and not row.source_line <= row.line <= last:
        heading += f": {row.signature}"
    yield heading + f" ({row.why})" * bool(row.why) + f" -> calls {', '.join(row.calls)}" * bool(row.calls)
    yield from (f"  {number} {line}" for number, line in enumerate(lines, row.source_line) if line)
    if lines and last < row.end_line:
        yield "  ..."
    if row.also_calls:
        places = (
            f"{call.name} ({'line ' if call.path == row.path else call.path + ':'}{call.line})"
            for call in row.also_calls
        )
        yield f"  {'also ' * bool(row.calls)}calls {', '.join(places)}"
