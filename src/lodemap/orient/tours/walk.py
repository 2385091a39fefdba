"""Chooses the stops of a tour: where to start, then along the calls that lead to the most that is relevant."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import log2
from typing import Final, NamedTuple

from lodemap.graph.model import Edge, Node
from lodemap.orient.usage import Usage, size
from lodemap.resolve.links import Linker
from lodemap.resolve.sites import SURE, call_sites
from lodemap.syntax.facts import CLASS_KINDS, EVERYWHERE, FUNCTION_KINDS, GETTER, PRIVATE

_STARTS_WEIGHED: Final = 200
_STARTS_TRIED: Final = 12
_LONGEST_WALK: Final = 10
_LOOKAHEAD: Final = 3  # calls
_MOST_NAMESAKES: Final = 3
_NARROW_TOPIC: Final = 1500  # definitions; among more, proven calls are enough, and a name tells little
_SHORT: Final = 6  # lines; such a method is mostly a way to its overrides
_PER_STOP_IN_FILE: Final = 0.75  # what is left of a definition's worth for each earlier stop in its file
_PER_SIBLING: Final = 0.7
_PER_NAMESAKE: Final = 0.4  # overloads and overrides repeat each other
_NOT_WORTH_A_STOP: Final = 0.06  # of the worth of the best


class Step(NamedTuple):
    node: Node
    why: str
    line: int = EVERYWHERE  # of the call that leads to it; a step without one comes last
    strength: float = 1.0


class Walker:
    def __init__(
        self, usage: Usage, linker: Linker, relevance: Mapping[Node, float], served: Mapping[Node, str]
    ) -> None:
        """`served` has a route for each handler."""
        self.usage, self.linker, self.relevance, self.served = usage, linker, relevance, served
        # A variable is a stop where it holds a function, as `const show = wrap(() => ...)` does.
        runs = {edge.target for edge in usage.edges if edge.role == "call" and size(edge.target) > 2} | served.keys()
        self.worth = {n: share * self._substance(n) for n, share in relevance.items() if is_stop(n) or n in runs}
        self._outgoing: dict[Node, list[Edge]] = defaultdict(list)
        self._overrides: dict[Node, list[Node]] = defaultdict(list)
        for edge in usage.edges:
            if edge.role == "override":
                self._overrides[edge.target].append(edge.source)
            elif edge.target in self.worth and edge.line >= edge.source.line:  # not its decorators
                self._outgoing[edge.source].append(edge)
        self._members: dict[Node | None, list[Node]] = defaultdict(list)
        for node in self.worth:
            owner = usage.owner(node)
            self._members[usage.owner(owner) if owner and owner.kind == "impl" else owner].append(node)
        self._names = {node.short_name for node in self.worth if node.kind == "method"}
        self._steps: dict[Node, list[Step]] = {}
        self._promise: dict[tuple[Node, int], float] = {}

    def tour(self, limit: int, starts: Sequence[Step] = ()) -> list[Step]:
        """One walk after another. The first are from `starts`."""
        stops: list[Step] = []
        least = _NOT_WORTH_A_STOP * max(self.worth.values(), default=0)
        for start in starts:
            walk = self._walk(start, stops, -(-2 * (limit - len(stops)) // 3), least)[1]
            stops += walk if len(walk) > 1 or start.node.index else []
        appeal = self._likely_starts(least)
        while len(stops) < limit:
            visited, seen = {stop.node.name for stop in stops}, Counter(stop.node.path for stop in stops)
            left = {
                n: worth * _PER_STOP_IN_FILE ** seen[n.path] for n, worth in appeal.items() if n.name not in visited
            }
            tried = sorted(left, key=lambda node: -left[node])[:_STARTS_TRIED]
            if not tried:
                break
            room = min(_LONGEST_WALK, limit - len(stops))
            walks = [self._walk(Step(node, self._why_start(node, bool(stops))), stops, room, least) for node in tried]
            stops += max(walks, key=lambda walk: walk[0] * left[walk[1][0].node])[1]
        return stops[:limit]

    def _likely_starts(self, least: float) -> dict[Node, float]:
        """A name that many files mention, tests among them, is one that people come in by."""
        best = sorted(self.worth, key=lambda node: -self.worth[node])[:_STARTS_WEIGHED]
        mentions = self.linker.resolver.sources.files_with
        return {
            n: self.worth[n] * self.relevance[n] * log2(4 + len(mentions(n.short_name)))
            for n in best
            if self.worth[n] >= 2 * least
        }

    def _walk(self, start: Step, earlier: list[Step], room: int, least: float) -> tuple[float, list[Step]]:
        """The best tree of steps from a start, with its worth, in the order in which it runs."""
        visited = {stop.node for stop in earlier}
        seen = Counter(stop.node.path for stop in earlier)
        taken: dict[Node, list[Step]] = {}
        members = self._members[start.node] if start.node.kind in CLASS_KINDS else []
        open_steps = [(start.node, Step(member, f"a member of {start.node.name}", member.line)) for member in members]
        total, step = 0.0, start

        def appeal(option: tuple[Node, Step]) -> float:
            origin, (node, _, _, strength) = option
            fading = _PER_STOP_IN_FILE ** seen[node.path] * _PER_SIBLING ** len(taken[origin])
            alike = sum(sibling.node.short_name == node.short_name for sibling in taken[origin])
            return strength * self._promised(node, _LOOKAHEAD) * fading * _PER_NAMESAKE**alike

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
            self._promise[node, depth] = self.worth[node] + (0.9 if size(node) <= _SHORT else 0.6) * max(
                onward, default=0
            )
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
        constructed = {edge.target.owner for edge in self._outgoing[node] if edge.target.kind == "constructor"}
        for edge in self._outgoing[node]:
            target, where = edge.target, f"{name} at line {edge.line}"
            if target in constructed:  # its constructor is the stop
                continue
            if edge.role in ("call", "new"):
                verb = "created" if target.kind in CLASS_KINDS else "called"
                hedge = "probably " * (edge.via == "overload")
                yield Step(
                    target, f"{hedge}{verb} by {where}", edge.line, edge.score * (0.7 if verb == "created" else 1)
                )
            elif edge.role == "read" and target.kind in FUNCTION_KINDS:
                yield Step(target, f"used by {where}", edge.line, 0.7)
        for override in self._overrides[node]:
            yield Step(
                override, f"runs in place of {name}, which it overrides", strength=0.9 if size(node) <= _SHORT else 0.5
            )
        if node.kind in FUNCTION_KINDS:
            yield from self._unproven(node)
            yield from (Step(inner, f"defined inside {name}", inner.line, 0.6) for inner in self._members[node])

    def _unproven(self, node: Node) -> Iterator[Step]:
        """Calls on receivers of unknown type lead on where all that they may mean belongs to the topic."""
        graph = self.usage.graph
        if len(self.worth) > _NARROW_TOPIC or self._names.isdisjoint(graph.open_names(node.path)):
            return
        definition = graph.definition(node)
        for site in call_sites(definition.file):
            _, name, at, *_ = site[1]
            if definition.start <= at < definition.end and name in self._names and name in graph.open_names(node.path):
                links = [
                    link for link in self.linker.link([site], definition.file) if link.via in ("flow", "name", "guess")
                ]
                meant = {
                    graph.node(k.target): k.score for k in links if k.target and k.target.file.path in self.usage.lines
                }
                if len(meant) <= _MOST_NAMESAKES and meant.keys() <= self.worth.keys():
                    line = definition.file.line_of(at)
                    for target, score in meant.items():
                        hedge = "probably" if score >= SURE else "perhaps"
                        why = f"{hedge} called by {node.name} at line {line} (the receiver's type is not declared)"
                        yield Step(target, why, line, 0.8)

    def _substance(self, node: Node) -> float:
        """Long enough to say something, and itself or its class is widely used."""
        users, owners_users = (
            len(self.usage.users.get(each, ())) if each else 0 for each in (node, self.usage.owner(node))
        )
        reach = 1 + 0.4 * log2(1 + min(users, 16)) + 0.3 * log2(1 + min(owners_users or users, 32))
        reach += 2 * (node in self.served)
        lesser = node.flags & (PRIVATE | GETTER) or node.kind == "constructor" or node.kind in CLASS_KINDS
        is_inner = node.owner is not None and node.owner.kind in FUNCTION_KINDS
        return log2(max(1.5, min(size(node), 40) - 2)) * reach * (0.4 if is_inner else 0.6 if lesser else 1)

    def _why_start(self, node: Node, is_later: bool) -> str:
        users = len(self.usage.users.get(node, ()))
        used = f": {users} other files use it" if users > 1 else ": another file uses it" * users
        used = f": it handles {self.served[node]}" if node in self.served else used
        return ("another way in" if is_later else "start here") + used


def is_stop(node: Node) -> bool:
    return node.index > 0 and node.kind not in ("impl", "macro") and node.kind in FUNCTION_KINDS | CLASS_KINDS
