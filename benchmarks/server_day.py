"""Asks one running server each whole-project question, at first and then after functions are added to a central file.

Usage: python -m benchmarks.server_day PROJECT SYMBOL FILE ADDITION

PROJECT is copied. ADDITION is the code to append to FILE, in which NAME stands for a new name each time.
"""

import re
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.corpora import as_repository
from benchmarks.server import Server, serving
from benchmarks.timing import Cost, lodemap_cost, median, print_costs, scratch_folder

_WORDS = "where is the configuration read"
_EDITS = 3


def peak_megabytes(server: Server) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[0]) / 1024


def costs(root: Path, symbol: str, file: str, addition: str) -> Iterator[tuple[str, Cost]]:
    questions = {
        **{name: {"symbol": symbol} for name in ("explore", "impact", "trace")},
        "changes": {},
        "search": {"query": _WORDS},
        "context": {"task": _WORDS},
        **{name: {} for name in ("map", "architecture", "routes", "unused")},
    }
    serial = count()
    with serving(root, "--tools", "all") as server:

        def after_an_edit(tool: str) -> Cost:
            with open(root / file, "a", encoding="utf-8") as edited:
                edited.write(f"\n{addition.replace('NAME', f'added{next(serial)}')}\n")
            return server.cost(tool, questions[tool])._replace(megabytes=peak_megabytes(server))

        for tool in questions:
            yield f"`{tool}`, first", after_an_edit(tool)
            yield f"`{tool}`, after an edit", median([after_an_edit(tool) for _ in range(_EDITS)])


if __name__ == "__main__":
    project, *edit = sys.argv[1:]
    with scratch_folder() as scratch:
        lodemap_cost(copy := as_repository(Path(project), scratch / "project"), "index")
        print_costs(costs(copy, *edit))
