"""How well `changes --tests` chooses: breaks random functions of a Python project one at a time, and runs its tests.

    python -m benchmarks.choosing_tests PROJECT [--functions 20] [--seed 0]

PROJECT is a folder whose tests this Python's pytest can run. It is copied, and its tests are run: name only code that
you trust. A function that no test fails for says nothing, so another is drawn in its place.
"""

import argparse
import ast
import os
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpora import as_repository
from benchmarks.timing import scratch_folder
from lodemap.files.roles import is_named_as_test, is_production


def run(root: Path, *command: str) -> str:
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join([str(root / "src"), str(root), *sys.path[1:]]),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    return subprocess.run(command, cwd=root, env=environment, capture_output=True, encoding="utf-8").stdout


def failures(root: Path) -> set[str] | None:
    """The tests that fail. None if the suite can't even start."""
    options = ("-q", "--tb=no", "-rfE", "--continue-on-collection-errors", "-p", "no:cacheprovider")
    output = run(root, sys.executable, "-m", "pytest", *options)
    return set(re.findall(r"^(?:FAILED|ERROR) (\S+)", output, re.MULTILINE)) if output.strip() else None


def broken_versions(root: Path, paths: list[str]) -> Iterator[tuple[str, str, str]]:
    """The path and name of each function, and its file's text with that function made to raise."""
    for path in filter(is_production, paths):
        text = (root / path).read_text("utf-8")
        lines = text.splitlines(keepends=True)
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                first = node.body[0]
                at = min(part.lineno for part in [first, *getattr(first, "decorator_list", ())]) - 1
                if not (indent := lines[at][: first.col_offset]).strip():
                    yield path, node.name, "".join([*lines[:at], f"{indent}raise RuntimeError\n", *lines[at:]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--functions", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with scratch_folder() as scratch:
        root = as_repository(options.project, scratch / "project")
        paths = sorted(path.relative_to(root).as_posix() for path in root.rglob("*.py"))
        suite = {path for path in paths if is_named_as_test(path) and not path.endswith("conftest.py")}
        always = failures(root)
        if always is None:
            sys.exit("pytest can't run this project's tests")
        versions = list(broken_versions(root, paths))
        random.Random(options.seed).shuffle(versions)
        trials: list[tuple[set[str], set[str]]] = []
        for path, name, text in versions:
            original = (root / path).read_bytes()
            (root / path).write_text(text, "utf-8")
            failed = failures(root)
            failing = suite if failed is None else {test.partition("::")[0] for test in failed - always}
            if failing:
                chosen = set(run(root, sys.executable, "-m", "lodemap", "changes", "--tests").splitlines())
                trials.append((failing, chosen))
                print(
                    f"{path} {name}: {len(failing)} fail, {len(chosen)} chosen, missed {sorted(failing - chosen)}",
                    flush=True,
                )
            (root / path).write_bytes(original)
            if len(trials) == options.functions:
                break
    named, total = sum(len(f & c) for f, c in trials), sum(len(f) for f, _ in trials)
    share = sum(len(chosen & suite) for _, chosen in trials) / len(trials) / len(suite)
    print(f"named {named} of {total} failing test files ({named / total:.3f}); chose {share:.0%} of {len(suite)} files")


if __name__ == "__main__":
    main()
