"""Laravel's routes, declared through the `Route` facade."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Final

from lodemap.frameworks.calls import (
    argument,
    called,
    chain,
    items,
    literal,
    position,
    receiver,
    words,
    written,
)
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.routing.model import ANY, LOWER_CASE_VERBS, Handler, Route, join_trimmed
from lodemap.frameworks.routing.resources import resource_routes, singular
from lodemap.frameworks.values import Term, Values
from lodemap.resolve.declarations import definitions_named
from lodemap.resolve.values import Value, type_name
from lodemap.syntax.expressions import CONTAINER, UNKNOWN, Expr
from lodemap.syntax.facts import CLASS_KINDS, Definition, FileFacts
from lodemap.syntax.fields import ARGUMENTS, CONTENTS, ITEMS, OP

TRIGGER: Final = Trigger("Laravel", imports=("Illuminate",), names=("Route",), dependency="laravel/framework")

_VERBS: Final = {**LOWER_CASE_VERBS, "any": ANY, "redirect": ANY, "view": "GET", "match": ""}
_ACTIONS: Final = "index create store show edit update destroy"
_RESOURCES: Final = {"resource": [], "apiResource": ["create", "edit"]}  # to the actions that it leaves out
# The usual bases of a controller, and their methods.
_OF_CONTROLLERS: Final = {
    "Controller": "middleware|getMiddleware|callAction|__call",
    "AuthorizesRequests": r"authorize\w*|parseAbility\w+|normalizeGuessed\w+|resource(Ability|Methods)\w+",
    "DispatchesJobs": r"dispatch\w*",
    "ValidatesRequests": r"validate(With\w*)?|getValidationFactory",
}

_Declared = tuple[str, str, Handler, str]  # a method, a path, a handler and a name


class Laravel(Framework):
    loaded_files = (
        r"(.*/)?(Policies|Listeners|Observers|Providers|Middleware|Casts|Livewire|View/Co\w+)/.*|database/.*",
    )

    def bases_lack(self, bases: Sequence[Value], member: Definition) -> bool | None:
        methods = [_OF_CONTROLLERS.get(type_name(base), ".*") for base in bases]
        return member.kind == "method" and not re.fullmatch("|".join(methods), member.name, re.IGNORECASE)

    def routes(self, values: Values) -> Iterator[Route]:
        for facts in values.files("php", ["Route"]):
            for call in facts.calls:
                name = called(call)
                if (
                    (name not in _VERBS and name not in _RESOURCES)
                    or len(call[ARGUMENTS]) < 2
                    or not _is_on_facade(call)
                ):
                    continue
                groups = [block for block in values.blocks_around(facts, position(call)) if called(block) == "group"]
                links = [link for group in (*groups, receiver(call)) for link in reversed(list(chain(group)))]
                prefixes = [values.texts(facts, given)[0] for given in _attributes(links, "prefix")]
                declare = _resource if name in _RESOURCES else _single
                named = (*_attributes(links, "name"), *_attributes(links, "as"))
                group_name = "".join(values.texts(facts, given)[0] for given in named)
                for method, path, handler, own_name in declare(values, facts, call, _attributes(links, "controller")):
                    url = join_trimmed(_file_prefix(values, facts), *prefixes, path)
                    yield Route(method, url, handler, facts, position(call), own_name and group_name + own_name)


def _is_on_facade(call: Expr) -> bool:
    *_, first = chain(call)
    return written(receiver(first)).rpartition(".")[2] == "Route"


def _file_prefix(values: Values, facts: FileFacts) -> str:
    application, found, _ = facts.path.rpartition("routes/api.php")
    if not found:
        return ""
    bootstrap = f"{application}bootstrap/app.php"
    calls = values.sources.facts(bootstrap).calls if bootstrap in values.sources.languages else []
    return next((text for call in calls if (text := literal(argument(call, "apiPrefix"))) is not None), "api")


def _attributes(links: list[Expr], name: str) -> list[Expr]:
    """What `->name(x)` and `group(['name' => x], ...)` give, outermost first."""
    found = []
    for link in links:
        given = argument(link, 0)
        if given and called(link) == name:
            found.append(given)
        elif given and called(link) == "group" and given[OP] == CONTAINER and len(given[CONTENTS]) == 2:
            keys, entries = (part[ITEMS] if len(items(part)) > 1 else (part,) for part in given[CONTENTS])
            found += [entry for key, entry in zip(keys, entries, strict=False) if literal(key) == name]
    return found


def _single(values: Values, facts: FileFacts, call: Expr, controllers: list[Expr]) -> Iterator[_Declared]:
    verb = _VERBS[called(call)]
    path, action = (argument(call, place + (not verb)) or UNKNOWN for place in (0, 1))
    parts, text = items(action), literal(action)
    if called(call) in ("view", "redirect"):
        handler = Handler(f"{called(call)}({text or ''})", None)
    elif len(parts) == 2 and literal(parts[1]):
        handler = _action(values, facts, parts[0], str(literal(parts[1])))
    elif text and "@" not in text and controllers:
        handler = _action(values, facts, controllers[-1], text)
    else:
        handler = _action(values, facts, action, (text or "").partition("@")[2] or "__invoke")
    later = [link for link in chain(values.whole_chain(facts, call)) if position(link) > position(call)]
    name = "".join(values.texts(facts, given)[0] for given in _attributes(later[::-1], "name"))
    for method in [verb] if verb else words(argument(call, 0)):
        yield method.upper(), values.texts(facts, path)[0], handler, name


def _resource(values: Values, facts: FileFacts, call: Expr, _: list[Expr]) -> Iterator[_Declared]:
    longest = values.whole_chain(facts, call)
    options = {called(link): [word for given in link[ARGUMENTS] for word in words(given)] for link in chain(longest)}
    folder, _slash, dotted = values.texts(facts, argument(call, 0))[0].rpartition("/")
    *outer, last = (f"{name}/{{{singular(name).replace('-', '_')}}}" for name in dotted.split("."))
    collection = "/".join([folder, *outer, last.partition("/")[0]])
    member = "/".join([folder, *([] if "shallow" in options else outer), last])
    without = _RESOURCES[called(call)] + options.get("except", [])
    for action, method, path in resource_routes(_ACTIONS, collection, member, options.get("only"), without):
        yield method, path, _action(values, facts, call[ARGUMENTS][1], action), f"{dotted}.{action}"


def _action(values: Values, facts: FileFacts, controller: Expr, action: str) -> Handler:
    name = (literal(controller) or written(controller)).partition("@")[0].rpartition("\\")[2]
    if not name:
        return values.handler(facts, controller)
    owner = values.definition(Term(facts, controller))
    if owner is None and literal(controller):
        namesakes = [d for d in definitions_named(values.sources, name) if d.kind in CLASS_KINDS]
        owner = namesakes[0] if len(namesakes) == 1 else None
    members = owner.file.definitions if owner else []
    return Handler(f"{name}.{action}", next((d for d in members if d.outer is owner and d.name == action), None))
