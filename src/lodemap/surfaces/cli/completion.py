"""The command `completion`."""

from __future__ import annotations

import argparse
from typing import Literal, NamedTuple

from lodemap.operations.parameters import summary
from lodemap.operations.registry import operation
from lodemap.operations.session import Session
from lodemap.surfaces.cli.arguments import add_common_options, all_commands, parser_for

# The arguments for which the shell offers its files.
_PATHS = ("path", "paths", "target", "file", "output", "folder_")


class Script(NamedTuple):
    script: str


@operation(for_agents=False, scope="folder")
def completion(session: Session, shell: Literal["bash", "zsh", "fish"]) -> Script:
    """Print a script that makes a shell complete commands, options and paths.

    For bash, put `eval "$(lodemap completion bash)"` in ~/.bashrc. For zsh, save it as `_lodemap` in a folder of
    `$fpath`. For fish, save it as ~/.config/fish/completions/lodemap.fish.

    Args:
        shell: The shell that the script is for.
    """
    import shtab

    root = argparse.ArgumentParser(prog="lodemap")
    add_common_options(root.add_argument_group())
    parsers, below = [root], {"": root.add_subparsers()}
    for command in all_commands():
        for name in (command.name, *command.aliases):
            first, _, last = name.rpartition(" ")  # as in `export calls`
            if first not in below:
                below[first] = below[""].add_parser(first, help=first).add_subparsers()
            own, about = parser_for(command), summary(command.function)
            parsers.append(below[first].add_parser(last, parents=[own], add_help=False, help=about))
    for action in (action for parser in parsers for action in parser._actions if action.dest in _PATHS):
        vars(action)["complete"] = shtab.FILE
    return Script(shtab.complete(root, shell))
