"""Lowers whole TypeScript and JavaScript files."""

import re

from lodemap.languages.ecmascript import (
    annotations,
    assignments,
    classes,
    conditions,
    declarations,
    expressions,
    functions,
    jsdoc,
    modules,
    statements,
)
from lodemap.languages.ecmascript.keys import settle_keys
from lodemap.languages.ecmascript.names import GLOBALS
from lodemap.languages.ecmascript.repair import repair_javascript, repair_typescript
from lodemap.languages.ecmascript.walk import Walk
from lodemap.syntax.expressions import DEFINED
from lodemap.syntax.facts import LOCAL

_MODULE_SYNTAX = frozenset({"import_statement", "export_statement"})
_COMMONJS = re.compile(rb"require\s*\(|exports\b")
_FLOW = re.compile(rb"(?m)^[ \t]*(?://|/?\*+)[ \t]*@flow\b|^(?:import type(?:of)? (?!from )[\w${]|export type \w)")


class TypeScript(Walk):
    is_typed = True
    handler_modules = (
        annotations,
        assignments,
        classes,
        conditions,
        declarations,
        expressions,
        functions,
        jsdoc,
        modules,
        statements,
    )
    comments = "html_comment hash_bang_line"
    ignored = "jsx_text jsx_closing_element html_character_reference statement_identifier meta_property"
    wrappers = "non_null_expression sequence_expression jsx_expression"
    type_wrappers = "parenthesized_type optional_type"
    plain = "jsx_element"
    nulls = "null undefined"
    supers = "super"
    literals = {"true false": "boolean", "regex": "RegExp"}

    def repair(self, source: bytes) -> bytes:
        self.as_written = source
        return repair_typescript(source, self.language == "tsx") if self.is_typed else repair_javascript(source)

    def lower_file(self) -> None:
        root = self.parser.parse(self.source).root_node
        self.source = self.as_written
        self.reset()
        jsdoc.find_docs(self)
        if not any(node.type in _MODULE_SYNTAX for node in root.named_children):
            if self.is_typed or not _COMMONJS.search(self.source):
                self.module.shared = GLOBALS
            else:
                self.introduce("exports", LOCAL, (DEFINED, 0))
        self.lower_root(root)
        modules.settle_exports(self)
        settle_keys(self)


class JavaScript(TypeScript):
    is_typed = False

    def dialect(self, source: bytes) -> str | None:
        is_flow = (
            self.language == "javascript" and (b"@flow" in source or b"port type" in source) and _FLOW.search(source)
        )
        return "flowjs" if is_flow else None
