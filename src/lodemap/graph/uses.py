"""The uses of one symbol, and the calls that it makes, resolved on demand."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from lodemap.resolve.hierarchy import Hierarchy
from lodemap.resolve.links import Linker
from lodemap.resolve.sites import CALLING_ROLES, SURE, Link
from lodemap.syntax.expressions import CALL, MEMBER, SELF, SELF_TYPE, SUPER, Expr, name_in
from lodemap.syntax.facts import FUNCTION_KINDS, Definition


class Uses:
    __slots__ = ("dispatched", "guesses", "links", "unresolved")

    def __init__(self, links: list[Link], guesses: list[Link], unresolved: list[Link]) -> None:
        self.links = links
        self.guesses = guesses
        self.unresolved = unresolved
        self.dispatched: list[Link] = []  # bound to a base member that the symbol overrides

    def where(self, test: Callable[[Link], bool]) -> Uses:
        return Uses(*([*filter(test, links)] for links in (self.links, self.guesses, self.unresolved)))


def references_of(linker: Linker, declarations: Sequence[Definition], calls_only: bool = False) -> Uses:
    covered: set[Definition] = set()
    found = []
    for declaration in declarations:
        if declaration not in covered:
            covered |= linker.mentions.same_symbol(declaration)
            found.append(linker.references(declaration, calls_only))
    links = _distinct(link for each in found for link in each.links)
    guesses = _distinct((link for each in found for link in each.guesses), links)
    return Uses(links, guesses, _distinct(link for each in found for link in each.unresolved))


def calls_of(linker: Linker, hierarchy: Hierarchy, declarations: Sequence[Definition]) -> Uses:
    """Calls and constructions; for a function, also where it is taken as a value and calls through its bases."""
    primary = declarations[0]
    if primary.kind not in FUNCTION_KINDS:
        return references_of(linker, declarations, calls_only=True)
    uses = references_of(linker, declarations).where(_may_run)
    if bases := hierarchy.overridden(primary):
        through_bases = references_of(linker, bases).where(_may_run).links
        family = {None, *_family(linker, hierarchy, primary)}
        open_calls = (link for link in through_bases if not is_pinned(link) and class_of_self(linker, link) in family)
        uses.dispatched = _distinct(open_calls, uses.links)
    return uses


def calls_from(linker: Linker, declarations: Sequence[Definition]) -> Uses:
    """The calls inside a symbol, and the functions that it takes as values."""
    uses = Uses([], [], [])
    for link in (link for declaration in declarations for link in linker.within(declaration)):
        if link.target is None:
            if link.role in CALLING_ROLES:
                uses.unresolved.append(link)
        elif link.role in CALLING_ROLES or (link.role == "read" and link.target.kind in FUNCTION_KINDS):
            (uses.links if link.score >= SURE else uses.guesses).append(link)
    return uses


def is_pinned(link: Link) -> bool:
    """Whether a site goes through `super`, so that no override of its target can take the call."""
    receiver = _receiver(link)
    return receiver is not None and receiver[0] == SUPER


def class_of_self(linker: Linker, link: Link) -> Definition | None:
    """The class in which a site is written, if its receiver is `self`."""
    receiver = _receiver(link)
    scope = link.file.definitions[receiver[1]] if receiver and receiver[0] in (SELF, SELF_TYPE) else None
    while scope is not None:
        if owner := linker.resolver.classes.owner(scope):
            return owner
        scope = scope.outer
    return None


def _receiver(link: Link) -> Expr | None:
    named = name_in(link.site[1]) if link.site[0] == CALL else link.site
    return named[3] if named and named[0] == MEMBER else None


def _family(linker: Linker, hierarchy: Hierarchy, member: Definition) -> set[Definition]:
    """The classes in which `self` may be an object that has this member: its heirs, and all their ancestors."""
    owner = linker.resolver.classes.owner(member)
    found = [owner, *hierarchy.descendants(owner)] if owner else []
    family = set(found)
    for each in found:  # grows
        bases = [base for base in hierarchy.supertypes(each) if base not in family]
        family.update(bases)
        found += bases
    return family


def _may_run(link: Link) -> bool:
    return link.role in CALLING_ROLES or link.role == "read"


def _distinct(links: Iterable[Link], known: Iterable[Link] = ()) -> list[Link]:
    places = {(link.file.path, link.at) for link in known}
    return list({place: link for link in links if (place := (link.file.path, link.at)) not in places}.values())
