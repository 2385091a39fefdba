"""Times building an index and keeping it fresh, and what an agent's client waits for."""

import json
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks import corpora
from benchmarks.parse import source_files
from benchmarks.server import Server, serving
from benchmarks.subjects import Subject
from benchmarks.timing import LODEMAP, Cost, lodemap_cost, median, repeated, run

Costs = Iterator[tuple[str, Cost]]

# A server has taken in a change once it has worked, and then used next to no CPU for this long.
_SETTLE_SECONDS = 0.12
_IDLE_CPU = 0.0004
_SHELL = {"hook_event_name": "PreToolUse", "tool_name": "Bash"}
_START = {"hook_event_name": "SessionStart"}
_serial = count()


def edit_body(subject: Subject, root: Path) -> None:
    file = root / subject.file
    text = file.read_text("utf-8")
    assert text.count(subject.statement) == 1
    file.write_text(text.replace(subject.statement, subject.addition + subject.statement), "utf-8")


def after(change: Callable[[], object], measure: Callable[[], Cost]) -> Cost:
    def once() -> Cost:
        change()
        return measure()

    return repeated(once, most=5, seconds=1)


def handshake(root: Path) -> Cost:
    started = time.perf_counter()
    with serving(root) as server:
        return Cost(time.perf_counter() - started, server.cpu())


def building(root: Path, home: Path) -> Costs:
    """Leaves a new index in `home`."""
    forget = partial(shutil.rmtree, home, ignore_errors=True)
    yield "parsing alone, on one core", repeated(lambda: run(sys.executable, "-m", "benchmarks.parse", root)[0], 3, 1)
    yield "hook at a conversation's start, with no index", hook_cost(root, _START)
    yield "MCP handshake and list of tools, with no index", after(forget, partial(handshake, root))
    yield "cold `index`", after(forget, partial(lodemap_cost, root, "index"))
    corpora.run(root, "git", "worktree", "add", "--detach", worktree := root.with_name("worktree"))
    yield "`index` of a new worktree", lodemap_cost(worktree, "index")
    corpora.run(root, "git", "worktree", "remove", worktree)
    lodemap_cost(root, "projects", "--prune")


def hook_cost(root: Path, event: dict[str, object]) -> Cost:
    given = json.dumps({"session_id": "benchmark", "cwd": str(root), **event}).encode()
    run(LODEMAP, "hook", given=given)
    return repeated(lambda: run(LODEMAP, "hook", given=given)[0])


def hooks(root: Path) -> Costs:
    yield "hook with nothing to say", hook_cost(root, _SHELL | {"tool_input": {"command": "make test | tail"}})
    yield "hook for a search, after the reminder", hook_cost(root, _SHELL | {"tool_input": {"command": "rg word"}})
    yield "hook at a conversation's start", hook_cost(root, _START)


def editing(subject: Subject, root: Path) -> Costs:
    edit = partial(edit_body, subject, root)
    questions = (["callers", subject.function], ["impact", subject.function], ["architecture"])
    for words in questions:
        lodemap_cost(root, *words)
    for words in (["index"], *questions):
        yield f"CLI `{words[0]}` after an edit in a body", after(edit, partial(lodemap_cost, root, *words))
    with serving(root, "--tools", "all") as server:
        for tool, *symbol in questions:
            ask = partial(server.cost, tool, {"symbol": symbol[0]} if symbol else {})
            ask()
            yield f"MCP `{tool}` after an edit in a body", after(edit, ask)
        yield from saving(subject, root, server)


def saving(subject: Subject, root: Path, server: Server) -> Costs:
    """The CPU time of all of the server's threads and workers, while nothing is asked."""
    suffix = Path(subject.file).suffix
    files = sorted((file for file in source_files(root) if file.suffix == suffix), key=lambda file: file.stat().st_size)
    typical = files[len(files) // 2]
    text, added = typical.read_text("utf-8"), typical.with_name(f"added{suffix}")

    def save(file: Path) -> None:
        file.write_text(f"{text}\n{subject.comment} {next(_serial)}\n", "utf-8")

    def taking_in(change: Callable[[], object]) -> Cost:
        readings = [server.cpu()]
        change()
        while readings[-1] - readings[0] < _IDLE_CPU or readings[-1] - readings[-2] > _IDLE_CPU:
            time.sleep(_SETTLE_SECONDS)
            readings.append(server.cpu())
        return Cost(0, readings[-1] - readings[0])

    taking_in(partial(save, typical))
    saves = [taking_in(partial(save, typical)) for _ in range(7)]
    yield f"server takes in a saved file of median size ({len(text):,} bytes)", median(saves)
    additions, removals = [], []
    for _ in range(3):
        additions.append(taking_in(partial(save, added)))
        removals.append(taking_in(added.unlink))
    yield "server takes in a new file", median(additions)
    yield "server takes in a removal", median(removals)
