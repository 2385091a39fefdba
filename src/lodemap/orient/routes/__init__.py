"""Finds HTTP routes in the facts of a project."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Final

from lodemap.files.roles import reading_order
from lodemap.orient.routes import blocks, controllers, pages
from lodemap.orient.routes.django import django
from lodemap.orient.routes.laravel import laravel
from lodemap.orient.routes.model import Route
from lodemap.orient.routes.rails import rails
from lodemap.orient.routes.routers import dotnet, ecmascript, go, python, rust
from lodemap.orient.routes.values import Values

# Where two read the same call, the earlier is right: Express takes any untyped `app` or `router` for its own.
_FINDERS: Final[tuple[tuple[str, Callable[[Values], Iterator[Route]]], ...]] = (
    ("Django", django),
    ("Flask", python.Flask.find),
    ("FastAPI", python.FastApi.find),
    ("aiohttp", python.Aiohttp.find),
    ("Koa", ecmascript.Koa.find),
    ("Hono", ecmascript.Hono.find),
    ("Fastify", ecmascript.Fastify.find),
    ("Express", ecmascript.Express.find),
    ("NestJS", controllers.nest),
    ("Next.js", pages.next_js),
    ("SvelteKit", pages.svelte_kit),
    ("gorilla/mux", go.GorillaMux.find),
    ("chi", go.Chi.find),
    ("Gin", go.Gin.find),
    ("Echo", go.Echo.find),
    ("Fiber", go.Fiber.find),
    ("net/http", go.NetHttp.find),
    ("Spring", controllers.spring),
    ("JAX-RS", controllers.jax_rs),
    ("Ktor", blocks.ktor),
    ("ASP.NET", controllers.asp_net),
    ("ASP.NET", dotnet.MinimalApi.find),
    ("Rails", rails),
    ("Sinatra", blocks.sinatra),
    ("Laravel", laravel),
    ("Symfony", controllers.symfony),
    ("Axum", rust.Axum.find),
    ("Actix Web", rust.Actix.find),
)
FRAMEWORKS: Final = tuple(dict.fromkeys(name for name, _ in _FINDERS))


def find_routes(values: Values) -> list[tuple[str, Route]]:
    """Each route with its framework's name: production code first, and as written within a file."""
    readers: dict[tuple[str, int], str] = {}
    found = [
        (name, route)
        for name, find in _FINDERS
        for route in find(values)
        if readers.setdefault((route.file.path, route.at), name) == name
    ]
    return sorted(dict.fromkeys(found), key=lambda pair: (reading_order(pair[1].file.path), pair[1].at))
