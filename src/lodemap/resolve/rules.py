"""What differs between languages once their syntax is lowered, in seven groups by job.

| group         | answers                                                        |
| ------------- | -------------------------------------------------------------- |
| `scopes`      | what a bare name means inside its own file                     |
| `modules`     | what a file sees of other files, through imports or namespaces |
| `members`     | what a class inherits, and what `receiver.name` means          |
| `callees`     | which function a call means (in `callees.py`)                  |
| `conversions` | which values a parameter accepts                               |
| `values`      | what calls, operators and special forms evaluate to            |
| `guesses`     | how far to trust a name alone, where nothing is proven         |

Types are named as the family's stubs name them.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from lodemap.catalogue import LANGUAGES, TEMPLATE
from lodemap.resolve.callees import CalleeRules
from lodemap.resolve.framework_rules import UsedFrameworks
from lodemap.resolve.rule_group import RuleGroup
from lodemap.resolve.sites import BY_NAME
from lodemap.resolve.types import instance_of
from lodemap.resolve.values import (
    ALL_SPACES,
    EXTERNAL,
    FOUND_EXTERNAL,
    UNKNOWN,
    Class,
    Found,
    Function,
    Instance,
    Module,
    Namespace,
    Value,
)
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import IMPORT_SCOPE, WRITTEN_MODULE

if TYPE_CHECKING:
    from lodemap.resolve.installed import Ecosystem
    from lodemap.resolve.resolver import Resolver


class ScopeRules(RuleGroup):
    """What a bare name means inside its own file."""

    spaces: ClassVar[Mapping[str, int]] = {}  # by kind of definition; a kind that is not listed is in all spaces
    implicit_receiver: ClassVar[bool] = False  # a bare name may be a member of the enclosing class or receiver
    class_body_is_scope: ClassVar[bool] = False  # a class's names are visible in its body, but not in its methods
    types_are_values: ClassVar[bool] = False  # a variable can hold a type
    classes_are_values: ClassVar[bool] = False  # what is constructed or extended is an ordinary expression
    locals_are_called: ClassVar[bool] = True  # `name()` may call a local variable
    locals_hide_members: ClassVar[bool] = False  # a local wins even over a member of a nearer class or receiver

    def space_of(self, definition: Definition) -> int:
        """The spaces in which a definition's name is found."""
        return self.spaces.get(definition.kind, ALL_SPACES)

    def implicit_receivers(self, function: Definition) -> Sequence[Value]:
        """The values, besides its class, whose members a function's body can name without a receiver."""
        return () if function.receiver is None else (self.resolver.types.self_in(function),)

    def implicit_member(self, name: str, owner: Definition, space: int) -> Found | None:
        """With `implicit_receiver`, the member that a bare name means inside a class. None looks further out."""
        own, members = self.resolver.types.self_in(owner), self.resolver.members
        return members.implicit(own, name, space, owner) or members.implicit(Class(own), name, space, owner)

    def meant_by_read(self, found: Found, site: Expr, file: FileFacts) -> Found:
        """What a name that is not called means, if the code around it can change the result of looking it up."""
        return found


