"""Where Dart's packages are installed: pub's cache, at the versions in `pubspec.lock`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from posixpath import dirname, join, normpath
from typing import TYPE_CHECKING, Final

from lodemap.files.tree import folders_above
from lodemap.resolve.installed import Ecosystem
from lodemap.resolve.memo import remembered
from lodemap.resolve.values import Module, Value

if TYPE_CHECKING:
    from lodemap.syntax.facts import FileFacts

_LOCK: Final = "pubspec.lock"
_HOSTED: Final = re.compile(r'^  (\w+):\r?\n(?:    .*\n)*?    source: hosted\r?\n    version: "?([\w.+-]+)', re.M)


class FamilyPackages(Ecosystem):
    """`.dart_tool/package_config.json` is not read: a repository could name any folder in it."""

    readable = (".dart",)
    lock_files = (_LOCK,)

    @staticmethod
    def homes_named_by(environment: Mapping[str, str]) -> Iterable[str]:
        usual = f"{environment.get('LOCALAPPDATA')}/Pub/Cache" if os.name == "nt" else "~/.pub-cache"
        return [f"{environment.get('PUB_CACHE') or usual}/hosted"]

    def serves(self, folder: str) -> bool:
        return bool(self.homes and self._locks_for(folder))

    @remembered
    def _locks_for(self, folder: str) -> list[str]:
        """A library's own imports are met by what the project has locked."""
        folders = self.project_folders if os.path.isabs(folder) else folders_above(folder)
        return list(filter(None, (self.file(join(each, _LOCK)) for each in folders)))

    @remembered
    def _versions(self, lock: str) -> dict[str, str]:
        return dict(_HOSTED.findall(self.text(lock)))

    def path_of(self, uri: str, importer: str) -> str | None:
        if ":" not in uri:
            return self.file(normpath(join(dirname(importer), uri)))
        package, _, inside = uri.removeprefix("package:").partition("/")
        version = next(
            filter(None, (self._versions(each).get(package) for each in self._locks_for(dirname(importer)))), ""
        )
        hosts = (f"{home}/{host}" for home in self.homes for host in self.names_in(home)) if version else ()
        return self.first_file(f"{host}/{package}-{version}/lib/{inside}" for host in hosts)

    def module_named(self, written: str, user: FileFacts) -> Value | None:
        path = self.path_of(written if ":" in written else f"package:{written}/{written}.dart", user.path)
        return Module(self.resolver.facts(path).definitions[0]) if path else None

    def package_of(self, path: str) -> str:
        inside = next((path[len(home) :] for home in self.homes if path.startswith(f"{home}/")), "//")
        return inside.split("/")[2].replace("-", " ", 1)
