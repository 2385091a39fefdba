"""Classes that lack a member which their interface or abstract base requires: a new one, or one that they lost."""

from __future__ import annotations

from collections.abc import Iterator

from lodemap.catalogue import conventions_of
from lodemap.checking.comparison import Breakage, Comparison
from lodemap.checking.conversions import Conversions
from lodemap.graph.diff import MODIFIED
from lodemap.resolve.hierarchy import Hierarchy
from lodemap.resolve.monikers import qualified_name
from lodemap.resolve.values import ALL_SPACES, Instance
from lodemap.syntax.facts import ABSTRACT, FUNCTION_KINDS, STATIC, Definition


def implementations_that_lack_a_member(change: Comparison) -> Iterator[Breakage]:
    conversions, classes = Conversions(change), change.after.resolver.classes
    lacking = {
        (heir, member): was
        for heir, member, was in _suspects(change)
        if _is_concrete(change, heir) and _lacks(change, heir, member)
    }
    for (heir, member), was in lacking.items():
        if conventions_of(heir.file.path).interfaces_are_implicit:
            is_proven = member.outer is not None and conversions.is_used_as(heir, member.outer)
        else:  # to mend a class is to mend its heirs
            above = (each.definition for each in classes.ancestors(heir) if isinstance(each, Instance))
            is_proven = not any((each, member) in lacking for each in above if each is not heir)
        if is_proven:
            own = change.after.resolver.members.lookup(Instance(heir), member.name, ALL_SPACES)
            has_other = own and not all(each.flags & ABSTRACT for each in own.definitions)
            why = f"`{heir.name}` lacks `{qualified_name(member)}`" + ": its own has other parameters" * bool(has_other)
            yield Breakage(heir.file, heir.at, why, was, member)


def is_required(change: Comparison, member: Definition) -> bool:
    return bool(member.flags & ABSTRACT) and not member.flags & STATIC and not change.is_optional(member)


def _suspects(change: Comparison) -> Iterator[tuple[Definition, Definition, Definition | None]]:
    """A class, a member that it may have to have, and what that member or the class's own was."""
    before, now = Hierarchy(change.before.resolver, False), Hierarchy(change.after.resolver, False)
    for each in change.changes:
        old, new = each.old, each.new
        if each.what == MODIFIED and old and new and len(old.parameters) == len(new.parameters):
            continue
        if new and new.outer and is_required(change, new):
            heirs = list(now.descendants(new.outer))
            if conventions_of(new.file.path).interfaces_are_implicit:  # those that no longer satisfy it
                earlier = (heir for owner in change.namesakes_before(new.outer) for heir in before.descendants(owner))
                heirs = [heir_now for heir in earlier for heir_now in change.namesakes_now(heir)]
            yield from ((heir, new, old) for heir in heirs)
        if old and old.kind in FUNCTION_KINDS and (owner := before.classes.owner(old)):
            yield from _heirs_of_lost(change, before, owner, old)


def _heirs_of_lost(
    change: Comparison, before: Hierarchy, owner: Definition, lost: Definition
) -> Iterator[tuple[Definition, Definition, Definition]]:
    """The classes for which a method that is gone or changed implemented a required one."""
    bases = before.overridden(lost)
    if conventions_of(lost.file.path).interfaces_are_implicit:  # a type may satisfy one with the methods that it embeds
        interfaces = (base for heir in before.descendants(owner) for base in before.supertypes(heir))
        bases += [each for base in interfaces for each in before.classes.members(base, lost.name)]
    for member in dict.fromkeys(now for base in bases for now in change.namesakes_now(base)):
        for heir in (owner, *before.descendants(owner)) if is_required(change, member) else ():
            yield from ((heir_now, member, lost) for heir_now in change.namesakes_now(heir))


def _is_concrete(change: Comparison, heir: Definition) -> bool:
    """Where no keyword says so, a class is abstract if it declares an abstract member or has heirs to complete it."""
    resolver = change.after.resolver
    if heir.kind in ("interface", "trait", "impl") or heir.flags & ABSTRACT:
        return False
    if conventions_of(heir.file.path).abstract_classes_are_marked:
        return True
    members = (member for named in resolver.classes.table(heir).values() for member in named)
    return not any(member.flags & ABSTRACT for member in members) and not any(Hierarchy(resolver).descendants(heir))


def _lacks(change: Comparison, heir: Definition, member: Definition) -> bool:
    """It must have no base outside the project, which may supply the member."""
    resolver = change.after.resolver
    ancestors = [each.definition if isinstance(each, Instance) else None for each in resolver.classes.ancestors(heir)]
    namesakes = [d for ancestor in ancestors if ancestor for d in resolver.classes.members(ancestor, member.name)]
    if None in ancestors:
        return False
    if conventions_of(heir.file.path).interfaces_are_implicit:  # an embedded interface does supply its methods
        return all(d.kind in FUNCTION_KINDS and len(d.parameters) != len(member.parameters) for d in namesakes)
    return member.outer in ancestors and all(is_required(change, each) for each in namesakes)
