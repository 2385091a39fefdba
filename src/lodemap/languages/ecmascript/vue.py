"""Lowers Vue's single-file components."""

from __future__ import annotations

import re

from tree_sitter import Node

from lodemap.languages.ecmascript.expressions import note_prop
from lodemap.languages.ecmascript.names import DEFAULT
from lodemap.languages.ecmascript.templates import Component
from lodemap.syntax.casing import pascal_case
from lodemap.syntax.expressions import CALL, DEFINED, MEMBER, PROTOCOL, TUPLE, TYPE_OF, UNKNOWN, Expr, called_name
from lodemap.syntax.facts import GETTER, HIDDEN, Binding, Definition
from lodemap.syntax.fields import ARGUMENTS, DEFINITION_INDEX, IDENTIFIER, ITEMS, OP

# An interpolation, or else a stretch in which none counts.
_INTERPOLATION = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1|\Z)|\{\{((?:(?!\{\{).)*?\}*)\}\}", re.DOTALL
)
_LOOP = re.compile(rb"\s*\(?(.*?)\)?\s+(?:in|of)\s", re.DOTALL)
_PROP = re.compile(r"(:|v-bind:|v-model:|(?!v-))(\w[\w-]*)(?:\..*)?")
_DIRECTIVE = re.compile(r"v-([\w-]+)")
_GROUPS = ("props", "data", "setup", "computed", "methods", "components")
_OWN_TAGS = frozenset({"Component", "Transition", "TransitionGroup", "KeepAlive", "Teleport", "Suspense"})


class Vue(Component):
    markup_grammar = "tree_sitter_html"

    def markup(self) -> bytes:
        """Without its interpolations, where `<` opens no tag."""
        return _INTERPOLATION.sub(lambda found: found[0] if found[2] is None else b" " * len(found[0]), self.source)

    def lower_markup(self, root: Node, template: Definition) -> None:
        self._open_options(template)
        for call in self.facts.calls:
            if called_name(call)[IDENTIFIER] == "defineProps":
                self.wildcard(call)
                self.takes_props(template, call)
                if call[ARGUMENTS] and call[ARGUMENTS][0][OP] == DEFINED:
                    self._show_props(self.definitions[call[ARGUMENTS][0][DEFINITION_INDEX]])
        for element in root.named_children:
            if element.type == "element" and self.source.startswith(b"<template", element.start_byte):
                self._element(element)
        for found in _INTERPOLATION.finditer(self.source):
            if found[2]:
                self.lower_scrap(*found.span(2))

    def _open_options(self, template: Definition) -> None:
        """In the Options API, the template and `this` see the members of `methods`, `computed` and their like."""
        options = self._options()
        if options is None:
            return
        groups = {name: group for name in (*_GROUPS, "watch") if (group := self._group(options, name))}
        members: dict[str, list[Binding]] = {}
        for name in _GROUPS:
            members |= groups[name].names or {} if name in groups else {}
        if "props" in groups:
            self._show_props(groups["props"])
            if (setup := self.defined_in(options, "setup")) and setup.parameters:
                name, declared, default, flags = setup.parameters[0]
                props = declared or (TYPE_OF, (DEFINED, groups["props"].index))
                setup.parameters = ((name, props, default, flags), *setup.parameters[1:])
        if "computed" in groups:
            self._make_getters(groups["computed"])
        mixed = self._mixed_in(options)
        template.wildcards += mixed
        for seer in (template, options, *[groups[name] for name in ("computed", "methods", "watch") if name in groups]):
            own = {} if seer is groups.get("watch") else seer.names or {}  # a watcher is named after what it watches
            seer.bases += tuple([(TYPE_OF, each) for each in mixed if seer is not template])
            seer.names = {name: list(bindings) for name, bindings in (own | members).items()}

    def _options(self) -> Definition | None:
        """The object that the script exports, bare or through a call such as `defineComponent`."""
        default = self.defined_in(self.exports, DEFAULT)
        value = default.value if default else None
        if default and value and value[OP] == CALL and value[ARGUMENTS] and value[ARGUMENTS][0][OP] == DEFINED:
            value = default.value = value[ARGUMENTS][0]  # whichever library's function it is, it adds nothing
        return self.definitions[value[DEFINITION_INDEX]] if value is not None and value[OP] == DEFINED else None

    def _show_props(self, props: Definition) -> None:
        """They are symbols, even where their literal is only an argument."""
        for name in props.names or ():
            if prop := self.defined_in(props, name):
                prop.flags &= ~HIDDEN

    def _make_getters(self, group: Definition) -> None:
        for name in group.names or ():
            if (member := self.defined_in(group, name)) and member.kind == "method":
                member.flags |= GETTER

    def _mixed_in(self, options: Definition) -> tuple[Expr, ...]:
        mixins = self.defined_in(options, "mixins")
        listed = mixins.value[ITEMS] if mixins and mixins.value and mixins.value[OP] == TUPLE else ()
        return tuple([(MEMBER, "methods", 0, each) for each in listed])

    def _group(self, options: Definition, name: str) -> Definition | None:
        member = self.defined_in(options, name)
        value = member.value if member else None
        return self.definitions[value[DEFINITION_INDEX]] if value is not None and value[OP] == DEFINED else None

    def _element(self, element: Node) -> None:
        place = self.enter_block(element)
        for child in element.named_children:
            if child.type in ("start_tag", "self_closing_tag"):
                self._tag(child)
            elif child.type in ("element", "ERROR"):
                self._element(child)
        self.leave(place)

    def _tag(self, tag: Node) -> None:
        props = None
        for part in tag.named_children:
            if part.type == "tag_name":
                written = self.text(part)
                name = pascal_case(written)
                if (written[:1].isupper() or "-" in written or "." in written) and name not in _OWN_TAGS:
                    props = self.render(name if "-" in written else written, part.start_byte)
            elif part.type == "attribute":
                self._attribute(part, props)

    def _attribute(self, attribute: Node, props: Expr | None) -> None:
        written, at, given = self.text(attribute.children[0]), attribute.start_byte, UNKNOWN
        if attribute.child_count == 3:
            value = attribute.children[2]
            quoted = value.type == "quoted_attribute_value"
            given = self._directive(written, value.start_byte + quoted, value.end_byte - quoted)
        if (directive := _DIRECTIVE.match(written)) and (name := "v" + pascal_case(directive[1])) in (
            self.module.names or ()
        ):
            self.name_at(name, at)  # `v-auto-focus` is the script's `vAutoFocus`
        if prop := _PROP.fullmatch(written):
            name, at = prop[2][0] + pascal_case(prop[2])[1:], at + prop.start(2)
            if prop[1] and attribute.child_count == 1:  # `:title` stands for `:title="title"`
                given = self.name_at(name, at)
            if props is not None:
                note_prop(self, props, name, at, given)

    def _directive(self, name: str, start: int, end: int) -> Expr:
        if name == "v-for":
            if loop := _LOOP.match(self.source, start, end):
                element: Expr = (PROTOCOL, "for", self.lower_scrap(loop.end(), end))
                self.bind_scrap(*loop.span(1), element)
        elif name.startswith(("#", "v-slot")) or name == "slot-scope":
            self.bind_scrap(start, end, UNKNOWN)
        elif name.startswith(("@", "v-on:")):
            self.lower(self.reparse(start, end) if start < end else None)
        elif name.startswith((":", "v-")):
            return self.lower_scrap(start, end)
        return UNKNOWN
