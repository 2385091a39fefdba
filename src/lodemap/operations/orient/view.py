"""The picture."""

from __future__ import annotations

import os
from itertools import accumulate
from typing import TYPE_CHECKING, Annotated, Final, NamedTuple

from lodemap.errors import LodemapError
from lodemap.files.writing import write_atomically
from lodemap.operations.orient.recalling import recalled
from lodemap.operations.parameters import ALONE_MEANS_HEAD, USER_ONLY
from lodemap.operations.registry import operation
from lodemap.operations.results import plain
from lodemap.operations.session import Session
from lodemap.orient.stored import Reader

if TYPE_CHECKING:
    from lodemap.operations.follow.changes import Changes

# Past these, a browser would hardly open the page.
MAX_SOURCE_CHARACTERS: Final = 64_000_000
MAX_SYMBOLS: Final = 500_000
_STEPS_OF_REACH: Final = 3
_MOST_ROWS: Final = 5000  # of each list in a review
_OPENING: Final = b"<!doctype html>\n<!-- made by lodemap view -->"


class Picture(NamedTuple):
    output: str
    files: int
    bytes: int
    notes: list[str]  # on what the page leaves out


@operation(writes=True, scope="one")
def view(
    session: Session,
    path: str | None = None,
    *,
    changes: Annotated[str | None, ALONE_MEANS_HEAD] = None,
    output: Annotated[str | None, USER_ONLY, "-o"] = None,
) -> Picture:
    """Write one HTML file that draws the modules, and lets you search and click down to callers, callees and source.

    The page works offline. It holds the source of the production code that it draws, unless there is too much.

    Args:
        path: Draw only this folder, or the files that match this glob.
        changes: Also show what differs from this git commit, how far that reaches, and what is broken or untested.
        output: Where to write the page. By default, beside the index. Only an earlier page is ever replaced.
    """
    target = (
        os.path.abspath(os.path.expanduser(output))
        if output
        else os.path.join(session.index.project_folder, "view.html")
    )
    if output and os.path.exists(target) and not _is_page(target):
        raise LodemapError(f"{output} exists and is not a page that `view` made. Name a new file.")
    if changes is None:
        files, page, notes = recalled(session, ("view", path), lambda read: _make(session, path, None, read))
    else:  # it depends on git too, so it is not stored
        files, page, notes = _make(session, path, _review(session, changes, path), session.snapshot.source)
    write_atomically(target, page, durable=False)
    return Picture(target, files, len(page), notes)


def _is_page(path: str) -> bool:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open(path, "rb") as file:
        return file.read(len(_OPENING)) in (_OPENING, b"")


def _make(session: Session, path: str | None, review: Changes | None, read: Reader) -> tuple[int, bytes, list[str]]:
    from lodemap.operations.orient.inputs import files_under, folder_name, survey_of, usage_of
    from lodemap.orient.services import messages_between_services
    from lodemap.orient.usage import Counted
    from lodemap.orient.view import page_data, page_with
    from lodemap.orient.view.symbols import files_alone, whole_contents

    _, drawn = files_under(session, path)
    survey = survey_of(session.snapshot.all_files, read)
    usage, text = usage_of(session, drawn, is_overview=True), survey.tree.text
    has_symbols = usage.counted is not Counted.IMPORTS and usage.count_nodes() <= MAX_SYMBOLS
    has_source = has_symbols and all(total <= MAX_SOURCE_CHARACTERS for total in accumulate(map(len, map(text, drawn))))
    left_out = "Source is" if has_symbols else "Source and symbols are"
    note = "" if has_source else f"{left_out} left out at this size. `view FOLDER` has everything for one folder."
    others = [other for other in session.snapshot.languages if other not in usage.lines]
    contents = whole_contents(usage.graph, usage.paths, others, read) if has_symbols else files_alone(usage)
    name = path or survey.name(folder_name(session))
    messages = messages_between_services(survey, session.linker, usage)
    data = page_data(name, usage, survey.packages, messages, contents, text if has_source else None)
    page = page_with(data | {"note": note, "changes": plain(review)})
    return len(drawn), page.encode(errors="replace"), [note] if note else []


def _review(session: Session, ref: str, path: str | None) -> Changes:
    from lodemap.operations.follow.changes import changes

    return changes(session, ref, depth=_STEPS_OF_REACH, limit=_MOST_ROWS, path=path)
