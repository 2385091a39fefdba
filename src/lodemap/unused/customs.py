"""What a language, a framework or a library reaches without naming it, and what one of them might."""

from __future__ import annotations

import re
from posixpath import dirname
from typing import Final

from lodemap.catalogue import conventions_of
from lodemap.conventions import MAIN_NAMES
from lodemap.files.roles import is_test_module
from lodemap.graph.records import hierarchy_of, is_hook
from lodemap.resolve.links import Linker
from lodemap.resolve.monikers import owner_of, parameter_label, qualified_name, visible_definitions, visible_named
from lodemap.resolve.values import Instance
from lodemap.syntax.expressions import CALL, DEFINED, MEMBER, Expr, called_name, name_in
from lodemap.syntax.facts import (
    BODILESS,
    CLASS_KINDS,
    FILE_LOCAL,
    FUNCTION_KINDS,
    GETTER,
    HIDDEN,
    HOOK,
    PARTIAL,
    PRIVATE,
    STATIC,
    VARIABLE_KINDS,
    Definition,
    FileFacts,
    derived,
)
from lodemap.syntax.fields import AT, CALLEE, DEFINITION_INDEX, IDENTIFIER, OP, RECEIVER, WRITTEN_MODULE
from lodemap.syntax.joins import is_key_use
from lodemap.syntax.keys import DEFINES
from lodemap.unused.shapes import is_module_private, is_named_expression, lists_exports, members_of
from lodemap.unused.users import Users

MAY_BE_SCANNED: Final = "something may look for the heirs of its base"
MAY_BE_CALLED_BACK: Final = "the project calls no method of its class, so a library may"
HAS_EFFECT: Final = "computing its value may have an effect"


def is_found_from_outside(linker: Linker, definition: Definition) -> bool:
    """As a test or a program's start, by a customary name, or through a decorator or a base that registers it."""
    name, path = definition.name, definition.file.path
    conventions = conventions_of(path)
    if name in MAIN_NAMES or definition.flags & HOOK or _is_registered(definition):
        return True
    if definition.file.exports and any(scope.shared is not None for scope in definition.outwards() if scope.index):
        return True  # it adds to a library's declarations, or to the global ones
    if name in conventions.called_by_name and not is_module_private(definition):
        return True
    if definition.kind == "constant":
        if re.fullmatch(conventions.platform_constants, name):
            return True
        return bool(conventions.settings_modules and re.search(conventions.settings_modules, path))
    if definition.kind in CLASS_KINDS:
        return _is_found_by_scanning(linker, definition)
    return is_test_module(path, qualified_name(definition))


def is_tied_to_its_place(linker: Linker, definition: Definition) -> bool:
    """Whether it is needed for as long as its class or file is: as a twin, or as a part of a value."""
    name, outer = definition.name, definition.outer
    if definition.flags & BODILESS or not name.isidentifier() or name == "_" or name[0] == name[-1] == "_":
        return True
    if outer is not None and outer.index and _is_part_of_a_value(definition, outer):
        return True
    if definition in _typedefs_with_bodies(definition.file):
        return True
    return _has_twin(definition) or _shares_a_statement(definition) or _has_twin_beside(linker, definition)


def is_called_through_its_class(linker: Linker, definition: Definition) -> bool:
    """By the language, by a library, or as an override. This is costly to tell, so it is asked last."""
    name = definition.name
    if definition.kind in CLASS_KINDS or (definition.receiver is None and not definition.parent):
        return False
    is_public_method = definition.kind == "method" and not definition.flags & PRIVATE
    if is_public_method and re.fullmatch(conventions_of(definition.file.path).called_by_libraries, name):
        return True
    if definition.kind in FUNCTION_KINDS and is_hook(linker.resolver, definition):
        return True
    hierarchy = hierarchy_of(linker)
    return bool(hierarchy.overridden(definition) or hierarchy.overrides(definition))


