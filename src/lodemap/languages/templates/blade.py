"""Lowers Blade. What stands in its echoes, directives and bound attributes is PHP."""

from __future__ import annotations

import re
from typing import Final

from tree_sitter import Node

from lodemap.languages.configs.keys import ARRAY_MESSAGE, TRANSLATION
from lodemap.languages.php.expressions import assign_to
from lodemap.languages.php.syntax import Php
from lodemap.languages.php.types import type_called
from lodemap.languages.templates.blade_views import arguments_of, entries_of, string_in, template_named_by, use_view
from lodemap.languages.templates.forms import TEMPLATE_FUNCTION, all_in_sight, passed_variable
from lodemap.languages.templates.markup import UNCLOSED, attributes_at, closing_of
from lodemap.languages.templates.scraps import TOO_DEEP, Scraps, settle_scraps
from lodemap.syntax.casing import pascal_case
from lodemap.syntax.expressions import EXTERNAL, INSTANCE, NAMED, PROTOCOL, UNKNOWN, Expr
from lodemap.syntax.facts import EVERYWHERE, LOCAL
from lodemap.syntax.joins import use_key
from lodemap.syntax.lowering import parts_of

_MARK: Final = re.compile(
    rb"""\{\{--.*?(?:--\}\}|\Z) | @verbatim.*?(?:@endverbatim|\Z) | @[@{]
    | \{\{\{?(?P<echo>.*?)(?:\}\}\}?|(?P<unclosed>\Z)) | \{!!(?P<raw_echo>.*?)(?:!!\}|\Z)
    | (?:<\?(?:php\b|=)|\B@php\b(?![ \t]*\())(?P<php>.*?)(?:\?>|@endphp|\Z)
    | \B@(?P<directive>\w++)(?P<arguments>[ \t]*\()?
    | <(?P<prefix>x[-:]|livewire:)(?P<component>[\w.:-]++)""",
    re.DOTALL | re.VERBOSE,
)
_VARIABLE: Final = re.compile(rb"\$[\w\x80-\xff]+")
# The directives that render a view, to the position of its name among their arguments.
_INCLUDING: Final = {
    **dict.fromkeys(("extends", "include", "includeIf", "includeIsolated", "component", "each"), 0),
    **dict.fromkeys(("includeWhen", "includeUnless"), 1),
}
_INCLUDING_FIRST: Final = ("includeFirst", "extendsFirst", "componentFirst")  # they take a list of views
_OWN_VARIABLES: Final = ("$loop", "$errors", "$attributes", "$slot", "$app", "$__env")
_LOOPS: Final = ("foreach", "forelse")
_CERTAIN: Final = frozenset({*_INCLUDING, *_LOOPS, "if", "elseif", "unless", "isset", "php", "can", "switch"})


