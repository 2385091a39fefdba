"""How TypeScript and JavaScript find modules, globals and members."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from posixpath import basename, dirname, splitext
from typing import TYPE_CHECKING, cast

from lodemap.languages.ecmascript.configs import split_package
from lodemap.languages.ecmascript.finder import ModuleFinder
from lodemap.languages.ecmascript.globs import files_fitting
from lodemap.languages.ecmascript.names import (
    CALL_SIGNATURE,
    CONSTRUCT_SIGNATURE,
    DEFAULT,
    FUNCTION_MEMBER,
    GLOBALS,
    INDEX_SIGNATURE,
    OTHER_METHODS,
    WHOLE_MODULE,
    ambient_namespace,
)
from lodemap.resolve.barrels import exports_of
from lodemap.resolve.callees import CalleeRules
from lodemap.resolve.classes import own_members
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
from lodemap.resolve.values import (
    CALLS,
    EXTERNAL,
    FOUND_EXTERNAL,
    FOUND_UNKNOWN,
    TYPES,
    UNKNOWN,
    VALUES,
    Class,
    Derived,
    External,
    Found,
    Function,
    Instance,
    Module,
    Namespace,
    Union,
    Value,
)
from lodemap.syntax.casing import pascal_case
from lodemap.syntax.expressions import GENERIC, INSTANCE, NAME, SELF_TYPE, VALUE_NAMES, Expr, name_in
from lodemap.syntax.facts import FUNCTION_KINDS, HIDDEN, PRIVATE, VARIABLE_KINDS, Definition, FileFacts
from lodemap.syntax.fields import ARGUMENTS, CALLEE, CONSTANT, IDENTIFIER, OP, SCOPE, TYPE_ARGUMENTS, WRITTEN_MODULE
from lodemap.syntax.keys import DEFINES, last_word

if TYPE_CHECKING:
    from lodemap.languages.ecmascript.forms import Forms
    from lodemap.languages.ecmascript.installed import FamilyPackages

_ON_EVERY_OBJECT = frozenset(
    {"toString", "toLocaleString", "valueOf", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable"}
)
_ON_EVERY_CLASS = frozenset({"call", "apply", "bind", "name", "length"})
_INJECTORS = frozenset({"inject", "get", "resolve"})
_ASSETS = frozenset(
    ".json .css .scss .sass .less .svg .png .jpg .jpeg .gif .webp .html .md .mdx .txt .wasm .node .graphql".split()
)


class ScriptScopes(ScopeRules):
    spaces = {
        **dict.fromkeys(FUNCTION_KINDS | VARIABLE_KINDS - {"variant"}, VALUES | CALLS),
        **dict.fromkeys(("interface", "type", "type_parameter"), TYPES),
    }
    classes_are_values = True

    def meant_by_read(self, found: Found, site: Expr, file: FileFacts) -> Found:
        """After `const { price } = item`, `price` is a variable. One that holds a function still stands for that."""
        is_picked = site[OP] == NAME and found.via == "import" and found.receiver is not None
        if not is_picked or found.definitions[0].kind not in ("field", "property"):
            return found
        is_bound = any(site[IDENTIFIER] in (scope.names or ()) for scope in file.definitions[site[SCOPE]].outwards())
        return Found((), "local", value=UNKNOWN) if is_bound else found  # a template sees props without any pattern


class ScriptModules(ModuleRules):
    rules: FamilyRules
    unnamed_exports = (DEFAULT, WHOLE_MODULE)

    def module(self, written: str, scope: Definition) -> Value:
        file = scope.file
        if file.is_stub and written.startswith("./"):
            return self._stub(f"{dirname(file.path)}/{written[2:]}.ts")
        if file.is_library:
            return self._installed(written, dirname(file.path)) or EXTERNAL
        asker = (dirname(file.path), file.language not in ("javascript", "flowjs"))
        return self.resolver.memo.get((self.family, written, asker), UNKNOWN, self._module, written, asker)

    def _module(self, written: str, asker: tuple[str, bool]) -> Value:
        if "*" in written:  # a pattern, which stands for no one module
            return EXTERNAL
        written = written.partition("?")[0]
        is_relative = written.startswith(".")
        path = (self.rules.finder.relative if is_relative else self.rules.finder.named)(written, *asker)
        if path is not None:
            file = self.resolver.facts(path)
            return Module(file.definitions[0]) if self.resolver.rules[file.language] is self.rules else EXTERNAL
        if not is_relative and (installed := self._installed(written, asker[0])):
            return installed
        stubs = self.rules.frameworks.stubs
        if stub := stubs.get(written) or stubs.get(f"{split_package(written)[0]}/*"):
            return self._stub(stub)
        ambient = ambient_namespace(written)
        if not is_relative and self.resolver.namespaces.exists(self.family, ambient):
            return Namespace(self.family, ambient)
        is_outside = splitext(written)[1] in _ASSETS or (
            not is_relative and self.rules.finder.is_library(written, asker[0])
        )
        return EXTERNAL if is_outside else UNKNOWN

    def _installed(self, written: str, folder: str) -> Value | None:
        if not self.resolver.sees_libraries:
            return None
        return cast("FamilyPackages", self.rules.packages).module(written, folder)

    def _stub(self, path: str) -> Value:
        return Module(self.resolver.facts(path).definitions[0])

    def imported_files(self, site: Expr, file: FileFacts) -> Sequence[str]:
        if "*" not in site[WRITTEN_MODULE]:
            return super().imported_files(site, file)
        folder = dirname(file.path)
        package = self.rules.finder.configs.package_around(folder) or ""
        return files_fitting(site[WRITTEN_MODULE], folder, package, self.sources.languages)

    def import_words(self, file: FileFacts) -> Sequence[str]:
        if file.is_library:
            package = self.rules.packages.package_of(file.path).partition(" ")[0]
            return [last_word(package.replace("__", "/")), *map(last_word, file.path.split("/")[-2:])]
        return self.rules.finder.words_for(file.path)

    def module_member(self, module: Module | Namespace, name: str, space: int) -> Found | None:
        resolver = self.resolver
        if isinstance(module, Namespace):
            if not module.name.startswith('"'):
                return None
            return Found((), "external", value=module) if name == DEFAULT else FOUND_EXTERNAL
        file = module.scope.file
        if module.scope.index and not (file.is_library and module.scope.shared):
            return None
        if file.is_stub:
            return Found((), "external", value=module) if name == DEFAULT else FOUND_EXTERNAL
        exports = exports_of(module.scope)
        if name == DEFAULT:  # of a CommonJS module, it is the module
            whole = resolver.scopes.declared(exports, WHOLE_MODULE, space)
            return whole or (None if DEFAULT in (exports.names or ()) else Found((), "import", value=module))
        # Neither a declaration file nor a JSDoc typedef says `export`.
        needs_no_export = file.path.endswith((".d.ts", ".d.mts", ".d.cts")) or (
            space == TYPES and file.language == "javascript"
        )
        if needs_no_export and (found := resolver.scopes.declared(module.scope, name, space)):
            return found
        passes_on_a_library = any(_is_library(resolver.evaluate(each, file)) for each in exports.wildcards)
        return FOUND_EXTERNAL if passes_on_a_library else None

    def binds_all_members(self, module: Module) -> bool:
        return True

    def passes_wildcard(self, origin: Value, name: str) -> bool:
        return name != DEFAULT or not isinstance(origin, Module)

    def unbound(self, name: str, scope: Definition, space: int) -> Found:
        resolver = self.resolver
        found = resolver.namespaces.member(Namespace(self.family, GLOBALS), name, space, scope.file)
        if found is None or all(definition.file.is_stub for definition in found.definitions):
            found = self.rules.frameworks.unbound_name(name, scope.file, space) or found
        if found is None and space == TYPES and scope.file.language == "javascript":
            return self._named_in_a_comment(name)
        if found is None and scope.file.language == "vue":
            return self._imported_by_the_build(name)
        return found or FOUND_EXTERNAL

    def _imported_by_the_build(self, name: str) -> Found:
        """Vue's tooling makes components known by the names of their files, and may import functions unasked."""
        paths = self.resolver.memo.look_up(_components, self.sources, name) or ()
        if len(paths) == 1:
            module = Module(self.resolver.facts(paths[0]).definitions[0])
            return self.resolver.members.lookup(module, DEFAULT, VALUES) or FOUND_UNKNOWN
        return FOUND_UNKNOWN if paths or self.sources.files_with(DEFINES + name) else FOUND_EXTERNAL

    def _named_in_a_comment(self, name: str) -> Found:
        """JSDoc often names a type that its file does not import."""
        types = [
            definition
            for file in self.resolver.files_with(DEFINES + name, self.family)
            for definition in own_members(file.definitions[0], name)
            if definition.kind in ("class", "interface", "type")
        ]
        return FOUND_EXTERNAL if not types else Found((types[0],), "type") if len(types) == 1 else FOUND_UNKNOWN

    def visible(self, candidates: tuple[Definition, ...], file: FileFacts) -> tuple[Definition, ...]:
        """A module is seldom loaded beside a script, so it sees only the globals that are declared for it."""
        if file.definitions[0].shared is not None:
            return candidates
        return tuple([d for d in candidates if d.parent or d.file.is_stub or d.file.path.endswith(".d.ts")])


