"""Whether what `unused` is sure of can be deleted, and how much it finds of what other tools report.

    python -m benchmarks.unused delete FOLDER COMMAND     deletes it all from FOLDER, and then runs COMMAND there
    python -m benchmarks.unused recall FOLDER REPORT      REPORT is from `knip --reporter json` or `deadcode -json`
    python -m benchmarks.unused sample FOLDER ...         draws 100 claims to be read, evenly over the folders

`delete` changes FOLDER, so give it a copy. COMMAND should build the project and run its tests.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

import lodemap
from lodemap.operations.orient.unused import WHOLE_FILE, Unused, UnusedCode

EMPTY_IMPORT = re.compile(r"(?m)^ *(?:import (?:type )?\{\s*\} from .*|from \S+ import *(?:\(\s*\))? *)$")
GO_SPARE_IMPORT = re.compile(r"(?m)^(?:\./)?(\S+\.go):(\d+):\d+: .* imported (?:as \w+ )?and not used")


def unused_in(folder: Path) -> UnusedCode:
    with lodemap.open(folder) as project:
        return project.unused(limit=10**6)


def delete(folder: Path, rows: list[Unused]) -> None:
    """Lines are emptied and not removed, so that the numbers of the others hold."""
    lines: dict[str, list[str]] = {}

    def lines_of(path: str) -> list[str]:
        return lines.setdefault(path, (folder / path).read_text(encoding="utf-8").split("\n"))

    for row in rows:
        text = lines_of(row.path)
        indent = re.sub(r"\S.*", "", text[row.start_line - 1])
        text[row.start_line - 1 : row.end_line] = [""] * (row.end_line - row.start_line + 1)
        if indent and row.path.endswith(".py"):
            text[row.start_line - 1] = f"{indent}pass"
        for path, line in (place.rsplit(":", 1) for place in row.also_at):
            remove_name(lines_of(path), int(line) - 1, row.name.rpartition(".")[2])
    for path, text in lines.items():
        (folder / path).write_text(EMPTY_IMPORT.sub("", "\n".join(text)), encoding="utf-8")
    for row in rows:
        if row.kind == WHOLE_FILE:
            (folder / row.path).unlink()


def remove_name(text: list[str], number: int, name: str) -> None:
    """From a list of imports or exports. A statement that is about this name alone goes whole."""
    if re.match(rf"{name}\.|export default |import \w+ from ", text[number]):
        while text[number].endswith("="):
            text[number], number = "", number + 1
        text[number] = ""
    else:
        text[number] = re.sub(rf"(?<![\w./])(type )?{name}( as \w+)?(?![\w./])\s*,?", "", text[number], count=1)
        if re.match(r"\s*from \S+ import [^(]*,\s*$", text[number]):
            text[number] = text[number].rstrip(" ,")


def passes(folder: Path, command: str) -> bool:
    """Go refuses an import that deleted code alone needed, so the ones that it names are removed too."""
    while True:
        done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True, check=False)
        spare = set(GO_SPARE_IMPORT.findall(done.stdout + done.stderr))
        if not spare:
            print((done.stdout + done.stderr)[-3000:])
            return not done.returncode
        for path, line in spare:
            text = (folder / path).read_text(encoding="utf-8").split("\n")
            text[int(line) - 1] = ""
            (folder / path).write_text("\n".join(text), encoding="utf-8")


def reported(folder: Path, report: Any) -> Iterator[tuple[str, str]]:
    """Each path and name, which is empty for a whole file.

    knip also reports an export that its own file uses. That one can't be deleted, so only those count whose name stands
    nowhere in the file but in its declaration, its export and its label.
    """
    if isinstance(report, list):
        yield from ((each["Position"]["File"], each["Name"]) for package in report for each in package["Funcs"])
        return
    yield from ((path, "") for path in report.get("files", ()))
    for issue in report["issues"]:
        source = (folder / issue["file"]).read_text(encoding="utf-8")
        code = re.sub(r"export (type )?\{[^}]*\}|\w+\.displayName =\s*\S+|(?m:^\s*(//|/?\*).*)", "", source)
        names = (each["name"] for each in (*issue.get("exports", ()), *issue.get("types", ())))
        yield from ((issue["file"], name) for name in names if len(re.findall(rf"(?<![\w.]){name}\b", code)) == 1)


def print_recall(folder: Path, report: Path) -> None:
    answer = unused_in(folder)
    found: dict[str, list[tuple[str, str]]] = defaultdict(list)
    sure, guessed = (
        {(row.path, "" if row.kind == WHOLE_FILE else row.name) for row in rows}
        for rows in (answer.results, answer.guesses)
    )
    for path, name in reported(folder, json.loads(report.read_text(encoding="utf-8"))):
        places = {(path, name), (path, ""), (path, name.partition(".")[0])}
        found["sure" if places & sure else "guessed" if places & guessed else "missed"].append((path, name))
    for verdict in ("guessed", "missed"):
        for path, name in found[verdict]:
            print(verdict, path, name)
    print({verdict: len(rows) for verdict, rows in found.items()})


def print_sample(folders: list[Path], seed: int) -> None:
    chance = random.Random(seed)
    claims = [[(folder.name, row) for row in unused_in(folder).results] for folder in folders]
    turns = zip_longest(*[chance.sample(each, len(each)) for each in claims])
    for name, row in sorted(islice(filter(None, chain.from_iterable(turns)), 100)):
        print(name, row.path, row.line, row.kind, row.name, row.why, sep="\t")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=("delete", "recall", "sample"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("rest", nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.job == "sample":
        print_sample([arguments.folder, *map(Path, arguments.rest)], arguments.seed)
    elif arguments.job == "recall":
        print_recall(arguments.folder, Path(arguments.rest[0]))
    else:
        rows = unused_in(arguments.folder).results
        delete(arguments.folder, rows)
        has_passed = passes(arguments.folder, arguments.rest[0])
        print(f"{len(rows)} deleted; the command {'passes' if has_passed else 'FAILS'}")
        return not has_passed
    return 0


if __name__ == "__main__":
    sys.exit(main())
