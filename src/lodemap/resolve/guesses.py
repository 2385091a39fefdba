"""The second pass, for sites that proof could not bind. It weighs the whole project, and never feeds the first."""

from __future__ import annotations

from functools import lru_cache
from posixpath import dirname
from typing import TYPE_CHECKING, Final

from lodemap.files.roles import is_test
from lodemap.files.tree import is_inside
from lodemap.resolve.memo import remembered
from lodemap.resolve.origins import may_be_librarys
from lodemap.resolve.overloads import pair_arguments, shape_of
from lodemap.resolve.receivers import Receivers
from lodemap.resolve.sites import BY_NAME, SURE, call_sites, other_sites
from lodemap.resolve.values import ALL_SPACES, UNKNOWN, External, Instance, Super, Tuple, alternatives
from lodemap.syntax.expressions import CALL, MEMBER, NAME, TYPE_NAME, VALUE_NAMES, Expr
from lodemap.syntax.facts import FILE_LOCAL, FUNCTION_KINDS, HIDDEN, VARIABLE_KINDS, Definition, FileFacts
from lodemap.syntax.fields import ARGUMENTS, AT, CALLEE, IDENTIFIER, OP, RECEIVER
from lodemap.syntax.keys import DEFINES, SETS

if TYPE_CHECKING:
    from lodemap.resolve.flow import FlowResolver
    from lodemap.resolve.references import SiteFinder
    from lodemap.resolve.resolver import Resolver
    from lodemap.resolve.rules import Rules
    from lodemap.resolve.targets import Target

MAX_GUESSES: Final = 8
MIN_MEMBERS_USED: Final = 3  # on one variable, before they are taken to identify its class
MAX_DEFINING_FILES: Final = 150  # a name defined more widely is no evidence of anything

# Each is about the share of such links that compilers and traces confirm.
BY_FLOW: Final = 0.93
GUESSED: Final = 0.4  # shared out among the candidates


class _Candidates:
    __slots__ = ("definitions", "guesses", "is_common", "roots")

    def __init__(self, definitions: list[Definition], roots: list[Definition], is_common: bool) -> None:
        self.definitions = definitions
        self.roots = roots  # those that override no other
        self.is_common = is_common  # the standard library has a member of this name too
        listed = definitions if len(definitions) <= MAX_GUESSES else roots if len(roots) <= MAX_GUESSES else []
        self.guesses: list[Target] = [(d, round(GUESSED / len(listed), 2), "guess") for d in listed]


