"""How Kotlin differs from Java: extensions, lambdas with receivers, properties and smart casts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from lodemap.languages.jvm.hints import HintedCallees, takes_type_arguments
from lodemap.languages.jvm.names import CONSTRUCTORS
from lodemap.languages.jvm.rules import (
    FamilyRules,
    JvmCallees,
    JvmConversions,
    JvmMembers,
    JvmModules,
    JvmScopes,
    JvmValues,
)
from lodemap.resolve.callees import Invocation, Overload
from lodemap.resolve.fits import EXACT, MISFIT, POSSIBLE
from lodemap.resolve.types import instance_of, substitute
from lodemap.resolve.values import (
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
    TypeVariable,
    Value,
    alternatives,
    type_name,
)
from lodemap.syntax.expressions import CALL, DEFINED, MEMBER, NAME, NAMED, SPREAD, Expr, called_name, name_in
from lodemap.syntax.facts import CLASS_KINDS, EXTENSION, FUNCTION_KINDS, VARIABLE_KINDS, VARIADIC, Definition, FileFacts
from lodemap.syntax.fields import (
    ARGUMENTS,
    AT,
    CALLEE,
    DEFINITION_INDEX,
    IDENTIFIER,
    LABEL,
    OP,
    OPERAND,
    PARAMETER_FLAGS,
    RECEIVER,
    SCOPE,
)
from lodemap.syntax.keys import DEFINES

_ARITHMETIC = ("plus", "minus", "times", "div", "rem")
_BY_WIDTH = ("Double", "Float", "Long", "Integer", "Short", "Byte")
_INTEGERS = ("Long", "Short", "Byte")  # what an integer literal can be besides


class KotlinScopes(JvmScopes):
    spaces = {
        **dict.fromkeys(FUNCTION_KINDS, CALLS),
        **dict.fromkeys(VARIABLE_KINDS, VALUES | CALLS),
        "type_parameter": TYPES | VALUES,
    }
    locals_are_called = True
    locals_hide_members = True

    def implicit_receivers(self, function: Definition) -> Sequence[Value]:
        if function.context is None or function.receiver is not None:
            return super().implicit_receivers(function)
        calls = self.resolver.calls
        signature = calls.signature(calls.context_of(function))
        expected = signature.definitions[0] if signature else None
        if signature is None or expected is None or expected.receiver is None:
            return ()
        return (substitute(self.resolver.types.instance(expected.receiver, expected.file), signature.solution or {}),)


class KotlinModules(JvmModules):
    stub_languages = ("kotlin", "java")

    def module(self, written: str, scope: Definition) -> Value:
        """A file may import from its own private class, which its package does not publish."""
        top = scope.file.definitions[0]
        package, _, name = written.rpartition(".")
        own = self.resolver.scopes.declared(top, name, TYPES) if package == (top.shared or "") else None
        return self.resolver.value_of(own) if own and own.via == "scope" else super().module(written, scope)


class KotlinMembers(JvmMembers):
    rules: LanguageRules
    separate_statics = True
    has_extensions = True
    call_members = ("invoke",)

    def sees_extension(self, extension: Definition, scope: Definition) -> bool:
        if extension.file.is_stub:
            return extension.file.language == scope.file.language
        if extension.parent:  # a member or a local function
            return any(extension in found.definitions for found in self.rules.scopes.meanings(extension.name, scope))
        key = ("extensions", scope.file, extension.name)
        seen: set[Definition] = self.resolver.memo.get(key, set(), self._at_top_level, extension.name, scope.file)
        return extension in seen

    def _at_top_level(self, name: str, file: FileFacts) -> set[Definition]:
        return {d for found in self.rules.scopes.meanings(name, file.definitions[0]) for d in found.definitions}

    def missing_member(self, receiver: Value, name: str, space: int) -> Found | None:
        found = super().missing_member(receiver, name, space)
        if found is None and name == "copy" and isinstance(receiver, Instance) and receiver.definition.parameters:
            return self.copier(receiver)
        return found

    def adapted_member(self, receiver: Value, name: str, space: int, file: FileFacts, at: int) -> Found | None:
        resolver = self.resolver
        if space == VALUES:
            return self._java_property(receiver, name)
        if at < 0:
            return None
        if name == "invoke" and isinstance(receiver, Function):
            return Found((), "external", value=receiver)
        if name.endswith("Assign"):
            plain = (MEMBER, name.removesuffix("Assign"), at, None)
            return resolver.members.at_site(receiver, plain, file, space)
        # A variable that holds a function with a receiver, or an extension imported under another name.
        found = resolver.scopes.lookup(name, at, file.scope_at(at), CALLS)
        held = resolver.value_of(found)
        if isinstance(held, Function) and held.definitions[0].flags & EXTENSION and held.definitions[0].name != name:
            return Found(found.definitions, found.via, receiver, found.value)
        if isinstance(receiver, Class):  # an extension of the companion, or `Type::member`
            for holder in filter(None, (self.companion(receiver), receiver.instance)):
                found = resolver.members.at_site(holder, (MEMBER, name, at, None), file, space)
                if found.definitions:
                    return Found(found.definitions, "type", receiver if holder is receiver.instance else holder)
        return FOUND_EXTERNAL if name in ("invoke", "compareTo") else None

    def _java_property(self, receiver: Value, name: str) -> Found | None:
        """A Java getter, read as a property."""
        stem = name[:1].upper() + name[1:]
        for getter in (name,) if name.startswith("is") else (f"get{stem}", f"get{name.upper()}"):
            found = self.resolver.members.lookup(receiver, getter, CALLS)
            for method in found.definitions if found else ():
                if method.file.language == "java" and not method.parameters:
                    value = self.resolver.calls.plain_result(Function((method,), receiver))
                    return Found((method,), "type", receiver, value)
        return None

    def companion(self, holder: Class) -> Value | None:
        definition = holder.instance.definition if isinstance(holder.instance, Instance) else None
        if definition is None or not definition.wildcards or definition.file.language != "kotlin":
            return None
        return self.resolver.evaluate(definition.wildcards[0], definition.file)


class KotlinCallees(HintedCallees, JvmCallees):
    rules: LanguageRules

    def search(self, site: Expr, call: Expr, file: FileFacts) -> Found:
        """A property that can't take the call leaves it to an extension function of the same name."""
        if site[OP] == MEMBER and self.resolver.extensions.named(self.family, site[IDENTIFIER]):
            member = self.resolver.resolve(site, file, CALLS)
            if extension := self._extension_instead(member, site, call, file):
                return extension
        found = super().search(site, call, file)
        if not found.definitions and found.via != "local" and site[OP] == NAME:
            return next((each for each in self._in_companions(site, file) if self.can_take(each, call, file)), found)
        return self._companion_invoke(found, call, file) or found

    def _companion_invoke(self, found: Found, call: Expr, file: FileFacts) -> Found | None:
        """`Type(...)` calls the `invoke` of the companion if no constructor takes the arguments."""
        made = found.definitions[0] if len(found.definitions) == 1 else None
        companion = self.rules.members.companion(Class(Instance(made))) if made and made.kind in CLASS_KINDS else None
        invoked = self.resolver.members.lookup(companion, "invoke", CALLS) if companion else None
        if not (made and invoked and any(self.accepts(d, companion, call, file) for d in invoked.definitions)):
            return None
        constructors = [d for d in self.resolver.classes.members(made, CONSTRUCTORS) if self.is_accessible(d, file)]
        if any(self.accepts(d, None, call, file) for d in constructors) or (
            made.kind == "class" and not call[ARGUMENTS]
        ):
            return None
        return Found(invoked.definitions, found.via, companion)

    def _in_companions(self, site: Expr, file: FileFacts) -> Iterator[Found]:
        """The companions of a class's ancestors are all in scope, even where a nearer one has the name."""
        resolver = self.resolver
        if not self.sources.files_with(DEFINES + site[IDENTIFIER]):
            return
        for scope in file.definitions[site[SCOPE]].outwards():
            for ancestor in resolver.classes.ancestors(scope) if scope.kind == "class" else ():
                companion = self.rules.members.companion(Class(ancestor))
                found = resolver.members.lookup(companion, site[IDENTIFIER], CALLS) if companion else None
                if found and found.definitions:
                    yield found

    def _extension_instead(self, found: Found, site: Expr, call: Expr, file: FileFacts) -> Found | None:
        is_property = bool(found.definitions) and all(d.kind in VARIABLE_KINDS for d in found.definitions)
        if not is_property or found.receiver is None or self._is_callable(found, call, file):
            return None
        extensions = self.resolver.extensions.added_to(
            None, found.receiver, site[IDENTIFIER], CALLS, file.scope_at(site[AT])
        )
        functions = tuple([d for d in extensions.definitions if d.kind in FUNCTION_KINDS]) if extensions else ()
        return Found(functions, "type", found.receiver) if functions else None

    def applicable(self, found: Found, call: Expr, file: FileFacts) -> Found:
        site = name_in(call[CALLEE]) or call
        instead = self._extension_instead(found, site, call, file) if site[OP] == NAME else None
        return instead or super().applicable(found, call, file)

    def best(self, fitting: Sequence[Overload], invocation: Invocation) -> list[Definition]:
        return super().best(
            [each for each in fitting if self._takes_spread(each.function, invocation)] or fitting, invocation
        )

    def _takes_spread(self, function: Definition, invocation: Invocation) -> bool:
        """Whether the elements of any array that is spread fit the `vararg` parameter."""
        resolver = self.resolver
        spread = (
            each[OPERAND] for each in invocation.call[ARGUMENTS] if each[OP] == SPREAD and each[OPERAND][OP] != DEFINED
        )
        arrays = [resolver.evaluate(each, invocation.file) for each in spread]
        return all(
            resolver.fits.fit(array.arguments[0], resolver.overloads.parameter_type(function, position), self.rules)
            for array in arrays
            if isinstance(array, Instance) and array.arguments
            for position, parameter in enumerate(function.parameters)
            if parameter[PARAMETER_FLAGS] & VARIADIC
        )

    def accepts(self, function: Definition, receiver: Value | None, call: Expr, file: FileFacts) -> bool:
        if function.flags & EXTENSION and function.type_parameters:
            receiver = None  # an argument may widen the type that the receiver suggests for a variable
        return takes_type_arguments(function, call) and super().accepts(function, receiver, call, file)

    def can_take(self, found: Found, call: Expr, file: FileFacts) -> bool:
        site = name_in(call[CALLEE]) or call
        functions = [d for d in found.definitions if d.kind in FUNCTION_KINDS]
        if len(functions) < len(found.definitions) or not functions:
            if (
                site[OP] != NAME
                or self._is_callable(found, call, file)
                or self._extension_instead(found, site, call, file)
            ):
                return True
        elif site[OP] != NAME and not functions[0].flags & EXTENSION:
            return super().can_take(found, call, file)
        # A function whose result is inferred can't call itself.
        functions = [d for d in functions if not (d.file is file and d.body <= site[AT] < d.end and _is_inferred(d))]
        if site[OP] == NAME and found.receiver is None:
            functions = [d for d in functions if d.receiver is None or self._may_be_implicit(d, site, file)]
        return any(d.file.is_stub or self.accepts(d, found.receiver, call, file) for d in functions)

    def _is_callable(self, found: Found, call: Expr, file: FileFacts) -> bool:
        """Whether a name stands for a class, or a variable that may hold something to call."""
        held = found.value or self.resolver.value_of(
            Found(tuple([d for d in found.definitions if d.kind not in FUNCTION_KINDS]), found.via, found.receiver)
        )
        if isinstance(held, TypeVariable) and _is_in_scope(held, called_name(call)[AT], file):
            return self.resolver.calls.signature(held) is not None
        if isinstance(held, Function) and not held.definitions[0].name and held.definitions[0].value is None:
            return self._type_accepts(held.definitions[0], call, file)
        name = called_name(call)[IDENTIFIER]
        instances = [each for each in alternatives(held) if isinstance(each, Instance)]
        invoked = [self.resolver.members.lookup(each, "invoke", CALLS) for each in instances]
        if any(each and each.definitions for each in invoked):
            return True
        if held is UNKNOWN or isinstance(held, External):  # perhaps, but a function of that name is more likely
            files = self.resolver.files_with(DEFINES + name, self.family)
            return not any(d.kind in FUNCTION_KINDS and not f.is_stub for f in files for d in f.named(name))
        return len(instances) < len(alternatives(held))

    def _type_accepts(self, function_type: Definition, call: Expr, file: FileFacts) -> bool:
        """Whether a value of a function type can be called so. Its receiver may come as a first argument."""
        arguments = call[ARGUMENTS]
        if any(each[OP] == NAMED and each[LABEL] for each in arguments):
            return False
        if function_type.receiver is not None and len(arguments) == _arity(function_type):
            call = (CALL, call[CALLEE], arguments[1:])
        return self.accepts(function_type, None, call, file)

    def _may_be_implicit(self, extension: Definition, site: Expr, file: FileFacts) -> bool:
        """Whether a lambda around the site has a receiver of unknown type, to which the extension may apply."""
        wanted, calls = self.resolver.types.self_in(extension), self.resolver.calls
        is_from_library = not isinstance(wanted, Instance) or wanted.definition.file.is_stub
        for scope in file.definitions[site[SCOPE]].outwards():
            context = None if scope.context is None else calls.context_of(scope)
            if context is UNKNOWN or (is_from_library and context is not None and calls.signature(context) is None):
                return True
        return False


