"""Text for `trace`."""

from collections.abc import Iterator
from itertools import groupby

from lodemap.operations.follow.trace import Step, Trace
from lodemap.surfaces.text import closing
from lodemap.surfaces.text.symbols import bracketed, by_file, evidence, heading

_TITLES = {"in": "Called from:", "out": "Calls:", "flow": "The value goes to:"}


def trace(answer: Trace) -> Iterator[str]:
    yield from map(heading, answer.symbols)
    for group, run in groupby(answer.results, lambda step: step.group):
        steps = list(run)
        if group in _TITLES:
            yield _TITLES[group]
            yield from map(_branch, steps)
        else:
            yield f"Path {group}, from {steps[0].source}:"
            yield from by_file(steps, _steps_in_file)
    yield from closing(answer)


def _steps_in_file(steps: list[Step]) -> tuple[str, list[str]]:
    shared, labels = bracketed([_labels(step) for step in steps])
    rows = zip(steps, labels, strict=True)
    return shared, [f"  {step.line} -> {step.target}: {step.text}{label}" for step, label in rows]


def _labels(step: Step) -> str:
    return f"{step.label}, {evidence(step.via, step.score) if step.target_path else step.via}"


def _branch(step: Step) -> str:
    indent, labels = "  " * step.depth, f"[{_labels(step)}]"
    if step.group == "in":
        return f"{indent}<- {step.source} {labels} {step.path}:{step.line}"
    if step.group == "out":
        return f"{indent}-> {step.target} {labels} line {step.line}, defined at {step.target_path}:{step.target_line}"
    return f"{indent}-> {step.target} {labels} {step.path}:{step.line}: {step.text}"
