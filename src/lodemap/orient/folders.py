"""The folders worth naming, each with its role and, where it has any, its own words about itself."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from posixpath import splitext
from typing import Final

from lodemap.catalogue import LANGUAGES, is_code
from lodemap.files import roles
from lodemap.files.tree import common_folder, folder_of, name_of
from lodemap.manifests.landmarks import FOLDER_ROLES
from lodemap.orient.answers import Folder
from lodemap.orient.modules import split_into_modules
from lodemap.orient.readme import first_sentences, introduction
from lodemap.orient.survey import Survey
from lodemap.resolve.excerpts import summary

SOURCE_ROLE: Final = "source"
_ROLES: Final = {
    roles.TEST: "tests",
    roles.DOC: "documentation",
    roles.EXAMPLE: "examples",
    roles.VENDORED: "vendored",
    roles.GENERATED: "generated",
}
_PACKAGE_DOCS: Final = dict(each for language in LANGUAGES.values() for each in language.conventions.package_docs)
_LONGEST_ABOUT: Final = 100
_MOST_SUBFOLDERS: Final = 8


def describe_folders(survey: Survey, central: Mapping[str, Sequence[str]]) -> list[Folder]:
    """Largest first, with code ahead of the rest. `central` has the most central names in each folder."""
    product = set(survey.product)
    modules = split_into_modules(dict.fromkeys(product, 1), survey.packages)
    opened = {path[: cut.end()] for path, _ in modules for cut in re.finditer("/", path[:-1])}
    members: dict[str, list[str]] = defaultdict(list)

    @cache
    def listed_under(folder: str) -> str:
        prefixes = (f"{folder[: cut.start()]}/" for cut in re.finditer("/|$", folder) if folder)
        return next((prefix for prefix in prefixes if prefix not in opened), f"{folder or '.'}/*")

    for path in survey.tree.paths:
        members[listed_under(folder_of(path))].append(path)
    ranked = []
    for folder, paths in members.items():
        code = [path for path in paths if path in product]
        if folder.endswith("*") and len(code) < min(10, max(2, 0.05 * len(product))):
            continue
        if len(code) >= 0.05 * len(paths):
            named = FOLDER_ROLES.get(folder[:-1])
            about = (
                own_words(survey, folder.rstrip("*")) or _subfolders(folder, code) or ", ".join(central.get(folder, ()))
            )
            ranked.append((-4 * len(code), Folder(folder, len(paths), named or SOURCE_ROLE, about)))
        elif not folder.startswith(".") and (role := _role(folder, paths)):
            ranked.append((-len(paths), Folder(folder, len(paths), role, "")))
    return [folder for _, folder in sorted(ranked)]


def own_words(survey: Survey, folder: str) -> str:
    """What a folder's manifest, package documentation or README says that it is."""
    tree, folder = survey.tree, folder.rstrip("/")
    text = next((m.description for m in survey.manifests if m.folder == folder and m.description), "")
    for name, pattern in _PACKAGE_DOCS.items():
        if not text and (found := re.search(pattern, tree.text(f"{folder}/{name.format(name_of(folder))}")[:6000])):
            text = re.sub(r"(?m)^[ \t]*(//!?|\*)? ?", "", found[found.lastindex or 0])
    text = text or introduction(re.split(r"\n(```|    |\t)", tree.text(f"{folder}/README.md"))[0])
    return first_sentences(summary(text), _LONGEST_ABOUT)


def _subfolders(folder: str, files: list[str]) -> str:
    """A folder that is little but other folders is best described by their names."""
    base = common_folder(files)
    counts = Counter(name + slash for name, slash, _ in (path[len(base) :].partition("/") for path in files) if slash)
    if len(counts) < 4 or counts.total() < 0.85 * len(files):
        return ""
    names = " ".join(name for name, _ in counts.most_common(_MOST_SUBFOLDERS))
    return f"{base.removeprefix(folder)} holds {names}".lstrip() + " …" * (len(counts) > _MOST_SUBFOLDERS)


def _role(folder: str, paths: list[str]) -> str:
    named = FOLDER_ROLES.get(name_of(folder[:-1]))
    role, _ = Counter(map(roles.role_of, paths)).most_common(1)[0]
    if named or role in _ROLES:
        return named or _ROLES[role]
    if 2 * sum(map(is_code, paths)) > len(paths):
        return SOURCE_ROLE
    extension, count = Counter(splitext(path)[1] for path in paths).most_common(1)[0]
    if len(paths) < 3 or not extension or folder.endswith(".egg-info/"):
        return ""
    return f"{'only' if count == len(paths) else 'mostly'} {extension}" if 2 * count > len(paths) else "other files"
