"""Active Job, Sidekiq and Action Mailer: a call on the class ends up in a method of an instance."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from lodemap.frameworks import calls
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.resolve.values import CALLS, EXTERNAL, Class, Found, Instance, Value
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import Definition, FileFacts

TRIGGER: Final = Trigger(
    "Active Job",
    names=(
        "ActiveJob", "ApplicationJob", "Sidekiq", "ActionMailer", "ApplicationMailer",
        "perform_later", "perform_now", "perform_async", "deliver_later", "deliver_now",
    ),
)  # fmt: skip

_ENQUEUERS: Final = ("perform_later", "perform_now", "perform_async", "perform_in", "perform_at", "perform_bulk")
_TAKING_OPTIONS: Final = ("set", "with")  # these give back something that is called as the class is


class Jobs(Framework):
    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        if space != CALLS or not isinstance(receiver, Class) or not isinstance(receiver.instance, Instance):
            return None
        if name not in _ENQUEUERS and not receiver.instance.definition.name.endswith("Mailer"):
            return None
        found = self.resolver.members.lookup(receiver.instance, "perform" if name in _ENQUEUERS else name, CALLS)
        return Found(found.definitions, "type", value=EXTERNAL) if found and found.definitions else None

    def library_result(self, call: Expr, file: FileFacts) -> Value | None:
        if calls.called(call) not in _TAKING_OPTIONS:
            return None
        made = self.resolver.evaluate(calls.receiver(call), file)
        if not isinstance(made, Class) or not isinstance(made.instance, Instance):
            return None
        is_mailer = made.instance.definition.name.endswith("Mailer")
        return made if is_mailer or self.missing_member(made, _ENQUEUERS[0], CALLS) else None

    def other_names(self, definition: Definition) -> Sequence[str]:
        return _ENQUEUERS if definition.name == "perform" else ()
