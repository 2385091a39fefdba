"""Follows a name through the imports, exports and constants that rename it."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Final, NamedTuple

from lodemap.catalogue import LANGUAGES, TEMPLATE
from lodemap.resolve.values import ALL_SPACES
from lodemap.syntax.expressions import NAMING, Expr
from lodemap.syntax.facts import Definition, FileFacts, derived
from lodemap.syntax.fields import IDENTIFIER, OP
from lodemap.syntax.keys import DEFAULT_EXPORT, IMPORTS, RENAMES, aliases, held_by, renamings

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver

MAX_HOPS: Final = 3  # through constants that only repeat a name

_aliases, _renamings = derived(aliases), derived(renamings)


class Spellings(NamedTuple):
    names: list[str]  # names that any file may use
    importers: list[FileFacts]  # the only files that can import it as one of `unnamed_exports`


def spellings(
    resolver: "Resolver", own: list[tuple[str, FileFacts]], meant: Collection[Definition], checks_all: bool
) -> Spellings:
    """All the names for some definitions, given their own. Without `checks_all`, namesakes' aliases come too."""
    rules = resolver.rules[own[0][1].language]
    unnamed = rules.modules.unnamed_exports

    def is_meant(original: Expr, file: FileFacts, hops: int = 0) -> bool:
        found = resolver.resolve(original, file, ALL_SPACES)
        return any(
            d in meant or (hops < MAX_HOPS and (held := held_by(d)) is not None and is_meant(held, d.file, hops + 1))
            for each in (found, *found.others)
            for d in each.definitions
        )

    names: dict[str, None] = {}
    modules: set[FileFacts] = set()
    importers: dict[FileFacts, None] = {}
    pending = list(own)
    for name, origin in pending:  # the list grows as new names turn up
        if name in unnamed and origin not in modules:
            modules.add(origin)
            names[DEFAULT_EXPORT] = None
            for word in rules.modules.import_words(origin):
                for file in resolver.files_with(IMPORTS + word, rules.family):
                    importers[file] = None
                    taken = [
                        (new, old) for new, old in _aliases(file) if old[OP] in NAMING and old[IDENTIFIER] in unnamed
                    ]
                    pending += [(new, file) for new, old in taken if is_meant(old, file)]
        elif name not in unnamed and name not in names:
            names[name] = None
            # Each import of a whole module renames the empty name, but none of those can mean a template.
            is_template = not name and LANGUAGES[origin.language].purpose == TEMPLATE
            for file in () if is_template else resolver.files_with(RENAMES + name, rules.family):
                renamed = [(new, old) for new, old in _renamings(file) if old[IDENTIFIER] == name]
                pending += [(new, file) for new, old in renamed if not checks_all or is_meant(old, file)]
    return Spellings(list(names), list(importers))
