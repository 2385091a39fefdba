"""What sort of file a path is, as far as ranking cares, and which sorts a question asks for."""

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
_PROSE_NAMES: Final = ("readme", "changes", "changelog", "news", "history", "license", "copying", "authors")


def is_data(path: str) -> bool:
    return path.lower().endswith(_DATA_ENDINGS)


def category_of(path: str, source: bytes) -> str:
    """One of the roles in `files.roles`, or HEADER, CONFIG or DATA."""
    name = path.rpartition("/")[2].lower()
    if is_data(path):
        return DATA
    if (role := role_of(path)) != SOURCE:
        return role
    if is_marked_generated(source):
        return GENERATED
    if is_code(path) or (is_told_by_text(path) and language_in(path, source)):
        return HEADER if name.endswith(_HEADER_ENDINGS) else SOURCE
    return DOC if name.startswith(_PROSE_NAMES) else CONFIG
