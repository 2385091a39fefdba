"""Tells a project's applications from its libraries."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING

from lodemap.catalogue import conventions_of
from lodemap.files.tree import folder_of, is_inside, name_of

if TYPE_CHECKING:
    from lodemap.orient.answers import EntryPoint
    from lodemap.orient.survey import Survey


def application_test(survey: Survey, entries: Iterable[EntryPoint]) -> Callable[[str], bool]:
    """Tells whether a file's package has a program and is no library, so that nothing outside can use it."""
    packages = {"", *survey.packages}
    programs = [entry.path for entry in entries if not entry.what.startswith("library")]

    @cache
    def package_around(folder: str) -> str:
        return folder if folder in packages else package_around(folder_of(folder))

    def package_of(path: str) -> str:
        return package_around(folder_of(path))

    libraries = {m.folder for m in survey.manifests if m.library or m.is_always_importable}
    libraries.update(package_of(path) for path in survey.product if name_of(path) == conventions_of(path).library_root)
    applications = {package for package in packages if any(is_inside(path, package) for path in programs)} - libraries
    return lambda path: package_of(path) in applications
