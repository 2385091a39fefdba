"""Finds HTTP routes in the facts of a project."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Final

from lodemap.files.roles import reading_order
from lodemap.orient.routes import controllers, routers
from lodemap.orient.routes.django import django
from lodemap.orient.routes.laravel import laravel
from lodemap.orient.routes.model import Route
from lodemap.orient.routes.rails import rails
from lodemap.orient.routes.values import Values

_FINDERS: Final[tuple[tuple[str, Callable[[Values], Iterator[Route]]], ...]] = (
    ("Django", django),
    ("Flask", partial(routers.router_routes, table=routers.FLASK)),
    ("FastAPI", partial(routers.router_routes, table=routers.FASTAPI)),
    ("Express", partial(routers.router_routes, table=routers.EXPRESS)),
    ("NestJS", controllers.nest),
    ("net/http", partial(routers.router_routes, table=routers.NET_HTTP)),
    ("Gin", partial(routers.router_routes, table=routers.GIN)),
    ("Spring", controllers.spring),
    ("ASP.NET", controllers.asp_net),
    ("ASP.NET", partial(routers.router_routes, table=routers.MINIMAL_API)),
    ("Rails", rails),
    ("Laravel", laravel),
    ("Axum", partial(routers.router_routes, table=routers.AXUM)),
)
FRAMEWORKS: Final = tuple(dict.fromkeys(name for name, _ in _FINDERS))


def find_routes(values: Values) -> list[tuple[str, Route]]:
    """Each route with its framework's name: production code first, and as written within a file."""
    found = [(name, route) for name, find in _FINDERS for route in find(values)]
    return sorted(dict.fromkeys(found), key=lambda pair: (reading_order(pair[1].file.path), pair[1].at))
