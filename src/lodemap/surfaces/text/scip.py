"""Text for `import scip` and `export scip`."""

from collections.abc import Iterator

from lodemap.operations.connect.scip import ScipExport, ScipImport
from lodemap.surfaces.text import counted


def import_scip(answer: ScipImport) -> Iterator[str]:
    if answer.files:
        where = f" under {answer.folder}/" if answer.folder else ""
        yield f"{counted(answer.files, 'file')}{where} now answered by {answer.tool}"
        rest = answer.occurrences - answer.used - answer.stale - answer.outside
        yield (
            f"{counted(answer.occurrences, 'occurrence')}: {answer.used:,} used "
            f"({answer.external:,} of library names), {answer.stale:,} stale, {answer.outside:,} outside the project, "
            f"{rest:,} not needed"
        )
    yield from answer.notes


def export_scip(answer: ScipExport) -> Iterator[str]:
    counts = (
        counted(answer.files, "file"),
        counted(answer.definitions, "definition"),
        counted(answer.references, "reference"),
        counted(answer.relationships, "relationship"),
    )
    yield f"{answer.output}: {', '.join(counts)}"
    yield from answer.notes
