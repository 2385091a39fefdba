"""Lowers what the grammar never sees: includes, macros, and the code that `repair` removed."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from lodemap.languages.cfamily.macro_functions import define_functions
from lodemap.languages.cfamily.names import OPENED_BY_MACRO
from lodemap.languages.cfamily.preprocessor import CHARACTER, COMMENT, STRING, WORD, Branches, Macro
from lodemap.syntax.expressions import ANY_ARGUMENTS, CALL, MEMBER, NAME, TYPE_NAME, UNKNOWN, Expr
from lodemap.syntax.facts import (
    BODILESS,
    DEFINITION,
    EVERYWHERE,
    FILE_LOCAL,
    FUNCTION_KINDS,
    HIDDEN,
    OTHER_SYSTEM,
    VARIADIC,
    Definition,
    FileFacts,
)
from lodemap.syntax.fields import BINDING_KIND, PAYLOAD

if TYPE_CHECKING:
    from lodemap.languages.cfamily.syntax import CFamily


_GAP = rb"(?:\s|\\)*+"
_WORDS = re.compile(
    rb"[ \t]*+(\.\.\.|\.|->|::|##?)?[ \t]*+(%s)(?=%s(\(|##|::)|)|(?:[\s,(){}\[\]=|]++|\d[\w.]*+)++|%s|%s|%s"
    % (WORD, _GAP, COMMENT, STRING, CHARACTER),
    re.DOTALL,
)
_ONE_NAME = re.compile(rb"%s(%s)%s(?:%s)?\s*" % (_GAP, WORD, _GAP, COMMENT), re.DOTALL)
_NAMESPACE = re.compile(rb"namespace +(\w+)\s*\{")
_BEFORE_EXPRESSIONS = frozenset("return else do case new throw delete sizeof co_return co_await define".split())
_TAGS = frozenset("struct union enum class".split())
_KEYWORDS = (_BEFORE_EXPRESSIONS | _TAGS).union(
    "if for while switch break continue goto default void char short int long float double signed unsigned bool auto "
    "static extern inline const volatile typedef register virtual explicit friend constexpr template typename "
    "namespace using operator this true false nullptr NULL public protected private override noexcept try catch "
    "decltype typeof __typeof__ asm __asm__ __volatile__ _Generic _Pragma static_assert _Static_assert __VA_ARGS__ "
    "__VA_OPT__ defined alignof ifdef ifndef elif endif include undef".split()
)


def lower_preprocessed(walk: CFamily) -> None:
    file = walk.file
    # A copy: a table of scopes cached on the facts themselves would be a reference cycle, which is slow to free.
    walk.parsed_facts = FileFacts("", walk.language)
    walk.parsed_facts.definitions = walk.definitions[:]
    for start, end in file.includes:
        walk.imported(_text(walk, start, end), "", start + 1)
    covered = 0
    for start, end in sorted(file.unparsed):
        if end > covered and not walk.source.startswith((b"__attribute", b"__declspec", b"__asm"), start):
            _words(walk, max(start, covered), end)
            covered = end
    for start, end in file.conditions:
        _words(walk, start, end)
    macros = [_macro(walk, macro) for macro in file.macros]
    _numbers(walk)
    for macro in macros:
        macro.index = len(walk.definitions)
        walk.definitions.append(macro)
        walk.publish(macro)
    define_functions(walk, macros)
    branches = Branches(file.branches)
    if any(branch.is_unlikely for branch in file.branches):
        _mark_other_systems(walk, branches)
    _settle_namesakes(walk, branches)


def _text(walk: CFamily, start: int, end: int) -> str:
    return walk.source[start:end].decode("utf-8", "replace")


def _numbers(walk: CFamily) -> None:
    """Defines the macros that are a single number. A file may have 100,000, so this must be quick."""
    facts, definitions, source = walk.facts, walk.definitions, walk.source
    names = walk.module.names = walk.module.names or {}
    for index, (start, at, name_end, end) in enumerate(walk.file.numbers, len(definitions)):
        name = source[at:name_end].decode()
        definitions.append(Definition(facts, index, name, "constant", 0, at, start, start, end, end, FILE_LOCAL))
        names.setdefault(name, []).append((DEFINITION, 0, EVERYWHERE, index))


def _macro(walk: CFamily, macro: Macro) -> Definition:
    start, (at, body), listed, end = macro
    end -= walk.source[end - 1] == ord("\r")
    name = _text(walk, at, body)
    definition = Definition(walk.facts, 0, name, "constant", 0, at, start, start, end, end, FILE_LOCAL)
    parameters: list[str] = []
    if listed is not None:
        parameters = re.findall(r"[\w$]*\.\.\.|[\w$]+", _text(walk, *listed))
        definition.kind, definition.body, body = "macro", listed[1], listed[1]
        definition.parameters = tuple([(p.rstrip("."), None, None, VARIADIC * (p[-1] == ".")) for p in parameters])
    elif (line_end := walk.source.find(b"\\", body, end)) >= 0:
        definition.body = line_end
    for opened in _NAMESPACE.finditer(walk.source, body, end) if walk.source.find(b"}", body, end) < 0 else ():
        walk.publish(walk.declare_at(OPENED_BY_MACRO + opened[1].decode(), at, "constant", at, at, HIDDEN))
    known = len(walk.uses)
    # A macro is not expanded inside itself, so there its name means the function or variable of the same name.
    _words(walk, body, end, frozenset([name, *[parameter.rstrip(".") for parameter in parameters]]))
    if listed is None and len(walk.uses) == known + 1 and _ONE_NAME.fullmatch(walk.source, body, end):
        definition.value = walk.uses[-1]
    return definition


def _words(walk: CFamily, start: int, end: int, hidden: frozenset[str] = frozenset()) -> None:
    """Records the calls and other names in a stretch of text, which need not be valid syntax."""
    scope = -1
    previous: Expr | None = None
    previous_word, previous_end = "", -1
    for found in _WORDS.finditer(walk.source, start, end):
        joint, written, follower = found.groups()
        if written is None:
            continue
        word, at = written.decode("utf-8", "replace"), found.start(2)
        is_adjacent = found.start() == previous_end
        site: Expr | None = None
        if word not in _KEYWORDS and word not in hidden and follower != b"##" and joint not in (b"#", b"##"):
            if scope < 0:
                scope = walk.parsed_facts.scope_at(start).index
            if joint in (b".", b"->") or (joint == b"::" and is_adjacent):
                site = (MEMBER, word, at, walk.lower_receiver(previous, joint) if previous and is_adjacent else UNKNOWN)
            elif follower == b"::" or (is_adjacent and previous_word in _TAGS):
                site = (TYPE_NAME, word, at, scope)
            elif not (is_adjacent and follower) or previous_word in _BEFORE_EXPRESSIONS or word.isupper():
                site = (NAME, word, at, scope)  # `int name(` is a declaration
        if site is not None and follower == b"(":
            walk.facts.calls.append((CALL, site, ANY_ARGUMENTS))
        elif site is not None:
            walk.uses.append(site)
        previous, previous_word, previous_end = site, word, found.end(2)


def lower_receiver(walk: CFamily, operand: Expr, operator: bytes) -> Expr:
    """Lowers the expression before `.`, `->` or `::`."""
    return operand


def _mark_other_systems(walk: CFamily, branches: Branches) -> None:
    for definition in walk.definitions[1:]:
        if (branch := branches.innermost(definition.at)) and branch.is_unlikely:
            definition.flags |= OTHER_SYSTEM


def _settle_namesakes(walk: CFamily, branches: Branches) -> None:
    """Where `#if` gives a name several bodies, puts the likeliest first and limits each other to its own branch."""
    for bindings in (walk.module.names or {}).values():
        if len(bindings) < 2:
            continue
        named = [walk.definitions[binding[PAYLOAD]] for binding in bindings if binding[BINDING_KIND] == DEFINITION]
        rivals = [d for d in named if walk.replaces_namesakes(d) and not d.flags & BODILESS]
        if len(rivals) < 2:
            continue
        around = {d: branches.innermost(d.at) for d in rivals}
        first = min(rivals, key=lambda d: (d.flags & OTHER_SYSTEM, d.at))
        others = [b for b in bindings if b[BINDING_KIND] != DEFINITION or walk.definitions[b[PAYLOAD]] not in around]
        bindings[:] = [(DEFINITION, 0, 0, first.index), *others]
        rivals.sort(key=lambda d: d.at)
        for rival, following in zip(rivals, [*(d.start for d in rivals[1:]), EVERYWHERE - 1], strict=True):
            if rival is not first:
                end = following
                if (branch := around[rival]) and not branch.start <= first.at < branch.end:
                    end = min(end, branch.end)
                bindings.append((DEFINITION, rival.start, end, rival.index))


def replaces_namesakes(walk: CFamily, definition: Definition) -> bool:
    return definition.kind in FUNCTION_KINDS or definition.kind == "constant"
