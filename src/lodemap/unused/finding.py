"""Gathers what the project's code says about the things that may be unused.

Most definitions are cleared by their first user, if a chain of such users leads back to code that runs. Only the
others have all their users looked for, so most sites are never linked.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Final, NamedTuple

from lodemap.catalogue import LANGUAGES, conventions_of, is_code
from lodemap.conventions import SOURCE_ROOTS
from lodemap.files.roles import SOURCE, is_production
from lodemap.files.tree import folder_of, name_of
from lodemap.graph.project import Graph
from lodemap.graph.records import watched_sources
from lodemap.indexing.snapshot import Snapshot
from lodemap.orient.applications import application_test, package_finder
from lodemap.orient.entry_points import all_entry_points
from lodemap.orient.routes import route_handlers
from lodemap.orient.survey import Survey
from lodemap.resolve.links import Linker
from lodemap.resolve.monikers import module_parts
from lodemap.syntax.casing import snake_case
from lodemap.unused.customs import HAS_EFFECT
from lodemap.unused.definitions import Row, Traits, second_look, suspects_in
from lodemap.unused.imports import imports_of
from lodemap.unused.loaded import loaded_file_test
from lodemap.unused.reachability import EXPORTS, FILE, OUTSIDE, Key, Suspects

# Each gives the start of a name, or its end.
_BUILT_NAME: Final = re.compile(
    rb"""["'`](\w+_(?=["'`%{]|[$#]\{)|\w+(?=["'] ?\. ?(?:ucfirst|ucwords|Str::studly)\())"""
    rb"""|(?:%s|\}|\+ ?["'])(_\w+)["'`]"""
)
_PASTED_NAME: Final = re.compile(rb"\b(\w+_)(?= ?##)|## ?(_\w+)\b(?! ?##)")
_FEWEST_IMPORTED: Final = 1 / 3  # of the files in a folder; with fewer, it looks like one that a tool goes through
_LOADED_BY_A_TOOL: Final = "nothing imports its file, but a tool may load that for where it is"


class Findings(NamedTuple):
    suspects: Suspects  # those that no code in use is known to reach
    scripts: set[str]  # the files among theirs that run code at their top
    has_spared: bool  # something was left out for being a library's public API
    left_out: dict[str, str]  # why the routes of some files were not read


def find_suspects(graph: Graph, snapshot: Snapshot, survey: Survey, with_public: bool) -> Findings:
    entries = all_entry_points(survey, snapshot)
    is_in_application, is_loaded = application_test(survey, entries), loaded_file_test(survey)
    paths = [path for path in snapshot.languages if _is_judged(snapshot, path)]
    in_library = set() if with_public else {path for path in paths if not is_in_application(path)}
    spared = {path for path in paths if path in in_library or is_loaded(path)}
    found = dict(zip(paths, graph.kept_results(suspects_in, [(path, path in spared) for path in paths]), strict=True))

    suspects = Suspects()
    for path, (rows, traits, _) in found.items():
        _add_file(suspects, path, rows, traits, is_spared=path in spared)
    for entry in entries:
        suspects.add_user((entry.path, FILE), OUTSIDE)
    files = {path: traits for path, (_, traits, _) in found.items() if (path, EXPORTS) in suspects.users}
    _add_imports(graph, snapshot, suspects, files, package_finder(survey))
    suspects.keep_only(suspects.unreached())

    rows_left = {(path, row[0]): row for path, (rows, _, _) in found.items() for row in rows}
    rows_left = {key: rows_left[key] for key in sorted(suspects.names)}
    _look_again(graph, suspects, [key for key, row in rows_left.items() if row[-1]])
    suspects.keep_only(suspects.unreached())

    handlers, left_out = graph.kept_results(route_handlers, [("",)])[0] if suspects.names else (set(), {})
    starts = handlers | {(entry.path, entry.line) for entry in entries if entry.line > 1 or "main" in entry.what}
    built = _with_built_names(graph, snapshot, suspects) | _with_pasted_names(graph, snapshot, suspects)
    for key, (_, _, line, *_) in rows_left.items():
        if (key[0], line) in starts or key in built:
            suspects.add_user(key, OUTSIDE)
    suspects.keep_only(suspects.unreached())
    scripts = {path for path, traits in files.items() if traits[1]} | {entry.path for entry in entries}
    return Findings(suspects, scripts, any(found[path][2] for path in in_library), left_out)


def _is_judged(snapshot: Snapshot, path: str) -> bool:
    is_own_code = is_code(path) and snapshot.role_of(path) == SOURCE
    return is_own_code and not path.endswith(conventions_of(path).declaration_files)


