"""Tells the class of an untyped receiver from the methods that its file calls on values of the same name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from lodemap.resolve.values import CALLS, External, Instance
from lodemap.syntax.casing import pascal_case
from lodemap.syntax.expressions import CALL, INDEX, MEMBER, NAME, SELF, SELF_TYPE, Expr
from lodemap.syntax.facts import STATIC, Definition, FileFacts, derived
from lodemap.syntax.fields import CALLEE, IDENTIFIER, OP, OPERAND, RECEIVER
from lodemap.syntax.keys import DEFINES

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver

FEWEST_ON_A_NAME: Final = 2  # methods that the class must have, and no core class, of those called on one spelling
FEWEST_IN_A_FILE: Final = 4  # or of those called on anything in the file, and at least half of them


def by_usage(resolver: Resolver, site: Expr, candidates: Sequence[Definition], file: FileFacts) -> Definition | None:
    methods = {owner: d for d in candidates if not d.flags & STATIC and (owner := resolver.classes.owner(d))}
    called = _called_by_spelling(file)
    spelling = _spelling(site[RECEIVER])
    on_name = called.get(spelling, set()) if spelling else {site[IDENTIFIER]}
    possible = [owner for owner in methods if all(_has(resolver, owner, name) for name in on_name)]
    telling = [name for name in on_name if not _is_core(resolver, name)]
    if not telling or _passes_a_library(resolver, site[RECEIVER], file):
        return None
    if len(telling) < FEWEST_ON_A_NAME:
        in_file = {name for names in called.values() for name in names if not _is_core(resolver, name)}
        counts = {owner: sum(_has(resolver, owner, name) for name in in_file) for owner in possible}
        most = max(counts.values(), default=0)
        if most < max(FEWEST_IN_A_FILE, len(in_file) / 2):
            return None
        possible = [owner for owner in possible if counts[owner] > most / 2]
    if len(possible) != 1 or _is_named_for_another(resolver, spelling, possible[0], site[IDENTIFIER]):
        return None
    return methods[possible[0]]


def is_spelt_like(receiver: Expr, owner: Definition) -> bool:
    return _class_name(_spelling(receiver)) == owner.name


def _class_name(spelling: str) -> str:
    return pascal_case(spelling.replace("_", "-"))


def _passes_a_library(resolver: Resolver, receiver: Expr, file: FileFacts) -> bool:
    """As `Rails.application.credentials.github` does."""
    while receiver[OP] in (CALL, INDEX, MEMBER):
        if receiver[OP] == MEMBER and not resolver.sources.files_with(DEFINES + receiver[IDENTIFIER]):
            return True
        receiver = receiver[RECEIVER if receiver[OP] == MEMBER else OPERAND]
    return isinstance(resolver.evaluate(receiver, file), External)


def _is_named_for_another(resolver: Resolver, spelling: str, owner: Definition, method: str) -> bool:
    """Whether the receiver is spelt like a class that has another method of that name."""
    classes = (d for d in resolver.defined_as(_class_name(spelling), "ruby") if d.kind == "class")
    own = resolver.members.lookup(Instance(owner), method, CALLS)
    others = (resolver.members.lookup(Instance(each), method, CALLS) for each in classes)
    return any(found and found.definitions and own and found.definitions != own.definitions for found in others)


def _has(resolver: Resolver, owner: Definition, name: str) -> bool:
    return resolver.memo.keep((_has, owner, name), _find_has, resolver, owner, name)


def _find_has(resolver: Resolver, owner: Definition, name: str) -> bool:
    found = resolver.members.lookup(Instance(owner), name, CALLS)
    return found is not None and bool(found.definitions)


def _is_core(resolver: Resolver, name: str) -> bool:
    """Whether a class of Ruby itself has the method, or nothing in the project does."""
    return resolver.memo.keep((_is_core, name), _find_is_core, resolver, name)


def _find_is_core(resolver: Resolver, name: str) -> bool:
    files = resolver.files_with(DEFINES + name, "ruby")
    return not files or any(file.is_stub for file in files)


def _spelling(receiver: Expr) -> str:
    """`root` for a variable of that name, and also for `doc.root`; `items[]` for an element of `items`."""
    if receiver[OP] == INDEX:
        return (inner := _spelling(receiver[OPERAND])) and f"{inner}[]"
    named = receiver[CALLEE] if receiver[OP] == CALL else receiver
    if named[OP] == MEMBER and named[IDENTIFIER] in ("first", "last"):
        return _spelling((INDEX, named[RECEIVER]))
    return str(named[IDENTIFIER]).lstrip("@") if named[OP] in (NAME, MEMBER) else ""


@derived
def _called_by_spelling(file: FileFacts) -> dict[str, set[str]]:
    called: dict[str, set[str]] = {}
    for site in [call[CALLEE] for call in file.calls]:
        if site[OP] == MEMBER and site[RECEIVER][OP] not in (SELF, SELF_TYPE):
            called.setdefault(_spelling(site[RECEIVER]), set()).add(site[IDENTIFIER])
    return called
