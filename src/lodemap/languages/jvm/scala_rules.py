"""How Scala differs from Java: relative imports, companions, linearisation, patterns and implicit conversions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from lodemap.languages.jvm.hints import HintedCallees
from lodemap.languages.jvm.names import CONVERSIONS, LEFT_OUT, PACKAGE_OBJECT, SELF_TYPES
from lodemap.languages.jvm.rules import (
    BOXES,
    NUMBERS,
    FamilyRules,
    JvmConversions,
    JvmMembers,
    JvmModules,
    JvmScopes,
    JvmValues,
    is_accessible,
    languages_of,
)
from lodemap.languages.jvm.standard_names import STANDARD_NAMES
from lodemap.resolve.classes import own_members
from lodemap.resolve.fits import ANYTHING, DOUBTFUL, MISFIT, UNLIKELY
from lodemap.resolve.types import substitute
from lodemap.resolve.values import (
    ALL_SPACES,
    CALLS,
    EXTERNAL,
    FOUND_EXTERNAL,
    TYPES,
    UNKNOWN,
    VALUES,
    Class,
    External,
    Found,
    Function,
    Instance,
    Namespace,
    Solution,
    Tuple,
    Union,
    Value,
    alternatives,
    holds_project_type,
    join,
    type_name,
)
from lodemap.syntax.expressions import MEMBER, Expr
from lodemap.syntax.facts import ALIAS, CLASS_KINDS, FUNCTION_KINDS, STUB_MARK, Definition, FileFacts
from lodemap.syntax.fields import ARGUMENTS, BINDING_KIND, IDENTIFIER, OP, PAYLOAD, RECEIVER
from lodemap.syntax.keys import DEFINES

_ROOTS = frozenset({"java", "javax", "scala", "org", "com"})  # never the start of a relative import, in practice
_IMPLIED = frozenset({"apply", "unapply", "update"})  # called without being written, so they are never guessed by name
_CONVERTED = ANYTHING - 2  # the fit through an implicit conversion, which is tried only if nothing else fits
_ARITHMETIC = frozenset({"+", "-", "*", "/", "%"})
_OPERATORS = _ARITHMETIC | {"<", ">", "<=", ">=", "&", "|", "^", "<<", ">>"}


class ScalaScopes(JvmScopes):
    spaces = {
        **dict.fromkeys(("trait", "type", "type_parameter"), TYPES),
        "enum": TYPES | VALUES,
        **dict.fromkeys((*FUNCTION_KINDS, "property", "variable", "object"), VALUES | CALLS),
    }
    locals_are_called = True

    def implicit_receivers(self, function: Definition) -> Sequence[Value]:
        return ()

    def own_space(self, definition: Definition) -> int:
        if definition.kind != "class":
            return super().own_space(definition)
        companion = _namesake(definition, "object")
        if companion is None:
            return ALL_SPACES  # it stands for the companion that the compiler writes
        is_factory = companion.bases or "apply" in (companion.names or ())
        return TYPES if is_factory and not definition.parameters else TYPES | CALLS


class ScalaModules(JvmModules):
    wildcards_hide_namespace = True
    stub_languages = ("scala", "java")

    def module(self, written: str, scope: Definition) -> Value:
        first, *rest = written.split(".")
        resolver = self.resolver
        value: Value
        if first in _ROOTS or first in ("_root_", ""):
            value, rest = Namespace(self.family, ""), [name for name in (first, *rest) if name not in ("_root_", "")]
        elif first == "this":
            value = resolver.types.self_in(scope)
        else:
            value = resolver.value_of(resolver.scopes.lookup(first, scope.end - 1, scope, VALUES))
        for name in rest:
            found = resolver.members.lookup(value, name, VALUES, scope.file)
            value = resolver.value_of(found) if found else EXTERNAL
        return value

    def library_import(self, origin: Value, name: str, space: int, scope: Definition) -> Found | None:
        if not isinstance(origin, Namespace) or name not in STANDARD_NAMES.get(origin.name, ()):
            return None
        is_in_project = self.resolver.namespaces.published(Namespace(self.family, origin.name), name)
        if is_in_project or LEFT_OUT + name in (scope.names or ()):
            return None
        return self.standard(name, space, languages_of(origin.name)) or Found((), "external", value=External(name))

    def unbound(self, name: str, scope: Definition, space: int) -> Found:
        if name == "_root_":
            return Found((), "import", value=Namespace(self.family, ""))
        found = super().unbound(name, scope, space)
        if found is FOUND_EXTERNAL and name in ("collection", "util", "concurrent"):  # of the package `scala`
            return Found((), "external", value=self.module(f"scala.{name}", scope))
        return found


class ScalaMembers(JvmMembers):
    rules: LanguageRules
    interfaces_come_last = False
    has_extensions = True
    call_members = ("apply",)

    def bases(self, definition: Definition, declared: list[Value]) -> list[Value]:
        return declared

    def linearise(self, own: Instance, lines: list[list[Value]]) -> list[Value]:
        """The last trait mixed in comes first."""
        return super().linearise(own, lines[::-1])

    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        resolver = self.resolver
        if name == "apply" and (made := self._made_by(receiver)):
            return Found((made,), "type")
        if isinstance(receiver, Class):  # an enum's companion
            found = super().missing_member(receiver, name, space)
            companions = self._companions(receiver.instance)
            return found or next(filter(None, [resolver.members.lookup(c, name, space) for c in companions]), None)
        if not isinstance(receiver, Instance):
            return None
        for required in self._self_types(receiver.definition) if receiver.is_self else ():
            found = resolver.members.lookup(required, name, space)
            if found and found.definitions:
                return found
        return self.copier(receiver) if name == "copy" and receiver.definition.parameters else None

    def _made_by(self, companion: Value) -> Definition | None:
        """The class whose constructor stands in for the `apply` of its companion."""
        holder = companion.instance if isinstance(companion, Class) else companion
        if isinstance(holder, Instance) and (isinstance(companion, Class) or holder.definition.kind == "object"):
            return _namesake(holder.definition, "class")
        return None

    def _self_types(self, definition: Definition) -> list[Value]:
        bindings = (definition.names or {}).get(SELF_TYPES, ())
        return [
            each for b in bindings for each in alternatives(self.resolver.types.instance(b[PAYLOAD], definition.file))
        ]

    def _companions(self, value: Value) -> list[Instance]:
        """The companion objects of a value's class and of its ancestors."""
        if not isinstance(value, Instance):
            return []
        classes = [a.definition for a in self.resolver.classes.ancestors(value.definition) if isinstance(a, Instance)]
        return [Instance(companion) for each in classes if (companion := _namesake(each, "object"))]

    def adapted_member(self, receiver: Value, name: str, space: int, file: FileFacts, at: int) -> Found | None:
        resolver = self.resolver
        if isinstance(receiver, Tuple) and name[0] == "_" and name[1:].isdecimal():
            return Found((), "external", value=self.rules.values.component(receiver, int(name[1:3]) - 1))
        if space == VALUES:  # a Java method needs no parentheses
            found = resolver.members.lookup(receiver, name, CALLS, file)
            if found and found.definitions and found.definitions[0].kind == "method":
                return found
        if at < 0 or isinstance(receiver, (Namespace, Class)):
            return FOUND_EXTERNAL if at >= 0 and name in _IMPLIED else None
        if name == "apply" and isinstance(receiver, Function):
            return Found((), "external", value=receiver)
        return self._converted(receiver, name, space, file.scope_at(at)) or self.predefined(receiver, name, space)

    def predefined(self, receiver: Value, name: str, space: int) -> Found | None:
        """What the language and its standard library add to a receiver."""
        members, builtin = self.resolver.members, self.resolver.types.builtin
        kind = type_name(receiver)
        if name in _ARITHMETIC and kind in self.rules.conversions.converts_to and kind != "Array":
            return members.lookup(builtin(self.family, "Arithmetic", (receiver,)), "of", CALLS)
        if name.endswith("=") and not name[0].isalpha():  # `a += b` is `a = a + b`
            return members.lookup(receiver, name[:-1], space)
        if kind in ("Array", "String") and isinstance(receiver, Instance):
            return members.lookup(builtin(self.family, "Seq", receiver.arguments or (EXTERNAL,)), name, space)
        if name in _IMPLIED or not (receiver is UNKNOWN or self.sources.files_with(DEFINES + name)):
            return FOUND_EXTERNAL if receiver is not UNKNOWN else Found((), "external", value=UNKNOWN)
        return None

    def _converted(self, receiver: Value, name: str, space: int, scope: Definition) -> Found | None:
        """The member on what an implicit class or method turns the receiver into."""
        resolver = self.resolver
        if UNKNOWN in alternatives(receiver) or not resolver.sources.files_with(DEFINES + name):
            return None
        conversions = [*self._in_scope(scope)]
        for each in alternatives(receiver):
            conversions += [d for companion in self._companions(each) for d in self._implicit_members(companion)]
        best, best_fit = None, 0
        for conversion in conversions:
            if len(conversion.parameters) != 1:
                continue
            is_class = conversion.kind == "class"
            result = resolver.types.self_in(conversion) if is_class else resolver.calls.returned(conversion)
            found = resolver.members.lookup(result, name, space)
            if not found or not found.definitions or found.definitions[0].file.is_stub:
                continue
            wanted = resolver.overloads.parameter_type(conversion, 0)
            fit = min(resolver.fits.fit(each, wanted, self.rules) for each in alternatives(receiver))
            if fit > best_fit and fit != UNLIKELY and not (fit in DOUBTFUL and self._standard_has(name)):
                solution: Solution = {}
                resolver.types.unify(wanted, receiver, solution)
                best, best_fit = Found(found.definitions, "type", substitute(result, solution)), fit
        return best

    def _standard_has(self, name: str) -> bool:
        return any(path.startswith(STUB_MARK) for path in self.sources.files_with(DEFINES + name))

    def _in_scope(self, scope: Definition) -> tuple[Definition, ...]:
        """The implicit definitions that a scope sees, nearest first."""
        return self.resolver.memo.get(("implicits", scope), (), self._gather, scope, scope.file)

    def _gather(self, scope: Definition, file: FileFacts) -> tuple[Definition, ...]:
        resolver = self.resolver
        origins = [resolver.evaluate(wildcard, file) for wildcard in reversed(scope.wildcards)]
        if scope.kind in CLASS_KINDS:
            origins += [resolver.types.self_in(scope), *self._self_types(scope)]
        found = own_members(scope, CONVERSIONS)
        found += [d for origin in origins for d in self._implicit_members(origin)]
        for bindings in (scope.names or {}).values():
            for imported in [
                resolver.resolve(b[PAYLOAD], file, ALL_SPACES) for b in bindings if b[BINDING_KIND] == ALIAS
            ]:
                found += [d for d in imported.definitions if d.outer and d in own_members(d.outer, CONVERSIONS)]
        outer = scope.outer
        return (*found, *self._in_scope(outer)) if outer else tuple(found)

    def _implicit_members(self, holder: Value) -> Iterator[Definition]:
        resolver = self.resolver
        if isinstance(holder, Namespace):
            yield from resolver.namespaces.published(holder, CONVERSIONS)
            for package_object in resolver.namespaces.published(holder, PACKAGE_OBJECT):
                yield from self._implicit_members(Instance(package_object))
        elif isinstance(holder, Instance):
            for ancestor in resolver.classes.ancestors(holder.definition):
                if isinstance(ancestor, Instance):
                    yield from own_members(ancestor.definition, CONVERSIONS)

    def sees_extension(self, extension: Definition, scope: Definition) -> bool:
        if extension.file.language != "scala" or extension.file.is_stub:
            return extension.file.language == "scala"
        owner = extension.outer
        if owner is not None and owner.kind in CLASS_KINDS:
            receiver = self.resolver.types.self_in(extension)
            if owner.kind != "object" or Instance(owner) in self._companions(receiver):
                return True  # in a companion, or in a type class, whose instances are not tracked
            if isinstance(receiver, Instance) and receiver.definition.outer is owner:
                return True  # beside the opaque type that it extends
            if owner.outer and owner in own_members(owner.outer, CONVERSIONS):
                return True
        return any(extension in found.definitions for found in self.rules.scopes.meanings(extension.name, scope))


