"""TypeScript's object literals and JSX tags that lack a member which their type has come to require.

The resolver does not tell `Partial<Cart>` from `Cart`, so a type counts only where it is written plainly.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from lodemap.catalogue import conventions_of
from lodemap.checking.comparison import Breakage, Comparison
from lodemap.resolve.hierarchy import Hierarchy
from lodemap.resolve.monikers import enclosing, owner_of, qualified_name
from lodemap.resolve.sites import Link
from lodemap.resolve.values import TYPES, VALUES
from lodemap.syntax.expressions import (
    BUILTIN,
    DEFINED,
    GENERIC,
    INSTANCE,
    NOTHING,
    PROTOCOL,
    TYPE_MEMBER,
    TYPE_NAME,
    UNION,
    Expr,
)
from lodemap.syntax.facts import BODILESS, FUNCTION_KINDS, Definition, FileFacts
from lodemap.syntax.fields import (
    ARGUMENTS,
    AT,
    DEFINITION_INDEX,
    IDENTIFIER,
    ITEMS,
    OP,
    OPERAND,
    PARAMETER_TYPE,
    PROTOCOL_OPERAND,
    TYPE_ARGUMENTS,
)

_CONTAINERS: Final = ("Array", "Promise")
_COMPONENT_TYPES: Final = ("FC", "FunctionComponent")
_CAST: Final = re.compile(rb"(?:\bas\s+(?:\w+<)?|\W<)(?:\w+\.)?\Z")
_LONGEST_CAST: Final = 60  # bytes before the type's name
_TAG_MARKS: Final = re.compile(rb'\{(?:\s*\.\.\.)?|[}>]|="[^"]*"')


def literals_that_lack_a_member(change: Comparison) -> Iterator[Breakage]:
    required: dict[Definition, dict[Definition, None]] = {}
    for member in (*_newly_required(change), *_lost_by_literals(change)):
        if member.outer and member.outer.kind == "interface" and member.name.isidentifier():
            required.setdefault(member.outer, {})[member] = None
    hierarchy = Hierarchy(change.after.resolver, finds_by_use=False)
    for owner, members in required.items():
        heirs = [each for each in hierarchy.descendants(owner) if each.kind == "interface"] if owner.name else []
        lost = _lost_names(change, owner)  # a literal that has a member under its old name is reported for that
        for file, at, what, given in (use for shape in (owner, *heirs) for use in _uses_of(change, shape)):
            for member in members if lost.isdisjoint(given) else ():
                is_given = member.name in given or (what.startswith("`<") and member.name == "children")
                if not is_given and not change.is_optional(member):
                    yield Breakage(file, at, f"{what} lacks `{qualified_name(member)}`", None, member)


def _newly_required(change: Comparison) -> Iterator[Definition]:
    for each in change.changes:
        if (member := each.new) and _is_checked(member.file) and (holder := owner_of(member)):
            was_required = each.old and each.old.name == member.name and not change.is_optional(each.old)
            if not was_required and change.namesakes_before(holder):
                yield member


def _lost_by_literals(change: Comparison) -> Iterator[Definition]:
    """The members of types that a literal had, and may no longer have."""
    resolver = change.before.resolver
    for lost in (each.old for each in change.changes if each.old in change.without_namesake):
        if lost and lost.outer and lost.outer.kind == "object" and _is_checked(lost.file):
            found = resolver.members.lookup(resolver.expected.of_literal(lost.outer), lost.name, VALUES)
            declared = (each for each in found.definitions if not each.file.is_stub) if found else ()
            yield from (now for each in declared for now in change.namesakes_now(each))


def _lost_names(change: Comparison, shape: Definition) -> set[str]:
    holder = _holder(shape)
    earlier = (each.old for each in change.changes if each.old in change.without_namesake)
    names = {d.name for d in earlier if d and (owner := owner_of(d)) and holder in change.namesakes_now(owner)}
    return names.difference(shape.names or ())


def _holder(shape: Definition) -> Definition:
    """The interface itself, or the alias or function in which an anonymous type is written."""
    return shape if shape.name else enclosing(shape.file, shape.start)


def _is_checked(file: FileFacts) -> bool:
    return conventions_of(file.path).compiler_counts_arguments


def _uses_of(change: Comparison, shape: Definition) -> Iterator[tuple[FileFacts, int, str, set[str]]]:
    """Each literal or tag that must have the shape: its place, what it is, and the names of all its members."""
    resolver, holder = change.after.resolver, _holder(shape)
    naming = resolver.files_with(holder.name, resolver.rules[shape.file.language].family) if holder.name else ()
    for file in filter(_is_checked, dict.fromkeys([shape.file, *naming])):
        for each in file.definitions:
            if each.kind == "object" and _is_plainly(change, _element(each.context), file, shape):
                yield from _literal(each)
            elif each.kind in FUNCTION_KINDS and each.name and not _has_overloads(each):
                for place, type in enumerate(_parameter_types(each)):
                    if _is_plainly(change, type, file, shape):
                        for call in change.after.references(each, calls_only=True).links:
                            yield from _argument(change, call, place) if _is_checked(call.file) else ()


def _has_overloads(function: Definition) -> bool:
    return any(each.flags & BODILESS for each in function.file.named(function.name))


def _parameter_types(function: Definition) -> list[Expr | None]:
    declared = function.context[OPERAND] if function.context and function.context[OP] == INSTANCE else None
    if declared and _is_generic(declared, _COMPONENT_TYPES):
        return [declared[TYPE_ARGUMENTS][0]]
    return [parameter[PARAMETER_TYPE] for parameter in function.parameters]


def _is_generic(type: Expr, names: tuple[str, ...]) -> bool:
    is_named = type[OP] == GENERIC and type[OPERAND][OP] in (BUILTIN, TYPE_NAME, TYPE_MEMBER)
    return is_named and type[OPERAND][IDENTIFIER] in names and bool(type[TYPE_ARGUMENTS])


def _element(context: Expr | None) -> Expr | None:
    """The type that is written for a literal, or for the array or promise that holds it."""
    while context and context[OP] == PROTOCOL:
        context = context[PROTOCOL_OPERAND]
    type = context[OPERAND] if context and context[OP] == INSTANCE else None
    while type and _is_generic(type, _CONTAINERS):
        type = type[TYPE_ARGUMENTS][0]
    return type


def _is_plainly(change: Comparison, type: Expr | None, file: FileFacts, shape: Definition) -> bool:
    """Whether a type is the shape and nothing else but null. A cast allows members to be missing."""
    if type and type[OP] == UNION:
        others = [each for each in type[ITEMS] if each != NOTHING]
        type = others[0] if len(others) == 1 else None
    if type and type[OP] == GENERIC:
        type = type[OPERAND]
    if type and type[OP] == DEFINED:
        return file.definitions[type[DEFINITION_INDEX]] is shape and not _is_cast(change, file, shape.start)
    if not type or type[OP] not in (TYPE_NAME, TYPE_MEMBER) or _is_cast(change, file, type[AT]):
        return False
    meant = change.after.resolver.resolve(type, file, TYPES).definitions
    return any(
        d is shape or (d.file is shape.file and d.kind == "type" and d.type == (DEFINED, shape.index)) for d in meant
    )


def _is_cast(change: Comparison, file: FileFacts, at: int) -> bool:
    return bool(_CAST.search((change.snapshot.source(file.path) or b"")[max(0, at - _LONGEST_CAST) : at]))


def _literal(literal: Definition) -> Iterator[tuple[FileFacts, int, str, set[str]]]:
    names = set(literal.names or ())
    if not literal.bases and not literal.wildcards and not any(name.startswith("[") for name in names):
        yield literal.file, literal.start, "An object", names


def _argument(change: Comparison, call: Link, place: int) -> Iterator[tuple[FileFacts, int, str, set[str]]]:
    source, arguments = change.snapshot.source(call.file.path) or b"", call.site[ARGUMENTS]
    if source[call.at - 1 : call.at] == b"<":
        has_defaults = call.target and b"defaultProps" in (change.snapshot.source(call.target.file.path) or b"")
        if place == 0 and not has_defaults and (words := _words_in_tag(source, call.at)):
            yield call.file, call.at, f"`<{call.name}>`", words
    elif place < len(arguments) and arguments[place][OP] == DEFINED:
        given = call.file.definitions[arguments[place][DEFINITION_INDEX]]
        yield from _literal(given) if given.kind == "object" else ()


def _words_in_tag(source: bytes, start: int) -> set[str]:
    """Those outside its values. None at all if it spreads an object."""
    depth, outside = 0, []
    for mark in _TAG_MARKS.finditer(source, start):
        if not depth:
            outside.append(source[start : mark.start()])
            if mark[0] == b">" or mark[0].endswith(b"..."):
                return (
                    set(re.findall(r"[\w$]+", b" ".join(outside).decode(errors="replace")))
                    if mark[0] == b">"
                    else set()
                )
        depth += mark[0].startswith(b"{") - (mark[0] == b"}")
        start = mark.end()
    return set()
