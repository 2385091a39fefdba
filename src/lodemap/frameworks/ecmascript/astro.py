"""Astro."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.routing.model import ANY, UPPER_CASE_VERBS, Route
from lodemap.frameworks.routing.pages import exported_routes, files_of_packages, page_route
from lodemap.frameworks.values import Values

TRIGGER: Final = Trigger("Astro", imports=("astro",), dependency="astro")

_PAGE: Final = r"src/pages/(?!_|.*/_)(?P<url>.*?)(?:(?<![^/])index)?\.(?P<extension>astro|html|[jt]s)"


class Astro(Framework):
    loaded_files = (r"src/(pages/.*|(middleware|actions)(/index)?\.\w+)",)

    def routes(self, values: Values) -> Iterator[Route]:
        for facts, place in files_of_packages(values, "astro", _PAGE):
            if place["extension"] in ("js", "ts"):
                yield from exported_routes(values, facts, place["url"], {**UPPER_CASE_VERBS, "ALL": ANY})
            else:
                yield page_route(facts, place["url"])
