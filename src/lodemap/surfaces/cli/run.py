"""Runs one command."""

from __future__ import annotations

import os
import sys
from typing import NoReturn

from lodemap.errors import LodemapError, UsageError
from lodemap.operations.results import plain
from lodemap.operations.session import Listener, Session
from lodemap.surfaces.cli.arguments import parser_for, split_command
from lodemap.surfaces.text import render


class _Stderr(Listener):
    def notice(self, text: str) -> None:
        print(text, file=sys.stderr)


def run_and_exit(words: list[str]) -> NoReturn:
    try:
        operation, rest = split_command(words)
        if operation is None:
            raise UsageError("Name a command.")
        arguments = {k: v for k, v in vars(parser_for(operation).parse_args(rest)).items() if v is not None}
        session = Session(os.path.realpath(arguments.pop("directory_", ".")))
        as_json = arguments.pop("json_")
        session.begin(_Stderr(), arguments.pop("no_sync_"))
        answer = operation.load()(session, **arguments)
        if as_json:
            import json

            print(json.dumps(plain(answer), ensure_ascii=False))
        else:
            sys.stdout.writelines(line + "\n" for line in render(operation, answer))
        session.close()
    except LodemapError as error:
        print(f"lodemap: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    sys.exit(1 if getattr(answer, "failed", False) else 0)
