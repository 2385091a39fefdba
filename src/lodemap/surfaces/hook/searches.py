"""Tells what an agent's tool call is: a broad search of the project, a use of lodemap, or neither."""

import os
import re
import shlex
from collections.abc import Iterator
from typing import Any

_SEARCH_TOOLS = frozenset({"grep", "glob", "find", "ls"})
_GREPS = frozenset({"grep", "egrep", "fgrep"})
_RECURSIVE_GREPS = frozenset({"rg", "ag", "ack", "git grep", "fd", "fdfind"})
_LISTERS = frozenset({"find", "ls", "tree", "git ls-files"})
_WRAPPERS = frozenset({"command", "env", "exec", "nice", "time", "timeout", "uvx", "do", "then", "if", "while", "!"})
_OPTIONS_WITH_VALUE = frozenset(
    {"-A", "-B", "-C", "-g", "-m", "-t", "-T", "--exclude", "--exclude-dir", "--glob", "--include", "--type"}
)
_OPERATORS = "();|&\n"
_LONGEST_COMMAND = 4000  # shlex is slow, and what follows is the text of a script or a file


def uses_lodemap(tool: str, arguments: dict[str, Any]) -> bool:
    return "lodemap" in tool or any(program == "lodemap" for program, _, _ in _commands(arguments))


def is_broad_search(tool: str, arguments: dict[str, Any], folder: str) -> bool:
    if tool.lower() in _SEARCH_TOOLS:
        return _is_broad(str(arguments.get("path") or "."), folder, folder)
    here = folder
    for program, words, is_piped in _commands(arguments):
        if program == "cd" and words:
            here = os.path.join(here, os.path.expanduser(words[-1]))
        elif not is_piped and any(_is_broad(path, here, folder) for path in _searched(program, words)):
            return True
    return False


def _searched(program: str, words: list[str]) -> list[str]:
    """The paths that a command searches or lists."""
    if program == "find":
        return words[:1] if words and not words[0].startswith("-") else ["."]
    skipped = _OPTIONS_WITH_VALUE if program not in _LISTERS else ()
    before = ["", *words]
    operands = [word for word, last in zip(words, before, strict=False) if word[:1] != "-" and last not in skipped]
    if program in _LISTERS:
        return operands or ["."]
    if program in _RECURSIVE_GREPS:
        return operands[1:] or ["."]
    if program in _GREPS:
        is_recursive = any(re.fullmatch(r"-[a-zA-Z]*[rR][a-zA-Z]*|--recursive", word) for word in words)
        return operands[1:] or ["."] * is_recursive
    return []


def _is_broad(path: str, here: str, project: str) -> bool:
    """Whether it is a folder or a pattern in or around the project."""
    full = os.path.join(os.path.normpath(os.path.join(here, os.path.expanduser(path))), "")
    project = os.path.join(os.path.normpath(project), "")
    return (full.startswith(project) or path.startswith("..")) and ("*" in path or os.path.isdir(full))


def _commands(arguments: dict[str, Any]) -> Iterator[tuple[str, list[str], bool]]:
    """Each program of a shell command line, with its words, and whether it reads from a pipe."""
    line = str(arguments.get("command", ""))[:_LONGEST_COMMAND].partition("<<")[0].replace("\\\n", " ")
    lexer = shlex.shlex(re.sub(r"\d?>>?(&\d|\s*[\w./-]+)", " ", line), posix=True, punctuation_chars=_OPERATORS)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        tokens = list(lexer)
    except ValueError:  # an unclosed quote
        return
    words: list[str] = []
    is_piped = False
    for token in [*tokens, ";"]:
        if token and not token.strip(_OPERATORS):
            if words[:1] == ["git"]:
                words[:2] = [" ".join(words[:2])]
            if words:
                yield os.path.basename(words[0]), words[1:], is_piped
            words, is_piped = [], token.strip() == "|"
        elif words or not (token in _WRAPPERS or "=" in token or token.isdecimal()):
            words.append(token)
