"""Finds what carries a model's fields through an application: its table, schemas, API, forms and views.

No link joins these, and they are often in several languages. What they share is the names of the fields.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection
from math import log
from typing import Final, NamedTuple

from lodemap.files.roles import GENERATED, SOURCE, is_migration
from lodemap.resolve.monikers import qualified_name
from lodemap.search.categories import CONFIG, HEADER
from lodemap.search.chunk_words import occurrences
from lodemap.search.database import File, SearchDatabase
from lodemap.search.field_changes import FEWEST_FIELDS, fields_of, telling_terms
from lodemap.search.records import LOW_BITS
from lodemap.search.signals import Values, add_weighted
from lodemap.search.words import terms
from lodemap.syntax.facts import Definition

_CATEGORIES: Final = (SOURCE, HEADER, CONFIG, GENERATED)
_LOOKS_AND_WORDING: Final = r"\.(?:css|scss|less)$|(?:^|/)(?:locales?|i18n|lang|translations)/"
_FILES_READ: Final = 150
_MOST_CARRIERS: Final = 14
_LEAST_SHARE: Final = 0.15
_UNNAMED_SHARE: Final = 0.4  # counts of a place whose path and name don't mention the model
_SERVING_SHARE: Final = 1.5  # and of one in a file that serves the model's routes
_FOLDER_REPEAT: Final = 0.5  # for each better one in the same folder
_EXTENSION_REPEAT: Final = 0.85


class Carrying(NamedTuple):
    worth: float
    file: File
    line: int
    name: str
    fields: int


def carriers_of(
    database: SearchDatabase, models: list[Definition], servers: Collection[str], accepts: Callable[[str], bool]
) -> list[Carrying]:
    """The best place in each file for the first model's fields, spread so that every layer shows.

    `servers` are the files that handle the model's routes.
    """
    model, known = models[0], {(each.file.path, qualified_name(each)) for each in models}
    files = {id: file for id, file in database.files.items() if _may_carry(file) and accepts(file.path)}
    # A name's last term is its joined form, which `zip_code` and `zipCode` share.
    joined = {term for field in fields_of(model) for term in terms(field.name)[-1:]}
    postings = {term: {id: v for id, v in database.postings(term).items() if id in files} for term in sorted(joined)}
    rarities = {term: log(1 + len(files) / len(held)) for term, held in postings.items() if held}
    whole = sum(sorted(rarities.values())[-12:])  # few places list every field of a large model
    subject = set(telling_terms(model.name))
    shares: Values = {}
    for term, rarity in rarities.items():
        add_weighted(shares, dict.fromkeys(postings[term], 1.0), rarity / whole)
    found = []
    for id in sorted(shares, key=lambda id: (-shares[id], files[id].path))[:_FILES_READ]:
        path, record = files[id].path, database.record(id)
        held: Values = {}
        counts: Counter[int] = Counter()
        for term, rarity in rarities.items():
            if id in postings[term]:
                chunks = occurrences(record, chr(postings[term][id] >> LOW_BITS))
                add_weighted(held, dict.fromkeys(chunks, 1.0), rarity / whole)
                counts.update(chunks.keys())
        places = []
        for at, share in held.items():
            is_named = subject.issubset(terms(f"{path} {record.names[at]}"))
            worth = share * (_SERVING_SHARE if path in servers else 1.0 if is_named else _UNNAMED_SHARE)
            if worth >= _LEAST_SHARE and counts[at] >= FEWEST_FIELDS and (path, record.names[at]) not in known:
                places.append(Carrying(worth, files[id], record.firsts[at], record.names[at], counts[at]))
        found += sorted(places)[-1:]
    return _spread(found)


def _may_carry(file: File) -> bool:
    is_searched = bool(file.chunks) and file.category in _CATEGORIES
    return is_searched and not re.search(_LOOKS_AND_WORDING, file.path) and not is_migration(file.path)


def _spread(found: list[Carrying]) -> list[Carrying]:
    chosen: list[Carrying] = []
    folders: Counter[str] = Counter()
    extensions: Counter[str] = Counter()

    def worth_now(place: Carrying) -> float:
        path = place.file.path
        repeats = _FOLDER_REPEAT ** folders[path.rpartition("/")[0]]
        return place.worth * repeats * _EXTENSION_REPEAT ** extensions[path.rpartition(".")[2]]

    while found and len(chosen) < _MOST_CARRIERS:
        found.remove(best := max(found, key=worth_now))
        chosen.append(best)
        folders[best.file.path.rpartition("/")[0]] += 1
        extensions[best.file.path.rpartition(".")[2]] += 1
    return chosen
