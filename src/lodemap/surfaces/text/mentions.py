"""Text for `mentions`, and the lines with which other answers say how complete they are."""

from collections.abc import Iterator

from lodemap.operations.follow.mentions import Coverage, Mention, Mentioned
from lodemap.resolve.excerpts import some
from lodemap.resolve.roles import Role
from lodemap.surfaces.text import closing, counted
from lodemap.surfaces.text.symbols import around, bracketed, by_file

PLACES_SHOWN = 4
_SAMPLE = 2  # of more than that: whoever needs them all has to ask anyway
_NAMES_SHOWN = 4
_USES = {Role.NEW: "construction", Role.TYPE: "type use", Role.INHERIT: "subtype"}


def mentions(answer: Mentioned) -> Iterator[str]:
    if answer.coverage is None:
        yield "A route, or a file that is no template, has no one name to look for. Use `grep`."
        return
    yield _summary(answer.coverage) + ":" * bool(answer.results)
    yield from by_file(answer.results, _in_file)
    yield from closing(answer)
    yield from unsearched(answer.coverage)


def completeness(rows: list[Mention], coverage: Coverage | None, sample: int = _SAMPLE) -> Iterator[str]:
    """Says that nothing else names the symbol, or else counts what does and shows the likeliest places."""
    if coverage is None:
        return
    shown = rows[: PLACES_SHOWN if coverage.total <= PLACES_SHOWN else sample]
    if coverage.total > len(shown):
        yield f"{_summary(coverage)}. `mentions` lists all{'; the likeliest:' if shown else '.'}"
    else:
        yield _summary(coverage) + ":" * bool(shown)
    yield from (mention_line(row, with_kind=len(coverage.kinds) > 1) for row in shown)
    yield from unsearched(coverage)


def mention_line(row: Mention, with_kind: bool = True) -> str:
    return f"  {row.path}:{row.line}: {around(row.name, row.text)}" + f" [{row.why}]" * with_kind


def _summary(coverage: Coverage) -> str:
    names = some([f"`{name}`" for name in coverage.names], _NAMES_SHOWN)
    where = " within the filters" * coverage.filtered
    others = " and ".join(counted(count, _USES.get(role, role)) for role, count in coverage.other_uses.items())
    others += " (see `refs`)" * bool(coverage.other_uses.keys() - {"import"})
    if not coverage.total:
        searched = " that was searched" * bool(coverage.unsearched)
        return f"Nothing else{searched} refers to {names}{where}{f', apart from {others}' * bool(coverage.other_uses)}."
    kinds = ", ".join(
        f"{kind} {count:,}" if len(coverage.kinds) > 1 else kind for kind, count in coverage.kinds.items()
    )
    lines = counted(coverage.total, "more line")
    return f"{f'Besides {others}, ' * bool(coverage.other_uses)}{lines}{where} may refer to {names} ({kinds})"


def unsearched(coverage: Coverage) -> Iterator[str]:
    if parts := coverage.unsearched + [f"{', '.join(coverage.derived)} files"] * bool(coverage.derived):
        yield f"Not searched: {'; '.join(parts)}."


def _in_file(rows: list[Mention]) -> tuple[str, list[str]]:
    shared, labels = bracketed([row.why for row in rows])
    return shared, [f"  {row.line}: {row.text}{label}" for row, label in zip(rows, labels, strict=True)]
