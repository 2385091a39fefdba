"""Swift's rules for binding names. The larger groups have modules of their own."""

from __future__ import annotations

from lodemap.languages.swift import forms
from lodemap.languages.swift.callees import SwiftCallees
from lodemap.languages.swift.conversions import SwiftConversions
from lodemap.languages.swift.members import SwiftMembers
from lodemap.languages.swift.modules import UNSEEN, SwiftModules
from lodemap.languages.swift.values import SwiftValues
from lodemap.resolve.rules import GuessRules, RuleGroups, Rules, ScopeRules
from lodemap.resolve.sites import BY_NAME
from lodemap.resolve.targets import MAX_RIVALS, RIVAL
from lodemap.resolve.values import CALLS, VALUES, Class, Found, Instance
from lodemap.syntax.expressions import MEMBER, NAME, SPECIAL, Expr
from lodemap.syntax.facts import CLASS_KINDS, FUNCTION_KINDS, HIDDEN, STATIC, VARIABLE_KINDS, Definition, FileFacts
from lodemap.syntax.fields import IDENTIFIER, OP, OP_AND_NAME, RECEIVER, SCOPE


class SwiftScopes(ScopeRules):
    rules: FamilyRules
    spaces = dict.fromkeys(FUNCTION_KINDS | VARIABLE_KINDS, VALUES | CALLS)
    implicit_receiver = True

    def meant_by_read(self, found: Found, site: Expr, file: FileFacts) -> Found:
        named = found.value.instance if isinstance(found.value, Class) and not found.definitions else None
        if isinstance(named, Instance) and named.definition.name == site[IDENTIFIER]:  # a generic type, inside itself
            return Found((named.definition,), "scope")
        return self._with_overloads_apart(self.in_static_context(found, site, file, VALUES))

    def _with_overloads_apart(self, found: Found) -> Found:
        """A function that is named without a call may be any of its overloads."""
        overloads: list[Definition] = []
        for definition in found.definitions[:MAX_RIVALS]:
            is_written = definition.kind in FUNCTION_KINDS and not definition.flags & HIDDEN
            if is_written and not any(self.resolver.overloads.same_parameters(definition, d) for d in overloads):
                overloads.append(definition)
        if len(overloads) < 2:
            return found
        first, *others = [Found((definition,), found.via) for definition in overloads]
        return Found(first.definitions, found.via, others=tuple(others))

    def in_static_context(self, found: Found, site: Expr, file: FileFacts, space: int) -> Found:
        """In a static member, a bare name means the type's member and not an instance's of the same name."""
        if site[OP] != NAME or found.receiver is None or isinstance(found.receiver, Class):
            return found
        if not forms.is_in_static_member(file.definitions[site[SCOPE]]):
            return found
        return self.rules.members.search(Class(found.receiver), site[IDENTIFIER], space, file, False) or found


class SwiftGuesses(GuessRules):
    rules: FamilyRules

    def may_be_named(self, definition: Definition, as_member: bool) -> bool:
        return definition.kind != "impl" and definition.outer is not None and definition.outer.kind in CLASS_KINDS

    def is_within_reach(self, definition: Definition, file: FileFacts) -> bool:
        return self.rules.modules.nearness(definition, file) != UNSEEN

    def name_score(self, site: Expr, definition: Definition) -> float:
        """`.name` is a static member, and as often a library's if the name is one plain word."""
        is_implied = site[OP] == MEMBER and site[RECEIVER][OP_AND_NAME] == (SPECIAL, forms.IMPLIED_TYPE)
        is_doubtful = is_implied and (not definition.flags & STATIC or definition.name.islower())
        return RIVAL if is_doubtful else BY_NAME


class FamilyRules(Rules):
    groups = RuleGroups(
        SwiftScopes, SwiftModules, SwiftMembers, SwiftCallees, SwiftConversions, SwiftValues, SwiftGuesses
    )
    scopes: SwiftScopes
    modules: SwiftModules
    members: SwiftMembers
    callees: SwiftCallees
    conversions: SwiftConversions
    values: SwiftValues
