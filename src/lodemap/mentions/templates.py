"""Where text may name a template. It has no one name: any end of its path will do, with or without extensions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

_WORD_OR_PATH: Final = rb"[\w./~-]+"
_OF_TEMPLATES: Final = rb"(?i)render|view|template|partial|layout|include|extends"
_QUOTES: Final = (b'"', b"'", b"`")


def stems_of(path: str) -> list[str]:
    """The words of which each spelling has one. A partial is named without its underscore."""
    stem = path.rpartition("/")[2].partition(".")[0]
    return [each for each in dict.fromkeys((stem.lstrip("_"), stem)) if each]


def spellings_in(text: bytes, template: str) -> Iterator[tuple[int, str]]:
    """The offset and text of each. A lone word counts only as a whole string, on a line that speaks of templates."""
    parts, stem = _parts(template), stems_of(template)[0].encode()
    ends = [parts[: len(parts) - dropped] for dropped in range(template.rpartition("/")[2].count(".") + 1)]
    for found in re.finditer(_WORD_OR_PATH, text):
        if stem not in found[0]:
            continue
        spelt, at = found[0].decode(errors="replace").rstrip("."), found.start()
        written, quote = _parts(spelt), text[at - 1 : at]
        if len(written) == 1:
            is_string = quote in _QUOTES and text.startswith(quote, found.end()) and spelt in stems_of(template)
            may_name = is_string and bool(re.search(_OF_TEMPLATES, text[text.rfind(b"\n", 0, at) + 1 : at]))
        else:  # `comment.html` may be a member of a variable, but a path or a string is not code
            is_text = "/" in spelt or quote in _QUOTES or template.endswith(spelt)
            may_name = is_text and any(end[-len(written) :] == written for end in ends)
        if may_name:
            yield at, spelt


def _parts(path: str) -> list[str]:
    return [part.lstrip("_") for part in re.split(r"[./~]", path) if part]
