"""Finds the definitions that a user means by a name, a qualified suffix, a moniker or `path:line`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Protocol

from lodemap.catalogue import language_of
from lodemap.errors import LodemapError, UsageError
from lodemap.files.roles import reading_order
from lodemap.files.root import project_path
from lodemap.resolve.declarations import DeclaringSources, declarations_of, definitions_named, full_name_parts, merge
from lodemap.resolve.monikers import (
    enclosing,
    is_visible,
    module_parts,
    moniker,
    name_of_file,
    name_parts,
    parameter_label,
    visible_definitions,
)
from lodemap.resolve.sources import Sources
from lodemap.syntax.facts import CLASS_KINDS, IN_ORDER, Definition, FileFacts
from lodemap.syntax.keys import ATTACHES, DEFAULT_EXPORT, DEFINES

_SEPARATORS = ("::", "->", "\\", "/", ":", "#")
_SUGGESTIONS = 5


class NamedSources(DeclaringSources, Protocol):
    @property
    def all_files(self) -> Sequence[str]:
        """The path of every file, whether or not it is source."""

    def keys(self, prefix: str) -> Iterable[str]:
        """The keys of project files that start with a prefix."""


def lookup(sources: NamedSources, text: str) -> list[list[Definition]]:
    """Like `find_symbols`, but an unknown symbol is an error that suggests near names."""
    if not text.strip():
        raise UsageError("The symbol is empty. Give a name, Outer.name, a moniker or path:line.")
    found = find_symbols(sources, text)
    if not found:
        raise LodemapError(_why_unknown(sources, text.strip()))
    return found


def find_symbols(sources: DeclaringSources, text: str) -> list[list[Definition]]:
    """Each symbol that the text may mean, likeliest first, as its declarations with the primary one first.

    The path or dotted name of a file means that file's own definition.
    """
    text = text.strip()
    for find in (_at_line, _by_moniker):
        if found := find(sources, text):
            return _distinct(declarations_of(sources, definition) for definition in found)
    named = _by_name(sources, text)
    naming = {definition.file.path for definition in named if definition.kind not in ("interface", "type")}
    named += [default for default in _default_exports(sources, text) if default.file.path not in naming]
    return merge(sources, named) or [[sources.facts(path).definitions[0]] for path in _modules(sources, text)]


def _distinct(groups: Iterable[list[Definition]]) -> list[list[Definition]]:
    return list({group[0]: group for group in groups}.values())


def split_name(text: str) -> list[str]:
    for separator in _SEPARATORS:
        text = text.replace(separator, ".")
    return [part for part in text.split(".") if part]


def split_member(text: str) -> tuple[str, str]:
    """`Outer` and `name` for `Outer.name`, however the language joins them. Both are empty for anything else."""
    cut, mark = max((text.rfind(mark), mark) for mark in (".", "::", "->", "#"))
    name = text[cut + len(mark) :]
    return (text[:cut], name) if cut > 0 and name.rstrip("?!").isidentifier() else ("", "")


def paths_ending(sources: Sources, text: str) -> list[str]:
    """The file with this path, or else those whose paths end with it."""
    if os.path.isabs(text):
        with suppress(LodemapError):  # outside the project, unless it is meant from the project's root
            text = project_path(sources.root, text)
    path = text.replace("\\", "/").removeprefix("./")
    if path in sources.languages:
        return [path]
    return sorted((p for p in sources.languages if p.endswith("/" + path)), key=reading_order) if "." in path else []


def place_in(text: str) -> tuple[str, int] | None:
    path, _, line = text.rpartition(":")
    if not (path and line.isdecimal() and len(line) < 10):
        return None
    return place_in(path) or (path, int(line))  # a column may follow the line


def _at_line(sources: Sources, text: str) -> list[Definition]:
    if (place := place_in(text)) is None:
        return []
    return [d for path in paths_ending(sources, place[0]) for d in at_line_in(sources.facts(path), place[1])]


def at_line_in(facts: FileFacts, line: int) -> list[Definition]:
    starts = facts.line_starts
    if not 0 < line <= len(starts):
        return []
    first, last = starts[line - 1], starts[line] if line < len(starts) else facts.definitions[0].end + 1
    named = [d for d in facts.definitions[1:] if first <= d.at < last]
    opened = [d for d in facts.definitions[1:] if first <= d.start < last and is_visible(d)]
    around = enclosing(facts, first)
    return (
        [d for d in named if is_visible(d)]
        or opened
        or [d for d in named if d.name and (d.kind != "type_parameter" or not d.parent)]
        or ([around] if around.index or line == 1 else [])
    )


def _by_moniker(sources: Sources, text: str) -> list[Definition]:
    found: list[Definition] = []
    for cut in (index for index, character in enumerate(text) if character == "#"):
        for facts in map(sources.facts, paths_ending(sources, text[:cut])):
            found += by_moniker_in(facts, text[cut + 1 :])
    return found


def by_moniker_in(facts: FileFacts, tail: str) -> list[Definition]:
    """`tail` is what follows the path and its `#`."""
    named = [d for d in visible_definitions(facts) if d.name in tail]
    return (
        [d for d in named if moniker(d) == f"{facts.path}#{tail}"]
        or [d for d in named if ".".join(name_parts(d)) == tail]
        or [d for d in named if ".".join(name_parts(d)).endswith("." + tail)]
    )


def _by_name(sources: Sources, text: str) -> list[Definition]:
    # A name may itself hold a separator (`#secret`, `operator->`), so every tail of the text is tried, longest first.
    for cut in range(len(text)):
        if cut == 0 or (text[cut - 1] in ".:>\\/#" and text[cut] != ":"):
            found = _under(sources, split_name(text[:cut]), text[cut:])
            if found:
                # Naming a class already covers constructors that are called like it.
                classes = {d.name for d in found if d.kind in CLASS_KINDS}
                return [d for d in found if d.kind != "constructor" or d.name not in classes]
    name, opened, parameters = text.rpartition("(")
    if not (name and opened and parameters.endswith(")")):
        return []
    label = "(" + "".join(parameters.split())
    overloads = _by_name(sources, name)
    fitting = [d for d in overloads if label in (parameter_label(d), _argument_labels(d))]
    return fitting or (overloads if label == "()" else [])


def _argument_labels(function: Definition) -> str:
    """`(_:to:)`, where labels are a part of a function's name."""
    labels = [f"{name or '_'}:" for name, _, _, flags in function.parameters if flags & IN_ORDER]
    return f"({''.join(labels)})" if labels else ""


