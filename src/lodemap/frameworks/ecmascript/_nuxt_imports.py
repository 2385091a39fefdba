"""The names under which Nuxt's build imports components and the exports of some folders, going by paths alone."""

from __future__ import annotations

import re
from collections.abc import Mapping
from posixpath import basename, dirname, splitext
from typing import Final

from lodemap.files.tree import is_inside

ROOTS: Final = "roots"
APP: Final = "app"
SERVER: Final = "server"

_CONFIG: Final = re.compile(r"nuxt\.config\.[cm]?[jt]s")
_COMPONENT: Final = re.compile(
    r"(?:^|/)components/(?:(?:global|islands)/)?(?P<folders>(?:[^/]+/)*)"
    r"(?P<stem>[^/]+?)(?:\.(?:client|server|global|island))*\.(?:vue|[jt]sx?)$"
)
# Nuxt reads only the top of most of these folders by itself, but a project that uses deeper files has listed them.
_IMPORTED: Final = re.compile(
    r"(?:(?P<app>(?:app/|src/)?(?:composables|utils|stores))|(?P<server>(?:src/)?server/utils)|shared/(?:utils|types))"
    r"/.*(?<!\.test)(?<!\.spec)\.m?[jt]sx?"
)
_WORD: Final = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\W_A-Z]+")


def imported_paths(languages: Mapping[str, str]) -> dict[str, list[str]]:
    """The folders of applications and layers under ROOTS; and files under `root:APP`, `root:SERVER` and `root:Tag`."""
    roots = sorted((dirname(path) for path in languages if _CONFIG.fullmatch(basename(path))), key=len, reverse=True)
    table = {ROOTS: roots}
    for path in sorted(languages, key=lambda path: (path.count("/"), path)):
        if (root := root_of(roots, path)) is None:
            continue
        inner = path.removeprefix(root).lstrip("/")
        if place := _IMPORTED.fullmatch(inner):
            keys = [APP] if place["app"] else [SERVER] if place["server"] else [APP, SERVER]
        else:
            keys = (
                component_names(inner)
                if inner.startswith(("components/", "app/components/", "src/components/"))
                else []
            )
        for key in keys:
            table.setdefault(f"{root}:{key}", []).append(path)
    return table


def root_of(roots: list[str], path: str) -> str | None:
    return next((root for root in roots if is_inside(path, root)), None)


def component_names(path: str) -> list[str]:
    """`FormTextField` for `components/form/TextField.vue`, and also for `components/form/FormTextField.vue`."""
    if not (place := _COMPONENT.search(path)):
        return []
    folders = [_words(folder) for folder in place["folders"].split("/") if folder and folder[0] != "("]
    own = [] if place["stem"] == "index" else _words(place["stem"])
    # The folders with which the file's name starts are not repeated.
    for kept in range(len(folders) + 1):
        repeated = [word for folder in folders[kept:] for word in folder]
        if own[: len(repeated)] == repeated:
            break
    name = "".join([*(word for folder in folders[:kept] for word in folder), *own])
    return [name, f"Lazy{name}"] if name else []


def default_export_name(path: str) -> str:
    """`useCart` for `use-cart.ts` and for `useCart/index.ts`."""
    stem = splitext(basename(path))[0]
    name = "".join(_words(basename(dirname(path)) if stem == "index" else stem))
    return name[:1].lower() + name[1:]


def _words(name: str) -> list[str]:
    return [word[0].upper() + word[1:] for word in _WORD.findall(name)]
