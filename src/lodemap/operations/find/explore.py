"""All about one symbol in one answer of a given size."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final, NamedTuple

from lodemap.errors import UsageError
from lodemap.files.roles import is_test
from lodemap.frameworks.domains.url import may_handle_requests, route_table
from lodemap.operations.filters import PathFilter, path_filter
from lodemap.operations.find.definitions import members_of
from lodemap.operations.follow.hierarchy import Relative, relatives
from lodemap.operations.follow.links import Site, Sites, callees_of, callers_of, refs_of
from lodemap.operations.follow.mentions import Coverage, Mention
from lodemap.operations.recall.memories import Remembered, memories_about
from lodemap.operations.registry import operation
from lodemap.operations.session import Session
from lodemap.operations.symbols import anywhere, described
from lodemap.resolve.excerpts import LONGEST_LINE, Symbol, line_span, shorten, source_lines
from lodemap.resolve.monikers import enclosing
from lodemap.resolve.roles import Role
from lodemap.syntax.facts import FUNCTION_KINDS, PRIVATE, VARIABLE_KINDS, Definition

SMALLEST_BUDGET: Final = 400
LONGEST_MEMORY: Final = 300
_ROOM_PER_SYMBOL: Final = 1200  # with less, a definition is only named
_TITLE: Final = 48  # characters set aside for the title of a list
_MOST_NAMED: Final = 8
_MOST_MENTIONS: Final = 3
_ALL: Final = 10**9  # as a limit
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
    mentions: list[Mention]
    routes: list[str]  # the method and URL of each route that it handles


class Explored(NamedTuple):
    results: list[Exploration]
    total: int
    notes: list[str]
    others: list[str]  # the monikers of further definitions of the name


@operation(tool="explore")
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
    session, found, origins = anywhere(session, symbol)
    accepts = path_filter(session.root, path, no_tests)
    # Namesakes in tests are only named, unless there is nothing else.
    likely = [group for group in found if not is_test(group[0].file.path)] or found
    explored = likely[: max(1, budget // _ROOM_PER_SYMBOL)]
    rest = [group[0] for group in found if group not in explored]
    others = [row.moniker for row in described(session, rest[:_MOST_NAMED])]
    while others and sum(len(name) + 2 for name in others) > budget // 6:
        others.pop()
    room = budget - (sum(len(name) + 2 for name in others) + _TITLE if rest else 0) - sum(map(len, origins))
    results = []
    for number, group in enumerate(explored):
        exploration, spent = _explore(session, group, room // (len(explored) - number), accepts)
        results.append(exploration)
        room -= spent
    return Explored(results, len(found), origins, others)


class _Offer(NamedTuple):
    """A list that competes for room in the answer."""

    rows: Sequence[Any]
    total: int  # of which `rows` may be only the start
    cost: Callable[[Any], int]  # of a row, in characters
    per_round: int


def _explore(session: Session, group: list[Definition], room: int, accepts: PathFilter) -> tuple[Exploration, int]:
    """One symbol's section, and the characters that it takes."""
    definition = group[0]
    (symbol,) = described(session, [definition])
    symbol = symbol._replace(signature=shorten(symbol.signature, room // 5), doc=shorten(symbol.doc, room // 6))
    most = room // 30  # no more rows of one list than this can fit
    members = [] if definition.kind in FUNCTION_KINDS else members_of(session, group)
    # The public members, and of those the ones that are declared and not merely set, tell most about a type.
    members.sort(key=lambda d: (bool(d.flags & PRIVATE), d.kind in VARIABLE_KINDS and enclosing(d.file, d.at) is not d))
    sites, used = _outside_uses(session, group, symbol.name, accepts)
    callees = [] if members else _first_call_of_each_target(session, group, accepts)
    above, below = (relatives(session, [group], upwards, most, accepts, []) for upwards in (True, False))
    first, last = line_span(definition)
    memories = memories_about(session, group)
    reach = _reach(session, sites, used.symbols[0].guesses) + _completeness(used.coverage)
    routes = _routes_of(session, definition)
    offers = {
        "memories": _Offer(memories, len(memories), _memory_cost, 2),
        "routes": _Offer(routes, len(routes), lambda route: len(route) + 3, 3),
        "source": _Offer(_head(session, definition, members, most), last - first + 1, lambda line: len(line) + 8, 6),
        "callers": _Offer(sites, len(sites), _site_cost, 2),
        "members": _Offer(described(session, members[:most]), len(members), _member_cost, 4),
        "callees": _Offer(callees, len(callees), lambda site: len(site.target) + 50, 2),
        "supertypes": _Offer(above.results, above.total, _relative_cost, 2),
        "subtypes": _Offer(below.results, below.total, _relative_cost, 1),
        "mentions": _Offer(used.mentions, used.coverage.total if used.coverage else 0, _mention_cost, 1),
    }
    totals = {name: offer.total for name, offer in offers.items() if offer.total}
    fixed = len(symbol.moniker) + len(symbol.signature) + len(symbol.doc) + len(reach) + 30 + _TITLE * len(totals) // 2
    kept, spent = _pack(offers, room - fixed)
    found = Exploration(symbol.path, symbol.line, symbol, source_line=first, totals=totals, reach=reach, **kept)
    return found, fixed + spent


def _routes_of(session: Session, definition: Definition) -> list[str]:
    if not may_handle_requests(session.resolver, definition):
        return []
    return [f"{route.method} {route.url}" for route in route_table(session.resolver).routes_of(definition)]


def _outside_uses(
    session: Session, group: list[Definition], name: str, accepts: PathFilter
) -> tuple[list[Site], Sites]:
    """The calls of a function, or what uses anything else from outside it; and the answer that they are from."""
    is_function = group[0].kind in FUNCTION_KINDS
    used = (callers_of if is_function else refs_of)(session, [group], _ALL, accepts, most_mentions=_MOST_MENTIONS)
    sites = [s for s in used.results if is_function or not (s.role == Role.IMPORT or s.within.startswith(f"{name}."))]
    return sites, used


def _first_call_of_each_target(session: Session, group: list[Definition], accepts: PathFilter) -> list[Site]:
    calls: dict[str, Site] = {}
    for site in callees_of(session, [group], _ALL, accepts).results:
        calls.setdefault(site.target, site)
    return list(calls.values())


def _head(session: Session, definition: Definition, members: list[Definition], most: int) -> list[str]:
    """The source of a definition, up to its first member."""
    first, last = line_span(definition)
    inner = (d for d in members if d.file is definition.file and definition.start < d.start < definition.end)
    end = max(first, min(last, first + most, *(line_span(member)[0] - 1 for member in inner)))
    lines = source_lines(definition.file, session.snapshot.source(definition.file.path), first, end)
    return [shorten(line, LONGEST_LINE) for line in lines]


def _memory_cost(memory: Remembered) -> int:
    return 110 + len(memory.about) + len(memory.text[:LONGEST_MEMORY]) + 2 * memory.text.count("\n")


def _member_cost(member: Symbol) -> int:
    return len(member.signature or member.name + member.kind) + 12


def _relative_cost(relative: Relative) -> int:
    return len(relative.name) + len(relative.path) + 12


def _site_cost(site: Site) -> int:
    return len(site.path) + len(site.within) + len(site.text) + 50 + (len(site.target) + 28) * site.dispatch


def _mention_cost(mention: Mention) -> int:
    return len(mention.path) + len(mention.text) + len(mention.why) + 16


def _completeness(coverage: Coverage | None) -> str:
    if coverage is None:
        return ""
    if coverage.unsearched:
        return "; `refs` names files that were not searched"
    return "" if coverage.total or coverage.other_uses.keys() - {"import"} else "; nothing else refers to it"


def _pack(offers: dict[str, _Offer], room: int) -> tuple[dict[str, list[Any]], int]:
    """The start of each list, taken in rounds until nothing more fits."""
    kept: dict[str, list[Any]] = {name: [] for name in offers}
    spent, growing = 0, True
    while growing:
        growing = False
        for name, offer in offers.items():
            taken = len(kept[name])
            for row in offer.rows[taken : taken + offer.per_round]:
                price = offer.cost(row) + (0 if kept[name] else _TITLE // 2)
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
