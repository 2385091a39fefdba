"""Carries edits of a file's text over to its bytes on the disk, in its own encoding and with its own line ends."""

from __future__ import annotations

from codecs import BOM_UTF16_BE
from typing import NamedTuple

from lodemap.errors import LodemapError
from lodemap.files.notebooks import script_of
from lodemap.files.reading import is_binary, read_file
from lodemap.files.text import NOTEBOOK_ENDING, UTF_8, encoding_of, text_of, with_line_feeds
from lodemap.renaming.plan import Edit, edited


class Saved(NamedTuple):
    before: bytes
    after: bytes
    obstacle: str  # why a diff of these bytes can't be shown, if so


def saved_versions(root: str, path: str, size_limit: int, text: bytes, edits: list[Edit]) -> Saved:
    """Raises an error unless the edited file would read as the edited text, with every other character as it was."""
    before, wanted = read_file(root, path, size_limit), edited(text, edits)
    if before == text and text_of(path, wanted) == wanted:
        return Saved(text, wanted, "")
    if before is None or text_of(path, before) != text:
        raise LodemapError(f"{path} changed while the rename was worked out. Nothing was renamed.")
    encoding = encoding_of(before) or UTF_8
    content = before.decode(encoding, "replace").encode() if encoding != UTF_8 else before
    obstacle = "text whose lines end with CR alone" if with_line_feeds(content) != content else ""
    if path.endswith(NOTEBOOK_ENDING) and (script := script_of(with_line_feeds(content))):
        edits = [
            edit._replace(start=script.offset_in_file(edit.start), end=script.offset_in_file(edit.end))
            for edit in edits
        ]
        obstacle = obstacle if script.keeps_line_numbers else "a notebook with several lines on one"
    if is_binary(before):
        obstacle = encoding.upper()
    try:
        after = _encoded(edited(content, edits), encoding, before)
    except UnicodeError:
        after = b""
    if _encoded(content, encoding, before, "replace") != before:
        raise LodemapError(f"{path} is not valid {encoding}, so an edit would change other bytes. Save it as UTF-8.")
    if text_of(path, after) != wanted:
        raise LodemapError(f"{path} is saved as {encoding}, and would not read right with the new name. Use ASCII.")
    return Saved(before, after, obstacle)


def _encoded(text: bytes, encoding: str, before: bytes, errors: str = "strict") -> bytes:
    if before.startswith(BOM_UTF16_BE):  # Python's codec would write the machine's own byte order
        return BOM_UTF16_BE + text.decode().encode("utf-16-be", errors)
    return text.decode().encode(encoding, errors)
