"""Prints the routes of the application in the current folder, as its framework has them. `routes.py` runs this."""

import os
import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Any


def is_own(module: Any) -> bool:
    return str(getattr(module, "__file__", "")).startswith(os.getcwd())


def django_routes(settings: str) -> Iterator[tuple[str, str]]:
    os.environ["DJANGO_SETTINGS_MODULE"] = settings
    import_module("django").setup()
    return django_patterns(import_module("django.urls").get_resolver().url_patterns, "")


def django_patterns(patterns: Iterable[Any], prefix: str) -> Iterator[tuple[str, str]]:
    for pattern in patterns:
        url = prefix + str(pattern.pattern).removeprefix("^").removesuffix("$")
        if hasattr(pattern, "url_patterns"):
            is_of_library = hasattr(pattern.urlconf_name, "__file__") and not is_own(pattern.urlconf_name)
            if not is_of_library and pattern.app_name != "admin":
                yield from django_patterns(pattern.url_patterns, url)
        # REST framework adds an index of the API, and a copy of each route that ends in `.json`.
        elif "format>" not in url and pattern.name != "api-root":
            view = pattern.callback
            methods = [each for each in getattr(view, "actions", ()) if each in view.cls.http_method_names]
            yield from ((method.upper(), url) for method in methods or ["any"][: not hasattr(view, "actions")])


def fastapi_routes(entry: str) -> Iterator[tuple[str, str]]:
    module, _, name = entry.partition(":")
    app = getattr(import_module(module), name)
    # Newer versions keep included routers as a tree.
    flatten = getattr(import_module("fastapi.routing"), "iter_route_contexts", list)
    for route in flatten(app.routes):
        if is_own(sys.modules.get(getattr(getattr(route, "endpoint", None), "__module__", ""))):
            yield from ((method, route.path) for method in getattr(route, "methods", None) or ["WEBSOCKET"])


def flask_routes(entry: str) -> Iterator[tuple[str, str]]:
    module, _, name = entry.partition(":")
    app = getattr(import_module(module), name)
    for rule in app.url_map.iter_rules():
        if is_own(sys.modules.get(app.view_functions[rule.endpoint].__module__)):
            # Flask adds these two methods by itself.
            yield from ((method, rule.rule) for method in rule.methods - {"HEAD", "OPTIONS"})


if __name__ == "__main__":
    sys.path[0] = os.getcwd()
    listers = {"django": django_routes, "fastapi": fastapi_routes, "flask": flask_routes}
    for method, url in listers[sys.argv[1]](sys.argv[2]):
        print("ROUTE", method, url, sep="\t")
