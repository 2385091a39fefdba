"""The text of a memory's file: YAML front matter, then Markdown. Every later release must read version 1."""

from __future__ import annotations

import re
from typing import Any, Final, NamedTuple

import yaml

VERSION: Final = 1

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_LONGEST_FRONT_MATTER = 8000  # characters; it also bounds how deep the YAML parser recurses


class Unreadable(ValueError):
    """A file that this release can't take as a memory. It is reported, and never changed."""


class Memory(NamedTuple):
    text: str
    kind: str = "note"
    created: str = ""  # UTC, as in 2027-01-31T09:30:00Z
    about: str = ""  # a moniker
    code: str = ""  # the fingerprint of that symbol's source when the memory was written
    source: str = ""  # where a migrated memory came from


_FIELDS: Final = Memory._fields[1:]


def parse(content: str) -> Memory:
    fields, text = split(content)
    version = fields.get("format")
    if not (isinstance(version, str) and version.isdecimal() and len(version) < 9 and int(version)):
        raise Unreadable(f"it has no front matter with `format: {VERSION}`")
    if int(version) > VERSION:
        raise Unreadable(f"it has format {version}, which needs a newer lodemap")
    for name in _FIELDS:
        if not isinstance(fields.get(name, ""), str):
            raise Unreadable(f"`{name}` in its front matter is not plain text")
    return Memory(text, **{name: fields[name] for name in _FIELDS if fields.get(name)})


def split(content: str) -> tuple[dict[str, Any], str]:
    """The front matter of a Markdown file, with every scalar as text, and what follows it."""
    content = content.removeprefix("\ufeff").replace("\r\n", "\n")
    match = _FRONT_MATTER.match(content)
    if match is None:
        return {}, tidy(content)
    if len(match[1]) > _LONGEST_FRONT_MATTER:
        raise Unreadable(f"its front matter is over {_LONGEST_FRONT_MATTER:,} characters long")
    try:
        fields = yaml.load(match[1], yaml.CBaseLoader)
    except yaml.YAMLError as error:
        raise Unreadable(f"its front matter is not valid YAML ({getattr(error, 'problem', 'bad character')})") from None
    return fields if isinstance(fields, dict) else {}, tidy(content[match.end() :])


def render(memory: Memory, earlier: dict[str, Any] | None = None) -> str:
    """`earlier` is the front matter being replaced, whose other keys are the user's."""
    own = {name: value for name in _FIELDS if (value := getattr(memory, name))}
    fields = {**(earlier or {}), "format": VERSION, **own}
    front_matter = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=_LONGEST_FRONT_MATTER)
    return f"---\n{front_matter}---\n{memory.text}\n"


def tidy(text: str) -> str:
    """A text as it reads back from a file."""
    return re.sub(r"\A\s*\n", "", re.sub(r"\r+\n", "\n", text)).rstrip()
