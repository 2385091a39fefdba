"""Lists what Swift's compiler says each call and each other use of a name means, from its index store.

Usage: python swift_names.py LIBRARY PROJECT MODULE=FOLDER... > names.tsv

LIBRARY is the toolchain's libIndexStore, and `swiftc` must be on PATH. Each MODULE is checked after those before it,
which it may import; nothing is linked or run. A row has the place and name of a use, `call` or `use`, and the place of
the declaration, or `-` for one outside the project. Operators, subscripts and implicit uses have no row. An initialiser
that the compiler supplies is declared where its type is. Columns count characters from 0.
"""

import ctypes
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from ctypes import byref, c_bool, c_char_p, c_size_t, c_uint, c_uint64, c_void_p
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

DEFINITION, REFERENCE, CALL, IMPLICIT = 1 << 1, 1 << 2, 1 << 5, 1 << 8  # the roles of an occurrence
RECORD = 2  # the kind of a unit's dependency that holds a file's occurrences
NAME = re.compile(r"`?(\w+)")


class Text(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("length", c_size_t))

    def __str__(self) -> str:
        return ctypes.string_at(self.data, self.length).decode()


class Occurrence(NamedTuple):
    path: str
    line: int
    column: int  # in bytes, from 1
    roles: int
    symbol: str
    name: str


class Store:
    def __init__(self, library: str, folder: str) -> None:
        self.library = ctypes.CDLL(library)
        self.handle = self.open("store", folder.encode())

    def call(self, function: str, result: Any, *arguments: Any) -> Any:
        native = getattr(self.library, f"indexstore_{function}")
        native.restype = result
        return native(*[c_void_p(each) if isinstance(each, int) else each for each in arguments])

    def open(self, kind: str, *arguments: Any) -> Any:
        return self.call(f"{kind}_create", c_void_p, *arguments, None)

    def each(self, function: str, item: Any, visit: Callable[[Any], None], *arguments: Any) -> None:
        """An item is valid only while it is visited."""

        def visit_and_go_on(_: Any, given: Any) -> bool:
            visit(given)
            return True

        visitor = ctypes.CFUNCTYPE(c_bool, c_void_p, item)(visit_and_go_on)
        self.call(f"{function}_apply_f", c_bool, *arguments, None, visitor)

    def records(self) -> dict[str, str]:
        """The path of the file that each record describes."""
        units: list[str] = []
        records: dict[str, str] = {}

        def note(dependency: int) -> None:
            if self.call("unit_dependency_get_kind", c_uint, dependency) == RECORD:
                name = self.call("unit_dependency_get_name", Text, dependency)
                records[str(name)] = str(self.call("unit_dependency_get_filepath", Text, dependency))

        self.each("store_units", Text, lambda name: units.append(str(name)), self.handle, 1)
        for unit in units:
            reader = self.open("unit_reader", self.handle, c_char_p(unit.encode()))
            self.each("unit_reader_dependencies", c_void_p, note, reader)
        return records

    def occurrences(self, record: str, path: str) -> list[Occurrence]:
        found = []

        def note(occurrence: int) -> None:
            line, column = c_uint(), c_uint()
            self.call("occurrence_get_line_col", None, occurrence, byref(line), byref(column))
            symbol = self.call("occurrence_get_symbol", c_void_p, occurrence)
            usr, name = (str(self.call(f"symbol_get_{part}", Text, symbol)) for part in ("usr", "name"))
            roles = self.call("occurrence_get_roles", c_uint64, occurrence)
            found.append(Occurrence(path, line.value, column.value, roles, usr, name))

        self.each("record_reader_occurrences", c_void_p, note, self.open("record_reader", self.handle, record.encode()))
        return found


def check(project: Path, module: str, folder: str, scratch: str) -> None:
    files = sorted(str(path) for path in (project / folder).rglob("*.swift"))
    common = ["swiftc", "-frontend", *files, "-module-name", module, "-I", scratch, "-suppress-warnings"]
    common += ["-swift-version", "5", "-parse-as-library", "-enable-testing", "-DSWIFT_PACKAGE", "-DDEBUG"]
    indexing = ["-typecheck", "-index-store-path", f"{scratch}/store"]
    outputs = [word for number in range(len(files)) for word in ("-o", f"{scratch}/{module}{number}.o")]
    subprocess.run(
        [*common, *indexing, *outputs, "-num-threads", "1"], check=False, stdout=sys.stderr
    )  # a line with an error has no rows
    interface = ["-experimental-skip-all-function-bodies", "-experimental-allow-module-with-compiler-errors"]
    subprocess.run(
        [*common, "-emit-module", *interface, "-o", f"{scratch}/{module}.swiftmodule"], check=True, stdout=sys.stderr
    )


@cache
def lines_of(path: str) -> list[bytes]:
    return Path(path).read_bytes().split(b"\n")


def rows(project: Path, occurrences: list[Occurrence]) -> Iterator[tuple[str, int, int, str, str, str]]:
    declared = defaultdict(set)
    for each in occurrences:
        if each.roles & DEFINITION:
            declared[each.symbol].add(f"{Path(each.path).relative_to(project)}:{each.line}")
    uses = [each for each in occurrences if each.roles & REFERENCE and not each.name.startswith(("getter:", "setter:"))]
    calls = {each[:3] for each in uses if each.roles & CALL}
    for each in sorted(uses):
        line = lines_of(each.path)[each.line - 1]
        written, name = NAME.match(line[each.column - 1 :].decode()), each.name.partition("(")[0]
        is_call = bool(each.roles & CALL)
        is_written = written and (name == written[1] or (name == "init" and written[1].isidentifier()))
        if written and is_written and (is_call or each[:3] not in calls) and not each.roles & IMPLICIT:
            path, column = str(Path(each.path).relative_to(project)), len(line[: each.column - 1].decode())
            targets = ";".join(sorted(declared[each.symbol])) or "-"
            yield path, each.line, column, written[1], "call" if is_call else "use", targets


def main(library: str, folder: str, *modules: str) -> None:
    project = Path(folder).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        for module in modules:
            name, _, sources = module.partition("=")
            check(project, name, sources, scratch)
        store = Store(library, f"{scratch}/store")
        records = {record: path for record, path in store.records().items() if Path(path).is_relative_to(project)}
        occurrences = [each for record, path in records.items() for each in store.occurrences(record, path)]
    print("path", "line", "col", "name", "shape", "targets", sep="\t")
    for row in dict.fromkeys(rows(project, occurrences)):
        print(*row, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
