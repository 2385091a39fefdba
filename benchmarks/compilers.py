"""Times typed answers beside `tsc --noEmit`, and the import of ever larger parts of a SCIP index.

Usage: python benchmarks/compilers.py PROJECT TYPESCRIPT FILE SYMBOL [SCIP]

PROJECT is copied before it is edited. Its tsconfig.json must have no deprecated option, or tsc checks nothing.
TYPESCRIPT is the folder of a `typescript` package. FILE is the file to edit, and SYMBOL the function whose callers are
asked for. SCIP is an index of the project.
"""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from lodemap.compiler.scip.messages import DOCUMENT_FIELD, Document, Index, fields_of

LODEMAP = str(Path(sys.executable).with_name("lodemap"))
BODY_OF_A_TYPED_FUNCTION = re.compile(r"\): [\w.<>, ]+ (?:=> )?\{\n")


def measure(label: str, *command: str | Path) -> float:
    """CPU time and memory are those of the command and of the children that it waits for."""
    started = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    wall, megabytes = time.perf_counter() - started, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode == 0 or command[0] != LODEMAP  # tsc fails on a project whose libraries are not installed
    print(f"{label:<52}{wall:7.2f} s wall{usage.ru_utime + usage.ru_stime:7.2f} s CPU{megabytes:7.0f} MB")
    return wall


async def measure_edits(project: Path, file: Path, symbol: str) -> None:
    from mcp import Client, StdioServerParameters  # late, as a child's peak memory starts from this process's

    server = StdioServerParameters(command=LODEMAP, args=["-C", str(project), "mcp"], env=dict(os.environ))
    async with Client(server) as client:

        async def ask(label: str) -> None:
            started = time.perf_counter()
            result = await client.call_tool("follow", {"operation": "callers", "symbol": symbol})
            wall = time.perf_counter() - started
            text = result.content[0].text
            assert "[typescript" in text and "own resolver" not in text, text
            print(f"{label:<52}{wall:7.2f} s wall")

        await ask("MCP: the first answer")
        await asyncio.sleep(10)  # an agent thinks, and the compiler reads the project meanwhile
        for number in range(3):
            edited, count = BODY_OF_A_TYPED_FUNCTION.subn(r"\g<0>void 0\n", file.read_text("utf-8"), 1)
            assert count, f"{file} has no function with a declared result"
            file.write_text(edited, "utf-8")
            await ask("MCP: after an edit inside a function")
            file.write_text(f"{edited}\nexport const added{number} = 1\n", "utf-8")
            await ask("MCP: after adding an export")


def measure_imports(project: Path, whole: str, part: Path) -> None:
    measure("index", LODEMAP, "-C", project, "index")
    for share in (8, 4, 2, 1):
        with open(whole, "rb") as reading, part.open("wb") as writing:
            documents = (content for field, content in fields_of(reading) if field == DOCUMENT_FIELD)
            for content in islice(documents, 0, None, share):
                writing.write(Index(documents=[Document.FromString(content)]).SerializeToString())
        measure(f"import {part.stat().st_size / 1e6:.1f} MB", LODEMAP, "-C", project, "import", "scip", "--clear", part)


def main(original: str, typescript: str, file: str, symbol: str, scip: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        project = Path(shutil.copytree(original, scratch / "project", symlinks=True))
        if scip:
            os.environ["LODEMAP_HOME"] = str(scratch / "imports")
            measure_imports(project, scip, scratch / "part.scip")
        os.environ.update(LODEMAP_HOME=str(scratch / "home"), LODEMAP_TYPESCRIPT_PATH=os.path.abspath(typescript))
        tsc = measure("tsc --noEmit", "node", Path(typescript, "bin", "tsc"), "--noEmit", "--project", project)
        typed = measure("index --typed, from nothing", LODEMAP, "-C", project, "index", "--typed")
        print(f"{'ratio':<52}{typed / tsc:7.2f}")
        measure("callers, from stored answers", LODEMAP, "-C", project, "callers", symbol)
        asyncio.run(measure_edits(project, project / file, symbol))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (5, 6) else sys.exit(__doc__)
