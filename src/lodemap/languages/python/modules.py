"""Finds the file behind a Python import."""

from collections.abc import Collection
from functools import cached_property
from posixpath import dirname, join

from lodemap.resolve.sources import find_source

_SUFFIXES = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


class ModuleFinder:
    """Knows no `sys.path`. Any folder outside a package may be on it, and those nearer to the importer are likelier."""

    def __init__(self, files: Collection[str]) -> None:
        self.files = files
        self._at: dict[str, str | None] = {}
        self._roots: dict[str, tuple[str, ...]] = {"": ("",)}

    def file_at(self, stem: str) -> str | None:
        """The module or package at a path that has no extension."""
        if stem not in self._at:
            paths = [(stem + suffix).lstrip("/") for suffix in _SUFFIXES]
            self._at[stem] = next(filter(None, (find_source(self.files, path) for path in paths)), None)
        return self._at[stem]

    def is_folder(self, stem: str) -> bool:
        return stem in self._folders or not stem

    def relative(self, written: str, importer: str) -> str:
        name = written.lstrip(".")
        folder = dirname(importer)
        for _ in range(len(written) - len(name) - 1):
            folder = dirname(folder)
        return join(folder, name.replace(".", "/")).rstrip("/")

    def absolute(self, written: str, roots: tuple[str, ...], is_standard: bool) -> str | None:
        """The path, less its extension, of the module that a file below these roots imports."""
        tail = written.replace(".", "/")
        top = tail.partition("/")[0]
        if is_standard:  # only a script's own folder or the project's root can come before the standard library
            return next((join(root, tail) for root in roots if self.file_at(join(root, top))), None)
        if near := next((stem for root in roots if self.file_at(stem := join(root, tail))), None):
            return near
        stems = [join(root, tail) for root in (*roots, *self._package_roots.get(top, ()))]
        return next((stem for stem in stems if self.file_at(stem)), None) or next(filter(self.is_folder, stems), None)

    def roots_above(self, path: str) -> tuple[str, ...]:
        """The folders above a path that are no packages, nearest first."""
        folder = path.rpartition("/")[0]
        if folder not in self._roots:
            is_package = self.file_at(folder) not in (None, f"{folder}.py")
            self._roots[folder] = (() if is_package else (folder,)) + self.roots_above(folder)
        return self._roots[folder]

    @cached_property
    def _python_files(self) -> list[str]:
        return [path for path in self.files if path.lower().endswith((".py", ".pyi"))]

    @cached_property
    def _folders(self) -> set[str]:
        folders: set[str] = set()
        for folder in {path.rpartition("/")[0] for path in self._python_files}:
            while folder and folder not in folders:
                folders.add(folder)
                folder = dirname(folder)
        return folders

    @cached_property
    def _package_roots(self) -> dict[str, list[str]]:
        """For each name, the folders outside any package from which it can be imported, shallowest first."""
        packages = {dirname(path) for path in self._python_files if "/__init__." in path}
        sources = {folder for folder in self._folders if folder.rpartition("/")[2] in ("src", "lib")} - packages
        stems = [folder for folder in self._folders if folder in packages or dirname(folder) in sources]
        stems += [path.rpartition(".")[0] for path in self._python_files if path.rpartition("/")[0] in sources]
        roots: dict[str, list[str]] = {}
        for root, _, name in sorted((stem.rpartition("/") for stem in stems), key=lambda s: (s[0].count("/"), s[0])):
            if not self._inside(root, packages):
                roots.setdefault(name, []).append(root)
        return roots

    @staticmethod
    def _inside(folder: str, packages: set[str]) -> bool:
        return folder in packages and folder.rpartition("/")[2] not in ("tests", "test", "src")
