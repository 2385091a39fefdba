"""The picture."""

from __future__ import annotations

import os
from itertools import accumulate
from typing import Annotated, Final, NamedTuple

from lodemap.errors import LodemapError
from lodemap.files.writing import write_atomically
from lodemap.operations.orient.recalling import recalled
from lodemap.operations.parameters import USER_ONLY
from lodemap.operations.registry import operation
from lodemap.operations.session import Session
from lodemap.orient.stored import Reader

# Past these, a browser would hardly open the page.
MAX_SOURCE_CHARACTERS: Final = 64_000_000
MAX_SYMBOLS: Final = 500_000
_OPENING: Final = b"<!doctype html>\n<!-- made by lodemap view -->"


class Picture(NamedTuple):
    output: str
    files: int
    bytes: int
    notes: list[str]  # on what the page leaves out


@operation(writes=True, scope="one")
def view(
    session: Session, path: str | None = None, *, output: Annotated[str | None, USER_ONLY, "-o"] = None
) -> Picture:
    """Write one HTML file that draws the modules, and lets you search and click down to callers, callees and source.

    The page works offline. It holds the source of the production code that it draws, unless there is too much.

    Args:
        path: Draw only this folder, or the files that match this glob.
        output: Where to write the page. By default, beside the index. Only an earlier page is ever replaced.
    """
    target = (
        os.path.abspath(os.path.expanduser(output))
        if output
        else os.path.join(session.index.project_folder, "view.html")
    )
    if output and os.path.exists(target) and not _is_page(target):
        raise LodemapError(f"{output} exists and is not a page that `view` made. Name a new file.")
    files, page, notes = recalled(
        session,
        ("view", path),
        lambda read: _make(session, path, read),
    )
    write_atomically(target, page, durable=False)
    return Picture(target, files, len(page), notes)


def _is_page(path: str) -> bool:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open(path, "rb") as file:
        return file.read(len(_OPENING)) in (_OPENING, b"")


def _make(session: Session, path: str | None, read: Reader) -> tuple[int, bytes, list[str]]:
    from lodemap.operations.orient.inputs import files_under, folder_name, is_giant, survey_of, usage_of
    from lodemap.orient.services import connections_between_services
    from lodemap.orient.usage import Counted
    from lodemap.orient.view import build_page

    _, drawn = files_under(session, path)
    survey = survey_of(session.snapshot.all_files, read)
    usage, text = usage_of(session, drawn, is_overview=is_giant(session)), survey.tree.text
    has_symbols = usage.counted is Counted.ALL and usage.count_nodes() <= MAX_SYMBOLS
    has_source = has_symbols and all(total <= MAX_SOURCE_CHARACTERS for total in accumulate(map(len, map(text, drawn))))
    left_out = "Source is" if has_symbols else "Source and symbols are"
    note = "" if has_source else f"{left_out} left out at this size. `view FOLDER` has everything for one folder."
    name = path or survey.name(folder_name(session))
    connections = connections_between_services(survey, session.linker, usage)
    page = build_page(name, usage, survey.packages, connections, text if has_source else None, has_symbols, note)
    return len(drawn), page.encode(errors="replace"), [note] if note else []
