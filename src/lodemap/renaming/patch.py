"""Shows edits as a unified diff, and writes them to all files or none."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from difflib import unified_diff
from io import BytesIO

from lodemap.errors import LodemapError
from lodemap.files.reading import read_file
from lodemap.files.writing import replace, stage, unwritable
from lodemap.renaming.saving import Saved

_CONTEXT_LINES = 1


def diff_lines(path: str, before: bytes, after: bytes) -> Iterator[str]:
    """Without their newlines. A byte that is not UTF-8 becomes a lone surrogate, as in a file's name."""
    old, new = ([line.decode(errors="surrogateescape") for line in BytesIO(data)] for data in (before, after))
    for line in unified_diff(old, new, _quoted(f"a/{path}"), _quoted(f"b/{path}"), n=_CONTEXT_LINES):
        yield line.removesuffix("\n")
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"


def _quoted(path: str) -> str:
    """As git and patch read a name."""
    if not path.isprintable() or '"' in path or "\\" in path:
        return (
            '"'
            + "".join(chr(byte) if chr(byte).isalnum() and byte < 128 else f"\\{byte:03o}" for byte in path.encode())
            + '"'
        )
    return path + "\t" * (" " in path)


def write_all(root: str, saved: Mapping[str, Saved]) -> None:
    """Both versions of each file are first written beside it, so that going on or back needs no more disk space."""
    before, after = (
        {path: each.before for path, each in saved.items()},
        {path: each.after for path, each in saved.items()},
    )
    full = {path: os.path.join(root, *path.split("/")) for path in after}
    new: dict[str, str] = {}
    old: dict[str, str] = {}
    done: list[str] = []
    path = ""
    try:
        for path in after:
            _require_unchanged(root, path, before[path])
            if not os.access(full[path], os.W_OK):
                raise LodemapError(f"{path} is read-only. Nothing was renamed.")
            new[path] = stage(full[path], after[path])
            old[path] = stage(full[path], before[path])
        for path in after:
            _require_unchanged(root, path, before[path])
            done.append(path)
            replace(new[path], full[path])
    except BaseException as error:
        for each in done:
            if not os.path.lexists(new[each]):
                replace(old.pop(each), full[each])
        if isinstance(error, OSError):
            raise LodemapError(f"{unwritable(path, error)}. Nothing was renamed.") from error
        raise
    finally:
        for temporary in (*new.values(), *old.values()):
            with suppress(OSError):
                os.remove(temporary)


def _require_unchanged(root: str, path: str, expected: bytes) -> None:
    if read_file(root, path, len(expected)) != expected:
        raise LodemapError(f"{path} changed while the rename was worked out. Nothing was renamed.")