def is_offered_to_a_library(linker: Linker, member: Definition) -> bool:
    """A constant that a library's base may read, a member of a mixin for such a base, or one for its interface."""
    owner = linker.resolver.classes.owner(member)
    if owner is not None and owner.flags & PARTIAL and _reopens_a_library(owner):
        return True
    if owner is None or member.flags & PRIVATE:
        return False
    if conventions_of(member.file.path).interfaces_are_implicit:  # why else would a hidden type have a public method?
        return bool(owner.flags & PRIVATE) and not _has_a_called_sibling(linker, member)
    classes = [*hierarchy_of(linker).descendants(owner), *([owner] if member.kind == "constant" else [])]
    return any(_builds_on_a_library(linker, each) for each in classes)


def doubt_about(linker: Linker, definition: Definition) -> str:
    """Why a definition that no code names may still be needed. Empty if there is no reason to think so."""
    if definition.kind in VARIABLE_KINDS:
        return HAS_EFFECT if _has_effect(definition) else ""
    if definition.kind in CLASS_KINDS:
        return MAY_BE_SCANNED if _may_be_scanned_for(definition) else ""
    is_duck_typed = linker.resolver.rules[definition.file.language].guesses.dynamic
    is_offered = definition.kind == "method" and not definition.flags & (PRIVATE | STATIC)
    is_offered &= is_duck_typed or conventions_of(definition.file.path).interfaces_are_implicit
    return MAY_BE_CALLED_BACK if is_offered and not _has_a_called_sibling(linker, definition) else ""


def _is_registered(definition: Definition) -> bool:
    plain = conventions_of(definition.file.path).plain_decorators
    marks = (name_in(mark[CALLEE] if mark[OP] == CALL else mark) for mark in definition.decorators)
    return any(mark is None or mark[IDENTIFIER] not in plain for mark in marks)


def _is_found_by_scanning(linker: Linker, definition: Definition) -> bool:
    """Frameworks find models, commands and plugins by their base, and programs by a member."""
    if any(_is_registered(each) or each.name in MAIN_NAMES or each.flags & HOOK for each in members_of(definition)):
        return True
    if (owner := owner_of(definition)) is not None and owner.kind in CLASS_KINDS:
        return not definition.flags & PRIVATE
    return _is_or_holds_a_librarys_heir(linker, definition)


def _is_or_holds_a_librarys_heir(linker: Linker, definition: Definition) -> bool:
    """A module may be only the namespace of such a class, as `Admin` is of `Admin::UsersController`."""
    inner = (each for each in members_of(definition) if each.kind in CLASS_KINDS and definition.kind == "trait")
    is_heir = _may_be_scanned_for(definition) and _builds_on_a_library(linker, definition)
    return is_heir or any(_is_or_holds_a_librarys_heir(linker, each) for each in inner)


def _may_be_scanned_for(definition: Definition) -> bool:
    conventions = conventions_of(definition.file.path)
    is_hidden = definition.flags & PRIVATE and not conventions.scans_private_types
    if is_hidden or lists_exports(definition.file) or conventions.top_level_is_static:
        return False
    bases = map(name_in, definition.bases)
    return any(base is None or base[IDENTIFIER] not in conventions.plain_bases for base in bases)


def _builds_on_a_library(linker: Linker, heir: Definition) -> bool:
    root = linker.resolver.rules[heir.file.language].members.root_type
    plain = (root, *conventions_of(heir.file.path).plain_bases)
    return any(
        not isinstance(base, Instance) or (not base.definition.file.is_ours and base.definition.name not in plain)
        for base in linker.resolver.classes.ancestors(heir)
    )


def _reopens_a_library(part: Definition) -> bool:
    """As `Net::HTTP` does in a file that imports `net/http` or `net/https`."""
    module = qualified_name(part).lower().replace(".", "/")
    return "/" in module and any(site[WRITTEN_MODULE].startswith(module) for site in part.file.imports)


