"""Finds where environment variables are set: env files, Dockerfiles, Compose, Kubernetes and CI pipelines."""

from __future__ import annotations

import re
from typing import Final

from lodemap.languages.configs.entries import ITEM, Entry, yaml_entries
from lodemap.languages.configs.keys import ENVIRONMENT, RAILS_CONFIG, SET_FOR, declare_key
from lodemap.syntax.builder import Builder
from lodemap.syntax.joins import provide_key, use_key

_NAME: Final = re.compile(r"[A-Za-z_]\w*")
_SECTIONS: Final = ("env", "environment", "variables")
_HAS_SECTION: Final = re.compile(rb"(?:env|environment|variables):|kind: *(?:ConfigMap|Secret)")
_BY_RAILS_ENVIRONMENT: Final = re.compile(rb"(?m)^(?:development|production|shared):")
# An example file documents an optional variable by commenting it out.
_ASSIGNMENT: Final = re.compile(rb"(?m)^[ \t]*(?:# ?(?=[A-Z][A-Z\d_]+=)|export +)?([A-Za-z_]\w*)[ \t]*=[^\r\n]*")
_INSTRUCTION: Final = re.compile(rb"(?im)^[ \t]*(?:ENV|ARG)[ \t]+((?:.*\\\r?\n)*[^\r\n]*)")
_IN_INSTRUCTION: Final = re.compile(rb"""(?:\A|(?<=\s)(?=\w+=))(\w+)(?:=(?:"[^"]*"|'[^']*'|\S*))?""")
_SUBSTITUTION: Final = re.compile(rb"\$\{([A-Z][A-Z\d_]*)(?=[}:?-])")


def scan_dotenv(builder: Builder) -> None:
    for found in _ASSIGNMENT.finditer(builder.source):
        declare_key(builder, ENVIRONMENT, found[1].decode(), found.start(1), found.end())
    use_substitutions(builder)


def scan_dockerfile(builder: Builder) -> None:
    for instruction in _INSTRUCTION.finditer(builder.source):
        start = instruction.start(1)
        for found in _IN_INSTRUCTION.finditer(instruction[1]):
            declare_key(builder, ENVIRONMENT, found[1].decode(), start + found.start(), start + found.end())
    use_substitutions(builder)


def scan_yaml(builder: Builder) -> None:
    """Most YAML neither sets a variable nor has a section for each of Rails' environments, and is not even parsed."""
    if _HAS_SECTION.search(builder.source):
        workload = ""
        for entry in yaml_entries(builder):
            if list(entry.path) == ["metadata", "name"]:
                workload = entry.value or ""
            if (variable := _variable_in(entry)) and _NAME.fullmatch(variable[0]):
                declared = declare_key(builder, ENVIRONMENT, *variable, entry.end)
                if service := entry.path[1] if entry.path[0] == "services" else workload * (entry.path[0] == "spec"):
                    provide_key(declared, SET_FOR, service)
        use_substitutions(builder)
    elif _BY_RAILS_ENVIRONMENT.search(builder.source):
        for entry in yaml_entries(builder):
            if len(entry.path) == 2 and _NAME.fullmatch(entry.path[1]):
                declare_key(builder, RAILS_CONFIG, entry.path[1], entry.at, entry.end)


def use_substitutions(builder: Builder) -> None:
    """`${NAME}` takes a value from the environment."""
    for found in _SUBSTITUTION.finditer(builder.source):
        use_key(builder.facts, ENVIRONMENT, found[1].decode(), found[1].decode(), found.start(1))


def _variable_in(entry: Entry) -> tuple[str, int] | None:
    """From `NAME: value`, `- NAME=value` or `- name: NAME` in a section of variables, or from a ConfigMap's data."""
    if entry.value is None:
        return None
    *outer, key = entry.path
    section = outer[-1] if outer else None
    if section in _SECTIONS and key == ITEM:
        return entry.value.partition("=")[0], entry.value_at
    if section in _SECTIONS or outer in (["data"], ["stringData"]):
        return (key, entry.at) if "_" in key or key.isupper() else None
    is_listed = section == ITEM and key == "name" and len(outer) > 1 and outer[-2] in _SECTIONS
    return (entry.value, entry.value_at) if is_listed else None
