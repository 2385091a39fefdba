"""SvelteKit."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.routing.model import (
    ANY,
    UPPER_CASE_VERBS,
    Route,
)
from lodemap.frameworks.routing.pages import exported_routes, files_of_packages, page_route
from lodemap.frameworks.values import Values

TRIGGER: Final = Trigger("SvelteKit", imports=("@sveltejs/kit",), dependency="@sveltejs/kit", is_tooling=True)

_ROUTE_FILE: Final = r"src/routes/(?P<url>(?:.*/)?)\+(?P<name>page(?:@.*)?\.svelte|server\.[jt]s)"


class SvelteKit(Framework):
    loaded_files = (r"src/(routes/(.*/)?\+.*|params/.*|(hooks|instrumentation|service-worker)\b.*)",)

    def routes(self, values: Values) -> Iterator[Route]:
        for facts, place in files_of_packages(values, "@sveltejs/kit", _ROUTE_FILE):
            if place["name"].startswith("page"):
                yield page_route(facts, place["url"])
            else:
                yield from exported_routes(values, facts, place["url"], {**UPPER_CASE_VERBS, "fallback": ANY})
        for facts, place in files_of_packages(
            values, "@sveltejs/kit", r"src/routes/(?P<url>(?:.*/)?)\+page\.server\.[jt]s"
        ):
            yield from exported_routes(values, facts, place["url"], {"actions": "POST"})
