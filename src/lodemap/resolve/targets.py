"""The first pass: the definitions that one site names, by proof alone."""

from __future__ import annotations

from posixpath import dirname
from typing import TYPE_CHECKING, Final

from lodemap.resolve.callees import Undecided
from lodemap.resolve.classes import own_members
from lodemap.resolve.monikers import is_local_field
from lodemap.resolve.namespaces import closeness
from lodemap.resolve.overloads import MAX_OVERLOADS, takes_arguments
from lodemap.resolve.sites import BY_NAME
from lodemap.resolve.types import pick_type
from lodemap.resolve.values import CALLS, TYPES, VALUES, Class, Found, Function, Instance, Namespace, Value
from lodemap.syntax.expressions import CALL, GENERIC, MEMBER, NEW, SELF, Expr
from lodemap.syntax.facts import (
    BODILESS,
    CLASS_KINDS,
    EXTENSION,
    FILE_LOCAL,
    FUNCTION_KINDS,
    HIDDEN,
    PARTIAL,
    Definition,
    FileFacts,
)
from lodemap.syntax.fields import ARGUMENTS, AT, CALLEE, IDENTIFIER, OP, RECEIVER, SELF_SCOPE, TYPE_ARGUMENTS
from lodemap.syntax.keys import held_by

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver

Target = tuple[Definition | None, float, str]  # with its score and how it was found

SCORES: Final = {"scope": 1.0, "import": 1.0, "type": 0.98, "name": BY_NAME}
ONE_OF_SEVERAL: Final = 0.7  # the receiver may be of several types, each with its own member
TIED_OVERLOAD: Final = 0.65  # the first of several that fit the arguments equally well, as far as those are known
RIVAL: Final = 0.3  # the others, and a second body for one name
MAX_RIVALS: Final = 7
MAX_RECEIVERS: Final = 4  # more types than this for one receiver make each a guess

_EXTERNAL: Final[list[Target]] = [(None, 0.0, "external")]
_LOCAL: Final[list[Target]] = [(None, 0.0, "local")]


