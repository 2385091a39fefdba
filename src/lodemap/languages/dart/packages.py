"""Finds the file that a Dart URI names. A `package:` URI leads to `lib`, beside that package's pubspec.yaml."""

from __future__ import annotations

import os
import re
from posixpath import basename, commonpath, dirname, join, normpath
from typing import Final
from urllib.parse import unquote

from lodemap.files.tree import is_inside
from lodemap.resolve.memo import Memo, remembered
from lodemap.resolve.sources import Sources, find_source, sibling_package, through_links

PUBSPEC: Final = "pubspec.yaml"
_NAME: Final = re.compile(r"""(?m)^\ufeff?["']?name["']?[ \t]*:[ \t]*["']?(\w+)""")


class Packages:
    def __init__(self, sources: Sources, memo: Memo) -> None:
        self.sources = sources
        self.memo = memo

    def path_of(self, uri: str, importer: str) -> str | None:
        """None for anything outside the project."""
        scheme, has_scheme, rest = unquote(uri).partition(":")
        if not has_scheme:
            path = normpath(join(dirname(importer), scheme))
            outside, has_lib, inside = f"/{importer}".rpartition("/lib/")
            if has_lib and path not in self.sources.languages:  # in a package, `..` stops at `lib`
                path = f"{outside}/lib{normpath(join('/', dirname(inside), scheme))}".removeprefix("/")
        elif scheme == "package":
            package, _, inside = rest.partition("/")
            folder = self._folder_of(package, dirname(importer))
            path = "" if folder is None else normpath(join(folder, "lib", inside))
        else:
            return None
        found = find_source(self.sources.languages, through_links(self.sources, path))
        return found if found and self.sources.languages[found] == "dart" else None

    @property
    @remembered
    def _names(self) -> dict[str, str]:
        """Each package's name, by its folder."""
        pubspecs = [path for path in sorted(self.sources.configs) if basename(path) == PUBSPEC]
        found = {dirname(path): _NAME.search(self.sources.config_text(path) or "") for path in pubspecs}
        return {folder: name[1] for folder, name in found.items() if name}

    @remembered
    def _folder_of(self, package: str, user: str) -> str | None:
        home = max((each for each in self._names if is_inside(user, each)), key=len, default=None)
        if home is not None and self._names[home] == package:
            return home
        if sibling := sibling_package(self.sources, package, user, PUBSPEC):
            return sibling
        folders = [folder for folder, name in self._names.items() if name == package]
        if len(folders) > 1 and home is not None and (chosen := self._path_dependency(home, package)) in folders:
            return chosen
        if folders:
            return max(folders, key=lambda folder: (len(commonpath([folder, user])), -len(folder)))
        return self._presumed_folder(package, user) if home is None else None

    def _path_dependency(self, home: str, package: str) -> str | None:
        """Needed only where several of the project's packages have one name."""
        import yaml

        try:
            pubspec = yaml.load(self.sources.config_text(join(home, PUBSPEC)) or "", yaml.BaseLoader)
        except (yaml.YAMLError, ValueError, RecursionError):
            return None
        for section in ("dependency_overrides", "dependencies", "dev_dependencies"):
            match isinstance(pubspec, dict) and pubspec.get(section):
                case {**dependencies} if isinstance(source := dependencies.get(package), dict) and "path" in source:
                    return normpath(join(home, str(source["path"]))).removesuffix(".")
        return None

    def _presumed_folder(self, package: str, user: str) -> str | None:
        """Without a pubspec.yaml, a package is taken to have the name of its folder."""
        steps = [os.path.basename(self.sources.root), *user.split("/")]
        return "/".join(steps[1 : steps.index(package) + 1]) if package in steps else None
