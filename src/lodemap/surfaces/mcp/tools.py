"""The tools that agents see, made from the operations' declarations."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Set
from typing import Any, Final, Literal

from lodemap.errors import UsageError
from lodemap.operations.parameters import INPUT_FILE, USER_ONLY, WRITES, Parameter, parameters, summary
from lodemap.operations.registry import Operation, all_operations

INSTRUCTIONS: Final = (
    "lodemap answers from a resolved index of this project, checked against the disk before every answer. "
    "New here: orient. Know what the code does but not its name: search or context. Have a name: explore, then follow "
    "or trace, then source. A symbol may also be a request (POST /items/7), a setting, an environment variable, "
    "a table.column, a template's path or a name in an installed library. "
    "After edits: check, then changes. Use plain reads for configs and data. Guesses are marked as such. "
    "If you move to a git worktree, pass its folder as project. "
    "In a folder of several repositories, repo narrows a question to one. "
    "If these tools fail, tell the user that discovery is degraded."
)

# When to use each default tool. One that is not described here takes the summary of its operation.
_PURPOSES: Final = {
    "explore": (
        "Use instead of grep for a name: its source, callers, callees and hierarchy. Any tool's symbol may also be "
        "a request (GET /a/7), setting, env variable, table.column, template or library's name."
    ),
    "search": "Use instead of grep when you don't know the name: ranks definitions by words and meaning.",
    "grep": "Exact text or a regex, with each hit under its enclosing definition.",
    "source": "Use instead of reading a file: a definition's or URL handler's code, an outline, a list of files.",
    "follow": (
        "Who uses a symbol, what it uses, what a change would reach. Follows aliases, types, URLs, SQL and templates, "
        "and leaves out namesakes."
    ),
    "trace": "The call paths from one symbol to another, also through requests, jobs and events.",
    "changes": "Review a diff: what it reaches, the tests to run. check: what edits broke. rename: a preview.",
    "orient": "Use first in an unfamiliar project, instead of ls and find: its map, guided tours, modules and routes.",
    "context": "Start here with a task or a whole issue: the relevant code, its tests and memories.",
    "recall": "Read the notes, decisions and cached answers of earlier conversations.",
    "memory": "Save what should outlast this conversation. A cached answer expires when the code it cites changes.",
    "index": "The index's state, and rebuilding it. Seldom needed: answers reflect the disk.",
}

# What a tool does when a call names no operation, where that is not the operation of the tool's own name.
_USUAL: Final = {"follow": "callers", "orient": "map", "memory": "remember", "index": "status"}

# The tail of a ranking seldom holds the answer, and it would take more of an agent's context than the head.
# A long memory or cached answer comes in parts, each of which fits in a tool's answer.
_AGENT_DEFAULTS: Final[dict[str, dict[str, Any]]] = {
    "search": {"limit": 10},
    "recall": {"max_chars": 12_000},
    "cache get": {"max_chars": 12_000},
}

_JSON_TYPES: Final = {str: "string", int: "integer", float: "number", bool: "boolean"}
_REPO: Final = {"type": "string"}
_PROJECT: Final = {"type": "string", "description": "Worktree path, if any."}
_SYMBOLS: Final = frozenset({"symbol", "target", "to"})

# The default list must stay under 10 KB. These arguments work without being listed, and these need no description.
_UNLISTED: Final = frozenset({"all", "deferred", "ignored", "markdown", "max_chars", "refresh", "timeout", "word"})
_FILTERS: Final = frozenset({"limit", "no_private", "no_tests", "path"})
_PLAIN: Final = _FILTERS | set(
    "answer force format id ignore_case language mode new offset question regex task text to verify".split()
)
_SHORT_HELP: Final = {
    "budget": "Most characters.",
    "depth": "Most steps.",
    "path": "Folder or glob.",
    "ref": "Branch or commit to compare with.",
    "symbol": "Name, Class.method, path:line.",
    "tests": "Only the paths of test files.",
}


class Tool:
    """One or several operations under one name. With several, the argument `operation` picks one."""

    def __init__(
        self, name: str, purpose: str, operations: list[Operation], brief: bool, switch: Parameter | None = None
    ) -> None:
        """`switch` is an argument marked `WRITES`, which this tool always turns on."""
        self.name = name
        self.operations = {_tool_name(operation): operation for operation in operations}
        self.read_only = not switch and not any(operation.writes for operation in operations)
        self._fixed = {switch.name: True} if switch else {}
        if len(operations) == 1:
            self.description = purpose
            self.schema = _schema(operations[0], brief)
        else:
            self.description = f"{purpose} {' '.join(_signature(each, _FILTERS | _UNLISTED) for each in operations)}"
            self.schema = _joined_schema(self.operations)
        self.schema["properties"]["project"] = _PROJECT

    def call(self, given: Mapping[str, Any], root: str) -> tuple[Operation, dict[str, Any], str | None]:
        """The operation that a client's arguments ask for, its checked arguments, and the repository."""
        values = dict(given)
        _check({"properties": {"repo": _REPO, "operation": {"enum": list(self.operations)}}}, values, self.name)
        repo = values.pop("repo", None) or None
        operation = self.operations[values.pop("operation", next(iter(self.operations)))]
        offered = {parameter.label: parameter for parameter in _offered(operation)}
        # Models fill in a shared schema's unused arguments with blanks.
        values = {name: value for name, value in values.items() if name in offered or (value and name != "limit")}
        _check({**_schema(operation), "additionalProperties": False}, values, _signature(operation))
        arguments = {offered[name].name: _argument(offered[name], value, root) for name, value in values.items()}
        return operation, _AGENT_DEFAULTS.get(operation.name, {}) | arguments | self._fixed, repo


