"""Lowers Razor's views, pages and components. As for the compiler, a file is a class whose markup is one method."""

from __future__ import annotations

import re
from typing import Final

from tree_sitter import Node

from lodemap.languages.csharp.syntax import CSharp
from lodemap.languages.templates.forms import RAZOR_TEMPLATE, use_by_stem
from lodemap.languages.templates.markup import UNCLOSED, Attribute
from lodemap.languages.templates.razor_forms import DECLARED_NAMESPACE, PAGE, SURROUNDINGS, component_rendered_at
from lodemap.languages.templates.razor_parts import Directive, RazorParts, Tag
from lodemap.languages.templates.scraps import TOO_DEEP, Scraps, settle_scraps
from lodemap.syntax.expressions import ARGUMENT, GENERIC, INDEX, LITERAL, MEMBER, NAME, UNKNOWN, Expr, name_in
from lodemap.syntax.facts import EXPORTED, HIDDEN, Definition
from lodemap.syntax.fields import CALLEE, IDENTIFIER, OP, OPERAND, OUTER_CALL, RECEIVER, TYPE_ARGUMENTS
from lodemap.syntax.filling import filling
from lodemap.syntax.lowering import parts_of

_STEP: Final = re.compile(rb"[\w\x80-\xff]+|(?P<index>\[@?\w+\])")
_MEMBER_PATH: Final = re.compile(rb"(?:[\w.\x80-\xff]|\[@?\w+\])++")
# A component's parameter takes C# unless it is a string, which only its declaration says. These are hardly strings.
_CODE_PARAMETER: Final = re.compile(r"On[A-Z]\w*|\w+(?:Changed|Provider)|Model|EditContext|Items|For")
_CODE_VALUE: Final = re.compile(rb"!?(?:_\w++|\w++(?=[.(]))(?:[?!]?\.\w++)*+(?:\(.*\))?|(?:\(.*\)|\w++) ?=>.*")
_CODE_ATTRIBUTES: Final = (("partial", "model"), ("select", "asp-items"))
_MODEL_PATHS: Final = ("asp-for", "asp-validation-for")


