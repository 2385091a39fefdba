"""Lists a project's topics, and gives the tour of one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Final

from lodemap.files.roles import is_test
from lodemap.orient.answers import EntryPoint, Stop, Topic
from lodemap.orient.entry_points import find_entry_points
from lodemap.orient.folders import own_words
from lodemap.orient.modules import common_folder, short_names, split_into_modules
from lodemap.orient.survey import Survey
from lodemap.orient.tours import chores
from lodemap.orient.tours.topics import CONCEPTS, Terms, concepts_in, relevance_of, wanted_terms
from lodemap.orient.tours.walk import Step, Walker, is_stop
from lodemap.orient.tree import is_inside
from lodemap.resolve.excerpts import describe
from lodemap.syntax.facts import FUNCTION_KINDS

if TYPE_CHECKING:
    from lodemap.graph.model import Node
    from lodemap.graph.project import Graph
    from lodemap.indexing.snapshot import Snapshot
    from lodemap.orient.usage import Usage
    from lodemap.resolve.links import Linker

_MOST_MODULES: Final = 15
_MOST_PROGRAMS: Final = 3


class Guide:
    """`usage_of` links files, which only the tours along calls need."""

    def __init__(
        self,
        survey: Survey,
        snapshot: Snapshot,
        graph: Graph,
        linker: Linker,
        usage_of: Callable[[Sequence[str]], Usage],
        terms: Terms,
    ) -> None:
        self.survey, self.snapshot, self.graph, self.linker = survey, snapshot, graph, linker
        self.usage_of, self.terms = usage_of, terms
        self.product = [path for path in survey.product if path in snapshot.languages]
        self.tests = [path for path in snapshot.languages if is_test(path)]
        modules = split_into_modules(dict.fromkeys(self.product, 1), survey.packages)
        names = short_names(modules)
        self.modules = {names[module.path]: module for module in sorted(modules, key=lambda m: -len(m.files))}

    def topics(self) -> list[Topic]:
        survey = self.survey
        programs = [entry.path for entry in self._programs()]
        sources = [path for purpose in ("setup", "build") for _, path in survey.commands().get(purpose, ())]
        found = {
            "start": programs and f"from {', '.join(programs)}",
            "testing": self.tests and f"test files: {chores.test_folders(self.tests)}",
            "ci": ", ".join(survey.key_files.get("CI", [])[:2]),
            "build": ", ".join(list(dict.fromkeys(sources))[:3]),
            **{name: f"around {place}" for name, place in concepts_in(self.product, self.terms).items()},
        }
        for name, module in list(self.modules.items())[:_MOST_MODULES]:
            if not found.get(name) and any(is_stop(node) for path in module.files for node in self.graph.nodes(path)):
                found[name] = ": ".join(filter(None, (module.path, own_words(survey, module.path))))
        return [Topic(name, about) for name, about in found.items() if about and isinstance(about, str)]

    def tour(self, topic: str, limit: int) -> list[Stop]:
        match topic.lower():
            case "ci":
                return list(chores.ci_stops(self.survey))
            case "build" if stops := list(chores.build_stops(self.survey)):
                return stops
            case "testing" | "tests":
                return [*chores.test_setup_stops(self.survey), *self._stops(chores.test_steps(self.graph, self.tests))]
            case "start" if starts := self._starts():
                return self._walk(dict.fromkeys(self._nodes(self.product), 1), limit, starts)
        named = self.modules[topic].files if topic in self.modules and topic not in CONCEPTS else []
        if inside := named or [path for path in self.product if "/" in topic and is_inside(path, topic.rstrip("/"))]:
            return self._walk(dict.fromkeys(self._nodes(inside), 1), limit)
        wanted = wanted_terms(topic, self.terms)
        return self._walk(
            relevance_of(self._nodes(self.product), wanted, common_folder(self.product), self.terms), limit
        )

    def _programs(self) -> list[EntryPoint]:
        entries = find_entry_points(self.survey, self.snapshot)
        return [e for e in entries if not e.what.startswith("library") and e.path in self.product][:_MOST_PROGRAMS]

    def _starts(self) -> list[Step]:
        return [
            Step(
                next((n for n in reversed(nodes) if n.line == entry.line and n.kind in FUNCTION_KINDS), nodes[0]),
                entry.what,
            )
            for entry in self._programs()
            for nodes in [self.graph.nodes(entry.path)]
        ]

    def _nodes(self, paths: Sequence[str]) -> list[Node]:
        self.usage_of(self.product)  # links them all at once, or refuses
        return [node for path in paths for node in self.graph.nodes(path)]

    def _walk(self, relevance: dict[Node, float], limit: int, starts: Sequence[Step] = ()) -> list[Stop]:
        return self._stops(Walker(self.usage_of(self.product), self.linker, relevance).tour(limit, starts))

    def _stops(self, steps: Iterable[Step]) -> list[Stop]:
        return [
            Stop(symbol.path, symbol.line, symbol.name, symbol.signature, symbol.doc, step.why)
            for step in steps
            for symbol in [describe(self.graph.definition(step.node), self.snapshot.source(step.node.path))]
        ]
