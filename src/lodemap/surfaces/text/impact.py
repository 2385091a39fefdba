"""Text for `impact`."""

from collections.abc import Iterator

from lodemap.operations.follow.impact import Dependent, Impact
from lodemap.surfaces.text import closing, counted
from lodemap.surfaces.text.symbols import by_file, evidence, guesses_heading, heading


def impact(answer: Impact) -> Iterator[str]:
    for reach in answer.symbols:
        name = reach.symbol.moniker
        yield heading(reach.symbol)
        files = f"{counted(reach.files, 'file')} ({reach.test_files:,} of tests)"
        yield f"{counted(reach.total, 'dependent')} in {files} within {counted(answer.depth, 'step')}"
        yield from dependent_lines([row for row in answer.results if row.symbol == name])
        guesses = [row for row in answer.guesses if row.symbol == name]
        yield from guesses_heading(len(guesses), reach.guesses)
        yield from dependent_lines(guesses)
    yield from closing(answer)


def dependent_lines(rows: list[Dependent]) -> Iterator[str]:
    for path, run in by_file(rows):
        yield path
        for row in run:
            labels = [f"step {row.depth}", *[row.role] * (row.role != "call"), evidence(row.via, row.score)]
            yield f"  {row.line} {row.name or '(top level)'} -> {row.on} [{', '.join(labels)}]"
