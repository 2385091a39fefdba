"""Finds the handlers that a request reaches."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from lodemap.catalogue import LANGUAGES
from lodemap.files.roles import is_production, is_test
from lodemap.frameworks.calls import literal
from lodemap.frameworks.domains.url import route_table
from lodemap.frameworks.routing.client_urls import HOST, urls_sent
from lodemap.frameworks.routing.effort import TooIntricate
from lodemap.frameworks.routing.matching import Path, parse
from lodemap.frameworks.routing.model import UNKNOWN_PART
from lodemap.frameworks.routing.table import Entry
from lodemap.resolve.joining import nearest
from lodemap.resolve.resolver import Resolver
from lodemap.resolve.targets import MAX_RIVALS
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import AT, IDENTIFIER, NORMAL_KEY, OPERANDS

_COMMON_FOLDERS: Final = frozenset({"api", "app", "src", "web", "http", "server", "service"})
_THIS_MACHINE: Final = re.compile(r"(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|test|testserver)(:.*)?")
_SERVICE: Final = re.compile(r"([\w-]+)(\.[\w.-]*(local|svc|internal))?(:.*)?")
_UNKNOWN_START: Final = re.compile(rf"(\{{\w*\}}|{UNKNOWN_PART})(:?(\{{\w*\}}|\d+))*")


class Destination(NamedTuple):
    handlers: Sequence[Definition]
    is_certain: bool


class Address(NamedTuple):
    path: Path
    service: str = ""  # the host's name, if it is one of a private network
    base_name: str = ""  # of the variable that holds an unknown base URL
    is_public: bool = False  # the host is one of the internet


def address_of(url: str) -> Address:
    url = re.split(r"[?#]", url, maxsplit=1)[0]
    host = ""
    if found := HOST.match(url):
        host, url = found[1], url[found.end() :] or "/"
    if start := _UNKNOWN_START.match(host or url):
        return Address(parse(UNKNOWN_PART + (url if host else url[start.end() :])), base_name=start[1])
    if not host or _THIS_MACHINE.fullmatch(host):
        return Address(parse(url))
    service = _SERVICE.fullmatch(host)
    return Address(parse(url), service[1] if service else "", is_public=not service)


def destination_of(resolver: Resolver, use: Expr, file: FileFacts) -> Destination:
    """Certain if every URL that the call may send reaches the same handler."""
    url, sender, *fields = use[OPERANDS]
    try:
        urls = urls_sent(resolver, file, url, sender, fields)
    except TooIntricate:
        urls = []
    urls = [text for text in urls if literal(url) or "/" in text or "?" in text]
    addresses = [each for each in map(address_of, urls) if each.path.words() or not each.path.has_unknown_prefix]
    addresses = [address for address in addresses if not address.is_public]
    if not addresses or (file.path, sender[AT]) in route_table(resolver).declarations:
        return Destination((), False)
    reached = [_reached(resolver, file, use[NORMAL_KEY], address, sender) for address in addresses]
    handlers = list(dict.fromkeys(handler for each in reached for handler in each.handlers))
    is_certain = all(each.is_certain for each in reached if each.handlers)
    return Destination(handlers if len(handlers) <= MAX_RIVALS else (), is_certain)


def _reached(resolver: Resolver, file: FileFacts, method: str, address: Address, sender: Expr) -> Destination:
    def is_in_reach(entry: Entry) -> bool:
        home = entry.route.file
        return home is file or is_production(home.path) or not is_production(file.path)

    def is_of_service(entry: Entry) -> bool:
        return _letters(address.service) in _letters(entry.route.file.path) and is_in_reach(entry)

    table = route_table(resolver)
    fit, entries = table.best(method, address.path, is_in_reach)
    if address.service and not any(map(is_of_service, entries)):
        # A setting may put all of a service's routes under one word, as Spring's context path does.
        own_fit, own_entries = table.best_under_first_word(method, address.path, is_of_service)
        fit, entries = (own_fit, own_entries) if own_entries else (fit, entries)
    handlers = list(dict.fromkeys(entry.handlers[method] for entry in entries if method in entry.handlers))
    if fit is None or not handlers:
        return Destination((), False)
    is_certain = fit.is_stated and all(method in entry.handlers for entry in entries)
    in_a_test = is_test(file.path)
    if address.service:
        own = [each for each in handlers if _letters(address.service) in _letters(each.file.path)]
        handlers, is_certain = own or handlers, is_certain and (bool(own) or in_a_test)
    elif address.path.has_unknown_prefix and not in_a_test:
        # A server seldom calls itself, so that base URL is more likely another party's.
        own = [each for each in handlers if _names_folder_of(address.base_name, each.file, file)]
        is_certain = is_certain and (bool(own) or not any(_may_be_one_server(file, each.file) for each in handlers))
        handlers = own or handlers
    elif not fit.is_whole and not address.path.has_unknown_prefix:
        # Only a client that can be given a base URL may leave a prefix out.
        is_certain = is_certain and not in_a_test and sender[IDENTIFIER] != "fetch"
    if in_a_test:
        handlers = [each for each in handlers if each.file is file] or nearest(handlers, file)
    return Destination(handlers, is_certain and len(handlers) == 1)


def _letters(text: str) -> str:
    return re.sub(r"[-_.]", "", text.lower())


def _names_folder_of(variable: str, server: FileFacts, client: FileFacts) -> bool:
    """As `ORDERS_URL` does for a file in `services/orders`."""
    folders = set(server.path.split("/")[:-1]) - set(client.path.split("/")) - _COMMON_FOLDERS
    return any(_letters(folder) in _letters(variable) for folder in folders if len(folder) > 2)


def _may_be_one_server(one: FileFacts, other: FileFacts) -> bool:
    """In JavaScript, the pages that call a server are written in its language."""
    return LANGUAGES[one.language].family == LANGUAGES[other.language].family != "ecmascript"
