"""Text for `unused`."""

from collections.abc import Iterable, Iterator

from lodemap.operations.orient.unused import WHOLE_FILE, Unused, UnusedCode
from lodemap.resolve.excerpts import some
from lodemap.surfaces.text import counted, left_out
from lodemap.surfaces.text.symbols import by_file, in_brackets


def unused(answer: UnusedCode) -> Iterator[str]:
    yield from by_file(answer.results, _lines)
    yield from left_out(len(answer.results), answer.total)
    if total := answer.total_guesses:
        part = f", {len(answer.guesses)} shown" * (len(answer.guesses) < total)
        yield f"{counted(total, 'guess', 'guesses')} (perhaps unused; check first){part}:"
        yield from by_file(answer.guesses, _lines)
    yield from answer.notes


def _lines(run: list[Unused]) -> tuple[str, Iterable[str]]:
    if run[0].kind != WHOLE_FILE:
        return "", map(_line, run)
    names = f": {some([row.name for row in run[1:]], 6)}" if run[1:] else ""
    places = sorted({place for row in run for place in row.also_at})
    return f" (the whole file{names}){_remarks(run[0].why, places)}", ()


def _line(row: Unused) -> str:
    places = [place.replace(f"{row.path}:", "line ") for place in row.also_at]
    return f"  {row.start_line}-{row.end_line} {row.kind} {row.name}{_remarks(row.why, places)}"


def _remarks(why: str, places: list[str]) -> str:
    also = f"also remove at {some(places, 3)}" if places else ""
    return in_brackets("; ".join(filter(None, (why, also))))
