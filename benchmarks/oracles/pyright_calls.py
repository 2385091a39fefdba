"""Prints what Pyright binds a sample of a project's calls to: path, line, column, name and right targets.

Usage: python -m benchmarks.oracles.pyright_calls PROJECT PYRIGHT_LANGSERVER

Only a call of a function or a class has a row. Columns count from 0, and a target is `path:line`, or `-` outside the
project.
"""

import ast
import linecache
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlparse

from benchmarks.python_calls import pyright_server

SAMPLE = 3000
DEFINITION = re.compile(r"\s*(async def|def|class) ")


def called_names(project: Path) -> Iterator[tuple[Path, int, int, str]]:
    for file in sorted(project.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Call) and isinstance(callee := node.func, ast.Name | ast.Attribute):
                name = callee.id if isinstance(callee, ast.Name) else callee.attr
                yield file, callee.end_lineno or 0, (callee.end_col_offset or 0) - len(name), name


def main(folder: str, pyright: str) -> None:
    project = Path(folder).resolve()
    calls = list(called_names(project))
    with pyright_server(project, pyright, sys.executable) as server:
        for file, line, column, name in sorted(random.Random(0).sample(calls, min(SAMPLE, len(calls)))):
            at = {"textDocument": {"uri": file.as_uri()}, "position": {"line": line - 1, "character": column}}
            found = server.ask("textDocument/definition", **at) or []
            places = [(unquote(urlparse(each["uri"]).path), each["range"]["start"]["line"] + 1) for each in found]
            if places and all(DEFINITION.match(linecache.getline(*place)) for place in places):
                ours = [f"{Path(path).relative_to(project)}:{n}" for path, n in places if project in Path(path).parents]
                print(file.relative_to(project), line, column, name, ";".join(ours) or "-", sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
