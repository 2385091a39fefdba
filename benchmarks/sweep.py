"""Runs every operation on a copy of each git repository, and prints the crashes, refusals and slow steps.

Symbols, edits and the order of the questions are drawn by the seed, so each operation is somewhere the first to need
the graph. A refusal may be right, as when a rename would collide. Exits with 1 after a crash.
"""

import argparse
import os
import random
import shlex
import shutil
import sys
import traceback
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO

import lodemap
from benchmarks.breaking_edits import random_edits
from benchmarks.corpora import run
from benchmarks.subjects import QUESTIONS
from benchmarks.timing import LODEMAP, attempt, call_cost, scratch_folder
from lodemap.api import Project
from lodemap.errors import LodemapError
from lodemap.files.roles import is_production
from lodemap.indexing.snapshot import Snapshot
from lodemap.operations.session import Session
from lodemap.resolve.monikers import moniker, visible_definitions
from lodemap.syntax.facts import CLASS_KINDS, FUNCTION_KINDS, Definition

_FILES_DRAWN = 60
_EDITS = 4
_TIMEOUT = "300"  # seconds
_LEFT_OUT = ("migrate", "forget", "import memories", "view")  # three read no code, and `view` is asked after the edits
_AFTER_EDITS = ("changes", "changes --tests", "check", "impact {edited}", "unused", "view --changes", "status --verify")
_OF_ANY_SYMBOL = ("source", "callers", "callees", "refs", "explore", "impact", "trace")


class Step(NamedTuple):
    question: str
    seconds: float  # of CPU
    fault: str = ""  # "crash" or "refusal"
    message: str = ""


def command(root: Path, line: str, answers: TextIO) -> Step:
    cost, done = attempt("timeout", _TIMEOUT, LODEMAP, "-C", root, *shlex.split(line))
    message = done.stderr.decode(errors="replace").strip()
    print(f"$ {line}  # {cost.cpu:.1f} s, {cost.megabytes:.0f} MB", file=answers)
    print(done.stdout[:10_000].decode(errors="replace"), message, file=answers, flush=True)
    if not done.returncode or (done.returncode == 1 and line == "check" and not message):
        return Step(line, cost.cpu)
    is_refusal = done.returncode in (1, 2) and ("Traceback" not in message or "\nlodemap.errors." in message)
    if is_refusal:
        return Step(line, cost.cpu, "refusal", message.rpartition("\nlodemap.errors.")[2])
    return Step(line, cost.cpu, "crash", message or f"exit code {done.returncode}")


def call(project: Project, method: str, *arguments: str) -> Step:
    question = f"{method}{arguments}"
    try:
        return Step(question, call_cost(partial(getattr(project, method), *arguments)).cpu)
    except LodemapError as error:
        return Step(question, 0, "refusal", str(error))
    except Exception:
        return Step(question, 0, "crash", traceback.format_exc())


def draw_definitions(snapshot: Snapshot, chance: random.Random) -> list[Definition]:
    paths = sorted(filter(is_production, snapshot.languages))
    files = map(snapshot.facts, chance.sample(paths, min(len(paths), _FILES_DRAWN)))
    found = [d for facts in files for d in visible_definitions(facts) if d.name.isidentifier()]
    return chance.sample(found, len(found))


def blanks(definitions: list[Definition], inputs: Path) -> dict[str, str]:
    """What to fill `QUESTIONS` with."""
    function, caller, *_ = sorted(definitions, key=lambda d: d.kind not in ("function", "method"))
    base, derived, *_ = sorted(definitions, key=lambda d: d.kind not in CLASS_KINDS)
    symbols = {"function": function, "caller": caller, "base": base, "derived": derived}
    unquoted = {name: moniker(d) for name, d in symbols.items()} | {"file": function.file.path, "inputs": str(inputs)}
    words = f"where is {function.name} used when a request fails"
    return {name: shlex.quote(text) for name, text in unquoted.items()} | {"words": words, "pattern": "(comment) @c"}


def edit(root: Path, snapshot: Snapshot, languages: tuple[str, ...], seed: int) -> str:
    """Breaks a few declarations, and gives one of their files, or the whole folder if none can be."""
    edits = {each.path: each.source for each in islice(random_edits(snapshot, languages, seed), _EDITS)}
    for path, source in edits.items():
        (root / path).write_bytes(source)
    return next(iter(edits), ".")


def steps(root: Path, seed: int, symbols: int, answers: TextIO) -> Iterator[Step]:
    yield (indexed := command(root, "index", answers))
    if indexed.fault:
        return
    chance = random.Random(f"{seed} {root.name}")
    with lodemap.open(root) as project:
        snapshot = Session(str(root)).snapshot
        definitions = draw_definitions(snapshot, chance)
        filled = blanks(definitions, root.parent)
        lines = [line for line in QUESTIONS if line != "index" and not line.startswith(_LEFT_OUT)]
        stateful = next(number for number, line in enumerate(lines) if line.startswith("remember"))
        for line in chance.sample(lines[:stateful], stateful):
            yield command(root, line.format(**filled), answers)
        for definition in definitions[:symbols]:
            yield from (call(project, method, moniker(definition)) for method in _OF_ANY_SYMBOL)
            yield call(project, "rename", moniker(definition), f"{definition.name}Anew")
        languages = tuple({d.file.language for d in definitions if d.kind in FUNCTION_KINDS})
        filled["edited"] = shlex.quote(edit(root, snapshot, languages, seed))
    for line in (*_AFTER_EDITS, *lines[stateful:]):
        yield command(root, line.format(**filled), answers)


def sweep(repository: Path, options: argparse.Namespace) -> Counter[str]:
    counts: Counter[str] = Counter()
    seconds = 0.0
    kept = options.answers / f"{repository.name}.txt" if options.answers else os.devnull
    with scratch_folder() as scratch, open(kept, "w", encoding="utf-8") as answers:
        if (repository / ".git").is_dir():  # a copy also has its installed libraries
            shutil.copytree(repository, scratch / repository.name, symlinks=True)
        else:
            run(scratch, "git", "clone", "--shared", repository, repository.name)
        for step in steps(scratch / repository.name, options.seed, options.symbols, answers):
            verdict = step.fault or ("slow" if step.seconds > options.slow else "fine")
            counts[verdict] += 1
            seconds += step.seconds
            if verdict != "fine":
                print(f"{repository.name}: {verdict}, {step.seconds:.1f} s: {step.question}", step.message, flush=True)
    print(f"{repository.name}: {counts.total()} steps in {seconds:.0f} s of CPU: {dict(counts)}", flush=True)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.sweep", description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--symbols", type=int, default=6, help="more to ask about, through Python")
    parser.add_argument("--slow", type=float, default=10, help="seconds of CPU, with those of workers")
    parser.add_argument("--answers", type=Path, help="a folder for the start of each answer")
    options = parser.parse_args()
    os.environ["LODEMAP_DEBUG"] = "1"  # a traceback tells a crash from a refusal
    counts = [sweep(repository.absolute(), options) for repository in options.repositories]
    sys.exit(any(each["crash"] for each in counts))


if __name__ == "__main__":
    main()
