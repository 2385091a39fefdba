"""Compares `changes --tests` with what each test file of a Go or Vitest project really runs.

    python -m benchmarks.covering_tests record go|vitest PROJECT COVERAGE.json [FOLDER ...]
    python -m benchmarks.covering_tests score PROJECT COVERAGE.json [--functions 100] [--seed 0] [--show]

`record` runs the project's tests, so name only code that you trust. Go's are run with `-short`, and need their
dependencies at hand. Vitest is run in each FOLDER, and needs the project's packages and `@vitest/coverage-v8`.

`score` draws functions that at most ten test files run, edits one at a time in a clone, and counts the functions for
which all those files are named, none is, or one is among the first three. Files that were not recorded are ignored.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

import lodemap
from benchmarks.corpora import run
from benchmarks.timing import print_table, scratch_folder

MOST_TEST_FILES = 10

Function = tuple[str, int, int]  # the path, and the line and column just after the brace that opens its body
Coverage = Iterator[tuple[str, set[Function]]]  # by test file


def go_coverage(root: Path, scratch: Path) -> Coverage:
    """One program for each package, run once for each of its files. A function's first block starts at its brace."""
    module = run(root, "go", "list", "-m").strip()
    listing = run(root, "go", "list", "-f", "{{.Dir}} {{join .TestGoFiles ` `}} {{join .XTestGoFiles ` `}}", "./...")
    for folder, *names in map(str.split, listing.splitlines()):
        if names:
            run(Path(folder), "go", "test", "-c", "-vet=off", f"-coverpkg={module}/...", "-o", scratch / "tests")
        for file in (Path(folder, name) for name in names):
            if tests := re.findall(r"(?m)^func (Test(?!Main\b)\w*)\(", file.read_text("utf-8")):
                options = (f"-test.run=^({'|'.join(tests)})$", f"-test.coverprofile={scratch / 'profile'}")
                (scratch / "profile").write_text("")  # a program that crashes writes none
                subprocess.run([scratch / "tests", "-test.short", *options], cwd=folder, capture_output=True)
                blocks = re.findall(rf"(?m)^{module}/(.*):(\d+)\.(\d+),.* 1$", (scratch / "profile").read_text())
                starts = {(path, int(line), int(column)) for path, line, column in blocks}
                yield file.relative_to(root).as_posix(), {s for s in starts if line_at(root, s).startswith("func ")}


def line_at(root: Path, function: Function) -> str:
    return (root / function[0]).read_text("utf-8").split("\n")[function[1] - 1]


def vitest_coverage(root: Path, folder: Path, scratch: Path) -> Coverage:
    vitest = next(path for each in (folder, root) if (path := each / "node_modules/.bin/vitest").exists())
    for name in run(folder, vitest, "list", "--filesOnly").splitlines():
        report = scratch / "coverage/coverage-final.json"
        report.unlink(missing_ok=True)
        settings = (
            "enabled",
            "experimentalAstAwareRemapping",
            "reporter=json",
            "all=false",
            "allowExternal",
            "reportOnFailure",
        )
        options = [f"--coverage.{each}" for each in (*settings, f"reportsDirectory={report.parent}")]
        command = [vitest, "run", folder / name, "--testTimeout=300000", "--hookTimeout=300000", *options]
        if subprocess.run(command, cwd=folder, capture_output=True).returncode:
            print(f"{folder / name} fails, and is left out", flush=True)
            continue
        yield (
            (folder / name).relative_to(root).as_posix(),
            {
                (Path(path).relative_to(root).as_posix(), start["line"], start["column"] + 1)
                for path, file in json.loads(report.read_text("utf-8")).items()
                for number, function in file["fnMap"].items()
                if file["f"][number] and Path(path).is_relative_to(root) and (start := function["loc"]["start"])
            },
        )


def record(options: argparse.Namespace) -> None:
    root = options.project.resolve()
    with scratch_folder() as scratch:
        found = (
            go_coverage(root, scratch)
            if options.runner == "go"
            else (each for folder in options.folders or ["."] for each in vitest_coverage(root, root / folder, scratch))
        )
        options.coverage.write_text(json.dumps({test: sorted(functions) for test, functions in found}))


def edited(text: str, line: int, column: int) -> str | None:
    """With a call at the start of the function's body. None unless the rest of the line opens a block."""
    lines = text.split("\n")
    if not lines[line - 1][column - 1 :].rstrip().endswith("{"):
        return None
    lines[line - 1] += " edited();"
    return "\n".join(lines)


def score(options: argparse.Namespace) -> None:
    coverage = json.loads(options.coverage.read_text("utf-8"))
    runners: dict[Function, set[str]] = {}
    for test, functions in coverage.items():
        for function in functions:
            runners.setdefault(tuple(function), set()).add(test)
    functions = sorted(f for f, tests in runners.items() if len(tests) <= MOST_TEST_FILES and f[0] not in coverage)
    random.Random(options.seed).shuffle(functions)
    outcomes = []
    with scratch_folder() as scratch:
        root = scratch / "project"
        run(scratch, "git", "clone", "--shared", "--no-checkout", options.project.resolve(), root)
        subprocess.run(["git", "checkout", "HEAD", "--", "."], cwd=root, capture_output=True)
        with lodemap.open(root) as project:
            for path, line, column in functions:
                original = (root / path).read_text("utf-8")
                if len(outcomes) < options.functions and (text := edited(original, line, column)):
                    (root / path).write_text(text, "utf-8")
                    named = [test for test in project.changes(tests=True).tests if test in coverage]
                    (root / path).write_text(original, "utf-8")
                    wanted = runners[path, line, column]
                    missed = wanted.difference(named)
                    outcomes.append((not missed, missed == wanted, not wanted.isdisjoint(named[:3]), len(named)))
                    if options.show and (missed or not outcomes[-1][2]):
                        print(
                            f"{path}:{line}: named {len(named)}, {named[:3]}; missed {sorted(missed)} of {len(wanted)}"
                        )
    *counts, sizes = zip(*outcomes, strict=True)
    row = [len(coverage), len(outcomes), *map(sum, counts), f"{statistics.median(sizes) / len(coverage):.1%}"]
    print_table(["test files", "functions", "all named", "none named", "among the first three", "median choice"], [row])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    recording, scoring = commands.add_parser("record"), commands.add_parser("score")
    recording.add_argument("runner", choices=("go", "vitest"))
    for command, action in ((recording, record), (scoring, score)):
        command.add_argument("project", type=Path)
        command.add_argument("coverage", type=Path)
        command.set_defaults(action=action)
    recording.add_argument("folders", nargs="*")
    scoring.add_argument("--functions", type=int, default=100)
    scoring.add_argument("--seed", type=int, default=0)
    scoring.add_argument("--show", action="store_true", help="print each function with a missed or a late test")
    options = parser.parse_args()
    options.action(options)


if __name__ == "__main__":
    main()
