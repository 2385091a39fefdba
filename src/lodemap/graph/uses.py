"""The uses of one symbol, and the calls that it makes, resolved on demand."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from lodemap.resolve.hierarchy import Hierarchy
from lodemap.resolve.links import Linker
from lodemap.resolve.roles import CALLING_ROLES, Role
from lodemap.resolve.sites import SURE, Link
from lodemap.resolve.values import ALL_SPACES, Class, Instance, Super, alternatives
from lodemap.syntax.expressions import CALL, MEMBER, VALUE_NAMES, name_in
from lodemap.syntax.facts import ABSTRACT, FUNCTION_KINDS, Definition
from lodemap.syntax.fields import CALLEE, OP, RECEIVER, SCOPE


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
            covered |= linker.site_finder.same_symbol(declaration)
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
        family = _family(hierarchy, linker.resolver.classes.owner(primary))
        open_calls = (
            link
            for link in through_bases
            if (classes := receivers_of(linker, link)) is None or not family.isdisjoint(classes)
        )
        uses.dispatched = _distinct(open_calls, uses.links)
    return uses


def calls_from(linker: Linker, declarations: Sequence[Definition]) -> Uses:
    """The calls inside a symbol, and the functions that it takes as values."""
    uses = Uses([], [], [])
    for link in (link for declaration in declarations for link in linker.within(declaration)):
        if link.target is None:
            if link.role in CALLING_ROLES:
                uses.unresolved.append(link)
        elif link.role in CALLING_ROLES or (link.role == Role.READ and link.target.kind in FUNCTION_KINDS):
            (uses.links if link.score >= SURE else uses.guesses).append(link)
    return uses


def receivers_of(linker: Linker, link: Link) -> list[Definition] | None:
    """The classes whose heirs may take a call with an override, where those are narrower than its target's own class.

    Empty for a call that no override can take, such as one through `super`. None if any override may.
    """
    resolver, target = linker.resolver, link.target
    named = name_in(link.site[CALLEE]) if link.site[OP] == CALL else link.site
    owner = resolver.classes.owner(target) if target and target.kind in FUNCTION_KINDS else None
    if target is None or owner is None or named is None or named[OP] not in VALUE_NAMES:
        return None
    if named[OP] == MEMBER:
        receiver = resolver.evaluate(named[RECEIVER], link.file)
    else:
        receiver = resolver.types.self_in(link.file.definitions[named[SCOPE]])
    classes = []
    for value in alternatives(receiver):
        instance = value.instance if isinstance(value, Class) else value
        if isinstance(value, Super):
            continue
        if not isinstance(instance, Instance):
            return None
        if isinstance(value, Class) and named[OP] == MEMBER and named[RECEIVER][1:2] == (instance.definition.name,):
            continue  # the class is named, as in `Base.save(self)`
        if resolver.classes.view(instance, owner) is None:
            return None
        taker = _delegate(linker, instance.definition, owner) if target.flags & ABSTRACT else instance.definition
        if taker is owner:
            return None
        classes.append(taker)
    return classes


def _delegate(linker: Linker, holder: Definition, owner: Definition) -> Definition:
    """A concrete type that has only an interface's empty method passes the call to an object of that interface."""
    classes = linker.resolver.classes
    if owner.kind != "interface" or holder.kind not in ("struct", "class", "object") or holder.flags & ABSTRACT:
        return holder
    bases = (each for each in classes.ancestors(holder) if isinstance(each, Instance))
    return next((b.definition for b in bases if b.definition.kind == "interface" and classes.view(b, owner)), owner)


def overrides_reached(
    linker: Linker, hierarchy: Hierarchy, member: Definition, classes: list[Definition]
) -> list[Definition]:
    """What the heirs of these classes have in place of a member."""
    lookup = linker.resolver.members.lookup
    heirs = (heir for each in classes for heir in hierarchy.descendants(each))
    found = (lookup(Instance(heir), member.name, ALL_SPACES) for heir in heirs)
    others = dict.fromkeys(d for each in found if each for d in each.definitions if d is not member)
    return [d for d in others if member in hierarchy.overridden(d)]


def calls_reaching(linker: Linker, hierarchy: Hierarchy, uses: Uses, heirs: Sequence[Definition]) -> Uses:
    """Of the calls of an inherited member, those whose receiver may be an object of one of these classes."""
    family = {each for heir in heirs for each in _family(hierarchy, heir)}

    def may_reach(link: Link) -> bool:
        classes = receivers_of(linker, link)
        if classes == []:  # through `super` or a named class, so the receiver is the caller's own object
            own = linker.resolver.types.self_in(link.file.scope_at(link.at))
            classes = [own.definition] if isinstance(own, Instance) else None
        return classes is None or not family.isdisjoint(classes)

    kept = uses.where(may_reach)
    kept.dispatched = [*filter(may_reach, uses.dispatched)]
    return kept


def _family(hierarchy: Hierarchy, owner: Definition | None) -> set[Definition]:
    """The types that an object of a class may be known by: the class, its heirs, and all their ancestors."""
    found = [owner, *hierarchy.descendants(owner)] if owner else []
    family = set(found)
    for each in found:  # grows
        bases = [base for base in hierarchy.supertypes(each) if base not in family]
        family.update(bases)
        found += bases
    return family


def _may_run(link: Link) -> bool:
    return link.role in CALLING_ROLES or link.role == Role.READ


def _distinct(links: Iterable[Link], known: Iterable[Link] = ()) -> list[Link]:
    places = {(link.file.path, link.at) for link in known}
    return list({place: link for link in links if (place := (link.file.path, link.at)) not in places}.values())
