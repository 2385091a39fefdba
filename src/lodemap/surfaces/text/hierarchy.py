"""Text for `implementers` and `supertypes`."""

from collections.abc import Iterator

from lodemap.operations.follow.hierarchy import Relatives
from lodemap.surfaces.text import closing, counted
from lodemap.surfaces.text.symbols import by_file, heading
from lodemap.syntax.facts import TYPE_KINDS


def implementers(answer: Relatives) -> Iterator[str]:
    return _sections(answer, "subtype", "override")


def supertypes(answer: Relatives) -> Iterator[str]:
    return _sections(answer, "supertype", "base member")


def _sections(answer: Relatives, type_noun: str, member_noun: str) -> Iterator[str]:
    for kin in answer.symbols:
        is_type = kin.symbol.kind in TYPE_KINDS
        yield f"{counted(kin.total, type_noun if is_type else member_noun)} of {heading(kin.symbol)}"
        for path, run in by_file(row for row in answer.results if row.symbol == kin.symbol.moniker):
            yield path
            for row in run:
                label = row.signature if is_type and row.name in row.signature else row.name
                yield f"  {row.line} {label}{f' [depth {row.depth}]' * (row.depth > 1)}"
        if kin.external:
            yield f"Outside the project: {', '.join(kin.external)}"
    yield from closing(answer)
