"""Counts the calls and bytes that lodemap's default tools need for twenty questions, beside ripgrep and reads.

Usage: python -m benchmarks.savings [--show]

`--show` prints every call and its output. docs/savings.md has the method.
"""

import re
import shlex
import sys
import tomllib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.corpora import CORPORA, Corpus, from_github, run
from benchmarks.server import Server, serving
from benchmarks.timing import print_table, scratch_folder

QUESTIONS = tomllib.loads(Path(__file__).with_name("savings_questions.toml").read_text("utf-8"))
APPLICATIONS = {
    name: Corpus(name, partial(from_github, owner), repository, commit)
    for name, owner, repository, commit in (
        ("miniflux", "miniflux", "v2", "106cdd09e1557222303f3ed1376e1dadf0638621"),
        ("spliit", "spliit-app", "spliit", "edcf11ea1485ef42797728d0dcc97735ea51b547"),
        ("lobsters", "lobsters", "lobsters", "57268d762e1c2c95b7a8e64ee8deb259cddd8cc0"),
    )
} | {"healthchecks": CORPORA["healthchecks"]._replace(title="healthchecks")}
WHOLE_READ_LINES = 2000  # what agents' read tools give when no range is named
_PATH = re.compile(r"[\w./\[\]-]+\.(?:py|go|html\.erb|html|tsx?|js|rb|prisma)\b")
_FACT = re.compile(r"(?P<path>[^:\s]+)(?::(?P<first>\d+)(?:-(?P<last>\d+))?)?(?: (?P<name>\w+))?")


class Step(NamedTuple):
    call: str
    output: str


class Spent(NamedTuple):
    calls: int
    size: int
    missing: list[str]


def grep_steps(root: Path, plan: list[str], whole_files: bool) -> Iterator[Step]:
    already_read = set()
    for step in plan:
        words = shlex.split(step)
        if words[0] != "read":
            yield Step(step, run(root, "rg", "--no-config", "--line-number", "--heading", "--sort=path", *words))
        elif not (whole_files and words[1] in already_read):
            already_read.add(words[1])
            first, last = (1, WHOLE_READ_LINES) if whole_files else map(int, words[2:])
            lines = (root / words[1]).read_text("utf-8").split("\n")[first - 1 : last]
            yield Step(step, "".join(f"{number}\t{line}\n" for number, line in enumerate(lines, first)))


def lodemap_steps(server: Server, plan: list[dict[str, Any]]) -> Iterator[Step]:
    for step in plan:
        arguments = {name: value for name, value in step.items() if name != "tool"}
        try:
            output = server.ask(step["tool"], arguments)
        except RuntimeError as refusal:
            output = str(refusal)
        yield Step(str(step), output)


def lines_about(path: str, steps: list[Step]) -> Iterator[str]:
    """The lines of output that name a file, or come under the last mention of it in the output or the call."""
    for step in steps:
        current = _PATH.findall(step.call)
        for line in step.output.splitlines():
            named = _PATH.findall(line)
            if _PATH.match(line):
                current = named[:1]
            if any(f"/{each}".endswith(f"/{path}") for each in named + current):
                yield line


def is_shown(fact: str, root: Path, steps: list[Step]) -> bool:
    path, first, last, name = _FACT.fullmatch(fact).groups()
    lines = list(lines_about(path, steps))
    if last:
        (file,) = root.rglob(path)
        code = file.read_text("utf-8").split("\n")[int(first) - 1 : int(last)]
        return all(any(wanted.strip() in line for line in lines) for wanted in code)
    return any(all(re.search(rf"\b{word}\b", line) for word in (first, name) if word) for line in lines)


def not_shown(row: dict[str, Any], root: Path, steps: list[Step]) -> list[str]:
    return [fact for fact in row["facts"] if not is_shown(fact, root, steps)]


def spent(row: dict[str, Any], root: Path, steps: list[Step], whole_files: bool = False) -> Spent:
    """What the steps cost, with the reads that settle the doubtful hits among them."""
    reads = [read for hit, read in row.get("doubts", {}).items() if is_shown(hit, root, steps)]
    steps = [*steps, *grep_steps(root, reads, whole_files)]
    return Spent(len(steps), sum(len(step.output.encode()) for step in steps), not_shown(row, root, steps))


def compare(row: dict[str, Any], root: Path, server: Server) -> list[Spent]:
    ours = list(lodemap_steps(server, row["lodemap"]))
    exact, whole = (list(grep_steps(root, row["grep"], whole_files)) for whole_files in (False, True))
    if "--show" in sys.argv:
        print(*(f">>> {step.call}\n{step.output}\n" for step in ours + exact), sep="\n")
    # Where lodemap leaves something out, an agent has to do all of grep's work as well.
    missing = not_shown(row, root, ours)
    return [
        spent(row, root, ours + exact if missing else ours)._replace(missing=missing),
        spent(row, root, exact),
        spent(row, root, whole, whole_files=True),
    ]


def measure(name: str, scratch: Path) -> Iterator[tuple[str, list[Spent]]]:
    root = APPLICATIONS[name].checkout(scratch / name)
    with serving(root) as server:
        for row in QUESTIONS[name]:
            yield row["question"], compare(row, root, server)


def main() -> None:
    with scratch_folder() as scratch:
        results = dict(result for name in QUESTIONS for result in measure(name, scratch))
    totals = [
        Spent(sum(each.calls for each in side), sum(each.size for each in side), [])
        for side in zip(*results.values(), strict=True)
    ]
    rows = [
        (question, *(f"{side.size:,} in {side.calls}" for side in sides))
        for question, sides in {**results, "**All**": totals}.items()
    ]
    shares = (f"{totals[0].size / side.size:.0%} in {totals[0].calls / side.calls:.0%}" for side in totals[1:])
    rows.append(("**lodemap's share**", "", *shares))
    print_table(("bytes in calls", "lodemap", "grep, exact reads", "grep, whole files"), rows)
    incomplete = [
        f"{label} did not show {side.missing} for: {question}"
        for question, sides in results.items()
        for label, side in zip(("lodemap", "grep", "grep with whole files"), sides, strict=True)
        if side.missing
    ]
    sys.exit("\n".join(incomplete) or None)


if __name__ == "__main__":
    main()
