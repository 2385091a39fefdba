"""Functions that a macro defines, as `HANDLER(on_open) {...}` does after `#define HANDLER(name) int name(int code)`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from lodemap.languages.cfamily.heads import PARENTHESES
from lodemap.languages.cfamily.names import HEADED_BY_MACRO, NAMES_A_FUNCTION, heading_macro
from lodemap.syntax.expressions import NAME
from lodemap.syntax.facts import DEFINITION, EVERYWHERE, FILE_LOCAL, FUNCTION_KINDS, PRIVATE, Definition
from lodemap.syntax.fields import AT, CALLEE, IDENTIFIER, OP, PARAMETER_NAME, SCOPE

if TYPE_CHECKING:
    from lodemap.languages.cfamily.syntax import CFamily

# A result type, a name that may be pasted together, and parameters; then a body, or the end of the macro.
_HEAD = re.compile(
    rb"(?:^|(?<=[;}]))\s*+((?:\w++[\s*&]++(?!#))+)(\w++(?:\s*+##\s*+\w++)*+)\s*+%s\s*+(\{|$)" % PARENTHESES
)
_STATEMENT_WORDS = frozenset(b"return else do new throw case goto typedef".split())
_ARGUMENTS = re.compile(rb"\w+\s*(%s)" % PARENTHESES)
_ARGUMENT = re.compile(rb"[(,]\s*+((?:[^(),]|%s)*?)\s*+(?=[,)])" % PARENTHESES)


class _Template(NamedTuple):
    parts: list[int | bytes]  # of the function's name: text, or the position of one of the macro's arguments
    flags: int
    has_body: bool


def define_functions(walk: CFamily, macros: list[Definition]) -> None:
    """Defines what the file's own macros do. For a header's macro, notes are left for the rules to join."""
    templates = {macro.name: found for macro in macros if macro.parameters and (found := list(_templates(walk, macro)))}
    for name, found in templates.items():
        if any(template.parts == [0] and not template.has_body for template in found):
            walk.facts.postings[NAMES_A_FUNCTION + name] = []
    headed = (
        {d.start: d for d in walk.definitions if d.decorators and d.kind == "function"} if walk.file.macro_heads else {}
    )
    for function in headed.values():
        if heading_macro(function) not in templates:
            walk.facts.postings.setdefault(HEADED_BY_MACRO + function.name, []).append(function.index)
    for callee in [call[CALLEE] for call in walk.facts.calls] if templates else ():
        if callee[OP] == NAME and callee[IDENTIFIER] in templates:
            is_in_macro = any(macro.start <= callee[AT] < macro.end for macro in macros if macro.parameters)
            scope = walk.definitions[callee[SCOPE]]
            if callee[AT] in headed or not (is_in_macro or scope.kind in FUNCTION_KINDS):
                for template in templates[callee[IDENTIFIER]]:
                    _expand(walk, template, callee[AT], scope, headed.get(callee[AT]))


def _templates(walk: CFamily, macro: Definition) -> Iterator[_Template]:
    text = re.sub(rb"\\\r?\n", b" ", walk.source[macro.body : macro.end])
    parameters = [parameter[PARAMETER_NAME].encode() for parameter in macro.parameters]
    for head in _HEAD.finditer(text):
        words, pasted = head[1].split(), [part.strip() for part in head[2].split(b"##")]
        is_nested = text.count(b"{", 0, head.start()) > text.count(b"}", 0, head.start())
        if not is_nested and _STATEMENT_WORDS.isdisjoint(words) and any(part in parameters for part in pasted):
            parts: list[int | bytes] = [parameters.index(part) if part in parameters else part for part in pasted]
            yield _Template(parts, (FILE_LOCAL | PRIVATE) * (b"static" in words), bool(head[3]))


def _expand(walk: CFamily, template: _Template, start: int, scope: Definition, headed: Definition | None) -> None:
    listed = _ARGUMENTS.match(walk.source, start)
    arguments = list(_ARGUMENT.finditer(walk.source, *listed.span(1))) if listed else []
    positions = [part for part in template.parts if isinstance(part, int)]
    if listed is None or max(positions) >= len(arguments) or not (template.has_body or headed):
        return
    name = b"".join(arguments[part][1] if isinstance(part, int) else part for part in template.parts).decode(
        errors="replace"
    )
    if not name.isidentifier():
        return
    at = arguments[positions[0]].start(1)
    if headed is None or template.has_body:
        place = walk.enter(scope)
        headed = walk.declare_at(name, at, "function", start, listed.end())
        walk.leave(place)
    headed.name, headed.at, headed.flags = name, at, headed.flags | template.flags
    walk.bind(name, (DEFINITION, 0, EVERYWHERE, headed.index), headed.outer)
