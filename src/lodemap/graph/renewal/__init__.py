"""Brings the graph's cache up to date after edits: drops what they made stale, and renumbers the rest."""

from __future__ import annotations

from array import array
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Final

from lodemap.graph.earlier import Earlier
from lodemap.graph.records import DISPATCH, Edges, node_numbers
from lodemap.graph.renewal.exposure import Unbounded
from lodemap.graph.renewal.fallout import Fallout
from lodemap.graph.renewal.inference import files_to_infer_again
from lodemap.graph.renewal.leads import Leads
from lodemap.graph.renewal.meanings import State
from lodemap.graph.renewal.outline import Outline
from lodemap.graph.renewal.texts import Texts
from lodemap.indexing.snapshot import Snapshot
from lodemap.resolve.resolver import Resolver
from lodemap.syntax.facts import FileFacts

if TYPE_CHECKING:
    from lodemap.graph.cache import GraphCache

# The search for stale files may take as long as linking this many of the files that it could save.
_LEAST_ALLOWANCE: Final = 100
_SHARE_ALLOWED: Final = 1 / 4
_MOST_ALLOWANCE: Final = 2000  # all that it opens stays in memory

_Numbers = dict[str, list[int | None]]  # by file, the new number of each node; None if it is altered


def renew(cache: GraphCache, snapshot: Snapshot, hashes: Mapping[str, str | None], is_compiled: bool) -> None:
    """`hashes` has the earlier content of each edited file, or None for a new one."""
    try:
        leads = Leads(snapshot, hashes, Texts(snapshot), _allowance(len(cache.proven)))
        leads.spend(len(hashes))
        outlines: dict[FileFacts, Outline] = {}
        before, after = (State(Resolver(each), outlines) for each in (_as_it_was(snapshot, hashes), snapshot))
        proof = Fallout(before, after, leads).spread()
        if is_compiled and (proof.altered.keys or leads.names):  # a compiler's rulings follow no names
            raise Unbounded
    except (Unbounded, RecursionError):
        cache.clear()
        return
    outdated = set(cache.inferred)
    if not is_compiled and (worth_keeping := sum(map(bool, cache.inferred.values()))):
        with suppress(Unbounded, RecursionError):
            outdated = files_to_infer_again(proof, _allowance(worth_keeping))
    _drop_and_renumber(cache, proof, outdated)


def _allowance(files_kept: int) -> float:
    return min(_LEAST_ALLOWANCE + files_kept * _SHARE_ALLOWED, _MOST_ALLOWANCE)


def _as_it_was(snapshot: Snapshot, hashes: Mapping[str, str | None]) -> Earlier:
    earlier: dict[str, FileFacts | None] = {}
    for path, content in hashes.items():
        earlier[path] = snapshot.earlier_facts(path, content) if content else None
        if path in snapshot.configs or (content and earlier[path] is None):
            raise Unbounded
    sources = Earlier(snapshot, earlier)
    if set(sources.languages.values()) != set(snapshot.languages.values()):  # stubs come and go with their language
        raise Unbounded
    return sources


def _drop_and_renumber(cache: GraphCache, proof: Fallout, outdated: set[str]) -> None:
    numbers = {path: each for path in proof.leads.stale if (each := _new_numbers(proof, path)) != [*range(len(each))]}
    names = proof.altered.dispatched
    topics = {*names, *[DISPATCH + name for name in names]}
    for path in proof.leads.stale:
        cache.drop(path)
    for path, edges in list(cache.proven.items()):
        if not (names.isdisjoint(cache.dispatched[path]) and _renumber(edges, numbers)):
            cache.drop(path)
    for path, inferred in list(cache.inferred.items()):
        if path in outdated or not all(
            topics.isdisjoint(done) and _renumber(edges, numbers) for done, edges in inferred
        ):
            del cache.inferred[path]


def _new_numbers(proof: Fallout, path: str) -> list[int | None]:
    old, new = (state.outline(path) for state in proof.states)
    now = {new.keys[d]: number for d, number in node_numbers(new.facts).items()} if new else {}
    keys = [old.keys[d] for d in node_numbers(old.facts)] if old else []
    return [None if key in proof.altered.keys else now[key] for key in keys]


def _renumber(edges: Edges, numbers: _Numbers) -> bool:
    """False if an edge leads to an altered node."""
    by_file = edges[1]
    for path in by_file.keys() & numbers.keys():
        rows = array("I", by_file[path])
        targets = [new for old in rows[1::4] if (new := numbers[path][old]) is not None]
        if len(targets) * 4 < len(rows):
            return False
        rows[1::4] = array("I", targets)
        by_file[path] = rows.tobytes()
    return True
