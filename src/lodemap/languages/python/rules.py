"""How Python finds modules and members."""

from __future__ import annotations

import builtins
import os
import sys
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, cast

from lodemap.languages.python.modules import AMBIGUOUS, ModuleFinder
from lodemap.languages.python.names import ITEM, THIS_MODULE, TYPED_DICT
from lodemap.languages.python.narrowing import narrowed
from lodemap.languages.python.standard_types import all_lack
from lodemap.resolve.memo import remembered
from lodemap.resolve.resolver import Resolver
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
from lodemap.resolve.types import instance_of
from lodemap.resolve.values import (
    EXTERNAL,
    FOUND_EXTERNAL,
    UNKNOWN,
    VALUES,
    Class,
    External,
    Found,
    Function,
    Instance,
    Module,
    Namespace,
    Super,
    Value,
    alternatives,
    join,
    type_name,
)
from lodemap.syntax.expressions import TUPLE, TYPE_MEMBER, Expr, name_in
from lodemap.syntax.facts import BODILESS, GETTER, PRIVATE, STATIC, Definition, FileFacts
from lodemap.syntax.fields import CALLEE, CONSTANT, IDENTIFIER, ITEMS, OP, RECEIVER, WRITTEN_MODULE

if TYPE_CHECKING:
    from lodemap.languages.python.installed import FamilyPackages

# The standard modules whose names the stubs describe.
_STUBBED = frozenset({
    "asyncio", "builtins", "collections", "collections.abc", "concurrent.futures", "contextlib", "contextvars", "copy",
    "dataclasses", "enum", "functools", "heapq", "itertools", "json", "pickle", "queue", "random", "typing",
    "typing_extensions", "weakref",
})  # fmt: skip
_LIBRARY = "<library>"
_BUILTINS = frozenset(dir(builtins))
_PLAIN = frozenset({"str", "int", "bool", "list", "dict", "tuple"})
_CONTEXT_MANAGERS = frozenset({"contextmanager", "asynccontextmanager"})


class PythonScopes(ScopeRules):
    class_body_is_scope = True
    types_are_values = True


class PythonModules(ModuleRules):
    rules: FamilyRules

    def module(self, written: str, scope: Definition) -> Value:
        path = scope.file.path
        if written == THIS_MODULE:
            return Module(scope.file.definitions[0])
        if scope.file.is_library:
            return self._installed(written, scope.file) or self._library(written)
        if written.startswith("."):
            return self._at(self.rules.finder.relative(written, path)) or UNKNOWN
        own = self._absolute(written, self.rules.finder.roots_above(path))
        if own is not None and not isinstance(own, Namespace):
            return own
        installed = self._installed(written, scope.file)  # a package comes before a folder that has only its name
        return installed if isinstance(installed, Module) else own or installed or self._library(written)

    @property
    def _packages(self) -> FamilyPackages:
        return cast("FamilyPackages", self.rules.packages)

    def _installed(self, written: str, importer: FileFacts) -> Value | None:
        top = written.partition(".")[0]
        is_standard = top in sys.stdlib_module_names or top in _STUBBED
        if not self.resolver.sees_libraries or importer.is_stub or is_standard:
            return None
        return self._packages.module(written, importer)

    @remembered
    def _absolute(self, written: str, roots: tuple[str, ...]) -> Value | None:
        top, _, rest = written.partition(".")
        stem = self.rules.finder.absolute(written, roots, top in sys.stdlib_module_names)
        if stem == AMBIGUOUS:
            return UNKNOWN
        if stem is None and top == os.path.basename(self.sources.root) and self.rules.finder.file_at(""):
            stem = rest.replace(".", "/")  # the project's folder is itself the package
        return None if stem is None else self._at(stem)

    def _at(self, stem: str) -> Value | None:
        if path := self.rules.finder.file_at(stem):
            return Module(self.resolver.facts(path).definitions[0])
        return Namespace(self.family, "", stem) if self.rules.finder.is_folder(stem) else None

    def module_member(self, module: Module | Namespace, name: str, space: int) -> Found | None:
        if isinstance(module, Namespace):
            if module.folder == _LIBRARY:
                return self._library_member(module.name, name, space)
            if module.name:  # only a library's folder has one
                inner = self._packages.submodule(module.folder or "", name)
            else:
                inner = self._at(f"{module.folder}/{name}".lstrip("/"))
        elif module.scope.file.is_library:
            folder, _, file_name = module.scope.file.path.rpartition("/")
            inner = self._packages.submodule(folder, name) if file_name.startswith("__init__.") else None
        elif declared := self.in_stub_file(module.scope, name):
            return declared
        else:
            folder, _, file_name = module.scope.file.path.rpartition("/")
            inner = self._at(f"{folder}/{name}".lstrip("/")) if file_name.startswith("__init__.") else None
        if inner is None:
            return None
        return Found((inner.scope,) if isinstance(inner, Module) else (), "import", value=inner)

    def in_stub_file(self, scope: Definition, name: str) -> Found | None:
        """What the `.pyi` beside a file declares under a name, in its counterpart of a scope."""
        path = f"{scope.file.path}i"
        if path not in self.sources.languages:
            return None
        if scope.outer is None:
            return self.resolver.scopes.declared(self.resolver.facts(path).definitions[0], name, VALUES)
        twin = self.in_stub_file(scope.outer, scope.name)
        return self.resolver.scopes.declared(twin.definitions[0], name, VALUES) if twin and twin.definitions else None

    @cached_property
    def _stubs(self) -> dict[str, str]:
        """The path of the stub of each module that has one."""
        return dict.fromkeys(_STUBBED, "<python>/builtins.py") | self.rules.frameworks.stubs

    @cached_property
    def _stubbed_packages(self) -> set[str]:
        return {module.rsplit(".", depth)[0] for module in self._stubs for depth in range(module.count(".") + 1)}

    def _library(self, module: str) -> Value:
        """The value of a module outside the project. It is plain EXTERNAL unless it, or one inside it, has a stub."""
        return Namespace(self.family, module, _LIBRARY) if module in self._stubbed_packages else EXTERNAL

    def _library_member(self, module: str, name: str, space: int) -> Found:
        inner = self._library(f"{module}.{name}")
        if inner is not EXTERNAL:
            return Found((), "external", value=inner)
        stub = self._stubs.get(module)
        found = stub and self.resolver.scopes.declared(self.resolver.facts(stub).definitions[0], name, space)
        return found or FOUND_EXTERNAL

    def unbound(self, name: str, scope: Definition, space: int) -> Found:
        if scope.file.is_stub or name in _BUILTINS:
            return self._library_member("builtins", name, space)
        return FOUND_EXTERNAL

    def binds_all_members(self, module: Module) -> bool:
        path = module.scope.file.path
        return "__init__." not in path and f"{path}i" not in self.sources.languages

    def passes_wildcard(self, origin: Value, name: str) -> bool:
        listed = isinstance(origin, Module) and self.resolver.scopes.declared(origin.scope, "__all__", VALUES)
        names = listed.definitions[0].value if listed and listed.definitions else None
        if names is None or names[OP] != TUPLE:
            return not name.startswith("_")
        return any(item[CONSTANT] == name for item in names[ITEMS])


