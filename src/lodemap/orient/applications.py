"""Tells a project's applications from its libraries."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING, Final

from lodemap.catalogue import conventions_of
from lodemap.files.tree import folder_of, is_inside, joined, name_of

if TYPE_CHECKING:
    from lodemap.manifests.model import Manifest
    from lodemap.orient.answers import EntryPoint
    from lodemap.orient.survey import Survey

_DEPLOYMENTS: Final = ("Dockerfile", "Procfile", "docker/Dockerfile")


def package_finder(survey: Survey) -> Callable[[str], str]:
    """Gives the folder of the package that a file is in."""

    @cache
    def package_around(folder: str) -> str:
        return folder if not folder or folder in survey.packages else package_around(folder_of(folder))

    return lambda path: package_around(folder_of(path))


def application_test(survey: Survey, entries: Iterable[EntryPoint]) -> Callable[[str], bool]:
    """Tells whether a file's package is private, or has a program and is no library, so that no outsider uses it."""
    package_of = package_finder(survey)
    programs = [entry for entry in entries if not entry.what.startswith("library")]
    with_library_root = {package_of(p) for p in survey.product if name_of(p) == conventions_of(p).library_root}

    @cache
    def is_application(package: str) -> bool:
        manifests = [manifest for manifest in survey.manifests if manifest.folder == package]
        starts = [entry for entry in programs if is_inside(entry.path, package)]
        if package in with_library_root or any(_is_offered(survey, each, starts) for each in manifests):
            return False
        return bool(starts) or any(manifest.is_private or manifest.is_started for manifest in manifests)

    return lambda path: is_application(package_of(path))


def _is_offered(survey: Survey, manifest: Manifest, starts: list[EntryPoint]) -> bool:
    """Whether others are meant to import the package. One that is built around a command or a server is not."""
    if manifest.is_private:
        return False
    if not manifest.is_always_importable:
        return bool(manifest.library)
    paths = [path for path in survey.product if is_inside(path, manifest.folder)]
    if 2 * sum(conventions_of(path).internal_folder in path.split("/")[:-1] for path in paths) > len(paths):
        return True  # most of it is internal, so the rest was made public on purpose
    mains = [entry.path for entry in starts if conventions_of(entry.path).main_is_free]
    is_server = bool(mains) or any(entry.what.endswith("application") for entry in starts)
    deployments = (joined(folder, name) for folder in ("", manifest.folder) for name in _DEPLOYMENTS)
    is_deployed = is_server and any(path in survey.tree for path in deployments)
    return not is_deployed and manifest.folder not in map(folder_of, mains)
