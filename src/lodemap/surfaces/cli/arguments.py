"""Turns a command line into a call of one operation. Only that operation's parser is built."""

from __future__ import annotations

import argparse
from typing import Any, NoReturn

from lodemap.errors import UsageError
from lodemap.operations.locations import LOCATIONS
from lodemap.operations.parameters import ALONE_MEANS_HEAD, Parameter, description, parameters
from lodemap.operations.registry import Operation, all_operations, find, load
from lodemap.surfaces.cli import command_position

# Commands that are about the surfaces themselves, and so are neither tools nor Python methods.
_SET_UP = {
    "mcp": "lodemap.surfaces.mcp.command",
    "install": "lodemap.surfaces.install.setup",
    "uninstall": "lodemap.surfaces.install.setup",
    "doctor": "lodemap.surfaces.install.doctor",
    "completion": "lodemap.surfaces.cli.completion",
}

# The flag, where it is stored, its value's name, and its help.
COMMON_OPTIONS = (
    ("-C", "folder_", "DIR", "The project. Default: the enclosing repository, else the current folder."),
    ("--repo", "repo_", "NAME", "In a folder of several repositories, ask only this one."),
    ("--json", "json_", "", "Print the answer as JSON."),
    ("--no-sync", "no_sync_", "", "Answer from the index as it is, without looking for changes."),
)

# lodemap speaks only English, and looking for translations of argparse's words would import `locale`.
vars(argparse)["_"] = lambda message: message


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message, *self.format_usage().splitlines())


def all_commands() -> list[Operation]:
    return [*all_operations(), *(load(module, name) for name, module in _SET_UP.items())]


def group_of(command: Operation) -> str:
    """The heading under which the help lists it: its package in `operations`."""
    return "connect" if command.name in _SET_UP else command.module.split(".")[2]


def split_command(words: list[str]) -> tuple[Operation | None, list[str]]:
    """The operation that a command line names, if it names one, and its other words."""
    at = command_position(words)
    if at >= len(words):
        return None, words
    if module := _SET_UP.get(words[at]):
        return load(module, words[at]), words[:at] + words[at + 1 :]
    for length in (1, 2):
        if operation := find(" ".join(words[at : at + length])):
            return operation, words[:at] + words[at + length :]
    raise UsageError(_unknown_command(words[at]))


def _unknown_command(word: str) -> str:
    from difflib import get_close_matches

    if forms := [name for name in LOCATIONS if name.startswith(word + " ")]:
        return f"Say which: {', '.join(forms)}."
    near = get_close_matches(word, [*LOCATIONS, *_SET_UP])
    return f"There is no command {word!r}. " + (f"Did you mean {' or '.join(near)}?" if near else "See lodemap --help.")


def parser_for(operation: Operation) -> argparse.ArgumentParser:
    function = operation.function
    parser = _Parser(
        prog=f"lodemap {operation.name}",
        description=description(function),
        allow_abbrev=False,
        add_help=False,
        # Without a width, argparse imports shutil to measure the terminal.
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=100),
    )
    # Adding to the parser itself would make a formatter, for which Python 3.14 imports dataclasses and inspect.
    positional, options = parser.add_argument_group("positional arguments"), parser.add_argument_group("options")
    options.add_argument("-h", "--help", action="help", help="Show this help.")
    declared = parameters(function)
    for parameter in declared:
        _add(positional if parameter.positional else options, parameter)
    if all(parameter.name != "limit" for parameter in declared):
        options.add_argument("--limit", dest="limit_", type=int, help=argparse.SUPPRESS)  # any command accepts it
    if any(parameter.name == "path" and parameter.positional for parameter in declared):
        options.add_argument("--path", dest="path_", help=argparse.SUPPRESS)  # as every other list spells it
    add_common_options(parser.add_argument_group("common options"))
    return parser


def add_common_options(group: argparse._ArgumentGroup) -> None:
    for flag, name, value, text in COMMON_OPTIONS:
        if value:
            group.add_argument(flag, dest=name, metavar=value, help=text)
        else:
            group.add_argument(flag, dest=name, action="store_true", help=text)


def parse(operation: Operation, words: list[str]) -> tuple[dict[str, Any], argparse.Namespace]:
    """The operation's own arguments, and the common options."""
    parser = parser_for(operation)
    parsed, rest = parser.parse_known_args(words)
    if rest and "--" in words and any(word.startswith("-") for word in words[words.index("--") + 1 :]):
        parser.error(f"unrecognized arguments: {' '.join(rest)}. Put options first, then `--`, then the rest.")
    if rest:
        # Slower, and mishandles `--`, but takes options between the positional arguments.
        parsed = parser.parse_intermixed_args(words)
    if path := vars(parsed).pop("path_", None):
        if parsed.path:
            parser.error("give the path once")
        parsed.path = path
    common = {"limit_", *(name for _, name, _, _ in COMMON_OPTIONS)}
    return {name: value for name, value in vars(parsed).items() if name not in common and value is not None}, parsed


def flags(parameter: Parameter) -> list[str]:
    return [*(mark for mark in parameter.marks if mark.startswith("-")), "--" + parameter.label.replace("_", "-")]


def explained(parameter: Parameter) -> str:
    shows_default = parameter.default and parameter.type is not bool
    return f"{parameter.help} Default: {parameter.default}." if shows_default else parameter.help


def _add(group: argparse._ArgumentGroup, parameter: Parameter) -> None:
    options: dict[str, Any] = {"help": explained(parameter).replace("%", "%%"), "default": parameter.default}
    if parameter.type is bool:
        options["action"] = "store_true" if parameter.default is False else argparse.BooleanOptionalAction
    else:
        options["type"] = parameter.type
        if parameter.choices:
            options["choices"] = parameter.choices
        else:
            options["metavar"] = "N" if parameter.type is int else parameter.label.upper()
    if parameter.positional:
        if parameter.is_list:
            options["nargs"] = "+" if parameter.required else "*"
        elif not parameter.required:
            options["nargs"] = "?"
        group.add_argument(parameter.name, **options)
        return
    if ALONE_MEANS_HEAD in parameter.marks:
        options.update(nargs="?", const="HEAD", metavar="REF")
    if parameter.is_list:
        options.update(nargs="+", action="extend", default=None)
    group.add_argument(*flags(parameter), dest=parameter.name, required=parameter.required, **options)