class PythonMembers(MemberRules):
    call_members = ("__call__",)
    implements_by_use = True
    interface_base = "Protocol"

    def bases(self, definition: Definition, declared: list[Value]) -> list[Value]:
        # These add no members, so they don't make a class's unknown members external.
        return [base for base in declared if not (isinstance(base, External) and _is_marker(base.name, definition))]

    def linearise(self, own: Instance, lines: list[list[Value]]) -> list[Value]:
        """C3: take the first head that is in no other line's tail."""
        if len(lines) < 2:
            return [own, *(lines[0] if lines else ())]
        order: list[Value] = [own]
        lines = [line for line in lines if line]
        while lines:
            tails = {_identity(ancestor) for line in lines for ancestor in line[1:]}
            head = next((line[0] for line in lines if _identity(line[0]) not in tails), lines[0][0])
            order.append(head)
            lines = [rest for line in lines if (rest := [a for a in line if _identity(a) != _identity(head)])]
        return order

    def member_value(self, definition: Definition, receiver: Value, value: Value) -> Value:
        if not definition.flags & STATIC:
            return value
        if member := self._enum_member(definition):
            return member
        if not isinstance(value, Instance) or value.definition.name in _PLAIN:
            return value
        getter = self.resolver.members.lookup(value, "__get__", VALUES)
        if getter is None or not getter.definitions or isinstance(receiver, Class):
            return value
        # By convention, a descriptor's last overload is the one for instances.
        signatures = [d for d in getter.definitions if d.flags & BODILESS] or getter.definitions
        result = self.resolver.calls.plain_result(Function((signatures[-1],), value))
        return join([each for each in alternatives(result) if each != value] or [UNKNOWN])

    def bases_lack(self, bases: Sequence[Value], member: Definition) -> bool:
        return all_lack([type_name(base) for base in bases], member)

    def _enum_member(self, field: Definition) -> Instance | None:
        owner = field.outer
        if owner is None or not owner.bases or field.value is None or field.flags & (PRIVATE | GETTER):
            return None
        ancestors = self.resolver.classes.ancestors(owner)
        is_enum = any(
            type(a) is Instance and a.definition.name == "Enum" and a.definition.file.is_stub for a in ancestors
        )
        return Instance(owner) if is_enum else None


