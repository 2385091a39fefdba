"""What sort of file a path is, as far as ranking cares, and which sorts a question asks for."""

import re
from typing import Final

from lodemap.catalogue import is_code
from lodemap.files.languages import is_told_by_text, language_in
from lodemap.files.roles import DOC, GENERATED, SOURCE, is_marked_generated, role_of

HEADER: Final = "header"  # declares what is written elsewhere
CONFIG: Final = "config"  # and any other text that is neither code nor prose
DATA: Final = "data"  # written by or for programs

_HEADER_ENDINGS: Final = (".h", ".hh", ".hpp", ".hxx", ".pyi", ".d.ts", ".d.mts", ".d.cts")
_DATA_ENDINGS: Final = (
    ".lock", "-lock.json", "-lock.yaml", ".sum", ".po", ".pot", ".svg", ".map", ".csv", ".tsv", ".jsonl", ".log",
    ".snap", ".min.css", "pkg-info", "sources.txt",
)  # fmt: skip
# The messages in any language but English, in a file or a folder that is named for that language.
_TRANSLATED: Final = (
    r"(?:^|/)(?:_?locales?|i18n|l10n|langs?|translations|messages)/(?:[\w-]+\.)?(?!en(?:[-_]US)?[./])"
    r"[a-z]{2}(?:[-_]\w{2,8})?(?:/[^/]+)?\.(?:json|ya?ml|php|properties|arb|xlf)$"
)
# The settings of JavaScript's tools are written in it, at the top of a project.
_TOOL_SETTINGS: Final = r"[\w.-]+\.conf(?:ig)?\.[cm]?[jt]s"
_PROSE_NAMES: Final = ("readme", "changes", "changelog", "news", "history", "license", "copying", "authors")


def is_data(path: str) -> bool:
    return path.lower().endswith(_DATA_ENDINGS) or bool(re.search(_TRANSLATED, path))


def category_of(path: str, source: bytes) -> str:
    """One of the roles in `files.roles`, or HEADER, CONFIG or DATA."""
    name = path.rpartition("/")[2].lower()
    if is_data(path):
        return DATA
    if (role := role_of(path)) != SOURCE:
        return role
    if is_marked_generated(source):
        return GENERATED
    if re.fullmatch(_TOOL_SETTINGS, path):
        return CONFIG
    if is_code(path) or (is_told_by_text(path) and language_in(path, source)):
        return HEADER if name.endswith(_HEADER_ENDINGS) else SOURCE
    return DOC if name.startswith(_PROSE_NAMES) else CONFIG
