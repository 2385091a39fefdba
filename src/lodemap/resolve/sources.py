"""What the resolver needs from an index."""

from collections.abc import Collection, Container, Mapping, Sequence
from typing import TYPE_CHECKING, Final, Protocol

from lodemap.syntax.facts import FileFacts

if TYPE_CHECKING:
    from lodemap.resolve.installed import Libraries

_MOST_LINKS: Final = 8  # on the way to one file; more are a cycle


class Sources(Protocol):
    """One unchanging state of a project. Paths are relative to its root, with `/`."""

    @property
    def root(self) -> str:
        """The project's folder. Only its name matters here: it may be a package's."""

    @property
    def languages(self) -> Mapping[str, str]:
        """The language of each project file that has facts, by path."""

    @property
    def configs(self) -> Collection[str]:
        """The paths of the files that some language lists under `configs`."""

    @property
    def links(self) -> Mapping[str, str]:
        """The path that each symlink leads to, for those that stay inside the project."""

    @property
    def sibling_packages(self) -> Mapping[str, Sequence[tuple[str, str]]]:
        """Empty unless several repositories are read together. See `sibling_package`."""

    @property
    def libraries(self) -> "Libraries":
        """What is installed. No library's file is among `languages` or `files_with`."""

    def can_meet(self, path: str, other: str) -> bool:
        """False only for files of two repositories that are never parts of one program."""

    def facts(self, path: str) -> FileFacts:
        """The facts of a project file, a stub or a library's file; the same object each time."""

    def files_with(self, key: str) -> Sequence[str]:
        """The sorted paths, stubs included, whose facts have this key (see `syntax.keys`). It may hold a few more."""

    def has_key(self, key: str) -> bool:
        """Whether `files_with` has any, which is quicker to tell."""

    def stubs(self, family: str) -> Sequence[str]:
        """The paths of the built-in declarations of a language family."""

    def config_text(self, path: str) -> str | None:
        """The text of a config file."""


def find_source(paths: Container[str], path: str) -> str | None:
    """The project's spelling of a path, whose extension may be in capitals there."""
    if path in paths:
        return path
    stem, dot, extension = path.rpartition(".")
    return other if (other := stem + dot + extension.upper()) in paths else None


def sibling_package(sources: Sources, name: str, user: str, manifest: str) -> str | None:
    """The folder in another repository that stands for a package which a file or folder gets from a registry."""
    for repository, path in sources.sibling_packages.get(name, ()):
        folder, _, file = path.rpartition("/")
        if file == manifest and f"{user}/".startswith(repository):
            return folder
    return None


def through_links(sources: Sources, path: str) -> str:
    """The place in the project that a path leads to, if there are symlinks on the way."""
    if path in sources.languages or not (links := sources.links):
        return path
    for _ in range(_MOST_LINKS):
        steps = path.split("/")
        count = next((count for count in range(1, len(steps) + 1) if "/".join(steps[:count]) in links), None)
        if count is None:
            break
        path = "/".join([links["/".join(steps[:count])], *steps[count:]]).strip("/")
    return path
