"""Where interfaces are implicit, as in Go, a type must satisfy one only if the project uses it as that."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from lodemap.checking.comparison import Comparison
from lodemap.resolve.sites import call_sites, read_sites
from lodemap.resolve.values import Instance, Tuple, Value
from lodemap.syntax.expressions import ARGUMENT, INSTANCE, MEMBER, NAME, SPREAD
from lodemap.syntax.facts import FUNCTION_KINDS, Definition, FileFacts
from lodemap.syntax.fields import ARGUMENTS, AT, IDENTIFIER, OP, RECEIVER

_RETURN: Final = re.compile(rb"\breturn ")
_ASSIGNMENT: Final = re.compile(rb"\w+(?::| =) +")
_OPERAND: Final = re.compile(rb"[&(*]*(?:\w+\.)?(\w+)(\)?[({]|[,\r\n]| })")  # its name, and what follows


class Conversions:
    def __init__(self, change: Comparison) -> None:
        self._snapshot = change.snapshot
        self._resolver = change.after.resolver
        self._by_file: dict[str, set[tuple[Definition, Definition]]] = {}

    def is_used_as(self, type: Definition, interface: Definition) -> bool:
        """As the interface or one that embeds it, in a file that names the type or a function that makes one."""
        resolver, made = self._resolver, Instance(type)
        makers = [
            d for d in type.file.definitions if d.kind == "function" and _first(resolver.calls.returned(d)) == made
        ]
        family = resolver.rules[type.file.language].family
        files = [type.file, *(file for d in (type, *makers) for file in resolver.files_with(d.name, family))]
        wanted = (expected for file in files for given, expected in self._in(file) if given is type)
        return any(resolver.classes.view(Instance(each), interface) for each in wanted)

    def _in(self, file: FileFacts) -> set[tuple[Definition, Definition]]:
        if file.path not in self._by_file:
            self._by_file[file.path] = {
                (given.definition, expected.definition)
                for given, expected in self._given_and_expected(file)
                if isinstance(given, Instance) and isinstance(expected, Instance)
            }
        return self._by_file[file.path]

    def _given_and_expected(self, file: FileFacts) -> Iterator[tuple[Value, Value]]:
        """The facts have arguments and declared variables. What is returned or assigned is found in the text."""
        resolver, source = self._resolver, self._snapshot.source(file.path) or b""
        sites = call_sites(file)
        for _, _, call in sites:
            for place, argument in enumerate(call[ARGUMENTS]):
                if argument[OP] != SPREAD and isinstance(given := resolver.evaluate(argument, file), Instance):
                    yield given, resolver.calls.expected((ARGUMENT, call, place), file)
        named = [site[1] for site in sites] + list(file.uses)
        receivers = {id(each[RECEIVER]) for each in named if each[OP] == MEMBER}
        whole_calls = {name[AT]: call for _, name, call in sites if id(call) not in receivers}

        def operand(at: int) -> Iterator[Value]:
            if match := _OPERAND.match(source, at):
                if match.start(1) in whole_calls:
                    yield _first(resolver.evaluate(whole_calls[match.start(1)], file))
                elif match.start(1) == at and not match[2].endswith((b"(", b"{")):
                    yield resolver.evaluate((NAME, match[1].decode(), at, file.scope_at(at).index), file)

        for match in _RETURN.finditer(source):
            function = file.scope_at(match.start())
            is_comment = b"//" in source[source.rfind(b"\n", 0, match.start()) + 1 : match.start()]
            if function.kind in FUNCTION_KINDS and function.type and not is_comment:
                yield from ((given, _first(resolver.calls.returned(function))) for given in operand(match.end()))
        for write in file.writes:
            if write[OP] == MEMBER and (assignment := _ASSIGNMENT.match(source, write[AT])):
                yield from ((given, resolver.evaluate(write, file)) for given in operand(assignment.end()))
        for _, use, _ in read_sites(file):  # `var store Store = ...`
            end = use[AT] + len(use[IDENTIFIER].encode())
            if use[OP] not in (NAME, MEMBER) and source.startswith(b" = ", end):
                yield from ((given, resolver.evaluate((INSTANCE, use), file)) for given in operand(end + 3))


def _first(result: Value) -> Value:
    return result.items[0] if isinstance(result, Tuple) and result.items else result
