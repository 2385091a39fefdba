"""Chooses the test files that can run some definitions, nearest first.

A missed test costs more than a needless one, so unlike `impact` this also follows guesses, and the calls that a
language or a library makes implicitly. Such steps count as longer, which puts the tests behind them last.

In a large project, the walk stops once it has reached a large part of it. All the other tests then come last.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from operator import attrgetter
from posixpath import basename, dirname
from typing import Final, NamedTuple

from lodemap.catalogue import CODE, LANGUAGES, conventions_of
from lodemap.files.roles import is_named_as_test, is_test, is_test_module
from lodemap.graph.model import Edge, Node
from lodemap.graph.project import Graph
from lodemap.graph.reach import heirs_of_bases, landings
from lodemap.resolve.roles import RUNNING_ROLES, Role
from lodemap.resolve.sites import SURE, call_sites
from lodemap.resolve.sources import Sources
from lodemap.syntax.casing import snake_case
from lodemap.syntax.expressions import MEMBER, SUPER
from lodemap.syntax.facts import CLASS_KINDS, FUNCTION_KINDS, OVERRIDE
from lodemap.syntax.fields import OP, RECEIVER
from lodemap.syntax.keys import DEFINES

_LOADING: Final = RUNNING_ROLES | {Role.IMPORT}
_ADDRESSED: Final = FUNCTION_KINDS | {"class"}

MOST_FILES_WALKED_WHOLE: Final = 1500
_SHARE_WALKED: Final = 0.1  # of a larger project's files

# The length of a step.
_DIRECT: Final = 1
_DISPATCHED: Final = 2
_IMPLICIT: Final = 3
_GUESSED: Final = 4
_BY_FILE_NAME: Final = 5


class ChosenTest(NamedTuple):
    path: str
    way: tuple[str, ...]  # the names of the definitions from the test to the change; none if the walk stopped short


class Selection(NamedTuple):
    tests: list[ChosenTest]
    untested: set[Node]  # those of the changed that no test is known to reach


class _Way(NamedTuple):
    length: int
    node: Node
    onward: _Way | None

    def names(self) -> tuple[str, ...]:
        way: _Way | None = self
        names = []
        while way is not None:
            names.append(way.node.name or way.node.path)
            way = way.onward
        return tuple(names)


class _Walk(NamedTuple):
    reached: dict[Node, _Way]  # the shortest way from everything that may run an edited node
    uses: dict[Node, list[Node]]  # all the steps that each of those can take
    is_whole: bool


def tests_reaching(graph: Graph, sources: Sources, changed: Iterable[Node]) -> Selection:
    edited = set(changed)
    reached, uses, is_whole = _ways_to(graph, sources, edited)
    ways: dict[str, list[_Way]] = {}
    for way in [*reached.values(), *_tests_named_after(graph, sources, edited)]:
        for path in _test_files_of(sources, way.node):
            ways.setdefault(path, []).append(way)
    inline = {node.path for node in reached if is_test_module(node.path, node.name)}
    nearest = {path: min(ways[path], key=attrgetter("length")) for path in {*inline, *_runnable(sources, ways)}}
    sources_edited = {node.path for node in edited}

    def closeness(path: str) -> int:
        return max(_likeness(path, each) for each in sources_edited)

    def rank(path: str) -> tuple[int, int, int, str]:
        return nearest[path].length, -closeness(path), -len(ways[path]), path

    tested = [way.node for path in nearest for way in ways[path] if way.node in reached]
    for node in tested:  # grows
        tested += uses.pop(node, ())
    tests = [ChosenTest(path, nearest[path].names()) for path in sorted(nearest, key=rank)]
    untested = edited.difference(tested)
    if is_whole:
        return Selection(tests, untested)
    # What has no test nearby may have one beyond the stop, which only a walk from it alone can tell.
    untested = tests_reaching(graph, sources, untested).untested if set() < untested < edited else set()
    others = sorted(_all_tests(sources).difference(nearest), key=lambda path: (-closeness(path), path))
    return Selection([*tests, *(ChosenTest(path, ()) for path in others)], untested)


def _all_tests(sources: Sources) -> set[str]:
    inline = (path for path in sources.files_with(DEFINES + "tests") if is_test_module(path, "tests."))
    return {*_runnable(sources, sources.languages), *filter(sources.languages.__contains__, inline)}


def _ways_to(graph: Graph, sources: Sources, edited: set[Node]) -> _Walk:
    files: set[str] = set()
    size = len(sources.languages)
    may_stop = size > MOST_FILES_WALKED_WHOLE
    reached: dict[Node, _Way] = {}
    uses: dict[Node, list[Node]] = {}
    pending: dict[int, list[_Way]] = {0: [_Way(0, node, None) for node in edited]}
    while pending:  # the nodes at one distance are asked about together
        distance = min(pending)
        ways = sorted(pending.pop(distance), key=lambda way: (_place(way.node), _place((way.onward or way).node)))
        frontier = {way.node: way for way in reversed(ways) if way.node not in reached}
        reached |= frontier
        files.update([node.path for node in frontier] if distance else ())
        if may_stop and len(files) > size * _SHARE_WALKED:
            continue  # what is pending is known to be reached, but leads no further
        for user, used, length in _steps_to(graph, sources, frontier, edited, links_ahead=not may_stop):
            uses.setdefault(user, []).append(used)
            if user not in reached:
                pending.setdefault(distance + length, []).append(_Way(distance + length, user, frontier[used]))
    return _Walk(reached, uses, not may_stop or len(files) <= size * _SHARE_WALKED)


def _tests_named_after(graph: Graph, sources: Sources, edited: set[Node]) -> Iterator[_Way]:
    """A file `admin` is likely to be run by the nearest `test_admin`, even where only a library leads there."""
    by_stem: dict[str, list[str]] = {}
    for path in filter(is_named_as_test, sources.languages):
        for word in _words(basename(path)):
            by_stem.setdefault(word, []).append(path)
    for node in {node.path: node for node in sorted(edited, key=_place) if not is_test(node.path)}.values():
        stem = _words(basename(node.path))
        named = [path for path in by_stem.get(min(stem, default=""), ()) if stem <= _words(basename(path))]
        best = max((_likeness(path, node.path) for path in named), default=0)
        for path in (path for path in named if _likeness(path, node.path) == best):
            yield _Way(_BY_FILE_NAME, graph.nodes(path)[0], _Way(0, graph.nodes(node.path)[0], None))


def _place(node: Node) -> tuple[str, int]:
    return node.path, node.number


def _steps_to(
    graph: Graph, sources: Sources, nodes: Collection[Node], edited: set[Node], links_ahead: bool
) -> Iterator[tuple[Node, Node, int]]:
    """Each (user, one of the nodes, length)."""
    heirs = heirs_of_bases(graph, nodes)
    if links_ahead:
        graph.link_ahead([*nodes, *heirs])
    named = set()
    # Libraries work on values of a type that code only annotates: they check its fields, and call its hooks.
    holders = {node: holder for node in edited if (holder := _type_that_exposes(graph, sources, node))}
    reshaped = set(holders.values())
    yield from ((holders[node], node, _DISPATCHED) for node in nodes if node in holders)
    for edge, on in landings(graph.edges_to([*nodes, *heirs], guesses=True), heirs):
        # An annotation runs nothing, and only an import of the file itself loads it.
        is_annotation = edge.role == Role.TYPE and on not in edited and on not in reshaped
        is_inert = is_annotation or (edge.role == Role.IMPORT and edge.target.number)
        if is_inert or edge.role == Role.OVERRIDE or edge.source is on:
            continue
        named.add(on)
        if edge.via == "key" and edge.role == Role.READ and on.kind in _ADDRESSED and not is_test(edge.source.path):
            yield from ((test, on, _GUESSED) for test in _redirected_tests(graph, edge.source))
            continue
        length = _GUESSED if edge.score < SURE else _DIRECT if on is edge.target else _DISPATCHED
        if edge.source.number or is_test(edge.source.path) or not _is_code(sources, edge.source):
            yield edge.source, on, length
        if edge.role in _LOADING and _is_at_load_time(edge):
            yield graph.nodes(edge.source.path)[0], on, length + _DIRECT
    for node in nodes:
        yield from ((user, node, length) for user, length in _implied(graph, sources, node, node in named))


def _type_that_exposes(graph: Graph, sources: Sources, node: Node) -> Node | None:
    """Of a field, its type. So too of a method that libraries call by custom, which may be declared away from it."""
    if node.kind == "field":
        return node.owner
    if node.kind != "method" or node.short_name not in conventions_of(node.path).called_by_name:
        return None
    name = node.name.rpartition(".")[0]
    beside = (path for path in sources.files_with(DEFINES + name) if dirname(path) == dirname(node.path))
    return node.owner or next((each for path in beside for each in graph.nodes(path) if each.name == name), None)


def _redirected_tests(graph: Graph, holder: Node) -> Iterator[Node]:
    """To name a view does not run it. But if its address is a redirect, the tests that asked for that may follow."""
    if holder.kind in FUNCTION_KINDS:
        views = [holder, *(edge.source for edge in graph.edges_to([holder], guesses=False) if edge.role == Role.CALL)]
        requests = graph.edges_to([view for view in views if not is_test(view.path)], guesses=False)
        yield from (edge.source for edge in requests if edge.via == "key" and is_test(edge.source.path))


def _is_code(sources: Sources, node: Node) -> bool:
    """The top of a template runs whenever it is rendered, and not just once as it is loaded."""
    return LANGUAGES[sources.languages[node.path]].purpose == CODE


def _is_at_load_time(edge: Edge) -> bool:
    """Whether a site runs when its file is loaded: outside all functions, or in a decorator above one."""
    around = edge.source.owner if edge.line < edge.source.line else edge.source
    while around is not None and around.kind not in FUNCTION_KINDS:
        around = around.owner
    return around is None


def _implied(graph: Graph, sources: Sources, node: Node, is_named: bool) -> Iterator[tuple[Node, int]]:
    """What runs a node without naming it."""
    owner = node.owner
    if owner is not None and owner.kind in FUNCTION_KINDS:
        yield owner, _DIRECT
    elif owner is not None and owner.kind in CLASS_KINDS:
        # If a member with no known user runs at all, it is through its class: by reflection or duck typing.
        if node.kind == "constructor" or (node.kind in FUNCTION_KINDS and is_test(node.path)):
            yield owner, _DIRECT
        elif not is_named or _is_surely_a_hook(graph, node):
            yield owner, _IMPLICIT
    if not node.number and basename(node.path) == conventions_of(node.path).package_module:
        yield from ((graph.nodes(path)[0], _IMPLICIT) for path in _under(sources, dirname(node.path)))
    if not node.number and conventions_of(node.path).folder_is_package and not is_test(node.path):
        beside = (path for path in _under(sources, dirname(node.path)) if dirname(path) == dirname(node.path))
        yield from ((graph.nodes(path)[0], _IMPLICIT) for path in beside if is_test(path))  # they load all the package
    # Twins are alternatives, of which the platform or the build picks one.
    yield from ((twin, _DISPATCHED) for twin in _twins(graph, sources, node, is_named))


def _is_surely_a_hook(graph: Graph, member: Node) -> bool:
    """Any method of a library's heir may be one. A method that the project calls is taken for one only on evidence."""
    if not member.is_hook:
        return False
    if member.flags & OVERRIDE or not member.short_name[:1].isalpha():
        return True
    definition = graph.definition(member)
    named = (site[1] for site in call_sites(definition.file, definition.name))
    return any(each[OP] == MEMBER and each[RECEIVER][OP] == SUPER for each in named)