class Razor(CSharp):
    scraps: Scraps
    owner: Definition

    def repair(self, source: bytes) -> bytes:
        return source

    def lower_file(self) -> None:
        self.module.shared, self.module.wildcards = "", (SURROUNDINGS,)
        self.owner, self.scraps = self._spanning_the_file("class"), Scraps(self)
        self.enter(self.owner)
        markup, parts = self._spanning_the_file("method"), RazorParts(self.source)
        try:
            parts.read()
            self._lower_parts(parts, markup)
            self._type_selectors()
        except RecursionError:
            self.facts.problem = TOO_DEEP
        self.enter(self.module)
        if parts.is_unclosed:
            self.facts.problem = UNCLOSED
        self.facts.derived.clear()  # `scope_at` has not seen the lambdas in expressions
        settle_scraps(self.facts)

    def _spanning_the_file(self, kind: str) -> Definition:
        definition = self.declare_at("", 0, kind, 0, len(self.source), HIDDEN)
        definition.body = 0
        return definition

    def _lower_parts(self, parts: RazorParts, markup: Definition) -> None:
        for directive in parts.directives:
            self._directive(directive)
        for start, end in parts.member_blocks:
            block = self.scraps.statement(start, bytes(parts.members[start:end]), b"class a{", b"\n}")
            if block and (body := block.child_by_field_name("body") or block):
                self.lower_children(body)
        self.enter(markup)
        if self.defined_in(self.owner, "context") is None:  # what a component hands to its content
            self.local("context", UNKNOWN, 0)
        if parts.statements.strip():
            super(CSharp, self).lower_root(self.parser.parse(bytes(parts.statements)).root_node)
        for tag in parts.tags:
            self._tag(tag)
        for start, end in parts.expressions:
            scope = self.facts.scope_at(start)
            self.enter(markup if scope is self.owner else scope)
            self._expression(start, end)

    def _type_selectors(self) -> None:
        """The lambda in `Html.DisplayFor(m => m.Title)` is given the model."""
        model = next((each.type for each in self.definitions if each.name == "Model" and each.flags & HIDDEN), None)
        for selector in self.definitions if model else ():
            if not (model and selector.context and selector.context[OP] == ARGUMENT and len(selector.parameters) == 1):
                continue
            helper = name_in(selector.context[OUTER_CALL][CALLEE])
            name, declared, default, flags = selector.parameters[0]
            if not (helper and helper[OP] == MEMBER and helper[IDENTIFIER].endswith("For")) or declared:
                continue
            if _last_name(helper[RECEIVER]) == "Html":
                # Over a list, this one takes an item, for the heading of a column.
                is_of_item = helper[IDENTIFIER] == "DisplayNameFor" and _last_name(model) == "IEnumerable"
                given = model[TYPE_ARGUMENTS][0] if is_of_item and model[OP] == GENERIC else model
                selector.parameters = ((name, given, default, flags),)

    def _expression(self, start: int, end: int, is_certain: bool = True) -> None:
        """Only some expressions can be statements, and `(x)++` is one."""
        self._lower_operand(self.scraps.statement(start, self.source[start:end], b"(", b")++;", is_certain))

    def _lower_operand(self, node: Node | None) -> None:
        while node and node.type in ("global_statement", "expression_statement", "postfix_unary_expression"):
            node = next(iter(parts_of(node)), None)
        self.lower(node)

    def _directive(self, directive: Directive) -> None:
        name, at, start, end = directive
        text = self.source[start:end].rstrip()
        if name == "using":
            place = self.enter(self.module)
            self.lower(self.scraps.statement(at, self.source[at:end], closing=b";"))
            self.leave(place)
        elif name in ("page", "namespace"):
            noted = self.declare_at("", at, PAGE if name == "page" else DECLARED_NAMESPACE, at, end, HIDDEN)
            noted.value = (LITERAL, "String", text.strip(b'"').decode(errors="replace"))
        elif name == "layout":
            self._use_component(text.decode(errors="replace"), start)
        elif name in ("inherits", "implements"):
            self.owner.bases += (self._type(start, text),)
        elif name == "model":
            model = self.declare_at("Model", at, "property", at, end, HIDDEN)
            model.type = self._type(start, text)
            self.publish(model)
        elif name == "inject" and len(words := text.rsplit(None, 1)) == 2:
            injected = self.declare_at(
                self.words[words[1]], start + text.rfind(words[1]), "property", at, end, EXPORTED
            )
            injected.type = self._type(start, words[0])
            self.publish(injected)

    def _type(self, start: int, text: bytes) -> Expr:
        node = self.scraps.statement(start, text, closing=b" a;")
        while node and node.type != "variable_declaration":
            node = next(iter(parts_of(node)), None)
        return (node and self.declared_type(node)) or UNKNOWN

    def _use_component(self, dotted: str, at: int) -> Expr:
        name = dotted.rpartition(".")[2]
        at += len(dotted.removesuffix(name).encode())
        return use_by_stem(self.facts, RAZOR_TEMPLATE, f"{name}.razor", name, at)

    def _tag(self, tag: Tag) -> None:
        component = component_rendered_at(self._use_component(tag.name, tag.at)) if tag.name[0].isupper() else None
        for attribute in tag.attributes:
            value = self.source[attribute.start : attribute.end]
            if component:
                self._parameter(component, attribute, value)
            elif (tag.name, attribute.name) == ("partial", "name") and b"@" not in value:
                name = value.decode(errors="replace")
                use_by_stem(self.facts, RAZOR_TEMPLATE, name, name, attribute.start)
            elif (attribute.name in _MODEL_PATHS or (tag.name, attribute.name) == ("partial", "for")) and (
                _MEMBER_PATH.fullmatch(value)
            ):
                member: Expr = (NAME, "Model", attribute.start, self.scope.index)
                for step in _STEP.finditer(self.source, attribute.start, attribute.end):
                    if step["index"]:
                        member = (INDEX, member, UNKNOWN)
                    else:
                        member = self.use((MEMBER, self.words[step[0]], step.start(), member))
            elif (tag.name, attribute.name) in _CODE_ATTRIBUTES and b"@" not in value:
                self._expression(attribute.start, attribute.end)

    def _parameter(self, component: Expr, attribute: Attribute, value: bytes) -> None:
        name = attribute.name.removeprefix("@bind-")
        if name == "Context":
            self.local(self.words[value], UNKNOWN, attribute.end)
        elif name.isidentifier():
            self.facts.writes.append(filling(name, attribute.at + len(attribute.name) - len(name), component))
        is_code = _CODE_PARAMETER.fullmatch(name) or _CODE_VALUE.fullmatch(value)
        if is_code and b"@" not in value and not attribute.name.startswith("@"):
            self._expression(attribute.start, attribute.end, is_certain=False)


def _last_name(expr: Expr) -> str:
    named = name_in(expr[OPERAND] if expr[OP] == GENERIC else expr)
    return str(named[IDENTIFIER]) if named else ""
