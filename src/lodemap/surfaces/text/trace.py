"""Text for `trace`."""

from collections.abc import Iterator

from lodemap.operations.follow.trace import Step, Trace
from lodemap.surfaces.text import closing
from lodemap.surfaces.text.symbols import evidence, heading

_TITLES = {"in": "Called from:", "out": "Calls:", "flow": "The value goes to:"}


def trace(answer: Trace) -> Iterator[str]:
    yield from map(heading, answer.symbols)
    group = None
    for step in answer.results:
        if step.group != group:
            group = step.group
            yield _TITLES.get(group, f"Path {group}, from {step.source}:")
        yield _line(step)
    yield from closing(answer)


def _line(step: Step) -> str:
    labels = f"[{step.label}, {evidence(step.via, step.score) if step.target_path else step.via}]"
    indent = "  " * (step.depth if step.group in _TITLES else 1)
    if step.group == "in":
        return f"{indent}<- {step.source} {labels} {step.path}:{step.line}"
    if step.group == "out":
        return f"{indent}-> {step.target} {labels} line {step.line}, defined at {step.target_path}:{step.target_line}"
    return f"{indent}-> {step.target} {labels} {step.path}:{step.line}: {step.text}"
