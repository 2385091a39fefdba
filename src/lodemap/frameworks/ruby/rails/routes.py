"""Rails' routes, declared in nested blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from lodemap.frameworks.calls import argument, called, literal, position, receiver, words, written
from lodemap.frameworks.routing.model import ANY, UNKNOWN_PART, VERBS, Handler, Route, join_trimmed
from lodemap.frameworks.routing.resources import plural, resource_routes, singular
from lodemap.frameworks.values import Values
from lodemap.resolve.monikers import visible_named
from lodemap.syntax.expressions import DEFINED, LITERAL, NAMED, UNKNOWN, Expr
from lodemap.syntax.facts import FileFacts
from lodemap.syntax.fields import ARGUMENTS, LABEL, LABELLED_VALUE, OP, OP_AND_NAME

_ROUTE_FILE: Final = re.compile(r"(.*/)?config/routes(?:/(.+))?\.rb")
_ACTIONS: Final = "index new create show edit update destroy"
_WITHOUT_PATH: Final = ("index", "create", "new", "show", "update", "destroy")
_RESOURCES: Final = ("resources", "resource")


class _Scope(NamedTuple):
    path: str = ""  # for what is declared directly in the block
    module: str = ""
    controller: str = ""
    collection: str = ""
    member: str = ""
    outside: str = ""  # the path around the outermost resource, where shallow members go
    is_shallow: bool = False
    directly: str = ""  # in the block of a singular resource, what is declared directly is on its `member`
    # Likewise for the names of routes.
    name: str = "{}"  # a format for the route's own word
    collection_name: str = ""
    member_name: str = ""
    outside_name: str = "{}"


def drawn_routes(values: Values) -> Iterator[Route]:
    files = {path: match for path in values.sources.languages if (match := _ROUTE_FILE.fullmatch(path))}
    for path, match in files.items():
        application = match[1] or ""
        if not match[2] or f"{application}config/routes.rb" not in files:
            yield from _routes_in(values, application, values.sources.facts(path), _Scope(), (path,))


def _routes_in(
    values: Values, application: str, facts: FileFacts, top: _Scope, drawn: tuple[str, ...]
) -> Iterator[Route]:
    if facts.path in values.effort.left_out:
        return
    for call in facts.calls:
        if written(receiver(call)) not in ("", "self"):
            continue
        scope = top
        for block in values.blocks_around(facts, position(call)):
            scope = _entered(scope, block, _text(block, 0) or "")
        drawn_file = f"{application}config/routes/{_text(call, 0)}.rb"
        if called(call) == "draw" and drawn_file in values.sources.languages and drawn_file not in drawn:
            yield from _routes_in(values, application, values.sources.facts(drawn_file), scope, (*drawn, drawn_file))
        for method, url, target, name in _declared(scope, call):
            yield Route(method, join_trimmed(url), _handler(values, application, target), facts, position(call), name)


def _declared(scope: _Scope, call: Expr) -> Iterator[tuple[str, str, str, str]]:
    """Each (method, path, `controller#action`, name)."""
    name = called(call)
    if name in _RESOURCES:
        only = argument(call, "only")
        without = words(argument(call, "except")) + ["index"] * (name == "resource")
        for resource in filter(None, map(literal, call[ARGUMENTS])):
            inner = _entered(scope, call, resource)
            routes = resource_routes(_ACTIONS, inner.collection, inner.member, only and words(only), without)
            for action, method, path in routes:
                own = inner.collection_name if action in ("index", "create") else inner.member_name
                yield method, path, _target(inner, "", action), f"{action}_{own}" if action in ("new", "edit") else own
    elif name == "root":
        controller, _, action = (_text(call, 0, "to") or "").rpartition("#")
        yield "GET", scope.path, _target(scope, controller, action), _named(scope.name, _text(call, "as") or "root")
    elif (name == "match" or name.upper() in VERBS) and call[ARGUMENTS]:
        first = call[ARGUMENTS][0]
        path = first[LABEL] if first[OP] == NAMED else _text(call, 0) or UNKNOWN_PART
        to = first[LABELLED_VALUE] if first[OP] == NAMED else argument(call, "to")
        controller, _, action = (literal(to) or "").rpartition("#")
        if to is None and not (action := _text(call, "action") or ""):
            controller, _, action = path.strip("/").replace("-", "_").rpartition("/")
        controller = _text(call, "controller") or controller
        target = _target(scope, controller, action) if action else written(to or UNKNOWN)
        on = _part_of_resource(scope, _text(call, "on") or scope.directly)
        word = _text(call, "as") or (re.sub("[/-]", "_", path.strip("/")) if re.fullmatch(r"[\w/-]+", path) else "")
        # On a member or a collection, the symbol of one of Rails' own actions adds nothing to the path.
        if on.collection and on.path in (on.member, on.collection) and first[OP_AND_NAME] == (LITERAL, "Symbol"):
            path = "" if path in _WITHOUT_PATH else path
        for verb in words(argument(call, "via")) if name == "match" else [name]:
            yield (
                verb.upper() if verb.upper() in VERBS else ANY,
                f"{on.path}/{path}".replace("/(:", "(/:"),
                target,
                word and _named(on.name, word),
            )


def _entered(scope: _Scope, block: Expr, name: str) -> _Scope:
    kind = called(block)
    scope = scope._replace(is_shallow=scope.is_shallow or kind == "shallow" or argument(block, "shallow") is not None)
    if kind in ("namespace", "scope", "member", "collection"):
        scope = scope._replace(directly="")
    module = _text(block, "module")
    if kind in ("namespace", "scope"):
        path = _text(block, "path")
        path = f"{scope.path}/{name if path is None else path}"
        module = name if module is None and kind == "namespace" else module
        word = _text(block, "as") or (name if kind == "namespace" else "")
        names = _named(scope.name, word + "_{}") if word else scope.name
        return scope._replace(
            name=names,
            outside_name=scope.outside_name if scope.collection else names,
            path=path,
            outside=scope.outside if scope.collection else path,
            module=f"{scope.module}{module}/" if module else scope.module,
            controller=_text(block, "controller") or scope.controller,
        )
    if kind in _RESOURCES:
        segment = _text(block, "path")
        segment = name if segment is None else segment
        collection = member = nested = f"{scope.path}/{segment}"
        if kind == "resources":
            parameter = _text(block, "param") or "id"
            base = f"{scope.outside}/{segment}" if scope.is_shallow else collection
            member, nested = f"{base}/:{parameter}", f"{base}/:{singular(_text(block, 'as') or name)}_{parameter}"
        controller = _text(block, "controller") or (name if kind == "resources" else plural(name))
        module = f"{scope.module}{module}/" if module else scope.module
        word = _text(block, "as") or name
        one = singular(word) if kind == "resources" else word
        many = f"{word}_index" if kind == "resources" and one == word else word
        member_name = _named(scope.outside_name if scope.is_shallow else scope.name, one)
        scope = scope._replace(
            name=member_name + "_{}", collection_name=_named(scope.name, many), member_name=member_name
        )
        scope = scope._replace(directly="member" if kind == "resource" else "")
        return scope._replace(path=nested, module=module, controller=controller, collection=collection, member=member)
    if kind == "controller":
        return scope._replace(controller=name)
    return scope._replace(path=UNKNOWN_PART) if kind == "concern" else _part_of_resource(scope, kind)


def _part_of_resource(scope: _Scope, kind: str) -> _Scope:
    if kind == "member":
        return scope._replace(path=scope.member, name="{}_" + scope.member_name)
    return scope._replace(path=scope.collection, name="{}_" + scope.collection_name) if kind == "collection" else scope


def _named(form: str, word: str) -> str:
    return form.replace("{}", word)


def _text(call: Expr, *places: int | str) -> str | None:
    given = argument(call, *places)
    if given is None or given[OP] == DEFINED:
        return None
    text = literal(given)
    return UNKNOWN_PART if text is None else text


def _target(scope: _Scope, controller: str, action: str) -> str:
    controller = controller or scope.controller
    return f"{controller[1:] if controller.startswith('/') else scope.module + controller}#{action}"


def _handler(values: Values, application: str, target: str) -> Handler:
    controller, _, action = target.partition("#")
    path = f"{application}app/controllers/{controller}_controller.rb"
    named = visible_named(values.sources.facts(path), action) if path in values.sources.languages else []
    return Handler(target, next((definition for definition in named if definition.kind == "method"), None))
