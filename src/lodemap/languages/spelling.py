"""How a language writes names, comments and strings: what mentions and renames need to know without its parser."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Final

from lodemap.catalogue import LANGUAGES

if TYPE_CHECKING:
    from tree_sitter import Node

    from lodemap.syntax.facts import Definition

# Patterns for comments and strings. Each also ends where its closing mark is missing, so that a scan stays linear.
SLASH_COMMENTS: Final = (r"//[^\n]*", r"/\*.*?(?:\*/|\Z)")
HASH_COMMENT: Final = r"\#[^\n]*"
DOUBLE_QUOTED: Final = r'"(?:[^"\\\n]++|\\.)*+"?'
SINGLE_QUOTED: Final = r"'(?:[^'\\\n]++|\\.)*+'?"
TRIPLE_QUOTED: Final = r'""".*?(?:"""|\Z)'
CHARACTER: Final = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'"


class Occurrence:
    """A name in a file's text."""

    def __init__(self, language: str, source: bytes, start: int, name: str) -> None:
        self.language, self.source = language, source
        self.start, self.end = start, start + len(name.encode())

    def node(self, within: tuple[int, int] | None = None) -> Node:
        """The name's node, in the tree of the whole file or of one stretch of it."""
        root = _parsed(self.language, self.source, within or (0, len(self.source)))
        return root.descendant_for_byte_range(self.start, self.end) or root

    def replaced_by(self, text: str, before: int = 0, after: int = 0) -> Replacement:
        """`before` and `after` count further bytes that go with the name."""
        return self.start - before, self.end + after, text.encode()


@lru_cache(maxsize=1)
def _parsed(language: str, source: bytes, stretch: tuple[int, int]) -> Node:
    from lodemap.languages.loading import lowering_of

    lowering = lowering_of(language)
    return lowering.reparse(*stretch, lowering.repair(source))


Replacement = tuple[int, int, bytes]  # start, end and the new text
# Writes out a name that is a key and a variable at once, given the new names of both. None if it is not shorthand.
Expansion = Callable[[Occurrence, str, str], Replacement | None]


class Spelling:
    """The defaults fit most languages that look like C."""

    def __init__(
        self,
        *,
        comments: tuple[str, ...] = SLASH_COMMENTS,
        strings: tuple[str, ...] = (TRIPLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED),
        reserved: str = "",
        soft_keywords: str = "",
        is_name: Callable[[str], bool] = str.isidentifier,
        imports_name_only_modules: bool = False,
        shorthand: Expansion | None = None,
        objection: Callable[[str, str], str] = lambda old, new: "",
        fixed_names: str = "",
        conventional_names: str = "",
        overrides_are_marked: bool = False,
        types_match_by_shape: bool = False,
        files_are_named_for_classes: bool = False,
        has_named_constructors: bool = False,
    ) -> None:
        self.comments = comments
        self.strings = strings
        self.reserved = frozenset(reserved.split())  # can't be names
        self.soft_keywords = frozenset(soft_keywords.split())  # keywords only where they open a statement
        self.is_name = is_name
        self.imports_name_only_modules = imports_name_only_modules  # no part of an import's path is a class
        self.shorthand = shorthand
        self.objection = objection  # why the language would treat a symbol differently under a new name
        self.fixed_names = fixed_names  # a pattern for the names that the language itself looks for
        self.conventional_names = conventional_names  # and for those that it or its libraries may look for
        self.overrides_are_marked = overrides_are_marked  # so a library's base can't hide one
        self.types_match_by_shape = types_match_by_shape
        self.files_are_named_for_classes = files_are_named_for_classes
        self.has_named_constructors = has_named_constructors  # such as `Cart.empty()`


_UNKNOWN: Final = Spelling(comments=(*SLASH_COMMENTS, r"\#[ \t][^\n]*", r"--[ \t][^\n]*"))


@cache
def spelling_of(language: str) -> Spelling:
    """From `SPELLINGS` in the family's `spelling` module. A family without one gets a cautious default."""
    module = f"lodemap.languages.{LANGUAGES[language].family}.spelling"
    try:
        spellings: Mapping[str, Spelling] = import_module(module).SPELLINGS
    except ModuleNotFoundError:
        return _UNKNOWN
    return spellings.get(language, _UNKNOWN)


def goes_by_its_class(definition: Definition) -> bool:
    """Whether it is a constructor that is called by its class's name."""
    if definition.kind != "constructor":
        return False
    is_named_apart = definition.outer is not None and definition.outer.name != definition.name
    return not (is_named_apart and spelling_of(definition.file.language).has_named_constructors)
