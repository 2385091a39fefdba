"""Renames a symbol at its declarations and sure uses, and says what is left to check."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Final, NamedTuple

from lodemap.catalogue import conventions_of
from lodemap.errors import LodemapError
from lodemap.files.roles import GENERATED, reading_order
from lodemap.files.secrets import hide_secrets, mark_hidden
from lodemap.languages.spelling import spelling_of
from lodemap.operations.filters import path_filter
from lodemap.operations.follow.mentions import Coverage, Mention, mentions_of
from lodemap.operations.parameters import WRITES
from lodemap.operations.registry import operation
from lodemap.operations.results import DEFAULT_LIMIT
from lodemap.operations.session import Session
from lodemap.operations.symbols import described, overridden_in_libraries, source_reader, symbols_named
from lodemap.resolve.excerpts import Symbol, line_text, some
from lodemap.resolve.monikers import is_visible, moniker
from lodemap.syntax.facts import CLASS_KINDS, Definition, FileFacts

if TYPE_CHECKING:
    from lodemap.renaming.plan import Plan
    from lodemap.renaming.relatives import Relatives
    from lodemap.renaming.saving import Saved

_NAMED: Final = 5
_INFERRED: Final = ("name", "flow", "overload")


class Edited(NamedTuple):
    path: str
    line: int
    col: int
    text: str  # what replaces the name


class Doubt(NamedTuple):
    path: str
    line: int
    why: str
    text: str


class Renamed(NamedTuple):
    results: list[Edited]
    total: int
    notes: list[str]
    old: str
    new: str
    files: list[str]
    symbols: list[Symbol]  # the declarations that are renamed
    diff: str
    written: bool
    left_over: int  # guesses, mentions, cautions and unsearched parts: with none, nothing needs checking
    guesses: list[Doubt]
    cautions: list[str]
    mentions: list[Mention]
    coverage: Coverage


@operation(tool="changes", scope="one")
def rename(
    session: Session, symbol: str, new: str, *, write: Annotated[bool, WRITES] = False, limit: int = DEFAULT_LIMIT
) -> Renamed:
    """A diff that renames a symbol, its overrides and every sure use; then the guesses and mentions that it leaves.

    It refuses a name that is invalid, collides with another, or would change what some other name means.

    Args:
        new: The new name, without any qualifier.
        write: Apply the rename to the project's files: to all of them or none.
    """
    from lodemap.renaming.checks import check_collisions, check_meanings, check_name
    from lodemap.renaming.patch import write_all
    from lodemap.renaming.plan import Plan
    from lodemap.renaming.relatives import Relatives
    from lodemap.renaming.saving import saved_versions

    snapshot, relatives = session.snapshot, Relatives(session.linker, session.hierarchy)
    asked = _one_symbol(session, relatives, symbol)
    check_name(asked[0], new)
    plan = Plan(snapshot, session.linker, relatives, asked, new)
    if bases := [base for each in plan.definitions for base in overridden_in_libraries(session, each)]:
        raise LodemapError(f"It overrides {bases[0]}, which is not the project's to rename.")
    check_collisions(plan, session.resolver, relatives)
    check_meanings(plan, snapshot)

    accounted = [*plan.links, *plan.guesses, *plan.kept, *plan.respelt]
    mentions, coverage = mentions_of(
        session, [plan.definitions], limit, path_filter(session.root, None), accounted, plan.edited_words()
    )
    assert coverage is not None
    guesses, cautions = _doubts(session, plan, relatives), list(_cautions(session, plan, relatives))
    symbols = described(session, [each for each in plan.definitions if is_visible(each)][:limit])
    files = sorted(plan.edits, key=reading_order)
    rows = [
        Edited(path, facts.line_of(edit.start), facts.column_of(edit.start), edit.text.decode())
        for path, facts in zip(files, map(snapshot.facts, files), strict=True)
        for edit in plan.edits[path]
    ]
    saved = {
        path: saved_versions(session.root, path, snapshot.size_limit, plan.sources[path], plan.edits[path])
        for path in files
    }
    diff, notes = _diff(plan, saved)
    if write:
        session.check_cancelled()
        write_all(session.root, saved)
    left_over = len(guesses) + len(cautions) + coverage.total + len(coverage.unsearched)
    return Renamed(
        rows[:limit], len(rows), [] if write else notes, plan.old, new, files, symbols, diff, write, left_over,
        guesses[:limit], cautions, mentions, coverage,
    )  # fmt: skip


def _one_symbol(session: Session, relatives: Relatives, symbol: str) -> list[Definition]:
    first, *others = symbols_named(session, symbol)
    if others and not {group[0] for group in others} <= set(relatives.of(first)):
        names = some([moniker(group[0]) for group in (first, *others)], 2 * _NAMED)
        raise LodemapError(f"{symbol!r} names several symbols. Choose one of {names}.")
    return first


def _diff(plan: Plan, saved: dict[str, Saved]) -> tuple[str, list[str]]:
    """The diff as an answer may show it, and notes if that is not one of the bytes on the disk."""
    from lodemap.renaming.patch import diff_lines
    from lodemap.renaming.plan import edited

    lines: list[str] = []
    hiding, notes = [], []
    for path, versions in saved.items():
        source = hide_secrets(path, plan.sources[path])
        masked = list(diff_lines(path, source, edited(source, plan.edits[path])))
        shown = list(map(mark_hidden, masked))
        if shown != masked:
            hiding.append(path)
        elif versions.obstacle:
            notes.append(f"{path} is saved as {versions.obstacle}, so only writing can apply its diff.")
        elif versions.before != plan.sources[path]:
            shown = list(diff_lines(path, versions.before, versions.after))
        lines += shown
    note = f"A secret is hidden in the diff of {some(hiding, _NAMED)}, so only writing can apply it."
    return "".join(line + "\n" for line in lines), notes + [note] * bool(hiding)


def _doubts(session: Session, plan: Plan, relatives: Relatives) -> list[Doubt]:
    read = source_reader(session)

    def row(file: FileFacts, at: int, why: str) -> Doubt:
        return Doubt(file.path, file.line_of(at), why, line_text(file, read(file.path), at))

    rows = [row(link.file, link.at, "not changed: a use that spells it differently") for link in plan.respelt]
    rows += [row(link.file, link.at, "not changed: may be a use") for link in plan.guesses]
    if spelling_of(plan.definitions[0].file.language).types_match_by_shape:
        why = "not changed: its type has a shape that may be used in place of this one"
        rows += [row(other.file, other.at, why) for other in relatives.lookalikes(plan.definitions)]
    return rows + [row(link.file, link.at, "changed, but not proven") for link in plan.links if link.via in _INFERRED]


def _cautions(session: Session, plan: Plan, relatives: Relatives) -> Iterator[str]:
    primary = plan.definitions[0]
    spelling = spelling_of(primary.file.language)
    if not spelling.overrides_are_marked and (bases := relatives.outside_bases(plan.definitions)):
        yield f"A base from outside the project may declare or look for `{plan.old}`: {some(bases, _NAMED)}."
    if relatives.is_satisfied_only_outside(plan.definitions):
        yield "No type of the project satisfies its interface, so a library's type may, and that keeps the old name."
    if plan.old in conventions_of(primary.file.path).called_by_name or re.fullmatch(
        spelling.conventional_names, plan.old
    ):
        yield f"The language or a library may look for the name `{plan.old}`."
    stem = primary.file.path.rpartition("/")[2].partition(".")[0]
    if (
        spelling.files_are_named_for_classes
        and primary.kind in CLASS_KINDS
        and stem.replace("_", "").lower() == plan.old.lower()
    ):
        yield f"{primary.file.path} has to be renamed to match."
    if generated := [path for path in plan.edits if session.snapshot.role_of(path) == GENERATED]:
        yield f"These look generated, so change what they are made from too: {some(generated, _NAMED)}."
