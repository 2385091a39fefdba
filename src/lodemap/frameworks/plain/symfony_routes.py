"""Symfony's routes in YAML, and the imports that put a prefix before the routes of other files."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Final, NamedTuple

from lodemap.files.roles import is_production
from lodemap.frameworks.calls import called, literal
from lodemap.frameworks.domains.php_controller import PHP_CONTROLLER
from lodemap.frameworks.domains.url import HANDLER_NAME
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.routing.model import ANY, UNKNOWN_PART, Handler, Route, join, method_named
from lodemap.languages.templates.forms import ROUTE_NAME
from lodemap.resolve.joining import key_targets
from lodemap.resolve.sites import SURE
from lodemap.syntax.expressions import CALL, LITERAL, NAME, Expr
from lodemap.syntax.facts import HIDDEN, Definition, FileFacts
from lodemap.syntax.fields import ARGUMENTS, RECEIVER
from lodemap.syntax.joins import provide_key, use_key
from lodemap.syntax.keys import DEFINES

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader
    from lodemap.frameworks.values import Values
    from lodemap.languages.configs.entries import Entry

TRIGGER: Final = Trigger("Symfony's routes in YAML", words=("controller: ", "  resource:"))

_HAS_ROUTES: Final = "%routes of Symfony"  # a store key
_SIGN: Final = re.compile(
    rb"""controller: +["']?[\w.]*(?:\\|:\w|::)|  resource:[\s{]+(?:path: +)?["']?(?:[@.\w]+/|[\w.]+\.ya?ml)"""
)
_CONTROLLER: Final = re.compile(r"(\\*(?:\w+\\+)+(\w+))(?:::?(\w+))?")
_PARAMETER: Final = re.compile(r"%[A-Za-z_][\w.():]+%")  # of the container
_MOST_IMPORTS: Final = 8  # one inside another; fewer where they branch, so that a cycle ends soon


class SymfonyRoutes(Framework):
    routes_label = "Symfony"

    @staticmethod
    def read(file: FileReader) -> None:
        if file.facts.language != "yaml" or not _SIGN.search(file.source):
            return
        from lodemap.languages.configs.entries import yaml_entries

        blocks: list[tuple[Entry, dict[str, list[Entry]]]] = []
        for entry in yaml_entries(file.builder):
            path = entry.path[entry.path[0].startswith("when@") :]
            if len(path) == 1:
                blocks.append((entry, {}))
            elif path and entry.value is not None and path[1:] != ("resource", "namespace"):
                option = "controller" if path[1:] == ("defaults", "_controller") else path[1]
                blocks[-1][1].setdefault(option, []).append(entry)
        for block, options in blocks:
            if "resource" in options or ("path" in options and b"controller:" in file.source):
                _declare(file, block, options)

    def routes(self, values: Values) -> Iterator[Route]:
        imports = Imports(values)
        for facts in _files_of_routes(values):
            prefixes = imports.prefixes_of(facts.path)
            for route in (each for each in facts.definitions if _stated(each, "path")):
                targets = key_targets(self.resolver, route.value[RECEIVER], facts) if route.value else []
                action = next((target for target, score, _ in targets if score >= SURE), None)
                written = "".join(_stated(route, "controller")).rpartition("\\")[2]
                handler = Handler(written or route.name, action)
                verbs = [method_named(verb) for each in _stated(route, "methods") for verb in each.split("|")]
                urls = (join(prefix, path) for prefix in prefixes for path in _stated(route, "path"))
                yield from (Route(verb, url, handler, facts, route.at) for url in urls for verb in verbs or [ANY])


def _declare(file: FileReader, block: Entry, options: dict[str, list[Entry]]) -> None:
    """Each option is kept as a decorator, whose arguments are its values."""
    route = file.declare(block.path[-1], "route", block.at, block.end)
    route.decorators = tuple(
        (CALL, (NAME, option, block.at, 0), tuple((LITERAL, "", entry.value) for entry in options[option]))
        for option in ("path", "methods", "controller", "resource", "prefix", "name_prefix")
        if option in options
    )
    file.facts.postings[_HAS_ROUTES] = []
    if "resource" in options:
        route.flags = HIDDEN
        return
    for entry in options.get("controller", ())[:1]:
        route.value = _use_controller(file.facts, entry.value or "", entry.value_at)
    provide_key(route, ROUTE_NAME, route.name)


def _use_controller(facts: FileFacts, text: str, at: int) -> Expr | None:
    """The site of its method. A service's id, which is no class's name, has none."""
    if not (found := _CONTROLLER.fullmatch(text)):
        return None
    operands, method = ((LITERAL, "", re.sub(r"\\+", r"\\", found[1])),), found[3] or "__invoke"
    facts.postings[HANDLER_NAME + found[2]] = []
    use_key(facts, PHP_CONTROLLER, found[2], found[2], at + len(text[: found.start(2)].encode()), operands=operands)
    method_at = at + len(text[: found.start(3)].encode()) if found[3] else at
    return use_key(facts, PHP_CONTROLLER, method, method, method_at, operands=operands)


def _stated(route: Definition, option: str) -> list[str]:
    texts = (literal(each) or "" for mark in route.decorators if called(mark) == option for each in mark[ARGUMENTS])
    return [_PARAMETER.sub(UNKNOWN_PART, text) for text in texts]


def _files_of_routes(values: Values) -> list[FileFacts]:
    return [values.resolver.facts(path) for path in sorted(values.sources.files_with(_HAS_ROUTES))]


class _Import(NamedTuple):
    importer: str
    pattern: str  # a file, a folder or a glob
    prefixes: list[str]  # one for each locale
    name_prefix: str


class Imports:
    def __init__(self, values: Values) -> None:
        self._imports = [
            _Import(facts.path, pattern, _stated(each, "prefix") or [""], "".join(_stated(each, "name_prefix")))
            for facts in _files_of_routes(values)
            for each in facts.definitions
            for resource in _stated(each, "resource")
            for pattern in _located(values, resource, facts.path)
        ]

    def prefixes_of(self, path: str, depth: int = _MOST_IMPORTS) -> list[str]:
        """Of imports that give a file's routes the same names, the last replaces the others."""
        found = [
            each
            for each in self._imports
            if each.importer != path
            and (is_production(each.importer) or not is_production(path))
            and (f"{path}/".startswith(f"{each.pattern}/") or fnmatchcase(path, each.pattern))
        ]
        last = {each.name_prefix: each for each in found}.values() if depth else ()
        prefixes = (
            f"{outer}/{prefix.strip('/')}".rstrip("/")
            for each in last
            for outer in self.prefixes_of(each.importer, (depth - 1) // len(last))
            for prefix in each.prefixes
        )
        return list(dict.fromkeys(prefixes)) or [""]


def _located(values: Values, resource: str, importer: str) -> list[str]:
    """`@ShopBundle/` is the folder of that class, or the one above its `src`."""
    folders = [posixpath.dirname(importer)]
    if resource.startswith("@"):
        bundle, _, resource = resource[1:].partition("/")
        folders = [posixpath.dirname(path) for path in values.sources.files_with(DEFINES + bundle)]
        folders += [posixpath.dirname(folder) for folder in folders if posixpath.basename(folder) == "src"]
    return [posixpath.normpath(posixpath.join(folder, resource)) for folder in folders]
