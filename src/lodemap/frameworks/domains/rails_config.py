"""The keys of a YAML file that Rails' `config_for` loads. A use's operand is the object that it is read from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from lodemap.frameworks.calls import argument, called, literal
from lodemap.frameworks.ruby.settings import setting_read_by
from lodemap.frameworks.values import Term, Values
from lodemap.languages.configs.keys import SETTING
from lodemap.resolve.joining import Domain, nearest, noted_providers
from lodemap.resolve.links import Linker
from lodemap.syntax.fields import OPERANDS

if TYPE_CHECKING:
    from lodemap.syntax.expressions import Expr
    from lodemap.syntax.facts import Definition, FileFacts

_MOST_STEPS: Final = 6  # through variables, methods and Rails' own settings


class RailsConfigs(Domain):
    joins_all = True  # each environment sets it
    is_renamable = False  # a key may also be read under a computed name

    def providers(self, use: Expr, file: FileFacts) -> Sequence[Definition]:
        keys = super().providers(use, file)
        name = keys and self._file_behind(Term(file, use[OPERANDS][0]))
        return nearest([key for key in keys if f"/{key.file.path}".endswith(f"/config/{name}.yml")], file)

    def _file_behind(self, term: Term) -> str | None:
        """The name that was given to the `config_for` which made an object."""
        values = Values(Linker(self.resolver, infers=False))
        for _ in range(_MOST_STEPS):
            if called(term.expr) == "config_for":
                return literal(argument(term.expr, 0))
            setting = setting_read_by(term.expr)
            assigned = noted_providers(self.resolver, SETTING, setting) if setting else []
            origins = [Term(each.file, each.value) for each in assigned if each.value] or values.origins(term)
            if not origins:
                break
            term = origins[-1]
        return None
