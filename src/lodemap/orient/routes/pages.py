"""Frameworks in which a file's place is its URL."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from lodemap.orient.routes.model import (
    ANY,
    UPPER_CASE_VERBS,
    Handler,
    Route,
    join_trimmed,
)
from lodemap.orient.routes.values import Values
from lodemap.syntax.facts import DEFINITION, FileFacts
from lodemap.syntax.keys import DEFAULT_EXPORT

_NEXT_APP: Final = r"(?:src/)?app/(?P<url>(?:[^_/][^/]*/)*)(?P<name>page|route)\.[jt]sx?"
_NEXT_PAGES: Final = r"(?:src/)?pages/(?!_)(?P<url>.*?)(?:(?<![^/])index)?(?<!\.d)\.[jt]sx?"
_SVELTE_KIT: Final = r"src/routes/(?P<url>(?:.*/)?)\+(?P<name>page(?:@.*)?\.svelte|server\.[jt]s)"


def next_js(values: Values) -> Iterator[Route]:
    for facts, place in _files(values, "next", _NEXT_APP):
        methods = UPPER_CASE_VERBS if place["name"] == "route" else {DEFAULT_EXPORT: "GET"}
        yield from _exported(values, facts, place["url"], methods)
    for facts, place in _files(values, "next", _NEXT_PAGES):
        method = ANY if place["url"].startswith("api/") else "GET"
        yield from _exported(values, facts, place["url"], {DEFAULT_EXPORT: method})


def svelte_kit(values: Values) -> Iterator[Route]:
    for facts, place in _files(values, "@sveltejs/kit", _SVELTE_KIT):
        if place["name"].startswith("page"):
            yield Route("GET", _url(place["url"]), Handler("(page)", None), facts, 0)
        else:
            yield from _exported(values, facts, place["url"], {**UPPER_CASE_VERBS, "fallback": ANY})
    for facts, place in _files(values, "@sveltejs/kit", r"src/routes/(?P<url>(?:.*/)?)\+page\.server\.[jt]s"):
        yield from _exported(values, facts, place["url"], {"actions": "POST"})


def _files(values: Values, dependency: str, pattern: str) -> Iterator[tuple[FileFacts, re.Match[str]]]:
    """Those that match a pattern from the folder of a package with this dependency."""
    for manifest in values.survey.manifests:
        if dependency in manifest.dependencies + manifest.dev_dependencies:
            placed = re.compile(re.escape(manifest.folder and manifest.folder + "/") + pattern)
            for place in filter(None, map(placed.fullmatch, values.sources.languages)):
                yield values.sources.facts(place.string), place


def _exported(values: Values, facts: FileFacts, folder: str, methods: dict[str, str]) -> Iterator[Route]:
    """`methods` are by the name of the export."""
    exports = facts.definitions[facts.exports].names or {}
    for name in filter(exports.__contains__, methods):
        kind, _, _, payload = exports[name][-1]
        if kind == DEFINITION:
            definition = facts.definitions[payload]
            yield Route(methods[name], _url(folder), Handler(name, definition), facts, definition.at)
        else:
            yield Route(methods[name], _url(folder), values.handler(facts, payload), facts, 0)


def _url(folder: str) -> str:
    """Folders such as `(shop)` and `@modal` only group files."""
    return join_trimmed(*(part for part in folder.split("/") if not re.fullmatch(r"\(.*\)|@.*", part)))
