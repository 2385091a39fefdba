"""Prepares a file for the grammar: repairs the head of each declaration, and removes big tables of data."""

import re
from typing import Final

from lodemap.languages.cfamily.bodies import repair_code
from lodemap.languages.cfamily.heads import PARENTHESES, PRIMITIVES, SPECIFIERS, Head, Opens, Token
from lodemap.languages.cfamily.preprocessor import Preprocessed

TABLE_BYTES: Final = 600  # a longer initialiser without field names or lambdas is only searched for names

_PRIMITIVE = b"|".join(sorted(PRIMITIVES))
_SPECIFIER = b"|".join(sorted(SPECIFIERS))
_NAMED_TYPE = rb"(?:(?:struct|enum|union)\s++)?+\w++(?:::\w++)*+(?:<[\w:,* ]*+>)?+"
_TYPE = rb"\s*+(?:(?:%s)\s++)*+(?:(?:(?:%s)\b\s*+)++|%s)" % (_SPECIFIER, _PRIMITIVE, _NAMED_TYPE)
_TYPED = (
    rb"(?!\s*+(?:[A-Z_]{2}(?![A-Z]*+[a-z])|__|template\b|class\b|namespace\b))%s[\s*&]*+(?:const\b[\s*]*+)?+" % _TYPE
)
_VARIABLE = rb"(?!__|operator\b)\w++\s*+(?:\[[^\];]*+\]\s*+)*+(?:(?:[=,]|:(?=\s*\d))[^;{}]*+)?+"
_POINTER = rb"\(\*\w++\)\s*+%s" % PARENTHESES
_FUNCTION = rb"(?:\w++::)*+\w++\s*+%s\s*+(?:(?:const|override)\s*+)*+" % PARENTHESES
# Most declarations need no repair, and are passed over in one step.
_PLAIN_FIELDS = re.compile(rb"(?:%s(?:%s|%s);)*+" % (_TYPED, _VARIABLE, _POINTER))
_UNTYPED = (
    rb"\s*+(?:(?:virtual |explicit )?~?[A-Z]++[a-z]\w*+%s\s*+|using [^;{}]*+|(?:class|struct) \w++)" % PARENTHESES
)
_PLAIN = re.compile(
    rb"(?:\s*+(?:public|private|protected):|(?:%s(?:%s|%s|%s)|%s)(?:= \w++)?+;)*+"
    % (_TYPED, _FUNCTION, _VARIABLE, _POINTER, _UNTYPED)
)
_PLAIN_FUNCTION = re.compile(rb"%s%s(?=\{)" % (_TYPED, _FUNCTION))
# `UNUSED(static void tick(struct clock *clock))`
_WRAPPED = re.compile(rb"\s*+([A-Z][A-Z0-9_]++)(\()%s(?<!\w)%s(\))\s*+" % (_TYPED, _FUNCTION))
_HEAD = re.compile(rb"(?:[^;{}()]++|%s|[()])*+" % PARENTHESES)
_BRACE = re.compile(rb"[{}]")
_STRUCTURED = re.compile(rb"\.[A-Za-z_]\w*+\s*=|\]\s*[({]")
_QUALIFIER = re.compile(
    rb"__(?:user|iomem|force|rcu|percpu|(?:maybe_|always_)?unused|restrict(?:__)?|extension__|cdecl|stdcall)\b"
)
_CPP = re.compile(
    rb"\n[ \t]*+(?:(?:class|namespace|using) +\w++\s*+[\w{;:=]"
    rb"|namespace\s*\{|template\s*<|(?:public|private):|enum class )"
)
_CPP_NAME = re.compile(rb"::(?<=\w::)[A-Za-z_~]")
_CPP_PARAMETER = re.compile(rb"const \w++ ?&")
_EMPTY_DEFAULT = re.compile(rb"= ?\{\}(?=\s*[,)])")
_MODULE_SYNTAX = re.compile(
    rb"(?m)^[ \t]*+(?:(?:export\s++)?(?:module|import)\b(?:\s*+[\w.:]*+|\s*+[<\"][^;\n]*+|\s*+:\s*+\w++)\s*+;|export\b)"
)
_EXPORTED_BLOCK = re.compile(rb"\s*+\{")
_OPEN = ord("{")


