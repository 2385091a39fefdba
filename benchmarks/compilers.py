"""Times typed answers beside `tsc --noEmit`, and the import of ever larger parts of a SCIP index.

Usage: python -m benchmarks.compilers PROJECT TYPESCRIPT FILE SYMBOL [SCIP]

PROJECT is copied before it is edited. Its tsconfig.json must have no deprecated option, or tsc checks nothing.
TYPESCRIPT is the folder of a `typescript` package. FILE is the file to edit, and SYMBOL the function whose callers are
asked for. SCIP is an index of the project.
"""

import os
import re
import shutil
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.server import serving
from benchmarks.timing import Cost, call_cost, lodemap_cost, print_costs, run, scratch_folder
from lodemap.compiler.scip.messages import DOCUMENT_FIELD, fields_of
from lodemap.compiler.scip.scip_pb2 import Document, Index

BODY_OF_A_TYPED_FUNCTION = re.compile(r"\): [\w.<>, ]+ (?:=> )?\{\n")


def edits(project: Path, file: Path, symbol: str) -> Iterator[tuple[str, Cost]]:
    with serving(project) as server:

        def ask() -> None:
            text = server.ask("follow", {"operation": "callers", "symbol": symbol})
            assert "call site" in text and "own resolver" not in text, text  # a notice that the compiler failed

        yield "MCP: the first answer", call_cost(ask, server.cpu)
        time.sleep(10)  # an agent thinks, and the compiler reads the project meanwhile
        for number in range(3):
            edited, count = BODY_OF_A_TYPED_FUNCTION.subn(r"\g<0>void 0\n", file.read_text("utf-8"), 1)
            assert count, f"{file} has no function with a declared result"
            file.write_text(edited, "utf-8")
            yield "MCP: after an edit inside a function", call_cost(ask, server.cpu)
            file.write_text(f"{edited}\nexport const added{number} = 1\n", "utf-8")
            yield "MCP: after adding an export", call_cost(ask, server.cpu)


def imports(project: Path, whole: str) -> Iterator[tuple[str, Cost]]:
    with scratch_folder() as scratch:
        part = scratch / "part.scip"
        yield "index", lodemap_cost(project, "index")
        for share in (8, 4, 2, 1):
            with open(whole, "rb") as reading, part.open("wb") as writing:
                documents = (content for field, content in fields_of(reading) if field == DOCUMENT_FIELD)
                for content in islice(documents, 0, None, share):
                    writing.write(Index(documents=[Document.FromString(content)]).SerializeToString())
            yield f"import {part.stat().st_size / 1e6:.1f} MB", lodemap_cost(project, "import", "scip", "--clear", part)


def typed(original: str, typescript: str, file: str, symbol: str) -> Iterator[tuple[str, Cost]]:
    with scratch_folder() as scratch:
        project = Path(shutil.copytree(original, scratch / "project", symlinks=True))
        os.environ["LODEMAP_TYPESCRIPT_PATH"] = os.path.abspath(typescript)
        tsc = ("node", Path(typescript, "bin", "tsc"), "--noEmit", "--project", project)
        yield "tsc --noEmit", run(*tsc, check=False)[0]  # it fails on a project whose libraries are not installed
        yield "index --typed, from nothing", lodemap_cost(project, "index", "--typed")
        yield "callers, from stored answers", lodemap_cost(project, "callers", symbol)
        yield from edits(project, project / file, symbol)


def main(original: str, typescript: str, file: str, symbol: str, scip: str | None = None) -> None:
    if scip:
        print_costs(imports(Path(original), scip))
    print_costs(typed(original, typescript, file, symbol))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (5, 6) else sys.exit(__doc__)
