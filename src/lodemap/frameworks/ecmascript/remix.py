"""Remix, and React Router where the names of files are its routes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.routing.model import Route
from lodemap.frameworks.routing.pages import exported_routes, files_of_packages
from lodemap.frameworks.values import Values
from lodemap.syntax.facts import FileFacts
from lodemap.syntax.keys import DEFAULT_EXPORT

TRIGGER: Final = Trigger(
    "Remix",
    imports=("@remix-run", "@react-router/fs-routes", "remix-flat-routes"),
    dependency="@remix-run/(react|node)|@react-router/fs-routes|remix-flat-routes",
)

# A folder whose name ends in `+` holds more routes, by the convention of remix-flat-routes.
_ROUTE_FILE: Final = r"app/routes/(?P<name>(?:[^/]+\+/)*[^/]+?)(?:/(?:route|index|_layout))?(?<!\.server)\.[jt]sx?"
APP_FILES: Final = (r"app/(routes/.*|(root|routes|entry\.(client|server))\.\w+)",)
_PART: Final = re.compile(r"(?:\[[^\]]*\]|[^./])+")


class Remix(Framework):
    loaded_files = APP_FILES

    def routes(self, values: Values) -> Iterator[Route]:
        for package in ("@remix-run/react", "@react-router/fs-routes", "remix-flat-routes"):
            for facts, place in files_of_packages(values, package, _ROUTE_FILE):
                parts = _PART.findall(place["name"].replace("+/", "/"))
                if parts and (not parts[-1].startswith("_") or parts[-1] == "_index"):  # else it is only a layout
                    named = (part for part in parts if not part.startswith("_") and part != "index")
                    yield from routes_of_module(values, facts, "/".join(map(_segment, named)))


def routes_of_module(values: Values, facts: FileFacts, url: str) -> Iterator[Route]:
    has_loader = "loader" in (facts.definitions[facts.exports].names or {})
    yield from exported_routes(
        values, facts, url, {"loader" if has_loader else DEFAULT_EXPORT: "GET", "action": "POST"}
    )


def _segment(part: str) -> str:
    if optional := re.fullmatch(r"\((.*)\)", part):
        return _segment(optional[1]) + "?"
    return "*" if part == "$" else re.sub(r"[\[\]]", "", re.sub(r"^\$", ":", part.removesuffix("_")))