class Repaired(Preprocessed):
    def __init__(self, source: bytes, is_cpp: bool) -> None:
        """If a file taken for C turns out to be C++, this stops early and sets `is_cpp`."""
        super().__init__(source)
        del self.text[len(self.text.rstrip()) :]
        self.starts: dict[int, int] = {}  # each declaration's original start, by its start after repair
        self.macro_heads: dict[int, Token] = {}  # by the start of the body that follows
        self.is_cpp = is_cpp or self._has_cpp_words()
        if self.is_cpp == is_cpp:
            for found in _QUALIFIER.finditer(self.text):
                if not (source[found.start() - 1 : found.start()].replace(b"_", b"a").isalnum()):
                    self.blank(*found.span())
            if is_cpp and (b"module" in source or b"import" in source):
                self._blank_module_syntax()
            for found in _EMPTY_DEFAULT.finditer(self.text) if is_cpp else ():
                self.text[found.end() - 2 : found.end()] = b"0 "
            self._declarations()

    def _blank_module_syntax(self) -> None:
        """What a C++20 module exports then reads as if any file could use it."""
        for found in list(_MODULE_SYNTAX.finditer(bytes(self.text))):
            self.blank(*found.span())
            if found[0].endswith(b"export") and (block := _EXPORTED_BLOCK.match(self.text, found.end())):
                for brace in (self._end_of_braces(block.end() - 1), block.end()):
                    self.blank(brace - 1, brace)

    def _has_cpp_words(self) -> bool:
        if any(self.source[start] == ord("<") and b"." not in self.source[start:end] for start, end in self.includes):
            return True
        return bool(_CPP.search(b"\n" + self.text) or _CPP_NAME.search(self.text) or _CPP_PARAMETER.search(self.text))

    def _declarations(self) -> None:
        text, at = self.text, 0
        owners: list[bytes | None] = [None]  # the name of each record around; None for a namespace
        is_typed = False
        while at < len(text):
            owner = owners[-1]
            if not is_typed:
                may_be_method = owner is not None and not self.is_cpp
                at = _end(_PLAIN_FIELDS if may_be_method else _PLAIN, text, at)
                if not may_be_method and (plain := _PLAIN_FUNCTION.match(text, at)):
                    at = self._body(plain.end(), Opens.CODE)
                    continue
            end = _end(_HEAD, text, at)
            if wrapped := _WRAPPED.fullmatch(text, at, end):
                self.set_aside(*wrapped.span(1))
                self.blank(*wrapped.span(2))
                self.blank(*wrapped.span(3))
            if not text.startswith(b"{", end):
                if text[at:end].strip():
                    self._repair(Head(self, at, end, owner), is_typed)
                elif owner is not None and text.startswith(b";", end) and not text.endswith(b"}", 0, at):
                    self.blank(end, end + 1)
                at = end + 1
                is_typed = text.startswith(b"}", end) and len(owners) > 1 and owners.pop() is not None
                continue
            head = Head(self, at, end, owner)
            opens = self._repair(head, is_typed)
            at, is_typed = end + 1, False
            if opens is Opens.NAMESPACE or opens is Opens.RECORD:
                name = head.name.text.partition(b"<")[0].rpartition(b":")[2] if head.name else b""
                owners.append(name if opens is Opens.RECORD else None)
            else:
                at, is_typed = self._body(end, opens), opens is Opens.ENUM

    def _repair(self, head: Head, is_typed: bool) -> Opens:
        opens = head.repair(is_typed)
        if head.name is not None:
            if opens is Opens.MACRO_CODE:
                self.macro_heads[head.end] = head.name
            is_method = head.is_function and head.owner is not None and not head.name.is_macro
            self.is_cpp |= is_method or (opens is Opens.RECORD and head.stop == b":")
        tokens = head.tokens
        if opens is Opens.MACRO_DATA:
            return opens
        kept = next((token for token in tokens if self.text[token.start] != ord(" ")), None)
        if kept is not None and kept is not tokens[0]:
            line = self.source.rfind(b"\n", tokens[0].start, kept.start)
            self.starts[kept.start] = next(token.start for token in tokens if token.start > line)
        return opens

    def _end_of_braces(self, start: int) -> int:
        text, depth = self.text, 0
        for brace in _BRACE.finditer(text, start):
            depth += 1 if text[brace.start()] == _OPEN else -1
            if not depth:
                return brace.end()
        return len(text)

    def _body(self, start: int, opens: Opens) -> int:
        """Repair what is between two braces, and return where it ends."""
        text, end = self.text, self._end_of_braces(start)
        if opens is Opens.MACRO_DATA:
            self.set_aside(start, end)
        elif opens is Opens.INITIALISER and end - start > TABLE_BYTES and not _STRUCTURED.search(text, start, end):
            self.set_aside(start + 1, end - 1)
        else:
            repair_code(self, start, end, opens is not Opens.INITIALISER and opens is not Opens.ENUM)
        return end


def _end(pattern: re.Pattern[bytes], text: bytearray, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at
