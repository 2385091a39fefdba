"""All about one symbol in one answer of a given size."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final, NamedTuple

from lodemap.errors import UsageError
from lodemap.files.roles import is_test
from lodemap.operations.filters import PathFilter, path_filter
from lodemap.operations.find.definitions import members_of
from lodemap.operations.follow.hierarchy import Relative, relatives
from lodemap.operations.follow.links import Site, callees_of, callers_of, refs_of
from lodemap.operations.recall.memories import Remembered, memories_about
from lodemap.operations.session import Session
from lodemap.operations.symbols import described
from lodemap.resolve.excerpts import LONGEST_LINE, Symbol, line_span, shorten, source_lines
from lodemap.resolve.monikers import enclosing
from lodemap.resolve.symbols import lookup
from lodemap.syntax.facts import FUNCTION_KINDS, PRIVATE, VARIABLE_KINDS, Definition

SMALLEST_BUDGET: Final = 400
LONGEST_MEMORY: Final = 300
_ROOM_PER_SYMBOL: Final = 1200  # with less, a definition is only named
_TITLE: Final = 48  # characters set aside for the title of a list
_MOST_NAMED: Final = 8
_FILES_FOR_REACH: Final = 80  # past this, the second step costs more than a quick answer should


class Exploration(NamedTuple):
    """`totals` has the full length of each list below that is not empty, by its name."""

    path: str
    line: int
    symbol: Symbol
    memories: list[Remembered]
    source: list[str]  # its first lines
    source_line: int
    members: list[Symbol]
    supertypes: list[Relative]
    subtypes: list[Relative]
    callers: list[Site]  # of a type or a variable: its uses from outside it
    callees: list[Site]  # one for each target
    totals: dict[str, int]
    reach: str


class Explored(NamedTuple):
    results: list[Exploration]
    total: int
    notes: list[str]
    others: list[str]  # the monikers of further definitions of the name


def explore(
    session: Session, symbol: str, *, budget: int = 4000, path: str | None = None, no_tests: bool = False
) -> Explored:
    """A symbol's definition, the head of its source, its callers, callees, hierarchy and reach, and memories about it.

    Args:
        budget: The most characters in the text of the answer.
        path: Only callers and relatives under this folder or matching this glob.
    """
    if budget < SMALLEST_BUDGET:
        raise UsageError(f"The budget must be at least {SMALLEST_BUDGET} characters.")
    found = lookup(session.snapshot, symbol)
    accepts = path_filter(session.root, path, no_tests)
    # Namesakes in tests are only named, unless there is nothing else.
    likely = [group for group in found if not is_test(group[0].file.path)] or found
    explored = likely[: max(1, budget // _ROOM_PER_SYMBOL)]
    rest = [group[0] for group in found if group not in explored]
    others = [row.moniker for row in described(session, rest[:_MOST_NAMED])]
    while others and sum(len(name) + 2 for name in others) > budget // 6:
        others.pop()
    room = budget - (sum(len(name) + 2 for name in others) + _TITLE if rest else 0)
    results = []
    for number, group in enumerate(explored):
        exploration, spent = _explore(session, group, room // (len(explored) - number), accepts)
        results.append(exploration)
        room -= spent
    return Explored(results, len(found), [], others)


def _explore(session: Session, group: list[Definition], room: int, accepts: PathFilter) -> tuple[Exploration, int]:
    definition = group[0]
    (symbol,) = described(session, [definition])
    symbol = symbol._replace(signature=shorten(symbol.signature, room // 5), doc=shorten(symbol.doc, room // 6))
    most = room // 30
    is_function = definition.kind in FUNCTION_KINDS
    members = [] if is_function else members_of(session, group)
    used = (callers_of if is_function else refs_of)(session, [group], 10**9, accepts)
    calls = [] if members else callees_of(session, [group], 10**9, accepts).results
    callees = list({site.target: site for site in reversed(calls)}.values())[::-1]
    above, below = (relatives(session, [group], upwards, most, accepts, []) for upwards in (True, False))
    first, last = line_span(definition)
    inner = [
        line_span(d)[0] for d in members if d.file is definition.file and definition.start < d.start < definition.end
    ]
    head = min(last, first + most, *(line - 1 for line in inner))
    # The public members, and of those the ones that are declared and not merely set, tell most about a type.
    members.sort(key=lambda d: (bool(d.flags & PRIVATE), d.kind in VARIABLE_KINDS and enclosing(d.file, d.at) is not d))
    source = source_lines(definition.file, session.snapshot.source(symbol.path), first, max(first, head))
    memories = memories_about(session, group)
    inside = f"{symbol.name}."
    sites = [s for s in used.results if is_function or not (s.role == "import" or s.within.startswith(inside))]
    reach = _reach(session, sites, used.symbols[0].guesses)

    # Each list: its rows, their cost in characters, and how many it takes in a round.
    lists: dict[str, tuple[Sequence[Any], Callable[[Any], int], int]] = {
        "memories": (memories, lambda m: 110 + len(m.about) + len(m.text[:LONGEST_MEMORY]) + 2 * m.text.count("\n"), 2),
        "source": ([shorten(line, LONGEST_LINE) for line in source], lambda line: len(line) + 8, 6),
        "callers": (sites, _site_cost, 2),
        "members": (described(session, members[:most]), lambda m: len(m.signature or m.name + m.kind) + 12, 4),
        "callees": (callees, lambda s: len(s.target) + len(s.via) + 38, 2),
        "supertypes": (above.results, lambda r: len(r.name) + len(r.path) + 12, 2),
        "subtypes": (below.results, lambda r: len(r.name) + len(r.path) + 12, 1),
    }
    totals = {name: len(rows) for name, (rows, _, _) in lists.items()}
    totals |= {"source": last - first + 1, "members": len(members), "supertypes": above.total, "subtypes": below.total}
    totals = {name: total for name, total in totals.items() if total}
    fixed = len(symbol.moniker) + len(symbol.signature) + len(symbol.doc) + len(reach) + 30 + _TITLE * len(totals) // 2
    kept, spent = _pack(lists, room - fixed)
    rows = (kept["members"], kept["supertypes"], kept["subtypes"], kept["callers"], kept["callees"])
    place = (symbol.path, symbol.line, symbol)
    return Exploration(*place, kept["memories"], kept["source"], first, *rows, totals, reach), fixed + spent


def _site_cost(site: Site) -> int:
    return len(site.path) + len(site.within) + len(site.text) + 34 + (len(site.target) + 16) * site.dispatch


def _pack(
    lists: dict[str, tuple[Sequence[Any], Callable[[Any], int], int]], room: int
) -> tuple[dict[str, list[Any]], int]:
    """The start of each list, taken in rounds until nothing more fits."""
    kept: dict[str, list[Any]] = {name: [] for name in lists}
    spent, growing = 0, True
    while growing:
        growing = False
        for name, (rows, cost, share) in lists.items():
            for row in rows[len(kept[name]) : len(kept[name]) + share]:
                price = cost(row) + (0 if kept[name] else _TITLE // 2)
                if spent + price > room:
                    break
                kept[name].append(row)
                spent, growing = spent + price, True
    return kept, spent


def _reach(session: Session, sites: list[Site], guesses: int) -> str:
    snapshot = session.snapshot
    users, steps = {(site.path, site.within) for site in sites}, "directly"
    names = {within.rpartition(".")[2] for _, within in users if within}
    if names and len(names) < _FILES_FOR_REACH and sum(len(snapshot.files_with(n)) for n in names) < _FILES_FOR_REACH:
        from lodemap.graph.reach import dependents
        from lodemap.operations.graphs import graph_of

        graph = graph_of(session)
        direct = [n for path in {path for path, _ in users} for n in graph.nodes(path) if (path, n.name) in users]
        users |= {(node.path, node.name) for node in dependents(graph, (n for n in direct if n.number), 1)}
        steps = "within 2 steps"
    files = {path for path, _ in users}
    doubt = f"; guessed uses: {guesses:,}" * bool(guesses)
    if not users:
        return f"no resolved uses{doubt}; `callers` says why"
    return f"dependents {steps}: {len(users):,}; files: {len(files):,}, of tests: {sum(map(is_test, files)):,}{doubt}"
