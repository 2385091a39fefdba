"""A project's routes, ready to be asked which of them a request reaches."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple

from lodemap.files.roles import is_production
from lodemap.frameworks.domains.url import may_handle_requests
from lodemap.frameworks.routing.finding import find_routes
from lodemap.frameworks.routing.matching import Match, Path, best_matches, forms_of, request_in
from lodemap.frameworks.routing.model import ANY, VERBS, Route
from lodemap.frameworks.values import Values
from lodemap.resolve.links import Linker
from lodemap.resolve.monikers import is_visible
from lodemap.resolve.resolver import Resolver
from lodemap.resolve.values import VALUES, Instance
from lodemap.syntax.facts import CLASS_KINDS, Definition

_EVERY_METHOD: Final = (*VERBS, ANY)


class Entry(NamedTuple):
    route: Route
    path: Path
    handlers: dict[str, Definition]  # by the method of the request


class RouteTable:
    """All that it reads of the project, it reads as it is made."""

    def __init__(self, resolver: Resolver) -> None:
        values = Values(Linker(resolver, infers=False))
        routes = [route for _, route in find_routes(values)]
        self.entries = [Entry(route, path, _handlers(resolver, route)) for route in routes for path in _paths(route)]
        self.declarations = values.declarations
        self.by_name: dict[str, list[Entry]] = {}
        self._by_last_word: dict[str, list[Entry]] = {}
        self._by_handler: dict[Definition, list[Entry]] = {}
        for entry in self.entries:
            self.by_name.setdefault(entry.route.name, []).append(entry)
            self._by_last_word.setdefault("".join(entry.path.words()[-1:]), []).append(entry)
            for handler in set(entry.handlers.values()):
                self._by_handler.setdefault(handler, []).append(entry)

    def routes_of(self, handler: Definition) -> list[Route]:
        return list(dict.fromkeys(entry.route for entry in self._by_handler.get(handler, ())))

    def methods_reaching(self, handler: Definition) -> set[str]:
        entries = self._by_handler.get(handler, ())
        return {method for entry in entries for method, each in entry.handlers.items() if each is handler}

    def handlers_serving(self, text: str) -> list[Definition]:
        """The text is a request as a user writes it. Tests' routes count only where the product has none."""
        if (request := request_in(text)) is None:
            return []
        entries = self.best(*request, lambda entry: is_production(entry.route.file.path))[1] or self.best(*request)[1]
        return list(dict.fromkeys(entry.handlers[request[0]] for entry in entries if request[0] in entry.handlers))

    def best(
        self, method: str, request: Path, accepts: Callable[[Entry], bool] = lambda _: True
    ) -> tuple[Match | None, list[Entry]]:
        """The entries that fit a request equally well, and how well. The method ANY stands for an unknown one."""
        likely = [entry for word in dict.fromkeys([*request.words(), ""]) for entry in self._by_last_word.get(word, ())]
        fit, entries = best_matches(method, request, ((e.route.method, e.path, e) for e in likely if accepts(e)))
        if not entries and any(segment.parameters for segment in request.segments):
            return best_matches(method, request, ((e.route.method, e.path, e) for e in self.entries if accepts(e)))
        return fit, entries

    def best_under_first_word(
        self, method: str, request: Path, accepts: Callable[[Entry], bool]
    ) -> tuple[Match | None, list[Entry]]:
        """As `best`, if each route began with the word that the request begins with."""
        start = [segment for segment in request.segments[:1] if not segment.parameters]
        routes = ((e.route.method, e.path._replace(segments=start + e.path.segments), e) for e in self.entries)
        return best_matches(method, request, (route for route in routes if start and accepts(route[2])))


def _paths(route: Route) -> list[Path]:
    takes_a_format = route.file.language == "ruby"  # as each route of Rails does
    return forms_of(route.url) + (forms_of(route.url + ".json") if takes_a_format else [])


def _handlers(resolver: Resolver, route: Route) -> dict[str, Definition]:
    """A class hands each request to its method of that name, if it has one."""
    handler = route.handler.definition
    if handler is None or not is_visible(handler):
        return {}
    handlers = dict.fromkeys(_EVERY_METHOD if route.method == ANY else (route.method, ANY), handler)
    for method in VERBS if handler.kind in CLASS_KINDS and route.method == ANY else ():
        found = resolver.members.lookup(Instance(handler), method.lower(), VALUES)
        if found and found.definitions and not found.definitions[0].file.is_stub:
            handlers[method] = found.definitions[0]
    # A link to one that the glance rules out would be missing from its callers.
    return {
        method: each if may_handle_requests(resolver, each) else handler
        for method, each in handlers.items()
        if may_handle_requests(resolver, each) or may_handle_requests(resolver, handler)
    }
