"""The routers of JavaScript and TypeScript."""

from __future__ import annotations

from collections.abc import Iterator

from lodemap.orient.routes.calls import argument, called, chain, is_call, literal, receiver, words
from lodemap.orient.routes.model import ANY, LOWER_CASE_VERBS, Handler, method_named
from lodemap.orient.routes.routers.reader import RouterReader, Served
from lodemap.syntax.expressions import DEFINED, Expr
from lodemap.syntax.facts import FileFacts

_VERBS = {**LOWER_CASE_VERBS, "all": ANY}


class _UsesMiddleware(RouterReader):
    family = "ecmascript"
    mounts = {"use": ((0,), (-1,))}
    keeps_closing_slash = False

    def mounted_by(self, facts: FileFacts, call: Expr) -> tuple[Expr | None, Expr | None]:
        prefix, child = super().mounted_by(facts, call)
        return None if prefix and is_call(prefix) else prefix, child  # `use(middleware(), router)` has no prefix


class Express(_UsesMiddleware):
    module, is_often_wrapped = "express", True
    apps, routers, groups = ("express", "Express", "Application"), ("Router",), ("route",)
    customary_names = {"app": "Application", "router": "Router"}
    verbs = _VERBS

    def served_by(self, facts: FileFacts, call: Expr) -> Iterator[Served]:
        if not any(called(link) == "route" for link in chain(receiver(call))):
            yield from super().served_by(facts, call)
        elif handler := argument(call, -1):
            yield Served(self.verbs[called(call)], "", self.values.handler(facts, handler))


class Koa(_UsesMiddleware):
    module = "@koa/router|koa-router"
    apps, own_prefix = ("Router", "KoaRouter"), ("prefix",)
    unknown_parent = ""  # the application, which takes no prefix
    verbs = {**_VERBS, "del": "DELETE"}

    def served_by(self, facts: FileFacts, call: Expr) -> Iterator[Served]:
        is_named = len(call[2]) > 2 and literal(call[2][1]) is not None  # `get(name, path, handler)`
        return super().served_by(facts, (*call[:2], call[2][is_named:]))


class Hono(RouterReader):
    family, module = "ecmascript", "hono(/.*)?|@hono/zod-openapi"
    apps, groups = ("Hono", "OpenAPIHono"), ("basePath",)
    mounts = {"route": ((0,), (1,))}
    verbs, method_first = {**_VERBS, "on": ""}, ("on",)
    keeps_closing_slash = False


class Fastify(RouterReader):
    family, module, is_often_wrapped = "ecmascript", r"fastify(-plugin)?|@fastify/.*", True
    apps, routers = ("Fastify", "fastify"), ("FastifyInstance",)
    customary_names = {"fastify": "FastifyInstance"}
    mounts, mounts_functions = {"register": (("prefix",), (0,))}, True
    verbs = {**_VERBS, "route": ""}
    handler = ("handler", -1)
    keeps_closing_slash = False

    def served_by(self, facts: FileFacts, call: Expr) -> Iterator[Served]:
        if called(call) != "route":
            yield from super().served_by(facts, call)
        elif call[2] and call[2][0][0] == DEFINED:
            methods, url, given = (
                self.values.argument(facts, call, places) for places in (("method",), ("url", "path"), ("handler",))
            )
            handler = self.values.handler(facts, given) if given else Handler("", None)
            for path in self.values.texts(facts, url):
                yield from (Served(method_named(method), path, handler) for method in words(methods))
