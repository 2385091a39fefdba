"""A project's services, and the calls and messages that pass between them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING, Final, NamedTuple

from lodemap.files.roles import GENERATED, role_of
from lodemap.files.tree import folder_of, folders_above, name_of
from lodemap.frameworks.loading import domains_used
from lodemap.orient.answers import Connection
from lodemap.orient.survey import Survey
from lodemap.resolve.implementing import implementers_of
from lodemap.resolve.monikers import moniker
from lodemap.resolve.sites import SURE, Link, all_sites
from lodemap.syntax.fields import DOMAIN, RECEIVER
from lodemap.syntax.joins import USES, is_key_use

if TYPE_CHECKING:
    from lodemap.graph.project import Graph
    from lodemap.orient.usage import Usage
    from lodemap.resolve.joining import Domain
    from lodemap.resolve.links import Linker

_MOST_NAMES: Final = 3


class Message(NamedTuple):
    """A request, call or event that one line sends to another service."""

    path: str
    line: int
    name: str
    by: str  # HTTP, gRPC, GraphQL or event
    target_path: str
    target: str  # a moniker
    sender: str  # the folders of the two services
    receiver: str


def key_links(linker: Linker, is_wanted: Callable[[Domain], bool], paths: Collection[str]) -> Iterator[Link]:
    """The sure links that some files have in some domains. Only the files that use such a key are read."""
    return (link for path, domain in _users(linker, is_wanted, paths) for link in _links_in(linker, path, domain))


def _users(linker: Linker, is_wanted: Callable[[Domain], bool], paths: Collection[str]) -> list[tuple[str, str]]:
    """Each of these files that uses a key of a wanted domain, with that domain's name."""
    sources = linker.resolver.sources
    domains = [name for name in domains_used(sources) if is_wanted(linker.resolver.domain(name))]
    return [(path, name) for name in domains for path in sources.files_with(USES + name) if path in paths]


def _links_in(linker: Linker, path: str, domain: str) -> list[Link]:
    file = linker.resolver.facts(path)
    sites = (site for site in all_sites(file) if is_key_use(site[1]))
    own = [site for site in sites if site[1][RECEIVER][DOMAIN] == domain]
    return [link for link in linker.link(own, file) if link.score >= SURE]


def messages_in(linker: Linker, path: str, domain: str) -> list[tuple[int, str, str, str]]:
    """The line and name of each thing that a file sends, with the path and moniker of what takes it."""
    return [
        (link.file.line_of(link.at), link.name, reached.file.path, moniker(reached))
        for link in _links_in(linker, path, domain)
        if link.target
        # A call of an RPC means a declaration in a schema, and reaches the service that implements that.
        for reached in implementers_of(linker.resolver, link.target) or [link.target]
    ]


def connections_between_services(survey: Survey, linker: Linker, usage: Usage) -> list[Connection]:
    return connections_of(messages_between_services(survey, linker, usage))


def messages_between_services(survey: Survey, linker: Linker, usage: Usage) -> list[Message]:
    """A service is a folder with a manifest or a Dockerfile of its own."""
    paths = usage.lines
    images = (folder_of(path) for path in survey.tree.paths if name_of(path) == "Dockerfile")
    services = {*survey.packages, *images}
    # A generated client is set aside with other generated files, but its requests are its service's.
    shown = {_service_of(f"{folder}/", services) for folder in set(map(folder_of, paths))}
    clients = (path for path in survey.sources if role_of(path) == GENERATED and _service_of(path, services) in shown)
    return messages_between(services, linker, {*paths, *clients}, paths, usage.graph)


def messages_between(
    services: Collection[str],
    linker: Linker,
    senders: Collection[str],
    receivers: Collection[str],
    graph: Graph | None = None,
) -> list[Message]:
    """From some files to others. A graph keeps what each file sends for the next time."""
    users = _users(linker, lambda domain: bool(domain.carries), senders) if len(services) > 1 else []
    sent = graph.kept_results(messages_in, users) if graph else [messages_in(linker, *user) for user in users]
    found: dict[tuple[str, int, str, str], Message] = {}
    for (path, domain), messages in zip(users, sent, strict=True):
        by = linker.resolver.domain(domain).carries
        for line, name, receiver, taker in messages:
            ends = _service_of(path, services), _service_of(receiver, services)
            if receiver in receivers and ends[0] != ends[1]:
                found.setdefault((path, line, ends[1], by), Message(path, line, name, by, receiver, taker, *ends))
    return list(found.values())


def connections_of(messages: list[Message]) -> list[Connection]:
    """The busiest first."""
    found: dict[tuple[str, str, str], list[Message]] = {}
    for each in messages:
        found.setdefault((each.sender or ".", each.receiver or ".", each.by), []).append(each)
    connections = []
    for ends, sent in found.items():
        first, names = min(sent), list(dict.fromkeys(each.name for each in sent))
        connections.append(Connection(*ends, len(sent), names[:_MOST_NAMES], first.path, first.line, first.target_path))
    return sorted(connections, key=lambda each: (-each.sites, each.from_, each.to, each.by))


def drawn_sender(sender: str, drawn: Collection[str]) -> str:
    """For a generated client, which is not drawn, the nearest file stands in."""
    folder = sender
    while sender not in drawn and folder:
        folder = folder_of(folder)
        sender = min((path for path in drawn if not folder or path.startswith(f"{folder}/")), default=sender)
    return sender


def _service_of(path: str, services: Collection[str]) -> str:
    return next((folder for folder in folders_above(folder_of(path)) if folder in services), "")
