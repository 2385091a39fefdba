"""Links the project's sites to libraries' definitions, for the questions that ask about those."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from lodemap.libraries.stubbed import members_behind_stub
from lodemap.resolve.aliases import Spellings, spellings
from lodemap.resolve.handed_back import holds_ours
from lodemap.resolve.library_view import LibraryView
from lodemap.resolve.links import Linker
from lodemap.resolve.references import SiteFinder
from lodemap.resolve.sites import BY_NAME, SURE
from lodemap.resolve.targets import Target, Targets
from lodemap.resolve.values import UNKNOWN, Derived, External, Instance, Value, alternatives
from lodemap.syntax.expressions import FILLED, KEY, MEMBER, Expr
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import AT, IDENTIFIER, OP, RECEIVER
from lodemap.syntax.keys import renamings

if TYPE_CHECKING:
    from lodemap.resolve.compiled import Ruling
    from lodemap.resolve.resolver import Resolver


class InformedView(LibraryView):
    """Where a library's types are too intricate to follow, it takes what a framework's stub told the project."""

    def __init__(self, own: Resolver) -> None:
        super().__init__(own)
        self._own = own

    def evaluate(self, expr: Expr, file: FileFacts) -> Value:
        known = self._own.evaluate(expr, file) if file.is_ours else UNKNOWN
        if all(map(_is_plainly_ours, alternatives(known))):
            return known
        value = super().evaluate(expr, file)
        is_lost = all(each is UNKNOWN or isinstance(each, External) for each in alternatives(value))
        return known if is_lost and holds_ours(known) else value


def _is_plainly_ours(value: Value) -> bool:
    if isinstance(value, Derived):
        return any(_is_plainly_ours(each) for operand in value.operands for each in alternatives(operand))
    return isinstance(value, Instance) and value.definition.file.is_ours and not value.arguments


class _LibraryTargets(Targets):
    def is_linked_to(self, file: FileFacts) -> bool:
        return not file.is_stub

    def is_shown(self, definition: Definition | None) -> bool:
        """The members of a library's anonymous types have no other declaration to show."""
        if definition is not None and definition.file.is_library and definition.name.isidentifier():
            return True
        return super().is_shown(definition)


class _LibrarySites(SiteFinder):
    def __init__(self, resolver: Resolver, targets: Targets) -> None:
        super().__init__(resolver, targets)
        self.public_names: dict[Definition, str] = {}

    def spellings_of(self, wanted: Collection[Definition], family: str) -> Spellings:
        """No store key lists a library's aliases, so those in the definition's file and the question are added."""
        found = super().spellings_of(wanted, family)
        for definition in [each for each in wanted if each.file.is_library]:
            names = [new for new, old in renamings(definition.file) if old[IDENTIFIER] == definition.name]
            names += () if definition.parent else self.resolver.rules[family].modules.unnamed_exports
            own = [(name, definition.file) for name in (self.public_names.get(definition, definition.name), *names)]
            more = spellings(self.resolver, own, wanted, True)
            found = Spellings([*dict.fromkeys(found.names + more.names)], found.importers + more.importers)
        return found


class LibraryLinker(Linker):
    """Gives the project's links, but that a site which those leave without proof may lead into a library."""

    site_finder: _LibrarySites

    def __init__(self, own: Linker) -> None:
        super().__init__(view := InformedView(own.resolver), infers=False)
        self.targets = _LibraryTargets(view, shows_local_fields=True)
        self.site_finder = _LibrarySites(view, self.targets)
        self._own = own

    def first_pass(self) -> Linker:
        return self

    def bind(self, role: str, named: Expr, whole: Expr, file: FileFacts, ruling: Ruling | None) -> list[Target]:
        if file.is_library:
            return super().bind(role, named, whole, file, None)
        compiled = self._own.resolver.compiled
        ruling = compiled.rulings(file, [named[AT]]).get(named[AT]) if compiled else None
        own = self._own.bind(role, named, whole, file, ruling)
        is_proven = any(target and score >= SURE and via not in ("name", "flow") for target, score, via in own)
        if is_proven or not self._own.resolver.handed_back.has_libraries(file):
            return own
        seen = super().bind(role, named, whole, file, None)
        installed: list[Target] = [(d, score, via) for d, score, via in seen if d and d.file.is_library]
        if not installed and named[OP] == MEMBER and (receiver := named[RECEIVER])[OP] not in (KEY, FILLED):
            value = self._own.resolver.evaluate(receiver, file)
            installed = [
                (d, BY_NAME, "name") for d in members_behind_stub(self.resolver, value, named[IDENTIFIER], file)
            ]
        return installed or own
