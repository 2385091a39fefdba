"""A project's services, and the calls and messages that pass between them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING, Final

from lodemap.files.roles import GENERATED, role_of
from lodemap.files.tree import folder_of, name_of
from lodemap.frameworks.loading import domains_used
from lodemap.orient.answers import Connection
from lodemap.orient.survey import Survey
from lodemap.resolve.implementing import implementers_of
from lodemap.resolve.sites import SURE, Link, call_sites, other_sites, read_sites
from lodemap.syntax.fields import DOMAIN, RECEIVER
from lodemap.syntax.joins import USES, is_key_use

if TYPE_CHECKING:
    from lodemap.resolve.joining import Domain
    from lodemap.resolve.links import Linker

_MOST_NAMES: Final = 3


def key_links(
    linker: Linker, is_wanted: Callable[[Domain], bool], paths: Collection[str]
) -> Iterator[tuple[Domain, Link]]:
    """The sure links that some files have in some domains. Only the files that use such a key are read."""
    resolver = linker.resolver
    for domain in filter(is_wanted, map(resolver.domain, domains_used(resolver.sources))):
        for file in (resolver.facts(path) for path in resolver.sources.files_with(USES + domain.name) if path in paths):
            sites = (site for site in call_sites(file) + read_sites(file) + other_sites(file) if is_key_use(site[1]))
            own = [site for site in sites if site[1][RECEIVER][DOMAIN] == domain.name]
            yield from ((domain, link) for link in linker.link(own, file) if link.score >= SURE)


def connections_between_services(survey: Survey, linker: Linker, paths: Collection[str]) -> list[Connection]:
    """A service is a folder with a manifest or a Dockerfile of its own."""
    images = (folder_of(path) for path in survey.tree.paths if name_of(path) == "Dockerfile")
    services = {*survey.packages, *images}
    # A generated client is set aside with other generated files, but its requests are its service's.
    shown = {_service_of(path, services) for path in paths}
    clients = (path for path in survey.sources if role_of(path) == GENERATED and _service_of(path, services) in shown)
    return connections_between(services, linker, {*paths, *clients}, paths)


def connections_between(
    services: Collection[str], linker: Linker, senders: Collection[str], receivers: Collection[str]
) -> list[Connection]:
    """The busiest first, from some files to others."""
    found: dict[tuple[str, str, str], dict[tuple[str, int], tuple[str, str]]] = {}
    for domain, link in key_links(linker, lambda domain: bool(domain.carries), senders) if len(services) > 1 else ():
        # A call of an RPC means a declaration in a schema, and reaches the service that implements that.
        reached = implementers_of(linker.resolver, link.target) or [link.target] if link.target else []
        for target in (each for each in reached if each.file.path in receivers):
            ends = _service_of(link.file.path, services), _service_of(target.file.path, services)
            if ends[0] != ends[1]:
                sites = found.setdefault((*ends, domain.carries), {})
                sites.setdefault((link.file.path, link.file.line_of(link.at)), (link.name, target.file.path))
    connections = [
        Connection(user or ".", used or ".", label, len(sites), names[:_MOST_NAMES], *place, sites[place][1])
        for (user, used, label), sites in found.items()
        for place, names in [(min(sites), list(dict.fromkeys(name for name, _ in sites.values())))]
    ]
    return sorted(connections, key=lambda each: (-each.sites, each.from_, each.to, each.by))


def drawn_ends(connection: Connection, drawn: Collection[str]) -> tuple[str, str]:
    """The two files. For a generated client, which is not drawn, the nearest file stands in."""
    sender = folder = connection.path
    while sender not in drawn and folder:
        folder = folder_of(folder)
        sender = min((path for path in drawn if not folder or path.startswith(f"{folder}/")), default=sender)
    return sender, connection.target_path


def _service_of(path: str, services: Collection[str]) -> str:
    folder = folder_of(path)
    while folder and folder not in services:
        folder = folder_of(folder)
    return folder
