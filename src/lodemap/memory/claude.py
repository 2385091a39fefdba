"""Reads the memories that Claude Code keeps for a project. It never writes there."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lodemap.memory.folders import main_checkout
from lodemap.memory.format import Memory, Unreadable, split, tidy
from lodemap.memory.store import content_of, timestamp

_LONGEST_SLUG = 200
_INDEX = "MEMORY.md"
_INDEX_ENTRY = re.compile(r"^[ \t]*(?:[-*+][ \t]+)?\[[^\]\n]*\]\((?![a-z]+://)[^)\n]+\.md\).*\n?", re.MULTILINE)


def default_folder(root: str) -> Path:
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    # Only the user's own settings are asked: a repository must not choose what is read.
    with suppress(OSError, ValueError, KeyError, TypeError):
        return Path(json.loads((home / "settings.json").read_bytes())["autoMemoryDirectory"]).expanduser()
    # Claude Code replaces UTF-16 units, so a character beyond them makes two dashes.
    slug = re.sub("[^A-Za-z0-9]", lambda match: "-" * (1 + (ord(match[0]) > 0xFFFF)), main_checkout(root))
    projects = home / "projects"
    if len(slug) > _LONGEST_SLUG:  # it is cut, and a hash follows
        cut = list(projects.glob(slug[:_LONGEST_SLUG] + "-*"))
        return (cut[0] if len(cut) == 1 else projects / slug[:_LONGEST_SLUG]) / "memory"
    return projects / slug / "memory"


def memories_in(folder: Path) -> Iterator[Memory]:
    for file in sorted(folder.rglob("*.md")):
        if file.is_file() and not file.is_symlink() and (text := _text_of(file)):
            source = f"claude-code:{file.relative_to(folder).as_posix()}"
            yield Memory(text, created=timestamp(file.stat().st_mtime), source=source)


def _text_of(file: Path) -> str:
    content = content_of(str(file))
    try:
        fields, text = split(content)
    except Unreadable:
        fields = {}
    if not fields:
        text = tidy(content)
    if file.name == _INDEX:
        # Its links only list the other files, but older folders have notes here too.
        text = _INDEX_ENTRY.sub("", text)
        if all(line.startswith("#") for line in text.splitlines() if line.strip()):
            return ""
    description = fields.get("description")
    return tidy(f"{description}\n\n{text}" if isinstance(description, str) and description not in text else text)
