"""Text for `explore`. The operation counts on each row being no longer than it is here."""

from collections.abc import Iterable, Iterator, Sized

from lodemap.operations.find.explore import LONGEST_MEMORY, Exploration, Explored
from lodemap.surfaces.text.links import site_lines, target_lines
from lodemap.surfaces.text.memories import memory_lines
from lodemap.surfaces.text.mentions import mention_line
from lodemap.surfaces.text.symbols import heading, numbered
from lodemap.syntax.facts import FUNCTION_KINDS, TYPE_KINDS


def explore(answer: Explored) -> Iterator[str]:
    for exploration in answer.results:
        yield from _section(exploration)
    if more := answer.total - len(answer.results):
        names = answer.others + ["… (see `def`)"] * (more > len(answer.others))
        yield f"{more:,} more of that name: {', '.join(names)}"
    yield from answer.notes


def _section(found: Exploration) -> Iterator[str]:
    symbol = found.symbol

    def part(name: str, title: str, rows: Sized, lines: Iterable[str]) -> Iterator[str]:
        if total := found.totals.get(name):
            count = f"{total:,}" if len(rows) == total else f"{len(rows)} of {total:,}"
            yield f"{title} ({count}){':' * bool(rows)}"
            yield from lines

    yield heading(symbol)
    if symbol.doc and symbol.doc[:30] not in " ".join(" ".join(found.source).split()):
        yield symbol.doc
    memories = (line for memory in found.memories for line in memory_lines(memory, LONGEST_MEMORY))
    yield from part("memories", "Memories", found.memories, memories)
    yield from part("routes", "Routes", found.routes, (f"  {route}" for route in found.routes))
    yield from part("source", "Source lines", found.source, numbered(found.source_line, found.source))
    members = (f"  {member.line} {member.signature or f'{member.kind} {member.name}'}" for member in found.members)
    yield from part("members", "Members", found.members, members)
    titles = ("Supertypes", "Subtypes") if symbol.kind in TYPE_KINDS else ("Overrides", "Overridden by")
    for name, title, rows in zip(("supertypes", "subtypes"), titles, (found.supertypes, found.subtypes), strict=True):
        yield from part(name, title, rows, (f"  {row.name} {row.path}:{row.line}" for row in rows))
    title = "Callers" if symbol.kind in FUNCTION_KINDS else "Uses"
    yield from part("callers", title, found.callers, site_lines(found.callers))
    yield from part("callees", "Callees", found.callees, target_lines(found.callees))
    yield from part("mentions", "Mentions that may be uses", found.mentions, map(mention_line, found.mentions))
    yield f"Reach: {found.reach}"