class SecondPass:
    def __init__(self, resolver: Resolver, site_finder: SiteFinder) -> None:
        self.resolver = resolver
        self.site_finder = site_finder
        self.memo = resolver.memo
        self.receivers = Receivers(resolver)

    @property
    @remembered
    def flow(self) -> FlowResolver:
        from lodemap.resolve.flow import FlowResolver

        return FlowResolver(self.resolver, self.site_finder)

    def targets(self, site: Expr, call: Expr | None, file: FileFacts) -> list[Target]:
        """Empty if nothing speaks for any definition."""
        rules, targets = self.resolver.rules[file.language], self._targets(site, call, file)
        guessed = [target for target, score, _ in targets if target and score < SURE]
        chosen = rules.guesses.by_usage(site, guessed, file) if guessed and site[OP] == MEMBER else None
        return [(chosen, BY_NAME, "name")] if chosen else targets

    def _targets(self, site: Expr, call: Expr | None, file: FileFacts) -> list[Target]:
        rules = self.resolver.rules[file.language]
        is_member = site[OP] not in (NAME, TYPE_NAME)
        if not is_member and not rules.guesses.unbound_names_are_guessed:
            return []
        candidates = self._candidates_for(
            site[IDENTIFIER], is_member, call if rules.callees.checks_arity else None, file
        )
        if not candidates.definitions:
            return []
        # Where types are declared, a receiver of a known type that lacks the member has none of these.
        is_open = (
            not is_member
            or rules.guesses.dynamic
            or UNKNOWN in alternatives(self.resolver.evaluate(site[RECEIVER], file))
        )
        is_open = is_open and rules.guesses.names_are_evidence
        is_unique = is_open and len(candidates.roots) == 1 and not candidates.is_common
        if rules.guesses.dynamic and is_member and not (is_unique and len(candidates.definitions) == 1):
            flowed = self.flow.bind(site, call, file)
            target, _, via = flowed[0]
            if via == "external":
                return flowed
            if len(flowed) == 1 and target is not None:
                return [(target, BY_FLOW, "flow")]
        if is_unique and site[OP] == MEMBER and self.receivers.speaks_against(site, candidates.roots[0], file):
            return candidates.guesses
        chosen = candidates.roots[0] if is_unique else None
        chosen = chosen or (self._single_out(site, candidates, file) if is_open and is_member else None)
        if chosen is None or not self._is_evidence(site, chosen, call, file):
            return candidates.guesses
        if (score := rules.guesses.name_score(site, chosen)) >= SURE:
            return [(chosen, score, "name")]
        return [(chosen, score, "guess")] if is_unique else candidates.guesses

    def _is_evidence(self, site: Expr, chosen: Definition, call: Expr | None, file: FileFacts) -> bool:
        """A name proves nothing if the receiver may be a library's, or the definition can't be called or reached."""
        resolver, rules = self.resolver, self.resolver.rules[file.language]
        if chosen.file is not file and not rules.guesses.is_within_reach(chosen, file):
            return False
        if call is not None and not rules.callees.reads_can_call and not self._may_be_called(chosen):
            return False
        if site[OP] != MEMBER:
            return True
        if self._overrides_a_library(chosen):
            return False
        receiver, owner = site[RECEIVER], resolver.classes.owner(chosen)
        if not may_be_librarys(resolver, receiver, file, owner):
            return True
        # `self.engine` may be a library's base's, unless the project itself hangs an engine on objects.
        is_named_after = owner is not None and receiver[OP] == MEMBER and _is_named_after(receiver, owner)
        return is_named_after and self._is_set_from_outside(receiver[IDENTIFIER], rules.family)

    @remembered
    def _is_set_from_outside(self, name: str, family: str) -> bool:
        """Whether the project assigns a member of this name to a value of unknown type."""
        resolver = self.resolver
        return any(
            role == "write"
            and site[OP] == MEMBER
            and site[RECEIVER][OP] in VALUE_NAMES
            and resolver.evaluate(site[RECEIVER], file) is UNKNOWN
            for file in resolver.files_with(SETS + name, family)
            for role, site, _ in other_sites(file, name)
        )

    @remembered
    def _overrides_a_library(self, member: Definition) -> bool:
        """Such a method shares its name with all of that library's other classes, like a model's `save`."""
        return any(
            member.start <= named[AT] < member.end
            and named[OP] == MEMBER
            and isinstance(self.resolver.evaluate(named[RECEIVER], member.file), Super)
            and not any(not d.file.is_stub for d in self.resolver.resolve(named, member.file, ALL_SPACES).definitions)
            for _, named, _ in call_sites(member.file, member.name)
        )

    def _may_be_called(self, definition: Definition) -> bool:
        if definition.kind not in VARIABLE_KINDS:
            return True
        plain = self.resolver.rules[definition.file.language].conversions.converts_to
        return any(
            not isinstance(value, (Instance, Tuple)) or self.resolver.calls.signature(value) is not None
            for value in alternatives(self.resolver.definition_value(definition))
            if not (isinstance(value, External) and value.name in plain)
        )

    def _candidates_for(self, name: str, is_member: bool, call: Expr | None, file: FileFacts) -> _Candidates:
        rules = self.resolver.rules[file.language]
        homes = self._homes(name, _test_folder(file.path))
        shape = call and shape_of(call[ARGUMENTS])
        key = ("candidates", rules.family, name, is_member, homes, shape)
        return self.memo.keep(key, lambda: self._fitting(*self._named(rules, name, is_member, homes), call))

    def _fitting(self, namesakes: list[Definition], is_common: bool, call: Expr | None) -> _Candidates:
        if call is not None:
            namesakes = [
                d for d in namesakes if d.kind not in FUNCTION_KINDS or pair_arguments(d, call[ARGUMENTS], False)[1]
            ]
        return _Candidates(namesakes, self._roots_of(namesakes), is_common)

    @remembered
    def _homes(self, name: str, folder: str | None) -> tuple[str, ...]:
        """The files whose definitions of a name can be meant from a folder of tests, or with None from other code."""
        paths = self.resolver.sources.files_with(DEFINES + name)
        return tuple(
            path
            for path in (paths if len(paths) <= MAX_DEFINING_FILES else ())
            if (home := _test_folder(path)) is None or (folder is not None and _serves(home, folder))
        )

    def _named(self, rules: Rules, name: str, is_member: bool, homes: tuple[str, ...]) -> tuple[list[Definition], bool]:
        """The project's definitions of a name, and whether the standard library has one too."""
        files = self.resolver.of_family(homes, rules.family)
        named = [d for file in files for d in file.named(name) if not d.flags & (HIDDEN | FILE_LOCAL)]
        named = [d for d in named if rules.guesses.may_be_named(d, is_member)]
        bodies = [self.site_finder.targets.body_of(d) for d in named if not d.file.is_stub]
        return list(dict.fromkeys(bodies)), name.startswith("__") or any(d.file.is_stub for d in named)

    def _roots_of(self, members: list[Definition]) -> list[Definition]:
        """The furthest declarations that these members override."""
        if len(members) < 2:
            return members
        return list(dict.fromkeys(map(self._root_of, members)))

    @remembered
    def _root_of(self, member: Definition) -> Definition:
        return (self.flow.hierarchy.overridden(member) or [member])[-1]

    @remembered
    def _owners(self, candidates: _Candidates) -> dict[Definition, Definition]:
        return {d: owner for d in candidates.definitions if (owner := self.resolver.classes.owner(d))}

    def _single_out(self, site: Expr, candidates: _Candidates, file: FileFacts) -> Definition | None:
        """The candidate whose class the receiver is named after, or alone has all the members used on the receiver."""
        receiver = site[RECEIVER][CALLEE] if site[RECEIVER][OP] == CALL else site[RECEIVER]
        if receiver[OP] not in VALUE_NAMES:
            return None
        owners = self._owners(candidates)
        fitting = [d for d, owner in owners.items() if _is_named_after(receiver, owner)]
        if len(fitting) != 1 and site[RECEIVER][OP] == NAME and not candidates.is_common:
            used = {name for called in (True, False) for name in self.receivers.members_used(receiver, file, called)}
            if len(used) >= MIN_MEMBERS_USED:
                fitting = self._roots_of([d for d, o in owners.items() if all(self._has(o, name) for name in used)])
        return fitting[0] if len(fitting) == 1 else None

    def _has(self, owner: Definition, name: str) -> bool:
        found = self.resolver.members.lookup(Instance(owner), name, ALL_SPACES)
        return found is not None and bool(found.definitions)


def _is_named_after(receiver: Expr, owner: Definition) -> bool:
    return bool(receiver[IDENTIFIER].replace("_", "").lower() == owner.name.lower())


@lru_cache(maxsize=1 << 16)
def _test_folder(path: str) -> str | None:
    return dirname(path) if is_test(path) else None


def _serves(home: str, folder: str) -> bool:
    """What a test file defines is meant only by the tests beside or below it, or below its folder of helpers."""
    home = home.removesuffix("/support").removesuffix("/helpers")
    return is_inside(folder, home)