class Targets:
    def __init__(self, resolver: Resolver, shows_local_fields: bool = False) -> None:
        self.shows_local_fields = shows_local_fields
        self.resolver = resolver
        self.memo = resolver.memo

    def of_call(self, call: Expr, site: Expr, file: FileFacts) -> list[Target]:
        """`site` is the name in the call's callee."""
        if site[OP] != MEMBER or site[RECEIVER][OP] != SELF or self.resolver.rules[file.language].callees.overloads:
            return self._of_call(call, site, file)
        # A class calls the same few methods on itself many times, so these targets are kept.
        own = self.resolver.types.self_in(file.definitions[site[RECEIVER][SELF_SCOPE]])
        if type(own) is not Instance:
            return self._of_call(call, site, file)
        key = ("own call", self.shows_local_fields, own.definition, site[IDENTIFIER], call[OP], file)
        return self.memo.done.get(key) or self.memo.keep(key, self._of_call, call, site, file)

    def _of_call(self, call: Expr, site: Expr, file: FileFacts) -> list[Target]:
        resolver = self.resolver
        callees = resolver.rules[file.language].callees
        found = resolver.resolve_type(site, file) if call[OP] == NEW else callees.candidates(site, call, file)
        definitions = found.definitions
        if len(definitions) == 1 and not found.others:
            only = definitions[0]
            if not self.is_linked_to(only.file):
                return _EXTERNAL
            if only.kind in FUNCTION_KINDS and not only.flags & (BODILESS | HIDDEN):
                return [(only, SCORES[found.via], found.via)]
        if found.others or not definitions or callees.overloads:
            return self.of_found(found, call, file)
        # Without overloads, the arguments change nothing.
        key = ("call", self.shows_local_fields, definitions, found.via, call[OP], file)
        return self.memo.done.get(key) or self.memo.keep(key, self.of_found, found, call, file)

    def of_use(self, site: Expr, file: FileFacts, space: int) -> list[Target]:
        resolver = self.resolver
        found = resolver.resolve_type(site, file) if space == TYPES else resolver.resolve(site, file, space)
        return self.of_found(resolver.rules[file.language].scopes.meant_by_read(found, site, file), None, file)

    def of_filling(self, site: Expr, file: FileFacts) -> list[Target]:
        """The field that a key names. Most keys name none, and have no link at all."""
        found = self.resolver.resolve(site, file, VALUES)
        targets = self.of_found(found, None, file) if found.definitions else []
        return [(d, score, via) for d, score, via in targets if d and (d.file is not file or d.at != site[AT])]

    def is_linked_to(self, file: FileFacts) -> bool:
        """What is declared in any other file is external."""
        return file.is_ours

    def is_shown(self, definition: Definition | None) -> bool:
        """Whether a definition is one that users can be sent to. A file is, though it has no name."""
        if definition is None or not self.is_linked_to(definition.file):
            return False
        is_hidden = definition.flags & HIDDEN and definition.index
        return not is_hidden or (self.shows_local_fields and is_local_field(definition))

    def of_read_call(self, site: Expr, file: FileFacts) -> list[Target]:
        """A read that, if it names a method, calls it without arguments."""
        found = self.resolver.resolve(site, file, VALUES)
        is_method = bool(found.definitions) and all(d.kind in FUNCTION_KINDS for d in found.definitions)
        return self.of_found(found, (CALL, site, ()) if is_method else None, file)

    def of_found(self, found: Found, call: Expr | None, file: FileFacts) -> list[Target]:
        if not found.definitions:
            # A namespace is known, but has no single definition to link to.
            if call is None and type(found.value) is Namespace:
                return _LOCAL
            return [(None, 0.0, found.via if found.via in ("external", "local") else "unknown")]
        targets: dict[Definition | None, Target] = {}
        receivers = 0
        for each in self._without_heirs((found, *found.others)) if found.others else (found,):
            if each.definitions:
                reached = self._of_one_meaning(each, call, file)
                new = {d: (d, score, via) for d, score, via in reached if self.is_shown(d) and d not in targets}
                receivers += bool(new)
                targets.update(new)
        if receivers > 1:
            # Where types are shapes, reading a member of a union needs each of its alternatives to have it.
            needs_all = call is None and self.resolver.rules[file.language].conversions.infers_by_shape
            ceiling = ONE_OF_SEVERAL if receivers <= MAX_RECEIVERS or needs_all else RIVAL
            return [(d, min(score, ceiling), via if ceiling > RIVAL else "guess") for d, score, via in targets.values()]
        return list(targets.values()) or (_LOCAL if found.definitions[0].file.is_ours else _EXTERNAL)

    def _without_heirs(self, meanings: tuple[Found, ...]) -> list[Found]:
        """Drops the receivers that are heirs of another receiver. Their overrides are reached by dispatch."""
        classes = self.resolver.classes
        bases = [each.receiver.definition for each in meanings if each.definitions and type(each.receiver) is Instance]
        bases = [base for base in bases if not base.file.is_stub]
        kept = [
            each
            for each in meanings
            if type(heir := each.receiver) is not Instance
            or not any(base is not heir.definition and classes.view(heir, base) for base in bases)
        ]
        return kept or list(meanings)

    def _of_one_meaning(self, found: Found, call: Expr | None, file: FileFacts) -> list[Target]:
        definitions, via = found.definitions, found.via
        if call is None:
            return [(self.body_of(definitions[0], file), SCORES[via], via)]
        candidates, made = self._callable(definitions, call, file)
        if not candidates:
            return self._of_value(self.body_of(made or definitions[0], file), via, call, file)
        rules = self.resolver.rules[file.language]
        if not rules.callees.overloads:  # any signatures all describe one function
            candidates = next(((d,) for d in candidates if d.flags & BODILESS), candidates)
        receiver = found.receiver if made is None else Instance(made)
        chosen = rules.callees.choose(candidates, receiver, call, file)
        is_guess = rules.callees.ties_are_guesses or isinstance(chosen, Undecided)
        if made is not None:
            if self._is_unwritten_constructor(chosen[0], candidates, call, file):
                return [(made, SCORES[via], via)]
            chosen = [made if d.flags & HIDDEN else d for d in chosen]  # declared by the class's head
        best = self.body_of(chosen[0], file)
        rivals = [_declared_as(d) for d in chosen[1:] if d is not best]
        if rivals and (is_guess or len(chosen) >= MAX_OVERLOADS):
            return [(d, min(RIVAL, round(1 / len(chosen), 2)), "guess") for d in (best, *rivals[:MAX_RIVALS])]
        target: Target = (best, TIED_OVERLOAD, "overload") if rivals else (best, SCORES[via], via)
        twins = [] if best is made else self._other_bodies(best, candidates)
        if twins and not rivals and dirname(best.file.path) != dirname(file.path):
            target = (best, ONE_OF_SEVERAL, via)  # only the build knows which of them is linked
        return [target, *[(rival, RIVAL, "guess") for rival in (rivals + twins)[:MAX_RIVALS]]]

    def _of_value(self, called: Definition, via: str, call: Expr, file: FileFacts) -> list[Target]:
        """A call of a class or a variable. If the variable is an alias of a function, that is a target too."""
        if (repeated := self._repeated_type(called)) is not None:
            return self._of_one_meaning(Found(repeated.definitions, via), call, file)
        held = self.held_by(called)
        if held is None:
            return [(called, SCORES[via], via)]
        followed: Target = (self.body_of(held, file), SCORES[via], via)
        return [followed] if held.name == called.name else [(called, SCORES[via], via), followed]

    def _is_unwritten_constructor(
        self, chosen: Definition, candidates: tuple[Definition, ...], call: Expr, file: FileFacts
    ) -> bool:
        """Whether a construction means one that the compiler supplies, since nothing that is written fits."""
        if chosen.kind != "constructor" and not takes_arguments(chosen, call[ARGUMENTS]):
            return True
        may_be_implied = self.resolver.rules[file.language].callees.has_implied_calls and len(call[ARGUMENTS]) < 2
        return may_be_implied and not any(self._takes(d, call, file) for d in candidates)

    def _other_bodies(self, best: Definition, candidates: tuple[Definition, ...]) -> list[Definition]:
        """Those that other files give the same function of a shared namespace."""
        if best.outer is None or best.outer.shared is None:
            return []
        same = self.resolver.overloads.same_parameters
        return [d for d in candidates if d.file is not best.file and not d.flags & BODILESS and same(d, best)]

    def _callable(
        self, definitions: tuple[Definition, ...], call: Expr, file: FileFacts
    ) -> tuple[tuple[Definition, ...], Definition | None]:
        """The functions among which a call chooses, and the class that it may construct."""
        resolver = self.resolver
        rules = resolver.rules[definitions[0].file.language]
        functions = [d for d in definitions if d.kind in FUNCTION_KINDS]
        made = pick_type(definitions, len(call[CALLEE][TYPE_ARGUMENTS]) if call[CALLEE][OP] == GENERIC else 0)
        if made is not None and made.kind == "type" and isinstance(named := resolver.types.named_by(made), Instance):
            made = made if named.definition.file.is_stub or not rules.callees.overloads else named.definition
        for definition in definitions if call[OP] != NEW else ():
            if definition.kind == "object" and (signature := resolver.calls.signature(Instance(definition))):
                functions += signature.definitions
        if made is not None and made.kind in CLASS_KINDS and rules.callees.overloads:
            made = resolver.classes.parts(made)[0]
            functions += [d for d in resolver.calls.constructors(made) if resolver.classes.owner(d) is made]
            if made.wildcards and call[OP] != NEW and not any(self._takes(d, call, file) for d in functions):
                for name in rules.members.call_members if rules.members.separate_statics else ():
                    # Its companion may be callable.
                    invoked = resolver.members.lookup(Class(Instance(made)), name, CALLS)
                    functions = [*(invoked.definitions if invoked else ()), *functions]
        return tuple(functions), made

    def _takes(self, function: Definition, call: Expr, file: FileFacts) -> bool:
        callees = self.resolver.rules[file.language].callees
        return callees.is_accessible(function, file) and callees.accepts(function, None, call, file)

    def _repeated_type(self, variable: Definition) -> Found | None:
        """The class or object that a constant exports under the same name, where constructors are overloaded."""
        named = held_by(variable) if self.resolver.rules[variable.file.language].callees.overloads else None
        if named is None or named[IDENTIFIER] != variable.name:
            return None
        found = self.resolver.resolve(named, variable.file, CALLS)
        return found if found.definitions and all(d.kind in CLASS_KINDS for d in found.definitions) else None

    def held_by(self, variable: Definition) -> Definition | None:
        """The function or class that a constant is another name for."""
        named = held_by(variable)
        if named is None:
            return None
        value: Value = self.resolver.definition_value(variable)
        if isinstance(value, Class) and isinstance(value.instance, Instance):
            held = value.instance.definition
        elif isinstance(value, Function):
            held = value.definitions[-1]
        else:
            return None
        return held if held.name == named[IDENTIFIER] and self.is_linked_to(held.file) else None

    def body_of(self, definition: Definition, file: FileFacts | None = None) -> Definition:
        """The primary declaration of a symbol: the one with the body, nearest to `file` if there are several."""
        if definition.flags & PARTIAL:
            return self.resolver.classes.parts(definition)[0]
        if not definition.flags & BODILESS:
            return _declared_as(definition)
        bodies = [d for d in self.declarations(definition) if not d.flags & BODILESS]
        asker, rules = file or definition.file, self.resolver.rules[definition.file.language]
        return max(
            bodies,
            key=lambda d: (closeness(d.file, asker), rules.modules.build_preference(d, asker)),
            default=definition,
        )

    def declarations(self, definition: Definition) -> list[Definition]:
        """All the declarations of one symbol: prototypes and bodies, overload signatures, the parts of a class."""
        resolver = self.resolver
        if definition.flags & PARTIAL:
            return list(resolver.classes.parts(definition))
        outer = definition.outer
        if outer is None or not definition.name:
            return [definition]
        namesakes = own_members(outer, definition.name)
        if (owner := resolver.classes.owner(definition)) is not None:
            namesakes = resolver.classes.members(owner, definition.name)
        elif outer.shared is not None and not any(d.flags & FILE_LOCAL for d in namesakes):
            namespace, rules = resolver.namespaces.around(outer), resolver.rules[definition.file.language]
            namesakes = list(resolver.namespaces.published(namespace, definition.name))
            namesakes += rules.modules.unpublished(namespace, definition.name, None)
        is_function = definition.kind in FUNCTION_KINDS
        same = [d for d in namesakes if _sort_of(d) == _sort_of(definition)]
        has_overloads = is_function and resolver.rules[definition.file.language].callees.overloads
        if has_overloads and any(not d.flags & BODILESS for d in same):
            alike = [d for d in same if resolver.overloads.same_parameters(d, definition)]
            by_count = [d for d in same if len(d.parameters) == len(definition.parameters)]
            # With one prototype and one body, they belong together even if they spell their types differently.
            is_one_pair = sorted(d.flags & BODILESS for d in by_count) == [0, BODILESS]
            same = by_count if len(alike) == 1 and is_one_pair else alike
        if not definition.flags & BODILESS:
            same = [d for d in same if d is definition or d.flags & BODILESS]
        return same if definition in same else [definition, *same]


def _sort_of(definition: Definition) -> str:
    """The declarations of one symbol may differ in kind: a C++ static field is defined as a variable."""
    kind = definition.kind
    if kind in FUNCTION_KINDS and kind != "macro":
        return "function"
    return "variable" if kind == "field" else kind


def via_of(targets: list[Target]) -> str:
    """How a site's best target was found, or why it has none."""
    _, _, via = targets[0]
    return via


def _declared_as(function: Definition) -> Definition:
    """C# also lowers an extension method as a hidden function inside itself. This gives the visible one."""
    outer = function.outer if function.flags & HIDDEN and function.flags & EXTENSION else None
    return outer if outer and outer.name == function.name != "" else function
