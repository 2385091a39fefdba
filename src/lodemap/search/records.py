"""What search stores for a file. Making it is all that a worker does.

A record spells the file's terms with one character each, so that `str.find` and `str.count` do the work of a question
and the postings need only say which files to look in, and for which character.
"""

from __future__ import annotations

import sys
from array import array
from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, count, islice, repeat
from operator import add
from struct import Struct
from typing import Any, Final, NamedTuple

from lodemap.resolve.monikers import visible_definitions
from lodemap.search.chunks import Chunk, chunks_of, count_branches, without_comments
from lodemap.search.words import terms, terms_in, terms_of_name
from lodemap.store.sealing import seal, unseal
from lodemap.syntax.facts import BODILESS, CLASS_KINDS, FUNCTION_KINDS, Definition, FileFacts

# A posting is two numbers: the file's id, and `high << LOW_BITS | low`.
#   under a term:        high is its character in the record, low its count
#   under IN_PATH + term: high is 0 in a folder's name, and in the file's the number of words in that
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
FUNCTION_BITS: Final = sum(1 << KINDS.index(kind) for kind in FUNCTION_KINDS)
CLASS_BITS: Final = sum(1 << KINDS.index(kind) for kind in CLASS_KINDS)
_POSTING: Final = Struct("II")
_KIND_CODES: Final = {kind: code for code, kind in enumerate(KINDS)}


class Record(NamedTuple):
    stream: str
    names: Sequence[str]  # qualified, of the definition that each chunk belongs to
    bounds: Sequence[int]  # where each field of each chunk starts in the stream, and then its end
    firsts: Sequence[int]  # of each chunk
    lasts: Sequence[int]
    definitions: Sequence[int]
    kinds: Sequence[int]  # a bit for each kind that is declared in the chunk
    own_kinds: Sequence[int]  # the bit for the kind of the definition that the chunk belongs to
    branches: Sequence[int]  # lines that start a branch or a loop; 0 outside definitions
    comments: Sequence[int]  # lines, likewise

    def pack(self) -> bytes:
        return seal((self.stream, self.names, *(array("I", numbers).tobytes() for numbers in self[2:])))

    @staticmethod
    def unpack(blob: bytes) -> Record:
        stream, names, *columns = unseal(blob)
        return Record(stream, names, *(array("I", column) for column in columns))

    def chunk_at(self, line: int) -> int | None:
        at = bisect_right(self.firsts, line) - 1
        return at if at >= 0 and line <= self.lasts[at] else None


def kind_code(definition: Definition) -> int:
    return _KIND_CODES.get(definition.kind, len(KINDS))


def path_terms(path: str) -> tuple[list[str], list[str]]:
    """Those of the folders and those of the file's name, which is its folder's if it says nothing itself."""
    *folders, name = path.split("/")
    stem = name.rpartition(".")[0] or name
    if folders and stem in ("__init__", "index", "mod", "tests"):
        stem = folders[-1]
    return terms(" ".join(folders)), terms(stem)


def record_batch(files: list[tuple[int, str, bytes, bytes | None]]) -> tuple[list[Any], dict[str, bytearray]]:
    """From (id, path, source, packed facts): each file's (id, terms, lines, chunks, problem, record), and postings."""
    rows = []
    postings: defaultdict[str, bytearray] = defaultdict(bytearray)

    def post(id: int, keys: Iterable[str], values: Iterable[int]) -> None:
        # A plain loop here would be a fifth of the whole build.
        deque(map(bytearray.extend, map(postings.__getitem__, keys), map(_POSTING.pack, repeat(id), values)), 0)

    for id, path, source, packed in files:
        try:
            facts = FileFacts.unpack(path, packed) if packed else None
            definitions = visible_definitions(facts) if facts else []
            chunks = chunks_of(source, facts)
            record, counts = _record(chunks, definitions)
        except Exception as error:  # one file may cost only itself
            rows.append((id, 0, 0, 0, f"{type(error).__name__}: {error}", b""))
            continue
        rows.append((id, len(record.stream), source.count(b"\n") + 1, len(chunks), "", record.pack()))
        if chunks:
            capped = (
                counts.values() if max(counts.values(), default=0) <= LOW else map(min, counts.values(), repeat(LOW))
            )
            post(id, islice(counts, sys.maxunicode), map(add, count(1 << LOW_BITS, 1 << LOW_BITS), capped))
            folders, name = path_terms(path)
            in_path = dict.fromkeys(folders, 0) | dict.fromkeys(name, max(1, len(name) - 1) << LOW_BITS)
            post(id, [IN_PATH + term for term in in_path], in_path.values())
            post(id, [NAMED + definition.name.casefold() for definition in definitions], map(_named, definitions))
        if facts:
            facts.release()
    return rows, dict(postings)


def _named(definition: Definition) -> int:
    return definition.index << LOW_BITS | kind_code(definition) | (DECLARED if definition.flags & BODILESS else 0)


def _record(chunks: list[Chunk], definitions: list[Definition]) -> tuple[Record, Counter[str]]:
    """The record, and the count of each term in the order of their characters."""
    fields = [
        field
        for chunk in chunks
        for field in (terms_of_name(chunk.name), terms_of_name(chunk.owner), terms_in(chunk.text))
    ]
    every = list(chain.from_iterable(fields))
    counts = Counter(every)
    counts.update(chain.from_iterable(fields[::FIELDS] * _NAME_COUNT))
    # Terms beyond the 1.1 million characters that exist all get the first, which is never looked for.
    characters = dict(zip(counts, chain(map(chr, range(1, sys.maxunicode + 1)), repeat("\0")), strict=False))
    firsts, lasts = [chunk.first for chunk in chunks], [chunk.last for chunk in chunks]
    kinds = [0] * len(chunks)
    for definition in definitions:
        at = bisect_right(firsts, line := definition.line) - 1
        if at >= 0 and line <= lasts[at]:
            kinds[at] |= 1 << kind_code(definition)
    stream = "".join(map(characters.__getitem__, every))
    bounds = list(accumulate(map(len, fields), initial=0))
    indexes = [chunk.definition for chunk in chunks]
    bits = {definition.index: 1 << kind_code(definition) for definition in definitions}
    names = [".".join(filter(None, (chunk.owner, chunk.name))) for chunk in chunks]
    own_kinds = [bits.get(at, 0) for at in indexes]
    branches, comments = [0] * len(chunks), [0] * len(chunks)
    for at, chunk in enumerate(chunks):
        if chunk.definition:
            code = without_comments(chunk.text)
            branches[at], comments[at] = count_branches(code), chunk.last - chunk.first + 1 - code.count(b"\n")
    return Record(stream, names, bounds, firsts, lasts, indexes, kinds, own_kinds, branches, comments), counts
