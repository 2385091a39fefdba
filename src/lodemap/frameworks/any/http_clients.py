"""The calls that send an HTTP request, in any language: of browsers, client libraries, generated code and tests."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import (
    argument,
    called,
    class_around,
    field_of,
    literal,
    position,
    positional,
    receiver,
    words,
    written,
)
from lodemap.frameworks.domains.url import BASE_OF_FILE, BASE_OPTIONS, URL
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.routing.lookalikes import (
    is_client,
    is_function,
    is_router,
    is_surely_http,
    looks_like_a_path,
    stated_text,
)
from lodemap.frameworks.routing.model import ANY, method_named
from lodemap.syntax.expressions import DEFINED, JOINED, LITERAL, MEMBER, NAMED, SELF, UNKNOWN, Expr, called_name
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import ARGUMENTS, AT, DEFINITION_INDEX, IDENTIFIER, OP, RECEIVER
from lodemap.syntax.joins import use_key
from lodemap.syntax.strings import joined

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger(
    "HTTP clients",
    names=(
        "get", "post", "put", "patch", "delete", "Get", "Post", "GET", "POST", "PUT", "PATCH", "DELETE", "api",
        "apiGet", "apiPost", "apiPut", "apiPatch", "apiDelete",
    ),
    # Parts of names, so that both `fetch` and `apiFetch` count.
    words=(
        "etch", "equest", "Client", "Json", "As(", "Exchange", "axios", "ajax", "useSWR", "$get", "$post", "emplate",
    ),
)  # fmt: skip

# `get`, `$post`, `GET`, `putJson`, `PostAsJsonAsync`, `getForObject`
_NAMED_FOR_METHOD: Final = re.compile(
    r"(?i)\$?(get|post|put|patch|delete|head|options)"
    r"((as|from)?json|as|api|request|string|form|for(object|entity))?(async)?"
)
# These are told the method, or else send GET.
_TOLD_THE_METHOD: Final = re.compile(
    r"(\$|use|useLazy|o)?[fF]etch(er|Json|JSON|Api|API)?|[a-z]+Fetch|_*request|(api|http|make|send|do)Request|"
    r"NewRequest(WithContext)?|HttpRequestMessage|axios|ajax|ky|api|useSWR|inject|generic|exchange|call_api|"
    r"param_serialize"
)
# A project's own wrapper, such as `fetchWithToken`, `post_request` or `apiGet`. It counts only if it is given a path.
_WRAPPER: Final = re.compile(
    r"(?i)_*(?:fetch\w+|(?:auth|safe|secure|signed)\w*(?:fetch|request)|request_?(?:with\w+|json|api)|"
    r"(?:api|http)_?(get|post|put|patch|delete)|(get|post|put|patch|delete)_?request)"
)
_URL_OPTIONS: Final = ("url", "uri", "path", "resource_path")
_URL_VARIABLE: Final = re.compile(r"(?i)ur[li]|endpoint")
_CONTEXT_MAKERS: Final = ("Background", "Context", "TODO")
_DECLARED: Final = re.compile(r"(?i)(get|post|put|patch|delete|head|request)(mapping|exchange|line)?")


class HttpClients(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        facts = file.facts
        calls = [call for call in file.calls_named(_may_send) if call[ARGUMENTS]]
        decorators = (
            {position(mark) for d in facts.definitions for mark in d.decorators if called(mark)} if calls else ()
        )
        # In `request(app).get("/items")` the first call only makes a client.
        makers = {position(client) for call in calls if called(client := receiver(call)) and called(call) != "uri"}
        fields = cache(partial(_strings_in_fields, file))
        bases = cache(partial(_only_base_url, facts))
        for call in calls:
            is_maker = position(call) in makers and not _NAMED_FOR_METHOD.fullmatch(called(call))
            if position(call) not in decorators and not is_maker and (request := _request_of(facts, call)):
                known = fields().get(class_around(facts.scope_at(position(call))), [])
                _note(facts, call, *request, known + (bases() if written(receiver(call)) == "client" else []))
        for definition in facts.definitions:
            if definition.decorators and (owner := definition.outer) and owner.kind == "interface":
                _note_declared_request(definition, owner)


@lru_cache(maxsize=4096)
def _may_send(name: str) -> bool:
    return name == "uri" or any(each.fullmatch(name) for each in (_NAMED_FOR_METHOD, _TOLD_THE_METHOD, _WRAPPER))


def _note(facts: FileFacts, call: Expr, method: str, url: Expr, fields: Iterable[Expr] = ()) -> None:
    """The site stands just after the callee's name, which has a site of its own."""
    name = "request" if method == ANY else method
    after_name = position(call) + len(called(call))
    use_key(facts, URL, method, f"HTTP {name}", after_name, runs=True, operands=(url, called_name(call), *fields))


def _strings_in_fields(file: FileReader) -> dict[Definition | None, list[Expr]]:
    """What each class's constructor assigns to fields. The facts keep only the type of a field that declares one."""
    found: dict[Definition | None, list[Expr]] = {}
    for write in file.facts.writes:
        if write[OP] == MEMBER and write[RECEIVER][OP] == SELF:
            scope, name = file.facts.scope_at(write[AT]), file.node_at(write[AT])
            assignment = name and name.parent and name.parent.parent if scope.kind == "constructor" else None
            right = assignment and assignment.child_by_field_name("right")
            if right and ("string" in right.type or "binary" in right.type):
                found.setdefault(class_around(scope), []).append((NAMED, write[IDENTIFIER], file.value_of(right)))
    return found


