"""Chooses the stops of a tour: where to start, then along the calls that lead to the most that is relevant."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import log2
from typing import Final, NamedTuple

from lodemap.graph.model import Edge, Node
from lodemap.orient.usage import PROVEN, Usage, size
from lodemap.resolve.links import Linker
from lodemap.syntax.facts import CLASS_KINDS, FUNCTION_KINDS, GETTER, PRIVATE

_STARTS_TRIED: Final = 12
_LONGEST_WALK: Final = 10
_LOOKAHEAD: Final = 2  # calls
_MOST_NAMESAKES: Final = 8
_PER_STOP_IN_FILE: Final = 0.75  # what is left of a definition's worth for each earlier stop in its file
_PER_SIBLING: Final = 0.75
_NOT_WORTH_A_STOP: Final = 0.12  # of the first stop's worth


class Step(NamedTuple):
    node: Node
    why: str
    line: int = 0  # of the call that leads to it
    strength: float = 1.0


class Walker:
    def __init__(self, usage: Usage, linker: Linker, relevance: Mapping[Node, float]) -> None:
        self.usage, self.linker = usage, linker
        self.worth = {node: share * self._substance(node) for node, share in relevance.items() if is_stop(node)}
        self._outgoing: dict[Node, list[Edge]] = defaultdict(list)
        self._overrides: dict[Node, list[Node]] = defaultdict(list)
        for edge in usage.edges:
            if edge.role == "override":
                self._overrides[edge.target].append(edge.source)
            elif edge.target in self.worth:
                self._outgoing[edge.source].append(edge)
        self._members: dict[Node | None, list[Node]] = defaultdict(list)
        self._methods: dict[str, list[Node]] = defaultdict(list)
        for node in self.worth:
            self._members[node.owner].append(node)
            if node.kind == "method":
                self._methods[node.name.rpartition(".")[2]].append(node)
        self._steps: dict[Node, list[Step]] = {}
        self._promise: dict[tuple[Node, int], float] = {}

    def tour(self, limit: int, starts: Sequence[Step] = ()) -> list[Step]:
        """One walk after another. Given `starts`, only from those."""
        stops: list[Step] = []
        least = _NOT_WORTH_A_STOP * max(self.worth.values(), default=0) * (not starts)
        for number, start in enumerate(starts):
            room = limit - len(stops)
            stops += self._walk(start, stops, room if number + 1 == len(starts) else -(-2 * room // 3), least)[1]
        while not starts and len(stops) < limit:
            visited, seen = {stop.node for stop in stops}, Counter(stop.node.path for stop in stops)
            left = {n: worth * _PER_STOP_IN_FILE ** seen[n.path] for n, worth in self.worth.items() if n not in visited}
            tried = sorted((node for node in left if left[node] >= least), key=lambda node: -left[node])[:_STARTS_TRIED]
            if not tried:
                break
            room = min(_LONGEST_WALK, limit - len(stops))
            walks = [self._walk(Step(node, self._why_start(node, bool(stops))), stops, room, least) for node in tried]
            stops += max(walks, key=lambda walk: walk[0] * left[walk[1][0].node])[1]
        return stops[:limit]

    def _walk(self, start: Step, earlier: list[Step], room: int, least: float) -> tuple[float, list[Step]]:
        """The best tree of steps from a start, with its worth, in the order in which it runs."""
        visited = {stop.node for stop in earlier}
        seen = Counter(stop.node.path for stop in earlier)
        taken: dict[Node, list[Step]] = {}
        open_steps: list[tuple[Node, Step]] = []
        total, step = 0.0, start

        def appeal(option: tuple[Node, Step]) -> float:
            origin, (node, _, _, strength) = option
            fading = _PER_STOP_IN_FILE ** seen[node.path] * _PER_SIBLING ** len(taken[origin])
            return strength * self._promised(node, _LOOKAHEAD) * fading

        while start.node not in visited or taken:
            total += self.worth.get(step.node, 0) * _PER_STOP_IN_FILE ** seen[step.node.path]
            visited.add(step.node)
            seen[step.node.path] += 1
            taken[step.node] = []
            open_steps += [(step.node, onward) for onward in self._steps_from(step.node)]
            open_steps = [option for option in open_steps if option[1].node not in visited]
            best = max(open_steps, key=appeal, default=None)
            if best is None or len(taken) >= room or appeal(best) < least:
                break
            step = best[1]
            taken[best[0]].append(step)

        def in_order(step: Step) -> Iterator[Step]:
            yield step
            for onward in sorted(taken[step.node], key=lambda onward: onward.line):
                yield from in_order(onward)

        return total, list(in_order(start)) if taken else []

    def _promised(self, node: Node, depth: int) -> float:
        if (node, depth) not in self._promise:
            onward = (s.strength * self._promised(s.node, depth - 1) for s in self._steps_from(node)) if depth else ()
            self._promise[node, depth] = self.worth[node] + 0.5 * max(onward, default=0)
        return self._promise[node, depth]

    def _steps_from(self, node: Node) -> list[Step]:
        if node not in self._steps:
            best: dict[Node, Step] = {}
            for step in sorted(self._ways_on(node), key=lambda step: (-step.strength, step.line)):
                if step.node is not node and step.node in self.worth:
                    best.setdefault(step.node, step)
            self._steps[node] = list(best.values())
        return self._steps[node]

    def _ways_on(self, node: Node) -> Iterator[Step]:
        name = node.name if node.index else node.path
        for edge in self._outgoing[node]:
            target, where = edge.target, f"{name} at line {edge.line}"
            if edge.role in ("call", "new"):
                verb = "created" if target.kind in CLASS_KINDS or target.kind == "constructor" else "called"
                hedge = "" if edge.score >= PROVEN else "probably "
                yield Step(
                    target, f"{hedge}{verb} by {where}", edge.line, edge.score * (0.7 if verb == "created" else 1)
                )
            elif edge.role == "read" and target.kind in FUNCTION_KINDS:
                yield Step(target, f"used by {where}", edge.line, 0.7)
        for override in self._overrides[node]:
            yield Step(
                override, f"runs in place of {name}, which it overrides", strength=0.9 if size(node) < 8 else 0.5
            )
        if node.kind in CLASS_KINDS:
            yield from (Step(member, f"a member of {name}", member.line, 0.7) for member in self._members[node])
        elif node.index:
            yield from self._by_name(node)
        # Closures and callbacks written inside a function are part of its story.
        if node.kind in FUNCTION_KINDS:
            yield from (Step(inner, f"defined inside {name}", inner.line, 0.6) for inner in self._members[node])

    def _by_name(self, node: Node) -> Iterator[Step]:
        """Where a receiver's type is unknown, the topic's own methods of that name are the likely way on."""
        graph = self.usage.graph
        for link in self.linker.within(graph.definition(node)):
            namesakes = self._methods.get(link.name, [])
            if link.role == "call" and link.via in ("unknown", "guess") and len(namesakes) <= _MOST_NAMESAKES:
                line = link.file.line_of(link.at)
                why = f"may be the {link.name} that {node.name} calls at line {line} (matched by name only)"
                yield from (Step(namesake, why, line, 0.7) for namesake in namesakes)

    def _substance(self, node: Node) -> float:
        users = len(self.usage.users.get(node, ()))
        lesser = node.flags & (PRIVATE | GETTER) or node.kind == "constructor"
        return log2(1 + min(size(node), 60)) * (1 + 0.5 * log2(1 + min(users, 8))) * (0.7 if lesser else 1)

    def _why_start(self, node: Node, is_later: bool) -> str:
        users = len(self.usage.users.get(node, ()))
        used = f": {users} other files use it" if users > 1 else ": another file uses it" * users
        return ("another way in" if is_later else "start here") + used


def is_stop(node: Node) -> bool:
    return node.index > 0 and node.kind not in ("impl", "macro") and node.kind in FUNCTION_KINDS | CLASS_KINDS
