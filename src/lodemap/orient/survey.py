"""What a project's files say about it before any of its code is parsed."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain, zip_longest
from typing import Final, TypeVar

from lodemap.catalogue import CODE, Language, language_of
from lodemap.files.roles import DOC, SOURCE, role_of
from lodemap.files.tree import Tree, folder_of, is_inside, joined
from lodemap.frameworks.recognised import frameworks_among
from lodemap.manifests import is_manifest, read_manifests
from lodemap.manifests.landmarks import CONVENTIONS, DEPLOYERS, KEY_FILES, find_landmarks, task_scripts
from lodemap.manifests.model import PURPOSES, Manifest
from lodemap.orient.modules import is_beside_the_product, product_files
from lodemap.orient.readme import first_sentences, introduction

Item = TypeVar("Item")
LanguageAt = Callable[[str], Language | None]

_COMPOSE_FILES: Final = ("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
_PER_MANIFEST: Final = 2  # commands for one purpose


class Survey:
    def __init__(self, tree: Tree, language_at: LanguageAt = language_of) -> None:
        self.tree = tree
        found = ((path, language_at(path)) for path in tree.paths)
        self.languages = {path: language.name for path, language in found if language and language.purpose == CODE}
        self.sources = list(self.languages)
        self.product = product_files(self.sources)
        # Those of fixtures, examples and vendored code describe something else.
        own = [path for path in tree.paths if is_manifest(path) and _is_own(path)]
        self.manifests, self.problems = read_manifests(tree, own)
        if not any(manifest.members for manifest in self.manifests) and any(not m.folder for m in self.manifests):
            # Far below a root that has no workspace, a manifest belongs to some side tool.
            self.manifests = [manifest for manifest in self.manifests if manifest.path.count("/") <= 2]
        self.packages = {manifest.folder for manifest in self.manifests if manifest.manager}

    @cached_property
    def key_files(self) -> dict[str, list[str]]:
        return find_landmarks(KEY_FILES, self._shallow_paths())

    @cached_property
    def conventions(self) -> dict[str, list[str]]:
        found = find_landmarks(CONVENTIONS, self._shallow_paths())
        for manifest in self.manifests:
            if manifest.tools and "/" not in manifest.folder:
                found.setdefault("lint and format", []).append(f"{manifest.path} ({', '.join(manifest.tools)})")
        return found

    def _shallow_paths(self) -> list[str]:
        return [path for path in self.tree.paths if path.count("/") < 4 and role_of(path) in (SOURCE, DOC)]

    def name(self, fallback: str) -> str:
        names = (manifest.name for manifest in self.manifests if not manifest.folder)
        return next((name for name in names if name and not re.search(r"\b(root|monorepo)$", name)), fallback)

    def description(self) -> str:
        stated = (manifest.description for manifest in self.manifests if not manifest.folder and not manifest.members)
        described = first_sentences(next(filter(None, stated), ""), 300)
        readme = introduction(self.tree.text(self.key_files.get("readme", [""])[0]))
        return described if len(described) >= 30 else readme or described

    def workspaces(self) -> list[str]:
        by_parent: dict[str, dict[str, None]] = {}
        for member in (joined(m.folder, member) for m in self.manifests for member in m.members if "!" not in member):
            by_parent.setdefault(folder_of(member), {})[member] = None
        groups = (
            [f"{len(group)} in {parent}/"] if parent and len(group) > 3 else group
            for parent, group in by_parent.items()
        )
        return list(chain.from_iterable(groups))

    def dependencies(self) -> list[str]:
        """What the project needs to run. Ecosystems take turns, each starting with what most of its packages share."""
        own = {"", *(manifest.name for manifest in self.manifests)}
        roots = {m.folder for m in self.manifests if m.members and not self._is_a_package_too(m)}
        named: dict[str, Counter[str]] = {}
        for manifest in self.manifests:
            if manifest.is_shipped_at_a_workspace_root or manifest.folder not in roots:
                needed = (name for name in manifest.dependencies if name.split(":")[-1] not in own)
                named.setdefault(manifest.manager, Counter()).update(dict.fromkeys(needed, 1))
        return _in_turns([name for name, _ in counts.most_common()] for counts in named.values())

    def _is_a_package_too(self, workspace: Manifest) -> bool:
        """It lists its own folder, or most of its product is in none of its packages."""
        inside = [path for path in self.product if is_inside(path, workspace.folder)]
        folders = tuple(f"{folder}/" for folder in self.packages if len(folder) > len(workspace.folder))
        own = sum(not path.startswith(folders) for path in inside)
        return own > len(inside) / 2 or not {".", "./"}.isdisjoint(workspace.members)

    def frameworks(self) -> list[str]:
        return frameworks_among(self.dependencies(), (name for m in self.manifests for name in m.dev_dependencies))

    def commands(self) -> dict[str, list[tuple[str, str]]]:
        """By purpose, each (command line from the root, the file that it comes from). Manifests take turns."""
        scripts, deployment = list(task_scripts(self.tree)), list(self._deployment())
        found = {}
        for purpose in PURPOSES:
            offering = [m for m in self.manifests if any(kind == purpose for kind, _ in m.commands)]
            offers = [
                [(kind, _from_root(manifest.folder, line), manifest.path) for kind, line in manifest.commands]
                for manifest in offering
                if not any(_governs(other, manifest) for other in offering)
            ]
            turns = (
                [row[1:] for row in rows if row[0] == purpose][:_PER_MANIFEST]
                for rows in (scripts, *offers, deployment)
            )
            if lines := dict(_in_turns(turns)):
                found[purpose] = list(lines.items())
        return found

    def _deployment(self) -> Iterator[tuple[str, str, str]]:
        if "Dockerfile" in self.tree:
            yield "build", "docker build .", "Dockerfile"
        # One that builds nothing only starts the services that the project needs.
        if (compose := self.tree.first("", *_COMPOSE_FILES)) and " build:" in self.tree.text(compose):
            yield "run", "docker compose up", compose
        yield from (("deploy", line, path) for path, line in DEPLOYERS.items() if path in self.tree)


def _in_turns(lists: Iterable[list[Item]]) -> list[Item]:
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*lists)))))


def _is_own(path: str) -> bool:
    return "/" not in path or (role_of(path) == SOURCE and not is_beside_the_product(path))


def _governs(outer: Manifest, inner: Manifest) -> bool:
    """Whether a workspace's command already covers a package in it."""
    return outer.manager == inner.manager and outer.folder != inner.folder and is_inside(inner.folder, outer.folder)


def _from_root(folder: str, line: str) -> str:
    return f"cd {shlex.quote(folder)} && {line}" if folder else line
