"""What the orienting operations start from. A stored answer needs none of it."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Final

from lodemap.catalogue import CODE, LANGUAGES, language_of
from lodemap.errors import LodemapError
from lodemap.files.tree import Tree
from lodemap.operations.filters import path_filter
from lodemap.operations.session import Session
from lodemap.orient.modules import product_files
from lodemap.orient.stored import Reader
from lodemap.orient.survey import LanguageAt, Survey
from lodemap.resolve.excerpts import decode

if TYPE_CHECKING:
    from lodemap.orient.usage import Usage

MOST_FILES_LINKED_WHOLE: Final = 1500  # for a map or an architecture; among more, names alone show the shape as well
MOST_FILES_BELOW_A_GIANT: Final = 25_000


def survey_of(paths: Iterable[str], read: Reader, language_at: LanguageAt = language_of) -> Survey:
    return Survey(Tree(paths, lambda path: decode(read(path) or b"")), language_at)


def folder_name(session: Session) -> str:
    return os.path.basename(session.root)


def usage_of(session: Session, paths: Collection[str], is_overview: bool = False) -> Usage:
    """An overview of many files counts fewer kinds of site."""
    from lodemap.operations.graphs import graph_of
    from lodemap.orient.usage import Counted, Usage

    counted = Counted.ALL
    if is_overview and len(paths) > MOST_FILES_LINKED_WHOLE:
        counted = Counted.IMPORTS if is_giant(session) else Counted.OUTRIGHT
    return session.memo((Usage, tuple(paths), counted), lambda: Usage(graph_of(session), paths, counted))


def is_giant(session: Session) -> bool:
    return len(session.snapshot.languages) > MOST_FILES_BELOW_A_GIANT


def files_under(session: Session, path: str | None, no_tests: bool = False) -> tuple[list[str], list[str]]:
    """The source files in a place, and those of them to describe: its production code, if it has any."""
    snapshot = session.snapshot
    inside = list(filter(path_filter(session.root, path), snapshot.languages))
    code = [each for each in inside if LANGUAGES[snapshot.languages[each]].purpose == CODE]
    accepts = path_filter(session.root, None, no_tests)
    if not (described := product_files(code) or list(filter(accepts, inside))):
        what = "source files other than tests" if inside else "source files"
        raise LodemapError(f"There are no {what} in {path or 'this project'}. `files` lists what is indexed.")
    return inside, described
