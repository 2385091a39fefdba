"""Modules, what they depend on, and the shapes that this makes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Final

from lodemap.orient.answers import Architecture, Connection, Dependency, EntryPoint, Hotspot, Part
from lodemap.orient.clusters import clusters_in
from lodemap.orient.layers import between_modules, cycles_in, layers_of
from lodemap.orient.modules import Module, short_names, split_into_modules
from lodemap.orient.services import drawn_sender
from lodemap.orient.usage import Usage

_HOTSPOTS: Final = 10


def build_architecture(
    usage: Usage, packages: Collection[str], entry_points: list[EntryPoint], connections: list[Connection]
) -> Architecture:
    modules = split_into_modules(usage.lines, packages)
    names = short_names(modules)
    # Who publishes an event does not depend on those who handle it.
    calls = [each for each in connections if each.by != "event"]
    remote = Counter({(drawn_sender(each.path, usage.lines), each.target_path): each.sites for each in calls})
    weights = between_modules(modules, usage.between_files | remote)
    layer = layers_of(weights)
    examples = _examples(modules, usage, connections)
    parts = [
        Part(names[path], path, len(files), sum(usage.lines[file] for file in files), layer.get(path, 0))
        for path, files in modules
    ]
    dependencies = [
        Dependency(names[user], names[used], weight, layer[user] > layer[used], *examples[user, used])
        for (user, used), weight in sorted(weights.items(), key=lambda item: (-item[1], item[0]))
    ]
    return Architecture(
        modules=sorted(parts, key=lambda part: (not part.layer, part.layer, -part.lines, part.path)),
        total=len(parts),
        dependencies=dependencies,
        connections=connections,
        cycles=_named(cycles_in(weights), names),
        clusters=_named(clusters_in(weights), names),
        entry_points=entry_points,
        hotspots=[Hotspot(n.name, n.path, n.line, users) for n, users, _ in usage.most_used()[:_HOTSPOTS]],
        set_aside={},
        notes=[],
        format="text",
    )


def _examples(
    modules: Sequence[Module], usage: Usage, connections: list[Connection]
) -> dict[tuple[str, str], tuple[str, int]]:
    """For each dependency, the place of the first reference between the two files that have the most."""
    home = {path: module.path for module in modules for path in module.files}
    heaviest: dict[tuple[str, str], tuple[int, str, str]] = {}
    for (user, used), weight in usage.between_files.items():
        if weight > heaviest.get(pair := (home[user], home[used]), (0,))[0]:
            heaviest[pair] = (weight, user, used)
    remote = {
        (home[drawn_sender(each.path, home)], home[each.target_path]): (each.path, each.line)
        for each in reversed(connections)
    }
    return remote | {pair: (user, usage.first_line(user, used)) for pair, (_, user, used) in heaviest.items()}


def _named(groups: Iterable[set[str]], names: dict[str, str]) -> list[list[str]]:
    return sorted((sorted(names[path] for path in group) for group in groups), key=lambda group: (-len(group), group))