class ScriptMembers(MemberRules):
    rules: FamilyRules
    separate_statics = True
    implements_by_use = True
    call_members = (CALL_SIGNATURE,)

    def bases(self, definition: Definition, declared: list[Value]) -> list[Value]:
        """A global interface in an ambient block or file is likely to continue one of the platform's."""
        outer = definition.outer
        is_ambient = definition.parent > 0 or definition.file.path.endswith(".d.ts")
        continues = definition.kind == "interface" and outer is not None and outer.shared is not None and is_ambient
        return [*declared, EXTERNAL] if continues else declared

    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        resolver = self.resolver
        if isinstance(receiver, Function):
            own = [d for function in receiver.definitions for d in own_members(function, FUNCTION_MEMBER + name)]
            if own:
                return Found(tuple(own), "type")
            bound = resolver.members.lookup(resolver.types.builtin(self.family, "CallableFunction"), name, space)
            return Found(bound.definitions, "type", receiver) if bound and bound.definitions else None
        if isinstance(receiver, Class):
            if name == "prototype":
                return Found((), "local", value=receiver.instance)
            if name in _ON_EVERY_CLASS or name in _ON_EVERY_OBJECT:
                return FOUND_EXTERNAL
            if isinstance(receiver.instance, Instance) and space != TYPES:
                return self.rules.forms.inherited_static(receiver.instance.definition, name, space)
            return None
        if name == "super" and isinstance(receiver, Instance):
            base = next(iter(resolver.classes.bases(receiver.definition)), None)
            inherited = resolver.calls.constructors(base.definition) if isinstance(base, Instance) else ()
            return Found(inherited, "type", receiver) if inherited else FOUND_EXTERNAL
        if name in _ON_EVERY_OBJECT:
            return FOUND_EXTERNAL
        return self._undeclared(receiver, name, space) if isinstance(receiver, Instance) else None

    def _undeclared(self, receiver: Instance, name: str, space: int) -> Found | None:
        resolver, definition = self.resolver, receiver.definition
        if definition.bases and (found := self.rules.forms.inherited_member(receiver, name, space)):
            return found
        if name.startswith("$") and definition.kind == "object" and definition.file.language == "vue":
            return FOUND_EXTERNAL
        if space == TYPES or name[:1] in "[($" or name == CONSTRUCT_SIGNATURE:
            return None
        other = resolver.members.lookup(receiver, OTHER_METHODS, VALUES) if definition.file.is_stub else None
        if other and other.definitions:
            return other
        indexed = resolver.members.lookup(receiver, INDEX_SIGNATURE, VALUES)
        if indexed and indexed.definitions and definition.name not in ("Array", "ReadonlyArray"):
            return Found((), "local", value=resolver.value_of(indexed))
        return None

    def names_at_sites(self, definition: Definition) -> Sequence[str]:
        names = super().names_at_sites(definition)
        if definition.name == DEFAULT and definition.file.language == "vue":
            return (*names, _component_name(definition.file.path))
        return (*names, "super") if definition.kind == "constructor" else names

    def member_value(self, definition: Definition, receiver: Value, value: Value) -> Value:
        """Assigning to a field in a subclass does not undo what its base says of it."""
        if definition.file.is_library and isinstance(value, Function) and _is_made_from_this(definition.type):
            return Function(value.definitions, receiver, value.solution)
        if value is not UNKNOWN or definition.kind != "field" or not isinstance(receiver, Instance):
            return value
        inherited = self.resolver.members.after(receiver, definition.outer, definition.name, VALUES)
        first = inherited.definitions[0] if inherited and inherited.definitions else definition
        return value if first is definition or first.kind != "field" else self.resolver.definition_value(first)


