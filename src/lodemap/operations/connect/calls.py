"""Every call of the project, as a table."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from io import StringIO
from operator import itemgetter
from typing import NamedTuple

from lodemap.operations.graphs import passes_of
from lodemap.operations.registry import operation
from lodemap.operations.session import Session
from lodemap.operations.symbols import with_libraries
from lodemap.resolve.links import Link, Linker


class Call(NamedTuple):
    path: str
    line: int
    col: int
    name: str
    target_path: str
    target_line: int | None
    score: float
    via: str


class Calls:
    """Rows that are worked out as they are read, so read them before asking the project anything else."""

    def __init__(self, session: Session) -> None:
        self._passes = passes_of(session)
        self._paths = list(session.snapshot.languages)

    def __iter__(self) -> Iterator[Call]:
        import csv

        for table in self.tables():
            for path, line, col, name, to, to_line, score, via in csv.reader(StringIO(table, ""), "excel-tab"):
                yield Call(path, int(line), int(col), name, to, int(to_line) if to else None, float(score), via)

    def tables(self) -> Iterator[str]:
        """The rows of each file that has any, as tab-separated text without the last line's ending."""
        return filter(None, self._passes.run(_table, self._paths))


@operation("export calls", scope="one")
def export_calls(session: Session, *, libraries: bool = False) -> Calls:
    """Every call and construction with its target, as tab-separated rows. Guesses and unresolved calls are included.

    Args:
        libraries: Also give the targets that are in installed libraries.
    """
    return Calls(with_libraries(session) if libraries else session)


def _table(linker: Linker, path: str) -> str:
    facts = linker.resolver.facts(path)
    starts, cell = facts.line_starts.tolist(), _cell(path)
    wide_lines = {bisect_right(starts, at) for at in facts.continuations}
    rows = []
    endings: dict[tuple[object, ...], str] = {}  # a file calls the same things again and again
    for link in sorted(linker.calls(facts), key=itemgetter(1)):
        at, said = link.at, link[2:7]
        line = bisect_right(starts, at)
        column = facts.column_of(at) if line in wide_lines else at - starts[line - 1] + 1
        rows.append(f"{cell}\t{line}\t{column}\t{endings.get(said) or endings.setdefault(said, _ending(link))}")
    return "\n".join(rows)


def _ending(link: Link) -> str:
    _, _, name, _, target, score, via, _ = link
    place = "\t" if target is None else f"{_cell(target.file.path)}\t{target.line}"
    return f"{_cell(name)}\t{place}\t{score:.2g}\t{via}"


def _cell(text: str) -> str:
    """As the csv module writes it, at a fraction of the cost for a row."""
    return text if text.isprintable() and '"' not in text else '"' + text.replace('"', '""') + '"'
