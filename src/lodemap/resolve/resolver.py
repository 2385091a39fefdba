"""Evaluates expressions, with the help of scopes, members, types and calls, which each call back into it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from lodemap.catalogue import LANGUAGES
from lodemap.resolve.calls import Calls
from lodemap.resolve.classes import Classes
from lodemap.resolve.expected import Expected
from lodemap.resolve.extensions import Extensions
from lodemap.resolve.fits import Fits
from lodemap.resolve.handed_back import HandedBack
from lodemap.resolve.members import Members
from lodemap.resolve.memo import Memo
from lodemap.resolve.namespaces import Namespaces
from lodemap.resolve.overloads import Overloads
from lodemap.resolve.rules import Rules
from lodemap.resolve.scopes import Scopes
from lodemap.resolve.sources import Sources
from lodemap.resolve.types import Types, substitute
from lodemap.resolve.values import (
    CALLS,
    EXTERNAL,
    NOTHING,
    TYPES,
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
    Tuple,
    Union,
    Value,
    alternatives,
    join,
)
from lodemap.syntax import expressions as x
from lodemap.syntax.expressions import CALL, CALLING, IMPORT, MEMBER, NAME, NAMING, TYPE_NAME, VALUE_NAMES, Expr
from lodemap.syntax.facts import FUNCTION_KINDS, GETTER, NAMESPACE_KINDS, TYPE_KINDS, Definition, FileFacts
from lodemap.syntax.fields import (
    AT,
    BUILTIN_NAME,
    CONSTANT,
    CONTENTS,
    DEFINITION_INDEX,
    FORM,
    FRAMEWORK_ID,
    IDENTIFIER,
    INDEX_KEY,
    ITEMS,
    LABELLED_VALUE,
    MEMBER_NAME,
    OP,
    OPERAND,
    OPERANDS,
    POSITION,
    PROTOCOL_NAME,
    PROTOCOL_OPERAND,
    RECEIVER,
    SCOPE,
    SELF_SCOPE,
    TYPE_ARGUMENTS,
)
from lodemap.syntax.keys import DEFINES

if TYPE_CHECKING:
    from lodemap.resolve.compiled import Compiled, Compiler
    from lodemap.resolve.joining import Domain
    from lodemap.resolve.loader import Loader

_FAMILIES = {name: (language.family, *language.guests) for name, language in LANGUAGES.items()}


class _RulesByLanguage(dict[str, Rules]):
    """By language or by family; each family's rules are loaded when first met."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver

    def __missing__(self, name: str) -> Rules:
        family = LANGUAGES[name].family if name in LANGUAGES else name
        resolver = self.resolver
        self[name] = resolver.loader.rules(resolver, family) if family == name else self[family].of_language(name)
        return self[name]


