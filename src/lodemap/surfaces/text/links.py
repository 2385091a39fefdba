"""Text for `callers`, `callees` and `refs`."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from lodemap.operations.follow.links import Site, Sites
from lodemap.resolve.excerpts import Symbol
from lodemap.resolve.monikers import label_in
from lodemap.resolve.roles import Role
from lodemap.surfaces.text import counted, left_out
from lodemap.surfaces.text.mentions import completeness
from lodemap.surfaces.text.symbols import (
    around,
    bracketed,
    by_file,
    doubt,
    guesses_heading,
    heading,
    in_brackets,
    joined,
    named,
)

Lister = Callable[[list[Site]], Iterable[str]]

_LINES_LISTED = 6
_ROLES = {Role.CALL: "", Role.NEW: "", Role.TYPE: "as a type", Role.INHERIT: "as a base"}


def callers(answer: Sites) -> Iterator[str]:
    return _sections(answer, "call site", heading, site_lines)


def refs(answer: Sites) -> Iterator[str]:
    return _sections(answer, "reference", heading, site_lines)


def callees(answer: Sites) -> Iterator[str]:
    return _sections(answer, "call", named, target_lines)


def _sections(answer: Sites, noun: str, title: Callable[[Symbol], str], lister: Lister) -> Iterator[str]:
    listed: set[tuple[str, int, int]] = set()  # one site may use two of the symbols, as a variable and a schema's key
    for section in answer.symbols:
        name = section.symbol.moniker
        sites = [site for site in answer.results if site.symbol == name]
        fresh = [site for site in sites if lister is target_lines or (site.path, site.line, site.col) not in listed]
        listed.update((site.path, site.line, site.col) for site in sites)
        above = f" ({len(sites) - len(fresh):,} listed above)" * (len(fresh) < len(sites))
        yield f"{counted(section.total, noun)}{above} of {title(section.symbol)}"
        yield from lister(fresh)
        guesses = [site for site in answer.guesses if site.symbol == name]
        yield from guesses_heading(len(guesses), section.guesses)
        yield from lister(guesses)
        yield from section.notes
    yield from left_out(len(answer.results), answer.total)
    yield from answer.notes[sum(len(section.notes) for section in answer.symbols) :]
    yield from completeness(answer.mentions, answer.coverage)


def site_lines(sites: list[Site]) -> Iterator[str]:
    """Under each file, the sites: where they are, their text, and any doubt. Those that read alike share a line."""
    remarks = [_usage, _doubt]
    is_spread = len({site.path for site in sites}) > 1
    alike = [remark for remark in remarks if is_spread and len(set(map(remark, sites))) == 1]
    if shared := joined(*(remark(sites[0]) for remark in alike)):
        yield f"[each: {shared}]"

    def labels(site: Site) -> str:
        return joined(*(remark(site) for remark in remarks if remark not in alike))

    yield from by_file(sites, lambda run: _sites_in_file(run, labels))


def _sites_in_file(sites: list[Site], label_of: Callable[[Site], str]) -> tuple[str, list[str]]:
    sites = list({(site.line, site.within, site.text, label_of(site)): site for site in sites}.values())
    shared, labels = bracketed([label_of(site) for site in sites])
    lines = []
    for within, rows in groupby(zip(sites, labels, strict=True), lambda row: row[0].within):
        alike: dict[str, list[str]] = {}
        for site, label in rows:
            alike.setdefault(_excerpt(site) + label, []).append(str(site.line))
        if within and len(alike) > 1:
            lines += [f"  {within}", *(f"    {','.join(numbers)}: {text}" for text, numbers in alike.items())]
        else:
            lines += [f"  {','.join(numbers)}{f' {within}' * bool(within)}: {text}" for text, numbers in alike.items()]
    return shared, lines


def _excerpt(site: Site) -> str:
    """A site that does not spell its target's name, such as a request, keeps its whole line."""
    name = site.target.partition("#")[2].partition("(")[0].rpartition(".")[2]
    name = name or site.target_path.rpartition("/")[2].partition(".")[0].lstrip("_")
    return around(name, site.text) if name in site.text else site.text


def target_lines(sites: list[Site]) -> Iterator[str]:
    """A line for each target, with the lines that use it."""
    targets: dict[str, list[Site]] = {}
    for site in sites:
        targets.setdefault(site.target, []).append(site)
    for target, (first, *others) in targets.items():
        lines = list(dict.fromkeys(str(site.line) for site in (first, *others)))
        listed = ",".join(lines[:_LINES_LISTED]) + ",…" * (len(lines) > _LINES_LISTED)
        name = label_in(target, first.target_path)
        yield f"  {listed} -> {name} {first.target_path}:{first.target_line}{in_brackets(_labels(first))}"


def _labels(site: Site) -> str:
    return joined(_usage(site), _doubt(site))


def _doubt(site: Site) -> str:
    return doubt(site.via, site.score)


def _usage(site: Site) -> str:
    base = f"calls {site.target.partition('#')[2]}, which it overrides" * site.dispatch
    return joined(_ROLES.get(site.role, site.role), base)