def _default_exports(sources: Sources, name: str) -> list[Definition]:
    """A default export with no name of its own goes by its file's name: `PetCard` for `pet-card.vue`."""

    def is_called_so(path: str) -> bool:
        is_plain = path.rpartition("/")[2].count(".") == 1  # unlike `Card.stories.ts`
        return is_plain and name in (*module_parts(path)[-1:], name_of_file(path))

    return [d for d in definitions_named(sources, DEFAULT_EXPORT, is_called_so) if d.file.exports and not d.parent]


def _under(sources: Sources, qualifiers: list[str], name: str) -> list[Definition]:
    """The definitions of a qualified name. Files that mention the last qualifier are tried first, for speed."""
    if qualifiers and sources.files_with(DEFINES + name):
        last = qualifiers[-1]
        owning = {*sources.files_with(DEFINES + last), *sources.files_with(ATTACHES + last)}
        likely = definitions_named(sources, name, lambda path: path in owning or last in path)
        if found := _qualified(list(likely), qualifiers):
            return found
    return _qualified(list(definitions_named(sources, name)), qualifiers)


def _qualified(namesakes: list[Definition], qualifiers: list[str]) -> list[Definition]:
    """The definitions directly under the qualifiers. Else those with more names between, as after a re-export."""
    if not qualifiers:
        return namesakes
    direct, loose = [], []
    for definition in namesakes:
        owners = split_name(".".join(name_parts(definition)[:-1]))
        chains = (full_name_parts(definition)[:-1], module_parts(definition.file.path) + owners)
        if any(chain[-len(qualifiers) :] == qualifiers for chain in chains):
            direct.append(definition)
        elif owners[-1:] in ([], qualifiers[-1:]) and any(_in_order(qualifiers, chain) for chain in chains):
            loose.append(definition)
    return direct or loose


def _in_order(wanted: list[str], chain: list[str]) -> bool:
    remaining = iter(part.replace("-", "_") for part in chain)
    return all(part.replace("-", "_") in remaining for part in wanted if part != "crate")


def _modules(sources: Sources, text: str) -> list[str]:
    parts = split_name(text)
    if (paths := paths_ending(sources, text)) or not parts:
        return paths
    named = (p for p in sources.languages if parts[-1] in p and module_parts(p)[-len(parts) :] == parts)
    return sorted(named, key=reading_order)


def _why_unknown(sources: NamedSources, text: str) -> str:
    if place := place_in(text):
        if paths_ending(sources, place[0]):
            return f"No definition is at or around {text}. `outline {place[0]}` lists those of the file."
        return _not_indexed(place[0])
    if (path := text.partition(":")[0]) in sources.all_files and path not in sources.languages:
        return _not_indexed(path)
    if language_of(text) and "/" in text and "#" not in text:
        return _not_indexed(text)
    name = (split_name(text.partition("(")[0].partition("~")[0]) or [text])[-1]
    namesakes = merge(sources, definitions_named(sources, name))[:_SUGGESTIONS]
    near = [moniker(group[0]) for group in namesakes] or near_names(name, (key[1:] for key in sources.keys(DEFINES)))
    advice = f"Did you mean {', '.join(near)}?" if near else "If it is defined outside the project, name its package."
    return f"No definition matches {text!r}. {advice}"


def _not_indexed(path: str) -> str:
    return f"{path} is not an indexed source file. `files {path}` says why."


def near_names(name: str, names: Iterable[str]) -> list[str]:
    """The few names that are spelled most like this one."""
    from difflib import get_close_matches

    wanted = name.lower()
    spellings: dict[str, list[str]] = {}
    for other in names:
        lower = other.lower()
        # A typo seldom changes both ends of a name, and this test spares difflib most of a large project.
        if abs(len(lower) - len(wanted)) <= 4 and (lower[:2] == wanted[:2] or lower[-2:] == wanted[-2:]):
            spellings.setdefault(lower, []).append(other)
    closest = get_close_matches(wanted, spellings, _SUGGESTIONS, 0.75)
    return [other for lower in closest for other in sorted(spellings[lower])][:_SUGGESTIONS]
