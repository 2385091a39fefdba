"""How code asks for a translated message, as i18next, Vue I18n, Rails and most others spell it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, literal, position
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.languages.configs.keys import TRANSLATION
from lodemap.syntax.joins import use_key

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger("translations", names=("t", "$t", "$tc", "translate", "instant", "getMessage"))


class Translations(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        for call in file.calls(*TRIGGER.names):
            text = literal(argument(call, 0))
            # A key with a dot in front is relative to where it is used, as in Rails.
            if text and text[0] != "." and (at := file.place_of(text, position(call))) is not None:
                key = text if " " in text else text.rpartition(":")[2]  # what precedes a colon names a file
                use_key(file.facts, TRANSLATION, key, key, at + len(text.removesuffix(key).encode()))
