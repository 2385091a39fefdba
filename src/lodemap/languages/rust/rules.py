"""How Rust finds paths, macros and methods."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from lodemap.languages.rust.builds import holds_in_default_build
from lodemap.languages.rust.crates import Crates
from lodemap.languages.rust.inference import best_known, filled
from lodemap.resolve.callees import CalleeRules
from lodemap.resolve.classes import own_members
from lodemap.resolve.fits import POSSIBLE
from lodemap.resolve.namespaces import closeness
from lodemap.resolve.rules import (
    ConversionRules,
    GuessRules,
    MemberRules,
    ModuleRules,
    Protocol,
    RuleGroups,
    Rules,
    ScopeRules,
    ValueRules,
)
from lodemap.resolve.targets import RIVAL
from lodemap.resolve.types import instance_of, substitute
from lodemap.resolve.values import (
    ALL_SPACES,
    CALLS,
    EXTERNAL,
    FOUND_EXTERNAL,
    FOUND_UNKNOWN,
    TYPES,
    UNKNOWN,
    VALUES,
    Class,
    External,
    ExternalGeneric,
    Found,
    Function,
    Instance,
    Module,
    Namespace,
    Solution,
    Tuple,
    TypeVariable,
    Value,
    alternatives,
    type_name,
)
from lodemap.syntax.expressions import (
    LITERAL,
    MEMBER,
    SELF,
    SELF_TYPE,
    TYPE_NAME,
    Expr,
    name_in,
    without_type_arguments,
)
from lodemap.syntax.facts import BODILESS, EXPORTED, EXTENSION, OVERRIDE, Definition, FileFacts
from lodemap.syntax.fields import ARGUMENTS, AT, CALLEE, CONSTANT, IDENTIFIER, OP, OP_AND_NAME, PARAMETER_NAME, RECEIVER
from lodemap.syntax.keys import DEFINES, INHERITS

_LIBRARY = Namespace("rust", "<library>", "")  # any module outside the project; the stubs hold its well-known names
_MACROS = "<macros>"
_MAX_DEREFS = 6
_INTEGERS = tuple("usize u8 u16 u32 u64 u128 isize i8 i16 i32 i64 i128".split())
_NUMBERS = frozenset({*_INTEGERS, "f32", "f64", "char"})


class RustScopes(ScopeRules):
    rules: FamilyRules
    spaces = {
        **dict.fromkeys(("namespace", "trait", "type_parameter"), TYPES),
        **dict.fromkeys(("function", "constant"), VALUES | CALLS),
        "field": VALUES,
        "method": CALLS,
        "macro": 0,
    }

    def space_of(self, definition: Definition) -> int:
        if definition.decorators and not self.rules.modules.is_built(definition):
            namesakes = own_members(definition.outer or definition, definition.name)
            if any(d.kind == definition.kind and self.rules.modules.is_built(d) for d in namesakes):
                return 0
        return self.spaces.get(definition.kind, ALL_SPACES)


class RustModules(ModuleRules):
    rules: FamilyRules

    def is_built(self, item: Definition) -> bool:
        return not item.decorators or self.resolver.memo.get(("built", item), True, self._meets_conditions, item, None)

    def _meets_conditions(self, item: Definition, _: None) -> bool:
        path = item.file.path
        for condition in [
            mark[ARGUMENTS][0] for mark in item.decorators if mark[CALLEE][IDENTIFIER] == "cfg" and mark[ARGUMENTS]
        ]:
            macros = self._macro(condition[IDENTIFIER], path).definitions if condition[OP] == MEMBER else ()
            written = macros[0].value if macros else condition
            stated = written[CONSTANT] if written is not None and written[OP] == LITERAL else None
            if stated and not holds_in_default_build(stated, self.rules.crates.manifests.default_features(path)):
                return False
        return True

    def is_import_built(self, site: Expr, file: FileFacts) -> bool:
        return all(self.is_built(d) for d in file.named("") if d.kind == "variable" and d.start <= site[AT] < d.end)

    def module(self, written: str, scope: Definition) -> Value:
        head, *rest = written.removeprefix("::").split("::")
        value = self._crate(head, scope) if written.startswith("::") else self._head(head, scope)
        for name in rest:
            found = self.resolver.members.lookup(value, name, TYPES, scope.file)
            value = UNKNOWN if found is None else self.resolver.value_of(found)
        return self._opened(value)

    def _head(self, name: str, scope: Definition) -> Value:
        if name == "crate":
            return Module(self.rules.crates.root(scope))
        if name == "self":
            return Module(self.rules.crates.around(scope))
        if name == "super":
            parent = self.rules.crates.parent(self.rules.crates.around(scope))
            return UNKNOWN if parent is None else Module(parent)
        # The item that a `use` brings in may have the name of the crate that it comes from.
        value = self.resolver.value_of(self.resolver.scopes.lookup(name, scope.end - 1, scope, TYPES))
        return self._crate(name, scope) if value is UNKNOWN or isinstance(value, External) else value

    def _crate(self, name: str, scope: Definition) -> Value:
        root = self.rules.crates.library(name, scope.file.path)
        if root is not None:
            return Module(root)
        if not self.rules.crates.manifests.is_first_edition(scope.file.path):
            return _LIBRARY
        own = self.resolver.scopes.declared(self.rules.crates.root(scope), name, TYPES)
        return self.resolver.value_of(own) if own and own.via == "scope" else _LIBRARY

    def _opened(self, value: Value) -> Value:
        """`mod name;` stands for its file."""
        if not isinstance(value, Module):
            return value
        body = self.rules.crates.body(value.scope)
        return UNKNOWN if body is None else Module(body)

    def module_member(self, module: Module | Namespace, name: str, space: int) -> Found | None:
        if isinstance(module, Namespace) and module.name == _MACROS:
            return self._macro(name, module.folder or "")
        if isinstance(module, Namespace):
            return self._library_member(name, space)
        if module.scope.flags & BODILESS:
            return self.resolver.members.lookup(self._opened(module), name, space)
        if name == "super":
            return Found((), "import", value=self._head(name, module.scope))
        return None

    def _library_member(self, name: str, space: int) -> Found:
        found = self.resolver.scopes.builtin(self.family, name, space)
        return found or (Found((), "external", value=_LIBRARY) if space == TYPES and name.islower() else FOUND_EXTERNAL)

    def unbound(self, name: str, scope: Definition, space: int) -> Found:
        if name in _NUMBERS and space == TYPES:
            return Found((), "external", value=External(name))
        if space == TYPES and name.islower() and not self.resolver.scopes.builtin(self.family, name, space):
            crate = self._crate(name, scope)
            return Found((), "external" if crate is _LIBRARY else "import", value=crate)
        return super().unbound(name, scope, space)

    def binds_all_members(self, module: Module) -> bool:
        return not module.scope.flags & BODILESS  # a wildcard leads past `mod name;` to its file

    def passes_wildcard(self, origin: Value, name: str) -> bool:
        return origin is not _LIBRARY

    def imported_files(self, site: Expr, file: FileFacts) -> Sequence[str]:
        named = self.resolver.namespaces.imported(site, file, ALL_SPACES).definitions[:1]
        return [body.file.path for d in named if (body := self.rules.crates.body(d) if d.kind == "namespace" else d)]

    def _macro(self, name: str, user: str) -> Found:
        """The nearest macro of a name in the crate of the file `user`, or else one that another crate exports."""
        file = self.resolver.facts(user)
        root = self.rules.crates.root(file.definitions[0])
        macros = [
            d
            for other in self.resolver.files_with(DEFINES + name, self.family)
            for d in other.named(name)
            if d.kind == "macro" and (d.flags & EXPORTED or self.rules.crates.root(d) is root)
        ]
        return Found((max(macros, key=lambda d: closeness(d.file, file)),), "scope") if macros else FOUND_EXTERNAL


class RustMembers(MemberRules):
    root_type = "Any"

    def bases(self, definition: Definition, declared: list[Value]) -> list[Value]:
        is_root = definition.file.is_stub and definition.name == self.root_type
        if is_root or not declared:
            return declared
        return [*declared, self.resolver.types.builtin(self.family, self.root_type)]

    def names_at_sites(self, definition: Definition) -> Sequence[str]:
        return ("from_str", "parse") if definition.name == "from_str" else super().names_at_sites(definition)

    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        members = self.resolver.members
        if space == CALLS and (written := self._written_by_macro(receiver, name)):
            return Found((written,), "name", receiver)
        if isinstance(receiver, Class):  # `Type::method` as a value
            return members.lookup(receiver, name, CALLS) if space == VALUES else None
        if isinstance(receiver, Instance) and receiver.definition.name == "Parsed" and receiver.definition.file.is_stub:
            return members.lookup(Class(receiver.arguments[0]), "from_str", CALLS)
        return self.resolver.memo.get(
            ("deref", receiver, name, space), None, self._member_after_deref, receiver, (name, space)
        )

    def _written_by_macro(self, receiver: Value, name: str) -> Definition | None:
        """The one `fn` of a name in the bodies of the macros that are called beside the receiver's type."""
        instance = receiver.instance if isinstance(receiver, Class) else receiver
        if not isinstance(instance, Instance) or instance.definition.file.is_stub:
            return None
        home = instance.definition.file.path
        namesakes = self.resolver.defined_as(name, self.family)
        written = [d for d in namesakes if (macro := _macro_around(d)) and home in self.sources.files_with(macro.name)]
        return written[0] if len(written) == 1 else None

    def _member_after_deref(self, pointer: Value, wanted: tuple[str, int]) -> Found | None:
        target = self._deref(pointer)
        return None if target is None else self.resolver.members.lookup(target, *wanted)

    def _deref(self, pointer: Value) -> Value | None:
        types = self.resolver.types
        trait = types.builtin(self.family, "Deref")
        for each in alternatives(types.concrete(pointer)):
            if isinstance(each, Instance) and isinstance(trait, Instance):
                viewed = self.resolver.classes.view(each, trait.definition)
                if viewed is not None and viewed.arguments and _depth(viewed) < _MAX_DEREFS:
                    return viewed.arguments[0]
        return None

    def adapted_member(self, receiver: Value, name: str, space: int, file: FileFacts, at: int) -> Found | None:
        found = self._through_open_impl(receiver, name, space, file, at)
        if found is None and isinstance(receiver, ExternalGeneric):
            # A library's wrapper may pass the name on to what it holds.
            held = self.resolver.members.lookup(receiver.arguments[0], name, space)
            if held and held.definitions and not held.definitions[0].file.is_stub:
                return FOUND_UNKNOWN
        return found

    def _through_open_impl(self, receiver: Value, name: str, space: int, file: FileFacts, at: int) -> Found | None:
        """A method of a trait in scope that is implemented for every type, or for one from a library."""
        resolver = self.resolver
        actual: Value | None = receiver.instance if isinstance(receiver, Class) else receiver
        if space != CALLS or actual is UNKNOWN or isinstance(actual, (Module, Namespace)):
            return None
        none: tuple[tuple[Definition, Definition], ...] = ()
        impls = [
            (trait, block)
            for trait, block in resolver.memo.get(("rust impls", name), none, self._open_impls, name, None)
            if trait in resolver.scopes.lookup(trait.name, at, file.scope_at(at), TYPES).definitions
        ]
        for _ in range(_MAX_DEREFS if impls else 0):
            if actual is None:
                break
            if fitting := [(trait, block) for trait, block in impls if self._is_for(block, actual)]:
                return self._implemented(fitting, name, receiver if isinstance(receiver, Class) else actual)
            actual = self._deref(actual)
        return None

    def _is_for(self, block: Definition, actual: Value) -> bool:
        target = self.resolver.types.self_in(block)
        if isinstance(target, TypeVariable):
            return self.resolver.fits.fit(actual, target, self.rules) >= POSSIBLE - 5
        return type_name(actual) == type_name(target) != ""

    def _implemented(self, fitting: list[tuple[Definition, Definition]], name: str, receiver: Value) -> Found:
        """The impl's method if only one impl fits and it is not generic. Otherwise the trait's method."""
        trait, block = fitting[0]
        declared, written = tuple(own_members(trait, name)), tuple(own_members(block, name))
        if len(fitting) > 1 or not written:
            return Found(declared, "type", receiver)
        if block.type_parameters:
            return Found(declared, "type", receiver, Function(written, receiver))
        return Found(written, "type", receiver)

    def _open_impls(self, name: str, _: None) -> tuple[tuple[Definition, Definition], ...]:
        """The traits with a method of this name, each with its impls for all types or for a library's type."""
        resolver = self.resolver
        methods = resolver.defined_as(name, self.family)
        traits = [d.outer for d in methods if d.outer and d.outer.kind == "trait" and not d.file.is_stub]
        return tuple(
            (trait, block)
            for trait in traits
            for file in resolver.files_with(INHERITS + trait.name, self.family)
            for block in file.select(_implemented_trait, trait.name)
            if (block.flags & EXTENSION or resolver.classes.owner(block) is None) and not _wraps_namesake(block, name)
            if trait in resolver.resolve(without_type_arguments(block.bases[0]), file, TYPES).definitions
        )


