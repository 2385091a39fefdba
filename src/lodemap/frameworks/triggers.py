"""Finds the frameworks' modules and their triggers without importing any. A framework's id is `family.module`."""

from __future__ import annotations

import os
import re
from functools import cache, lru_cache
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING, Final

from lodemap.catalogue import CODE, LANGUAGES
from lodemap.syntax.expressions import called_names
from lodemap.syntax.facts import FileFacts
from lodemap.syntax.fields import IDENTIFIER, WRITTEN_MODULE

if TYPE_CHECKING:
    from lodemap.frameworks.framework import Trigger

FOLDER: Final = os.path.dirname(__file__)
EVERY_FAMILY: Final = "any"  # the folder of what applies to code in every language; such a module has only `read`


@cache
def ids_in(family: str) -> list[str]:
    """A module whose name starts with `_` holds what several frameworks of the family share."""
    folder = os.path.join(FOLDER, family)
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    stems = (name.removesuffix(".py") for name in names if not name.startswith("_"))
    return [f"{family}.{stem}" for stem in stems if stem.isidentifier()]


@cache
def trigger_of(framework: str) -> Trigger:
    import ast

    from lodemap.frameworks.framework import Trigger

    path = os.path.join(FOLDER, *framework.split("."))
    with open(os.path.join(path, "__init__.py") if os.path.isdir(path) else f"{path}.py", encoding="utf-8") as file:
        statement = re.search(r"(?m)^TRIGGER\b.*(\n[ )].*)*", file.read())
    match statement and ast.parse(statement[0]).body[0]:
        case ast.AnnAssign(value=ast.Call(args=given, keywords=named)):
            return Trigger(*map(ast.literal_eval, given), **{str(k.arg): ast.literal_eval(k.value) for k in named})
    raise ValueError(f"the framework {framework} has no `TRIGGER: Final = Trigger(...)`")


def all_triggers() -> dict[str, Trigger]:
    families = [*dict.fromkeys(language.family for language in LANGUAGES.values()), EVERY_FAMILY]
    return {framework: trigger_of(framework) for family in families for framework in ids_in(family)}


def triggered_by(facts: FileFacts, source: bytes) -> list[str]:
    """The frameworks whose trigger one file shows."""
    language = LANGUAGES[facts.language]
    signs = _signs(language.family, language.purpose == CODE or language.embeds_code)
    found: set[str] = set()
    for module in {site[WRITTEN_MODULE] for site in facts.imports} if signs.imports else ():
        found.update(signs.of_import(module))
    if signs.names:
        used = signs.names.keys() & chain(map(itemgetter(IDENTIFIER), facts.uses), called_names(facts.calls))
        found.update(*[signs.names[name] for name in used])
    found.update(*[signs.defines[name] for name in signs.defines.keys() & (facts.definitions[0].names or {}).keys()])
    found.update(*[signs.by_word[word] for word in signs.words.found_in(source)])
    return sorted(found)


class _Signs:
    """Some frameworks, by each part of their triggers."""

    def __init__(self, frameworks: list[str]) -> None:
        from lodemap.syntax.words import Words

        def by(part: str) -> dict[str, list[str]]:
            table: dict[str, list[str]] = {}
            for framework in frameworks:
                for sign in getattr(trigger_of(framework), part):
                    table.setdefault(sign, []).append(framework)
            return table

        self.imports, self.names, self.defines, self.by_word = map(by, ("imports", "names", "defines", "words"))
        self.words = Words(*self.by_word)
        self.of_import = lru_cache(maxsize=4096)(self._of_import)

    def _of_import(self, module: str) -> list[str]:
        """An import of `a.b/c` shows the frameworks of `a`, of `a.b` and of `a.b/c`."""
        outer = [module[: end.start()] for end in re.finditer(r"[./:]|\Z", module)]
        return [framework for each in outer for framework in self.imports.get(each, ())]


@cache
def _signs(family: str, is_code: bool) -> _Signs:
    return _Signs(ids_in(family) + (ids_in(EVERY_FAMILY) if is_code else []))
