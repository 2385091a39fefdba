"""The ways in which languages' rules reach a definition, other than at a site that has its name.

A rule that finds a definition in some new way needs a line here, or an edit would leave stale links.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from posixpath import basename, dirname, splitext
from typing import Final

from lodemap.languages import LANGUAGES
from lodemap.resolve.monikers import enclosing
from lodemap.resolve.resolver import Resolver
from lodemap.syntax.expressions import CALL, INDEX, LITERAL, MEMBER, NAME, NAMED, NEW, PROTOCOL, SPECIAL, name_in
from lodemap.syntax.facts import ALIAS, BODILESS, CLASS_KINDS, FUNCTION_KINDS, STATIC, TYPE_KINDS, Definition, FileFacts
from lodemap.syntax.keys import DEFINES

# These find a member only through its class. The others may also search the project for its name.
_NEVER_SEARCH_BY_NAME: Final = frozenset({"python", "java", "go", "typescript", "tsx", "javascript"})

_IMPLIED_MEMBER: Final = re.compile(
    r"__\w+__|operator\W.*|component\d+|Item\d+|@.*"
    r"|begin|invoke|copy|Deconstruct|GetEnumerator|getIterator|current|from_str|ClassMethods"
)
_FIELDS_GO_BY_NAME: Final = frozenset({"python", "php", "ruby", "java", "kotlin"})
_NESTED_TYPES_GO_BY_NAME: Final = frozenset({"python", "ruby"})
_SPELLABLE: Final = re.compile(r"[\w$#][\w$.-]*([?!=]|`\d+)?")
_COMPUTED: Final = (NAME, MEMBER, CALL, NEW, INDEX, PROTOCOL)
_FOLDER_MODULES: Final = ("__init__", "init")


class Unbounded(Exception):
    """The edits may matter to any file, or to so many that linking them all is quicker than finding out."""


def family_of(facts: FileFacts) -> str:
    return LANGUAGES[facts.language].family


def require_traceable(facts: FileFacts, definition: Definition | None = None) -> None:
    """Refuses a change to a file's declarations, or to one of them, that is felt where nothing names it."""
    if facts.is_stub or facts.language == "scala" or facts.path.lower().endswith(".pyi"):
        raise Unbounded
    if definition and definition.kind == "class" and "django/db/models/" in facts.path:
        raise Unbounded
    if definition and definition.kind == "namespace" and definition.flags & BODILESS:
        raise Unbounded  # Rust's `mod shapes;` gives another file its place in the crate
    if definition and _is_conditional_macro(definition):
        raise Unbounded


def _is_conditional_macro(definition: Definition) -> bool:
    """It decides whether the items that it is called on are built."""
    return definition.kind == "macro" and definition.file.language == "rust" and definition.value is not None


def is_member(definition: Definition) -> bool:
    is_in_class = definition.outer is not None and definition.outer.kind in CLASS_KINDS
    return is_in_class or definition.receiver is not None or definition.kind in ("field", "method", "property")


def is_searched_for(definition: Definition, language: str | None) -> bool:
    """Whether a language may find a definition without going through the file or class that holds it."""
    is_named_in_comments = language == "javascript" and definition.kind in TYPE_KINDS and not definition.parent
    return is_named_in_comments or language not in _NEVER_SEARCH_BY_NAME


def is_inferred(definition: Definition) -> bool:
    """Whether the rules take nothing from its value but what that is worth, and what it names."""
    value, facts = definition.value, definition.file
    if definition.kind in FUNCTION_KINDS:
        return definition.type is None and not _is_conditional_macro(definition)
    if value is None or (facts.language == "python" and definition.kind == "field" and definition.flags & STATIC):
        return False  # a Django field's arguments name a model
    is_set_by_method = definition.kind == "field" and enclosing(facts, definition.at).kind in FUNCTION_KINDS
    # In ECMAScript a constant may be the tag of a union's member.
    return value[0] in _COMPUTED or (is_set_by_method and family_of(facts) != "ecmascript")


def form_of_value(definition: Definition) -> list[object]:
    """What the choice among overloads sees of how a function's result is written."""
    value = definition.value
    if value is None or family_of(definition.file) not in ("jvm", "csharp"):
        return []
    return [value[0] == CALL and definition.type is None, value[:2] == (SPECIAL, "expression")]


def is_literal(definition: Definition) -> bool:
    """An object literal or a lambda, whose context and spreads count only by their worth."""
    is_anonymous = not definition.name and definition.kind in ("object", "function")
    return is_anonymous and definition.shared is None and family_of(definition.file) == "ecmascript"


def is_settled_by_import(facts: FileFacts, name: str) -> bool:
    """Whether a bare name means nothing new in a file as long as its import does not."""
    bindings = (facts.definitions[0].names or {}).get(name, ())
    return facts.language == "python" and bool(bindings) and all(each[0] == ALIAS for each in bindings)


def is_spellable(name: str) -> bool:
    """Whether what a module or namespace binds under this name is there for sites to name, and nothing else."""
    return name != "__all__" and _SPELLABLE.fullmatch(name) is not None