class ModuleRules(RuleGroup):
    """What a file sees of other files. A wildcard is an import of everything, such as `from m import *`."""

    namespace_is_folder: ClassVar[bool] = False  # only the files of one folder share a namespace
    wildcards_hide_namespace: ClassVar[bool] = False  # a wildcard wins over the namespace's other files
    import_score: ClassVar[float] = 1.0  # of a link through an import; less where imports are only partly understood
    unnamed_exports: ClassVar[tuple[str, ...]] = ()  # names that any module may export, like "default"

    def module(self, written: str, scope: Definition) -> Value:
        """What an import in `scope` names: a Module or Namespace, or else an External."""
        return EXTERNAL

    def module_member(self, module: Module | Namespace, name: str, space: int) -> Found | None:
        """A member that the module does not bind itself, such as a submodule."""
        return None

    def unbound(self, name: str, scope: Definition, space: int) -> Found:
        """What a name means when no scope around it binds it."""
        return self.resolver.scopes.builtin(self.family, name, space) or FOUND_EXTERNAL

    def imported_files(self, site: Expr, file: FileFacts) -> Sequence[str]:
        """The files that an IMPORT expression makes its file depend on."""
        namespaces = self.resolver.namespaces
        module = namespaces.module(site[WRITTEN_MODULE], file.definitions[site[IMPORT_SCOPE]])
        named = namespaces.imported(site, file, ALL_SPACES).definitions
        if isinstance(module, Module) and not (named and named[0].kind == "module"):
            return [module.scope.file.path]
        return [definition.file.path for definition in named]

    def is_import_built(self, site: Expr, file: FileFacts) -> bool:
        """Whether an import is part of a default build. If not, other imports of the name win."""
        return True

    def import_words(self, file: FileFacts) -> Sequence[str]:
        """The `keys.last_word` of every way to import a file. They find the users of its `unnamed_exports`."""
        return ()

    def binds_all_members(self, module: Module) -> bool:
        """Whether `module_member` adds nothing that a wildcard would bring. If so, its barrels can be indexed."""
        return False

    def passes_wildcard(self, origin: Value, name: str) -> bool:
        """Whether importing everything from `origin` brings this name."""
        return True

    def library_import(self, origin: Value, name: str, space: int, scope: Definition) -> Found | None:
        """What a wildcard in `scope` is known to bring from a library. It hides project definitions of that name."""
        return None

    def unpublished(self, namespace: Namespace, name: str, file: FileFacts | None) -> Sequence[Definition]:
        """More candidates for `visible`, such as the FILE_LOCAL definitions of the headers that `file` may include."""
        return ()

    def visible(self, candidates: tuple[Definition, ...], file: FileFacts) -> tuple[Definition, ...]:
        """Of a shared namespace's definitions of one name, those that `file` can mean."""
        return candidates

    def build_preference(self, definition: Definition, file: FileFacts) -> int:
        """Of several bodies that are equally near a file, the highest is taken to be the one built with it."""
        return 0

    def are_built_together(self, first: FileFacts, second: FileFacts) -> bool:
        """Whether two files can hold parts of one class."""
        return True


class MemberRules(RuleGroup):
    """What a class inherits, and what `receiver.name` means."""

    root_type: ClassVar[str] = ""  # the last ancestor of every class
    separate_statics: ClassVar[bool] = False  # instances don't have the static members, nor classes the others
    interfaces_come_last: ClassVar[bool] = False  # a base class's member wins over an interface's
    structural_interfaces: ClassVar[bool] = False  # a class that has an interface's methods implements it
    implements_by_use: ClassVar[bool] = False  # or one that is passed where a structural type is expected
    interface_base: ClassVar[str] = ""  # the name of a base that every such interface has, which narrows the search
    has_extensions: ClassVar[bool] = False  # some definitions have the EXTENSION flag
    extensions_need_receiver: ClassVar[bool] = False  # a bare name never means an extension
    call_members: ClassVar[tuple[str, ...]] = ()  # the methods that calling an instance runs
    has_own_search: ClassVar[bool] = False  # which members exist depends on the site, so `search` finds them all

    def search(self, receiver: Value, name: str, space: int, file: FileFacts, is_written: bool) -> Found | None:
        """What `receiver.name` means in a file. Unless the receiver `is_written`, None lets outer scopes answer."""
        return None

    def self_in_block(self, block: Definition, own: Instance) -> Value:
        """What `self` is in a block that adds to a class, if the block says more of it than `own` does."""
        return own

    def binding_name(self, definition: Definition) -> str:
        """The name under which a class is bound in its scope."""
        return definition.name

    def bases(self, definition: Definition, declared: list[Value]) -> list[Value]:
        """A class's direct bases, in the order that members are looked up."""
        return declared

    def linearise(self, own: Instance, lines: list[list[Value]]) -> list[Value]:
        """The order of member lookup, given that of each base. By default a shared ancestor follows its subclasses."""
        merged: dict[object, Value] = {}
        for ancestor in (ancestor for line in lines for ancestor in line):
            key = ancestor.definition if isinstance(ancestor, Instance) else ancestor
            merged[key] = merged.pop(key, ancestor)
        return [own, *(sorted(merged.values(), key=self._rank) if self.interfaces_come_last else merged.values())]

    def _rank(self, ancestor: Value) -> tuple[bool, bool]:
        if not isinstance(ancestor, Instance):
            return (False, True)
        definition = ancestor.definition
        return (definition.file.is_stub and definition.name == self.root_type, definition.kind == "interface")

    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        """A member that the receiver's class has without declaring it, such as one behind a smart pointer."""
        return None

    def adapted_member(self, receiver: Value, name: str, space: int, file: FileFacts, at: int) -> Found | None:
        """A member that the receiver lacks but the site's language supplies, through an accessor or a conversion.

        `at` is -1 where the receiver is implicit.
        """
        return None

    def bases_lack(self, bases: Sequence[Value], member: Definition) -> bool:
        """Whether these ancestors from the standard library are known to lack a member. Their stubs list only some."""
        return False

    def sees_extension(self, extension: Definition, scope: Definition) -> bool:
        """Whether a member with the EXTENSION flag, or in a block that has it, is in scope."""
        return True

    def member_value(self, definition: Definition, receiver: Value, value: Value) -> Value:
        """What reading a field gives, given the `value` that it holds. A descriptor gives something else."""
        return value

    def names_at_sites(self, definition: Definition) -> Sequence[str]:
        """The names by which sites reach a definition, aliases aside."""
        if definition.kind == "constructor" or definition.name in self.call_members:
            owner = self.resolver.classes.owner(definition)
            return (definition.name, owner.name) if owner else (definition.name,)
        return (definition.name,)