class ScalaCallees(HintedCallees):
    """Arguments don't steer lookup: with tupling, implicit conversions and `apply`, nearly any function fits them."""

    overloads = True
    overloads_inherit = True
    reads_can_call = True
    rules: LanguageRules

    def candidates(self, site: Expr, call: Expr, file: FileFacts) -> Found:
        """A number or a string keeps its own operators, whatever it could be converted to."""
        found = super().candidates(site, call, file)
        if (
            site[OP] != MEMBER
            or site[IDENTIFIER] not in _OPERATORS
            or not found.definitions
            or found.definitions[0].file.is_stub
        ):
            return found
        receiver = self.resolver.evaluate(site[RECEIVER], file)
        if type_name(receiver) == "String":
            is_own = site[IDENTIFIER] == "+"
        else:
            given = (self.resolver.evaluate(each, file) for each in call[ARGUMENTS])
            is_own = type_name(receiver) in (*NUMBERS, *BOXES.values()) and not any(map(holds_project_type, given))
        return (self.rules.members.predefined(receiver, site[IDENTIFIER], CALLS) or FOUND_EXTERNAL) if is_own else found

    def is_accessible(self, member: Definition, file: FileFacts) -> bool:
        return is_accessible(member, file)


class ScalaConversions(JvmConversions):
    converts_to = {
        **JvmConversions.converts_to,
        "Integer": (*JvmConversions.converts_to["Integer"], "Long", "Float", "Double"),
    }
    variadic_type = ""

    def fit(self, given: Value, wanted: Value) -> int | None:
        if (
            isinstance(given, Tuple)
            and isinstance(wanted, Instance)
            and wanted.definition.name != self.rules.members.root_type
        ):
            return MISFIT
        sequence = self._as_sequence(given) if type_name(wanted) in ("Seq", "Iterable") else None
        if sequence is not None:
            return min(self.resolver.fits.fit(sequence, wanted, self.rules), _CONVERTED)
        return super().fit(given, wanted)

    def _as_sequence(self, given: Value) -> Value | None:
        """Predef converts strings and arrays."""
        builtin = self.resolver.types.builtin
        if not isinstance(given, Instance) or type_name(given) not in ("String", "Array"):
            return None
        return builtin(
            self.family, "Seq", given.arguments if type_name(given) == "Array" else (builtin(self.family, "Character"),)
        )


