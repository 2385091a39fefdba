"""`changes` as Markdown for a pull request. All that comes from the project stands in code spans and blocks."""

import re
from collections.abc import Iterable, Iterator

from lodemap.operations.follow.changed import Changed
from lodemap.operations.follow.changes import Changes
from lodemap.surfaces.text import counted
from lodemap.surfaces.text.change_words import short_way, what_changed
from lodemap.surfaces.text.check import broken_lines
from lodemap.surfaces.text.impact import dependent_lines
from lodemap.surfaces.text.mentions import PLACES_SHOWN, completeness


def markdown(answer: Changes) -> Iterator[str]:
    totals = [
        (answer.broken_total, "broken site"),
        (answer.dependents_total, "dependent"),
        (answer.tests_total, "test file"),
    ]
    yield f"## {counted(answer.total, 'change')}"
    yield from ("", ", ".join(counted(*each) for each in totals) + ".")
    yield from _section("Broken", _block(broken_lines(answer.broken)), len(answer.broken), answer.broken_total)
    endpoints = (
        f"- {_code(row.name)} {row.change}" + (f", through {_code(short_way(row.way))}" if row.way else "")
        for row in answer.endpoints
    )
    yield from _section("Routes and RPCs", endpoints, len(answer.endpoints), answer.endpoints_total)
    api, others = ([row for row in answer.results if row.is_public_api == wanted] for wanted in (True, False))
    yield from _section("Public API", (line for row in api for line in _changed(row)))
    yield from _section(
        "Changes", (line for row in others for line in _changed(row)), len(answer.results), answer.total
    )
    untested = (f"- {_code(row.name)} in {_code(row.path)}" for row in answer.results if row.is_untested)
    yield from _section("No test is known to reach", untested)
    companions = (
        f"- {_code(row.path)}: in {row.together} of the last {row.commits} commits of {_code(row.changes_with)}"
        for row in answer.companions
    )
    yield from _section("Usually changed too", companions)
    tests = _block(answer.commands, "sh") if answer.commands else (f"- {_code(path)}" for path in answer.tests)
    yield from _section("Tests to run", tests, len(answer.tests), answer.tests_total)
    users = _block(dependent_lines(answer.dependents))
    yield from _section("Dependents", users, len(answer.dependents), answer.dependents_total)
    yield from _section("Notes", _block([*answer.notes, *completeness(answer.mentions, answer.coverage, PLACES_SHOWN)]))


def _changed(row: Changed) -> Iterator[str]:
    what = f"{row.kind} {_code(row.name)} in" if row.name else what_changed(row).replace("code", "code in")
    place = f"{row.path}:{row.line}" if row.name else row.path
    yield f"- {row.change} {what} {_code(place)}" + (f", was {_code(row.was)}" if row.was else "")
    signatures = (f"{sign} {signature}" for sign, signature in zip("-+", row.signatures, strict=False))
    yield from (f"  {line}" for line in _block(signatures, "diff"))


def _section(title: str, lines: Iterable[str], shown: int = 0, total: int = 0) -> Iterator[str]:
    if (lines := list(lines)) or total > shown:
        yield from ("", f"### {title}", "", *lines)
        yield from ("", f"{total - shown:,} more are not shown.") if total > shown else ()


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    space = " " * ("`" in text)
    return f"{_fence(text, 1)}{space}{text}{space}{_fence(text, 1)}"


def _block(lines: Iterable[str], language: str = "text") -> list[str]:
    lines = list(lines)
    fence = _fence(" ".join(lines), 3)
    return [fence + language, *lines, fence] if lines else []
