"""Blanks the macros in a declaration's head that the grammar would misread, without knowing how they expand.

A declaration has one type and one name. Any other word is an annotation, an export marker or a macro that expands to
whole declarations. In doubt, words in capitals or with two leading underscores are blanked first.
"""

import re
from enum import Enum
from typing import Final, NamedTuple

from lodemap.languages.cfamily.preprocessor import WORD, Preprocessed


def _nested(opening: bytes, closing: bytes, never: bytes = b"", opaque: bytes = b"", depth: int = 5) -> bytes:
    pattern = b"(?!)"
    for _ in range(depth):
        pattern = rb"\%s(?:[^%s%s%s]++|%s%s)*+\%s" % (opening, opening, closing, never, opaque, pattern, closing)
    return pattern


PARENTHESES: Final = _nested(b"(", b")")
SPECIFIERS: Final = frozenset(
    b"static extern inline const volatile typedef virtual explicit friend constexpr consteval constinit mutable "
    b"register restrict typename thread_local _Thread_local _Noreturn _Atomic final".split()
)
PRIMITIVES: Final = frozenset(b"void char short int long float double signed unsigned bool _Bool auto".split())

_PART = rb"~?%s(?:\s*%s)?" % (WORD, _nested(b"<", b">", b";(", _nested(b"(", b")", depth=2) + b"|"))
_OPERATOR = rb"operator\b\s*+(?:\(\s*\)|[^(]*+)"
_NAME = rb"(?:::)?(?:%s|%s)(?:::\s*+(?:template\s+)?(?:%s|%s))*+" % (_OPERATOR, _PART, _OPERATOR, _PART)
_TOKEN = re.compile(
    rb'\s*+((%s)(?:\s*+%s)?+|%s|\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\]|"[^"]*"|->|\S)|\s+'
    % (_NAME, PARENTHESES, PARENTHESES)
)
_CONSTRAINT = re.compile(rb",\s*+[A-Z][A-Z_]++%s" % PARENTHESES)
_MACRO = re.compile(rb"_*[A-Z][A-Z0-9_]+|__(?![a-z]+\d+$|\w+_t$)\w+|_[A-Z]\w+_")
_POINTER = re.compile(rb"\(\s*(?:(\w+)\s+)?(?:\w+::)*[*&^][^,()]*(?:\(.*\))?\s*\)\s*[(\[]", re.DOTALL)
_SPECIAL_MEMBER = re.compile(rb"(?:.*::\s*)?(?:~.*|operator\s+\w.*)|(?:.*::)?(\w+)(?:<.*>)?\s*::\s*\1", re.DOTALL)
_VALUES = re.compile(rb"\{[^;{}]*\}")
_WRAPS_TYPE = re.compile(rb"API|PUBLIC|EXPORT|EXTERN|DECLARE|FUNC")
_ANNOTATION = re.compile(rb"_|API|CALL|EXPORT|INLINE")
_RECORDS = frozenset(b"class struct union enum namespace".split())
_COMPUTED_TYPES = frozenset(b"decltype typeof __typeof__ __typeof".split())
_ACCESS = frozenset(b"public protected private".split())
_SIGNALS = frozenset(b"signals Q_SIGNALS".split())
_LEFT_ALONE = frozenset(b"using concept requires return catch try".split())
_STOPS = frozenset(b"= , : -> requires".split())


class Opens(Enum):
    """What the braces after a head hold."""

    NAMESPACE = 1
    RECORD = 2
    ENUM = 3
    CODE = 4
    INITIALISER = 5
    MACRO_CODE = 6  # the body of a function whose head is a macro, as in `TEST(Suite, Name) {`
    MACRO_DATA = 7


class Token(NamedTuple):
    text: bytes  # without the parentheses that follow a word
    start: int
    word_end: int  # -1 unless it is a word
    end: int

    @property
    def is_call(self) -> bool:
        return 0 <= self.word_end < self.end

    @property
    def is_macro(self) -> bool:
        return _MACRO.fullmatch(self.text) is not None


