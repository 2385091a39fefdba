"""Text for `callers`, `callees` and `refs`."""

from collections.abc import Callable, Iterable, Iterator

from lodemap.operations.follow.links import Site, Sites
from lodemap.surfaces.text import counted, left_out
from lodemap.surfaces.text.symbols import by_file, evidence, guesses_heading, heading

Lister = Callable[[list[Site]], Iterable[str]]

_LINES_LISTED = 6


def callers(answer: Sites) -> Iterator[str]:
    return _sections(answer, "call site", site_lines)


def refs(answer: Sites) -> Iterator[str]:
    return _sections(answer, "reference", site_lines)


def callees(answer: Sites) -> Iterator[str]:
    return _sections(answer, "call", target_lines)


def _sections(answer: Sites, noun: str, lister: Lister) -> Iterator[str]:
    for section in answer.symbols:
        name = section.symbol.moniker
        yield f"{counted(section.total, noun)} of {heading(section.symbol)}"
        yield from lister([site for site in answer.results if site.symbol == name])
        guesses = [site for site in answer.guesses if site.symbol == name]
        yield from guesses_heading(len(guesses), section.guesses)
        yield from lister(guesses)
        yield from section.notes
    yield from left_out(len(answer.results), answer.total)
    yield from answer.notes[sum(len(section.notes) for section in answer.symbols) :]


def site_lines(sites: list[Site]) -> Iterator[str]:
    """Under each file, a line for each site: where it is, its text, and the evidence."""
    for path, run in by_file(sites):
        yield path
        yield from dict.fromkeys(
            f"  {site.line}{f' {site.within}' * bool(site.within)}: {site.text} [{_labels(site)}]" for site in run
        )


def target_lines(sites: list[Site]) -> Iterator[str]:
    """A line for each target, with the lines that use it."""
    targets: dict[str, list[Site]] = {}
    for site in sites:
        targets.setdefault(site.target, []).append(site)
    for target, (first, *others) in targets.items():
        lines = list(dict.fromkeys(str(site.line) for site in (first, *others)))
        listed = ",".join(lines[:_LINES_LISTED]) + ",…" * (len(lines) > _LINES_LISTED)
        name = target.removeprefix(first.target_path).removeprefix("#")
        yield f"  {listed} -> {name} {first.target_path}:{first.target_line} [{_labels(first)}]"


def _labels(site: Site) -> str:
    labels = [site.role] * (site.role not in ("call", "new"))
    if site.dispatch:
        labels.append(f"dispatch from {site.target.partition('#')[2]}")
    return ", ".join([*labels, evidence(site.via, site.score)])
