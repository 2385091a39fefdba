"""Frameworks in which a route is a call with a block, inside blocks that add prefixes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import Final

from lodemap.orient.routes.calls import argument, blocks_around, called, imports, literal, position, receiver, written
from lodemap.orient.routes.model import (
    LOWER_CASE_VERBS,
    UNKNOWN_PART,
    Handler,
    Route,
    join,
)
from lodemap.orient.routes.values import MAX_CALLERS, Values
from lodemap.syntax.expressions import DEFINED, GENERIC, NAMED, Expr
from lodemap.syntax.facts import FileFacts

_KTOR_VERBS: Final = {**LOWER_CASE_VERBS, "webSocket": "WEBSOCKET", "sse": "GET"}
_EXTENSIONS_FOLLOWED: Final = 4  # one inside another
_INLINE: Final = Handler("", None)


def sinatra(values: Values) -> Iterator[Route]:
    if not (values.is_imported("ruby", ["require"], "sinatra(/.*)?") or "Sinatra" in values.survey.frameworks()):
        return
    for facts, call in values.calls("ruby", LOWER_CASE_VERBS):
        if _is_declaration(call) and (path := literal(argument(call, 0)) or "").startswith("/"):
            blocks = (block for block in blocks_around(facts, position(call)) if called(block) == "namespace")
            prefixes = (values.texts(facts, argument(block, 0))[0] for block in blocks)
            yield Route(LOWER_CASE_VERBS[called(call)], join(*prefixes, path), _INLINE, facts, position(call))


def ktor(values: Values) -> Iterator[Route]:
    for facts, call in values.calls("jvm", _KTOR_VERBS):
        if _is_declaration(call) and imports(facts, r"io\.ktor\.(server\.)?(routing|resources|websocket).*"):
            # In `get<Article> { }` the path is an annotation of the class.
            is_typed = call[1][0] == GENERIC and not argument(call, 0)
            paths = [UNKNOWN_PART] if is_typed else values.texts(facts, argument(call, 0))
            for prefix, path in product(_ktor_prefixes(values, facts, position(call), _EXTENSIONS_FOLLOWED), paths):
                yield Route(_KTOR_VERBS[called(call)], join(prefix, path), _INLINE, facts, position(call))


def _ktor_prefixes(values: Values, facts: FileFacts, at: int, steps: int) -> list[str]:
    """Outside a `routing` block, a place is in a function such as `Route.users()`, under what its callers are."""
    blocks = blocks_around(facts, at)
    own = [values.texts(facts, argument(block, 0))[0] for block in blocks if called(block) == "route"]
    if any(called(block) in ("routing", "install") for block in blocks):
        return [join(*own)]
    function = next((scope for scope in facts.scope_at(at).outwards() if scope.name), None)
    callers = values.callers(function)[:MAX_CALLERS] if function and steps else []
    outer = [prefix for file, call in callers for prefix in _ktor_prefixes(values, file, position(call), steps - 1)]
    return [join(prefix, *own) for prefix in dict.fromkeys(outer or [UNKNOWN_PART])]


def _is_declaration(call: Expr) -> bool:
    has_block = any(given[0] == NAMED and given[2][0] == DEFINED for given in call[2])
    return has_block and written(receiver(call)) in ("", "self")
