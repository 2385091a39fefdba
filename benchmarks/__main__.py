"""Times lodemap on public projects, and prints Markdown tables.

It needs Linux, git, pip and Debian's apt. Projects are fetched once, into $LODEMAP_CORPORA or the user's cache.
"""

import argparse
import platform
import sqlite3
from importlib.metadata import version
from itertools import chain

from benchmarks.subjects import SUBJECTS, Subject
from benchmarks.timing import print_costs, scratch_folder
from lodemap.indexing.layout import size_of
from lodemap.indexing.pool import worker_count

PARTS = ("operations", "edits")
METHOD = """\
Each interface starts from a new index and goes down the table, so a first run finds what earlier rows have linked.
"Again" is the median of up to nine more runs. A command is timed as a whole process, and its peak is that of its
largest process. MCP is timed in the official client, and cuts long answers such as that of `export calls`. CPU time
includes workers."""


def measure(subject: Subject, parts: list[str], clock: str) -> None:
    from benchmarks import freshness
    from benchmarks.operations import print_operations
    from benchmarks.parse import source_files

    with scratch_folder() as scratch:
        root, home = subject.corpus.checkout(scratch / "project"), scratch / "home"
        freshness.edit_body(subject, root)  # for `changes` to find
        sources = [file.read_bytes() for file in source_files(root)]
        building = list(freshness.building(root, home))
        lines = sum(source.count(b"\n") for source in sources)
        print(f"### {subject.corpus.title}\n")
        print(
            f"{len(sources):,} source files, {lines:,} lines, {sum(map(len, sources)) / 1e6:.1f} MB. "
            f"A new index takes {size_of(str(home)) / 1e6:.1f} MB.\n"
        )
        if "operations" in parts:
            print_operations(subject, root, home, clock)
        edits = chain(freshness.editing(subject, root), freshness.hooks(root)) if "edits" in parts else ()
        print_costs(chain(building, edits))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--projects", nargs="+", choices=SUBJECTS, default=SUBJECTS)
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--clock", choices=("wall", "cpu"), default="wall", help="for the table of operations")
    options = parser.parse_args()
    print(
        f"{platform.system()} on {platform.machine()}, {worker_count(0)} workers, Python {platform.python_version()}, "
        f"SQLite {sqlite3.sqlite_version}, tree-sitter {version('tree-sitter')}.\n\n{METHOD}\n"
    )
    for name in options.projects:
        measure(SUBJECTS[name], options.parts, options.clock)


if __name__ == "__main__":
    main()