def _add_file(suspects: Suspects, path: str, rows: list[Row], traits: Traits, is_spared: bool) -> None:
    conventions, (is_needed, runs_code, lists_exports, _) = conventions_of(path), traits
    for index, name, _, owner, users, _ in rows:
        suspects.users[path, index], suspects.names[path, index] = set(users), name
        if owner:
            suspects.owners[path, index] = owner
    if conventions.files_are_imported:
        if is_spared:
            return
        suspects.users[path, EXPORTS] = set()
        is_needed |= name_of(path) == conventions.package_module or not (rows or lists_exports)
    else:  # such a file is part of the program for being in its folder, and matters only by its definitions
        is_needed |= not rows or not conventions.folder_is_package or bool(conventions.headers)
    if not (is_needed or runs_code):
        suspects.users[path, FILE] = {(path, row[0]) for row in rows}
        if conventions.files_are_imported:
            suspects.add_user((path, FILE), (path, EXPORTS))


def _add_imports(
    graph: Graph, snapshot: Snapshot, suspects: Suspects, files: dict[str, Traits], package_of: Callable[[str], str]
) -> None:
    """`files` are those that are loaded only by being imported, as far as is known."""
    families = {LANGUAGES[snapshot.languages[path]].family for path in files}
    importers = [(path,) for path, language in snapshot.languages.items() if LANGUAGES[language].family in families]
    imported, unfound = set(), set()
    for uses, words in graph.kept_results(imports_of, importers):
        unfound.update(words)
        for key, user in uses:
            imported.add(key[0])
            suspects.add_user(key, user)
    sizes, imported_in = Counter(map(folder_of, files)), Counter(map(folder_of, imported))
    for path, (is_needed, runs_code, lists_exports, has_default) in files.items():
        folder = folder_of(path)
        if not unfound.isdisjoint(module_parts(path)[-1:]):
            suspects.add_user((path, EXPORTS), OUTSIDE)
        elif path in imported:
            continue
        elif is_needed or runs_code:
            if lists_exports:
                suspects.add_doubt((path, EXPORTS), _LOADED_BY_A_TOOL)
        elif folder.removeprefix(package_of(path)).lstrip("/") in ("", *SOURCE_ROOTS) or (
            imported_in[folder] < sizes[folder] * _FEWEST_IMPORTED
            and (sizes[folder] > 1 or has_default or not lists_exports)
        ):
            suspects.add_doubt((path, EXPORTS), _LOADED_BY_A_TOOL)


def _look_again(graph: Graph, suspects: Suspects, keys: list[Key]) -> None:
    for key, (users, leftovers, doubt) in zip(keys, graph.kept_results(second_look, keys), strict=True):
        suspects.users[key].update(users)
        suspects.leftovers[key] = leftovers
        if doubt:
            is_when_loaded = doubt == HAS_EFFECT and conventions_of(key[0]).files_are_imported
            suspects.add_doubt(key, doubt, (key[0], FILE) if is_when_loaded else OUTSIDE)


def _with_built_names(graph: Graph, snapshot: Snapshot, suspects: Suspects) -> set[Key]:
    """The suspects whose names fit one that is put together at run time, as in `"visit_" + kind`."""
    if not suspects.names:
        return set()
    lookups = {name for language in LANGUAGES.values() for name in language.conventions.lookups_by_name}
    reflective = {path for name in lookups for path in snapshot.files_with(name) if is_production(path)}
    paths = reflective.union(path for path, _ in suspects.names if conventions_of(path).lookups_by_name)
    found = graph.kept_results(built_names_in, [(path,) for path in paths if path in snapshot.languages])
    starts, ends = _starts_and_ends(found)
    return {
        key
        for key, name in suspects.names.items()
        if conventions_of(key[0]).lookups_by_name and _fits({name, snake_case(name)}, starts, ends)
    }


def _with_pasted_names(graph: Graph, snapshot: Snapshot, suspects: Suspects) -> set[Key]:
    """The suspects whose names fit one that a macro puts together."""
    names = {key: name for key, name in suspects.names.items() if conventions_of(key[0]).macros_paste_names}
    paths = [(path,) for path in snapshot.languages if conventions_of(path).macros_paste_names] if names else []
    starts, ends = _starts_and_ends(graph.kept_results(pasted_names_in, paths))
    return {key for key, name in names.items() if _fits([name], starts, ends)}


def _starts_and_ends(found: Sequence[list[tuple[bytes, bytes]]]) -> list[tuple[str, ...]]:
    return [_meaningful(part[side] for parts in found for part in parts) for side in (0, 1)]


def _meaningful(parts: Iterable[bytes]) -> tuple[str, ...]:
    return tuple({part.decode() for part in parts if part.strip(b"_")})


def _fits(spellings: Collection[str], starts: tuple[str, ...], ends: tuple[str, ...]) -> bool:
    return any(each.startswith(starts) or each.endswith(ends) for each in spellings)


def built_names_in(linker: Linker, path: str) -> list[tuple[bytes, bytes]]:
    return _BUILT_NAME.findall(watched_sources(linker).source(path) or b"")


def pasted_names_in(linker: Linker, path: str) -> list[tuple[bytes, bytes]]:
    source = watched_sources(linker).source(path) or b""
    return _PASTED_NAME.findall(source) if b"##" in source else []
