"""Times search on Django, and the scan of vectors.

Usage: python -m benchmarks.search [SEMBLE]

SEMBLE is that tool's executable, to time its first search too; SEMBLE_MODEL_NAME may name a model's folder for it.
"""

import json
import os
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import lodemap
from benchmarks.corpora import CORPORA
from benchmarks.timing import LODEMAP, Cost, call_cost, lodemap_cost, median, print_costs, run, scratch_folder
from lodemap.search.vectors.scan import cosines

SETS = json.loads(Path(__file__).with_name("search_questions.json").read_text("utf-8"))["django"]
QUESTIONS = [row["question"] for row in SETS["shared words"]]


def from_nothing(*command: str | Path) -> Cost:
    with scratch_folder() as scratch:
        os.environ["SEMBLE_CACHE_LOCATION"] = str(scratch)
        return run(*command)[0]


def searches(root: Path) -> Iterator[tuple[str, Cost]]:
    yield "first search, no index", median(from_nothing(LODEMAP, "-C", root, "search", QUESTIONS[0]) for _ in range(3))
    for semble in sys.argv[1:]:
        yield "semble's first search", median(from_nothing(semble, "search", QUESTIONS[0], root) for _ in range(3))
    with scratch_folder(), lodemap.open(root) as project:
        lodemap_cost(root, "search", "anything")
        yield "later search, whole command", median(lodemap_cost(root, "search", question) for question in QUESTIONS)
        project._workspace.session().index.watch()  # as the MCP server does
        project.search("anything")
        for label in ("warm search, new question", "warm search, asked before"):
            yield label, median(call_cost(partial(project.search, question)) for question in QUESTIONS)


def nearest(rows: np.ndarray, scales: np.ndarray, question: np.ndarray) -> object:
    return np.argpartition(cosines(rows, scales, question), -10)[-10:]


def scans() -> Iterator[tuple[str, Cost]]:
    chance = np.random.default_rng(0)
    for count in (10_000, 500_000):
        rows, scales = chance.integers(-127, 128, (count, 256), np.int8), np.ones(count, np.float32)
        questions = chance.standard_normal((21, 256), np.float32)
        costs = [call_cost(partial(nearest, rows, scales, question)) for question in questions]
        yield f"nearest 10 of {count:,} vectors, 256 wide", median(costs)


if __name__ == "__main__":
    print_costs([*searches(CORPORA["django"].original()), *scans()])