class KotlinConversions(JvmConversions):
    rules: LanguageRules
    converts_to = {**JvmConversions.converts_to, "Integer": (*JvmConversions.converts_to["Integer"], *_INTEGERS)}
    variadic_type = ""  # an array must be spread

    def fit(self, given: Value, wanted: Value) -> int | None:
        if isinstance(given, Class) and (companion := self.rules.members.companion(given)) is not None:
            return self.resolver.fits.fit(companion, wanted, self.rules)
        if type_name(given) == "Array" and isinstance(wanted, Instance) and _is_of_a_stub(wanted):
            return None  # the stubs declare the extensions of arrays only once, for Iterable
        if isinstance(wanted, Function) and isinstance(given, Instance | External) and given is not EXTERNAL:
            # A class may implement a function type.
            found = self.resolver.members.lookup(given, "invoke", CALLS)
            return POSSIBLE if isinstance(given, External) or (found and found.definitions) else None
        if isinstance(given, Function) and isinstance(wanted, Function):
            first, second = given.definitions[0], wanted.definitions[0]
            if not first.name and first.context is None and first.value is None:  # both are function types
                return EXACT if _arity(first) == _arity(second) else MISFIT
        return super().fit(given, wanted)


class KotlinValues(JvmValues):
    def call_result(self, function: Definition, receiver: Value | None, call: Expr, file: FileFacts) -> Value | None:
        """Arithmetic gives the wider of two numbers."""
        is_arithmetic = function.file.is_stub and function.name in _ARITHMETIC and len(call[ARGUMENTS]) == 1
        if not is_arithmetic or receiver is None or type_name(receiver) not in _BY_WIDTH:
            return super().call_result(function, receiver, call, file)
        names = {type_name(receiver), type_name(self.resolver.evaluate(call[ARGUMENTS][0], file))}
        if "Double" not in names and not names.issubset(_BY_WIDTH):
            return EXTERNAL
        return self.resolver.types.builtin(
            self.family, next((each for each in _BY_WIDTH[:3] if each in names), "Integer")
        )

    def component(self, whole: Value, position: int) -> Value:
        found = self.resolver.members.lookup(whole, f"component{position + 1}", CALLS)
        if found and found.definitions:
            return self.resolver.calls.plain_result(Function(found.definitions, whole))
        if isinstance(whole, Instance) and whole.definition.file.is_stub and not whole.definition.parameters:
            if whole.definition.name == "Entry":
                return whole.arguments[position] if position < len(whole.arguments) else UNKNOWN
            return self.resolver.apply_protocol(self.rules, "for", whole)
        return super().component(whole, position)

    def special(self, name: str, operands: tuple[Expr, ...], file: FileFacts) -> Value:
        resolver = self.resolver
        if name == "it":  # in a lambda without parameters, `it` is that of the lambda around it
            signature = self.expected_signature((DEFINED, operands[0][DEFINITION_INDEX]), file)
            return resolver.evaluate(operands[bool(signature and not signature.definitions[0].parameters)], file)
        if name == "reference":
            return self._property_reference(operands[1], file) or resolver.evaluate(operands[0], file)
        if name == "delegate":
            return self._delegated(resolver.evaluate(operands[0], file), operands[1][AT], file)
        if name == "instance":
            value = resolver.evaluate(operands[0], file)
            return instance_of(value) if isinstance(value, Class) else value
        return super().special(name, operands, file)

    def _property_reference(self, member: Expr, file: FileFacts) -> Value | None:
        resolver = self.resolver
        owner = resolver.evaluate(member[RECEIVER], file)
        found = (
            resolver.members.lookup(owner.instance, member[IDENTIFIER], VALUES) if isinstance(owner, Class) else None
        )
        if found is None or not found.definitions or found.definitions[0].kind not in VARIABLE_KINDS:
            return None
        return resolver.types.builtin(self.family, "KProperty1", (instance_of(owner), resolver.value_of(found)))

    def _delegated(self, delegate: Value, at: int, file: FileFacts) -> Value:
        """The value of `val x by delegate`. Either of its operators may be an extension."""
        resolver = self.resolver
        for name in ("provideDelegate", "getValue") if delegate is not UNKNOWN else ():
            found = resolver.members.at_site(delegate, (MEMBER, name, at, None), file, CALLS)
            if found.definitions:
                delegate = resolver.calls.plain_result(Function(found.definitions, delegate))
            elif name == "getValue":
                return EXTERNAL if delegate is EXTERNAL else UNKNOWN
        return delegate


class LanguageRules(FamilyRules):
    groups = FamilyRules.groups._replace(
        scopes=KotlinScopes,
        modules=KotlinModules,
        members=KotlinMembers,
        callees=KotlinCallees,
        conversions=KotlinConversions,
        values=KotlinValues,
    )
    scopes: KotlinScopes
    members: KotlinMembers


def _is_inferred(function: Definition) -> bool:
    return function.type is None and function.value is not None and function.value[OP] == CALL


def _is_in_scope(variable: TypeVariable, at: int, file: FileFacts) -> bool:
    """Anywhere else, it is only a variable that was left unsolved."""
    return any(scope is variable.definition.outer for scope in file.scope_at(at).outwards())


def _is_of_a_stub(wanted: Instance) -> bool:
    return any(isinstance(each, TypeVariable) and each.definition.file.is_stub for each in wanted.arguments)


def _arity(function: Definition) -> int:
    return len(function.parameters) + (function.receiver is not None)
