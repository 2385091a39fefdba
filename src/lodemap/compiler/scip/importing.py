"""Turns a SCIP index into verdicts for lodemap's own sites."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from posixpath import commonpath
from typing import IO, Final, NamedTuple

from google.protobuf.message import DecodeError

from lodemap.catalogue import LANGUAGES
from lodemap.compiler.imported import ImportedFile
from lodemap.compiler.scip import messages
from lodemap.compiler.scip.checking import Checked, check
from lodemap.compiler.scip.folders import Folder, find_folder
from lodemap.compiler.scip.scip_pb2 import Document, Metadata, SymbolRole
from lodemap.compiler.scip.symbols import Symbol
from lodemap.compiler.store import packed
from lodemap.errors import LodemapError
from lodemap.indexing.snapshot import Snapshot
from lodemap.resolve.compiled import OUTSIDE, UNLISTED, Anchor, Verdict, anchors, file_anchor
from lodemap.resolve.excerpts import decode
from lodemap.resolve.monikers import declared_parts, visible_definitions, visible_named
from lodemap.resolve.sites import all_sites
from lodemap.syntax.facts import BODILESS, FileFacts
from lodemap.syntax.fields import AT, IDENTIFIER
from lodemap.syntax.keys import DEFAULT_EXPORT, RENAMES, renamings

_DEFINES: Final = SymbolRole.Definition | SymbolRole.ForwardDefinition
_SIGILS: Final = ("$", "@", "#", "`")  # an indexer's range may have one that lodemap's name lacks


class Reading(NamedTuple):
    tool: str
    folder: str
    files: list[ImportedFile]
    counts: Counter[str]  # of occurrences: all, used, external, stale and outside
    left_out: dict[str, list[str]]  # the documents that are stale, missing or refused


class _Entity:
    """What the index has said so far about a symbol."""

    __slots__ = ("anchors", "is_unlisted", "package", "same_as")

    def __init__(self, package: str) -> None:
        self.package = package
        self.anchors: dict[str, list[Anchor]] = {}  # by path
        self.is_unlisted = False  # defined where lodemap has no definition
        self.same_as: _Entity | None = None


class _Draft(NamedTuple):
    sites: list[tuple[int, str, _Entity]]
    relations: list[tuple[_Entity, _Entity]]


def read_index(file: str, snapshot: Snapshot, folder: str | None, progress: Callable[[int, int], None]) -> Reading:
    """Nothing is written. `folder` is where the index was made, from the project's root."""
    if not os.path.isfile(file):
        raise LodemapError(f"can't read {file}: {'not a regular file' if os.path.exists(file) else 'no such file'}")
    try:
        with open(file, "rb") as stream:
            return _read(stream, file, snapshot, folder, progress)
    except OSError as error:
        raise LodemapError(f"can't read {file}: {error.strerror}") from error
    except DecodeError as error:
        raise LodemapError(f"{file} is not a SCIP index, or is truncated ({error}). Nothing was imported.") from error


def _read(
    stream: IO[bytes], file: str, snapshot: Snapshot, given: str | None, progress: Callable[[int, int], None]
) -> Reading:
    metadata, documents = Metadata(), []
    for number, content in messages.fields_of(stream):
        if number == messages.METADATA_FIELD:
            metadata.MergeFromString(content)
        elif number == messages.DOCUMENT_FIELD:
            documents.append(Document.FromString(content).relative_path)
    if not documents:
        raise LodemapError(f"{file} is empty: it has no documents. Nothing was imported.")
    if given is None:
        folder = find_folder(documents, snapshot.languages, snapshot.root, metadata.project_root, file)
    else:
        folder = Folder(given and given + "/")
    importer = _Importer(snapshot, os.fstat(stream.fileno()).st_mtime)
    contents = (content for number, content in messages.fields_of(stream) if number == messages.DOCUMENT_FIELD)
    for done, document in enumerate(map(Document.FromString, contents)):
        progress(done, len(documents))
        importer.take(document, folder.path_of(document.relative_path))
    progress(len(documents), len(documents))
    tool = f"{metadata.tool_info.name} {metadata.tool_info.version}".strip() or "an unnamed indexer"
    return Reading(tool, folder.inside.rstrip("/"), list(importer.finish()), importer.counts, importer.left_out)