class RustCallees(CalleeRules):
    rules: FamilyRules
    overloads = True  # one type may implement `From` many times
    overloads_inherit = True

    def is_accessible(self, member: Definition, file: FileFacts) -> bool:
        return self.rules.modules.is_built(member.outer or member)


class RustConversions(ConversionRules):
    converts_to = {**dict.fromkeys(_INTEGERS, _INTEGERS), "String": ("str",), "str": (), "bool": (), "char": ()}


class RustValues(ValueRules):
    libraries_hand_back = True
    async_type = "Future"
    protocols = {
        "try": Protocol(("unwrap",)),
        "await": Protocol(("awaited",)),
        "for": Protocol(("into_iter", "next", "unwrap")),
        **{name: Protocol((name,)) for name in ("index", "add", "sub", "mul", "div", "bitor", "bitand")},
    }

    def made_by(self, value: Value) -> Value:
        if isinstance(value, Function):  # a variant with fields
            return self.resolver.calls.plain_result(value)
        return instance_of(value)

    def special(self, name: str, operands: tuple[Expr, ...], file: FileFacts) -> Value:
        evaluate = self.resolver.evaluate
        if name == "macros":
            return Namespace(self.family, _MACROS, file.path)
        if name == "fields of":
            return self._holder_of_fields(operands[0], file)
        if name == "payload":
            return self._payload(evaluate(operands[0], file), evaluate(operands[1], file), operands[2][CONSTANT])
        values = [evaluate(operand, file) for operand in operands]
        if name == "parsed":
            return self._parsed(*values)
        if name == "added to":
            collection, *arguments = values
            is_map = type_name(collection) == "HashMap"
            return filled(collection, Tuple(self.family, tuple(arguments)) if is_map else arguments[-1])
        if name == "collected":
            declared, items = values
            return filled(declared, self.resolver.apply_protocol(self.rules, "for", items))
        return best_known(values)

    def _holder_of_fields(self, shape: Expr, file: FileFacts) -> Value:
        named = name_in(shape)
        found = self.resolver.resolve_type(named, file).definitions if named else ()
        return Module(found[0]) if found and found[0].kind == "variant" else self.resolver.types.instance(shape, file)

    def _parsed(self, text: Value, made: Value) -> Value:
        """The receiver in `text.parse::<T>()`, which on a string calls `T::from_str`."""
        is_text = text is EXTERNAL or type_name(text) in ("str", "String")
        if is_text and isinstance(made, Instance) and self.resolver.classes.members(made.definition, "from_str"):
            return self.resolver.types.builtin(self.family, "Parsed", (made,))
        return text

    def _payload(self, shape: Value, subject: Value, field: str) -> Value:
        """A field of a variant, a struct or a tuple."""
        resolver = self.resolver
        if isinstance(shape, Function):
            variant = shape.definitions[0]
            position = next(
                (i for i, parameter in enumerate(variant.parameters) if parameter[PARAMETER_NAME] == field), None
            )
            if position is None:
                return UNKNOWN
            solution: Solution = {}
            resolver.types.unify(resolver.calls.returned(variant), subject, solution)
            value = substitute(resolver.overloads.parameter_type(variant, position), solution)
            return UNKNOWN if not solution and isinstance(value, TypeVariable) else value
        if isinstance(subject, ExternalGeneric):  # `Json(body): Json<Order>`
            return subject.arguments[0] if len(subject.arguments) == 1 and field == "0" else UNKNOWN
        if isinstance(subject, Tuple):
            return subject.items[int(field)] if field.isdecimal() and int(field) < len(subject.items) else UNKNOWN
        found = resolver.members.lookup(subject if isinstance(subject, Instance) else instance_of(shape), field, VALUES)
        return UNKNOWN if found is None else resolver.value_of(found)


