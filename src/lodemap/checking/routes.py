"""The HTTP routes that a change adds and removes, and the requests that no route serves any longer."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename
from typing import TYPE_CHECKING, Final

from lodemap.catalogue import is_code
from lodemap.checking.comparison import Breakage, Comparison
from lodemap.checking.gone import sites_and_former_targets
from lodemap.files.roles import is_production
from lodemap.frameworks.domains.url import URL, may_handle_requests, route_table
from lodemap.frameworks.routing.finding import find_routes
from lodemap.frameworks.routing.model import UNKNOWN_PART, Route
from lodemap.frameworks.values import Values
from lodemap.graph.diff import MODIFIED, Change
from lodemap.resolve.excerpts import line_text
from lodemap.resolve.links import Linker
from lodemap.syntax.fields import AT, DOMAIN, RECEIVER
from lodemap.syntax.joins import is_key_use

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver

_PATH: Final = re.compile(rb"""["'`](?:[A-Z]+ )?/[\w{:<]|[\w}>]/["'`]""")
_FILE_OF_ROUTES: Final = re.compile(r"(?i)urls|route")


def added_and_removed(change: Comparison) -> tuple[list[Route], list[Route]]:
    """Those of production code. Finding routes is costly, so most changes are ruled out by a glance."""
    if not (_edits_a_path(change) or any(_changes_a_handler(change, each) for each in change.changes)):
        return [], []
    before, after = _by_address(change.before.resolver), _by_address(change.after.resolver)
    return [after[each] for each in after if each not in before], [before[each] for each in before if each not in after]


def requests_for_lost_routes(change: Comparison) -> Iterator[Breakage]:
    added, removed = added_and_removed(change)
    # A route whose URL can no longer be read may well have the same one.
    if not removed or any(UNKNOWN_PART in route.url[1:] for route in added):
        return
    places = {(route.file.path, route.at, route.url) for route in removed}
    table = route_table(change.before.resolver)
    entries = (each for each in table.entries if (each.route.file.path, each.route.at, each.route.url) in places)
    lost = {handler: entry.route for entry in reversed(list(entries)) for handler in entry.handlers.values()}
    before, after = Linker(change.before.resolver), Linker(change.after.resolver)
    for file, site, was in sites_and_former_targets(change, before, set(before.site_finder.paths_and_names(lost))):
        at, earlier = site[1][AT], change.earlier.get(file.path)
        is_as_it_was = not earlier or line_text(file, change.snapshot.source(file.path), at).encode() in earlier.source
        is_request = is_key_use(site[1]) and site[1][RECEIVER][DOMAIN] == URL
        if was in lost and is_request and is_as_it_was and not after.link([site], file):
            yield Breakage(file, at, f"`{lost[was].method} {lost[was].url}` is no longer served", None, None)


def _by_address(resolver: Resolver) -> dict[tuple[str, str], Route]:
    routes = (route for _, route in find_routes(Values(Linker(resolver, infers=False), production_only=True)))
    return {(route.method, route.url): route for route in routes if is_production(route.file.path)}


def _edits_a_path(change: Comparison) -> bool:
    for pair in change.pairs:
        path = next(side.facts.path for side in pair if side)
        old, new = (set(side.source.splitlines()) if side else set() for side in pair)
        is_program = is_code(path) and is_production(path)
        if is_program and (_FILE_OF_ROUTES.search(basename(path)) or any(map(_PATH.search, old ^ new))):
            return True
    return False


def _changes_a_handler(change: Comparison, each: Change) -> bool:
    """It comes, goes, or has other decorators."""
    sides = [(linker, d) for linker, d in ((change.before, each.old), (change.after, each.new)) if d]
    if each.what == MODIFIED and len({change.source_of(d)[d.start : d.head] for _, d in sides}) == 1:
        return False
    return any(is_production(d.file.path) and may_handle_requests(linker.resolver, d) for linker, d in sides)
