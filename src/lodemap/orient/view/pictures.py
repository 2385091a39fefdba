"""A picture for the project, and one inside each of its modules, down to the files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from math import ceil
from typing import Any, Final

from lodemap.files.tree import name_of
from lodemap.orient.clusters import clusters_in
from lodemap.orient.layers import Weights, between_modules, layers_of
from lodemap.orient.modules import Module, short_names, split_into_modules
from lodemap.orient.services import Message
from lodemap.orient.usage import Usage

MOST_BUBBLES: Final = 24
_STANDING_ALONE: Final = 8  # the most used parts of a crowded picture join no group
_MOST_CLUSTERS: Final = 10
_SMALLEST_CLUSTER: Final = 3


class Pictures:
    """`messages` go between drawn files."""

    def __init__(self, usage: Usage, packages: Collection[str], messages: Sequence[Message]) -> None:
        self._lines, self._packages, self._messages = usage.lines, packages, messages
        self._numbers = {path: number for number, path in enumerate(usage.paths)}
        self._users: dict[str, set[str]] = {path: set() for path in usage.paths}
        for user, used in [*usage.between_files, *((each.path, each.target_path) for each in messages)]:
            self._users[used].add(user)
        self._groups: dict[str, list[Module]] = {}

    def of(self, module: Module, label: str, between_files: Weights) -> dict[str, Any]:
        """`between_files` are the weights inside the module."""
        parts = self._groups.get(module.path) or split_into_modules(
            {path: self._lines[path] for path in module.files}, self._packages
        )
        if len(parts) > MOST_BUBBLES:
            parts = self._grouped(parts, between_modules(parts, between_files))
        home = {path: part.path for part in parts for path in part.files}
        inner: dict[str, dict[tuple[str, str], int]] = {part.path: {} for part in parts}
        for (user, used), weight in between_files.items():
            if home[user] == home[used]:
                inner[home[user]][user, used] = weight
        weights, (sent, means) = between_modules(parts, between_files), self._sent_between(home)
        # Who publishes an event does not depend on those who handle it.
        layer = layers_of(weights | Counter({ends: sent[ends] for ends in sent if means[ends] != ["event"]}))
        apart = max(layer.values(), default=0) + 1  # the layer of modules with no dependencies
        place = {part.path: position for position, part in enumerate(parts)}
        names = self._names(parts)
        return {
            "path": module.path,
            "label": label,
            "lines": sum(self._lines[path] for path in module.files),
            "modules": [
                self._part(part, names[part.path], inner[part.path])
                | {"layer": layer.get(part.path, apart), "users": self._use_of(part)}
                for part in parts
            ],
            "edges": [
                (place[user], place[used], weight, ", ".join(means.get((user, used), ())))
                for (user, used), weight in (weights | sent).most_common()
            ],
        }

    def _part(self, part: Module, label: str, between_files: Weights) -> dict[str, Any]:
        if len(part.files) > 1:
            return self.of(part, label, between_files)
        return {"label": label, "lines": self._lines[part.files[0]], "file": self._numbers[part.files[0]]}

    def _sent_between(self, home: dict[str, str]) -> tuple[Counter[tuple[str, str]], dict[tuple[str, str], list[str]]]:
        """How many messages go from one part to another, and by which means."""
        crossing = [
            ((home[each.path], home[each.target_path]), each.by)
            for each in self._messages
            if each.path in home and each.target_path in home and home[each.path] != home[each.target_path]
        ]
        means: dict[tuple[str, str], list[str]] = {}
        for ends, by in dict.fromkeys(crossing):
            means.setdefault(ends, []).append(by)
        return Counter(ends for ends, _ in crossing), means

    def _use_of(self, part: Module) -> int:
        """How many files outside it use it."""
        return len(set().union(*[self._users[path] for path in part.files]).difference(part.files))

    def _grouped(self, parts: list[Module], weights: Weights) -> list[Module]:
        """Parts that use each other join a group, and the rest are grouped in the order of their paths."""
        by_use = sorted(parts, key=lambda part: -self._use_of(part))
        alone, rest = by_use[:_STANDING_ALONE], by_use[_STANDING_ALONE:]
        paths = {part.path for part in rest}
        clusters = clusters_in({ends: weight for ends, weight in weights.items() if paths.issuperset(ends)})
        largest = sorted((each for each in clusters if len(each) >= _SMALLEST_CLUSTER), key=len, reverse=True)
        groups = [[part for part in rest if part.path in cluster] for cluster in largest[:_MOST_CLUSTERS]]
        paths.difference_update(*largest[:_MOST_CLUSTERS])
        left = [part for part in rest if part.path in paths]
        room = MOST_BUBBLES - len(alone) - len(groups)
        size = 1 if len(left) <= room else max(ceil(len(left) / room), min(MOST_BUBBLES, ceil(len(left) / 2)))
        in_order = sorted(left)
        for start in range(0, len(left), size):
            chunk = {part.path for part in in_order[start : start + size]}
            groups.append([part for part in left if part.path in chunk])
        return alone + [self._group(members) for members in groups]

    def _group(self, members: list[Module]) -> Module:
        """It goes by its first member, which is the most used. That one stands alone inside it."""
        if len(members) == 1:
            return members[0]
        path = f"{members[0].path}+"
        self._groups[path] = members
        return Module(path, [file for member in members for file in member.files])

    def _names(self, parts: list[Module]) -> dict[str, str]:
        names = short_names([part for part in parts if part.path not in self._groups])
        return names | {
            part.path: f"{name_of(members[0].path.rstrip('/'))} +{len(members) - 1}"
            for part in parts
            if (members := self._groups.get(part.path))
        }
