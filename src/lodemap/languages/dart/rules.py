"""How Dart binds names. `visibility` has its imports, and `inference` the types of its values."""

from __future__ import annotations

from collections.abc import Sequence

from lodemap.languages.dart.forms import UNNAMED_CONSTRUCTOR
from lodemap.languages.dart.inference import DartValues
from lodemap.languages.dart.visibility import DartModules, ExternalClass
from lodemap.resolve.callees import CalleeRules
from lodemap.resolve.classes import own_members
from lodemap.resolve.fits import DOUBTFUL
from lodemap.resolve.roles import Role
from lodemap.resolve.rules import ConversionRules, GuessRules, MemberRules, RuleGroups, Rules, ScopeRules
from lodemap.resolve.values import (
    CALLS,
    FOUND_UNKNOWN,
    TYPES,
    Class,
    External,
    Found,
    Function,
    Instance,
    Value,
    type_name,
)
from lodemap.syntax.expressions import GENERIC, Expr, called_name
from lodemap.syntax.facts import CLASS_KINDS, GETTER, PRIVATE, STATIC, Definition, FileFacts, derived
from lodemap.syntax.fields import AT, CALLEE, IDENTIFIER, OP


class DartScopes(ScopeRules):
    implicit_receiver = True

    def implicit_member(self, name: str, owner: Definition, space: int) -> Found | None:
        """A class's own members come first, then what its library declares or imports, and only then inherited ones."""
        resolver = self.resolver
        if space == TYPES:
            return None
        own = resolver.types.self_in(owner)
        if members := tuple([member for member in own_members(owner, name) if member.kind != "constructor"]):
            return Found(members, "type", own)
        in_file = resolver.scopes.lookup(name, 0, owner.file.definitions[0], space)
        if in_file.via == "local" or (in_file.definitions and not in_file.definitions[0].file.is_stub):
            return None
        return resolver.members.implicit(own, name, space, owner)

    def meant_by_read(self, found: Found, site: Expr, file: FileFacts) -> Found:
        """An assignment means the setter, and anything else the getter or the field."""
        if len(found.definitions) < 2:
            return found
        is_written = site[AT] in _written_places(file)
        meant = tuple([each for each in found.definitions if _is_setter(each) == is_written])
        return Found(meant or found.definitions, found.via, found.receiver)


class DartMembers(MemberRules):
    rules: FamilyRules
    root_type = "Object"
    separate_statics = True
    call_members = ("call",)

    def unnamed_constructor(self, made: Class) -> Found | None:
        """Constructors are not inherited. A class that declares none stands for the one that Dart supplies."""
        if not isinstance(made.instance, Instance):
            return None
        written = own_members(made.instance.definition, UNNAMED_CONSTRUCTOR)
        if not written:
            return Found((made.instance.definition,), "type", value=made)
        return Found((written[0],), "type", made)

    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        if isinstance(receiver, Function):
            return Found((), "local", value=receiver) if name == "call" else None
        if not isinstance(receiver, Class) or not isinstance(receiver.instance, Instance):
            return None
        if name == "values" and receiver.instance.definition.kind == "enum":
            return Found((), "external", value=self.resolver.types.builtin(self.family, "List", (receiver.instance,)))
        return self.unnamed_constructor(receiver) if name == "new" else None

    def adapted_member(self, receiver: Value, name: str, space: int, file: FileFacts, at: int) -> Found | None:
        """The member of the extension that fits the receiver best. Any member of its own has won already."""
        resolver = self.resolver
        if isinstance(receiver, (Class, ExternalClass)) or not resolver.extensions.named(self.family, name):
            return None
        found = resolver.extensions.added_to(None, receiver, name, space, file.definitions[0])
        blocks = [block for member in (found.definitions if found else ()) if (block := member.outer)]
        fits = {block: resolver.fits.fit(receiver, resolver.types.extended_by(block), self.rules) for block in blocks}
        best = [block for block, fit in fits.items() if fit == max(fits.values())]
        if len(best) != 1:
            return FOUND_UNKNOWN if best else None
        members = tuple(own_members(best[0], name))
        if fits[best[0]] not in DOUBTFUL:
            return Found(members, "type", receiver)
        is_inside = members[0].file is file and members[0].start <= at < members[0].end
        calls_a_getter = space == CALLS and members[0].flags & GETTER
        is_likely = not is_inside and not calls_a_getter and self._name_is_evidence(name, receiver, best[0])
        return Found(members, "name", receiver) if is_likely else FOUND_UNKNOWN

    def _name_is_evidence(self, name: str, receiver: Value, block: Definition) -> bool:
        """For a receiver of which too little is known. Many values are a `String` or a `Widget`, which stubs declare.

        Any other class is meant only if the receiver has no known one, and libraries are unlikely to have the name.
        """
        extended = self.resolver.types.extended_by(block)
        is_common = isinstance(extended, Instance) and extended.definition.file.is_stub
        return is_common or (not type_name(receiver) and not name.islower())

    def sees_extension(self, extension: Definition, scope: Definition) -> bool:
        block = extension.outer
        return block is not None and not extension.flags & STATIC and self.rules.modules.sees(block, scope.file)

    def names_at_sites(self, definition: Definition) -> Sequence[str]:
        owner = definition.outer
        is_unnamed_constructor = definition.kind == "constructor" and owner and owner.name == definition.name
        return (definition.name, "new") if is_unnamed_constructor or definition.kind == "class" else (definition.name,)


