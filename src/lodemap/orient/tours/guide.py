"""Lists a project's topics, and gives the tour of one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Final

from lodemap.files.roles import is_test
from lodemap.files.tree import common_folder, is_inside
from lodemap.frameworks.routing.effort import notes_on_left_out
from lodemap.frameworks.routing.finding import find_routes
from lodemap.frameworks.values import Values
from lodemap.graph.model import Node
from lodemap.orient.answers import EntryPoint, Stop, Topic
from lodemap.orient.entry_points import find_entry_points
from lodemap.orient.folders import own_words
from lodemap.orient.modules import short_names, split_into_modules
from lodemap.orient.services import key_links
from lodemap.orient.survey import Survey
from lodemap.orient.tours import chores
from lodemap.orient.tours.steps import Step, is_stop
from lodemap.orient.tours.topics import CONCEPTS, concepts_in, relevance_of, wanted_terms
from lodemap.orient.tours.walk import Walker
from lodemap.resolve.excerpts import describe
from lodemap.resolve.monikers import enclosing
from lodemap.resolve.roles import CALLING_ROLES
from lodemap.syntax.facts import FUNCTION_KINDS
from lodemap.syntax.keys import DEFINES

if TYPE_CHECKING:
    from lodemap.graph.project import Graph
    from lodemap.indexing.snapshot import Snapshot
    from lodemap.orient.usage import Usage
    from lodemap.resolve.links import Linker

_MOST_MODULES: Final = 15
MOST_FILES_LINKED: Final = 10_000  # in a larger project, a tour keeps to the files nearest to its topic
FILES_NEAR_A_TOPIC: Final = 300
_MOST_PROGRAMS: Final = 3
_BEHIND_A_HANDLER: Final = 0.3
_BESIDE_KEYS: Final = 0.3


class Guide:
    """`usage_of` links files, which only the tours along calls need. Stops lie in the files that `accepts`."""

    def __init__(
        self,
        survey: Survey,
        snapshot: Snapshot,
        graph: Graph,
        linker: Linker,
        usage_of: Callable[[Sequence[str]], Usage],
        accepts: Callable[[str], bool],
    ) -> None:
        self.survey, self.snapshot, self.graph, self.linker = survey, snapshot, graph, linker
        self.usage_of, self.accepts = usage_of, accepts
        self.notes: list[str] = []  # on what could not be read
        self.product = [path for path in survey.product if path in snapshot.languages and accepts(path)]
        self.tests = [path for path in snapshot.languages if is_test(path) and accepts(path)]
        modules = split_into_modules(dict.fromkeys(self.product, 1), survey.packages)
        names = short_names(modules)
        self.modules = {names[module.path]: module for module in sorted(modules, key=lambda m: -len(m.files))}

    def topics(self) -> list[Topic]:
        survey = self.survey
        programs = [entry.path for entry in self._programs()]
        sources = [path for purpose in ("setup", "build") for _, path in survey.commands().get(purpose, ())]
        pipelines = survey.key_files.get("CI", [])
        found = {
            "start": f"from {', '.join(programs)}" if programs else "the most used code" * bool(self.product),
            "testing": f"test files: {chores.test_folders(self.tests)}" * bool(self.tests),
            "ci": ", ".join(list(filter(self.accepts, pipelines))[:2]),
            "build": ", ".join(list(dict.fromkeys(filter(self.accepts, sources)))[:3]),
            **{name: f"around {place}" for name, place in concepts_in(self.product).items()},
        }
        if self._served:
            found["api"] = "the handlers of its HTTP routes"
        # Among many modules, any few single files would be a chance selection.
        modules = [(name, m) for name, m in self.modules.items() if m.is_folder or len(self.modules) <= _MOST_MODULES]
        for name, module in modules[:_MOST_MODULES]:
            if not found.get(name) and any(is_stop(node) for path in module.files for node in self.graph.nodes(path)):
                place = "./*" if module.path == "*" else module.path
                found[name] = ": ".join(filter(None, (place, own_words(survey, module.path))))
        return [Topic(name, about) for name, about in found.items() if about]

    def tour(self, topic: str, limit: int) -> list[Stop]:
        return [stop for stop in self._all_stops(topic, limit) if self.accepts(stop.path)]

    def _all_stops(self, topic: str, limit: int) -> list[Stop]:
        match topic.lower():
            case "ci":
                return list(chores.ci_stops(self.survey))
            case "build" if stops := list(chores.build_stops(self.survey)):
                return stops
            case "testing" | "tests":
                return [*chores.test_setup_stops(self.survey), *self._stops(chores.test_steps(self.graph, self.tests))]
        module = self.modules.get(topic) if topic not in CONCEPTS else None
        under = (path for path in self.product if "/" in topic and is_inside(path, topic.rstrip("/")))
        inside = set(module.files if module else under)
        starts = self._starts() if topic == "start" else []
        is_giant = len(self.product) > MOST_FILES_LINKED
        usage = self.usage_of(self._files_near(topic, inside, starts) if is_giant else self.product)
        nodes = usage.nodes
        if inside or topic == "start":
            relevance = {node: 1.0 for node in nodes if node.path in inside or not inside}
        else:
            relevance = relevance_of(nodes, wanted_terms(topic), common_folder(self.product))
        if not inside and (users := self._users_of_keys(topic)):
            # A word in a name is weak evidence beside a query that really reads a table.
            relevance = {node: share * _BESIDE_KEYS for node, share in relevance.items()} | dict.fromkeys(users, 1.0)
        if topic == "api" and self._served:
            # What a handler calls is part of serving the request, whatever it is named.
            relevance = dict.fromkeys(nodes, _BEHIND_A_HANDLER) | relevance | dict.fromkeys(self._served, 1.0)
        return self._stops(Walker(usage, self.linker, relevance, self._served).tour(limit, starts))

    def _files_near(self, topic: str, inside: Collection[str], starts: list[Step]) -> list[str]:
        if starts:
            near = self._used_from([start.node.path for start in starts])
        elif inside or topic == "start":
            near = sorted(inside or self.product, key=lambda path: (path.count("/"), path))
        else:
            near = self._named_for(topic)
        if not inside or len(near) > FILES_NEAR_A_TOPIC:
            self.notes.append(
                f"In so large a project, a tour keeps to the {FILES_NEAR_A_TOPIC} files nearest to its topic."
            )
        return near[:FILES_NEAR_A_TOPIC]

    def _used_from(self, paths: list[str]) -> list[str]:
        """These files, then those that they call into, and so on."""
        found, product = dict.fromkeys(paths), set(self.product)
        while paths and len(found) < FILES_NEAR_A_TOPIC:
            called = {edge.target.path for edge in self.graph.edges(paths) if edge.role in CALLING_ROLES}
            paths = sorted(product.intersection(called).difference(found))
            found.update(dict.fromkeys(paths))
        return list(found)

    def _named_for(self, topic: str) -> list[str]:
        """First the files that define the very name, and then those whose paths have the topic's words."""
        files = [Node(path, 0, 0, "", "module", 0, 0, 0) for path in self.product]
        relevance = relevance_of(files, wanted_terms(topic), common_folder(self.product))
        defining = set(self.snapshot.files_with(DEFINES + topic.replace(" ", "_")))
        relevance |= {file: 2.0 for file in files if file.path in defining}
        return [file.path for file in sorted(relevance, key=lambda file: (-relevance[file], file.path.count("/")))]

    def _users_of_keys(self, topic: str) -> list[Node]:
        links = key_links(self.linker, lambda domain: domain.topic == topic, set(self.product))
        return [self.graph.node(user) for user in dict.fromkeys(enclosing(link.file, link.at) for link in links)]

    @cached_property
    def _served(self) -> dict[Node, str]:
        """Only of routes that the project mounts itself: a library's are not where a reader starts."""
        values = Values(self.linker, production_only=True)
        found = find_routes(values)
        self.notes += notes_on_left_out(values.effort.left_out)
        routes = [route for _, route in found if route.url.startswith("/")]
        product = set(self.product)
        return {
            self.graph.node(handler): f"{route.method} {route.url}"
            for route in reversed(routes)
            if (handler := route.handler.definition) and handler.name and handler.file.path in product
        }

    def _programs(self) -> list[EntryPoint]:
        """In a collection of libraries, a program that one of them ships is no way into the whole."""
        entries = [entry for entry in find_entry_points(self.survey, self.snapshot) if entry.path in self.product]
        libraries = {entry.path for entry in entries if entry.what.startswith("library")}
        collected = (module for module in self.modules.values() if len(libraries) > 1 and libraries & set(module.files))
        aside = {path for module in collected for path in module.files}
        return [entry for entry in entries if entry.path not in libraries | aside][:_MOST_PROGRAMS]

    def _starts(self) -> list[Step]:
        return [
            Step(next((n for n in nodes if n.line == entry.line and n.kind in FUNCTION_KINDS), nodes[0]), entry.what)
            for entry in self._programs()
            for nodes in [self.graph.nodes(entry.path)]
        ]

    def _stops(self, steps: Iterable[Step]) -> list[Stop]:
        return [
            Stop(symbol.path, symbol.line, symbol.name, symbol.signature, symbol.doc, step.why)
            for step in steps
            for symbol in [describe(self.graph.definition(step.node), self.snapshot.source(step.node.path))]
        ]
