"""Prints each call that libclang binds: path, line, column, name and right targets.

Usage: python3 cpp_calls.py PROJECT FILE... -- COMPILER_OPTION...

The files are compiled as one unit, which is much quicker than one by one. A call that a macro writes is left out.
"""

import os
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

from clang.cindex import CursorKind, Index

FUNCTIONS = (CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD, CursorKind.FUNCTION_TEMPLATE)
NAMES = (CursorKind.DECL_REF_EXPR, CursorKind.MEMBER_REF_EXPR)


@cache
def lines_of(path):
    return Path(path).read_bytes().split(b"\n")


def place_of(cursor):
    """None outside the project, and where the source does not spell the name."""
    at = cursor.location
    if at.file is None or os.path.isabs(at.file.name):
        return None
    is_written = lines_of(at.file.name)[at.line - 1].startswith(cursor.spelling.encode(), at.column - 1)
    return (os.path.normpath(at.file.name), at.line) if is_written else None


def own_cursors(cursor):
    for child in cursor.get_children():
        if child.location.file and not os.path.isabs(child.location.file.name):
            yield from child.walk_preorder()


def main(project, *rest):
    os.chdir(project)
    files, options = rest[: rest.index("--")], rest[rest.index("--") + 1 :]
    text = "".join(f'#include "{path}"\n' for path in files)
    unit = Index.create().parse("unit.cpp", [*options, "-ferror-limit=0"], [("unit.cpp", text)])
    declarations, calls = defaultdict(set), []
    for cursor in own_cursors(unit.cursor):
        try:
            kind = cursor.kind
        except ValueError:  # one that the bindings don't know
            continue
        if kind in FUNCTIONS and (place := place_of(cursor)):
            declarations[cursor.get_usr()].add(place)
        elif kind in NAMES and cursor.referenced and cursor.referenced.kind in FUNCTIONS and place_of(cursor):
            calls.append(cursor)
    with_place = {place: places for places in declarations.values() for place in places}
    for call in calls:
        path, line = place_of(call)
        column = call.location.column - 1
        if lines_of(path)[line - 1][column + len(call.spelling) :].lstrip()[:1] in (b"(", b"<"):
            declared = call.referenced.location
            is_own = declared.file and not os.path.isabs(declared.file.name)
            places = with_place.get(place_of(call.referenced), ())  # a template's instance has its template's place
            targets = ";".join(f"{path}:{line}" for path, line in sorted(places)) if is_own else "-"
            print(path, line, column, call.spelling, targets, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
