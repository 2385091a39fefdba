"""A PHP class, or its method, that a config names. The key is the name, and the operand the class's whole name."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

from lodemap.resolve.joining import Domain
from lodemap.resolve.values import ALL_SPACES, Instance
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import CONSTANT, NORMAL_KEY, OPERANDS
from lodemap.syntax.keys import DEFINES

PHP_CONTROLLER: Final = "php_controller"


class PhpControllers(Domain):
    def providers(self, use: Expr, file: FileFacts) -> Sequence[Definition]:
        namespace, _, name = use[OPERANDS][0][CONSTANT].strip("\\").rpartition("\\")
        files = self.resolver.of_family(self.resolver.sources.files_with(DEFINES + name), "php")
        named = (each for facts in files for each in facts.named(name) if each.kind == "class")
        classes = [each for each in named if _namespace_of(each) == namespace.replace("\\", ".")]
        if use[NORMAL_KEY] == name:
            return classes
        found = (self.resolver.members.lookup(Instance(each), use[NORMAL_KEY], ALL_SPACES) for each in classes)
        return [each for members in found if members for each in members.definitions[:1] if each.kind == "method"]

    def implied_keys(self, definition: Definition) -> Iterable[str]:
        return (
            (definition.name,) if definition.file.language == "php" and definition.kind in ("class", "method") else ()
        )


def _namespace_of(definition: Definition) -> str:
    return next((each.name for each in definition.outwards() if each.kind == "namespace"), "").replace("\\", ".")
