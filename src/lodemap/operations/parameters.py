"""Reads an operation's signature and docstring, so that each surface can offer it in its own form."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Final, Literal, Union, get_args, get_origin

from lodemap.errors import UsageError

# Marks for `Annotated`. A string that starts with "-" is a mark too: one more spelling of the option.
USER_ONLY: Final = "user only"  # never offered to an agent: it loads a program, or names a place to write
WRITES: Final = "writes"  # a switch that makes a question write, which agents get as a tool of its own
STANDARD_INPUT: Final = "standard input"  # a text that the command line reads from there if it is "-"
ALONE_MEANS_HEAD: Final = "alone means HEAD"  # an option whose git commit the command line may leave out
INPUT_FILE: Final = "input file"  # a file to read, which an agent may name only inside the project

_COMMON_HELP: Final = {
    "symbol": "A name, a qualified suffix such as Class.method, a moniker, or path:line.",
    "limit": "The most results to show.",
    "path": "Only files under this folder or matching this glob.",
    "no_tests": "Leave out test code.",
}
_ACCEPTED: Final[dict[type, tuple[Any, str]]] = {
    str: (str, "text"),
    int: (int, "a whole number"),
    float: (int | float, "a number"),
    bool: (int, "True or False"),
}


class Parameter:
    __slots__ = ("choices", "default", "help", "is_list", "marks", "name", "positional", "required", "type")

    def __init__(self, name: str, annotation: Any, positional: bool, defaults: dict[str, Any], help: str) -> None:
        self.name = name
        self.positional = positional
        self.required = name not in defaults
        self.default = defaults.get(name)
        self.help = help
        self.marks: tuple[str, ...] = ()
        self.choices: tuple[str, ...] = ()
        self.is_list = False
        while (origin := get_origin(annotation)) is not None:
            arguments = get_args(annotation)
            if origin is Literal:
                self.choices, annotation = arguments, str
                continue
            if origin is Annotated:
                self.marks += arguments[1:]
            elif origin not in (Union, UnionType):
                self.is_list = True
            annotation = next(argument for argument in arguments if argument is not NoneType)
        self.type: type = annotation

    @property
    def label(self) -> str:
        """The name that users see: `from_` only steps around a Python keyword."""
        return self.name.rstrip("_")

    def checked(self, value: Any) -> Any:
        """The value as the operation takes it. One item stands for a list of one, and a path object for its text."""
        if value is self.default and not self.required:
            return value
        if not self.is_list:
            return self._checked_item(value)
        is_many = isinstance(value, Iterable) and not isinstance(value, str | bytes)
        return [self._checked_item(item) for item in (value if is_many else [value])]

    def _checked_item(self, item: Any) -> Any:
        if isinstance(item, os.PathLike):
            item = os.fspath(item)
        accepted, wording = _ACCEPTED[self.type]
        if not isinstance(item, accepted):
            raise UsageError(f"{self.label} must be {wording}, not {type(item).__name__}.")
        if not isinstance(item, str):
            if not 0 <= item <= sys.maxsize:
                raise UsageError(f"{self.label} can't be {item}.")
        elif self.choices and item not in (*self.choices, self.default):
            raise UsageError(f"{self.label} must be one of {', '.join(self.choices)}, not {item!r}.")
        elif "\0" in item or item.encode(errors="replace").decode() != item:
            raise UsageError(f"{self.label} must be UTF-8 text, without NUL characters.")
        return item


def _sections(function: Callable[..., Any]) -> tuple[str, str]:
    description, _, arguments = (function.__doc__ or "").partition("Args:\n")
    return description, arguments


def description(function: Callable[..., Any]) -> str:
    """The docstring up to `Args:`. Its first paragraph is the summary."""
    first, *rest = _sections(function)[0].strip().splitlines() or [""]
    margin = min((len(line) - len(line.lstrip()) for line in rest if line.strip()), default=0)
    return "\n".join([first, *(line[margin:] for line in rest)])


def summary(function: Callable[..., Any]) -> str:
    return " ".join(description(function).partition("\n\n")[0].split())


@cache
def parameters(function: Callable[..., Any]) -> list[Parameter]:
    """The parameters after the session. Importing `inspect` would take a tenth of a whole command's time."""
    code = function.__code__
    names = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
    positional = names[: code.co_argcount - 1]
    defaults = dict(zip(reversed(positional), reversed(function.__defaults__ or ()), strict=False))
    defaults.update(function.__kwdefaults__ or {})
    helps = {**_COMMON_HELP, **_argument_helps(_sections(function)[1], names)}
    found = []
    for name in names:
        annotation = function.__annotations__[name]
        if isinstance(annotation, str):
            annotation = eval(annotation, function.__globals__)
        found.append(Parameter(name, annotation, name in positional, defaults, helps.get(name, "")))
    return found


def _argument_helps(section: str, names: tuple[str, ...]) -> dict[str, str]:
    helps: dict[str, str] = {}
    current = ""
    for line in section.strip().splitlines():
        name, _, text = line.strip().partition(": ")
        if name in names:
            current, helps[name] = name, text
        elif current:
            helps[current] += " " + line.strip()
    return helps