class PythonConversions(ConversionRules):
    top_types = frozenset({"object"})
    converts_to = {"int": ("float",), "bool": ("int", "float"), "str": (), "bytes": (), "float": ()}

    def is_structural(self, wanted: Value) -> bool:
        bases = filter(None, map(name_in, wanted.definition.bases)) if isinstance(wanted, Instance) else ()
        return (
            isinstance(wanted, Instance)
            and any(base[IDENTIFIER] == "Protocol" for base in bases)
            and _is_marker("Protocol", wanted.definition)
        )


class PythonValues(ValueRules):
    rules: FamilyRules
    libraries_hand_back = True
    any_types = frozenset({"Any", "object", "TypeAlias", "Callable", "type", "Type"})
    tuple_type = "tuple"
    async_type = "Awaitable"
    generator_type = "Generator"
    async_generator_type = "AsyncGenerator"
    protocols = {
        "index": Protocol(("__getitem__",)),
        "for": Protocol(("__iter__", "__next__")),
        "async for": Protocol(("__aiter__", "__anext__", "__awaited__")),
        "await": Protocol(("__awaited__",)),
        "with": Protocol(("__enter__",)),
        "async with": Protocol(("__aenter__", "__awaited__")),
        **{name: Protocol((f"__{name}__",)) for name in ("or", "and", "add", "sub", "mul", "truediv", "mod", "xor")},
    }

    def call_result(self, function: Definition, receiver: Value | None, call: Expr, file: FileFacts) -> Value | None:
        for decorator in function.decorators:
            if (named := name_in(decorator[CALLEE])) and named[IDENTIFIER] in _CONTEXT_MANAGERS:
                protocol = "for" if named[IDENTIFIER] == "contextmanager" else "async for"
                item = self.resolver.apply_protocol(self.rules, protocol, self.resolver.calls.returned(function))
                return self.resolver.types.builtin(self.family, "ContextManager", (item,))
        twin = (
            self.rules.modules.in_stub_file(function.outer or function, function.name)
            if function.type is None
            else None
        )
        if twin and twin.via == "scope" and twin.definitions[0].kind == function.kind:
            return self.resolver.calls.apply(Function(twin.definitions, receiver), call, file)
        return None

    def special(self, name: str, operands: tuple[Expr, ...], file: FileFacts) -> Value:
        values = [self.resolver.evaluate(operand, file) for operand in operands]
        if name == "super":
            passed = instance_of(values[0])
            return Super(Instance(passed.definition, (), True)) if isinstance(passed, Instance) else passed
        if name == ITEM:
            return join([self._item(each, operands[1][CONSTANT]) for each in alternatives(values[0])])
        if name == TYPED_DICT:
            return join([each for each in alternatives(values[0]) if self._is_typed_dict(each)])
        return narrowed(self.resolver, name, *values)

    def _item(self, mapping: Value, key: str) -> Value:
        if self._is_typed_dict(mapping):
            return self.resolver.members.value(mapping, key)
        return self.resolver.apply_protocol(self.rules, "index", mapping)

    def _is_typed_dict(self, value: Value) -> bool:
        if not isinstance(value, Instance) or not value.definition.bases or value.definition.file.is_stub:
            return False
        return any(type_name(base) == "TypedDict" for base in self.resolver.classes.ancestors(value.definition))


class PythonGuesses(GuessRules):
    dynamic = True


class FamilyRules(Rules):
    groups = RuleGroups(
        scopes=PythonScopes,
        modules=PythonModules,
        members=PythonMembers,
        conversions=PythonConversions,
        values=PythonValues,
        guesses=PythonGuesses,
    )
    modules: PythonModules

    def __init__(self, resolver: Resolver, family: str) -> None:
        super().__init__(resolver, family)
        self.finder = ModuleFinder(resolver)


def _is_marker(base: str, heir: Definition) -> bool:
    if base != "Protocol":
        return base in ("Generic", "ABC")
    # asyncio and Twisted have classes of this name too.
    written = next((named for each in heir.bases if (named := name_in(each)) and named[OP] == TYPE_MEMBER), None)
    if written is not None and written[IDENTIFIER] == base:
        return written[RECEIVER][IDENTIFIER] in ("t", "typing", "typing_extensions")
    return not any(
        site[IDENTIFIER] == base and site[WRITTEN_MODULE].startswith(("asyncio", "twisted"))
        for site in heir.file.imports
    )


def _identity(ancestor: Value) -> object:
    return ancestor.definition if isinstance(ancestor, Instance) else ancestor