class ConversionRules(RuleGroup):
    """Which values a parameter accepts. `fits` has the scale, and what holds in all languages."""

    converts_to: ClassVar[Mapping[str, Sequence[str]]] = {}  # types that a built-in type is accepted as, best first
    top_types: ClassVar[frozenset[str]] = frozenset()  # accept every argument
    never_null: ClassVar[frozenset[str]] = frozenset()  # accept no null
    variadic_type: ClassVar[str] = ""  # one argument of this type can stand for all those of a variadic parameter
    optional_type: ClassVar[str] = ""  # wraps a value that may be missing, and accepts the bare value too
    single_method_interfaces: ClassVar[bool] = False  # a lambda can stand for an interface with one abstract method
    infers_by_shape: ClassVar[bool] = False  # members and parameters solve type variables, whatever their owner's name

    def literal_type(self, literal: Expr) -> Value | None:
        """What a literal solves a bounded type variable as, where that says more than its class."""
        return None

    def narrowed_by(self, literal: Definition, wanted: Value) -> Value:
        """Of the types that are expected of a literal, those that its own members allow."""
        return wanted

    def fit(self, given: Value, wanted: Value) -> int | None:
        """How well an argument fits a parameter. None leaves it to `fits`."""
        return None

    def fit_by_body(self, given: Function, wanted: Value, fit: int) -> int:
        """How well a lambda fits once what it returns is taken into account."""
        return fit

    def is_structural(self, wanted: Value) -> bool:
        """Whether a type accepts values whose class does not name it as a base."""
        is_interface = isinstance(wanted, Instance) and wanted.definition.kind == "interface"
        return is_interface and self.rules.members.structural_interfaces


class Protocol(NamedTuple):
    """An operation that the language carries out through members: each is called on the result of the last."""

    steps: tuple[str, ...]
    keeps_others: bool = False  # a value without the first member is itself the result, as with `await 1`


