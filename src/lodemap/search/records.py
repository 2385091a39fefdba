"""What search stores for a file. Making it is all that a worker does.

A record spells the file's terms with one character each, so that `str.find` and `str.count` do the work of a question
and the postings need only say which files to look in, and for which character.
"""

from __future__ import annotations

import marshal
import sys
import zlib
from array import array
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any, Final, NamedTuple

from lodemap.resolve.monikers import visible_definitions
from lodemap.search.chunks import chunks_of
from lodemap.search.secrets import without_keys
from lodemap.search.words import terms, terms_in
from lodemap.syntax.facts import BODILESS, Definition, FileFacts

# A posting is two numbers: the file's id, and `high << LOW_BITS | low`.
#   under a term:        high is its character in the record, low its count
#   under IN_PATH + term: high is 1 in the file's name and 0 in a folder's
#   under NAMED + name:  high is the definition's index, low the position of its kind in KINDS, plus DECLARED
LOW_BITS: Final = 11
LOW: Final = (1 << LOW_BITS) - 1
IN_PATH: Final = "/"
NAMED: Final = "="
DECLARED: Final = 1 << 10  # its body is elsewhere
KINDS: Final = (
    "function", "method", "constructor", "macro", "class", "interface", "struct", "enum", "trait", "object", "impl",
    "type", "variable", "constant", "field", "property", "variant", "module", "namespace",
)  # fmt: skip

FIELDS: Final = 3  # of a chunk: its name, its owner, its text
_NAME_COUNT: Final = 2  # a term counts this much more for its file in the name of a definition
_KIND_CODES: Final = {kind: code for code, kind in enumerate(KINDS)}


class Record(NamedTuple):
    stream: str
    bounds: Sequence[int]  # where each field of each chunk starts in the stream, and then its end
    firsts: Sequence[int]  # of each chunk
    lasts: Sequence[int]
    definitions: Sequence[int]
    kinds: Sequence[int]  # a bit for each kind that is declared in the chunk

    def pack(self) -> bytes:
        data = marshal.dumps((self.stream, *(array("I", numbers).tobytes() for numbers in self[1:])))
        return zlib.crc32(data).to_bytes(4) + data

    @staticmethod
    def unpack(blob: bytes) -> Record:
        data = memoryview(blob)[4:]
        if zlib.crc32(data).to_bytes(4) != blob[:4]:
            raise ValueError("a record has the wrong checksum")
        stream, *columns = marshal.loads(data)
        return Record(stream, *[array("I", column) for column in columns])


def kind_code(definition: Definition) -> int:
    return _KIND_CODES.get(definition.kind, len(KINDS))


def path_terms(path: str) -> tuple[list[str], list[str]]:
    """Those of the folders and those of the file's name, which is its folder's if it says nothing itself."""
    *folders, name = path.split("/")
    stem = name.rpartition(".")[0] or name
    if folders and stem in ("__init__", "index", "mod", "tests"):
        stem = folders[-1]
    return terms(" ".join(folders)), terms(stem)


def record_batch(files: list[tuple[int, str, bytes, bytes | None]]) -> tuple[list[Any], dict[str, bytes]]:
    """From (id, path, source, packed facts): each file's (id, terms, lines, chunks, record), and their postings."""
    rows = []
    postings: dict[str, list[int]] = {}
    for id, path, source, packed in files:
        facts = FileFacts.unpack(path, packed) if packed else None
        record, entries = _record(path, without_keys(source), facts)
        rows.append((id, len(record.stream), source.count(b"\n") + 1, len(record.firsts), record.pack()))
        for key, value in entries:
            if key in postings:
                postings[key] += (id, value)
            else:
                postings[key] = [id, value]
        if facts:
            facts.definitions = []  # they point back at the facts, and a worker's cycle collector is off
    return rows, {key: array("I", numbers).tobytes() for key, numbers in postings.items()}


def _record(path: str, source: bytes, facts: FileFacts | None) -> tuple[Record, list[tuple[str, int]]]:
    chunks = chunks_of(source, facts)
    fields = [terms_in(text) for chunk in chunks for text in (chunk.name.encode(), chunk.owner.encode(), chunk.text)]
    every = list(chain.from_iterable(fields))
    counts = Counter(every)
    counts.update(chain.from_iterable(fields[::FIELDS] * _NAME_COUNT))
    # Terms beyond the 1.1 million characters that exist all get the first, which is never looked for.
    characters = dict.fromkeys(counts, "\0") if len(counts) > sys.maxunicode else {}
    characters.update(zip(counts, map(chr, range(1, sys.maxunicode + 1)), strict=False))
    numbered = zip(range(1 << LOW_BITS, sys.maxunicode << LOW_BITS, 1 << LOW_BITS), counts.items(), strict=False)
    entries = [(term, high + (count if count < LOW else LOW)) for high, (term, count) in numbered] if chunks else []

    folders, name = path_terms(path)
    in_path = dict.fromkeys(folders, 0) | dict.fromkeys(name, 1 << LOW_BITS) if chunks else {}
    entries += [(IN_PATH + term, value) for term, value in in_path.items()]

    kinds = [0] * len(chunks)
    holders = (
        {line: at for at, chunk in enumerate(chunks) for line in range(chunk.first, chunk.last + 1)} if facts else {}
    )
    for definition in visible_definitions(facts) if facts else ():
        code = kind_code(definition)
        value = definition.index << LOW_BITS | code | (DECLARED if definition.flags & BODILESS else 0)
        entries.append((NAMED + definition.name.casefold(), value))
        if (holder := holders.get(definition.line)) is not None:
            kinds[holder] |= 1 << code
    record = Record(
        "".join(map(characters.__getitem__, every)),
        list(accumulate(map(len, fields), initial=0)),
        [chunk.first for chunk in chunks],
        [chunk.last for chunk in chunks],
        [chunk.definition for chunk in chunks],
        kinds,
    )
    return record, entries
