"""Finds the file behind a Python import."""

from collections.abc import Iterable
from posixpath import dirname, join

from lodemap.resolve.sources import find_source

_SUFFIXES = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


class ModuleFinder:
    """Knows no `sys.path`. Any folder outside a package may be on it, and those nearer to the importer are likelier."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.files = {path for path in paths if path.lower().endswith((".py", ".pyi"))}
        self._folders: set[str] = set()
        for folder in {dirname(path) for path in self.files}:
            while folder and folder not in self._folders:
                self._folders.add(folder)
                folder = dirname(folder)
        self._packages: dict[str, list[str]] | None = None
        self._at: dict[str, str | None] = {}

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

    def absolute(self, written: str, folder: str, is_standard: bool) -> str | None:
        """The path, less its extension, of the module that a file in `folder` imports."""
        tail = written.replace(".", "/")
        top = tail.partition("/")[0]
        roots = list(self._roots_above(folder))
        if is_standard:  # only a script's own folder or the project's root can come before the standard library
            return next((join(root, tail) for root in roots if self.file_at(join(root, top))), None)
        roots += sorted(self._package_roots().get(top, ()), key=lambda root: (root.count("/"), root))
        stems = [join(root, tail) for root in roots]
        return next((stem for stem in stems if self.file_at(stem)), None) or next(filter(self.is_folder, stems), None)

    def _roots_above(self, folder: str) -> Iterable[str]:
        while folder:
            if not self.file_at(folder) or self.file_at(folder) == f"{folder}.py":
                yield folder
            folder = dirname(folder)
        yield ""

    def _package_roots(self) -> dict[str, list[str]]:
        """For each name, the folders outside any package from which it can be imported."""
        if self._packages is None:
            self._packages = {}
            packages = {dirname(path) for path in self.files if "/__init__." in path}
            sources = {folder for folder in self._folders if folder.rpartition("/")[2] in ("src", "lib")} - packages
            stems = [folder for folder in self._folders if folder in packages or dirname(folder) in sources]
            stems += [path.rpartition(".")[0] for path in self.files if dirname(path) in sources]
            for stem in stems:
                root, _, name = stem.rpartition("/")
                if not self._inside(root, packages):
                    self._packages.setdefault(name, []).append(root)
        return self._packages

    @staticmethod
    def _inside(folder: str, packages: set[str]) -> bool:
        return folder in packages and folder.rpartition("/")[2] not in ("tests", "test", "src")
