"""FactoryBot: `create(:line_item)` gives a `LineItem`."""

from __future__ import annotations

from typing import Final

from lodemap.files.roles import is_test
from lodemap.frameworks.calls import argument, called, literal, position, receiver, written
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.languages.ruby.idioms import model
from lodemap.resolve.values import FOUND_EXTERNAL, UNKNOWN, Found, Instance, Value, alternatives
from lodemap.syntax.expressions import LITERAL, Expr
from lodemap.syntax.facts import FileFacts
from lodemap.syntax.fields import OP_AND_NAME

TRIGGER: Final = Trigger("FactoryBot", names=("FactoryBot", "create", "build", "build_stubbed"))

_MAKERS: Final = ("create", "build", "build_stubbed")


class FactoryBot(Framework):
    def adapted_member(self, receiver: Value, name: str, space: int, file: FileFacts, at: int) -> Found | None:
        """A test gets these methods from its configuration, so no ancestor of its own shows them."""
        is_own = name in _MAKERS and any(isinstance(each, Instance) and each.is_self for each in alternatives(receiver))
        return FOUND_EXTERNAL if is_own and is_test(file.path) else None

    def library_result(self, call: Expr, file: FileFacts) -> Value | None:
        if called(call) not in _MAKERS or written(receiver(call)) not in ("", "self", "FactoryBot"):
            return None
        factory = argument(call, 0)
        if factory is None or factory[OP_AND_NAME] != (LITERAL, "Symbol") or not (name := literal(factory)):
            return None
        made = self.resolver.evaluate(model(name, position(call), file.scope_at(position(call)).index), file)
        return None if made is UNKNOWN else made
