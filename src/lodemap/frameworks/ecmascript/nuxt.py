"""Nuxt: its routes, and what its build imports unasked."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Final

from lodemap.files.tree import is_inside
from lodemap.frameworks.ecmascript._nuxt_imports import (
    APP,
    ROOTS,
    SERVER,
    component_names,
    default_export_name,
    imported_paths,
    root_of,
)
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.routing.model import ANY, Route
from lodemap.frameworks.routing.pages import exported_routes, files_of_packages, page_route
from lodemap.frameworks.values import Values
from lodemap.resolve.memo import remembered
from lodemap.resolve.values import ALL_SPACES, Found, Module
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.keys import DEFAULT_EXPORT

TRIGGER: Final = Trigger(
    "Nuxt", imports=("nuxt", "#app"), names=("defineNuxtConfig",), dependency="nuxt", is_tooling=True
)

_IMPORTED_FOLDER: Final = re.compile(r"(?:^|/)(?:composables|utils|stores)/")
_PAGE: Final = r"(?:app/|src/)?pages/(?P<url>.*?)(?:(?<![^/])index)?\.vue"
_SERVER: Final = (
    r"(?:src/)?server/(?:routes/|(?=api/))(?P<url>.*?)(?:(?<![^/])index)?"
    r"(?:\.(?P<method>get|post|put|patch|delete|head|options))?\.[jt]s"
)


class Nuxt(Framework):
    loaded_files = (
        r"(app/|src/)?(pages|layouts|middleware|plugins|modules|server|store|components)/.*",
        r"(app/|src/)?((composables|utils|stores|shared/(utils|types))/[^/]+|(app|error)\.vue|router\.options\.\w+)",
    )

    def unbound_name(self, name: str, file: FileFacts, space: int) -> Found | None:
        roots = self._listed(ROOTS)
        if (own := root_of(roots, file.path)) is None:
            return None
        is_server = file.path.removeprefix(own).lstrip("/").startswith(("server/", "src/server/"))
        # An application and the layers inside it share their names.
        for root in [own, *(each for each in roots if each != own and (is_inside(each, own) or is_inside(own, each)))]:
            tags = self._listed(f"{root}:{name}") if file.language == "vue" and name[:1].isupper() else []
            if found := self._export(tags[0], DEFAULT_EXPORT, space) if tags else None:
                return found
            if found := self._imported(f"{root}:{SERVER if is_server else APP}", name, space):
                return found
        return None

    def other_names(self, definition: Definition) -> Sequence[str]:
        if definition.parent > 0 and definition.parent != definition.file.exports:
            return ()
        path = definition.file.path
        names = component_names(path) or [default_export_name(path)] * bool(_IMPORTED_FOLDER.search(path))
        exported = self._export(path, DEFAULT_EXPORT, ALL_SPACES) if names else None
        return names if exported and definition in exported.definitions else ()

    @remembered
    def _imported(self, key: str, name: str, space: int) -> Found | None:
        for path in self._listed(key):
            found = self._export(path, name, space)
            if found is None and name == default_export_name(path):
                found = self._export(path, DEFAULT_EXPORT, space)
            if found:
                return found
        return None

    def _export(self, path: str, name: str, space: int) -> Found | None:
        found = self.resolver.members.lookup(Module(self.resolver.facts(path).definitions[0]), name, space)
        return found if found and found.definitions else None

    def _listed(self, key: str) -> list[str]:
        return self.memo.look_up(imported_paths, self.resolver.sources, key) or []

    def routes(self, values: Values) -> Iterator[Route]:
        for facts, place in files_of_packages(values, "nuxt", _PAGE):
            # Nuxt 2 writes the parameter `[id]` as `_id`.
            parts = (f"[{part[1:]}]" if part[:1] == "_" else part for part in place["url"].split("/"))
            url = "/".join(part for part in parts if part != "index")  # that folder has the children of `index.vue`
            yield page_route(facts, url)
        for facts, place in files_of_packages(values, "nuxt", _SERVER):
            yield from exported_routes(values, facts, place["url"], {DEFAULT_EXPORT: (place["method"] or ANY).upper()})