def _has_a_called_sibling(linker: Linker, method: Definition) -> bool:
    """If not, its class is probably made to be handed to a library, whose interface it need not declare."""
    classes = linker.resolver.classes
    owner = classes.owner(method)
    if owner is None:
        return False
    if owner.bases and linker.resolver.rules[method.file.language].guesses.dynamic:
        return True  # its bases are the project's, and they are what others know it by
    siblings = (
        each
        for each in visible_definitions(method.file)
        if each.kind == "method" and not each.flags & PRIVATE and each.name[:1] != "_" and classes.owner(each) is owner
    )
    return any(next(Users(linker, each).proven_outside(owner), None) for each in siblings)


def _has_effect(variable: Definition) -> bool:
    harmless = conventions_of(variable.file.path).harmless_calls
    calls = (named for named in calls_when_loaded(variable.file) if variable.start <= named[AT] < variable.end)
    return any(not re.fullmatch(harmless, _written(named)) for named in calls)


@derived
def calls_when_loaded(facts: FileFacts) -> list[Expr]:
    """The names of the calls that are inside no function."""
    names = (named for named in map(called_name, facts.calls) if not is_key_use(named))
    return [named for named in names if all(s.kind not in FUNCTION_KINDS for s in facts.scope_at(named[AT]).outwards())]


def _written(expr: Expr) -> str:
    """`a.b.c` for `a.b().c`."""
    if expr[OP] == CALL:
        return _written(expr[CALLEE])
    if (named := name_in(expr)) is None:
        return ""
    return f"{_written(named[RECEIVER])}.{named[IDENTIFIER]}" if named[OP] == MEMBER else str(named[IDENTIFIER])


def _has_twin(definition: Definition) -> bool:
    """Another declaration of the same thing, which an overload with a body of its own is not."""
    label = parameter_label(definition)
    is_overloadable = definition.kind in FUNCTION_KINDS and "_" not in label and not definition.flags & GETTER
    namesakes = visible_named(definition.file, definition.name)
    beside = (d for d in namesakes if d.parent == definition.parent and not is_named_expression(d))
    return any(
        d is not definition and (not is_overloadable or d.flags & BODILESS or parameter_label(d) == label)
        for d in beside
    )


def _shares_a_statement(method: Definition) -> bool:
    """As accessors do that one call declares, so that deleting the lines of one would delete them all."""
    owner = owner_of(method) if method.kind == "method" else None
    siblings = members_of(owner) if owner else ()
    return any(each.name != method.name and each.start < method.end and method.start < each.end for each in siblings)


@derived
def _typedefs_with_bodies(facts: FileFacts) -> set[Definition]:
    """Both names of each `typedef struct tag {...} name`, since one statement declares them."""
    aliases = [d for d in facts.definitions if d.kind == "type" and d.type and d.type[OP] == DEFINED]
    pairs = [(alias, facts.definitions[alias.type[DEFINITION_INDEX]]) for alias in aliases if alias.type]
    return {each for alias, record in pairs if record.start <= alias.at < record.end for each in (alias, record)}


def _has_twin_beside(linker: Linker, definition: Definition) -> bool:
    """Where a folder is one package, namesakes in it are for different platforms, and a call is linked to only one."""
    path = definition.file.path
    if definition.kind == "method" or definition.flags & FILE_LOCAL or not conventions_of(path).folder_is_package:
        return False
    resolver, name = linker.resolver, definition.name
    beside = (p for p in resolver.sources.files_with(DEFINES + name) if p != path and dirname(p) == dirname(path))
    wanted = qualified_name(definition)
    return any(qualified_name(d) == wanted for p in beside for d in visible_named(resolver.facts(p), name))


def _is_part_of_a_value(definition: Definition, outer: Definition) -> bool:
    """A member of an object literal or of something global, a named function expression, or a patch on a parameter."""
    if outer.kind not in FUNCTION_KINDS:
        is_literal = bool(outer.flags & HIDDEN) and outer.kind != "impl" and not outer.shared
        return is_literal or outer.kind in ("enum", "interface")
    return definition.receiver is not None or definition.name not in (outer.names or ())
