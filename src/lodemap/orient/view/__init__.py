"""Makes the page that `view` writes: its data, styles and scripts in one file."""

from __future__ import annotations

import json
import zlib
from base64 import b64encode
from collections.abc import Callable, Collection, Sequence
from importlib.resources import files
from string import Template
from typing import Any, Final

from lodemap.orient.modules import Module
from lodemap.orient.services import Message, drawn_sender
from lodemap.orient.usage import Usage
from lodemap.orient.view.pictures import Pictures
from lodemap.orient.view.symbols import Contents

_SCRIPTS: Final = ("elements", "project", "zoom", "picture", "source", "panel", "changes", "search", "page")


def page_data(
    name: str,
    usage: Usage,
    packages: Collection[str],
    messages: Sequence[Message],
    contents: Contents,
    read: Callable[[str], str] | None,
) -> dict[str, Any]:
    """Without `read` the page has no source."""
    number = {path: position for position, path in enumerate(usage.paths)}
    senders = {path: drawn_sender(path, number) for path in {each.path for each in messages}}
    drawn = [each._replace(path=senders[each.path]) for each in messages]
    return {
        "files": [(path, read and read(path)) for path in usage.paths],
        "symbols": contents.symbols,
        "links": contents.links,
        "weights": [(number[user], number[used], weight) for (user, used), weight in usage.between_files.items()],
        "messages": [(number[senders[each.path]], *each) for each in messages],
        "root": Pictures(usage, packages, drawn).of(Module("", usage.paths), name, usage.between_files),
    }


def page_with(data: dict[str, Any]) -> str:
    here = files(__name__)
    return Template((here / "page.html").read_text("utf-8")).substitute(
        style=(here / "page.css").read_text("utf-8"),
        # Compressed, the project's text is a quarter of the size, and none of it can be taken for markup.
        data=b64encode(zlib.compress(json.dumps(data, separators=(",", ":")).encode(), 2)).decode(),
        script="\n".join((here / f"{script}.js").read_text("utf-8") for script in _SCRIPTS),
    )