class RustGuesses(GuessRules):
    def name_score(self, site: Expr, definition: Definition) -> float:
        # Every type that implements a library's trait has a method of this name, so the name proves little.
        return RIVAL if definition.flags & OVERRIDE else super().name_score(site, definition)

    def may_be_named(self, definition: Definition, as_member: bool) -> bool:
        return _macro_around(definition) is not None or super().may_be_named(definition, as_member)


class FamilyRules(Rules):
    groups = RuleGroups(
        scopes=RustScopes,
        modules=RustModules,
        members=RustMembers,
        callees=RustCallees,
        conversions=RustConversions,
        values=RustValues,
        guesses=RustGuesses,
    )
    modules: RustModules

    @cached_property
    def crates(self) -> Crates:
        return Crates(self.resolver)


def _implemented_trait(block: Definition) -> list[str]:
    named = name_in(block.bases[0]) if block.kind == "impl" and block.bases else None
    return [named[IDENTIFIER]] if named else []


def _macro_around(definition: Definition) -> Definition | None:
    outer = definition.outer
    return outer if outer and outer.kind == "macro" else None


def _wraps_namesake(block: Definition, name: str) -> bool:
    """Whether a trait's method only calls the library type's own method of that name, which wins over it."""
    receivers = [
        call[CALLEE][RECEIVER]
        for method in own_members(block, name)
        for call in block.file.calls
        if call[CALLEE][OP_AND_NAME] == (MEMBER, name) and method.start <= call[CALLEE][AT] < method.end
    ]
    own = block.receiver and name_in(block.receiver)
    return any(
        r[OP] in (SELF, SELF_TYPE) or (own and r[OP_AND_NAME] == (TYPE_NAME, own[IDENTIFIER])) for r in receivers
    )


def _depth(value: Value) -> int:
    return 1 + max(map(_depth, value.arguments), default=0) if isinstance(value, Instance) else 0
