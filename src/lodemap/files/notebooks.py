"""Reads a Jupyter notebook of Python as a script, in which each cell starts with a comment such as `# %% cell 3`.

Jupyter saves each line of a cell on a line of its own, and the script keeps that line's number. So a place in the
script is the same place in the file. Outputs are left out, and prose and IPython's commands become comments.
"""

import json
import json.scanner
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import Any, Final, NamedTuple

HEADING: Final = b"# %% cell "
_COMMENT: Final = "# "
# These run the Python that follows them, and all others run something else.
_RUNS_PYTHON: Final = r"(?:time|timeit|prun|capture)\b"
_FOREIGN_CELL: Final = re.compile(rf"\s*%%(?!{_RUNS_PYTHON})")
_TIMED_STATEMENT: Final = re.compile(rf"%{_RUNS_PYTHON} +(?=\w)")
_COMMAND: Final = re.compile(r"\s*(?:[\w, ]+= *)?(?:%+[a-zA-Z]|![^=])|\s*\?|[\w.*]+\?\??\s*$|(?:pip|conda) +install\b")
_JSON_CHARACTER: Final = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)


class _String(str):
    start: int  # of its first character in the JSON


class _Line(NamedTuple):
    text: str
    start: int  # in the JSON
    added: int  # how many more characters its start has in the script than in the cell


class Script(NamedTuple):
    text: bytes
    document: str
    lines: dict[int, _Line]  # those that come from a cell, by their index in the script
    keeps_line_numbers: bool  # false for a notebook that was saved with several of its lines on one

    def offset_in_file(self, at: int) -> int:
        """For a byte offset in a cell's code, the one in the notebook's JSON."""
        before = self.text[:at]
        line = self.lines[before.count(b"\n")]
        column = len(before.rpartition(b"\n")[2].decode()) - line.added
        characters = _JSON_CHARACTER.finditer(self.document, line.start)
        return len(self.document[: next(islice(characters, column, None)).start()].encode())


def script_of(saved: bytes) -> Script | None:
    """None if this is no notebook of format 4, or its kernel is not Python."""
    document = saved.decode(errors="replace")
    try:
        notebook = _parsed(document)
        metadata = notebook.get("metadata", {})
        named = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get("name")
        if not (named or "python").lower().startswith("python"):
            return None
        cells = [(cell["cell_type"], list(_cell_lines(document, cell["source"]))) for cell in notebook["cells"]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    breaks = [found.start() for found in re.finditer("\n", document)]
    script: list[str] = []
    placed, keeps_line_numbers = {}, True
    for number, (kind, lines) in enumerate(cells, 1):
        is_python = kind == "code" and not (lines and _FOREIGN_CELL.match(lines[0].text))
        for count, line in enumerate(lines):
            heading = [f"{HEADING.decode()}{number}" + f" [{kind}]" * (kind in ("markdown", "raw"))] * (count == 0)
            gap = bisect_right(breaks, line.start) - len(script) - len(heading)
            keeps_line_numbers &= gap >= 0
            script += [""] * gap + heading
            placed[len(script)] = shown = _as_python(line, is_python)
            script.append(shown.text)
    text = "".join(line + "\n" for line in script).encode(errors="replace")
    return Script(text, document, placed, keeps_line_numbers)


def cells_by_line(script: bytes) -> dict[int, int]:
    """The cell of each line of the script. Both count from 1."""
    cells, cell = {}, 0
    for line, text in enumerate(script.split(b"\n"), 1):
        if text.startswith(HEADING):
            cell = int(text.removeprefix(HEADING).split()[0])
        if cell:
            cells[line] = cell
    return cells


def _parsed(document: str) -> Any:
    """The notebook's JSON, in which each string knows where it was."""

    def string(text: str, start: int, strict: bool) -> tuple[str, int]:
        value, end = json.decoder.scanstring(text, start, strict)  # type: ignore[attr-defined]
        placed = _String(value)
        placed.start = start
        return placed, end

    decoder: Any = json.JSONDecoder()
    decoder.parse_string = string
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(document.replace("\ufeff", " ", document.startswith("\ufeff")))


def _cell_lines(document: str, source: _String | list[_String]) -> Iterator[_Line]:
    for string in [source] if isinstance(source, str) else source:
        characters = _JSON_CHARACTER.finditer(document, string.start)
        start = string.start
        *whole_lines, last = string.split("\n")
        for text in whole_lines:
            yield _Line(text.removesuffix("\r"), start, 0)
            for _ in range(len(text) + 1):
                start = next(characters).end()
        if last:
            yield _Line(last, start, 0)


def _as_python(line: _Line, is_python: bool) -> _Line:
    text = line.text
    if is_python and (command := _TIMED_STATEMENT.match(text)):
        return line._replace(text=f"{text[command.end() :]}  # {command[0].strip()}", added=-command.end())
    if not is_python and text.startswith("%% cell"):
        return line._replace(text=f"#{_COMMENT}{text}")  # or it would read as a heading
    if not is_python or _COMMAND.match(text) or text.startswith(HEADING.decode()):
        indent = len(text) - len(text.lstrip()) if is_python else 0
        comment = f"pass  {_COMMENT}" if indent else _COMMENT  # a block may have no other statement
        return line._replace(text=text[:indent] + comment + text[indent:], added=len(comment))
    return line
