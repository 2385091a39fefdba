"""Rust's routers."""

from __future__ import annotations

from collections.abc import Iterator

from lodemap.orient.routes.calls import argument, called, chain, imports, is_call, literal, position
from lodemap.orient.routes.model import ANY, LOWER_CASE_VERBS, Handler, Route, method_named
from lodemap.orient.routes.routers.reader import RouterReader, Served, router_of
from lodemap.orient.routes.values import Term
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import FileFacts


class Axum(RouterReader):
    family, module, is_often_wrapped = "rust", r"(::)?axum\b.*", True
    apps, routers = ("Router.new", "Router.default"), ("Router",)
    mounts = {"nest": ((0,), (1,)), "merge": ((), (0,))}
    verbs = {"route": ""}
    keeps_closing_slash = False

    def served_by(self, facts: FileFacts, call: Expr) -> Iterator[Served]:
        if len(call[2]) == 2:
            handlers = self._by_method(Term(facts, call[2][1]))
            for path in self.values.texts(facts, call[2][0]):
                yield from (Served(method, path, handler) for method, handler in handlers)

    def _by_method(self, term: Term) -> list[tuple[str, Handler]]:
        """From `get(show).post(create)`."""
        verbs = {**LOWER_CASE_VERBS, "any": ANY}
        found = [
            (verbs[verb], self.values.handler(facts, link[2][0]))
            for facts, expr in ([term] if is_call(term.expr) else self.values.origins(term))
            for link in chain(expr)
            if (verb := called(link).removesuffix("_service")) in verbs and link[2]
        ]
        return found[::-1] or [(ANY, self.values.handler(*term))]


class Actix(RouterReader):
    family, module = "rust", r"(::)?actix_web\b.*"
    apps, routers, own_prefix = ("App.new",), ("scope", "resource", "ServiceConfig"), (0,)
    mounts, mounts_functions = {"service": ((), (0,)), "configure": ((), (0,))}, True
    verbs = dict.fromkeys(("route", "to", *LOWER_CASE_VERBS), "")

    def routes(self) -> Iterator[Route]:
        yield from super().routes()
        for facts in self.values.files(self.family, self.verbs):
            for function in facts.definitions if imports(facts, self.module) else ():
                for mark in function.decorators:
                    if called(mark) in self.verbs and (path := literal(argument(mark, 0))) is not None:
                        # `#[route(path, method = "GET")]`
                        stated = [text for text in map(literal, mark[2][1:]) if text and text.isupper()]
                        handler = Handler(function.name, function)
                        served = [Served(method_named(method), path, handler) for method in stated or [called(mark)]]
                        yield from self.under([router_of(function)], served, facts, position(mark))

    def served_by(self, facts: FileFacts, call: Expr) -> Iterator[Served]:
        """From `route(path, web::get().to(show))`, or on a resource `route(web::get().to(show))` or `to(show)`."""
        if not call[2]:
            return
        given, names = call[2][-1], [called(call)]
        if called(call) == "route" and called(given) == "to" and given[2]:
            given, names = given[2][0], [called(link) for link in chain(given)]
        method = next((LOWER_CASE_VERBS[name] for name in names if name in LOWER_CASE_VERBS), ANY)
        for path in self.values.texts(facts, call[2][0]) if len(call[2]) == 2 else [""]:
            yield Served(method, path, self.values.handler(facts, given))
