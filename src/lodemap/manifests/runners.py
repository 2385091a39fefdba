"""The commands that run some test files. They are only printed, never run."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterable, Sequence
from typing import Final, NamedTuple

from lodemap.catalogue import language_of
from lodemap.files.tree import Tree, folder_of, name_of


class Run(NamedTuple):
    runner: str
    folder: str  # to run it in
    paths: list[str]  # from the project's root

    @property
    def command(self) -> str:
        inside = [path.removeprefix(f"{self.folder}/") for path in self.paths]
        line = shlex.join(_WORDS[self.runner](inside))
        return f"cd {shlex.quote(self.folder)} && {line}" if self.folder else line


def _stems(paths: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(name_of(path).rpartition(".")[0] for path in paths))


def _files(paths: Sequence[str]) -> list[str]:
    """A name that starts with a dash would be an option."""
    return [f"./{path}" if path.startswith("-") else path for path in paths]


def _cargo(paths: Sequence[str]) -> list[str]:
    """A file right in `tests/` is a target. Any other test is part of one that its path does not tell."""
    are_targets = all(folder_of(path) == "tests" for path in paths)
    return ["cargo", "test", *(f"--test={stem}" for stem in _stems(paths) if are_targets)]


_WORDS: Final[dict[str, Callable[[Sequence[str]], list[str]]]] = {
    "pytest": lambda paths: ["pytest", *_files(paths)],
    "django": lambda paths: ["python", "manage.py", "test", *(p.removesuffix(".py").replace("/", ".") for p in paths)],
    "vitest": lambda paths: ["npx", "vitest", "run", *_files(paths)],
    "jest": lambda paths: ["npx", "jest", "--runTestsByPath", *_files(paths)],
    "mocha": lambda paths: ["npx", "mocha", *_files(paths)],
    "playwright": lambda paths: ["npx", "playwright", "test", *_files(paths)],
    "go": lambda paths: ["go", "test", *dict.fromkeys(f"./{folder_of(path)}" for path in paths)],
    "cargo": _cargo,
    "maven": lambda paths: ["mvn", "test", f"-Dtest={','.join(_stems(paths))}"],
    "gradle": lambda paths: ["gradle", "test", *(f"--tests=*{stem}" for stem in _stems(paths))],
    "dotnet": lambda paths: ["dotnet", "test", "--filter", "|".join(f"FullyQualifiedName~{s}" for s in _stems(paths))],
    "swift": lambda paths: ["swift", "test", "--filter", "|".join(_stems(paths))],
    "phpunit": lambda paths: ["vendor/bin/phpunit", *_files(paths)],
    "flutter": lambda paths: ["flutter", "test", *_files(paths)],
    "dart": lambda paths: ["dart", "test", *_files(paths)],
    "rspec": lambda paths: ["bundle", "exec", "rspec", *_files(paths)],
    "rails": lambda paths: ["bin/rails", "test", *_files(paths)],
}
RUNNERS: Final = tuple(_WORDS)

# By family: each runner with the file whose folder it runs in, and a text that this file must hold.
_SIGNS: Final = {
    "go": (("go", "go.mod", ""),),
    "rust": (("cargo", "Cargo.toml", ""),),
    "jvm": (("maven", "pom.xml", ""), ("gradle", "build.gradle", ""), ("gradle", "build.gradle.kts", "")),
    "dart": (("flutter", "pubspec.yaml", "flutter_test:"), ("dart", "pubspec.yaml", "")),
    "swift": (("swift", "Package.swift", ""),),
    "php": (("phpunit", "composer.json", ""),),
    "ecmascript": tuple((name, "package.json", f'"{name}') for name in ("vitest", "jest", "mocha")),
}
_PYTEST_FILES: Final = ("pytest.ini", "conftest.py", "pyproject.toml", "setup.cfg", "tox.ini")


def runs_of(tree: Tree, paths: Iterable[str]) -> list[Run]:
    """In the order of the paths. One whose runner is not known is in none."""
    runs: dict[tuple[str, str], list[str]] = {}
    for path in paths:
        if found := _runner_of(tree, path):
            runs.setdefault(found, []).append(path)
    return [Run(runner, folder, members) for (runner, folder), members in runs.items()]


def _runner_of(tree: Tree, path: str) -> tuple[str, str] | None:
    family = language.family if (language := language_of(path)) else ""
    if family == "python":
        manage = tree.nearest(folder_of(path), "manage.py")
        has_pytest = any(
            _above(tree, path, name, "" if "test" in name else "pytest") is not None for name in _PYTEST_FILES
        )
        return ("django", folder_of(manage)) if manage and not has_pytest else ("pytest", "")
    if family == "ruby":
        return "rspec" if path.endswith("_spec.rb") else "rails", _above(tree, path, "Gemfile", "") or ""
    if family == "csharp":
        return "dotnet", ""
    if family == "ecmascript" and "@playwright/test" in tree.text(path):
        return "playwright", _above(tree, path, "package.json", "") or ""
    found = [
        (runner, folder)
        for runner, *sign in _SIGNS.get(family, ())
        if (folder := _above(tree, path, *sign)) is not None
    ]
    return max(found, key=lambda each: len(each[1]), default=None)


def _above(tree: Tree, path: str, name: str, text: str) -> str | None:
    """The nearest folder above a path that has a file of this name with this text."""
    found = tree.nearest(folder_of(path), name)
    while found and text not in tree.text(found):
        found = tree.nearest(folder_of(folder_of(found)), name) if folder_of(found) else None
    return None if found is None else folder_of(found)
