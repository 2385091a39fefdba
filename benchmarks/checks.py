"""Compares `check` with a compiler, on random edits that break a project.

    python -m benchmarks.checks LANGUAGE PROJECT [--edits 200] [--batch 10] [--seed 0] [--show]

LANGUAGE is typescript, go or python, and needs tsc, go or mypy on PATH. PROJECT is copied, and needs none of its
libraries. Edits are compiled in batches, each in another file. One counts if the compiler has a new error that names
what was edited and is of a kind that `check` looks for. The two may place an error on different lines of one statement,
and a class that lacks a member counts as found wherever the compiler reports it.
"""

import argparse
import os
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import lodemap
from benchmarks.breaking_edits import Edit, random_edits
from benchmarks.corpora import as_repository, run
from benchmarks.timing import print_table, scratch_folder
from lodemap.operations.follow.check import Broken
from lodemap.operations.session import Session

LINES_OF_A_STATEMENT = 25
SYNTAX_ERROR = r"TS1[01]\d\d:|\[syntax\]|: expected "  # a batch with one is passed over, as the compiler stops there


class Compiler(NamedTuple):
    languages: tuple[str, ...]
    command: str
    # Patterns for its messages of each kind.
    gone: str
    misfit: str
    lacks: str


COMPILERS = {
    "typescript": Compiler(
        ("typescript", "tsx"),
        "tsc --noEmit --pretty false",
        r"TS(2304|2305|2339|2353|2459|2460|2551|2552|2561|2614|2662|2663|2693|2694|2724|2749):",
        r"TS(2554|2555|2575):",
        r"TS(2420|2515|2654|2720|2739|2741):",
    ),
    "go": Compiler(
        ("go",),
        f"go run {Path(__file__).with_name('oracles') / 'go_errors.go'}",
        r"\bundefined\b|unknown field",
        r"(not enough|too many) arguments in call",
        r"(missing|wrong type for) method",
    ),
    "python": Compiler(
        ("python",),
        "mypy --check-untyped-defs --ignore-missing-imports --config-file= --cache-dir ../mypy .",
        r"\[(attr-defined|name-defined|union-attr)\]",
        r"\[call-arg\]",
        r"\[abstract\]",
    ),
}


class Error(NamedTuple):
    path: str
    line: int
    message: str


def errors(compiler: Compiler, root: Path) -> set[Error]:
    environment = os.environ | {"GOTOOLCHAIN": "local", "GOPROXY": "off", "CGO_ENABLED": "0"}
    done = subprocess.run(compiler.command, shell=True, cwd=root, env=environment, capture_output=True, text=True)
    found = re.findall(r"(?m)^(\S+\.\w+)[:(](\d+)\b(?!: note)(.*(?:\n .*)*)", done.stdout)
    if done.returncode and not found:
        raise SystemExit(f"The compiler did not run:\n{done.stdout}{done.stderr}")
    return {Error(path, int(line), message) for path, line, message in found}


def words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def batches(edits: list[Edit], size: int) -> Iterator[list[Edit]]:
    batch: list[Edit] = []
    for edit in edits:
        if all(edit.path != other.path and edit.names.isdisjoint(other.names) for other in batch):
            batch.append(edit)
        if len(batch) == size:
            yield batch
            batch = []


def cause(compiler: Compiler, error: Error, batch: list[Edit], root: Path) -> tuple[str, Edit] | None:
    """The kind of an error, and the edit behind it. Where the message names no function, the lines above it do."""
    kind = next((kind for kind in ("lacks", "misfit", "gone") if re.search(getattr(compiler, kind), error.message)), "")
    if not kind or any(edit.path == error.path and error.line in edit.own_lines for edit in batch):
        return None
    texts = [error.message]
    if kind == "misfit":
        texts += (root / error.path).read_text("utf-8").split("\n")[: error.line][: -LINES_OF_A_STATEMENT - 1 : -1]
    return next(((kind, edit) for text in texts for edit in batch if edit.names & words(text)), None)


def finds(row: Broken, error: Error, kind: str, edit: Edit) -> bool:
    if not edit.names & words(row.why):
        return False
    if kind == "lacks" and " lacks " in row.why and row.why.split("`")[1] in words(error.message) - edit.names:
        return True
    return row.path == error.path and abs(row.line - error.line) <= LINES_OF_A_STATEMENT


def score(compiler: Compiler, batch: list[Edit], new: set[Error], rows: list[Broken], root: Path) -> Iterator[str]:
    """A line for each site, which starts with its outcome and kind. A row accounts for one site, or for one class."""
    sites = {error[:2]: (error, *found) for error in sorted(new) if (found := cause(compiler, error, batch, root))}
    exact = {(row.path, row.line) for row in rows}
    spare = [row for row in rows if (row.path, row.line) not in sites]
    used = set()
    for place, (error, kind, edit) in sites.items():
        near = [row for row in (rows if kind == "lacks" else spare) if finds(row, error, kind, edit)]
        row = None if place in exact else min(near, key=lambda row: abs(row.line - error.line), default=None)
        used.add(row)
        spare = [each for each in spare if each is not row]
        yield f"{'found' if row or place in exact else 'missed'} {kind} {edit.kind} {edit.path} {error}"
    failing = {error[:2] for error in new}
    yield from (f"extra row {row}" for row in spare if (row.path, row.line) not in failing)
    yield from (f"breaking edit {edit.path}" for edit in {edit for _, _, edit in sites.values()})


def measure(compiler: Compiler, root: Path, options: argparse.Namespace) -> Counter[tuple[str, ...]]:
    tally: Counter[tuple[str, ...]] = Counter()
    known = errors(compiler, root)
    edits = list(random_edits(Session(str(root)).snapshot, compiler.languages, options.seed))
    with lodemap.open(root) as project:
        for batch in batches(edits, options.batch):
            for edit in batch:
                (root / edit.path).write_bytes(edit.source)
            new, rows = errors(compiler, root) - known, project.check(limit=10**6).results
            has_stopped = any(re.search(SYNTAX_ERROR, error.message) for error in new)
            for line in () if has_stopped else score(compiler, batch, new, rows, root):
                tally[tuple(line.split()[:2])] += 1
                if options.show and line.startswith(("missed", "extra")):
                    print(line, flush=True)
            run(root, "git", "checkout", "--", ".")
            if tally["breaking", "edit"] >= options.edits:
                break
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language", choices=COMPILERS)
    parser.add_argument("project", type=Path)
    parser.add_argument("--edits", type=int, default=200)
    parser.add_argument("--batch", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print each missed site, and each row that is no error")
    options = parser.parse_args()
    with scratch_folder() as scratch:
        root = as_repository(options.project, scratch / "project")
        tally = measure(COMPILERS[options.language], root, options)
    kinds = ("gone", "misfit", "lacks")
    shares = [(tally["found", kind], tally["found", kind] + tally["missed", kind]) for kind in kinds]
    found, total = map(sum, zip(*shares, strict=True))
    row = [tally["breaking", "edit"], f"{found} of {total} ({found / total:.1%})", *(f"{a} of {b}" for a, b in shares)]
    print_table(["edits", "sites found", *kinds, "rows that are no error"], [[*row, tally["extra", "row"]]])


if __name__ == "__main__":
    main()