def goes_by_name(resolver: Resolver, member: Definition, owner: Definition | None) -> bool:
    """Whether a member matters only where it is named, and not wherever its class is used."""
    facts, name, outer = member.file, member.name, member.outer
    family = family_of(facts)
    if family == "ecmascript" or resolver.rules[facts.language].structural_interfaces:
        return False
    is_in_interface = owner and owner.kind in ("interface", "trait")  # for which a lambda may stand
    if (is_in_interface and not resolver.rules[facts.language].dynamic) or (outer and outer.receiver and outer.bases):
        return False
    if member.kind == "constructor" or _IMPLIED_MEMBER.fullmatch(name):
        return False
    for rules in (resolver.rules[each.name] for each in LANGUAGES.values() if each.family == family):
        if name in rules.call_members or any(name in protocol.steps for protocol in rules.protocols.values()):
            return False
    if member.kind in FUNCTION_KINDS:
        return True
    return facts.language in (_NESTED_TYPES_GO_BY_NAME if member.kind in TYPE_KINDS else _FIELDS_GO_BY_NAME)


def names_at_sites(resolver: Resolver, definition: Definition) -> list[str]:
    """Without the `new` of Ruby and C#, which is everywhere, and needs its class from some other site."""
    names = resolver.rules[definition.file.language].names_at_sites(definition)
    return [name for name in names if name and (name != "new" or name == definition.name)]


def names_made_by(field: Definition) -> list[str]:
    """The members that a relation of a Django model may add to another model."""
    call, owner = field.value, field.outer
    is_in_models = field.file.language == "python" and "models" in field.file.path
    if not (is_in_models and field.flags & STATIC and call and call[0] == CALL and call[2] and owner):
        return []
    given = [argument[2] for argument in call[2] if argument[:2] == (NAMED, "related_name")]
    return [owner.name.lower(), f"{owner.name.lower()}_set", *[str(each[2]) for each in given if each[0] == LITERAL]]


def names_behind_mentions(resolver: Resolver, facts: FileFacts, mentions: Collection[str]) -> list[str]:
    """The definitions that are found differently just because a file has begun or ceased to use some names."""
    if facts.language == "ruby" and not {"instance_eval", "instance_exec"}.isdisjoint(mentions):
        return [d.name for d in facts.definitions if d.kind in FUNCTION_KINDS and d.name]
    if facts.language != "rust":
        return []
    files = [(file, name) for name in mentions for file in resolver.files_with(DEFINES + name, "rust")]
    macros = [d for file, name in files for d in file.named(name) if d.kind == "macro"]
    return [name for macro in macros for d in macro.file.definitions if d.outer is macro and (name := d.name)]


def spellings(resolver: Resolver, definition: Definition, name: str) -> Iterator[tuple[str, str]]:
    """Where a definition may be named without a site: each name, with a pattern for the text around it."""
    family = family_of(definition.file)
    if family == "ecmascript":  # shapes["circle"]
        yield name, r"""["'`]{}["'`]"""
    elif family == "php" and definition.kind in TYPE_KINDS:  # in a docblock
        yield name, r"\b{}\b"
    elif family == "python" and definition.kind in CLASS_KINDS:  # ForeignKey("shop.Order")
        yield name, r"""\.{}["']"""
    elif family == "python" and (with_fixtures := set(resolver.sources.files_with("fixture"))):  # as a parameter
        paths = with_fixtures.intersection(resolver.sources.files_with(DEFINES + name))
        namesakes = [d for path in paths for d in resolver.facts(path).named(name)]
        for mark in (mark for d in (definition, *namesakes) for mark in d.decorators if mark[0] == CALL):
            if (named := name_in(mark[1])) and named[1] == "fixture":
                given = [each[2][2] for each in mark[2] if each[:2] == (NAMED, "name") and each[2][0] == LITERAL]
                yield from ((str(each), r"\b{}\b") for each in (name, *given))


def is_named_in_imports(definition: Definition) -> bool:
    """Whether the module of an import may lead through it, as in `import static shop.Order.total`."""
    is_holder = definition.kind not in FUNCTION_KINDS
    return is_holder and family_of(definition.file) in ("jvm", "csharp", "rust", "php")


def words_for_file(resolver: Resolver, facts: FileFacts, others: Sequence[str]) -> list[str]:
    """One of these is in each import that a whole file can affect. `others` are its family's unedited files."""
    path, family = facts.path, family_of(facts)
    folder, stem = dirname(path), splitext(basename(path))[0]
    if family == "rust" or facts.language == "vue" or basename(path) == "conftest.py":
        raise Unbounded
    if family == "go":
        is_module = not folder or any(dirname(config) == folder for config in resolver.sources.configs)
        return ["" if is_module else basename(folder)]
    if family in ("jvm", "csharp", "php", "cfamily", "ecmascript"):  # the last has `Rules.import_words`
        return []

    def has_others(inside: str) -> bool:
        return any(other.startswith(f"{inside}/".lstrip("/")) for other in others)

    if family != "ruby" and has_others(folder if stem in _FOLDER_MODULES else splitext(path)[0]):
        raise Unbounded  # a package for files that were there before
    words = [] if stem in _FOLDER_MODULES else [stem]
    if family == "ocaml":  # a file is a module, whose name has a capital
        words.append(stem[:1].upper() + stem[1:])
    while folder and not has_others(folder):
        words.append(basename(folder))
        folder = dirname(folder)
    return words
