"""SwiftUI. The stub beside this module declares its property wrappers, and the views that hand values to closures."""

from __future__ import annotations

from typing import Final

from lodemap.frameworks.framework import Framework, Trigger
from lodemap.resolve.values import CALLS, FOUND_EXTERNAL, External, Found, Instance, Value
from lodemap.syntax.facts import FileFacts

TRIGGER: Final = Trigger("SwiftUI", imports=("SwiftUI",))


class SwiftUi(Framework):
    def adapted_member(self, receiver: Value, name: str, space: int, file: FileFacts, at: int) -> Found | None:
        """Most modifiers are declared nowhere, so a library's value is taken for a view if it is used as one."""
        view = self.resolver.types.builtin("swift", "View")
        if space != CALLS or not isinstance(view, Instance):
            return None
        if not isinstance(receiver, External):  # a view's modifier gives another view, whatever the first one holds
            is_view = isinstance(receiver, Instance) and self.resolver.classes.view(receiver, view.definition)
            return FOUND_EXTERNAL if is_view else None
        modifiers = self.resolver.classes.members(view.definition, name)
        return Found(tuple(modifiers), "type", view) if modifiers else None
