"""Times search on Django, and the scan of vectors.

Usage: python benchmarks/search.py DJANGO [SEMBLE]

SEMBLE is that tool's executable, to time its first search too; SEMBLE_MODEL_NAME may name a model's folder for it.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import lodemap

PROJECT = sys.argv[1]
SEARCH = [str(Path(sys.executable).with_name("lodemap")), "-C", PROJECT, "search"]
SETS = json.loads(Path(__file__).with_name("search_questions.json").read_text("utf-8"))["django"]
QUESTIONS = [row["question"] for row in SETS["shared words"]]


def cpu_seconds() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(label: str, runs: Sequence[Callable[[], object]]) -> None:
    walls, cpus = [], []
    for run in runs:
        wall, cpu = time.perf_counter(), cpu_seconds()
        run()
        walls.append((time.perf_counter() - wall) * 1000)
        cpus.append((cpu_seconds() - cpu) * 1000)
    wall, cpu = statistics.median(walls), statistics.median(cpus)
    print(f"{label:<44}{wall:10,.1f} ms wall (slowest {max(walls):,.1f}){cpu:10,.1f} ms CPU", flush=True)


def from_nothing(command: list[str], variable: str) -> None:
    with tempfile.TemporaryDirectory() as home:
        subprocess.check_output(command, env={**os.environ, variable: home})


def searches() -> None:
    measure("first search, no index", [partial(from_nothing, [*SEARCH, QUESTIONS[0]], "LODEMAP_HOME")] * 3)
    for semble in sys.argv[2:]:
        command = [semble, "search", QUESTIONS[0], PROJECT]
        measure("semble's first search", [partial(from_nothing, command, "SEMBLE_CACHE_LOCATION")] * 3)
    with tempfile.TemporaryDirectory() as os.environ["LODEMAP_HOME"], lodemap.open(PROJECT) as project:
        subprocess.check_output([*SEARCH, "anything"])
        measure("later search, whole command", [partial(subprocess.check_output, [*SEARCH, q]) for q in QUESTIONS])
        project._workspace.session().index.watch()  # as the MCP server does
        project.search("anything")
        for label in ("warm search, new question", "warm search, asked before"):
            measure(label, [partial(project.search, question) for question in QUESTIONS])


def scans() -> None:
    import numpy as np

    from lodemap.search.vectors.scan import cosines

    def nearest(rows: np.ndarray, scales: np.ndarray, question: np.ndarray) -> object:
        return np.argpartition(cosines(rows, scales, question), -10)[-10:]

    chance = np.random.default_rng(0)
    for count in (10_000, 500_000):
        rows, scales = chance.integers(-127, 128, (count, 256), np.int8), np.ones(count, np.float32)
        questions = chance.standard_normal((21, 256), np.float32)
        measure(f"nearest 10 of {count:,} vectors, 256 wide", [partial(nearest, rows, scales, q) for q in questions])


if __name__ == "__main__":
    searches()
    scans()