class ScriptCallees(CalleeRules):
    checks_arity = False


class ScriptConversions(ConversionRules):
    rules: FamilyRules
    converts_to = {"string": (), "number": (), "boolean": ()}
    infers_by_shape = True

    def literal_type(self, literal: Expr) -> Value | None:
        from lodemap.languages.ecmascript.derived import Keys

        return Keys((literal[CONSTANT],)) if isinstance(literal[CONSTANT], str) else None

    def narrowed_by(self, literal: Definition, wanted: Value) -> Value:
        return self.rules.forms.narrowing.narrowed_by(literal, wanted) if isinstance(wanted, Union) else wanted

    def is_structural(self, wanted: Value) -> bool:
        return isinstance(wanted, Derived) or (
            isinstance(wanted, Instance) and wanted.definition.kind == "interface" and wanted.definition.name != "Array"
        )


class ScriptValues(ValueRules):
    rules: FamilyRules
    libraries_hand_back = True
    any_types = frozenset({"Function", "Object"})
    tuple_type = "Array"
    async_type = "Promise"
    async_is_declared = True
    generator_type = "Generator"
    async_generator_type = "AsyncGenerator"
    protocols = {
        "index": Protocol((INDEX_SIGNATURE,)),
        "for": Protocol(("[Symbol.iterator]", "$yielded")),
        "for await": Protocol(("[Symbol.asyncIterator]", "$yielded")),
        "yield*": Protocol(("[Symbol.iterator]", "$returned")),
        "await": Protocol(("$awaited",), keeps_others=True),
    }

    def call_result(self, function: Definition, receiver: Value | None, call: Expr, file: FileFacts) -> Value | None:
        """For `const f: Type = () => ...`, the type says what comes back."""
        if function.file.is_library and receiver and (not function.name or _is_made_from_this(function.type)):
            return receiver  # a function type has a receiver only from `member_value`
        if function.type is not None or function.context is None or function.flags & HIDDEN:
            return None
        calls = self.resolver.calls
        declared = calls.signature(calls.context_of(function)) if function.context[OP] == INSTANCE else None
        if declared is None or function in declared.definitions:
            return None
        result = calls.apply(declared, call, file)
        return None if result is UNKNOWN else result

    def library_result(self, call: Expr, file: FileFacts) -> Value | None:
        """An injector that is asked for one of the project's classes gives an instance of it."""
        named = name_in(call[CALLEE])
        if (
            named is None
            or named[IDENTIFIER] not in _INJECTORS
            or not call[ARGUMENTS]
            or call[ARGUMENTS][0][OP] not in VALUE_NAMES
        ):
            return None
        asked = self.resolver.evaluate(call[ARGUMENTS][0], file)
        made = self.made_by(asked) if isinstance(asked, (Class, Union)) else None
        return made if isinstance(made, Instance) else None

    def made_by(self, value: Value) -> Value:
        return self.rules.forms.made_by(value)

    def special(self, name: str, operands: tuple[Expr, ...], file: FileFacts) -> Value:
        return self.rules.forms.by_name[name](file, *operands)