def _twins(graph: Graph, sources: Sources, node: Node, is_named: bool) -> Iterator[Node]:
    """Functions of the same name in the same file, or in the same folder if the build may choose among its files."""
    if node.kind in FUNCTION_KINDS and (node.owner is None or node.owner.kind not in FUNCTION_KINDS):
        conventions = conventions_of(node.path)
        # An export that nothing names may be what an import means on another platform.
        is_spare = conventions.exports_are_marked and not is_named and node.name not in conventions.called_by_name
        is_shared = (conventions.folder_is_package or is_spare) and not is_test(node.path)
        beside = (path for path in sources.files_with(DEFINES + node.short_name) if dirname(path) == dirname(node.path))
        paths = list(beside) if is_shared else [node.path]
        yield from (each for path in paths for each in graph.nodes(path) if each.name == node.name and each is not node)


def _test_files_of(sources: Sources, node: Node) -> list[str]:
    if not node.number and _is_shared_setup(node.path):
        language = sources.languages[node.path]
        return [path for path in _under(sources, dirname(node.path)) if sources.languages[path] == language]
    return [node.path] if is_test(node.path) or is_test_module(node.path, node.name) else []


def _is_shared_setup(path: str) -> bool:
    return is_test(path) and basename(path) in conventions_of(path).shared_test_setup


def _under(sources: Sources, folder: str) -> list[str]:
    """Paths come sorted, and "0" is the character after "/"."""
    paths = list(sources.languages)
    return paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")] if folder else paths


def _likeness(test: str, source: str) -> int:
    """How many words their paths share."""
    return len(_words(test) & _words(source))


def _words(path: str) -> set[str]:
    return set(re.findall(r"[a-z\d]+", snake_case(path.rpartition(".")[0])))


def _runnable(sources: Sources, paths: Collection[str]) -> Iterator[str]:
    """Those that a test runner takes, as opposed to helpers. Where no file is named as a test, any may be one."""
    folders = {dirname(path) for path in paths}
    named = {dirname(path) for path in sources.languages if dirname(path) in folders and is_named_as_test(path)}
    for path in filter(is_test, paths):
        by_folder = dirname(path) not in named and conventions_of(path).tests_by_folder
        if not _is_shared_setup(path) and (is_named_as_test(path) or by_folder):
            yield path
