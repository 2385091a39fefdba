"""Flutter. The stub beside this module declares widgets, their `State`, and the builders that hand values back."""

from typing import Final

from lodemap.frameworks.framework import Framework, Trigger
from lodemap.resolve.values import Value
from lodemap.syntax.facts import Definition
from lodemap.syntax.fields import PARAMETER_NAME

TRIGGER: Final = Trigger(
    "Flutter",
    imports=("package:flutter", "package:flutter_test", "package:material_ui", "package:cupertino_ui"),
    dependency="flutter",
)

_CONTEXT_NAMES: Final = ("context", "ctx")


class Flutter(Framework):
    stubs = dict.fromkeys(TRIGGER.imports, "<dart>/flutter.dart")
    applications = {"runApp": "Flutter application"}

    def untyped_parameter(self, function: Definition, position: int) -> Value | None:
        """Hundreds of widgets take a builder that starts with a `BuildContext`, and the stub lists few of them."""
        is_context = position == 0 and not function.name and function.parameters[0][PARAMETER_NAME] in _CONTEXT_NAMES
        return self.resolver.types.builtin("dart", "BuildContext") if is_context else None
