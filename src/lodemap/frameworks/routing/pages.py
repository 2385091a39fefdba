"""Helps with frameworks in which a file's place is its URL."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lodemap.frameworks.packages import folders_needing
from lodemap.frameworks.routing.model import (
    Handler,
    Route,
    join_trimmed,
)
from lodemap.frameworks.values import Values
from lodemap.syntax.facts import DEFINITION, FileFacts


def files_of_packages(values: Values, dependency: str, pattern: str) -> Iterator[tuple[FileFacts, re.Match[str]]]:
    """The files that match a pattern from the folder of a package with this dependency."""
    for folder in folders_needing(values.sources, re.escape(dependency)):
        placed = re.compile(re.escape(folder and folder + "/") + pattern)
        for place in filter(None, map(placed.fullmatch, values.sources.languages)):
            if place.string not in values.effort.left_out:
                yield values.sources.facts(place.string), place


def exported_routes(values: Values, facts: FileFacts, folder: str, methods: dict[str, str]) -> Iterator[Route]:
    """`methods` are by the name of the export."""
    exports = facts.definitions[facts.exports].names or {}
    for name in filter(exports.__contains__, methods):
        kind, _, _, payload = exports[name][-1]
        if kind == DEFINITION:
            definition = facts.definitions[payload]
            yield Route(methods[name], url_of_folder(folder), Handler(name, definition), facts, definition.at)
        else:
            yield Route(methods[name], url_of_folder(folder), values.handler(facts, payload), facts, 0)


def page_route(facts: FileFacts, folder: str) -> Route:
    """Of a file that is a page as a whole."""
    return Route("GET", url_of_folder(folder), Handler("(page)", None), facts, 0)


def url_of_folder(folder: str) -> str:
    """A folder such as `(shop)` only groups files."""
    return join_trimmed(*(part for part in folder.split("/") if not re.fullmatch(r"\(.*\)", part)))
