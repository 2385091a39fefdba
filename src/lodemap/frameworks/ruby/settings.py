"""Rails' own settings, and the translations that are named from where they are used, as in `t(".title")`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, called, literal, position, receiver, written
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.languages.configs.keys import RELATIVE_MESSAGE, SETTING
from lodemap.syntax.expressions import LITERAL, Expr
from lodemap.syntax.joins import provide_key, use_key

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger("Rails' settings", names=("Rails", "t", "translate"))

_THROUGH_RAILS: Final = re.compile(r"Rails\.(?:configuration|application\.config)\.(.*)")
_IN_APPLICATION: Final = re.compile(r"(?:self\.)?config\.(.*)")


class RailsSettings(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        for call in file.calls("t", "translate"):
            key = literal(argument(call, 0))
            if key and key.startswith(".") and (at := file.place_of(key, position(call))):
                action = (
                    LITERAL,
                    "",
                    next((each.name for each in file.facts.scope_at(at).outwards() if each.name), ""),
                )
                use_key(file.facts, RELATIVE_MESSAGE, key, key, at, operands=(action,))
        if b"config" in file.source and b"Rails" in file.source:
            _read_settings(file)


def setting_read_by(expr: Expr) -> str | None:
    """The key of `Rails.configuration.x.limit`."""
    found = _THROUGH_RAILS.fullmatch(written(expr).replace("()", ""))
    return f"Rails.{found[1]}" if found else None


def _read_settings(file: FileReader) -> None:
    configures = b"Rails::Application" in file.source or b"Rails.application.configure" in file.source
    for call in list(file.facts.calls):
        holder = f"{written(receiver(call))}."
        plain = holder.replace("()", "")
        # In `Devise.setup do |config|`, that is a variable and not a call.
        is_own = configures and holder.startswith(("config()", "self.config()"))
        if found := (_IN_APPLICATION if is_own else _THROUGH_RAILS).fullmatch(plain):
            name, at = called(call), position(call)
            key = found[1] + name.removesuffix("=")
            if name.endswith("="):
                setting = file.declare(key, "setting", at, at + len(name.encode()) - 1)
                setting.value = argument(call, 0)
                provide_key(setting, SETTING, f"Rails.{key}")
            else:
                use_key(file.facts, SETTING, f"Rails.{key}", name, at)