class Head:
    """The text of a declaration up to a `;` or a brace. `owner` names the struct or class around it, if any."""

    def __init__(self, file: Preprocessed, start: int, end: int, owner: bytes | None) -> None:
        self.file = file
        self.end = end
        self.owner = owner
        self.has_body = file.text[end : end + 1] == b"{"
        self.name: Token | None = None  # of the record or function
        self.is_function = False
        self.stop = b""
        self.tokens: list[Token] = []
        for found in _TOKEN.finditer(file.text, start, end):
            if found.lastindex is None:
                break
            token = Token(bytes(found[2] or found[1]), found.start(1), found.end(2), found.end())
            if token.text == b":" and any(t.text in _ACCESS or t.text in _SIGNALS for t in self.tokens):
                self._label(token)
            elif token.text in _STOPS:
                self.stop = token.text
                break
            else:
                self.tokens.append(token)

    def repair(self, is_typed: bool) -> Opens:
        """`is_typed`: the head follows the closing brace of its type."""
        words = [token for token in self.tokens if token.word_end >= 0]
        is_unfinished = not self.file.text.startswith((b";", b"{"), self.end)
        are_macros = (word.is_call or (word.is_macro and (is_unfinished or word.text[:2] == b"__")) for word in words)
        if (is_unfinished or is_typed) and all(are_macros):
            self._drop(words)
            return Opens.CODE
        for position, word in enumerate(words):
            if word.text.startswith(b"template"):
                for found in _CONSTRAINT.finditer(self.file.text, word.start, word.end):
                    self.file.set_aside(*found.span())
            elif word.text in _LEFT_ALONE and not any(w.is_call and not w.is_macro for w in words[:position]):
                self._drop(words[:position])
                return Opens.CODE
        if self.has_body and self.stop != b"=" and (opens := self._record(words)):
            return opens
        return self._declaration(words, is_typed)

    def _label(self, colon: Token) -> None:
        if not any(token.text in _ACCESS for token in self.tokens):
            self.file.blank(colon.start, colon.end)
        self._drop([token for token in self.tokens if token.text not in _ACCESS])
        self.tokens = []

    def _drop(self, tokens: list[Token]) -> None:
        for token in tokens:
            if not _is_specifier(token):
                self.file.set_aside(token.start, token.end)

    def _record(self, words: list[Token]) -> Opens | None:
        if len(self.tokens) > 1 and self.tokens[-2].text == b"extern" and self.tokens[-1].text[:1] == b'"':
            self._drop(words)
            return Opens.NAMESPACE
        position = next((i for i, word in enumerate(words) if word.text in _RECORDS), None)
        if position is None:
            return None
        keyword = words[position]
        after = [word for word in words[position + 1 :] if word.text not in _RECORDS and word.text not in SPECIFIERS]
        calls = [word for word in after if word.is_call and word.text != b"alignas" and keyword.text != b"namespace"]
        is_function = any(not call.is_macro or _is_capital_function(call, after) for call in calls)
        if is_function or any(token.text in (b"*", b"&") for token in self.tokens):
            return None
        names = [word for word in after if not word.is_call]
        plain = [name for name in names if not name.is_macro]
        if keyword.text == b"struct" and len(plain) == 2 and not self.stop and _VALUES.match(self.file.text, self.end):
            return None  # a variable, as in `struct stat status{};`
        self.name = (plain or names or [keyword])[-1]
        self._drop([word for word in words[:position] + after if word is not self.name])
        return {b"namespace": Opens.NAMESPACE, b"enum": Opens.ENUM}.get(keyword.text, Opens.RECORD)

    def _declaration(self, words: list[Token], is_typed: bool) -> Opens:
        loose: list[Token] = []  # what may be the type, the name or an annotation
        is_tag = False
        for position, word in enumerate(words):
            if word.text in _RECORDS:
                is_tag = True
                continue
            pointer = _POINTER.match(self.file.text, self.file.text.find(b"(", word.word_end)) if word.is_call else None
            if pointer and pointer[1]:
                self.file.set_aside(*pointer.span(1))
            if is_tag or word.text in PRIMITIVES or word.text in _COMPUTED_TYPES:
                self._drop(loose)
                loose, is_typed, is_tag = [], True, False
                if word.is_call and word.text not in _COMPUTED_TYPES:
                    return self._function(None, [], words[position + 1 :], True)
            elif pointer:
                return self._function(None, [*loose, word._replace(end=word.word_end)], words[position + 1 :], is_typed)
            elif _is_specifier(word):
                continue
            elif word.is_call and (word.text == self.owner or _SPECIAL_MEMBER.fullmatch(word.text)):
                return self._function(word, loose, words[position + 1 :], True)
            elif word.is_call and not word.is_macro and (is_typed or any(w.is_macro or not w.is_call for w in loose)):
                return self._function(word, loose, words[position + 1 :], is_typed)
            else:
                loose.append(word)
        if any(token.text[:1] == b"(" for token in self.tokens) and not (loose and loose[0].is_call):
            return self._function(None, loose, [], is_typed) if not is_typed and len(loose) < 2 else self._opens()
        return self._without_plain_function(loose, is_typed)

    def _without_plain_function(self, loose: list[Token], is_typed: bool) -> Opens:
        """Repairs a head with no ordinary function name: a variable, a function in capitals, or only macros."""
        names = [word for word in loose if not word.is_call]
        needed = 1 if is_typed else 2
        typed_from = -1 if is_typed else names[0].start if names else self.end
        calls = [i for i, word in enumerate(loose) if word.is_call and word.start > typed_from]
        is_variable = len(names) >= needed and not (self.has_body and self.stop != b"=")
        if calls and not (is_variable and any(not name.is_macro for name in names)):
            position = next((i for i in calls if loose[i].text[:2] != b"__"), calls[0])
            if loose[position].text != b"__attribute__" and not self._is_defining_macro(loose[position], is_typed):
                return self._function(loose[position], loose[:position], loose[position + 1 :], is_typed)
        elif len(names) >= needed:
            last = max((i for i, name in enumerate(names) if not name.is_macro and i >= needed - 1), default=-1)
            name = names[last]
            kept = None if is_typed else _likeliest_type(names[:last])
            self._drop([word for word in loose if word is not name and word is not kept])
            return self._opens()
        elif len(names) == 1 and loose[0].is_call and not names[0].is_macro:
            return self._function(None, loose[: loose.index(names[0])], loose[loose.index(names[0]) + 1 :], False)
        return self._only_macros(loose, is_typed)

    def _is_defining_macro(self, call: Token, is_typed: bool) -> bool:
        """Whether a head like `TEST(a, b) {` is a macro's: it has no result type on its line and no named parameter."""
        arguments = self.file.text[call.word_end : call.end]
        return not is_typed and re.search(rb"\w[\s*&]+\w|\(\s*(?:void)?\s*\)", arguments) is None

    def _only_macros(self, loose: list[Token], is_typed: bool) -> Opens:
        if is_typed or not loose or (len(loose) == 1 and self.tokens[0].text == b"friend"):
            self._drop(loose if is_typed else [])
            return self._opens()
        last = loose[-1]
        if self.has_body and last.is_call and not last.is_macro and self.stop != b"=":
            return self._function(last, loose[:-1], [], True)  # an old function without a result type
        self.file.set_aside(self.tokens[0].start, self.end + self.file.text.startswith(b";", self.end))
        if self.has_body and last.is_call and not self.stop and self.owner is None:
            self.name = last
            return Opens.MACRO_CODE
        return Opens.MACRO_DATA

    def _function(self, name: Token | None, before: list[Token], after: list[Token], is_typed: bool) -> Opens:
        self.name, self.is_function = name, name is not None
        kept = None if is_typed or not before else _likeliest_type(before)
        self._drop([word for word in before if word is not kept] + [word for word in after if word.is_macro])
        if kept is not None and kept.is_call:
            opening = self.file.text.find(b"(", kept.word_end)
            if _WRAPS_TYPE.search(kept.text) and b"," not in self.file.text[opening : kept.end]:
                self.file.set_aside(kept.start, kept.word_end)
                self.file.blank(opening, opening + 1)
                self.file.blank(kept.end - 1, kept.end)
            else:
                self.file.set_aside(opening, kept.end)
        return self._opens()

    def _opens(self) -> Opens:
        return Opens.INITIALISER if self.stop == b"=" else Opens.CODE


def _is_specifier(word: Token) -> bool:
    return word.text in SPECIFIERS or (word.text.startswith(b"template") and word.text[8:].lstrip()[:1] in b"<")


def _is_capital_function(word: Token, after: list[Token]) -> bool:
    return word is after[-1] and len(after) > 1 and word.text[:2] != b"__"


def _likeliest_type(words: list[Token]) -> Token:
    if all(word.is_call for word in words):
        return words[-1]
    names = [word for word in reversed(words) if not word.is_call]
    return min(names, key=lambda name: (name.is_macro, _ANNOTATION.search(name.text) is not None))
