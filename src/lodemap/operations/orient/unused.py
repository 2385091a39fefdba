"""Definitions and files that can be deleted."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from lodemap.operations.filters import path_filter
from lodemap.operations.orient.recalling import recalled
from lodemap.operations.registry import operation
from lodemap.operations.results import DEFAULT_LIMIT
from lodemap.operations.session import Session
from lodemap.orient.stored import Reader

if TYPE_CHECKING:
    from lodemap.unused.finding import Findings
    from lodemap.unused.verdicts import Verdict

WHOLE_FILE = "file"


class Unused(NamedTuple):
    """A definition, with the fields of a `Symbol`, or a whole file, whose `kind` is `file`."""

    path: str
    line: int
    end_line: int
    name: str
    kind: str
    moniker: str
    signature: str
    doc: str
    start_line: int  # with its decorators
    why: str  # the unused code that still uses it; for a guess, what speaks against deleting it
    also_at: list[str]  # each `path:line` where an import, an export or a label must lose its name


class UnusedCode(NamedTuple):
    results: list[Unused]
    total: int
    notes: list[str]
    guesses: list[Unused]
    total_guesses: int


@operation(tool="orient")
def unused(
    session: Session,
    *,
    public: bool = False,
    limit: int = DEFAULT_LIMIT,
    path: str | None = None,
    no_tests: bool = False,
) -> UnusedCode:
    """Files, functions, types and constants of production code that can be deleted, with all that only they use.

    Left out: entry points, handlers, a library's public API, overrides, and any name that an unresolved site, a string
    or a template might mean. What is only probably unused is listed apart, with the reason for the doubt.

    Args:
        public: Also list a library's public API.
        no_tests: As for any list, though this one never has test code.
    """
    from lodemap.frameworks.routing.effort import notes_on_left_out
    from lodemap.operations.follow.mentions import texts_of
    from lodemap.unused.verdicts import judge

    findings = recalled(session, ("unused", public), lambda read: _find(session, read, public))
    verdicts = judge(findings, session.snapshot, texts_of(session).paths_with)
    accepts = path_filter(session.root, path)
    sure, probable = ([each for each in found if accepts(each.definition.file.path)] for found in verdicts)
    notes = ["Reflection or code outside the project may still use these." if sure else "Nothing is surely unused."]
    if findings.has_spared:
        notes.append("A library's public API is left out; `public` includes it.")
    notes += notes_on_left_out(findings.left_out)
    guesses = _rows(session, probable[: max(limit - len(sure), limit // 3)])
    return UnusedCode(_rows(session, sure[:limit]), len(sure), notes, guesses, len(probable))


def _find(session: Session, read: Reader, public: bool) -> Findings:
    from lodemap.operations.graphs import graph_of
    from lodemap.operations.orient.inputs import survey_of
    from lodemap.unused.finding import find_suspects

    return find_suspects(graph_of(session), session.snapshot, survey_of(session.snapshot.all_files, read), public)


def _rows(session: Session, verdicts: list[Verdict]) -> list[Unused]:
    from lodemap.operations.symbols import described
    from lodemap.resolve.excerpts import line_span

    symbols = described(session, [each.definition for each in verdicts])
    return [
        Unused(
            *(symbol if each.definition.index else symbol._replace(kind=WHOLE_FILE)),
            line_span(each.definition)[0],
            each.why,
            [f"{path}:{line}" for path, line in each.leftovers],
        )
        for symbol, each in zip(symbols, verdicts, strict=True)
    ]
