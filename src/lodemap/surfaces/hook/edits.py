"""After an agent's edit: indexes the file, and tells the agent once about what the edit broke in other files."""

import json
import os
from contextlib import closing, suppress
from typing import Final

from lodemap.errors import LodemapError
from lodemap.files.root import enclosing_repository, find_root, project_path
from lodemap.operations.session import Session
from lodemap.surfaces.hook.conversations import is_first_time

_MOST_SITES: Final = 5


def after_edit(conversation: str, file: str) -> str:
    """Does nothing in a project that has no index yet."""
    file = os.path.realpath(file)
    for root in filter(None, (enclosing_repository(os.path.dirname(file)), find_root())):
        with closing(Session(root)) as session:
            if session.index.exists():
                session.may_compile = False
                session.sync(paths=[path := project_path(root, file)])
                with suppress(LodemapError):  # without git, there is nothing to compare with
                    return _news(session, conversation, path)
                break
    return ""


def _news(session: Session, conversation: str, path: str) -> str:
    from lodemap.graph.history import versions_since
    from lodemap.operations.follow.check import broken_by, comparison_of
    from lodemap.surfaces.text import counted
    from lodemap.surfaces.text.check import broken_lines
    from lodemap.surfaces.text.escaping import escaped

    pairs, _ = versions_since(session.snapshot, "HEAD", path.__eq__, 1)
    elsewhere = [row for row in broken_by(comparison_of(session, pairs))[0] if row.path != path]
    news = [row for row in elsewhere if is_first_time(conversation, json.dumps([row.path, row.text, row.why]))]
    if not news:
        return ""
    more = [f"... {len(news) - _MOST_SITES} more; `check` lists all"] if len(news) > _MOST_SITES else []
    head = f"lodemap: the edits to {path} broke {counted(len(news), 'site')} in other files."
    return "\n".join(map(escaped, [head, *broken_lines(news[:_MOST_SITES]), *more]))
