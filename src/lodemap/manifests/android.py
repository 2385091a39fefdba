"""What an Android module's AndroidManifest.xml says of where the application starts."""

from __future__ import annotations

from typing import Final

from lodemap.files.tree import Tree, is_inside, name_of
from lodemap.manifests.formats import parse_xml
from lodemap.manifests.model import Manifest, first_match

_ATTRIBUTE: Final = "{http://schemas.android.com/apk/res/android}"
_LAUNCHERS: Final = ("android.intent.category.LAUNCHER", "android.intent.category.LEANBACK_LAUNCHER")


def add_entry_points(module: Manifest, tree: Tree) -> None:
    """A module without an activity that the launcher shows is a library."""
    place = tree.first(module.folder, "src/main/AndroidManifest.xml", "src/androidMain/AndroidManifest.xml")
    try:
        application = parse_xml(tree.text(place)).find("application") if place else None
    except ValueError as error:
        raise ValueError(f"in {place}, {error}") from error
    launched = [
        activity.get(f"{_ATTRIBUTE}targetActivity") or activity.get(f"{_ATTRIBUTE}name", "")
        for activity in (() if application is None else application)
        if any(category.get(f"{_ATTRIBUTE}name") in _LAUNCHERS for category in activity.iter("category"))
    ]
    if application is None or not launched:
        return
    classes = dict.fromkeys(launched, "Android launcher activity")
    classes[application.get(f"{_ATTRIBUTE}name", "")] = "Android application class"
    for written, what in classes.items():
        name = written.rpartition(".")[2]
        if path := _source_of(written, module.folder, tree):
            module.programs[f"{what} {name}"] = f"{path}#{name}"


def _source_of(written: str, module: str, tree: Tree) -> str | None:
    """The file that has a class's name: in its package if that is given, and in this module if there is one."""
    package, _, name = written.rpartition(".")
    namesakes = (path for path in tree.paths if name_of(path) in (f"{name}.kt", f"{name}.java"))
    paths = [path for path in namesakes if first_match(r"^package\s+([\w.]+)", tree.text(path)).endswith(package)]
    return max(paths, key=lambda path: (is_inside(path, module), "/main/" in path), default=None)
