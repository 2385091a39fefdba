"""Finds programs. Unlike `shutil.which` and the system, it never looks in the current folder, which is a repository."""

import os
import sys
from collections.abc import Iterable, Iterator
from typing import Final

EXE: Final = ".exe" if os.name == "nt" else ""  # ends the name of a program that is no batch file


def programs_named(name: str, folders: Iterable[str] | None = None) -> Iterator[str]:
    """Each program of this name in the folders, by default those of PATH."""
    endings = (EXE, ".cmd", ".bat") if sys.platform == "win32" and not os.path.splitext(name)[1] else ("",)
    for folder in filter(os.path.isabs, os.get_exec_path() if folders is None else folders):
        for ending in endings:
            program = os.path.join(folder, name + ending)
            if os.path.isfile(program) and os.access(program, os.X_OK):
                yield program


def find_program(name: str, folders: Iterable[str] | None = None) -> str | None:
    return next(programs_named(name, folders), None)
