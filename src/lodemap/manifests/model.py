"""What a manifest says, in terms that all ecosystems share, and lenient ways to pick it out of parsed data."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Final

from lodemap.files.tree import folder_of, name_of

# The first word of a task's name tells what it is for.
_PURPOSES: Final = {
    word: purpose
    for purpose, words in {
        "setup": "setup bootstrap deps",
        "build": "build compile",
        "test": "test tests spec e2e unittest runtests",
        "lint": "lint check typecheck format fmt analyze analyse vet clippy cs mypy ruff flake8 black rubocop eslint",
        "run": "start dev serve server run",
        "deploy": "deploy release publish",
    }.items()
    for word in words.split()
}
PURPOSES: Final = tuple(dict.fromkeys(_PURPOSES.values()))
_PLAIN_TASK: Final = re.compile(r"\w[\w:./-]*")  # nothing that a shell would interpret when the command is pasted


@dataclass
class Manifest:
    path: str
    manager: str = ""  # empty for a file that only lists tasks
    name: str = ""
    group: str = ""  # what comes before the name where others depend on it, as in `group:name`
    is_private: bool = False  # it is never published
    is_started: bool = False  # it has a command that starts it, and nothing to import
    description: str = ""
    dependencies: list[str] = field(default_factory=list)
    dev_dependencies: list[str] = field(default_factory=list)
    members: list[str] = field(default_factory=list)  # of a workspace, as written
    programs: dict[str, str] = field(default_factory=dict)  # command name: a path, or the target as written
    library: str = ""  # the source file that importers get
    commands: list[tuple[str, str]] = field(default_factory=list)  # (purpose, command line), the likeliest first
    tools: list[str] = field(default_factory=list)  # linters and formatters that are configured in this file

    @property
    def folder(self) -> str:
        return folder_of(self.path)

    @property
    def is_always_importable(self) -> bool:
        """Whatever a Python distribution or a Go module holds can be imported, whether or not it has programs too."""
        return bool(self.name) and name_of(self.path) in ("pyproject.toml", "setup.py", "setup.cfg", "go.mod")

    @property
    def is_shipped_at_a_workspace_root(self) -> bool:
        """The root of a JavaScript workspace is not, so all that it needs is tools."""
        return name_of(self.path) != "package.json"

    def add_tasks(self, runner: str, names: Iterable[str]) -> None:
        """Adds the tasks whose names tell their purpose: `test` before `test:unit`."""
        split = {name: re.split(r"[:_./-]", name.lower()) for name in names if _PLAIN_TASK.fullmatch(name)}
        for name, words in sorted(split.items(), key=lambda item: len(item[1])):
            if purpose := purpose_of(words[0]):
                self.commands.append((purpose, runner + name))

    def add_commands(self, **lines: str) -> None:
        self.commands += [(purpose, line) for purpose, line in lines.items() if line]


def purpose_of(word: str) -> str | None:
    return _PURPOSES.get(word)


def pick(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def table(data: Any, *keys: str) -> dict[str, Any]:
    found = pick(data, *keys)
    return {key: value for key, value in found.items() if isinstance(key, str)} if isinstance(found, dict) else {}


def items(data: Any, *keys: str) -> list[Any]:
    found = pick(data, *keys)
    return found if isinstance(found, list) else []


def strings(data: Any, *keys: str) -> list[str]:
    return [item for item in items(data, *keys) if isinstance(item, str)]


def string(data: Any, *keys: str) -> str:
    found = pick(data, *keys)
    return found if isinstance(found, str) else ""


def first_match(pattern: str, text: str) -> str:
    """For manifests that are programs: the last group of the first match, where it is written out plainly."""
    found = re.search(pattern, text, re.MULTILINE)
    return found[found.lastindex or 0] if found else ""
