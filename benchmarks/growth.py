"""Indexes a tenth of a large project and the whole of it, and asks the whole for the callers of a symbol.

Usage: python -m benchmarks.growth PROJECT SYMBOL
"""

import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from benchmarks.parse import source_files
from benchmarks.server import serving
from benchmarks.timing import lodemap_cost, print_costs, print_table, repeated, run, scratch_folder
from lodemap.indexing.layout import size_of

_SAMPLE_SECONDS = 0.2


def copy_a_tenth(root: Path, target: Path) -> Path:
    for file in sorted(source_files(root))[::10]:
        copy = target / file.relative_to(root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    return target


def memory_of_children() -> int:
    total = 0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += child.memory_info().rss
    return total


def indexing(label: str, root: Path, home: Path) -> list[object]:
    files = source_files(root)
    parsing = run(sys.executable, "-m", "benchmarks.parse", root)[0]
    shutil.rmtree(home, ignore_errors=True)
    peak = 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(lodemap_cost, root, "index")
        while not running.done():
            peak = max(peak, memory_of_children())
            time.sleep(_SAMPLE_SECONDS)
    source = sum(file.stat().st_size for file in files)
    seconds = (parsing.cpu, running.result().wall)
    sizes = (source, peak, size_of(str(home)))
    return [label, f"{len(files):,}", *[f"{each:.1f}" for each in seconds], *[f"{each / 1e6:,.0f}" for each in sizes]]


if __name__ == "__main__":
    project, symbol = Path(sys.argv[1]).resolve(), sys.argv[2]
    with scratch_folder() as scratch:
        tenth = copy_a_tenth(project, scratch / "tenth")
        rows = [indexing(label, root, scratch / "home") for label, root in (("a tenth", tenth), ("all", project))]
        print_table(("", "files", "parsing, s", "index, s", "source, MB", "memory, MB", "index, MB"), rows)
        command = repeated(partial(lodemap_cost, project, "callers", symbol), seconds=2)
        with serving(project, "--tools", "all") as server:
            ask = partial(server.cost, "callers", {"symbol": symbol})
            first, again = ask(), repeated(ask, seconds=2)
        print_costs([("`callers`", command), ("from a server, first", first), ("and again", again)])