def _only_base_url(facts: FileFacts) -> list[Expr]:
    """Tests declare their `client` in one place and make it in another, where the facts keep only its type."""
    found = [given for call in facts.calls if call[ARGUMENTS] and (given := _option(facts, call, *BASE_OPTIONS))]
    return [(NAMED, BASE_OF_FILE, found[0])] if len(found) == 1 else []


def _request_of(facts: FileFacts, call: Expr) -> tuple[str, Expr] | None:
    """The method and the URL."""
    name, client, given = called(call), receiver(call), positional(call)
    if name == "uri":  # `client.get().uri("/items")`
        return (method, given[0]) if given and (method := method_named(called(client))) != ANY else None
    url = _option(facts, call, *_URL_OPTIONS)
    if named := _NAMED_FOR_METHOD.fullmatch(name):
        if len(given) > 1 and not is_client(client) and (is_router(client) or is_function(facts, given[-1])):
            return None  # it declares a route
        method, is_sender = named[1].upper(), is_client(client)
        first = _first_after_context(given)
        url = first if first and first[OP] != DEFINED else url
    elif not _TOLD_THE_METHOD.fullmatch(name) and (wrapper := _WRAPPER.fullmatch(name)):
        method, given = _method_among(facts, call)
        url = url or _first_after_context(given)
        is_path = url and url[OP] in (LITERAL, JOINED) and looks_like_a_path(stated_text(url))
        return ((wrapper[1] or wrapper[2] or method).upper(), url) if url and is_path else None
    else:
        method, given = _method_among(facts, call)
        is_sender = name not in ("inject", "api", "generic", "exchange")
        url = url or _first_after_context(given)
    if url is None or url[OP] == DEFINED:
        return None
    if url[OP] in (LITERAL, JOINED) and (text := stated_text(url)):
        may_be_relative = "/" in text or literal(url) is None or is_surely_http(client)
        return (method, url) if looks_like_a_path(text) or (is_sender and may_be_relative) else None
    return (method, url) if is_sender or _URL_VARIABLE.search(written(url)) else None


def _first_after_context(given: list[Expr]) -> Expr | None:
    """In Go, a context comes before the URL."""
    return next((each for each in given if written(each) != "ctx" and called(each) not in _CONTEXT_MAKERS), None)


def _method_among(facts: FileFacts, call: Expr) -> tuple[str, list[Expr]]:
    """The method, and the arguments that are not it."""
    given = positional(call)
    if stated := _option(facts, call, "method", "type"):
        return _method_in(stated), given
    for each in given[:2]:
        if (method := _method_in(each)) != ANY:
            return method, [other for other in given if other is not each]
    if given and "method" in written(given[0]).lower():
        return ANY, given[1:]
    options = given[-1] if len(given) > 1 else None
    is_hidden = options and (options[OP] != DEFINED or facts.definitions[options[DEFINITION_INDEX]].wildcards)
    return ANY if is_hidden else "GET", given


def _method_in(expr: Expr) -> str:
    found = words(expr)
    return method_named(found[0]) if len(found) == 1 else ANY


def _option(facts: FileFacts, call: Expr, *names: str) -> Expr | None:
    """A named argument, or the field of an object of options."""
    fields = (field_of(facts, given, name) for given in call[ARGUMENTS] for name in names)
    return argument(call, *names) or next(filter(None, fields), None)


def _note_declared_request(method: Definition, interface: Definition) -> None:
    """Feign, Retrofit, Refit and Spring make a client of an interface whose methods are annotated like routes."""
    marks = {called(mark): mark for mark in interface.decorators}
    feign = marks.get("FeignClient")
    for mark in method.decorators:
        found = _DECLARED.fullmatch(called(mark))
        path = argument(mark, 0, "value", "path", "url") if found else None
        # On a server, `@GetMapping` has no Feign above it and JAX-RS's `@GET` has no path.
        if not found or (not feign if found[2] == "Mapping" else path is None and found[2] != "Exchange"):
            continue
        verb = method_named("".join(words(argument(mark, "method"))) or found[1])
        if found[2] == "Line":
            verb, _, text = (literal(path) or "").partition(" ")
            verb, path = method_named(verb), _text(text)
        pieces = [_text("//"), argument(feign, "name", "value", 0) or UNKNOWN] if feign else [UNKNOWN]
        if feign and "." in (literal(stated := argument(feign, "url")) or "").partition("$")[0] and stated:
            pieces = [stated]
        outer = marks.get("RequestMapping") or marks.get("HttpExchange")
        for piece in (feign and argument(feign, "path"), outer and argument(outer, 0, "value", "path", "url"), path):
            pieces += [_text("/"), piece] if piece else []
        _note(method.file, mark, verb, joined(_text(None), pieces))


def _text(text: str | None) -> Expr:
    return (LITERAL, "String", text)