class Resolver:
    """Answers for one state of a project, and remembers what it works out. Use it from one thread at a time."""

    sees_libraries = False  # see `library_view`

    def __init__(
        self,
        sources: Sources,
        loader: Loader,
        compilers: Sequence[Compiler] = (),
        memo: Memo | None = None,
        first: Resolver | None = None,
    ) -> None:
        """A resolver for the second pass takes from `first` what is the same in both: classes and namespaces."""
        self.sources = sources
        self.facts = sources.facts
        self.loader = loader
        self.memo = memo or Memo()
        self.shared_memo: Memo = first.memo if first else self.memo
        self.rules: dict[str, Rules] = _RulesByLanguage(self)
        # These hold no results, so they are not in the memo.
        self.framework = cache(partial(loader.framework, self))
        self.domain: Callable[[str], Domain] = cache(partial(loader.domain, self))
        self.scopes = Scopes(self)
        self.namespaces: Namespaces = first.namespaces if first else Namespaces(self)
        self.classes: Classes = first.classes if first else Classes(self)
        self.members = Members(self)
        self.types = Types(self)
        self.calls = Calls(self)
        self.expected = Expected(self)
        self.extensions = Extensions(self)
        self.handed_back: HandedBack = first.handed_back if first else HandedBack(self)
        self.fits = Fits(self)
        self.overloads = Overloads(self)
        self.compiled: Compiled | None = None
        if compilers:
            from lodemap.resolve import compiled

            self.compiled = compiled.Compiled(self, compilers)

    def files_with(self, key: str, family: str) -> list[FileFacts]:
        """The family's files and stubs that have a key."""
        return self.of_family(self.sources.files_with(key), family)

    def defined_as(self, name: str, family: str) -> list[Definition]:
        """The family's definitions of a name, with those in stubs."""
        return [definition for file in self.files_with(DEFINES + name, family) for definition in file.named(name)]

    def of_family(self, paths: Sequence[str], family: str) -> list[FileFacts]:
        files = [self.facts(path) for path in paths if self._may_be_of(path, family)]
        return [file for file in files if LANGUAGES[file.language].family == family]

    def has_key(self, key: str, family: str) -> bool:
        """Whether some file or stub of the family may have a key. It decodes none of them."""
        return any(self._may_be_of(path, family) for path in self.sources.files_with(key))

    def _may_be_of(self, path: str, family: str) -> bool:
        language = self.sources.languages.get(path)
        return family in _FAMILIES[language] if language else path in self.sources.stubs(family)

    def resolve(self, site: Expr, file: FileFacts, space: int = VALUES) -> Found:
        """What a naming expression means."""
        operation = site[OP]
        if operation == NAME:
            return self.scopes.lookup(site[IDENTIFIER], site[AT], file.definitions[site[SCOPE]], space)
        if operation == MEMBER:
            return self.members.at_site(self.evaluate(site[RECEIVER], file), site, file, space)
        if operation == IMPORT:
            return self.namespaces.imported(site, file, space)
        _, _, at, scope_or_receiver, *other_names = site
        if other_names:
            for name in other_names:
                found = self.resolve((operation, name, at, scope_or_receiver), file, space)
                if found.definitions:
                    return found
            return Found((), "external", value=External(site[IDENTIFIER]))
        if operation == TYPE_NAME:
            return self.scopes.lookup(site[IDENTIFIER], site[AT], file.definitions[site[SCOPE]], TYPES)
        return self.members.at_site(self.evaluate(site[RECEIVER], file), site, file, TYPES)

    def resolve_type(self, site: Expr, file: FileFacts) -> Found:
        """What the name of a type, a base or a constructed class means."""
        is_value = site[OP] in VALUE_NAMES and self.rules[file.language].scopes.classes_are_values
        return self.resolve(site, file, VALUES if is_value else TYPES)

    def evaluate(self, expr: Expr, file: FileFacts) -> Value:
        """The value of an expression of that file. A type evaluates to its class."""
        operation = expr[OP]
        if operation in NAMING:
            found = self.resolve(expr, file)
            if found.value is not None and not found.others:
                return found.value
            value = self.value_of(found)
            return self.calls.read(value, file) if type(value) is Function else value
        if operation in CALLING:
            return self.memo.get(id(expr), UNKNOWN, self.calls.result, expr, file)
        if operation == x.SELF:
            return self.types.self_in(file.definitions[expr[SELF_SCOPE]])
        if operation == x.LITERAL:
            return self.types.builtin(self.rules[file.language].family, expr[BUILTIN_NAME])
        if operation == x.PARAMETER:
            return self.memo.get(
                id(expr), UNKNOWN, self.calls.parameter, file.definitions[expr[DEFINITION_INDEX]], expr[POSITION]
            )
        if operation == x.INSTANCE:
            return self.types.instance(expr[OPERAND], file)
        return self._evaluate_rare(expr, file)

    def _evaluate_rare(self, expr: Expr, file: FileFacts) -> Value:
        rules = self.rules[file.language]
        match expr[OP]:
            case x.UNION:
                return join([self.evaluate(alternative, file) for alternative in expr[ITEMS]])
            case x.DEFINED:
                return self.definition_value(file.definitions[expr[DEFINITION_INDEX]])
            case x.CONTAINER:
                return self.types.builtin(
                    rules.family, expr[BUILTIN_NAME], tuple([self.evaluate(e, file) for e in expr[CONTENTS]])
                )
            case x.TUPLE:
                return Tuple(rules.family, tuple([self.evaluate(item, file) for item in expr[ITEMS]]))
            case x.PROTOCOL:
                return self.apply_protocol(rules, expr[PROTOCOL_NAME], self.evaluate(expr[PROTOCOL_OPERAND], file))
            case x.INDEX:
                operand = self.evaluate(expr[OPERAND], file)
                return join([self._index(each, expr[INDEX_KEY], file) for each in alternatives(operand)])
            case x.SELF_TYPE:
                return Class(self.types.self_in(file.definitions[expr[SELF_SCOPE]]))
            case x.SUPER:
                own = self.types.self_in(file.definitions[expr[SELF_SCOPE]])
                return Super(own) if isinstance(own, Instance) else UNKNOWN
            case x.CLASS_OF:
                return join([class_of(each) for each in alternatives(self.evaluate(expr[OPERAND], file))])
            case x.GENERIC if rules.callees.reads_can_call and expr[OPERAND][OP] in VALUE_NAMES:
                value = self.types.specialise(
                    self.value_of(self.resolve(expr[OPERAND], file)), expr[TYPE_ARGUMENTS], file
                )
                return self.calls.read(value, file) if type(value) is Function else value
            case x.GENERIC:
                return self.types.specialise(self.evaluate(expr[OPERAND], file), expr[TYPE_ARGUMENTS], file)
            case x.BUILTIN | x.TYPE_OF:
                return class_of(self.types.instance(expr, file))
            case x.ARGUMENT:
                return self.memo.get(id(expr), UNKNOWN, self.calls.expected, expr, file)
            case x.FILLED | x.JOINED:
                return self.evaluate(expr[OPERAND], file)
            case x.EXPECTED:
                literal, name = file.definitions[expr[OPERAND][DEFINITION_INDEX]], expr[MEMBER_NAME]
                return self.expected.of_member(literal, name) if name else self.expected.of_literal(literal)
            case x.LABELLED:
                return self.expected.filled_by(expr[OPERAND], expr[MEMBER_NAME], file)
            case x.NAMED:
                return self.evaluate(expr[LABELLED_VALUE], file)
            case x.SPECIAL:
                return rules.values.special(expr[FORM], expr[OPERANDS], file)
            case x.FRAMEWORK:
                framework = self.framework(expr[FRAMEWORK_ID])
                return self.memo.get(id(expr), UNKNOWN, framework.evaluate, expr, file)
        return EXTERNAL if expr == x.EXTERNAL else NOTHING if expr == x.NOTHING else UNKNOWN

    def value_of(self, found: Found) -> Value:
        value = found.value
        if value is None:
            definitions, receiver = found.definitions, found.receiver
            value = self._read(definitions[0], receiver) if len(definitions) == 1 else self._read_all(found)
        return join([value, *map(self.value_of, found.others)]) if found.others else value

    def _read_all(self, found: Found) -> Value:
        functions = tuple([d for d in found.definitions if d.kind in FUNCTION_KINDS and not d.flags & GETTER])
        others = [d for d in found.definitions if d.kind not in FUNCTION_KINDS or d.flags & GETTER]
        values = [self._read(d, found.receiver) for d in others]
        return join([*values, Function(functions, found.receiver)] if functions else values)

    def definition_value(self, definition: Definition) -> Value:
        """A definition's value, in terms of the type variables around it."""
        return self.memo.get(definition, UNKNOWN, self._definition_value, definition, definition.file)

    def _read(self, definition: Definition, receiver: Value | None) -> Value:
        if definition.kind in FUNCTION_KINDS:
            if not definition.flags & GETTER:
                return Function((definition,), receiver)
            value = self.calls.returned(definition)
        else:
            value = self.definition_value(definition)
        if receiver is None:
            return value
        if value.is_open:
            value = substitute(value, self.types.solve_receiver(definition, receiver))
        rules = self.rules[definition.file.language]
        value = rules.members.member_value(definition, receiver, value)
        return rules.frameworks.member_value(definition, receiver, value) or value

    def _definition_value(self, definition: Definition, file: FileFacts) -> Value:
        kind = definition.kind
        if kind in FUNCTION_KINDS:
            return Function((definition,))
        if kind == "object":
            return Instance(definition) if definition.name else self.types.named_by(definition)
        if kind in TYPE_KINDS:
            named = self.types.named_by(definition)
            if (
                kind == "type"
                and isinstance(named, Instance)
                and named.arguments == self.types.variables_of(definition)
            ):
                # As with the class itself, the type arguments are inferred from the call.
                named = Instance(named.definition)
            return class_of(named)
        if kind in NAMESPACE_KINDS:
            if definition.shared is None:
                return Module(definition)
            return self.namespaces.around(definition)
        declared = UNKNOWN if definition.type is None else self.types.instance(definition.type, file)
        if declared is not UNKNOWN or definition.value is None:
            return declared
        value = self.evaluate(definition.value, file)
        return UNKNOWN if value is NOTHING else value  # a variable that starts as null is set somewhere else

    def passed_to(self, function: Definition, position: int) -> Value:
        """What callers pass to an untyped parameter. Only the second pass (see `flow`) looks."""
        return UNKNOWN

    def apply_protocol(self, rules: Rules, name: str, operand: Value) -> Value:
        if type(operand) is Union:
            return join([self.apply_protocol(rules, name, member) for member in operand.members])
        protocol = rules.values.protocols.get(name)
        if protocol is None or operand is UNKNOWN or operand is NOTHING:
            return operand if protocol else UNKNOWN
        value = operand
        for step in protocol.steps:
            found = self.members.lookup(value, step, VALUES | CALLS)
            if found is None or not found.definitions:
                if protocol.keeps_others:
                    return value
                # A library's container that has a known name may hold project types.
                return EXTERNAL if value is EXTERNAL else UNKNOWN
            value = self.value_of(found)
            if found.definitions[0].kind in FUNCTION_KINDS and not found.definitions[0].flags & GETTER:
                value = self.calls.apply(value, (CALL, x.UNKNOWN, ()), found.definitions[0].file)
        return value

    def _index(self, operand: Value, key: Expr, file: FileFacts) -> Value:
        constant = key[CONSTANT] if key[OP] == x.LITERAL else None
        rules = self.rules[file.language]
        if type(operand) is Tuple and type(constant) is int:
            return operand.items[constant] if -len(operand.items) <= constant < len(operand.items) else UNKNOWN
        if type(operand) is Class or type(operand) is Function:
            return self.types.specialise(operand, key[ITEMS] if key[OP] == x.TUPLE else (key,), file)
        return self.apply_protocol(rules, "index", operand)


def class_of(instance: Value) -> Value:
    if type(instance) is Union:
        return join([class_of(member) for member in instance.members])
    if instance is UNKNOWN or instance is NOTHING or isinstance(instance, (External, Module, Namespace)):
        return instance
    return Class(instance)
