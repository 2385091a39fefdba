"""A page's symbols, and the links between them, each with its exact place."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from lodemap.graph.project import Graph
from lodemap.orient.usage import Usage
from lodemap.resolve.comments import height_of_comment_above
from lodemap.resolve.excerpts import decode, line_of_name, line_span
from lodemap.resolve.links import Linker
from lodemap.resolve.monikers import enclosing, moniker, qualified_name, visible_definitions
from lodemap.resolve.roles import CALLING_ROLES
from lodemap.resolve.sites import SURE
from lodemap.syntax.expressions import called_names
from lodemap.syntax.facts import CLASS_KINDS, FUNCTION_KINDS


class Symbol(NamedTuple):
    """A file is the symbol that holds its top level."""

    file: int
    label: str  # what follows the path in its moniker, so an address outlives a rebuild
    name: str
    kind: str
    line: int
    first: int  # with its decorators and the comment above
    last: int
    unshown: int = 0  # the calls of its name that are in other files than the page's, or are not sure


class PageLink(NamedTuple):
    source: int  # positions among the symbols
    target: int
    line: int
    column: int  # in characters, from 0
    length: int  # 0 where the line does not spell a name for the target
    is_call: int


class Contents(NamedTuple):
    symbols: list[Symbol]
    links: list[PageLink]


_Defined = tuple[str, str, str, int, int, int, int]  # moniker, name, kind, line, first and last line, offset
_Used = tuple[str, str, int, int, str, bool]  # the monikers from and to, line, column, the name there, and if a call


def files_alone(usage: Usage) -> Contents:
    """Each file as its only symbol, with one link to each file that it uses."""
    number = {path: position for position, path in enumerate(usage.paths)}
    return Contents(
        [Symbol(position, "", "", "module", 1, 1, usage.lines[path]) for path, position in number.items()],
        [PageLink(number[a], number[b], usage.first_line(a, b), 0, 0, 0) for a, b in usage.between_files],
    )


def whole_contents(
    graph: Graph, paths: Sequence[str], others: Collection[str], read: Callable[[str], bytes | None]
) -> Contents:
    """`others` are the project's files that the page leaves out."""
    files = graph.kept_results(contents_of, [(path,) for path in paths])
    unshown = Counter[str]()
    for names in [*(names for _, _, names in files), *graph.kept_results(names_called_in, [(p,) for p in others])]:
        unshown.update(names)
    position = {row[0]: at for at, row in enumerate(row for defined, _, _ in files for row in defined)}
    contents = Contents([], [])
    for number, (path, (defined, used, _)) in enumerate(zip(paths, files, strict=True)):
        source = read(path) or b""
        for label, name, kind, line, first, last, start in defined:
            above = height_of_comment_above(source, start) if name else 0
            calls = unshown[name.rpartition(".")[2]] if kind in FUNCTION_KINDS | CLASS_KINDS else 0
            label = label.removeprefix(path).removeprefix("#")
            contents.symbols.append(Symbol(number, label, name, kind, line, first - above, last, calls))
        lines = decode(source).split("\n")
        for user, target, line, column, name, is_call in used:
            if target in position:
                is_spelt = line <= len(lines) and lines[line - 1].startswith(name, column)
                place = (line, column, len(name) * is_spelt)
                contents.links.append(PageLink(position[user], position[target], *place, int(is_call)))
    return contents


def contents_of(linker: Linker, path: str) -> tuple[list[_Defined], list[_Used], dict[str, int]]:
    """With how often each name is called without a sure target."""
    facts = linker.resolver.facts(path)
    monikers = {d: moniker(d) for d in [facts.definitions[0], *visible_definitions(facts)]}
    defined = [
        (label, qualified_name(d) if d.index else "", d.kind, line_of_name(d), *line_span(d), d.start)
        for d, label in monikers.items()
    ]
    links = linker.links(facts)
    places = [
        (link.at, link.name, moniker(link.target), link.role in CALLING_ROLES)
        for link in links
        if link.target and link.score >= SURE and link.target.file.is_ours
    ]
    places += [(at, "", imported, False) for imported, at in linker.imported_files(facts).items()]
    used = [
        (monikers[enclosing(facts, at)], target, facts.line_of(at), facts.column_of(at) - 1, name, is_call)
        for at, name, target, is_call in sorted(places, key=lambda place: place[0])
    ]
    settled = {link.at for link in links if link.score >= SURE or link.via in ("external", "local")}
    unsure = {link.at: link.name for link in links if link.role in CALLING_ROLES and link.at not in settled}
    return defined, used, dict(Counter(unsure.values()))


def names_called_in(linker: Linker, path: str) -> dict[str, int]:
    return dict(Counter(called_names(linker.resolver.facts(path).calls)))
