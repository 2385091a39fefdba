"""Lowers Astro's components: TypeScript between two `---`, and then markup whose braces hold expressions with JSX."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from lodemap.languages.ecmascript.expressions import note_prop
from lodemap.languages.ecmascript.templates import Component
from lodemap.languages.templates.markup import UNCLOSED, elements_in, without_comments
from lodemap.languages.templates.scraps import settle_scraps
from lodemap.syntax.expressions import DEFINED, EXTERNAL, INSTANCE, TYPE_NAME, UNION, UNKNOWN, Expr
from lodemap.syntax.facts import HIDDEN, HOOK, LOCAL, Definition

_FRONT_MATTER = re.compile(rb"\s*+---(.*?)(?:^[ \t]*---|\Z)", re.DOTALL | re.MULTILINE)
# A brace, or else a stretch in which none counts.
_OPENING = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(script|style)\b(?![^<>]*+(?<=/)>).*?(?:</\1|\Z)|=\s*"[^"]*+"|\{""", re.DOTALL
)
_BRACE = re.compile(rb"[{}]")
_SPREAD = re.compile(rb"(?:\s*\.\.\.)?")


class Astro(Component):
    markup_grammar = "tree_sitter_html"
    expressions: list[tuple[int, int]]  # what is inside each outermost pair of braces
    without_code: bytes

    def markup(self) -> bytes:
        self.is_typed = self.has_types = True
        front = _FRONT_MATTER.match(self.source)
        at = front.end() if front else 0
        markup, self.expressions = bytearray(b" " * at + self.source[at:]), []
        while found := _OPENING.search(self.source, at):
            at = found.end()
            if found[0] == b"{":
                at = self._closing_brace(at)
                self.expressions.append((found.end(), at))
                markup[found.start() : at + 1] = b"x" * len(markup[found.start() : at + 1])
        self.without_code = bytes(markup)
        return self.without_code

    def _closing_brace(self, start: int) -> int:
        """Quotes are no guide, since the text in JSX has apostrophes."""
        depth = 1
        for brace in _BRACE.finditer(self.source, start):
            depth += 1 if brace[0] == b"{" else -1
            if not depth:
                return brace.start()
        self.facts.problem = UNCLOSED
        return len(self.source)

    def scripts(self, root: Node) -> Iterator[tuple[int, int]]:
        if front := _FRONT_MATTER.match(self.source):
            yield front.span(1)
        yield from super().scripts(root)

    def lower_markup(self, root: Node, template: Definition) -> None:
        if "Props" in (self.module.names or ()):
            self._declare_props(template, (TYPE_NAME, "Props", template.start, 0))
        if declared := self.defined_in(self.module, "Props"):
            declared.flags |= HOOK  # Astro finds it by its name
        values: dict[int, Expr] = {}
        for start, end in self.expressions:
            dots = _SPREAD.match(self.source, start)
            values[start - 1] = self.lower_scrap(dots.end() if dots else start, end)
        for element in elements_in(without_comments(self.without_code)):
            if element.name[0].isupper() and element.name != "Fragment":
                props = self.render(element.name, element.at)
                for name, at, start, _ in element.attributes:
                    if name.isidentifier() and at not in values:
                        note_prop(self, props, name, at, values.get(start, UNKNOWN))
        settle_scraps(self.facts)

    def _declare_props(self, template: Definition, declared: Expr) -> None:
        """`Astro.props` is of the type that the file names `Props`. All else on `Astro` is the framework's."""
        self.takes_props(template, (INSTANCE, declared))
        place = self.enter(self.module)
        holder = self.declare_at("", 0, "object", 0, 0, HIDDEN)
        self.introduce("Astro", LOCAL, (UNION, ((DEFINED, holder.index), EXTERNAL)))
        props = self.declare_at("props", 0, "field", 0, 0, HIDDEN)
        props.type = declared
        self.adopt(holder, props)
        self.leave(place)
