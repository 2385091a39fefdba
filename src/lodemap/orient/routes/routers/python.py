"""Python's routers."""

from __future__ import annotations

from lodemap.orient.routes.calls import called, position, receiver, written
from lodemap.orient.routes.model import ANY, LOWER_CASE_VERBS
from lodemap.orient.routes.routers.reader import Router, RouterReader
from lodemap.orient.routes.values import MAX_STEPS, Term
from lodemap.syntax.expressions import MEMBER, UNKNOWN, Expr
from lodemap.syntax.facts import FileFacts


class Flask(RouterReader):
    family, module, is_often_wrapped = "python", "flask|quart", True
    apps, routers, own_prefix = ("Flask", "Quart"), ("Blueprint",), ("url_prefix",)
    mounts, mount_replaces_prefix = {"register_blueprint": (("url_prefix",), (0,))}, True
    verbs = {**LOWER_CASE_VERBS, "route": "", "add_url_rule": ""}
    methods, default_method = ("methods",), "GET"
    path, handler = (0, "rule"), ("view_func", 2)


class FastApi(RouterReader):
    family, module, is_often_wrapped = "python", r"fastapi(\..*)?", True
    apps, routers, own_prefix = ("FastAPI",), ("APIRouter",), ("prefix",)
    mounts = {"include_router": (("prefix",), (0, "router")), "mount": ((0, "path"), (1, "app"))}
    verbs = {**LOWER_CASE_VERBS, "api_route": "", "add_api_route": "", "websocket": "WEBSOCKET"}
    methods, default_method = ("methods",), "GET"
    path, handler = (0, "path"), (1, "endpoint")


_AIOHTTP_VERBS = {**LOWER_CASE_VERBS, "view": ANY, "route": ""}


class Aiohttp(RouterReader):
    family, module, is_often_wrapped = "python", r"aiohttp(\..*)?", True
    apps = ("Application",)
    # `web.get(path, handler)` is a table of one route.
    routers = ("RouteTableDef", *(f"web.{verb}" for verb in _AIOHTTP_VERBS))
    customary_names = {"app": "Application"}
    mounts = {"add_routes": ((), (0,)), "add_subapp": ((0, "prefix"), (1, "subapp"))}
    verbs = _AIOHTTP_VERBS | {f"add_{name}": verb for name, verb in _AIOHTTP_VERBS.items()}
    method_first = ("route", "add_route")
    path, handler = (0, "path"), (1, "handler")

    def added_to(self, facts: FileFacts, call: Expr) -> Expr:
        if written(receiver(call)) == "web":
            return call
        # An application is a mapping too, so its `get` is no route.
        is_route = called(call).startswith("add_") or position(call) in self.values.decorated(facts)
        return receiver(call) if is_route else UNKNOWN

    def routers_in(self, term: Term, steps: int = MAX_STEPS) -> list[Router]:
        facts, expr = term
        is_apps_router = expr[0] == MEMBER and expr[1] == "router"
        return super().routers_in(Term(facts, expr[3]) if is_apps_router else term, steps)
