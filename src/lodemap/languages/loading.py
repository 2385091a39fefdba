"""Loads a language's lowering, rules and stubs on first need."""

from __future__ import annotations

import os
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from lodemap.catalogue import LANGUAGES
from lodemap.syntax.facts import STUB_MARK, FileFacts

if TYPE_CHECKING:
    from lodemap.resolve.installed import Ecosystem
    from lodemap.resolve.resolver import Resolver
    from lodemap.resolve.rules import Rules
    from lodemap.syntax.builder import Amend
    from lodemap.syntax.lowering import Lowering

STUB_SUFFIX = ".stub"


def extract(language: str, source: bytes, amend: Amend | None = None) -> FileFacts:
    """The facts of a file: a pure function of its language and bytes."""
    if LANGUAGES[language].grammar:
        return lowering_of(lowering_of(language).dialect(source) or language).extract(source, amend)
    from lodemap.syntax.builder import Builder, without_byte_order_mark

    builder = Builder(language, without_byte_order_mark(source, b"\n"))  # spaces would indent the first line
    if dialect := syntax_of(language)(builder):  # the text shows that the file is in another language
        return extract(dialect, source, amend)
    if amend:
        amend(builder)
    return builder.finish(source)


@cache
def lowering_of(language: str) -> Lowering:
    lowering: Lowering = syntax_of(language)(language, LANGUAGES[language].grammar)
    return lowering


def syntax_of(language: str) -> Any:
    """A language's subclass of `Lowering`, or the function that scans it."""
    module, _, name = LANGUAGES[language].syntax.partition(":")
    return getattr(import_module(f"lodemap.languages.{module}"), name)


def load_rules(resolver: Resolver, family: str) -> Rules:
    """The class `FamilyRules` in the family's `rules` module. Families without a package share the tabled rules."""
    package = f"lodemap.languages.{family}"
    module = import_module(f"{package if find_spec(package) else 'lodemap.languages.tabled'}.rules")
    rules: Rules = module.FamilyRules(resolver, family)
    return rules.of_language(family)


@cache
def ecosystem_of(family: str) -> type[Ecosystem]:
    """The class `FamilyPackages` in the family's `installed` module. Without one, nothing of its libraries is read."""
    from lodemap.resolve.installed import Ecosystem

    if not os.path.exists(os.path.join(os.path.dirname(__file__), family, "installed.py")):
        return Ecosystem
    ecosystem: type[Ecosystem] = import_module(f"lodemap.languages.{family}.installed").FamilyPackages
    return ecosystem


def stub_sources(family: str) -> dict[str, bytes]:
    """A family's built-in declarations, by the path under which they are indexed."""
    return stubs_in(os.path.join(os.path.dirname(__file__), family, "stubs"), family)


def stubs_in(folder: str, family: str) -> dict[str, bytes]:
    sources = {}
    names = os.listdir(folder) if os.path.isdir(folder) else ()
    for name in sorted(name for name in names if name.endswith(STUB_SUFFIX)):
        with open(os.path.join(folder, name), "rb") as file:
            sources[f"{STUB_MARK}{family}>/{name.removesuffix(STUB_SUFFIX)}"] = file.read()
    return sources