class ScriptGuesses(GuessRules):
    rules: FamilyRules
    dynamic = True

    def name_score(self, site: Expr, definition: Definition) -> float:
        """The names of data, such as `className`, recur among libraries' types. Typed code would show a true use."""
        is_typed_data = definition.kind in VARIABLE_KINDS and definition.file.language != "javascript"
        if is_typed_data and self.resolver.calls.signature(self.resolver.definition_value(definition)) is None:
            return RIVAL
        return super().name_score(site, definition)

    def is_within_reach(self, definition: Definition, file: FileFacts) -> bool:
        home, configs = definition.file, self.rules.finder.configs
        is_private = definition.flags & PRIVATE and home.language != "javascript"
        if is_private or ".config." in basename(home.path):  # only its tool reads a config
            return False
        return configs.can_use(dirname(file.path), dirname(home.path))


class FamilyRules(Rules):
    groups = RuleGroups(
        scopes=ScriptScopes,
        modules=ScriptModules,
        members=ScriptMembers,
        callees=ScriptCallees,
        conversions=ScriptConversions,
        values=ScriptValues,
        guesses=ScriptGuesses,
    )

    @cached_property
    def finder(self) -> ModuleFinder:
        return ModuleFinder(self.resolver)

    @cached_property
    def forms(self) -> Forms:
        from lodemap.languages.ecmascript.forms import Forms

        return Forms(self)


def _is_made_from_this(declared: Expr | None) -> bool:
    """A library's `Without<this, "where">` is taken for the builder itself, as its exact type is seldom computable."""
    first = declared[TYPE_ARGUMENTS][:1] if declared is not None and declared[OP] == GENERIC else ()
    return any(each[OP] == SELF_TYPE for each in first)


def _is_library(module: Value) -> bool:
    return isinstance(module, External) or (isinstance(module, Module) and module.scope.file.is_stub)


def _component_name(path: str) -> str:
    return pascal_case(splitext(basename(path))[0])


def _components(languages: Mapping[str, str]) -> dict[str, list[str]]:
    named: dict[str, list[str]] = {}
    for path, language in languages.items():
        if language == "vue":
            named.setdefault(_component_name(path), []).append(path)
    return named
