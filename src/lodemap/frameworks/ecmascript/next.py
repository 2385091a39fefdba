"""Next.js."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.routing.model import (
    ANY,
    UPPER_CASE_VERBS,
    Route,
)
from lodemap.frameworks.routing.pages import exported_routes, files_of_packages
from lodemap.frameworks.values import Values
from lodemap.syntax.keys import DEFAULT_EXPORT

TRIGGER: Final = Trigger("Next.js", imports=("next",), dependency="next")

_APP: Final = r"(?:src/)?app/(?P<url>(?:[^_/][^/]*/)*)(?P<name>page|route)\.[jt]sx?"
_PAGES: Final = r"(?:src/)?pages/(?!_)(?P<url>.*?)(?:(?<![^/])index)?(?<!\.d)\.[jt]sx?"
_SLOT: Final = re.compile(r"(?<![^/])@[^/]*/")  # `@modal/` is a part of a layout, and not of the URL


class Next(Framework):
    loaded_files = (
        r"(src/)?(pages/.*|(middleware|proxy|instrumentation(-client)?|mdx-components)\.\w+)",
        r"(src/)?app/(.*/)?(page|route|layout|template|loading|default|(global-)?(error|not-found))\.\w+",
        r"(src/)?app/(.*/)?(forbidden|unauthorized|sitemap|robots|manifest|((apple-)?icon|\w+-image)\d?)\.\w+",
    )

    def routes(self, values: Values) -> Iterator[Route]:
        for facts, place in files_of_packages(values, "next", _APP):
            methods = UPPER_CASE_VERBS if place["name"] == "route" else {DEFAULT_EXPORT: "GET"}
            yield from exported_routes(values, facts, _SLOT.sub("", place["url"]), methods)
        for facts, place in files_of_packages(values, "next", _PAGES):
            method = ANY if place["url"].startswith("api/") else "GET"
            yield from exported_routes(values, facts, place["url"], {DEFAULT_EXPORT: method})
