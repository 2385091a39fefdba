"""Go's routers."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lodemap.orient.routes.calls import argument, called, chain, words, written
from lodemap.orient.routes.model import (
    ANY,
    TITLE_CASE_VERBS,
    UNKNOWN_PART,
    UPPER_CASE_VERBS,
    method_named,
)
from lodemap.orient.routes.routers.reader import Router, RouterReader, Served
from lodemap.orient.routes.values import Term
from lodemap.syntax.expressions import UNKNOWN, Expr
from lodemap.syntax.facts import FileFacts


class _Mux(RouterReader):
    """One that takes any `http.Handler`, and so another of its kind."""

    family = "go"

    def served_by(self, facts: FileFacts, call: Expr) -> Iterator[Served]:
        if self.routers_in(Term(facts, argument(call, -1) or UNKNOWN)):
            return  # the inner one's routes are listed
        for served in super().served_by(facts, call):
            stated = re.fullmatch(r"([A-Z]+) +(.*)", served.path)
            yield served._replace(method=stated[1], path=stated[2]) if stated else served


class NetHttp(_Mux):
    module = "net/http"
    apps = ("NewServeMux", "ServeMux", "http")
    mounts, unknown_parent = {"StripPrefix": ((0,), (1,))}, ""
    verbs = {"HandleFunc": ANY, "Handle": ANY}

    def made_by(self, term: Term) -> Router | None:
        return Router(("", 0), is_app=True) if written(term.expr) == "http" else super().made_by(term)

    def passed_through(self, call: Expr) -> Expr:
        return argument(call, -1) or UNKNOWN  # middleware wraps it


class Chi(_Mux):
    module = r"github\.com/go-chi/chi(/v\d+)?"
    apps, routers = ("chi.NewRouter", "chi.NewMux", "chi.Mux"), ("chi.Router",)
    mounts, mounts_functions = {"Route": ((0,), (1,)), "Mount": ((0,), (1,)), "Group": ((), (0,))}, True
    verbs = {**TITLE_CASE_VERBS, "Handle": ANY, "HandleFunc": ANY, "Mount": ANY, "Method": "", "MethodFunc": ""}
    method_first = ("Method", "MethodFunc")
    keeps_closing_slash = False

    def served_by(self, facts: FileFacts, call: Expr) -> Iterator[Served]:
        rest = f"/{UNKNOWN_PART}" if called(call) == "Mount" else ""
        return (served._replace(path=served.path + rest) for served in super().served_by(facts, call))


class GorillaMux(_Mux):
    """A route is a chain of calls in any order, such as `Path(path).HandlerFunc(show).Methods("GET")`."""

    module = r"github\.com/gorilla/mux"
    apps, routers, groups = ("mux.NewRouter",), ("mux.Router",), ("PathPrefix", "Path")
    mounts, unknown_parent = NetHttp.mounts, ""
    verbs = dict.fromkeys(("Handle", "HandleFunc", "Handler", "HandlerFunc"), ANY)

    def added_to(self, facts: FileFacts, call: Expr) -> Expr:
        return self.values.whole_chain(facts, call)

    def served_by(self, facts: FileFacts, call: Expr) -> Iterator[Served]:
        links = {called(link): link for link in chain(self.values.whole_chain(facts, call))}
        methods = [word for given in links["Methods"][2] for word in words(given)] if "Methods" in links else [ANY]
        if called(call) in ("Handle", "HandleFunc"):
            found = list(super().served_by(facts, call))
        elif len(call[2]) == 1 and not self.routers_in(inner := Term(facts, call[2][0])):
            found = [Served(ANY, "" if "Path" in links else UNKNOWN_PART, self.values.handler(*inner))]
        else:
            found = []
        return (served._replace(method=method_named(method)) for served in found for method in methods)


class Gin(RouterReader):
    family, module = "go", r"github\.com/gin-gonic/gin"
    apps, routers, groups = ("gin.Default", "gin.New", "Engine"), ("RouterGroup", "IRouter", "IRoutes"), ("Group",)
    verbs, method_first = {**UPPER_CASE_VERBS, "Any": ANY, "Handle": "", "Match": ""}, ("Handle", "Match")


class Echo(RouterReader):
    family, module = "go", r"github\.com/labstack/echo(/v\d+)?"
    apps, routers, groups = ("echo.New", "echo.NewWithConfig", "echo.Echo"), ("echo.Group",), ("Group",)
    verbs, method_first = {**UPPER_CASE_VERBS, "Any": ANY, "Add": "", "Match": ""}, ("Add", "Match")
    handler = (1,)  # middleware follows it


class Fiber(RouterReader):
    family, module = "go", r"github\.com/gofiber/fiber(/v\d+)?"
    apps, routers, groups = ("fiber.New", "fiber.App"), ("fiber.Router",), ("Group",)
    mounts = {"Route": ((0,), (1,)), "Mount": ((0,), (1,)), "Use": ((0,), (-1,))}
    mounts_functions = True
    verbs, method_first = {**TITLE_CASE_VERBS, "All": ANY, "Add": ""}, ("Add",)
    keeps_closing_slash = False
