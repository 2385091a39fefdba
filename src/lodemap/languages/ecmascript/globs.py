"""Imports of every file that fits a pattern. Their module is that pattern, with `*`, `**` and `{a,b}`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Final

from lodemap.files.tree import beneath
from lodemap.syntax.expressions import LITERAL, NAME, TUPLE, Expr
from lodemap.syntax.fields import CONSTANT, IDENTIFIER, ITEMS, OP, RECEIVER
from lodemap.syntax.strings import pieces_of

GLOBBERS: Final = frozenset({"glob", "globEager", "context"})

_WILDCARD: Final = re.compile(r"(\*\*/|\*|\{[^{}]*\})")


def pattern_of_computed(specifier: Expr) -> str | None:
    """`./locales/*.js` for a string that is put together, if it starts with a folder."""
    pattern = re.sub(r"\*+", "*", "".join(_text(piece) or "*" for piece in pieces_of(specifier)))
    return pattern if "/" in pattern.partition("*")[0] else None


def patterns_of_call(callee: Expr, first: Expr, is_on_import_meta: bool) -> list[str]:
    """Of Vite's `import.meta.glob` and webpack's `require.context`. What they exclude is not taken off."""
    if is_on_import_meta:
        texts = map(_text, first[ITEMS] if first[OP] == TUPLE else [first])
        return [text for text in texts if text and not text.startswith("!")]
    receiver, folder = callee[RECEIVER], _text(first)
    return (
        [f"{folder.rstrip('/')}/**/*"] if folder and receiver[OP] == NAME and receiver[IDENTIFIER] == "require" else []
    )


def _text(expr: Expr) -> str:
    return expr[CONSTANT] if expr[OP] == LITERAL and isinstance(expr[CONSTANT], str) else ""


def files_fitting(pattern: str, folder: str, package: str, paths: Iterable[str]) -> list[str]:
    """A pattern that is not relative starts at an alias or at the root, which may be any folder of the package."""
    if pattern.startswith("."):
        start, rest = "", beneath(folder, pattern)
    else:
        start, rest = re.escape(package and f"{package}/") + "(?:.*/)?", pattern.partition("/")[2]
    fits = re.compile(start + "".join(map(_as_regex, _WILDCARD.split(rest))) + r"(?:(?:/index)?\.\w+)?")
    return [] if start and rest.startswith("*") and pattern[0].isalpha() else list(filter(fits.fullmatch, paths))


def _as_regex(part: str) -> str:
    if part.startswith("{") and part.endswith("}"):
        return f"(?:{'|'.join(map(re.escape, part[1:-1].split(',')))})"
    return {"**/": "(?:.*/)?", "*": "[^/]*"}.get(part) or re.escape(part)
