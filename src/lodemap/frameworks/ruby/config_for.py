"""Where code may read a key of a file that Rails' `config_for` loads: `config.host`, `CONFIG[:host]`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, called, literal, position, receiver, written
from lodemap.frameworks.framework import Framework, Trigger
from lodemap.languages.configs.keys import RAILS_CONFIG
from lodemap.syntax.expressions import VALUE_NAMES, Expr
from lodemap.syntax.fields import ARGUMENTS, AT, OP
from lodemap.syntax.joins import use_key

if TYPE_CHECKING:
    from lodemap.frameworks.reading import FileReader

TRIGGER: Final = Trigger("Rails' config files", words=("config", "CONFIG", "settings", "SETTINGS"))

_NAMES_A_CONFIG: Final = re.compile(r"(?i)config|settings")
_SUBSCRIPT: Final = re.compile(rb"""(?:\w|\(:\w+\))\[[:"'](\w+)""")


class ConfigFor(Framework):
    @staticmethod
    def read(file: FileReader) -> None:
        facts = file.facts
        holders = {use[AT]: use for use in facts.uses if use[OP] in VALUE_NAMES}
        holders |= {position(call): call for call in facts.calls}
        for call in list(facts.calls):
            if called(call) in ("fetch", "dig") and (key := literal(argument(call, 0))):
                _use(file, receiver(call), key, file.place_of(key, position(call)))
            elif not call[ARGUMENTS]:
                _use(file, receiver(call), called(call).rstrip("!"), position(call))
        for found in _SUBSCRIPT.finditer(file.source):
            symbol = file.node_at(found.start(1) - 1, found.end(1))
            subscript = symbol and symbol.parent
            if subscript and subscript.type == "element_reference":
                owner = subscript.children[0]
                name = owner.child_by_field_name("method") or owner.child_by_field_name("name") or owner
                if holder := holders.get(name.start_byte):
                    _use(file, holder, found[1].decode(), found.start(1))


def _use(file: FileReader, holder: Expr, key: str, at: int | None) -> None:
    if at is not None and _NAMES_A_CONFIG.search(written(holder)):
        use_key(file.facts, RAILS_CONFIG, key, key, at, operands=(holder,))