class ScalaValues(JvmValues):
    def component(self, whole: Value, position: int) -> Value:
        if isinstance(whole, Tuple):
            return whole.items[position] if 0 <= position < len(whole.items) else UNKNOWN
        return join([self.component(each, position) for each in whole.members]) if isinstance(whole, Union) else UNKNOWN

    def special(self, name: str, operands: tuple[Expr, ...], file: FileFacts) -> Value:
        resolver = self.resolver
        if name == "arguments":
            signature = self.expected_signature(operands[0], file)
            count = len(signature.definitions[0].parameters) if signature else 0
            given = [resolver.calls.parameter_of(signature, i) for i in range(count)] if signature else []
            return Tuple(self.family, tuple(given)) if count > 1 else given[0] if given else UNKNOWN
        if name == "continued":  # a further list of arguments: implicit ones, unless there is something to call
            first = resolver.evaluate(operands[0], file)
            is_complete = isinstance(first, Instance) and resolver.calls.signature(first) is None
            return first if is_complete else resolver.evaluate(operands[1], file)
        if name == "unapplied":
            return self._unapplied(operands, file)
        if name == "element":
            return self._element(resolver.evaluate(operands[0], file))
        if name == "yield":
            source = resolver.evaluate(operands[0], file)
            if not isinstance(source, Instance) or not source.arguments:
                return UNKNOWN
            item = resolver.evaluate(operands[1], file)
            if len(source.arguments) > 1 and source.definition.file.is_stub and source.definition.name != "Either":
                return resolver.types.builtin(self.family, "Seq", (item,))
            return Instance(source.definition, (*source.arguments[:-1], item))
        return super().special(name, operands, file)

    def _element(self, source: Value) -> Value:
        """What a generator binds: what the source's `foreach` or `map` passes on."""
        resolver, calls, items = self.resolver, self.resolver.calls, []
        for each in alternatives(source):
            found = resolver.members.lookup(each, "map", CALLS) or resolver.members.lookup(each, "foreach", CALLS)
            method = resolver.value_of(found) if found else UNKNOWN
            body = calls.signature(calls.parameter_of(method, 0)) if isinstance(method, Function) else None
            items.append(calls.parameter_of(body, 0) if body else resolver.apply_protocol(self.rules, "for", each))
        return join(items)

    def _unapplied(self, operands: tuple[Expr, ...], file: FileFacts) -> Value:
        """The values that a pattern `Name(a, b)` takes out of its subject, as a tuple."""
        resolver = self.resolver
        extractor, as_type, subject, (_, _, count) = operands
        holder, matched = resolver.evaluate(extractor, file), resolver.evaluate(subject, file)
        for name in ("unapply", "unapplySeq"):
            found = resolver.members.lookup(holder, name, CALLS)
            if found and found.definitions and found.definitions[0].parameters:
                method = found.definitions[0]
                solution = resolver.types.solve_receiver(method, holder)
                resolver.types.unify(resolver.overloads.parameter_type(method, 0), matched, solution)
                inner = self._element(substitute(resolver.calls.returned(method), solution))
                if name == "unapplySeq":
                    return Tuple(self.family, (self._element(inner),) * count)
                return inner if count > 1 else Tuple(self.family, (inner,))
        made = resolver.types.instance(as_type, file)
        if not isinstance(made, Instance):
            return UNKNOWN
        whole = alternatives(self.narrowed(matched, made))[0]
        return Tuple(self.family, tuple([JvmValues.component(self, whole, i) for i in range(count)]))


class LanguageRules(FamilyRules):
    groups = FamilyRules.groups._replace(
        scopes=ScalaScopes,
        modules=ScalaModules,
        members=ScalaMembers,
        callees=ScalaCallees,
        conversions=ScalaConversions,
        values=ScalaValues,
    )
    scopes: ScalaScopes
    members: ScalaMembers
    values: ScalaValues


def _namesake(definition: Definition, kind: str) -> Definition | None:
    beside = own_members(definition.outer, definition.name) if definition.outer else []
    return next((d for d in beside if d.kind == kind), None)
