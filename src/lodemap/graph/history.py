"""Reads from git the earlier versions of the files that differ from a commit."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import closing

from lodemap.catalogue import Language, language_of
from lodemap.errors import LodemapError, UsageError
from lodemap.files.git import GitError, ObjectsMissing, commit_of, git, is_checked_out, is_shallow, split_paths
from lodemap.files.languages import is_told_by_text, language_in
from lodemap.files.reading import digest
from lodemap.files.root import as_listed
from lodemap.files.text import text_of
from lodemap.graph.diff import ADDED, DELETED, MODIFIED, RENAMED, Pair, Version
from lodemap.indexing.snapshot import Snapshot
from lodemap.syntax.facts import FileFacts


def versions_since(
    snapshot: Snapshot, ref: str, accepts: Callable[[str], bool], workers: int
) -> tuple[list[Pair], dict[str, str]]:
    """Both versions of each source file that differs, and how each other file or submodule does."""
    commit = _base(snapshot.root, ref)
    try:
        files = [pair for pair in _files(snapshot, commit) if any(map(accepts, filter(None, pair)))]
        pairs, unread = _versions(snapshot, commit, files, workers)
        return pairs, unread | dict.fromkeys(filter(accepts, _moved_submodules(snapshot.root, commit)), MODIFIED)
    except ObjectsMissing as error:
        raise LodemapError(
            "This is a partial clone that lacks the earlier versions of the changed files, and lodemap downloads "
            f"nothing. Run `git diff --stat {commit}` once to fetch them, then ask again."
        ) from error


def _base(root: str, ref: str) -> str | None:
    """None in a repository without commits."""
    start, dots, end = ref.partition("..")
    if dots and end.lstrip(".") not in ("", "HEAD"):
        raise UsageError(
            f"`changes` compares a commit with the working tree. Check out {end.lstrip('.')}, then give {start}."
        )
    try:
        head = git(root, "rev-parse", "--verify", "--quiet", "HEAD", ok=(0, 1)).decode().strip()
    except GitError as error:
        raise LodemapError(f"`changes` needs a git repository: {error}") from error
    if not is_checked_out(root):
        raise LodemapError("`changes` needs a working tree, and this repository is bare. Run it in a worktree.")
    if not os.path.exists(os.path.join(root, ".git")) and git(root, "check-ignore", ".", ok=(0, 1)):
        raise LodemapError("`changes` needs a git repository, and the one around this folder ignores it.")
    if start in ("", "HEAD"):
        return head or None
    commit = commit_of(root, start)
    if not head:
        return commit
    if shared := git(root, "merge-base", commit, head, ok=(0, 1)).decode().strip():
        return shared
    if is_shallow(root) and commit not in _parents_cut_off(root):
        raise LodemapError(
            f"This shallow clone lacks the commit where {start} and HEAD parted, so their changes can't be told apart. "
            "Run `git fetch --unshallow`, or in GitHub Actions check out with `fetch-depth: 0`."
        )
    return commit


def _parents_cut_off(root: str) -> list[str]:
    """The ancestors of HEAD just beyond a shallow clone's history. A pull request's target is one, in CI."""
    oldest = git(root, "rev-list", "--max-parents=0", "--format=raw", "HEAD", "--").decode(errors="replace")
    return [line.removeprefix("parent ") for line in oldest.split("\n") if line.startswith("parent ")]


def _files(snapshot: Snapshot, commit: str | None) -> Iterator[tuple[str | None, str | None]]:
    """The old and the new path of each file that may differ."""
    root = snapshot.root
    tracked = ("--cached",) if commit is None else ()
    added = set(split_paths(git(root, "ls-files", "-z", "--others", "--exclude-standard", *tracked)))
    fields = iter(
        split_paths(git(root, "diff", "--name-status", "-z", "-M", "--relative", commit, "--")) if commit else ()
    )
    for status in fields:
        old = next(fields)
        new = next(fields) if status[0] in "RC" else old
        yield None if status[0] in "AC" else old, None if status[0] == "D" and old not in added else new
        added.discard(new)
    listed = {as_listed(root, path) for path in added.difference(snapshot.all_files)}
    yield from ((None, path) for path in sorted((added | listed).intersection(snapshot.all_files)))


def _moved_submodules(root: str, commit: str | None) -> Iterator[str]:
    """Those that are checked out at another commit. `git diff` is kept out of them, as it would run their filters."""
    if commit and os.path.exists(os.path.join(root, ".gitmodules")):
        for entry in split_paths(git(root, "ls-tree", "-r", "-z", commit)):
            (_, kind, recorded), path = entry.partition("\t")[0].split(), entry.partition("\t")[2]
            if kind == "commit" and os.path.exists(os.path.join(root, path, ".git")):
                head = git(os.path.join(root, path), "rev-parse", "--verify", "--quiet", "HEAD", ok=(0, 1))
                yield from [f"{path}/"] if head.decode().strip() != recorded else []


def _versions(
    snapshot: Snapshot, commit: str | None, files: list[tuple[str | None, str | None]], workers: int
) -> tuple[list[Pair], dict[str, str]]:
    sources = _committed(snapshot.root, commit, [old for old, _ in files if old], snapshot.size_limit)
    # git keeps the spelling that a file was added with, and on a Mac composes the accents that the disk lists apart.
    listed = {new: as_listed(snapshot.root, new) for _, new in files if new and new not in snapshot.languages}
    files = [(listed.get(old or "", old), listed.get(new or "", new)) for old, new in files]
    sources = {listed.get(path, path): source for path, source in sources.items()}
    differing = [
        (old, new) for old, new in files if not (old and old == new and sources.get(old) == snapshot.exact_source(old))
    ]
    earlier = _earlier_facts(snapshot, {old: sources[old] for old, _ in differing if old in sources}, workers)
    pairs, unread = [], {}
    for old, new in differing:
        source = snapshot.exact_source(new) if new and new in snapshot.languages else None
        before = Version(earlier[old], sources[old]) if old in earlier else None
        after = Version(snapshot.facts(new), source) if new and source is not None else None
        if after or (before and not new):
            pairs.append((before, after))
        else:
            unread[new or old or ""] = DELETED if not new else ADDED if not old else MODIFIED if old == new else RENAMED
    return pairs, unread


def _committed(root: str, commit: str | None, paths: list[str], size_limit: int) -> dict[str, bytes]:
    """The text of those files in a commit."""
    paths = [path for path in paths if "\n" not in path]
    if not paths:
        return {}
    output = git(root, "cat-file", "--batch", stdin=os.fsencode("".join(f"{commit}:./{path}\n" for path in paths)))
    sources, at = {}, 0
    for path in paths:
        end = output.index(b"\n", at)
        *_, kind, size = output[at:end].split()
        at = end + 1
        if size == b"missing":  # some versions of git say so here, and others fail
            raise ObjectsMissing(f"git lacks the committed version of {path}")
        if size.isdigit():
            if kind == b"blob" and int(size) <= size_limit:
                sources[path] = text_of(path, output[at : at + int(size)])
            at += int(size) + 1
    return sources


def _earlier_facts(snapshot: Snapshot, sources: dict[str, bytes], workers: int) -> dict[str, FileFacts]:
    def language_then(path: str) -> Language | None:
        by_text = language_in(path, sources[path]) if is_told_by_text(path) else None
        return snapshot.language_of(path) or language_of(path) or by_text

    languages = {path: language.name for path in sources if (language := language_then(path))}
    found = {path: facts for path in languages if (facts := snapshot.earlier_facts(path, digest(sources[path])))}
    if missing := [path for path in languages if path not in found]:
        from lodemap.indexing.batches import cost_of, extract_all
        from lodemap.indexing.extraction import Job
        from lodemap.indexing.pool import Pool

        # In a worker, as all parsing is: an old version of a file can crash a parser too.
        jobs = [Job(path, languages[path], False, len(sources[path]), sources[path]) for path in missing]
        with closing(Pool()) as pool:
            outcomes = list(extract_all(pool, snapshot.root, snapshot.size_limit, jobs, cost_of(jobs), workers, None))
        for outcome in outcomes:
            if outcome.facts:
                found[outcome.path] = FileFacts.unpack(outcome.path, outcome.facts)
    return found
