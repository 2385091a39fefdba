"""Times the whole `lodemap hook` process, as an agent's client waits for it.

Usage: python benchmarks/hook.py PROJECT
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LODEMAP = str(Path(sys.executable).with_name("lodemap"))
SHELL = {"hook_event_name": "PreToolUse", "tool_name": "Bash"}


def measure(label: str, event: dict[str, object], runs: int) -> None:
    given = json.dumps({"session_id": "benchmark", "cwd": os.path.abspath(sys.argv[1]), **event}).encode()
    walls, cpus = [], []
    for _ in range(runs):
        wall, cpu = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        output = subprocess.check_output([LODEMAP, "hook"], input=given)
        walls.append(time.perf_counter() - wall)
        cpus.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu)
    wall, cpu = statistics.median(walls) * 1000, statistics.median(cpus) * 1000
    print(f"{label:<40}{wall:7.0f} ms wall{cpu:7.0f} ms CPU{len(output):7,} bytes")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["LODEMAP_HOME"]:
        measure("a command that is no search", SHELL | {"tool_input": {"command": "make test | tail"}}, 31)
        measure("a search, after the reminder", SHELL | {"tool_input": {"command": "rg word"}}, 31)
        measure("a conversation's start, with no index", {"hook_event_name": "SessionStart"}, 5)
        subprocess.check_output([LODEMAP, "-C", sys.argv[1], "index"])
        measure("a conversation's start, indexed", {"hook_event_name": "SessionStart"}, 5)