class DartCallees(CalleeRules):
    rules: FamilyRules
    has_implied_calls = True

    @property
    def links_to_constructors(self) -> bool:
        return True

    def candidates(self, site: Expr, call: Expr, file: FileFacts) -> Found:
        """To call a class is to call its unnamed constructor."""
        found = self.resolver.resolve(site, file, CALLS)
        if len(found.definitions) == 1 and found.definitions[0].kind in ("class", "enum", "type"):
            made = self.resolver.value_of(found)
            constructor = self.rules.members.unnamed_constructor(made) if isinstance(made, Class) else None
            if constructor is not None:
                return Found(constructor.definitions, found.via, constructor.receiver, constructor.value)
        return self._given_type_arguments(found, call[CALLEE], file) if call[CALLEE][OP] == GENERIC else found

    def _given_type_arguments(self, found: Found, callee: Expr, file: FileFacts) -> Found:
        resolver = self.resolver
        called = resolver.value_of(found)
        if isinstance(called, Instance):  # in `locate<Cart>()`, they are for the object's method `call`
            return Found(found.definitions, found.via, found.receiver, resolver.calls.signature(called) or called)
        if isinstance(called, External) and called.name:  # a library's `Box<Cart>()` may hand a cart back
            return Found((), found.via, value=resolver.types.instance(callee, file))
        return found

    def choose(
        self,
        functions: tuple[Definition, ...],
        receiver: Value | None,
        call: Expr,
        file: FileFacts,
        reads_lambdas: bool = True,
    ) -> list[Definition]:
        """Dart has no overloads. Several are a getter and its setter, or one function for each platform."""
        return [function for function in functions if not _is_setter(function)] or list(functions)

    def actual_role(self, role: str, call: Expr, target: Definition | None) -> str | None:
        if target is None:
            return None if _is_operator(called_name(call)[IDENTIFIER]) else role
        return Role.NEW if target.kind == "constructor" or target.kind in CLASS_KINDS else role


class DartConversions(ConversionRules):
    top_types = frozenset({"Object"})
    # Arithmetic gives a `num` here, where Dart knows which of the two it is.
    converts_to = {"num": ("double", "int"), "int": (), "double": (), "String": (), "bool": ()}


class DartGuesses(GuessRules):
    rules: FamilyRules

    def may_be_named(self, definition: Definition, as_member: bool) -> bool:
        """A class that a static member is reached through is never unknown."""
        is_plain = not definition.flags & STATIC and not _is_operator(definition.name) and not _is_setter(definition)
        return is_plain and super().may_be_named(definition, as_member)

    def is_within_reach(self, definition: Definition, file: FileFacts) -> bool:
        block = definition.outer
        if block is not None and block.kind == "impl":
            return self.rules.modules.sees(block, file)
        return not definition.flags & PRIVATE or self.rules.modules.is_in_library_of(definition, file)


class FamilyRules(Rules):
    groups = RuleGroups(DartScopes, DartModules, DartMembers, DartCallees, DartConversions, DartValues, DartGuesses)
    modules: DartModules
    members: DartMembers


def _is_setter(definition: Definition) -> bool:
    return bool(definition.flags & GETTER and definition.parameters)


def _is_operator(name: str) -> bool:
    """`call` is the operator `()`."""
    return name == "call" or not name.replace("$", "_").isidentifier()


@derived
def _written_places(file: FileFacts) -> frozenset[int]:
    return frozenset(site[AT] for site in file.writes)
