"""Reads the keys of an application's translated messages."""

from __future__ import annotations

import re
from collections.abc import Iterable
from html import unescape
from typing import Final

from lodemap.languages.configs.entries import ITEM, Entry, json_entries, property_entries, yaml_entries
from lodemap.languages.configs.keys import TRANSLATION, declare_key
from lodemap.syntax.builder import Builder

# A unit of XLIFF 1.2 or 2.0, up to the end of its source text.
_UNIT: Final = re.compile(
    rb"<!--(?s:.*?)(?:-->|\Z)|<(?:trans-)?unit\b(?P<attributes>[^<>]*)>"
    rb"(?:[^<]|<(?!source\b|(?:trans-)?unit\b))*+<source[^<>]*>(?:<!\[CDATA\[)?(?P<source>[^<]*?)(?:\]\]>)?</source>"
)
_UNIT_NAME: Final = re.compile(rb"""\s(?:res)?name=["']([^"']+)""")


def scan_json(builder: Builder) -> None:
    """i18next's default namespace may stand above all keys."""
    entries = list(json_entries(builder))
    is_wrapped = all(each.path[0] == "translation" for each in entries)
    _declare(builder, (each._replace(path=each.path[is_wrapped:]) for each in entries))


def scan_xliff(builder: Builder) -> None:
    """A message's key is the name of its unit, or else its source text."""
    for unit in _UNIT.finditer(builder.source):
        if unit["source"]:
            named = _UNIT_NAME.search(builder.source, *unit.span("attributes"))
            start, end = named.span(1) if named else unit.span("source")
            key = unescape(builder.source[start:end].decode(errors="replace"))
            declare_key(builder, TRANSLATION, key, start, unit.end())


def scan_properties(builder: Builder) -> None:
    _declare(builder, property_entries(builder))


def scan_yaml(builder: Builder) -> None:
    """The language's own code may stand above all keys."""
    _declare(builder, (each._replace(path=each.path[each.path[0] == "en" :]) for each in yaml_entries(builder)))


def _declare(builder: Builder, entries: Iterable[Entry]) -> None:
    for entry in entries:
        if entry.value is not None and entry.path and ITEM not in entry.path:
            declare_key(builder, TRANSLATION, ".".join(entry.path), entry.at, entry.end)
