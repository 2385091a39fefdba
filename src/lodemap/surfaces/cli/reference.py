"""The text of docs/commands.md from the operations' declarations."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import groupby
from typing import Final

from lodemap.operations.parameters import (
    ALONE_MEANS_HEAD,
    USER_ONLY,
    WRITES,
    Parameter,
    description,
    parameters,
)
from lodemap.operations.registry import Operation, find
from lodemap.surfaces.cli.arguments import COMMON_OPTIONS, all_commands, explained, flags, group_of
from lodemap.surfaces.cli.overview import HOOK_SUMMARY, USAGE

_ARGUMENTS: Final = "\n| Argument | Meaning |\n| --- | --- |"
_SHARED_BY: Final = 5  # an argument that this many commands describe alike is described once, at the top
_CONVENTIONS: Final = """
- Answers go to standard output. Progress and notices go to standard error.
- Arguments, file names and output are UTF-8, whatever the locale.
- The exit code is 0 for any answer, an empty one too; 1 when the question can't be answered; 2 for wrong usage;
  130 after Ctrl-C. `LODEMAP_DEBUG=1` adds a traceback to an error.
- With `--json`, a list answer is `{"results": [...], "total": N, "notes": [...]}`, where `total` counts the results
  before the limit. Paths are relative to the project, with `/`. Lines and columns count from 1, columns in characters.
- Put `--` before an argument that starts with `-`, and options before the `--`.
- [Workspaces](workspaces.md) describes answers in a folder of several repositories.
"""


def reference(notice: str) -> Iterator[str]:
    yield f"# Commands\n\n<!-- {notice} -->\n\n    {USAGE}\n"
    yield "| Common option | Meaning |\n| --- | --- |"
    for flag, _, value, text in COMMON_OPTIONS:
        yield _row(f"`{f'{flag} {value}'.strip()}`", text)
    counts = Counter(row for command in all_commands() for row in _argument_rows(command))
    shared = sorted(row for row, count in counts.items() if count >= _SHARED_BY)
    yield "\nMany commands take these, with this meaning unless their own table gives another:"
    yield from (_ARGUMENTS, *shared, _CONVENTIONS)
    groups = {group: list(commands) for group, commands in groupby(all_commands(), group_of)}
    yield "| To | Commands |\n| --- | --- |"
    for group, commands in groups.items():
        yield _row(group, ", ".join(f"[`{each.name}`](#{each.name.replace(' ', '-')})" for each in commands))
    for group, commands in groups.items():
        yield f"\n## Commands to {group}"
        for command in commands:
            yield from _section(command, shared)
    yield f"\n### hook\n\n    lodemap hook\n\n{HOOK_SUMMARY}"


def _section(command: Operation, shared: Collection[str]) -> Iterator[str]:
    function = command.function
    declared = parameters(function)
    words = [_spelling(each) if each.required else f"[{_spelling(each)}]" for each in declared]
    yield f"\n### {command.name}\n\n    {' '.join(['lodemap', command.name, *words])}\n\n{description(function)}"
    if own := [row for row in _argument_rows(command) if row not in shared]:
        yield from (_ARGUMENTS, *own)
    elsewhere = [f"Alias: `{alias}`." for alias in command.aliases]
    if find(command.name):
        elsewhere.append(f"Python: `{command.method}`.")
    if command.for_agents:
        elsewhere.append(f"MCP: the `{command.tool}` tool." if command.tool else "MCP: with `--tools all`.")
    if elsewhere:
        yield "\n" + " ".join(elsewhere)


def _argument_rows(command: Operation) -> Iterator[str]:
    for parameter in parameters(command.function):
        restriction = " Not through MCP." if command.for_agents and USER_ONLY in parameter.marks else ""
        if command.for_agents and WRITES in parameter.marks:
            restriction = f" MCP: the `{command.method}_{parameter.name}` tool."
        yield _row(f"`{_spelling(parameter)}`", explained(parameter) + restriction)


def _spelling(parameter: Parameter) -> str:
    value = "|".join(parameter.choices) or ("N" if parameter.type is int else parameter.label.upper())
    value = "[REF]" if ALONE_MEANS_HEAD in parameter.marks else value
    value += "..." if parameter.is_list else ""
    if parameter.positional:
        return value
    names = flags(parameter)
    if parameter.type is not bool:
        return f"{'|'.join(names)} {value}"
    return "|".join(names if parameter.default is False else [*names, f"--no-{names[-1][2:]}"])


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
