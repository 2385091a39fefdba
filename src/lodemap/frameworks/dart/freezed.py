"""Freezed. Where its generated files are not in the project, a class's factories say which properties it has."""

from typing import Final

from lodemap.frameworks.framework import Framework, Trigger
from lodemap.resolve.values import External, Found, Function, Instance, Value
from lodemap.syntax.expressions import MEMBER, Expr
from lodemap.syntax.facts import FileFacts
from lodemap.syntax.fields import CALLEE, OP_AND_NAME, PARAMETER_NAME, RECEIVER

TRIGGER: Final = Trigger("Freezed", imports=("package:freezed_annotation",))


class Freezed(Framework):
    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        if not isinstance(receiver, Instance) or not self._lacks_generated_mixin(receiver):
            return None
        for factory in self.resolver.calls.constructors(receiver.definition):
            for position, parameter in enumerate(factory.parameters):
                if parameter[PARAMETER_NAME] == name:
                    value = self.resolver.calls.parameter_of(Function((factory,), receiver), position)
                    return Found((), "external", value=value)
        return None

    def library_result(self, call: Expr, file: FileFacts) -> Value | None:
        if call[CALLEE][OP_AND_NAME] != (MEMBER, "copyWith"):
            return None
        copied = self.resolver.evaluate(call[CALLEE][RECEIVER], file)
        return copied if isinstance(copied, Instance) and self._lacks_generated_mixin(copied) else None

    def _lacks_generated_mixin(self, instance: Instance) -> bool:
        mixin = "_$" + instance.definition.name.lstrip("_")
        return any(
            isinstance(base, External) and base.name == mixin
            for base in self.resolver.classes.bases(instance.definition)
        )
