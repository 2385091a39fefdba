"""Text search, with each hit under the definition that holds it."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import Annotated
from unicodedata import normalize

from regex import IGNORECASE, MULTILINE, Pattern, escape

from lodemap.errors import UsageError
from lodemap.files.reading import digest, is_binary
from lodemap.files.roles import reading_order
from lodemap.files.secrets import HIDDEN, hide_secrets
from lodemap.files.secrets.paths import ORDINARY, kind_of
from lodemap.files.text import NOTEBOOK_ENDING
from lodemap.operations.deadline import Deadline
from lodemap.operations.filters import path_filter
from lodemap.operations.find.hits import TIME_LIMIT, Hit, compile_regex, no_match, read_each, stopped, within
from lodemap.operations.parameters import USER_ONLY
from lodemap.operations.registry import operation
from lodemap.operations.results import DEFAULT_LIMIT, Page
from lodemap.operations.session import Session
from lodemap.resolve.excerpts import clip, decode, shorten

MOST_AROUND = 20


@operation(tool="grep")
def grep(
    session: Session,
    pattern: str,
    *,
    regex: Annotated[bool, "-E"] = False,
    ignore_case: Annotated[bool, "-i"] = False,
    word: Annotated[bool, "-w"] = False,
    around: int = 0,
    limit: int = DEFAULT_LIMIT,
    path: str | None = None,
    no_tests: bool = False,
    timeout: float = TIME_LIMIT,
    show_secrets: Annotated[bool, USER_ONLY] = False,
) -> Page[Hit]:
    """Lines that hold a text or match a regular expression, grouped under the enclosing definition.

    Args:
        pattern: The text to find.
        regex: Read the pattern as a regular expression.
        ignore_case: Match upper and lower case alike.
        word: Match whole words only.
        around: Lines to show around each hit. At most 20.
        timeout: Stop after this many seconds.
        show_secrets: Search and show passwords, tokens and keys too.
    """
    if not pattern:
        raise UsageError("The pattern is empty.")
    if not 0 <= around <= MOST_AROUND:
        raise UsageError(f"`around` must be from 0 to {MOST_AROUND}. `source` shows more of a file.")
    # An accent may be saved as part of its letter or after it, and the two look the same.
    spellings = dict.fromkeys([pattern, normalize("NFC", pattern), normalize("NFD", pattern)])
    expression = pattern if regex else "|".join(map(escape, spellings))
    compiled = compile_regex(expression, MULTILINE | IGNORECASE * ignore_case)
    if word:
        compiled = compile_regex(rf"(?<!\w)(?:{expression})(?!\w)", compiled.flags)
    needle = b"" if regex or len(spellings) > 1 else _needle(pattern.lower() if ignore_case else pattern)
    snapshot = session.snapshot
    paths = sorted(filter(path_filter(session.root, path, no_tests), snapshot.all_files), key=reading_order)
    deadline = Deadline(timeout)
    hits: list[Hit] = []
    total, notes = 0, []
    for done, (file, source) in enumerate(read_each(session.root, paths, snapshot.size_limit)):
        session.check_cancelled()
        if source is None or not _may_hold(source, needle, ignore_case) or is_binary(source):
            continue
        # Secrets go before the pattern is tried, so that it can't test a guess at one.
        content = decode(source if show_secrets else hide_secrets(file, source)).replace("\r\n", "\n")
        try:
            if not compiled.search(content, timeout=deadline.remaining()) or _has_changed(session, file, source):
                continue
            lines = content.removesuffix("\n").split("\n") if around else []
            for line, column, text in _matching_lines(compiled, content, deadline):
                total += 1
                if total <= limit:
                    holder = _holder(session, file, line, text, source.startswith(BOM_UTF8))
                    hit = Hit(file, line, column + 1, holder, clip(text, column))
                    hits.append(hit._replace(around=_around(hit, lines, around)))
        except TimeoutError:
            notes.append(stopped(timeout, file, done, len(paths)))
            break
    if not total and not notes:
        looks_like_regex = not regex and any(mark in pattern for mark in ("|", "\\", ".*", "^", "$", "["))
        notes.append(no_match(len(paths)) + " The pattern was read as plain text." * looks_like_regex)
        if not show_secrets and any(kind_of(file) != ORDINARY for file in paths):
            notes.append("Secret values were not searched.")
        if any(file.endswith(NOTEBOOK_ENDING) for file in paths):
            notes.append("The outputs of notebooks were not searched.")
    return Page(hits, total, notes)


def _needle(text: str) -> bytes:
    """What a file's own bytes must hold if the text is to match. Empty if it may match the mark of a secret."""
    is_changed_by_reading = "\n" in text or "[" in text or "]" in text or text in HIDDEN
    return b"" if is_changed_by_reading else text.encode("utf-8", "replace")


def _may_hold(source: bytes, needle: bytes, ignore_case: bool) -> bool:
    if not (needle and ignore_case):
        return needle in source
    return not (source.isascii() and needle.isascii()) or needle in source.lower()


def _has_changed(session: Session, path: str, source: bytes) -> bool:
    """Whether a file is no longer what the index has. Hashing is slow enough to leave until a file has a hit."""
    indexed = session.snapshot.content_hash(path)
    return indexed is not None and digest(source) != indexed


def _matching_lines(pattern: Pattern[str], text: str, deadline: Deadline) -> Iterator[tuple[int, int, str]]:
    """The number of each line on which a match starts, the column of its first match from 0, and its text."""
    line, position = 1, 0
    while position < len(text) and (found := pattern.search(text, position, timeout=deadline.remaining())):
        at = found.start()
        start = text.rfind("\n", 0, at) + 1
        if start == len(text):
            return
        end = text.find("\n", at) % (len(text) + 1)
        line += text.count("\n", position, at)
        yield line, at - start, text[start:end]
        line, position = line + 1, end + 1


def _around(hit: Hit, lines: list[str], reach: int) -> list[tuple[int, str]]:
    numbers = range(max(1, hit.line - reach), min(len(lines), hit.line + reach) + 1)
    shown = {number: shorten(lines[number - 1].rstrip()) for number in numbers}
    if lines and hit.text not in shown[hit.line]:  # the match lies far along a long line
        shown[hit.line] = hit.text
    return list(shown.items())


def _holder(session: Session, path: str, line: int, text: str, has_bom: bool) -> str:
    if path not in session.snapshot.languages:
        return ""
    facts = session.snapshot.facts(path)
    start = facts.line_starts[line - 1] + len(BOM_UTF8) * (line == 1 and has_bom)
    return within(facts, start + len(text) - len(text.lstrip()))
