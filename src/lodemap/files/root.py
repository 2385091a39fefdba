"""Finds a project's root, and names the project and paths in it."""

import os

from lodemap.errors import LodemapError
from lodemap.files.reading import digest


def find_root(folder: str | os.PathLike[str] | None = None) -> str:
    """The canonical path of the project: `folder` itself, else the enclosing repository, else the current folder."""
    try:
        root = os.path.realpath(os.path.expanduser(folder) if folder is not None else os.getcwd())
    except (OSError, ValueError) as error:
        raise LodemapError(f"can't find the project's folder: {error}") from error
    if not os.path.isdir(root):
        raise LodemapError(f"{folder} is not a folder")
    # A repository of dotfiles in the home folder is not the project of everything under it.
    if folder is None and (repository := enclosing_repository(root)) and not is_too_broad(repository):
        return repository
    return root


def enclosing_repository(folder: str) -> str | None:
    """The nearest folder, from this one upwards, that holds `.git`."""
    while not os.path.lexists(os.path.join(folder, ".git")):
        if (parent := os.path.dirname(folder)) == folder:
            return None
        folder = parent
    return folder


def require_project(root: str) -> None:
    """Refuses to index a home folder or anything above it."""
    if is_too_broad(root):
        raise LodemapError(f"{root} is a home or root folder, not a project; run lodemap in a project or pass -C DIR")


def is_too_broad(root: str) -> bool:
    home = os.path.realpath(os.path.expanduser("~"))
    return os.path.dirname(root) == root or (home + os.sep).startswith(root + os.sep)


def project_key(root: str) -> str:
    """A folder name for a project, unique to its canonical path."""
    name = "".join(letter if letter.isalnum() else "-" for letter in os.path.basename(root)[:32])
    return f"{name}-{digest(os.fsencode(os.path.normcase(root)))[:12]}"


def project_path(root: str, path: str) -> str:
    """A user's path, absolute or relative to the root, as the index spells it. The root itself is ""."""
    full = os.path.normpath(os.path.join(root, path))
    inside = os.path.join(root, "")
    if not (full + os.sep).startswith(inside) and "\0" not in full:
        full = os.path.realpath(full)  # the root may have been reached through a symlink
    if not (full + os.sep).startswith(inside):
        raise LodemapError(f"{path} is outside the project {root}")
    return full[len(inside) :].replace(os.sep, "/")
