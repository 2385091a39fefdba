"""Imports what is known of a language, a framework or a domain, each when a project first needs it."""

from __future__ import annotations

import os
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Final, TypeVar

from lodemap.frameworks.triggers import FOLDER, ids_in, triggered_by
from lodemap.languages import loading as languages
from lodemap.syntax.facts import FileFacts
from lodemap.syntax.joins import USES

if TYPE_CHECKING:
    from lodemap.frameworks.framework import Framework
    from lodemap.resolve.installed import Ecosystem
    from lodemap.resolve.joining import Domain
    from lodemap.resolve.resolver import Resolver
    from lodemap.resolve.rules import Rules
    from lodemap.resolve.sources import Sources
    from lodemap.syntax.builder import Builder

# The store's keys, each followed by an id.
SHOWS: Final = "!"  # for the files that show a framework's trigger
# For those of them whose framework the resolver must ask, and for the users of a domain that has implied keys. A
# question imports no other.
ASKS: Final = "&"
DOMAINS: Final = "domains"

Base = TypeVar("Base")


def extract(language: str, source: bytes) -> FileFacts:
    """The facts of a file, with what its frameworks add: a pure function of its language and bytes."""
    return languages.extract(language, source, _let_frameworks_read)


def _let_frameworks_read(builder: Builder) -> None:
    postings = builder.facts.postings
    if shown := triggered_by(builder.facts, builder.source):
        from lodemap.frameworks.reading import FileReader

        file = FileReader(builder)
        for framework in shown:
            postings[SHOWS + framework] = []
            class_of(framework).read(file)
            if _has_rules(framework):
                postings[ASKS + framework] = []
    for id in ids_in(DOMAINS) if postings else ():
        if USES + (name := id.partition(".")[2]) in postings and _has_implied_keys(name):
            postings[ASKS + id] = []


@cache
def _has_rules(framework: str) -> bool:
    from lodemap.resolve.framework_rules import HOOKS, FrameworkRules

    return any(getattr(class_of(framework), hook) is not getattr(FrameworkRules, hook) for hook in HOOKS)


@cache
def _has_implied_keys(domain: str) -> bool:
    from lodemap.resolve.joining import Domain

    return _domain_class(domain).implied_keys is not Domain.implied_keys


def _domain_class(name: str) -> type[Domain]:
    from lodemap.resolve.joining import Domain

    return _subclass_in(f"lodemap.frameworks.{DOMAINS}.{name}", Domain)


def domains_used(sources: Sources) -> list[str]:
    names = (id.partition(".")[2] for id in ids_in(DOMAINS))
    return [name for name in names if sources.has_key(USES + name)]


def frameworks_used(sources: Sources, family: str) -> list[str]:
    """The ids of those whose trigger some file of a family shows."""
    return [framework for framework in ids_in(family) if sources.has_key(SHOWS + framework)]


def stub_sources(family: str) -> dict[str, bytes]:
    """The built-in declarations of a family and of its frameworks, by the path under which they are indexed."""
    return languages.stub_sources(family) | languages.stubs_in(os.path.join(FOLDER, family), family)


@cache
def class_of(framework: str) -> type[Framework]:
    from lodemap.frameworks.framework import Framework

    return _subclass_in(f"lodemap.frameworks.{framework}", Framework)


def _subclass_in(module: str, base: type[Base]) -> type[Base]:
    classes = (each for each in vars(import_module(module)).values() if isinstance(each, type))
    (found,) = (each for each in classes if issubclass(each, base) and each.__module__ == module)
    return found


# The rest is the `Loader` that a resolver is given.


def rules(resolver: Resolver, family: str) -> Rules:
    return languages.load_rules(resolver, family)


def ecosystem(family: str) -> type[Ecosystem]:
    return languages.ecosystem_of(family)


def frameworks_with_rules(sources: Sources, family: str) -> list[str]:
    return [framework for framework in ids_in(family) if sources.has_key(ASKS + framework)]


def framework(resolver: Resolver, id: str) -> Framework:
    return class_of(id)(resolver)


def domains_with_implied_keys(sources: Sources) -> list[str]:
    return [id.partition(".")[2] for id in ids_in(DOMAINS) if sources.has_key(ASKS + id)]


def domain(resolver: Resolver, name: str) -> Domain:
    return _domain_class(name)(resolver, name)
