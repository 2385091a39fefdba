"""Symfony."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import (
    argument,
    called,
    imports,
    literal,
    position,
    words,
)
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.plain.symfony_routes import Imports
from lodemap.frameworks.routing.controllers import annotations_of, methods_in_files, paths_in, route_of
from lodemap.frameworks.routing.model import (
    ANY,
    Route,
    join,
    method_named,
)
from lodemap.frameworks.values import Values
from lodemap.languages.templates.forms import ROUTE_NAME
from lodemap.syntax.expressions import DEFINED, INSTANCE, LITERAL, MEMBER
from lodemap.syntax.facts import Definition
from lodemap.syntax.joins import provide_key, use_key

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger(
    "Symfony", imports=("Symfony.Component", "Symfony.Bundle"), dependency="symfony/framework-bundle"
)

_TAKING_A_NAME: Final = ("redirectToRoute", "generateUrl", "generate")


class Symfony(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        for method in list(file.facts.definitions):
            if method.kind == "method" and method.outer:
                _declare_names(file, method, method.outer)
        for call in file.calls(*_TAKING_A_NAME):
            if (name := literal(argument(call, 0))) and (at := file.place_of(name, position(call))) is not None:
                use_key(file.facts, ROUTE_NAME, name, name, at, operands=((LITERAL, "", ""),))

    def routes(self, values: Values) -> Iterator[Route]:
        imported = Imports(values)
        for owner, method in methods_in_files(values, "php", ["Route"]):
            if not imports(owner.file, r"Symfony\.Component\.Routing\..*"):
                continue
            marks, outer = annotations_of(method, "Route"), annotations_of(owner, "Route")
            if method.name == "__invoke" and not marks:
                marks, outer = outer, []
            prefix = paths_in(values, owner, outer[0])[0] if outer else ""
            for mark in marks:
                verbs = [word for each in (*outer[:1], mark) for word in words(argument(each, "methods"))]
                starts, paths = imported.prefixes_of(owner.file.path), paths_in(values, method, mark)
                for url in (join(start, prefix + path) for start in starts for path in paths):
                    yield from (route_of(method_named(verb), url, method, mark) for verb in verbs or [ANY])


def _declare_names(file: FileReader, method: Definition, owner: Definition) -> None:
    """A name that the class gives goes before those of its methods."""
    prefix = next((name for name, _ in _names_of(file, owner)), "")
    for name, at in _names_of(file, method):
        route = file.declare(name, "route", at, at + len(name.encode()))
        route.value = (MEMBER, method.name, method.at, (INSTANCE, (DEFINED, owner.index)))
        provide_key(route, ROUTE_NAME, prefix + name)


def _names_of(file: FileReader, definition: Definition) -> Iterator[tuple[str, int]]:
    """Each name that a `Route` attribute gives, and its place."""
    for mark in (mark for mark in definition.decorators if called(mark) == "Route"):
        if (name := literal(argument(mark, "name"))) and (at := file.place_of(name, position(mark))) is not None:
            yield name, at