class ValueRules(RuleGroup):
    """What calls, operators and special forms evaluate to."""

    protocols: ClassVar[Mapping[str, Protocol]] = {}  # by PROTOCOL_NAME; "index" also serves INDEX expressions
    any_types: ClassVar[frozenset[str]] = frozenset()  # say nothing about a value
    class_types: ClassVar[frozenset[str]] = frozenset()  # an instance stands for its type argument, like `Class<T>`
    tuple_type: ClassVar[str] = ""
    async_type: ClassVar[str] = ""  # wraps what an async function returns
    async_is_declared: ClassVar[bool] = False  # a declared result includes that wrapper
    generator_type: ClassVar[str] = ""
    async_generator_type: ClassVar[str] = ""
    libraries_hand_back: ClassVar[bool] = False  # a library that is given a project type may return an instance of it
    infers_from_outer_call: ClassVar[bool] = False  # a generic result takes the type of the parameter it is passed to

    def call_result(self, function: Definition, receiver: Value | None, call: Expr, file: FileFacts) -> Value | None:
        """What a call returns, where the function's declaration can't say."""
        return None

    def library_result(self, call: Expr, file: FileFacts) -> Value | None:
        """What a library's function returns, where that may be of a project type."""
        return None

    def made_by(self, value: Value) -> Value:
        """The instance that a value stands for where it is used as a type, constructed or extended."""
        return instance_of(value)

    def untyped_parameter(self, function: Definition, position: int) -> Value | None:
        """What a lambda's parameter holds when the function that takes the lambda is declared nowhere."""
        return None

    def special(self, name: str, operands: tuple[Expr, ...], file: FileFacts) -> Value:
        """The value of a SPECIAL expression; for one that is a type, an instance of it."""
        return UNKNOWN


class GuessRules(RuleGroup):
    """How far the second pass trusts a name alone."""

    dynamic: ClassVar[bool] = False  # values may have members, and parameters types, that nothing declares
    unbound_names_are_guessed: ClassVar[bool] = False  # imports are not understood: match by name across files
    names_are_evidence: bool = True  # false where a receiver of unknown type is mostly a library's

    def may_be_named(self, definition: Definition, as_member: bool) -> bool:
        """Whether an unbound site of the same name, with or without a receiver, may mean this definition."""
        return definition.receiver is not None or self.resolver.classes.owner(definition) is not None

    def is_within_reach(self, definition: Definition, file: FileFacts) -> bool:
        """Whether code in another file could get hold of what has this member."""
        return True

    def by_usage(self, site: Expr, candidates: Sequence[Definition], file: FileFacts) -> Definition | None:
        """Of the members that would all be guesses, one that the rest of the file singles out."""
        return None

    def name_score(self, site: Expr, definition: Definition) -> float:
        """How far to trust that a site means the only definition of its name."""
        return BY_NAME


class RuleGroups(NamedTuple):
    """The class that a language uses for each group."""

    scopes: type[ScopeRules] = ScopeRules
    modules: type[ModuleRules] = ModuleRules
    members: type[MemberRules] = MemberRules
    callees: type[CalleeRules] = CalleeRules
    conversions: type[ConversionRules] = ConversionRules
    values: type[ValueRules] = ValueRules
    guesses: type[GuessRules] = GuessRules


class Rules:
    """The rules of one language for one resolver. A family's subclass names its `groups` and holds what they share."""

    groups: ClassVar[RuleGroups] = RuleGroups()

    def __init__(self, resolver: "Resolver", family: str, groups: RuleGroups | None = None) -> None:
        self.resolver = resolver
        self.sources = resolver.sources
        self.memo = resolver.memo
        self.family = family
        groups = groups or self.groups
        self.scopes = groups.scopes(self)
        self.modules = groups.modules(self)
        self.members = groups.members(self)
        self.callees = groups.callees(self)
        self.conversions = groups.conversions(self)
        self.values = groups.values(self)
        self.guesses = groups.guesses(self)

    @cached_property
    def frameworks(self) -> UsedFrameworks:
        """Nearly every link depends on which those are, so the graph starts afresh when that changes."""
        resolver = self.resolver
        used = resolver.loader.frameworks_with_rules(self.sources, self.family)
        return UsedFrameworks({id: resolver.framework(id) for id in used})

    @cached_property
    def packages(self) -> "Ecosystem":
        """Only a resolver that `sees_libraries` may take modules or files from here."""
        return self.resolver.loader.ecosystem(self.family)(self)

    def of_language(self, language: str) -> "Rules":
        """The rules for one language of the family, where they differ."""
        entry = LANGUAGES.get(language)
        if entry is None or entry.purpose != TEMPLATE or entry.embeds_code:
            return self
        rules = type(self)(self.resolver, self.family)
        rules.callees.reads_can_call = True  # a template's own expressions have no other reason to name a method
        return rules
