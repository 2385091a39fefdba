"""Of the calls that a compiler binds into an installed library, how many does lodemap bind to the same declaration?

Usage: python -m benchmarks.library_calls pyright PROJECT PYRIGHT_LANGSERVER PYTHON > TRUTH
       python -m benchmarks.library_calls typescript PROJECT TSCONFIG... > TRUTH
       python -m benchmarks.library_calls score PROJECT TRUTH [EXAMPLES]

The project's dependencies must be installed inside it. A language's own standard library is not counted. Any of a
symbol's declarations is right, such as another overload of the same function.
"""

import ast
import csv
import io
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

from benchmarks.python_calls import LanguageServer, pyright_server

Call = dict[str, Any]  # its path, line, col and name, and the `places` of its declarations


def exported_calls(project: Path) -> list[dict[str, str]]:
    command = [sys.executable, "-m", "lodemap", "-C", str(project), "export", "calls", "--libraries"]
    return list(csv.DictReader(io.StringIO(subprocess.check_output(command, text=True)), delimiter="\t"))


def called_names(source: str) -> Iterator[tuple[int, int, str]]:
    """The line, column and text of the name in each call of a Python file."""
    lines = source.encode().splitlines()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and isinstance(callee := node.func, ast.Name | ast.Attribute):
            name, line = callee.id if isinstance(callee, ast.Name) else callee.attr, callee.end_lineno or 0
            yield line, len(lines[line - 1][: callee.end_col_offset].decode()) - len(name) + 1, name


def pyright_places(server: LanguageServer, file: Path, line: int, col: int) -> list[tuple[Path, int]]:
    position = {"line": line - 1, "character": col - 1}
    found = server.ask("textDocument/definition", textDocument={"uri": file.as_uri()}, position=position) or []
    return [(Path(unquote(urlparse(each["uri"]).path)), each["range"]["start"]["line"] + 1) for each in found]


def pyright(folder: str, program: str, python: str) -> None:
    project, calls = Path(folder).resolve(), []
    files = [file for file in sorted(project.rglob("*.py")) if "site-packages" not in file.parts]
    with pyright_server(project, program, python) as server:
        for file in [file for file in files if "/." not in file.relative_to(project).as_posix() and file.is_file()]:
            for line, col, name in called_names(file.read_text("utf-8")):
                found = [each for each in pyright_places(server, file, line, col) if each[0].is_relative_to(project)]
                places = [(path.relative_to(project).as_posix(), at) for path, at in found]
                if places and all("site-packages" in path for path, _ in places):
                    path = file.relative_to(project).as_posix()
                    calls.append({"path": path, "line": line, "col": col, "name": name, "places": places})
    print(json.dumps(calls))


def typescript(folder: str, *configs: str) -> None:
    script = Path(__file__).parent / "oracles" / "library_calls.cjs"
    subprocess.run(["node", "--max-old-space-size=8000", script, folder, *configs], check=True)


def score(folder: str, truth: str, examples: str = "0") -> None:
    bound: dict[tuple[str, int, int], list[list[Any]]] = {}
    for row in exported_calls(Path(folder)):
        if row["target_path"] and float(row["score"]) >= 0.5:
            place = [row["target_path"], int(row["target_line"])]
            bound.setdefault((row["path"], int(row["line"]), int(row["col"])), []).append(place)
    calls: list[Call] = json.loads(Path(truth).read_text("utf-8"))
    verdicts, faults, first = Counter[str](), Counter[tuple[str, str, str]](), {}
    for call in calls:
        targets = bound.get((call["path"], call["line"], call["col"]), [])
        verdict = "same" if any(each in call["places"] for each in targets) else "other" if targets else "unbound"
        verdicts[verdict] += 1
        if verdict != "same":
            faults[fault := (verdict, call["name"], "{}:{}".format(*call["places"][0]))] += 1
            first.setdefault(fault, f"{call['path']}:{call['line']} {targets or ''}")
    for fault, count in faults.most_common(int(examples)):
        print(count, *fault, first[fault])
    print(f"{len(calls)} calls into libraries: {verdicts['same'] / len(calls):.1%} the same, {dict(verdicts)}")


if __name__ == "__main__":
    commands: dict[str, Any] = {"pyright": pyright, "typescript": typescript, "score": score}
    commands[sys.argv[1]](*sys.argv[2:])