def take_folders(given: Mapping[str, Any], tool: Tool) -> tuple[str | None, str | None, dict[str, Any]]:
    """The arguments that choose the project, and the others. `agent_folder` is not listed: a hook adds it."""
    values = {name: value for name, value in given.items() if value is not None}
    _check({"properties": {"project": _PROJECT, "agent_folder": _PROJECT}}, values, tool.name)
    return values.pop("project", None), values.pop("agent_folder", None), values


def tool_table(which: Literal["default", "all"] = "default", in_workspace: bool = False) -> list[Tool]:
    allowed = [operation for operation in all_operations() if operation.for_agents]
    if which == "all":
        tools = [Tool(_tool_name(each), summary(each.function), [each], brief=False) for each in allowed]
    else:
        allowed = [operation for operation in allowed if operation.tool]
        tools = list(_default_tools(allowed))
    tools += [
        Tool(f"{_tool_name(operation)}_{switch.name}", switch.help, [operation], which == "default", switch)
        for operation in allowed
        for switch in parameters(operation.function)
        if WRITES in switch.marks
    ]
    if in_workspace:
        for tool in tools:
            tool.schema["properties"]["repo"] = _REPO
    return tools


def _default_tools(operations: list[Operation]) -> Iterator[Tool]:
    for name in dict.fromkeys([*_PURPOSES, *(each.tool for each in operations if each.tool)]):
        members = [each for each in operations if each.tool == name]
        members.sort(key=lambda each: (each.name != _USUAL.get(name, name), each.name))
        yield Tool(name, _PURPOSES.get(name) or summary(members[0].function), members, brief=True)


def _tool_name(operation: Operation) -> str:
    return operation.name.replace(" ", "_").replace("-", "_")


def _offered(operation: Operation) -> list[Parameter]:
    return [each for each in parameters(operation.function) if not {USER_ONLY, WRITES} & {*each.marks}]


def _signature(operation: Operation, without: Set[str] = frozenset()) -> str:
    names = (each.label + ("" if each.required else "?") for each in _offered(operation) if each.name not in without)
    return f"{_tool_name(operation)}({', '.join(names)})"


def _property(parameter: Parameter, brief: bool) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": _JSON_TYPES[parameter.type]}
    if parameter.choices:
        schema["enum"] = list(parameter.choices)
    if parameter.is_list:
        schema = {"type": "array", "items": schema}
    if not brief:
        schema["description"] = parameter.help
    elif parameter.name in _SHORT_HELP:
        schema["description"] = _SHORT_HELP[parameter.name]
    elif parameter.name not in _PLAIN:
        schema["description"] = parameter.help.partition(". ")[0]
    return schema


def _schema(operation: Operation, brief: bool = False) -> dict[str, Any]:
    offered = [parameter for parameter in _offered(operation) if not (brief and parameter.name in _UNLISTED)]
    schema = {"type": "object", "properties": {parameter.label: _property(parameter, brief) for parameter in offered}}
    required = [parameter.label for parameter in offered if parameter.required]
    return {**schema, "required": required} if required else schema


def _joined_schema(operations: dict[str, Operation]) -> dict[str, Any]:
    properties: dict[str, Any] = {"operation": {"type": "string", "enum": list(operations)}}
    for operation in operations.values():
        for name, schema in _schema(operation, brief=True)["properties"].items():
            known = properties.setdefault(name, schema)
            # Keep only what holds for every operation that takes it.
            properties[name] = {key: value for key, value in known.items() if schema.get(key) == value}
    return {"type": "object", "properties": properties, "required": ["operation"]}


def _check(schema: dict[str, Any], values: dict[str, Any], usage: str) -> None:
    from jsonschema import Draft202012Validator

    if error := next(Draft202012Validator(schema).iter_errors(values), None):
        place = f"{error.path[0]}: " if error.path else ""
        raise UsageError(f"{place}{error.message}. Call {usage} again with that mended.")


def _argument(parameter: Parameter, value: Any, root: str) -> Any:
    if isinstance(value, list):
        return [_argument(parameter, item, root) for item in value]
    if parameter.name in _SYMBOLS:
        return value.removeprefix(".../")  # as answers abbreviate a path; its end is enough to find it
    if INPUT_FILE not in parameter.marks:
        return int(value) if parameter.type is int else value  # JSON Schema takes 2.0 for an integer
    file = os.path.realpath(os.path.join(root, parameter.checked(value)))
    if not file.startswith(os.path.join(root, "")):
        raise UsageError(f"{value} is outside the project. Ask the user to run this command themselves.")
    if os.path.exists(file) and not (os.path.isfile(file) or os.path.isdir(file)):  # a FIFO would hold up the server
        raise UsageError(f"{value} is not a regular file.")
    return file
