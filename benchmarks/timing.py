"""Measures commands and calls, and prints Markdown tables."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

LODEMAP = str(Path(sys.executable).with_name("lodemap"))
_LAUNCH = (sys.executable, "-IS", Path(__file__).with_name("launch.py"))

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command would compile its modules again


class Cost(NamedTuple):
    wall: float  # seconds
    cpu: float
    megabytes: float = 0.0  # the peak of a command's largest process


def attempt(*command: str | Path, given: bytes = b"") -> tuple[Cost, subprocess.CompletedProcess[bytes]]:
    """The cost of a whole process, with the children that it waits for, and how it ended."""
    with tempfile.TemporaryFile() as report:
        launch = [*_LAUNCH, str(report.fileno()), *command]
        done = subprocess.run(launch, input=given, capture_output=True, pass_fds=[report.fileno()])
        report.seek(0)
        return Cost(*map(float, report.read().split())), done


def run(*command: str | Path, given: bytes = b"", check: bool = True) -> tuple[Cost, bytes]:
    """The cost of a whole process, and what it printed."""
    cost, done = attempt(*command, given=given)
    if check and done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stderr.decode()}")
    return cost, done.stdout


def lodemap_cost(project: str | Path, *arguments: str | Path) -> Cost:
    return run(LODEMAP, "-C", project, *arguments)[0]


def own_cpu() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def call_cost(call: Callable[[], object], cpu_clock: Callable[[], float] = own_cpu) -> Cost:
    cpu, started = cpu_clock(), time.perf_counter()
    call()
    return Cost(time.perf_counter() - started, cpu_clock() - cpu)


def median(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def repeated(measure: Callable[[], Cost], most: int = 9, seconds: float = 0.25) -> Cost:
    """The median of as many runs as fit in the time, and of one at least."""
    costs = [measure()]
    while len(costs) < most and sum(cost.wall for cost in costs) < seconds:
        costs.append(measure())
    return median(costs)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder, whose `home` holds lodemap's indexes, settings and memories meanwhile."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LODEMAP_HOME"] = os.path.join(folder, "home")
        yield Path(folder).resolve()


def milliseconds(seconds: float) -> str:
    """Blank for 0, which stands for what was not measured."""
    return f"{seconds * 1000:,.{2 if seconds < 0.002 else 1 if seconds < 0.02 else 0}f}" if seconds else ""


def print_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---", *["---:"] * (len(header) - 1)], *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


def print_costs(costs: Iterable[tuple[str, Cost]]) -> None:
    rows = [
        (label, milliseconds(cost.wall), milliseconds(cost.cpu), f"{cost.megabytes:,.0f}" if cost.megabytes else "")
        for label, cost in costs
    ]
    print_table(("", "wall, ms", "CPU, ms", "peak MB"), rows)
