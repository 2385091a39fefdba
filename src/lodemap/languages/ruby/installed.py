"""Where Ruby's gems are installed, at the versions in `Gemfile.lock`. A constant is found by the name of its file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from glob import glob
from posixpath import join
from typing import TYPE_CHECKING, Final

from lodemap.resolve.installed import Ecosystem
from lodemap.resolve.memo import remembered
from lodemap.resolve.monikers import declared_parts
from lodemap.resolve.values import Namespace, Value
from lodemap.syntax.facts import CLASS_KINDS

if TYPE_CHECKING:
    from lodemap.syntax.facts import Definition, FileFacts

_LOCK: Final = "Gemfile.lock"
_LOCKED: Final = re.compile(r"^    ([\w.-]+) \(([\w.-]+)\)", re.M)
_USUAL_HOMES: Final = (
    "~/.gem/ruby/*", "~/.local/share/gem/ruby/*", "~/.rbenv/versions/*/lib/ruby/gems/*", "~/.rvm/gems/*",
    "~/.asdf/installs/ruby/*/lib/ruby/gems/*", "~/.local/share/mise/installs/ruby/*/lib/ruby/gems/*",
    "/var/lib/gems/*", "/usr/local/lib/ruby/gems/*", "/opt/homebrew/lib/ruby/gems/*",
)  # fmt: skip


class FamilyPackages(Ecosystem):
    place = "/vendor/bundle/ruby/[^/]+/gems/"
    readable = (".rb",)
    lock_files = (_LOCK,)
    hands_back = False  # gems declare no types

    @staticmethod
    def homes_named_by(environment: Mapping[str, str]) -> Iterable[str]:
        named = [environment.get("GEM_HOME", ""), *environment.get("GEM_PATH", "").split(os.pathsep)]
        patterns = [*(f"{path}/ruby/*" for path in [environment.get("BUNDLE_PATH")] if path), *_USUAL_HOMES]
        found = [home for pattern in patterns for home in sorted(glob(os.path.expanduser(pattern)), reverse=True)]
        return [f"{home}/gems" for home in (*named, *found) if home]

    def serves(self, folder: str) -> bool:
        return bool(self._gems)

    @property
    @remembered
    def _gems(self) -> dict[str, str]:
        """The name and version of each installed gem of the project's, by its folder."""
        gems = {}
        for project in self.project_folders:
            locked = _LOCKED.findall(self.text(join(project, _LOCK)))
            bundle = join(project, "vendor/bundle/ruby")
            homes = [*(f"{bundle}/{each}/gems" for each in self.names_in(bundle)), *self.homes] if locked else []
            for name, version in locked:
                if folder := next(filter(None, (self.folder(f"{home}/{name}-{version}") for home in homes)), None):
                    gems[folder] = f"{name} {version}"
        return gems

    @property
    @remembered
    def _load_path(self) -> dict[str, list[str]]:
        """What lies right in each gem's `lib`, by its plain name."""
        entries: dict[str, list[str]] = {}
        for gem in self._gems:
            for name in self.names_in(f"{gem}/lib"):
                entries.setdefault(_plain(name), []).append(f"{gem}/lib/{name}")
        return entries

    def _files_for(self, constant: Sequence[str]) -> list[str]:
        paths = self._load_path.get(_plain(constant[0]), [])
        for part in constant[1:]:
            folders = [path for path in paths if not path.endswith(".rb")]
            paths = [
                f"{each}/{name}" for each in folders for name in self.names_in(each) if _plain(name) == _plain(part)
            ]
        return list(filter(None, map(self.file, paths)))

    def publishing(self, namespace: Namespace, name: str) -> Sequence[str]:
        return self._files_for([name]) if name[:1].isupper() else ()

    def nested(self, outer: Definition, name: str) -> Definition | None:
        """A class or module that a gem declares inside another, in a file of its own or in one named after those."""
        constant = [*declared_parts(outer), name]
        paths = (path for count in range(len(constant), 0, -1) for path in self._files_for(constant[:count]))
        namesakes = (d for path in paths for d in self.resolver.facts(path).named(name) if d.kind in CLASS_KINDS)
        return next((d for d in namesakes if declared_parts(d) in (constant, [name])), None)

    def module_named(self, written: str, user: FileFacts) -> Value | None:
        return self.resolver.namespaces.find(self.family, written) if written.isidentifier() else None

    def package_of(self, path: str) -> str:
        return next((gem for folder, gem in self._gems.items() if path.startswith(f"{folder}/")), "a gem")


def _plain(name: str) -> str:
    """The same for `ActiveRecord`, `active_record` and `active_record.rb`."""
    return name.removesuffix(".rb").replace("_", "").lower()