class _Importer:
    def __init__(self, snapshot: Snapshot, written_at: float) -> None:
        self.counts: Counter[str] = Counter()
        self.left_out: dict[str, list[str]] = {"stale": [], "missing": [], "refused": []}
        self._snapshot = snapshot
        self._written_at = written_at
        self._symbol = cache(Symbol)
        self._renamings = cache(lambda path: [(new, old[1]) for new, old in renamings(snapshot.passing_facts(path))])
        self._aliases = cache(self._aliases_of)
        self._entities: dict[str, _Entity] = {}
        self._own_packages = {""}
        self._drafts: dict[str, _Draft] = {}

    def take(self, document: Document, path: str | None) -> None:
        snapshot, total = self._snapshot, len(document.occurrences)
        self.counts["all"] += total
        if path is None or path not in snapshot.languages:
            self.counts["outside"] += total
            self.left_out["refused" if path is None else "missing"].append(path or document.relative_path)
            return
        facts, source = snapshot.passing_facts(path), snapshot.exact_source(path)
        renamed = {new: old[1] for new, old in renamings(facts)}
        checked = source and check(document, facts, source, self._symbol, partial(self._is_alias, renamed))
        if source is None or (checked and self._has_changed(document, path, source, checked)):
            self.counts["stale"] += total
            self.left_out["stale"].append(path)
            self._take_stale(document, facts)
        else:
            self._take_checked(document, facts, checked or Checked())

    def _has_changed(self, document: Document, path: str, source: bytes, checked: Checked) -> bool:
        """One edit can alter what any name in a file means. A lone wrong name may be the indexer's doing, though."""
        if checked.displaced or checked.misnamed > len(checked.matches):
            return True
        if document.text:
            return bool(document.text.lstrip("\ufeff").splitlines() != decode(source).splitlines())
        with suppress(OSError):
            return checked.renamed > 0 and os.path.getmtime(os.path.join(self._snapshot.root, path)) > self._written_at
        return True

    def _is_alias(self, renamed: dict[str, str], text: str, symbol: Symbol) -> bool:
        if not symbol.names:
            return text in renamed
        original = renamed.get(text, text)
        return original in ("", DEFAULT_EXPORT) or any(
            text in self._aliases(name) or original in self._aliases(name) for name in symbol.own_names()
        )

    def _aliases_of(self, name: str) -> list[str]:
        """A name, and all that the project's imports, exports and constants turn it into."""
        names = [name]
        for each in names:  # grows
            for path in self._snapshot.files_with(RENAMES + each) if each != DEFAULT_EXPORT else ():
                names += {new for new, old in self._renamings(path) if old == each and new not in names}
        return names

    def _entity(self, written: str, local: dict[str, _Entity]) -> _Entity:
        table = local if written.startswith("local ") else self._entities
        if written not in table:
            table[written] = _Entity(self._symbol(written).package)
        return table[written]

    def _define(self, entity: _Entity, anchor: Anchor | None) -> None:
        self._own_packages.add(entity.package)
        if anchor is None:
            entity.is_unlisted = True
        elif anchor not in entity.anchors.setdefault(anchor[0], []):
            entity.anchors[anchor[0]].append(anchor)

    def _take_checked(self, document: Document, facts: FileFacts, checked: Checked) -> None:
        draft = self._drafts.setdefault(facts.path, _Draft([], []))
        local: dict[str, _Entity] = {}
        anchors_named = cache(partial(anchors, facts))
        definitions = {definition.at: definition for definition in visible_definitions(facts)}
        sites = _names_at_sites(facts)
        for written in checked.files:
            self._define(self._entity(written, local), file_anchor(facts.path))
        self.counts["used"] += len(checked.files)
        self.counts["stale"] += checked.misnamed
        writes = {site[AT] for site in facts.writes}
        for at, text, written, roles in checked.matches:
            entity = self._entity(written, local)
            at += text.startswith(_SIGILS) and at not in sites and at not in definitions
            if roles & _DEFINES:
                definition = definitions.get(at)
                self._define(entity, anchors_named(definition.name)[definition] if definition else None)
                self.counts["used"] += definition is not None and at not in writes
            if (name := sites.get(at)) is not None and (not roles & _DEFINES or at in writes):
                draft.sites.append((at, name, entity))
        for information in document.symbols:
            for relationship in information.relationships:
                entity, other = self._entity(information.symbol, local), self._entity(relationship.symbol, local)
                if relationship.is_implementation:
                    draft.relations.append((entity, other))
                if relationship.is_definition:
                    entity.same_as = other

    def _take_stale(self, document: Document, facts: FileFacts) -> None:
        """Other files still point into this one, at whatever has the same qualified name now."""
        for written in {each.symbol for each in document.occurrences if each.symbol_roles & _DEFINES}:
            names = self._symbol(written).names_in_module
            self._own_packages.add(self._symbol(written).package)
            namesakes = visible_named(facts, names[-1]) if names else []
            fitting = [d for d in namesakes if declared_parts(d) == names]
            fitting = [d for d in fitting if not d.flags & BODILESS] or fitting
            if len(fitting) == 1:
                self._define(self._entity(written, {}), anchors(facts, names[-1])[fitting[0]])

    def finish(self) -> Iterator[ImportedFile]:
        languages = self._snapshot.languages
        while self._drafts:
            path, draft = self._drafts.popitem()
            family = LANGUAGES[languages[path]].family
            verdict_of = cache(partial(self._verdict, path))
            verdicts: dict[int, Verdict] = {}
            names = set()
            for at, name, entity in draft.sites:
                if verdict := verdict_of(entity):
                    verdicts[at] = _joined(verdicts[at], verdict) if at in verdicts else verdict
                    self.counts["used"] += 1
                    self.counts["external"] += verdict == OUTSIDE
                    for to, own, _ in () if isinstance(verdict, str) else verdict:
                        if own != name or LANGUAGES[languages[to]].family != family:
                            names.add((to, own, name))
            relations = {
                (anchor, bases[0])
                for heir, base in draft.relations
                if isinstance(bases := verdict_of(base), tuple)
                for anchor in heir.anchors.get(path, ())
            }
            yield ImportedFile(path, self._snapshot.content_hash(path) or "", packed(verdicts), names, relations)

    def _verdict(self, path: str, entity: _Entity) -> Verdict | None:
        """None for a symbol of the indexed packages whose definition the index lacks."""
        found = entity.anchors or (entity.same_as.anchors if entity.same_as else None)
        if found:  # two programs in one project may each define it
            return tuple(found.get(path) or found[max(found, key=lambda other: len(commonpath([other, path])))])
        return UNLISTED if entity.is_unlisted else None if entity.package in self._own_packages else OUTSIDE


def _names_at_sites(facts: FileFacts) -> dict[int, str | None]:
    """None where one word means two things, like the field and the variable in Rust's `Point { x }`."""
    sites = [named for _, named, _ in all_sites(facts)]
    last = {site[AT]: site for site in sites}
    shared = {site[AT] for site in sites if site != last[site[AT]]}
    return {at: None if at in shared else site[IDENTIFIER] for at, site in last.items()}


def _joined(first: Verdict, second: Verdict) -> Verdict:
    if isinstance(first, str):
        return first if second == OUTSIDE else second
    return first if isinstance(second, str) else tuple(dict.fromkeys(first + second))
