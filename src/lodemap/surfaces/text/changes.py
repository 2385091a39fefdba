"""Text for `changes`."""

from collections.abc import Iterator

from lodemap.operations.follow.changed import Changed
from lodemap.operations.follow.changes import Changes
from lodemap.surfaces.text import counted, left_out
from lodemap.surfaces.text.change_words import short_way, what_changed
from lodemap.surfaces.text.changes_markdown import markdown
from lodemap.surfaces.text.check import broken_lines
from lodemap.surfaces.text.impact import dependent_lines
from lodemap.surfaces.text.mentions import PLACES_SHOWN, completeness
from lodemap.surfaces.text.symbols import by_file

_MOST_EXPLAINED = 5


def changes(answer: Changes) -> Iterator[str]:
    if answer.only_tests:
        yield from answer.tests
        return
    if answer.as_markdown:
        yield from markdown(answer)
        return
    if answer.broken_total:
        yield counted(answer.broken_total, "broken site")
        yield from broken_lines(answer.broken)
        yield from left_out(len(answer.broken), answer.broken_total)
    if answer.total:
        yield from _changed(answer)
        yield from _endpoints(answer)
        yield counted(answer.dependents_total, "dependent")
        yield from dependent_lines(answer.dependents)
        yield from left_out(len(answer.dependents), answer.dependents_total)
        yield from _tests(answer)
    if answer.companions:
        yield "Usually changed too, but not here"
        for path, other, together, commits in answer.companions:
            yield f"  {path}: in {together} of the last {commits} commits of {other}"
    yield from answer.notes
    yield from completeness(answer.mentions, answer.coverage, PLACES_SHOWN)


def _changed(answer: Changes) -> Iterator[str]:
    """Each file once, in the order of its most important change."""
    places = {path: place for place, path in enumerate(dict.fromkeys(row.path for row in answer.results))}
    rows = sorted(answer.results, key=lambda row: (places[row.path], row.line))
    yield counted(answer.total, "change")
    yield from by_file(rows, lambda run: ("", (line for row in run for line in _lines(row, answer))))
    yield from left_out(len(rows), answer.total)


def _lines(row: Changed, answer: Changes) -> Iterator[str]:
    remarks = ["public API"] * row.is_public_api + ["no test reaches it"] * bool(row.is_untested and answer.tests_total)
    labels = f" [{'; '.join(remarks)}]" * bool(remarks)
    yield f"  {row.line} {row.change} {what_changed(row)}{f', was {row.was}' * bool(row.was)}{labels}"
    yield from (f"    {label}: {signature}" for label, signature in zip(("was", "now"), row.signatures, strict=False))


def _endpoints(answer: Changes) -> Iterator[str]:
    if answer.endpoints_total:
        yield counted(answer.endpoints_total, "route or RPC", "routes and RPCs")
        for row in answer.endpoints:
            yield f"  {row.name}: {short_way(row.way)}" if row.way else f"  {row.name} [{row.change}]"
        yield from left_out(len(answer.endpoints), answer.endpoints_total)


def _tests(answer: Changes) -> Iterator[str]:
    if not answer.tests_total:
        yield "No test is known to reach these changes."
        return
    yield f"{counted(answer.tests_total, 'test file')} to run"
    for place, path in enumerate(answer.tests):
        way = [name for name in answer.ways[path] if name != path]
        yield f"  {path}" + f": {short_way(way)}" * (place < _MOST_EXPLAINED and bool(way))
    yield from (f"  $ {command}" for command in answer.commands)
    yield from left_out(len(answer.tests), answer.tests_total)
