"""Sorts the suspects that nothing reaches into the sure and the probable, each with its reason."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from lodemap.indexing.snapshot import Snapshot
from lodemap.resolve.excerpts import some
from lodemap.resolve.monikers import qualified_name
from lodemap.syntax.facts import Definition
from lodemap.unused.finding import Findings
from lodemap.unused.paths import add_mentions_of_files
from lodemap.unused.reachability import EXPORTS, FILE, Key, Place, Suspects
from lodemap.unused.shapes import key_of, separable_around
from lodemap.unused.texts import PathsWith, add_mentions, keep_numbered_constants


class Verdict(NamedTuple):
    definition: Definition  # for a whole file, the file's own
    why: str  # what still uses it, or what speaks against deleting it
    leftovers: list[Place]  # in the files that stay


def judge(findings: Findings, snapshot: Snapshot, paths_with: PathsWith) -> tuple[list[Verdict], list[Verdict]]:
    """What can be deleted, and what probably can, in order of path and position."""
    suspects = findings.suspects
    keep_numbered_constants(suspects, snapshot)
    add_mentions_of_files(suspects, snapshot, paths_with, findings.scripts)
    suspects.keep_only(suspects.unreached())
    add_mentions(suspects, snapshot, paths_with)
    suspects.keep_only(suspects.unreached())
    sure = suspects.unreached(despite_doubts=True)
    doubted = suspects.users.keys() - sure

    def verdicts(keys: set[Key]) -> list[Verdict]:
        definitions = [snapshot.facts(path).definitions[index] for path, index in keys if index != EXPORTS]
        return [
            Verdict(each, _why(suspects, snapshot, key, sure), _staying(suspects.leftovers.get(key, ()), sure))
            for each in sorted(definitions, key=lambda d: (d.file.path, bool(d.index), d.start))
            if not _is_inside(each, keys)
            for key in [key_of(each)]
        ]

    return verdicts(sure), verdicts({key for key in doubted if _is_a_guess(suspects, key, doubted)})


def _is_a_guess(suspects: Suspects, key: Key, doubted: set[Key]) -> bool:
    """What only a guess uses is not listed too. It becomes sure once that one is deleted."""
    path, index = key
    is_file_a_guess = (path, FILE) in doubted and not suspects.doubts.keys().isdisjoint([(path, FILE), (path, EXPORTS)])
    if index == FILE or is_file_a_guess:
        return index == FILE and is_file_a_guess
    has_doubt = key in suspects.doubts or (path, EXPORTS) in suspects.doubts
    return has_doubt and doubted.isdisjoint(suspects.users[key] - {key, (path, EXPORTS)})


def _is_inside(definition: Definition, keys: set[Key]) -> bool:
    around = separable_around(definition)
    return around is not None and key_of(around) in keys


def _staying(places: Iterable[Place], sure: set[Key]) -> list[Place]:
    return [(path, line) for path, line in places if (path, FILE) not in sure]


def _why(suspects: Suspects, snapshot: Snapshot, key: Key, sure: set[Key]) -> str:
    path, index = key
    users = suspects.users[key]
    if key not in sure:
        for doubted in (key, (path, EXPORTS)) if (path, EXPORTS) in users else (key,):
            if reasons := [why for user, why in suspects.doubts.get(doubted, {}).items() if user not in sure]:
                return reasons[0]
    if index == FILE:
        users = {user for user in users if user[0] != path}
    named = (user for user in users if user not in ((path, FILE), (user[0], EXPORTS)) and user in suspects.users)
    names = sorted({qualified_name(snapshot.facts(user).definitions[number]) for user, number in named})
    return f"only used by {some(names, 2)}" if names else ""
