"""Divides source files into the parts that a maintainer would name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import Final, NamedTuple

from lodemap.catalogue import LANGUAGES, conventions_of
from lodemap.conventions import SOURCE_ROOTS
from lodemap.files.roles import is_production
from lodemap.files.tree import common_folder, folder_of, name_of
from lodemap.manifests.landmarks import FOLDER_ROLES

# A folder with more than this share of the code is described by its parts.
_FOLDER_SHARE: Final = 0.6
_PACKAGE_SHARE: Final = 0.9
_CONTAINER_SHARE: Final = 0.2  # its name says nothing
_MOST_FOLDERS: Final = 60
_CONVENTIONS: Final = [language.conventions for language in LANGUAGES.values()]
# Files that are written in a programming language, but are no part of the program. Hidden ones are tools' settings.
_NOT_THE_PROGRAM: Final = re.compile(
    "|".join({r"(^|/)\.[^/]", *filter(None, (c.not_the_program for c in _CONVENTIONS))})
)
# At the top of any package. Under a folder of sources, these are ordinary names, as in `com/example`.
_SHOWCASE: Final = re.compile(
    rf"((?!({'|'.join(SOURCE_ROOTS)}|app)/)[^/]+/)*(example([_-]\w+)?|[^/]* Example|benchmark)/"
)
_CONTAINERS: Final = frozenset({"src", "source", "app", "apps", "lib", "internal", "pkg", "packages", "crates"})
_VAGUE: Final = frozenset({"*", "src/*", *SOURCE_ROOTS, "main"}).union(*[c.folder_modules for c in _CONVENTIONS])
_BESIDE_THE_PRODUCT: Final = frozenset({"documentation", "website", "benchmarks", "fuzzing", "CI", "scripts"})


class Module(NamedTuple):
    path: str  # a file, a folder with a closing `/`, the files directly in one (`folder/*`), or `stem.*`
    files: list[str]

    @property
    def is_folder(self) -> bool:
        return self.path.endswith("/")


def product_files(paths: Iterable[str]) -> list[str]:
    """Production code, less what only surrounds it, such as its website, unless that is most of the code."""
    production = sorted(filter(is_of_the_program, paths))
    inner = [path for path in production if not is_beside_the_product(path)]
    return inner if 2 * len(inner) > len(production) else production


@lru_cache(maxsize=1 << 17)  # a server asks again after every edit
def is_of_the_program(path: str) -> bool:
    return is_production(path) and not _is_showcase(folder_of(path)) and not _NOT_THE_PROGRAM.search(path)


@lru_cache(maxsize=1 << 14)
def _is_showcase(folder: str) -> bool:
    return bool(_SHOWCASE.match(folder + "/"))


def is_beside_the_product(path: str) -> bool:
    return FOLDER_ROLES.get(path.partition("/")[0]) in _BESIDE_THE_PRODUCT or _is_showcase(folder_of(path))


def split_into_modules(sizes: Mapping[str, int], packages: Collection[str] = ()) -> list[Module]:
    """Several files always give several modules. `packages` are the folders that have a manifest."""
    total = sum(sizes.values())
    holders = {folder_of(folder) for folder in packages} - set(packages)
    pending, modules = _parts(common_folder(sizes), sorted(sizes)), []
    while pending:
        module = pending.pop()
        folder = module.path[:-1]
        is_large = sum(sizes[path] for path in module.files) > _largest_share(folder, packages) * total
        if module.is_folder and len(module.files) > 1 and (is_large or folder in holders):
            parts = _parts(module.path, module.files)
            # Hundreds of plugins side by side would bury the rest.
            if sum(part.is_folder for part in parts) <= _MOST_FOLDERS:
                pending += parts
                continue
        modules.append(module)
    return sorted(modules)


def _largest_share(folder: str, packages: Collection[str]) -> float:
    if folder in packages:
        return _PACKAGE_SHARE
    return _CONTAINER_SHARE if name_of(folder) in _CONTAINERS else _FOLDER_SHARE


def short_names(modules: Collection[Module]) -> dict[str, str]:
    """By path: the fewest last parts of it that tell a module from the others."""
    parts = {module.path: module.path.rstrip("/").split("/") for module in modules}
    endings = Counter("/".join(names[cut:]) for names in parts.values() for cut in range(len(names)))
    found = {}
    for path, names in parts.items():
        options = ("/".join(names[cut:]) for cut in reversed(range(len(names))))
        found[path] = next((name for name in options if endings[name] == 1 and name not in _VAGUE), "/".join(names))
    return {path: "./*" if name == "*" else name for path, name in found.items()}


def _parts(base: str, files: list[str]) -> list[Module]:
    folders: dict[str, list[str]] = {}
    loose = []
    for path in files:
        name, slash, _ = path[len(base) :].partition("/")
        if slash:
            folders.setdefault(f"{base}{name}/", []).append(path)
        else:
            loose.append(path)
    packaged = [path for path in loose if conventions_of(path).folder_is_package] if folders else []
    groups: dict[str, list[str]] = {f"{base}*": packaged} if packaged else {}
    for path in sorted(set(loose) - set(packaged)):
        stem = path.rpartition(".")[0]
        if conventions_of(path).file_owns_folder and f"{stem}/" in folders and len(folders) + len(loose) > 2:
            folders[f"{stem}/"].append(path)
        else:
            groups.setdefault(f"{stem}.*" if len(loose) > 2 else path, []).append(path)  # a header joins its source
    if len(groups) == 1 and not folders:
        return [Module(path, [path]) for path in files]
    modules = [Module(name, inside) for name, inside in folders.items()]
    return modules + [Module(name if len(inside) > 1 else inside[0], inside) for name, inside in groups.items()]
