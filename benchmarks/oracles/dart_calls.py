"""Asks Dart's analysis server what each call in a project binds to, and prints a table of them.

Usage: python benchmarks/oracles/dart_calls.py DART PROJECT [FOLDER_OF_PACKAGES ...] > calls.tsv

DART is the SDK's `dart` program. PROJECT must be a copy, since a `.dart_tool/package_config.json` is written into it.
That lists every package found in the project and in the other folders, so nothing is downloaded. A call that depends
on any other package is undecided, and has no row. Nor has an operator, or a call of a local variable or a parameter.

The columns are path, line, col (from 0), name, shape and targets: `path:line`, or `-` outside the project.
"""

import json
import re
import subprocess
import sys
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import count
from os.path import commonpath
from pathlib import Path
from typing import Any

import regex
import tree_sitter_dart
from tree_sitter import Language, Parser, Query, QueryCursor

_GRAMMAR = Language(tree_sitter_dart.language())
# These have a name before a parenthesis, but call nothing by that name.
_NOT_CALLS = Query(
    _GRAMMAR,
    """[(comment) (documentation_comment)] @skipped
    (object_pattern (type_identifier) @skipped) (enum_constant name: (identifier) @skipped)
    (constructor_param (identifier) @skipped)""",
)
_CALLED = regex.compile(r"(<(?:[\w\s,.?(){}$]++|(?1))*+>)?\(")
_NAME = re.compile(r"[\w$]+")
_CALLEE_KINDS = {
    "FUNCTION",
    "METHOD",
    "CONSTRUCTOR",
    "CLASS",
    "EXTENSION_TYPE",
    "FIELD",
    "GETTER",
    "TOP_LEVEL_VARIABLE",
}


class Text:
    """A file with one character for each UTF-16 unit, which is how the server counts."""

    def __init__(self, path: Path) -> None:
        self.text = re.sub("[\U00010000-\U0010ffff]", "\0\0", path.read_bytes().decode("utf-8-sig", "replace"))
        self.line_starts = [0, *[found.end() for found in re.finditer("\n", self.text)]]

    def place(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset)
        start = self.line_starts[line - 1]
        return line, offset - start - self.text.count("\0\0", start, offset)

    def skipped(self) -> set[int]:
        root = Parser(_GRAMMAR).parse(self.text.replace("\0", "?").encode("ascii", "replace")).root_node
        nodes = QueryCursor(_NOT_CALLS).captures(root).get("skipped", [])
        return {offset for node in nodes for offset in range(node.start_byte, node.end_byte)}


text_of = cache(Text)


class AnalysisServer:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin and process.stdout
        self.input, self.output, self.ids = process.stdin, process.stdout, map(str, count())

    def ask(self, method: str, **params: Any) -> Any:
        number = next(self.ids)
        print(json.dumps({"id": number, "method": method, "params": params}), file=self.input, flush=True)
        return next(answer for answer in map(json.loads, self.output) if answer.get("id") == number).get("result")


def write_package_configs(project: Path, folders: list[Path]) -> None:
    """Each package gets its own list, in which a name that several have means the nearest."""
    named = {
        pubspec.parent: found[1]
        for folder in (*folders, project)
        for pubspec in sorted(folder.rglob("pubspec.yaml"))
        if (found := re.search(r"(?m)^name:\s*['\"]?(\w+)", pubspec.read_text(errors="replace")))
    }
    for home in (folder for folder in named if folder.is_relative_to(project)):
        nearest_last = sorted(named, key=lambda folder: (len(commonpath([folder, home])), -len(folder.parts)))
        roots = {named[folder]: folder for folder in nearest_last}
        packages = [{"name": name, "rootUri": root.as_uri(), "packageUri": "lib/"} for name, root in roots.items()]
        (home / ".dart_tool").mkdir(exist_ok=True)
        (home / ".dart_tool/package_config.json").write_text(json.dumps({"configVersion": 2, "packages": packages}))
    for options in project.rglob("analysis_options.yaml"):  # it may exclude files, or name plugins to run
        options.unlink()
    # Dart 3.12 reads the constructors of 3.13 only when asked to.
    (project / "analysis_options.yaml").write_text("analyzer:\n  enable-experiment:\n    - primary-constructors\n")


def rows(server: AnalysisServer, project: Path, path: Path) -> Iterator[tuple[object, ...]]:
    file = text_of(path)
    navigation = server.ask("analysis.getNavigation", file=str(path), offset=0, length=len(file.text))
    skipped = file.skipped()
    for region in navigation["regions"] if navigation else ():
        start, end = region["offset"], region["offset"] + region["length"]
        target = navigation["targets"][region["targets"][0]]
        home, name = Path(navigation["files"][target["fileIndex"]]), file.text[start:end]
        is_declaration = home == path and target["offset"] == start
        is_call = _NAME.fullmatch(name) and _CALLED.match(file.text, end) and start not in skipped
        if is_declaration or not is_call or target["kind"] not in _CALLEE_KINDS:
            continue
        place = "-"
        if home.is_relative_to(project):
            place = f"{home.relative_to(project)}:{text_of(home).place(target['offset'])[0]}"
            if name in ("super", "this"):  # such a call goes by its class's name
                name = text_of(home).text[target["offset"] : target["offset"] + target["length"]]
        yield path.relative_to(project), *file.place(start), name, target["kind"].lower(), place


def main(dart: str, folder: str, *others: str) -> None:
    project = Path(folder).resolve()
    write_package_configs(project, [Path(other).resolve() for other in others])
    command = [dart, "--suppress-analytics", "language-server", "--protocol=analyzer"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        server = AnalysisServer(process)
        server.ask("analysis.setAnalysisRoots", included=[str(project)], excluded=[])
        print("path", "line", "col", "name", "shape", "targets", sep="\t")
        for path in sorted(project.rglob("*.dart")):
            for row in rows(server, project, path):
                print(*row, sep="\t")
        server.ask("server.shutdown")


if __name__ == "__main__":
    main(*sys.argv[1:])
