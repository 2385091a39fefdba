"""Counts the calls and bytes that lodemap's default tools need for twenty questions, beside ripgrep and reads.

Usage: python -m benchmarks.savings [--show]

`--show` prints every call and its output. docs/savings.md has the method.
"""

import re
import shlex
import sys
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.corpora import CORPORA, run
from benchmarks.server import Server, serving
from benchmarks.timing import print_table, scratch_folder

QUESTIONS = tomllib.loads(Path(__file__).with_name("savings_questions.toml").read_text("utf-8"))
WHOLE_READ_LINES = 2000  # what agents' read tools give when no range is named
_PATH = re.compile(r"[\w./-]+\.(?:py|java|rs)\b")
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
        yield Step(str(step), server.ask(step["tool"], arguments))


def lines_about(path: str, steps: list[Step]) -> Iterator[str]:
    """The lines of output that name a file, or come under the last mention of it in the output or the call."""
    for step in steps:
        current = _PATH.findall(step.call)
        for line in step.output.splitlines():
            named = _PATH.findall(line)
            if any(f"/{each}".endswith(f"/{path}") for each in named or current):
                yield line
            if _PATH.match(line):
                current = named


def is_shown(fact: str, root: Path, steps: list[Step]) -> bool:
    path, first, last, name = _FACT.fullmatch(fact).groups()
    lines = list(lines_about(path, steps))
    if last:
        (file,) = root.rglob(path)
        code = file.read_text("utf-8").split("\n")[int(first) - 1 : int(last)]
        return all(any(wanted.strip() in line for line in lines) for wanted in code)
    return any(all(re.search(rf"\b{word}\b", line) for word in (first, name) if word) for line in lines)


def follow(plan: Iterable[Step], facts: list[str], root: Path) -> Spent:
    steps, missing = [], facts
    for step in plan:
        if "--show" in sys.argv:
            print(f">>> {step.call}\n{step.output}\n")
        steps.append(step)
        if not (missing := [fact for fact in missing if not is_shown(fact, root, steps)]):
            break
    return Spent(len(steps), sum(len(step.output.encode()) for step in steps), missing)


def measure(name: str, scratch: Path) -> Iterator[tuple[str, list[Spent]]]:
    root = CORPORA[name].checkout(scratch / name)
    with serving(root) as server:
        for row in QUESTIONS[name]:
            plans = (
                lodemap_steps(server, row["lodemap"]),
                grep_steps(root, row["grep"], whole_files=False),
                grep_steps(root, row["grep"], whole_files=True),
            )
            yield row["question"], [follow(plan, row["facts"], root) for plan in plans]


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
