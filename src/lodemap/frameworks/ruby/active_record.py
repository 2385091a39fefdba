"""Active Record: associations and scopes declare methods. The stub beside this module declares the queries."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import called
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.ruby._macros import class_macros
from lodemap.syntax.expressions import CLASS_OF, CONTAINER, SELF, UNION, Expr
from lodemap.syntax.facts import STATIC, Definition

if TYPE_CHECKING:
    from tree_sitter import Node

    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger(
    "Active Record", names=("belongs_to", "has_one", "has_many", "has_and_belongs_to_many", "scope")
)

_PLURAL: Final = r"(?P<y>(?<=[^aeiou])ies)$|(?<=ch|sh|ss|us)es$|(?<=x)es$|(?<!s)s$"


class ActiveRecord(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        for call, node, owner in class_macros(file, file.calls(*TRIGGER.names)):
            _declare(file, called(call), node, owner)


def _declare(file: FileReader, macro: str, call: Node, owner: Definition) -> None:
    from lodemap.languages.ruby.idioms import model
    from lodemap.languages.ruby.symbols import ANY_RUBY_PARAMETERS, option, symbols_in

    for symbol in symbols_in(file.source, call)[:1]:
        method = file.declare_member(owner, symbol.name, "method", symbol.at, call)
        method.parameters = ANY_RUBY_PARAMETERS
        if macro == "scope":
            method.flags, method.value = STATIC, _relation((SELF, method.index))
            continue
        has_many = macro.endswith("many")
        name = (option(file.source, call, "source") or symbol).name
        class_name = option(file.source, call, "class_name")
        record = model(class_name.name if class_name else _singular(name) if has_many else name, symbol.at, owner.index)
        method.value = _relation(record) if has_many else record


def _relation(record: Expr) -> Expr:
    """A query's result is a list of records that also has the scopes and class methods of their model."""
    return (UNION, ((CONTAINER, "Array", (record,)), (CLASS_OF, record)))


def _singular(name: str) -> str:
    return re.sub(_PLURAL, lambda found: "y" if found["y"] else "", name)
