"""Finds the words in which a README says what its project is."""

from __future__ import annotations

import html
import re
from typing import Final

_CHARACTERS_READ: Final = 10_000
_LONGEST: Final = 300
_NOT_PROSE: Final = re.compile(
    r"(?s)<!--.*?-->|```.*?```|<(h\d|figure|table|picture|details)\b.*?</\1>"
    r"|\[!\[[^\]]*\](\([^)]*\)|\[[^\]]*\])\](\([^)]*\)|\[[^\]]*\])|!\[[^\]]*\](\([^)]*\)|\[[^\]]*\])"
)
_HEADING: Final = re.compile(r"(?m)^(?:#+|=+) +(.*)$|^(?:[=*#~-]{3,}\n)?(.+)\n[=*#~-]{3,}[ \t]*$")
_INTRODUCTION: Final = re.compile(r"(?i)\W*(intro|about|overview|what|description|summary)")
_THANKS: Final = re.compile(r"(?i)\W*((special|many|big|huge) thanks|thanks to|(proudly )?(sponsored|supported) by)\b")


def introduction(text: str) -> str:
    """The first paragraph of prose under the title or an introductory heading, cut at the end of a sentence."""
    text = _NOT_PROSE.sub("", text[:_CHARACTERS_READ])
    opening, *rest = _HEADING.split(text)
    sections = [opening]
    for position in range(0, len(rest), 3):
        if position == 0 or _INTRODUCTION.match(rest[position] or rest[position + 1] or ""):
            sections.append(rest[position + 2])
    for paragraph in re.split(r"\n\s*\n|</p>", "\n\n".join(sections)):
        if prose := _as_prose(paragraph):
            return first_sentences(prose, _LONGEST)
    return ""


def first_sentences(text: str, longest: int) -> str:
    """As many whole sentences as fit, on one line."""
    text = " ".join(text.split())
    if len(text) <= longest:
        return text
    end = text.rfind(". ", 0, longest)
    return text[: end + 1] if end > 0 else text[: longest - 1].rpartition(" ")[0] + "…"


def _as_prose(paragraph: str) -> str:
    if re.match(r"(    |\t)[^<]*\Z|This document|\s*([-*+|>:]\s|\.\.|\d+\.|\[[^\]]*\]:|\|)", paragraph):
        return ""
    links = r"\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])|`([^`<]*?)\s*<[^>]*>`_+|<a\b[^>]*>([^<]*)</a>"
    unlinked = re.sub(r"<[^>]*>", " ", re.sub(links, "", paragraph))
    if len(re.findall(r"[^\W\d]", unlinked)) < 20 or _THANKS.match(unlinked) or not _can_stand_alone(unlinked.strip()):
        return ""
    words = re.sub(links, lambda link: link[1] or link[2] or link[3] or "", paragraph)
    return re.sub(r":\s*\Z", ".", html.unescape(re.sub(r"<[^>]*>|\*\*|``|__|[][]", "", words)))


def _can_stand_alone(paragraph: str) -> bool:
    """One that leads into a list or a picture does only if it has by then said what the project is."""
    return not paragraph.endswith(":") or bool(re.match(r"\S+ is an? ", paragraph))
