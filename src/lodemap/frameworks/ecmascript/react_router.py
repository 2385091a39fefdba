"""React Router's routes as elements, as objects, and in the `routes.ts` of its framework."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import dirname, normpath
from posixpath import join as join_path
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import called, field_of, position
from lodemap.frameworks.ecmascript.remix import APP_FILES, routes_of_module
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.reading import outwards
from lodemap.frameworks.routing.model import INLINE, UNKNOWN_PART, Handler, Route, join_trimmed
from lodemap.frameworks.routing.pages import exported_routes
from lodemap.frameworks.values import Values
from lodemap.resolve.values import Module
from lodemap.syntax.expressions import DEFINED, LITERAL, Expr, called_name
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import AT
from lodemap.syntax.keys import DEFAULT_EXPORT
from lodemap.syntax.lowering import parts_of

if TYPE_CHECKING:
    from tree_sitter import Node

    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger(
    "React Router", imports=("react-router", "react-router-dom", "@react-router/dev"), dependency="react-router(-dom)?"
)

# A store key, with each route's paths from itself outwards, its position, and its target. That is the path of its
# module, or else the position of its component's name or of the `import()` that loads it.
_ROUTES: Final = "%React Router"
_ELEMENTS: Final = ("jsx_element", "jsx_self_closing_element")
_DYNAMIC_IMPORT: Final = re.compile(rb"\bimport(\()")

_Noted = tuple[tuple[Expr, ...], int, int | str]


class ReactRouter(Framework):
    loaded_files = APP_FILES

    @staticmethod
    def read(file: FileReader) -> None:
        found = [*_written_as_elements(file), *_written_as_calls(file), *_written_as_objects(file)]
        if found:
            file.facts.postings[_ROUTES] = found

    def routes(self, values: Values) -> Iterator[Route]:
        for facts in values.files("ecmascript", [_ROUTES]):
            for paths, at, target in facts.postings.get(_ROUTES, ()):
                url = _url([values.texts(facts, path)[0] for path in paths])
                if not isinstance(target, str):
                    yield Route("GET", url, _handler_at(values, facts, target), facts, at)
                elif (path := normpath(join_path(dirname(facts.path), target))) in values.sources.languages:
                    yield from routes_of_module(values, values.sources.facts(path), url)


def _handler_at(values: Values, facts: FileFacts, at: int) -> Handler:
    for loaded in (values.resolver.evaluate(site, facts) for site in facts.imports if site[AT] == at):
        if isinstance(loaded, Module):
            exported = exported_routes(values, loaded.scope.file, "", {"Component": "GET", DEFAULT_EXPORT: "GET"})
            return next((route.handler for route in exported), INLINE)
    names = [name for name in (*facts.uses, *map(called_name, facts.calls)) if name[AT] == at]
    return values.handler(facts, names[0]) if names else INLINE


def _written_as_elements(file: FileReader) -> Iterator[_Noted]:
    for call in file.calls("Route"):
        name = file.node_at(position(call))
        tag = name and name.parent
        if tag and (options := _attributes(file, tag)).keys() & {"path", "index"}:
            around = (each.children[0] for each in outwards(tag) if each.type == "jsx_element")
            outer = [_attributes(file, each) for each in around if each != tag and file.text(each).startswith("<Route")]
            if (component := _component(file, options)) is not None:
                yield _paths(file, [options, *outer]), position(call), component


def _written_as_objects(file: FileReader) -> Iterator[_Noted]:
    for literal in filter(lambda each: _is_route(file.facts, each), file.facts.definitions):
        node = file.node_at(literal.start, literal.end)
        nested = [_fields(file, each) for each in (node, *outwards(node)) if each.type == "object"] if node else []
        if nested and (component := _component(file, nested[0])) is not None:
            yield _paths(file, nested), literal.start, component


def _written_as_calls(file: FileReader) -> Iterator[_Noted]:
    for call in sorted(file.calls("route", "index"), key=position) if b"@react-router/dev" in file.source else ():
        given, place = file.argument_nodes(call), int(called(call) == "route")
        if len(given) > place:
            calls = (each for each in outwards(given[0]) if each.type == "call_expression")
            prefixing = (each for each in calls if file.text(each.children[0]) in ("route", "prefix"))
            paths = [_text(file, next(iter(parts_of(each.children[-1])), None)) for each in prefixing]
            yield ((LITERAL, "", join_trimmed(*reversed(paths))),), position(call), _text(file, given[place])


def _is_route(facts: FileFacts, literal: Definition) -> bool:
    return literal.kind == "object" and any(
        field_of(facts, (DEFINED, literal.index), name) for name in ("path", "index")
    )


def _attributes(file: FileReader, tag: Node) -> dict[str, Node]:
    return {file.text(each.children[0]): each.children[-1] for each in tag.children if each.type == "jsx_attribute"}


def _fields(file: FileReader, literal: Node) -> dict[str, Node]:
    return {file.text(each.children[0]): each.children[-1] for each in literal.children if each.type == "pair"}


def _paths(file: FileReader, routes: list[dict[str, Node]]) -> tuple[Expr, ...]:
    nodes = (route["path"] for route in routes if "path" in route)
    inner = (parts_of(node)[0] if node.type == "jsx_expression" and parts_of(node) else node for node in nodes)
    return tuple((LITERAL, "", _text(file, node)) if node.type == "string" else file.value_of(node) for node in inner)


def _component(file: FileReader, options: dict[str, Node]) -> int | None:
    """Where the `import()` in a route's element stands, or else the name of the component inside its wrappers."""
    node = next((options[name] for name in ("element", "Component", "component", "lazy") if name in options), None)
    if node and (loading := _DYNAMIC_IMPORT.search(file.source, node.start_byte, node.end_byte)):
        return loading.start(1) + len('("')
    while node and (wrapped := _only_element_in(node)):
        node = wrapped
    while node and node.named_children:
        node = node.named_children[0]
    return node.start_byte if node else None


def _only_element_in(node: Node) -> Node | None:
    """As in `<Guard><Page /></Guard>` and `guarded(<Page />)`."""
    holder = node.child_by_field_name("arguments") or node
    kinds = (*_ELEMENTS, "call_expression", "parenthesized_expression") if node.type not in _ELEMENTS else _ELEMENTS
    inner = [child for child in holder.named_children if child.type in kinds]
    return inner[0] if len(inner) == 1 else None


def _text(file: FileReader, node: Node | None) -> str:
    return "" if node is None else file.text(node)[1:-1] if node.type == "string" else UNKNOWN_PART


def _url(paths: list[str]) -> str:
    """`paths` go from the route outwards. One that starts with a slash is complete."""
    count = next((place + 1 for place, path in enumerate(paths) if path.startswith("/")), len(paths))
    return join_trimmed(*reversed(paths[:count]))