class Blade(Php):
    scraps: Scraps
    loops: list[list[Node]]  # the heads of those that are open

    def lower_file(self) -> None:
        self.parents, self.docblock, self.module.shared = {}, (0, 0), ""
        self.scraps, self.loops = Scraps(self), []
        for name in sorted({self.words[spelt] for spelt in _VARIABLE.findall(self.source)}):
            self.bind(name, (LOCAL, 0, EVERYWHERE, EXTERNAL if name in _OWN_VARIABLES else passed_variable(name)))
        try:
            self._read()
        except RecursionError:
            self.facts.problem = TOO_DEEP
        settle_scraps(self.facts, self.module)

    def _read(self) -> None:
        source, at = self.source, 0
        plain_php = bytearray(b" " * (len(source) + 2))  # one statement may be spread over several of its blocks
        while mark := _MARK.search(source, at):
            at = mark.end()
            if mark["unclosed"] is not None:
                self.facts.problem = UNCLOSED
            elif mark["php"] is not None:
                plain_php[mark.start("php") : mark.end("php") + 2] = mark["php"] + b"\n;"
            elif mark["directive"]:
                at = self._directive(mark)
            elif mark["component"]:
                self._component(mark)
            elif mark.lastgroup:
                self._expression(*mark.span(mark.lastgroup))
        while self.loops:
            self._close_loop(len(source))
        if not plain_php.isspace():
            self.lower_root(self.parser.parse(bytes(plain_php)).root_node)

    def _expression(self, start: int, end: int) -> Expr:
        statement = self.scraps.statement(start, self.source[start:end], closing=b"\n;")
        return self.lower_last(statement) if statement else UNKNOWN

    def _directive(self, mark: re.Match[bytes]) -> int:
        """Returns where it ends."""
        name, opening = mark["directive"].decode(), mark.end() - 1
        if name.removeprefix("end") in _LOOPS and name not in _LOOPS and self.loops:
            self._close_loop(mark.start())
        if not mark["arguments"]:
            return mark.end()
        end = closing_of(self.source, opening) + 1
        if end > len(self.source):
            self.facts.problem = UNCLOSED
        elif name in (*_LOOPS, "for"):
            keyword = b"for" if name == "for" else b"foreach"
            loop = self.scraps.statement(opening, self.source[opening:end], keyword, b";")
            if loop and loop.type == "foreach_statement":
                self.loops.append(parts_of(loop))
            else:
                self.lower(loop)
        elif statement := self.scraps.statement(opening, self.source[opening:end], b"f", b";", name in _CERTAIN):
            arguments = arguments_of(statement.children[0]) if statement.child_count else []
            self._apply(name, mark.start("directive"), arguments, [self.lower(each) for each in arguments])
        return end

    def _close_loop(self, end: int) -> None:
        iterated, *named = self.loops.pop()
        value, self.block_end = self.lower(iterated), end
        for target in named[:1]:
            targets = parts_of(target) if target.type == "pair" else [target]
            for each, protocol in zip(reversed(targets), ("value", "key"), strict=False):
                assign_to(self, each, (PROTOCOL, protocol, value), target.end_byte)
        self.block_end = EVERYWHERE

    def _apply(self, directive: str, at: int, arguments: list[Node], values: list[Expr]) -> None:
        if directive in _INCLUDING_FIRST:
            for view in (parts_of(item)[-1] for listed in arguments[:1] for item in parts_of(listed) if parts_of(item)):
                self._apply("include", at, [view, *arguments[1:]], values)
            return
        position = _INCLUDING.get(directive, 0)
        read = template_named_by if directive in _INCLUDING else string_in
        text, text_at = read(self.source, arguments[position] if position < len(arguments) else None)
        if directive not in _CERTAIN:
            use_key(self.facts, TEMPLATE_FUNCTION, f"@{directive}", directive, at, runs=True)
        if not text:
            return
        second, second_at = string_in(self.source, arguments[-1])
        if directive == "each" and len(arguments) > 2:
            item = f"${string_in(self.source, arguments[2])[0]}"
            use_view(self.facts, text, text, text_at, (NAMED, item, (PROTOCOL, "value", values[1])))
        elif directive in _INCLUDING:
            passed = [(NAMED, f"${key}", self.value_of(value)) for key, value in entries_of(self.source, arguments[-1])]
            use_view(self.facts, text, text, text_at, *passed, all_in_sight(at))
        elif directive in ("lang", "choice"):
            for domain in (ARRAY_MESSAGE, TRANSLATION):
                use_key(self.facts, domain, text, text, text_at)
        elif directive == "inject" and "\\" in second:
            self.assign(f"${text}", (INSTANCE, self._class_in_string(second, second_at)), at)
        elif directive == "use":
            namespace, _, name = text.strip("\\").rpartition("\\")
            imported = self.imported(
                namespace.replace("\\", "."), name, text_at + len(text.removesuffix(name).encode())
            )
            self.alias(second if len(arguments) > 1 else name, imported)
        elif directive == "livewire":
            self._use_class(text, text_at)

    def _class_in_string(self, name: str, at: int) -> Expr:
        return type_called(self, name, at) if name.startswith("\\") else type_called(self, f"\\{name}", at - 1)

    def _component(self, mark: re.Match[bytes]) -> None:
        """It is a class, a view of that name, or the `index` view in a folder of that name."""
        name, at = mark["component"].decode(), mark.start("component")
        passed = []
        for attribute in attributes_at(self.source, mark.end())[0]:
            if attribute.name.startswith(":") and not attribute.name.startswith("::"):
                words = pascal_case(attribute.name[1:])
                value = self._expression(attribute.start, attribute.end)
                passed.append((NAMED, f"${words[:1].lower()}{words[1:]}", value))
        if ":" not in name and name != "slot":
            self._use_class(name, at)
            for ending in ("", ".index") if mark["prefix"] != b"livewire:" else ():
                use_view(self.facts, f"components.{name}{ending}", name, at, *passed)

    def _use_class(self, name: str, at: int) -> None:
        use_key(self.facts, TEMPLATE_FUNCTION, f"<{'.'.join(map(pascal_case, name.split('.')))}", name, at, runs=True)
