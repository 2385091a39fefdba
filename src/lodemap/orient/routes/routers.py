"""Frameworks in which routes are added to router objects, and routers are mounted on each other."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

from lodemap.orient.routes.calls import argument, called, chain, decorated, is_call, position, receiver, words, written
from lodemap.orient.routes.model import ANY, UNKNOWN_PART, VERBS, Handler, Route, join, join_trimmed
from lodemap.orient.routes.values import MAX_STEPS, Term, Values, is_mountable
from lodemap.syntax.expressions import IMPORT, UNKNOWN, Expr
from lodemap.syntax.facts import Definition, FileFacts

Places = tuple[int | str, ...]  # where an argument may be given


class Table(NamedTuple):
    family: str
    module: str  # a pattern for the import that shows the framework to be in use
    apps: tuple[str, ...]  # calls and types that give a router at the top
    routers: tuple[str, ...]  # those that give one which is meant to be mounted
    verbs: Mapping[str, str]  # calls that add a route, to its method where their name tells it
    methods: Places = ()  # of the other verbs
    default_method: str = ANY
    path: Places = (0,)
    handler: Places = (-1,)
    own_prefix: Places = ()  # of a new router
    groups: tuple[str, ...] = ()  # calls that give a router under the path in their first argument
    mounts: Mapping[str, tuple[Places, Places]] = {}  # to the places of the prefix and of the router
    mount_replaces_prefix: bool = False
    keeps_closing_slash: bool = True


_LOWER: Final = {verb.lower(): verb for verb in VERBS}

FLASK: Final = Table(
    "python", r"flask|quart", ("Flask", "Quart"), ("Blueprint",),
    {**_LOWER, "route": "", "add_url_rule": ""}, ("methods",), "GET", (0, "rule"), ("view_func", 2),
    own_prefix=("url_prefix",), mounts={"register_blueprint": (("url_prefix",), (0,))}, mount_replaces_prefix=True,
)  # fmt: skip
FASTAPI: Final = Table(
    "python", r"fastapi(\..*)?", ("FastAPI",), ("APIRouter",),
    {**_LOWER, "api_route": "", "add_api_route": "", "websocket": "WEBSOCKET"}, ("methods",), "GET", (0, "path"),
    (1, "endpoint"), own_prefix=("prefix",),
    mounts={"include_router": (("prefix",), (0, "router")), "mount": ((0, "path"), (1, "app"))},
)  # fmt: skip
EXPRESS: Final = Table(
    "ecmascript", r"express", ("express", "Express", "Application"), ("Router",), {**_LOWER, "all": ANY},
    groups=("route",), mounts={"use": ((0,), (-1,))}, keeps_closing_slash=False,
)  # fmt: skip
NET_HTTP: Final = Table(
    "go", r"net/http", ("NewServeMux", "ServeMux", "http"), (), {"HandleFunc": ANY, "Handle": ANY},
    mounts={"StripPrefix": ((0,), (1,))},
)  # fmt: skip
GIN: Final = Table(
    "go", r"github\.com/gin-gonic/gin", ("gin.Default", "gin.New", "Engine"), ("RouterGroup", "IRouter", "IRoutes"),
    {**{verb: verb for verb in VERBS}, "Any": ANY, "Handle": "", "Match": ""}, (0,), groups=("Group",),
)  # fmt: skip
MINIMAL_API: Final = Table(
    "csharp", "", ("Build", "WebApplication.Create", "WebApplication", "IEndpointRouteBuilder"), ("RouteGroupBuilder",),
    {**{f"Map{verb.title()}": verb for verb in VERBS[:5]}, "MapMethods": ""}, (1,), groups=("MapGroup",),
    keeps_closing_slash=False,
)  # fmt: skip
AXUM: Final = Table(
    "rust", r"(::)?axum\b.*", ("Router.new", "Router.default"), ("Router",), {"route": ""},
    mounts={"nest": ((0,), (1,)), "merge": ((), (0,))}, keeps_closing_slash=False,
)  # fmt: skip


class _Router(NamedTuple):
    made: tuple[str, int]  # the path and position of what made it; the same for all its groups
    base: str  # its own prefix
    groups: str
    is_app: bool


class _Mount(NamedTuple):
    parent: _Router | None
    prefix: str | None
    path: str


def router_routes(values: Values, table: Table) -> Iterator[Route]:
    names = [name.rpartition(".")[0] or name for name in (*table.apps, *table.routers)]
    if not table.module or values.is_imported(table.family, names, table.module):
        yield from _Reader(values, table).routes()


class _Reader:
    def __init__(self, values: Values, table: Table) -> None:
        self.values, self.table = values, table
        self.mounts: dict[tuple[str, int], list[_Mount]] = {}

    def routes(self) -> Iterator[Route]:
        for facts in self.values.files(self.table.family, self.table.mounts):
            for call in facts.calls:
                if called(call) in self.table.mounts:
                    self._note_mount(facts, call)
        for facts in self.values.files(self.table.family, self.table.verbs):
            handlers = decorated(facts)
            for call in facts.calls:
                if called(call) in self.table.verbs:
                    yield from self._routes_of(facts, call, handlers.get(position(call)))

    def _note_mount(self, facts: FileFacts, call: Expr) -> None:
        prefix, child = (argument(call, *places) for places in self.table.mounts[called(call)])
        if child is None:
            return
        parents: list[_Router | None] = [*self._routers(Term(facts, receiver(call)))]
        # `use(middleware, router)` has no prefix.
        prefix = None if prefix is child or (prefix and is_call(prefix) and called(call) == "use") else prefix
        for text, mounted in self.values.paired(facts, prefix, child):
            for router in self._routers(mounted):
                mounts = self.mounts.setdefault(router.made, [])
                mounts += [_Mount(parent, text, facts.path) for parent in parents or [None]]

    def _routes_of(self, facts: FileFacts, call: Expr, function: Definition | None) -> Iterator[Route]:
        table = self.table
        method = table.verbs[called(call)]
        on_path = any(called(link) == "route" for link in chain(receiver(call))) and "route" in table.groups
        path = None if on_path else argument(call, *((1,) if not method and table.methods == (0,) else table.path))
        given = argument(call, *table.handler)
        if not (path or on_path) or not (function or (given and given is not path)):
            return
        if table is NET_HTTP and given and self._routers(Term(facts, given)):
            return  # a mux inside another keeps its whole paths
        routers = self._routers(Term(facts, receiver(call)))
        if not routers:
            return
        handler = Handler(function.name, function) if function else self.values.handler(facts, given or UNKNOWN)
        if table is AXUM:
            served = self._method_router(Term(facts, given or UNKNOWN))
        else:
            methods = [method] if method else words(argument(call, *table.methods)) or [table.default_method]
            served = [(name.upper().removeprefix("METHOD"), handler) for name in methods]
        urls = [""] if on_path else self.values.texts(facts, path)
        for prefix in dict.fromkeys(prefix for router in routers for prefix in self._prefixes(router)):
            for url in urls:
                stated = re.match(r"([A-Z]+) +(.*)", url) if table is NET_HTTP else None
                whole = (join if table.keeps_closing_slash else join_trimmed)(prefix, stated[2] if stated else url)
                for name, serving in served:
                    name = stated[1] if stated else name if name in (*VERBS, method) else ANY
                    yield Route(name, whole, serving, facts, position(call))

    def _method_router(self, term: Term) -> list[tuple[str, Handler]]:
        """Axum's `get(show).post(create)`."""
        verbs = {**_LOWER, "any": ANY}
        found = [
            (verbs[verb], self.values.handler(facts, link[2][0]))
            for facts, expr in ([term] if is_call(term.expr) else self.values.origins(term))
            for link in chain(expr)
            if (verb := called(link).removesuffix("_service")) in verbs and link[2]
        ]
        return found[::-1] or [(ANY, self.values.handler(*term))]

    def _routers(self, term: Term, steps: int = MAX_STEPS) -> list[_Router]:
        """The routers that an expression may be."""
        facts, expr = term
        if not steps:
            return []
        if (made := self._made(term)) is not None:
            return [made]
        found = [r for origin in self.values.origins(term) for r in self._routers(origin, steps - 1)]
        if not found and is_call(expr) and not (found := self._made_by(term)):
            # Routers return themselves from most of their methods. Go wraps them in middleware instead.
            wraps = self.table is NET_HTTP
            for inner in expr[2][-1:] if wraps else [receiver(expr)]:
                found = self._routers(Term(facts, inner), steps - 1)
            if called(expr) in self.table.groups:
                paths = self.values.texts(facts, argument(expr, 0))
                found = [router._replace(groups=join(router.groups, path)) for router in found for path in paths]
        return list(dict.fromkeys(found)) or self._declared(term)

    def _made(self, term: Term) -> _Router | None:
        facts, expr = term
        table = self.table
        if table is NET_HTTP and written(expr) == "http":
            return _Router(("", 0), "", "", True)
        if not is_call(expr):
            return None
        names = {called(expr), ".".join(written(expr[1]).split(".")[-2:]), expr[1][3] if expr[1][0] == IMPORT else ""}
        if names.isdisjoint(table.apps + table.routers):
            return None
        prefix = argument(expr, *table.own_prefix)
        base = self.values.texts(facts, prefix)[0] if prefix else ""
        return _Router((facts.path, position(expr)), base, "", not names.isdisjoint(table.apps))

    def _made_by(self, call: Term) -> list[_Router]:
        """The one router that a function makes, where the facts have only the type of its result."""
        function = self.values.definition(call)
        if function is None or function.value is not None or function.type is None:
            return []
        inside = (each for each in function.file.calls if function.body <= position(each) < function.end)
        made = [router for each in inside if (router := self._made(Term(function.file, each)))]
        return made if len(made) == 1 else []

    def _declared(self, term: Term) -> list[_Router]:
        """A parameter or field whose value can't be found, but whose type or customary name shows it to be a router."""
        name, type = self.values.declaration(term)
        if not type and self.table is EXPRESS:
            type = {"app": "Application", "router": "Router"}.get(name, "")
        if type not in self.table.apps + self.table.routers:
            return []
        return [_Router((term.facts.path, -1), "" if type in self.table.apps else UNKNOWN_PART, "", True)]

    def _prefixes(self, router: _Router, inside: tuple[_Router, ...] = ()) -> list[str]:
        mounts = [mount for mount in self.mounts.get(router.made, ()) if is_mountable(router.made[0], mount.path)]
        if router in inside or len(inside) > MAX_STEPS:
            return []
        found = []
        for parent, prefix, _ in mounts:
            base = "" if prefix is not None and self.table.mount_replaces_prefix else router.base
            lost = "" if self.table is NET_HTTP else UNKNOWN_PART
            for outer in self._prefixes(parent, (*inside, router)) if parent else [lost]:
                found.append(join(outer, prefix or "", base, router.groups))
        return found or [join("" if router.is_app else UNKNOWN_PART, router.base, router.groups)]
