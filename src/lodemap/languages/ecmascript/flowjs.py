"""Lowers JavaScript with Flow's types. TSX's grammar reads most of them, and the rest is rewritten for it."""

import re

from lodemap.languages.ecmascript.syntax import TypeScript

_TYPE_START = rb"\??\[?(?:[A-Z]|(?:string|number|boolean|void|mixed|unknown|any)\b)"  # unlike a parameter's name
_TYPE = rb"[\w$.]++(?:<[^;=(){}]*?>)?"
# Each pattern's group is blanked.
_DROPPED = [
    re.compile(pattern)
    for pattern in (
        rb"[{,;<\n][ \t]*([+-])(?=#?[\w$]+\??:|\[[^\]\n]+\]:|[A-Z][\w$]*(?:[,>]| = | extends ))",  # variance
        rb"\b(opaque)(?= type\b)",
        rb"\bopaque type [\w$]+(?:<[^=]*?>)?(\s*:[^=;]+)=",
        rb"\b(declare)(?= export\b)",
        rb"(:?\s*%checks\b)",
        rb"[\w$](<>)",
        rb"[{,;]\s*(\.\.\.)(?=\s*\|?\})",  # an inexact object
        rb"\benum [\w$]+ (of \w+)",
        rb"\)\s*(renders[?*]? [^{;]+)",
        rb"[{,]\s*type(of) (?=[\w$]+(?: as [\w$]+)?\s*[,}][^;()]*?from )",
        rb"\b(interface)(?= \{)",
        rb"\w\??: (\?)(?=\()",  # a function type that may be null
        rb"\((%s(?![\w$]*\??:)(?:[^()]|\([^()]*\))*)\) =>" % _TYPE_START,  # parameters without names
    )
]
_TYPE_ALIAS = re.compile(rb"(?m)^(?:export |declare |opaque )*type [\w$]+.*(?:\n[ \t|}>)\]].*|\n(?=\n[ \t]))*")
_SPREAD_TYPE = re.compile(rb"(?<=[{,\s|])\.\.\.(?=%s\s*[,;|}])" % _TYPE)
_UNNAMED_KEY = re.compile(rb"(?<=[{,;\s+])\[(?:string|number|[A-Z][\w$]*)\](?=:)")
_COMPONENT = re.compile(rb"(?m)^((?:export (?:default )?)?)component(?= [A-Z][\w$]*[(<])")
# `string => void`, whose parameter has neither a name nor parentheses. Only the result's type is kept.
_BARE_PARAMETER = re.compile(rb"(?<=[:=] )(?<!\): )(?=%s)\??%s(?:\[\])? =>(?= )" % (_TYPE_START, _TYPE))


def _repair_alias(alias: re.Match[bytes]) -> bytes:
    """In a type, unlike in code, these forms can mean only one thing."""
    text = _SPREAD_TYPE.sub(b"_: ", alias[0])
    return _UNNAMED_KEY.sub(lambda key: b"_" * len(key[0]), text)


class Flow(TypeScript):
    def repair(self, source: bytes) -> bytes:
        self.as_written = source
        text = _BARE_PARAMETER.sub(lambda found: b"()=>".ljust(len(found[0])), _TYPE_ALIAS.sub(_repair_alias, source))
        mended = bytearray(_COMPONENT.sub(rb"\1function ", text))
        for pattern in _DROPPED:
            for found in pattern.finditer(source):
                mended[found.start(1) : found.end(1)] = re.sub(rb"[^\n]", b" ", found[1])
        return bytes(mended)
