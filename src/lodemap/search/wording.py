"""Leads from the text that a user quotes to the code that shows it, where a template or a translation lies between."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from heapq import nlargest
from typing import TYPE_CHECKING, Final

from lodemap.files.roles import SOURCE
from lodemap.search.candidates import Candidate
from lodemap.search.categories import CONFIG
from lodemap.search.database import File
from lodemap.search.matching import MOST_MESSAGES, Matches
from lodemap.search.records import FUNCTION_BITS
from lodemap.search.signals import raise_to
from lodemap.search.words import terms, terms_in
from lodemap.syntax.facts import Definition

if TYPE_CHECKING:
    from lodemap.resolve.links import Linker

_LEAST_SHARE: Final = 0.3  # of a message, in a template
_MOST_FILES: Final = 8  # that have the words of one message
_MOST_TRANSLATIONS: Final = 4

Places = dict[tuple[str, int], float]  # by path and line


def renderers(linker: Linker, candidates: list[Candidate]) -> Places:
    """What renders the template that has most of a message."""
    sources = linker.resolver.sources
    holders = [
        (strength, file.path)
        for file, record, _, signals, _ in candidates
        if (strength := max(signals["whole message"].values(), default=0.0)) >= _LEAST_SHARE
        and file.category in (SOURCE, CONFIG)
        and file.path in sources.languages
        and not any(kind & FUNCTION_BITS for kind in record.own_kinds)
    ]
    return _users(linker, (sources.facts(path).definitions[0] for _, path in nlargest(1, holders)))


def translators(linker: Linker, messages: list[str], matches: Matches, read: Callable[[File], bytes | None]) -> Places:
    """What uses the keys of the translations that hold a message. The shortest of them is the closest."""
    sources, found = linker.resolver.sources, list[Definition]()
    for message in list(dict.fromkeys(messages))[-MOST_MESSAGES:]:
        said = [term for term in terms(message) if matches.texts.get(term)]  # the rest was filled in at run time
        if len(said) < 2:
            continue
        files = (matches.files[id] for id in set.intersection(*(set(matches.texts[term]) for term in said)))
        holders = [file for file in files if file.category == CONFIG and file.path in sources.languages]
        holding = [
            (len(text), key)
            for file in sorted(holders)[:_MOST_FILES]
            if (keys := [d for d in sources.facts(file.path).definitions if d.kind == "translation"])
            and (source := read(file))
            for key in keys
            if set(said).issubset(text := terms_in(source[key.start : key.end]))
        ]
        found += (key for _, key in sorted(holding, key=lambda row: row[0])[:1])
    return _users(linker, found[:_MOST_TRANSLATIONS])


def add_places(candidate: Candidate, places: dict[str, Places]) -> None:
    """Adds each signal to the chunks that have its places."""
    file, record, own, signals, chunks = candidate
    for signal, values in places.items():
        for (path, line), value in values.items():
            if path == file.path and (at := record.chunk_at(line)) is not None:
                own[signal] = max(value, own.get(signal, 0.0))
                raise_to(signals.setdefault(signal, {}), at, value)
                chunks.add(at)


def _users(linker: Linker, definitions: Iterable[Definition]) -> Places:
    """The more places use one, the less each gets."""
    users: Places = {}
    for definition in definitions:
        links = [link for link in linker.references(definition).links if link.via == "key"]
        users |= {(link.file.path, link.file.line_of(link.at)): 1 / len(links) ** 0.5 for link in links}
    return users
