"""Compares `routes` with the table that an application makes of itself.

    python -m benchmarks.routes PROJECT FOLDER django SETTINGS_MODULE --runner PYTHON
    python -m benchmarks.routes PROJECT FOLDER fastapi MODULE:APP --runner PYTHON
    python -m benchmarks.routes PROJECT FOLDER flask MODULE:APP --runner PYTHON
    python -m benchmarks.routes PROJECT FOLDER rails config/routes.rb --runner RUBY
    python -m benchmarks.routes PROJECT FOLDER nest LOG

The application's code is run from FOLDER, by an interpreter that has its dependencies: name only code that you trust.
LOG holds what NestJS prints as it starts. A route is its method and its URL, whatever its parameters are called.
Routes that a library declares, such as those of Django's admin, count on neither side.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

import lodemap

Route = tuple[str, str]

_PYTHON_LISTER = Path(__file__).with_name("route_tables.py")
_RUBY_LISTER = Path(__file__).with_name("route_table.rb")
_ANY_FORMAT = re.compile(r"\(\.:format\)$|\.:format$")  # Rails adds this to each route
_PARAMETER = re.compile(r"\(\?P<\w+>(?:[^()]|\([^()]*\))*\)|<[^>]*>|\{[^}]*\}|(?<=/):\w+")
_MAPPED = re.compile(r"Mapped \{(?P<url>\S+), (?P<method>\w+)\}(?: \(version: (?P<version>\w+)\))?")


def normal(method: str, url: str) -> Route:
    return method, "/" + _PARAMETER.sub("{}", _ANY_FORMAT.sub("", url)).lstrip("/")


def from_nest_log(log: Path, prefix: str) -> set[Route]:
    """The log gives a route's version apart from its URL."""
    found = set()
    for route in _MAPPED.finditer(log.read_text()):
        url = route["url"].replace(prefix, f"{prefix}/v{route['version']}", 1) if route["version"] else route["url"]
        found.add(normal(route["method"], url))
    return found


def from_application(runner: str, folder: Path, framework: str, entry: str) -> set[Route]:
    lister = _RUBY_LISTER if framework == "rails" else _PYTHON_LISTER
    done = subprocess.run([runner, lister, framework, entry], cwd=folder, stdout=subprocess.PIPE, text=True, check=True)
    return {normal(*line.split("\t")[1:]) for line in done.stdout.splitlines() if line.startswith("ROUTE\t")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("folder")
    parser.add_argument("framework", choices=["django", "fastapi", "flask", "nest", "rails"])
    parser.add_argument("entry")
    parser.add_argument("--runner", default=sys.executable)
    parser.add_argument("--prefix", default="/api", help="NestJS's global prefix")
    given = parser.parse_args()
    if given.framework == "nest":
        truth = from_nest_log(Path(given.entry), given.prefix)
    else:
        truth = from_application(given.runner, given.project / given.folder, given.framework, given.entry)
    rows = lodemap.open(given.project).routes(limit=100_000, no_tests=True).results
    own = (row for row in rows if row.framework.lower().startswith(given.framework))
    listed = {normal(row.method, row.url) for row in own if not row.url.endswith("…")}
    for label, routes in (("missed", truth - listed), ("wrong", listed - truth)):
        for method, url in sorted(routes):
            print(label, method, url)
    print(f"{len(truth & listed)} of the application's {len(truth)} routes are listed, among {len(listed)} in all")


if __name__ == "__main__":
    main()
