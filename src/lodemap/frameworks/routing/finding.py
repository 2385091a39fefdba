"""Finds the HTTP routes of a project, by asking each of its frameworks."""

from __future__ import annotations

from traceback import walk_tb
from typing import Final

from lodemap.catalogue import LANGUAGES, conventions_of
from lodemap.errors import LodemapError
from lodemap.files.roles import is_test_module, reading_order, role_of
from lodemap.frameworks.framework import Framework
from lodemap.frameworks.loading import class_of, frameworks_used
from lodemap.frameworks.packages import folders_needing
from lodemap.frameworks.routing.effort import TooIntricate
from lodemap.frameworks.routing.model import UNKNOWN_PART, Route
from lodemap.frameworks.triggers import all_triggers, ids_in, trigger_of
from lodemap.frameworks.values import Values
from lodemap.resolve.monikers import enclosing, qualified_name
from lodemap.resolve.sources import Sources
from lodemap.syntax.facts import DamagedFacts, Definition, FileFacts

_MOST_FILES_LEFT_OUT: Final = 20  # for one framework


def find_routes(values: Values) -> list[tuple[str, Route]]:
    """Each route with its framework's name: production code first, and as written within a file."""
    families = sorted({LANGUAGES[language].family for language in set(values.sources.languages.values())})
    used = [framework for family in families for framework in _used_or_needed(values.sources, family)]
    readers: dict[tuple[str, int], str] = {}
    found = [
        (_label(framework), route)
        for framework in sorted(used, key=lambda framework: class_of(framework).route_order)
        for route in _routes_of(framework, values)
        if readers.setdefault((route.file.path, route.at), framework) == framework
    ]
    values.declarations.update(readers)
    found.sort(key=lambda pair: (reading_order(pair[1].file.path), pair[1].at))
    return _distinct([pair for pair in found if not (values.production_only and is_in_test_module(pair[1]))])


def _distinct(found: list[tuple[str, Route]]) -> list[tuple[str, Route]]:
    """A route with an unknown prefix adds nothing to the same one with its whole URL."""
    whole = {(route.file, route.at, route.method, route.url) for _, route in found}
    distinct: dict[tuple[object, ...], tuple[str, Route]] = {}
    for framework, route in found:
        method, url, (written, definition), file, at, _ = route
        if url[:1] != UNKNOWN_PART or (file, at, method, url[1:]) not in whole:
            handler = definition or (file, written or at)
            distinct.setdefault((method, url, handler, role_of(file.path)), (framework, route))
    return list(distinct.values())


def is_in_test_module(route: Route) -> bool:
    """Some languages keep unit tests in the file of the code that they test."""
    path = route.file.path
    has_any = conventions_of(path).inline_test_modules
    return bool(has_any) and is_test_module(path, qualified_name(enclosing(route.file, route.at)))


def _routes_of(framework: str, values: Values) -> list[Route]:
    """A file that the reader can't get through is left out, with the reason, and the reader starts again."""
    left_out = values.effort.left_out
    for _ in range(_MOST_FILES_LEFT_OUT):
        try:
            return list(class_of(framework)(values.resolver).routes(values))
        except TooIntricate as error:
            left_out[error.path] = "its routes are nested or mounted in too many ways"
        except (LodemapError, DamagedFacts):
            raise
        except Exception as error:
            path = _file_being_read(error)
            if path is None or path in left_out:
                raise
            is_deep = isinstance(error, RecursionError)
            left_out[path] = "it is nested too deeply" if is_deep else f"a fault in lodemap ({type(error).__name__})"
        finally:
            values.effort.start_again()
    left_out[f"any file that uses {_label(framework)}"] = "too many of them could not be read"
    return []


def _file_being_read(error: Exception) -> str | None:
    """Each reader loops over files in its own way, so the file is taken from the outermost frame that holds one."""
    for frame, _ in walk_tb(error.__traceback__):
        for value in frame.f_locals.values():
            if isinstance(value, FileFacts | Definition):
                return value.path if isinstance(value, FileFacts) else value.file.path
    return None


def names_of_route_readers() -> list[str]:
    """The frameworks whose routes can be found. This imports all of them."""
    readers = (framework for framework in all_triggers() if class_of(framework).routes is not Framework.routes)
    return list(dict.fromkeys(map(_label, readers)))


def _used_or_needed(sources: Sources, family: str) -> list[str]:
    """A framework that takes routes from the names of files may be imported by none of them."""
    used = frameworks_used(sources, family)
    dependencies = {framework: trigger_of(framework).dependency for framework in ids_in(family)}
    return [
        each for each, needed in dependencies.items() if each in used or (needed and folders_needing(sources, needed))
    ]


def _label(framework: str) -> str:
    return class_of(framework).routes_label or trigger_of(framework).name
