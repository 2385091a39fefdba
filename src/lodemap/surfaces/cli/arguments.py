"""Turns a command line into a call of one operation. Only that operation's parser is built."""

from __future__ import annotations

import argparse
from typing import Any, NoReturn

from lodemap.errors import UsageError
from lodemap.operations.parameters import Parameter, description, parameters
from lodemap.operations.registry import OPERATIONS, Operation, find

# Commands that are about the surfaces themselves, and so are neither tools nor Python methods.
_SET_UP = tuple(
    Operation(name, "connect", f"lodemap.surfaces.{module}", for_agents=False)
    for name, module in (
        ("mcp", "mcp.command"),
        ("install", "install.setup"),
        ("uninstall", "install.setup"),
        ("doctor", "install.doctor"),
    )
)
COMMANDS = OPERATIONS + _SET_UP


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}\n{self.format_usage().rstrip()}")


def split_command(words: list[str]) -> tuple[Operation | None, list[str]]:
    """The operation that a command line names, if it names one, and its other words."""
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in ("-C", "--limit", "--repo") else 1
    if at >= len(words):
        return None, words
    for length in (1, 2):
        if operation := find(" ".join(words[at : at + length]), COMMANDS):
            return operation, words[:at] + words[at + length :]
    raise UsageError(_unknown_command(words[at]))


def _unknown_command(word: str) -> str:
    from difflib import get_close_matches

    if forms := [command.name for command in COMMANDS if command.name.startswith(word + " ")]:
        return f"Say which: {', '.join(forms)}."
    near = get_close_matches(word, [name for command in COMMANDS for name in (command.name, *command.aliases)])
    return f"There is no command {word!r}. " + (f"Did you mean {' or '.join(near)}?" if near else "See lodemap --help.")


def parser_for(operation: Operation) -> argparse.ArgumentParser:
    function = operation.load()
    parser = _Parser(
        prog=f"lodemap {operation.name}",
        description=description(function).replace("%", "%%"),
        allow_abbrev=False,
        # Without a width, argparse imports shutil to measure the terminal.
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=100),
    )
    for parameter in parameters(function):
        _add(parser, parameter)
    common = parser.add_argument_group("common options")
    common.add_argument("-C", dest="directory_", metavar="DIR", help="The project's folder.")
    common.add_argument("--json", dest="json_", action="store_true", help="Print the answer as JSON.")
    common.add_argument("--no-sync", dest="no_sync_", action="store_true", help="Answer from the index as it is.")
    return parser


def flags(parameter: Parameter) -> list[str]:
    return [*(mark for mark in parameter.marks if mark.startswith("-")), "--" + parameter.label.replace("_", "-")]


def _add(parser: argparse.ArgumentParser, parameter: Parameter) -> None:
    options: dict[str, Any] = {"help": parameter.help.replace("%", "%%"), "default": parameter.default}
    if parameter.type is bool:
        options["action"] = "store_true" if parameter.default is False else argparse.BooleanOptionalAction
    else:
        options["type"] = parameter.type
        if parameter.choices:
            options["choices"] = parameter.choices
        else:
            options["metavar"] = "N" if parameter.type is int else parameter.label.upper()
        if parameter.default not in (None, "", ()):
            options["help"] += " Default: %(default)s."
    if parameter.positional:
        if parameter.is_list:
            options["nargs"] = "+" if parameter.required else "*"
        elif not parameter.required:
            options["nargs"] = "?"
        parser.add_argument(parameter.name, **options)
        return
    if parameter.is_list:
        options.update(nargs="+", action="extend", default=None)
    parser.add_argument(*flags(parameter), dest=parameter.name, required=parameter.required, **options)
