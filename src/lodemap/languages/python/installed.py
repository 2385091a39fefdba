"""Where Python's packages are installed: an environment's `site-packages`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from glob import escape, glob
from posixpath import dirname, join
from typing import TYPE_CHECKING, Final

from lodemap.resolve.installed import Ecosystem
from lodemap.resolve.memo import remembered
from lodemap.resolve.values import Module, Namespace, Value

if TYPE_CHECKING:
    from lodemap.syntax.facts import FileFacts

INSTALLED_FOLDER: Final = "<installed>"  # the name of a Namespace that is a library's folder without `__init__.py`

_SITE: Final = "site-packages"
_ENVIRONMENTS: Final = (".venv", "venv", "env", ".env", ".conda", ".pixi/envs/default")
_SUFFIXES: Final = ("/__init__.pyi", "/__init__.py", ".pyi", ".py")
_STUBS: Final = "-stubs"
_RECORDS: Final = ".dist-info"


class FamilyPackages(Ecosystem):
    """No `.pth` file is read, nor `pyvenv.cfg`: a repository could name any folder in those."""

    place = rf"/(lib/(python|pypy)[^/]*|Lib)/{_SITE}/"
    readable = (".py", ".pyi", f"{_RECORDS}/RECORD")

    @staticmethod
    def homes_named_by(environment: Mapping[str, str]) -> Iterable[str]:
        for prefix in filter(None, map(environment.get, ("VIRTUAL_ENV", "CONDA_PREFIX"))):
            yield from sorted(glob(f"{escape(prefix)}/lib/p*/{_SITE}"))
            yield f"{prefix}/Lib/{_SITE}"

    def serves(self, folder: str) -> bool:
        return self._site_for(folder) is not None

    @remembered
    def _site_for(self, folder: str) -> str | None:
        """The nearest environment in the project, or else the active one."""
        for name in _ENVIRONMENTS:
            if environment := self.folder(join(folder, name)):
                sites = [f"{environment}/lib/{each}/{_SITE}" for each in self.names_in(f"{environment}/lib")]
                if site := next(filter(None, map(self.folder, [*sites, f"{environment}/Lib/{_SITE}"])), None):
                    return site
        if folder:
            return self._site_for(dirname(folder))
        return self.folder(self.homes[0]) if self.homes else None

    def module(self, written: str, importer: FileFacts) -> Value | None:
        """What an import names among the libraries. A relative one must be in a library's file."""
        site = self._site_for(dirname(importer.path)) if importer.is_ours else _split(importer.path)[0]
        name = written.lstrip(".")
        parts = name.split(".") if name else []
        if dots := len(written) - len(name):
            parts = _split(importer.path)[1][:-dots] + parts
        return self._module_at(site, "/".join(parts)) if site and parts else None

    def module_named(self, written: str, user: FileFacts) -> Value | None:
        return self.module(written, user) if written.replace(".", "_").isidentifier() and written[0] != "." else None

    def submodule(self, path: str, name: str) -> Value | None:
        """A module in a package's folder."""
        site, parts = _split(path)
        return self._module_at(site, "/".join([*parts, name]))

    @remembered
    def _module_at(self, site: str, stem: str) -> Value | None:
        """A package of stubs comes first, then a `.pyi` file, then the code."""
        top, slash, rest = stem.partition("/")
        has_stubs = self.folder(f"{site}/{top}{_STUBS}") is not None
        stems = [f"{site}/{top}{_STUBS}{slash}{rest}"] * has_stubs + [f"{site}/{stem}"]
        if path := self.first_file(each + suffix for each in stems for suffix in _SUFFIXES):
            return Module(self.resolver.facts(path).definitions[0])
        folder = next(filter(None, map(self.folder, stems)), None)
        return Namespace(self.family, INSTALLED_FOLDER, folder) if folder and f"/{_SITE}/" in folder else None

    def implementation_of(self, path: str) -> str | None:
        site, parts = _split(path)
        stem = "/".join([site, *parts]).removesuffix(".pyi").removesuffix("/__init__")
        return self.first_file([f"{stem}/__init__.py", f"{stem}.py"]) if path.endswith(".pyi") else None

    def package_of(self, path: str) -> str:
        site, _, inside = path.rpartition(f"/{_SITE}/")
        top = _normal(inside.partition("/")[0].partition(".")[0])
        records = [name for name in self.names_in(f"{site}/{_SITE}") if name.endswith(_RECORDS)]
        for record in sorted(records, key=lambda name: top not in _normal(name)):
            name, _, version = record.removesuffix(_RECORDS).rpartition("-")
            listed = self.text(f"{site}/{_SITE}/{record}/RECORD")
            if f"\n{inside}," in f"\n{listed}" or (not listed and _normal(name) == top):
                return f"{name} {version}"
        return top


def _split(path: str) -> tuple[str, list[str]]:
    """The `site-packages` that holds a path, and the names below it, with a package of stubs under its code's name."""
    before, site, inside = path.rpartition(f"/{_SITE}/")
    top, *rest = inside.split("/")
    return before + site.rstrip("/"), [top.removesuffix(_STUBS), *rest]


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()
