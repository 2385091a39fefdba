"""Rails' callbacks and validations, which name the methods that they call by symbols."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import called
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.frameworks.ruby._macros import class_macros
from lodemap.languages.ruby.symbols import option, symbols_in
from lodemap.syntax.expressions import MEMBER, SELF
from lodemap.syntax.joins import add_call

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger("Rails' callbacks", words=("before_", "after_", "around_", "validate", "rescue_from"))

_CALLBACK: Final = re.compile(r"(?:prepend_|append_)?(?:before|after|around)_\w+|validate(?:s\w*)?|rescue_from")
_OPTIONS_NAMING_A_METHOD: Final = ("if", "unless", "with")


class Callbacks(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        """`before_save :tidy, if: :changed?` calls both on an instance. Validators' other symbols are attributes."""
        for call, node, _ in class_macros(file, file.calls_named(_CALLBACK.fullmatch)):
            named = [] if called(call).startswith("validates") else symbols_in(file.source, node)
            options = [option(file.source, node, name) for name in _OPTIONS_NAMING_A_METHOD]
            instance = (SELF, file.facts.scope_at(node.start_byte).index)
            for name, at in filter(None, [*named, *options]):
                add_call(file.facts, (MEMBER, name, at, instance))
