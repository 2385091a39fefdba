"""What the resolver knows of installed libraries: how it asks about their files, and what each ecosystem tells it.

A library's file is named by its path in the project, or by its absolute path if it is outside, always with `/`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from lodemap.catalogue import LANGUAGES
from lodemap.resolve.rule_group import RuleGroup

if TYPE_CHECKING:
    from lodemap.resolve.values import Namespace, Value
    from lodemap.syntax.facts import Definition, FileFacts

Question = tuple[str, str, str]  # a method of `libraries.disk.Disk`, a family and a path


class Libraries(Protocol):
    def ask(self, question: Question) -> Any:
        """None for every question, where libraries are turned off."""

    def read(self, family: str, path: str) -> bytes | None: ...


class Ecosystem(RuleGroup):
    """Where one family's packages are installed. Its subclass is `FamilyPackages`, in the family's `installed` module.

    The first three class variables and `homes_named_by` limit what can be read, whatever the other methods ask for.
    """

    place: ClassVar[str] = "$^"  # a pattern for the paths in a project, opened by `/`, that belong to libraries
    readable: ClassVar[tuple[str, ...]] = ()  # how the names of their source files and manifests end
    lock_files: ClassVar[tuple[str, ...]] = ()  # the project's own files that say which versions it uses
    hands_back: ClassVar[bool] = True  # the project's own links may rest on the types that libraries declare

    @staticmethod
    def homes_named_by(environment: Mapping[str, str]) -> Iterable[str]:
        """The folders outside any project that hold nothing but installed packages."""
        return ()

    def serves(self, folder: str) -> bool:
        """Whether anything may be installed for the code in one of the project's folders. It must be quick."""
        return False

    def package_of(self, path: str) -> str:
        """The name and version of the package that a library's file belongs to."""
        return ""

    def module_named(self, written: str, user: FileFacts) -> Value | None:
        """The installed module that a question means by the start of a name, as one of the project's files sees it."""
        return None

    def publishing(self, namespace: Namespace, name: str) -> Sequence[str]:
        """The libraries' files that may declare a name in a shared namespace."""
        return ()

    def opens(self, namespace: str) -> bool:
        """Whether some library has a shared namespace of this name."""
        return False

    def attaching(self, definition: Definition) -> Sequence[str]:
        """The libraries' files that may add members to a library's class."""
        return ()

    def interfaces_near(self, file: FileFacts, method: str) -> Sequence[str]:
        """The libraries' files that may declare an interface with this method, which a type here need not name."""
        return ()

    def implementation_of(self, path: str) -> str | None:
        """The file with the bodies of what a file of declarations describes."""
        return None

    # The rest is for subclasses to look at the disk with. Each look is one of the graph's reads.

    @property
    def homes(self) -> Sequence[str]:
        """Those of `homes_named_by` that exist."""
        return self.sources.libraries.ask(("homes", self.family, "")) or ()

    @property
    def project_folders(self) -> Sequence[str]:
        """The root, and the folders right in it that have code of this family. A project's lock files lie there."""
        return ["", *(self.memo.look_up(_top_folders, self.sources, self.family) or ())]

    def is_in_place(self, path: str) -> bool:
        return re.search(self.place, f"/{path}") is not None

    def file(self, path: str) -> str | None:
        """The path without symlinks, if it leads to a file that may be read. `resolver.facts` takes the result."""
        found: str | None = self.sources.libraries.ask(("file", self.family, path))
        return found

    def folder(self, path: str) -> str | None:
        """The path without symlinks, if it leads to a folder in the project or in a home."""
        found: str | None = self.sources.libraries.ask(("folder", self.family, path))
        return found

    def names_in(self, folder: str) -> Sequence[str]:
        return self.sources.libraries.ask(("names_in", self.family, folder)) or ()

    def text(self, path: str) -> str:
        """Empty for a file that is missing or may not be read."""
        return (self.sources.libraries.read(self.family, path) or b"").decode("utf-8-sig", "replace")

    def first_file(self, paths: Iterable[str]) -> str | None:
        return next(filter(None, map(self.file, paths)), None)


def _top_folders(languages: Mapping[str, str]) -> dict[str, list[str]]:
    pairs = {(language, path.partition("/")[0]) for path, language in languages.items() if "/" in path}
    folders: dict[str, list[str]] = {}
    for family, folder in sorted({(LANGUAGES[language].family, folder) for language, folder in pairs}):
        folders.setdefault(family, []).append(folder)
    return folders
